/* Reads a text line by line as a compiler does: a comment or a \ may continue a line. This is the
 * only place that tells which directive a line is. It allocates nothing. */
#ifndef CLEXPLORE_CLC_DIRECTIVE_H
#define CLEXPLORE_CLC_DIRECTIVE_H

#include <stdbool.h>

enum directive {
    DIRECTIVE_IF,
    DIRECTIVE_IFDEF,
    DIRECTIVE_IFNDEF,
    DIRECTIVE_ELIF,
    DIRECTIVE_ELSE,
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_UNDEF,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_PRAGMA,
    DIRECTIVE_LINE,
    DIRECTIVE_ERROR,
    DIRECTIVE_UNKNOWN,
    DIRECTIVE_NONE /* a line of code */
};

struct code_line {
    enum directive directive;
    const char *start;    /* its first token */
    const char *operands; /* the first token after a directive's name; or else the start */
    const char *end;
    unsigned number, end_number; /* of the lines in the text */
};

/* What stands before the first line. */
struct code_line directive_begin(const char *text);

/* Moves on to the next line that has a token. False if there is none. */
bool directive_next_line(struct code_line *line);

#endif
