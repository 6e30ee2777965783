#include "engine/run/runner_parts.h"

#include "core/experiment/experiment_file.h"
#include "engine/platform/cache.h"
#include "engine/session/catalog.h"

#include <stdlib.h>

/* A run this short is left to finish when a newer one is asked for; a new worker would cost more.
 */
#define GRACE (150 * MILLISECOND)

struct run_options run_options_default(void)
{
    return (struct run_options){
        .settings = {.passes = 100, .time_budget = 200 * MILLISECOND, .guarding = GUARDING_EXACT},
        .timeout = DEFAULT_RUN_TIMEOUT,
        .build_timeout = BUILD_TIMEOUT};
}

static void notify(const struct runner *runner)
{
    if (runner->changed)
        runner->changed(runner->context);
}

void runner_rest(struct runner *runner)
{
    worker_stop(runner->worker);
    runner->worker = NULL;
    runner->worker_has_program = false;
}

static void begin(void *context);

static void drop_attempt(struct runner *runner)
{
    loop_cancel(runner->inventory->loop, begin, runner);
    compilation_free(runner->building);
    outcome_free(runner->running);
    runner->building = NULL;
    runner->running = NULL;
    runner->superseded = false;
    findings_free(&runner->gathered);
}

static void begin(void *context)
{
    struct runner *runner = context;
    if (runner->building || runner->running)
        runner_rest(runner);
    drop_attempt(runner);
    runner->guarding = runner->options.settings.guarding;
    runner->growth_rounds = 0;
    runner->failed_stage = NULL;
    runner->outcome_is_current = runner->has_launched = false;
    runner->progress =
        (struct progress){runner->worker_has_program ? PHASE_FILL : PHASE_BUILD, 0, -1};
    runner_build(runner);
}

/* An error that has no line may only be the driver's way of saying that it could not write. */
static void blame_cache(struct runner *runner)
{
    struct pool scratch = {0};
    const struct finding *error = findings_first_error(&runner->gathered);
    bool is_vague = error && (error->kind == FINDING_CRASH ||
                              (error->kind == FINDING_BUILD && !error->place.line));
    const char *trouble = is_vague ? cache_problem(&scratch, runner->device->driver) : NULL;
    if (trouble) {
        findings_free(&runner->gathered);
        findings_add(&runner->gathered, "driver-cache-unusable", SEVERITY_ERROR, NOWHERE, "%s",
                     trouble);
        findings_suggest(&runner->gathered, CACHE_FIX);
        runner->failed_stage = "context";
    }
    pool_free(&scratch);
}

void runner_finish(struct runner *runner)
{
    if (runner->superseded) {
        loop_after(runner->inventory->loop, 0, begin, runner);
        return;
    }
    blame_cache(runner);
    findings_free(&runner->findings);
    runner->findings = runner->gathered;
    runner->gathered = (struct findings){0};
    experiment_locate(&runner->experiment, &runner->findings);
    findings_sort(&runner->findings);
    drop_attempt(runner);
    runner->busy = false;
    runner->attempt_serial++;
    notify(runner);
}

static void on_progress(void *context, const struct progress *progress)
{
    struct runner *runner = context;
    runner->progress = *progress;
    worker_set_deadline(runner->worker, phase_runs_kernel(progress->phase)
                                            ? runner->options.timeout
                                            : runner->options.build_timeout);
    notify(runner);
}

static void on_reply(void *context, struct wire *reply)
{
    struct runner *runner = context;
    if (runner->building)
        runner_on_built(runner, reply);
    else if (runner->running)
        runner_on_result(runner, reply);
}

static void on_preview(void *context, struct wire *preview)
{
    struct runner *runner = context;
    if (runner->running && outcome_receive(runner->running, preview))
        notify(runner);
}

const char *stage_name(enum phase phase)
{
    static const char *const names[PHASE_COUNT] = {"load",     "context", "build",  "transfer",
                                                   "transfer", "launch",  "launch", "transfer",
                                                   "check",    "launch"};
    return names[phase];
}

static void on_death(void *context, const struct death *death)
{
    struct runner *runner = context;
    if (runner->running) {
        runner_on_run_death(runner, death);
        return;
    }
    runner_rest(runner);
    if (!runner->building)
        return;
    struct pool scratch = {0};
    bool compiling = death->progress.phase == PHASE_BUILD;
    findings_add(&runner->gathered,
                 !compiling                       ? "driver-died"
                 : death->cause == DEATH_DEADLINE ? "timeout-build"
                                                  : "crash-compiler",
                 SEVERITY_ERROR, NOWHERE, "while %s, the %s %s", phase_name(death->progress.phase),
                 compiling ? "driver's compiler" : "driver", death_text(&scratch, death));
    findings_suggest(&runner->gathered, compiling ? "this is the driver's fault; try another device"
                                                  : "`clexplore doctor` tells more");
    pool_free(&scratch);
    runner->failed_stage = stage_name(death->progress.phase);
    compilation_free(runner->building);
    runner->building = NULL;
    runner_finish(runner);
}

void runner_send(struct runner *runner, enum message_type type, struct wire *request, int fd)
{
    if (!runner->worker && !runner->environment.count)
        runner->worker = inventory_take_worker(runner->inventory, runner->device);
    if (!runner->worker)
        runner->worker = worker_start(runner->inventory->loop, runner->device->driver->library,
                                      &runner->environment);
    worker_listen(runner->worker,
                  (struct worker_listener){on_progress, on_reply, on_death, runner, on_preview});
    worker_request(runner->worker, type, request, fd, runner->options.build_timeout);
}

struct runner *runner_create(struct inventory *inventory, const struct device *device,
                             const struct strings *environment, loop_callback *changed,
                             void *context)
{
    struct runner *runner = xcalloc(1, sizeof *runner);
    *runner = (struct runner){.inventory = inventory,
                              .device = device,
                              .changed = changed,
                              .context = context,
                              .output = ""};
    for (size_t i = 0; environment && i < environment->count; i++)
        strings_add(&runner->pool, &runner->environment,
                    pool_text(&runner->pool, environment->items[i]));
    return runner;
}

void runner_free(struct runner *runner)
{
    if (!runner)
        return;
    runner_rest(runner);
    drop_attempt(runner);
    if (runner->good != runner->latest)
        compilation_free(runner->good);
    compilation_free(runner->latest);
    outcome_free(runner->outcome);
    source_free(&runner->source);
    experiment_free(&runner->experiment);
    findings_free(&runner->findings);
    calls_free(&runner->calls);
    runner_forget_growths(runner);
    runner_forget_files(runner);
    pool_free(&runner->output_pool);
    pool_free(&runner->pool);
    free(runner);
}

void runner_start(struct runner *runner, const struct experiment *experiment,
                  const struct run_options *options)
{
    if (!experiment_equal(experiment, &runner->experiment))
        runner_forget_growths(runner);
    struct experiment copy = experiment_copy(experiment);
    experiment_free(&runner->experiment);
    runner->experiment = copy;
    runner->options = *options;
    runner->busy = true;
    runner->started = clock_now();
    runner->superseded = runner->building || runner->running;
    if (runner->running && runner->worker)
        worker_hurry(runner->worker);
    if (!runner->building) /* a build is worth waiting for: most edits do not change the source */
        loop_after(runner->inventory->loop, runner->running ? GRACE : 0, begin, runner);
}

void runner_cancel(struct runner *runner)
{
    if (runner->building || runner->running)
        runner_rest(runner);
    drop_attempt(runner);
    runner->busy = false;
}

bool runner_save(struct runner *runner, struct experiment *experiment, const char *path,
                 struct findings *findings)
{
    struct experiment copy = experiment_copy(experiment);
    const char *kernel = experiment_get(&copy, STEP_KEY("", "kernel"));
    if (!kernel && runner && runner->good)
        kernel = kernel_shown_name(runner->good->program.kernels[0].name);
    if (kernel)
        experiment_name_step(&copy, kernel);
    bool saved =
        catalog_copy_source(&copy, path, findings) && experiment_save(&copy, path, findings);
    experiment_free(saved ? experiment : &copy);
    if (saved)
        *experiment = copy;
    return saved;
}

const struct outcome *runner_preview(const struct runner *runner)
{
    return runner->running && runner->running->result.has_buffers ? runner->running : NULL;
}

struct calls runner_calls(const struct runner *runner)
{
    const struct calls none = {0};
    return calls_in_order(runner->latest ? &runner->latest->program.calls : &none,
                          runner->latest == runner->good ? &runner->calls : &none);
}

bool runner_has_launched(const struct runner *runner)
{
    return runner->has_launched;
}

bool runner_lacks_device(const struct runner *runner)
{
    return runner->failed_stage && str_among(runner->failed_stage, "load context");
}

bool runner_succeeded(const struct runner *runner)
{
    return runner->outcome_is_current && !findings_first_error(&runner->findings);
}
