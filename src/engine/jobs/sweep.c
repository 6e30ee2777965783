#include "engine/jobs/sweep.h"

#include "engine/jobs/variant.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Where a variant's first time is only a guide, or is one of several. */
#define BRIEF_TIMING (40 * MILLISECOND)
/* Without a budget, the leaders get this long, or as long as all the variants took. */
#define FINALS_TIME (20 * SECOND)
enum { MOST_FINALS = 3, FINALS_SHARE_OF_BUDGET = 4 };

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
    const struct device *device = runner_device(sweep->runner);
    size_t limits[3];
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        limits[i] = (size_t)device_item(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, i);
    *POOL_APPEND(&sweep->job.pool, sweep->axes.items, sweep->axes.count) =
        axis_of_local_sizes(&sweep->job.pool, &common, limits,
                            (size_t)device_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE));
    if (sweep->axes.items[0].values.count == AXIS_MOST_VALUES)
        findings_add(&sweep->job.findings, "launch-sweep-shortened", SEVERITY_WARNING, NOWHERE,
                     "only the first %d local sizes are tried", AXIS_MOST_VALUES);
    return true;
}

static bool is_macro(const struct sweep *sweep, const char *key)
{
    return variant_key_is_macro(&sweep->base, runner_good_build(sweep->runner), key);
}

const char *sweep_value(const struct sweep *sweep, const struct variant *variant, size_t axis)
{
    return sweep->axes.items[axis].values.items[variant->point[axis]];
}

const char *sweep_assignment(struct pool *pool, const struct sweep *sweep,
                             const struct variant *variant, size_t axis)
{
    const char *key = sweep->axes.items[axis].key;
    bool is_new_macro = !experiment_get(&sweep->base, DEFINE_KEY(key)) && is_macro(sweep, key);
    return pool_format(pool, "%s%s=%s", is_new_macro ? "defines." : "", key,
                       sweep_value(sweep, variant, axis));
}

bool sweep_experiment(const struct sweep *sweep, const struct variant *variant,
                      struct experiment *out, struct findings *findings)
{
    *out = experiment_copy(&sweep->base);
    for (size_t a = 0; a < sweep->axes.count; a++) {
        if (!variant_assign(out, runner_good_build(sweep->runner), sweep->axes.items[a].key,
                            sweep_value(sweep, variant, a), findings))
            return false;
    }
    return true;
}

/* Whether all variants are meant to give the same values. */
static bool only_tunes(const struct sweep *sweep)
{
    for (size_t a = 0; a < sweep->axes.count; a++) {
        const char *key = sweep->axes.items[a].key;
        if (!str_among(key, "local experiment.options") && !str_ends(key, ".local") &&
            !str_ends(key, ".transfer") && !str_starts(key, "defines.") && !is_macro(sweep, key))
            return false;
    }
    return true;
}

/* A guessed range would follow the local size, and each variant would do other work. */
static void fix_guessed_ranges(struct sweep *sweep, const struct plan *plan)
{
    for (size_t a = 0; a < sweep->axes.count; a++) {
        if (!str_equal(sweep->axes.items[a].key, "local") &&
            !str_ends(sweep->axes.items[a].key, ".local"))
            return;
    }
    for (size_t i = 0; i < plan->step_count; i++) {
        if (plan->steps[i].global_guessed)
            experiment_set(&sweep->base, STEP_KEY(plan->steps[i].section, "global"),
                           shape_setting(&sweep->job.pool, &plan->steps[i].range.global));
    }
}

/* The experiment's `where` counts as a use of a name. That must not hide a misspelt key. */
static bool check_keys_are_used(struct sweep *sweep)
{
    struct experiment bare = experiment_copy(&sweep->base);
    struct findings found = {0};
    experiment_drop_section(&bare, SECTION_SWEEP, "");
    for (size_t a = 0; a < sweep->axes.count; a++) {
        const struct axis *axis = &sweep->axes.items[a];
        if (str_is_name(axis->key) && !str_among(axis->key, "local global offset") &&
            !is_macro(sweep, axis->key) && !experiment_get(&bare, DEFINE_KEY(axis->key)))
            experiment_set(&bare, PARAM_KEY(axis->key), axis->values.items[0]);
    }
    struct plan plan = runner_resolve(sweep->runner, &bare, &found);
    for (size_t a = 0; a < sweep->axes.count; a++) {
        const struct finding *finding = findings_for_field(&found, sweep->axes.items[a].key);
        if (finding_is(finding, "input-unused-parameter") && finding->severity == SEVERITY_ERROR)
            findings_copy_one(&sweep->job.findings, finding);
    }
    plan_free(&plan);
    findings_free(&found);
    experiment_free(&bare);
    return !findings_first_error(&sweep->job.findings);
}

static bool open_space(struct sweep *sweep, const struct plan *plan)
{
    static const struct {
        const char *name;
        uint32_t code;
    } limits[] = {{"CL_DEVICE_LOCAL_MEM_SIZE", CL_DEVICE_LOCAL_MEM_SIZE},
                  {"CL_DEVICE_MAX_WORK_GROUP_SIZE", CL_DEVICE_MAX_WORK_GROUP_SIZE}};
    struct pool *pool = &sweep->job.pool;
    struct expr_constant *constants = NULL;
    size_t count = 0;
    for (size_t i = 0; i < plan->constant_count; i++)
        *POOL_APPEND(pool, constants, count) = (struct expr_constant){
            pool_text(pool, plan->constants[i].name), plan->constants[i].value};
    for (size_t i = 0; i < COUNT_OF(limits); i++)
        *POOL_APPEND(pool, constants, count) = (struct expr_constant){
            limits[i].name,
            number_unsigned(device_number(runner_device(sweep->runner), limits[i].code))};
    struct constraint_names names = {&sweep->axes, &sweep->base,
                                     runner_good_build(sweep->runner)->source.text, constants,
                                     count};
    return space_open(&sweep->space, &sweep->constraints, &names, &sweep->job.findings);
}

/* After the run of the unchanged experiment. Returns whether there is anything to sweep. */
static bool prepare(struct sweep *sweep)
{
    struct attempt run = runner_attempt(sweep->runner);
    /* A wrong value does not stop it, since a variant may give the right one. */
    bool is_measurable = run.outcome && (!run.error || run.error->kind == FINDING_MISMATCH);
    for (size_t i = 0; i < run.findings->count; i++) {
        if (!is_measurable || run.findings->items[i].severity != SEVERITY_ERROR)
            findings_copy_one(&sweep->job.findings, &run.findings->items[i]);
    }
    if (!is_measurable || (!sweep->axes.count && !list_local_sizes(sweep, &run.outcome->plan)) ||
        !open_space(sweep, &run.outcome->plan) ||
        (experiment_section(&sweep->base, SECTION_SWEEP, "") && !check_keys_are_used(sweep)))
        return false;
    fix_guessed_ranges(sweep, &run.outcome->plan);
    sweep->reference =
        sweep_check_take_reference(sweep->runner, only_tunes(sweep), &sweep->job.findings);
    return true;
}

static int compare_variants(const void *a, const void *b)
{
    const struct variant *first = *(const struct variant *const *)a;
    const struct variant *second = *(const struct variant *const *)b;
    if (first->result.is_ok != second->result.is_ok)
        return first->result.is_ok ? -1 : 1;
    if (first->result.time.median != second->result.time.median)
        return first->result.time.median < second->result.time.median ? -1 : 1;
    return (first > second) - (first < second);
}

static struct trial trial_of(const struct variant *variant)
{
    return (struct trial){variant->point,
                          variant->result.is_ok ? (double)variant->result.time.median : INFINITY};
}

/* After any change of the variants. */
static void rank(struct sweep *sweep)
{
    struct pool *pool = &sweep->ranking_pool;
    pool_free(pool);
    sweep->ranking = pool_alloc(pool, sweep->variant_count, sizeof(const struct variant *));
    struct trial *trials = pool_alloc(pool, sweep->variant_count, sizeof *trials);
    size_t right_count = 0;
    sweep->done_count = 0;
    for (size_t i = 0; i < sweep->variant_count; i++) {
        if (sweep->variants[i].is_done)
            sweep->ranking[sweep->done_count++] = &sweep->variants[i];
        if (sweep->variants[i].result.is_ok)
            trials[right_count++] = trial_of(&sweep->variants[i]);
    }
    qsort(sweep->ranking, sweep->done_count, sizeof(const struct variant *), compare_variants);
    sweep->effects = effects_measure(pool, &sweep->axes, trials, right_count);
}

static struct variant *add_variant(struct sweep *sweep, const coordinate *point)
{
    struct variant *variant = POOL_APPEND(&sweep->job.pool, sweep->variants, sweep->variant_count);
    variant->point = point;
    return variant;
}

/* From the end of the file, where the last word on each variant is. */
static void take_recorded(struct sweep *sweep)
{
    for (size_t i = sweep->record->count; i-- > 0;) {
        const struct recorded_variant *recorded = &sweep->record->variants[i];
        if (!space_allows(&sweep->space, recorded->point) ||
            (sweep->search && search_has_tried(sweep->search, recorded->point)))
            continue;
        struct variant *variant =
            sweep->search ? add_variant(sweep, recorded->point)
                          : &sweep->variants[space_find(&sweep->space, recorded->point)];
        if (variant->is_done)
            continue;
        *variant = (struct variant){variant->point, true, true, .result = recorded->result};
        sweep->resumed_count++;
        if (sweep->search)
            search_learn(sweep->search, variant->point, trial_of(variant).time);
    }
}

/* Once the space is listed. Returns whether there is anything to try. */
static bool lay_out_variants(struct sweep *sweep)
{
    struct findings *findings = &sweep->job.findings;
    bool searches = sweep->request.budget || sweep->request.tries;
    if (!searches && !sweep->space.is_whole && !findings_first_error(findings)) {
        findings_input_error(findings, "input-sweep-too-many-variants", NOWHERE,
                             "there are too many combinations to try them all: the limit is %s "
                             "variants",
                             units_count(SPACE_MOST_POINTS).text);
        findings_fix(findings, "give it a budget, as in --budget 60, and it searches among them");
    }
    if (sweep->request.resume && !findings_first_error(findings))
        sweep->record = sweep_record_open(&sweep->job.pool, sweep->request.resume, sweep->runner,
                                          &sweep->axes, findings);
    if (findings_first_error(findings))
        return false;
    if (searches)
        sweep->search = search_create(&sweep->job.pool, &sweep->space, 0);
    for (size_t i = 0; !searches && i < sweep->space.count; i++)
        add_variant(sweep, sweep->space.points[i]);
    if (sweep->record)
        take_recorded(sweep);
    return true;
}

static bool run_variant(struct sweep *sweep, size_t index)
{
    struct experiment experiment;
    struct run_options options = sweep->options;
    if (sweep->search || sweep->stage == SWEEP_RETIMES)
        options.settings.time_budget = MIN(options.settings.time_budget, BRIEF_TIMING);
    bool runs = sweep_experiment(sweep, &sweep->variants[index], &experiment, &sweep->job.findings);
    sweep->current = index;
    sweep->run_began = clock_now();
    if (runs)
        runner_start(sweep->runner, &experiment, &options);
    experiment_free(&experiment);
    return runs;
}

static void keep_result(struct sweep *sweep, struct variant_result result)
{
    struct variant *variant = &sweep->variants[sweep->current];
    struct attempt run = runner_attempt(sweep->runner);
    bool is_bad_input = run.error && run.error->kind == FINDING_INPUT;
    *variant = (struct variant){variant->point, .is_done = true, .result = result};
    if (is_bad_input && !sweep->first_input_error.count)
        findings_copy_one(&sweep->first_input_error, run.error);
    if (!is_bad_input && !run.lacks_device) /* which may be put right before the next sweep */
        sweep_record_add(sweep->record, variant->point, &result, &sweep->job.findings);
}

static void judge_try(struct sweep *sweep)
{
    const struct variant *variant = &sweep->variants[sweep->current];
    int64_t took = clock_now() - sweep->run_began;
    keep_result(sweep, sweep_check_variant(&sweep->job.pool, sweep->runner, sweep->reference));
    if (variant->result.is_ok && (!sweep->shortest_run || took < sweep->shortest_run))
        sweep->shortest_run = took;
    if (sweep->search)
        search_learn(sweep->search, variant->point, trial_of(variant).time);
    rank(sweep);
}

/* Part of the budget is kept for the leaders. Drivers cache builds, so their runs are short. */
static bool has_spent_budget(const struct sweep *sweep)
{
    int64_t budget = sweep->request.budget;
    int64_t kept = MIN(sweep->shortest_run * FINALS_MOST_LEADERS * FINALS_ROUNDS,
                       budget / FINALS_SHARE_OF_BUDGET);
    return (sweep->request.tries && sweep->done_count >= sweep->request.tries) ||
           (budget && sweep->done_count && clock_now() - sweep->job.started + kept >= budget);
}

/* The index of the next variant to try, or their count. */
static size_t choose_next(struct sweep *sweep)
{
    size_t next = sweep->current;
    const coordinate *point =
        sweep->search && !has_spent_budget(sweep) ? search_next(sweep->search) : NULL;
    if (point) {
        add_variant(sweep, point);
        rank(sweep); /* the variants may have moved */
    }
    while (next < sweep->variant_count && sweep->variants[next].is_done)
        next++;
    return next;
}

/* If the leaders turn out slower than another variant was, that one must be timed again too. */
static bool choose_leaders(struct sweep *sweep)
{
    const struct variant *best = sweep_best(sweep);
    bool is_over = sweep->finals_held >= MOST_FINALS ||
                   (sweep->finals_held && clock_now() > sweep->finals_deadline);
    if (!best || best->rounds || is_over)
        return false;
    sweep->finals = (struct finals){0};
    for (size_t i = 0; i < MIN(sweep->done_count, FINALS_MOST_LEADERS); i++) {
        const struct variant *variant = sweep->ranking[i];
        if (variant->result.is_ok &&
            (i < 2 || variant->result.time.median / 2 < best->result.time.median))
            sweep->finals.leaders[sweep->finals.count++].variant =
                (size_t)(variant - sweep->variants);
    }
    return sweep->finals.count > 1 || best->is_resumed;
}

static void judge_turn(struct sweep *sweep)
{
    struct variant_result result =
        sweep_check_variant(&sweep->job.pool, sweep->runner, sweep->reference);
    finals_note(&sweep->finals, finals_next(&sweep->finals, false),
                result.is_ok ? &result.time : NULL);
    if (result.is_ok)
        return;
    result.problem = pool_format(&sweep->job.pool, "right at first, but not when it ran again: %s",
                                 result.problem);
    keep_result(sweep, result);
    rank(sweep);
}

static void close_finals(struct sweep *sweep)
{
    bool has_survivor = false;
    for (size_t i = 0; i < sweep->finals.count; i++) {
        const struct leader *leader = &sweep->finals.leaders[i];
        struct variant *variant = &sweep->variants[leader->variant];
        if (leader->has_failed)
            continue;
        variant->rounds = leader->rounds;
        variant->result.time = finals_time(leader);
        has_survivor = true;
    }
    sweep->finals_held += has_survivor;
    sweep->finals = (struct finals){0};
    rank(sweep);
}

/* Returns whether a leader runs. */
static bool run_next_leader(struct sweep *sweep)
{
    const struct leader *leader = finals_next(&sweep->finals, clock_now() > sweep->finals_deadline);
    if (!leader) {
        close_finals(sweep);
        leader = choose_leaders(sweep) ? finals_next(&sweep->finals, false) : NULL;
    }
    return leader && run_variant(sweep, leader->variant);
}

/* Returns whether a variant runs. */
static bool run_next_try(struct sweep *sweep)
{
    size_t next = choose_next(sweep);
    if (next < sweep->variant_count)
        return run_variant(sweep, next);
    int64_t now = clock_now();
    sweep->stage = SWEEP_RETIMES;
    sweep->finals_deadline = sweep->request.budget
                                 ? sweep->job.started + sweep->request.budget
                                 : now + MAX(FINALS_TIME, now - sweep->job.started);
    return run_next_leader(sweep);
}

static void conclude(struct sweep *sweep)
{
    struct findings *findings = &sweep->job.findings;
    bool depends_on_groups = false;
    for (size_t i = 0; i < sweep->variant_count; i++)
        depends_on_groups |= sweep->variants[i].result.depends_on_groups;
    if (sweep->stage == SWEEP_RETIMES && !sweep->variant_count) {
        findings_input_error(findings, "input-sweep-no-variants", NOWHERE,
                             "among so many combinations, none was found that keeps the "
                             "constraints");
        findings_fix(findings, "give the keys fewer values");
    } else if (depends_on_groups) {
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
    sweep_record_close(sweep->record);
    job_finish(&sweep->job);
}

static void run_unchanged(struct job *job)
{
    struct sweep *sweep = (struct sweep *)job;
    runner_start(sweep->runner, &sweep->base, &sweep->options);
}

/* A search can do without the whole list. */
static bool has_time_to_list(const struct sweep *sweep)
{
    return !sweep->request.budget ||
           clock_now() - sweep->run_began < MAX(sweep->request.budget / 10, SECOND);
}

/* Returns whether it goes on. */
static bool take_step(struct sweep *sweep)
{
    switch (sweep->stage) {
    case SWEEP_RUNS_UNCHANGED:
        if (!prepare(sweep))
            return false;
        sweep->stage = SWEEP_LISTS;
        sweep->run_began = clock_now();
        job_wake(&sweep->job, 0);
        return true;
    case SWEEP_LISTS:
        if (space_list_more(&sweep->space, &sweep->job.findings) && has_time_to_list(sweep)) {
            job_wake(&sweep->job, 0);
            return true;
        }
        if (!lay_out_variants(sweep))
            return false;
        sweep->stage = SWEEP_TRIES;
        rank(sweep);
        return run_next_try(sweep);
    case SWEEP_TRIES:
        judge_try(sweep);
        return run_next_try(sweep);
    case SWEEP_RETIMES:
        judge_turn(sweep);
        return run_next_leader(sweep);
    }
    return false;
}

static void advance(struct job *job)
{
    if (!take_step((struct sweep *)job))
        conclude((struct sweep *)job);
}

static struct label describe_progress(const struct job *job)
{
    const struct sweep *sweep = (const struct sweep *)job;
    const struct variant *best = sweep_best(sweep);
    if (sweep->stage == SWEEP_RETIMES)
        return label_format("sweeping: timing the leaders again, round %zu",
                            sweep->finals.turns / MAX(sweep->finals.count, 1) + 1);
    if (sweep->stage != SWEEP_TRIES)
        return label_format("sweeping");
    if (sweep->search && best)
        return label_format("searching: variant %zu, the fastest so far takes %s",
                            sweep->done_count + 1, units_time(best->result.time.median).text);
    return sweep->search ? label_format("searching: variant %zu", sweep->done_count + 1)
                         : label_format("sweeping: variant %zu of %zu", sweep->done_count + 1,
                                        sweep->variant_count);
}

/* Another sweep may then go on with the file. */
static void close_record(struct job *job)
{
    sweep_record_close(((struct sweep *)job)->record);
}

static void release(struct job *job)
{
    struct sweep *sweep = (struct sweep *)job;
    space_free(&sweep->space);
    pool_free(&sweep->ranking_pool);
    findings_free(&sweep->first_input_error);
    outcome_free(sweep->reference);
    experiment_free(&sweep->base);
}

const struct job_type sweep_type = {JOB_EXCLUSIVE,          .start = run_unchanged,
                                    .advance = advance,     .progress = describe_progress,
                                    .cancel = close_record, .release = release,
                                    .has_own_pane = true};

struct sweep *sweep_start(struct job_owner owner, const struct device *device,
                          const struct experiment *experiment, const struct sweep_request *request,
                          const struct run_options *options)
{
    struct sweep *sweep = job_create(sizeof *sweep, &sweep_type, owner);
    struct pool *pool = &sweep->job.pool;
    sweep->base = experiment_copy(experiment);
    sweep->request = (struct sweep_request){.budget = request->budget,
                                            .tries = request->tries,
                                            .resume = pool_text_or_null(pool, request->resume)};
    sweep->options = *options;
    sweep->options.tolerate_unused = false; /* or a misspelt key would sweep nothing */
    sweep->runner = runner_create(job_as_parent(&sweep->job), device, NULL);
    sweep->constraints = request_constraints(pool, request, experiment);
    struct clauses keys = request_keys(pool, request, experiment);
    if (axes_read(pool, &keys, &sweep->axes, &sweep->job.findings))
        job_start(&sweep->job);
    return sweep;
}

const struct variant *sweep_best(const struct sweep *sweep)
{
    return sweep->done_count && sweep->ranking[0]->result.is_ok ? sweep->ranking[0] : NULL;
}

/* On a busy machine a slow variant's spread can exceed its whole time. That does not make it fast.
 */
static struct timing_figures time_beside(const struct variant *variant, const struct variant *best)
{
    struct timing_figures time = variant->result.time;
    if (time.min / 2 > best->result.time.median)
        time.spread = 0;
    return time;
}

struct label sweep_standing(const struct sweep *sweep, const struct variant *variant)
{
    const struct variant *best = sweep_best(sweep);
    struct timing_figures time = time_beside(variant, best);
    return variant == best ? label_format("fastest")
                           : timing_change_text(&time, &best->result.time);
}

bool sweep_is_tied(const struct sweep *sweep, const struct variant *variant)
{
    const struct variant *best = sweep_best(sweep);
    if (!variant->result.is_ok || variant == best)
        return false;
    struct timing_figures time = time_beside(variant, best);
    return !timing_differs(&time, &best->result.time) || (variant->rounds && !best->rounds);
}

size_t sweep_tie_count(const struct sweep *sweep)
{
    size_t count = 0;
    for (size_t i = 0; i < sweep->done_count; i++)
        count += sweep_is_tied(sweep, sweep->ranking[i]);
    return count;
}

bool sweep_is_too_short(const struct sweep *sweep)
{
    enum { WAKING_NS = 10000 };
    const struct variant *best = sweep_best(sweep);
    return best && best->result.time.median < WAKING_NS;
}

double sweep_share_done(const struct sweep *sweep)
{
    const struct sweep_request *request = &sweep->request;
    double share =
        sweep->space.is_whole ? (double)sweep->done_count / (double)MAX(sweep->space.count, 1) : 0;
    if (request->tries)
        share = fmax(share, (double)sweep->done_count / (double)request->tries);
    if (request->budget)
        share = fmax(share, (double)(clock_now() - sweep->job.started) / (double)request->budget);
    return fmin(share, 1);
}
