/* The times of earlier runs, to compare the latest with. */
#include "engine/session/session.h"

#include <string.h>

void session_note_outcome(struct session *session)
{
    const struct result *result = &session->runner->outcome->result;
    if (session->is_stale) {
        memset(session->trends, 0, sizeof session->trends);
        session->runs = 0;
        session->previous = session->latest;
    }
    session->latest.count = MIN(result->timing_count, SESSION_MARKED_STEPS);
    for (size_t i = 0; i < session->latest.count; i++)
        session->latest.items[i] = (struct mark){
            label_format("%s", plan_step_name(&session->runner->outcome->plan.steps[i])),
            timing_figures(&result->timings[i])};
    for (size_t i = 0; i < session->latest.count; i++) {
        struct trend *trend = &session->trends[i];
        if (trend->count == SESSION_TREND_LENGTH)
            ARRAY_REMOVE(trend->medians, trend->count, 0);
        trend->medians[trend->count++] = session->latest.items[i].time.median;
    }
    session->runs++;
    session->is_stale = false;
}

void session_toggle_pin(struct session *session)
{
    session->pinned = session->pinned.count ? (struct marks){0} : session->latest;
}

const struct timing_figures *session_baseline(const struct session *session,
                                              const struct plan_step *step)
{
    const struct marks *marks = session->pinned.count ? &session->pinned : &session->previous;
    for (size_t i = 0; i < marks->count; i++) {
        if (str_equal(marks->items[i].step.text, plan_step_name(step)))
            return &marks->items[i].time;
    }
    return NULL;
}
