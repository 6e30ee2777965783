/* The leaders of a sweep are timed again, in turns. The least of many times is partly luck, and a
 * machine's speed drifts; in turns, the drift hits all alike. */
#ifndef CLEXPLORE_JOBS_SWEEP_FINALS_H
#define CLEXPLORE_JOBS_SWEEP_FINALS_H

#include "core/plan/timing.h"

enum { FINALS_MOST_LEADERS = 4, FINALS_ROUNDS = 5 };

struct leader {
    size_t variant;
    bool has_failed;
    size_t rounds;
    uint64_t medians[FINALS_ROUNDS], spreads[FINALS_ROUNDS];
};

/* Zero it, and fill in the leaders' variants. */
struct finals {
    struct leader leaders[FINALS_MOST_LEADERS];
    size_t count;
    size_t turns; /* that are over */
};

/* Whose turn it is. NULL after the last round; with `must_end`, after the round under way. */
struct leader *finals_next(struct finals *finals, bool must_end);

/* Ends the turn. `time` is NULL if the run failed, and the leader then gets no more turns. */
void finals_note(struct finals *finals, struct leader *leader, const struct timing_figures *time);

/* Over its rounds, each of which counts as one run. */
struct timing_figures finals_time(const struct leader *leader);

#endif
