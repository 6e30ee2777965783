/* What a host program did wrong, in our words. */
#ifndef CLEXPLORE_CAPTURE_HOST_MISTAKES_H
#define CLEXPLORE_CAPTURE_HOST_MISTAKES_H

#include "core/opencl/program.h"
#include "engine/capture/host_run.h"

/* Reports each kind of failed call once. `signature` gives a kernel as it was built, or NULL; it
 * may itself be NULL. */
void host_mistakes_in_calls(const struct host_run *run,
                            const struct kernel *(*signature)(void *context,
                                                              const struct host_kernel *kernel),
                            void *context, struct findings *findings);

/* Whether a failed call can be explained better with its kernel's signature. */
bool host_mistakes_need_signature(const struct host_call *call);

/* Those that a driver may let pass. The launch must have as many arguments as the kernel. */
void host_mistakes_in_launch(const struct host_log *log, const struct host_launch *launch,
                             const struct kernel *kernel, struct findings *findings);

#endif
