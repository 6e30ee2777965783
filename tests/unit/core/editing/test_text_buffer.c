#include "unit.h"

#include "base/text.h"
#include "core/editing/navigation.h"
#include "core/editing/typing.h"

static const char *const pieces[] = {"a",  "name", " ",  "    ", "\t",        "\n",
                                     "\n", "{",    "}",  "(",    ")",         "{\n",
                                     "/*", "*/",   "\"", "漢",   "e\xcc\x81", "👍🏽"};

static void assert_consistent(struct pool *pool, const struct text_buffer *buffer)
{
    const char *text = buffer->text.data;
    size_t line = 0;
    assert_int_equal(strlen(text), buffer->text.length);
    assert_string_equal(text_valid(pool, text), text);
    for (size_t at = 0; at <= buffer->text.length; at++) {
        assert_int_equal(text_buffer_line_of(buffer, at), line);
        if (text[at] == '\n' || !text[at])
            assert_int_equal(text_buffer_line(buffer, line++).to, at);
    }
    assert_int_equal(buffer->line_count, line);
    assert_true(buffer->cursor <= buffer->text.length && buffer->anchor <= buffer->text.length);
    assert_true((text[buffer->cursor] & 0xc0) != 0x80 && (text[buffer->anchor] & 0xc0) != 0x80);
}

static void mirror_change(void *mirror, struct text_change change)
{
    strbuf_splice(mirror, change.range.from, change.range.to - change.range.from, change.added,
                  change.added_length);
}

static void press_any_key(struct chance *chance, struct pool *pool, struct text_buffer *buffer)
{
    static size_t (*const motions[])(const struct text_buffer *, size_t) = {
        navigation_next_character, navigation_previous_character, navigation_next_word,
        navigation_previous_word, navigation_indent_end};
    static void (*const keys[])(struct text_buffer *) = {typing_new_line, typing_indent,
                                                         typing_unindent};
    static const uint32_t characters[] = {'x', '}', '{', ' ', 0x301, 0x6f22};
    bool flag = chance_below(chance, 2);
    for (size_t moves = chance_below(chance, 5); moves--;)
        text_buffer_move(buffer, CHANCE_PICK(chance, motions)(buffer, buffer->cursor), flag);
    size_t kind = chance_below(chance, 20);
    const char *text = chance_text(chance, pool, pieces, COUNT_OF(pieces), 6);
    if (kind < 6)
        typing_character(buffer, CHANCE_PICK(chance, characters));
    else if (kind < 11)
        CHANCE_PICK(chance, keys)(buffer);
    else if (kind < 15)
        typing_delete(buffer, kind % 2, kind > 12);
    else if (kind < 19)
        text_buffer_replace(buffer, text_buffer_selection(buffer), text);
    else
        text_buffer_set(buffer, text);
}

static void random_keys_undos_and_redos_agree_with_a_list_of_whole_texts(void **state)
{
    enum { ROUNDS = 30, KEYS = 200 };
    struct chance chance = {15};
    for (size_t round = 0; round < ROUNDS; round++) {
        const char *texts[KEYS + 1] = {chance_text(&chance, *state, pieces, COUNT_OF(pieces), 40)};
        size_t at = 0, newest = 0;
        struct strbuf mirror = {0};
        struct text_buffer buffer;
        text_buffer_init(&buffer, texts[0]);
        strbuf_add(&mirror, texts[0]);
        buffer.changed = mirror_change;
        buffer.context = &mirror;
        for (size_t key = 0; key < KEYS; key++) {
            size_t kind = chance_below(&chance, 8);
            uint64_t version = buffer.version;
            if (kind < 2) {
                assert_int_equal(text_buffer_undo(&buffer), at > 0);
                at -= at > 0;
            } else if (kind == 2) {
                assert_int_equal(text_buffer_redo(&buffer), at < newest);
                at += at < newest;
            } else {
                text_buffer_end_step(&buffer);
                press_any_key(&chance, *state, &buffer);
                if (buffer.version != version)
                    texts[newest = ++at] = pool_text(*state, buffer.text.data);
            }
            assert_string_equal(buffer.text.data, texts[at]);
            assert_string_equal(mirror.data, texts[at]);
            assert_consistent(*state, &buffer);
        }
        while (text_buffer_undo(&buffer))
            at--;
        assert_int_equal(at, 0);
        assert_string_equal(buffer.text.data, texts[0]);
        text_buffer_free(&buffer);
        strbuf_free(&mirror);
    }
}

static void the_partner_of_a_partner_is_the_bracket_itself(void **state)
{
    struct chance chance = {16};
    size_t pairs = 0;
    for (size_t round = 0; round < 500; round++) {
        struct text_buffer buffer;
        text_buffer_init(&buffer, chance_text(&chance, *state, pieces, COUNT_OF(pieces), 40));
        for (size_t at = 0; at <= buffer.text.length; at++) {
            size_t partner = navigation_matching_bracket(&buffer, at);
            pairs += partner != NO_PLACE;
            if (partner != NO_PLACE)
                assert_int_equal(navigation_matching_bracket(&buffer, partner), at);
        }
        text_buffer_free(&buffer);
    }
    assert_true(pairs > 100);
}

UNIT_TESTS(POOL_TEST(random_keys_undos_and_redos_agree_with_a_list_of_whole_texts),
           POOL_TEST(the_partner_of_a_partner_is_the_bracket_itself))
