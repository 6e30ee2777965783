/* The device's limits on a launch. */
#ifndef CLEXPLORE_RESOLVE_LAUNCH_CHECK_H
#define CLEXPLORE_RESOLVE_LAUNCH_CHECK_H

#include "core/resolve/resolver.h"

/* Adds a finding for each reason why the device would reject the plan. */
void launch_check(struct resolver *resolver);
/* That leaves out a range which follows a loop's variable. This checks one launch of it. */
void launch_check_range(struct resolver *resolver, const struct step_facts *facts);

/* The largest local size within `request` that divides `global` and that the device takes. */
struct shape launch_fit_local(const struct device *device, const struct kernel *kernel,
                              const struct shape *global, const struct shape *request);

#endif
