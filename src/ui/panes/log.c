/* The workbench's log: the findings, and what else the compiler said. */
#include "ui/widgets/widgets.h"

#include "base/path.h"

#include <string.h>

const struct finding *log_selected_finding(const struct app *app)
{
    const struct findings *findings = session_findings(app->session);
    size_t cursor = app->log.entries.cursor;
    return cursor < findings->count ? &findings->items[cursor] : NULL;
}

static const char *log_badge(struct app *app)
{
    size_t errors = findings_count(session_findings(app->session), SEVERITY_ERROR);
    return errors ? pool_format(&app->frame_pool, "✗%zu", errors) : "";
}

static void add_line(struct panel *panel, struct entry_lines *lines, enum style style,
                     const char *text)
{
    entry_begin(lines);
    entry_add_text(panel, lines, style, "", style, text);
}

/* The lines of the compiler's log that no finding already shows. */
static void add_compiler_log(struct panel *panel, struct entry_lines *lines,
                             const struct compilation *compilation)
{
    enum { MOST_LINES = 200, MOST_BYTES = 1 << 15 };
    struct strings log =
        strings_lines(panel->pool, pool_slice(panel->pool, compilation->log,
                                              strnlen(compilation->log, MOST_BYTES)));
    for (size_t i = 0; i < MIN(log.count, MOST_LINES); i++) {
        bool is_shown = false;
        for (size_t f = 0; f < compilation->findings.count; f++)
            is_shown |= compilation->findings.items[f].quote &&
                        str_ends(log.items[i], compilation->findings.items[f].quote);
        if (!is_shown)
            add_line(panel, lines, STYLE_DIM, log.items[i]);
    }
    if (log.count > MOST_LINES)
        add_line(panel, lines, STYLE_DIM, "The log goes on; `clexplore run --json` has all of it.");
}

static void log_draw(struct app *app, struct panel *panel)
{
    const struct session *session = app->session;
    const struct compilation *latest = runner_latest_build(session_runner(session));
    const struct comparison *comparison = session_job(session, &comparison_type);
    struct entry_lines lines = {0};
    if (comparison) {
        struct strings table = comparison_table(panel->pool, comparison);
        struct rect area =
            rect_cut_top(&panel->inside, MIN((int)table.count, panel->inside.height - 2));
        for (size_t i = 0; i < table.count; i++) {
            struct pen pen = pen_on(area, (int)i);
            pen_finish(&pen, i ? STYLE_TEXT : STYLE_HEADING, table.items[i]);
        }
    }
    for (size_t i = 0; i < session_findings(session)->count; i++)
        entry_add_finding(panel, &lines, &session_findings(session)->items[i]);
    if (job_is_finished(JOB_OF(comparison)) && !findings_first_error(session_findings(session)))
        add_line(panel, &lines, STYLE_GOOD,
                 comparison->runner_count > 1 ? "The devices agree, within rounding."
                                              : "There is no other device to compare with.");
    if (latest && latest->program.status == CL_SUCCESS)
        add_line(panel, &lines, STYLE_GOOD,
                 pool_format(panel->pool, "Built %s in %s.",
                             path_name(latest->source.files[0].path),
                             units_time(latest->program.build_ns).text));
    else if (!latest && !session_findings(session)->count)
        add_line(panel, &lines, STYLE_DIM,
                 session_runner(session) ? "Not built yet."
                 : app->has_chosen
                     ? with_keys(panel->pool,
                                 "There is no device to build for; press {devices} to see why.")
                     : "Waiting for the drivers…");
    if (latest)
        add_compiler_log(panel, &lines, latest);
    entry_list_draw(&app->log, panel, &lines);
}

/* A bad setting leads to its field; anything else to its line if it has one, and to its cell. */
static void follow(struct app *app, const struct finding *finding)
{
    const struct place *place = &finding->place;
    const struct runner *runner = session_runner(app->session);
    bool has_line = place->line && runner && source_find(runner_source(runner), place->file);
    if (place->field && (!has_line || finding->kind == FINDING_GUESS) &&
        launch_show_field(app, place->field))
        return;
    bool has_cell = place->buffer && buffer_show(app, place->buffer, place->index);
    if (has_line) {
        source_show(app, *place);
        app_focus(app, PANE_SOURCE);
    } else if (has_cell) {
        app_focus(app, PANE_BUFFER);
    }
}

static bool log_act(struct app *app, enum action action)
{
    if (action == ACTION_OPEN && log_selected_finding(app))
        follow(app, log_selected_finding(app));
    return entry_list_act(&app->log, action);
}

static void log_click(struct app *app, int x, int y)
{
    const struct comparison *comparison = session_job(app->session, &comparison_type);
    (void)x;
    y -= comparison ? (int)comparison->runner_count + 1 : 0;
    if (y >= 0 && entry_list_click(&app->log, y))
        log_act(app, ACTION_OPEN);
}

const struct pane log_pane = {
    .name = "Log",
    .help =
        "The compiler's errors and warnings, and all else that was found: bad settings, stray "
        "accesses, wrong values, crashes. "
        "Enter leads to the line, the cell or the field, and {edit} opens the editor at that line.",
    .draw = log_draw,
    .act = log_act,
    .click = log_click,
    .badge = log_badge,
};
