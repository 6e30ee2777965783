/* The selected device's properties, alone or beside another's. */
#include "ui/panes/devices.h"

#include "core/opencl/property_rows.h"

static bool row_matches(const struct property_row *row, const char *filter)
{
    const char *const texts[] = {row->label, row->value, row->name, row->other, row->meaning};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i] && str_contains_nocase(texts[i], filter))
            return true;
    }
    return false;
}

/* Keeps the rows that match, under their headings. */
static struct property_rows filtered(struct pool *pool, struct property_rows all,
                                     const char *filter)
{
    struct property_rows kept = {0};
    const struct property_row *heading = NULL;
    for (size_t i = 0; filter && i < all.count; i++) {
        if (all.rows[i].is_heading) {
            heading = &all.rows[i];
        } else if (row_matches(&all.rows[i], filter)) {
            if (heading)
                *POOL_APPEND(pool, kept.rows, kept.count) = *heading;
            heading = NULL;
            *POOL_APPEND(pool, kept.rows, kept.count) = all.rows[i];
        }
    }
    return filter ? kept : all;
}

static void draw_property(struct pen *pen, const struct property_row *row)
{
    int label_width = MIN(pen_room(pen) * 2 / 5, 38);
    if (row->is_heading) {
        pen_finish(pen, STYLE_HEADING, row->label);
        return;
    }
    pen->x++;
    pen_cell(pen, STYLE_TEXT, row->label, label_width - 2);
    pen->x++;
    pen_cell(pen, row->failed ? STYLE_ERROR : STYLE_VALUE, row->value,
             row->other ? pen_room(pen) / 2 - 1 : pen_room(pen));
    pen->x++;
    if (row->other)
        pen_finish(pen, STYLE_NUMBER, row->other);
}

/* The row in full, since the list cuts long values. */
static void draw_explanation(struct panel *panel, struct rect area, const struct property_row *row)
{
    struct pen rule = pen_on(rect_cut_top(&area, 1), 0);
    pen_format(&rule, STYLE_DIM, "─ %s ", row->name ? row->name : row->label);
    while (pen_room(&rule))
        pen_write(&rule, STYLE_BORDER, "─");
    canvas_paragraph(&area, STYLE_NOTE, row->meaning);
    canvas_paragraph(&area, STYLE_VALUE,
                     row->other ? pool_format(panel->pool, "%s\n%s", row->value, row->other)
                                : row->value);
}

static void properties_draw(struct app *app, struct panel *panel)
{
    struct devices_view *view = &app->devices;
    struct node node = devices_selected(app);
    struct property_rows listed = {0};
    if (node.device && view->compared) {
        listed = property_rows_compare(panel->pool, node.device, view->compared);
        struct pen pen = pen_on(rect_cut_top(&panel->inside, 1), 0);
        draw_property(&pen,
                      &(struct property_row){.label = "Esc ends this",
                                             .value = device_label(panel->pool, node.device),
                                             .other = device_label(panel->pool, view->compared)});
    } else if (node.platform) {
        listed = node.device ? property_rows_of_device(panel->pool, node.device)
                             : property_rows_of_platform(panel->pool, node.platform);
    }
    listed = filtered(panel->pool, listed, view->filter);
    if (view->filter)
        pen_format(&panel->remark, STYLE_NOTE, " %s \"%s\"; Esc shows all ",
                   listed.count ? "matching" : "nothing matches", view->filter);
    int explanation_height =
        panel->has_focus && panel->inside.height > 7 ? CLAMP(panel->inside.height / 4, 4, 10) : 0;
    struct rect explanation = rect_cut_bottom(&panel->inside, explanation_height);
    view->properties.cursor = MAX(view->properties.cursor, 1); /* past the first heading */
    scroller_fit(&view->properties, listed.count, panel->inside.height);
    if (view->properties.cursor == 1 && panel->inside.height > 1)
        view->properties.top = 0;
    for (size_t i = view->properties.top; i < listed.count; i++) {
        struct pen pen = panel->has_focus ? list_pen(panel, &view->properties, i)
                                          : pen_on(panel->inside, (int)(i - view->properties.top));
        draw_property(&pen, &listed.rows[i]);
        if (i == view->properties.cursor && explanation_height && !listed.rows[i].is_heading)
            draw_explanation(panel, explanation, &listed.rows[i]);
    }
    canvas_scrollbar(panel->frame, view->properties.top, view->properties.height, listed.count);
}

static bool properties_act(struct app *app, enum action action)
{
    if (action == ACTION_LEFT)
        app_focus(app, PANE_TREE);
    return scroller_act(&app->devices.properties, action) || devices_act(app, action);
}

static void properties_click(struct app *app, int x, int y)
{
    (void)x;
    app->devices.properties.cursor =
        app->devices.properties.top + (size_t)MAX(y - (app->devices.compared != NULL), 0);
}

const struct pane properties_pane = {
    .name = "Properties",
    .help = "All that the driver tells about the selected device or platform. Below the list stand "
            "the selected property's name in the "
            "OpenCL API, what it means for someone who writes kernels, and its whole value.",
    .draw = properties_draw,
    .act = properties_act,
    .click = properties_click,
};
