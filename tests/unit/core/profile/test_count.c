/* From made-up events to the counts of lines. */

#include "unit.h"

#include "core/profile/advice.h"
#include "core/profile/count.h"
#include "core/recording/made_up.h"

enum { ITEMS = 64 };

/* Frees the recording. */
static struct profile profile_of(struct recording *recording, const char *text)
{
    struct source_file file = {"k.cl", text};
    struct profile profile =
        profile_create(&(struct source){.files = &file, .file_count = 1}, DEFAULT_GPU_MODEL);
    struct profile_step *step = profile_add_step(&profile, "k");
    profile_set_range(step, &recording->range);
    profile_count(&profile, step, recording);
    profile_finish_step(&profile, step);
    profile_advise(&profile, step);
    recording_free(recording);
    return profile;
}

static uint32_t float_site(struct recording *recording, enum event_kind kind, unsigned line)
{
    uint32_t site = made_up_site(recording, kind, line);
    recording->sites[site].scalar = SCALAR_FLOAT;
    recording->sites[site].lanes = 1;
    return site;
}

static uint32_t floats(struct recording *recording)
{
    return made_up_region(recording, "in", SPACE_GLOBAL, SCALAR_FLOAT, 65536);
}

static void read_at(struct recording *recording, size_t item, uint32_t site, uint32_t region,
                    size_t index)
{
    made_up_access(recording, item, site, region, (int64_t)index, (struct number){0});
}

static void assert_loads(struct profile *profile, uint64_t requests, uint64_t sectors)
{
    assert_int_equal(profile->steps[0].totals.global[ACCESS_LOAD].requests, requests);
    assert_int_equal(profile->steps[0].totals.global[ACCESS_LOAD].used, sectors);
}

/* for (k = 0; k < 2; k++) if (item % 2 == k) read in[1024 * k + item] */
static void work_items_share_a_request_only_in_the_same_round(void **state)
{
    struct recording recording = made_up_recording(ITEMS, ITEMS);
    uint32_t in = floats(&recording), loop = made_up_loop(&recording, RECORDED_NONE, 1);
    uint32_t line = made_up_site(&recording, EVENT_LINE, 2);
    uint32_t read = float_site(&recording, EVENT_READ, 2);
    uint32_t leave = made_up_site(&recording, EVENT_LEAVE, 1);
    (void)state;
    made_up_group(&recording, 0);
    for (size_t item = 0; item < ITEMS; item++) {
        for (size_t k = 0; k < 2; k++) {
            made_up_event(&recording, item, recording.loops[loop].site)->offset = (int64_t)k;
            if (item % 2 != k)
                continue;
            made_up_event(&recording, item, line);
            read_at(&recording, item, read, in, 1024 * k + item);
        }
        made_up_event(&recording, item, leave);
    }
    struct profile profile = profile_of(&recording, "");
    const struct profile_counts *counts = &profile_find_line(profile.steps, "k.cl", 2)->counts;
    assert_loads(&profile, 4, 16);
    assert_int_equal(counts->executions, ITEMS);
    assert_int_equal(counts->warp_executions, 4);
    assert_int_equal(counts->fewest_warp_executions, 2);
    profile_free(&profile);
}

static void two_calls_of_one_function_are_two_requests(void **state)
{
    struct recording recording = made_up_recording(ITEMS, ITEMS);
    uint32_t in = floats(&recording), read = float_site(&recording, EVENT_READ, 1);
    uint32_t back = made_up_site(&recording, EVENT_RETURN, 1);
    uint32_t calls[] = {made_up_site(&recording, EVENT_CALL, 3),
                        made_up_site(&recording, EVENT_CALL, 5)};
    uint32_t later = float_site(&recording, EVENT_READ, 6);
    (void)state;
    made_up_group(&recording, 0);
    for (size_t item = 0; item < ITEMS; item++) {
        made_up_event(&recording, item, calls[item % 2]);
        read_at(&recording, item, read, in, item);
        made_up_event(&recording, item, back);
        read_at(&recording, item, later, in, item);
    }
    struct profile profile = profile_of(&recording, "");
    assert_loads(&profile, 4 + 2, 16 + 8);
    profile_free(&profile);
}

static void a_site_that_repeats_without_a_loop_gets_new_requests(void **state)
{
    struct recording recording = made_up_recording(ITEMS, ITEMS);
    uint32_t in = floats(&recording), read = float_site(&recording, EVENT_READ, 1);
    (void)state;
    made_up_group(&recording, 0);
    for (size_t item = 0; item < ITEMS; item++) {
        for (size_t k = 0; k < 3; k++)
            read_at(&recording, item, read, in, 1024 * k + item);
    }
    struct profile profile = profile_of(&recording, "");
    assert_loads(&profile, 6, 24);
    assert_int_equal(profile.steps[0].peaks.global_reads, 3);
    profile_free(&profile);
}

/* Line 1 reads in[item] and line 2 in[32 * item]. Then each work-item comes to `last`. */
static struct recording two_reads(size_t global, size_t items, enum event_kind last)
{
    struct recording recording = made_up_recording(global, ITEMS);
    uint32_t in = floats(&recording);
    uint32_t reads[] = {float_site(&recording, EVENT_READ, 1),
                        float_site(&recording, EVENT_READ, 2)};
    uint32_t end = made_up_site(&recording, last, 3);
    made_up_group(&recording, 0);
    for (size_t item = 0; item < items; item++) {
        read_at(&recording, item, reads[0], in, item);
        read_at(&recording, item, reads[1], in, 32 * item);
        made_up_event(&recording, item, end);
    }
    recording.groups[0].is_complete = items == ITEMS && last == EVENT_END;
    return recording;
}

static void a_sample_is_scaled_and_the_worst_line_comes_first(void **state)
{
    struct recording recording = two_reads((size_t)10 * ITEMS, ITEMS, EVENT_END);
    struct profile profile = profile_of(&recording, "good\n  bad \n");
    const struct profile_step *step = profile.steps;
    (void)state;
    assert_loads(&profile, 40, 80 + 640);
    assert_true(profile_step_is_sampled(step) && step->groups == 10 && step->groups_simulated == 1);
    assert_string_equal(step->lines[0].text, "bad");
    assert_int_equal(step->advice.count, 1);
    assert_true(finding_is(step->advice.items, "performance-uncoalesced"));
    assert_contains(step->advice.items[0].message, "32 sectors, where 4 would be enough");
    assert_contains(step->advice.items[0].message, "32 elements apart");
    profile_free(&profile);
}

static void of_an_unfinished_group_only_whole_warps_count(void **state)
{
    struct recording recording = two_reads(ITEMS, 40, EVENT_END);
    struct profile profile = profile_of(&recording, "");
    (void)state;
    assert_loads(&profile, 4, 8 + 64);
    assert_true(profile_step_is_sampled(profile.steps) && !profile.steps[0].is_cut_short);
    profile_free(&profile);

    recording = two_reads(ITEMS, 31, EVENT_END);
    profile = profile_of(&recording, "");
    assert_int_equal(profile.steps[0].groups_simulated, 0);
    profile_free(&profile);

    recording = two_reads(ITEMS, ITEMS, EVENT_BARRIER);
    profile = profile_of(&recording, "");
    assert_loads(&profile, 4, 8 + 64);
    assert_true(profile.steps[0].is_cut_short);
    profile_free(&profile);
}

static void a_line_is_found_again_after_an_edit(void **state)
{
    struct profile_line before[] = {
        {"k.cl", 1, .text = "a"}, {"k.cl", 2, .text = "b"}, {"k.cl", 3, .text = "c"}};
    struct profile_line after[] = {{"k.cl", 1, .text = "new"},
                                   {"k.cl", 5, .text = "a"},
                                   {"k.cl", 6, .text = "b, edited"},
                                   {"k.cl", 9, .text = "c"}};
    struct profile_step old = {.lines = before, COUNT_OF(before)},
                        step = {.lines = after, COUNT_OF(after)};
    (void)state;
    assert_null(profile_matching_line(&step, &after[0], &old));
    for (size_t i = 0; i < COUNT_OF(before); i++)
        assert_ptr_equal(profile_matching_line(&step, &after[i + 1], &old), &before[i]);
}

UNIT_TESTS(POOL_TEST(work_items_share_a_request_only_in_the_same_round),
           POOL_TEST(two_calls_of_one_function_are_two_requests),
           POOL_TEST(a_site_that_repeats_without_a_loop_gets_new_requests),
           POOL_TEST(a_sample_is_scaled_and_the_worst_line_comes_first),
           POOL_TEST(of_an_unfinished_group_only_whole_warps_count),
           POOL_TEST(a_line_is_found_again_after_an_edit))
