/* The buffer that the pane shows, and what its five views have in common. */
#ifndef CLEXPLORE_BUFFER_TABLE_H
#define CLEXPLORE_BUFFER_TABLE_H

#include "core/downsample/downsample_cache.h"
#include "ui/terminal/pixels.h"
#include "ui/widgets/widgets.h"

/* The buffer that shows. Positions count components: element * lanes + component. */
struct table {
    const struct outcome *outcome;
    uint64_t serial; /* tells its outcome from all others */
    size_t index;
    struct contents_view contents;
    const struct summary *summary;
    size_t lanes, cells;
    enum cell_format format;
    enum view_kind kind;
    enum moment moment;
    const void *values;

    /* One for each element, see core/downsample/series.h; or NULL. What they hold may change only
     * along with their address, `owners_shown` or the outcome. */
    const uint32_t *owners;
    uint32_t owners_shown; /* the current group's; those above it have not run yet */
};

/* One buffer, and where it is drawn. */
struct drawing {
    struct buffer_view *view;
    const struct table *table;
    struct panel *panel;
    struct rect area;
    const struct table *peer; /* the one beside it; or NULL */
    struct pen caption;       /* with a peer, the rest of the line that names it */
    const char *remark;       /* a view's addition to the status line; or NULL */
};

/* One way to show a buffer. Positions of clicks are the screen's. */
struct viewer {
    void (*draw)(struct drawing *drawing);
    void (*move)(struct buffer_view *view, const struct table *table, enum action motion);
    void (*click)(struct buffer_view *view, const struct table *table, int x, int y);
};

extern const struct viewer table_viewer, grid_viewer, plot_viewer, histogram_viewer;
extern const struct viewer *const viewers[VIEW_COUNT];

/* view.c. The first two are false if there is nothing to show. */
bool open_table(const struct app *app, struct table *table);
bool open_partner(const struct app *app, const struct table *table, struct table *partner);
void choose_next_partner(struct app *app, const struct table *table);
bool table_has_image(const struct table *table);
bool tables_match(const struct table *a, const struct table *b); /* element for element */
struct series table_series(const struct table *table, size_t component);
struct pixel table_owner_pixel(const struct table *table, uint32_t owner);

/* buffer_keys.c */
bool buffer_act(struct app *app, enum action action);
void buffer_click(struct app *app, int x, int y);
void buffer_select(struct app *app, size_t index);
void buffer_use_kind(struct app *app, size_t kind);

/* table.c. A real loses digits, rather than its end, to fit `width`. */
struct label table_cell_text(const struct table *table, size_t position, int width);
int table_widest_cell(const struct table *table);

/* Moves to an element, and stays on its lane. */
void table_go(struct buffer_view *view, const struct table *table, size_t element);

#endif
