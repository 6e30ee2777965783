#include "fixture.h"

#define MATMUL                                                                                     \
    "kernel void mul(global const float *A, global const float *B, global float *C, int M, int N," \
    "                int K)"                                                                       \
    "{ int c = get_global_id(0), r = get_global_id(1); if (r >= M || c >= N) return; float s = 0;" \
    "  for (int k = 0; k < K; k++) s += A[r * K + k] * B[k * N + c];"                              \
    "  C[r * N + c] = s; }"

/* "GLOBAL/LOCAL a[SHAPE] n=VALUE" */
static const char *sizes(struct fixture *fixture, const struct plan *plan)
{
    struct pool *pool = &fixture->pool;
    const struct ndrange *range = &plan->steps[0].range;
    const char *text = pool_format(pool, "%s/%s", shape_text(&range->global).text,
                                   range->local.rank ? shape_text(&range->local).text : "auto");
    for (size_t i = 0; i < plan->buffer_count; i++)
        text = pool_format(pool, "%s %s[%s]", text, plan->buffers[i].name,
                           shape_text(&plan->buffers[i].shape).text);
    for (size_t i = 0; i < plan->param_count; i++)
        text = pool_format(pool, "%s %s=%s", text, plan->params[i].name,
                           plan_param_text(pool, &plan->params[i]));
    assert_string_equal(fixture_findings(fixture), "");
    return text;
}

#define assert_sizes(source, settings, expected)                                                   \
    assert_string_equal(sizes(*state, fixture_resolve(*state, source, settings)), expected)

static void with_nothing_set_the_guesses_fit_each_other(void **state)
{
    assert_sizes(ADD, "", "256/auto a[256] out[256] k=1 n=256");
    assert_sizes(GRID, "", "32×32/auto out[32×32] width=32 height=32");
    assert_sizes(SUM, "", "256/64 in[256] total[1] tile[128]");
}

static void guesses_follow_a_size_a_buffer_or_a_range_that_is_set(void **state)
{
    static const char *const settings[] = {"n=24", "a.count=24", "add.global=24"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        assert_sizes(ADD, settings[i], "24/auto a[24] out[24] k=1 n=24");
    assert_sizes(ADD, "a.values=1, 2, 3", "3/auto a[3] out[3] k=1 n=3");
    assert_sizes(GRID, "out.file=six-by-four.csv", "6×4/auto out[6×4] width=6 height=4");
    assert_sizes(GRID, "width=10; height=3", "10×3/auto out[10×3] width=10 height=3");
}

static void the_smallest_indexed_buffer_limits_the_range(void **state)
{
    assert_sizes(ADD, "a.count=50; out.count=20", "20/auto a[50] out[20] k=1 n=20");
}

static void matrices_that_are_not_square_give_each_size(void **state)
{
    assert_sizes(MATMUL, "A.shape=5, 3; B.shape=7, 5", "7×3/auto A[5×3] B[7×5] C[7×3] M=3 N=7 K=5");
    assert_sizes(MATMUL, "A.shape=5, 3; B.count=35", "7×3/auto A[5×3] B[7×5] C[7×3] M=3 N=7 K=5");
}

static void a_guarded_range_is_rounded_up_to_whole_groups(void **state)
{
    assert_sizes(ADD, "n=100; add.local=64", "128/64 a[100] out[100] k=1 n=100");
}

static void a_guessed_local_size_divides_the_range(void **state)
{
    assert_sizes(SUM, "in.count=48", "48/16 in[48] total[1] tile[32]");
}

static void a_required_group_size_is_the_guess(void **state)
{
    struct fixture *fixture = *state;
    fixture_resolve(fixture, ADD, "");
    memcpy(fixture->program.kernels[0].required_group, (size_t[]){48, 1, 1}, 3 * sizeof(size_t));
    assert_string_equal(sizes(fixture, fixture_resolve_again(fixture)),
                        "288/48 a[288] out[288] k=1 n=288");
}

static void a_setting_may_use_a_parameter_that_is_guessed(void **state)
{
    assert_sizes(ADD, "out.count=2 * n", "256/auto a[256] out[512] k=1 n=256");
}

static void a_guessed_buffer_grows_by_whole_rows_and_a_set_one_does_not(void **state)
{
    struct fixture *fixture = *state;
    static const char *const cases[][2] = {{"", "out[32×33]"}, {"out.shape=32, 32", "out[32×32]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fixture_resolve(fixture, GRID, cases[i][0]);
        fixture->input.growths = &(struct growth){"out", 1025};
        fixture->input.growth_count = 1;
        assert_contains(sizes(fixture, fixture_resolve_again(fixture)), cases[i][1]);
    }
}

static void inputs_get_numbers_and_outputs_start_as_zeros(void **state)
{
    const struct plan *plan = fixture_resolve(*state, ADD, "");
    assert_string_equal(plan_buffer(plan, "a")->fills[0].text, "1 + i % 10");
    assert_true(plan_buffer_starts_as_zeros(plan_buffer(plan, "out")));
    plan = fixture_resolve(*state, SUM, "");
    assert_string_equal(plan_buffer(plan, "in")->fills[0].text, "i");
    assert_true(plan_buffer_starts_as_zeros(plan_buffer(plan, "total")));
}

UNIT_TESTS(FIXTURE_TEST(with_nothing_set_the_guesses_fit_each_other),
           FIXTURE_TEST(guesses_follow_a_size_a_buffer_or_a_range_that_is_set),
           FIXTURE_TEST(the_smallest_indexed_buffer_limits_the_range),
           FIXTURE_TEST(matrices_that_are_not_square_give_each_size),
           FIXTURE_TEST(a_guarded_range_is_rounded_up_to_whole_groups),
           FIXTURE_TEST(a_guessed_local_size_divides_the_range),
           FIXTURE_TEST(a_required_group_size_is_the_guess),
           FIXTURE_TEST(a_setting_may_use_a_parameter_that_is_guessed),
           FIXTURE_TEST(a_guessed_buffer_grows_by_whole_rows_and_a_set_one_does_not),
           FIXTURE_TEST(inputs_get_numbers_and_outputs_start_as_zeros))
