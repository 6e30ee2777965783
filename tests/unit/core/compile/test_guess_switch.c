/* The macro that switches on a missing part of a source. */
#include "unit.h"

#include "core/compile/guess_switch.h"

static const char text[] = "#ifndef EARLY\n#define REAL half\n#endif\n"
                           "#if defined(cl_khr_fp64)\n#define REAL double\n"
                           "#elif PRECISION == 32\n#if 0\n#endif\n#define REAL float\n"
                           "#endif\n"
                           "#ifdef SMALL\ntypedef short count;\n#else\n#error choose\n#endif\n"
                           "#ifndef SIZE\n#error give it\n#endif\n";
static const struct source source = {.text = text,
                                     .files = &(struct source_file){"a.cl", text},
                                     .file_count = 1,
                                     .spans = &(struct source_span){1, 0, 1},
                                     .span_count = 1};

static void the_first_branch_that_a_host_can_switch_on_defines_a_name(void **state)
{
    struct preprocessed code = preprocess(*state, text, "");
    struct macro_switch found = switch_that_defines(&source, &code, "REAL");
    assert_string_equal(found.name, "PRECISION");
    assert_string_equal(found.value, "32");
    assert_int_equal(found.place.line, 6);
    assert_string_equal(switch_that_defines(&source, &code, "count").name, "SMALL");
    assert_null(switch_that_defines(&source, &code, "other").name);
}

static void the_first_branch_of_its_conditional_avoids_an_error(void **state)
{
    struct preprocessed code = preprocess(*state, text, "");
    struct macro_switch found = switch_that_avoids(&source, &code, (struct place){"a.cl", 14});
    assert_string_equal(found.name, "SMALL");
    assert_string_equal(found.value, "1");
    found = switch_that_avoids(&source, &code, (struct place){"a.cl", 17});
    assert_string_equal(found.name, "SIZE");
    assert_null(found.value);
    assert_null(switch_that_avoids(&source, &code, (struct place){"a.cl", 12}).name);
}

UNIT_TESTS(POOL_TEST(the_first_branch_that_a_host_can_switch_on_defines_a_name),
           POOL_TEST(the_first_branch_of_its_conditional_avoids_an_error))
