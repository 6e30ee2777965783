#include "engine/checker.h"

#include "engine/packages.h"

#include <inttypes.h>
#include <stdlib.h>

/* Oclgrind runs a few hundred thousand simple work-items a second, and its race detector keeps
 * about a hundred bytes of state for each byte of a buffer. */
enum { MOST_ITEMS_IN_FULL = 1 << 17, AUTO_GROUP = 64 };
#define MOST_BYTES_FOR_RACES (8 * MEBIBYTE)
#define ATTEMPT_TIMEOUT (8 * SECOND)

static void pin(struct checker *checker, struct address address, const char *value)
{
    experiment_set(&checker->experiment, address, value);
}

static void pin_step(struct checker *checker, const struct plan_step *step)
{
    struct shape local = step->range.local;
    if (!local.rank) { /* Oclgrind would choose groups of one, and the quick check see two
                          work-items */
        local = (struct shape){step->range.global.rank, {AUTO_GROUP, 1, 1}};
        while (step->range.global.extent[0] % local.extent[0])
            local.extent[0]--;
    }
    pin(checker, STEP_KEY(step->section, "global"), shape_text(&step->range.global).text);
    pin(checker, STEP_KEY(step->section, "local"), shape_text(&local).text);
    checker->work_items = size_add(checker->work_items, shape_count(&step->range.global));
    checker->groups =
        MAX(checker->groups, shape_count(&step->range.global) / MAX(shape_count(&local), 1));
}

/* Guesses depend on the device, so those of the real one are written in as if the user had set
 * them. */
static void pin_guesses(struct checker *checker, const struct plan *plan,
                        const struct compilation *compilation)
{
    size_t bytes = 0;
    for (size_t i = 0; i < plan->step_count; i++)
        pin_step(checker, &plan->steps[i]);
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        if (buffer->size_guessed)
            pin(checker, BUFFER_KEY(buffer->name, "shape"), shape_text(&buffer->shape).text);
        if (buffer->contents_guessed && plan_buffer_has_contents(buffer) && !buffer->type.is_struct)
            pin(checker, BUFFER_KEY(buffer->name, "fill"), buffer->fills[0].text);
        bytes = size_add(bytes, plan_buffer_bytes(buffer));
    }
    for (size_t i = 0; i < plan->param_count; i++) {
        const struct plan_param *param = &plan->params[i];
        if (param->guessed && param->value_count == 1)
            pin(checker, PARAM_KEY(param->name), number_text(param->values[0], false).text);
    }
    for (size_t i = 0; i < compilation->macros.count; i++)
        pin(checker, DEFINE_KEY(compilation->macros.items[i].name),
            compilation->macros.items[i].value);
    /* The optimiser would remove the very reads of unset values that are looked for. */
    const char *options = experiment_get(&checker->experiment, EXPERIMENT_KEY("options"));
    pin(checker, EXPERIMENT_KEY("options"),
        pool_format(&checker->pool, "%s -cl-opt-disable", options ? options : ""));
    checker->is_quick = checker->work_items > MOST_ITEMS_IN_FULL;
    checker->finds_races = bytes <= MOST_BYTES_FOR_RACES;
    checker->finds_uninitialized = true;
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
        strings_add(&checker->pool, &checker->limits,
                    pool_format(&checker->pool, "%s=%" PRIu64, limits[i].variable,
                                MIN(device_number(device, limits[i].code), (uint64_t)INT32_MAX)));
    static const char *const interfering[] = {"OCLGRIND_LOG", "OCLGRIND_INTERACTIVE",
                                              "OCLGRIND_INST_COUNTS", "OCLGRIND_MAX_ERRORS=2000"};
    for (size_t i = 0; i < COUNT_OF(interfering); i++)
        strings_add(&checker->pool, &checker->limits, interfering[i]);
}

static void finish(struct checker *checker)
{
    checker->busy = false;
    findings_sort(&checker->findings);
    if (checker->changed)
        checker->changed(checker->context);
}

static void on_runner(void *context);

static void attempt(void *context)
{
    struct checker *checker = context;
    struct strings environment = {0};
    for (size_t i = 0; i < checker->limits.count; i++)
        strings_add(&checker->pool, &environment, checker->limits.items[i]);
    strings_add(&checker->pool, &environment,
                checker->is_quick ? "OCLGRIND_QUICK=1" : "OCLGRIND_QUICK");
    strings_add(&checker->pool, &environment,
                checker->finds_races ? "OCLGRIND_DATA_RACES=1" : "OCLGRIND_DATA_RACES");
    strings_add(&checker->pool, &environment,
                checker->finds_uninitialized ? "OCLGRIND_UNINITIALIZED=1"
                                             : "OCLGRIND_UNINITIALIZED");
    runner_free(checker->runner);
    checker->runner = runner_create(checker->inventory, checker->inventory->devices.items[0],
                                    &environment, on_runner, checker);
    runner_start(checker->runner, &checker->experiment, &checker->options);
}

static bool is_verdict(const struct finding *finding)
{
    return finding->kind == FINDING_RACE || finding->kind == FINDING_DIVERGENCE ||
           finding->kind == FINDING_UNINITIALIZED || finding->kind == FINDING_OUT_OF_BOUNDS ||
           (finding->kind == FINDING_DRIVER && finding->severity == SEVERITY_NOTE) ||
           (finding->kind == FINDING_CRASH && str_starts(finding->message, "Oclgrind reports"));
}

static void report_scope(struct checker *checker, const struct finding *obstacle)
{
    struct findings *findings = &checker->findings;
    bool complete = !obstacle && !(checker->is_quick && checker->groups > 2) &&
                    checker->finds_races && checker->finds_uninitialized;
    if (obstacle) {
        findings_add(findings, FINDING_DRIVER, SEVERITY_WARNING, NOWHERE,
                     "Oclgrind could not finish, so the check is incomplete: %s",
                     obstacle->message);
        findings_suggest(findings,
                         obstacle->kind == FINDING_TIMEOUT
                             ? "check it with a smaller range, or with fewer rounds of its loops"
                             : NULL);
        return;
    }
    if (!findings_first_error(findings))
        findings_add(findings, FINDING_DRIVER, SEVERITY_NOTE, NOWHERE,
                     "Oclgrind found no mistake in %s",
                     complete ? pool_format(&checker->pool, "%s work-item%s",
                                            units_count(checker->work_items).text,
                                            plural(checker->work_items))
                              : "what it checked");
    if (checker->is_quick && checker->groups > 2) {
        findings_add(findings, FINDING_DRIVER, SEVERITY_NOTE, NOWHERE,
                     "to save time, Oclgrind ran only the first and the last of %s work-groups, "
                     "and left out the others",
                     units_count(checker->groups).text);
        findings_fix(findings, "a smaller range is checked in full");
    }
    if (!checker->finds_races) {
        findings_add(
            findings, FINDING_DRIVER, SEVERITY_WARNING, NOWHERE,
            "the search for races was left out: it needs too much memory for buffers above %s",
            units_bytes(MOST_BYTES_FOR_RACES).text);
        findings_fix(findings, "check it with smaller buffers");
    }
    if (!checker->finds_uninitialized)
        findings_add(findings, FINDING_DRIVER, SEVERITY_WARNING, NOWHERE,
                     "the search for unset values was left out: Oclgrind cannot follow them "
                     "through this kernel");
}

static void on_runner(void *context)
{
    struct checker *checker = context;
    const struct findings *found = &checker->runner->findings;
    const struct finding *obstacle = NULL;
    if (checker->runner->busy)
        return;
    findings_free(&checker->findings);
    for (size_t i = 0; i < found->count; i++) {
        const struct finding *finding = &found->items[i];
        if (is_verdict(finding))
            findings_copy_one(&checker->findings, finding);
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
    } else {
        report_scope(checker, obstacle);
        finish(checker);
        return;
    }
    loop_after(checker->inventory->loop, 0, attempt, checker);
}

static void on_inventory(void *context)
{
    struct checker *checker = context;
    if (inventory_busy(checker->inventory) || checker->runner || !checker->busy)
        return;
    if (checker->inventory->devices.count) {
        inventory_stop_idle_workers(checker->inventory);
        attempt(checker);
        return;
    }
    checker->is_missing = true;
    findings_add(&checker->findings, FINDING_DRIVER, SEVERITY_ERROR, NOWHERE,
                 "checking needs Oclgrind, which is not installed");
    findings_suggest(&checker->findings, packages_install(&checker->pool, PACKAGE_OCLGRIND));
    finish(checker);
}

struct checker *checker_start(struct runner *real, const struct experiment *experiment,
                              loop_callback *changed, void *context)
{
    struct checker *checker = xcalloc(1, sizeof *checker);
    *checker = (struct checker){.busy = true,
                                .experiment = experiment_copy(experiment),
                                .options = run_options_default(),
                                .changed = changed,
                                .context = context};
    checker->options.tolerate_unused = true;
    checker->options.timeout =
        MIN(real->options.timeout, ATTEMPT_TIMEOUT) +
        (real->options.timeout > DEFAULT_RUN_TIMEOUT ? real->options.timeout : 0);
    struct findings ignored = {0};
    struct plan plan = runner_resolve(real, experiment, &ignored);
    pin_guesses(checker, &plan, real->good);
    copy_limits(checker, real->device);
    plan_free(&plan);
    findings_free(&ignored);
    checker->inventory =
        inventory_start(real->inventory->loop, SEARCH_SIMULATOR, on_inventory, checker);
    loop_after(real->inventory->loop, 0, on_inventory,
               checker); /* with no driver to ask, nothing else would call it */
    return checker;
}

void checker_free(struct checker *checker)
{
    if (!checker)
        return;
    loop_cancel(checker->inventory->loop, attempt, checker);
    loop_cancel(checker->inventory->loop, on_inventory, checker);
    runner_free(checker->runner);
    inventory_free(checker->inventory);
    experiment_free(&checker->experiment);
    findings_free(&checker->findings);
    pool_free(&checker->pool);
    free(checker);
}
