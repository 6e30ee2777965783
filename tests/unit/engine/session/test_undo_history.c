#include "unit.h"

#include "base/units.h"
#include "engine/session/undo_history.h"

#include <stdlib.h>

static void commit(struct undo_history *history, struct experiment *current, size_t value)
{
    struct experiment next = {0};
    experiment_set(&next, PARAM_KEY("n"), label_format("%zu", value).text);
    undo_history_commit(history, current, &next);
}

static void random_edits_undos_and_redos_agree_with_a_plain_list(void **state)
{
    (void)state;
    enum { MOVES = 5000 };
    static size_t values[MOVES + 1];
    static struct undo_history history;
    struct experiment current = {0};
    struct chance chance = {7};
    size_t oldest = 0, at = 0, newest = 0;
    experiment_set(&current, PARAM_KEY("n"), "0");
    for (size_t move = 1; move <= MOVES; move++) {
        /* Long stretches of undoing reach the depth, and the oldest state. */
        size_t kind = move % 1000 > 700 ? 0 : chance_below(&chance, 6);
        if (kind == 0) {
            assert_int_equal(undo_history_step(&history, &current, -1), at > oldest);
            at -= at > oldest;
        } else if (kind == 1) {
            assert_int_equal(undo_history_step(&history, &current, 1), at < newest);
            at += at < newest;
        } else {
            commit(&history, &current, move);
            values[newest = ++at] = move;
            oldest += at - oldest > UNDO_DEPTH;
        }
        assert_int_equal(strtoul(experiment_get(&current, PARAM_KEY("n")), NULL, 10), values[at]);
    }
    assert_true(oldest > 0);
    undo_history_free(&history);
    experiment_free(&current);
}

UNIT_TESTS(cmocka_unit_test(random_edits_undos_and_redos_agree_with_a_plain_list))
