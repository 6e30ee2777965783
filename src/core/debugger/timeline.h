/* One work-group in lockstep. The simulator ran its work-items one after another, each up to the
 * next barrier. Here they share a *moment* when they are on the same line, in the same round of
 * every loop around it, and in the same calls. What a moment shows is the state after its line.
 *
 * Moments are numbered from 0, work-items as in their group, and events as in the recording.
 * Building takes a time linear in the events, and no query replays them. */
#ifndef CLEXPLORE_DEBUGGER_TIMELINE_H
#define CLEXPLORE_DEBUGGER_TIMELINE_H

#include "core/recording/events.h"

#define NO_MOMENT SIZE_MAX
#define NO_EVENT SIZE_MAX
#define ANY_ITEM SIZE_MAX

struct timeline;

/* Of the recording's first group. The recording must be valid, have values, and outlive it. */
struct timeline *timeline_build(const struct recording *recording);
/* The same in pieces: call timeline_continue until it returns true. */
struct timeline *timeline_begin(const struct recording *recording);
bool timeline_continue(struct timeline *timeline);
void timeline_free(struct timeline *timeline); /* NULL is allowed */

const struct recording *timeline_recording(const struct timeline *timeline);
size_t timeline_event_count(const struct timeline *timeline);
size_t timeline_moment_count(const struct timeline *timeline);
size_t timeline_item_count(const struct timeline *timeline);
/* Whether it ends before the group did. */
bool timeline_is_cut(const struct timeline *timeline);

/* The global id, and its text: "3", or "(3, 1)". */
void timeline_item_id(const struct timeline *timeline, size_t item, size_t id[3]);
struct label timeline_item_text(const struct timeline *timeline, size_t item);
/* The work-item with that global id; ANY_ITEM if it is in another group. */
size_t timeline_find_item(const struct timeline *timeline, const size_t id[3]);

enum moment_kind {
    MOMENT_LINE,
    MOMENT_ENTRY,  /* a function's parameters are set */
    MOMENT_RESUME, /* the rest of a line, after a call or a barrier in it */
    MOMENT_COPY    /* the group's asynchronous copies take place, as those of work-item 0 */
};

struct moment {
    enum moment_kind kind;
    struct place place; /* a file and a line */
    uint32_t function;
    size_t depth; /* of calls: 0 in the kernel */
    size_t phase; /* how many barriers lie before it */
    size_t active_count;
    bool has_barrier;
};

struct moment timeline_moment(const struct timeline *timeline, size_t moment);

/* A call or a loop that a moment is in. */
struct enclosing {
    bool is_loop;
    struct place place; /* of the call, or of the loop's head */
    uint32_t function;  /* in which that place is */
    size_t round;       /* of a loop, from 0 */
};

struct enclosings {
    struct enclosing *items; /* the innermost first */
    size_t count;
};

struct enclosings timeline_enclosings(struct pool *pool, const struct timeline *timeline,
                                      size_t moment);

enum item_state {
    ITEM_ACTIVE,
    ITEM_IDLE,    /* it skips this line */
    ITEM_WAITING, /* at a barrier that it reached at an earlier moment */
    ITEM_FINISHED,
    ITEM_NOT_RECORDED /* the recording was cut before it got here */
};

enum item_state timeline_item_state(const struct timeline *timeline, size_t moment, size_t item);
size_t timeline_first_active(const struct timeline *timeline, size_t moment);
/* `number` is below the moment's active_count. */
size_t timeline_active_item(const struct timeline *timeline, size_t moment, size_t number);
/* The last moment up to `moment` at which it was active; or NO_MOMENT. */
size_t timeline_last_active(const struct timeline *timeline, size_t moment, size_t item);

/* Some neighbouring events of the recording. */
struct event_range {
    size_t first, end;
};

/* What the work-item did at that moment; empty if it was not active. */
struct event_range timeline_events(const struct timeline *timeline, size_t moment, size_t item);
size_t timeline_moment_of(const struct timeline *timeline, size_t event);
/* Its line, or for the setting of a parameter that of the function. */
struct place timeline_event_place(const struct timeline *timeline, size_t event);

enum stepping {
    STEP_INTO,    /* the next line, also in a function that is called */
    STEP_OVER,    /* the next line that is not in such a function */
    STEP_OUT,     /* the next line in the caller */
    STEP_BARRIER, /* the end of a phase, when all wait */
    STEP_END
};

enum direction { BACKWARDS = -1, FORWARDS = 1 };

/* With a work-item, the first three pass over the moments at which it is not active. Where nothing
 * fits, it goes as far as it can, so at either end it returns `from`. */
size_t timeline_step(const struct timeline *timeline, size_t from, enum stepping stepping,
                     enum direction direction, size_t item);

/* What lies between two barriers. There is one more than there are barriers. */
struct barrier_phase {
    size_t first_moment, last_moment;
    bool is_divergent; /* at its end, the work-items do not all wait at one barrier */
};

size_t timeline_phase_count(const struct timeline *timeline);
bool timeline_diverges(const struct timeline *timeline); /* in any phase */
struct barrier_phase timeline_phase(const struct timeline *timeline, size_t phase);

/* Work-items that end a phase in the same way. */
struct waiting_party {
    enum item_state state; /* waiting, finished or not recorded */
    struct place place;    /* of their barrier */
    size_t moment;         /* at which the first of them got there; or NO_MOMENT */
    size_t *items, item_count;
};

struct waiting_parties {
    struct waiting_party *items;
    size_t count;
};

struct waiting_parties timeline_waiting(struct pool *pool, const struct timeline *timeline,
                                        size_t phase);
/* "work-items 0 to 3 and 8 wait at the barrier on line 12" */
const char *timeline_party_text(struct pool *pool, const struct timeline *timeline,
                                const struct waiting_party *party);

#endif
