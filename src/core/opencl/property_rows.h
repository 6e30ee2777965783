/* A device's properties as rows for people to read: grouped, decoded and explained. */
#ifndef CLEXPLORE_OPENCL_PROPERTY_ROWS_H
#define CLEXPLORE_OPENCL_PROPERTY_ROWS_H

#include "core/opencl/device.h"

struct property_row {
    bool is_heading;
    const char *label;
    const char *value;
    const char *other;   /* the second device's value, in a comparison */
    const char *name;    /* the CL_ name, or NULL */
    const char *meaning; /* may be empty */
    bool failed;
};

struct property_rows {
    struct property_row *rows;
    size_t count;
};

struct property_rows property_rows_of_device(struct pool *pool, const struct device *device);
struct property_rows property_rows_of_platform(struct pool *pool, const struct platform *platform);

/* Two devices side by side, the differences first. */
struct property_rows property_rows_compare(struct pool *pool, const struct device *first,
                                           const struct device *second);

#endif
