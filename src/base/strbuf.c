#include "base/strbuf.h"

#include <stdlib.h>
#include <string.h>

void strbuf_splice(struct strbuf *buffer, size_t at, size_t removed, const void *bytes,
                   size_t added)
{
    size_t length = buffer->length - removed + added;
    if (!buffer->data || length >= buffer->capacity) {
        buffer->capacity = MAX(2 * buffer->capacity, length + 64);
        buffer->data = xrealloc(buffer->data, buffer->capacity);
    }
    memmove(buffer->data + at + added, buffer->data + at + removed, buffer->length - at - removed);
    if (added)
        memcpy(buffer->data + at, bytes, added);
    buffer->length = length;
    buffer->data[length] = '\0';
}

void strbuf_add_bytes(struct strbuf *buffer, const void *bytes, size_t length)
{
    strbuf_splice(buffer, buffer->length, 0, bytes, length);
}

void strbuf_add(struct strbuf *buffer, const char *text)
{
    strbuf_add_bytes(buffer, text, strlen(text));
}

void strbuf_add_char(struct strbuf *buffer, char character)
{
    strbuf_add_bytes(buffer, &character, 1);
}

void strbuf_format(struct strbuf *buffer, const char *format, ...)
{
    struct pool scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    strbuf_add(buffer, pool_vformat(&scratch, format, arguments));
    va_end(arguments);
    pool_free(&scratch);
}

const char *strbuf_text(const struct strbuf *buffer)
{
    return buffer->data ? buffer->data : "";
}

char *strbuf_finish(struct strbuf *buffer, struct pool *pool)
{
    char *text = pool_slice(pool, strbuf_text(buffer), buffer->length);
    strbuf_free(buffer);
    return text;
}

void strbuf_free(struct strbuf *buffer)
{
    free(buffer->data);
    *buffer = (struct strbuf){0};
}
