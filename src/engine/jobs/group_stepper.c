#include "engine/jobs/group_stepper.h"

#include <stdlib.h>

#define PLAYING_TIME (8 * SECOND)
#define SHORTEST_FRAME (40 * MILLISECOND)
#define LONGEST_FRAME (700 * MILLISECOND)

static void run(struct group_stepper *stepper, struct group_choice request)
{
    struct run_options options = stepper->options;
    options.groups.scope = request.scope;
    groups_id(&stepper->grid, request.group, options.groups.id);
    if (stepper->each_alone && request.scope == GROUPS_UP_TO) /* it has checked all groups */
        options.settings.guarding = GUARDING_NONE;
    stepper->running = request;
    runner_start(stepper->runner, &stepper->experiment, &options);
}

static void play_on(void *context);

static void advance(struct group_stepper *stepper)
{
    struct group_choice wanted = stepper->wanted;
    if (stepper->runner->busy)
        return;
    if (wanted.scope != GROUPS_ALONE && !stepper->each_alone)
        run(stepper, (struct group_choice){GROUPS_EACH, 0});
    else if (wanted.scope == GROUPS_EACH)
        stepper->shown = wanted;
    else if (wanted.scope != stepper->shown.scope || wanted.group != stepper->shown.group)
        run(stepper, wanted);
    else if (stepper->is_playing)
        loop_after(stepper->runner->inventory->loop,
                   CLAMP(PLAYING_TIME / (int64_t)shape_count(&stepper->grid), SHORTEST_FRAME,
                         LONGEST_FRAME),
                   play_on, stepper);
}

static void play_on(void *context)
{
    struct group_stepper *stepper = context;
    size_t count = shape_count(&stepper->grid);
    size_t stride = (count - 1) / (size_t)(PLAYING_TIME / SHORTEST_FRAME) + 1;
    stepper->is_playing = stepper->wanted.group + 1 < count;
    stepper->wanted.group = MIN(stepper->wanted.group + stride, count - 1);
    advance(stepper);
    stepper->changed(stepper->context);
}

static void on_runner(void *context)
{
    struct group_stepper *stepper = context;
    struct runner *runner = stepper->runner;
    if (!runner->busy && !runner_succeeded(runner)) {
        stepper->has_failed = true;
        stepper->is_playing = false;
    } else if (!runner->busy) {
        struct outcome **kept =
            stepper->running.scope == GROUPS_EACH ? &stepper->each_alone : &stepper->partial;
        outcome_free(*kept);
        *kept = runner->outcome;
        runner->outcome = NULL;
        if (kept == &stepper->partial)
            stepper->shown = stepper->running;
        advance(stepper);
    }
    stepper->changed(stepper->context);
}

struct group_stepper *group_stepper_open(struct inventory *inventory, const struct device *device,
                                         const struct experiment *experiment,
                                         const struct plan *plan, size_t step,
                                         const struct run_options *options, loop_callback *changed,
                                         void *context)
{
    const struct plan_step *chosen = &plan->steps[step];
    struct group_stepper *stepper = xcalloc(1, sizeof *stepper);
    *stepper = (struct group_stepper){.step = step,
                                      .grid = groups_grid(&chosen->range.global, &chosen->group),
                                      .experiment = experiment_copy(experiment),
                                      .options = *options,
                                      .changed = changed,
                                      .context = context};
    stepper->options.settings.passes = 0;
    stepper->options.groups.step = label_format("%s", plan_step_name(chosen));
    stepper->runner = runner_create(inventory, device, NULL, on_runner, stepper);
    return stepper;
}

void group_stepper_free(struct group_stepper *stepper)
{
    if (!stepper)
        return;
    loop_cancel(stepper->runner->inventory->loop, play_on, stepper);
    runner_free(stepper->runner);
    outcome_free(stepper->each_alone);
    outcome_free(stepper->partial);
    experiment_free(&stepper->experiment);
    free(stepper);
}

void group_stepper_show(struct group_stepper *stepper, struct group_choice request)
{
    loop_cancel(stepper->runner->inventory->loop, play_on, stepper);
    stepper->is_playing = stepper->has_failed = false;
    stepper->wanted = request;
    advance(stepper);
}

void group_stepper_play(struct group_stepper *stepper, size_t first)
{
    group_stepper_show(stepper, (struct group_choice){GROUPS_UP_TO, first});
    stepper->is_playing = true;
    advance(stepper);
}

const struct outcome *group_stepper_outcome(const struct group_stepper *stepper)
{
    return stepper->shown.scope == GROUPS_EACH ? stepper->each_alone : stepper->partial;
}

const uint32_t *group_stepper_writers(const struct group_stepper *stepper, size_t buffer)
{
    const struct outcome *shown = group_stepper_outcome(stepper);
    const struct outcome *map = stepper->shown.scope == GROUPS_ALONE ? shown : stepper->each_alone;
    if (!shown || !map || buffer >= map->plan.buffer_count ||
        map->plan.buffers[buffer].count != shown->plan.buffers[buffer].count)
        return NULL;
    return groups_writers(&map->plan, &map->plan.buffers[buffer], map->memory.bytes);
}

static bool uses_atomics(const struct group_stepper *stepper)
{
    const struct outline *outline = stepper->runner->good ? &stepper->runner->good->outline : NULL;
    const struct outcome *outcome = group_stepper_outcome(stepper);
    const struct function *kernel =
        outline && outcome ? outline_function(outline, outcome->plan.steps[stepper->step].kernel)
                           : NULL;
    for (size_t at = kernel ? kernel->body : 0; kernel && at < kernel->body_end; at++) {
        const char *name = outline->code.tokens.items[at].text;
        if (str_starts(name, "atomic_") || str_starts(name, "atom_"))
            return true;
    }
    return false;
}

const char *group_stepper_dependence(struct pool *pool, const struct group_stepper *stepper)
{
    const struct writers *writers =
        stepper->each_alone ? &stepper->each_alone->result.writers : NULL;
    if (writers && writers->shared)
        return pool_format(pool,
                           "The groups depend on each other: several write the same %zu cell%s%s.",
                           writers->shared, plural(writers->shared),
                           uses_atomics(stepper) ? ", with atomics" : ", in no fixed order");
    if (writers && writers->disturbed)
        return "The groups depend on each other: some read what others write, in no fixed order.";
    if (!writers && uses_atomics(stepper))
        return "It uses atomics, so other groups may change the same cells.";
    return NULL;
}
