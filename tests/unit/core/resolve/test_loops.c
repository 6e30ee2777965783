#include "fixture.h"

#include "base/strbuf.h"
#include "core/plan/stop.h"

#define TWO_KERNELS                                                                                \
    "kernel void a(global int *x, int k) { x[get_global_id(0)] = k; }\n"                           \
    "kernel void b(global int *x, int k) { x[get_global_id(0)] = k; }\n"

static const struct plan *with_two_steps(struct fixture *fixture, const char *settings)
{
    fixture_resolve(fixture, TWO_KERNELS, "a.global=1");
    experiment_open_section(&fixture->experiment, SECTION_STEP, "b");
    struct strings assignments = strings_split(&fixture->pool, settings, ";");
    for (size_t i = 0; i < assignments.count; i++)
        assert_true(
            experiment_assign(&fixture->experiment, assignments.items[i], &fixture->findings));
    return fixture_resolve_again(fixture);
}

/* Appends each launch, as its step and its argument, and returns where the walk ended. */
static struct position trace(const struct plan *plan, struct strbuf *out)
{
    struct findings findings = {0};
    struct walk walk;
    walk_start(&walk, plan, NULL, NULL, &findings);
    for (enum walk_event event; (event = walk_next(&walk)) != WALK_END;) {
        assert_true(event == WALK_LAUNCH || event == WALK_ROUND_END);
        if (event == WALK_LAUNCH)
            strbuf_format(out, "%s%d ", walk.launch->section,
                          *(const int32_t *)walk.launch->bindings[1].bytes);
    }
    struct position end = walk.at;
    walk_free(&walk);
    findings_free(&findings);
    return end;
}

static void a_walk_that_stops_anywhere_and_goes_on_launches_what_c_loops_would(void **state)
{
    struct pool pool = {0};
    for (int choice = 0; choice < 4 * 4 * 3; choice++) {
        int times = choice % 4, limit = choice / 4 % 4, stride = 1 + choice / 16;
        struct strbuf expected = {0};
        for (int i = 0; i < times; i++) {
            for (int j = i; j < limit; j += stride)
                strbuf_format(&expected, "a%d ", 10 * i + j);
            strbuf_format(&expected, "b%d ", i);
        }
        struct plan plan = *with_two_steps(
            *state, pool_format(&pool,
                                "a.arg.k=10 * i + j; b.arg.k=i; in.steps=a; in.variable=j; "
                                "in.from=i; in.while=j < %d; in.next=j + %d; out.steps=in, b; "
                                "out.variable=i; out.times=%d",
                                limit, stride, times));
        assert_string_equal(fixture_findings(*state), "");
        for (unsigned stop = 0; stop < 3 * 2 * 6; stop++) {
            struct strbuf launched = {0};
            plan.start = (struct position){0};
            plan.stop = (struct stop){STOP_BEFORE_LAUNCH + stop % 3, stop / 3 % 2, 1 + stop / 6};
            plan.start = trace(&plan, &launched);
            plan.stop.kind = STOP_AT_END;
            trace(&plan, &launched);
            assert_string_equal(strbuf_text(&launched), strbuf_text(&expected));
            strbuf_free(&launched);
        }
        strbuf_free(&expected);
    }
    pool_free(&pool);
}

static void a_field_named_like_a_key_of_a_loop_stays_a_parameter(void **state)
{
    (void)state;
    struct findings findings = {0};
    struct experiment experiment = experiment_for_source("a.cl");
    assert_true(experiment_assign(&experiment, "p.steps=n", &findings));
    assert_true(experiment_assign(&experiment, "p.next=2", &findings));
    assert_string_equal(experiment_get(&experiment, PARAM_KEY("p.steps")), "n");
    assert_string_equal(experiment_get(&experiment, PARAM_KEY("p.next")), "2");
    experiment_free(&experiment);
}

UNIT_TESTS(FIXTURE_TEST(a_walk_that_stops_anywhere_and_goes_on_launches_what_c_loops_would),
           FIXTURE_TEST(a_field_named_like_a_key_of_a_loop_stays_a_parameter))
