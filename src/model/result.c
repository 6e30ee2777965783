#include "model/result.h"

#include <stdlib.h>

static int compare_times(const void *a, const void *b)
{
    uint64_t first = *(const uint64_t *)a;
    uint64_t second = *(const uint64_t *)b;
    return (first > second) - (first < second);
}

struct timing_figures timing_figures(const struct timing *timing)
{
    struct pool scratch = {0};
    size_t count = MAX(timing->warm_count, 1);
    uint64_t *sorted = pool_copy(&scratch, timing->warm_count ? timing->warm : &timing->first,
                                 count, sizeof *sorted);
    qsort(sorted, count, sizeof *sorted, compare_times);
    struct timing_figures figures = {sorted[0], (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                                     sorted[count - 1], count};
    pool_free(&scratch);
    return figures;
}

const char *command_kind_name(enum command_kind kind)
{
    static const char *const names[COMMAND_KIND_COUNT] = {"write", "kernel", "read"};
    return names[kind];
}

void result_free(struct result *result)
{
    findings_free(&result->findings);
    pool_free(&result->pool);
    *result = (struct result){0};
}
