#include "ui/widgets/widgets.h"

#include "base/path.h"

#include <stdlib.h>
#include <string.h>

enum style severity_style(enum severity severity)
{
    static const enum style styles[SEVERITY_COUNT] = {STYLE_ERROR, STYLE_WARNING, STYLE_NOTE};
    return styles[severity];
}

bool scroller_act(struct scroller *scroller, enum action action)
{
    scroller_move(scroller, action_motion(action));
    return action_motion(action) != MOTION_NONE;
}

struct pen list_pen(const struct panel *panel, const struct scroller *scroller, size_t index)
{
    struct pen pen = pen_on(panel->inside, (int)(index - scroller->top));
    if (index == scroller->cursor && panel->has_focus) {
        pen_select(&pen);
    } else if (index == scroller->cursor && pen_room(&pen)) {
        struct pen margin = {pen.x - 1, pen.y, pen.x - 1, pen.x, false};
        pen_write(&margin, STYLE_FOCUS, "▸");
    }
    return pen;
}

void entry_begin(struct entry_lines *lines)
{
    lines->entry_count++;
}

void entry_add_text(struct panel *panel, struct entry_lines *lines, enum style lead_style,
                    const char *lead, enum style style, const char *text)
{
    enum { INDENT = 2 };
    struct strings first = text_wrap(panel->pool, text, panel->inside.width - text_width(lead));
    const char *head = first.count ? first.items[0] : "";
    struct strings rest =
        text_wrap(panel->pool, str_skip_blanks(text + strlen(head)), panel->inside.width - INDENT);
    *POOL_APPEND(panel->pool, lines->items, lines->count) =
        (struct entry_line){lines->entry_count - 1, lead_style, style, lead, head};
    for (size_t i = 0; i < rest.count; i++)
        *POOL_APPEND(panel->pool, lines->items, lines->count) =
            (struct entry_line){lines->entry_count - 1, style, style, "  ", rest.items[i]};
}

const char *fix_for_screen(struct pool *pool, const char *fix)
{
    static const char *const phrases[][2] = {{"with -k, or in", "in"},
                                             {"or with --check,", "or press {check},"},
                                             {"--check", "the {check} key"},
                                             {"raise --timeout", "start with a larger --timeout"}};
    for (size_t i = 0; i < COUNT_OF(phrases); i++)
        fix = str_replace_all(pool, fix, phrases[i][0], phrases[i][1]);
    const char *option = strstr(fix, ": use -d ");
    return with_keys(pool, option ? pool_format(pool, "%.*s: the {next-device} key goes there",
                                                (int)(option - fix), fix)
                                  : fix);
}

void entry_add_finding(struct panel *panel, struct entry_lines *lines,
                       const struct finding *finding)
{
    struct place place = finding->place;
    place.file = place.file ? path_name(place.file) : NULL;
    const char *lead = pool_format(panel->pool, "%s%s%s: ", place_text(panel->pool, &place),
                                   place.file ? ": " : "", severity_name(finding->severity));
    entry_begin(lines);
    entry_add_text(panel, lines, severity_style(finding->severity), lead, STYLE_TEXT,
                   finding->message);
    if (finding->fix)
        entry_add_text(panel, lines, STYLE_GOOD, "  fix: ", STYLE_TEXT,
                       fix_for_screen(panel->pool, finding->fix));
}

size_t entry_list_draw(struct entry_list *list, struct panel *panel,
                       const struct entry_lines *lines)
{
    scroller_fit(&list->entries, lines->entry_count, panel->inside.height);
    size_t first = 0;
    while (first + 1 < lines->count && lines->items[first].entry < list->entries.cursor)
        first++;
    size_t last = first;
    while (last + 1 < lines->count && lines->items[last + 1].entry == list->entries.cursor)
        last++;
    list->lines.cursor = first;
    scroller_fit(&list->lines, lines->count, panel->inside.height);
    scroller_reveal(&list->lines, first, last);

    size_t top = list->lines.top;
    list->shown = MIN(lines->count - MIN(top, lines->count), (size_t)panel->inside.height);
    list->owners = xrealloc(list->owners, list->shown * sizeof *list->owners);
    for (size_t i = 0; i < list->shown; i++) {
        const struct entry_line *line = &lines->items[top + i];
        list->owners[i] = line->entry;
        if (!line->text)
            continue;
        struct pen pen = panel->has_focus ? list_pen(panel, &list->lines, top + i)
                                          : pen_on(panel->inside, (int)i);
        pen_write(&pen, line->lead_style, line->lead);
        pen_finish(&pen, line->style, line->text);
    }
    canvas_scrollbar(panel->frame, top, list->lines.height, lines->count);
    return top;
}

bool entry_list_act(struct entry_list *list, enum action action)
{
    return scroller_act(&list->entries, action);
}

bool entry_list_click(struct entry_list *list, int y)
{
    if ((size_t)y >= list->shown)
        return false;
    bool again = list->entries.cursor == list->owners[y];
    list->entries.cursor = list->owners[y];
    return again;
}

void entry_list_free(struct entry_list *list)
{
    free(list->owners);
    *list = (struct entry_list){0};
}

static size_t count_lines(const char *text)
{
    size_t count = 0;
    for (; *text; count++) {
        text = strchrnul(text, '\n');
        text += *text != '\0';
    }
    return count;
}

static enum style style_of(const char *text, size_t length, enum lexeme kind, bool in_directive)
{
    if (kind == LEXEME_COMMENT || kind == LEXEME_STRING)
        return kind == LEXEME_COMMENT ? STYLE_COMMENT : STYLE_STRING;
    if (kind == LEXEME_NUMBER || in_directive)
        return kind == LEXEME_NUMBER ? STYLE_NUMBER : STYLE_DIRECTIVE;
    struct label name =
        label_format("%.*s", kind == LEXEME_NAME ? (int)MIN(length, sizeof name.text) : 0, text);
    if (lexer_is_keyword(name.text))
        return STYLE_KEYWORD;
    if (lexer_is_type(name.text))
        return STYLE_TYPE;
    return lexer_is_builtin(name.text) ? STYLE_BUILTIN : STYLE_TEXT;
}

static const struct finding *finding_on_line(const struct code *code, size_t line)
{
    for (size_t i = 0; code->findings && i < code->findings->count; i++) {
        const struct finding *finding = &code->findings->items[i];
        if (finding->place.line == line + 1 && str_equal(finding->place.file, code->file))
            return finding;
    }
    return NULL;
}

/* Draws the gutter, and gives a pen for the line's text. */
static struct pen begin_line(const struct code_view *view, const struct panel *panel,
                             const struct code *code, size_t line, size_t count)
{
    if (line < view->lines.top)
        return (struct pen){0};
    struct pen pen = code->has_cursor ? list_pen(panel, &view->lines, line)
                                      : pen_on(panel->inside, (int)(line - view->lines.top));
    if (code->is_source && line < count) {
        const struct finding *finding = finding_on_line(code, line);
        pen_format(&pen, finding ? severity_style(finding->severity) : STYLE_DIM, "%*zu%s",
                   text_width(label_format("%zu", count).text), line + 1, finding ? "●" : " ");
    }
    pen.left = pen.x;
    pen.x -= view->shift;
    return pen;
}

void code_draw(struct code_view *view, struct panel *panel, const struct code *code)
{
    size_t count = count_lines(code->text);
    (code->has_cursor ? scroller_fit : scroller_fit_page)(&view->lines, count,
                                                          panel->inside.height);
    size_t line = 0;
    bool in_directive = false;
    struct pen pen = begin_line(view, panel, code, line, count);
    for (const char *at = code->text; *at && line < view->lines.top + view->lines.height;) {
        enum lexeme kind = LEXEME_BLANK;
        size_t length = code->is_source ? lexer_next(at, &kind) : MAX(strcspn(at, "\n"), 1);
        in_directive =
            kind != LEXEME_NEWLINE && (in_directive || (kind == LEXEME_SIGN && *at == '#'));
        enum style style = line >= view->lines.top || kind == LEXEME_COMMENT
                               ? style_of(at, length, kind, in_directive)
                               : STYLE_TEXT;
        for (const char *end = at + length; at < end;) {
            const char *newline = memchr(at, '\n', (size_t)(end - at));
            if (pen.right > pen.left)
                pen_write_part(&pen, style, at, (size_t)((newline ? newline : end) - at));
            if (pen.right > pen.left && pen.x >= pen.right &&
                (newline ? newline > at : *end && *end != '\n')) {
                pen.x = pen.right - 1;
                pen_write(&pen, STYLE_DIM, "→");
            }
            at = newline ? newline + 1 : end;
            if (newline)
                pen = begin_line(view, panel, code, ++line, count);
        }
    }
    canvas_scrollbar(panel->frame, view->lines.top, view->lines.height, count);
}

bool code_act(struct code_view *view, enum action action)
{
    enum { SHIFT_STEP = 8, FARTHEST = 4000 };
    if (action != ACTION_LEFT && action != ACTION_RIGHT)
        return scroller_act(&view->lines, action);
    view->shift =
        CLAMP(view->shift + (action == ACTION_LEFT ? -SHIFT_STEP : SHIFT_STEP), 0, FARTHEST);
    return true;
}
