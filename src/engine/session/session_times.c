/* The times of earlier runs, to compare the latest with. */
#include "engine/session/session.h"

#include <string.h>

void workspace_note_outcome(struct workspace *workspace)
{
    const struct result *result = &workspace->runner->outcome->result;
    if (workspace->is_stale) {
        memset(workspace->trends, 0, sizeof workspace->trends);
        workspace->runs = 0;
        workspace->previous = workspace->latest;
    }
    workspace->latest.count = MIN(result->timing_count, WORKSPACE_MARKED_STEPS);
    for (size_t i = 0; i < workspace->latest.count; i++)
        workspace->latest.items[i] = (struct mark){
            label_format("%s", plan_step_name(&workspace->runner->outcome->plan.steps[i])),
            timing_figures(&result->timings[i])};
    for (size_t i = 0; i < workspace->latest.count; i++) {
        struct trend *trend = &workspace->trends[i];
        if (trend->count == WORKSPACE_TREND_LENGTH)
            ARRAY_REMOVE(trend->medians, trend->count, 0);
        trend->medians[trend->count++] = workspace->latest.items[i].time.median;
    }
    workspace->runs++;
    workspace->is_stale = false;
}

void workspace_toggle_pin(struct workspace *workspace)
{
    workspace->pinned = workspace->pinned.count ? (struct marks){0} : workspace->latest;
}

const struct timing_figures *workspace_baseline(const struct workspace *workspace,
                                                const struct plan_step *step)
{
    const struct marks *marks = workspace->pinned.count ? &workspace->pinned : &workspace->previous;
    for (size_t i = 0; i < marks->count; i++) {
        if (str_equal(marks->items[i].step.text, plan_step_name(step)))
            return &marks->items[i].time;
    }
    return NULL;
}
