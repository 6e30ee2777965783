/* Cuts OpenCL C into pieces. It accepts any text, since it also colours sources that are wrong. */
#ifndef CLEXPLORE_CLC_LEXER_H
#define CLEXPLORE_CLC_LEXER_H

#include "base/str.h"
#include "base/strbuf.h"

enum lexeme {
    LEXEME_BLANK,
    LEXEME_NEWLINE,
    LEXEME_COMMENT,
    LEXEME_NAME,
    LEXEME_NUMBER,
    LEXEME_STRING,
    LEXEME_SIGN
};

/* The length of the piece that `text` starts with: at least 1, unless the text is empty. */
size_t lexer_next(const char *text, enum lexeme *kind);

/* All that can start a comment or a string. Cutting may go on at any of them, so strcspn can skip
 * the code in between, which is much faster. */
#define LEXER_OPENERS "/\"'"

/* Whether `text` starts with the whole name `word`. */
bool lexer_is_word(const char *text, const char *word);

/* Appends the text from `from` to `to`, with each name `old` replaced. */
void lexer_rename(struct strbuf *out, const char *from, const char *to, const char *old,
                  const char *replacement);

bool lexer_is_keyword(const char *name);
bool lexer_is_type(const char *name);

/* The work-item and synchronisation functions, and the constants that OpenCL C defines. */
bool lexer_is_builtin(const char *name);
struct strings lexer_builtins(struct pool *pool);

#endif
