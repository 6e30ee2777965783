#include "unit.h"

#include "base/inifile.h"
#include "base/text.h"

static const char *const awkward[] = {
    "a", " ",  "\t",   "\n",  "\r",   ";",        "#",        "\"",           "\\",          "=",
    "[", "]",  "\\x4", "1",   "é",    "\xe9",     "\x1b",     "\x7f",         "\xc2\x9b",    ":",
    "'", "日", "\x1a", "\\n", "\xff", "\xc2\xa0", "\xe2\x80", "\xef\xbb\xbf", "\xed\xa0\x80"};

static void add_utf16(struct strbuf *out, uint32_t unit, bool big)
{
    char bytes[2];
    bytes[big] = (char)(unit & 0xff);
    bytes[!big] = (char)(unit >> 8);
    strbuf_add_bytes(out, bytes, 2);
}

enum encoding { UTF8, UTF16_LITTLE, UTF16_BIG, ENCODING_COUNT };

static void add_encoded(struct strbuf *out, const char *text, enum encoding encoding)
{
    for (uint32_t character; *text;) {
        text += utf8_read(text, &character);
        if (encoding == UTF8) {
            utf8_add(out, character);
        } else if (character > 0xffff) {
            add_utf16(out, 0xd800 + ((character - 0x10000) >> 10), encoding == UTF16_BIG);
            add_utf16(out, 0xdc00 + (character & 0x3ff), encoding == UTF16_BIG);
        } else {
            add_utf16(out, character, encoding == UTF16_BIG);
        }
    }
}

static void every_encoding_and_line_end_decodes_to_the_same_text(void **state)
{
    static const char *const pieces[] = {"a", "b = 1", " ", "\n", "é", "日", "😀", "\t"};
    static const char *const line_ends[] = {"\n", "\r\n", "\r"};
    struct chance chance = {1};
    for (int round = 0; round < 2000; round++) {
        const char *text = chance_text(&chance, *state, pieces, COUNT_OF(pieces), 20);
        enum encoding encoding = (enum encoding)chance_below(&chance, ENCODING_COUNT);
        struct strbuf saved = {0};
        if (encoding != UTF8 || round % 2)
            add_encoded(&saved, "\xef\xbb\xbf", encoding);
        add_encoded(&saved, str_replace_all(*state, text, "\n", CHANCE_PICK(&chance, line_ends)),
                    encoding);
        assert_string_equal(text_decode(*state, strbuf_text(&saved), saved.length), text);
        strbuf_free(&saved);
    }
}

static void latin1_unmarked_utf16_and_odd_spaces_are_understood(void **state)
{
    assert_string_equal(text_decode(*state, "caf\xe9,\xa0\x80", 7), "café, €");
    assert_string_equal(text_decode(*state, "n\0=\0x\0", 6), "n=x");
    assert_string_equal(text_decode(*state, "a\xe2\x80\x8bz\xe2\x80\xaf!\x1a", 10), "az !");
    assert_string_equal(text_decode(*state, "é\xe9\x81!", 5), "éé\xef\xbf\xbd!");
    assert_string_equal(text_decode(*state, "\xff\xfe\0\xd8x\0", 6), "\xef\xbf\xbdx");
    assert_null(text_decode(*state, "ab\0cd", 5));
}

static void any_bytes_decode_to_valid_utf8_or_are_refused(void **state)
{
    struct chance chance = {2};
    for (int round = 0; round < 3000; round++) {
        size_t length = 14;
        const char *bytes =
            chance_mutate(&chance, *state,
                          round % 2 ? "\xff\xfe=\xd8\0\xdex\0\r\0\n\0y\0" : "é日😀 \r\nxy", &length);
        const char *text = text_decode(*state, bytes, length);
        if (!text) {
            assert_non_null(memchr(bytes, 0, length));
            continue;
        }
        assert_string_equal(text_valid(*state, text), text);
        assert_null(strchr(text, '\r'));
    }
}

static void printable_text_has_no_control_character_but_newline_and_tab(void **state)
{
    struct chance chance = {3};
    for (int round = 0; round < 2000; round++) {
        const char *shown =
            text_printable(*state, chance_text(&chance, *state, awkward, COUNT_OF(awkward), 12));
        assert_string_equal(text_valid(*state, shown), shown);
        for (uint32_t character; *shown;) {
            shown += utf8_read(shown, &character);
            assert_true(character >= ' ' || character == '\n' || character == '\t');
            assert_not_in_range(character, 0x7f, 0x9f);
        }
    }
}

static void any_value_is_read_back_as_it_was_written(void **state)
{
    struct chance chance = {4};
    for (int round = 0; round < 5000; round++) {
        const char *value = chance_text(&chance, *state, awkward, COUNT_OF(awkward), 6);
        const char *saved = pool_format(*state, "key = %s%s\n", inifile_quote(*state, value),
                                        round % 2 ? " ; a \"remark\"" : "");
        struct inifile file =
            inifile_parse(*state, text_decode(*state, saved, strlen(saved)), false);
        assert_int_equal(file.count, 1);
        assert_int_equal(file.lines[0].kind, INI_SETTING);
        assert_string_equal(file.lines[0].value, value);
    }
}

static void long_indented_and_commented_ini_lines_keep_their_meaning(void **state)
{
    const char *digits = pool_format(*state, "%05000d", 7);
    struct inifile file = inifile_parse(
        *state,
        pool_format(*state,
                    "  [ a b ] # c\n\tn=4 # four\n  v = %s\nt = \"a ; b\"\nu: a;b\n[a] k=1\nword",
                    digits),
        false);
    assert_int_equal(file.count, 7);
    assert_string_equal(file.lines[0].name, "a b");
    assert_string_equal(file.lines[1].value, "4");
    assert_string_equal(file.lines[2].value, digits);
    assert_string_equal(file.lines[3].value, "a ; b");
    assert_string_equal(file.lines[4].value, "a;b");
    assert_int_equal(file.lines[5].kind, INI_MALFORMED);
    assert_int_equal(file.lines[6].kind, INI_MALFORMED);
}

static void any_ini_line_is_classified_with_its_value_inside_it(void **state)
{
    struct chance chance = {5};
    for (int round = 0; round < 3000; round++) {
        struct inifile file = inifile_parse(
            *state, chance_text(&chance, *state, awkward, COUNT_OF(awkward), 30), round % 2);
        for (const struct ini_line *line = file.lines; line < file.lines + file.count; line++) {
            assert_in_range(line->value_end, line->value_start, strlen(line->text));
            assert_int_equal(line->name != NULL,
                             line->kind == INI_SECTION || line->kind == INI_SETTING);
            assert_int_equal(line->value != NULL, line->kind >= INI_SETTING);
        }
    }
}

UNIT_TESTS(POOL_TEST(every_encoding_and_line_end_decodes_to_the_same_text),
           POOL_TEST(latin1_unmarked_utf16_and_odd_spaces_are_understood),
           POOL_TEST(any_bytes_decode_to_valid_utf8_or_are_refused),
           POOL_TEST(printable_text_has_no_control_character_but_newline_and_tab),
           POOL_TEST(any_value_is_read_back_as_it_was_written),
           POOL_TEST(long_indented_and_commented_ini_lines_keep_their_meaning),
           POOL_TEST(any_ini_line_is_classified_with_its_value_inside_it))
