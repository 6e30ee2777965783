/* Enough of C's preprocessor to see the code that the compiler sees. What it gets wrong costs a
 * worse guess, never a wrong result: the device's compiler has the last word. */
#ifndef CLEXPLORE_CLC_PREPROCESS_H
#define CLEXPLORE_CLC_PREPROCESS_H

#include "core/clc/lexer.h"
#include "core/value/number.h"

struct token {
    enum lexeme kind;
    const char *text;
    unsigned line;
};

struct tokens {
    struct token *items;
    size_t count;
};

struct macro {
    const char *name;
    bool takes_arguments;
    bool expanding;
    struct strings parameters;
    struct tokens body;
    bool has_value; /* whether the body is a constant expression */
    struct number value;
};

struct preprocessed {
    struct tokens tokens;
    struct macro *macros; /* those still defined at the end */
    size_t macro_count;
};

/* `predefined` are blank-separated names that count as defined: the device's extensions. */
struct preprocessed preprocess(struct pool *pool, const char *text, const char *predefined);

/* Whether there is a token `at` and it reads `text`. */
bool tokens_is(const struct tokens *tokens, size_t at, const char *text);

/* The bracket that closes the one `at`, or the count if none does. */
size_t tokens_closing(const struct tokens *tokens, size_t at);

/* The first of the blank-separated `signs` in [from, to) outside brackets. It stops early at a
 * closing bracket that was not opened there, and gives `to` if there is neither. */
size_t tokens_find(const struct tokens *tokens, size_t from, size_t to, const char *signs);

/* Evaluates [from, to) as a constant expression. */
bool tokens_value(const struct tokens *tokens, size_t from, size_t to, struct number *value);

#endif
