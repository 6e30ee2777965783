/* The workbench's form: showing its rows, and typing into them. */
#include "ui/widgets/widgets.h"

#include <string.h>

/* The form of an experiment. While a field is open, that of the experiment as if it were accepted.
 */
struct shown_form {
    struct launch_rows form;
    const struct findings *findings;
    struct experiment trial;
    struct plan trial_plan;
    struct findings trial_findings;
};

static struct launch_rows form_of(const struct session *session, struct pool *pool,
                                  const struct experiment *experiment, const struct plan *plan)
{
    const struct runner *runner = session_runner(session);
    return launch_rows_build(
        pool, &(struct launch_input){
                  experiment, plan,
                  runner_good_build(runner) ? &runner_good_build(runner)->program : NULL,
                  runner_latest_build(runner) ? &runner_latest_build(runner)->macros : NULL});
}

static struct launch_rows current_form(const struct app *app, struct pool *pool)
{
    return form_of(app->session, pool, session_experiment(app->session),
                   session_plan(app->session));
}

static struct launch_row *find_row(const struct launch_rows *form, const char *field)
{
    for (size_t i = 0; i < form->count; i++) {
        if (str_equal(form->rows[i].field, field))
            return &form->rows[i];
    }
    return NULL;
}

/* The row under the cursor. An open field keeps the cursor on its row, even if a rebuild moves
 * that. */
static struct launch_row *cursor_row(struct app *app, const struct launch_rows *form)
{
    struct launch_view *view = &app->form;
    struct launch_row *row = view->is_editing ? find_row(form, view->edited) : NULL;
    view->is_editing = row != NULL;
    if (!row)
        return &form->rows[MIN(view->rows.entries.cursor, form->count - 1)];
    view->rows.entries.cursor = (size_t)(row - form->rows);
    return row;
}

/* A contents row takes the key of the kind that is being typed. */
static const char *apply_typed(struct app *app, struct pool *pool, struct experiment *experiment,
                               struct launch_row row)
{
    const char *text = strbuf_text(&app->form.field.text);
    if (row.kind == ROW_CONTENTS && *text)
        row.address.key = contents_kinds[app->form.contents].name;
    return launch_rows_apply(pool, experiment, &row, text);
}

static void try_typed(struct app *app, struct pool *pool, struct shown_form *shown,
                      struct launch_row *row)
{
    struct session *session = app->session;
    shown->trial = experiment_copy(session_experiment(session));
    const char *refusal = apply_typed(app, pool, &shown->trial, *row);
    if (refusal)
        findings_input_error(&shown->trial_findings, "input-edit-refused",
                             (struct place){.field = row->field}, "%s", refusal);
    if (session_runner(session))
        shown->trial_plan =
            runner_resolve(session_runner(session), &shown->trial, &shown->trial_findings);
    struct launch_rows tried = form_of(session, pool, &shown->trial, &shown->trial_plan);
    size_t index = (size_t)(row - shown->form.rows);
    if (tried.count == shown->form.count) {
        shown->form = tried;
    } else if (index < tried.count && tried.rows[index].kind == row->kind) {
        *row = tried.rows[index];
    }
    shown->findings = &shown->trial_findings;
}

static void add_row_lines(struct panel *panel, struct entry_lines *lines,
                          const struct launch_row *row, const struct findings *findings)
{
    const struct finding *finding = findings_for_field(findings, row->field);
    entry_begin(lines);
    *POOL_APPEND(panel->pool, lines->items, lines->count) =
        (struct entry_line){.entry = lines->entry_count - 1};
    if (!finding || finding->severity == SEVERITY_NOTE || finding->kind == FINDING_GUESS)
        return;
    const char *message = finding->message;
    const char *colon = strstr(message, ": ");
    if (colon && !memchr(message, ' ', (size_t)(colon - message))) /* the field's own name */
        message = colon + 2;
    enum style style = severity_style(finding->severity);
    entry_add_text(panel, lines, style, finding->severity == SEVERITY_ERROR ? "✗ " : "! ", style,
                   message);
    if (finding->fix)
        entry_add_text(panel, lines, STYLE_GOOD, "→ ", STYLE_TEXT,
                       fix_for_screen(panel->pool, finding->fix));
}

static void draw_row(struct app *app, struct panel *panel, struct pen *pen,
                     const struct launch_row *row, int label_width, const struct findings *findings,
                     bool is_open)
{
    const struct finding *finding = findings_for_field(findings, row->field);
    bool is_bad = finding && finding->kind == FINDING_INPUT && finding->severity == SEVERITY_ERROR;
    const char *label =
        is_open && row->kind == ROW_CONTENTS ? contents_kinds[app->form.contents].name : row->label;
    const char *text = row->set ? row->set : row->unset;
    pen->x += row->is_indented;
    pen_cell(pen, row->is_indented ? STYLE_TEXT : STYLE_HEADING, label,
             label_width - row->is_indented);
    pen->x++;
    if (!row->set && row->is_guess && !is_open)
        pen_write_at_end(pen, STYLE_GUESS, " guess");
    int needed = is_open ? text_width(strbuf_text(&app->form.field.text)) + 1 : text_width(text);
    if (*row->value && !is_bad &&
        text_width(row->value) + MIN(needed, pen_room(pen) / 2) < pen_room(pen))
        pen_write_at_end(pen, STYLE_VALUE, pool_format(panel->pool, " %s", row->value));
    if (is_open)
        field_draw(&app->form.field, pen, row->kind == ROW_NEW_DEFINE ? "NAME=VALUE" : row->unset);
    else
        pen_finish(pen,
                   is_bad          ? STYLE_ERROR
                   : row->set      ? STYLE_TEXT
                   : row->is_guess ? STYLE_GUESS
                                   : STYLE_DIM,
                   text);
}

static const char *hint_for(const struct app *app, struct pool *pool, const struct launch_row *row)
{
    if (!app->form.is_editing || row->kind != ROW_CONTENTS)
        return row->help;
    const char *next = contents_kinds[(app->form.contents + 1) % CONTENTS_COUNT].name;
    return pool_format(pool, "Type %s. Tab changes to %s.",
                       contents_kinds[app->form.contents].meaning, next);
}

static void launch_draw(struct app *app, struct panel *panel)
{
    struct launch_view *view = &app->form;
    struct shown_form shown = {.form = current_form(app, panel->pool),
                               .findings = session_findings(app->session)};
    struct launch_row *current = cursor_row(app, &shown.form);
    if (view->is_editing)
        try_typed(app, panel->pool, &shown, current);
    struct entry_lines lines = {0};
    int label_width = (int)strlen(" transfer");
    for (size_t i = 0; i < shown.form.count; i++) {
        add_row_lines(panel, &lines, &shown.form.rows[i], shown.findings);
        label_width = MAX(label_width,
                          MIN(text_width(shown.form.rows[i].label) + 1, panel->inside.width / 3));
    }
    size_t top = entry_list_draw(&view->rows, panel, &lines);
    for (size_t i = top; i < MIN(top + view->rows.shown, lines.count); i++) {
        const struct launch_row *row = &shown.form.rows[lines.items[i].entry];
        bool has_cursor = lines.items[i].entry == view->rows.entries.cursor;
        if (lines.items[i].text)
            continue;
        struct pen pen = has_cursor && view->is_editing ? pen_on(panel->inside, (int)(i - top))
                                                        : list_pen(panel, &view->rows.lines, i);
        draw_row(app, panel, &pen, row, label_width, shown.findings,
                 has_cursor && view->is_editing);
        if (has_cursor && panel->has_focus)
            app->hint = hint_for(app, panel->pool, row);
    }
    experiment_free(&shown.trial);
    plan_free(&shown.trial_plan);
    findings_free(&shown.trial_findings);
}

static void set_row(struct app *app, const struct launch_row *row, const char *text)
{
    struct pool scratch = {0};
    struct experiment edited = experiment_copy(session_experiment(app->session));
    launch_rows_apply(&scratch, &edited, row, text);
    session_commit(app->session, &edited);
    pool_free(&scratch);
}

static size_t current_choice(const struct launch_row *row)
{
    for (size_t i = 0; i < row->choice_count; i++) {
        if (str_equal_nocase(row->choices[i].name, row->set ? row->set : row->unset))
            return i;
    }
    return 0;
}

static void on_choice(struct app *app, size_t index, const char *name)
{
    struct pool scratch = {0};
    struct launch_rows form = current_form(app, &scratch);
    const struct launch_row *row = find_row(&form, app->form.edited);
    (void)index;
    if (row)
        set_row(app, row, name);
    pool_free(&scratch);
}

static void on_new_step(struct app *app, size_t index, const char *kernel)
{
    struct experiment edited = experiment_copy(session_experiment(app->session));
    (void)index;
    launch_rows_add_step(&edited, session_plan(app->session), kernel);
    session_commit(app->session, &edited);
}

static void offer_choices(struct app *app, struct pool *pool, const struct launch_row *row,
                          const char *title, void (*choose)(struct app *, size_t, const char *))
{
    struct menu_item *items = pool_alloc(pool, row->choice_count, sizeof *items);
    for (size_t i = 0; i < row->choice_count; i++)
        items[i] = (struct menu_item){0, row->choices[i].name, row->choices[i].meaning};
    dialog_menu(app, title, items, row->choice_count, current_choice(row), choose);
}

static void open_row(struct app *app, struct pool *pool, const struct launch_row *row)
{
    struct launch_view *view = &app->form;
    text_replace(&view->edited, row->field);
    if (row->kind == ROW_CHOICE) {
        offer_choices(app, pool, row,
                      row->address.kind == SECTION_BUFFER
                          ? pool_format(pool, "How %s travels", row->address.section)
                          : "Kernel",
                      on_choice);
        return;
    }
    for (enum contents kind = 0; kind < CONTENTS_COUNT; kind++) {
        if (str_equal(contents_kinds[kind].name, row->address.key))
            view->contents = kind;
    }
    field_offer(&view->field, row->set ? row->set : "");
    view->is_editing = true;
}

static bool is_kernel_row(const struct launch_row *row)
{
    return row->kind == ROW_CHOICE && row->address.kind == SECTION_STEP;
}

static void remove_step(struct app *app, const struct launch_row *row)
{
    struct experiment edited = experiment_copy(session_experiment(app->session));
    experiment_drop_section(&edited, SECTION_STEP, row->address.section);
    session_commit(app->session, &edited);
    app_say(app, STYLE_NOTE, "The step is removed; {undo} brings it back.");
}

static bool launch_act(struct app *app, enum action action)
{
    struct pool scratch = {0};
    struct launch_rows form = current_form(app, &scratch);
    const struct launch_row *row = cursor_row(app, &form);
    bool taken = true;
    if (action == ACTION_OPEN) {
        open_row(app, &scratch, row);
    } else if (action == ACTION_ADD_STEP) {
        for (size_t i = 0; i < form.count && app->dialog.kind == DIALOG_NONE; i++) {
            if (is_kernel_row(&form.rows[i]))
                offer_choices(app, &scratch, &form.rows[i], "Add a step that runs", on_new_step);
        }
    } else if (action == ACTION_UNSET && is_kernel_row(row) &&
               session_plan(app->session)->step_count > 1) {
        remove_step(app, row);
    } else if (action == ACTION_UNSET) {
        set_row(app, row, "");
    } else if ((action == ACTION_LEFT || action == ACTION_RIGHT) && row->kind == ROW_CHOICE) {
        size_t step = action == ACTION_RIGHT ? 1 : row->choice_count - 1;
        set_row(app, row, row->choices[(current_choice(row) + step) % row->choice_count].name);
    } else if (action == ACTION_DOUBLE || action == ACTION_HALVE) {
        const char *scaled = launch_rows_scale(&scratch, row, action == ACTION_DOUBLE);
        if (scaled)
            set_row(app, row, scaled);
        else
            app_say(app, STYLE_WARNING,
                    "Only a field that holds plain numbers can be doubled or halved.");
    } else {
        taken = entry_list_act(&app->form.rows, action);
    }
    pool_free(&scratch);
    return taken;
}

static bool accept_typed(struct app *app, struct pool *pool, const struct launch_row *row)
{
    struct experiment edited = experiment_copy(session_experiment(app->session));
    bool refused = apply_typed(app, pool, &edited, *row) != NULL;
    app->form.is_editing = refused;
    if (!refused)
        session_commit(app->session, &edited);
    experiment_free(&edited);
    return !refused;
}

/* Returns false for a key that ended the editing and still has its usual effect. */
bool launch_input(struct app *app, const struct input *input)
{
    struct launch_view *view = &app->form;
    struct pool scratch = {0};
    struct launch_rows form = current_form(app, &scratch);
    const struct launch_row *row = cursor_row(app, &form);
    bool taken = true;
    if (!view->is_editing || field_input(&view->field, input)) {
        taken = true;
    } else if (input->key == INPUT_ESCAPE || input->key == CONTROL('c')) {
        view->is_editing = false;
    } else if (input->key == INPUT_TAB && row->kind == ROW_CONTENTS) {
        if (view->contents == CONTENTS_FILE && view->field.text.length &&
            !str_equal(strbuf_text(&view->field.text), row->set))
            complete_path(&view->field, session_experiment(app->session)->folder);
        else
            view->contents = (view->contents + 1) % CONTENTS_COUNT;
    } else if (input->key == INPUT_ENTER || input->key == INPUT_UP || input->key == INPUT_DOWN ||
               input->key == INPUT_TAB || input->key == INPUT_CLICK) {
        taken = !accept_typed(app, &scratch, row) || input->key == INPUT_ENTER;
    }
    pool_free(&scratch);
    return taken;
}

bool launch_show_field(struct app *app, const char *field)
{
    struct pool scratch = {0};
    struct launch_rows form = current_form(app, &scratch);
    const struct launch_row *row = find_row(&form, field);
    if (row) {
        app->form.rows.entries.cursor = (size_t)(row - form.rows);
        app_focus(app, PANE_LAUNCH);
    }
    pool_free(&scratch);
    return row != NULL;
}

static void launch_click(struct app *app, int x, int y)
{
    (void)x;
    if (entry_list_click(&app->form.rows, y))
        launch_act(app, ACTION_OPEN);
}

const struct pane launch_pane = {
    .name = "Launch",
    .help = "All that a host program would set, made from the kernel's real signature. What you do "
            "not set is guessed, and guesses follow what you set.\n"
            "Fields take C expressions and the names of other fields: n * n, 1 << 20. In fill and "
            "expect, i is the element, row and col its place, "
            "and a[i] what a held before the run; random(0, 1) and sum(k, n, a[k]) work too. While "
            "you type into fill, Tab changes it to a list of "
            "values, a text or a file.",
    .draw = launch_draw,
    .act = launch_act,
    .click = launch_click,
};
