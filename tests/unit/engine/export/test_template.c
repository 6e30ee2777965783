/* The patterns of exported files. */
#include "unit.h"

#include "engine/export/template.h"

static void a_block_is_repeated_with_the_values_that_follow_each_item(void **state)
{
    struct template_values values = {*state};
    template_add(&values, "buffer", "a");
    template_add(&values, "type", "int");
    template_add(&values, "buffer", "b");
    template_add(&values, "type", "float");
    template_add(&values, "sampler", "");
    assert_string_equal(template_fill(&values, "@# note\n@if buffer\nsome\n@end\n"
                                               "@for buffer\n@type@ @buffer@;\n@end\n"
                                               "@if sampler\nnone\n@end\nend@sampler@\n"),
                        "some\nint a;\nfloat b;\nend\n");
}

static void a_value_stays_text(void **state)
{
    struct template_values values = {*state};
    template_add(&values, "title", "@title@ %s");
    template_add(&values, "lines", "@for title\n@end\n");
    assert_string_equal(template_fill(&values, "@title@\n@insert lines\n"),
                        "@title@ %s\n@for title\n@end\n");
}

static void a_pattern_may_end_anywhere(void **state)
{
    struct template_values values = {*state};
    template_add(&values, "a", "1");
    assert_string_equal(template_fill(&values, "@for a\nx@a"), "x1\n");
    assert_string_equal(template_fill(&values, "x@"), "x\n");
}

UNIT_TESTS(POOL_TEST(a_block_is_repeated_with_the_values_that_follow_each_item),
           POOL_TEST(a_value_stays_text), POOL_TEST(a_pattern_may_end_anywhere))
