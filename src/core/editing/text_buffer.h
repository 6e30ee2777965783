/* A text that is being edited, with its cursor, its selection and all its undo steps. The text is
 * UTF-8 with \n, and places in it are counted in bytes. */
#ifndef CLEXPLORE_EDITING_TEXT_BUFFER_H
#define CLEXPLORE_EDITING_TEXT_BUFFER_H

#include "base/strbuf.h"

#include <stdbool.h>
#include <stdint.h>

struct text_range {
    size_t from, to;
};

/* `added` has taken the place of `range`. */
struct text_change {
    struct text_range range;
    const char *added;
    size_t added_length;
};

struct text_buffer {
    /* For others to read. */
    struct strbuf text;
    size_t line_count; /* one more than there are line ends */
    uint64_t version;  /* grows with each change, also by undo */

    /* For others to set. The selection lies between the two. */
    size_t cursor, anchor;
    void (*changed)(void *context, struct text_change change); /* after each; or NULL */
    void *context;
    const char *level; /* of indentation; NULL until it is needed */

    /* Its own. */
    size_t *line_starts, line_capacity;
    struct text_edit *edits;
    size_t edit_count, edit_capacity, applied;
    bool is_in_step;
};

void text_buffer_init(struct text_buffer *buffer, const char *text);
void text_buffer_free(struct text_buffer *buffer);

/* Lines count from 0. A line's range leaves out its line end. */
size_t text_buffer_line_of(const struct text_buffer *buffer, size_t at);
struct text_range text_buffer_line(const struct text_buffer *buffer, size_t line);
struct text_range text_buffer_line_around(const struct text_buffer *buffer, size_t at);

struct text_range text_buffer_selection(const struct text_buffer *buffer);
void text_buffer_move(struct text_buffer *buffer, size_t to, bool selects);

/* Leaves the cursor behind the new text, which must not lie in the buffer. */
void text_buffer_replace(struct text_buffer *buffer, struct text_range range, const char *text);
/* Replaces all, as a step of its own. The cursor stays on its line, as far as it can. */
void text_buffer_set(struct text_buffer *buffer, const char *text);

/* All changes between two calls of the first are undone together. The others return whether there
 * was a step. */
void text_buffer_end_step(struct text_buffer *buffer);
bool text_buffer_undo(struct text_buffer *buffer);
bool text_buffer_redo(struct text_buffer *buffer);

#endif
