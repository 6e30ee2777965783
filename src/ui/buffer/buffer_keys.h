/* The Buffers pane's keys, and its other operations that take input. */
#ifndef CLEXPLORE_BUFFER_BUFFER_KEYS_H
#define CLEXPLORE_BUFFER_BUFFER_KEYS_H

#include "ui/buffer/view.h"

extern const struct key buffer_keys[];
extern const struct viewer *const viewers[VIEW_COUNT];

bool buffer_prepare(void *state);
void buffer_move(void *state, enum motion motion);
void buffer_click(void *state, struct click click);
bool buffer_show(void *state, struct place place);

void buffer_select(struct buffer_view *view, size_t index);
void buffer_use_kind(struct buffer_view *view, enum view_kind kind);
loop_callback buffer_seek_difference; /* a timer; its context is the view */

#endif
