/* Going through the rounds of a loop, and what the Buffers pane says about it. */
#ifndef CLEXPLORE_BUFFER_ROUNDS_H
#define CLEXPLORE_BUFFER_ROUNDS_H

#include "ui/buffer/view.h"

/* Key handlers, for any pane. */
void rounds_next(void *state);
void rounds_previous(void *state);
void rounds_play_or_pause(void *state);

/* In place of the verdict. False if the whole run shows. */
bool rounds_draw_place(const struct buffer_view *view, struct panel *panel);
/* Beside the verdict, where there is a loop and room: the key that plays it. */
void rounds_draw_offer(const struct buffer_view *view, struct panel *panel);
/* Why the next round could not be shown, or NULL. */
const char *rounds_failure(const struct buffer_view *view);

#endif
