#include "unit.h"

#include "core/plan/peaks.h"

static struct peaks with(enum peak peak, double value, double spread)
{
    struct peaks peaks = {0};
    peaks.figures[peak] = (struct peak_figure){value, spread};
    return peaks;
}

static struct peak_change change(enum peak peak, double now, double before, double spread)
{
    struct peaks new = with(peak, now, spread);
    struct peaks old = with(peak, before, 0);
    return peak_change(peak, &new, &old);
}

static void a_change_is_clear_beyond_both_spreads_and_a_longer_time_is_slower(void **state)
{
    (void)state;
    assert_false(change(PEAK_FP32, 98, 100, 0.001).is_clear);
    assert_false(change(PEAK_FP32, 85, 100, 0.1).is_clear);
    assert_true(change(PEAK_FP32, 85, 100, 0.05).is_clear);
    assert_true(change(PEAK_FP32, 40, 100, 3).is_clear);
    assert_false(change(PEAK_FP32, 85, 0, 0.05).is_clear);
    assert_string_equal(peak_change_text(change(PEAK_FP32, 85, 100, 0)).text, "15% slower");
    assert_string_equal(peak_change_text(change(PEAK_LAUNCH, 30, 10, 0)).text, "3.00× slower");
}

static bool stands_out(double own_value, const double *values, size_t count)
{
    struct peaks own = with(PEAK_MEMORY, own_value, 0.01);
    struct peaks twins[8];
    const struct peaks *pointers[8] = {0};
    for (size_t i = 0; i < count; i++) {
        twins[i] = with(PEAK_MEMORY, values[i], 0.01);
        pointers[i] = &twins[i];
    }
    return peak_beside_twins(PEAK_MEMORY, &own, pointers, count).is_clear;
}

static void a_twin_stands_out_only_beyond_a_tenth_and_the_scatter_of_the_others(void **state)
{
    (void)state;
    assert_true(stands_out(80, (double[]){100}, 1));
    assert_false(stands_out(93, (double[]){100}, 1));
    assert_false(stands_out(80, (double[]){0}, 1));
    assert_false(stands_out(80, NULL, 0));
    assert_false(stands_out(61, (double[]){87, 61}, 2));
    assert_false(stands_out(174, (double[]){207, 124}, 2));
    assert_true(stands_out(124, (double[]){207, 174}, 2));
    assert_false(stands_out(100, (double[]){101, 99, 100, 500, 20}, 5));
    assert_true(stands_out(80, (double[]){101, 99, 100, 500, 20}, 5));
    assert_false(stands_out(80, (double[]){70, 85, 100, 115, 130}, 5));
}

UNIT_TESTS(cmocka_unit_test(a_change_is_clear_beyond_both_spreads_and_a_longer_time_is_slower),
           cmocka_unit_test(a_twin_stands_out_only_beyond_a_tenth_and_the_scatter_of_the_others))
