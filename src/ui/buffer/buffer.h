/* What the buffer pane remembers between frames. A zeroed one is its start. */
#ifndef CLEXPLORE_BUFFER_BUFFER_H
#define CLEXPLORE_BUFFER_BUFFER_H

#include "core/downsample/axis_bins.h"
#include "core/plan/plan.h"
#include "ui/terminal/colours.h"
#include "ui/terminal/layout.h"

enum cell_format { CELLS_AUTOMATIC, CELLS_DECIMAL, CELLS_HEX, CELLS_TEXT };
enum moment { MOMENT_AFTER, MOMENT_BEFORE, MOMENT_EXPECTED };

/* What part of a buffer a picture shows. A histogram counts bars in place of elements. */
struct viewport {
    unsigned zoom; /* steps of zoom from the whole */
    struct axis_bins across, down;
    struct rect area;     /* as last drawn, like the rest */
    int growth, growth_y; /* pixels to a bin, which differ only in a flat strip */
    unsigned fitted_zoom;
};

struct buffer_view {
    char *name;    /* NULL to show the one that matters most */
    size_t cursor; /* counts components */
    size_t top, left;
    uint64_t followed; /* the outcome to whose group's cells the cursor last went */
    size_t row_width;  /* in elements; 0 for the buffer's own, SIZE_MAX for a plain run */
    enum cell_format format;
    enum moment moment;
    size_t per_row, rows_shown; /* as last drawn */
    int label_width, cell_width;

    bool has_kind; /* until the user chooses one, each buffer shows in its own way */
    enum view_kind kind;
    enum colour_map colour_map;
    bool shows_one_channel; /* of an image: the cursor's */
    struct viewport grid, plot, histogram;
    size_t wrap_width;     /* of a picture of a buffer without rows, as last drawn */
    bool snaps_to_notable; /* the cursor is to go to what stands out among the elements that it
                              covers */
    bool is_seeking;       /* for the next difference, from `sought` on */
    size_t sought;         /* an element */
    struct downsample_cache *cache;     /* owned; or NULL */
    int64_t refining_since;             /* or 0 */
    const struct histogram *bar_counts; /* the cache's, as last drawn; or NULL */

    char *partner; /* the buffer that shows beside it; or NULL */
    enum moment partner_moment;
    struct buffer_view *partner_view; /* as last drawn; owned, but nothing in it is; or NULL */
    struct rect inside, area;         /* the pane's and this buffer's, as last drawn */
};

/* Leaves it zeroed. */
void buffer_view_free(struct buffer_view *view);

#endif
