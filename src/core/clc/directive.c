#include "core/clc/directive.h"

#include "core/clc/lexer.h"

static const char *const names[DIRECTIVE_UNKNOWN] = {"if",      "ifdef",  "ifndef", "elif",
                                                     "else",    "endif",  "define", "undef",
                                                     "include", "pragma", "line",   "error"};

struct code_line directive_begin(const char *text)
{
    return (struct code_line){.end = text, .end_number = 1};
}

/* Moves the line's end over all pieces up to the kind `last`, and returns the new end. */
static const char *advance(struct code_line *line, enum lexeme last, bool stays_in_line)
{
    enum lexeme kind;
    for (size_t length; (length = lexer_next(line->end, &kind)) && kind <= last &&
                        !(stays_in_line && kind == LEXEME_NEWLINE);) {
        for (; length; length--)
            line->end_number += *line->end++ == '\n';
    }
    return line->end;
}

bool directive_next_line(struct code_line *line)
{
    line->start = line->operands = advance(line, LEXEME_COMMENT, false);
    line->number = line->end_number;
    line->directive = DIRECTIVE_NONE;
    if (*line->start == '#') {
        line->end++;
        const char *name = advance(line, LEXEME_COMMENT, true);
        line->directive = 0;
        while (line->directive < DIRECTIVE_UNKNOWN && !lexer_is_word(name, names[line->directive]))
            line->directive++;
        line->end += str_name_length(name);
        line->operands = advance(line, LEXEME_COMMENT, true);
    }
    advance(line, LEXEME_SIGN, true);
    return *line->start;
}
