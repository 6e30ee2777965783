/* A sweep as bars, or as a heat map where it has two dimensions. Both fill in as it runs. */
#include "engine/jobs/sweep.h"
#include "ui/widgets/widgets.h"

#include <string.h>

enum { TIME_WIDTH = 9, MAP_CELL_WIDTH = 10, MOST_NOTES = 3 };

/* Each variant's column and row, by name. A variant such as local=auto has neither. */
struct grid {
    struct strings columns, rows;
    const char *(*places)[2];
};

struct sweep_view {
    struct pane pane;
    struct note notes[MOST_NOTES]; /* above the variants */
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
    static const char *const shades[] = {"█", "▓", "▒", "░"};
    static const enum style styles[] = {STYLE_GOOD, STYLE_VALUE, STYLE_TEXT, STYLE_DIM};
    if (!variant->is_ok || !best) {
        pen_cell_right(pen, variant->is_done ? STYLE_ERROR : STYLE_DIM,
                       variant->is_done ? "✗ " : "· ", MAP_CELL_WIDTH);
        return;
    }
    double ratio = (double)variant->time.median / (double)MAX(best->time.median, 1);
    size_t heat = (size_t)(ratio > 1.15) + (ratio > 2) + (ratio > 5);
    struct label time = label_format("%s%s%s", variant == best ? "*" : "",
                                     units_time(variant->time.median).text, shades[heat]);
    pen_cell_right(pen, styles[heat], time.text, MAP_CELL_WIDTH);
}

static void draw_map(size_t cursor, struct panel *panel, const struct sweep *sweep,
                     const struct grid *grid)
{
    enum { LABEL_WIDTH = 6 };
    const struct variant *best = sweep_best(sweep);
    const char *const *selected = grid->places[cursor];
    struct scroller columns = {selected[0] ? strings_find(&grid->columns, selected[0]) : 0};
    struct scroller rows = {selected[1] ? strings_find(&grid->rows, selected[1]) : 0};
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

static void draw_bars(const struct scroller *rows, struct panel *panel, const struct sweep *sweep)
{
    const struct variant *best = sweep_best(sweep);
    uint64_t slowest = 1;
    int width = 0;
    for (size_t i = 0; i < sweep->variant_count; i++) {
        slowest = MAX(slowest, sweep->variants[i].time.median);
        width = MAX(width, text_width(sweep_variant_name(panel->pool, sweep, &sweep->variants[i])));
    }
    for (size_t i = rows->top; i < scroller_end(rows); i++) {
        const struct variant *variant = &sweep->variants[i];
        struct pen pen = list_pen(panel, rows, i);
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
    list_scrollbar(panel, rows);
}

static bool has_sweep(const void *state)
{
    return session_job(((const struct pane *)state)->session, &sweep_type);
}

static void add_note(struct sweep_view *view, size_t index, enum style style, const char *text)
{
    struct panel *panel = &view->pane.panel;
    int lines = paragraph_height(panel, text);
    view->notes[index] = (struct note){rect_cut_top(&panel->inside, lines), style, text};
}

static void sweep_layout(void *state)
{
    struct sweep_view *view = state;
    struct panel *panel = &view->pane.panel;
    const struct sweep *sweep = session_job(view->pane.session, &sweep_type);
    memset(view->notes, 0, sizeof view->notes);
    if (!sweep)
        return;
    const struct variant *best = sweep_best(sweep);
    const struct finding *worst = sweep->job.findings.count ? sweep->job.findings.items : NULL;
    bool is_busy = job_is_busy(&sweep->job);
    if (is_busy) /* for the progress */
        view->notes[0].area = rect_cut_top(&panel->inside, 1);
    else if (best)
        add_note(view, 0, STYLE_GOOD,
                 pool_format(panel->pool, "Fastest%s: %s, in %s. Press Enter to use it.",
                             job_is_finished(&sweep->job) ? "" : " before you cancelled",
                             sweep_variant_name(panel->pool, sweep, best),
                             units_time(best->time.median).text));
    if (!is_busy && sweep_is_too_short(sweep))
        add_note(view, 1, STYLE_WARNING, "But " SWEEP_TOO_SHORT ".");
    if (!is_busy && worst &&
        (worst->severity == SEVERITY_ERROR ||
         (worst->severity == SEVERITY_WARNING && worst->kind == FINDING_MISMATCH)))
        add_note(view, 2, severity_style(worst->severity), worst->message);
    scroller_fit(&view->pane.rows, sweep->variant_count, panel->inside.height);
}

static void sweep_draw(const void *state, struct panel *panel)
{
    const struct sweep_view *view = state;
    const struct sweep *sweep = session_job(view->pane.session, &sweep_type);
    if (!sweep) {
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         with_keys(panel->pool, "Press {sweep} to measure the time for each "
                                                "allowed local size, or for a list of values."));
        return;
    }
    if (job_is_busy(&sweep->job)) {
        struct pen pen = pen_on(view->notes[0].area, 0);
        pen_format(&pen, STYLE_NOTE, "%zu of %zu ", sweep->done_count, sweep->variant_count);
        pen_bar(&pen, STYLE_NOTE, (double)sweep->done_count / (double)MAX(sweep->variant_count, 1),
                pen_room(&pen));
    }
    notes_draw(view->notes, MOST_NOTES);
    if (!sweep->variant_count)
        return;
    struct grid grid = lay_out(panel->pool, sweep);
    if (grid.rows.count > 1 && grid.columns.count > 1)
        draw_map(view->pane.rows.cursor, panel, sweep, &grid);
    else
        draw_bars(&view->pane.rows, panel, sweep);
    const struct variant *selected = &sweep->variants[view->pane.rows.cursor];
    const struct variant *best = sweep_best(sweep);
    const char *name = sweep_variant_name(panel->pool, sweep, selected);
    if (selected->is_done && selected->is_ok && best)
        panel->hint =
            pool_format(panel->pool, "%s: %s, %s", name, units_time(selected->time.median).text,
                        selected == best ? "the fastest"
                                         : timing_change_text(&selected->time, &best->time).text);
    else if (selected->is_done)
        panel->hint = pool_format(panel->pool, "%s: %s", name, selected->problem);
}

static void adopt_best(void *state)
{
    const struct pane *pane = state;
    const struct sweep *sweep = session_job(pane->session, &sweep_type);
    const struct variant *best = sweep ? sweep_best(sweep) : NULL;
    struct findings findings = {0};
    struct experiment adopted = {0};
    if (best && sweep_experiment(sweep, best, &adopted, &findings)) {
        shell_say(pane->shell, STYLE_GOOD, "Now using %s. Press {undo} to undo that.",
                  sweep_variant_name(&findings.pool, sweep, best));
        session_commit(pane->session, &adopted);
        session_run(pane->session);
        shell_zoom(pane->shell, false);
        shell_go_to(pane->shell, SUBJECT_SETTINGS);
    }
    experiment_free(&adopted);
    findings_free(&findings);
}

static void sweep_move(void *state, enum motion motion)
{
    if (motion == MOTION_LEFT || motion == MOTION_RIGHT)
        motion = motion == MOTION_LEFT ? MOTION_UP : MOTION_DOWN;
    scroller_move(&((struct pane *)state)->rows, motion);
}

static void start(void *state, const char *text)
{
    struct pane *pane = state;
    struct session *session = pane->session;
    struct strings over = strings_split(pane->panel.pool, text, ";");
    if (session_runner(session)) {
        struct sweep *sweep =
            sweep_start(session_job_owner(session), pane->shell->device,
                        session_experiment(session), &over, session_options(session));
        session_attach(session, &sweep->job);
    }
    pane->rows = (struct scroller){0};
    shell_focus(pane);
    shell_zoom(pane->shell, true);
}

static void ask_for_values(void *state)
{
    dialog_prompt(
        ((struct pane *)state)->shell->dialog, "Sweep over", "",
        (struct prompt){start, state, "such as n=256,1024; TILE=4,8 (empty: all local sizes)"});
}

/* clang-format off */
static const struct key sweep_keys[] = {
    {"open", {INPUT_ENTER}, 9, "use fastest", "use the fastest values in the experiment", adopt_best},
    {"sweep", {'W'}, 3, "sweep", "measure the time for each local size, or other values", ask_for_values, ON_SCREEN, 5},
    {0}};
/* clang-format on */

const struct pane_type sweep_pane = {
    .name = "Sweep",
    .help = "The time of the experiment for each allowed local size, or for each value that you "
            "gave. * marks the fastest.\n"
            "Each result is compared with expect. Without expect, it is compared with the result "
            "of the current settings. So a wrong result never counts as the fastest. An edit of "
            "the experiment ends the sweep.",
    .size = sizeof(struct sweep_view),
    .keys = sweep_keys,
    .is_present = has_sweep,
    .layout = sweep_layout,
    .draw = sweep_draw,
    .move = sweep_move,
};
