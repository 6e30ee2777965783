#include "core/compile/line_edit.h"

#include <string.h>

enum { LONGEST_LINE = 400 };

struct line_piece {
    const char *gap; /* the blanks and comments before the token */
    const char *text;
    size_t covered; /* how many later tokens `text` also stands for */
};

struct line_edit line_edit_open(struct pool *pool, const struct source *source, struct place place)
{
    const struct source_file *file = place.file ? source_find(source, place.file) : NULL;
    struct line_edit edit = {.pool = pool, .place = place, .is_in_string = file && file->held};
    const char *line = source_line_at(pool, source, &place);
    if (strlen(line) > LONGEST_LINE)
        line = "";
    const char *gap = line;
    edit.pieces = pool_alloc(pool, strlen(line) + 1, sizeof *edit.pieces);
    for (const char *at = line, *end; *at; at = end) {
        enum lexeme kind;
        end = at + lexer_next(at, &kind);
        if (kind < LEXEME_NAME)
            continue;
        const char *text = pool_slice(pool, at, (size_t)(end - at));
        edit.pieces[edit.tokens.count] =
            (struct line_piece){pool_slice(pool, gap, (size_t)(at - gap)), text};
        tokens_add(pool, &edit.tokens, (struct token){.kind = kind, .text = text});
        edit.at += !place.column || (size_t)(end - line) < place.column;
        gap = end;
    }
    return edit;
}

const char *line_edit_text(const struct line_edit *edit, size_t from, size_t to)
{
    struct strbuf text = {0};
    for (size_t at = from; at < MIN(to, edit->tokens.count); at += 1 + edit->pieces[at].covered)
        strbuf_format(&text, "%s%s", text.length ? edit->pieces[at].gap : "",
                      edit->pieces[at].text);
    return strbuf_finish(&text, edit->pool);
}

void line_edit_replace(struct line_edit *edit, size_t from, size_t to, const char *text)
{
    edit->pieces[from].text = text;
    edit->pieces[from].covered = to - from - 1;
    edit->is_changed = true;
}

void line_edit_prefix(struct line_edit *edit, size_t at, const char *text)
{
    edit->pieces[at].text = pool_format(edit->pool, "%s%s", text, edit->pieces[at].text);
    edit->is_changed = true;
}

struct strings line_edit_items(const struct line_edit *edit, size_t at)
{
    struct strings items = {0};
    if (!tokens_among(&edit->tokens, at, "( {"))
        return items;
    size_t end = tokens_closing(&edit->tokens, at);
    for (size_t from = at + 1, to; from < end && end < edit->tokens.count; from = to + 1) {
        to = tokens_find(&edit->tokens, from, end, ",");
        strings_add(edit->pool, &items, line_edit_text(edit, from, to));
    }
    return items;
}

bool line_edit_can_repeat(const struct line_edit *edit, size_t from, size_t to)
{
    for (size_t at = from; at < to; at++) {
        const char *text = tokens_text(&edit->tokens, at);
        bool assigns = str_ends(text, "=") && !str_among(text, "== != <= >=");
        bool gives_id = str_starts(text, "get_") && str_ends(text, "_id");
        if (assigns || str_among(text, "++ --") || (tokens_is_call(&edit->tokens, at) && !gives_id))
            return false;
    }
    return true;
}

bool line_edit_uses(const struct line_edit *edit, const char *names)
{
    for (size_t at = 0; at < edit->tokens.count; at++) {
        if (tokens_among(&edit->tokens, at, names))
            return true;
    }
    return false;
}

size_t line_edit_outer(const struct line_edit *edit, size_t at)
{
    unsigned outer = at < edit->tokens.count ? edit->tokens.items[at].outer : 0;
    return outer ? outer - 1 : edit->tokens.count;
}

const char *line_edit_fix(const struct line_edit *edit, const char *reason)
{
    if (!edit->is_changed)
        return reason;
    return pool_format(edit->pool, "%s. Write %sline %u as: %s", reason,
                       edit->is_in_string ? "the kernel's code on " : "", edit->place.line,
                       line_edit_text(edit, 0, edit->tokens.count));
}
