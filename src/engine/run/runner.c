#include "engine/run/runner.h"

#include "base/stages.h"
#include "core/compile/source_file.h"
#include "core/datafile/data.h"
#include "core/diagnose/oclgrind.h"
#include "engine/platform/system.h"
#include "engine/run/buffer_growth.h"
#include "engine/run/death_findings.h"
#include "engine/run/failure.h"
#include "engine/run/far_run.h"
#include "engine/run/file_shapes.h"
#include "engine/run/narrowing.h"

#include <string.h>

/* When a newer run is asked for, one this short may finish: a new worker would cost more. */
#define GRACE (150 * MILLISECOND)
enum { MOST_GROWTH_ROUNDS = 12 };
/* Oclgrind counts the reports of its whole process, and after 1000 it is silent about all mistakes.
 * So its worker is replaced long before that. */
enum { MOST_REPORTS_OF_WORKER = 100 };

struct runner {
    struct job job; /* its findings are those of the last attempt that finished */
    const struct device *device;
    struct strings environment;
    struct worker *worker;
    struct worker_listener listener;
    bool worker_has_program;
    size_t worker_reports; /* those of Oclgrind, in all its runs */
    struct file_shapes file_shapes;
    struct growths growths;

    /* The attempt under way. At most one of `building` and `running` is set. */
    struct experiment experiment;
    struct run_options options;
    struct compilation *building;
    struct outcome *running;
    struct progress progress;
    struct findings gathered;
    enum guarding guarding;
    size_t growth_rounds;
    bool superseded, has_launched;
    bool has_replaced_worker; /* after a build that failed silently */

    /* What attempts have left. */
    struct source source;
    struct compilation *latest, *good;
    struct outcome *outcome;
    struct shared spare;     /* the memory of the outcome before it */
    bool outcome_is_current; /* it came from the last attempt */
    struct pool output_pool;
    const char *output, *failed_stage;
    struct calls calls; /* of the run; those of the build are in the program */
};

struct run_options run_options_default(void)
{
    return (struct run_options){
        .settings = {.passes = 100, .time_budget = 200 * MILLISECOND, .guarding = GUARDING_EXACT},
        .timeout = DEFAULT_RUN_TIMEOUT,
        .build_timeout = BUILD_TIMEOUT};
}

void runner_stop_worker(struct runner *runner)
{
    worker_stop(&runner->worker);
    shared_release(&runner->spare);
    runner->worker_has_program = false;
    runner->worker_reports = 0;
}

static void drop_work(struct runner *runner)
{
    compilation_free(runner->building);
    outcome_free(runner->running);
    runner->building = NULL;
    runner->running = NULL;
}

static void finish_attempt(struct runner *runner)
{
    drop_work(runner);
    if (runner->superseded) {
        job_wake(&runner->job, 0);
        return;
    }
    if (failure_blame_cache(runner->device, &runner->gathered))
        runner->failed_stage = "context";
    findings_free(&runner->job.findings);
    runner->job.findings = runner->gathered;
    runner->gathered = (struct findings){0};
    experiment_locate(&runner->experiment, &runner->job.findings);
    job_finish(&runner->job);
}

static void send_request(struct runner *runner, enum message_type type, struct wire *request,
                         int fd)
{
    if (!runner->worker)
        runner->worker = worker_start_for(runner->device->driver, runner->job.owner.sandbox,
                                          runner->job.owner.inventory->loop, &runner->environment,
                                          runner->listener);
    worker_limit_launches(runner->worker, runner->options.timeout);
    worker_request(runner->worker, type, request, fd, runner->options.build_timeout);
}

struct plan runner_resolve(struct runner *runner, const struct experiment *experiment,
                           struct findings *findings)
{
    const struct compilation *good = runner->good;
    if (!good)
        return (struct plan){0};
    bool grown = experiment_equal(experiment, &runner->experiment);
    struct findings own = {0};
    struct plan plan =
        resolve(&(struct resolve_input){.experiment = experiment,
                                        .source = &good->source,
                                        .outline = &good->outline,
                                        .program = &good->program,
                                        .device = runner->device,
                                        .devices = &runner->job.owner.inventory->devices,
                                        .host_memory = device_host_memory(runner->device),
                                        .growths = runner->growths.items,
                                        .growth_count = grown ? runner->growths.count : 0,
                                        .measure = file_shapes_measure,
                                        .measure_context = &runner->file_shapes,
                                        .file_facts = data_facts,
                                        .suits_all_devices = runner->options.suits_all_devices,
                                        .tolerate_unused = runner->options.tolerate_unused},
                &own);
    findings_merge(findings, &own);
    findings_free(&own);
    return plan;
}

static void send_run(struct runner *runner, struct run_settings *settings)
{
    struct outcome *outcome = runner->running;
    const struct outcome *resumes = runner->options.resumes;
    int fd = shared_reuse(&outcome->memory, &runner->spare, &outcome->plan);
    if (fd < 0) {
        failure_cannot_reserve(&outcome->plan, &runner->gathered);
        finish_attempt(runner);
        return;
    }
    struct wire request = {0};
    settings->is_fed = (settings->is_fed || resumes) &&
                       narrowing_feed(&outcome->plan, resumes ? resumes : runner->outcome, fd);
    runner->has_launched = true;
    wire_run_request(&request, settings, &outcome->plan);
    stages_note("plan");
    send_request(runner, MESSAGE_RUN, &request, fd);
}

static void send_far_run(struct runner *runner, struct run_settings *settings)
{
    struct far_run run = {settings, runner->options.resumes, runner->outcome,
                          runner->options.brings, runner->options.brought_buffers};
    struct wire request = {0};
    if (far_run_prepare(runner->running, &run, &request, &runner->gathered)) {
        runner->has_launched = true;
        send_request(runner, MESSAGE_RUN, &request, -1);
        return;
    }
    if (!runner->device->driver->link)
        runner->failed_stage = "load";
    finish_attempt(runner);
}

static void launch(struct runner *runner)
{
    struct outcome *outcome = runner->running = xcalloc(1, sizeof *outcome);
    outcome->device = runner->device;
    outcome->plan = runner_resolve(runner, &runner->experiment, &runner->gathered);
    const struct run_options *options = &runner->options;
    if (options->build_only || findings_first_error(&runner->gathered) ||
        !narrowing_apply(&outcome->plan, options->resumes, options->stop, &options->groups,
                         runner->device, &runner->gathered)) {
        finish_attempt(runner);
        return;
    }
    outcome->plan.recording_size = recording_area_size(&options->settings.recorder);
    plan_lay_out(&outcome->plan);
    struct run_settings settings = runner->options.settings;
    settings.guarding = runner->guarding;
    for (size_t i = 0; options->brought_buffers && i < outcome->plan.buffer_count; i++) {
        const struct plan_buffer *buffer = &outcome->plan.buffers[i];
        if (buffer->kind == ARGUMENT_VALUE && strings_has(options->brought_buffers, buffer->name))
            settings.compare_budget = 0; /* or it might have gaps */
    }
    settings.loop_timeout = options->timeout;
    if (runner->device->type == DEVICE_SIMULATOR && settings.time_budget)
        settings.passes = 0; /* its times mean nothing */
    if (runner->device->driver->host)
        send_far_run(runner, &settings);
    else
        send_run(runner, &settings);
}

static void send_build(struct runner *runner)
{
    struct wire request =
        compilation_request(runner->building, &runner->experiment, runner->device);
    runner->worker_has_program = false;
    runner->progress.phase = PHASE_BUILD;
    send_request(runner, MESSAGE_BUILD, &request, -1);
}

static void launch_if_built(struct runner *runner)
{
    findings_merge(&runner->gathered, &runner->latest->findings);
    if (runner->latest != runner->good) {
        runner->failed_stage = failure_stage_of_build(&runner->latest->program);
        runner->output = "";
    }
    if (runner->latest == runner->good && !runner->superseded)
        launch(runner);
    else
        finish_attempt(runner);
}

static void build_or_launch(struct runner *runner)
{
    drop_work(runner);
    findings_free(&runner->gathered);
    source_free(&runner->source);
    if (!source_load(&runner->experiment, &(struct guessed_macros){0}, &runner->source,
                     &runner->gathered)) {
        finish_attempt(runner);
        return;
    }
    if (experiment_is_program(&runner->experiment)) {
        if (!runner->options.allows_program)
            failure_refuse_program(&runner->experiment, &runner->gathered);
        finish_attempt(runner);
        return;
    }
    uint64_t key = compilation_key(&runner->source);
    bool same = runner->latest && runner->latest->key == key;
    if (same && !runner->options.force_build &&
        (runner->worker_has_program || runner->latest != runner->good)) {
        launch_if_built(runner);
        return;
    }
    runner->options.force_build = false;
    if (!same)
        growths_free(&runner->growths);
    runner->building = compilation_create(key, runner->latest);
    runner->has_replaced_worker = false;
    runner->building->skips_macros = runner->options.skips_macros;
    runner->building->binary_options = runner->options.binary_options;
    send_build(runner);
}

static void on_built(struct runner *runner)
{
    struct compilation *built = runner->building;
    if (!runner->has_replaced_worker &&
        buildlog_is_silent_failure(built->program.status, built->program.log)) {
        runner->has_replaced_worker = true;
        runner_stop_worker(runner);
        send_build(runner);
        return;
    }
    if (!compilation_conclude(built, runner->device, &runner->job.owner.inventory->devices)) {
        send_build(runner);
        return;
    }
    if (runner->latest != runner->good)
        compilation_free(runner->latest);
    runner->latest = built;
    runner->building = NULL;
    runner->worker_has_program = built->program.status == CL_SUCCESS && built->program.kernel_count;
    if (runner->worker_has_program) {
        compilation_free(runner->good);
        runner->good = built;
    }
    launch_if_built(runner);
}

static struct finished_run finished_run_of(const struct runner *runner)
{
    const struct outcome *outcome = runner->running;
    return (struct finished_run){
        &runner->good->source,  &outcome->plan,     &outcome->result,         outcome->memory.bytes,
        &runner->good->outline, outcome->recording, runner->good->program.log};
}

static bool grow(struct runner *runner)
{
    struct finished_run run = finished_run_of(runner);
    bool grows = !runner->superseded && runner->growth_rounds < MOST_GROWTH_ROUNDS &&
                 growths_learn(&runner->growths, &run, runner->device);
    runner->growth_rounds += grows;
    return grows;
}

static void take_output(struct runner *runner, struct findings *simulated)
{
    pool_free(&runner->output_pool);
    runner->output = worker_output(runner->worker, &runner->output_pool);
    calls_free(&runner->calls);
    runner->calls = runner->running->result.calls;
    runner->running->result.calls = (struct calls){0};
    outcome_receive_recording(runner->running, &runner->good->source);
    struct finished_run run = finished_run_of(runner);
    if (runner->device->type != DEVICE_SIMULATOR)
        return;
    size_t reports = oclgrind_diagnose(worker_errors(runner->worker, &runner->output_pool), &run,
                                       &runner->running->result, simulated);
    runner->worker_reports = size_add(runner->worker_reports, reports);
}

static void keep_outcome(struct runner *runner)
{
    struct outcome *outcome = runner->running;
    if (runner->outcome && runner->worker)
        shared_retire(&runner->outcome->memory, &runner->spare);
    runner->running = runner->outcome;
    runner->outcome = outcome;
    runner->outcome_is_current = true;
}

static void on_result(struct runner *runner)
{
    struct outcome *outcome = runner->running;
    struct finished_run run = finished_run_of(runner);
    struct findings simulated = {0};
    take_output(runner, &simulated);
    if (outcome->result.driver_failed || runner->worker_reports > MOST_REPORTS_OF_WORKER)
        runner_stop_worker(runner);
    if (grow(runner)) {
        findings_free(&simulated);
        build_or_launch(runner);
        return;
    }
    const struct finding *error = findings_first_error(&outcome->result.findings);
    if (error && error->kind != FINDING_INPUT)
        runner->failed_stage = failure_stage_of_run(error);
    findings_merge(&runner->gathered, &outcome->result.findings);
    findings_merge(&runner->gathered, &simulated);
    findings_free(&simulated);
    if (runner->device->type != DEVICE_SIMULATOR)
        diagnose_bounds(&run, &runner->gathered);
    if (!outcome->result.out_of_bounds_count)
        diagnose_contents(&run, &runner->gathered);
    growths_report(&runner->growths, &outcome->plan, &runner->gathered);
    if (outcome->result.has_buffers)
        keep_outcome(runner);
    finish_attempt(runner);
}

static void on_run_death(struct runner *runner, const struct death *death)
{
    struct outcome *outcome = runner->running;
    struct finished_run run = finished_run_of(runner);
    result_free(&outcome->result);
    take_output(runner, &runner->gathered);
    runner_stop_worker(runner);
    size_t step = outcome_find_last_launch(outcome, death->progress.step);
    bool is_out_of_bounds = failure_note_out_of_bounds(outcome, death, step);
    bool needs_alignment = death->has_fault && death->fault.misaligned &&
                           death->progress.phase == PHASE_GUARD &&
                           runner->guarding > GUARDING_ALIGNED;
    if (needs_alignment)
        runner->guarding--;
    if ((needs_alignment && !runner->superseded) || grow(runner)) {
        build_or_launch(runner);
        return;
    }
    if (is_out_of_bounds)
        diagnose_bounds(&run, &runner->gathered);
    else
        death_explain_run(death, &run, step, &runner->gathered);
    growths_report(&runner->growths, &outcome->plan, &runner->gathered);
    runner->failed_stage = failure_stage_of_death(death);
    if (outcome->recording && runner->options.settings.recorder.group_count)
        keep_outcome(runner); /* it shows the way to the crash */
    finish_attempt(runner);
}

static void on_progress(void *context, const struct progress *progress)
{
    struct runner *runner = context;
    runner->progress = *progress;
    job_report_change(&runner->job);
}

static void on_reply(void *context, struct wire *reply)
{
    struct runner *runner = context;
    if (runner->building) {
        wire_program(reply, &runner->building->program);
        if (!reply->failed)
            on_built(runner);
    } else if (runner->running && outcome_receive(runner->running, reply)) {
        on_result(runner);
    }
}

static void on_preview(void *context, struct wire *preview)
{
    struct runner *runner = context;
    stages_note("preview");
    if (runner->running && outcome_receive(runner->running, preview))
        job_report_change(&runner->job);
}

static void on_death(void *context, const struct death *death)
{
    struct runner *runner = context;
    if (death->cause == DEATH_LINK_LOST && (runner->running || runner->building)) {
        failure_lose_link(death->last_words, &runner->gathered);
        runner_stop_worker(runner);
        runner->failed_stage = "load";
        runner->has_launched = false;
        finish_attempt(runner);
        return;
    }
    if (runner->running) {
        on_run_death(runner, death);
        return;
    }
    runner_stop_worker(runner);
    if (!runner->building)
        return;
    death_explain_build(death, &runner->gathered);
    compilation_report_unfinished(runner->building, &runner->gathered);
    runner->failed_stage = failure_stage_of_death(death);
    finish_attempt(runner);
}

static void cancel(struct job *job)
{
    struct runner *runner = (struct runner *)job;
    if (runner->building || runner->running)
        runner_stop_worker(runner);
    drop_work(runner);
    runner->superseded = false;
}

static void begin_attempt(struct job *job)
{
    struct runner *runner = (struct runner *)job;
    cancel(job);
    runner->guarding = runner->options.settings.guarding;
    runner->growth_rounds = 0;
    runner->failed_stage = NULL;
    runner->outcome_is_current = runner->has_launched = false;
    runner->progress =
        (struct progress){runner->worker_has_program ? PHASE_FILL : PHASE_BUILD, 0, -1};
    build_or_launch(runner);
}

static struct label describe_progress(const struct job *job)
{
    const struct runner *runner = (const struct runner *)job;
    const struct progress *progress = &runner->progress;
    const struct plan *plan = runner->running ? &runner->running->plan : NULL;
    const char *phase = phase_name(progress->is_compiling ? PHASE_BUILD : progress->phase);
    bool is_recording = runner->options.settings.recorder.group_count && progress->fraction > 0;
    struct link *link = runner->device->driver->link;
    if (link && link_unsent(link) > FRAME_PART / 16)
        return label_format("sending data, %s to go", units_bytes(link_unsent(link)).text);
    if (plan && phase_runs_kernel(progress->phase) && progress->step < plan->step_count &&
        !is_recording)
        return label_format("%s %s", phase, plan_step_name(&plan->steps[progress->step]));
    return progress->fraction > 0 ? label_format("%s %.0f%%", phase, 100 * progress->fraction)
                                  : label_format("%s", phase);
}

static void release(struct job *job)
{
    struct runner *runner = (struct runner *)job;
    runner_stop_worker(runner);
    findings_free(&runner->gathered);
    if (runner->good != runner->latest)
        compilation_free(runner->good);
    compilation_free(runner->latest);
    outcome_free(runner->outcome);
    source_free(&runner->source);
    experiment_free(&runner->experiment);
    calls_free(&runner->calls);
    growths_free(&runner->growths);
    file_shapes_free(&runner->file_shapes);
    pool_free(&runner->output_pool);
}

struct runner *runner_create(struct job_owner owner, const struct device *device,
                             const struct strings *environment)
{
    static const struct job_type type = {JOB_TIMED,
                                         .start = begin_attempt,
                                         .advance = begin_attempt,
                                         .progress = describe_progress,
                                         .cancel = cancel,
                                         .release = release};
    struct runner *runner = job_create(sizeof *runner, &type, owner);
    struct pool *pool = &runner->job.pool;
    job_add_machine(&runner->job, device->driver->machine);
    runner->device = device;
    runner->output = "";
    runner->progress.phase = PHASE_BUILD;
    for (size_t i = 0; environment && i < environment->count; i++)
        strings_add(pool, &runner->environment, pool_text(pool, environment->items[i]));
    runner->listener =
        (struct worker_listener){on_progress, on_reply, on_death, runner, on_preview};
    runner->worker = environment || sandbox_is_on(owner.sandbox)
                         ? NULL
                         : inventory_take_worker(owner.inventory, device);
    if (runner->worker)
        worker_listen(runner->worker, runner->listener);
    return runner;
}

void runner_start(struct runner *runner, const struct experiment *experiment,
                  const struct run_options *options)
{
    if (!experiment_equal(experiment, &runner->experiment))
        growths_free(&runner->growths);
    stages_note("start");
    struct experiment copy = experiment_copy(experiment);
    experiment_free(&runner->experiment);
    runner->experiment = copy;
    if (runner->job.owner.sandbox)
        runner->experiment.only_headers = &runner->job.owner.sandbox->headers;
    runner->options = *options;
    job_start(&runner->job);
    runner->superseded = runner->building || runner->running;
    if (runner->running && runner->worker)
        worker_hurry(runner->worker);
    if (!runner->building) /* a build is worth waiting for: most edits do not change the source */
        job_wake(&runner->job,
                 runner->running ? GRACE + link_round_trip(runner->device->driver->link) : 0);
}

struct job *runner_job(struct runner *runner)
{
    return JOB_OF(runner);
}

bool runner_is_busy(const struct runner *runner)
{
    return job_is_busy(JOB_OF(runner));
}

const struct source *runner_source(const struct runner *runner)
{
    return runner ? &runner->source : NULL;
}

const struct compilation *runner_latest_build(const struct runner *runner)
{
    return runner ? runner->latest : NULL;
}

const struct compilation *runner_good_build(const struct runner *runner)
{
    return runner ? runner->good : NULL;
}

const struct outcome *runner_last_outcome(const struct runner *runner)
{
    return runner ? runner->outcome : NULL;
}

const struct outcome *runner_preview(const struct runner *runner)
{
    return runner && runner->running && runner->running->result.has_buffers ? runner->running
                                                                            : NULL;
}

const struct device *runner_device(const struct runner *runner)
{
    return runner->device;
}

const struct experiment *runner_experiment(const struct runner *runner)
{
    return &runner->experiment;
}

const struct run_options *runner_options(const struct runner *runner)
{
    return &runner->options;
}

bool runner_is_superseded(const struct runner *runner)
{
    return runner->superseded;
}

struct attempt runner_attempt(const struct runner *runner)
{
    const struct finding *error = findings_first_error(&runner->job.findings);
    return (struct attempt){.outcome = runner->outcome_is_current ? runner->outcome : NULL,
                            .findings = &runner->job.findings,
                            .error = error,
                            .output = runner->output,
                            .failed_stage = runner->failed_stage,
                            .succeeded = runner->outcome_is_current && !error,
                            .has_launched = runner->has_launched,
                            .has_grown_buffers = runner->growths.count > 0,
                            .lacks_device = runner->failed_stage &&
                                            str_among(runner->failed_stage, "load context")};
}

struct outcome *runner_take_outcome(struct runner *runner)
{
    struct outcome *outcome = runner->outcome;
    runner->outcome = NULL;
    return outcome;
}

struct calls runner_calls(const struct runner *runner)
{
    const struct calls none = {0};
    return calls_in_order(runner->latest ? &runner->latest->program.calls : &none,
                          runner->latest == runner->good ? &runner->calls : &none);
}
