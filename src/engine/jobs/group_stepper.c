#include "engine/jobs/group_stepper.h"

#include <stdlib.h>

#define PLAYING_TIME (8 * SECOND)
#define SHORTEST_FRAME (40 * MILLISECOND)
#define LONGEST_FRAME (700 * MILLISECOND)

static void run(struct study *study, struct study_wish wish)
{
    struct run_options options = study->options;
    options.groups.scope = wish.scope;
    groups_id(&study->grid, wish.group, options.groups.id);
    if (study->survey && wish.scope == GROUPS_UP_TO) /* it has checked all groups */
        options.settings.guarding = GUARDING_NONE;
    study->running = wish;
    runner_start(study->runner, &study->experiment, &options);
}

static void play_on(void *context);

static void advance(struct study *study)
{
    struct study_wish wanted = study->wanted;
    if (study->runner->busy)
        return;
    if (wanted.scope != GROUPS_ALONE && !study->survey)
        run(study, (struct study_wish){GROUPS_EACH, 0});
    else if (wanted.scope == GROUPS_EACH)
        study->shown = wanted;
    else if (wanted.scope != study->shown.scope || wanted.group != study->shown.group)
        run(study, wanted);
    else if (study->is_playing)
        loop_after(
            study->runner->inventory->loop,
            CLAMP(PLAYING_TIME / (int64_t)shape_count(&study->grid), SHORTEST_FRAME, LONGEST_FRAME),
            play_on, study);
}

static void play_on(void *context)
{
    struct study *study = context;
    size_t count = shape_count(&study->grid);
    size_t stride = (count - 1) / (size_t)(PLAYING_TIME / SHORTEST_FRAME) + 1;
    study->is_playing = study->wanted.group + 1 < count;
    study->wanted.group = MIN(study->wanted.group + stride, count - 1);
    advance(study);
    study->changed(study->context);
}

static void on_runner(void *context)
{
    struct study *study = context;
    struct runner *runner = study->runner;
    if (!runner->busy && !runner_succeeded(runner)) {
        study->has_failed = true;
        study->is_playing = false;
    } else if (!runner->busy) {
        struct outcome **kept =
            study->running.scope == GROUPS_EACH ? &study->survey : &study->partial;
        outcome_free(*kept);
        *kept = runner->outcome;
        runner->outcome = NULL;
        if (kept == &study->partial)
            study->shown = study->running;
        advance(study);
    }
    study->changed(study->context);
}

struct study *study_open(struct inventory *inventory, const struct device *device,
                         const struct experiment *experiment, const struct plan *plan, size_t step,
                         const struct run_options *options, loop_callback *changed, void *context)
{
    const struct plan_step *chosen = &plan->steps[step];
    struct study *study = xcalloc(1, sizeof *study);
    *study = (struct study){.step = step,
                            .grid = groups_grid(&chosen->range.global, &chosen->group),
                            .experiment = experiment_copy(experiment),
                            .options = *options,
                            .changed = changed,
                            .context = context};
    study->options.settings.passes = 0;
    study->options.groups.step = label_format("%s", plan_step_name(chosen));
    study->runner = runner_create(inventory, device, NULL, on_runner, study);
    return study;
}

void study_free(struct study *study)
{
    if (!study)
        return;
    loop_cancel(study->runner->inventory->loop, play_on, study);
    runner_free(study->runner);
    outcome_free(study->survey);
    outcome_free(study->partial);
    experiment_free(&study->experiment);
    free(study);
}

void study_show(struct study *study, struct study_wish wish)
{
    loop_cancel(study->runner->inventory->loop, play_on, study);
    study->is_playing = study->has_failed = false;
    study->wanted = wish;
    advance(study);
}

void study_play(struct study *study, size_t first)
{
    study_show(study, (struct study_wish){GROUPS_UP_TO, first});
    study->is_playing = true;
    advance(study);
}

const struct outcome *study_outcome(const struct study *study)
{
    return study->shown.scope == GROUPS_EACH ? study->survey : study->partial;
}

const uint32_t *study_writers(const struct study *study, size_t buffer)
{
    const struct outcome *shown = study_outcome(study);
    const struct outcome *map = study->shown.scope == GROUPS_ALONE ? shown : study->survey;
    if (!shown || !map || buffer >= map->plan.buffer_count ||
        map->plan.buffers[buffer].count != shown->plan.buffers[buffer].count)
        return NULL;
    return groups_writers(&map->plan, &map->plan.buffers[buffer], map->memory.bytes);
}

static bool uses_atomics(const struct study *study)
{
    const struct outline *outline = study->runner->good ? &study->runner->good->outline : NULL;
    const struct outcome *outcome = study_outcome(study);
    const struct function *kernel =
        outline && outcome ? outline_function(outline, outcome->plan.steps[study->step].kernel)
                           : NULL;
    for (size_t at = kernel ? kernel->body : 0; kernel && at < kernel->body_end; at++) {
        const char *name = outline->code.tokens.items[at].text;
        if (str_starts(name, "atomic_") || str_starts(name, "atom_"))
            return true;
    }
    return false;
}

const char *study_dependence(struct pool *pool, const struct study *study)
{
    const struct writers *writers = study->survey ? &study->survey->result.writers : NULL;
    if (writers && writers->shared)
        return pool_format(pool,
                           "The groups depend on each other: several write the same %zu cell%s%s.",
                           writers->shared, plural(writers->shared),
                           uses_atomics(study) ? ", with atomics" : ", in no fixed order");
    if (writers && writers->disturbed)
        return "The groups depend on each other: some read what others write, in no fixed order.";
    if (!writers && uses_atomics(study))
        return "It uses atomics, so other groups may change the same cells.";
    return NULL;
}
