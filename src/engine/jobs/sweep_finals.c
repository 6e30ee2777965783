#include "engine/jobs/sweep_finals.h"

struct leader *finals_next(struct finals *finals, bool must_end)
{
    for (; finals->turns < FINALS_ROUNDS * finals->count; finals->turns++) {
        size_t round = finals->turns / finals->count;
        if (must_end && round && finals->turns % finals->count == 0)
            break;
        /* Each round starts with another leader. */
        struct leader *leader = &finals->leaders[(finals->turns + round) % finals->count];
        if (!leader->has_failed)
            return leader;
    }
    return NULL;
}

void finals_note(struct finals *finals, struct leader *leader, const struct timing_figures *time)
{
    finals->turns++;
    leader->has_failed = !time;
    if (time) {
        leader->medians[leader->rounds] = time->median;
        leader->spreads[leader->rounds++] = time->spread;
    }
}

struct timing_figures finals_time(const struct leader *leader)
{
    struct leader copy = *leader;
    struct timing_figures time = timing_figures(&(struct timing){0, copy.medians, copy.rounds});
    struct timing_figures within = timing_figures(&(struct timing){0, copy.spreads, copy.rounds});
    time.spread = MAX(time.spread, within.median);
    return time;
}
