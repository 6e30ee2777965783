#include "unit.h"

#include "core/protocol/recording_wire.h"
#include "core/recording/group_races.h"
#include "core/recording/made_up.h"

/* Two work-items write a cell each, in a loop of one round. */
static struct recording small_recording(void)
{
    struct recording recording = made_up_recording(4, 2);
    uint32_t tile = made_up_region(&recording, "tile", SPACE_LOCAL, SCALAR_INT, 2);
    uint32_t loop = made_up_loop(&recording, RECORDED_NONE, 2);
    uint32_t write = made_up_site(&recording, EVENT_WRITE, 3);
    uint32_t leave = made_up_site(&recording, EVENT_LEAVE, 2);
    recording.sites[leave].loop = loop;
    made_up_input(&recording, write, write);
    made_up_group(&recording, 1);
    for (size_t item = 0; item < 2; item++) {
        made_up_event(&recording, item, recording.loops[loop].site);
        made_up_access(&recording, item, write, tile, (int64_t)item, number_integer(7));
        made_up_event(&recording, item, leave);
    }
    return recording;
}

static void whatever_would_lead_a_reader_astray_is_refused(void **state)
{
    (void)state;
    for (int damage = 0; damage < 9; damage++) {
        struct recording recording = small_recording();
        struct event *events = (struct event *)recording.events;
        assert_true(recording_is_valid(&recording));
        events[1].site += damage == 0 ? 100 : 0;
        events[1].item = (uint16_t)(events[1].item + (damage == 1 ? 2 : 0));
        events[1].offset += damage == 2 ? 5 : 0;
        events[1].region += damage == 3;
        events[0].offset += damage == 4; /* a second round without a first */
        recording.groups[0].number += damage == 5;
        recording.groups[0].event_count -= damage == 6;
        recording.types[1].element += damage == 7; /* an array of itself */
        recording.sites[1].inputs.sites[0] += damage == 8 ? 100 : 0;
        assert_false(recording_is_valid(&recording));
        recording_free(&recording);
    }
}

static char *area_of(struct pool *pool, struct recording *recording, size_t *size)
{
    struct wire wire = {0};
    wire_recording_tables(&wire, recording);
    size_t events_at = recording_events_at(wire.out.length);
    *size = events_at + recording->event_count * sizeof(struct event);
    struct recording_head *head = pool_alloc(pool, *size, 1);
    head->tables_size = wire.out.length;
    head->event_count = recording->event_count;
    head->group_count = 1;
    head->groups[0] = recording->groups[0];
    memcpy(head + 1, strbuf_text(&wire.out), wire.out.length);
    memcpy((char *)head + events_at, recording->events, *size - events_at);
    strbuf_free(&wire.out);
    return (char *)head;
}

static void a_damaged_area_is_refused_or_is_safe_to_read(void **state)
{
    struct chance chance = {1};
    struct recording sent = small_recording(), got;
    struct source source = {
        .files = &(struct source_file){"k.cl", ""}, 1, &(struct source_span){1, 0, 11}, 1};
    struct plan plan = {0};
    char *area = area_of(*state, &sent, &plan.recording_size);
    assert_true(recording_receive(&got, &plan, area, &source));
    assert_int_equal(got.event_count, 6);
    assert_int_equal(got.sites[1].line, 13);
    recording_free(&got);

    const size_t head_used = offsetof(struct recording_head, groups[1]);
    const size_t rest = plan.recording_size - sizeof(struct recording_head);
    size_t refused = 0;
    for (int round = 0; round < 5000; round++) {
        size_t at = chance_below(&chance, head_used + rest);
        char *byte = area + (at < head_used ? at : at - head_used + sizeof(struct recording_head));
        char was = *byte;
        *byte = (char)chance_bits(&chance);
        refused += !recording_receive(&got, &plan, area, &source);
        for (size_t i = 0; i < got.event_count; i++) {
            const struct event *event = &got.events[i];
            assert_true(got.sites[event->site].function < got.function_count);
            if (event->kind == EVENT_WRITE && !(event->flags & EVENT_IS_OUTSIDE))
                assert_true(region_cell_type(&got, &got.regions[event->region])->size <=
                            got.regions[event->region].size);
        }
        recording_free(&got);
        *byte = was;
    }
    assert_in_range(refused, 1000, 4500);
    recording_free(&sent);
}

static void groups_race_exactly_where_their_bytes_conflict(void **state)
{
    (void)state;
    struct chance chance = {2};
    for (int round = 0; round < 500; round++) {
        struct group_races races = {.size = 32};
        unsigned groups[32][TOUCH_KIND_COUNT] = {{0}};
        for (int access = 0; access < 6; access++) {
            size_t size = (size_t)1 << chance_below(&chance, 5);
            size_t offset = chance_below(&chance, 32 / size) * size;
            enum touch_kind kind = (enum touch_kind)chance_below(&chance, TOUCH_KIND_COUNT);
            struct toucher who = {1 + (uint32_t)chance_below(&chance, 3)};
            unsigned rivals = 0;
            for (size_t byte = offset; byte < offset + size; byte++) {
                for (enum touch_kind other = 0; other < TOUCH_KIND_COUNT; other++)
                    rivals |= other != kind || kind == TOUCH_WRITE ? groups[byte][other] : 0;
                groups[byte][kind] |= 1U << who.group;
            }
            rivals &= ~(1U << who.group);
            struct toucher found = group_races_touch(&races, who, kind, offset, size, NULL);
            assert_true(rivals ? rivals & 1U << found.group : !found.group);
        }
        group_races_free(&races);
    }
}

static void groups_that_write_the_same_bytes_do_not_race(void **state)
{
    static const unsigned char bytes[] = {1, 2, 3, 4, 5, 6, 7, 8};
    struct group_races races = {.size = 8};
    (void)state;
    assert_false(group_races_touch(&races, (struct toucher){1}, TOUCH_WRITE, 0, 8, bytes).group);
    assert_false(
        group_races_touch(&races, (struct toucher){2}, TOUCH_WRITE, 6, 2, bytes + 6).group);
    assert_true(group_races_touch(&races, (struct toucher){2}, TOUCH_WRITE, 2, 2, bytes).group);
    group_races_free(&races);
}

UNIT_TESTS(cmocka_unit_test(groups_that_write_the_same_bytes_do_not_race),
           cmocka_unit_test(whatever_would_lead_a_reader_astray_is_refused),
           POOL_TEST(a_damaged_area_is_refused_or_is_safe_to_read),
           cmocka_unit_test(groups_race_exactly_where_their_bytes_conflict))
