/* The tree of platforms and devices with its verdicts, and the keys of its whole screen. */
#include "ui/panes/devices.h"

struct tree {
    struct node *nodes;
    size_t count;
};

static struct tree build_tree(const struct app *app, struct pool *pool)
{
    struct tree tree = {0};
    for (size_t i = 0; i < app->inventory->drivers.count; i++) {
        const struct driver_probe *probe = &app->inventory->probes[i];
        if (!probe->listing.platform_count)
            *POOL_APPEND(pool, tree.nodes, tree.count) = (struct node){.probe = probe};
        for (size_t p = 0; p < probe->listing.platform_count; p++) {
            const struct platform *platform = &probe->listing.platforms[p];
            *POOL_APPEND(pool, tree.nodes, tree.count) = (struct node){probe, platform, NULL};
            for (size_t d = 0; d < platform->device_count; d++)
                *POOL_APPEND(pool, tree.nodes, tree.count) =
                    (struct node){probe, platform, &platform->devices[d]};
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

struct node devices_selected(const struct app *app)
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
    const struct driver *driver = node->probe->driver;
    pen_write(pen, STYLE_HEADING, node->platform ? node->platform->name : driver_name(driver));
    if (node->probe->state == PROBE_ASKED)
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
    return node->probe->findings.count
               ? node->probe->findings.items[0].message
               : pool_format(pool, "Driver: %s", node->probe->driver->library);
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

static void search(struct app *app, const char *text)
{
    struct pool scratch = {0};
    struct tree tree = build_tree(app, &scratch);
    text_replace(&app->devices.filter, *text ? text : NULL);
    app->devices.properties.cursor = *text != '\0';
    app->layout.last_tab = PANE_PROPERTIES;
    for (size_t i = tree.count; *text && app->layout.focus == PANE_TREE && i-- > 0;) {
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
    if (*text && app->layout.focus == PANE_DOCTOR)
        app_focus(app, PANE_PROPERTIES);
}

static void compare_with(struct app *app, size_t index, const char *name)
{
    (void)name;
    const struct device *own = devices_selected(app).device;
    if (!own)
        return;
    app->devices.compared = app->inventory->devices.items[index + (index >= own->id)];
    app->devices.properties.cursor = 0;
    app_focus(app, PANE_PROPERTIES);
}

static void ask_for_comparison(struct app *app)
{
    const struct devices *devices = &app->inventory->devices;
    const struct device *own = devices_selected(app).device;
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

bool devices_act(struct app *app, enum action action)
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
    const struct device *device = devices_selected(app).device;
    if (scroller_act(&app->devices.tree, action)) {
        app->devices.follows_default = false;
    } else if (action == ACTION_OPEN && device) {
        app_use_device(app, device);
        app_say(app, STYLE_GOOD, "Now using device %zu. Press %s.", device->id,
                app->session ? "{workbench} for the workbench" : "{kernels} to pick a kernel");
    } else if (action == ACTION_OPEN || action == ACTION_RIGHT) {
        app_focus(app, action == ACTION_OPEN ? PANE_DOCTOR : PANE_PROPERTIES);
    } else {
        return devices_act(app, action);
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
