/* The Range pane's map of work-items or work-groups, and the cursor on it. */
#ifndef CLEXPLORE_PANES_RANGE_MAP_H
#define CLEXPLORE_PANES_RANGE_MAP_H

#include "ui/shell/pane.h"

struct range_map {
    const struct plan_step *step; /* as the Launch pane has it now */
    struct shape global, local, grid;
    size_t cursor[3]; /* a work-item, without the offset */
    enum { LEVEL_AUTOMATIC, LEVEL_ITEMS, LEVEL_GROUPS } level;

    /* From range_map_layout. */
    struct rect area;
    bool shows_groups, has_ids;
    size_t unit[3];   /* work-items to a cell */
    size_t extent[3]; /* in cells */
    size_t run;       /* cells of a row between two gaps */
    int cell_width;
    struct scroller columns, rows;
};

/* The number of the group that a work-item is in. */
size_t range_group_of(const struct range_map *map, const size_t item[3]);
void range_map_layout(struct range_map *map, struct rect area);
/* `stepper` may be NULL. */
void range_map_draw(const struct range_map *map, const struct group_stepper *stepper);
void range_map_move(struct range_map *map, enum motion motion);
void range_map_click(struct range_map *map, int x, int y);

#endif
