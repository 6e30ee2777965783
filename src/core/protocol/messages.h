/* What the two programs say to each other. A request gets any number of MESSAGE_PROGRESS, and then
 * one MESSAGE_REPLY, unless the worker dies first. */
#ifndef CLEXPLORE_PROTOCOL_MESSAGES_H
#define CLEXPLORE_PROTOCOL_MESSAGES_H

#include "core/opencl/device.h"
#include "core/plan/result.h"
#include "core/protocol/wire.h"
#include "core/recording/order.h"

enum message_type {
    MESSAGE_LIST,     /* nothing; replied to with a listing */
    MESSAGE_DESCRIBE, /* a device's index; with its details */
    MESSAGE_BUILD,    /* a build request; with a program */
    MESSAGE_RUN,      /* run settings, a plan and the shared memory; with a result */
    MESSAGE_HURRY,    /* ends the timed passes of the run under way; not replied to */
    MESSAGE_PROGRESS,
    MESSAGE_PREVIEW, /* a result with only the buffers, as soon as any pass has given them */
    MESSAGE_FAULT,   /* sent from a signal handler, just before the worker dies */
    MESSAGE_REPLY,
};

enum phase {
    PHASE_LOAD,
    PHASE_CONTEXT,
    PHASE_BUILD,
    PHASE_FILL,
    PHASE_WRITE,
    PHASE_GUARD,
    PHASE_KERNEL,
    PHASE_READ,
    PHASE_COMPARE,
    PHASE_TIME,
    PHASE_COUNT
};

struct progress {
    enum phase phase;
    size_t step;
    double fraction;   /* negative if it is not known */
    bool is_compiling; /* the step's kernel is enqueued, and the driver has not yet started it */
};

struct build_request {
    size_t device;
    const char *text, *options;
    const char *folder; /* for includes that only the compiler can resolve */
    bool skips_macros;  /* no kernel is launched to ask for the compiler's macros */
    /* More options. Unless it is NULL, the program comes with its binary. */
    const char *binary_options;
    bool only_compiles; /* to fill the driver's cache: nothing of this source may run */
};

/* How close to the forbidden pages a buffer ends. A kernel that casts to a vector pointer needs
 * more alignment than its elements have, and so a gap. */
enum guarding {
    GUARDING_NONE,
    GUARDING_ALIGNED, /* for every vector type */
    GUARDING_CLOSE,   /* for vectors of 16 bytes */
    GUARDING_EXACT,
    GUARDING_COUNT
};

struct run_settings {
    size_t passes;       /* timed ones after the first, at most */
    int64_t time_budget; /* for those, in ns; 0 to make them all */
    size_t least_passes; /* that are made whatever they take */
    enum guarding guarding;
    int64_t
        compare_budget; /* for the expected values of one buffer, in ns; 0 to compute them all */
    size_t transfer_repeats; /* each transfer is made so many times more, each a command */
    bool has_scratch; /* outputs of zeros without an expect stay on the device, and start undefined
                       */
    size_t setup_steps; /* so many steps at the start fill those, and timed passes leave them out */
    bool by_host_clock; /* even where the device has a real one */
    bool times_until_start; /* a launch's time is how long it was queued, and not how long it ran */
    bool wants_preview;
    bool expects_edits;   /* a similar run is likely to follow, with a user waiting for it */
    int64_t loop_timeout; /* for the loops of one pass together */
    uint64_t most_items;  /* if not 0, loops are cut short after so many work-items, or at their
                             timeout */
    bool is_fed;          /* the buffers with a feed are in the memory already */
    struct recorder_order recorder; /* only for a simulator */
};

/* Numbers only, and sent as it is. */
struct fault {
    int64_t signal;
    int64_t misaligned;
    uint64_t address;
    int64_t buffer;                                 /* whose surroundings were hit; -1 for none */
    int64_t nearest, farthest, is_read, is_written; /* as in struct out_of_bounds */
};

const char *phase_name(enum phase phase);
bool phase_runs_kernel(enum phase phase);

void wire_strings(struct wire *wire, struct strings *strings);
void wire_findings(struct wire *wire, struct findings *findings);
void wire_progress(struct wire *wire, struct progress *progress);
void wire_listing(struct wire *wire, struct listing *listing);
void wire_device_details(struct wire *wire, struct device *device);
void wire_build_request(struct wire *wire, struct build_request *request);
void wire_program(struct wire *wire, struct program *program);
void wire_run_request(struct wire *wire, struct run_settings *settings, struct plan *plan);

/* A result that does not fit `plan` fails the wire. */
void wire_result(struct wire *wire, struct result *result, const struct plan *plan);

#endif
