/* Where a value came from that was there before the recorded launch. */
#ifndef CLEXPLORE_DEBUGGER_ORIGIN_H
#define CLEXPLORE_DEBUGGER_ORIGIN_H

#include "core/debugger/why.h"

/* The buffer that a WHY_INPUT lies in; or NULL. */
const struct plan_buffer *origin_buffer(const struct plan *plan, const struct timeline *timeline,
                                        const struct why *why);
/* Whether a launch before this timeline's may have written it. */
bool origin_is_earlier(const struct plan *plan, const struct timeline *timeline,
                       struct launch_id launch, const struct why *why);
/* "input, from fill = i * 2" */
const char *origin_input_text(struct pool *pool, const struct plan_buffer *buffer);
/* As why_origin_text, with what the plan tells about inputs. */
const char *origin_text(struct pool *pool, const struct plan *plan, const struct timeline *timeline,
                        struct launch_id launch, const struct why *why);

#endif
