/* A kernel may scribble over the worker, so what the worker sends may be anything. */
#include "unit.h"

#include "core/protocol/messages.h"

/* Finishes `written`, and gives a wire that reads it: as it is in round 0, and else mutated. */
static struct wire reader_of(struct chance *chance, struct pool *pool, struct wire *written,
                             int round)
{
    size_t length = written->out.length;
    const char *bytes = strbuf_finish(&written->out, pool);
    if (round)
        bytes = chance_mutate(chance, pool, bytes, &length);
    return (struct wire){.reading = true, .at = bytes, .left = length, .pool = pool};
}

static void a_program_arrives_whole_or_with_components_inside_their_type(void **state)
{
    struct chance chance = {1};
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        struct argument argument = {"in", "real3", ARGUMENT_GLOBAL,
                                    true, false,   type_vector(*state, SCALAR_FLOAT, 3)};
        struct program sent = {
            .log = "fine", .kernels = &(struct kernel){"k", &argument, 1}, .kernel_count = 1};
        struct program received = {0};
        struct wire written = {0};
        wire_program(&written, &sent);
        struct wire wire = reader_of(&chance, *state, &written, round);
        wire_program(&wire, &received);
        for (size_t k = 0; !wire.failed && k < received.kernel_count; k++) {
            for (size_t a = 0; a < received.kernels[k].argument_count; a++) {
                const struct type *type = &received.kernels[k].arguments[a].type;
                for (size_t c = 0; c < type->component_count; c++)
                    assert_true(type->components[c].offset < type->size);
            }
        }
        if (!round) {
            assert_true(!wire.failed && !wire.left);
            assert_true(type_same_layout(&received.kernels[0].arguments[0].type, &argument.type));
        }
        program_free(&received);
    }
}

static void a_result_arrives_whole_or_with_indices_inside_its_plan(void **state)
{
    struct chance chance = {2};
    struct plan plan = {.buffers = &(struct plan_buffer){"out", .count = 4},
                        .buffer_count = 1,
                        .steps = &(struct plan_step){"", "k"},
                        .step_count = 1};
    struct result sent = {.summaries = &(struct summary){2, 3},
                          .summary_count = 1,
                          .timings = &(struct timing){5, (uint64_t[]){6, 7}, 2},
                          .timing_count = 1,
                          .commands = &(struct command){COMMAND_READ, 0, "call"},
                          .command_count = 1,
                          .out_of_bounds = &(struct out_of_bounds){0, 0, 16, 20},
                          .out_of_bounds_count = 1};
    findings_input_error(&sent.findings, "input-bad-data-file",
                         (struct place){.file = "a.csv", .line = 2}, "a cell is empty");
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        struct result received = {0};
        struct wire written = {0};
        wire_result(&written, &sent, &plan);
        struct wire wire = reader_of(&chance, *state, &written, round);
        wire_result(&wire, &received, &plan);
        if (!wire.failed) {
            assert_int_equal(received.summary_count, 1);
            assert_in_range(received.summaries[0].first_changed, 0, 3);
            for (size_t i = 0; i < received.command_count; i++)
                assert_int_equal(received.commands[i].index, 0);
            for (size_t i = 0; i < received.out_of_bounds_count; i++)
                assert_int_equal(received.out_of_bounds[i].buffer, 0);
        }
        if (!round) {
            assert_true(!wire.failed && !wire.left);
            assert_int_equal(received.timings[0].warm[1], 7);
            assert_string_equal(received.findings.items[0].message, "a cell is empty");
        }
        result_free(&received);
    }
    findings_free(&sent.findings);
}

static void a_listing_arrives_whole_or_with_properties_that_can_be_shown(void **state)
{
    struct chance chance = {3};
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        struct property property = {.row = chance_below(&chance, property_table_size),
                                    .bytes = "some bytes",
                                    .size = chance_below(&chance, 11)};
        struct platform platform = {.properties = {&property, 1}};
        struct listing sent = {.platforms = &platform, .platform_count = 1};
        struct listing received = {0};
        struct wire written = {0};
        wire_listing(&written, &sent);
        struct wire wire = reader_of(&chance, *state, &written, round % 2);
        wire_listing(&wire, &received);
        assert_true(round % 2 || (!wire.failed && received.platform_count == 1));
        for (size_t p = 0; !wire.failed && p < received.platform_count; p++) {
            const struct properties *properties = &received.platforms[p].properties;
            for (size_t i = 0; i < properties->count; i++)
                assert_non_null(property_text(*state, &properties->items[i]));
        }
        listing_free(&received);
    }
}

UNIT_TESTS(POOL_TEST(a_program_arrives_whole_or_with_components_inside_their_type),
           POOL_TEST(a_result_arrives_whole_or_with_indices_inside_its_plan),
           POOL_TEST(a_listing_arrives_whole_or_with_properties_that_can_be_shown))
