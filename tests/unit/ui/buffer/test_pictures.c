/* What pictures are computed from: layouts, reductions, tallies and colours. */

#include "unit.h"

#include "core/downsample/downsample_cache.h"
#include "ui/terminal/colours.h"

#include <math.h>
#include <stdlib.h>

struct sample {
    struct pool *pool;
    struct plan_buffer buffer;
    struct formula expect;
    float *before, *after, *expected;
    struct series series;
};

static struct sample *sample_make(struct pool *pool, struct shape shape)
{
    struct sample *sample = pool_alloc(pool, 1, sizeof *sample);
    size_t count = shape_count(&shape);
    *sample = (struct sample){pool, .expect = {"given"}};
    sample->buffer = (struct plan_buffer){.name = "b",
                                          .type = type_vector(sample->pool, SCALAR_FLOAT, 1),
                                          .shape = shape,
                                          .count = count,
                                          .expects = &sample->expect};
    sample->before = pool_alloc(sample->pool, count, sizeof(float));
    sample->after = pool_alloc(sample->pool, count, sizeof(float));
    sample->expected = pool_alloc(sample->pool, count, sizeof(float));
    sample->series =
        (struct series){{&sample->buffer, sample->before, sample->after, sample->expected, 1, NULL},
                        sample->after,
                        .tells_changes = true,
                        .tells_mismatches = true};
    return sample;
}

static struct shape any_shape(struct chance *chance)
{
    return (struct shape){
        3,
        {1 + chance_below(chance, 300), 1 + chance_below(chance, 20), 1 + chance_below(chance, 6)}};
}

static void sample_scatter(struct sample *sample, struct chance *chance)
{
    for (size_t i = 0; i < sample->buffer.count; i++) {
        size_t luck = chance_below(chance, 400);
        float value = luck == 0   ? NAN
                      : luck == 1 ? -INFINITY
                                  : (float)chance_below(chance, 200) - 100;
        sample->after[i] = sample->expected[i] = sample->before[i] = value;
        sample->expected[i] += (float)(luck == 2);
        sample->before[i] += (float)(luck > 390);
    }
}

static unsigned traits_of(const struct sample *sample, size_t i)
{
    if (!isfinite(sample->after[i]))
        return isnan(sample->after[i]) ? TRAIT_NAN : TRAIT_INFINITE;
    return TRAIT_FINITE | (sample->after[i] != sample->before[i] ? TRAIT_CHANGED : 0) |
           (sample->after[i] != sample->expected[i] ? TRAIT_MISMATCH : 0);
}

static struct grid whole_grid(const struct sample *sample, size_t columns, size_t rows)
{
    struct slice_layout slices = slice_layout_of_shape(&sample->buffer.shape);
    return (struct grid){slices,
                         {0, slices.width, MIN(columns, slices.width)},
                         {0, slices.height, MIN(rows, slices.height)}};
}

static void each_element_has_one_spot_in_a_mosaic(void **state)
{
    struct chance chance = {21};
    (void)state;
    for (int round = 0; round < 60; round++) {
        struct shape shape = any_shape(&chance);
        struct slice_layout slices =
            round % 3 ? slice_layout_of_shape(&shape)
                      : slice_layout_of_rows(shape_count(&shape), 1 + chance_below(&chance, 90));
        size_t found = 0;
        for (size_t i = 0; i < (slices.width + 1) * (slices.height + 1); i++) {
            struct spot spot = {i % (slices.width + 1), i / (slices.width + 1)};
            size_t element = slice_layout_element(&slices, spot, NULL);
            struct spot back = element == NO_ELEMENT ? spot : slice_layout_spot(&slices, element);
            assert_true(back.x == spot.x && back.y == spot.y);
            found += element != NO_ELEMENT;
        }
        assert_int_equal(found, shape_count(&shape));
    }
}

static void assert_bins_exact(struct sample *sample, const struct reduction *reduction)
{
    const struct grid *grid = &reduction->grid;
    size_t count = grid->across.bins * grid->down.bins;
    struct bin *wanted = pool_alloc(sample->pool, count, sizeof *wanted);
    size_t *finite = pool_alloc(sample->pool, count, sizeof *finite);
    for (size_t i = 0; i < sample->buffer.count; i++) {
        struct spot spot = slice_layout_spot(&grid->slices, i);
        size_t at = axis_bins_bin(&grid->down, spot.y) * grid->across.bins +
                    axis_bins_bin(&grid->across, spot.x);
        double value = sample->after[i];
        wanted[at].traits |= traits_of(sample, i);
        if (!isfinite(value))
            continue;
        wanted[at].min = finite[at] ? fmin(wanted[at].min, value) : value;
        wanted[at].max = finite[at]++ ? fmax(wanted[at].max, value) : value;
        wanted[at].mean += value;
    }
    for (size_t at = 0; at < count; at++) {
        const struct bin *bin = &reduction->bins[at];
        assert_int_equal(bin->traits, wanted[at].traits);
        if (bin->traits & TRAITS_ALARMING)
            assert_true(traits_of(sample, bin->alarm_at) & TRAITS_ALARMING);
        if (!finite[at])
            continue;
        assert_true(bin->min == wanted[at].min && bin->min == sample->after[bin->min_at]);
        assert_true(bin->max == wanted[at].max && bin->max == sample->after[bin->max_at]);
        assert_true(bin->mean == wanted[at].mean / (double)finite[at]);
    }
}

static void a_reduction_is_exact_however_its_work_is_cut_up(void **state)
{
    struct chance chance = {22};
    struct reduction reduction = {0};
    for (int round = 0; round < 100; round++) {
        struct sample *sample = sample_make(*state, any_shape(&chance));
        sample_scatter(sample, &chance);
        struct grid grid =
            whole_grid(sample, 1 + chance_below(&chance, 40), 1 + chance_below(&chance, 20));
        reduction_start(&reduction, &sample->series, &grid);
        while (!reduction_advance(&reduction, 1 + chance_below(&chance, 2000)))
            assert_true(reduction_progress(&reduction) < 1);
        assert_bins_exact(sample, &reduction);
    }
    reduction_free(&reduction);
}

static void an_outlier_shows_in_place_of_the_mean_but_an_edge_does_not(void **state)
{
    struct reduction reduction = {0};
    size_t element;
    struct sample *sample = sample_make(*state, (struct shape){2, {100, 100, 1}});
    for (size_t i = 0; i < sample->buffer.count; i++)
        sample->after[i] = i % 100 < 52 ? 0 : 10;
    sample->after[2323] = 10;
    sample->after[7777] = 0;
    struct grid grid = whole_grid(sample, 10, 10);
    reduction_start(&reduction, &sample->series, &grid);
    assert_true(reduction_advance(&reduction, SIZE_MAX));
    assert_true(reduction_value(&reduction, 2, 2, 2, &element) == 10 && element == 2323);
    assert_true(reduction_value(&reduction, 7, 7, 2, &element) == 0 && element == 7777);
    assert_true(reduction_value(&reduction, 5, 4, 2, &element) == 8 && element == NO_ELEMENT);
    reduction_free(&reduction);
}

static void cells_of_groups_that_have_not_run_are_as_before(void **state)
{
    static const uint32_t owners[] = {1, 1, 1, 2, 3, 3, OWNER_NONE, OWNER_NONE, OWNER_SEVERAL, 3};
    static const struct {
        uint32_t owner;
        double mean;
    } wanted[] = {{1, 8}, {2, 8}, {OWNER_NONE, 0}, {OWNER_NONE, 0}, {OWNER_SEVERAL, 4}};
    struct reduction reduction = {0};
    struct sample *sample = sample_make(*state, shape_line(COUNT_OF(owners)));
    for (size_t i = 0; i < COUNT_OF(owners); i++)
        sample->after[i] = owners[i] ? 8 : 0;
    sample->series.owners = owners;
    sample->series.owners_shown = 2;
    struct grid grid = whole_grid(sample, COUNT_OF(wanted), 1);
    reduction_start(&reduction, &sample->series, &grid);
    assert_true(reduction_advance(&reduction, SIZE_MAX));
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        assert_int_equal(reduction.bins[i].owner, wanted[i].owner);
        assert_true(reduction.bins[i].mean == wanted[i].mean);
        assert_int_equal(reduction.bins[i].traits,
                         TRAIT_FINITE | (wanted[i].owner ? TRAIT_CHANGED | TRAIT_MISMATCH : 0));
    }
    reduction_free(&reduction);
}

static void a_tally_counts_each_element_once(void **state)
{
    enum { BARS = 10 };
    const struct bar_range range = {-40, 8, BARS};
    struct chance chance = {23};
    struct histogram histogram = {0};
    for (int round = 0; round < 60; round++) {
        struct bar wanted[BARS + EXTRA_BARS] = {0};
        struct sample *sample = sample_make(*state, any_shape(&chance));
        sample_scatter(sample, &chance);
        for (size_t i = 0; i < sample->buffer.count; i++) {
            float value = sample->after[i];
            struct bar *bar = &wanted[!isfinite(value) ? BARS + BAR_NOT_FINITE
                                      : value < -40    ? BARS + BAR_BELOW
                                      : value >= 40    ? BARS + BAR_ABOVE
                                                       : ((int)value + 40) / 8];
            bar->element = bar->count++ ? bar->element : i;
            bar->unchanged += !(traits_of(sample, i) & TRAIT_CHANGED);
            bar->mismatches += (traits_of(sample, i) & TRAIT_MISMATCH) != 0;
        }
        histogram_start(&histogram, &sample->series, &range);
        while (!histogram_advance(&histogram, 1 + chance_below(&chance, 2000)))
            assert_true(histogram_progress(&histogram) < 1);
        for (size_t i = 0; i < COUNT_OF(wanted); i++) {
            assert_int_equal(histogram.bars[i].count, wanted[i].count);
            assert_int_equal(histogram.bars[i].unchanged, wanted[i].unchanged);
            assert_int_equal(histogram.bars[i].mismatches, wanted[i].mismatches);
            assert_true(i >= BARS || histogram.bars[i].element == wanted[i].element);
        }
    }
    histogram_free(&histogram);
}

static void
a_large_buffer_is_not_read_in_a_draw_and_its_last_picture_stays_until_it_is(void **state)
{
    struct downsample_cache *cache = downsample_cache_create();
    struct sample *sample = sample_make(*state, (struct shape){2, {1024, 1024, 1}});
    struct grid grid = whole_grid(sample, 8, 8);
    for (uint64_t run = 1; run <= 3; run++) {
        sample->after[5] = (float)run;
        downsample_cache_begin_frame(cache, run);
        const struct reduction *reduction = downsample_cache_reduce(cache, &sample->series, &grid);
        downsample_cache_hurry(cache);
        assert_false(downsample_cache_work(cache, run + 1));
        assert_true(downsample_cache_progress(cache) == 0 &&
                    reduction->bins[0].max == (double)run - 1);
        while (downsample_cache_work(cache, run))
            assert_true(downsample_cache_progress(cache) < 1);
        downsample_cache_begin_frame(cache, run);
        assert_true(downsample_cache_reduce(cache, &sample->series, &grid)->bins[0].max ==
                    (double)run);
        assert_true(downsample_cache_progress(cache) == 1);
    }
    downsample_cache_free(cache);
}

static double luminance(uint32_t rgb)
{
    return 0.2126 * pow((rgb >> 16) / 255.0, 2.2) + 0.7152 * pow((rgb >> 8 & 0xff) / 255.0, 2.2) +
           0.0722 * pow((rgb & 0xff) / 255.0, 2.2);
}

static void every_colour_map_can_be_read_by_lightness_alone(void **state)
{
    enum { STEPS = 24 };
    (void)state;
    for (enum colour_map map = 0; map < MAP_COUNT; map++) {
        for (int step = 0; step < STEPS; step++) {
            struct shade low = shade_on_map(map, (double)step / STEPS);
            struct shade high = shade_on_map(map, (step + 1.0) / STEPS);
            double rise = map == MAP_DIVERGING && step >= STEPS / 2 ? -1 : 1;
            assert_true(rise * (luminance(high.rgb) - luminance(low.rgb)) > 0);
            assert_true(
                rise * (luminance(rgb_of_index(high.index)) - luminance(rgb_of_index(low.index))) >=
                0);
            assert_true(high.level > low.level);
        }
    }
}

static void each_of_the_256_colours_is_its_own_nearest(void **state)
{
    (void)state;
    for (int index = 16; index < 256; index++)
        assert_int_equal(rgb_nearest_index(rgb_of_index(index)), index);
}

UNIT_TESTS(cmocka_unit_test(each_element_has_one_spot_in_a_mosaic),
           POOL_TEST(a_reduction_is_exact_however_its_work_is_cut_up),
           POOL_TEST(an_outlier_shows_in_place_of_the_mean_but_an_edge_does_not),
           POOL_TEST(cells_of_groups_that_have_not_run_are_as_before),
           POOL_TEST(a_tally_counts_each_element_once),
           POOL_TEST(a_large_buffer_is_not_read_in_a_draw_and_its_last_picture_stays_until_it_is),
           cmocka_unit_test(every_colour_map_can_be_read_by_lightness_alone),
           cmocka_unit_test(each_of_the_256_colours_is_its_own_nearest))
