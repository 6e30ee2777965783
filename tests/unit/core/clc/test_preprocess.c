/* The preprocessor, against C's rules and against simple models of them. */
#include "core/clc/sample.h"
#include "unit.h"

#include "core/clc/preprocess.h"

static const char *expanded(struct pool *pool, const char *text, const char *predefined)
{
    struct tokens tokens = preprocess(pool, text, predefined).tokens;
    struct strings words = {0};
    for (size_t at = 0; at < tokens.count; at++)
        strings_add(pool, &words, tokens_text(&tokens, at));
    return strings_join(pool, &words, " ");
}

static void macros_expand_as_in_c(void **state)
{
    static const char *const cases[][2] = {
        {"#define F(a, b) b - a\nF((1, 2),\n F(3, 4))", "4 - 3 - ( 1 , 2 )"},
        {"#define F (a) a\nF(1)", "( a ) a ( 1 )"},
        {"#define F(a) [a]\nF F()", "F [ ]"},
        {"#define A B\n#define B A\nA B", "A B"},
        {"#define N 2\n#define J(a, b) a##b\n#define K(a, b) J(a, b)\nJ(x, N) K(x, N)", "xN x2"},
        {"#define V(a, ...) __VA_ARGS__ a\nV(1, 2, 3)", "2 , 3 1"},
        {" /* */ # /* */ define A 1 \\\n + 2 /*\n*/ + 3\nA", "1 + 2 + 3"},
        {"/*\n#define A 1\n*/ // \\\n#define A 2\nA", "A"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(expanded(*state, cases[i][0], ""), cases[i][1]);
}

static void predefined_macros_are_like_any_others(void **state)
{
    const char *text =
        "__OPENCL_C_VERSION__\n#if cl_x\na\n#endif\n#undef cl_x\n#ifdef cl_x\nb\n#endif";
    assert_string_equal(expanded(*state, text, ""), "120");
    assert_string_equal(expanded(*state, text, " cl_x  __OPENCL_C_VERSION__=300"), "300 a");
}

/* Writes a random source, and beside it the code that must be left of it. */
struct model {
    struct chance chance;
    struct strbuf text, code;
    int values[4]; /* of M0 to M3; 0 while one is not defined */
};

static void write_block(struct model *model, bool is_active, unsigned depth);

static bool write_condition(struct model *model, bool opens)
{
    size_t a = chance_below(&model->chance, 4), b = chance_below(&model->chance, 4);
    size_t form = chance_below(&model->chance, opens ? 4 : 2);
    const char *word = opens ? "if" : "elif";
    if (form == 0) {
        strbuf_format(&model->text, "#%s M%zu > M%zu\n", word, a, b);
        return model->values[a] > model->values[b];
    }
    if (form == 1) {
        strbuf_format(&model->text, "# %s defined(M%zu) || !defined M%zu\n", word, a, b);
        return model->values[a] || !model->values[b];
    }
    strbuf_format(&model->text, "#if%sdef M%zu\n", form == 2 ? "" : "n", a);
    return (model->values[a] != 0) == (form == 2);
}

static void write_conditional(struct model *model, bool is_open, unsigned depth)
{
    for (size_t i = 0, count = 1 + chance_below(&model->chance, 3); i < count; i++) {
        bool is_taken = write_condition(model, i == 0) && is_open;
        write_block(model, is_taken, depth + 1);
        is_open &= !is_taken;
    }
    if (chance_below(&model->chance, 2)) {
        strbuf_add(&model->text, "#else\n");
        write_block(model, is_open, depth + 1);
    }
    strbuf_add(&model->text, "#endif\n");
}

static void write_block(struct model *model, bool is_active, unsigned depth)
{
    for (size_t count = 1 + chance_below(&model->chance, depth ? 3 : 12); count; count--) {
        size_t macro = chance_below(&model->chance, 4);
        size_t form = chance_below(&model->chance, depth < 3 ? 3 : 2);
        if (form == 0) {
            int value = (int)chance_below(&model->chance, 4);
            strbuf_format(&model->text, "#undef M%zu\n", macro);
            if (value)
                strbuf_format(&model->text, "#define M%zu %d\n", macro, value);
            model->values[macro] = is_active ? value : model->values[macro];
        } else if (form == 1) {
            strbuf_format(&model->text, "M%zu\n", macro);
            if (is_active && model->values[macro])
                strbuf_format(&model->code, "%d ", model->values[macro]);
            else if (is_active)
                strbuf_format(&model->code, "M%zu ", macro);
        } else {
            write_conditional(model, is_active, depth);
        }
    }
}

static void nested_conditionals_leave_the_code_of_the_branches_taken(void **state)
{
    for (uint64_t seed = 1; seed <= 500; seed++, pool_free(*state)) {
        struct model model = {{seed}};
        write_block(&model, true, 0);
        strbuf_add(&model.text, "end");
        strbuf_add(&model.code, "end");
        assert_string_equal(expanded(*state, strbuf_finish(&model.text, *state), ""),
                            strbuf_finish(&model.code, *state));
    }
}

static void macros_are_listed_once_with_their_last_value(void **state)
{
    struct strbuf text = {0};
    for (int i = 0; i < 3000; i++)
        strbuf_format(&text, "#define M%d %d\n", i % 1000, i);
    strbuf_add(&text, "#undef M999\n");
    size_t own = preprocess(*state, "", "").macro_count;
    struct preprocessed code = preprocess(*state, strbuf_finish(&text, *state), "");
    assert_int_equal(code.macro_count, own + 999);
    for (size_t i = 0; i < 999; i++)
        assert_int_equal(code.macros[own + i].value.integer, 2000 + i);
    assert_true(preprocess_is_defined(&code, "M998"));
    assert_false(preprocess_is_defined(&code, "M999"));
}

static void in_any_source_a_bracket_closes_where_counting_says(void **state)
{
    struct chance chance = {5};
    for (int round = 0; round < 1000; round++, pool_free(*state)) {
        struct tokens tokens = preprocess(*state, sample_random(&chance, *state), "").tokens;
        for (size_t at = 0; at < tokens.count; at++) {
            size_t end = at;
            for (int open = 0; end < tokens.count; end++) {
                if (tokens.items[end].kind == LEXEME_SIGN)
                    open += !!strchr("([{", *tokens.items[end].text) -
                            !!strchr(")]}", *tokens.items[end].text);
                if (open <= 0)
                    break;
            }
            assert_int_equal(tokens_closing(&tokens, at), end);
        }
    }
}

static void only_names_that_the_source_leaves_open_are_tested(void **state)
{
    struct preprocessed code = preprocess(*state,
                                          "#ifndef TILE\n#define TILE 4\n#endif\n#define V "
                                          "version\n#if TILE > V\n#elif defined(cl_x)\n"
                                          "#ifdef inner\n#endif\n#endif\nunused",
                                          "cl_x");
    assert_string_equal(strings_join(*state, &code.tested, " "), "version cl_x inner");
}

UNIT_TESTS(POOL_TEST(only_names_that_the_source_leaves_open_are_tested),
           POOL_TEST(macros_expand_as_in_c), POOL_TEST(predefined_macros_are_like_any_others),
           POOL_TEST(nested_conditionals_leave_the_code_of_the_branches_taken),
           POOL_TEST(macros_are_listed_once_with_their_last_value),
           POOL_TEST(in_any_source_a_bracket_closes_where_counting_says))
