/* The Range pane's map of work-items or work-groups, and the cursor on it. */
#ifndef CLEXPLORE_PANES_RANGE_MAP_H
#define CLEXPLORE_PANES_RANGE_MAP_H

#include "ui/shell/pane.h"

/* The step that shows, as the Launch pane has it now. */
struct step_range {
    const struct plan_step *step;
    struct shape global, local, grid;
};

struct range_map {
    struct step_range range;
    size_t cursor[3]; /* a work-item, without the offset */
    enum { LEVEL_AUTOMATIC, LEVEL_ITEMS, LEVEL_GROUPS } level;

    /* From range_map_layout. */
    bool shows_groups;
    struct scroller columns, rows;
    struct rect area;
};

/* The number of the group that a work-item is in. */
size_t range_group_of(const struct step_range *range, const size_t item[3]);

void range_map_layout(struct range_map *map, struct rect area);
/* `stepper` may be NULL. */
void range_map_draw(const struct range_map *map, const struct group_stepper *stepper);
void range_map_move(struct range_map *map, enum motion motion);
void range_map_click(struct range_map *map, int x, int y);

#endif
