/* What the Bench pane offers to the Timing pane. */
#ifndef CLEXPLORE_PANES_BENCH_H
#define CLEXPLORE_PANES_BENCH_H

#include "core/plan/peaks.h"
#include "ui/shell/pane.h"

/* The first call for a device reads its stored figures, so it is not for `draw`. */
struct peaks bench_pane_peaks(const struct shell *shell, const struct device *device);

#endif
