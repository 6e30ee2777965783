/* What the colours and signs of a heat map or an image mean: beside it, or on one line. */
#include "ui/buffer/grid.h"

enum { MOST_NOTES = 7, SHORTEST_BAR = 3 };

/* A sample of a look, or of a sign on it, and its meaning. */
struct note {
    struct pixel pixel;
    const char *sign; /* or NULL */
    struct label text;
};

static size_t list_notes(const struct picture *picture, struct note notes[MOST_NOTES])
{
    static const struct {
        enum trait trait;
        const char *text;
    } faults[] = {{TRAIT_MISMATCH, "wrong"}, {TRAIT_NAN, "NaN"}, {TRAIT_INFINITE, "infinite"}};
    const struct table *table = &picture->view->table;
    size_t count = 0;
    if (table->owners && table->owners_shown && table->owners_shown != UINT32_MAX)
        notes[count++] = (struct note){table_owner_pixel(table, table->owners_shown), NULL,
                                       label_format("group %u", table->owners_shown - 1)};
    if (picture->has_shared)
        notes[count++] = (struct note){table_owner_pixel(table, OWNER_SEVERAL), NULL, {"several"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        if (picture->traits & faults[i].trait)
            notes[count++] =
                (struct note){fault_pixel(faults[i].trait), fault_sign(faults[i].trait),
                              label_format("%s", faults[i].text)};
    }
    if (picture->has_unchanged)
        notes[count++] = (struct note){{PIXEL_FADED}, NULL, {"unchanged"}};
    const struct axis_bins *across = &picture->view->grid.across;
    const struct axis_bins *down = &picture->view->grid.down;
    if (across->length > across->bins || down->length > down->bins)
        notes[count++] = (struct note){
            .text = label_format("%.*g×%.*g per dot", across->length % across->bins ? 2 : 9,
                                 (double)across->length / (double)across->bins,
                                 down->length % down->bins ? 2 : 9,
                                 (double)down->length / (double)down->bins)};
    return count;
}

static void draw_note(struct pen *pen, const struct note *note)
{
    if (note->sign || note->pixel.letter)
        pen_write_on(pen, note->pixel, note->sign ? note->sign : (char[]){note->pixel.letter, 0});
    else if (note->pixel.kind)
        pen_pixels(pen, note->pixel, note->pixel);
    pen->x += note->pixel.kind != PIXEL_EMPTY;
    pen_write(pen, note->pixel.kind ? STYLE_TEXT : STYLE_DIM, note->text.text);
}

static struct pixel bar_pixel(const struct picture *picture, int at, int length)
{
    double fraction =
        picture->range.low < picture->range.high ? (double)at / MAX(length - 1, 1) : 0.5;
    return (struct pixel){PIXEL_PLAIN, shade_on_map(picture->map, fraction)};
}

static bool has_bar(const struct picture *picture)
{
    return !picture->is_rgb && !picture->view->table.owners;
}

static struct label heading(const struct picture *picture)
{
    return picture->view->table.owners
               ? label_format("by group")
               : label_format("RGB %s–%s", range_label(picture->range, picture->range.low).text,
                              range_label(picture->range, picture->range.high).text);
}

static void draw_upright(const struct picture *picture, struct rect area, const struct note *notes,
                         int count)
{
    enum { TALLEST_BAR = 21 };
    if (has_bar(picture)) {
        int height = CLAMP(area.height - count - (area.height >= ROOMY), SHORTEST_BAR, TALLEST_BAR);
        struct rect bar = rect_cut_top(&area, height);
        for (int line = 0; line < bar.height; line++) {
            struct pen pen = pen_on(bar, bar.height - 1 - line);
            for (int i = 0; i < 2; i++)
                pen_pixels(&pen, bar_pixel(picture, 2 * line + 1, 2 * bar.height),
                           bar_pixel(picture, 2 * line, 2 * bar.height));
            pen.x++;
            pen_finish(
                &pen, STYLE_VALUE,
                tick_label(picture->range, picture_is_whole(picture->view), line, bar.height).text);
        }
    } else {
        struct pen pen = pen_on(rect_cut_top(&area, 1), 0);
        pen_finish(&pen, STYLE_VALUE, heading(picture).text);
    }
    rect_cut_top(&area, area.height > count);
    for (int i = 0; i < count; i++) {
        struct pen pen = pen_on(area, i);
        draw_note(&pen, &notes[i]);
    }
}

static int note_width(const struct note *note)
{
    return 2 + 2 * (note->pixel.kind != PIXEL_EMPTY) + text_width(note->text.text);
}

static void draw_along(const struct picture *picture, struct pen *pen, const struct note *notes,
                       size_t count)
{
    enum { FAIR_BAR = 6, LONGEST_BAR = 24 };
    struct label low = range_label(picture->range, picture->range.low);
    struct label high = range_label(picture->range, picture->range.high);
    int bar = pen_room(pen) - text_width(low.text) - text_width(high.text) - 2;
    for (size_t i = 0; i < count && bar - note_width(&notes[i]) >= FAIR_BAR; i++)
        bar -= note_width(&notes[i]);
    bar = MIN(bar, LONGEST_BAR);
    if (has_bar(picture) && bar >= SHORTEST_BAR) {
        pen_format(pen, STYLE_VALUE, "%s ", low.text);
        for (int at = 0; at < bar; at++)
            pen_pixels(pen, bar_pixel(picture, at, bar), bar_pixel(picture, at, bar));
        pen_format(pen, STYLE_VALUE, " %s", high.text);
    } else {
        struct label text =
            has_bar(picture) ? label_format("%s–%s", low.text, high.text) : heading(picture);
        pen_cell(pen, STYLE_VALUE, text.text, MIN(text_width(text.text), pen_room(pen)));
    }
    for (size_t i = 0; i < count && note_width(&notes[i]) <= pen_room(pen); i++) {
        pen->x += 2;
        draw_note(pen, &notes[i]);
    }
}

void legend_draw(const struct picture *picture)
{
    const struct buffer_view *view = picture->view;
    struct note notes[MOST_NOTES];
    size_t count = list_notes(picture, notes);
    struct pen line = pen_on(view->peer ? view->caption : picture->legend, 0);
    line.x += view->peer ? text_width(view->caption_text) + 1 : 0;
    if (picture->legend_is_upright)
        draw_upright(picture, picture->legend, notes, (int)count);
    else
        draw_along(picture, &line, notes, count);
}
