/* The workbench's source pane. */
#include "ui/widgets/widgets.h"

#include "base/path.h"

static const struct source_file *shown_file(const struct app *app)
{
    const struct source *source = runner_source(session_runner(app->session));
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
    const struct finding *finding = app->layout.focus == PANE_LOG
                                        ? log_selected_finding(app)
                                        : findings_first_error(session_findings(app->session));
    if (app->layout.focus != PANE_SOURCE && finding && finding->place.line && finding->place.file &&
        (app->layout.focus == PANE_LOG || !finding->place.field))
        return finding->place;
    return (struct place){.file = file ? file->path
                                       : experiment_source(pool, session_experiment(app->session)),
                          .line = (unsigned)app->source.code.lines.cursor + 1};
}

static void source_draw(struct app *app, struct panel *panel)
{
    struct source_view *view = &app->source;
    const struct source_file *file = shown_file(app);
    const struct findings *findings = session_findings(app->session);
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
    .help =
        "The kernel's source, with ● beside each line that the log mentions. Press {edit} to edit "
        "it at this line. Saving the file from any editor "
        "builds and runs it again, and the form keeps its values.",
    .draw = source_draw,
    .act = source_act,
    .click = source_click,
};
