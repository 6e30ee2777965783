/* What the Devices pane offers to the other panes of its screen. */
#ifndef CLEXPLORE_PANES_DEVICES_H
#define CLEXPLORE_PANES_DEVICES_H

#include "ui/shell/pane.h"

/* A platform, a device, or a driver that has no platform to show. */
struct node {
    const struct driver_probe *probe;
    const struct platform *platform;
    const struct device *device;
};

struct node devices_selected(const struct shell *shell);
/* If the pane has the focus, its cursor goes to the first match. */
void devices_search(struct shell *shell, const char *text);

#endif
