/* What the panes of the Devices screen share. */
#ifndef CLEXPLORE_PANES_DEVICES_H
#define CLEXPLORE_PANES_DEVICES_H

#include "ui/widgets/widgets.h"

/* A platform, a device, or a driver that has no platform to show. */
struct node {
    const struct driver_probe *probe;
    const struct platform *platform;
    const struct device *device;
};

struct node devices_selected(const struct app *app);

/* Searching and comparing, which work from every pane. */
bool devices_act(struct app *app, enum action action);

#endif
