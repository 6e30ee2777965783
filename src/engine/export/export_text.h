/* Writing C. Whatever a user wrote goes through one of these, so that it stays text. */
#ifndef CLEXPLORE_EXPORT_EXPORT_TEXT_H
#define CLEXPLORE_EXPORT_EXPORT_TEXT_H

#include "base/strbuf.h"
#include "core/value/type.h"

/* Appends lines of code, and breaks those that are too long after a comma. */
void c_lines(struct strbuf *out, const char *format, ...) PRINTF_LIKE(2, 3);
void c_define(struct strbuf *out, const char *prefix, const char *stem, const char *value);

/* Appends any text as a comment. A \n in it starts a new line. */
void c_comment(struct strbuf *out, int indent, const char *format, ...) PRINTF_LIKE(3, 4);

/* The text on one line, cut if it is very long. */
const char *c_brief(struct pool *pool, const char *text);

/* A string literal with exactly these bytes. */
const char *c_string(struct pool *pool, const char *text);

/* Letters, digits and _ that resemble `name` and differ from all of `taken` in more than their
 * case. It joins `taken`. With a prefix before it, it is an identifier. */
const char *c_stem(struct pool *pool, struct strings *taken, const char *name);
const char *c_upper(struct pool *pool, const char *text);

/* A constant with the bits of the scalar at `from`; of a NaN, only the sign is kept. */
const char *c_literal(struct pool *pool, enum scalar scalar, const void *from);

#endif
