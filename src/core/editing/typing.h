/* What the keys of an editor do to a text, with the indentation that the text already uses. Each
 * acts on the selection, if there is one. */
#ifndef CLEXPLORE_EDITING_TYPING_H
#define CLEXPLORE_EDITING_TYPING_H

#include "core/editing/text_buffer.h"

/* A closing brace at the start of a line moves under the line of its partner. */
void typing_character(struct text_buffer *buffer, uint32_t character);
/* The new line is indented as the last one, or one level more after an opening brace. */
void typing_new_line(struct text_buffer *buffer);
/* Within indentation, going backwards takes a whole level. */
void typing_delete(struct text_buffer *buffer, bool is_forwards, bool takes_word);
/* Without a selection, indenting adds blanks at the cursor. */
void typing_indent(struct text_buffer *buffer);
void typing_unindent(struct text_buffer *buffer);

/* The whole lines that the selection touches, with the last one's line end. */
struct text_range typing_selected_lines(const struct text_buffer *buffer);

#endif
