/* All around the panes: the header, the frames, the status line and the footer. */
#include "ui/widgets/widgets.h"

#include "base/path.h"

#include <string.h>

/* Work that ends sooner shows no progress, so that live mode does not flicker. */
#define PROGRESS_DELAY (200 * MILLISECOND)
#define PROGRESS_INTERVAL (100 * MILLISECOND)

void app_hotspot(struct app *app, const struct pen *pen, int from,
                 void (*activate)(struct app *, size_t), size_t which)
{
    *POOL_APPEND(&app->frame_pool, app->hotspots, app->hotspot_count) =
        (struct hotspot){{from, pen->y, MIN(pen->x, pen->right) - from, 1}, activate, which};
}

static void click_action(struct app *app, size_t action)
{
    app_act(app, (enum action)action);
}

static void click_pane(struct app *app, size_t pane)
{
    app_focus(app, (enum pane_id)pane);
}

static void draw_header(struct app *app)
{
    enum { ROOM_FOR_DEVICE = 12 };
    static const char *const names[SCREEN_COUNT] = {"Devices", "Kernels", "Workbench", "Lessons"};
    struct pool *pool = &app->frame_pool;
    struct pen pen = pen_on(app->arrangement.header, 0);
    canvas_fill(app->arrangement.header, STYLE_BAR);
    for (enum screen screen = 0; screen < SCREEN_COUNT; screen++) {
        bool current = screen == screen_of(app->layout.focus);
        int from = pen.x;
        pen_format(&pen, current ? STYLE_TAB : STYLE_BAR, current ? "[%u %s]" : " %u %s ",
                   screen + 1, names[screen]);
        app_hotspot(app, &pen, from, click_action, ACTION_DEVICES + screen);
    }
    const struct session *session = app->session;
    pen.x++;
    pen.right--;
    if (session && session_is_live(session))
        pen_write_at_end(&pen, STYLE_GOOD, " ● live");
    if (session) {
        const char *path = session_experiment(session)->path
                               ? session_experiment(session)->path
                               : experiment_source(pool, session_experiment(session));
        const char *name =
            text_tail(pool, path_name(path),
                      MAX(MAX(pen_room(&pen) / 2, pen_room(&pen) - ROOM_FOR_DEVICE), 8));
        pen_write_at_end(&pen, STYLE_BAR,
                         pool_format(pool, " · %s%s", name, session_is_edited(session) ? "*" : ""));
    }
    const struct device *device = app->device;
    const char *brief = device ? pool_format(pool, "%s %s", platform_nickname(device->platform),
                                             device_type_name(device->type))
                        : app->has_chosen ? "no device"
                                          : "finding devices";
    const char *full =
        device ? pool_format(pool, "%s: %s", platform_nickname(device->platform), device->name)
               : brief;
    pen_write_at_end(&pen, STYLE_BAR,
                     !session || app->arrangement.header.width >= 100
                         ? (text_width(full) <= pen_room(&pen) ? full : brief)
                         : brief);
}

static void draw_tabs(struct app *app, enum pane_id shown, struct pen *pen)
{
    const struct rect *frames = app->arrangement.frames;
    size_t sharers = 0;
    for (enum pane_id pane = 0; pane < PANE_COUNT; pane++)
        sharers += memcmp(&frames[pane], &frames[shown], sizeof *frames) == 0;
    for (enum pane_id pane = 0; pane < PANE_COUNT; pane++) {
        if (memcmp(&frames[pane], &frames[shown], sizeof *frames) != 0 ||
            pane == PANE_BUFFER) /* its tabs are its buffers */
            continue;
        const char *badge = panes[pane]->badge ? panes[pane]->badge(app) : "";
        enum style style = pane == app->layout.focus ? STYLE_FOCUS
                           : pane == shown           ? STYLE_HEADING
                                                     : STYLE_DIM;
        int from = pen->x;
        pen_format(pen, style, sharers > 1 && pane == shown ? "[%s%s%s]" : " %s%s%s ",
                   panes[pane]->name, *badge ? " " : "", badge);
        app_hotspot(app, pen, from, click_pane, pane);
    }
}

static void draw_pane(struct app *app, enum pane_id pane)
{
    struct rect frame = app->arrangement.frames[pane];
    struct rect edges = rect_inset(frame, 1, 0);
    struct panel panel = {frame,
                          rect_inset(frame, 1, 1),
                          pen_on(edges, 0),
                          pen_on(edges, frame.height > 1 ? frame.height - 1 : -1),
                          pane == app->layout.focus,
                          &app->frame_pool};
    if (rect_is_empty(frame))
        return;
    canvas_frame(frame, panel.has_focus);
    draw_tabs(app, pane, &panel.title);
    panes[pane]->draw(app, &panel);
}

static void draw_empty_workbench(struct app *app, struct rect screen)
{
    struct rect area = rect_centred(screen, 46, MIN(2, app->arrangement.status.y - 1));
    canvas_paragraph(&area, STYLE_HEADING, "Nothing is open yet.");
    canvas_paragraph(&area, STYLE_TEXT,
                     with_keys(&app->frame_pool, "Press {kernels} or {open} to pick a kernel."));
}

static bool draw_progress(struct app *app, struct pen *pen)
{
    const struct job *job = scheduler_current(&app->scheduler);
    int64_t now = clock_now();
    if (!job)
        return false;
    loop_after(app->loop, PROGRESS_INTERVAL, app_changed, app);
    if (now - job->started < PROGRESS_DELAY)
        return false;
    bool can_cancel =
        job == JOB_OF(app->bench.bench) || screen_of(app->layout.focus) == SCREEN_WORKBENCH;
    pen_write_at_end(pen, STYLE_NOTE,
                     pool_format(&app->frame_pool, " %c %s  %.1f s  %s",
                                 "|/-\\"[now / PROGRESS_INTERVAL % 4], job_progress(job).text,
                                 (double)(now - job->started) / SECOND,
                                 can_cancel ? "Esc cancels " : ""));
    return true;
}

static void draw_status(struct app *app)
{
    struct rect area = rect_inset(app->arrangement.status, 1, 0);
    const char *notice = app->session ? session_take_notice(app->session) : NULL;
    if (notice)
        app_say(app, STYLE_NOTE, "%s", notice);
    struct pen pen = pen_on(app->arrangement.status, 0);
    pen.x++;
    bool in_progress = draw_progress(app, &pen);
    app->hint = app->hint ? with_keys(&app->frame_pool, app->hint) : NULL;
    if (app->message && text_width(app->message) >
                            pen_room(&pen)) { /* it grows upwards, so that none of it is lost */
        int lines = MIN((int)text_wrap(&app->frame_pool, app->message, area.width).count, area.y);
        area = (struct rect){area.x, area.y + !in_progress - lines, area.width, lines};
        canvas_fill(rect_inset(area, -1, 0), STYLE_TEXT);
        canvas_paragraph(&area, app->message_style, app->message);
    } else if (app->message) {
        pen_finish(&pen, app->message_style, app->message);
    } else if (app->hint && (!in_progress || text_width(app->hint) <= pen_room(&pen))) {
        pen_finish(&pen, STYLE_DIM, app->hint);
    }
}

static int footer_width(const struct key_binding *binding)
{
    return text_width(key_label(binding->keys[0]).text) + text_width(binding->label) + 3;
}

static void draw_key(struct pen *pen, const char *key, const char *label)
{
    pen_format(pen, STYLE_KEY, " %s", key);
    pen_format(pen, STYLE_TEXT, " %s ", label);
}

/* Draws the most important keys that fit and are not `shown` yet, in the table's order. */
static void draw_keys(struct app *app, struct pen pen, bool *shown)
{
    enum { HIGHEST_IMPORTANCE = 10 };
    bool *chosen = pool_alloc(&app->frame_pool, key_binding_count, sizeof *chosen);
    int room = pen_room(&pen) + 1;
    for (unsigned importance = HIGHEST_IMPORTANCE; importance > 0; importance--) {
        for (size_t i = 0; i < key_binding_count; i++) {
            const struct key_binding *binding = &key_bindings[i];
            if (binding->importance == importance && !shown[i] && binding->keys[0] &&
                binding_works_in(binding, app->layout.focus) && footer_width(binding) <= room) {
                chosen[i] = shown[i] = true;
                room -= footer_width(binding);
            }
        }
    }
    for (size_t i = 0; i < key_binding_count; i++) {
        int from = pen.x;
        if (!chosen[i])
            continue;
        draw_key(&pen, key_label(key_bindings[i].keys[0]).text, key_bindings[i].label);
        app_hotspot(app, &pen, from, click_action, key_bindings[i].action);
    }
}

static void draw_dialog_keys(const struct app *app, struct pen pen)
{
    bool is_typing = app->dialog.kind == DIALOG_PROMPT || app->dialog.kind == DIALOG_NONE;
    if (app->dialog.kind != DIALOG_TEXT)
        draw_key(&pen, "Enter", is_typing ? "accept" : "choose");
    draw_key(&pen, "Esc", app->dialog.kind == DIALOG_TEXT ? "close" : "cancel");
    if (is_typing)
        draw_key(&pen, "←→", "keep the text");
    draw_key(&pen, is_typing ? "Ctrl-U" : "↑↓", is_typing ? "clear" : "move");
    if (app->dialog.prompt.completes_paths)
        draw_key(&pen, "Tab", "complete");
}

/* The keys that the footer has no room for go on the lower edge of the log's frame. */
static void draw_footer(struct app *app)
{
    struct pen pen = pen_on(app->arrangement.footer, 0);
    struct rect log = rect_inset(app->arrangement.frames[PANE_LOG], 1, 0);
    bool *shown = pool_alloc(&app->frame_pool, key_binding_count, sizeof *shown);
    if (app->dialog.kind != DIALOG_NONE || app->form.is_editing) {
        draw_dialog_keys(app, pen);
        return;
    }
    draw_keys(app, pen, shown);
    if (app->session && log.height > 2)
        draw_keys(app, pen_on(log, log.height - 1), shown);
}

void app_draw(struct app *app)
{
    enum { ROOMY_HEIGHT = 30 };
    pool_free(&app->frame_pool);
    app->hotspots = NULL;
    app->hotspot_count = 0;
    app->hint = NULL;
    struct rect screen = canvas_begin();
    app->layout.has_sweep = app->session && session_job(app->session, &sweep_type);
    app->layout.tree_rows = tree_rows(app);
    app->layout.has_picture = buffer_shows_picture(app);
    app->layout.timing_rows =
        timing_rows(app, screen.height >= ROOMY_HEIGHT && !app->layout.has_picture);
    if (app->layout.has_picture && app->layout.focus != PANE_TIMING) /* it needs every row */
        app->layout.timing_rows =
            MIN(app->layout.timing_rows, (int)MAX(session_plan(app->session)->step_count, 1));
    app->arrangement = arrange(screen, &app->layout);
    draw_header(app);
    if (screen_of(app->layout.focus) == SCREEN_WORKBENCH && !app->session) {
        draw_empty_workbench(app, screen);
    } else {
        for (enum pane_id pane = 0; pane < PANE_COUNT; pane++) {
            if (app->arrangement.is_on_top[pane])
                draw_pane(app, pane);
        }
    }
    draw_footer(app);
    draw_status(app);
    dialog_draw(app, screen);
    canvas_end();
    app->is_dirty = app->needs_frame = false;
    app->last_drawn = clock_now();
}
