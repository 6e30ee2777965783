/* Pixels as image files hold them, and their conversion to and from a buffer's elements. */
#ifndef CLEXPLORE_DATAFILE_PICTURE_H
#define CLEXPLORE_DATAFILE_PICTURE_H

#include "core/datafile/data_codec.h"

enum { PICTURE_PIXEL_LIMIT = 1 << 28 };

struct picture {
    size_t width, height;
    size_t channels;        /* grey, grey and alpha, RGB or RGBA */
    unsigned brightest;     /* above 255, a sample takes two bytes, the high one first */
    unsigned char *samples; /* row by row */
};

size_t picture_bytes(const struct picture *picture);
void picture_put(struct picture *picture, size_t position, unsigned sample);

/* Sets the decoding's shape; false if the picture is too large or the type holds no pixels. */
bool picture_accept(struct decoding *decoding, const struct picture *picture);

/* Reals get 0 to 1, integers the file's own samples. A scalar gets the grey value. */
bool picture_store(struct decoding *decoding, const struct picture *picture);

/* With 0 `channels`, as many as an element has. The caller frees the samples. Returns NULL, or
 * else why the buffer is no picture. */
const char *picture_render(struct encoding *encoding, size_t channels, struct picture *picture);

#endif
