#include "core/debugger/breakpoint.h"
#include "core/debugger/locate.h"
#include "core/debugger/scenes.h"
#include "unit.h"

/* "line×active" for each moment that such steps come to. */
static const char *walk(struct pool *pool, const struct timeline *timeline, size_t from,
                        enum stepping stepping, enum direction direction, size_t item)
{
    struct strings seen = {0};
    for (size_t last = NO_MOMENT; from != last;
         last = from, from = timeline_step(timeline, from, stepping, direction, item)) {
        struct moment moment = timeline_moment(timeline, from);
        strings_add(pool, &seen,
                    pool_format(pool, "%ux%zu", moment.place.line, moment.active_count));
    }
    return strings_join(pool, &seen, " ");
}

static void work_items_share_a_line_only_in_the_same_round(void **state)
{
    struct scene *scene = scene_of_sum(*state, false);
    assert_string_equal(walk(*state, scene->timeline, 0, STEP_INTO, FORWARDS, ANY_ITEM),
                        "2x4 3x4 4x4 5x4 6x4 7x2 5x4 6x4 7x1 5x4 9x4");
    assert_string_equal(walk(*state, scene->timeline, 10, STEP_INTO, BACKWARDS, 1),
                        "9x4 5x4 6x4 5x4 7x2 6x4 5x4 4x4 3x4 2x4");
    size_t moment = scene_moment(scene, 7, 1);
    assert_int_equal(timeline_item_state(scene->timeline, moment, 0), ITEM_ACTIVE);
    assert_int_equal(timeline_item_state(scene->timeline, moment, 1), ITEM_IDLE);
    struct enclosings around = timeline_enclosings(*state, scene->timeline, moment);
    assert_int_equal(around.count, 1);
    assert_int_equal(around.items[0].round, 1);
    assert_string_equal(timeline_item_text(scene->timeline, 1).text, "5");
    assert_int_equal(timeline_find_item(scene->timeline, (size_t[]){6, 0, 0}), 2);
    assert_int_equal(timeline_find_item(scene->timeline, (size_t[]){3, 0, 0}), ANY_ITEM);
    scene_free(scene);
}

static void it_steps_from_barrier_to_barrier_both_ways(void **state)
{
    struct scene *scene = scene_of_sum(*state, true);
    size_t last = timeline_moment_count(scene->timeline) - 1;
    assert_string_equal(walk(*state, scene->timeline, 0, STEP_BARRIER, FORWARDS, ANY_ITEM),
                        "2x4 4x4 8x4 8x4 9x4");
    assert_string_equal(walk(*state, scene->timeline, last, STEP_BARRIER, BACKWARDS, ANY_ITEM),
                        "9x4 8x4 8x4 4x4 2x4");
    assert_int_equal(timeline_phase_count(scene->timeline), 4);
    for (size_t phase = 0; phase < 4; phase++)
        assert_false(timeline_phase(scene->timeline, phase).is_divergent);
    scene_free(scene);
}

static void it_steps_into_over_and_out_of_functions(void **state)
{
    struct scene *scene = scene_of_calls(*state);
    const struct timeline *timeline = scene->timeline;
    assert_string_equal(walk(*state, timeline, 0, STEP_INTO, FORWARDS, ANY_ITEM),
                        "2x3 3x2 11x2 12x2 3x2 4x2 11x2 4x2 5x3");
    assert_string_equal(walk(*state, timeline, 0, STEP_OVER, FORWARDS, ANY_ITEM),
                        "2x3 3x2 4x2 5x3");
    assert_string_equal(walk(*state, timeline, 8, STEP_OVER, BACKWARDS, ANY_ITEM),
                        "5x3 4x2 3x2 2x3");
    assert_string_equal(walk(*state, timeline, 0, STEP_INTO, FORWARDS, 2), "2x3 5x3");
    assert_int_equal(timeline_step(timeline, 2, STEP_OUT, FORWARDS, ANY_ITEM), 4);
    assert_int_equal(timeline_step(timeline, 3, STEP_OUT, BACKWARDS, ANY_ITEM), 1);
    assert_int_equal(timeline_enclosings(*state, timeline, 6).items[0].place.line, 4);
    scene_free(scene);
}

/* Work-items 0 and 1 wait on line 3, 2 on line 5, and 3 finishes or is cut off. */
static struct scene divergent_scene(bool is_cut, size_t second_party)
{
    struct scene scene = {made_up_recording(4, 4)};
    struct recording *recording = &scene.recording;
    uint32_t start = made_up_site(recording, EVENT_LINE, 2);
    for (unsigned line = 3; line <= 5; line += 2) {
        made_up_site(recording, EVENT_LINE, line);
        made_up_site(recording, EVENT_BARRIER, line);
    }
    uint32_t end = made_up_site(recording, EVENT_END, 6);
    made_up_group(recording, 0);
    for (size_t item = 0; item < 3; item++) {
        made_up_event(recording, item, start);
        made_up_event(recording, item, start + (item < second_party ? 1 : 3));
        made_up_event(recording, item, start + (item < second_party ? 2 : 4));
    }
    made_up_event(recording, 3, start);
    if (!is_cut)
        made_up_event(recording, 3, end);
    recording->groups[0].is_complete = !is_cut;
    return scene;
}

static void a_divergent_barrier_shows_who_waits_where(void **state)
{
    struct scene scene = divergent_scene(false, 2);
    scene.timeline = timeline_build(&scene.recording);
    struct waiting_parties parties = timeline_waiting(*state, scene.timeline, 0);
    const char *texts[] = {"work-items 0 to 1 wait at the barrier on line 3",
                           "work-item 2 waits at the barrier on line 5",
                           "work-item 3 has finished"};
    assert_int_equal(parties.count, COUNT_OF(texts));
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(timeline_party_text(*state, scene.timeline, &parties.items[i]),
                            texts[i]);
    struct debug_spot spot;
    assert_true(locate_finding(scene.timeline, &(struct finding){.kind = FINDING_DIVERGENCE},
                               ANY_ITEM, &spot));
    assert_int_equal(timeline_moment(scene.timeline, spot.moment).place.line, 5);
    assert_int_equal(timeline_item_state(scene.timeline, spot.moment, 0), ITEM_WAITING);
    scene_free(&scene);
}

static void a_cut_recording_is_not_called_divergent(void **state)
{
    (void)state;
    for (int is_cut = 0; is_cut < 2; is_cut++) {
        struct scene scene = divergent_scene(is_cut, 3);
        scene.timeline = timeline_build(&scene.recording);
        assert_int_equal(timeline_is_cut(scene.timeline), is_cut);
        assert_int_equal(timeline_phase(scene.timeline, 0).is_divergent, !is_cut);
        assert_int_equal(timeline_item_state(scene.timeline, 1, 3),
                         is_cut ? ITEM_NOT_RECORDED : ITEM_FINISHED);
        scene_free(&scene);
    }
}

static struct breakpoint_hit run_to(const struct scene *scene, const char *condition, size_t from,
                                    enum direction direction)
{
    struct breakpoints list = {0};
    struct expr_error error;
    struct place place = {"k.cl", 7};
    if (!breakpoint_check(scene->timeline, NULL, place, condition, &error))
        fail_msg("%s: %s", condition, error.message);
    breakpoints_set(&list, place, "0");
    breakpoints_set(&list, place, condition);
    struct breakpoint_hit hit = breakpoints_run(&list, scene->timeline, NULL, from, direction, 3);
    breakpoints_remove(&list, place);
    assert_int_equal(list.count, 0);
    breakpoints_free(&list);
    return hit;
}

static void breakpoints_stop_where_their_condition_holds(void **state)
{
    static const struct {
        const char *condition;
        size_t visit, item;
    } cases[] = {{"", 0, 0},
                 {"stride == 1", 1, 0},
                 {"me > 0", 0, 1},
                 {"get_global_id(0) == 5 && get_local_id( 0 ) == 1", 0, 1},
                 {"get_group_id(0) * get_local_size(0) + me == 5", 0, 1},
                 {"tile[me] == 10", 1, 0},
                 {"max(in[(me + 1) % 4], 0) == 3", 0, 1}};
    struct scene *scene = scene_of_sum(*state, true);
    size_t last = timeline_moment_count(scene->timeline) - 1;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct breakpoint_hit hit = run_to(scene, cases[i].condition, 0, FORWARDS);
        assert_true(hit.is_hit);
        assert_int_equal(hit.moment, scene_moment(scene, 7, cases[i].visit));
        assert_int_equal(hit.item, cases[i].item);
    }
    assert_int_equal(run_to(scene, "", last, BACKWARDS).moment, scene_moment(scene, 7, 1));
    assert_int_equal(run_to(scene, "me == 1", last, BACKWARDS).moment, scene_moment(scene, 7, 0));
    assert_false(run_to(scene, "me == 3", 0, FORWARDS).is_hit);
    assert_int_equal(run_to(scene, "tile[4] >= 0", 0, FORWARDS).moment, last);
    assert_int_equal(breakpoint_line_with_code(&scene->recording, (struct place){"k.cl", 1}), 2);
    assert_int_equal(breakpoint_line_with_code(&scene->recording, (struct place){"k.cl", 10}), 0);
    scene_free(scene);
}

static void a_bad_condition_is_refused_with_its_cause(void **state)
{
    static const char *const cases[][2] = {{"stride > 0", "nothing is named 'stride'"},
                                           {"i == 1", "nothing is named 'i'"},
                                           {"tile > 0", "'tile' is not a number"},
                                           {"get_local_id == 1", "'get_local_id' is not a number"},
                                           {"tile[me", "a ']' is missing"},
                                           {"me = 1", "expected an operator"},
                                           {"me)", "expected an operator"}};
    static const char *const pieces[] = {"me", "tile", "[", "]", "(", ")",  "->",          ".",
                                         "x",  "1",    "+", " ", "'", "/*", "get_local_id"};
    struct scene *scene = scene_of_sum(*state, true);
    struct expr_error error;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_false(breakpoint_check(scene->timeline, NULL, (struct place){"k.cl", 3}, cases[i][0],
                                      &error));
        assert_contains(error.message, cases[i][1]);
    }
    struct chance chance = {13};
    for (size_t i = 0; i < 2000; i++) {
        const char *text = chance_text(&chance, *state, pieces, COUNT_OF(pieces), 7);
        error.message[0] = '\0';
        if (breakpoint_check(scene->timeline, NULL, (struct place){"k.cl", 7}, text, &error))
            run_to(scene, text, 0, FORWARDS);
        else
            assert_true(error.message[0]);
    }
    scene_free(scene);
}

UNIT_TESTS(POOL_TEST(work_items_share_a_line_only_in_the_same_round),
           POOL_TEST(it_steps_from_barrier_to_barrier_both_ways),
           POOL_TEST(it_steps_into_over_and_out_of_functions),
           POOL_TEST(a_divergent_barrier_shows_who_waits_where),
           POOL_TEST(a_cut_recording_is_not_called_divergent),
           POOL_TEST(breakpoints_stop_where_their_condition_holds),
           POOL_TEST(a_bad_condition_is_refused_with_its_cause))
