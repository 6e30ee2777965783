#include "engine/jobs/group_stepper.h"

#define PLAYING_TIME (8 * SECOND)
#define SHORTEST_FRAME (40 * MILLISECOND)
#define LONGEST_FRAME (700 * MILLISECOND)

static void run(struct group_stepper *stepper, struct group_choice choice)
{
    struct run_options options = stepper->options;
    options.groups.scope = choice.scope;
    groups_id(&stepper->grid, choice.group, options.groups.id);
    if (stepper->each_alone && choice.scope == GROUPS_UP_TO) /* it has checked all groups */
        options.settings.guarding = GUARDING_NONE;
    stepper->running = choice;
    runner_start(stepper->runner, &stepper->experiment, &options);
}

static void play_on(void *context)
{
    struct group_stepper *stepper = context;
    size_t count = shape_count(&stepper->grid);
    size_t stride = (count - 1) / (size_t)(PLAYING_TIME / SHORTEST_FRAME) + 1;
    stepper->is_playing = stepper->wanted.group + 1 < count;
    stepper->wanted.group = MIN(stepper->wanted.group + stride, count - 1);
    job_start(&stepper->job);
}

static void run_wanted(struct job *job)
{
    struct group_stepper *stepper = (struct group_stepper *)job;
    struct group_choice wanted = stepper->wanted;
    if (wanted.scope != GROUPS_ALONE && !stepper->each_alone) {
        run(stepper, (struct group_choice){GROUPS_EACH, 0});
    } else if (wanted.scope != GROUPS_EACH &&
               (wanted.scope != stepper->shown.scope || wanted.group != stepper->shown.group)) {
        run(stepper, wanted);
    } else {
        stepper->shown = wanted;
        if (stepper->is_playing)
            loop_after(job->owner.inventory->loop,
                       CLAMP(PLAYING_TIME / (int64_t)shape_count(&stepper->grid), SHORTEST_FRAME,
                             LONGEST_FRAME),
                       play_on, stepper);
        job_finish(job);
    }
}

static void take_outcome(struct job *job)
{
    struct group_stepper *stepper = (struct group_stepper *)job;
    if (!runner_attempt(stepper->runner).succeeded) {
        stepper->has_failed = true;
        stepper->is_playing = false;
        job_finish(job);
        return;
    }
    struct outcome **kept =
        stepper->running.scope == GROUPS_EACH ? &stepper->each_alone : &stepper->partial;
    outcome_free(*kept);
    *kept = runner_take_outcome(stepper->runner);
    if (kept == &stepper->partial)
        stepper->shown = stepper->running;
    run_wanted(job);
}

static void release(struct job *job)
{
    struct group_stepper *stepper = (struct group_stepper *)job;
    loop_cancel(job->owner.inventory->loop, play_on, stepper);
    outcome_free(stepper->each_alone);
    outcome_free(stepper->partial);
    experiment_free(&stepper->experiment);
}

const struct job_type group_stepper_type = {JOB_UNTIMED,
                                            .start = run_wanted,
                                            .advance = take_outcome,
                                            .fixed_progress = "running work-groups",
                                            .release = release,
                                            .has_own_pane = true};

struct group_stepper *group_stepper_open(struct job_owner owner, const struct device *device,
                                         const struct experiment *experiment,
                                         const struct plan *plan, size_t step,
                                         const struct run_options *options)
{
    const struct plan_step *chosen = &plan->steps[step];
    struct group_stepper *stepper = job_create(sizeof *stepper, &group_stepper_type, owner);
    stepper->step = step;
    stepper->grid = groups_grid(&chosen->range.global, &chosen->group);
    stepper->experiment = experiment_copy(experiment);
    stepper->options = *options;
    stepper->options.settings.passes = 0;
    stepper->options.groups.step = label_format("%s", plan_step_name(chosen));
    stepper->runner = runner_create(job_as_parent(&stepper->job), device, NULL);
    return stepper;
}

void group_stepper_show(struct group_stepper *stepper, struct group_choice choice)
{
    loop_cancel(stepper->job.owner.inventory->loop, play_on, stepper);
    stepper->is_playing = stepper->has_failed = false;
    stepper->wanted = choice;
    job_start(&stepper->job);
}

void group_stepper_play(struct group_stepper *stepper, size_t first)
{
    group_stepper_show(stepper, (struct group_choice){GROUPS_UP_TO, first});
    stepper->is_playing = true;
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
    const struct compilation *build = runner_good_build(stepper->runner);
    const struct outcome *outcome = group_stepper_outcome(stepper);
    if (!build || !outcome)
        return false;
    const struct function *kernel =
        outline_function(&build->outline, outcome->plan.steps[stepper->step].kernel);
    for (size_t at = kernel ? kernel->body : 0; kernel && at < kernel->body_end; at++) {
        const char *name = build->outline.code.tokens.items[at].text;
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
