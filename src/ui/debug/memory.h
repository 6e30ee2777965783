/* The Memory pane's state, and its two kinds of view. */
#ifndef CLEXPLORE_DEBUG_MEMORY_H
#define CLEXPLORE_DEBUG_MEMORY_H

#include "ui/buffer/view.h"
#include "ui/debug/screen.h"

/* A region at one moment, in the form of a buffer after a run. */
struct snapshot {
    struct pool pool;
    uint64_t timeline_serial, serial;
    uint32_t region;
    size_t moment;
    size_t first, end; /* the elements that the group ever writes */
    unsigned char *values;
    struct plan_buffer buffer;
    struct contents_view contents;
    struct summary at_start, summary;
};

struct memory_view {
    struct buffer_view picture; /* starts with the pane */
    char *name;                 /* of the region that shows, to find it in the next timeline */
    uint32_t region;            /* or RECORDED_NONE */
    int64_t index;              /* of the cursor's element, which may be out of bounds */
    enum { SHOWS_ACCESSES, SHOWS_TABLE, SHOWS_HEATMAP, SHOWS_COUNT } shows;
    bool is_chosen; /* by a key, so steps do not change the region */
    uint64_t timeline_serial, followed;
    struct snapshot snapshot;

    /* From the layout. */
    struct cells memories;
    int64_t first, low, high; /* the first element that shows, and the range of all */
    int per_row, bands, cell_width;
};

/* memory_cells.c: cells in a row, and under each who read and who wrote it. */
void memory_cells_layout(struct memory_view *memory, const struct debug_view *view);
void memory_cells_draw(const struct memory_view *memory, const struct debug_view *view);
void memory_cells_move(struct memory_view *memory, enum motion motion);
void memory_cells_click(struct memory_view *memory, struct click click);

/* memory_snapshot.c. False if the region's elements hold no numbers. */
bool snapshot_take(struct snapshot *snapshot, const struct debug_view *view, uint32_t region,
                   struct table *table);

#endif
