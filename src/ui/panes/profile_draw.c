/* Lays out and draws the pages of the Profile pane. */
#include "base/path.h"
#include "core/profile/figures.h"
#include "core/profile/request_picture.h"
#include "ui/panes/profile_view.h"

enum {
    CODE_WIDTH = 48, /* that the counts leave to the source */
    WIDE = 140,
    DETAIL_ROWS = 15,
    NAME_WIDTH = 18,
    TOTAL_WIDTH = 12,
    SIDE_WIDTH = NAME_WIDTH + 2 * TOTAL_WIDTH + 2
};

/* Beside the source, from left to right. Those with a higher rank go first when room is short. */
static const struct column {
    enum figure figure;
    int rank;
} columns[] = {{FIGURE_EXECUTIONS, 0},      {FIGURE_ACTIVE, 0},        {FIGURE_OPERATIONS, 2},
               {FIGURE_GLOBAL_REQUESTS, 3}, {FIGURE_SECTORS, 1},       {FIGURE_SECTOR_RATIO, 0},
               {FIGURE_LOCAL_REQUESTS, 3},  {FIGURE_BANK_CONFLICTS, 0}};
enum { LAST_RANK = 3 };

static const struct profiler *job_of(const struct profile_view *view)
{
    return session_job(view->pane.session, &profiler_type);
}

static bool has_failed(const struct profile_view *view)
{
    return job_is_finished(JOB_OF(job_of(view))) && !job_of(view)->is_complete;
}

const struct profile_step *profile_view_step(const struct profile_view *view)
{
    return view->kept[KEPT_SHOWN] && !has_failed(view) ? &view->kept[KEPT_SHOWN]->steps[view->step]
                                                       : NULL;
}

static const struct source_file *shown_file(const struct profile_view *view)
{
    return &view->kept[KEPT_SHOWN]->files[view->file];
}

const struct profile_line *profile_view_line(const struct profile_view *view)
{
    const struct profile_step *step = profile_view_step(view);
    size_t row = (view->page == PAGE_SOURCE ? view->pane.rows : view->source_rows).cursor;
    return step ? profile_find_line(step, shown_file(view)->path, (unsigned)row + 1) : NULL;
}

const struct finding *profile_view_finding(const struct profile_view *view, size_t index)
{
    const struct profile_step *step = profile_view_step(view);
    const struct profiler *profiler = job_of(view);
    size_t advice = step ? step->advice.count : 0;
    if (index < advice)
        return &step->advice.items[index];
    return job_is_finished(JOB_OF(profiler)) && index - advice < profiler->job.findings.count
               ? &profiler->job.findings.items[index - advice]
               : NULL;
}

/* What the shown step is compared with. */
struct baseline {
    const struct profile_step *step; /* or NULL */
    const char *lead, *heading;
};

static struct baseline baseline_of(const struct profile_view *view)
{
    const struct profile *shown = view->kept[KEPT_SHOWN];
    enum kept_profile which = view->shows_variant       ? KEPT_OTHER_VARIANT
                              : view->kept[KEPT_PINNED] ? KEPT_PINNED
                                                        : KEPT_BEFORE_EDIT;
    const struct profile *other = view->kept[which];
    if (!other || other == shown || other->gpu.warp_size != shown->gpu.warp_size ||
        other->gpu.banks != shown->gpu.banks)
        return (struct baseline){0};
    const struct profile_step *step = profile_matching_step(shown, view->step, other);
    if (step && (step->is_cut_short || shown->steps[view->step].is_cut_short))
        return (struct baseline){0};
    const char *name = view->variants[1].name.text;
    if (which == KEPT_OTHER_VARIANT)
        return (struct baseline){step, pool_format(view->pane.panel.pool, "Against %s", name),
                                 name};
    return which == KEPT_PINNED ? (struct baseline){step, "Since the pinned run", "pinned"}
                                : (struct baseline){step, "Since the last edit", "before"};
}

static int column_width(enum figure figure)
{
    return MAX(text_width(figure_table[figure].heading), SHORT_FIGURE_WIDTH) + 1;
}

static int columns_width(int last_rank)
{
    int width = 1;
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        width += columns[i].rank <= last_rank ? column_width(columns[i].figure) : 0;
    return width;
}

static int last_rank_within(int width)
{
    int rank = LAST_RANK;
    while (rank > 0 && columns_width(rank) > width)
        rank--;
    return rank;
}

static struct code code_of(const struct profile_view *view)
{
    const struct source_file *file = shown_file(view);
    return (struct code){file->text, true, true, file->path, &profile_view_step(view)->advice};
}

static void lay_out_source(struct profile_view *view)
{
    struct rect *inside = &view->pane.panel.inside;
    struct scroller *rows = &view->pane.rows;
    view->details = rect_cut_bottom(
        inside, inside->height < 8 ? 0 : MIN((inside->height + 1) * 9 / 20, DETAIL_ROWS));
    if (inside->width >= WIDE) {
        view->picture = view->details;
        view->details = rect_cut_left(&view->picture, view->picture.width * 9 / 20);
        rect_cut_left(&view->picture, 2);
        rect_cut_top(&view->picture, 1);
        view->totals = *inside;
        *inside = rect_cut_left(&view->totals, inside->width - SIDE_WIDTH);
        rect_cut_left(&view->totals, 2);
    }
    view->counts =
        rect_cut_left(inside, columns_width(last_rank_within(inside->width - CODE_WIDTH)));
    rect_cut_top(inside, 1);
    if (!rows->height) /* the cursor has jumped */
        rows->top = rows->cursor - MIN(rows->cursor, (size_t)inside->height * 2 / 3);
    struct code code = code_of(view);
    code_fit(&view->pane, &code);
}

static void lay_out_findings(struct profile_view *view)
{
    entry_list_start(&view->entries, &view->pane, NULL);
    for (size_t i = 0; profile_view_finding(view, i); i++)
        entry_add_finding(&view->entries, profile_view_finding(view, i));
    if (!view->entries.count)
        entry_add(&view->entries, STYLE_DIM,
                  "The profile has no advice for this step. It does not see caches, registers or "
                  "how many groups run at once, so measure the time too.");
    entry_list_fit(&view->entries);
}

static struct request_picture picture_of(const struct profile_view *view,
                                         const struct profile_access *access)
{
    return request_picture_make(view->pane.panel.pool, view->kept[KEPT_SHOWN],
                                profile_view_step(view), access);
}

static size_t picture_rows(const struct request_picture *picture, int width)
{
    size_t in_a_row = request_picture_boxes_in_a_row(picture, width);
    return (picture->box_count + in_a_row - 1) / in_a_row;
}

static void lay_out_request(struct profile_view *view)
{
    struct panel *panel = &view->pane.panel;
    struct request_picture picture =
        picture_of(view, &profile_view_line(view)->accesses[view->access]);
    view->details = rect_cut_top(&panel->inside, 1);
    scroller_fit_page(&view->pane.rows, picture_rows(&picture, panel->inside.width),
                      panel->inside.height - paragraph_height(panel, picture.title) -
                          paragraph_height(panel, picture.legend));
}

static size_t count_totals(const struct profile_view *view);

void profile_view_layout(void *state)
{
    struct profile_view *view = state;
    struct rect *inside = &view->pane.panel.inside;
    bool has_step = profile_view_step(view);
    view->counts = view->details = view->picture = view->totals = (struct rect){0};
    view->header = rect_cut_top(inside, has_step && baseline_of(view).step ? 2 : 1);
    if (has_failed(view) || (has_step && view->page == PAGE_ADVICE))
        lay_out_findings(view);
    else if (has_step && view->page == PAGE_SOURCE)
        lay_out_source(view);
    else if (has_step && view->page == PAGE_REQUEST)
        lay_out_request(view);
    else if (has_step)
        scroller_fit_page(&view->pane.rows, count_totals(view), inside->height - 1);
}

/* Why what shows is not the profile of the experiment as it stands; or NULL. */
static const char *state_text(const struct profile_view *view, struct pool *pool)
{
    const struct job *job = JOB_OF(job_of(view));
    if (job_is_busy(job))
        return pool_format(pool, "%s… (%s cancels)", job_progress(job).text,
                           with_keys(pool, "{back}"));
    if (has_failed(view))
        return "There is no profile.";
    if (job && !job_is_finished(job))
        return with_keys(pool, "The profile was cancelled. Press {profile} to start it again.");
    if (job)
        return NULL;
    return runner_is_busy(session_runner(view->pane.session))
               ? "waiting for the run…"
               : "The profile waits until the experiment can run. See the Log pane.";
}

static void draw_header(const struct profile_view *view, struct panel *panel)
{
    const struct profile *profile = view->kept[KEPT_SHOWN];
    const struct profile_step *step = profile_view_step(view);
    const char *state = state_text(view, panel->pool);
    struct pen pen = pen_on(view->header, 0);
    if (state)
        pen_finish(&pen, STYLE_NOTE, state);
    if (!step)
        return;
    pen_write_at_end(
        &panel->title, STYLE_HEADING,
        pool_format(panel->pool, " %s%s%s%s ", step->name, view->shows_variant ? " with " : "",
                    view->shows_variant ? view->variants[0].name.text : "",
                    profile->step_count > 1
                        ? label_format(" (%zu of %zu)", view->step + 1, profile->step_count).text
                        : ""));
    pen_write(&panel->remark, STYLE_DIM,
              label_format(" simulated GPU: warps of %u, %u bank%s ", profile->gpu.warp_size,
                           profile->gpu.banks, plural(profile->gpu.banks))
                  .text);
    if (!state && findings_first_error(&job_of(view)->job.findings))
        pen_write_at_end(&panel->remark, STYLE_ERROR,
                         with_keys(panel->pool, " the kernel has a mistake: press {view} "));
    if (!state)
        pen_finish(&pen, step->is_cut_short ? STYLE_WARNING : STYLE_DIM,
                   profile_basis_text(panel->pool, step));
    struct baseline baseline = baseline_of(view);
    if (!baseline.step)
        return;
    const char *changes =
        profile_changes_text(panel->pool, &step->totals, &baseline.step->totals, profile->gpu);
    pen = pen_on(view->header, 1);
    pen_format(&pen, STYLE_HEADING, "%s: ", baseline.lead);
    pen_finish(&pen, STYLE_TEXT, *changes ? changes : "the same counts");
}

static enum style change_style(enum figure figure, double value, double before)
{
    return (value < before) == (figure != FIGURE_ACTIVE) ? STYLE_GOOD : STYLE_ERROR;
}

static bool stands_out(enum figure figure, double value)
{
    return figure == FIGURE_SECTOR_RATIO ? value >= 1.5
           : figure == FIGURE_ACTIVE     ? value < 0.5
                                         : figure == FIGURE_BANK_CONFLICTS;
}

static void draw_count(struct pen *pen, enum figure figure, const struct profile_line *line,
                       const struct profile_line *old, struct gpu_model gpu)
{
    double value = line ? figure_value(figure, &line->counts, gpu) : 0;
    double before = old ? figure_value(figure, &old->counts, gpu) : value;
    struct label text = figure_text(figure, value, true);
    enum style style = stands_out(figure, value) ? STYLE_WARNING : STYLE_VALUE;
    if (!str_equal(text.text, figure_text(figure, before, true).text)) {
        text = label_format("%s%s", value < before ? "↓" : "↑", value > 0 ? text.text : "0");
        style = change_style(figure, value, before);
    }
    pen_cell_right(pen, style, text.text, column_width(figure));
}

static void draw_counts(const struct profile_view *view, const struct panel *panel)
{
    const struct profile_step *step = profile_view_step(view), *old_step = baseline_of(view).step;
    const struct scroller *rows = &view->pane.rows;
    int last_rank = last_rank_within(view->counts.width);
    struct pen pen = pen_on(view->counts, 0);
    for (size_t i = 0; i < COUNT_OF(columns); i++) {
        if (columns[i].rank <= last_rank)
            pen_cell_right(&pen, STYLE_HEADING, figure_table[columns[i].figure].heading,
                           column_width(columns[i].figure));
    }
    pen = pen_on((struct rect){panel->inside.x, view->counts.y, panel->inside.width, 1}, 0);
    pen_finish(&pen, STYLE_DIM, path_name(shown_file(view)->path));
    for (size_t row = rows->top; row < scroller_end(rows); row++) {
        const struct profile_line *line =
            profile_find_line(step, shown_file(view)->path, (unsigned)row + 1);
        const struct profile_line *old =
            line && old_step ? profile_matching_line(step, line, old_step) : NULL;
        pen = pen_on(view->counts, (int)(row - rows->top) + 1);
        for (size_t i = 0; i < COUNT_OF(columns); i++) {
            if (columns[i].rank <= last_rank)
                draw_count(&pen, columns[i].figure, line, old, view->kept[KEPT_SHOWN]->gpu);
        }
    }
}

/* Wraps the text behind its lead, and cuts its rows off `area`. */
static void draw_passage(struct pool *pool, struct rect *area, enum style style, const char *lead,
                         const char *text)
{
    struct pen first = pen_on(*area, 0);
    canvas_paragraph(area, STYLE_TEXT, pool_format(pool, "%s %s", lead, text));
    pen_finish(&first, style, lead);
}

static void draw_details(const struct profile_view *view, struct pool *pool)
{
    const struct profile_step *step = profile_view_step(view);
    const struct profile_line *line = profile_view_line(view);
    struct gpu_model gpu = view->kept[KEPT_SHOWN]->gpu;
    struct rect area = view->details;
    struct rect rule = rect_cut_top(&area, 1);
    rule.width = view->header.width;
    struct pen pen = pen_on(rule, 0);
    pen_write(&pen, STYLE_BORDER, "─");
    pen_format(&pen, STYLE_HEADING, " Line %zu ", view->pane.rows.cursor + 1);
    if (line) /* beside the counts it may be cut */
        pen_format(&pen, STYLE_TEXT, " %s ", line->text);
    for (int i = pen_room(&pen); i > 0; i--)
        pen_write(&pen, STYLE_BORDER, "─");
    if (!line) {
        canvas_paragraph(&area, STYLE_DIM,
                         pool_format(pool, "Nothing ran on this line in '%s'. %s", step->name,
                                     with_keys(pool, "Press {worst-line} for the worst line.")));
        return;
    }
    struct baseline baseline = baseline_of(view);
    const struct profile_line *old =
        baseline.step ? profile_matching_line(step, line, baseline.step) : NULL;
    const char *changes = old ? profile_changes_text(pool, &line->counts, &old->counts, gpu) : "";
    for (size_t i = 0; i < step->advice.count; i++) {
        const struct finding *advice = &step->advice.items[i];
        if (advice->place.line != line->line || !str_equal(advice->place.file, line->file))
            continue;
        draw_passage(pool, &area, severity_style(advice->severity),
                     pool_format(pool, "%s:", severity_name(advice->severity)), advice->message);
        draw_passage(pool, &area, STYLE_GOOD, "fix:", advice->fix);
    }
    if (*changes)
        draw_passage(pool, &area, STYLE_HEADING, pool_format(pool, "%s:", baseline.lead), changes);
    for (size_t i = 0; i < line->access_count; i++)
        draw_passage(pool, &area, STYLE_DIM,
                     pool_format(pool, "%s:", profile_access_name(pool, &line->accesses[i])),
                     profile_access_text(pool, &line->accesses[i]));
    const char *operations = profile_operations_text(pool, &line->counts);
    draw_passage(pool, &area, STYLE_DIM, "operations:", *operations ? operations : "none");
}

static void draw_box(struct pen *pen, const struct request_picture *picture,
                     const struct picture_box *box)
{
    pen_cell_right(pen, STYLE_TEXT, box->label, picture->label_width + 1);
    pen_write(pen, STYLE_BORDER, " [");
    for (size_t i = 0; i < picture->most_cells; i++) {
        const struct picture_cell *cell = i < box->cell_count ? &box->cells[i] : NULL;
        enum style style = !cell || !cell->count ? STYLE_DIM
                           : cell->must_wait     ? STYLE_WARNING
                                                 : STYLE_GOOD;
        pen_cell_right(pen, style, cell ? picture_cell_text(cell).text : "",
                       picture->cell_width + 1);
    }
    pen_write(pen, STYLE_BORDER, " ]");
}

static void draw_picture(const struct profile_view *view, struct rect area,
                         const struct profile_access *access, size_t top)
{
    struct request_picture picture = picture_of(view, access);
    size_t in_a_row = request_picture_boxes_in_a_row(&picture, area.width);
    int legend = (int)text_wrap(view->pane.panel.pool, picture.legend, area.width).count;
    canvas_paragraph(&area, STYLE_HEADING, picture.title);
    int rows = (int)(picture_rows(&picture, area.width) - top);
    struct rect boxes = rect_cut_top(&area, MIN(rows + 1, MAX(area.height - legend, 1)));
    for (int row = 0; row < MIN(rows, boxes.height); row++) {
        struct pen pen = pen_on(boxes, row);
        size_t first = (top + (size_t)row) * in_a_row;
        for (size_t i = first; i < MIN(first + in_a_row, picture.box_count); i++)
            draw_box(&pen, &picture, &picture.boxes[i]);
        if (row + 1 == boxes.height && row + 1 < rows)
            pen_write(&pen, STYLE_HEADING, " …");
    }
    canvas_paragraph(&area, STYLE_DIM, picture.legend);
}

static bool has_total(const struct profile_view *view, enum figure figure)
{
    const struct profile *shown = view->kept[KEPT_SHOWN];
    const struct profile_step *old = baseline_of(view).step;
    return figure_is_among_totals(figure, shown) ||
           (old && figure_table[figure].name && figure_value(figure, &old->totals, shown->gpu) > 0);
}

static size_t count_totals(const struct profile_view *view)
{
    size_t count = 0;
    for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
        count += has_total(view, figure);
    return count;
}

/* The shown step beside its baseline, or else beside the other steps. */
static void draw_totals(const struct profile_view *view, struct rect area, size_t top)
{
    const struct profile *profile = view->kept[KEPT_SHOWN];
    const struct profile_step *shown = profile_view_step(view);
    struct baseline baseline = baseline_of(view);
    struct scroller steps = {view->step};
    scroller_fit(&steps, profile->step_count, MAX((area.width - NAME_WIDTH) / TOTAL_WIDTH, 1));
    size_t count = baseline.step ? 2 : scroller_end(&steps) - steps.top;
    for (size_t column = 0; column < count; column++) {
        const struct profile_step *step = !baseline.step ? &profile->steps[steps.top + column]
                                          : column       ? shown
                                                         : baseline.step;
        const struct profile_step *old = step != shown   ? NULL
                                         : baseline.step ? baseline.step
                                         : view->step    ? step - 1
                                                         : NULL;
        struct pen pen = pen_on(area, 0);
        pen_cell(&pen, STYLE_HEADING, "Whole launch", NAME_WIDTH);
        pen.x += (int)column * TOTAL_WIDTH + 1;
        pen_cell_right(&pen, step == shown ? STYLE_HEADING : STYLE_DIM,
                       !baseline.step        ? step->name
                       : !column             ? baseline.heading
                       : view->shows_variant ? view->variants[0].name.text
                                             : "now",
                       TOTAL_WIDTH - 1);
        size_t row = 0;
        for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
            if (!has_total(view, figure) || row++ < top)
                continue;
            double value = figure_value(figure, &step->totals, profile->gpu);
            double before = old ? figure_value(figure, &old->totals, profile->gpu) : value;
            struct label change = figure_change_text(figure, value, before);
            enum style style = *change.text    ? change_style(figure, value, before)
                               : step == shown ? STYLE_VALUE
                                               : STYLE_TEXT;
            pen = pen_on(area, (int)(row - top));
            pen_cell(&pen, STYLE_TEXT, figure_table[figure].name, NAME_WIDTH);
            pen.x += (int)column * TOTAL_WIDTH;
            pen_cell_right(&pen, style, figure_text(figure, value, value >= 1e9).text, TOTAL_WIDTH);
            if (baseline.step && pen_room(&pen) > TOTAL_WIDTH)
                pen_format(&pen, style, "  %s", change.text);
        }
    }
}

static void draw_source(const struct profile_view *view, const struct panel *panel)
{
    const struct profile_line *line = profile_view_line(view);
    struct code code = code_of(view);
    draw_counts(view, panel);
    code_draw(&view->pane, &code);
    draw_details(view, panel->pool);
    if (!rect_is_empty(view->totals))
        draw_totals(view, view->totals, 0);
    if (!rect_is_empty(view->picture) && line && line->access_count)
        draw_picture(view, view->picture, profile_worst_access(line), 0);
}

static void draw_request(const struct profile_view *view, struct panel *panel)
{
    const struct profile_line *line = profile_view_line(view);
    const struct scroller *rows = &view->pane.rows;
    struct pen pen = pen_on(view->details, 0);
    pen_format(&pen, STYLE_DIM, "%u ", line->line);
    pen_finish(&pen, STYLE_TEXT, line->text);
    draw_picture(view, panel->inside, &line->accesses[view->access], rows->top);
    canvas_scrollbar(panel->frame, rows->top, rows->height, rows->count);
    panel->hint = with_keys(
        panel->pool, line->access_count > 1
                         ? "{left} and {right} show this line's other requests. {back} goes back."
                         : "{back} goes back to the source.");
}

void profile_view_draw(const void *state, struct panel *panel)
{
    const struct profile_view *view = state;
    const struct profile_step *step = profile_view_step(view);
    draw_header(view, panel);
    if (has_failed(view) || (step && view->page == PAGE_ADVICE)) {
        entry_list_draw(&view->entries);
    } else if (step && view->page == PAGE_SOURCE) {
        draw_source(view, panel);
    } else if (step && view->page == PAGE_REQUEST) {
        draw_request(view, panel);
    } else if (step) {
        draw_totals(view, panel->inside, view->pane.rows.top);
        if (!baseline_of(view).step && view->kept[KEPT_SHOWN]->step_count > 1)
            panel->hint = with_keys(panel->pool, "{left} and {right} choose a step. Colours show "
                                                 "its change from the step before it.");
    }
}
