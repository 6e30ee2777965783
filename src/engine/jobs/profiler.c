#include "engine/jobs/profiler.h"

#include "core/profile/advice.h"
#include "core/profile/count.h"
#include "core/profile/sample.h"

/* The effort is measured in events and not in time, so that a profile gives the same figures on a
 * busy machine. All steps share these. */
enum { SAMPLE_EVENTS = 300000, LEAST_SHARE = 8 };
/* For a step whose first group is longer than its share. Each step that reaches the limit halves
 * it. */
enum { MOST_EVENTS = 1300000, LOWEST_LIMIT = 400000 };
enum { BATCH_EVENTS = 500000 }; /* so that counting one recording does not hold up the screen */

struct profile_options profile_options_default(void)
{
    return (struct profile_options){DEFAULT_GPU_MODEL, .run = run_options_default()};
}

static size_t share_of_step(const struct profiler *profiler, size_t events)
{
    return events / CLAMP(profiler->recorder->plan.step_count, 1, LEAST_SHARE);
}

static size_t chosen_launch(const struct profiler *profiler, size_t step)
{
    const struct stop_request *launch = &profiler->launch;
    const char *name = plan_step_name(&profiler->recorder->plan.steps[step]);
    bool is_named = *launch->step.text ? str_equal(launch->step.text, name) : step == 0;
    return launch->kind != STOP_AT_END && is_named ? (size_t)launch->number - 1 : 0;
}

static size_t groups_wanted(const struct profiler *profiler)
{
    size_t wanted = profiler->options.groups ? profiler->options.groups : RECORDING_MOST_GROUPS;
    return MIN(wanted, profiler->step->groups);
}

static void record(struct profiler *profiler)
{
    const struct profile_step *step = profiler->step;
    size_t index = profiler->profile.step_count - 1, done = step->groups_simulated;
    struct recording_request request = {
        index,
        chosen_launch(profiler, index),
        DETAIL_COUNTS,
        .group_count = MIN(groups_wanted(profiler) - done, RECORDING_MOST_GROUPS),
        .limit = profiler->options.run.timeout,
        .enough_events = BATCH_EVENTS,
        .skips_other_buffers = true};
    if (!profiler->options.groups) {
        request.enough_events = share_of_step(profiler, SAMPLE_EVENTS);
        request.most_events = profiler->event_limit;
    }
    /* Edges are not typical. But a later launch may have another range, which group 0 tells. */
    size_t first = request.launch ? 0 : step->groups / 2;
    if (request.launch && !done)
        request.group_count = 1;
    for (size_t i = 0; i < request.group_count; i++)
        request.groups[i] = sample_group(step->groups, first, done + i);
    recording_job_record(profiler->recorder, &request);
    job_report_change(&profiler->job);
}

static void begin_next_step(struct profiler *profiler)
{
    const struct plan *plan = &profiler->recorder->plan;
    if (profiler->profile.step_count == plan->step_count) {
        profiler->is_complete = plan->step_count > 0;
        job_finish(&profiler->job);
        return;
    }
    const struct plan_step *planned = &plan->steps[profiler->profile.step_count];
    profiler->step = profile_add_step(&profiler->profile, plan_step_name(planned));
    profile_set_range(profiler->step, &(struct ndrange){planned->range.global, planned->group});
    if (planned->loop)
        profiler->step->launch = chosen_launch(profiler, (size_t)(planned - plan->steps)) + 1;
    profiler->step->assumes_local = !planned->range.local.rank;
    record(profiler);
}

static void give_up_step(struct profiler *profiler)
{
    struct findings *findings = &profiler->job.findings;
    if (!findings_first_error(findings)) {
        findings_add(findings, "timeout-profile", SEVERITY_ERROR, NOWHERE,
                     "'%s' has no profile: the simulation stopped before one warp had reached a "
                     "barrier or its end",
                     profiler->step->name);
        findings_fix(findings,
                     "look for an endless loop, or profile it with fewer rounds of its loops");
    }
    profiler->profile.step_count--;
    job_finish(&profiler->job);
}

static void finish_step(struct profiler *profiler)
{
    struct profile_step *step = profiler->step;
    if (step->is_cut_short) {
        findings_add(&profiler->job.findings, "timeout-profile-cut-short", SEVERITY_WARNING,
                     NOWHERE,
                     "one work-group of '%s' is too long to simulate, so its counts are too low",
                     step->name);
        findings_fix(&profiler->job.findings,
                     "the advice still holds; for whole counts, make its loops shorter, or wait "
                     "longer with `profile --sample 1`");
    }
    profile_finish_step(&profiler->profile, step);
    profile_advise(&profiler->profile, step);
    begin_next_step(profiler);
}

/* Whether the recording left groups that are still wanted, for no other reason than its size. */
static bool may_go_on(const struct profiler *profiler, const struct recording *recording)
{
    bool is_whole = recording->end != RECORDING_BROKEN_OFF && recording->group_count &&
                    recording->groups[0].is_complete;
    return is_whole && profiler->step->groups_simulated < groups_wanted(profiler) &&
           (profiler->options.groups || recording->end == RECORDING_COMPLETE);
}

static void take_recording(struct profiler *profiler)
{
    struct recorded *recorded = recording_job_take(profiler->recorder);
    bool goes_on = false;
    findings_merge(&profiler->job.findings, &profiler->recorder->job.findings);
    profiler->is_missing = profiler->recorder->is_missing;
    if (recorded) {
        if (recorded->recording.group_count) /* in a loop, it may differ from the plan's */
            profile_set_range(profiler->step, &recorded->recording.range);
        profile_count(&profiler->profile, profiler->step, &recorded->recording);
        findings_merge(&profiler->job.findings, &recorded->findings);
        if (recorded->recording.event_count == profiler->event_limit)
            profiler->event_limit = MAX(profiler->event_limit / 2, LOWEST_LIMIT);
        goes_on = may_go_on(profiler, &recorded->recording);
    }
    recorded_free(recorded);
    if (!profiler->step->groups_simulated)
        give_up_step(profiler);
    else if (goes_on)
        record(profiler);
    else
        finish_step(profiler);
}

static void open_recorder(struct profiler *profiler, struct runner *built)
{
    profiler->profile = profile_create(&runner_good_build(built)->source, profiler->options.gpu);
    profiler->recorder =
        recording_job_open(job_as_parent(&profiler->job), built, &profiler->experiment);
}

/* Only a run shows whether a guessed buffer is large enough. */
static bool needs_run(struct runner *runner, const struct experiment *experiment)
{
    struct findings ignored = {0};
    struct plan plan = runner_resolve(runner, experiment, &ignored);
    bool is_guessed = false;
    for (size_t i = 0; i < plan.buffer_count; i++)
        is_guessed |= plan.buffers[i].size_guessed;
    plan_free(&plan);
    findings_free(&ignored);
    return is_guessed && (runner_options(runner)->build_only ||
                          !experiment_equal(experiment, runner_experiment(runner)));
}

static void take_build(struct profiler *profiler)
{
    struct findings *findings = &profiler->job.findings;
    struct attempt attempt = runner_attempt(profiler->runner);
    if (!attempt.error && needs_run(profiler->runner, &profiler->experiment)) {
        struct run_options options = profiler->options.run;
        options.settings.passes = 0;
        runner_start(profiler->runner, &profiler->experiment, &options);
        return;
    }
    /* The kernel's mistakes are for the simulator to name. */
    for (size_t i = 0; i < attempt.findings->count; i++) {
        const struct finding *finding = &attempt.findings->items[i];
        if (!attempt.has_launched || finding->kind == FINDING_GUESS ||
            finding->kind == FINDING_BUILD)
            findings_copy_one(findings, finding);
    }
    if (!findings_first_error(findings)) {
        struct plan plan = runner_resolve(profiler->runner, &profiler->experiment, findings);
        if (!findings_first_error(findings) && profiler->launch.kind != STOP_AT_END)
            stop_apply(&plan, &profiler->launch, "--launch", findings);
        plan_free(&plan);
    }
    if (findings_first_error(findings) || !runner_good_build(profiler->runner)) {
        job_finish(&profiler->job);
        return;
    }
    open_recorder(profiler, profiler->runner);
    begin_next_step(profiler);
}

static void advance(struct job *job)
{
    struct profiler *profiler = (struct profiler *)job;
    if (runner_is_busy(profiler->runner) || job_is_busy(JOB_OF(profiler->recorder)))
        return;
    (profiler->recorder ? take_recording : take_build)(profiler);
}

static void start(struct job *job)
{
    struct profiler *profiler = (struct profiler *)job;
    struct run_options options = profiler->options.run;
    options.build_only = true;
    profiler->is_missing = !recorder_is_installed(&job->findings);
    if (profiler->is_missing)
        job_finish(job);
    else if (profiler->runner)
        runner_start(profiler->runner, &profiler->experiment, &options);
    else
        begin_next_step(profiler);
}

static struct label describe_progress(const struct job *job)
{
    const struct profiler *profiler = (const struct profiler *)job;
    const struct profile_step *step = profiler->step;
    if (!step)
        return label_format("preparing the profile");
    if (profiler->options.groups)
        return label_format("profiling %.30s, group %zu of %zu", step->name,
                            step->groups_simulated + 1, groups_wanted(profiler));
    return label_format("profiling %.30s, step %zu of %zu", step->name,
                        profiler->profile.step_count, profiler->recorder->plan.step_count);
}

static void release(struct job *job)
{
    struct profiler *profiler = (struct profiler *)job;
    profile_free(&profiler->profile);
    experiment_free(&profiler->experiment);
}

const struct job_type profiler_type = {
    JOB_UNTIMED,        .has_own_pane = true,          .start = start,
    .advance = advance, .progress = describe_progress, .release = release};

struct profiler *profiler_start(struct job_owner owner, const struct device *device,
                                const struct experiment *experiment,
                                const struct profile_options *options)
{
    struct profiler *profiler = job_create(sizeof *profiler, &profiler_type, owner);
    profiler->options = *options;
    profiler->options.built = NULL;
    profiler->options.run.stop = (struct stop_request){0};
    profiler->event_limit = MOST_EVENTS;
    profiler->launch = options->run.stop;
    profiler->experiment = experiment_copy(experiment);
    if (options->built && !needs_run(options->built, experiment))
        open_recorder(profiler, options->built);
    else
        profiler->runner = runner_create(job_as_parent(&profiler->job), device, NULL);
    job_start(&profiler->job);
    return profiler;
}
