/* A sweep as bars, or as a heat map where it has two dimensions. Both fill in as it runs. */
#include "ui/widgets/widgets.h"

enum { TIME_WIDTH = 9, MAP_CELL_WIDTH = 10 };

/* Each variant's column and row, by name. A variant such as local=auto has neither. */
struct grid {
    struct strings columns, rows;
    const char *(*places)[2];
};

static struct grid lay_out(struct pool *pool, const struct sweep *sweep)
{
    struct grid grid = {.places = pool_alloc(pool, sweep->variant_count, sizeof *grid.places)};
    for (size_t i = 0; i < sweep->variant_count; i++) {
        const struct variant *variant = &sweep->variants[i];
        struct strings sides = strings_split(pool, variant->values[0], "x");
        bool is_2d_size =
            sweep->axis_count == 1 && str_ends(sweep->axes[0].key, "local") && sides.count == 2;
        if (!is_2d_size && sweep->axis_count != 2)
            continue;
        strings_add_once(pool, &grid.columns,
                         grid.places[i][0] = is_2d_size ? sides.items[0] : variant->values[1]);
        strings_add_once(pool, &grid.rows,
                         grid.places[i][1] = is_2d_size ? sides.items[1] : variant->values[0]);
    }
    return grid;
}

static void draw_map_cell(struct pen *pen, const struct variant *variant,
                          const struct variant *best)
{
    static const struct {
        const char *shade;
        enum style style;
    } heats[] = {{"█", STYLE_GOOD}, {"▓", STYLE_VALUE}, {"▒", STYLE_TEXT}, {"░", STYLE_DIM}};
    if (!variant->is_ok || !best) {
        pen_cell_right(pen, variant->is_done ? STYLE_ERROR : STYLE_DIM,
                       variant->is_done ? "✗ " : "· ", MAP_CELL_WIDTH);
        return;
    }
    double ratio = (double)variant->time.median / (double)MAX(best->time.median, 1);
    size_t heat = (size_t)(ratio > 1.15) + (ratio > 2) + (ratio > 5);
    pen_cell_right(pen, heats[heat].style,
                   label_format("%s%s%s", variant == best ? "*" : "",
                                units_time(variant->time.median).text, heats[heat].shade)
                       .text,
                   MAP_CELL_WIDTH);
}

static void draw_map(struct app *app, struct panel *panel, const struct sweep *sweep,
                     const struct grid *grid)
{
    enum { LABEL_WIDTH = 6 };
    const struct variant *best = sweep_best(sweep);
    size_t cursor = app->sweep.cursor;
    struct scroller columns = {.cursor = grid->places[cursor][0]
                                             ? strings_find(&grid->columns, grid->places[cursor][0])
                                             : 0};
    struct scroller rows = {
        .cursor = grid->places[cursor][1] ? strings_find(&grid->rows, grid->places[cursor][1]) : 0};
    struct pen head = pen_on(rect_cut_top(&panel->inside, 1), 0);
    scroller_fit(&columns, grid->columns.count,
                 (panel->inside.width - LABEL_WIDTH) / MAP_CELL_WIDTH);
    scroller_fit(&rows, grid->rows.count, panel->inside.height);
    pen_cell(&head, STYLE_DIM, sweep->axis_count == 1 ? "y \\ x" : sweep->axes[0].key, LABEL_WIDTH);
    if (columns.top + columns.height < grid->columns.count)
        pen_write_at_end(&head, STYLE_HEADING, "→");
    for (size_t column = columns.top; column < grid->columns.count; column++)
        pen_cell_right(&head, STYLE_HEADING,
                       pool_format(panel->pool, "%s ", grid->columns.items[column]),
                       MAP_CELL_WIDTH);
    for (size_t i = 0; i < sweep->variant_count; i++) {
        int column = (int)strings_find(&grid->columns, grid->places[i][0]) - (int)columns.top;
        if (!grid->places[i][0] || column < 0)
            continue;
        struct pen pen = pen_on(panel->inside,
                                (int)strings_find(&grid->rows, grid->places[i][1]) - (int)rows.top);
        pen_cell_right(&pen, STYLE_HEADING, grid->places[i][1], LABEL_WIDTH);
        pen.x += column * MAP_CELL_WIDTH;
        pen.is_selected = i == cursor && panel->has_focus;
        draw_map_cell(&pen, &sweep->variants[i], best);
    }
    pen_write_at_end(&panel->title, STYLE_DIM, " █ near the best ▓ up to 2× ▒ 5× ░ more ");
}

static void draw_bars(struct app *app, struct panel *panel, const struct sweep *sweep)
{
    const struct variant *best = sweep_best(sweep);
    uint64_t slowest = 1;
    int width = 0;
    for (size_t i = 0; i < sweep->variant_count; i++) {
        slowest = MAX(slowest, sweep->variants[i].time.median);
        width = MAX(width, text_width(sweep_variant_name(panel->pool, sweep, &sweep->variants[i])));
    }
    for (size_t i = app->sweep.top;
         i < MIN(sweep->variant_count, app->sweep.top + app->sweep.height); i++) {
        const struct variant *variant = &sweep->variants[i];
        struct pen pen = list_pen(panel, &app->sweep, i);
        pen_cell(&pen, STYLE_TEXT, sweep_variant_name(panel->pool, sweep, variant),
                 MIN(width, panel->inside.width / 2));
        if (variant->is_ok) {
            pen_cell_right(&pen, STYLE_HEADING, units_time(variant->time.median).text, TIME_WIDTH);
            pen_write(&pen, STYLE_GOOD, variant == best ? " * " : "   ");
            canvas_fill((struct rect){pen.x, pen.y, pen_room(&pen), 1},
                        STYLE_TEXT); /* a selected bar would be lost in the selection */
            pen.is_selected = false;
            pen_bar(&pen, variant == best ? STYLE_GOOD : STYLE_VALUE,
                    (double)variant->time.median / (double)slowest, pen_room(&pen));
        } else if (variant->is_done) {
            pen_finish(&pen, STYLE_ERROR, pool_format(panel->pool, "  ✗ %s", variant->problem));
        }
    }
    canvas_scrollbar(panel->frame, app->sweep.top, app->sweep.height, sweep->variant_count);
}

static void draw_state(struct panel *panel, const struct sweep *sweep)
{
    const struct variant *best = sweep_best(sweep);
    const struct finding *gravest =
        sweep->job.findings.count && sweep->job.findings.items[0].severity != SEVERITY_NOTE
            ? &sweep->job.findings.items[0]
            : NULL;
    if (job_is_busy(&sweep->job)) {
        struct pen pen = pen_on(rect_cut_top(&panel->inside, 1), 0);
        pen_format(&pen, STYLE_NOTE, "%zu of %zu ", sweep->done_count, sweep->variant_count);
        pen_bar(&pen, STYLE_NOTE, (double)sweep->done_count / (double)MAX(sweep->variant_count, 1),
                pen_room(&pen));
    } else if (best) {
        canvas_paragraph(&panel->inside, STYLE_GOOD,
                         pool_format(panel->pool, "Fastest: %s, in %s. Enter adopts it.",
                                     sweep_variant_name(panel->pool, sweep, best),
                                     units_time(best->time.median).text));
    }
    if (!job_is_busy(&sweep->job) && sweep_is_too_short(sweep))
        canvas_paragraph(&panel->inside, STYLE_WARNING, "But " SWEEP_TOO_SHORT ".");
    if (gravest && !job_is_busy(&sweep->job) &&
        (gravest->severity == SEVERITY_ERROR || gravest->kind == FINDING_MISMATCH))
        canvas_paragraph(&panel->inside, severity_style(gravest->severity), gravest->message);
}

static void sweep_draw(struct app *app, struct panel *panel)
{
    const struct sweep *sweep = session_job(app->session, &sweep_type);
    if (!sweep) {
        canvas_paragraph(
            &panel->inside, STYLE_DIM,
            with_keys(
                panel->pool,
                "{sweep} times every legal local size, or any values of a parameter or define."));
        return;
    }
    draw_state(panel, sweep);
    if (!sweep->variant_count)
        return;
    scroller_fit(&app->sweep, sweep->variant_count, panel->inside.height);
    struct grid grid = lay_out(panel->pool, sweep);
    if (grid.rows.count > 1 && grid.columns.count > 1)
        draw_map(app, panel, sweep, &grid);
    else
        draw_bars(app, panel, sweep);
    const struct variant *selected = &sweep->variants[app->sweep.cursor];
    const struct variant *best = sweep_best(sweep);
    if (panel->has_focus && selected->is_done)
        app->hint = pool_format(
            panel->pool, "%s: %s", sweep_variant_name(panel->pool, sweep, selected),
            !selected->is_ok || !best
                ? selected->problem
                : pool_format(panel->pool, "%s, %s", units_time(selected->time.median).text,
                              selected == best
                                  ? "the fastest"
                                  : timing_change_text(&selected->time, &best->time).text));
}

static void adopt_best(struct app *app)
{
    const struct sweep *sweep = session_job(app->session, &sweep_type);
    const struct variant *best = sweep ? sweep_best(sweep) : NULL;
    struct findings findings = {0};
    struct experiment adopted = {0};
    if (best && sweep_experiment(sweep, best, &adopted, &findings)) {
        app_say(app, STYLE_GOOD, "Adopted %s; {undo} undoes it.",
                sweep_variant_name(&findings.pool, sweep, best));
        session_commit(app->session, &adopted);
        session_run(app->session);
        app->layout.is_zoomed = false;
        app_focus(app, PANE_LAUNCH);
    }
    experiment_free(&adopted);
    findings_free(&findings);
}

static bool sweep_act(struct app *app, enum action action)
{
    if (action == ACTION_OPEN)
        adopt_best(app);
    if (action == ACTION_LEFT || action == ACTION_RIGHT)
        action = action == ACTION_LEFT ? ACTION_UP : ACTION_DOWN;
    return scroller_act(&app->sweep, action);
}

static void start(struct app *app, const char *text)
{
    struct pool scratch = {0};
    struct strings over = strings_split(&scratch, text, ";");
    struct session *session = app->session;
    if (session_runner(session))
        session_attach(session,
                       &sweep_start(session_job_owner(session),
                                    runner_device(session_runner(session)),
                                    session_experiment(session), &over, session_options(session))
                            ->job);
    app->sweep = (struct scroller){0};
    app_focus(app, PANE_SWEEP);
    app->layout.is_zoomed = true;
    pool_free(&scratch);
}

void sweep_ask(struct app *app)
{
    dialog_prompt(app,
                  (struct prompt){.label = "Sweep over",
                                  .hint = "empty for the local sizes; or n=256,1024; TILE=4,8",
                                  .accept = start},
                  "");
}

const struct pane sweep_pane = {
    .name = "Sweep",
    .help = "The experiment, timed once for each legal local size or for each of the values that "
            "you gave. Every variant's output is checked against expect, "
            "or without one against the experiment as it is, so a wrong one never wins. * marks "
            "the fastest. Editing the experiment ends the sweep.",
    .draw = sweep_draw,
    .act = sweep_act,
};
