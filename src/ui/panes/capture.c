/* The Capture screen: a program's launches, their sums for each kernel, and the host's mistakes. */
#include "base/path.h"
#include "ui/shell/documents.h"
#include "ui/widgets/widgets.h"

enum { NUMBER_WIDTH = 9, TIME_WIDTH = 10, LEAST_FOLDED = 3, NARROWEST_NAME = 6 };

/* One launch, or several in a row that were not chosen. */
struct launch_row {
    const struct indexed_launch *first;
    size_t count;
};

struct launches_view {
    struct pane pane;
    struct launch_row *rows;
    size_t count;
    bool shows_all;
    int name_width, global_width, local_width;
    struct rect heading;
};

struct totals_view {
    struct pane pane;
    struct rect heading;
};

struct host_view {
    struct pane pane;
    struct entry_list list;
};

static const struct capture_index *index_of(const void *pane)
{
    return &((const struct pane *)pane)->shell->capture;
}

static bool has_capture(const void *pane)
{
    return index_of(pane)->folder;
}

static struct label time_text(uint64_t ns)
{
    return ns == NOT_TIMED ? (struct label){"-"} : units_time(ns);
}

static struct label sizes_text(const struct shape *shape, const char *otherwise)
{
    return shape->rank ? shape_text(shape) : label_format("%s", otherwise);
}

static bool was_chosen(const struct indexed_launch *launch)
{
    return launch->path || launch->why_not_kept;
}

/* The cursor stays on the row that holds `selected`. */
static void list_rows(struct launches_view *view, const struct indexed_launch *selected)
{
    const struct capture_index *index = index_of(view);
    pool_free(&view->pane.pool);
    view->rows = pool_alloc(&view->pane.pool, index->count, sizeof *view->rows);
    view->count = 0;
    view->name_width = view->global_width = view->local_width = NARROWEST_NAME;
    for (size_t i = 0, count; i < index->count; i += count) {
        const struct indexed_launch *launch = &index->launches[i];
        for (count = 0;
             !view->shows_all && i + count < index->count && !was_chosen(launch + count);)
            count++;
        count = count < LEAST_FOLDED ? 1 : count;
        if (selected && selected >= launch)
            view->pane.rows.cursor = view->count;
        view->rows[view->count++] = (struct launch_row){launch, count};
        view->name_width = MAX(view->name_width, text_width(launch->kernel));
        view->global_width = MAX(view->global_width, text_width(shape_text(&launch->global).text));
        view->local_width = MAX(view->local_width, text_width(shape_text(&launch->local).text));
    }
}

static const struct launch_row *selected_row(const struct launches_view *view)
{
    return view->pane.rows.cursor < view->count ? &view->rows[view->pane.rows.cursor] : NULL;
}

static const struct indexed_launch *first_kept(const struct capture_index *index,
                                               const char *kernel)
{
    for (size_t i = 0; i < index->count; i++) {
        if (index->launches[i].path && (!kernel || str_equal(kernel, index->launches[i].kernel)))
            return &index->launches[i];
    }
    return NULL;
}

static bool launches_show(void *state, struct place place)
{
    struct launches_view *view = state;
    (void)place;
    view->pane.rows = (struct scroller){0};
    view->shows_all = false;
    list_rows(view, first_kept(index_of(view), NULL));
    return true;
}

static void launches_layout(void *state)
{
    struct launches_view *view = state;
    if (view->count)
        view->heading = rect_cut_top(&view->pane.panel.inside, 1);
    scroller_fit(&view->pane.rows, view->count, view->pane.panel.inside.height);
}

static void draw_cells(const struct launches_view *view, struct pen *pen, enum style style,
                       const char *const cells[5])
{
    enum { ROOM_FOR_STATE = 14 };
    int others =
        NUMBER_WIDTH + view->global_width + view->local_width + TIME_WIDTH + ROOM_FOR_STATE;
    int name_width = CLAMP(pen_room(pen) - others - 6, NARROWEST_NAME, view->name_width);
    pen_cell_right(pen, style, cells[0], NUMBER_WIDTH - 2);
    pen->x += 2;
    pen_cell(pen, style, cells[1], name_width);
    pen_cell_right(pen, style, cells[2], view->global_width + 2);
    pen_cell_right(pen, style, cells[3], view->local_width + 2);
    pen_cell_right(pen, style, cells[4], TIME_WIDTH);
    pen->x += 2;
}

static void draw_launch(const struct launches_view *view, struct pen *pen,
                        const struct indexed_launch *launch)
{
    draw_cells(view, pen, was_chosen(launch) ? STYLE_TEXT : STYLE_DIM,
               (const char *[]){units_count(launch->number).text, launch->kernel,
                                sizes_text(&launch->global, "-").text,
                                sizes_text(&launch->local, "auto").text,
                                time_text(launch->time_ns).text});
    if (launch->why_not_kept) {
        pen_write(pen, STYLE_WARNING, "not kept: ");
        pen_finish(pen, STYLE_WARNING, launch->why_not_kept);
    } else if (launch->error) {
        pen_finish(pen, STYLE_ERROR,
                   launch->path ? "kept; the driver refused it" : "the driver refused it");
    } else if (launch->path) {
        pen_finish(pen, launch->is_unfinished ? STYLE_ERROR : STYLE_GOOD,
                   launch->is_unfinished ? "kept; the program ended in it" : "kept");
    } else {
        pen_finish(pen, STYLE_DIM, "not chosen");
    }
}

static const char *explain(struct pool *pool, const struct launch_row *row)
{
    const struct indexed_launch *launch = row->first;
    if (row->count > 1)
        return with_keys(pool,
                         "Only chosen launches are kept. Press {all-launches} to list these.");
    if (launch->why_not_kept)
        return pool_format(pool, "Not kept: %s.", launch->why_not_kept);
    if (launch->error)
        return pool_format(pool, "The driver refused it with %s.", launch->error);
    if (!launch->path)
        return pool_format(pool, "It was not chosen. To keep it, capture again with --launch %llu.",
                           (unsigned long long)launch->number);
    return pool_format(pool, "%s%s", path_name(launch->path),
                       launch->is_unfinished ? ": the program ended in it, so it has no reference"
                                             : "");
}

static void launches_draw(const void *state, struct panel *panel)
{
    const struct launches_view *view = state;
    const struct capture_index *index = index_of(view);
    if (!view->count) {
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         index->folder ? "The program launched no kernel."
                                       : with_keys(panel->pool,
                                                   "No capture is open. To record the launches of "
                                                   "your own program, run:\n\n  clexplore capture "
                                                   "-o DIR -- python3 app.py\n\nThen press "
                                                   "{kernels}, and open DIR."));
        return;
    }
    pen_write_at_end(
        &panel->title, STYLE_DIM,
        pool_format(panel->pool, " %s ",
                    text_tail(panel->pool, index->folder, pen_room(&panel->title) / 2)));
    struct pen heading = pen_on(view->heading, 0);
    draw_cells(view, &heading, STYLE_HEADING,
               (const char *[]){"number", "kernel", "global", "local", "time"});
    for (size_t i = view->pane.rows.top; i < scroller_end(&view->pane.rows); i++) {
        struct pen pen = list_pen_if_focused(panel, &view->pane.rows, i);
        if (view->rows[i].count == 1) {
            draw_launch(view, &pen, view->rows[i].first);
            continue;
        }
        pen_cell_right(&pen, STYLE_DIM, "…", NUMBER_WIDTH - 2);
        pen_format(&pen, STYLE_DIM, "  %s launches that were not chosen",
                   units_count(view->rows[i].count).text);
    }
    if (index->launch_count > index->count)
        pen_format(&panel->remark, STYLE_NOTE, " %s more are counted, but not listed ",
                   units_count(index->launch_count - index->count).text);
    panel->hint = explain(panel->pool, selected_row(view));
    list_scrollbar(panel, &view->pane.rows);
}

static void toggle_all(void *state)
{
    struct launches_view *view = state;
    view->shows_all = !view->shows_all;
    list_rows(view, selected_row(view) ? selected_row(view)->first : NULL);
}

static void open_launch(struct shell *shell, const struct indexed_launch *launch)
{
    shell_say(shell, STYLE_NOTE, "Launch %s. Press {capture} to go back to the list.",
              units_count(launch->number).text);
    documents_open(shell, launch->path);
}

static void open_selected(void *state)
{
    struct launches_view *view = state;
    struct shell *shell = view->pane.shell;
    const struct launch_row *row = selected_row(view);
    if (row && row->count > 1)
        toggle_all(view);
    else if (row && row->first->path)
        open_launch(shell, row->first);
    else if (row)
        shell_say(shell, STYLE_WARNING, "%s", explain(&shell->scratch, row));
}

static void launches_click(void *state, struct click click)
{
    if (scroller_click(&((struct pane *)state)->rows, click.row))
        open_selected(state);
}

/* clang-format off */
static const struct key launches_keys[] = {
    {"open", {INPUT_ENTER}, 9, "open", "open and run this launch", open_selected},
    {"all-launches", {'a'}, 8, "all", "list the launches that were not chosen, or fold them again", toggle_all, ON_SCREEN},
    {0}};
/* clang-format on */

const struct pane_type launches_pane = {
    .name = "Launches",
    .help = "The launches that `clexplore capture` saw, in their order, with their times in the "
            "program. A kept launch is an experiment: it has the program's data, and the "
            "program's results as its reference.\n"
            "Opening one runs its kernel. So open only captures that you trust.",
    .size = sizeof(struct launches_view),
    .keys = launches_keys,
    .subject = SUBJECT_CAPTURE,
    .layout = launches_layout,
    .draw = launches_draw,
    .click = launches_click,
    .show = launches_show,
};

static int totals_rows(const void *state)
{
    return (int)MIN(index_of(state)->kernel_count, INT16_MAX) + 1;
}

static bool has_totals(const void *state)
{
    return index_of(state)->kernel_count;
}

static void totals_layout(void *state)
{
    struct totals_view *view = state;
    view->heading = rect_cut_top(&view->pane.panel.inside, 1);
    scroller_fit(&view->pane.rows, index_of(view)->kernel_count, view->pane.panel.inside.height);
}

static void draw_total(struct pen *pen, enum style style, int name_width,
                       const char *const cells[5])
{
    pen_cell(pen, style, cells[0], name_width);
    pen_cell_right(pen, style, cells[1], NUMBER_WIDTH + 1);
    pen_cell_right(pen, style, cells[2], 6);
    pen_cell_right(pen, style, cells[3], TIME_WIDTH);
    pen_cell_right(pen, style, cells[4], TIME_WIDTH + 1);
}

static void totals_draw(const void *state, struct panel *panel)
{
    enum { ROOM_FOR_FIGURES = 50, LONGEST_BAR = 30 };
    const struct totals_view *view = state;
    const struct capture_index *index = index_of(view);
    double sum = 0;
    int width = NARROWEST_NAME;
    for (size_t i = 0; i < index->kernel_count; i++) {
        sum += index->kernels[i].total_ns == NOT_TIMED ? 0 : (double)index->kernels[i].total_ns;
        width = MAX(width, text_width(index->kernels[i].name));
    }
    width = CLAMP(panel->inside.width - ROOM_FOR_FIGURES, NARROWEST_NAME, width);
    struct pen heading = pen_on(view->heading, 0);
    draw_total(&heading, STYLE_HEADING, width,
               (const char *[]){"kernel", "launches", "kept", "mean", "total"});
    for (size_t i = view->pane.rows.top; i < scroller_end(&view->pane.rows); i++) {
        const struct indexed_kernel *kernel = &index->kernels[i];
        bool has_total = kernel->total_ns != NOT_TIMED;
        bool is_estimate = has_total && kernel->timed < kernel->launches;
        struct pen pen = list_pen_if_focused(panel, &view->pane.rows, i);
        draw_total(&pen, STYLE_TEXT, width,
                   (const char *[]){kernel->name, units_count(kernel->launches).text,
                                    units_count(kernel->kept).text, time_text(kernel->mean_ns).text,
                                    label_format("%s%s", is_estimate ? "~" : "",
                                                 time_text(kernel->total_ns).text)
                                        .text});
        if (has_total && sum > 0) {
            double share = (double)kernel->total_ns / sum;
            pen_format(&pen, STYLE_DIM, " %3.0f%% ", 100 * share);
            pen_bar(&pen, STYLE_VALUE, share, MIN(pen_room(&pen), LONGEST_BAR));
        }
        if (i == view->pane.rows.cursor && is_estimate)
            panel->hint =
                pool_format(panel->pool, "The total is an estimate: %s of %s launches were timed.",
                            units_count(kernel->timed).text, units_count(kernel->launches).text);
    }
    list_scrollbar(panel, &view->pane.rows);
}

static void open_kernel(void *state)
{
    struct pane *pane = state;
    const struct capture_index *index = index_of(pane);
    if (pane->rows.cursor >= index->kernel_count)
        return;
    const char *name = index->kernels[pane->rows.cursor].name;
    const struct indexed_launch *launch = first_kept(index, name);
    if (launch)
        open_launch(pane->shell, launch);
    else
        shell_say(pane->shell, STYLE_WARNING,
                  "No launch of %s was kept. The Launches pane says why.", name);
}

static const struct key totals_keys[] = {
    {"open", {INPUT_ENTER}, 9, "open", "open this kernel's first kept launch", open_kernel}, {0}};

const struct pane_type totals_pane = {
    .name = "Totals",
    .help = "How often the program launched each kernel, and how long that took. Only some "
            "launches are timed, so a total with ~ is an estimate.",
    .size = sizeof(struct totals_view),
    .keys = totals_keys,
    .is_present = has_totals,
    .preferred_rows = totals_rows,
    .layout = totals_layout,
    .draw = totals_draw,
    .click = pane_click_row,
};

static int host_rows(const void *state)
{
    enum { ROWS_OF_PROGRAM = 4, ROWS_OF_MISTAKE = 4 };
    return ROWS_OF_PROGRAM + ROWS_OF_MISTAKE * (int)MIN(index_of(state)->mistakes.count, 100);
}

static void host_layout(void *state)
{
    struct host_view *view = state;
    const struct capture_index *index = index_of(view);
    entry_list_start(&view->list, &view->pane, &index->mistakes);
    entry_add(&view->list, index->has_failed ? STYLE_WARNING : STYLE_TEXT,
              pool_format(view->pane.panel.pool, "%s, after %s launch%s.", index->ending,
                          units_count(index->launch_count).text,
                          index->launch_count == 1 ? "" : "es"));
    entry_add(&view->list, STYLE_DIM, pool_format(view->pane.panel.pool, "$ %s", index->command));
    entry_list_fit(&view->list);
}

static void host_draw(const void *state, struct panel *panel)
{
    (void)panel;
    entry_list_draw(&((const struct host_view *)state)->list);
}

static struct label host_badge(const void *state)
{
    size_t count = index_of(state)->mistakes.count;
    return count ? label_format("%zu", count) : (struct label){""};
}

const struct pane_type host_pane = {
    .name = "Host",
    .help = "The mistakes that the captured program made in its OpenCL calls, how it ended, and "
            "its command.",
    .size = sizeof(struct host_view),
    .is_present = has_capture,
    .preferred_rows = host_rows,
    .layout = host_layout,
    .draw = host_draw,
    .badge = host_badge,
};
