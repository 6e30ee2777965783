#include "core/editing/navigation.h"

#include "base/text.h"
#include "core/clc/lexer.h"

#include <string.h>
#include <utf8proc.h>

size_t navigation_next_character(const struct text_buffer *buffer, size_t at)
{
    const char *text = buffer->text.data;
    uint32_t last;
    uint32_t next;
    int32_t state = 0;
    if (!text[at])
        return at;
    for (at += utf8_read(text + at, &last); text[at]; last = next) {
        size_t length = utf8_read(text + at, &next);
        if (utf8proc_grapheme_break_stateful((int32_t)last, (int32_t)next, &state))
            break;
        at += length;
    }
    return at;
}

size_t navigation_previous_character(const struct text_buffer *buffer, size_t at)
{
    /* Characters can only be told apart from the left, so it starts at one in ASCII. */
    size_t start = at - (at > 0);
    while (start && (unsigned char)buffer->text.data[start] >= 0x80)
        start--;
    for (size_t next; start < at && (next = navigation_next_character(buffer, start)) < at;)
        start = next;
    return start;
}

static bool is_in_word(char byte)
{
    return char_continues_name(byte) || (unsigned char)byte >= 0x80;
}

static bool is_indentation(char byte)
{
    return byte == ' ' || byte == '\t';
}

size_t navigation_next_word(const struct text_buffer *buffer, size_t at)
{
    const char *text = buffer->text.data;
    at += strspn(text + at, " \t");
    if (!is_in_word(text[at]))
        return navigation_next_character(buffer, at);
    while (is_in_word(text[at]))
        at++;
    return at;
}

size_t navigation_previous_word(const struct text_buffer *buffer, size_t at)
{
    const char *text = buffer->text.data;
    while (at && is_indentation(text[at - 1]))
        at--;
    if (!at || !is_in_word(text[at - 1]))
        return navigation_previous_character(buffer, at);
    while (at && is_in_word(text[at - 1]))
        at--;
    return at;
}

size_t navigation_indent_end(const struct text_buffer *buffer, size_t at)
{
    size_t start = text_buffer_line_around(buffer, at).from;
    return start + strspn(buffer->text.data + start, " \t");
}

static const char brackets[] = "()[]{}";

static bool is_bracket(char byte)
{
    return byte && strchr(brackets, byte);
}

/* With `is_code`, comments and strings in `range` are skipped. Gives the one that has `at`. */
static size_t match_within(const char *text, struct text_range range, size_t at, bool is_code,
                           struct text_range *skipped)
{
    const char *pair = brackets + ((size_t)(strchr(brackets, text[at]) - brackets) & ~(size_t)1);
    struct pool scratch = {0};
    size_t *open = NULL;
    size_t depth = 0;
    size_t deepest = 0;
    size_t partner = NO_PLACE;
    char stops[] = "()" LEXER_OPENERS;
    enum lexeme kind;
    memcpy(stops, pair, 2);
    for (size_t next = range.from, length; next < range.to && partner == NO_PLACE; next += length) {
        next += is_code ? strcspn(text + next, stops) : 0;
        length = is_code ? lexer_next(text + next, &kind) : 1;
        if (length > 1 && next <= at && at < next + length) {
            *skipped = (struct text_range){next, next + length};
            break;
        }
        if (text[next] == pair[0]) {
            if (depth == deepest)
                *POOL_APPEND(&scratch, open, deepest) = 0;
            open[depth++] = next;
        } else if (text[next] == pair[1] && depth) {
            depth--;
            partner = next == at ? open[depth] : open[depth] == at ? next : NO_PLACE;
        }
    }
    pool_free(&scratch);
    return partner;
}

size_t navigation_matching_bracket(const struct text_buffer *buffer, size_t at)
{
    const char *text = buffer->text.data;
    if (!is_bracket(text[at]))
        return NO_PLACE;
    struct text_range skipped = {0, 0};
    size_t partner =
        match_within(text, (struct text_range){0, buffer->text.length}, at, true, &skipped);
    return skipped.to ? match_within(text, skipped, at, false, &skipped) : partner;
}

size_t navigation_brackets_at_cursor(const struct text_buffer *buffer, size_t *bracket)
{
    *bracket = buffer->cursor - (buffer->cursor && !is_bracket(buffer->text.data[buffer->cursor]));
    return navigation_matching_bracket(buffer, *bracket);
}

size_t navigation_find(const struct text_buffer *buffer, const char *sought, size_t at,
                       bool is_forwards)
{
    const char *text = buffer->text.data;
    bool minds_case = strpbrk(sought, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    size_t first = NO_PLACE;
    size_t last = NO_PLACE;
    for (const char *found = text;
         *sought && (found = minds_case ? strstr(found, sought) : strcasestr(found, sought));
         found++) {
        size_t place = (size_t)(found - text);
        if (place >= at && (is_forwards || last < at))
            return is_forwards ? place : last;
        first = MIN(first, place);
        last = place;
    }
    return is_forwards ? first : last;
}
