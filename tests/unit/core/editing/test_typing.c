#include "unit.h"

#include "core/editing/completion.h"
#include "core/editing/navigation.h"
#include "core/editing/typing.h"

/* | is the cursor, and ^ the other end of a selection before it. */
static struct text_buffer buffer_of(struct pool *pool, const char *marked)
{
    struct text_buffer buffer;
    const char *text = str_replace_all(pool, marked, "^", "");
    text_buffer_init(&buffer, str_replace_all(pool, text, "|", ""));
    buffer.cursor = strcspn(text, "|");
    buffer.anchor = MIN(strcspn(marked, "^"), buffer.cursor);
    return buffer;
}

static void backspace(struct text_buffer *buffer)
{
    typing_delete(buffer, false, false);
}

static void delete_forwards(struct text_buffer *buffer)
{
    typing_delete(buffer, true, false);
}

static void close_brace(struct text_buffer *buffer)
{
    typing_character(buffer, '}');
}

static void indent_twice_and_unindent(struct text_buffer *buffer)
{
    typing_indent(buffer);
    typing_indent(buffer);
    typing_unindent(buffer);
}

static void keys_follow_the_indentation_of_the_text(void **state)
{
    static const struct {
        void (*key)(struct text_buffer *buffer);
        const char *before, *after;
    } cases[] = {{typing_new_line, "  a;|", "  a;\n  |"},
                 {typing_new_line, "f() {|", "f() {\n    |"},
                 {typing_new_line, "{\n  if (a) {|}\n}", "{\n  if (a) {\n    |\n  }\n}"},
                 {typing_new_line, "{\n\tif (a) { |\n}", "{\n\tif (a) {\n\t\t|\n}"},
                 {typing_new_line, "    |\n", "\n    |\n"},
                 {typing_new_line, "|    a;", "\n|    a;"},
                 {typing_new_line, "  |  a;", "\n  |  a;"},
                 {close_brace, "  if (a) { /* { */\n      b;\n      |",
                  "  if (a) { /* { */\n      b;\n  }|"},
                 {close_brace, "{ a; |", "{ a; }|"},
                 {typing_indent, "ab|", "ab  |"},
                 {typing_indent, "^a\n\nb\n|c", "    a\n\n    b\n|c"},
                 {typing_unindent, "^     a\n    b\n c|\n", " a\nb\nc\n|"},
                 {typing_unindent, "      a|b", "  a|b"},
                 {indent_twice_and_unindent, "{\n^  a\n|}", "{\n    a\n|}"},
                 {backspace, "      |a", "    |a"},
                 {backspace, "a    |", "a   |"},
                 {backspace, "ae\xcc\x81|b", "a|b"},
                 {backspace, "漢字|", "漢|"},
                 {backspace, "a\n|b", "a|b"},
                 {backspace, "|a", "|a"},
                 {delete_forwards, "|👍🏽x", "|x"},
                 {delete_forwards, "a^b\nc|d", "a|d"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text_buffer buffer = buffer_of(*state, cases[i].before);
        cases[i].key(&buffer);
        assert_string_equal(pool_format(*state, "%.*s|%s", (int)buffer.cursor, buffer.text.data,
                                        buffer.text.data + buffer.cursor),
                            cases[i].after);
        text_buffer_free(&buffer);
    }
}

static void brackets_in_comments_and_strings_pair_only_there(void **state)
{
    struct text_buffer buffer = buffer_of(*state, "f(')', /* ( */ \"g(x)\")");
    assert_int_equal(navigation_matching_bracket(&buffer, 1), 21);
    assert_int_equal(navigation_matching_bracket(&buffer, 17), 19);
    assert_int_equal(navigation_matching_bracket(&buffer, 10), NO_PLACE);
    text_buffer_free(&buffer);
}

static void a_search_goes_round_the_end_and_a_capital_makes_case_count(void **state)
{
    struct text_buffer buffer = buffer_of(*state, "tile TILE tile");
    assert_int_equal(navigation_find(&buffer, "tile", 1, true), 5);
    assert_int_equal(navigation_find(&buffer, "tile", 11, true), 0);
    assert_int_equal(navigation_find(&buffer, "tile", 10, false), 5);
    assert_int_equal(navigation_find(&buffer, "tile", 0, false), 10);
    assert_int_equal(navigation_find(&buffer, "TILE", 6, true), 5);
    assert_int_equal(navigation_find(&buffer, "Tile", 0, true), NO_PLACE);
    text_buffer_free(&buffer);
}

static const char *names_at(struct pool *pool, const char *marked, bool is_host)
{
    struct text_buffer buffer = buffer_of(pool, marked);
    struct strings names = completion_names(pool, &buffer, is_host);
    text_buffer_free(&buffer);
    return strings_join(pool, &names, " ");
}

static void completion_offers_own_names_first_and_none_in_comments(void **state)
{
    assert_string_equal(names_at(*state, "bar_count; barrier(); bar_count; bar|", false),
                        "bar_count barrier");
    assert_string_equal(names_at(*state, "clk_loc|", false), "CLK_LOCAL_MEM_FENCE");
    assert_string_equal(names_at(*state, "barrier|", false), "");
    assert_string_equal(names_at(*state, "// bar|", false), "");
    assert_string_equal(names_at(*state, "\"bar|\"", false), "");
    assert_string_equal(names_at(*state, "\"bar|\"", true), "barrier");
}

static void help_is_for_the_name_at_the_cursor_or_else_the_call_around_it(void **state)
{
    static const char *const cases[][2] = {{"sq|rt(x)", "sqrt"},
                                           {"clamp(min(a, b), (c + |", "clamp"},
                                           {"min(a, b) + |", "none"},
                                           {"min(a; b|", "none"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct text_buffer buffer = buffer_of(*state, cases[i][0]);
        const struct builtin_help *help = completion_help_at_cursor(&buffer);
        assert_string_equal(help ? help->name : "none", cases[i][1]);
        text_buffer_free(&buffer);
    }
}

static void each_help_is_the_only_one_for_its_name_and_fits_in_80_columns(void **state)
{
    for (const struct builtin_help *help = builtin_helps; help < builtin_helps + builtin_help_count;
         help++) {
        assert_ptr_equal(completion_help_for(help->name, strlen(help->name)), help);
        if (strlen(completion_help_line(*state, help)) > 79)
            fail_msg("the help for %s is too long", help->name);
    }
}

UNIT_TESTS(POOL_TEST(keys_follow_the_indentation_of_the_text),
           POOL_TEST(brackets_in_comments_and_strings_pair_only_there),
           POOL_TEST(a_search_goes_round_the_end_and_a_capital_makes_case_count),
           POOL_TEST(completion_offers_own_names_first_and_none_in_comments),
           POOL_TEST(help_is_for_the_name_at_the_cursor_or_else_the_call_around_it),
           POOL_TEST(each_help_is_the_only_one_for_its_name_and_fits_in_80_columns))
