/* The Calls pane: what a host program does to get this result. */
#include "ui/widgets/widgets.h"

#include "base/path.h"
#include "core/opencl/clerror.h"
#include "engine/export/export.h"
#include "engine/platform/system.h"

#include <string.h>

enum { TIME_WIDTH = 8 };

static void draw_call(struct panel *panel, struct pen *pen, const struct call *call)
{
    const char *text = call_text(panel->pool, call);
    const char *function = strstr(text, call->function);
    const char *rest = function + strlen(call->function);
    bool is_plain = call->purpose == PURPOSE_RUN;
    pen_write(pen, call->status ? STYLE_ERROR : STYLE_GOOD,
              !call->repeats ? " "
              : call->status ? "✗"
                             : "✓");
    pen_cell_right(pen, STYLE_DIM, call->repeats ? units_time(call->ns).text : "later", TIME_WIDTH);
    pen->x++;
    pen_write_part(pen, STYLE_VALUE, text, (size_t)(function - text));
    pen_write(pen, is_plain ? STYLE_BUILTIN : STYLE_DIM, call->function);
    pen_finish(pen, is_plain ? STYLE_TEXT : STYLE_DIM, rest);
}

/* What the selected call does, and its arguments if the list cuts them off. */
static void draw_explanation(struct app *app, struct panel *panel, const struct call *call)
{
    enum { FEWEST_ROWS = 8, ROWS = 4 };
    const char *meaning = call->status
                              ? pool_format(panel->pool, "%s: %s.", clerror_name(call->status).text,
                                            clerror_explanation(call->status))
                              : call_meaning(call);
    if (panel->inside.height < FEWEST_ROWS) {
        app->hint = meaning;
        return;
    }
    struct rect area = rect_cut_bottom(&panel->inside, ROWS);
    for (struct pen rule = pen_on(rect_cut_top(&area, 1), 0); pen_room(&rule);)
        pen_write(&rule, STYLE_BORDER, "─");
    const char *text = call_text(panel->pool, call);
    if (text_width(text) > area.width - TIME_WIDTH - 2)
        canvas_paragraph(&area, STYLE_TEXT, text);
    canvas_paragraph(&area, call->status ? STYLE_ERROR : STYLE_NOTE, meaning);
    if (call->repeats)
        app->hint = pool_format(panel->pool, "It returned %s after %s.",
                                clerror_name(call->status).text, units_time(call->ns).text);
}

static void calls_draw(struct app *app, struct panel *panel)
{
    const struct runner *runner = session_runner(app->session);
    struct calls_view *view = &app->calls;
    struct calls calls = runner ? runner_calls(runner) : (struct calls){0};
    size_t plain = 0;
    size_t first_buffer = 0;
    for (; plain < calls.count && !call_is_ours(&calls.items[plain]); plain++)
        first_buffer = first_buffer || !calls.items[plain].makes ? first_buffer : plain;
    size_t from = view->shows_ours ? plain : 0;
    size_t count = view->shows_ours ? calls.count - plain : plain;
    if (!count) {
        canvas_paragraph(&panel->inside, STYLE_DIM, "No call has been made yet.");
        calls_free(&calls);
        return;
    }
    if (panel->has_focus)
        draw_explanation(app, panel, &calls.items[from + MIN(view->rows.cursor, count - 1)]);
    else if (!view->rows.cursor && !view->shows_ours &&
             count > (size_t)panel->inside.height) /* these are the ones that the form changes */
        view->rows.top = view->rows.cursor = first_buffer;
    scroller_fit(&view->rows, count, panel->inside.height);
    for (size_t i = view->rows.top; i < MIN(count, view->rows.top + view->rows.height); i++) {
        struct pen pen = list_pen(panel, &view->rows, i);
        draw_call(panel, &pen, &calls.items[from + i]);
    }
    canvas_scrollbar(panel->frame, view->rows.top, view->rows.height, count);
    pen_write_at_end(&panel->title, session_is_stale(app->session) ? STYLE_WARNING : STYLE_DIM,
                     view->shows_ours ? " for our own checks "
                     : session_is_stale(app->session)
                         ? with_keys(panel->pool, " earlier; {run} runs ")
                         : "");
    calls_free(&calls);
}

static bool calls_act(struct app *app, enum action action)
{
    if (action == ACTION_OWN_CALLS)
        app->calls = (struct calls_view){.shows_ours = !app->calls.shows_ours};
    return scroller_act(&app->calls.rows, action);
}

static void calls_click(struct app *app, int x, int y)
{
    (void)x;
    app->calls.rows.cursor = app->calls.rows.top + (size_t)y;
}

static bool can_export(struct app *app)
{
    const struct session *session = app->session;
    bool can = session_runner(session) && !session_is_stale(session) &&
               export_is_possible(session_runner(session));
    if (!can)
        app_say(app, STYLE_WARNING, "Only a run that worked can be exported; {run} runs it.");
    return can;
}

static void export_to(struct app *app, const char *typed)
{
    struct findings findings = {0};
    struct strings files = {0};
    const char *folder = path_expand_home(&findings.pool, typed);
    if (!*typed || !can_export(app))
        app_say(app, STYLE_WARNING, "Not exported.");
    else if (export_write(&findings.pool, session_runner(app->session), folder, &files, &findings))
        app_say(app, STYLE_GOOD, "Wrote %s. To build and run it: make -C %s run",
                path_join(&findings.pool, typed, "host.c"), system_quote(&findings.pool, folder));
    if (findings.count)
        app_say_finding(app, &findings.items[0]);
    findings_free(&findings);
}

void calls_export(struct app *app)
{
    struct pool scratch = {0};
    session_set_live(app->session, false);
    const char *stem =
        path_stem(&scratch, experiment_source(&scratch, session_experiment(app->session)));
    if (session_runner(app->session) &&
        (runner_is_busy(session_runner(app->session)) || can_export(app)))
        dialog_prompt(app,
                      (struct prompt){.label = "Export a C program to",
                                      .hint = "a new or empty folder",
                                      .accept = export_to,
                                      .completes_paths = true},
                      pool_format(&scratch, "%s-host", stem));
    pool_free(&scratch);
}

const struct pane calls_pane = {
    .name = "Calls",
    .help = "The OpenCL calls behind the last run, as a host program would make them, with their "
            "real arguments and the time until each returned. Change a buffer's transfer mode and "
            "run again to see them change. The calls that only serve clexplore's own checks are in "
            "a list of their own. {export} writes all this as a C program.",
    .draw = calls_draw,
    .act = calls_act,
    .click = calls_click,
};
