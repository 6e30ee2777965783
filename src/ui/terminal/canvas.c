#include "ui/terminal/canvas.h"

#include "base/text.h"
#include "ui/terminal/terminal.h"

#include <curses.h>
#include <string.h>
#include <wchar.h>

enum { TAB_STOP = 4 };

/* Each sign that the screens use, followed by its stand-in where there is only ASCII. */
static const char ascii_substitutes[] =
    "×xµu…~·-→>←<↑^↓v✓+✗x▸>●*─-│|┌+┐+└+┘+├|━=┃|┏+┓+┗+┛+█#▓=▒-░.▐#▏|▎|▍|▌|▋#▊#▉#▁_▂.▃-▄=▅+▆*▇#−-"
    "◂<∞I┤+┴+≈~–-▲^";

/* Likewise for the signs that the Linux console's own font lacks. */
static const char console_substitutes[] = "×x…~✓√✗x▸►◂◄●■━═┃║┏╔┓╗┗╚┛╝▏▌▎▌▍▌▋▌▊█▉█▁_▂_▃▄▅▄▆█▇█−-–-";

static struct rect cursor; /* empty while it is hidden */

static uint32_t substitute_of(const char *substitutes, uint32_t character, uint32_t otherwise)
{
    for (uint32_t known, substitute; *substitutes;) {
        substitutes += utf8_read(substitutes, &known);
        substitutes += utf8_read(substitutes, &substitute);
        if (known == character)
            return substitute;
    }
    return otherwise;
}

static uint32_t shown_character(uint32_t character)
{
    character = text_visible(character);
    if (character < 0x80)
        return character;
    if (!terminal_has_unicode())
        return substitute_of(ascii_substitutes, character, '?');
    uint32_t own = wcwidth((wchar_t)character) < 0 ? TEXT_REPLACEMENT : character;
    return terminal_is_linux_console() ? substitute_of(console_substitutes, character, own) : own;
}

static int character_width(uint32_t character)
{
    return character >= ' ' && character < 0x7f
               ? 1
               : MAX(wcwidth((wchar_t)shown_character(character)), 0);
}

int text_width(const char *text)
{
    int width = 0;
    for (uint32_t character; *text && width < INT16_MAX; width += character_width(character))
        text += utf8_read(text, &character);
    return width;
}

static int column_after(int column, uint32_t character)
{
    return column + (character == '\t' ? TAB_STOP - column % TAB_STOP : character_width(character));
}

int text_line_width(const char *line, size_t length)
{
    int column = 0;
    uint32_t character;
    for (size_t at = 0; at < length; column = column_after(column, character))
        at += utf8_read(line + at, &character);
    return column;
}

size_t text_line_fitting(const char *line, size_t length, int width)
{
    size_t at = 0;
    for (int column = 0; at < length;) {
        uint32_t character;
        size_t size = utf8_read(line + at, &character);
        column = column_after(column, character);
        if (column > width)
            break;
        at += size;
    }
    return at;
}

/* How many bytes of `text` fit into `width` columns. */
static size_t fitting_length(const char *text, int width)
{
    size_t length = 0;
    while (text[length]) {
        uint32_t character;
        size_t size = utf8_read(text + length, &character);
        width -= character_width(character);
        if (width < 0)
            break;
        length += size;
    }
    return length;
}

const char *text_tail(struct pool *pool, const char *text, int width)
{
    int excess = text_width(text) - width;
    return excess <= 0 ? text : pool_format(pool, "…%s", text + fitting_length(text, excess + 1));
}

struct strings text_wrap(struct pool *pool, const char *text, int width)
{
    enum { MOST_LINES = 500 };
    struct strings lines = {0};
    while (*text && lines.count < MOST_LINES) {
        size_t length = fitting_length(text, MAX(width, 2));
        const char *newline = memchr(text, '\n', length);
        const char *blank = text[length] ? memrchr(text, ' ', length + 1) : NULL;
        if (newline || (blank && blank > text))
            length = (size_t)((newline ? newline : blank) - text);
        strings_add(pool, &lines, pool_slice(pool, text, length));
        text += length + (text[length] == ' ' || text[length] == '\n');
    }
    return lines;
}

struct rect canvas_size(void)
{
    return (struct rect){0, 0, COLS, LINES};
}

void canvas_begin(void)
{
    cursor = (struct rect){0, LINES - 1};
    terminal_begin_frame();
    canvas_fill(canvas_size(), STYLE_TEXT);
}

void canvas_place_cursor(int x, int y)
{
    cursor = (struct rect){x, y, 1, 1};
}

void canvas_end(void)
{
    curs_set(!rect_is_empty(cursor));
    move(cursor.y, cursor.x);
    refresh();
}

void canvas_fill(struct rect area, enum style style)
{
    terminal_use_style(style);
    for (int y = area.y; y < area.y + area.height; y++) {
        move(y, area.x);
        for (int x = 0; x < area.width; x++)
            addch(' ');
    }
}

struct pen pen_on(struct rect area, int row)
{
    return (struct pen){area.x, area.y + row, area.x,
                        row >= 0 && row < area.height ? area.x + area.width : area.x, false};
}

int pen_room(const struct pen *pen)
{
    return MAX(pen->right - pen->x, 0);
}

static void put_text(struct pen *pen, const char *text, size_t length)
{
    for (size_t at = 0; at < length && pen->x < pen->right;) {
        uint32_t character;
        at += utf8_read(text + at, &character);
        int past_stop = pen->has_tab_stops ? (pen->x - pen->origin) % TAB_STOP : 0;
        int repeats = character == '\t' ? TAB_STOP - past_stop : 1;
        wchar_t shown = (wchar_t)(character == '\t' ? ' ' : shown_character(character));
        int width = character_width((uint32_t)shown);
        for (; repeats > 0; repeats--, pen->x += width) {
            if (pen->x >= pen->left + !width && pen->x + width <= pen->right)
                mvaddnwstr(pen->y, pen->x, &shown, 1);
        }
    }
}

void pen_write_part(struct pen *pen, enum style style, const char *text, size_t length)
{
    terminal_use_style(pen->is_selected ? STYLE_SELECTION : style);
    put_text(pen, text, length);
}

void pen_write_in(struct pen *pen, struct look look, const char *text)
{
    if (pen->is_selected)
        terminal_use_style(STYLE_SELECTION);
    else
        terminal_use_look(look);
    put_text(pen, text, strlen(text));
}

void pen_write(struct pen *pen, enum style style, const char *text)
{
    pen_write_part(pen, style, text, strlen(text));
}

void pen_format(struct pen *pen, enum style style, const char *format, ...)
{
    struct pool scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    pen_write(pen, style, pool_vformat(&scratch, format, arguments));
    va_end(arguments);
    pool_free(&scratch);
}

void pen_cell(struct pen *pen, enum style style, const char *text, int width)
{
    if (width <= 0)
        return;
    int end = pen->x + width;
    bool fits = !text[fitting_length(text, width)];
    pen_write_part(pen, style, text, fitting_length(text, width - !fits));
    pen_write(pen, style, fits ? "" : "…");
    pen->x = end;
}

void pen_cell_right(struct pen *pen, enum style style, const char *text, int width)
{
    int padding = MAX(width - text_width(text), 0);
    pen->x += padding;
    pen_cell(pen, style, text, width - padding);
}

void pen_finish(struct pen *pen, enum style style, const char *text)
{
    pen_cell(pen, style, text, pen_room(pen));
}

void pen_write_at_end(struct pen *pen, enum style style, const char *text)
{
    struct pen end = *pen;
    end.x = MAX(pen->right - text_width(text), pen->x);
    pen->right = MIN(end.x, pen->right);
    pen_finish(&end, style, text);
}

void pen_bar(struct pen *pen, enum style style, double fraction, int width)
{
    static const char *const eighths[] = {"▏", "▎", "▍", "▌", "▋", "▊", "▉", "█"};
    int end = pen->x + MAX(width, 0);
    for (int left = MAX((int)(CLAMP(fraction, 0, 1) * width * 8), 1); left > 0 && width > 0;
         left -= 8)
        pen_write(pen, style, eighths[MIN(left, 8) - 1]);
    pen->x = end;
}

void pen_sparkline(struct pen *pen, enum style style, const uint64_t *values, size_t count)
{
    static const char *const levels[] = {"▁", "▂", "▃", "▄", "▅", "▆", "▇"};
    size_t first = count - MIN(count, (size_t)pen_room(pen));
    const size_t top_level = COUNT_OF(levels) - 1;
    uint64_t highest = 1;
    for (size_t i = first; i < count; i++)
        highest = MAX(highest, values[i]);
    for (size_t i = first; count > 1 && i < count; i++)
        pen_write(pen, style,
                  levels[(size_t)((double)values[i] / (double)highest * (double)top_level)]);
}

void canvas_frame(struct rect area, bool focused)
{
    static const char *const pieces[2][6] = {{"┌", "┐", "└", "┘", "─", "│"},
                                             {"┏", "┓", "┗", "┛", "━", "┃"}};
    const char *const *piece = pieces[focused];
    enum style style = focused ? STYLE_FOCUS : STYLE_BORDER;
    for (int row = 0; row < area.height; row++) {
        struct pen pen = pen_on(area, row);
        bool is_edge = row == 0 || row == area.height - 1;
        pen_write(&pen, style, is_edge ? piece[row ? 2 : 0] : piece[5]);
        pen_write_at_end(&pen, style, is_edge ? piece[row ? 3 : 1] : piece[5]);
        while (is_edge && pen_room(&pen))
            pen_write(&pen, style, piece[4]);
    }
}

void canvas_scrollbar(struct rect frame, size_t first, size_t shown, size_t count)
{
    struct rect track = rect_inset(frame, 0, 1);
    if (count <= shown || rect_is_empty(track))
        return;
    int length = MAX((int)((double)shown / (double)count * track.height), 1);
    int start = (int)((double)MIN(first, count - shown) / (double)(count - shown) *
                          (track.height - length) +
                      0.5);
    for (int row = start; row < start + length; row++) {
        struct pen pen = pen_on(track, row);
        pen_write_at_end(&pen, STYLE_DIM, "▐");
    }
}

void canvas_paragraph(struct rect *area, enum style style, const char *text)
{
    struct pool scratch = {0};
    struct strings lines = text_wrap(&scratch, text, area->width);
    for (size_t i = 0; i < lines.count; i++) {
        struct pen pen = pen_on(rect_cut_top(area, 1), 0);
        pen_write(&pen, style, lines.items[i]);
    }
    pool_free(&scratch);
}
