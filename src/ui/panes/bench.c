/* The Bench pane: what each device can do at best, side by side. */
#include "ui/panes/devices.h"

#include "engine/jobs/bench_store.h"
#include "ui/widgets/widgets.h"

enum { LABEL_WIDTH = 7, UNIT_WIDTH = 7, COLUMN_WIDTH = 11 };

static struct known_peaks *known_of(struct bench_view *view, const struct device *device)
{
    for (size_t i = 0; i < view->known_count; i++) {
        if (view->known[i].device == device)
            return &view->known[i];
    }
    struct known_peaks *known = POOL_APPEND(&view->pool, view->known, view->known_count);
    *known = (struct known_peaks){device, bench_store_load(device)};
    return known;
}

static bool is_measuring(const struct bench *bench, const struct device *device)
{
    return job_is_busy(JOB_OF(bench)) && bench->devices.items[bench->done_count] == device;
}

struct peaks bench_peaks(struct app *app, const struct device *device)
{
    const struct bench *bench = app->bench.bench;
    return is_measuring(bench, device) ? bench->results[bench->done_count]
                                       : known_of(&app->bench, device)->peaks;
}

static void on_bench(void *context)
{
    struct app *app = context;
    const struct bench *bench = app->bench.bench;
    for (size_t i = 0; i < bench->done_count; i++)
        known_of(&app->bench, bench->devices.items[i])->peaks = bench->results[i];
    if (!job_is_busy(&bench->job) && bench->job.findings.count)
        app_say_finding(app, &bench->job.findings.items[0]);
    app_changed(app);
}

void bench_measure(struct app *app, bool on_all)
{
    bool is_browsing = screen_of(app->layout.focus) == SCREEN_DEVICES;
    const struct device *selected = is_browsing ? devices_selected(app).device : NULL;
    const struct device *device = selected ? selected : app->device;
    const struct devices *all = &app->inventory->devices;
    if (!device || app->inventory->pending) {
        app_say(app, STYLE_WARNING,
                app->inventory->pending ? "The drivers are still loading." : "There is no device.");
        return;
    }
    job_free(JOB_OF(app->bench.bench));
    struct job_owner owner = app_job_owner(app);
    owner.changed = on_bench;
    app->bench.bench =
        bench_start(owner, on_all ? all : &(struct devices){&all->items[device->id], 1});
    app_focus(app, is_browsing ? PANE_BENCH : PANE_TIMING);
}

static void draw_figure(struct app *app, struct pen *pen, const struct device *device,
                        enum peak peak)
{
    const struct bench *bench = app->bench.bench;
    struct peaks peaks = bench_peaks(app, device);
    if (peaks.values[peak] > 0)
        pen_cell_right(pen, STYLE_HEADING, units_figure(peaks.values[peak]).text, COLUMN_WIDTH);
    else if (is_measuring(bench, device) && bench->measuring == peak)
        pen_cell_right(pen, STYLE_NOTE, "…", COLUMN_WIDTH);
    else
        pen_cell_right(pen, STYLE_DIM, *peaks.date.text ? "none" : "·", COLUMN_WIDTH);
}

static void bench_draw(struct app *app, struct panel *panel)
{
    const struct devices *devices = &app->inventory->devices;
    const struct device *selected = devices_selected(app).device;
    struct scroller *rows = &app->bench.rows;
    struct scroller columns = {.cursor = selected && !app->inventory->pending ? selected->id : 0};
    struct pen head = pen_on(rect_cut_top(&panel->inside, 1), 0);
    scroller_fit(&columns, devices->count,
                 (panel->inside.width - LABEL_WIDTH - UNIT_WIDTH) / COLUMN_WIDTH);
    scroller_fit(rows, PEAK_COUNT, panel->inside.height);
    size_t end = MIN(devices->count, columns.top + columns.height);
    head.x += LABEL_WIDTH + UNIT_WIDTH;
    for (size_t i = columns.top; i < end; i++)
        pen_cell_right(&head, devices->items[i] == selected ? STYLE_VALUE : STYLE_DIM,
                       pool_format(panel->pool, " %zu %s", devices->items[i]->id,
                                   platform_nickname(devices->items[i]->platform)),
                       COLUMN_WIDTH);
    for (size_t row = rows->top; row < PEAK_COUNT; row++) {
        struct pen pen = panel->has_focus ? list_pen(panel, rows, row)
                                          : pen_on(panel->inside, (int)(row - rows->top));
        pen_cell(&pen, STYLE_TEXT, peak_infos[row].label, LABEL_WIDTH);
        pen_cell(&pen, STYLE_DIM, peak_infos[row].unit, UNIT_WIDTH);
        for (size_t i = columns.top; i < end; i++)
            draw_figure(app, &pen, devices->items[i], (enum peak)row);
    }
    canvas_scrollbar(panel->frame, rows->top, rows->height, PEAK_COUNT);
    struct label date = selected ? bench_peaks(app, selected).date : (struct label){{0}};
    if (*date.text)
        pen_format(&panel->remark, STYLE_DIM, " device %zu was measured on %s ", selected->id,
                   date.text);
    else if (selected && !job_is_busy(JOB_OF(app->bench.bench)))
        pen_format(&panel->remark, STYLE_NOTE, " %s measures device %zu, in a few seconds ",
                   with_keys(panel->pool, "{bench}"), selected->id);
    if (panel->has_focus)
        app->hint = peak_infos[rows->cursor].meaning;
}

static bool bench_act(struct app *app, enum action action)
{
    return scroller_act(&app->bench.rows, action) || devices_act(app, action);
}

const struct pane bench_pane = {
    .name = "Bench",
    .help = "The most that each device can do. Every figure comes from a kernel whose output was "
            "checked, in launches of a few milliseconds. The figures are remembered, and the "
            "Timing pane shows your own kernels as a share of them.",
    .draw = bench_draw,
    .act = bench_act,
};
