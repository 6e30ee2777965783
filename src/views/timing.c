/* The times of the last run: each kernel, and each transfer. */
#include "views/widgets.h"

enum { TIME_WIDTH = 8 };

static const enum style command_styles[COMMAND_KIND_COUNT] = {STYLE_WRITE, STYLE_KERNEL,
                                                              STYLE_READ};

static const struct outcome *timed_outcome(const struct app *app)
{
    const struct outcome *outcome =
        app->workspace && app->workspace->runner ? app->workspace->runner->outcome : NULL;
    return outcome && outcome->result.timing_count ? outcome : NULL;
}

int timing_rows(const struct app *app, bool in_full)
{
    const struct outcome *outcome = timed_outcome(app);
    if (!outcome)
        return 3;
    size_t moves = outcome->result.command_count -
                   MIN(outcome->result.command_count, outcome->plan.step_count);
    return (int)MIN(outcome->plan.step_count +
                        (in_full || moves < 3 ? moves : 3 - (outcome->plan.step_count > 1)),
                    INT16_MAX);
}

static void draw_step(const struct app *app, struct pen *pen, const struct outcome *outcome,
                      size_t index, int name_width)
{
    const struct plan_step *step = &outcome->plan.steps[index];
    const struct timing *timing = &outcome->result.timings[index];
    struct timing_figures figures = timing_figures(timing);
    struct label rates = outcome_rates(step, figures.median);
    struct label least = label_format("  min %s", units_time(figures.min).text);
    const struct trend *trend = &app->workspace->trends[index];
    pen_cell(pen, STYLE_KERNEL, plan_step_name(step), name_width);
    pen_cell_right(pen, STYLE_HEADING, units_time(figures.median).text, TIME_WIDTH);
    if (*rates.text)
        pen_format(pen, STYLE_GOOD, "  %s", rates.text);
    if (text_width(least.text) <= pen_room(pen))
        pen_cell(pen, STYLE_DIM, least.text, MIN(pen_room(pen), 13));
    pen->x++;
    if (trend->count > 1)
        pen_sparkline(pen, STYLE_KERNEL, trend->medians, trend->count);
    else
        pen_sparkline(pen, STYLE_KERNEL, timing->warm, MIN(timing->warm_count, 40));
}

static const char *transfer_name(struct pool *pool, const struct outcome *outcome,
                                 const struct command *command)
{
    return pool_format(pool, "%s %s", command_kind_name(command->kind),
                       outcome->plan.buffers[command->index].name);
}

static void draw_transfer(struct pool *pool, struct pen *pen, const struct outcome *outcome,
                          const struct command *command, int name_width)
{
    enum { CALL_WIDTH = 22 };
    uint64_t longest = 1;
    for (size_t i = 0; i < outcome->result.command_count; i++)
        longest = MAX(longest, outcome->result.commands[i].end - outcome->result.commands[i].start);
    pen_cell(pen, command_styles[command->kind], transfer_name(pool, outcome, command), name_width);
    pen_cell_right(pen, STYLE_TEXT, units_time(command->end - command->start).text, TIME_WIDTH);
    pen->x += 2;
    if (pen_room(pen) > CALL_WIDTH + 8)
        pen_cell(pen, STYLE_DIM, command->call, CALL_WIDTH);
    pen_bar(pen, command_styles[command->kind],
            (double)(command->end - command->start) / (double)longest, pen_room(pen));
}

/* Where lines are few: "write a 1.2 ms  b 1.1 ms", wrapped. */
static void add_brief_transfers(struct panel *panel, struct entry_lines *lines,
                                const struct outcome *outcome, enum command_kind kind)
{
    const char *lead = kind == COMMAND_WRITE ? "write" : "read ";
    struct entry_line *line = NULL;
    int room = 0;
    for (size_t i = 0; i < outcome->result.command_count; i++) {
        const struct command *command = &outcome->result.commands[i];
        if (command->kind != kind)
            continue;
        const char *piece =
            pool_format(panel->pool, " %s %s", outcome->plan.buffers[command->index].name,
                        units_time(command->end - command->start).text);
        if (!line || text_width(piece) > room) {
            line = POOL_APPEND(panel->pool, lines->items, lines->count);
            *line =
                (struct entry_line){.lead_style = command_styles[kind], .lead = lead, .text = ""};
            room = panel->inside.width - text_width(lead);
        }
        line->text = pool_format(panel->pool, "%s%s%s", line->text, *line->text ? "," : "", piece);
        room -= text_width(piece) + 1;
    }
}

static void timing_draw(struct app *app, struct panel *panel)
{
    const struct outcome *outcome = timed_outcome(app);
    if (!outcome) {
        canvas_paragraph(&panel->inside, STYLE_DIM, "Nothing has been timed.");
        return;
    }
    const struct result *result = &outcome->result;
    size_t steps = outcome->plan.step_count;
    bool in_full = timing_rows(app, true) <= panel->inside.height || panel->has_focus;
    struct entry_lines moves = {0};
    int name_width = 0;
    for (size_t i = 0; i < result->command_count; i++) {
        const struct command *command = &result->commands[i];
        if (command->kind == COMMAND_KERNEL)
            name_width =
                MAX(name_width, text_width(plan_step_name(&outcome->plan.steps[command->index])));
        if (command->kind != COMMAND_KERNEL && in_full) {
            name_width = MAX(name_width, text_width(transfer_name(panel->pool, outcome, command)));
            POOL_APPEND(panel->pool, moves.items, moves.count)->entry = i;
        }
    }
    if (!in_full) {
        add_brief_transfers(panel, &moves, outcome, COMMAND_WRITE);
        add_brief_transfers(panel, &moves, outcome, COMMAND_READ);
    }
    name_width = MIN(name_width, panel->inside.width / 2);
    scroller_fit_page(&app->timing, steps + moves.count, panel->inside.height);
    for (size_t row = app->timing.top; row < steps + moves.count; row++) {
        struct pen pen = pen_on(panel->inside, (int)(row - app->timing.top));
        if (row < steps) {
            draw_step(app, &pen, outcome, row, name_width);
        } else if (in_full) {
            draw_transfer(panel->pool, &pen, outcome,
                          &result->commands[moves.items[row - steps].entry], name_width);
        } else {
            pen_write(&pen, moves.items[row - steps].lead_style, moves.items[row - steps].lead);
            pen_finish(&pen, STYLE_TEXT, moves.items[row - steps].text);
        }
    }
    canvas_scrollbar(panel->frame, app->timing.top, app->timing.height, steps + moves.count);
    pen_write_at_end(
        &panel->title, STYLE_DIM,
        label_format(" median of %zu ", timing_figures(&result->timings[0]).runs).text);
    if (app->workspace->is_stale)
        pen_write(&panel->remark, STYLE_WARNING, " earlier ");
    if (result->host_clock)
        pen_write(&panel->remark, STYLE_WARNING, " by the host's clock ");
    if (app->workspace->runs > 1)
        pen_write_at_end(&panel->remark, STYLE_DIM,
                         label_format(" run %zu ", app->workspace->runs).text);
}

static bool timing_act(struct app *app, enum action action)
{
    return scroller_act(&app->timing, action);
}

const struct pane timing_pane = {
    .name = "Timing",
    .help = "Each kernel's median time over repeated launches, from the device's own profiling "
            "clock, and below it the time of each transfer to the "
            "device (write) and back (read). Where a driver has no real clock, the host's is used, "
            "and includes the cost of the calls. "
            "The small chart shows the latest launches. For GB/s and GFLOPS, press : and set "
            "KERNEL.bytes or KERNEL.flops.",
    .draw = timing_draw,
    .act = timing_act,
};
