/* Where the elements of a heat map or an image go: zoom, scrolling, rulers and the cursor. */
#include "ui/buffer/grid.h"

#include <math.h>

enum { LEGEND_GAP = 2, FLATTEST = 4 };

/* Whole numbers keep all cells the same size. One of the two is 1. */
struct scale {
    size_t shrink;
    int growth;
};

static size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / MAX(b, 1);
}

static struct scale whole_scale(const struct slice_layout *slices, struct rect area)
{
    size_t width = (size_t)MAX(area.width, 1);
    size_t height = 2 * (size_t)MAX(area.height, 1);
    size_t growth = MIN(width / slices->width, height / slices->height);
    if (!pixels_are_halves()) /* an odd number of pixels would end in the middle of a character */
        growth = growth / 2 * 2;
    return (struct scale){MAX(divide_up(slices->width, width), divide_up(slices->height, height)),
                          (int)MAX(growth, 1)};
}

static struct scale zoomed_scale(struct viewport *viewport, const struct slice_layout *slices,
                                 struct rect area)
{
    int most_growth = MIN(area.width, 2 * area.height) / 2 * 2;
    struct scale scale = whole_scale(slices, area);
    unsigned steps = 0;
    for (; steps < viewport->zoom && (scale.shrink > 1 || scale.growth < most_growth); steps++) {
        int growth = scale.growth < 4 ? scale.growth / 2 * 2 + 2 : scale.growth * 3 / 4 * 2;
        if (scale.shrink > 1)
            scale = (struct scale){round_step((double)scale.shrink / 3, 1), 1};
        else
            scale.growth = MIN(growth, most_growth);
    }
    viewport->zoom = steps;
    return scale;
}

/* A thin buffer keeps what little height or width it has. */
static size_t axis_shrink(size_t shrink, size_t extent, int pixels)
{
    enum { THINNEST = 8 };
    size_t enough = MAX(extent / THINNEST, divide_up(extent, (size_t)pixels));
    return CLAMP(shrink, 1, enough);
}

/* Scrolls along one axis, by whole bins so that they keep their elements. */
static void fit_axis(struct axis_bins *axis, size_t shrink, int room, size_t extent, size_t cursor)
{
    shrink = MAX(shrink, 1);
    size_t total = divide_up(extent, shrink);
    size_t bins = CLAMP((size_t)room, 1, total);
    size_t old_bins = axis->length == bins * shrink ? bins : 0;
    size_t first = window_follow(axis->start / shrink, old_bins, bins, total, cursor / shrink);
    *axis = (struct axis_bins){first * shrink, bins * shrink, bins};
}

static void fit(struct viewport *viewport, const struct slice_layout *slices, struct rect room,
                struct spot cursor)
{
    struct scale scale = zoomed_scale(viewport, slices, room);
    bool is_strip = slices->height <= FLATTEST && (int)slices->height * FLATTEST <= 2 * room.height;
    viewport->growth = scale.growth;
    viewport->growth_y = is_strip ? MAX(scale.growth, FLATTEST) : scale.growth;
    fit_axis(&viewport->across, axis_shrink(scale.shrink, slices->width, room.width),
             room.width / viewport->growth, slices->width, cursor.x);
    fit_axis(&viewport->down, axis_shrink(scale.shrink, slices->height, 2 * room.height),
             2 * room.height / viewport->growth_y, slices->height, cursor.y);
    /* A buffer that only just does not fit has a few lines merged, and is not halved. */
    double share =
        fmin(room.width / (double)slices->width, 2 * room.height / (double)slices->height);
    if (!viewport->zoom && share < 1 && share > 0.75 && !is_strip) {
        size_t columns = MAX((size_t)(share * (double)slices->width + 1e-6), 1);
        size_t rows = MAX((size_t)(share * (double)slices->height + 1e-6), 1);
        viewport->across = (struct axis_bins){0, slices->width, columns};
        viewport->down = (struct axis_bins){0, slices->height, rows};
    }
    viewport->area = rect_centred(room, (int)viewport->across.bins * viewport->growth,
                                  ((int)viewport->down.bins * viewport->growth_y + 1) / 2);
}

static void ruler_label(struct pen *pen, int x, const char *text)
{
    if (x < pen->x || x + text_width(text) > pen->right)
        return;
    pen->x = x;
    pen_write(pen, STYLE_VALUE, text);
    pen->x++;
}

int grid_line(const struct viewport *viewport, size_t row)
{
    return ((int)row * viewport->growth_y + (viewport->growth_y - 1) / 2) / 2;
}

static void draw_slice_numbers(const struct viewport *viewport, const struct slice_layout *slices,
                               struct rect top, struct rect side)
{
    struct pen ruler = pen_on(top, 0);
    size_t across = slices->slice_width + slices->gap;
    size_t down = slices->slice_height + slices->gap;
    for (size_t bin = 0, labelled = SIZE_MAX; bin < viewport->across.bins; bin++) {
        size_t k = axis_bins_position(&viewport->across, bin) / across;
        if (k != labelled)
            ruler_label(&ruler, top.x + (int)bin * viewport->growth,
                        label_format(bin ? "+%zu" : "slice +%zu", k).text);
        labelled = k;
    }
    for (size_t bin = 0, labelled = SIZE_MAX; bin < viewport->down.bins; bin++) {
        size_t k = axis_bins_position(&viewport->down, bin) / down;
        struct pen pen = pen_on(side, grid_line(viewport, bin));
        if (k != labelled)
            pen_write_at_end(&pen, STYLE_VALUE,
                             label_format("%zu ", k * slices->slices_across).text);
        labelled = k;
    }
}

/* The round step between labels that are to be `pixels` apart. */
static size_t ruler_step(const struct axis_bins *axis, int growth, int pixels, size_t extent)
{
    return round_step((double)axis->length / (double)axis->bins / growth * pixels, extent);
}

static void draw_rulers(const struct viewport *viewport, const struct slice_layout *slices,
                        bool wraps, struct rect top, struct rect side)
{
    struct pen ruler = pen_on(top, 0);
    int widest = text_width(label_format("%zu", slices->width).text) + wraps;
    const struct axis_bins *axis = &viewport->across;
    size_t step = ruler_step(axis, viewport->growth, widest + 2, slices->width);
    for (size_t x = size_round_up(axis->start, step);
         x < MIN(axis->start + axis->length, slices->width); x += step) {
        struct label text = label_format(wraps ? "+%zu" : "%zu", x);
        int centring = MAX((viewport->growth - text_width(text.text)) / 2, 0);
        ruler_label(&ruler, top.x + (int)axis_bins_bin(axis, x) * viewport->growth + centring,
                    text.text);
    }
    axis = &viewport->down;
    step = ruler_step(axis, viewport->growth_y, 4, slices->height);
    for (size_t y = size_round_up(axis->start, step);
         y < MIN(axis->start + axis->length, slices->height); y += step) {
        struct pen pen = pen_on(side, grid_line(viewport, axis_bins_bin(axis, y)));
        pen_write_at_end(&pen, STYLE_VALUE,
                         label_format("%zu ", wraps ? y * slices->width : y).text);
    }
}

static double magnification(const struct slice_layout *slices, struct rect area)
{
    struct scale scale = whole_scale(slices, area);
    return rect_is_empty(area) ? 0 : scale.growth / (double)scale.shrink;
}

/* The round width at which a buffer without rows shows largest; of equals, the widest. */
static size_t wrap_width(size_t count, struct rect area)
{
    const size_t kinds_of_round[] = {count, 1};
    size_t best = 1;
    double best_size = 0;
    rect_cut_bottom(&area, 1);
    for (size_t i = 0; i < COUNT_OF(kinds_of_round); i++) {
        double size_before = best_size;
        for (size_t width = 1; width / 3 < count;
             width = round_step((double)width + 1, kinds_of_round[i])) {
            struct slice_layout slices = slice_layout_of_rows(count, width);
            double size = magnification(&slices, area);
            if (size >= best_size && size > size_before) {
                best = width;
                best_size = size;
            }
        }
    }
    return best;
}

/* The legend goes beside the picture, unless that would make the picture smaller. */
static struct rect make_room_for_legend(const struct buffer_view *view, struct picture *picture)
{
    struct rect narrow = view->area;
    struct rect low = view->area;
    if (view->peer)
        return view->area;
    narrow.width = MAX(narrow.width - LEGEND_WIDTH - LEGEND_GAP, 0);
    picture->legend = rect_cut_bottom(&low, low.height > 2);
    picture->legend_is_upright =
        narrow.width >= LEGEND_WIDTH &&
        magnification(&picture->grid.slices, narrow) >= magnification(&picture->grid.slices, low);
    return picture->legend_is_upright ? narrow : low;
}

bool grid_lay_out(struct buffer_view *view, struct picture *picture)
{
    struct viewport *viewport = &view->grid;
    view->wrap_width = wrap_width(view->table.buffer->count, view->area);
    const struct slice_layout slices = picture_slices(view);
    *picture = (struct picture){view, viewport, {slices}};
    struct rect room = make_room_for_legend(view, picture);
    size_t rows = picture_wraps(view) ? slices.count : slices.height;
    size_t depth = slices.count / slices.slice_width / slices.slice_height;
    int side = text_width(label_format("%zu", (slices.gap ? depth : rows) - 1).text) + 1;
    struct rect ruled = {room.x + side, room.y + 1, room.width - side, room.height - 1};
    /* Rulers may cost a little of the picture's size, but not a step such as from 2 to 1. */
    bool has_rulers =
        room.height >= ROOMY && magnification(&slices, ruled) >= 0.8 * magnification(&slices, room);
    room = has_rulers ? ruled : room;
    if (rect_is_empty(room))
        return false;

    fit(viewport, &slices, room, slice_layout_spot(&slices, view_element(view)));
    picture->grid = (struct grid){slices, viewport->across, viewport->down};
    const struct rect area = viewport->area;
    if (picture->legend_is_upright) {
        picture->legend = rect_centred(room, LEGEND_WIDTH, MAX(area.height, ROOMY - 1));
        picture->legend.x = area.x + area.width + LEGEND_GAP;
        picture->legend.width = LEGEND_WIDTH;
    }
    picture->ruler_width = has_rulers ? side : 0;
    return true;
}

void grid_draw_rulers(const struct picture *picture)
{
    const struct rect area = picture->viewport->area;
    const struct slice_layout *slices = &picture->grid.slices;
    struct rect top = {area.x, area.y - 1, area.width, 1};
    struct rect left = {area.x - picture->ruler_width, area.y, picture->ruler_width, area.height};
    if (left.width && slices->gap)
        draw_slice_numbers(picture->viewport, slices, top, left);
    else if (left.width)
        draw_rulers(picture->viewport, slices, picture_wraps(picture->view), top, left);
}

/* Goes some bins along an axis, and on over a gap between slices. */
static size_t stride(const struct axis_bins *axis, size_t from, size_t bins, bool forwards,
                     size_t extent, size_t slice, size_t gap)
{
    const struct axis_bins endless = {0, axis->length, axis->bins};
    size_t bin = axis_bins_bin(&endless, from);
    size_t to =
        MIN(axis_bins_position(&endless, forwards ? bin + bins : bin - MIN(bins, bin)), extent - 1);
    size_t within = to % (slice + gap);
    if (within < slice)
        return to;
    return forwards ? to - within + slice + gap : to - within + slice - 1;
}

void grid_move(struct buffer_view *view, enum motion motion)
{
    const struct viewport *viewport = &view->grid;
    const struct slice_layout slices = picture_slices(view);
    size_t element = view_element(view);
    struct spot spot = slice_layout_spot(&slices, element);
    bool is_page = motion == MOTION_PAGE_UP || motion == MOTION_PAGE_DOWN;
    bool forwards = motion_is_forwards(motion);
    bool is_reduced = viewport->down.length > viewport->down.bins;
    if (rect_is_empty(viewport->area))
        return;
    if (is_page && slices.gap) {
        size_t slice = slices.slice_width * slices.slice_height;
        if (forwards ? element + slice < slices.count : element >= slice)
            view_go(view, forwards ? element + slice : element - slice);
        return;
    }
    if (motion == MOTION_LEFT || motion == MOTION_RIGHT)
        spot.x = stride(&viewport->across, spot.x, 1, forwards, slices.width, slices.slice_width,
                        slices.gap);
    else /* a reduced picture is crossed by characters, of two pixels each */
        spot.y = stride(&viewport->down, spot.y, is_page ? viewport->down.bins : 1U + is_reduced,
                        forwards, slices.height, slices.slice_height, slices.gap);
    view_go(view, slice_layout_element(&slices, spot, NULL));
    view->snaps_to_notable =
        is_reduced || (viewport->across.length > viewport->across.bins && viewport->growth_y > 1);
}

void grid_click(struct buffer_view *view, int x, int y)
{
    const struct viewport *viewport = &view->grid;
    const struct slice_layout slices = picture_slices(view);
    if (!rect_holds(viewport->area, x, y))
        return;
    struct spot spot = {
        axis_bins_position(&viewport->across, (size_t)((x - viewport->area.x) / viewport->growth)),
        axis_bins_position(&viewport->down,
                           (size_t)(2 * (y - viewport->area.y) / viewport->growth_y))};
    size_t element = slice_layout_element(&slices, spot, NULL);
    if (element != NO_ELEMENT)
        view_go(view, element);
    view->snaps_to_notable = element != NO_ELEMENT;
}
