/* Build logs may be anything. */
#include "core/clc/sample.h"
#include "unit.h"

#include "core/compile/repair.h"

#include <CL/cl.h>
#include <string.h>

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

static struct findings advise(struct pool *pool, const char *code, const char *log)
{
    struct source source = {.text = code,
                            .options = "",
                            .files = &(struct source_file){"k.cl", code},
                            .file_count = 1,
                            .spans = &(struct source_span){1, 0, 1},
                            .span_count = 1};
    struct outline outline = outline_scan(code, "");
    struct program program = {
        .status = CL_BUILD_PROGRAM_FAILURE, .failed_call = "clBuildProgram", .log = log};
    struct findings findings = {0};
    buildlog_translate(pool,
                       &(struct build){&source, &outline, &program,
                                       &(struct device){.name = "test"}, &(struct devices){0}},
                       &findings);
    outline_free(&outline);
    return findings;
}

/* In NVIDIA's format, with the words of an older Clang. */
static const struct {
    const char *line, *log, *corrected;
} mistakes[] = {
    {"atomicAdd(p, 1);",
     "1: error: implicit declaration of function 'atomicAdd' is invalid in OpenCL",
     "atomic_add(p, 1);"},
    {"atomic_inc(p[0]);", "1: error: no matching function for call to 'atomic_inc'",
     "atomic_inc(&p[0]);"},
    {"float2 v = (1, 2);", "13: warning: expression result unused", "float2 v = (float2)(1, 2);"},
    {"p[0] = mod(p[1] + 1, 2);", "8: error: use of undeclared identifier 'mod'",
     "p[0] = ((p[1] + 1) - 2 * floor((p[1] + 1) / 2));"},
    {"int2 a[1] = {1, 2};", "17: warning: excess elements in array initializer",
     "int2 a[1] = {(int2)(1, 2)};"},
    {"h[0] = h[1];", "8: error: loading directly from pointer to type 'half' is not allowed",
     "vstore_half(vload_half(1, h), 0, h);"},
    {"int *q = p;",
     "6: error: initializing 'int *' with an expression of type '__global int *' changes address "
     "space of pointer",
     "__global int *q = p;"},
};

static void a_line_is_corrected_and_any_line_gets_the_compilers_words(void **state)
{
    struct chance chance = {5};
    for (size_t round = 0; round < 5000; round++, pool_free(*state)) {
        size_t i = round % COUNT_OF(mistakes);
        bool intact = round == i;
        const char *line =
            intact ? mistakes[i].line : chance_mutate_text(&chance, *state, mistakes[i].line);
        struct findings findings = advise(
            *state,
            pool_format(*state, "kernel void k(global int *p, global half *h) {\n%s\n}\n", line),
            pool_format(*state, "<kernel>:2:%s\n", mistakes[i].log));
        const struct finding *said = findings_last(&findings);
        assert_true(str_ends(mistakes[i].log, said->message));
        if (intact)
            assert_string_equal(strstr(said->fix, " as: ") + strlen(" as: "),
                                mistakes[i].corrected);
        findings_free(&findings);
    }
}

UNIT_TESTS(POOL_TEST(a_line_is_corrected_and_any_line_gets_the_compilers_words),
           POOL_TEST(each_compilers_log_leads_to_the_users_line_and_any_log_gives_an_error),
           POOL_TEST(guesses_and_repairs_follow_the_compilers_words_and_not_the_message))
