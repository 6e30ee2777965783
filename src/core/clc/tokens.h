/* A list of tokens, and the ways to walk it. Brackets are paired as they are added, so stepping
 * over one takes no time. Any position may be asked about: one outside the list matches nothing. */
#ifndef CLEXPLORE_CLC_TOKENS_H
#define CLEXPLORE_CLC_TOKENS_H

#include "core/clc/lexer.h"
#include "core/value/number.h"

struct token {
    enum lexeme kind;
    const char *text;
    unsigned line;
    unsigned outer; /* 1 more than the position of the bracket around it; or 0 */
    unsigned span;  /* how far on an opening bracket is closed; 0 for any other token */
};

struct tokens {
    struct token *items;
    size_t count;
    unsigned open; /* the `outer` of the next token */
};

void tokens_add(struct pool *pool, struct tokens *tokens, struct token token);

/* Adds those of the text from `from` to `to`, which starts on `line`. */
void tokens_read(struct pool *pool, struct tokens *tokens, const char *from, const char *to,
                 unsigned line);

/* A view of [from, to), which cannot be added to. */
struct tokens tokens_slice(const struct tokens *tokens, size_t from, size_t to);

const char *tokens_text(const struct tokens *tokens, size_t at);
bool tokens_is(const struct tokens *tokens, size_t at, const char *text);
bool tokens_among(const struct tokens *tokens, size_t at, const char *texts);
bool tokens_is_name(const struct tokens *tokens, size_t at);

/* Whether a name and a `(` stand there. */
bool tokens_is_call(const struct tokens *tokens, size_t at);

/* The bracket that closes the one `at`, or the count if none does. */
size_t tokens_closing(const struct tokens *tokens, size_t at);

/* The first of the blank-separated `signs` in [from, to) outside brackets. It stops early at a
 * closing bracket that was not opened there, and gives `to` if there is neither. */
size_t tokens_find(const struct tokens *tokens, size_t from, size_t to, const char *signs);

/* Evaluates [from, to) as a constant expression. */
bool tokens_value(const struct tokens *tokens, size_t from, size_t to, struct number *value);

/* The constant in the brackets that open `at`, if it is an integer from 0 on; or else -1. */
int64_t tokens_bracketed_count(const struct tokens *tokens, size_t at);

#endif
