/* Finding places in a text that is being edited. Nothing here changes it. */
#ifndef CLEXPLORE_EDITING_NAVIGATION_H
#define CLEXPLORE_EDITING_NAVIGATION_H

#include "core/editing/text_buffer.h"

#define NO_PLACE SIZE_MAX

/* A character is what a reader sees as one: a letter together with its accents. */
size_t navigation_next_character(const struct text_buffer *buffer, size_t at);
size_t navigation_previous_character(const struct text_buffer *buffer, size_t at);
size_t navigation_next_word(const struct text_buffer *buffer, size_t at);
size_t navigation_previous_word(const struct text_buffer *buffer, size_t at);

/* Where the indentation of the line around `at` ends. */
size_t navigation_indent_end(const struct text_buffer *buffer, size_t at);

/* The partner of the bracket at `at`, or NO_PLACE. Those in a comment or string pair only there. */
size_t navigation_matching_bracket(const struct text_buffer *buffer, size_t at);
/* The same for the bracket at the cursor, or else the one before it, whose place it gives too. */
size_t navigation_brackets_at_cursor(const struct text_buffer *buffer, size_t *bracket);

/* The nearest match that starts at `at` or after it, or else before `at`; NO_PLACE if there is
 * none. It goes round the end. Letter case counts only if `sought` has a capital. */
size_t navigation_find(const struct text_buffer *buffer, const char *sought, size_t at,
                       bool is_forwards);

#endif
