/* A growing run of bytes, always followed by a NUL. A zeroed one is empty and ready to use. */
#ifndef CLEXPLORE_BASE_STRBUF_H
#define CLEXPLORE_BASE_STRBUF_H

#include "base/memory.h"

struct strbuf {
    char *data; /* NULL until something is added */
    size_t length;
    size_t capacity;
};

void strbuf_add_bytes(struct strbuf *buffer, const void *bytes, size_t length);
void strbuf_add(struct strbuf *buffer, const char *text);
void strbuf_add_char(struct strbuf *buffer, char character);
void strbuf_format(struct strbuf *buffer, const char *format, ...) PRINTF_LIKE(2, 3);

/* Replaces `removed` bytes at `at` by `added` bytes. */
void strbuf_splice(struct strbuf *buffer, size_t at, size_t removed, const void *bytes,
                   size_t added);

NEVER_NULL const char *strbuf_text(const struct strbuf *buffer);

/* Moves the text into `pool` and frees the buffer. */
NEVER_NULL char *strbuf_finish(struct strbuf *buffer, struct pool *pool);
void strbuf_free(struct strbuf *buffer);

#endif
