#include "engine/jobs/checker.h"

#include "core/experiment/pin.h"
#include "engine/platform/packages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Oclgrind runs a few hundred thousand simple work-items a second, and its race detector keeps
 * about a hundred bytes of state for each byte of a buffer. */
enum { MOST_ITEMS_IN_FULL = 1 << 17, AUTO_GROUP = 64, SAMPLED_GROUPS = 4 };
#define MOST_BYTES_FOR_RACES (8 * MEBIBYTE)
#define ATTEMPT_TIMEOUT (8 * SECOND)

/* Oclgrind would choose groups of one, and the quick check would see two work-items. */
static struct shape simulated_local(const struct ndrange *range)
{
    struct shape local = {range->global.rank, {AUTO_GROUP, 1, 1}};
    while (range->global.extent[0] % local.extent[0])
        local.extent[0]--;
    return range->local.rank ? range->local : local;
}

static size_t device_bytes(const struct plan *plan)
{
    size_t bytes = 0;
    for (size_t i = 0; i < plan->buffer_count; i++)
        bytes = size_add(bytes, plan_buffer_bytes(&plan->buffers[i]));
    return bytes;
}

/* Oclgrind takes all that comes out of an image to be unset, even its width. */
static bool has_images(const struct plan *plan)
{
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (argument_is_image(plan->buffers[i].kind))
            return true;
    }
    return false;
}

static void prepare(struct checker *checker, const struct compilation *compilation)
{
    struct experiment *experiment = &checker->experiment;
    const struct plan *plan = &checker->plan;
    pin_guesses(experiment, plan);
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct plan_step *step = &plan->steps[i];
        struct shape local = simulated_local(&step->range);
        size_t items = shape_count(&step->range.global);
        experiment_set(experiment, STEP_KEY(step->section, "local"), shape_text(&local).text);
        checker->work_items = size_add(checker->work_items, items);
        checker->groups = MAX(checker->groups, items / MAX(shape_count(&local), 1));
    }
    for (size_t i = 0; i < plan->buffer_count; i++) /* Oclgrind takes host memory to be unset */
        if (plan->buffers[i].transfer != TRANSFER_WRITE)
            experiment_set(experiment, BUFFER_KEY(plan->buffers[i].name, "transfer"), NULL);
    for (size_t i = 0; i < compilation->macros.count; i++)
        experiment_set(experiment, DEFINE_KEY(compilation->macros.items[i].name),
                       compilation->macros.items[i].value);
    /* The optimiser would remove the very reads of unset values that are looked for. */
    const char *options = experiment_get(experiment, EXPERIMENT_KEY("options"));
    experiment_set(experiment, EXPERIMENT_KEY("options"),
                   pool_format(&checker->job.pool, "%s -cl-opt-disable", options ? options : ""));
    checker->is_quick = checker->work_items > MOST_ITEMS_IN_FULL;
    checker->finds_races = device_bytes(plan) <= MOST_BYTES_FOR_RACES;
    checker->finds_uninitialized = !has_images(plan);
}

/* Where the buffers are too large for the race detector, it gets the first groups and the start of
 * each buffer. Returns whether that is small enough. */
static bool cut_to_sample(struct checker *checker)
{
    const struct plan *plan = &checker->plan;
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct plan_step *step = &plan->steps[i];
        struct shape global = simulated_local(&step->range);
        global.extent[0] = MIN(global.extent[0] * SAMPLED_GROUPS, step->range.global.extent[0]);
        experiment_set(&checker->experiment, STEP_KEY(step->section, "global"),
                       shape_text(&global).text);
    }
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        size_t most = MOST_BYTES_FOR_RACES / plan->buffer_count / buffer->type.size;
        if (buffer->count <= most)
            continue;
        if (argument_is_image(buffer->kind) || buffer->contents != CONTENTS_FILL)
            return false;
        experiment_set(&checker->experiment, BUFFER_KEY(buffer->name, "count"),
                       label_format("%zu", most).text);
    }
    return true;
}

static void copy_limits(struct checker *checker, const struct device *device)
{
    static const struct {
        const char *variable;
        uint32_t code;
    } limits[] = {{"OCLGRIND_GLOBAL_MEM_SIZE", CL_DEVICE_GLOBAL_MEM_SIZE},
                  {"OCLGRIND_LOCAL_MEM_SIZE", CL_DEVICE_LOCAL_MEM_SIZE},
                  {"OCLGRIND_CONSTANT_MEM_SIZE", CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE},
                  {"OCLGRIND_MAX_WGSIZE", CL_DEVICE_MAX_WORK_GROUP_SIZE}};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        strings_add(&checker->job.pool, &checker->limits,
                    pool_format(&checker->job.pool, "%s=%" PRIu64, limits[i].variable,
                                MIN(device_number(device, limits[i].code), (uint64_t)INT32_MAX)));
    static const char *const interfering[] = {"OCLGRIND_LOG", "OCLGRIND_INTERACTIVE",
                                              "OCLGRIND_MAX_ERRORS=2000"};
    for (size_t i = 0; i < COUNT_OF(interfering); i++)
        strings_add(&checker->job.pool, &checker->limits, interfering[i]);
}

static void simulate(struct checker *checker)
{
    struct strings environment = {0};
    for (size_t i = 0; i < checker->limits.count; i++)
        strings_add(&checker->job.pool, &environment, checker->limits.items[i]);
    strings_add(&checker->job.pool, &environment,
                checker->is_quick && !checker->is_sampling ? "OCLGRIND_QUICK=1" : "OCLGRIND_QUICK");
    strings_add(&checker->job.pool, &environment,
                checker->finds_races || checker->is_sampling ? "OCLGRIND_DATA_RACES=1"
                                                             : "OCLGRIND_DATA_RACES");
    strings_add(&checker->job.pool, &environment,
                checker->finds_uninitialized && !checker->is_sampling ? "OCLGRIND_UNINITIALIZED=1"
                                                                      : "OCLGRIND_UNINITIALIZED");
    strings_add(&checker->job.pool, &environment,
                checker->counts_reads ? "OCLGRIND_INST_COUNTS=1" : "OCLGRIND_INST_COUNTS");
    if (checker->counts_reads) /* it aborts on a locale that is not installed */
        strings_add(&checker->job.pool, &environment, "LC_ALL=C");
    struct job_owner owner = job_as_parent(&checker->job);
    owner.inventory = checker->simulators;
    job_free(runner_job(checker->runner));
    checker->runner = runner_create(owner, checker->simulators->devices.items[0], &environment);
    runner_start(checker->runner, &checker->experiment, &checker->options);
}

static bool is_verdict(const struct finding *finding)
{
    return finding->kind == FINDING_RACE || finding->kind == FINDING_DIVERGENCE ||
           finding->kind == FINDING_UNINITIALIZED || finding->kind == FINDING_OUT_OF_BOUNDS ||
           (finding->kind == FINDING_DRIVER && finding->severity == SEVERITY_NOTE) ||
           finding_is(finding, "crash-simulated");
}

/* A kernel that is written for one group size may be right in its own host program. */
static void mention_guesses(struct checker *checker)
{
    const struct plan *plan = &checker->plan;
    for (size_t i = 0; findings_first_error(&checker->job.findings) && i < plan->step_count; i++) {
        const struct plan_step *step = &plan->steps[i];
        if (!step->local_guessed || !step->range.local.rank)
            continue;
        findings_add(&checker->job.findings, "guess-checked-local-size", SEVERITY_NOTE, NOWHERE,
                     "'%s' was checked with a guessed local size of %s", plan_step_name(step),
                     shape_text(&step->range.local).text);
        findings_fix(&checker->job.findings,
                     "if it is written for another, set that and check again");
    }
}

static void report_scope(struct checker *checker, const struct finding *obstacle)
{
    struct findings *findings = &checker->job.findings;
    checker->is_complete = !obstacle && !(checker->is_quick && checker->groups > 2) &&
                           checker->finds_races && checker->finds_uninitialized;
    mention_guesses(checker);
    if (obstacle) {
        findings_add(findings, "driver-check-incomplete", SEVERITY_WARNING, NOWHERE,
                     "Oclgrind could not finish, so the check is incomplete: %s",
                     obstacle->message);
        findings_suggest(findings,
                         obstacle->kind == FINDING_TIMEOUT
                             ? "check it with a smaller range, or with fewer rounds of its loops"
                             : NULL);
        return;
    }
    if (!findings_first_error(findings))
        findings_add(findings, "driver-check-clean", SEVERITY_NOTE, NOWHERE,
                     "Oclgrind found no mistake in %s",
                     checker->is_complete ? pool_format(&checker->job.pool, "%s work-item%s",
                                                        units_count(checker->work_items).text,
                                                        plural(checker->work_items))
                                          : "what it checked");
    if (checker->work_items == 1) {
        findings_add(findings, "driver-check-one-work-item", SEVERITY_NOTE, NOWHERE,
                     "only one work-item ran, and one alone cannot race");
        findings_fix(findings, "give the global size that it is meant to run with");
    }
    if (checker->is_quick && checker->groups > 2) {
        findings_add(findings, "driver-check-two-groups", SEVERITY_NOTE, NOWHERE,
                     "to save time, Oclgrind ran only the first and the last of %s work-groups, "
                     "and left out the others",
                     units_count(checker->groups).text);
        findings_fix(findings, "a smaller range is checked in full");
    }
    if (checker->is_sampling) {
        findings_add(findings, "driver-check-races-sampled", SEVERITY_NOTE, NOWHERE,
                     "to save memory, the search for races took only the first %d work-groups, and "
                     "left out the others",
                     SAMPLED_GROUPS);
        findings_fix(findings, "with buffers of up to %s it takes them all",
                     units_bytes(MOST_BYTES_FOR_RACES).text);
    } else if (!checker->finds_races) {
        findings_add(
            findings, "driver-check-races-skipped", SEVERITY_WARNING, NOWHERE,
            "the search for races was left out: it needs too much memory for buffers above %s",
            units_bytes(MOST_BYTES_FOR_RACES).text);
        findings_fix(findings, "check it with smaller buffers");
    }
    bool by_images = has_images(&checker->plan);
    if (!checker->finds_uninitialized)
        findings_add(
            findings, "driver-check-uninitialized-skipped",
            by_images ? SEVERITY_NOTE : SEVERITY_WARNING, NOWHERE,
            "the search for unset values was left out: Oclgrind cannot follow them through %s",
            by_images ? "images" : "this kernel");
}

/* A sample counts only if the kernel stayed inside what was left of the buffers. */
static void take_sampled_races(struct checker *checker)
{
    const struct findings *found = runner_attempt(checker->runner).findings;
    for (size_t i = 0; i < found->count; i++) {
        enum finding_kind kind = found->items[i].kind;
        if (found->items[i].severity == SEVERITY_ERROR && kind != FINDING_RACE &&
            kind != FINDING_MISMATCH)
            checker->is_sampling = false;
    }
    for (size_t i = 0; checker->is_sampling && i < found->count; i++) {
        if (found->items[i].kind == FINDING_RACE)
            findings_copy_one(&checker->job.findings, &found->items[i]);
    }
    report_scope(checker, NULL);
    job_finish(&checker->job);
}

/* Oclgrind prints a line such as "512 - load global (2048 bytes)" after each launch. */
static uint64_t count_bytes_read(const char *output)
{
    static const char *const marks[] = {" - load global (", " - load constant ("};
    uint64_t bytes = 0;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        for (const char *at = output; (at = strstr(at, marks[i])); at++)
            bytes += strtoull(at + strlen(marks[i]), NULL, 10);
    }
    return bytes;
}

static void judge_simulation(struct checker *checker)
{
    const struct findings *found = runner_attempt(checker->runner).findings;
    const struct finding *obstacle = NULL;
    if (checker->is_sampling) {
        take_sampled_races(checker);
        return;
    }
    checker->bytes_read = count_bytes_read(runner_attempt(checker->runner).output);
    findings_free(&checker->job.findings);
    for (size_t i = 0; i < found->count; i++) {
        const struct finding *finding = &found->items[i];
        if (is_verdict(finding))
            findings_copy_one(&checker->job.findings, finding);
        else if (finding->severity == SEVERITY_ERROR && finding->kind != FINDING_MISMATCH &&
                 !obstacle)
            obstacle = finding;
    }
    if (obstacle && obstacle->kind == FINDING_TIMEOUT && !checker->is_quick &&
        checker->groups > 2) {
        checker->is_quick = true;
    } else if (obstacle && (obstacle->kind == FINDING_CRASH || obstacle->kind == FINDING_DRIVER) &&
               checker->finds_uninitialized) {
        checker->finds_uninitialized = false;
    } else if (!obstacle && !checker->finds_races && cut_to_sample(checker)) {
        checker->is_sampling = true;
    } else {
        report_scope(checker, obstacle);
        job_finish(&checker->job);
        return;
    }
    simulate(checker);
}

static void advance(struct job *job)
{
    struct checker *checker = (struct checker *)job;
    if (inventory_busy(checker->simulators) || runner_is_busy(checker->runner))
        return;
    inventory_stop_idle_workers(checker->simulators);
    if (checker->runner) {
        judge_simulation(checker);
    } else if (checker->simulators->devices.count) {
        simulate(checker);
    } else {
        checker->is_missing = true;
        findings_add(&job->findings, "driver-oclgrind-missing", SEVERITY_ERROR, NOWHERE,
                     "checking needs Oclgrind, which is not installed");
        findings_suggest(&job->findings, packages_install(&job->pool, PACKAGE_OCLGRIND));
        job_finish(job);
    }
}

static void find_oclgrind(struct job *job)
{
    ((struct checker *)job)->simulators =
        inventory_start(job->owner.inventory->loop, SEARCH_SIMULATOR, job_wake_now, job);
    advance(job);
}

static struct label describe_progress(const struct job *job)
{
    (void)job;
    return label_format("checking under Oclgrind");
}

static void release(struct job *job)
{
    struct checker *checker = (struct checker *)job;
    if (checker->simulators)
        inventory_free(checker->simulators);
    experiment_free(&checker->experiment);
    plan_free(&checker->plan);
}

struct checker *checker_start(struct job_owner owner, struct runner *real,
                              const struct experiment *experiment)
{
    static const struct job_type type = {JOB_UNTIMED, .start = find_oclgrind, .advance = advance,
                                         .progress = describe_progress, .release = release};
    struct checker *checker = job_create(sizeof *checker, &type, owner);
    int64_t timeout = runner_options(real)->timeout;
    checker->experiment = experiment_copy(experiment);
    checker->options = run_options_default();
    checker->options.tolerate_unused = true;
    checker->options.timeout =
        MIN(timeout, ATTEMPT_TIMEOUT) + (timeout > DEFAULT_RUN_TIMEOUT ? timeout : 0);
    struct findings ignored = {0};
    checker->plan = runner_resolve(real, experiment, &ignored);
    findings_free(&ignored);
    prepare(checker, runner_good_build(real));
    copy_limits(checker, runner_device(real));
    job_start(&checker->job);
    return checker;
}
