/* The Bench pane: what each device can do at best, side by side. */
#include "engine/jobs/bench.h"
#include "engine/jobs/bench_store.h"
#include "ui/panes/panes.h"

/* The pane's job is the last bench that was started. */
struct bench_view {
    struct pane pane;
    struct known_peaks {
        const struct device *device;
        struct peaks peaks;
    } * known;
    size_t known_count;

    /* From the layout. */
    struct scroller columns;
    struct peaks *shown; /* by device */
};

enum { LABEL_WIDTH = 7, UNIT_WIDTH = 7, COLUMN_WIDTH = 11 };

static struct known_peaks *known_of(struct bench_view *view, const struct device *device)
{
    for (size_t i = 0; i < view->known_count; i++) {
        if (view->known[i].device == device)
            return &view->known[i];
    }
    struct known_peaks *known = POOL_APPEND(&view->pane.pool, view->known, view->known_count);
    *known = (struct known_peaks){device, bench_store_load(device)};
    return known;
}

static bool is_measuring(const struct bench *bench, const struct device *device)
{
    return job_is_busy(JOB_OF(bench)) && bench->devices.items[bench->done_count] == device;
}

struct peaks bench_pane_peaks(const struct shell *shell, const struct device *device)
{
    struct bench_view *view = shell_pane(shell, &bench_pane);
    const struct bench *bench = (const struct bench *)view->pane.job;
    return is_measuring(bench, device) ? bench->results[bench->done_count]
                                       : known_of(view, device)->peaks;
}

static void on_bench(void *context)
{
    struct bench_view *view = context;
    const struct bench *bench = (const struct bench *)view->pane.job;
    for (size_t i = 0; i < bench->done_count; i++)
        known_of(view, bench->devices.items[i])->peaks = bench->results[i];
    if (!job_is_busy(&bench->job) && bench->job.findings.count)
        shell_say_finding(view->pane.shell, &bench->job.findings.items[0]);
    shell_changed(view->pane.shell);
}

static void measure(struct pane *pane, bool on_all)
{
    struct shell *shell = pane->shell;
    bool is_browsing = shell->focus->screen == pane->screen;
    const struct device *selected = is_browsing ? devices_selected(shell).device : NULL;
    const struct device *device = selected ? selected : shell->device;
    const struct devices *all = &shell->inventory->devices;
    if (!device || shell->inventory->pending) {
        shell_say(shell, STYLE_WARNING,
                  shell->inventory->pending ? "The drivers are still loading."
                                            : "There is no device.");
        return;
    }
    job_free(pane->job);
    struct job_owner owner = shell_job_owner(shell);
    owner.changed = on_bench;
    owner.context = pane;
    pane->job =
        &bench_start(owner, on_all ? all : &(struct devices){&all->items[device->id], 1})->job;
    if (is_browsing)
        shell_focus(pane);
    else
        shell_go_to(shell, SUBJECT_TIMES);
}

static void measure_one(void *state)
{
    measure(state, false);
}

static void measure_all(void *state)
{
    measure(state, true);
}

static void bench_layout(void *state)
{
    struct bench_view *view = state;
    const struct shell *shell = view->pane.shell;
    const struct devices *devices = &shell->inventory->devices;
    const struct device *selected = devices_selected(shell).device;
    struct rect inside = view->pane.panel.inside;
    view->columns = (struct scroller){selected && !shell->inventory->pending ? selected->id : 0};
    scroller_fit(&view->columns, devices->count,
                 (inside.width - LABEL_WIDTH - UNIT_WIDTH) / COLUMN_WIDTH);
    scroller_fit(&view->pane.rows, PEAK_COUNT, inside.height - 1);
    view->shown = pool_alloc(view->pane.panel.pool, devices->count, sizeof *view->shown);
    for (size_t i = 0; i < devices->count; i++)
        view->shown[i] = bench_pane_peaks(shell, devices->items[i]);
}

static void bench_draw(const void *state, struct panel *panel)
{
    const struct bench_view *view = state;
    const struct bench *bench = (const struct bench *)view->pane.job;
    const struct devices *devices = &view->pane.shell->inventory->devices;
    const struct device *selected = devices_selected(view->pane.shell).device;
    const struct scroller *rows = &view->pane.rows;
    struct pen head = pen_on(rect_cut_top(&panel->inside, 1), 0);
    struct label date = {""};
    size_t end = scroller_end(&view->columns);
    head.x += LABEL_WIDTH + UNIT_WIDTH;
    for (size_t i = view->columns.top; i < end; i++)
        pen_cell_right(&head, devices->items[i] == selected ? STYLE_VALUE : STYLE_DIM,
                       pool_format(panel->pool, " %zu %s", devices->items[i]->id,
                                   platform_nickname(devices->items[i]->platform)),
                       COLUMN_WIDTH);
    for (size_t row = rows->top; row < PEAK_COUNT; row++) {
        struct pen pen = list_pen_if_focused(panel, rows, row);
        pen_cell(&pen, STYLE_TEXT, peak_infos[row].label, LABEL_WIDTH);
        pen_cell(&pen, STYLE_DIM, peak_infos[row].unit, UNIT_WIDTH);
        for (size_t i = view->columns.top; i < end; i++) {
            const struct peaks *peaks = &view->shown[i];
            if (peaks->values[row] > 0)
                pen_cell_right(&pen, STYLE_HEADING, units_figure(peaks->values[row]).text,
                               COLUMN_WIDTH);
            else if (is_measuring(bench, devices->items[i]) && bench->measuring == row)
                pen_cell_right(&pen, STYLE_NOTE, "…", COLUMN_WIDTH);
            else
                pen_cell_right(&pen, STYLE_DIM, *peaks->date.text ? "none" : "·", COLUMN_WIDTH);
        }
    }
    list_scrollbar(panel, rows);
    for (size_t i = 0; i < devices->count; i++)
        date = devices->items[i] == selected ? view->shown[i].date : date;
    if (*date.text)
        pen_format(&panel->remark, STYLE_DIM, " device %zu was measured on %s ", selected->id,
                   date.text);
    else if (selected && !job_is_busy(view->pane.job))
        pen_format(&panel->remark, STYLE_NOTE, " %s measures device %zu, in a few seconds ",
                   with_keys(panel->pool, "{bench}"), selected->id);
    panel->hint = peak_infos[rows->cursor].meaning;
}

/* clang-format off */
static const struct key bench_keys[] = {
    {"bench", {'B', 'b'}, 8, "bench", "measure this device's peak speeds", measure_one, ON_SCREEN},
    {"bench-all", {'a'}, 4, "bench all", "measure every device", measure_all, ON_SCREEN},
    {"bench", {'B'}, 0, "bench", "measure the device's peak, to compare the kernel with it", measure_one, WITH_SESSION, 6},
    {0}};
/* clang-format on */

const struct pane_type bench_pane = {
    .name = "Bench",
    .help = "The peak speeds of each device. Short kernels measure them, and their results are "
            "checked. The figures are saved. The Timing pane compares your own kernels with them.",
    .size = sizeof(struct bench_view),
    .keys = bench_keys,
    .layout = bench_layout,
    .draw = bench_draw,
};
