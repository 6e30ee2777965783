/* One component of a buffer, as the numbers that a picture is made of. */
#ifndef CLEXPLORE_DOWNSAMPLE_SERIES_H
#define CLEXPLORE_DOWNSAMPLE_SERIES_H

#include "core/plan/contents.h"
#include "core/plan/groups.h"

/* Whether an element has been written once the groups with owners up to `shown` have run. */
static inline bool owner_has_run(uint32_t owner, uint32_t shown)
{
    return owner != OWNER_NONE && (owner == OWNER_SEVERAL ? shown > 0 : owner <= shown);
}

struct series {
    struct contents_view contents;
    const void *values; /* one of the three in `contents` */
    size_t component;
    const uint32_t *owners; /* or NULL */
    uint32_t owners_shown;
    bool tells_changes;    /* if not, every element counts as changed */
    bool tells_mismatches; /* if not, none counts as wrong */
};

/* Up to SPAN_LENGTH elements as reals. Those not yet written are as they were before the run. */
void series_load(const struct series *series, size_t first, size_t count, struct span *span);
double series_value(const struct series *series, size_t element);

/* Says for each of `count` elements whether it changed. */
void series_changes(const struct series *series, size_t first, size_t count, bool *changed);

/* Each gives the first such element of [first, end), or else `end`. */
size_t series_next_changed(const struct series *series, size_t first, size_t end);
size_t series_next_mismatch(const struct series *series, size_t first, size_t end);

#endif
