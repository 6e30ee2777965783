/* The earlier and the undone states of an experiment. */
#ifndef CLEXPLORE_SESSION_UNDO_HISTORY_H
#define CLEXPLORE_SESSION_UNDO_HISTORY_H

#include "core/experiment/experiment.h"

enum { UNDO_DEPTH = 200 };

/* A zeroed one is empty. */
struct undo_history {
    struct experiment states[UNDO_DEPTH + 1];
    size_t count, current; /* the current state itself is with the caller */
};

/* Makes `next` the current state and takes it over. What was undone is lost. */
void undo_history_commit(struct undo_history *history, struct experiment *current,
                         struct experiment *next);
/* `direction` is -1 to undo and 1 to redo. Returns whether there was a state to go to. */
bool undo_history_step(struct undo_history *history, struct experiment *current, int direction);
/* Moves all states to the file of `saved`, so that undoing past a save still saves to it. */
void undo_history_move(struct undo_history *history, const struct experiment *saved);
void undo_history_free(struct undo_history *history);

#endif
