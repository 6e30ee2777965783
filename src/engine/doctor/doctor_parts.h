/* What the doctor's files share. Nothing else includes this. */
#ifndef CLEXPLORE_DOCTOR_DOCTOR_PARTS_H
#define CLEXPLORE_DOCTOR_DOCTOR_PARTS_H

#include "engine/doctor/device_test.h"

/* What an extra worker lists under other conditions than the inventory's. */
struct trial {
    struct doctor *doctor;
    const struct driver *driver; /* NULL for all drivers together */
    const char *change;          /* NAME=VALUE was set or NAME unset; or NULL */
    const char *loader;          /* used in place of the usual one; or NULL */
    struct worker *worker;       /* NULL once it is over */
    struct listing listing;
    const char *death; /* how the worker died, or NULL */
};

struct doctor {
    struct job job;
    struct inventory *inventory;
    const char *only;
    bool may_take_workers;
    struct device_test *device_tests;
    size_t device_test_count;
    struct trial **trials;
    size_t trial_count;
    bool *probe_tried; /* beside the inventory's probes */
    bool has_checked_set_up;
};

void trial_start(struct doctor *doctor, const struct driver *driver, const char *change,
                 const char *loader);

/* The devices of a listing, as "name on platform". */
struct strings listing_device_names(struct pool *pool, const struct listing *listing);

/* Those of `names` that have no partner in `others`. Twin cards count twice. */
struct strings names_without(struct pool *pool, struct strings names, struct strings others);

/* Causes. Each `try` starts trials, and each `report` adds to the doctor's findings. */
void doctor_try_variables(struct doctor *doctor, const struct driver_probe *probe);
void doctor_report_variables(struct doctor *doctor, struct driver_probe *probe, bool any_works);
void doctor_try_together(struct doctor *doctor);
void doctor_report_together(struct doctor *doctor);
void doctor_report_loaders(struct doctor *doctor);
void doctor_report_registration(struct doctor *doctor, const struct driver *driver);
void doctor_report_device_files(struct doctor *doctor);
void doctor_report_gpus(struct doctor *doctor);

#endif
