#include "engine/lessons/grader.h"

#include "base/file.h"
#include "base/path.h"
#include "core/compile/source_file.h"
#include "engine/lessons/code_fixes.h"
#include "engine/lessons/program_checks.h"
#include "engine/lessons/rule_verdict.h"
#include "engine/lessons/submission.h"

/* The cases, in order: the build, the lesson's checks, Oclgrind, and the lesson's rules. */
enum { BUILD_CASE, FIRST_CHECK_CASE };

static size_t oclgrind_case(const struct grader *grader)
{
    return FIRST_CHECK_CASE + grader->lesson->check_count;
}

const char *grade_name(enum grade verdict)
{
    static const char *const names[GRADE_COUNT] = {"pending", "passed", "failed", "skipped"};
    return names[verdict];
}

static struct findings *current_findings(struct grader *grader)
{
    return &grader->cases[grader->done_count].findings;
}

/* The usual fixes speak of sizes and ranges, which a learner cannot change. */
static void advise(const struct lesson *lesson, struct finding *finding)
{
    if (finding_is(finding, "input-bad-lesson")) /* it is not the student's mistake */
        return;
    const char *advice = lesson_text_advice(&lesson->text, finding);
    /* Our own advice is for the usual mistake. A teacher's is shown as it was written. */
    bool yields = !advice || path_is_bundled(lesson->path);
    if (finding->has_exact_fix && yields)
        return;
    if (advice || experiment_is_program(&lesson->experiment))
        finding->fix = advice ? advice : finding->fix;
    else if (finding->kind == FINDING_OUT_OF_BOUNDS)
        finding->fix =
            "the lesson sets the sizes: correct the index, or guard the access with an `if`";
}

static void close_case(struct grader *grader, bool was_tried)
{
    struct grader_case *current = &grader->cases[grader->done_count++];
    struct findings *findings = &current->findings;
    findings_sort(findings);
    if (!experiment_is_program(&grader->lesson->experiment)) /* a program makes its own launch */
        code_fixes_apply(findings, false);
    for (size_t i = 0; i < findings->count; i++) {
        const char **file = &findings->items[i].place.file;
        if (*file)
            *file = path_brief_from_here(&findings->pool, *file);
        if (findings->items[i].severity == SEVERITY_ERROR &&
            grader->done_count - 1 <= oclgrind_case(grader)) /* a rule has its own message */
            advise(grader->lesson, &findings->items[i]);
    }
    current->verdict = findings_first_error(findings) ? GRADE_FAILED
                       : was_tried                    ? GRADE_PASSED
                                                      : GRADE_SKIPPED;
    if (current->verdict == GRADE_PASSED)
        current->share = 1;
}

static void copy_errors(struct findings *to, const struct findings *from)
{
    for (size_t i = 0; i < from->count; i++) {
        if (from->items[i].severity == SEVERITY_ERROR ||
            finding_is(&from->items[i], "build-compiler-error"))
            findings_copy_one(to, &from->items[i]);
    }
}

/* A name that nothing defines is guessed in other runs, but no host program would build it. */
static void check_self_contained(struct grader *grader, const struct compilation *build)
{
    struct findings *findings = current_findings(grader);
    for (size_t i = 0; i < build->macros.count; i++) {
        const struct guessed_macro *macro = &build->macros.items[i];
        findings_add(findings, "build-undefined-macro", SEVERITY_ERROR,
                     (struct place){.file = macro->file, .line = macro->line},
                     "%s is defined nowhere", macro->name);
    }
    copy_errors(findings, &build->without_language);
}

static bool includes_file(const struct source *source, const char *path)
{
    for (size_t i = 1; i < source->file_count; i++) {
        if (file_same(source->files[i].path, path))
            return true;
    }
    for (size_t i = 0; i < source->refused_headers.count; i++) {
        if (file_same(source->refused_headers.items[i], path))
            return true;
    }
    return false;
}

/* A text with no kernel in it is a wrong answer, where other commands call it bad input. */
static void count_bad_source_as_build_error(struct grader *grader)
{
    struct findings *findings = current_findings(grader);
    char *text;
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if (finding->kind == FINDING_INPUT && finding->place.file &&
            file_same(finding->place.file, grader->source) &&
            !file_read_text(&grader->job.pool, grader->source, SOURCE_SIZE_LIMIT, &text))
            finding->kind = finding_kind_of(finding->id = "build-source-unreadable");
    }
}

static void judge_build(struct grader *grader)
{
    const struct compilation *build = runner_good_build(grader->runner);
    struct findings *findings = current_findings(grader);
    const struct source *source = runner_source(grader->runner);
    if (source && grader->lesson->solution && includes_file(source, grader->lesson->solution))
        findings_add(findings, "build-includes-solution", SEVERITY_ERROR,
                     (struct place){.file = grader->source}, "this includes the lesson's solution");
    if (build) {
        check_self_contained(grader, build);
        submission_check_signatures(grader->lesson, &build->source, &build->outline, findings);
    }
    if (!findings->count) /* or they would only be its consequences */
        copy_errors(findings, runner_attempt(grader->runner).findings);
    count_bad_source_as_build_error(grader);
}

static void count_right_elements(struct grader_case *current, const struct outcome *outcome)
{
    for (size_t i = 0; i < outcome->result.summary_count; i++) {
        const struct plan_buffer *buffer = &outcome->plan.buffers[i];
        if (!plan_buffer_has_expect(buffer))
            continue;
        current->compared += buffer->count;
        current->right +=
            buffer->count - MIN(outcome->result.summaries[i].mismatches, buffer->count);
    }
    current->share = (double)current->right / (double)MAX(current->compared, 1);
}

static void judge_check(struct grader *grader)
{
    struct attempt run = runner_attempt(grader->runner);
    struct findings *findings = current_findings(grader);
    copy_errors(findings, run.findings);
    for (size_t i = 0; i < run.findings->count; i++) {
        const struct finding *finding = &run.findings->items[i];
        grader->has_hung |= finding->kind == FINDING_TIMEOUT;
        /* Where the lesson leaves a size open, the runner hides an overrun by growing it. */
        if (finding->kind == FINDING_GUESS && finding->place.has_index)
            findings_add(findings, "out-of-bounds-past-end", SEVERITY_ERROR, finding->place,
                         "the kernel goes past the end of '%s'", finding->place.buffer);
    }
    if (run.outcome)
        count_right_elements(&grader->cases[grader->done_count], run.outcome);
}

/* Causes come before their effects: a skipped barrier or an index out of bounds makes races, and
 * each of those makes unset values, which may then overflow. */
enum { RANK_CAUSE, RANK_RACE, RANK_UNSET, RANK_UNDEFINED, RANK_COUNT };

static int rank_of(const struct finding *finding)
{
    return finding->kind == FINDING_UNINITIALIZED ? RANK_UNSET
           : finding->kind == FINDING_RACE        ? RANK_RACE
           : finding->kind == FINDING_UNDEFINED   ? RANK_UNDEFINED
                                                  : RANK_CAUSE;
}

/* One mistake is enough, and its cause would only be named again. */
static bool wants_simulation(const struct grader *grader)
{
    return !(grader->checker && grader->checker->is_missing) &&
           !findings_first_error(&grader->cases[oclgrind_case(grader)].findings);
}

static void judge_simulation(struct grader *grader)
{
    const struct checker *checker = grader->checker;
    const struct findings *found = &checker->job.findings;
    struct findings *findings = &grader->cases[oclgrind_case(grader)].findings;
    grader->checked =
        grader->simulated_count ? MIN(grader->checked, checker->checked) : checker->checked;
    grader->lacks_check |= checker->is_missing || (checker->gaps & ~(unsigned)GAPS_OF_EXPERIMENT);
    if (!grader->simulated_count++) {
        grader->bytes_read = checker->bytes_read;
        grader->has_read_count =
            !checker->is_missing &&
            !(checker->gaps & (GAPS_OF_TWO_GROUPS | GAP_UNFINISHED | GAP_OTHER_CODE));
    }
    grader->cases[oclgrind_case(grader)].check = grader->cases[grader->done_count - 1].check;
    if (checker->is_missing) {
        findings_add(findings, "driver-lesson-races-skipped", SEVERITY_WARNING, NOWHERE,
                     "races were not looked for, as Oclgrind is not installed; a kernel can have "
                     "one and still give the right values here");
        findings_suggest(findings, found->items[0].fix);
        return;
    }
    for (int rank = 0; rank < RANK_COUNT; rank++) {
        for (size_t i = 0; i < found->count; i++) {
            struct finding finding = found->items[i];
            /* What Oclgrind cannot do is not the student's mistake, and after a hang no news. */
            if (finding.kind == FINDING_DRIVER)
                finding.severity =
                    grader->has_hung ? SEVERITY_NOTE : MAX(finding.severity, SEVERITY_WARNING);
            if (finding.severity != SEVERITY_NOTE && rank_of(&finding) == rank)
                findings_merge(findings, &(struct findings){.items = &finding, .count = 1});
        }
    }
    /* In a run that is only a note. Here it costs the pass. */
    if ((checker->gaps & GAP_TOO_SLOW) && !findings->count && !grader->has_hung) {
        findings_add(findings, "driver-lesson-too-slow", SEVERITY_WARNING, NOWHERE,
                     "Oclgrind did not finish in time, so it checked only two work-groups");
        findings_fix(findings, "try again when the machine is less busy, or raise --timeout");
    }
}

static void judge_limits(struct grader *grader, size_t rule_index)
{
    const struct rule *rule = &grader->lesson->rules[rule_index];
    const struct rule_meter *meter = grader->meters[rule->check];
    struct grader_case *current = &grader->cases[grader->done_count];
    struct rule_figure figure = meter->figures[rule_index];
    if (rule->kind == RULE_BYTES_READ)
        figure = (struct rule_figure){{grader->has_read_count ? grader->bytes_read : 0},
                                      grader->has_read_count};
    struct rule_verdict verdict =
        rule_judge(rule, meter, figure, grader->source, &current->findings);
    current->check = &grader->lesson->checks[rule->check];
    current->share = verdict.share;
    grader->lacks_check |= !verdict.is_known;
    if (findings_has_input_error(&current->findings))
        findings_merge(&grader->job.findings, &current->findings);
    else if (!verdict.is_known && rule->kind == RULE_MEASURE)
        findings_merge(&current->findings, &meter->job.findings);
    else if (!verdict.is_known)
        findings_add(&current->findings, "driver-lesson-reads-skipped", SEVERITY_WARNING, NOWHERE,
                     "reads were not counted, as Oclgrind %s",
                     grader->checker && grader->checker->is_missing
                         ? "is not installed"
                         : "did not run all of the kernel");
    close_case(grader, verdict.is_known);
}

static bool has_passed_check(const struct grader *grader, size_t check)
{
    return grader->cases[FIRST_CHECK_CASE + check].verdict == GRADE_PASSED;
}

/* A kernel that does nothing keeps every limit, so a measure counts only with the right values. */
static bool can_measure(const struct grader *grader, const struct rule *rule)
{
    return rule->kind != RULE_MEASURE || has_passed_check(grader, rule->check);
}

static void judge_rule(struct grader *grader, size_t rule_index)
{
    const struct rule *rule = &grader->lesson->rules[rule_index];
    if (rule_has_pattern(rule)) {
        const struct compilation *build = runner_good_build(grader->runner);
        submission_check_pattern(rule, &build->source, &build->outline, current_findings(grader));
        close_case(grader, true);
    } else if (grader->meters[rule->check] && can_measure(grader, rule)) {
        judge_limits(grader, rule_index);
    } else {
        grader->lacks_check |= has_passed_check(grader, rule->check);
        close_case(grader, false);
    }
}

static struct experiment trial_of(const struct grader *grader, size_t case_index,
                                  const char *source)
{
    size_t check = case_index == BUILD_CASE ? 0 : case_index - FIRST_CHECK_CASE;
    return lesson_trial(grader->lesson, &grader->lesson->checks[check], source, grader->seed);
}

static void run_case(struct grader *grader, const char *source)
{
    struct experiment trial = trial_of(grader, grader->done_count, source);
    grader->options.build_only =
        grader->done_count == BUILD_CASE || grader->stage == STAGE_FITTING_STARTER;
    runner_start(grader->runner, &trial, &grader->options);
    experiment_free(&trial);
}

static bool limits_bytes_read(const struct lesson *lesson)
{
    for (size_t i = 0; i < lesson->rule_count; i++) {
        if (lesson->rules[i].kind == RULE_BYTES_READ)
            return true;
    }
    return false;
}

/* After a hang it still runs briefly, since Oclgrind names a barrier that not all have reached. */
static void simulate_last_case(struct grader *grader)
{
    job_free(JOB_OF(grader->checker));
    struct checker *checker = grader->checker = checker_start(
        job_as_parent(&grader->job), grader->runner, runner_experiment(grader->runner));
    checker->counts_reads = !grader->simulated_count && limits_bytes_read(grader->lesson);
    checker->tries_other_order =
        grader->cases[grader->done_count - 1].verdict == GRADE_PASSED &&
        submission_has_atomics(&runner_good_build(grader->runner)->outline);
    checker->gives_up_at_timeout = grader->has_hung;
    if (grader->has_hung)
        checker->options.timeout = SECOND;
    grader->is_simulating = true;
}

static void measure_last_case(struct grader *grader)
{
    size_t check = grader->done_count - 1 - FIRST_CHECK_CASE;
    bool is_wanted = false;
    for (size_t i = 0; i < grader->lesson->rule_count; i++) {
        const struct rule *rule = &grader->lesson->rules[i];
        is_wanted |= !rule_has_pattern(rule) && rule->check == check && can_measure(grader, rule);
    }
    if (is_wanted)
        grader->meters[check] =
            rule_meter_start(job_as_parent(&grader->job), grader->runner, grader->lesson, check,
                             has_passed_check(grader, check));
}

static bool has_busy_simulator(const struct grader *grader)
{
    bool is_busy = job_is_busy(JOB_OF(grader->checker));
    for (size_t i = 0; i < grader->lesson->check_count; i++)
        is_busy |= job_is_busy(JOB_OF(grader->meters[i]));
    return is_busy;
}

static void start(struct job *job)
{
    struct grader *grader = (struct grader *)job;
    if (experiment_is_program(&grader->lesson->experiment))
        grader->program =
            program_checks_start(job_as_parent(job), runner_device(grader->runner), grader->lesson,
                                 grader->source, grader->options.timeout, grader->seed);
    else
        run_case(grader, grader->source);
}

static void take_program_cases(struct grader *grader)
{
    const struct program_checks *program = grader->program;
    for (size_t i = 0; i < grader->case_count; i++) {
        const struct program_case *from = &program->cases[i];
        struct grader_case *to = &grader->cases[i];
        findings_merge(&to->findings, &from->findings);
        to->check = from->check && from->check->assignments.count ? from->check : NULL;
        to->is_of_program = true;
        to->share = from->share;
        close_case(grader, from->was_tried);
    }
    grader->checked = program->cases[oclgrind_case(grader)].was_tried ? CHECKED_ALL
                      : program->simulated_count                      ? CHECKED_PART
                                                                      : CHECKED_NONE;
    grader->lacks_check = program->lacks_check;
    findings_merge(&grader->job.findings, &program->job.findings);
    runner_stop_worker(grader->runner);
    job_finish(&grader->job);
}

/* After a barrier that not all reach, a device may do anything. PoCL then even runs the work-items
 * that have returned. */
static bool may_come_from_divergence(const struct finding *finding, const struct finding *simulated)
{
    return simulated->kind == FINDING_DIVERGENCE && finding->kind == FINDING_OUT_OF_BOUNDS;
}

static void point_to_divergence(struct grader *grader)
{
    const struct finding *simulated =
        findings_first_error(&grader->cases[oclgrind_case(grader)].findings);
    for (size_t i = FIRST_CHECK_CASE; simulated && i < oclgrind_case(grader); i++) {
        struct findings *findings = &grader->cases[i].findings;
        for (size_t f = 0; f < findings->count; f++) {
            if (may_come_from_divergence(&findings->items[f], simulated))
                findings->items[f].fix =
                    "first make all work-items reach the barrier: this may be only an effect";
        }
    }
}

static void run_next_case(struct grader *grader)
{
    bool has_built = grader->cases[BUILD_CASE].verdict != GRADE_FAILED;
    grader->stage = STAGE_RUNNING;
    if (has_built && !grader->has_hung && grader->done_count < oclgrind_case(grader)) {
        run_case(grader, grader->source);
        return;
    }
    while (grader->done_count < oclgrind_case(grader))
        close_case(grader, false);
    if (grader->simulated_count < grader->lesson->check_count)
        grader->checked = MIN(grader->checked, CHECKED_PART);
    close_case(grader, grader->checked == CHECKED_ALL);
    point_to_divergence(grader);
    for (size_t i = 0; i < grader->lesson->rule_count; i++) {
        if (has_built)
            judge_rule(grader, i);
        else
            close_case(grader, false);
    }
    runner_stop_worker(grader->runner);
    job_finish(&grader->job);
}

static void skip_remaining_cases(struct grader *grader)
{
    while (grader->done_count < grader->case_count)
        close_case(grader, false);
    runner_stop_worker(grader->runner);
    job_finish(&grader->job);
}

static bool is_device_limit(const struct finding *error)
{
    return error && str_among(error->id, "launch-group-too-large launch-local-size-too-large "
                                         "launch-global-size-too-large launch-buffer-too-large "
                                         "launch-local-memory-too-large launch-image-too-large "
                                         "launch-constant-buffer-too-large launch-no-image-support "
                                         "launch-not-enough-device-memory "
                                         "launch-not-enough-host-memory");
}

/* The source can set sizes too, so the starter tells whose they are. If that has another error,
 * the place of the size does. */
static void judge_device_limit(struct grader *grader)
{
    struct findings *findings = current_findings(grader), student = *findings;
    const struct finding *limit = findings_first_error(&student);
    const struct finding *starter = runner_attempt(grader->runner).error;
    bool is_in_source = limit->place.file && file_same(limit->place.file, grader->source);
    *findings = (struct findings){0};
    if (starter && (finding_is(starter, limit->id) || !is_in_source)) {
        findings_add(findings, "driver-lesson-above-limit", SEVERITY_WARNING,
                     limit->place.file ? limit->place
                                       : (struct place){.file = grader->lesson->path},
                     "the lesson does not fit this device: %s", limit->message);
        findings_fix(findings, "choose another device, or ask the lesson's author to change it");
        grader->is_above_limit = grader->lacks_check = true;
        grader->checked = MIN(grader->checked, CHECKED_PART);
        skip_remaining_cases(grader);
    } else { /* again, since the rules must find the student's build in the runner */
        grader->stage = STAGE_REPEATING;
        run_case(grader, grader->source);
    }
    findings_free(&student);
}

/* A setting that fails with the lesson's own starter too is not the student's mistake. */
static void judge_lesson(struct grader *grader)
{
    const struct finding *error = runner_attempt(grader->runner).error;
    if (error && error->kind == FINDING_INPUT) {
        grader->spoils_setting = false;
        /* A value from `checks` has no place of its own. */
        struct place place =
            error->place.file ? error->place : (struct place){.file = grader->lesson->path};
        findings_input_error(&grader->job.findings, "input-bad-lesson", place, BAD_LESSON "%s",
                             error->message);
        findings_suggest(&grader->job.findings, error->fix);
        findings_free(current_findings(grader));
        findings_merge(current_findings(grader), &grader->job.findings);
    }
    close_case(grader, true);
    skip_remaining_cases(grader);
}

static void advance(struct job *job)
{
    struct grader *grader = (struct grader *)job;
    struct attempt run = runner_attempt(grader->runner);
    if (grader->program) {
        take_program_cases(grader);
        return;
    }
    if (grader->stage == STAGE_TRYING_STARTER) {
        judge_lesson(grader);
        return;
    }
    if (grader->stage == STAGE_FITTING_STARTER) {
        judge_device_limit(grader);
        return;
    }
    if (grader->stage == STAGE_SIMULATING) {
        if (has_busy_simulator(grader))
            return;
        if (grader->is_simulating)
            judge_simulation(grader);
        grader->is_simulating = false;
        run_next_case(grader);
        return;
    }
    (grader->done_count == BUILD_CASE ? judge_build : judge_check)(grader);
    if (findings_has_input_error(current_findings(grader))) {
        grader->spoils_setting = runner_good_build(grader->runner) != NULL;
        grader->stage = STAGE_TRYING_STARTER;
        run_case(grader, grader->lesson->starter);
        return;
    }
    if (grader->stage != STAGE_REPEATING &&
        is_device_limit(findings_first_error(current_findings(grader)))) {
        grader->stage = STAGE_FITTING_STARTER;
        run_case(grader, grader->lesson->starter);
        return;
    }
    close_case(grader, true);
    if (run.has_launched && wants_simulation(grader))
        simulate_last_case(grader);
    if (run.outcome && !run.outcome->result.out_of_bounds_count)
        measure_last_case(grader);
    if (has_busy_simulator(grader))
        grader->stage = STAGE_SIMULATING;
    else
        run_next_case(grader);
}

static struct label describe_progress(const struct job *job)
{
    return label_format("checking %s", path_name(((const struct grader *)job)->source));
}

static void release(struct job *job)
{
    struct grader *grader = (struct grader *)job;
    for (size_t i = 0; i < grader->case_count; i++)
        findings_free(&grader->cases[i].findings);
}

static void add_case(struct grader *grader, enum case_kind kind, const char *label,
                     const struct lesson_check *check)
{
    *POOL_APPEND(&grader->job.pool, grader->cases, grader->case_count) =
        (struct grader_case){kind, label, .check = check};
}

struct grader *grader_start(struct job_owner owner, const struct device *device,
                            const struct lesson *lesson, const char *source,
                            const struct run_options *options, uint32_t seed)
{
    static const struct job_type type = {JOB_UNTIMED,        .start = start,
                                         .advance = advance, .progress = describe_progress,
                                         .release = release, .is_background = true};
    struct grader *grader = job_create(sizeof *grader, &type, owner);
    grader->lesson = lesson;
    grader->seed = lesson_seed(lesson, seed);
    grader->options = run_options_default();
    grader->source = pool_text(&grader->job.pool, source);
    grader->options.timeout = options->timeout;
    grader->options.build_timeout = options->build_timeout;
    grader->options.tolerate_unused = true; /* a solution may do without an argument */
    grader->options.settings.passes = 0;
    grader->options.brings = BRING_GLIMPSE;
    add_case(grader, CASE_BUILD, "build", NULL);
    for (size_t i = 0; i < lesson->check_count; i++)
        add_case(grader, CASE_CHECK, lesson->checks[i].label, &lesson->checks[i]);
    add_case(grader, CASE_OCLGRIND, "Oclgrind", NULL);
    for (size_t i = 0; i < lesson->rule_count; i++)
        add_case(grader, CASE_RULE, lesson->rules[i].name, NULL);
    grader->meters =
        pool_alloc(&grader->job.pool, lesson->check_count, sizeof(struct rule_meter *));
    grader->runner = runner_create(job_as_parent(&grader->job), device, NULL);
    job_start(&grader->job);
    return grader;
}

static bool is_symptom(const struct finding *finding, const struct finding *simulated)
{
    return may_come_from_divergence(finding, simulated) || finding->kind == FINDING_MISMATCH ||
           finding->kind == FINDING_CRASH || finding->kind == FINDING_TIMEOUT ||
           (finding->kind == FINDING_OUT_OF_BOUNDS && !finding->place.line);
}

const struct grader_case *grader_first_failure(const struct grader *grader)
{
    const struct grader_case *simulation = &grader->cases[oclgrind_case(grader)];
    for (size_t i = 0; i < grader->done_count; i++) {
        const struct grader_case *one = &grader->cases[i];
        if (one->verdict == GRADE_FAILED)
            return simulation->verdict == GRADE_FAILED &&
                           is_symptom(&one->findings.items[0], &simulation->findings.items[0])
                       ? simulation
                       : one;
    }
    return NULL;
}

bool grader_passed(const struct grader *grader)
{
    return grader->done_count == grader->case_count && !grader_first_failure(grader);
}

bool grader_simulated_all_it_can(const struct grader *grader)
{
    return grader->simulated_count == grader->lesson->check_count && !grader->lacks_check;
}

bool grader_could_not_check(const struct grader *grader)
{
    return grader_passed(grader) &&
           grader->cases[oclgrind_case(grader) - 1].verdict == GRADE_SKIPPED;
}
