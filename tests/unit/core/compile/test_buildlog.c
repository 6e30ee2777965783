/* Build logs may be anything. */
#include "core/clc/sample.h"
#include "unit.h"

#include "core/compile/repair.h"

#include <CL/cl.h>

static struct findings translate(struct pool *pool, const struct outline *outline, const char *log)
{
    struct findings findings = {0};
    struct program program = {
        .status = CL_BUILD_PROGRAM_FAILURE, .failed_call = "clBuildProgram", .log = log};
    struct build build = {&sample_source, outline, &program, &(struct device){.name = "test"},
                          &(struct devices){0}};
    buildlog_translate(pool, &build, &findings);
    buildlog_guess_macros(pool, &build, &findings, &(struct guessed_macros){0});
    return findings;
}

static void each_compilers_log_leads_to_the_users_line_and_any_log_gives_an_error(void **state)
{
    static const char *const logs[] = {
        "error: /cache/tempfile_a.cl:16:8: use of undeclared identifier 'SIZE'\n",
        "error: /cache/t.cl:16:8 <Spelling=/cache/t.cl:1:2>: unknown type name 'REAL'\n",
        "input.cl:16:8: error: use of undeclared identifier 'y'\n1 error generated.\n",
        "<kernel>:16:8: error: expected ';'\n  x\n  ^\n<kernel>:3:1: note: here\n"};
    struct chance chance = {3};
    struct outline outline = outline_scan(sample_code, "");
    for (size_t round = 0; round < 3000; round++, pool_free(*state)) {
        const char *log = logs[round % COUNT_OF(logs)];
        bool intact = round < COUNT_OF(logs);
        struct findings findings =
            translate(*state, &outline, intact ? log : chance_mutate_text(&chance, *state, log));
        const struct finding *error = findings_first_error(&findings);
        assert_non_null(error);
        if (intact)
            assert_string_equal(place_text(*state, &error->place), "turn.cl:14:8");
        findings_free(&findings);
    }
    outline_free(&outline);
}

static void guesses_and_repairs_follow_the_compilers_words_and_not_the_message(void **state)
{
    struct outline outline = outline_scan(sample_code, "");
    struct findings errors = translate(*state, &outline,
                                       "a.cl:5:1: error: use of undeclared identifier 'WIDTH'\n"
                                       "a.cl:6:1: error: call to 'mul24' is ambiguous\n");
    assert_int_equal(errors.count, 2);
    errors.items[0].message = errors.items[1].message = "in other words";
    struct guessed_macros macros = {0};
    assert_true(
        buildlog_guess_macros(*state, &(struct build){&sample_source, &outline}, &errors, &macros));
    assert_true(repairs_find(*state, &errors, &macros));
    assert_string_equal(macros.items[0].name, "WIDTH");
    assert_string_equal(macros.items[1].name, "mul24(a, b)");
    findings_free(&errors);
    outline_free(&outline);
}

UNIT_TESTS(POOL_TEST(each_compilers_log_leads_to_the_users_line_and_any_log_gives_an_error),
           POOL_TEST(guesses_and_repairs_follow_the_compilers_words_and_not_the_message))
