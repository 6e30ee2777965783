#include "engine/jobs/recording_job.h"

#include <string.h>

struct recording_work {
    struct launch_recorder recorder;
    struct writer_search search;
    struct recording_request request;
    struct findings resolving; /* why the plan is of no use, if so */
    bool is_searching, has_begun;
};

static void take_comparison(void *context)
{
    struct recording_job *job = context;
    struct attempt attempt = runner_attempt(job->work->recorder.runner);
    job->on_device = attempt.succeeded ? attempt.outcome : NULL;
    job_finish(&job->job);
}

static void hand_over(void *context)
{
    struct recording_job *job = context;
    struct launch_recorder *recorder = &job->work->recorder;
    const struct recording_request *request = &job->work->request;
    job->recorded = recorder->recorded;
    recorder->recorded = NULL;
    if (!job->work->is_searching && !request->has_item)
        job->recorded->request = *request;
    job->recorded->request.compares = request->compares;
    /* What fills a recording may never end on the device. */
    bool may_hang = recorder->device_hangs ||
                    (job->recorded->recording.end == RECORDING_FULL && !recorder->device_succeeds);
    if (!request->compares || may_hang) {
        job_finish(&job->job);
        return;
    }
    struct run_options options = recorder->options;
    options.stop = launch_recorder_stop(recorder, STOP_AFTER_LAUNCH, recorder->launch);
    recorder->context = job;
    launch_recorder_run(recorder, &options, take_comparison);
}

static void take_writer(struct job *base, size_t event)
{
    struct recording_job *job = (struct recording_job *)base;
    job->writer = (struct cell_writer){true, event, job->work->search.buffer};
    hand_over(job);
}

static void record(struct recording_job *job)
{
    struct launch_recorder *recorder = &job->work->recorder;
    const struct recording_request *request = &job->work->request;
    struct recorder_order order = {.detail = request->detail,
                                   .group_count =
                                       CLAMP(request->group_count, 1, RECORDING_MOST_GROUPS),
                                   .has_item = request->has_item,
                                   .budget = request->budget,
                                   .limit = request->limit,
                                   .enough_events = request->enough_events,
                                   .most_events = request->most_events};
    memcpy(order.groups, request->groups, sizeof order.groups);
    memcpy(order.item, request->item, sizeof order.item);
    recorder->context = job;
    recorder->skips_other_buffers = request->skips_other_buffers;
    launch_recorder_choose(recorder, (struct launch_id){request->step, request->launch});
    launch_recorder_simulate(recorder, &order, hand_over);
}

static bool can_begin(struct recording_job *job)
{
    struct findings *findings = &job->job.findings;
    const struct wanted_cell *cell = &job->work->search.wanted;
    bool is_searching = job->work->is_searching;
    job->is_missing = !recorder_is_installed(findings) ||
                      !simulator_is_installed(&job->work->recorder.simulator,
                                              "looking inside a kernel", findings);
    if (job->is_missing)
        return false;
    if (findings_first_error(&job->work->resolving)) {
        findings_merge(findings, &job->work->resolving);
        return false;
    }
    if ((is_searching ? cell->launch.step : job->work->request.step) >= job->plan.step_count)
        return findings_input_error(findings, "input-unknown-step", NOWHERE,
                                    "the experiment has no such step");
    return !is_searching ||
           (cell->buffer < job->plan.buffer_count &&
            plan_buffer_has_contents(&job->plan.buffers[cell->buffer]) &&
            cell->index < job->plan.buffers[cell->buffer].count) ||
           findings_input_error(findings, "input-no-such-element", NOWHERE,
                                "the result has no such element");
}

static void advance(struct job *base)
{
    struct recording_job *job = (struct recording_job *)base;
    struct recording_work *work = job->work;
    if (work->has_begun) {
        launch_recorder_advance(&work->recorder);
    } else if (simulator_is_ready(&work->recorder.simulator)) {
        work->has_begun = true;
        if (!can_begin(job))
            job_finish(base);
        else if (work->is_searching)
            writer_search_start(&work->search);
        else
            record(job);
    }
}

static struct label describe_progress(const struct job *base)
{
    const struct recording_job *job = (const struct recording_job *)base;
    const struct launch_recorder *recorder = &job->work->recorder;
    bool is_on_device = runner_is_busy(recorder->runner);
    struct runner *runner = is_on_device ? recorder->runner : recorder->simulator.runner;
    const char *what = job->recorded             ? "comparing with the device"
                       : job->work->is_searching ? "looking for the work-item"
                       : is_on_device            ? "computing the inputs"
                                                 : "recording";
    return runner_is_busy(runner)
               ? label_format("%s: %s", what, job_progress(runner_job(runner)).text)
               : label_format("%s", what);
}

static void release(struct job *base)
{
    struct recording_job *job = (struct recording_job *)base;
    writer_search_free(&job->work->search);
    launch_recorder_close(&job->work->recorder);
    findings_free(&job->work->resolving);
    recorded_free(job->recorded);
    plan_free(&job->plan);
}

const struct job_type recording_job_type = {JOB_UNTIMED,        .start = advance,
                                            .advance = advance, .progress = describe_progress,
                                            .release = release, .has_own_pane = true};

struct recording_job *recording_job_open(struct job_owner owner, struct runner *real,
                                         const struct experiment *experiment)
{
    struct recording_job *job = job_create(sizeof *job, &recording_job_type, owner);
    struct recording_work *work = job->work = pool_alloc(&job->job.pool, 1, sizeof *work);
    job->plan = runner_resolve(real, experiment, &work->resolving);
    launch_recorder_open(&work->recorder, &job->job, real, experiment, &job->plan);
    work->search.recorder = &work->recorder;
    work->search.found = take_writer;
    return job;
}

static void restart(struct recording_job *job, const struct recording_request *request,
                    bool is_searching)
{
    job->work->request = *request;
    job_cancel(&job->job);
    findings_free(&job->job.findings);
    recorded_free(recording_job_take(job));
    job->on_device = NULL;
    job->writer = (struct cell_writer){0};
    job->work->is_searching = is_searching;
    job->work->has_begun = false;
    job_start(&job->job);
}

void recording_job_record(struct recording_job *job, const struct recording_request *request)
{
    restart(job, request, false);
}

void recording_job_find_writer_at(struct recording_job *job, struct wanted_cell cell)
{
    job->work->search.wanted = cell;
    restart(job, &(struct recording_request){.compares = true}, true);
}

void recording_job_find_writer(struct recording_job *job, size_t buffer, size_t index)
{
    recording_job_find_writer_at(job, (struct wanted_cell){buffer, index, STOP_AT_END});
}

const struct compilation *recording_job_build(const struct recording_job *job)
{
    return runner_good_build(job->work->recorder.simulator.runner);
}

struct recorded *recording_job_take(struct recording_job *job)
{
    struct recorded *recorded = job->recorded;
    job->recorded = NULL;
    return recorded;
}
