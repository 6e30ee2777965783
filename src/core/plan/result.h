/* What running a plan gave. The buffers' contents are in the run's shared memory, at the places
 * that the plan names. */
#ifndef CLEXPLORE_PLAN_RESULT_H
#define CLEXPLORE_PLAN_RESULT_H

#include "base/finding.h"
#include "core/opencl/calls.h"
#include "core/plan/plan.h"
#include "core/plan/timing.h"

/* How far a value is from the expected one. */
struct distance {
    double absolute, relative, ulps;
    double in_exact_field; /* the absolute one, where no rtol, atol or ulp applies; or else 0 */
};

enum difference_pattern {
    DIFFERENCES_IRREGULAR,
    DIFFERENCES_WRAPPED, /* modulo 2^32 */
    DIFFERENCES_ROUNDED,
    DIFFERENCES_TRANSPOSED,
    DIFFERENCES_EARLY, /* each value stands one element before its place */
    DIFFERENCES_LATE,
    DIFFERENCES_ROW_EARLY,
    DIFFERENCES_ROW_LATE,
    DIFFERENCES_AT_EDGE,
    DIFFERENCES_PATTERN_COUNT
};

/* Counts are of elements. Each `first_` is valid only if its count is not 0. */
struct summary {
    size_t changed, first_changed;
    size_t mismatches, first_mismatch;
    size_t sampled; /* see the sample of struct contents_view; 0 if that is the whole buffer */
    size_t worst, worst_component; /* the largest mismatch, or without any the largest difference */
    struct distance largest;       /* each over all that was compared */
    enum difference_pattern pattern;
    size_t new_not_finite, first_not_finite; /* NaN or infinite now, and not before */
    struct number min, max;                  /* over all components, without NaNs */
    double mean;
};

/* Starts a line that the worker writes among a simulator's reports, before a launch in a plan with
 * several. "0=1 1=0 " follows if the buffer that began as number 0 is now number 1; then "@2,0" for
 * the first launch of step 2, a tab, and the position's text. */
#define LAUNCH_MARK "clexplore launches: "

enum command_kind { COMMAND_WRITE, COMMAND_KERNEL, COMMAND_READ, COMMAND_KIND_COUNT };

/* A transfer or a launch of the pass that gave the result. Times count from the pass's start.
 * A step in a loop has one, from the start of its first launch to the end of its last. */
struct command {
    enum command_kind kind;
    size_t index;     /* of the buffer or the step */
    const char *call; /* the OpenCL function that did it */
    uint64_t queued, submit, start, end;
    uint64_t copy_start,
        copy_end; /* of the memcpy between a map and its unmap, by the host's clock */
    bool by_host; /* timed by the host's clock, for want of an event or of a real device clock */
};

/* Accesses on one side of a buffer, outside it. Offsets are in bytes from its start. */
struct out_of_bounds {
    size_t step, buffer;
    int64_t nearest, farthest;
    bool is_read, is_written; /* neither, where the processor does not tell */
    struct position position;
};

/* What all launches of a step came to, in the pass that gave the result. */
struct work {
    uint64_t launches, items;
    double bytes, flops;  /* 0 if not known */
    uint64_t last_launch; /* by the count of struct position */
};

/* What came of running groups one by one. Each cell's writer is in the shared memory. */
struct writers {
    size_t groups;    /* how many were run; fewer than were chosen if that took too long */
    size_t written;   /* cells of all buffers */
    size_t shared;    /* those that several groups wrote */
    size_t disturbed; /* writes that give another value when the groups run together */
};

struct result {
    struct pool pool;
    bool has_buffers;
    bool host_clock;
    struct summary *summaries; /* one per buffer of the plan */
    size_t summary_count;
    struct timing *timings; /* one per step, summed over its launches; none if it was not timed */
    size_t timing_count;
    struct timing
        total;         /* of whole passes by the host's clock, without the transfers; as timings */
    struct work *work; /* one per step */
    uint64_t *rounds;  /* one per loop */
    size_t *holders;   /* for each buffer, the one that has its memory after the swaps */
    struct position position; /* where the pass ended */
    bool is_cut_short;        /* as the settings allowed it to be */
    struct command *commands;
    size_t command_count;
    struct out_of_bounds *out_of_bounds;
    size_t out_of_bounds_count;
    uint64_t *addresses; /* of each buffer inside a simulator, whose reports name no buffers */
    size_t address_count;
    struct writers writers;
    struct calls calls;
    bool driver_failed; /* its context can no longer be trusted */
    struct findings findings;
};

/* "write a", or a step's name. */
const char *command_name(struct pool *pool, const struct plan *plan, const struct command *command);
const char *command_kind_name(enum command_kind kind);
void result_free(struct result *result);

#endif
