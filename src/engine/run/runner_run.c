#include "engine/run/runner_parts.h"

#include "base/file.h"
#include "core/datafile/data.h"
#include "core/diagnose/oclgrind.h"
#include "engine/platform/system.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#define GROWTH_LIMIT (256 * MEBIBYTE)
enum { MOST_GROWTH_ROUNDS = 12, MOST_MEASURED_FILES = 64 };

void runner_forget_files(struct runner *runner)
{
    for (size_t i = 0; i < runner->file_count; i++)
        findings_free(&runner->files[i].findings);
    pool_free(&runner->file_pool);
    runner->files = NULL;
    runner->file_count = 0;
}

/* The form resolves at every key, so a data file is read again only when it has changed. */
static struct shape measure_file(void *context, const char *path, const struct type *type,
                                 struct findings *findings)
{
    struct runner *runner = context;
    uint64_t stamp = file_stamp(path);
    struct measured_file *file = NULL;
    for (size_t i = 0; i < runner->file_count; i++) {
        if (runner->files[i].stamp == stamp && str_equal(runner->files[i].path, path) &&
            type_same_layout(&runner->files[i].type, type))
            file = &runner->files[i];
    }
    if (!file) {
        if (runner->file_count == MOST_MEASURED_FILES)
            runner_forget_files(runner);
        file = POOL_APPEND(&runner->file_pool, runner->files, runner->file_count);
        *file = (struct measured_file){.path = pool_text(&runner->file_pool, path),
                                       .stamp = stamp,
                                       .type = type_copy(&runner->file_pool, type)};
        data_read(path, type, NULL, 0, &file->shape, &file->findings);
    }
    for (size_t i = 0; i < file->findings.count; i++)
        findings_copy_one(findings, &file->findings.items[i]);
    return file->shape;
}

void runner_forget_growths(struct runner *runner)
{
    pool_free(&runner->growth_pool);
    runner->growths = NULL;
    runner->growth_reasons = NULL;
    runner->growth_count = runner->growth_reason_count = 0;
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
                                        .devices = &runner->inventory->devices,
                                        .host_memory = system_free_memory(),
                                        .growths = runner->growths,
                                        .growth_count = grown ? runner->growth_count : 0,
                                        .measure = measure_file,
                                        .measure_context = runner,
                                        .suits_all_devices = runner->options.suits_all_devices,
                                        .tolerate_unused = runner->options.tolerate_unused},
                &own);
    findings_merge(findings, &own);
    findings_free(&own);
    return plan;
}

static void end_run(struct runner *runner)
{
    outcome_free(runner->running);
    runner->running = NULL;
    runner_finish(runner);
}

/* Writes the last results into the buffers that feed on them. False if any no longer fits. */
static bool feed(const struct runner *runner, int fd)
{
    const struct plan *plan = &runner->running->plan;
    const struct outcome *last = runner->outcome;
    for (size_t i = 0; last && i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        const struct plan_buffer *from =
            buffer->feed ? plan_buffer(&last->plan, buffer->feed) : NULL;
        size_t bytes = plan_buffer_bytes(buffer);
        if (buffer->feed && (!from || plan_buffer_bytes(from) != bytes ||
                             pwrite(fd, last->memory.bytes + from->after_at, bytes,
                                    (off_t)buffer->before_at) != (ssize_t)bytes))
            return false;
    }
    return last;
}

static bool narrow(struct runner *runner)
{
    if (runner->options.groups.scope == GROUPS_AS_USUAL)
        return true;
    if (runner->device->type == DEVICE_SIMULATOR) /* its reports would name the wrong lines */
        return findings_input_error(
            &runner->gathered, "input-group-on-simulator", NOWHERE,
            "single work-groups run only on a real device, and this is a simulator");
    return groups_narrow(&runner->running->plan, &runner->options.groups, &runner->gathered);
}

void runner_launch(struct runner *runner)
{
    struct outcome *outcome = runner->running = xcalloc(1, sizeof *outcome);
    outcome->device = runner->device;
    outcome->plan = runner_resolve(runner, &runner->experiment, &runner->gathered);
    if (runner->options.build_only || findings_first_error(&runner->gathered) || !narrow(runner)) {
        end_run(runner);
        return;
    }
    int fd = shared_create(&outcome->memory, &outcome->plan);
    if (fd < 0) {
        findings_add(&runner->gathered, "launch-cannot-reserve-memory", SEVERITY_ERROR, NOWHERE,
                     "cannot reserve %s of memory for the buffers: %s",
                     units_bytes(outcome->plan.memory_size).text, strerror(errno));
        end_run(runner);
        return;
    }
    struct wire request = {0};
    struct run_settings settings = runner->options.settings;
    settings.guarding = runner->guarding;
    settings.is_fed = settings.is_fed && feed(runner, fd);
    if (runner->device->type == DEVICE_SIMULATOR &&
        settings.time_budget) /* its times mean nothing */
        settings.passes = 0;
    runner->has_launched = true;
    wire_run_request(&request, &settings, &outcome->plan);
    runner_send(runner, MESSAGE_RUN, &request, fd);
}

static struct finished_run evidence_of(const struct runner *runner)
{
    const struct outcome *outcome = runner->running;
    return (struct finished_run){&runner->good->source, &outcome->plan, &outcome->result,
                                 outcome->memory.bytes, &runner->good->outline};
}

/* How many elements would hold a stray access, with room to spare; 0 if growing is no cure. */
static size_t grown_count(const struct runner *runner, const struct out_of_bounds *access)
{
    const struct plan_buffer *buffer = &runner->running->plan.buffers[access->buffer];
    if (!buffer->size_guessed || access->nearest < 0)
        return 0;
    size_t needed = (size_t)out_of_bounds_index(buffer, access->farthest) + 1;
    size_t count = buffer->count;
    while (count < needed)
        count = size_multiply(count, 2);
    uint64_t limit = device_number(runner->device, buffer->kind == ARGUMENT_CONSTANT
                                                       ? CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE
                                                       : CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    count = MIN(count, (size_t)MIN(limit, GROWTH_LIMIT) / buffer->type.size);
    return count >= needed ? count : 0;
}

/* Grows the guessed buffers that were overrun, unless one that the user sized was overrun too. */
static bool grow(struct runner *runner)
{
    const struct result *result = &runner->running->result;
    struct finished_run evidence = evidence_of(runner);
    struct pool *pool = &runner->growth_pool;
    bool helps = false;
    for (size_t i = 0; i < result->out_of_bounds_count; i++) {
        if (!evidence.plan->buffers[result->out_of_bounds[i].buffer].size_guessed)
            return false;
        helps |= grown_count(runner, &result->out_of_bounds[i]) != 0;
    }
    if (!helps || runner->superseded || runner->growth_rounds++ == MOST_GROWTH_ROUNDS)
        return false;
    for (size_t i = 0; i < result->out_of_bounds_count; i++) {
        if (!grown_count(runner, &result->out_of_bounds[i]))
            continue;
        const struct plan_buffer *buffer = &evidence.plan->buffers[result->out_of_bounds[i].buffer];
        size_t known = 0;
        while (known < runner->growth_count &&
               !str_equal(runner->growths[known].buffer, buffer->name))
            known++;
        if (known == runner->growth_count) {
            struct place place = out_of_bounds_place(&evidence, &result->out_of_bounds[i]);
            place.file = pool_text_or_null(pool, place.file);
            place.buffer = pool_text(pool, buffer->name);
            *POOL_APPEND(pool, runner->growths, runner->growth_count) =
                (struct growth){place.buffer, 0};
            *POOL_APPEND(pool, runner->growth_reasons, runner->growth_reason_count) =
                (struct growth_reason){buffer->count, place};
        }
        runner->growths[known].count =
            MAX(runner->growths[known].count, grown_count(runner, &result->out_of_bounds[i]));
    }
    return true;
}

static void report_growths(struct runner *runner)
{
    for (size_t i = 0; i < runner->growth_count; i++) {
        const struct growth_reason *reason = &runner->growth_reasons[i];
        const struct plan_buffer *buffer =
            plan_buffer(&runner->running->plan, reason->place.buffer);
        if (!buffer)
            continue;
        findings_add(&runner->gathered, "guess-buffer-grown", SEVERITY_WARNING, reason->place,
                     "'%s' was guessed to have %zu element%s, but the kernel reached index %" PRId64
                     ", so it was grown to %zu",
                     buffer->name, reason->first_count, plural(reason->first_count),
                     reason->place.index, buffer->count);
        findings_fix(&runner->gathered,
                     "if %zu should be enough, this is a bug in the kernel; if not, set %s.count",
                     reason->first_count, buffer->name);
    }
}

static void run_again(struct runner *runner)
{
    outcome_free(runner->running);
    runner->running = NULL;
    runner_build(runner);
}

static void take_output(struct runner *runner)
{
    pool_free(&runner->output_pool);
    runner->output = worker_output(runner->worker, &runner->output_pool);
    calls_free(&runner->calls);
    runner->calls = runner->running->result.calls;
    runner->running->result.calls = (struct calls){0};
}

static void note_failed_stage(struct runner *runner, const struct findings *findings)
{
    const struct finding *error = findings_first_error(findings);
    if (error && error->kind != FINDING_INPUT)
        runner->failed_stage = strstr(error->message, "Kernel") || error->kind == FINDING_CRASH
                                   ? "launch"
                                   : "transfer";
}

void runner_on_result(struct runner *runner, struct wire *reply)
{
    struct outcome *outcome = runner->running;
    if (!outcome_receive(outcome, reply))
        return;
    struct finished_run evidence = evidence_of(runner);
    struct findings simulated = {0};
    take_output(runner);
    if (runner->device->type == DEVICE_SIMULATOR)
        oclgrind_diagnose(worker_errors(runner->worker, &runner->output_pool), &evidence,
                          &outcome->result, &simulated);
    if (outcome->result.driver_failed)
        runner_rest(runner);
    if (grow(runner)) {
        findings_free(&simulated);
        run_again(runner);
        return;
    }
    note_failed_stage(runner, &outcome->result.findings);
    findings_merge(&runner->gathered, &outcome->result.findings);
    findings_merge(&runner->gathered, &simulated);
    findings_free(&simulated);
    if (runner->device->type != DEVICE_SIMULATOR)
        diagnose_bounds(&evidence, &runner->gathered);
    if (!outcome->result.out_of_bounds_count)
        diagnose_contents(&evidence, &runner->gathered);
    report_growths(runner);
    if (outcome->result.has_buffers) {
        runner->running = runner->outcome;
        runner->outcome = outcome;
        runner->outcome_is_current = true;
    }
    end_run(runner);
}

void runner_on_run_death(struct runner *runner, const struct death *death)
{
    struct outcome *outcome = runner->running;
    const struct fault *fault = &death->fault;
    struct finished_run evidence = evidence_of(runner);
    result_free(&outcome->result);
    take_output(runner);
    if (runner->device->type == DEVICE_SIMULATOR)
        oclgrind_diagnose(worker_errors(runner->worker, &runner->output_pool), &evidence,
                          &outcome->result, &runner->gathered);
    runner_rest(runner);
    bool is_out_of_bounds = death->has_fault && fault->buffer >= 0 &&
                            (size_t)fault->buffer < outcome->plan.buffer_count &&
                            death->progress.step < outcome->plan.step_count;
    if (is_out_of_bounds)
        *POOL_APPEND(&outcome->result.pool, outcome->result.out_of_bounds,
                     outcome->result.out_of_bounds_count) = (struct out_of_bounds){
            death->progress.step, (size_t)fault->buffer, fault->nearest,
            fault->farthest,      fault->is_read != 0,   fault->is_written != 0};

    bool needs_alignment = death->has_fault && fault->misaligned &&
                           death->progress.phase == PHASE_GUARD &&
                           runner->guarding > GUARDING_ALIGNED;
    if (needs_alignment)
        runner->guarding--;
    if ((needs_alignment && !runner->superseded) || grow(runner)) {
        run_again(runner);
        return;
    }
    if (is_out_of_bounds)
        diagnose_bounds(&evidence, &runner->gathered);
    else
        runner_explain_death(runner, death);
    report_growths(runner);
    runner->failed_stage = stage_name(death->progress.phase);
    end_run(runner);
}
