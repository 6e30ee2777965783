/* An expression about one work-item at one moment. Every name in it is turned into an array of the
 * expression language, whose elements are fetched from the timeline when they are needed. */
#ifndef CLEXPLORE_DEBUGGER_CONDITION_H
#define CLEXPLORE_DEBUGGER_CONDITION_H

#include "core/debugger/timeline.h"

struct condition;

/* For a line of a function. NULL, with `error` filled, for a bad text. `plan` may be NULL. */
struct condition *condition_compile(struct pool *pool, const struct timeline *timeline,
                                    const struct plan *plan, uint32_t function, struct place place,
                                    const char *text, struct expr_error *error);
/* False also if it has no value. */
bool condition_holds(struct condition *condition, size_t moment, size_t item);

#endif
