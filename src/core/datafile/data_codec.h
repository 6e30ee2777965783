/* What each data format implements, and how it reports on a file. */
#ifndef CLEXPLORE_DATAFILE_DATA_CODEC_H
#define CLEXPLORE_DATAFILE_DATA_CODEC_H

#include "base/finding.h"
#include "base/strbuf.h"
#include "core/plan/plan.h"

struct decoding {
    const char *path;
    const unsigned char *bytes;
    size_t length;
    const struct type *type;
    void *into; /* NULL if only the shape is wanted */
    size_t capacity;
    struct shape shape;
    struct pool scratch;
    struct findings *findings;
    const char *member; /* of an archive; NULL if none is named */
    enum scalar scalar; /* that an array stores; for data_facts */
};

struct encoding {
    const char *suffix; /* in lower case, for formats that share an encoder */
    const struct type *type;
    const struct shape *shape;
    const void *elements;
    bool clamps; /* a picture's values are cut to its range, and not scaled to fit */
    struct strbuf out;
    struct strbuf remark; /* on what the format changed; empty if nothing */
};

/* Reports what is wrong with the file, at `line` if that is not 0. Returns false. */
bool decoding_fail(struct decoding *decoding, const char *id, unsigned line, const char *format,
                   ...) PRINTF_LIKE(4, 5);

/* Reports a reading that may not be the one that was meant. `fix` may be NULL. */
void decoding_warn(struct decoding *decoding, const char *id, unsigned line, const char *fix,
                   const char *format, ...) PRINTF_LIKE(5, 6);

/* Reports what is left out or rounded, where that is most likely meant. */
void decoding_note(struct decoding *decoding, const char *id, unsigned line, const char *format,
                   ...) PRINTF_LIKE(4, 5);

/* Sets the shape; false if it is empty or does not fit. Call it before storing anything. */
bool decoding_set_shape(struct decoding *decoding, struct shape shape);
/* Likewise, for so many values in rows of `columns`. They must fill their elements. */
bool decoding_set_rows(struct decoding *decoding, struct shape shape, size_t values,
                       size_t columns);

bool csv_decode(struct decoding *decoding);
bool jpeg_decode(struct decoding *decoding);
bool npy_decode(struct decoding *decoding);
/* From the text of its header; SCALAR_COUNT for records and for an unknown dtype. */
enum scalar npy_scalar(const char *header);
/* From the first 12 bytes of an .npy file; 0 if they are none. */
size_t npy_header_end(const unsigned char *bytes);
bool npz_decode(struct decoding *decoding);
/* Calls `use` with the member's bytes. Without `into`, only its header is there. */
bool npz_use_member(struct decoding *decoding, bool (*use)(struct decoding *));
bool png_decode(struct decoding *decoding);
bool pnm_decode(struct decoding *decoding);

/* Each returns NULL, or else why the format cannot hold the buffer. */
const char *csv_encode(struct encoding *encoding);
const char *jpeg_encode(struct encoding *encoding);
const char *npy_encode(struct encoding *encoding);
const char *npz_encode(struct encoding *encoding);
const char *png_encode(struct encoding *encoding);
const char *pnm_encode(struct encoding *encoding);

#endif
