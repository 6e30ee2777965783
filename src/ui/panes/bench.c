/* The Bench pane: what each device can do at best, side by side. */
#include "engine/jobs/bench.h"
#include "engine/jobs/bench_store.h"
#include "ui/panes/panes.h"

struct known_peaks {
    const struct device *device;
    struct peaks peaks;
    struct peaks earlier; /* what they replaced, if they were measured since the start */
};

/* The pane's job is the last bench that was started. */
struct bench_view {
    struct pane pane;
    struct known_peaks *known;
    size_t known_count;

    /* From the layout. The rows are the figures, and then the plot of the selected device. */
    struct scroller columns;
    struct known_peaks *shown; /* by device */
    const struct known_peaks *selected;
    enum peak figures[PEAK_COUNT];
    size_t figure_count;
    int label_width;
};

enum { UNIT_WIDTH = 7, FIGURE_WIDTH = 8, SPREAD_WIDTH = 6, CHANGE_WIDTH = 14 };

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

/* NULL unless the device is being measured. */
static const struct device_bench *under_way(const struct bench_view *view,
                                            const struct device *device)
{
    const struct bench *bench = (const struct bench *)view->pane.job;
    for (size_t i = 0; job_is_busy(view->pane.job) && i < bench->count; i++) {
        const struct device_bench *measured = bench->entries[i].measured;
        if (measured->device == device && job_is_busy(&measured->job))
            return measured;
    }
    return NULL;
}

struct peaks bench_pane_peaks(const struct shell *shell, const struct device *device)
{
    struct bench_view *view = shell_pane(shell, &bench_pane);
    const struct device_bench *measured = under_way(view, device);
    return measured ? measured->peaks : known_of(view, device)->peaks;
}

static void on_bench(void *context)
{
    struct bench_view *view = context;
    const struct bench *bench = (const struct bench *)view->pane.job;
    for (size_t i = 0; i < bench->count; i++) {
        const struct bench_entry *entry = &bench->entries[i];
        if (!entry->is_done)
            continue;
        struct known_peaks *known = known_of(view, entry->measured->device);
        *known = (struct known_peaks){known->device, entry->measured->peaks, entry->earlier};
        peaks_keep_extras(&known->peaks, &entry->earlier);
    }
    if (!job_is_busy(&bench->job) && bench->job.findings.count)
        shell_say_finding(view->pane.shell, &bench->job.findings.items[0]);
    shell_changed(view->pane.shell);
}

static void measure(struct pane *pane, bool on_all, bool with_extras)
{
    struct shell *shell = pane->shell;
    bool is_browsing = shell->focus->screen == pane->screen;
    const struct device *selected = is_browsing ? devices_selected(shell).device : NULL;
    const struct device *device = selected ? selected : shell->device;
    const struct devices *all = &shell->inventory->devices;
    if (!device || (on_all && shell->inventory->pending)) {
        shell_say(shell, STYLE_WARNING,
                  shell->inventory->pending ? "The drivers are still loading."
                                            : "There is no device.");
        return;
    }
    job_free(pane->job);
    struct job_owner owner = shell_job_owner(shell);
    owner.changed = on_bench;
    owner.context = pane;
    struct bench *bench = bench_create(owner, with_extras);
    for (size_t i = 0; i < (on_all ? all->count : 1); i++)
        bench_add(bench, on_all ? all->items[i] : device);
    pane->job = &bench->job;
    job_start(pane->job);
    if (is_browsing)
        shell_focus(pane);
    else
        shell_go_to(shell, SUBJECT_TIMES);
}

static void measure_one(void *state)
{
    measure(state, false, false);
}

static void measure_all(void *state)
{
    measure(state, true, false);
}

static void measure_extras(void *state)
{
    struct pane *pane = state;
    measure(pane, false, true);
    if (job_is_busy(pane->job))
        shell_zoom(pane->shell, true);
}

static void bench_layout(void *state)
{
    struct bench_view *view = state;
    const struct shell *shell = view->pane.shell;
    const struct devices *devices = &shell->inventory->devices;
    const struct device *selected = devices_selected(shell).device;
    struct rect inside = view->pane.panel.inside;
    bool has_extras = false;
    view->shown = pool_alloc(view->pane.panel.pool, devices->count, sizeof *view->shown);
    view->selected = NULL;
    for (size_t i = 0; i < devices->count; i++) {
        const struct device_bench *measured = under_way(view, devices->items[i]);
        const struct known_peaks *known = known_of(view, devices->items[i]);
        view->shown[i] =
            measured ? (struct known_peaks){known->device, measured->peaks, known->peaks} : *known;
        has_extras |= *known->peaks.extra_date.text || (measured && measured->with_extras);
        if (devices->items[i] == selected)
            view->selected = &view->shown[i];
    }
    view->figure_count = 0;
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        if (peak_is_wanted(peak, has_extras))
            view->figures[view->figure_count++] = peak;
    }
    view->label_width = has_extras ? 17 : 7;
    view->columns = (struct scroller){view->selected ? (size_t)(view->selected - view->shown) : 0};
    scroller_fit(&view->columns, devices->count,
                 (inside.width - view->label_width - UNIT_WIDTH - CHANGE_WIDTH) /
                     (FIGURE_WIDTH + SPREAD_WIDTH));
    size_t sets = view->selected ? view->selected->peaks.working_set_count : 0;
    scroller_fit(&view->pane.rows, view->figure_count + (sets ? 1 + sets : 0), inside.height - 1);
}

static void draw_measurement(struct pen *pen, const struct peak_figure *measurement)
{
    pen_cell_right(pen, STYLE_HEADING, units_figure(measurement->value).text, FIGURE_WIDTH);
    pen_cell_right(pen, STYLE_DIM, peak_spread_text(measurement).text, SPREAD_WIDTH);
}

static void draw_figure(const struct bench_view *view, struct pen *pen, enum peak peak)
{
    const struct peak_info *info = &peak_infos[peak];
    pen_cell(pen, STYLE_TEXT, info->label, view->label_width);
    pen_cell(pen, STYLE_DIM, info->unit, UNIT_WIDTH);
    for (size_t i = view->columns.top; i < scroller_end(&view->columns); i++) {
        const struct peaks *peaks = &view->shown[i].peaks;
        const struct device_bench *measured = under_way(view, view->shown[i].device);
        bool was_tried = *(info->is_extra ? peaks->extra_date.text : peaks->date.text);
        if (peaks->figures[peak].value > 0) {
            draw_measurement(pen, &peaks->figures[peak]);
            continue;
        }
        if (measured && measured->probe->peak == peak)
            pen_cell_right(pen, STYLE_NOTE, "…", FIGURE_WIDTH);
        else
            pen_cell_right(pen, STYLE_DIM,
                           was_tried || peaks->figures[peak].is_lacking
                               ? peak_figure_text(&peaks->figures[peak]).text
                               : "·",
                           FIGURE_WIDTH);
        pen_cell(pen, STYLE_DIM, "", SPREAD_WIDTH);
    }
    struct peak_change change =
        view->selected ? peak_change(peak, &view->selected->peaks, &view->selected->earlier)
                       : (struct peak_change){0};
    if (change.is_clear)
        pen_format(pen, change.speed > 1 ? STYLE_GOOD : STYLE_WARNING, "  %s",
                   peak_change_text(change).text);
}

static void draw_working_set(const struct bench_view *view, struct pen *pen, size_t index)
{
    enum { WIDEST = 60 };
    const struct peaks *peaks = &view->selected->peaks;
    double fastest = peaks_fastest_working_set(peaks);
    pen_cell_right(pen, STYLE_TEXT, units_bytes(working_set_bytes(index)).text,
                   view->label_width - 1);
    pen_cell(pen, STYLE_DIM, " GB/s", UNIT_WIDTH + 1);
    draw_measurement(pen, &peaks->working_sets[index]);
    pen_write(pen, STYLE_TEXT, "  ");
    if (fastest > 0)
        pen_bar(pen, STYLE_VALUE, peaks->working_sets[index].value / fastest,
                MIN(pen_room(pen), WIDEST));
}

static void draw_header(const struct bench_view *view, struct panel *panel)
{
    struct pen head = pen_on(rect_cut_top(&panel->inside, 1), 0);
    head.x += view->label_width + UNIT_WIDTH;
    for (size_t i = view->columns.top; i < scroller_end(&view->columns); i++) {
        const struct device *device = view->shown[i].device;
        pen_cell_right(&head, &view->shown[i] == view->selected ? STYLE_VALUE : STYLE_DIM,
                       pool_format(panel->pool, " %zu %s", device->id,
                                   device->driver->host ? device->driver->host
                                                        : platform_nickname(device->platform)),
                       FIGURE_WIDTH + SPREAD_WIDTH);
    }
    if (view->selected && *view->selected->earlier.date.text)
        pen_format(&head, STYLE_DIM, "  change of %zu", view->selected->device->id);
}

static const char *hint_for(const struct bench_view *view, struct pool *pool)
{
    if (view->pane.rows.cursor >= view->figure_count)
        return "The same data is read again and again. Where it outgrows a cache, the speed drops";
    enum peak peak = view->figures[view->pane.rows.cursor];
    if (view->selected && view->selected->peaks.figures[peak].is_lacking)
        return peak_infos[peak].lack;
    const struct peaks *earlier = view->selected ? &view->selected->earlier : &(struct peaks){0};
    if (earlier->figures[peak].value > 0)
        return pool_format(pool, "%s. It was %s on %s", peak_infos[peak].meaning,
                           units_figure(earlier->figures[peak].value).text,
                           peak_infos[peak].is_extra ? earlier->extra_date.text
                                                     : earlier->date.text);
    return pool_format(pool, "%s. The percentage is the spread", peak_infos[peak].meaning);
}

static void bench_draw(const void *state, struct panel *panel)
{
    const struct bench_view *view = state;
    const struct known_peaks *selected = view->selected;
    const struct scroller *rows = &view->pane.rows;
    draw_header(view, panel);
    for (size_t row = rows->top; row < scroller_end(rows); row++) {
        struct pen pen = list_pen_if_focused(panel, rows, row);
        if (row < view->figure_count)
            draw_figure(view, &pen, view->figures[row]);
        else if (selected && row == view->figure_count)
            pen_format(&pen, STYLE_HEADING, "Caches of device %zu: speed by the size of the data",
                       selected->device->id);
        else if (selected)
            draw_working_set(view, &pen, row - view->figure_count - 1);
    }
    list_scrollbar(panel, rows);
    panel->hint = hint_for(view, panel->pool);
    if (!selected)
        return;
    const struct peaks *peaks = &selected->peaks;
    if (*peaks->extra_date.text && !str_equal(peaks->extra_date.text, peaks->date.text))
        pen_format(&panel->remark, STYLE_DIM, " device %zu was measured on %s and %s ",
                   selected->device->id, peaks->extra_date.text, peaks->date.text);
    else if (*peaks->date.text)
        pen_format(&panel->remark, STYLE_DIM, " device %zu was measured on %s ",
                   selected->device->id, peaks->date.text);
    else if (!job_is_busy(view->pane.job))
        pen_format(&panel->remark, STYLE_NOTE, " %s measures device %zu, in a few seconds ",
                   with_keys(panel->pool, "{bench}"), selected->device->id);
}

/* clang-format off */
static const struct key bench_keys[] = {
    {"bench", {'B', 'b'}, 8, "bench", "measure this device's peak speeds", measure_one, ON_SCREEN},
    {"bench-all", {'a'}, 4, "bench all", "measure every device", measure_all, ON_SCREEN},
    {"bench-more", {'m'}, 3, "more figures", "also measure more types, images and the caches", measure_extras, ON_SCREEN},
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
