#include "unit.h"

#include "engine/capture/doubles.h"

#include <float.h>
#include <math.h>

enum { COUNT = 64, KINDS = 8, ROUNDS = 50 };

static double sample(struct chance *chance, int kind, size_t i)
{
    double uniform = (double)(chance_bits(chance) >> 11) / 0x1p53;
    const double samples[KINDS] = {uniform,
                                   (double)i,
                                   1,
                                   0.1,
                                   (double)i / 255,
                                   floor(uniform * 256),
                                   sin((double)i),
                                   (uniform - 0.5) * 1e6};
    return samples[kind];
}

static void everyday_doubles_are_recognised(void **state)
{
    struct chance chance = {1};
    double values[COUNT];
    size_t example;
    (void)state;
    for (int round = 0; round < ROUNDS * KINDS; round++) {
        for (size_t i = 0; i < COUNT; i++)
            values[i] = sample(&chance, round % KINDS, i);
        if (!doubles_seem_to_fill(values, sizeof values, &example))
            fail_msg("kind %d was missed", round % KINDS);
        assert_true(values[example] != 0);
    }
}

/* Pairs too: complex numbers without a real part, and values beside a limit or an index. */
static void floats_are_not_taken_for_doubles(void **state)
{
    struct chance chance = {2};
    float values[COUNT];
    size_t example;
    (void)state;
    for (int round = 0; round < ROUNDS * KINDS * 5; round++) {
        int partner = round / KINDS % 5;
        for (size_t i = 0; i < COUNT; i++) {
            values[i] = (float)sample(&chance, round % KINDS, i);
            if (i % 2 == 0 && partner)
                values[i] = (float[]){0, FLT_MAX, NAN, FLT_TRUE_MIN * (float)i}[partner - 1];
        }
        if (doubles_seem_to_fill(values, sizeof values, &example))
            fail_msg("kind %d with partner %d was taken for doubles", round % KINDS, partner);
    }
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t garbage[COUNT];
        for (size_t i = 0; i < COUNT; i++)
            garbage[i] = chance_bits(&chance);
        assert_false(doubles_seem_to_fill(garbage, sizeof garbage, &example));
    }
}

UNIT_TESTS(POOL_TEST(everyday_doubles_are_recognised), POOL_TEST(floats_are_not_taken_for_doubles))
