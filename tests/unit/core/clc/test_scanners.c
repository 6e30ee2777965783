/* The readers of sources, build logs and Oclgrind's reports get text that may be anything. */
#include "unit.h"

#include "core/clc/usage.h"
#include "core/compile/buildlog.h"
#include "core/diagnose/oclgrind.h"

#include <CL/cl.h>

static const char code[] =
    "#define AT(r, c) ((r) * n + (c))\n"
    "#define GLUE(a, ...) a##__VA_ARGS__ #a\n"
    "#if defined(cl_khr_fp64) && 2 > 1\ntypedef double real;\n#else\ntypedef float real;\n#endif\n"
    "typedef struct point { real x, y[2]; struct { int k; } in; } point;\n"
    "int column(void) { return get_global_id(0); } /* a note */\n"
    "__kernel __attribute__((reqd_work_group_size(4, 4, 1)))\n"
    "void turn(__global const real *in, __global real *out, int n)\n{\n"
    "    __local real tile[4][4 + 1]; // \"\n"
    "    int row = get_global_id(1), col = column();\n"
    "    for (int k = 0; k < n; k += 2) if (row < n) out[AT(col, row)] = in[AT(row, k)] * '\\'';\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n}\n";

static const char *const pieces[] = {"\n#define A ",
                                     "\n#define B(x) ",
                                     "\n#if ",
                                     "\n#else\n",
                                     "\n#endif\n",
                                     "\n#undef A\n",
                                     "\n",
                                     "A ",
                                     "B",
                                     "x ",
                                     "(",
                                     ")",
                                     "{",
                                     "}",
                                     "[",
                                     "]",
                                     ";",
                                     ",",
                                     "*",
                                     "=",
                                     "##",
                                     "#",
                                     "\\\n",
                                     "\"",
                                     "/*",
                                     "1 ",
                                     "<",
                                     "typedef ",
                                     "struct ",
                                     "int ",
                                     "for",
                                     "in",
                                     "n ",
                                     "__local ",
                                     "get_global_id(",
                                     "defined ",
                                     "__kernel void turn(int *in, int *out, int n) {"};

static const char *random_code(struct chance *chance, struct pool *pool)
{
    return chance_below(chance, 2) ? chance_text(chance, pool, pieces, COUNT_OF(pieces), 60)
                                   : chance_mutate_text(chance, pool, code);
}

static struct usage usage_of(struct pool *pool, const struct outline *outline)
{
    struct argument arguments[] = {
        {"in", "real", ARGUMENT_GLOBAL, true, false, type_vector(pool, SCALAR_FLOAT, 1)},
        {"out", "real", ARGUMENT_GLOBAL, false, false, type_vector(pool, SCALAR_FLOAT, 1)},
        {"n", "int", ARGUMENT_VALUE, false, false, type_vector(pool, SCALAR_INT, 1)}};
    return usage_scan(pool, outline, &(struct kernel){"turn", arguments, COUNT_OF(arguments)});
}

static void the_scanners_see_through_macros_typedefs_and_calls(void **state)
{
    struct outline outline = outline_scan(code, "cl_khr_fp64");
    struct usage usage = usage_of(*state, &outline);
    assert_string_equal(outline_base_type(&outline, "real"), "double");
    assert_non_null(outline_record(&outline, "point"));
    assert_int_equal(usage.dimensions, 2);
    assert_true(usage.uses_groups && usage.arguments[0].is_read && usage.arguments[1].is_written);
    assert_false(usage.arguments[0].is_written);
    outline_free(&outline);
}

static void any_source_is_cut_into_pieces_that_cover_it(void **state)
{
    struct chance chance = {1};
    for (int round = 0; round < 2000; round++, pool_free(*state)) {
        enum lexeme kind;
        for (const char *text = random_code(&chance, *state); *text;
             text += lexer_next(text, &kind))
            assert_in_range(lexer_next(text, &kind), 1, strlen(text));
    }
}

static void any_source_gives_an_outline_that_lies_inside_its_tokens(void **state)
{
    struct chance chance = {2};
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        struct outline outline = outline_scan(random_code(&chance, *state), "");
        for (size_t i = 0; i < outline.function_count; i++)
            assert_in_range(outline.functions[i].body_end, outline.functions[i].body,
                            outline.code.tokens.count);
        for (size_t i = 0; i < outline.typedefs.count; i++)
            assert_non_null(outline_base_type(&outline, outline.typedefs.items[i].name));
        assert_in_range(usage_of(*state, &outline).dimensions, 0, 3);
        outline_free(&outline);
    }
}

static void macros_that_explode_or_nest_without_end_still_give_an_outline(void **state)
{
    struct strbuf text = {0};
    strbuf_add(&text, "void first(void) {}\n#define M0 x\n#define F(x) x x\n");
    for (int level = 1; level < 60; level++)
        strbuf_format(&text, "#define M%d M%d M%d\n", level, level - 1, level - 1);
    const char *head = strbuf_finish(&text, *state);
    static const char *const openers[] = {"M59 ", "F(", "(", "in[", "{", "struct {"};
    for (size_t i = 0; i < COUNT_OF(openers); i++) {
        strbuf_format(&text, "%s%s", head,
                      i % 2 ? "" : "__kernel void turn(int *in, int *out, int n) {");
        for (int depth = 0; depth < 3000; depth++)
            strbuf_add(&text, openers[i]);
        struct outline outline = outline_scan(strbuf_finish(&text, *state), "");
        assert_non_null(outline_function(&outline, "first"));
        assert_in_range(usage_of(*state, &outline).dimensions, 0, 3);
        outline_free(&outline);
    }
}

/* The user's line 1 is the compiler's line 3. */
static struct source_file user_file = {"turn.cl", code, 0};
static const struct source source = {.text = code,
                                     .options = "",
                                     .files = &user_file,
                                     .file_count = 1,
                                     .spans = &(struct source_span){3, 0, 1},
                                     .span_count = 1};

static struct findings translate(struct pool *pool, const struct outline *outline, const char *log)
{
    struct findings findings = {0};
    struct program program = {
        .status = CL_BUILD_PROGRAM_FAILURE, .failed_call = "clBuildProgram", .log = log};
    struct build build = {&source, outline, &program, &(struct device){.name = "test"},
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
    struct outline outline = outline_scan(code, "");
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

static void oclgrinds_reports_name_the_buffer_and_any_report_gives_whole_findings(void **state)
{
    static const char reports[] =
        "\nInvalid write of size 4 at global memory address 0x1000000000010\n"
        "\tKernel: turn\n\tEntity: Global(4,0,0) Local(0,0,0) Group(4,0,0)\n"
        "\tAt line 17 (column 12) of input.cl:\n\t  out[i] = 1;\n\t\n"
        "\nRead-write data race at local memory address 0x1000000000000\n"
        "\tFirst entity:  Global(1,2,0) Local(1,0,0)\n\tAt line 17 (column 9) of input.cl:\n\t\n"
        "\tSecond entity: Global(0,0,0) Local(0,0,0)\n\tAt line 15 (column 9) of input.cl:\n"
        "\nWork-group divergence detected (barrier)\n\tOnly 3 out of 4 work-items executed "
        "barrier\n"
        "\nUninitialized value written to global memory address 0x1000000000004\n"
        "\tAt line 17 (column 9) of input.cl:\n\t\n"
        "OCLGRIND FATAL ERROR (a.cpp:1)\nUnsupported\n";
    struct chance chance = {4};
    struct outline outline = outline_scan(code, "");
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        struct plan_buffer buffer = {"out", ARGUMENT_GLOBAL, type_vector(*state, SCALAR_FLOAT, 1),
                                     .shape = shape_line(4), .count = 4};
        struct plan_step step = {"", "turn", {shape_line(8)}};
        struct plan plan = {.buffers = &buffer, .buffer_count = 1, .steps = &step, .step_count = 1};
        struct result result = {.addresses = &(uint64_t){UINT64_C(1) << 48}, .address_count = 1};
        struct findings findings = {0};
        oclgrind_diagnose(
            round ? chance_mutate_text(&chance, *state, reports) : reports,
            &(struct finished_run){
                .source = &source, .outline = &outline, .plan = &plan, .result = &result},
            &result, &findings);
        for (size_t i = 0; i < findings.count; i++)
            assert_true(*findings.items[i].message);
        if (!round) {
            assert_int_equal(findings.count, 5);
            assert_contains(findings.items[0].message, "out[4]");
            assert_int_equal(findings.items[0].place.line, 15);
        }
        findings_free(&findings);
        result_free(&result);
    }
    outline_free(&outline);
}

UNIT_TESTS(POOL_TEST(the_scanners_see_through_macros_typedefs_and_calls),
           POOL_TEST(any_source_is_cut_into_pieces_that_cover_it),
           POOL_TEST(any_source_gives_an_outline_that_lies_inside_its_tokens),
           POOL_TEST(macros_that_explode_or_nest_without_end_still_give_an_outline),
           POOL_TEST(each_compilers_log_leads_to_the_users_line_and_any_log_gives_an_error),
           POOL_TEST(oclgrinds_reports_name_the_buffer_and_any_report_gives_whole_findings))
