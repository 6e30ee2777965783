#include "cli/host_tables.h"

#include "base/text.h"

#include <CL/cl.h>

/* Rows of cells. A row with a single cell is a heading, and sets no column's width. */
struct table {
    struct strings *rows;
    size_t count;
    size_t left_columns; /* the others are aligned to the right */
};

static struct strings *add_row(struct pool *pool, struct table *table, const char *const *cells)
{
    struct strings *row = POOL_APPEND(pool, table->rows, table->count);
    for (; *cells; cells++)
        strings_add(pool, row, *cells);
    return row;
}

static void print_table(struct pool *pool, const struct table *table)
{
    enum { MOST_COLUMNS = 16 };
    int widths[MOST_COLUMNS] = {0};
    for (const struct strings *row = table->rows; row < table->rows + table->count; row++) {
        for (size_t c = 0; row->count > 1 && c < row->count; c++)
            widths[c] = MAX(widths[c], (int)text_characters(row->items[c]));
    }
    for (const struct strings *row = table->rows; row < table->rows + table->count; row++) {
        const char *line = "";
        int owed = 0; /* blanks, which are not printed at the end of a line */
        for (size_t c = 0; c < row->count; c++) {
            int gap = MAX(widths[c] - (int)text_characters(row->items[c]), 0);
            owed += c < table->left_columns ? 0 : gap;
            if (*row->items[c]) {
                line = pool_format(pool, "%s%*s%s", line, owed, "", row->items[c]);
                owed = 0;
            }
            owed += c < table->left_columns ? gap + 2 : 1;
        }
        console_print(stdout, "%s\n", line);
    }
}

static struct strings differences_of(struct pool *pool, const struct host *host,
                                     const struct twin_differences *differences)
{
    struct strings words = {0};
    for (size_t i = 0; i < differences->count; i++) {
        if (differences->items[i].host == host->name)
            strings_add_once(pool, &words, differences->items[i].what);
    }
    return words;
}

json_t *host_json(const struct host *host, bool is_ok, const struct twin_differences *differences)
{
    struct pool scratch = {0};
    struct strings words = differences_of(&scratch, host, differences);
    json_t *differs = json_array();
    for (size_t i = 0; i < words.count; i++)
        json_array_append_new(differs, json_text(words.items[i]));
    pool_free(&scratch);
    return json_pack("{so sb sb so}", "name", json_text(host->name), "reached",
                     host->inventory != NULL, "ok", is_ok, "differs", differs);
}

static const char *why_no_answer(const struct host *host)
{
    const struct finding *failure = link_failure(host->link);
    return finding_is(failure, "driver-host-lacks-clexplore") ? "no clexplore"
           : finding_is(failure, "driver-host-other-version") ? "another clexplore"
           : finding_is(failure, "driver-host-lost")          ? "link lost"
                                                              : "no answer";
}

static void add_verdicts(struct pool *pool, struct table *table, const struct far_doctor *doctor)
{
    const struct host *host = doctor->host;
    struct strings words = differences_of(pool, host, &doctor->all->differences);
    const char *name = pool_format(pool, "%s %s", words.count ? "!" : " ", host->name);
    size_t before = table->count;
    for (size_t i = 0; i < doctor->verdict_count; i++) {
        const struct verdict *verdict = &doctor->verdicts[i];
        const struct device *device = verdict->device;
        bool works = verdict->state == VERDICT_WORKS;
        if (works && device->type == DEVICE_SIMULATOR)
            continue;
        add_row(
            pool, table,
            (const char *[]){
                name, works ? "works" : "FAILS",
                pool_format(pool, "%zu %s", device->id, device->name),
                device_text(device, CL_DRIVER_VERSION),
                pool_text(pool, units_bytes(device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE)).text),
                NULL});
    }
    if (table->count == before)
        add_row(pool, table,
                (const char *[]){name, doctor->is_content ? "works" : "FAILS",
                                 !doctor->answer         ? why_no_answer(host)
                                 : doctor->verdict_count ? "only a simulator"
                                                         : "no device",
                                 NULL});
}

void host_table_print_verdicts(struct pool *pool, const struct far_doctors *all)
{
    struct table table = {.left_columns = 4};
    add_row(pool, &table, (const char *[]){"  host", "test", "device", "driver", "memory", NULL});
    for (size_t i = 0; i < all->count; i++)
        add_verdicts(pool, &table, &all->doctors[i]);
    print_table(pool, &table);
}

/* Some of the figures: as many as fit a line. */
struct columns {
    enum peak peaks[7];
    size_t count;
};

static void add_figures(struct pool *pool, struct table *table, const struct bench_entry *entry,
                        const struct columns *columns)
{
    const struct device *device = entry->measured->device;
    struct peak_figure widest = {0};
    struct strings *row =
        add_row(pool, table,
                (const char *[]){pool_format(pool, "%3zu %s", device->id,
                                             device->driver->host ? device->driver->host : "here"),
                                 NULL});
    for (size_t c = 0; c < columns->count; c++) {
        const struct peak_figure *figure = &entry->measured->peaks.figures[columns->peaks[c]];
        widest.spread = MAX(widest.spread, figure->spread);
        strings_add(pool, row,
                    pool_format(pool, "%s%c", peak_figure_text(figure).text,
                                entry->is_slow[columns->peaks[c]] ? '!' : ' '));
    }
    strings_add(pool, row, pool_text(pool, peak_spread_text(&widest).text));
}

static void print_columns(struct pool *pool, const struct bench *bench,
                          const struct columns *columns)
{
    struct table table = {.left_columns = 1};
    add_row(pool, &table, (const char *[]){"", NULL});
    add_row(pool, &table, (const char *[]){"", NULL});
    for (size_t c = 0; c < columns->count; c++) {
        const struct peak_info *info = &peak_infos[columns->peaks[c]];
        strings_add(pool, &table.rows[0], pool_format(pool, "%s ", info->label));
        strings_add(pool, &table.rows[1], pool_format(pool, "%s ", info->unit));
    }
    strings_add(pool, &table.rows[0], "widest");
    strings_add(pool, &table.rows[1], "spread");
    bool *is_listed = pool_alloc(pool, bench->count, sizeof *is_listed);
    for (size_t i = 0; i < bench->count; i++) {
        const struct device *model = bench->entries[i].measured->device;
        if (is_listed[i] || model->type == DEVICE_SIMULATOR)
            continue;
        add_row(pool, &table,
                (const char *[]){
                    pool_format(pool, "%s (%s)", model->name, platform_nickname(model->platform)),
                    NULL});
        for (size_t k = i; k < bench->count; k++) {
            if (twins_are_same_model(bench->entries[k].measured->device, model)) {
                add_figures(pool, &table, &bench->entries[k], columns);
                is_listed[k] = true;
            }
        }
    }
    print_table(pool, &table);
}

void host_table_print_figures(struct pool *pool, const struct bench *bench)
{
    enum { LINE_WIDTH = 58, NARROWEST = 6 };
    struct columns columns = {0};
    size_t width = 0;
    for (enum peak peak = 0; peak < PEAK_COUNT; peak++) {
        size_t own = MAX(text_characters(peak_infos[peak].label), NARROWEST) + 2;
        if (!peak_is_wanted(peak, bench->with_extras))
            continue;
        if (width + own > LINE_WIDTH || columns.count == COUNT_OF(columns.peaks)) {
            print_columns(pool, bench, &columns);
            console_print(stdout, "\n");
            columns.count = width = 0;
        }
        columns.peaks[columns.count++] = peak;
        width += own;
    }
    print_columns(pool, bench, &columns);
}
