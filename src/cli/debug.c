#include "cli/debug_report.h"

#include <inttypes.h>
#include <string.h>

#define FIRST_TIMEOUT (2 * SECOND)

/* What the options ask for. */
struct question {
    const char *item, *element; /* one is NULL */
    size_t id[3];
    struct launch_id launch;
    bool names_launch;
    const struct plan_buffer *buffer;
    size_t index;
};

static bool read_item(struct console *console, struct question *question)
{
    const char *text = question->item;
    struct strings ids = expr_split(&console->pool, text);
    struct number id;
    size_t count = 0;
    while (count < MIN(ids.count, 3) && number_parse(ids.items[count], &id) &&
           id.kind == NUMBER_INTEGER && id.integer >= 0)
        question->id[count++] = (size_t)id.integer;
    return count == ids.count ||
           findings_input_error(&console->findings, "input-bad-item", NOWHERE,
                                "--item takes a work-item's global id, such as 3 or 3,1, not '%s'",
                                text);
}

static bool refuse_element_text(struct console *console, const char *text)
{
    findings_input_error(&console->findings, "input-bad-element", NOWHERE,
                         "--element takes a buffer and an index, such as 'out[5]', not '%s'", text);
    findings_fix(&console->findings, "for a buffer with rows, 'out[row][column]' works too");
    return false;
}

static bool read_question(struct console *console, struct question *question)
{
    const struct options *options = console->options;
    *question =
        (struct question){options_get(options, OPTION_ITEM), options_get(options, OPTION_ELEMENT)};
    if (question->item && question->element)
        return findings_input_error(&console->findings, "input-options-conflict", NOWHERE,
                                    "--item and --element cannot be used together: the element "
                                    "decides the work-item");
    if (question->item)
        return read_item(console, question);
    if (question->element)
        return strchr(question->element, '[') || refuse_element_text(console, question->element);
    findings_input_error(&console->findings, "input-missing-argument", NOWHERE,
                         "debug needs a work-item or an element to look at");
    findings_fix(&console->findings, "add --item 0, or --element 'out[0]'");
    return false;
}

static bool find_launch(struct console *console, const struct plan *plan, struct question *question)
{
    const struct stop_request *stop = &console->options->run.stop;
    const char *name = options_get(console->options, OPTION_STEP);
    bool has_number = options_get(console->options, OPTION_STEP_LAUNCH);
    if (name && *stop->step.text && !str_equal(name, stop->step.text))
        return findings_input_error(&console->findings, "input-options-conflict", NOWHERE,
                                    "--step and --launch name two different steps");
    name = name ? name : *stop->step.text ? stop->step.text : NULL;
    struct strings names = {0};
    for (size_t i = 0; i < plan->step_count; i++)
        strings_add(&console->pool, &names, plan_step_name(&plan->steps[i]));
    question->names_launch = name || has_number;
    question->launch = (struct launch_id){name ? strings_find(&names, name) : 0,
                                          has_number ? stop->number - 1 : 0};
    if (question->launch.step == names.count) {
        findings_input_error(&console->findings, "input-unknown-step", NOWHERE,
                             "there is no step named '%s'", name);
        findings_suggest(&console->findings, strings_suggest(&console->pool, &names, name));
        return false;
    }
    return !question->launch.launch || plan->steps[question->launch.step].loop ||
           findings_input_error(&console->findings, "input-launch-not-reached", NOWHERE,
                                "'%s' is in no loop, so it has only one launch",
                                names.items[question->launch.step]);
}

static bool find_buffer(struct console *console, const struct plan *plan, const char *name,
                        struct question *question)
{
    struct strings names = plan_buffer_names(&console->pool, plan);
    question->buffer = plan_buffer(plan, name);
    if (question->buffer && plan_buffer_has_contents(question->buffer))
        return true;
    if (question->buffer) {
        findings_input_error(&console->findings, "input-buffer-not-readable", NOWHERE,
                             "--element: '%s' is %s, so it is not in the result", name,
                             question->buffer->count ? "__local memory" : "a NULL buffer");
        findings_fix(&console->findings, "--item shows what one work-item reads and writes there");
        return false;
    }
    findings_input_error(&console->findings, "input-unknown-buffer", NOWHERE,
                         "--element: there is no buffer named '%s'", name);
    findings_suggest(&console->findings, strings_suggest(&console->pool, &names, name));
    return false;
}

/* One subscript of several counts along an axis, and a single one through the whole buffer. */
static bool add_subscript(struct console *console, const struct plan *plan, const char *text,
                          size_t extent, const char *unit, struct question *question)
{
    struct expr_scope scope = plan_scope(&console->pool, plan, NULL);
    struct expr_error error;
    struct number value;
    scope.per_element = false;
    if (!expr_value(text, &scope, &value, &error)) {
        findings_input_error(&console->findings, "input-bad-element", NOWHERE, "--element %s: %s",
                             question->element, error.message);
        findings_suggest(&console->findings, *error.fix ? error.fix : NULL);
        return false;
    }
    if (!number_make_whole(&value))
        return findings_input_error(&console->findings, "input-bad-element", NOWHERE,
                                    "--element %s: an index must be a whole number",
                                    question->element);
    question->index = question->index * extent + (size_t)value.bits;
    if (value.bits < extent)
        return true;
    findings_input_error(&console->findings, "input-element-outside-buffer", NOWHERE,
                         "%s does not exist: '%s' has %zu %s%s", question->element,
                         question->buffer->name, extent, unit, plural(extent));
    findings_fix(&console->findings, "they are numbered from 0 to %zu", extent - 1);
    return false;
}

static bool find_element(struct console *console, const struct plan *plan,
                         struct question *question)
{
    static const char *const units[] = {"column", "row", "slice"};
    const char *at = str_skip_blanks(question->element);
    const char *name = pool_slice(&console->pool, at, str_name_length(at));
    struct strings subscripts = {0};
    for (at = str_skip_blanks(at + strlen(name)); *at == '[' && strchr(at, ']');
         at = str_skip_blanks(strchr(at, ']') + 1))
        strings_add(&console->pool, &subscripts,
                    pool_slice(&console->pool, at + 1, strcspn(at + 1, "]")));
    if (*at || !*name || !subscripts.count)
        return refuse_element_text(console, question->element);
    if (!find_buffer(console, plan, name, question))
        return false;
    const struct shape *shape = &question->buffer->shape;
    if (subscripts.count == 1)
        return add_subscript(console, plan, subscripts.items[0], question->buffer->count, "element",
                             question);
    if (subscripts.count != shape->rank || shape->rank > COUNT_OF(units))
        return findings_input_error(&console->findings, "input-bad-element", NOWHERE,
                                    "--element %s has %zu indexes, but the shape of '%s' is %s",
                                    question->element, subscripts.count, name,
                                    shape_text(shape).text);
    for (size_t i = 0, axis = shape->rank - 1; i < subscripts.count; i++, axis--) {
        if (!add_subscript(console, plan, subscripts.items[i], shape->extent[axis], units[axis],
                           question))
            return false;
    }
    return true;
}

static bool go_to_answer(struct console *console, struct debugger *debugger,
                         const struct outcome *outcome, struct question *question)
{
    const struct plan *plan = debugger->plan;
    if (!plan->step_count || (question->element && !find_element(console, plan, question)))
        return false;
    /* Of a step in a loop, an element's last write is wanted, and a work-item's first launch. */
    if (question->element && question->names_launch && outcome && outcome->result.work &&
        !options_get(console->options, OPTION_STEP_LAUNCH))
        question->launch.launch = MAX(outcome->result.work[question->launch.step].launches, 1) - 1;
    if (question->item)
        debugger_go_to_item(debugger, question->launch, question->id);
    else
        debugger_go_to_cell(debugger, (size_t)(question->buffer - plan->buffers), question->index,
                            question->names_launch ? &question->launch : NULL);
    bool is_done = console_await_job(console, &debugger->job);
    console->lacks_device |= debugger->is_missing;
    return is_done && debugger->timeline;
}

static void print_heading(struct console *console, const struct debug_subject *subject,
                          const struct question *question)
{
    const struct recording *recording = &subject->recorded->recording;
    const struct recorded_group *group = &recording->groups[0];
    struct shape grid = groups_grid(&recording->range.global, &recording->range.local);
    struct shape size = {grid.rank, {group->size[0], group->size[1], group->size[2]}};
    console_print(stdout, "Work-item %s of %s: local id %s in work-group %s\n",
                  timeline_item_text(subject->timeline, subject->item).text,
                  debug_launch_text(&console->pool, subject->plan, subject->launch),
                  groups_id_text(&size, subject->item).text,
                  groups_id_text(&grid, group->number).text);
    if (question->item && !question->names_launch && subject->plan->step_count > 1)
        console_print(stdout, "This is the first of %zu steps. --step chooses another.\n",
                      subject->plan->step_count);
}

/* What `run` gave for the element, if the question is about the final result. After an access out
 * of bounds there is none: the run has stopped early. */
static void print_result(struct console *console, const struct outcome *outcome,
                         const struct question *question)
{
    const struct plan_buffer *buffer = outcome && !question->names_launch
                                           ? plan_buffer(&outcome->plan, question->buffer->name)
                                           : NULL;
    if (!buffer || question->index >= buffer->count || outcome->result.out_of_bounds_count)
        return;
    struct pool *pool = &console->pool;
    struct contents_view view = contents_view(buffer, outcome->memory.bytes);
    console_print(stdout, "On the device, %s is %s",
                  contents_element_name(pool, buffer, question->index),
                  type_element_text(pool, &buffer->type, view.after, question->index));
    if (plan_buffer_has_expect(buffer) && contents_element_mismatch(&view, question->index))
        console_print(stdout, ", but %s is expected",
                      contents_expected_text(pool, &view, question->index));
    console_print(stdout, ".\n");
}

static json_t *subject_json(const struct debug_subject *subject, const struct device *device)
{
    const struct recording *recording = &subject->recorded->recording;
    struct shape grid = groups_grid(&recording->range.global, &recording->range.local);
    size_t group[3];
    groups_id(&grid, recording->groups[0].number, group);
    return json_pack("{so so so so so sb}", "device", json_device(device), "step",
                     json_text(plan_step_name(&subject->plan->steps[subject->launch.step])),
                     "launch", json_count(subject->launch.launch + 1), "item",
                     debug_item_json(subject->timeline, subject->item), "group",
                     json_sizes(group, grid.rank), "complete", !timeline_is_cut(subject->timeline));
}

static void answer(struct console *console, struct debugger *debugger, const struct runner *runner,
                   const struct question *question)
{
    struct debug_subject subject = {debugger->timeline,  debugger->recorded, debugger->launch,
                                    debugger->spot.item, debugger->plan,     runner_source(runner)};
    debugger->timeline = NULL;
    debugger->recorded = NULL;
    findings_merge(&console->findings, &subject.recorded->findings);
    findings_merge(&console->findings, &debugger->notes);
    findings_sort(&console->findings);
    struct why_node *why = question->element && debugger->spot.event != NO_EVENT
                               ? debug_why_grow(console, debugger, &subject, debugger->spot)
                               : NULL;
    json_t *root = subject_json(&subject, runner_device(runner));
    json_object_set_new(root, "ok", json_boolean(!findings_first_error(&console->findings)));
    if (question->element && console->json)
        json_object_set_new(root, "why", why ? debug_why_json(why) : json_null());
    bool reports = console_finish_waiting(console);
    if (reports && console->json) {
        debug_print_json(console, &subject, json_incref(root));
    } else if (reports) {
        print_heading(console, &subject, question);
        console_print(stdout, "\n");
        debug_print_events(&subject);
        if (why) {
            console_print(stdout, "\n");
            print_result(console, runner_attempt(runner).outcome, question);
            console_print(stdout, "Why, in the simulator:\n\n");
            debug_why_print(why);
        }
        console_print(stdout, "\n");
        console_print_findings(stderr, &console->findings);
    }
    json_decref(root);
    timeline_free(subject.timeline);
    recorded_free(subject.recorded);
}

/* The run comes first, so that the sizes and findings are those of `run`. It ends with the launch
 * that is asked about, if that is known. False if there is nothing to record. */
static bool run_up_to_question(struct console *console, struct runner *runner,
                               struct question *question, int64_t timeout)
{
    struct run_options options = console->options->run;
    options.build_only = true;
    options.timeout = timeout;
    options.settings.passes = 0;
    options.stop = (struct stop_request){0};
    runner_start(runner, &console->experiment, &options);
    bool is_built = console_await_job(console, runner_job(runner));
    console->lacks_device = runner_attempt(runner).lacks_device;
    if (!is_built || runner_attempt(runner).error)
        return false;
    struct findings ignored = {0}; /* the run finds them again */
    struct plan plan = runner_resolve(runner, &console->experiment, &ignored);
    bool is_planned = plan.step_count && !findings_first_error(&ignored);
    bool is_found = !is_planned || find_launch(console, &plan, question);
    if (is_planned && is_found &&
        (question->item || options_get(console->options, OPTION_STEP_LAUNCH)) &&
        (plan.loop_count || question->launch.step + 1 < plan.step_count))
        options.stop = (struct stop_request){
            STOP_AFTER_LAUNCH,
            label_format("%s", plan_step_name(&plan.steps[question->launch.step])),
            question->launch.launch + 1};
    plan_free(&plan);
    findings_free(&ignored);
    if (!is_found)
        return false;
    options.build_only = false;
    runner_start(runner, &console->experiment, &options);
    bool has_run = console_await_job(console, runner_job(runner));
    struct attempt run = runner_attempt(runner);
    console->lacks_device = run.lacks_device;
    return has_run && run.has_launched && !findings_has_input_error(run.findings);
}

static bool has_timed_out(const struct findings *findings)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].kind == FINDING_TIMEOUT &&
            findings->items[i].severity == SEVERITY_ERROR)
            return true;
    }
    return false;
}

enum debug_result { DEBUG_ANSWERED, DEBUG_FAILED, DEBUG_NEEDS_MORE_TIME };

static enum debug_result debug_within(struct console *console, const struct device *device,
                                      struct question question, int64_t timeout)
{
    struct runner *runner = runner_create(console_job_owner(console), device, NULL);
    struct debugger *debugger =
        run_up_to_question(console, runner, &question, timeout)
            ? debugger_open(console_job_owner(console), runner, &console->experiment)
            : NULL;
    enum debug_result result =
        debugger && go_to_answer(console, debugger, runner_attempt(runner).outcome, &question)
            ? DEBUG_ANSWERED
            : DEBUG_FAILED;
    bool shows_hang = result == DEBUG_ANSWERED && (timeline_diverges(debugger->timeline) ||
                                                   timeline_is_cut(debugger->timeline));
    if (timeout < console->options->run.timeout && has_timed_out(&console->findings) &&
        !console->interrupted_by && !shows_hang)
        result = DEBUG_NEEDS_MORE_TIME;
    if (result == DEBUG_ANSWERED)
        answer(console, debugger, runner, &question);
    job_free(JOB_OF(debugger));
    job_free(runner_job(runner));
    return result;
}

/* Kernels that hang are often debugged, so the device gets little time at first. */
static bool debug_on(struct console *console, const struct device *device,
                     const struct question *question)
{
    int64_t timeout = console->options->run.timeout;
    struct findings before = {0};
    findings_merge(&before, &console->findings);
    enum debug_result result = debug_within(
        console, device, *question,
        options_get(console->options, OPTION_TIMEOUT) ? timeout : MIN(timeout, FIRST_TIMEOUT));
    if (result == DEBUG_NEEDS_MORE_TIME) {
        findings_free(&console->findings);
        findings_merge(&console->findings, &before);
        result = debug_within(console, device, *question, timeout);
    }
    findings_free(&before);
    return result == DEBUG_ANSWERED;
}

int cli_debug(const struct options *options)
{
    struct console console;
    struct question question;
    console_open(&console, options);
    bool is_asked = read_question(&console, &question) &&
                    console_wants_one_device(&console, "debug takes its inputs from one device") &&
                    console_open_experiment(&console);
    console.lacks_device = is_asked && !recorder_is_installed(&console.findings);
    const struct device *device =
        is_asked && !console.lacks_device ? console_choose_device(&console) : NULL;
    if (!(device && debug_on(&console, device, &question)) && !console.interrupted_by) {
        findings_sort(&console.findings);
        console_print_failure(options, &console.findings);
    }
    return console_close(&console, console_exit_code(&console));
}
