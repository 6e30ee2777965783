/* What the Doctor pane offers to the Devices pane. */
#ifndef CLEXPLORE_PANES_DOCTOR_H
#define CLEXPLORE_PANES_DOCTOR_H

#include "engine/doctor/doctor.h"
#include "ui/shell/pane.h"

/* NULL for a device whose test has not begun. */
const struct verdict *doctor_pane_verdict(const struct shell *shell, const struct device *device);

#endif
