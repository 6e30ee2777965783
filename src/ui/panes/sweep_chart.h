/* The variants of a sweep as bars, as a heat map for two dimensions, or as a ranked table. */
#ifndef CLEXPLORE_PANES_SWEEP_CHART_H
#define CLEXPLORE_PANES_SWEEP_CHART_H

#include "engine/jobs/sweep.h"
#include "ui/terminal/panel.h"

struct sweep_chart {
    const struct sweep *sweep;
    const struct scroller *rows;
    const struct variant *marked; /* or NULL */
    struct rect head;             /* of a table: the keys, and under them their effects */
    size_t first_axis;            /* that a table shows */
};

/* The rows of a table are the sweep's ranking. Otherwise they are its variants. */
bool sweep_chart_is_table(const struct sweep *sweep);
void sweep_chart_draw(const struct sweep_chart *chart, struct panel *panel);

#endif
