/* On real drivers: the machine's first CPU device, and Oclgrind with the recorder. */
#include "unit.h"

#include "engine/jobs/checker.h"
#include "engine/jobs/debugger.h"
#include "engine/machine.h"
#include "engine/session/catalog.h"

#include <stdlib.h>

struct sitting {
    struct pool pool;
    struct scheduler scheduler;
    struct job_owner owner;
    struct runner *real;
    struct experiment experiment;
    struct debugger *debugger;
};

static int set_up(void **state)
{
    struct sitting *sitting = *state = xcalloc(1, sizeof *sitting);
    struct inventory *inventory = machine_open();
    const struct device *device = machine_first_cpu(inventory);
    sitting->owner = (struct job_owner){inventory, &sitting->scheduler};
    sitting->real = runner_create(sitting->owner, device, NULL);
    return 0;
}

static int tear_down(void **state)
{
    struct sitting *sitting = *state;
    job_free(JOB_OF(sitting->debugger));
    job_free(runner_job(sitting->real));
    machine_close(sitting->owner.inventory);
    experiment_free(&sitting->experiment);
    pool_free(&sitting->pool);
    free(sitting);
    return 0;
}

/* `kernel` may be NULL. */
static struct debugger *run_and_open(struct sitting *sitting, const char *file, const char *kernel,
                                     const char *settings)
{
    struct findings findings = {0};
    struct run_options options = run_options_default();
    assert_true(catalog_open(pool_format(&sitting->pool, "%s/debug/%s", TEST_DATA, file),
                             &sitting->experiment, &findings));
    if (kernel)
        experiment_choose_kernel(&sitting->experiment, kernel);
    assign_all(&sitting->experiment, settings);
    experiment_set(&sitting->experiment, DEFINE_KEY("NO_BARRIER"), "1"); /* for sum.cl */
    options.settings.passes = 0;
    runner_start(sitting->real, &sitting->experiment, &options);
    machine_await(runner_job(sitting->real));
    findings_free(&findings);
    return sitting->debugger = debugger_open(sitting->owner, sitting->real, &sitting->experiment);
}

static const struct finding *of_kind(const struct findings *findings, enum finding_kind kind)
{
    for (size_t i = 0; i < findings->count; i++) {
        if (findings->items[i].kind == kind)
            return &findings->items[i];
    }
    fail_msg("there is no finding of the kind %s", finding_kind_name(kind));
    return NULL;
}

/* Waits for the move, and returns the line that it led to. */
static unsigned arrive(const struct sitting *sitting)
{
    const struct debugger *debugger = sitting->debugger;
    machine_await(&debugger->job);
    if (findings_first_error(&debugger->job.findings))
        fail_msg("%s", findings_first_error(&debugger->job.findings)->message);
    return timeline_moment(debugger->timeline, debugger->spot.moment).place.line;
}

static unsigned open_finding(struct sitting *sitting, const struct findings *findings,
                             enum finding_kind kind)
{
    assert_true(debugger_can_show(of_kind(findings, kind)));
    debugger_go_to_finding(sitting->debugger, of_kind(findings, kind));
    return arrive(sitting);
}

static unsigned open_checked(struct sitting *sitting, enum finding_kind kind)
{
    struct checker *checker = checker_start(sitting->owner, sitting->real, &sitting->experiment);
    machine_await(&checker->job);
    unsigned line = open_finding(sitting, &checker->job.findings, kind);
    job_free(&checker->job);
    return line;
}

static const char *access_text(struct sitting *sitting, size_t event)
{
    assert_int_not_equal(event, NO_EVENT);
    return state_access_text(&sitting->pool, sitting->debugger->timeline, event);
}

static void an_overrun_on_the_device_opens_at_its_access(void **state)
{
    struct sitting *sitting = *state;
    struct debugger *debugger = run_and_open(sitting, "features.cl", "stencil",
                                             "global=64 local=4 n=64 in.count=64 out.count=64");
    open_finding(sitting, runner_attempt(sitting->real).findings, FINDING_OUT_OF_BOUNDS);
    assert_string_equal(access_text(sitting, debugger->spot.event),
                        "work-item 63 reads in[64], which is out of bounds, on line 65");
    debugger_go_to_group(debugger, debugger->launch, 3);
    assert_int_equal(arrive(sitting), 65);
    assert_string_equal(timeline_item_text(debugger->timeline, debugger->spot.item).text, "15");
}

static void a_checked_race_opens_with_both_accesses(void **state)
{
    struct sitting *sitting = *state;
    struct debugger *debugger =
        run_and_open(sitting, "sum.cl", NULL, "global=4 local=4 in.fill=i+1");
    assert_int_equal(open_checked(sitting, FINDING_RACE), 9);
    assert_string_equal(access_text(sitting, debugger->spot.event),
                        "work-item 0 reads 2 from tile[1] on line 9");
    assert_string_equal(access_text(sitting, debugger->spot.other_event),
                        "work-item 1 writes 6 to tile[1] on line 9");
    const struct timeline *same = debugger->timeline;
    debugger->spot = spot_at_moment(0, 3);
    assert_int_equal(open_finding(sitting, &debugger->recorded->findings, FINDING_RACE), 9);
    assert_ptr_equal(debugger->timeline, same);
}

static void a_value_that_was_never_set_opens_where_it_is_read(void **state)
{
    struct debugger *debugger = run_and_open(*state, "features.cl", "unset", "global=1");
    assert_int_equal(open_checked(*state, FINDING_UNINITIALIZED), 78);
    assert_contains(access_text(*state, debugger->spot.event), "reads sum, which is not set yet");
}

static void an_undefined_operation_opens_at_its_work_item(void **state)
{
    struct debugger *debugger =
        run_and_open(*state, "features.cl", "twice", "global=16 local=4 in.fill=(i==6)*2000000000");
    assert_int_equal(open_checked(*state, FINDING_UNDEFINED), 91);
    assert_string_equal(timeline_item_text(debugger->timeline, debugger->spot.item).text, "6");
}

static void a_mismatch_opens_at_its_write_and_leads_to_the_step_before(void **state)
{
    struct sitting *sitting = *state;
    struct debugger *debugger =
        run_and_open(sitting, "steps.ini", NULL, "out.expect=30*(i<8&&i!=5)");
    open_finding(sitting, runner_attempt(sitting->real).findings, FINDING_MISMATCH);
    assert_string_equal(access_text(sitting, debugger->spot.event),
                        "work-item 5 writes 30 to out[5] on line 97");
    struct why why = why_of_result(&sitting->pool, debugger->timeline, debugger->spot.cell);
    why = why_sources(&sitting->pool, debugger->timeline, &why).items[1];
    assert_true(debugger_can_follow(debugger, &why));
    debugger_follow(debugger, &why);
    arrive(sitting);
    assert_string_equal(access_text(sitting, debugger->spot.event),
                        "work-item 10 writes 20 to mid[10] on line 91");
}

static void a_move_that_fails_or_is_cancelled_keeps_the_timeline(void **state)
{
    struct sitting *sitting = *state;
    struct debugger *debugger = run_and_open(sitting, "steps.ini", NULL, "");
    struct launch_id first = {0};
    debugger_go_to_item(debugger, first, (size_t[]){5, 0, 0});
    arrive(sitting);
    uint64_t serial = debugger->serial;
    debugger_go_to_item(debugger, first, (size_t[]){16, 0, 0});
    machine_await(&debugger->job);
    assert_true(
        finding_is(findings_first_error(&debugger->job.findings), "input-item-outside-range"));
    debugger_go_to_group(debugger, first, 3);
    for (int turn = 0; turn < 3; turn++)
        loop_step(sitting->owner.inventory->loop);
    assert_true(job_cancel(&debugger->job));
    assert_int_equal(debugger->serial, serial);
    assert_int_equal(debugger->group, 1);
    debugger_go_to_group(debugger, (struct launch_id){1, 0}, 1);
    assert_int_equal(arrive(sitting), 94);
}

/* "line:work-items" for each line of the kernel itself. */
static const char *lines_of(struct sitting *sitting)
{
    struct strbuf text = {0};
    debugger_go_to_group(sitting->debugger, (struct launch_id){0}, 0);
    arrive(sitting);
    const struct timeline *timeline = sitting->debugger->timeline;
    for (size_t at = 0, last = NO_MOMENT; at != last;
         last = at, at = timeline_step(timeline, at, STEP_OVER, FORWARDS, ANY_ITEM)) {
        struct moment moment = timeline_moment(timeline, at);
        strbuf_format(&text, "%s%u:", at ? " " : "", moment.place.line);
        for (size_t i = 0; i < moment.active_count; i++)
            strbuf_format(&text, "%zu", timeline_active_item(timeline, at, i));
    }
    return strbuf_finish(&text, &sitting->pool);
}

static void work_items_part_and_meet_again_at_break_and_continue(void **state)
{
    run_and_open(*state, "features.cl", "calls", "global=4 local=4");
    assert_string_equal(
        lines_of(*state),
        "8:0123 10:0123 11:0123 12:0123 14:0123 16:0123 11:0123 12:0123 13:0123 11:0123 12:0123 "
        "14:0123 15:01 16:23 11:23 12:23 14:23 15:2 16:3 11:3 12:3 14:3 15:3 18:0123 19:0123");
}

static void work_items_part_and_meet_again_at_while_switch_and_return(void **state)
{
    struct sitting *sitting = *state;
    run_and_open(sitting, "features.cl", "flow", "global=4 local=4");
    assert_string_equal(
        lines_of(sitting),
        "106:0123 108:0123 109:0123 110:123 109:123 110:23 109:23 110:3 109:3 111:0123 113:0 114:0 "
        "116:1 118:123 120:0123 121:3 123:012 124:012 125:012 126:012 127:0123");
}

static void a_return_from_nested_loops_stays_in_its_round(void **state)
{
    run_and_open(*state, "features.cl", "search", "global=3 local=3");
    assert_string_equal(lines_of(*state),
                        "129:012 131:012 132:012 133:012 134:012 135:0 136:0 133:12 134:12 135:1 "
                        "136:1 133:2 132:2 133:2 134:2 135:2 136:2 139:012");
}

#define DEBUGGER_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

UNIT_TESTS(DEBUGGER_TEST(a_return_from_nested_loops_stays_in_its_round),
           DEBUGGER_TEST(work_items_part_and_meet_again_at_break_and_continue),
           DEBUGGER_TEST(work_items_part_and_meet_again_at_while_switch_and_return),
           DEBUGGER_TEST(an_overrun_on_the_device_opens_at_its_access),
           DEBUGGER_TEST(a_checked_race_opens_with_both_accesses),
           DEBUGGER_TEST(a_value_that_was_never_set_opens_where_it_is_read),
           DEBUGGER_TEST(an_undefined_operation_opens_at_its_work_item),
           DEBUGGER_TEST(a_mismatch_opens_at_its_write_and_leads_to_the_step_before),
           DEBUGGER_TEST(a_move_that_fails_or_is_cancelled_keeps_the_timeline))
