/* The Devices screen: the tree with its verdicts, the properties, and the doctor's findings. */
#include "views/widgets.h"

#include "model/sheet.h"

#include <string.h>

/* A platform, a device, or a driver that has no platform to show. */
struct node {
    const struct slot *slot;
    const struct platform *platform;
    const struct device *device;
};

struct tree {
    struct node *nodes;
    size_t count;
};

static struct tree build_tree(const struct app *app, struct pool *pool)
{
    struct tree tree = {0};
    for (size_t i = 0; i < app->inventory->drivers.count; i++) {
        const struct slot *slot = &app->inventory->slots[i];
        if (!slot->listing.platform_count)
            *POOL_APPEND(pool, tree.nodes, tree.count) = (struct node){.slot = slot};
        for (size_t p = 0; p < slot->listing.platform_count; p++) {
            const struct platform *platform = &slot->listing.platforms[p];
            *POOL_APPEND(pool, tree.nodes, tree.count) = (struct node){slot, platform, NULL};
            for (size_t d = 0; d < platform->device_count; d++)
                *POOL_APPEND(pool, tree.nodes, tree.count) =
                    (struct node){slot, platform, &platform->devices[d]};
        }
    }
    return tree;
}

int tree_rows(const struct app *app)
{
    struct pool scratch = {0};
    size_t count = build_tree(app, &scratch).count;
    pool_free(&scratch);
    return (int)MIN(count, INT16_MAX);
}

static struct node selected_node(const struct app *app)
{
    struct pool scratch = {0};
    struct tree tree = build_tree(app, &scratch);
    struct node node = app->devices.tree.cursor < tree.count ? tree.nodes[app->devices.tree.cursor]
                                                             : (struct node){0};
    pool_free(&scratch);
    return node;
}

static void draw_device(struct app *app, struct panel *panel, struct pen *pen,
                        const struct device *device)
{
    enum { VERDICT_WIDTH = 22 };
    const struct verdict *verdict = app->doctor ? doctor_verdict(app->doctor, device) : NULL;
    struct pen end = *pen;
    end.x = pen->right = MAX(pen->right - VERDICT_WIDTH, pen->x + pen_room(pen) * 2 / 3);
    if (!verdict || verdict->state == VERDICT_TESTING)
        pen_finish(&end, STYLE_DIM, " … testing");
    else if (verdict->state == VERDICT_WORKS)
        pen_finish(&end, STYLE_GOOD, verdict->has_real_clock ? " ✓ works" : " ✓ works, no clock");
    else
        pen_finish(&end, STYLE_ERROR,
                   pool_format(panel->pool, " ✗ fails at %s", verdict->failed_stage));
    pen_write(pen, STYLE_GOOD, device == app->device ? " ● " : "   ");
    pen_format(pen, STYLE_VALUE, "%zu %s ", device->id, device_type_name(device->type));
    if (device == app->device)
        pen_write_at_end(pen, STYLE_GOOD, " in use ");
    pen_finish(pen, STYLE_TEXT, device->name);
}

static void draw_driver(struct pen *pen, const struct node *node)
{
    const struct driver *driver = node->slot->driver;
    pen_write(pen, STYLE_HEADING, node->platform ? node->platform->name : driver_name(driver));
    if (node->slot->state == SLOT_ASKED)
        pen_write(pen, STYLE_DIM, "  loading…");
    else if (!node->platform)
        pen_write(pen, STYLE_ERROR, "  ✗ does not load; see Doctor");
    else if (!node->platform->device_count)
        pen_write(pen, STYLE_WARNING, "  empty: no devices");
    if (node->platform && !driver->registered)
        pen_finish(pen, STYLE_DIM, "  unseen by other programs");
}

static const char *node_hint(struct app *app, struct pool *pool, const struct node *node)
{
    const struct verdict *verdict =
        node->device && app->doctor ? doctor_verdict(app->doctor, node->device) : NULL;
    if (verdict && verdict->state == VERDICT_FAILS)
        return verdict->detail;
    if (node->device)
        return device_outline(pool, node->device);
    return node->slot->findings.count
               ? node->slot->findings.items[0].message
               : pool_format(pool, "Driver: %s", node->slot->driver->library);
}

static void tree_draw(struct app *app, struct panel *panel)
{
    struct scroller *scroller = &app->devices.tree;
    struct tree tree = build_tree(app, panel->pool);
    for (size_t i = 0; app->devices.follows_default && app->device && i < tree.count; i++) {
        if (tree.nodes[i].device == app->device)
            scroller->cursor = i;
    }
    scroller_fit(scroller, tree.count, panel->inside.height);
    if (!tree.count)
        canvas_paragraph(&panel->inside, STYLE_WARNING,
                         "No OpenCL driver was found. The Doctor pane tells what to install.");
    for (size_t i = scroller->top; i < tree.count; i++) {
        struct pen pen = list_pen(panel, scroller, i);
        if (tree.nodes[i].device)
            draw_device(app, panel, &pen, tree.nodes[i].device);
        else
            draw_driver(&pen, &tree.nodes[i]);
        if (i == scroller->cursor && panel->has_focus)
            app->hint = node_hint(app, panel->pool, &tree.nodes[i]);
    }
    canvas_scrollbar(panel->frame, scroller->top, scroller->height, tree.count);
}

static bool row_matches(const struct sheet_row *row, const char *filter)
{
    const char *const texts[] = {row->label, row->value, row->name, row->other, row->meaning};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if (texts[i] && str_contains_nocase(texts[i], filter))
            return true;
    }
    return false;
}

/* Keeps the rows that match, under their headings. */
static struct sheet filtered(struct pool *pool, struct sheet all, const char *filter)
{
    struct sheet kept = {0};
    const struct sheet_row *heading = NULL;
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

static void search(struct app *app, const char *text)
{
    struct pool scratch = {0};
    struct tree tree = build_tree(app, &scratch);
    text_replace(&app->devices.filter, *text ? text : NULL);
    app->devices.properties.cursor = *text != '\0';
    app->wishes.last_tab = PANE_PROPERTIES;
    for (size_t i = tree.count; *text && app->wishes.focus == PANE_TREE && i-- > 0;) {
        const struct node *node = &tree.nodes[i];
        if (node->platform && (node->device || !node->platform->device_count) &&
            (str_contains_nocase(node->device ? node->device->name : "", text) ||
             str_contains_nocase(platform_nickname(node->platform), text))) {
            app->devices.tree.cursor = i;
            app->devices.follows_default = false;
        }
    }
    pool_free(&scratch);
}

static void end_search(struct app *app, const char *text)
{
    if (*text && app->wishes.focus == PANE_DOCTOR)
        app_focus(app, PANE_PROPERTIES);
}

static void compare_with(struct app *app, size_t index, const char *name)
{
    (void)name;
    const struct device *own = selected_node(app).device;
    if (!own)
        return;
    app->devices.compared = app->inventory->devices.items[index + (index >= own->id)];
    app->devices.properties.cursor = 0;
    app_focus(app, PANE_PROPERTIES);
}

static void ask_for_comparison(struct app *app)
{
    const struct devices *devices = &app->inventory->devices;
    const struct device *own = selected_node(app).device;
    if (!own || devices->count < 2) {
        app_say(app, STYLE_WARNING, own ? "There is no other device." : "Move to a device first.");
        return;
    }
    struct pool scratch = {0};
    struct menu_item *items = pool_alloc(&scratch, devices->count, sizeof *items);
    size_t count = 0;
    for (size_t i = 0; i < devices->count; i++) {
        if (i != own->id)
            items[count++] = (struct menu_item){
                0,
                pool_format(&scratch, "%zu %s", i, platform_nickname(devices->items[i]->platform)),
                devices->items[i]->name};
    }
    dialog_menu(app, label_format("Compare device %zu with", own->id).text, items, count, 0,
                compare_with);
    pool_free(&scratch);
}

static bool screen_act(struct app *app, enum action action)
{
    struct devices_view *view = &app->devices;
    if (action == ACTION_SEARCH)
        dialog_prompt(app,
                      (struct prompt){.label = "Search",
                                      .hint = "a property, a value or a device",
                                      .accept = end_search,
                                      .change = search},
                      "");
    else if (action == ACTION_COMPARE_DEVICES)
        ask_for_comparison(app);
    else if (action == ACTION_BACK && view->filter)
        search(app, "");
    else if (action == ACTION_BACK && view->compared)
        view->compared = NULL;
    else
        return false;
    return true;
}

static bool tree_act(struct app *app, enum action action)
{
    const struct device *device = selected_node(app).device;
    if (scroller_act(&app->devices.tree, action)) {
        app->devices.follows_default = false;
    } else if (action == ACTION_OPEN && device) {
        app_use_device(app, device);
        app_say(app, STYLE_GOOD, "Now using device %zu. Press %s.", device->id,
                app->workspace ? "3 for the workbench" : "2 to pick a kernel");
    } else if (action == ACTION_OPEN || action == ACTION_RIGHT) {
        app_focus(app, action == ACTION_OPEN ? PANE_DOCTOR : PANE_PROPERTIES);
    } else {
        return screen_act(app, action);
    }
    return true;
}

static void tree_click(struct app *app, int x, int y)
{
    (void)x;
    app->devices.tree.cursor = app->devices.tree.top + (size_t)y;
    app->devices.follows_default = false;
}

const struct pane tree_pane = {
    .name = "Devices",
    .help = "Each installed driver is a platform, with its devices below it. Every device is given "
            "a tiny test: a build, transfers, "
            "launches and a check of the values. \"No clock\" means that its times come from the "
            "host. ● marks the device that kernels run on.",
    .draw = tree_draw,
    .act = tree_act,
    .click = tree_click,
};

static void draw_property(struct pen *pen, const struct sheet_row *row)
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
static void draw_explanation(struct panel *panel, struct rect area, const struct sheet_row *row)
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
    struct node node = selected_node(app);
    struct sheet sheet = {0};
    if (node.device && view->compared) {
        sheet = sheet_compare(panel->pool, node.device, view->compared);
        struct pen pen = pen_on(rect_cut_top(&panel->inside, 1), 0);
        draw_property(&pen,
                      &(struct sheet_row){.label = "Esc ends this",
                                          .value = device_label(panel->pool, node.device),
                                          .other = device_label(panel->pool, view->compared)});
    } else if (node.platform) {
        sheet = node.device ? sheet_of_device(panel->pool, node.device)
                            : sheet_of_platform(panel->pool, node.platform);
    }
    sheet = filtered(panel->pool, sheet, view->filter);
    if (view->filter)
        pen_format(&panel->remark, STYLE_NOTE, " %s \"%s\"; Esc shows all ",
                   sheet.count ? "matching" : "nothing matches", view->filter);
    int explanation_height =
        panel->has_focus && panel->inside.height > 7 ? CLAMP(panel->inside.height / 4, 4, 10) : 0;
    struct rect explanation = rect_cut_bottom(&panel->inside, explanation_height);
    view->properties.cursor = MAX(view->properties.cursor, 1); /* past the first heading */
    scroller_fit(&view->properties, sheet.count, panel->inside.height);
    if (view->properties.cursor == 1 && panel->inside.height > 1)
        view->properties.top = 0;
    for (size_t i = view->properties.top; i < sheet.count; i++) {
        struct pen pen = panel->has_focus ? list_pen(panel, &view->properties, i)
                                          : pen_on(panel->inside, (int)(i - view->properties.top));
        draw_property(&pen, &sheet.rows[i]);
        if (i == view->properties.cursor && explanation_height && !sheet.rows[i].is_heading)
            draw_explanation(panel, explanation, &sheet.rows[i]);
    }
    canvas_scrollbar(panel->frame, view->properties.top, view->properties.height, sheet.count);
}

static bool properties_act(struct app *app, enum action action)
{
    if (action == ACTION_LEFT)
        app_focus(app, PANE_TREE);
    return scroller_act(&app->devices.properties, action) || screen_act(app, action);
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

static const char *doctor_badge(struct app *app)
{
    struct findings findings = {0};
    doctor_findings(app->doctor, &findings);
    size_t count = findings.count;
    findings_free(&findings);
    return count ? pool_format(&app->frame_pool, "(%zu)", count) : "";
}

static void doctor_draw(struct app *app, struct panel *panel)
{
    struct findings findings = {0};
    struct entry_lines lines = {0};
    doctor_findings(app->doctor, &findings);
    for (size_t i = 0; i < findings.count; i++)
        entry_add_finding(panel, &lines, &findings.items[i]);
    if (doctor_busy(app->doctor) || !findings.count) {
        entry_begin(&lines);
        entry_add_text(panel, &lines, STYLE_DIM, "", STYLE_DIM,
                       doctor_busy(app->doctor) ? "Still looking…"
                                                : "Nothing is wrong with this machine's OpenCL.");
    }
    entry_list_draw(&app->devices.findings, panel, &lines);
    findings_free(&findings);
}

/* Breaks a command so that a shell still takes it as one; its comment gets lines of its own. */
static const char *pasteable(struct pool *pool, const char *fix, int width)
{
    const char *comment = strstr(fix, " # ");
    struct strings command = text_wrap(
        pool, str_trim(pool, fix, comment ? (size_t)(comment - fix) : strlen(fix)), width - 2);
    struct strings remark = text_wrap(pool, comment ? comment + strlen(" # ") : "", width - 2);
    return pool_format(pool, "%s%s%s", strings_join(pool, &command, " \\\n"), comment ? "\n# " : "",
                       strings_join(pool, &remark, "\n# "));
}

static bool doctor_act(struct app *app, enum action action)
{
    if (action != ACTION_OPEN)
        return entry_list_act(&app->devices.findings, action) || screen_act(app, action);
    struct findings findings = {0};
    doctor_findings(app->doctor, &findings);
    if (app->devices.findings.entries.cursor < findings.count) {
        const struct finding *finding = &findings.items[app->devices.findings.entries.cursor];
        dialog_text(
            app, "",
            pool_format(&findings.pool, "\n%s\n%s\n\n%s\n\n(Hold Shift to select with the mouse.)",
                        place_text(&findings.pool, &finding->place), finding->message,
                        finding->fix
                            ? pasteable(&findings.pool, finding->fix, app->arrangement.status.width)
                            : "No fix is known."),
            true);
    }
    findings_free(&findings);
    return true;
}

static void doctor_click(struct app *app, int x, int y)
{
    (void)x;
    entry_list_click(&app->devices.findings, y);
}

const struct pane doctor_pane = {
    .name = "Doctor",
    .help = "Why a device fails or is missing, each with a fix that can be pasted into a shell. "
            "Nothing on the system is changed. "
            "`clexplore doctor --report` prints the same for a bug report.",
    .draw = doctor_draw,
    .act = doctor_act,
    .click = doctor_click,
    .badge = doctor_badge,
};
