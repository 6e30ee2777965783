/* Tests every device with a tiny experiment, and finds out why the others do not work. */
#ifndef CLEXPLORE_DOCTOR_DOCTOR_H
#define CLEXPLORE_DOCTOR_DOCTOR_H

#include "engine/run/runner.h"

enum verdict_state { VERDICT_TESTING, VERDICT_WORKS, VERDICT_FAILS };

struct verdict {
    const struct device *device;
    enum verdict_state state;
    /* "load", "context", "build", "transfer", "launch" or "check"; else NULL */
    const char *failed_stage;
    const char *detail; /* one sentence: what was proved, or the driver's own words */
    bool has_real_clock;
};

struct doctor;

/* Starts on the inventory's devices as they appear. The inventory's own listener must call
 * doctor_update. With `only`, a --device SPEC, it tests that device alone. */
struct doctor *doctor_start(struct inventory *inventory, const char *only, loop_callback *changed,
                            void *context);
void doctor_update(struct doctor *doctor);

/* Lets it take the inventory's warm workers, for a caller that will run nothing else. */
void doctor_use_warm_workers(struct doctor *doctor);

/* NULL is allowed. It must be freed before its inventory. */
void doctor_free(struct doctor *doctor);
bool doctor_busy(const struct doctor *doctor);

/* Whether a registered device works, or the one that was named. */
bool doctor_is_content(const struct doctor *doctor);

/* NULL for a device whose test has not begun. */
const struct verdict *doctor_verdict(const struct doctor *doctor, const struct device *device);

/* The detail of a finished verdict, with its stage or what was seen of the clock. */
const char *doctor_verdict_text(struct pool *pool, const struct verdict *verdict);

/* Adds all that is known so far, the inventory's findings included, gravest first. */
void doctor_findings(const struct doctor *doctor, struct findings *findings);

#endif
