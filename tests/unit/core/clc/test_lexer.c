/* The lexer gets text that may be anything. */
#include "core/clc/sample.h"
#include "unit.h"

#include "core/clc/lexer.h"

static void any_source_is_cut_into_pieces_that_cover_it(void **state)
{
    struct chance chance = {1};
    for (int round = 0; round < 2000; round++, pool_free(*state)) {
        enum lexeme kind;
        for (const char *text = sample_random(&chance, *state); *text;
             text += lexer_next(text, &kind))
            assert_in_range(lexer_next(text, &kind), 1, strlen(text));
    }
}

static void only_whole_names_in_code_are_renamed(void **state)
{
    const char *text = "main(domain, main2, \"main\") /* main */ main";
    struct strbuf out = {0};
    lexer_rename(&out, text, text + strlen(text), "main", "x");
    assert_string_equal(strbuf_finish(&out, *state), "x(domain, main2, \"main\") /* main */ x");
}

UNIT_TESTS(POOL_TEST(any_source_is_cut_into_pieces_that_cover_it),
           POOL_TEST(only_whole_names_in_code_are_renamed))
