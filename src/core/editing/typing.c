#include "core/editing/typing.h"

#include "base/text.h"
#include "core/editing/navigation.h"

#include <string.h>

/* One level: what the first line that is indented under a brace has more than that brace's line. */
static const char *find_level(const struct text_buffer *buffer)
{
    static const char blanks[] = "        ";
    enum { MOST = sizeof blanks - 1, USUAL = 4 };
    const char *text = buffer->text.data;
    for (const char *brace = text; (brace = strstr(brace, "{\n")); brace++) {
        size_t at = (size_t)(brace - text);
        size_t outer = navigation_indent_end(buffer, at) - text_buffer_line_around(buffer, at).from;
        size_t inner = strspn(brace + 2, " \t");
        if (inner > outer && brace[1 + inner] == '\t')
            return "\t";
        if (inner > outer + 1 && inner - outer <= MOST)
            return blanks + MOST - (inner - outer);
    }
    return strstr(text, "\n\t") ? "\t" : blanks + MOST - USUAL;
}

/* It is found only once, or indenting the first lines would change it. */
static const char *level_of(struct text_buffer *buffer)
{
    if (!buffer->level)
        buffer->level = find_level(buffer);
    return buffer->level;
}

static char *indentation_at(struct pool *pool, const struct text_buffer *buffer, size_t at)
{
    size_t start = text_buffer_line_around(buffer, at).from;
    return pool_slice(pool, buffer->text.data + start,
                      MIN(navigation_indent_end(buffer, at), at) - start);
}

void typing_character(struct text_buffer *buffer, uint32_t character)
{
    struct pool scratch = {0};
    struct strbuf typed = {0};
    struct text_range range = text_buffer_selection(buffer);
    utf8_add(&typed, character);
    text_buffer_replace(buffer, range, strbuf_finish(&typed, &scratch));
    size_t partner = character == '}' && navigation_indent_end(buffer, range.from) == range.from
                         ? navigation_matching_bracket(buffer, range.from)
                         : NO_PLACE;
    if (partner != NO_PLACE)
        text_buffer_replace(
            buffer,
            (struct text_range){text_buffer_line_around(buffer, range.from).from, buffer->cursor},
            pool_format(&scratch, "%s}", indentation_at(&scratch, buffer, partner)));
    pool_free(&scratch);
}

void typing_new_line(struct text_buffer *buffer)
{
    struct pool scratch = {0};
    const char *text = buffer->text.data;
    struct text_range range = text_buffer_selection(buffer);
    size_t start = text_buffer_line_around(buffer, range.from).from;
    const char *indentation = indentation_at(&scratch, buffer, range.from);
    if (range.from >= navigation_indent_end(buffer, start))
        range.to += strspn(text + range.to, " \t");
    while (range.from > start && strchr(" \t", text[range.from - 1]))
        range.from--;
    bool opens = range.from > start && text[range.from - 1] == '{';
    const char *line = pool_format(&scratch, "\n%s%s", indentation, opens ? level_of(buffer) : "");
    bool closes = opens && text[range.to] == '}';
    text_buffer_replace(buffer, range,
                        closes ? pool_format(&scratch, "%s\n%s", line, indentation) : line);
    text_buffer_move(buffer, range.from + strlen(line), false);
    pool_free(&scratch);
}

void typing_delete(struct text_buffer *buffer, bool is_forwards, bool takes_word)
{
    struct text_range range = text_buffer_selection(buffer);
    size_t start = text_buffer_line_around(buffer, range.from).from;
    size_t column = range.from - start;
    if (range.from < range.to)
        ;
    else if (is_forwards)
        range.to =
            (takes_word ? navigation_next_word : navigation_next_character)(buffer, range.to);
    else if (column && strspn(buffer->text.data + start, " ") >= column)
        range.from -= takes_word ? column : (column - 1) % strlen(level_of(buffer)) + 1;
    else
        range.from = (takes_word ? navigation_previous_word
                                 : navigation_previous_character)(buffer, range.to);
    text_buffer_replace(buffer, range, "");
}

struct text_range typing_selected_lines(const struct text_buffer *buffer)
{
    struct text_range range = text_buffer_selection(buffer);
    size_t end = text_buffer_line_around(buffer, range.to - (range.to > range.from)).to;
    return (struct text_range){text_buffer_line_around(buffer, range.from).from,
                               MIN(end + 1, buffer->text.length)};
}

static void shift_lines(struct text_buffer *buffer, bool is_inwards)
{
    const char *level = level_of(buffer);
    const char *text = buffer->text.data;
    struct text_range lines = typing_selected_lines(buffer);
    struct strbuf shifted = {0};
    for (size_t at = lines.from, end; at < lines.to; at = end) {
        end = MIN((size_t)(strchrnul(text + at, '\n') - text) + 1, lines.to);
        if (!is_inwards)
            at += text[at] == '\t' ? 1 : MIN(strspn(text + at, " "), strlen(level));
        else if (text[at] != '\n')
            strbuf_add(&shifted, level);
        strbuf_add_bytes(&shifted, text + at, end - at);
    }
    bool has_selection = buffer->cursor != buffer->anchor;
    size_t behind_cursor = lines.to - buffer->cursor;
    if (shifted.length != lines.to - lines.from) {
        text_buffer_replace(buffer, lines, strbuf_text(&shifted));
        if (has_selection)
            buffer->anchor = lines.from;
        else
            text_buffer_move(buffer, buffer->cursor - MIN(behind_cursor, shifted.length), false);
    }
    strbuf_free(&shifted);
}

void typing_indent(struct text_buffer *buffer)
{
    const char *level = level_of(buffer);
    size_t column = buffer->cursor - text_buffer_line_around(buffer, buffer->cursor).from;
    if (buffer->cursor != buffer->anchor)
        shift_lines(buffer, true);
    else
        text_buffer_replace(buffer, text_buffer_selection(buffer), level + column % strlen(level));
}

void typing_unindent(struct text_buffer *buffer)
{
    shift_lines(buffer, false);
}
