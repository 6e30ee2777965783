#include "unit.h"

#include "core/editing/file_form.h"

#define BYTES(literal) literal, sizeof(literal) - 1

static void a_new_line_is_written_as_the_others_are(void **state)
{
    static const struct {
        const char *before;
        size_t length;
        const char *text, *after;
        size_t length_after;
    } cases[] = {
        {BYTES(""), "é\n", BYTES("é\n")},
        {BYTES("a\r\nb"), "a\né\nb", BYTES("a\r\né\r\nb")},
        {BYTES("a\rb\r"), "a\n\nb\n", BYTES("a\r\rb\r")},
        {BYTES("\xef\xbb\xbfx\n"), "y\nx\n", BYTES("\xef\xbb\xbfy\nx\n")},
        {BYTES("\xe9\r\n\x1a"), "é\n€\n", BYTES("\xe9\r\n\x80\r\n\x1a")},
        {BYTES("\xff\xfex\0\r\0\n\0"), "x\n漢\n", BYTES("\xff\xfex\0\r\0\n\0\x22\x6f\r\0\n\0")},
        {BYTES("\xfe\xff\0x\0\n"), "y\n", BYTES("\xfe\xff\0y\0\n")},
        {BYTES("x\0y\0\n\0"), "xyz\n", BYTES("x\0y\0z\0\n\0")},
        {BYTES("a\r\né\n\xe9x\r\nb\n}\r\n"), "a\nnew\né\néx\nc\n}\n",
         BYTES("a\r\nnew\r\né\n\xe9x\r\nc\r\n}\r\n")}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct file_form form;
        struct strbuf out = {0};
        assert_true(file_form_read(*state, cases[i].before, cases[i].length, &form));
        assert_int_equal(file_form_write(&form, cases[i].text, &out), 0);
        assert_int_equal(out.length, cases[i].length_after);
        assert_memory_equal(out.data, cases[i].after, out.length);
        strbuf_free(&out);
    }
}

static void a_character_that_the_encoding_lacks_is_refused_with_its_line(void **state)
{
    struct file_form form;
    struct strbuf out = {0};
    assert_true(file_form_read(*state, BYTES("\xe9\r\n"), &form));
    assert_int_equal(file_form_write(&form, "é\n漢\n", &out), 2);
    strbuf_free(&out);
    form = file_form_as_utf8(&form);
    assert_int_equal(file_form_write(&form, "é\n漢\n", &out), 0);
    assert_string_equal(out.data, "é\r\n漢\r\n");
    strbuf_free(&out);
}

static void any_file_keeps_its_bytes_and_an_edited_one_reads_back_as_it_was_typed(void **state)
{
    static const char *const pieces[] = {"a", "}", "\n", "\n", "\r\n", "\r", "é", "\xe9 ", "\x81 "};
    static const char *const typed[] = {"a", "}", "\n", "\n", "é"};
    static const char *const marks[] = {"", "", "\xef\xbb\xbf", "\xff\xfe", "\xfe\xff"};
    struct chance chance = {17};
    size_t edited = 0;
    for (size_t round = 0; round < 4000; round++) {
        const char *mark = CHANCE_PICK(&chance, marks);
        struct strbuf file = {0};
        strbuf_add(&file, mark);
        for (const char *at = chance_text(&chance, *state, pieces, COUNT_OF(pieces), 20); *at;
             at++) {
            strbuf_add_bytes(&file, "", *mark == '\xfe');
            strbuf_add_char(&file, *at);
            strbuf_add_bytes(&file, "", *mark == '\xff');
        }
        struct file_form form, again;
        struct strbuf out = {0};
        assert_true(file_form_read(*state, file.data, file.length, &form));
        assert_int_equal(file_form_write(&form, form.text, &out), 0);
        assert_int_equal(out.length, file.length);
        assert_memory_equal(out.data, file.data, file.length);
        strbuf_free(&out);
        size_t at = chance_below(&chance, strlen(form.text) + 1);
        while ((form.text[at] & 0xc0) == 0x80)
            at++;
        const char *text =
            pool_format(*state, "%.*s%s%s", (int)at, form.text,
                        chance_text(&chance, *state, typed, COUNT_OF(typed), 4), form.text + at);
        if (!file_form_write(&form, text, &out)) {
            assert_true(file_form_read(*state, out.data, out.length, &again));
            assert_string_equal(again.text, text);
            edited++;
        }
        strbuf_free(&out);
        strbuf_free(&file);
    }
    assert_true(edited > 3000);
}

UNIT_TESTS(POOL_TEST(a_new_line_is_written_as_the_others_are),
           POOL_TEST(a_character_that_the_encoding_lacks_is_refused_with_its_line),
           POOL_TEST(any_file_keeps_its_bytes_and_an_edited_one_reads_back_as_it_was_typed))
