/* Where the elements of a heat map or an image go: zoom, scrolling, rulers and the cursor. */
#include "views/grid.h"

enum { LEGEND_GAP = 2, FLATTEST = 4 };

/* Whole numbers keep all cells the same size. One of the two is 1. */
struct scale {
    size_t shrink;
    int growth;
};

static size_t divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

/* An odd number of pixels ends in the middle of a character, which not every terminal can show. */
static int showable(int growth)
{
    return growth > 1 && !pixels_are_halves() ? growth / 2 * 2 : growth;
}

static struct scale whole_scale(const struct mosaic *mosaic, struct rect area)
{
    size_t width = (size_t)MAX(area.width, 1);
    size_t height = 2 * (size_t)MAX(area.height, 1);
    size_t growth = MIN(width / mosaic->width, height / mosaic->height);
    return (struct scale){MAX(divide_up(mosaic->width, width), divide_up(mosaic->height, height)),
                          showable((int)MAX(growth, 1))};
}

static struct scale closer(struct scale scale, int most_growth)
{
    if (scale.shrink > 1)
        return (struct scale){round_step((double)scale.shrink / 3, 1), 1};
    int growth = scale.growth < 4 ? scale.growth / 2 * 2 + 2 : scale.growth * 3 / 4 * 2;
    return (struct scale){1, MAX(MIN(growth, most_growth), scale.growth)};
}

static struct scale zoomed_scale(struct lens *lens, const struct mosaic *mosaic, struct rect area)
{
    int most_growth = MIN(area.width, 2 * area.height) / 2 * 2;
    struct scale scale = whole_scale(mosaic, area);
    unsigned steps = 0;
    for (; steps < lens->closeness && (scale.shrink > 1 || scale.growth < most_growth); steps++)
        scale = closer(scale, most_growth);
    lens->closeness = steps;
    return scale;
}

/* A thin buffer keeps what little height or width it has. */
static size_t axis_shrink(size_t shrink, size_t extent, int pixels)
{
    enum { THINNEST = 8 };
    return MIN(shrink, MAX(extent / THINNEST, divide_up(extent, (size_t)pixels)));
}

/* Scrolls along one axis, by whole bins so that they keep their elements. Returns how many show. */
static size_t fit_axis(size_t *start, size_t *length, size_t shrink, size_t room, size_t extent,
                       size_t cursor)
{
    size_t total = divide_up(extent, shrink);
    size_t bins = CLAMP(room, 1, total);
    size_t old_bins = *length == bins * shrink ? bins : 0;
    *start = window_follow(*start / shrink, old_bins, bins, total, cursor / shrink) * shrink;
    *length = bins * shrink;
    return bins;
}

static void ruler_label(struct pen *pen, int x, const char *text)
{
    if (x < pen->x || x + text_width(text) > pen->right)
        return;
    pen->x = x;
    pen_write(pen, STYLE_VALUE, text);
    pen->x++;
}

int grid_line(const struct lens *lens, size_t row)
{
    return ((int)row * lens->growth_y + (lens->growth_y - 1) / 2) / 2;
}

static void draw_slice_numbers(const struct lens *lens, const struct mosaic *mosaic,
                               struct rect top, struct rect side)
{
    struct pen ruler = pen_on(top, 0);
    size_t across = mosaic->slice_width + mosaic->gap;
    size_t down = mosaic->slice_height + mosaic->gap;
    for (size_t k = lens->left / across; k < mosaic->slices_across; k++) {
        size_t x =
            (MAX(k * across, lens->left) - lens->left) / lens->shrink_x * (size_t)lens->growth;
        if (x < (size_t)top.width)
            ruler_label(&ruler, top.x + (int)x, label_format(k ? "+%zu" : "slice +%zu", k).text);
    }
    size_t labelled = SIZE_MAX;
    for (int row = 0; row < side.height; row++) {
        size_t k = (lens->top + (size_t)((2 * row + 1) / lens->growth_y) * lens->shrink_y) / down;
        struct pen pen = pen_on(side, row);
        if (k != labelled && k * down < mosaic->height)
            pen_write_at_end(&pen, STYLE_VALUE,
                             label_format("%zu ", k * mosaic->slices_across).text);
        labelled = k;
    }
}

static void draw_rulers(const struct lens *lens, const struct mosaic *mosaic, bool wraps,
                        struct rect top, struct rect side)
{
    const size_t growth = (size_t)lens->growth;
    struct pen ruler = pen_on(top, 0);
    int widest = text_width(label_format("%zu", mosaic->width).text) + wraps;
    size_t step =
        round_step((double)((size_t)(widest + 3) * lens->shrink_x) / (double)growth, mosaic->width);
    for (size_t x = divide_up(lens->left, step) * step;
         x < MIN(lens->left + lens->width, mosaic->width); x += step) {
        struct label text = label_format(wraps ? "+%zu" : "%zu", x);
        int centring = MAX((lens->growth - text_width(text.text)) / 2, 0);
        ruler_label(&ruler, top.x + (int)((x - lens->left) / lens->shrink_x * growth) + centring,
                    text.text);
    }
    step = round_step(4.0 * (double)lens->shrink_y / lens->growth_y, mosaic->height);
    for (size_t y = divide_up(lens->top, step) * step;
         y < MIN(lens->top + lens->height, mosaic->height); y += step) {
        struct pen pen = pen_on(side, grid_line(lens, (y - lens->top) / lens->shrink_y));
        pen_write_at_end(&pen, STYLE_VALUE,
                         label_format("%zu ", wraps ? y * mosaic->width : y).text);
    }
}

static double magnification(const struct mosaic *mosaic, struct rect area)
{
    struct scale scale = whole_scale(mosaic, area);
    return rect_is_empty(area) ? 0 : scale.growth / (double)scale.shrink;
}

static int ruler_width(const struct mosaic *mosaic, bool wraps)
{
    size_t slices = mosaic->count / mosaic->slice_width / mosaic->slice_height;
    size_t last = mosaic->gap ? slices : wraps ? mosaic->count : mosaic->height;
    return text_width(label_format("%zu", last - 1).text) + 1;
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
            struct mosaic mosaic = mosaic_of_rows(count, width);
            double size = magnification(&mosaic, area);
            if (size >= best_size && size > size_before) {
                best = width;
                best_size = size;
            }
        }
    }
    return best;
}

/* The legend goes beside the picture, unless that would make the picture smaller. */
static struct rect make_room_for_legend(const struct scene *scene, struct grid_layout *layout)
{
    struct rect narrow = scene->area;
    struct rect low = scene->area;
    if (scene->peer)
        return scene->area;
    narrow.width = MAX(narrow.width - LEGEND_WIDTH - LEGEND_GAP, 0);
    layout->legend = rect_cut_bottom(&low, low.height > 2);
    layout->legend_is_upright =
        narrow.width >= LEGEND_WIDTH &&
        magnification(&layout->grid.mosaic, narrow) >= magnification(&layout->grid.mosaic, low);
    return layout->legend_is_upright ? narrow : low;
}

bool grid_lay_out(const struct scene *scene, struct grid_layout *layout)
{
    struct lens *lens = &scene->view->grid;
    scene->view->wrap_width = wrap_width(scene->table->contents.buffer->count, scene->area);
    const struct mosaic mosaic = picture_mosaic(scene->view, scene->table);
    *layout = (struct grid_layout){{mosaic}};
    struct rect room = make_room_for_legend(scene, layout);
    bool wraps = picture_wraps(scene->view, scene->table);
    int side = ruler_width(&mosaic, wraps);
    struct rect ruled = {room.x + side, room.y + 1, room.width - side, room.height - 1};
    /* Rulers may cost a little of the picture's size, but not a step such as from 2 to 1. */
    bool has_rulers =
        room.height >= ROOMY && magnification(&mosaic, ruled) >= 0.8 * magnification(&mosaic, room);
    room = has_rulers ? ruled : room;
    if (rect_is_empty(room))
        return false;

    struct scale scale = zoomed_scale(lens, &mosaic, room);
    struct spot cursor = mosaic_spot(&mosaic, scene->view->cursor / scene->table->lanes);
    lens->growth = scale.growth;
    lens->shrink_x = axis_shrink(scale.shrink, mosaic.width, room.width);
    lens->shrink_y = axis_shrink(scale.shrink, mosaic.height, 2 * room.height);
    bool is_strip = mosaic.height <= FLATTEST && (int)mosaic.height * FLATTEST <= 2 * room.height;
    lens->growth_y = is_strip ? MAX(scale.growth, FLATTEST) : scale.growth;
    size_t columns = fit_axis(&lens->left, &lens->width, lens->shrink_x,
                              (size_t)(room.width / scale.growth), mosaic.width, cursor.x);
    size_t rows = fit_axis(&lens->top, &lens->height, lens->shrink_y,
                           (size_t)(2 * room.height / lens->growth_y), mosaic.height, cursor.y);
    layout->grid =
        (struct grid){mosaic, lens->left, lens->top, lens->width, lens->height, columns, rows};
    lens->area =
        rect_centred(room, (int)columns * scale.growth, ((int)rows * lens->growth_y + 1) / 2);

    const struct rect area = lens->area;
    if (layout->legend_is_upright) {
        int height = MIN(MAX(area.height, ROOMY - 1), room.height);
        layout->legend = rect_centred(room, LEGEND_WIDTH, height);
        layout->legend.x = area.x + area.width + LEGEND_GAP;
        layout->legend.width = LEGEND_WIDTH;
    }
    struct rect top = {area.x, area.y - 1, area.width, 1};
    struct rect left = {area.x - side, area.y, side, area.height};
    if (has_rulers && mosaic.gap)
        draw_slice_numbers(lens, &mosaic, top, left);
    else if (has_rulers)
        draw_rulers(lens, &mosaic, wraps, top, left);
    return true;
}

/* Goes `distance` along an axis, and on over a gap between slices. */
static size_t stride(size_t from, size_t distance, bool forwards, size_t extent, size_t slice,
                     size_t gap)
{
    size_t to = forwards ? MIN(from + distance, extent - 1) : from - MIN(distance, from);
    size_t within = to % (slice + gap);
    if (within < slice)
        return to;
    return forwards ? to - within + slice + gap : to - within + slice - 1;
}

void grid_move(struct buffer_view *view, const struct table *table, enum action motion)
{
    const struct lens *lens = &view->grid;
    const struct mosaic mosaic = picture_mosaic(view, table);
    size_t element = view->cursor / table->lanes;
    struct spot spot = mosaic_spot(&mosaic, element);
    bool is_page = motion == ACTION_PAGE_UP || motion == ACTION_PAGE_DOWN;
    bool forwards = motion == ACTION_RIGHT || motion == ACTION_DOWN || motion == ACTION_PAGE_DOWN;
    bool is_reduced = lens->shrink_x > 1 || lens->shrink_y > 1;
    if (is_page && mosaic.gap) {
        size_t slice = mosaic.slice_width * mosaic.slice_height;
        if (forwards ? element + slice < mosaic.count : element >= slice)
            table_go(view, table, forwards ? element + slice : element - slice);
        return;
    }
    if (motion == ACTION_LEFT || motion == ACTION_RIGHT)
        spot.x =
            stride(spot.x, lens->shrink_x, forwards, mosaic.width, mosaic.slice_width, mosaic.gap);
    else /* a reduced picture is crossed by characters, of two pixels each */
        spot.y = stride(spot.y, is_page ? lens->height : lens->shrink_y << is_reduced, forwards,
                        mosaic.height, mosaic.slice_height, mosaic.gap);
    table_go(view, table, mosaic_element(&mosaic, spot, NULL));
    view->is_aiming = is_reduced;
}

void grid_click(struct buffer_view *view, const struct table *table, int x, int y)
{
    const struct lens *lens = &view->grid;
    const struct mosaic mosaic = picture_mosaic(view, table);
    if (!rect_holds(lens->area, x, y))
        return;
    struct spot spot = {lens->left + (size_t)((x - lens->area.x) / lens->growth) * lens->shrink_x,
                        lens->top +
                            (size_t)(2 * (y - lens->area.y) / lens->growth_y) * lens->shrink_y};
    size_t element = mosaic_element(&mosaic, spot, NULL);
    if (element != NO_ELEMENT)
        table_go(view, table, element);
    view->is_aiming = element != NO_ELEMENT;
}
