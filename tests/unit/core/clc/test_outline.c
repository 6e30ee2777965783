/* The outline, and the usage that is read from it, of text that may be anything. */
#include "core/clc/sample.h"
#include "unit.h"

#include "core/clc/usage.h"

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
    struct outline outline = outline_scan(sample_code, "cl_khr_fp64");
    struct usage usage = usage_of(*state, &outline);
    assert_string_equal(outline_base_type(&outline, "real"), "double");
    assert_non_null(outline_record(&outline, "point"));
    assert_int_equal(usage.dimensions, 2);
    assert_true(usage.uses_groups && usage.arguments[0].is_read && usage.arguments[1].is_written);
    assert_false(usage.arguments[0].is_written);
    outline_free(&outline);
}

static void any_source_gives_an_outline_that_lies_inside_its_tokens(void **state)
{
    struct chance chance = {2};
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        struct outline outline = outline_scan(sample_random(&chance, *state), "");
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

static void only_variables_that_a_kernel_can_change_count(void **state)
{
    static const char *const changing[] = {"global int a;", "int a[2] = {1, 2};",
                                           "struct s { int a; } b;", "constant int *global p;",
                                           "int f(void) { static global int a = 0; return a++; }"};
    static const char fixed[] =
        "constant int a[2] = {1, 2}; struct s { int a; }; enum { A, B };"
        "typedef int t; int f(int a); const sampler_t m = 0; static constant float c = 1;"
        "struct __attribute__((packed)) p { int a; };"
        "static int g(void) { static constant int a = 1; return a; };";
    (void)state;
    for (size_t i = 0; i <= COUNT_OF(changing); i++) {
        struct outline outline = outline_scan(i < COUNT_OF(changing) ? changing[i] : fixed, "");
        assert_int_equal(outline.has_variables, i < COUNT_OF(changing));
        outline_free(&outline);
    }
}

UNIT_TESTS(POOL_TEST(only_variables_that_a_kernel_can_change_count),
           POOL_TEST(the_scanners_see_through_macros_typedefs_and_calls),
           POOL_TEST(any_source_gives_an_outline_that_lies_inside_its_tokens),
           POOL_TEST(macros_that_explode_or_nest_without_end_still_give_an_outline))
