/* Cuts a C, C++ or Python program into tokens, as far as is needed to find its strings. */
#ifndef CLEXPLORE_CLC_HOST_TOKENS_H
#define CLEXPLORE_CLC_HOST_TOKENS_H

#include "base/strbuf.h"
#include "core/clc/name_map.h"

/* Text from a host file, with the offset in that file that each byte came from. */
struct traced_text {
    struct strbuf bytes;
    struct strbuf origins; /* a uint32_t for each byte */
};

void traced_add(struct traced_text *text, char byte, size_t origin);
void traced_append(struct traced_text *text, const struct traced_text *more);
size_t traced_origin(const struct traced_text *text, size_t at);
void traced_free(struct traced_text *text);

enum host_kind {
    HOST_NAME,
    HOST_SIGN, /* or a number */
    HOST_END,  /* of a directive in C, or of a statement in Python */
    HOST_STRING,
    HOST_RAW_STRING,
    HOST_STRINGIFIED /* the call of a macro that turns its argument into a string */
};

struct host_token {
    enum host_kind kind;
    const char *start, *end;
    const char *body, *body_end; /* of a string, between its quotes */
    bool is_in_directive;
    bool is_f_string;
    size_t outer; /* one more than the index of the bracket around it; or 0 */
};

struct host_tokens {
    const char *text;
    bool is_python;
    struct host_token *items;
    size_t count;
};

/* No tokens if a kernel stands outside all strings: then the text is OpenCL C. */
struct host_tokens host_tokens_read(struct pool *pool, const char *text, bool is_python);

/* These allow any index. The first takes blank-separated names and signs. */
bool host_token_among(const struct host_tokens *tokens, size_t at, const char *words);
bool host_token_is(const struct host_tokens *tokens, size_t at, enum host_kind kind);
bool host_token_is_string(const struct host_tokens *tokens, size_t at);
const char *host_token_text(struct pool *pool, const struct host_tokens *tokens, size_t at);

/* Appends a string's value. Returns where an f-string has its first field, or else NULL. */
const char *host_token_decode(const struct host_tokens *tokens, size_t at, struct traced_text *out);

/* Whether `at` is at the word that starts a kernel. */
bool host_starts_kernel(const char *at);

#endif
