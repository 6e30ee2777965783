#include "fixture.h"

#include "core/resolve/launch_rows.h"

static struct launch_rows rows_of(struct fixture *fixture)
{
    return launch_rows_build(&fixture->pool, &(struct launch_input){&fixture->experiment,
                                                                    fixture_resolve_again(fixture),
                                                                    &fixture->program, NULL});
}

static const char *labels(struct fixture *fixture, const char *source, const char *settings)
{
    fixture_resolve(fixture, source, settings);
    struct launch_rows list = rows_of(fixture);
    struct strings all = {0};
    for (size_t i = 0; i < list.count; i++) {
        assert_non_null(list.rows[i].help);
        strings_add(&fixture->pool, &all, list.rows[i].label);
    }
    return strings_join(&fixture->pool, &all, " ");
}

static const struct launch_row *row_of(struct fixture *fixture, const char *field)
{
    struct launch_rows list = rows_of(fixture);
    size_t at = 0;
    while (at + 1 < list.count && !str_equal(list.rows[at].field, field))
        at++;
    assert_string_equal(list.rows[at].field, field);
    return &list.rows[at];
}

static void a_buffer_has_only_the_rows_that_apply_to_it(void **state)
{
    assert_string_equal(labels(*state, SUM, ""),
                        "kernel global local offset in fill transfer "
                        "total fill transfer expect reference tile options defines");
    assert_contains(labels(*state, IMAGE, ""), "how picture type fill transfer out");
    assert_contains(labels(*state, MOVE, ""), "one .id .at all fill .id .at transfer");
}

static void whatever_is_set_has_a_row_unless_another_kernel_takes_it(void **state)
{
    assert_string_equal(
        labels(*state, GRID ADD,
               "grid.flops=1; out.view=plot; a.count=1; b.count=1; experiment.title=T"),
        "kernel global local offset flops width height "
        "out fill transfer expect reference view options defines b.count");
}

static void a_row_shows_its_guess_or_the_value_of_what_is_set(void **state)
{
    fixture_resolve(*state, ADD, "n=8 * 8; add.local=n / 4; a.transfer=map; add.flops=2 * n");
    assert_true(row_of(*state, "add.global")->is_guess);
    assert_string_equal(row_of(*state, "add.global")->unset, "64");
    assert_string_equal(row_of(*state, "n")->value, "= 64 int");
    assert_string_equal(row_of(*state, "add.local")->value, "= 16 · 4 groups");
    assert_string_equal(row_of(*state, "add.flops")->value, "= 128");
    assert_int_equal(row_of(*state, "a.transfer")->choice_count, TRANSFER_COUNT);
    assert_contains(row_of(*state, "a.transfer")->help, transfers[TRANSFER_MAP].meaning);

    fixture_resolve(*state, MOVE, "one.at=2, 3");
    assert_string_equal(row_of(*state, "one.at")->unset, "2, 3");
    assert_string_equal(row_of(*state, "one.at")->value, "float×2 at 8");
}

static const char *type_into(struct fixture *fixture, const char *field, const char *text)
{
    return launch_rows_apply(&fixture->pool, &fixture->experiment, row_of(fixture, field), text);
}

static void a_size_row_sets_count_or_shape_by_what_is_typed(void **state)
{
    struct fixture *fixture = *state;
    fixture_resolve(fixture, GRID, "out.count=4");
    type_into(fixture, "out.count", " 8x2 ");
    assert_string_equal(experiment_get(&fixture->experiment, BUFFER_KEY("out", "shape")), "8x2");
    assert_null(experiment_get(&fixture->experiment, BUFFER_KEY("out", "count")));
    type_into(fixture, "out.shape", "");
    assert_true(row_of(fixture, "out.count")->is_guess);
}

static void the_defines_row_adds_a_macro(void **state)
{
    struct fixture *fixture = *state;
    fixture_resolve(fixture, ADD, "");
    assert_null(type_into(fixture, "defines.", "-DFAST"));
    assert_string_equal(row_of(fixture, "defines.FAST")->set, "1");
    assert_non_null(type_into(fixture, "defines.", "2x=1"));
}

static void only_numbers_are_doubled_and_halved(void **state)
{
    struct fixture *fixture = *state;
    fixture_resolve(fixture, GRID, "grid.global=6, 1; width=2 * 3");
    assert_string_equal(launch_rows_scale(&fixture->pool, row_of(fixture, "grid.global"), true),
                        "12, 2");
    assert_string_equal(launch_rows_scale(&fixture->pool, row_of(fixture, "grid.global"), false),
                        "3, 1");
    assert_null(launch_rows_scale(&fixture->pool, row_of(fixture, "width"), true));
}

static void a_second_step_of_one_kernel_gets_a_name_of_its_own(void **state)
{
    struct fixture *fixture = *state;
    launch_rows_add_step(&fixture->experiment, fixture_resolve(fixture, ADD, ""), "add");
    assert_string_equal(row_of(fixture, "add_2.kernel")->set, "add");
    assert_int_equal(fixture->plan.step_count, 2);
    assert_int_equal(fixture->plan.buffer_count, 2);
}

UNIT_TESTS(FIXTURE_TEST(a_buffer_has_only_the_rows_that_apply_to_it),
           FIXTURE_TEST(whatever_is_set_has_a_row_unless_another_kernel_takes_it),
           FIXTURE_TEST(a_row_shows_its_guess_or_the_value_of_what_is_set),
           FIXTURE_TEST(a_size_row_sets_count_or_shape_by_what_is_typed),
           FIXTURE_TEST(the_defines_row_adds_a_macro),
           FIXTURE_TEST(only_numbers_are_doubled_and_halved),
           FIXTURE_TEST(a_second_step_of_one_kernel_gets_a_name_of_its_own))
