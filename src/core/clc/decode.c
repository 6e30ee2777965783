#include "core/clc/decode.h"

#include "base/file.h"
#include "base/text.h"
#include "core/clc/lexer.h"

char *decode_source(struct pool *pool, const char *bytes, size_t size)
{
    struct pool scratch = {0};
    struct strbuf out = {0};
    const char *code = text_decode_verbatim(&scratch, bytes, size); /* since the last literal */
    enum lexeme kind;
    size_t length;
    for (const char *at = code; at && (length = lexer_next(at, &kind)); at += length) {
        if (kind != LEXEME_STRING)
            continue;
        strbuf_add(&out, text_plain(&scratch, pool_slice(&scratch, code, (size_t)(at - code))));
        strbuf_add_bytes(&out, at, length);
        code = at + length;
    }
    if (code)
        strbuf_add(&out, text_plain(&scratch, code));
    char *text = code ? strbuf_finish(&out, pool) : NULL;
    pool_free(&scratch);
    return text;
}

const char *decode_source_file(struct pool *pool, const char *path, size_t limit, char **text)
{
    return file_read_decoded(pool, path, limit, decode_source, text);
}
