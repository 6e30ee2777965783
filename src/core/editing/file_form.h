/* Turns an edited text back into bytes like those of its file: with the same encoding, byte order
 * mark and line ends. A line that was not changed keeps its own bytes, even in a mixed file. */
#ifndef CLEXPLORE_EDITING_FILE_FORM_H
#define CLEXPLORE_EDITING_FILE_FORM_H

#include "base/strbuf.h"

#include <stdbool.h>

struct file_form {
    const char *bytes; /* of the file */
    size_t length;
    const char *text;     /* what they mean, as UTF-8 with \n */
    const char *encoding; /* as iconv names it */
    const char *line_end; /* the most common */
    size_t unit;          /* the bytes of an ASCII character */
    size_t head, tail;    /* the bytes of the marks before and after the text */
};

/* It keeps `bytes`. Returns false if they are no text. */
bool file_form_read(struct pool *pool, const char *bytes, size_t length, struct file_form *form);

/* The same line ends, but in UTF-8. */
struct file_form file_form_as_utf8(const struct file_form *form);

/* Returns 0, or else the number of a line that has a character which the encoding lacks. */
size_t file_form_write(const struct file_form *form, const char *text, struct strbuf *out);

#endif
