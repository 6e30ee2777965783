#include "fixture.h"

#include "core/experiment/pin.h"
#include "core/protocol/messages.h"

static const struct plan *resolved(struct fixture *fixture, const char *source,
                                   const char *settings)
{
    const struct plan *plan = fixture_resolve(fixture, source, settings);
    assert_string_equal(fixture_findings(fixture), "");
    return plan;
}

static void parameters_may_use_each_other_in_any_order(void **state)
{
    const struct plan *plan = resolved(*state, ADD, "n=half * 2; half=base + 1; base=4");
    assert_int_equal(*(const int32_t *)plan->steps[0].bindings[3].bytes, 10);
}

static void a_float_parameter_set_to_a_whole_number_divides_as_a_float(void **state)
{
    assert_true(resolved(*state, ADD, "k=2; add.flops=1 / k")->steps[0].flops == 0.5);
}

static void expressions_know_macros_and_the_sizes_of_buffers(void **state)
{
    const struct plan *plan =
        resolved(*state, "#define ROWS 5\n" ADD, "a.count=ROWS * 2; add.bytes=sizeof(a)");
    assert_true(plan->steps[0].bytes == 40);
}

static void a_field_overrides_the_value_of_the_whole_struct(void **state)
{
    const struct binding *one =
        &resolved(*state, MOVE, "one=7; one.at=1.5, 2")->steps[0].bindings[1];
    assert_int_equal(one->size, 16);
    assert_int_equal(*(const int32_t *)one->bytes, 7);
    assert_memory_equal((const char *)one->bytes + 8, ((float[]){1.5F, 2}), 8);
}

static void a_field_overrides_the_fill_of_the_whole_element(void **state)
{
    const struct formula *fills =
        resolved(*state, MOVE, "all.fill.at=i, -i; all.fill=9")->buffers[0].fills;
    assert_string_equal(fills[0].text, "9");
    assert_string_equal(fills[2].text, "-i");
    assert_int_equal(fills[2].lane, 1);
}

static void an_argument_can_take_another_buffer_or_an_expression(void **state)
{
    const struct plan *plan = resolved(*state, ADD, "add.arg.a=out; add.arg.k=3 * 2");
    assert_int_equal(plan->buffer_count, 1);
    assert_false(plan->buffers[0].read_only);
    assert_null(plan_param(plan, "k"));
    assert_true(*(const float *)plan->steps[0].bindings[2].bytes == 6);
}

static void a_buffer_that_only_expressions_read_stays_on_the_host(void **state)
{
    const struct plan *plan = resolved(*state, ADD, "n=2; want.values=4, 5; out.expect=want[i]");
    assert_int_equal(plan_buffer(plan, "want")->count, 2);
    assert_false(plan_buffer_on_device(plan_buffer(plan, "want")));
}

static void sizes_are_read_in_each_usual_spelling(void **state)
{
    static const char *const spellings[] = {"grid.global=8, 4", "grid.global=8x4",
                                            "grid.global=8×4", "grid.global=8 x 4"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_string_equal(
            shape_text(&resolved(*state, GRID, spellings[i])->steps[0].range.global).text, "8×4");
    assert_int_equal(resolved(*state, ADD, "add.global=0x40")->steps[0].range.global.extent[0], 64);
    assert_int_equal(resolved(*state, GRID, "grid.offset=0x4")->steps[0].range.offset[1], 4);
}

static void a_sampler_is_read_from_its_words(void **state)
{
    const struct sampler *sampler =
        resolved(*state, IMAGE, "how=LINEAR | mirrored_repeat, normalized")
            ->steps[0]
            .bindings[1]
            .bytes;
    assert_memory_equal(sampler,
                        (&(struct sampler){CL_TRUE, CL_ADDRESS_MIRRORED_REPEAT, CL_FILTER_LINEAR}),
                        sizeof *sampler);
}

static void the_keys_of_the_table_reach_the_worker(void **state)
{
    struct fixture *fixture = *state;
    resolved(fixture, ADD,
             "a.transfer=USE_HOST_PTR; a.view=plot; a.feed=out; a.tolerance=1e-3; add.flops=n");
    struct run_settings settings = {0};
    struct plan received = {0};
    struct wire sent = {0};
    wire_run_request(&sent, &settings, &fixture->plan);
    struct wire wire = {.reading = true, .at = sent.out.data, .left = sent.out.length};
    wire_run_request(&wire, &settings, &received);
    assert_true(!wire.failed && !wire.left);
    assert_int_equal(received.buffers[0].transfer, TRANSFER_USE_HOST_PTR);
    assert_int_equal(received.buffers[0].view, VIEW_PLOT);
    assert_string_equal(received.buffers[0].feed, "out");
    assert_true(received.buffers[0].tolerance == 1e-3 && received.buffers[1].tolerance < 0);
    assert_true(received.steps[0].flops == 256);
    strbuf_free(&sent.out);
    plan_free(&received);
}

static void pinning_sets_every_guess_to_its_value(void **state)
{
    struct fixture *fixture = *state;
    pin_guesses(&fixture->experiment, resolved(fixture, ADD, "n=12"));
    const struct plan *plan = fixture_resolve_again(fixture);
    assert_false(plan->steps[0].global_guessed || plan->steps[0].local_guessed ||
                 plan->buffers[0].size_guessed || plan->buffers[0].contents_guessed ||
                 plan_param(plan, "k")->guessed);
    assert_int_equal(plan->buffers[0].count, 12);
}

UNIT_TESTS(FIXTURE_TEST(parameters_may_use_each_other_in_any_order),
           FIXTURE_TEST(a_float_parameter_set_to_a_whole_number_divides_as_a_float),
           FIXTURE_TEST(expressions_know_macros_and_the_sizes_of_buffers),
           FIXTURE_TEST(a_field_overrides_the_value_of_the_whole_struct),
           FIXTURE_TEST(a_field_overrides_the_fill_of_the_whole_element),
           FIXTURE_TEST(an_argument_can_take_another_buffer_or_an_expression),
           FIXTURE_TEST(a_buffer_that_only_expressions_read_stays_on_the_host),
           FIXTURE_TEST(sizes_are_read_in_each_usual_spelling),
           FIXTURE_TEST(a_sampler_is_read_from_its_words),
           FIXTURE_TEST(the_keys_of_the_table_reach_the_worker),
           FIXTURE_TEST(pinning_sets_every_guess_to_its_value))
