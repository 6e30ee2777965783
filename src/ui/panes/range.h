/* What the Range pane's map and its keys share. */
#ifndef CLEXPLORE_PANES_RANGE_H
#define CLEXPLORE_PANES_RANGE_H

#include "ui/widgets/widgets.h"

/* The step that shows, as the form has it now. */
struct step_range {
    const struct plan_step *step;
    struct shape global, local, grid;
};

/* The number of the group that a work-item is in. */
size_t range_group_of(const struct step_range *range, const size_t item[3]);

/* `stepper` may be NULL. */
void range_map_draw(struct range_view *view, const struct step_range *range,
                    const struct group_stepper *stepper, struct rect area);
/* Each goes by the map as it was last drawn. Positions are the screen's. */
void range_map_move(struct range_view *view, const struct step_range *range, enum action motion);
void range_map_click(struct range_view *view, const struct step_range *range, int x, int y);

#endif
