#include "engine/session/undo_history.h"

#include "core/experiment/experiment_file.h"

static void keep_first(struct undo_history *history, size_t count)
{
    while (history->count > count) {
        if (--history->count != history->current)
            experiment_free(&history->states[history->count]);
    }
}

void undo_history_commit(struct undo_history *history, struct experiment *current,
                         struct experiment *next)
{
    keep_first(history, history->current);
    if (history->count == UNDO_DEPTH) {
        experiment_free(&history->states[0]);
        ARRAY_REMOVE(history->states, history->count, 0);
    }
    history->states[history->count++] = *current;
    history->current = history->count++;
    *current = *next;
    *next = (struct experiment){0};
}

bool undo_history_step(struct undo_history *history, struct experiment *current, int direction)
{
    size_t to = history->current + (size_t)direction;
    if (to >= history->count)
        return false;
    history->states[history->current] = *current;
    *current = history->states[to];
    history->current = to;
    return true;
}

void undo_history_move(struct undo_history *history, const struct experiment *saved)
{
    for (size_t i = 0; i < history->count; i++) {
        if (i == history->current)
            continue;
        experiment_move(&history->states[i], saved->path);
        experiment_set(&history->states[i], EXPERIMENT_KEY("source"),
                       experiment_get(saved, EXPERIMENT_KEY("source")));
    }
}

void undo_history_free(struct undo_history *history)
{
    keep_first(history, 0);
}
