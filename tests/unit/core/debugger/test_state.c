#include "core/debugger/locate.h"
#include "core/debugger/scenes.h"
#include "core/debugger/why.h"
#include "unit.h"

static const char *text_at(struct pool *pool, const struct scene *scene, size_t moment, size_t item,
                           uint32_t region)
{
    return state_text(pool, scene->timeline, moment, item,
                      cell_of_region(&scene->recording, region));
}

static void memory_is_shown_as_it_is_after_the_line(void **state)
{
    struct scene *scene = scene_of_sum(*state, true);
    size_t moment = scene_moment(scene, 7, 0);
    assert_string_equal(text_at(*state, scene, 0, 0, scene->tile), "[?, ?, ?, ?]");
    assert_string_equal(text_at(*state, scene, 0, 0, scene->in), "[1, 2, 3, 4]");
    assert_string_equal(text_at(*state, scene, moment - 1, 0, scene->tile), "[1, 2, 3, 4]");
    assert_string_equal(text_at(*state, scene, moment, 0, scene->tile), "[4, 6, 3, 4]");
    struct cell_use use = state_use(scene->timeline, moment, 0, scene_cell(scene, scene->tile, 3));
    assert_int_equal(use.reads.item, 1);
    assert_int_equal(use.reads.count_now, 1);
    assert_int_equal(use.writes.item, 3);
    assert_int_equal(use.writes.count_now, 0);
    assert_int_equal(use.racing, NO_EVENT);
    assert_int_equal(state_memories(*state, scene->timeline).items[0].region, scene->tile);
    scene_free(scene);
}

static void each_work_item_has_the_variables_in_scope(void **state)
{
    struct scene *scene = scene_of_sum(*state, true);
    assert_int_equal(state_variables(*state, &scene->recording, 0, (struct place){"k.cl", 3}).count,
                     1);
    assert_int_equal(state_variables(*state, &scene->recording, 0, (struct place){"k.cl", 7}).count,
                     2);
    assert_string_equal(text_at(*state, scene, 0, 3, scene->me), "3");
    assert_string_equal(text_at(*state, scene, 0, 3, scene->stride), "?");
    assert_string_equal(text_at(*state, scene, scene_moment(scene, 7, 1), 3, scene->stride), "1");
    scene_free(scene);
}

static void a_variable_of_an_earlier_call_has_no_value(void **state)
{
    struct scene *scene = scene_of_calls(*state);
    assert_string_equal(text_at(*state, scene, scene_moment(scene, 12, 0), 1, scene->x), "11");
    assert_string_equal(text_at(*state, scene, scene_moment(scene, 12, 0), 2, scene->x), "?");
    assert_string_equal(text_at(*state, scene, scene_moment(scene, 11, 1), 1, scene->x), "?");
    scene_free(scene);
}

/* In lockstep, work-item 0 would read 6 and get the right sum. It really read 2. */
static void a_race_shows_what_the_simulator_saw(void **state)
{
    struct scene *scene = scene_of_sum(*state, false);
    size_t moment = scene_moment(scene, 7, 1);
    assert_string_equal(text_at(*state, scene, moment, 0, scene->tile), "[6, 2, 3, 4]");
    assert_string_equal(text_at(*state, scene, moment + 1, 0, scene->tile), "[6, 6, 3, 4]");
    struct debug_spot spot;
    struct finding race = {.kind = FINDING_RACE, .place = {"k.cl", 7}};
    assert_true(locate_finding(scene->timeline, &race, ANY_ITEM, &spot));
    assert_int_equal(spot.moment, moment);
    assert_string_equal(state_access_text(*state, scene->timeline, spot.event),
                        "work-item 4 reads 2 from tile[1] on line 7");
    assert_string_equal(state_access_text(*state, scene->timeline, spot.other_event),
                        "work-item 5 writes 6 to tile[1] on line 7");
    scene_free(scene);
    scene = scene_of_sum(*state, true);
    assert_false(locate_finding(scene->timeline, &race, ANY_ITEM, &spot));
    scene_free(scene);
}

static const char *tree_text(struct pool *pool, const struct timeline *timeline, struct why why)
{
    struct whys sources = why_sources(pool, timeline, &why);
    struct strings parts = {0};
    for (size_t i = 0; i < sources.count; i++)
        strings_add(pool, &parts, tree_text(pool, timeline, sources.items[i]));
    const char *own = pool_format(pool, "%s=%s%s", why.name, why.text, why.is_raced ? "!" : "");
    return parts.count ? pool_format(pool, "%s(%s)", own, strings_join(pool, &parts, " ")) : own;
}

static void why_goes_back_across_barriers_to_the_inputs(void **state)
{
    struct scene *scene = scene_of_sum(*state, true);
    const struct timeline *timeline = scene->timeline;
    struct why why = why_of_result(*state, timeline, scene_cell(scene, scene->tile, 0));
    assert_string_equal(why.formula, "4 + 6");
    assert_string_equal(why_origin_text(*state, timeline, &why), "line 7, work-item 4");
    assert_string_equal(tree_text(*state, timeline, why),
                        "tile[0]=10(tile[0]=4(tile[0]=1(in[0]=1) tile[2]=3(in[2]=3)) "
                        "tile[1]=6(tile[1]=2(in[1]=2) tile[3]=4(in[3]=4)))");
    why = why_of_cell(*state, timeline, 1, 0, scene_cell(scene, scene->tile, 2));
    struct why input = why_sources(*state, timeline, &why).items[0];
    assert_int_equal(input.origin, WHY_INPUT);
    assert_string_equal(
        tree_text(*state, timeline, why_address(*state, timeline, input.access).items[0]),
        "me=2(get_local_id=2)");
    assert_int_equal(why_of_cell(*state, timeline, 0, 0, why.value.cell).origin, WHY_NEVER_SET);
    scene_free(scene);
    scene = scene_of_sum(*state, false);
    why = why_of_result(*state, scene->timeline, scene_cell(scene, scene->tile, 0));
    assert_contains(tree_text(*state, scene->timeline, why), " tile[1]=2!(in[1]=2))");
    scene_free(scene);
}

enum { RANDOM_ITEMS = 5, RANDOM_BYTES = 16, RANDOM_LINES = 4 };

/* Work-items jump about as with `goto`, and access 1, 2 or 4 bytes. `memory` ends as they left it.
 */
static struct scene random_scene(struct chance *chance, unsigned char memory[RANDOM_BYTES])
{
    struct scene scene = {made_up_recording(RANDOM_ITEMS, RANDOM_ITEMS)};
    struct recording *recording = &scene.recording;
    scene.in = made_up_region(recording, "in", SPACE_GLOBAL, SCALAR_UCHAR, RANDOM_BYTES);
    for (unsigned line = 0; line < RANDOM_LINES; line++) {
        made_up_site(recording, EVENT_LINE, line + 1);
        made_up_site(recording, EVENT_READ, line + 1);
        made_up_site(recording, EVENT_WRITE, line + 1);
    }
    uint32_t last = made_up_site(recording, EVENT_LINE, 9);
    uint32_t barrier = made_up_site(recording, EVENT_BARRIER, 9);
    made_up_group(recording, 0);
    for (size_t turn = 0; turn < (size_t)3 * RANDOM_ITEMS; turn++) {
        for (size_t left = chance_below(chance, 4); left; left--) {
            uint32_t line = 3 * (uint32_t)chance_below(chance, RANDOM_LINES);
            bool writes = chance_below(chance, 2);
            made_up_event(recording, turn % RANDOM_ITEMS, line);
            struct event *event = made_up_access(recording, turn % RANDOM_ITEMS, line + 1 + writes,
                                                 scene.in, 0, number_integer(0));
            event->size = 1U << chance_below(chance, 3);
            event->offset =
                (int64_t)(chance_below(chance, RANDOM_BYTES / event->size) * event->size);
            event->flags |= chance_below(chance, 3) ? 0 : EVENT_IS_ATOMIC;
            for (size_t i = 0; writes && i < event->size; i++)
                memory[(size_t)event->offset + i] = (unsigned char)chance_bits(chance);
            memcpy(&event->value, memory + event->offset, event->size);
        }
        made_up_event(recording, turn % RANDOM_ITEMS, last);
        made_up_event(recording, turn % RANDOM_ITEMS, barrier)->offset = 2;
    }
    return scene;
}

static bool conflict(const struct scene *scene, size_t a, size_t b)
{
    const struct event *first = &scene->recording.events[a], *second = &scene->recording.events[b];
    return cell_overlaps(cell_of_event(first), cell_of_event(second)) &&
           first->item != second->item &&
           (first->kind == EVENT_WRITE || second->kind == EVENT_WRITE) &&
           !(first->flags & second->flags & EVENT_IS_ATOMIC) &&
           timeline_moment(scene->timeline, timeline_moment_of(scene->timeline, a)).phase ==
               timeline_moment(scene->timeline, timeline_moment_of(scene->timeline, b)).phase;
}

static void check_access(struct pool *pool, const struct scene *scene, size_t number)
{
    const struct event *events = scene->recording.events, *event = &events[number];
    struct cell cell = cell_of_event(event);
    size_t moment = timeline_moment_of(scene->timeline, number), write = NO_EVENT;
    bool races = false, is_last = true;
    for (size_t i = 0; i < scene->recording.event_count; i++) {
        bool overlaps = cell_overlaps(cell, cell_of_event(&events[i]));
        races |= conflict(scene, number, i);
        write = overlaps && i < number && events[i].kind == EVENT_WRITE ? i : write;
        is_last &= !overlaps || i <= number || timeline_moment_of(scene->timeline, i) != moment;
    }
    size_t rival = state_races_with(scene->timeline, number);
    assert_int_equal(rival != NO_EVENT, races);
    assert_true(!races || conflict(scene, number, rival));
    assert_int_equal(state_write_before(scene->timeline, number, event->item, cell), write);
    if (is_last)
        assert_memory_equal(state_value(pool, scene->timeline, moment, 0, cell).bytes,
                            &event->value, event->size);
}

static void the_index_agrees_with_a_replay_of_random_events(void **state)
{
    struct chance chance = {7};
    for (size_t run = 0; run < 200; run++) {
        unsigned char memory[RANDOM_BYTES] = {0};
        struct scene scene = random_scene(&chance, memory);
        assert_true(recording_is_valid(&scene.recording));
        scene.timeline = timeline_build(&scene.recording);
        size_t reached[RANDOM_ITEMS] = {0};
        for (size_t i = 0; i < scene.recording.event_count; i++) {
            const struct event *event = &scene.recording.events[i];
            size_t moment = timeline_moment_of(scene.timeline, i);
            struct event_range range = timeline_events(scene.timeline, moment, event->item);
            assert_in_range(i, range.first, range.end - 1);
            assert_true(moment >= reached[event->item]);
            reached[event->item] = moment;
            if (event->region != RECORDED_NONE)
                check_access(*state, &scene, i);
        }
        assert_memory_equal(state_value(*state, scene.timeline,
                                        timeline_moment_count(scene.timeline) - 1, 0,
                                        cell_of_region(&scene.recording, scene.in))
                                .bytes,
                            memory, RANDOM_BYTES);
        scene_free(&scene);
    }
}

UNIT_TESTS(POOL_TEST(memory_is_shown_as_it_is_after_the_line),
           POOL_TEST(each_work_item_has_the_variables_in_scope),
           POOL_TEST(a_variable_of_an_earlier_call_has_no_value),
           POOL_TEST(a_race_shows_what_the_simulator_saw),
           POOL_TEST(why_goes_back_across_barriers_to_the_inputs),
           POOL_TEST(the_index_agrees_with_a_replay_of_random_events))
