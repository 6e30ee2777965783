/* Variables and memory at a moment of a timeline. Every value is one that the simulator saw in that
 * cell. Where work-items race, a cell shows what the latest access read or wrote, even if lockstep
 * would have given another value; after its last access before a barrier, what it really held. */
#ifndef CLEXPLORE_DEBUGGER_STATE_H
#define CLEXPLORE_DEBUGGER_STATE_H

#include "core/debugger/cell.h"
#include "core/debugger/timeline.h"

/* The private variables that a line of a function can name, in the order of their declaration. */
struct cells state_variables(struct pool *pool, const struct recording *recording,
                             uint32_t function, struct place place);
/* The regions that the work-items share: first the local ones, then the others. It leaves out those
 * that are no argument or variable of this kernel, unless the group uses them. */
struct cells state_memories(struct pool *pool, const struct timeline *timeline);

/* `item` matters only for a private cell. Takes a time linear in the cell's size. */
struct cell_value state_value(struct pool *pool, const struct timeline *timeline, size_t moment,
                              size_t item, struct cell cell);
/* Right after an event, in the simulator's order. Only for a cell inside a variable. */
struct cell_value state_value_after(struct pool *pool, const struct timeline *timeline,
                                    size_t event, struct cell cell);
/* As cell_text, but it fetches only what the text shows. */
const char *state_text(struct pool *pool, const struct timeline *timeline, size_t moment,
                       size_t item, struct cell cell);

/* The reads, or the writes, of a cell up to a moment. Reads of private cells are not kept. */
struct cell_accesses {
    size_t event;     /* the latest; or NO_EVENT */
    size_t item;      /* whose that is */
    size_t moment;    /* and when */
    size_t count_now; /* how many there are at the very moment that was asked for */
};

struct cell_use {
    struct cell_accesses reads, writes;
    size_t racing; /* one of those two events, if it is of this phase and races; or NO_EVENT */
};

struct cell_use state_use(const struct timeline *timeline, size_t moment, size_t item,
                          struct cell cell);

/* The write that gave a cell the value that it has at the moment; or NO_EVENT. */
size_t state_writer(const struct timeline *timeline, size_t moment, size_t item, struct cell cell);
/* The last write to any of its bytes in the simulator's order, before an event; or NO_EVENT. With
 * NO_EVENT for `before`, the last of all. */
size_t state_write_before(const struct timeline *timeline, size_t before, size_t item,
                          struct cell cell);

/* An access of another work-item to the same bytes, where one of the two writes, not both are
 * atomic, and no barrier with that memory's fence lies between them. NO_EVENT if there is none. */
size_t state_races_with(const struct timeline *timeline, size_t event);
/* Whether both write, and the same bytes. */
bool state_race_is_harmless(const struct timeline *timeline, size_t event);
/* Whether the event reads a variable or local memory, none of which was set. */
bool state_reads_unset(const struct timeline *timeline, size_t event);

/* "work-item 3 reads 7 from tile[3] on line 11", for a read or a write. */
const char *state_access_text(struct pool *pool, const struct timeline *timeline, size_t event);

#endif
