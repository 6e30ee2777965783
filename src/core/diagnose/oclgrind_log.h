/* What Oclgrind writes to stderr, cut into reports. Every line belongs to one, so that a message
 * which a later Oclgrind adds cannot go unseen. The known ones are all those of Oclgrind 21.10. */
#ifndef CLEXPLORE_DIAGNOSE_OCLGRIND_LOG_H
#define CLEXPLORE_DIAGNOSE_OCLGRIND_LOG_H

#include "base/str.h"

enum report_type {
    REPORT_RACE,
    REPORT_BARRIER_DIVERGENCE,
    REPORT_COPY_DIVERGENCE,
    REPORT_COPY_NOT_AWAITED,
    REPORT_UNINITIALIZED,
    REPORT_OUT_OF_BOUNDS,
    REPORT_READ_ONLY,
    REPORT_OTHER_MISTAKE, /* in a kernel, such as an unaligned access */
    REPORT_FATAL,         /* one of Oclgrind's threads gave up, so work-groups are missing */
    REPORT_LIMIT,         /* later reports are missing */
    REPORT_UNKNOWN        /* a line that names no kernel */
};

/* A work-item at an instruction. What the report does not tell is NULL or 0. */
struct report_access {
    const char *item, *group; /* "3,0,0" */
    unsigned line, column;
    bool is_plain_store, is_atomic, is_exchange;
};

struct report {
    enum report_type type;
    const char *headline;
    struct report_access accesses[2]; /* a race has two, and so have two different barriers */
    const char *reached;              /* "36 out of 64" work-items, at a barrier */
    const char *space;                /* "__global", "__local", "private", or "" */
    uint64_t address;
    const char *launch; /* what follows the last LAUNCH_MARK before it; or NULL */
};

struct reports {
    struct report *items;
    size_t count;
};

struct reports oclgrind_log_parse(struct pool *pool, const char *log);

#endif
