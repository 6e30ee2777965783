#include "unit.h"

#include "core/datafile/data_codec.h"

/* "2×1: 1 2", then "| warning at LINE: message" for each finding. */
static const char *reading(struct pool *pool, const char *type_name, const char *text)
{
    struct type type;
    struct findings findings = {0};
    struct strbuf out = {0};
    assert_true(type_from_name(pool, type_name, &type));
    struct decoding decoding = {"t.csv", (const unsigned char *)text, strlen(text), &type,
                                .findings = &findings};
    if (csv_decode(&decoding)) {
        decoding.capacity = shape_count(&decoding.shape);
        decoding.into = pool_alloc(pool, decoding.capacity, type.size);
        assert_true(csv_decode(&decoding));
        strbuf_format(&out, "%s:", shape_text(&decoding.shape).text);
        for (size_t i = 0; i < decoding.capacity; i++)
            strbuf_format(&out, " %s", type_element_text(pool, &type, decoding.into, i));
    }
    for (const struct finding *finding = findings.items; findings.count--; finding++)
        strbuf_format(&out, " | %s at %u: %s", severity_name(finding->severity),
                      finding->place.line, finding->message);
    pool_free(&decoding.scratch);
    findings_free(&findings);
    return strbuf_finish(&out, pool);
}

static void a_table_reads_the_same_however_it_was_saved(void **state)
{
    static const char *const texts[] = {
        "1.5,-2\n1200.25,4",
        "\xef\xbb\xbfx,y\r\n1.5,-2\r\n1200.25,4\r\n",
        "Report\nof January\n\nColumn A,Column B\n1.5,-2\n\n,\n1200.25,4\n\n",
        "sep=;\nx;y\n1,5;-2\n1.200,25;4\n",
        "x;y;\n1,5;−2;\n1 200,25;4;\n",
        "\"1.5\",\"-2\"\n\"1,200.25\",\"4\"\n",
        "\"1,5\",-2\n\"1200,25\",4\n",
        "1,5\t-2\n1200,25\t4\n",
        "\t1.5,-2\n\t1200.25,4\n",
        "1.5,\t-2\n1200.25,\t4\n",
        "Sales by region\n  1.5   -2 # first\n# between\n1.20025e3    4\n",
        "| x | y |\n|---|---|\n| 1.5 | -2 |\n| 1200.25 | 4 |\n",
        ",1.5,-2\n,1200.25,4\n",
        "１.５，-２\n1200.25,4\n"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(reading(*state, "float", texts[i]), "2×2: 1.5 -2 1200.25 4");
}

static void a_single_column_reads_the_same_however_it_was_saved(void **state)
{
    static const char *const texts[] = {"1.5\n2\n3.05", "value,\n1.5,\n2,\n3.05,\n",
                                        "1,5\n2\n3,05\n", "Title\n\"\"\nx1\n1.5\n2\n3.05\n",
                                        "1.5, 2, 3.05"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_string_equal(reading(*state, "double", texts[i]), "3: 1.5 2 3.05");
}

static void a_damaged_cell_is_an_error_with_its_line_even_in_the_first_row(void **state)
{
    static const char *const cases[][2] = {
        {"x,y\nn/a,2\n3,4", "error at 2: 'n/a' is not a number"},
        {"x,y\nabout 1,2\n3,4", "error at 2: 'about 1' is not a number"},
        {"1,2,oops\n3,4,5", "error at 1: 'oops' is not a number"},
        {"x\n1\n#DIV/0!\n3", "error at 3: '#DIV/0!' is not a number"},
        {"n,a,b\nx,1,\ny,3,4", "error at 2: this row has 2 cells"},
        {"n,a,b\nx,1,about 2\ny,3,4", "error at 2: 'about 2' is not a number"},
        {"x\n1\n#NV\n3", "error at 3: '#NV' is not a number"},
        {"x;y\n1;2\n#ЗНАЧ!;3", "error at 3: '#ЗНАЧ!' is not a number"},
        {"x;y\n####;3\n1;2", "error at 2: '####' is not a number"},
        {"n,v\nx,1\ny,oops\nz,7", "error at 3: 'oops' is not a number"},
        {"x\n\"\"\n2", "error at 2: a cell is empty"},
        {"x\n(2.5)\n2", "error at 2: '(2.5)' is not a number"},
        {"1,,3\n4,5,6", "error at 1: a cell is empty"},
        {"1,2,3\n4,5\n", "error at 2: this row has 2 cells, but line 1 has 3"},
        {"1, 2\n3, 4\n5, 6, 7\n", "error at 3: this row has 3 cells, but line 1 has 2"},
        {"1,5;2\n3.25;4", "error at 2: '3.25' has a decimal point"},
        {"25#a b,1", "no row of numbers"},
        {"x,y\n", "no row of numbers"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(reading(*state, "float", cases[i][0]), cases[i][1]);
}

static void what_reads_two_ways_is_never_silent(void **state)
{
    assert_contains(reading(*state, "float", "1.234;2\n3;4"), "error at 1: '1.234' is ambiguous");
    assert_contains(reading(*state, "int", "1,000\n2,500"), "error at 1: '1,000' is ambiguous");
    assert_contains(reading(*state, "float", "1,5\n2,5"), "2×2: 1 5 2 5 | warning at 1");
    assert_contains(reading(*state, "float", "1 200,5\n2 300,5"), "warning at 1");
    assert_contains(reading(*state, "int", "2 500\n1 000"), "2×2: 2 500 1 0 | warning at 2");
    assert_string_equal(reading(*state, "float", "2 500\n1 0.5"), "2×2: 2 500 1 0.5");
    assert_contains(reading(*state, "int", "v\n1\n\n3\n\n5\n"), "3: 1 3 5 | warning at 3");
    assert_string_equal(reading(*state, "int", "v\n\n1\n# note\n3\n\n\n"), "2: 1 3");
    assert_contains(reading(*state, "float", "x\nabout 1\n2"), "1: 2 | warning at 2");
    assert_contains(reading(*state, "float", "0,1,2\n1.0,2.5,3.0"), "a header with column numbers");
    assert_contains(reading(*state, "int", "land,2023,2024\na,1,2"), "warning at 1: 'land");
    assert_contains(reading(*state, "int", "n,v\na,1\nb,2\nTotal,3\n\n"), "warning at 4");
    assert_contains(reading(*state, "int", "n,v\n\"a\nb\",1\nc,2"), "2: 1 2 | note at 2");
    assert_contains(reading(*state, "int2", "1,2,3\n4,5,6"), "continues in the next row");
}

static void labels_and_row_numbers_are_left_out_with_a_warning(void **state)
{
    assert_contains(reading(*state, "int", "name,x,y\nann,1,2\nbob,3,4"),
                    "2×2: 1 2 3 4 | warning at 2: column 1 is left out");
    assert_contains(reading(*state, "int", "1,2,checked\n3,4\n"),
                    "2×2: 1 2 3 4 | warning at 1: column 3 is left out");
    assert_contains(reading(*state, "int", ",x,y\n0,5,6\n1,7,8"), "2×2: 5 6 7 8 | warning");
    assert_contains(reading(*state, "int", ",0,1\n0,5,6\n1,7,8"), "2×2: 5 6 7 8 | note at 1");
    assert_contains(reading(*state, "int", "x,y\n-,kg\n5,6\n7,8"), "2×2: 5 6 7 8");
}

static void titles_and_comments_with_numbers_are_left_out_with_their_lines(void **state)
{
    static const char *const cases[][2] = {
        {"Report 2024\n2024-01-31\n\nColumn 1,Column 2\n1,2\n3,4", "note at 4"},
        {"2024 sales by region\n1 2\n3 4", "warning at 1"},
        {"Year,2024\n\nname,x,y\na,1,2\nb,3,4", "note at 1"},
        {"1, 2\n# 5, 6\n3, 4", "note at 2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_contains(reading(*state, "int", cases[i][0]), "2×2: 1 2 3 4 | ");
        assert_contains(reading(*state, "int", cases[i][0]), cases[i][1]);
    }
}

static void dates_and_times_are_left_out_like_words(void **state)
{
    static const char *const dates[] = {
        "2024-03-04", "04.03.2024",           "3/4/24",           "4-Mar-24",    "12:30",
        "2024-03",    "2024-03-04T10:00:00Z", "2024-03-04 10:00", "4 March 2024"};
    for (size_t i = 0; i < COUNT_OF(dates); i++)
        assert_contains(reading(*state, "float",
                                pool_format(*state, "when;x\n%s;1.5\n%s;2", dates[i], dates[i])),
                        "2: 1.5 2 | warning at 2: column 1 is left out");
}

static void only_a_number_that_loses_a_digit_gets_a_note(void **state)
{
    assert_string_equal(reading(*state, "float", "0.1\n3.1415927\n0.25000000000"),
                        "3: 0.1 3.1415927 0.25");
    assert_contains(reading(*state, "float", "1\n16777217"), "note at 2");
    assert_contains(reading(*state, "float", "1\n3.14159265358979"), "note at 2");
    assert_contains(reading(*state, "float", "1\n1e-60"), "note at 2");
    assert_contains(reading(*state, "double", "1\n9007199254740993"), "note at 2");
}

static void a_label_may_hold_quotes_and_separators(void **state)
{
    static const char *const texts[] = {
        "\"Smith, A\",1,2\n\"say \"\"a, b\"\"\",3,4", "\"Ann\" Smith,1,2\nBob \"B, Jr\",3,4",
        "1,2,\"a;b\"\n3,4,\"c # d;e\" # f", "\"a b\"  1 2\n\"c\"d  3 4"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_contains(reading(*state, "int", texts[i]), "2×2: 1 2 3 4 | warning at 1: column");
}

static void a_header_that_names_the_components_gives_their_order(void **state)
{
    assert_string_equal(reading(*state, "int3", "Z,x,y\n3,1,2\n6,4,5"), "2: (1, 2, 3) (4, 5, 6)");
}

static void any_text_gives_elements_or_an_error(void **state)
{
    static const char *const pieces[] = {"1",  "25", "000", ",", ",", ";", ".",   "\n", "\n", " ",
                                         "\t", "\"", "#",   "x", "-", "e", "n/a", "|",  "0",  "−"};
    static const char *const types[] = {"float", "int", "uchar2", "double3"};
    struct chance chance = {1};
    for (int round = 0; round < 10000; round++, pool_free(*state)) {
        const char *text = round % 2
                               ? chance_text(&chance, *state, pieces, COUNT_OF(pieces), 16)
                               : chance_mutate_text(&chance, *state, "x;y;z\n1,5;2;3\n4;\"5\";6\n");
        const char *read = reading(*state, CHANCE_PICK(&chance, types), text);
        assert_true(char_is_digit(*read) != (strstr(read, "| error at") != NULL));
    }
}

UNIT_TESTS(POOL_TEST(a_table_reads_the_same_however_it_was_saved),
           POOL_TEST(a_single_column_reads_the_same_however_it_was_saved),
           POOL_TEST(a_damaged_cell_is_an_error_with_its_line_even_in_the_first_row),
           POOL_TEST(what_reads_two_ways_is_never_silent),
           POOL_TEST(labels_and_row_numbers_are_left_out_with_a_warning),
           POOL_TEST(titles_and_comments_with_numbers_are_left_out_with_their_lines),
           POOL_TEST(dates_and_times_are_left_out_like_words),
           POOL_TEST(only_a_number_that_loses_a_digit_gets_a_note),
           POOL_TEST(a_label_may_hold_quotes_and_separators),
           POOL_TEST(a_header_that_names_the_components_gives_their_order),
           POOL_TEST(any_text_gives_elements_or_an_error))
