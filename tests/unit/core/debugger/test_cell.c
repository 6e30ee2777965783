#include "core/debugger/breakpoint.h"
#include "core/debugger/scenes.h"
#include "unit.h"

enum { INT, FLOAT, FLOAT3, PARTICLE, PARTICLES, ROW, MATRIX, POINTER, INTS, TYPE_COUNT };
enum { PS, MAT, P, V, BIG, REGION_COUNT };

static struct recording typed_recording(void)
{
    static struct recorded_field fields[] = {{"id", INT, 0}, {"at", FLOAT3, 16}};
    const struct recorded_type *types = (struct recorded_type[]){
        {RECORDED_SCALAR, "int", 4, SCALAR_INT},
        {RECORDED_SCALAR, "float", 4, SCALAR_FLOAT},
        {RECORDED_VECTOR, "float3", 16, SCALAR_FLOAT, FLOAT, 3},
        {RECORDED_STRUCT, "particle", 32, .fields = fields, .field_count = 2},
        {RECORDED_ARRAY, "", 128, .element = PARTICLE, .count = 4},
        {RECORDED_ARRAY, "", 12, .element = INT, .count = 3},
        {RECORDED_ARRAY, "", 24, .element = ROW, .count = 2},
        {RECORDED_POINTER, "", sizeof(size_t), .element = PARTICLE, .space = SPACE_GLOBAL},
        {RECORDED_ARRAY, "", 4000, .element = INT, .count = 1000}};
    static const float particles[32] = {[20] = 1.5F, [21] = 2.5F};
    static const int32_t matrix[] = {1, 2, 3, 4, 5, 6};
    const struct region *regions = (struct region[]){
        {"ps", SPACE_GLOBAL, PARTICLES, 128, 0, particles, UINT64_C(1) << 48, RECORDED_NONE},
        {"m", SPACE_CONSTANT, MATRIX, 24, 1, matrix, UINT64_C(2) << 48, RECORDED_NONE},
        {"p", SPACE_PRIVATE, POINTER, sizeof(size_t), RECORDED_NONE, .is_parameter = true},
        {"v", SPACE_PRIVATE, FLOAT3, 16, RECORDED_NONE, .is_parameter = true},
        {"big", SPACE_LOCAL, INTS, 4000, RECORDED_NONE}};
    struct recording recording = made_up_recording(1, 1);
    recording.types = pool_copy(&recording.pool, types, TYPE_COUNT, sizeof *types);
    recording.type_count = TYPE_COUNT;
    recording.regions = pool_copy(&recording.pool, regions, REGION_COUNT, sizeof *regions);
    recording.region_count = REGION_COUNT;
    return recording;
}

static void cells_are_named_as_in_the_source(void **state)
{
    static const struct {
        struct cell cell;
        const char *name, *type;
    } cases[] = {{{PS, 64, 32}, "ps[2]", "particle"},
                 {{PS, 64, 4}, "ps[2].id", "int"},
                 {{PS, 84, 4}, "ps[2].at.y", "float"},
                 {{PS, 80, 12}, "ps[2].at", "float3"},
                 {{PS, -32, 4}, "ps[-1].id", "int"},
                 {{PS, 128, 64}, "ps[4..5]", "particle[2]"},
                 {{PS, 1, 1}, "ps[0].id (1 byte from byte 1)", "uchar"},
                 {{MAT, 16, 4}, "m[1][1]", "int"},
                 {{MAT, 0, 24}, "m", "int[2][3]"},
                 {{V, 0, 8}, "v.xy", "float[2]"},
                 {{P, 0, sizeof(size_t)}, "p", "__global particle *"}};
    struct recording recording = typed_recording();
    assert_true(recording_is_valid(&recording));
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(cell_name(*state, &recording, cases[i].cell), cases[i].name);
        assert_string_equal(cell_type_name(*state, &recording, cases[i].cell), cases[i].type);
    }
    assert_int_equal(cell_element_index(&recording, (struct cell){MAT, 16, 4}), 4);
    assert_int_equal(cell_row_length(&recording, MAT), 3);
    assert_int_equal(cell_parts(*state, &recording, cases[0].cell, 9).items[1].offset, 80);
    assert_int_equal(cell_parts(*state, &recording, cases[1].cell, 9).count, 0);
    recording_free(&recording);
}

static void a_pointer_shows_as_a_buffer_and_an_index(void **state)
{
    static const struct {
        int64_t offset;
        const char *text;
    } cases[] = {{0, "ps + 0"}, {96, "ps + 3"}, {-32, "ps - 1"}, {-(INT64_C(1) << 48), "NULL"}};
    struct recording recording = typed_recording();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        size_t pointer = recording.regions[PS].address + (size_t)cases[i].offset;
        struct cell_value value = {cell_of_region(&recording, P), (unsigned char *)&pointer};
        assert_string_equal(cell_text(*state, &recording, value), cases[i].text);
    }
    recording_free(&recording);
}

static void values_and_conditions_follow_the_types(void **state)
{
    struct scene scene = {typed_recording()};
    struct recording *recording = &scene.recording;
    made_up_group(recording, 0);
    made_up_event(recording, 0, made_up_site(recording, EVENT_LINE, 1));
    made_up_event(recording, 0, made_up_site(recording, EVENT_LINE, 2));
    uint32_t set = made_up_site(recording, EVENT_WRITE, 2);
    *made_up_event(recording, 0, set) =
        (struct event){set,         0,
                       EVENT_WRITE, EVENT_HAS_VALUE,
                       P,           sizeof(size_t),
                       0,           recording->regions[PS].address + 64};
    *made_up_event(recording, 0, set) =
        (struct event){set, 0, EVENT_WRITE, EVENT_HAS_VALUE, V, 4, 4, 0x40000000};
    const struct timeline *timeline = scene.timeline = timeline_build(recording);
    assert_string_equal(state_text(*state, timeline, 1, 0, cell_of_region(recording, V)),
                        "(?, 2, ?)");
    assert_string_equal(state_text(*state, timeline, 1, 0, scene_cell(&scene, PS, 2)),
                        "{id 0, at (1.5, 2.5, 0)}");
    assert_string_equal(state_text(*state, timeline, 1, 0, cell_of_region(recording, MAT)),
                        "[[1, 2, 3], [4, 5, 6]]");
    assert_true(
        str_ends(state_text(*state, timeline, 1, 0, cell_of_region(recording, BIG)), "?, …]"));
    static const char *const conditions[] = {"v.y != 2",         "v.x == 0",
                                             "p->at.x != 1.5",   "m[1][2] != 6",
                                             "p[0].at.y != 2.5", "ps[2].at.x != 1.5"};
    for (size_t i = 0; i < 2 * COUNT_OF(conditions); i++) {
        struct breakpoints list = {0};
        breakpoints_set(&list, (struct place){"k.cl", 2},
                        pool_format(*state, "%s(%s)", i % 2 ? "!" : "", conditions[i / 2]));
        bool has_value = !strstr(conditions[i / 2], "v.x");
        assert_int_equal(breakpoints_run(&list, timeline, NULL, 0, FORWARDS, 0).is_hit,
                         i % 2 && has_value);
        breakpoints_free(&list);
    }
    scene_free(&scene);
}

UNIT_TESTS(POOL_TEST(cells_are_named_as_in_the_source),
           POOL_TEST(a_pointer_shows_as_a_buffer_and_an_index),
           POOL_TEST(values_and_conditions_follow_the_types))
