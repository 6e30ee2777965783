/* The workbench's texts: the log, the source, and what the kernel printed. */
#include "views/widgets.h"

#include "base/file.h"
#include "base/path.h"

#include <stdlib.h>
#include <string.h>

static const struct finding *selected_finding(const struct app *app)
{
    const struct findings *findings = &app->workspace->findings;
    size_t cursor = app->log.entries.cursor;
    return cursor < findings->count ? &findings->items[cursor] : NULL;
}

static const char *log_badge(struct app *app)
{
    size_t errors = findings_count(&app->workspace->findings, SEVERITY_ERROR);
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
            is_shown |= str_ends(log.items[i], compilation->findings.items[f].message);
        if (!is_shown)
            add_line(panel, lines, STYLE_DIM, log.items[i]);
    }
    if (log.count > MOST_LINES)
        add_line(panel, lines, STYLE_DIM, "The log goes on; `clexplore run --json` has all of it.");
}

static void log_draw(struct app *app, struct panel *panel)
{
    const struct workspace *workspace = app->workspace;
    const struct compilation *latest = workspace->runner ? workspace->runner->latest : NULL;
    struct entry_lines lines = {0};
    if (workspace->comparison) {
        struct strings table = comparison_table(panel->pool, workspace->comparison);
        struct rect area =
            rect_cut_top(&panel->inside, MIN((int)table.count, panel->inside.height - 2));
        for (size_t i = 0; i < table.count; i++) {
            struct pen pen = pen_on(area, (int)i);
            pen_finish(&pen, i ? STYLE_TEXT : STYLE_HEADING, table.items[i]);
        }
    }
    for (size_t i = 0; i < workspace->findings.count; i++)
        entry_add_finding(panel, &lines, &workspace->findings.items[i]);
    if (workspace->comparison && !workspace->comparison->busy &&
        !findings_first_error(&workspace->findings))
        add_line(panel, &lines, STYLE_GOOD,
                 workspace->comparison->runner_count > 1
                     ? "The devices agree, within rounding."
                     : "There is no other device to compare with.");
    if (latest && latest->program.status == CL_SUCCESS)
        add_line(panel, &lines, STYLE_GOOD,
                 pool_format(panel->pool, "Built %s in %s.",
                             path_name(latest->source.files[0].path),
                             units_time(latest->program.build_ns).text));
    else if (!latest && !workspace->findings.count)
        add_line(panel, &lines, STYLE_DIM,
                 workspace->runner ? "Not built yet."
                 : app->has_chosen ? "There is no device to build for; press 1 to see why."
                                   : "Waiting for the drivers…");
    if (latest)
        add_compiler_log(panel, &lines, latest);
    entry_list_draw(&app->log, panel, &lines);
}

/* A bad setting leads to its field; anything else to its line if it has one, and to its cell. */
static void follow(struct app *app, const struct finding *finding)
{
    const struct place *place = &finding->place;
    const struct runner *runner = app->workspace->runner;
    bool has_line = place->line && runner && source_find(&runner->source, place->file);
    if (place->field && (!has_line || finding->kind == FINDING_GUESS) &&
        form_show_field(app, place->field))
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
    if (action == ACTION_OPEN && selected_finding(app))
        follow(app, selected_finding(app));
    return entry_list_act(&app->log, action);
}

static void log_click(struct app *app, int x, int y)
{
    const struct comparison *comparison = app->workspace->comparison;
    (void)x;
    y -= comparison ? (int)comparison->runner_count + 1 : 0;
    if (y >= 0 && entry_list_click(&app->log, y))
        log_act(app, ACTION_OPEN);
}

const struct pane log_pane = {
    .name = "Log",
    .help = "The compiler's errors and warnings, and all else that was found: bad settings, stray "
            "accesses, wrong values, crashes. "
            "Enter leads to the line, the cell or the field, and e opens the editor at that line.",
    .draw = log_draw,
    .act = log_act,
    .click = log_click,
    .badge = log_badge,
};

static const struct source_file *shown_file(const struct app *app)
{
    const struct source *source = app->workspace->runner ? &app->workspace->runner->source : NULL;
    const struct source_file *file = source ? source_find(source, app->source.file) : NULL;
    return file || !source || !source->file_count ? file : &source->files[0];
}

void source_show(struct app *app, struct place place)
{
    text_replace(&app->source.file, place.file);
    app->source.code = (struct code_view){.lines.cursor = MAX(place.line, 1) - 1};
    app->source.column = MIN(place.column, INT16_MAX);
    app->source.recentre = true;
}

struct place source_here(struct app *app, struct pool *pool)
{
    const struct source_file *file = shown_file(app);
    const struct finding *finding = app->wishes.focus == PANE_LOG
                                        ? selected_finding(app)
                                        : findings_first_error(&app->workspace->findings);
    if (app->wishes.focus != PANE_SOURCE && finding && finding->place.line && finding->place.file &&
        (app->wishes.focus == PANE_LOG || !finding->place.field))
        return finding->place;
    return (struct place){.file = file ? file->path
                                       : experiment_source(pool, &app->workspace->experiment),
                          .line = (unsigned)app->source.code.lines.cursor + 1};
}

static void source_draw(struct app *app, struct panel *panel)
{
    struct source_view *view = &app->source;
    const struct source_file *file = shown_file(app);
    const struct findings *findings = &app->workspace->findings;
    if (!file)
        return;
    if (view->recentre)
        view->code.lines.top = view->code.lines.cursor -
                               MIN(view->code.lines.cursor, (size_t)panel->inside.height / 2);
    if (view->recentre && (int)view->column > panel->inside.width * 4 / 5)
        view->code.shift = (int)view->column - panel->inside.width / 2;
    view->recentre = false;
    pen_write_at_end(
        &panel->title, STYLE_DIM,
        pool_format(panel->pool, " %s:%zu ", path_name(file->path), view->code.lines.cursor + 1));
    code_draw(&view->code, panel, &(struct code){file->text, true, true, file->path, findings});
    for (size_t i = findings->count; panel->has_focus && i-- > 0;) {
        if (findings->items[i].place.line == view->code.lines.cursor + 1 &&
            str_equal(findings->items[i].place.file, file->path))
            app->hint = findings->items[i].message;
    }
}

static void search(struct app *app, const char *text)
{
    const struct source_file *file = shown_file(app);
    struct pool scratch = {0};
    struct strings lines = strings_lines(&scratch, file ? file->text : "");
    size_t *cursor = &app->source.code.lines.cursor;
    size_t step = 1;
    text_replace(&app->source.sought, text);
    while (step <= lines.count &&
           !str_contains_nocase(lines.items[(*cursor + step) % lines.count], text))
        step++;
    if (step > lines.count)
        app_say(app, STYLE_WARNING, "No line has \"%s\".", text);
    else if (*text)
        *cursor = (*cursor + step) % lines.count;
    pool_free(&scratch);
}

static bool source_act(struct app *app, enum action action)
{
    if (action == ACTION_SEARCH)
        dialog_prompt(app, (struct prompt){.label = "Search", .hint = "", .accept = search},
                      app->source.sought ? app->source.sought : "");
    return code_act(&app->source.code, action);
}

static void source_click(struct app *app, int x, int y)
{
    (void)x;
    app->source.code.lines.cursor = app->source.code.lines.top + (size_t)y;
}

const struct pane source_pane = {
    .name = "Source",
    .help = "The kernel's source, with ● beside each line that the log mentions. Press e to edit "
            "it at this line. Saving the file from any editor "
            "builds and runs it again, and the form keeps its values.",
    .draw = source_draw,
    .act = source_act,
    .click = source_click,
};

static const char *output_of(const struct app *app)
{
    return app->workspace->runner ? app->workspace->runner->output : "";
}

static const char *output_badge(struct app *app)
{
    return *output_of(app) ? "●" : "";
}

static void output_draw(struct app *app, struct panel *panel)
{
    if (*output_of(app))
        code_draw(&app->output, panel, &(struct code){.text = output_of(app)});
    else
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         "What the kernel prints with printf shows here.");
}

static bool output_act(struct app *app, enum action action)
{
    return code_act(&app->output, action);
}

const struct pane output_pane = {
    .name = "Printf",
    .help = "What the kernel printed in one pass. Work-items run in no fixed order, so neither do "
            "their lines.",
    .draw = output_draw,
    .act = output_act,
    .badge = output_badge,
};
