#include "engine/jobs/sweep.h"

#include <string.h>

static bool read_axes(struct sweep *sweep, const struct strings *over)
{
    struct findings *findings = &sweep->job.findings;
    size_t combinations = 1;
    if (over->count > SWEEP_MOST_AXES)
        return findings_input_error(findings, "input-sweep-too-many-keys", NOWHERE,
                                    "a sweep goes over at most %d keys", SWEEP_MOST_AXES);
    for (; sweep->axis_count < over->count; sweep->axis_count++) {
        const char *text = over->items[sweep->axis_count];
        const char *sign = strchrnul(text, '=');
        struct sweep_axis axis = {str_trim(&sweep->job.pool, text, (size_t)(sign - text)),
                                  expr_split(&sweep->job.pool, *sign ? sign + 1 : "")};
        if (!*axis.key || strings_has(&axis.values, "")) {
            findings_input_error(findings, "input-bad-sweep", NOWHERE,
                                 "'%s' is not of the form KEY=V1,V2", text);
            findings_fix(findings, "write n=256,1024 or TILE=4,8,16 or local=8x8,16x16");
            return false;
        }
        for (size_t i = 0; i < sweep->axis_count; i++) {
            if (str_equal(sweep->axes[i].key, axis.key))
                return findings_input_error(findings, "input-sweep-repeated-key", NOWHERE,
                                            "'%s' is swept twice; give all its values at once",
                                            axis.key);
        }
        sweep->axes[sweep->axis_count] = axis;
        combinations = size_multiply(combinations, axis.values.count);
    }
    return combinations <= SWEEP_MOST_VARIANTS ||
           findings_input_error(findings, "input-sweep-too-many-variants", NOWHERE,
                                "that makes %zu variants, and the limit is %d", combinations,
                                SWEEP_MOST_VARIANTS);
}

static void add_local_sizes(struct sweep *sweep, const struct shape *global, struct shape local,
                            unsigned axis, size_t room)
{
    struct strings *values = &sweep->axes[0].values;
    if (axis == global->rank) {
        strings_add(&sweep->job.pool, values,
                    str_replace_all(&sweep->job.pool, shape_text(&local).text, "×", "x"));
        return;
    }
    unsigned outermost = global->rank - 1 - axis;
    size_t limit = MIN(room, (size_t)device_item(runner_device(sweep->runner),
                                                 CL_DEVICE_MAX_WORK_ITEM_SIZES, outermost));
    for (size_t size = 1; size <= limit && values->count < SWEEP_MOST_VARIANTS; size++) {
        local.extent[outermost] = size;
        if (global->extent[outermost] % size == 0)
            add_local_sizes(sweep, global, local, axis + 1, room / size);
    }
}

/* The sizes that divide every step's range. */
static bool list_local_sizes(struct sweep *sweep, const struct plan *plan)
{
    struct shape common = plan->steps[0].range.global;
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct plan_step *step = &plan->steps[i];
        if (step->range.global.rank != common.rank)
            return findings_input_error(
                &sweep->job.findings, "input-sweep-dimensions-differ", NOWHERE,
                "the steps differ in their dimensions, so no local size suits all of them. Sweep "
                "one step, as in %s.local=16,32,64",
                plan_step_name(step));
        for (unsigned axis = 0; axis < common.rank; axis++) {
            for (size_t other = step->range.global.extent[axis]; other;) {
                size_t rest = common.extent[axis] % other;
                common.extent[axis] = other;
                other = rest;
            }
        }
    }
    sweep->axis_count = 1;
    sweep->axes[0].key = "local";
    strings_add(&sweep->job.pool, &sweep->axes[0].values, "auto");
    add_local_sizes(
        sweep, &common, (struct shape){common.rank, {1, 1, 1}}, 0,
        (size_t)device_number(runner_device(sweep->runner), CL_DEVICE_MAX_WORK_GROUP_SIZE));
    if (sweep->axes[0].values.count == SWEEP_MOST_VARIANTS)
        findings_add(&sweep->job.findings, "launch-sweep-shortened", SEVERITY_WARNING, NOWHERE,
                     "only the first %d local sizes are tried", SWEEP_MOST_VARIANTS);
    return true;
}

static void list_variants(struct sweep *sweep)
{
    sweep->variant_count = 1;
    for (size_t a = 0; a < sweep->axis_count; a++)
        sweep->variant_count *= sweep->axes[a].values.count;
    sweep->variants = pool_alloc(&sweep->job.pool, sweep->variant_count, sizeof *sweep->variants);
    for (size_t i = 0; i < sweep->variant_count; i++) {
        for (size_t a = sweep->axis_count, rest = i; a-- > 0; rest /= sweep->axes[a].values.count)
            sweep->variants[i].values[a] =
                sweep->axes[a].values.items[rest % sweep->axes[a].values.count];
    }
}

/* A name that the source tests or uses, and that is no parameter, is a macro. */
static bool is_macro(const struct sweep *sweep, const char *key)
{
    const struct compilation *good = runner_good_build(sweep->runner);
    for (size_t k = 0; k < good->program.kernel_count; k++) {
        for (size_t i = 0; i < good->program.kernels[k].argument_count; i++) {
            if (str_equal(good->program.kernels[k].arguments[i].name, key))
                return false;
        }
    }
    return !experiment_get(&sweep->base, PARAM_KEY(key)) &&
           !str_among(key, "local global offset") && str_is_name(key) &&
           expr_mentions(good->source.text, key);
}

bool sweep_experiment(const struct sweep *sweep, const struct variant *variant,
                      struct experiment *out, struct findings *findings)
{
    *out = experiment_copy(&sweep->base);
    for (size_t a = 0; a < sweep->axis_count; a++) {
        const char *key = sweep->axes[a].key;
        if (str_among(key, "local global offset") && !experiment_get(out, PARAM_KEY(key)))
            experiment_set_for_all_steps(out, key, variant->values[a]);
        else if (is_macro(sweep, key))
            experiment_set(out, DEFINE_KEY(key), variant->values[a]);
        else if (!experiment_assign(out, pool_format(&out->pool, "%s=%s", key, variant->values[a]),
                                    findings))
            return false;
    }
    return true;
}

static bool has_expect(const struct plan *plan)
{
    bool has_any = false;
    for (size_t i = 0; i < plan->buffer_count; i++)
        has_any |= plan_buffer_has_expect(&plan->buffers[i]);
    return has_any;
}

/* Variants that only tune are held against the original experiment, unless that is itself wrong. */
static void choose_reference(struct sweep *sweep)
{
    struct attempt run = runner_attempt(sweep->runner);
    bool only_tunes = true;
    for (size_t a = 0; a < sweep->axis_count; a++) {
        const char *key = sweep->axes[a].key;
        only_tunes &= str_among(key, "local experiment.options") || str_ends(key, ".local") ||
                      str_ends(key, ".transfer") || str_starts(key, "defines.") ||
                      is_macro(sweep, key);
    }
    if (only_tunes && !run.error) {
        sweep->reference = runner_take_outcome(sweep->runner);
        return;
    }
    struct strings unchecked = {0};
    for (size_t i = 0; i < run.outcome->plan.buffer_count; i++) {
        const struct plan_buffer *buffer = &run.outcome->plan.buffers[i];
        if (run.outcome->result.summaries[i].changed && !plan_buffer_has_expect(buffer))
            strings_add(&sweep->job.pool, &unchecked, buffer->name);
    }
    if (!unchecked.count && has_expect(&run.outcome->plan))
        return;
    findings_add(&sweep->job.findings, "mismatch-sweep-unchecked", SEVERITY_WARNING, NOWHERE,
                 "the values%s%s are not checked: there is no expect, and %s",
                 unchecked.count ? " of " : "", strings_join(&sweep->job.pool, &unchecked, ", "),
                 only_tunes ? "the original experiment is wrong"
                            : "these variants are meant to give different results");
    findings_fix(&sweep->job.findings, "give the output an expect");
}

/* A guessed range would follow the local size, and each variant would do other work. */
static void fix_guessed_ranges(struct sweep *sweep, const struct plan *plan)
{
    for (size_t a = 0; a < sweep->axis_count; a++) {
        if (!str_equal(sweep->axes[a].key, "local") && !str_ends(sweep->axes[a].key, ".local"))
            return;
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].global_guessed)
            experiment_set(&sweep->base, STEP_KEY(plan->steps[i].section, "global"),
                           shape_setting(&sweep->job.pool, &plan->steps[i].range.global));
    }
}

/* Returns whether there is anything to sweep. */
static bool prepare(struct sweep *sweep)
{
    struct attempt run = runner_attempt(sweep->runner);
    /* A wrong value does not stop it, since a variant may give the right one. */
    bool is_measurable = run.outcome && (!run.error || run.error->kind == FINDING_MISMATCH);
    for (size_t i = 0; i < run.findings->count; i++) {
        if (!is_measurable || run.findings->items[i].severity != SEVERITY_ERROR)
            findings_copy_one(&sweep->job.findings, &run.findings->items[i]);
    }
    if (!is_measurable || (!sweep->axis_count && !list_local_sizes(sweep, &run.outcome->plan)))
        return false;
    fix_guessed_ranges(sweep, &run.outcome->plan);
    list_variants(sweep);
    choose_reference(sweep);
    return true;
}

static const char *difference_from_reference(struct sweep *sweep)
{
    struct pool *pool = &sweep->job.pool;
    const struct outcome *outcome = runner_last_outcome(sweep->runner);
    for (size_t b = 0; sweep->reference && b < sweep->reference->plan.buffer_count; b++) {
        struct contents_view model = outcome_view(sweep->reference, b);
        const struct plan_buffer *own = plan_buffer(&outcome->plan, model.buffer->name);
        if (!own || plan_buffer_has_expect(own) ||
            !(sweep->reference->result.summaries[b].changed ||
              outcome->result.summaries[own - outcome->plan.buffers].changed))
            continue;
        struct contents_view view = contents_view(own, outcome->memory.bytes);
        if (own->count != model.buffer->count ||
            own->type.component_count != model.buffer->type.component_count)
            return pool_format(
                pool,
                "%s has a different size than in the original experiment, so it cannot "
                "be checked without an expect",
                own->name);
        size_t index = contents_first_disagreement(&model, &view);
        if (index < own->count)
            return pool_format(pool, "%s is %s, but %s in the original experiment",
                               contents_element_name(pool, own, index),
                               type_element_text(pool, &own->type, view.after, index),
                               type_element_text(pool, &model.buffer->type, model.after, index));
    }
    return NULL;
}

/* A reduction, say, gives one value for each work-group, so other groups rightly give other values.
 */
static bool may_differ_by_groups(const struct sweep *sweep, const struct plan *plan)
{
    const struct plan *original = &sweep->reference->plan;
    bool has_other_groups = false;
    for (size_t i = 0; i < MIN(plan->step_count, original->step_count); i++)
        has_other_groups |= !str_equal(shape_text(&plan->steps[i].range.local).text,
                                       shape_text(&original->steps[i].range.local).text);
    return has_other_groups &&
           outline_mentions(&runner_good_build(sweep->runner)->outline,
                            "get_group_id get_num_groups get_local_id get_local_size");
}

static void judge(struct sweep *sweep, struct variant *variant)
{
    struct attempt run = runner_attempt(sweep->runner);
    variant->is_done = true;
    variant->problem = run.error ? pool_text(&sweep->job.pool, run.error->message)
                                 : difference_from_reference(sweep);
    if (!run.error && variant->problem && may_differ_by_groups(sweep, &run.outcome->plan)) {
        sweep->depends_on_groups = true;
        variant->is_unchecked = !has_expect(&run.outcome->plan);
        variant->problem =
            variant->is_unchecked
                ? pool_format(&sweep->job.pool,
                              "not checked, as the results depend on the work-group size: %s",
                              variant->problem)
                : NULL;
    }
    variant->is_ok = !variant->problem;
    if (run.error && run.error->kind == FINDING_INPUT && !sweep->first_input_error.count)
        findings_copy_one(&sweep->first_input_error, run.error);
    for (size_t i = 0; variant->is_ok && i < run.outcome->result.timing_count; i++) {
        struct timing_figures step = timing_figures(&run.outcome->result.timings[i]);
        struct timing_figures *all = &variant->time;
        *all = (struct timing_figures){all->min + step.min, all->median + step.median,
                                       all->max + step.max, all->spread + step.spread, step.runs};
    }
}

static void conclude(struct sweep *sweep)
{
    struct findings *findings = &sweep->job.findings;
    if (sweep->depends_on_groups) {
        findings_add(findings, "mismatch-sweep-depends-on-groups", SEVERITY_WARNING, NOWHERE,
                     "some results depend on the work-group size, as in a reduction, so only an "
                     "expect decides which variants are right");
        findings_fix(findings, "give each output an expect that holds for every local size");
    } else if (!sweep_best(sweep)) {
        findings_merge(findings, &sweep->first_input_error);
        if (!findings_first_error(findings))
            findings_add(findings, "mismatch-sweep-no-winner", SEVERITY_ERROR, NOWHERE,
                         "no variant ran and gave the right result");
    }
    if (sweep_is_too_short(sweep))
        findings_add(findings, "launch-sweep-times-too-short", SEVERITY_NOTE, NOWHERE,
                     SWEEP_TOO_SHORT);
    runner_stop_worker(sweep->runner);
    job_finish(&sweep->job);
}

static void run_unchanged(struct job *job)
{
    struct sweep *sweep = (struct sweep *)job;
    runner_start(sweep->runner, &sweep->base, &sweep->options);
}

static void advance(struct job *job)
{
    struct sweep *sweep = (struct sweep *)job;
    if (sweep->variants)
        judge(sweep, &sweep->variants[sweep->done_count++]);
    bool goes_on = (sweep->variants || prepare(sweep)) && sweep->done_count < sweep->variant_count;
    struct experiment next = {0};
    if (goes_on &&
        sweep_experiment(sweep, &sweep->variants[sweep->done_count], &next, &job->findings)) {
        runner_start(sweep->runner, &next, &sweep->options);
    } else {
        conclude(sweep);
    }
    experiment_free(&next);
}

static struct label describe_progress(const struct job *job)
{
    const struct sweep *sweep = (const struct sweep *)job;
    return sweep->variants ? label_format("sweeping: variant %zu of %zu", sweep->done_count + 1,
                                          sweep->variant_count)
                           : label_format("sweeping");
}

static void release(struct job *job)
{
    struct sweep *sweep = (struct sweep *)job;
    findings_free(&sweep->first_input_error);
    outcome_free(sweep->reference);
    experiment_free(&sweep->base);
}

const struct job_type sweep_type = {JOB_EXCLUSIVE,      .start = run_unchanged,
                                    .advance = advance, .progress = describe_progress,
                                    .release = release, .has_own_pane = true};

struct sweep *sweep_start(struct job_owner owner, const struct device *device,
                          const struct experiment *experiment, const struct strings *over,
                          const struct run_options *options)
{
    struct sweep *sweep = job_create(sizeof *sweep, &sweep_type, owner);
    sweep->base = experiment_copy(experiment);
    sweep->options = *options;
    sweep->options.tolerate_unused = false; /* or a misspelt key would sweep nothing */
    sweep->runner = runner_create(job_as_parent(&sweep->job), device, NULL);
    if (read_axes(sweep, over))
        job_start(&sweep->job);
    return sweep;
}

const struct variant *sweep_best(const struct sweep *sweep)
{
    const struct variant *best = NULL;
    for (size_t i = 0; sweep->variants && i < sweep->done_count; i++) {
        if (sweep->variants[i].is_ok &&
            (!best || sweep->variants[i].time.median < best->time.median))
            best = &sweep->variants[i];
    }
    return best;
}

bool sweep_is_too_short(const struct sweep *sweep)
{
    enum { WAKING_NS = 10000 };
    const struct variant *best = sweep_best(sweep);
    return best && best->time.median < WAKING_NS;
}

const char *sweep_variant_name(struct pool *pool, const struct sweep *sweep,
                               const struct variant *variant)
{
    struct strings parts = {0};
    for (size_t a = 0; a < sweep->axis_count; a++)
        strings_add(pool, &parts,
                    pool_format(pool, "%s=%s", sweep->axes[a].key, variant->values[a]));
    return strings_join(pool, &parts, " ");
}
