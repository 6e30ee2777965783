/* Finds the launch and the work-group that last wrote an element. It goes back through the launches
 * that can write the buffer. In each it first records the groups that the index suggests. Then it
 * halves the range on the device, or lets all groups run in the simulator. Whatever that points to
 * counts only if a recording of the group has the write. */
#ifndef CLEXPLORE_JOBS_WRITER_SEARCH_H
#define CLEXPLORE_JOBS_WRITER_SEARCH_H

#include "engine/jobs/launch_recorder.h"

/* An element, under the name that its buffer has when the run stops. */
struct wanted_cell {
    size_t buffer, index;
    enum stop_kind stop; /* STOP_AT_END for the result; else before or after `launch` */
    struct launch_id launch;
};

struct writer_search {
    struct launch_recorder *recorder;
    struct wanted_cell wanted;
    /* Gets the write among the events of `recorder->recorded`. If there is none, the search
     * finishes the job itself, with a finding that says why. */
    void (*found)(struct job *job, size_t event);

    /* Its own. */
    size_t memory; /* the buffer that began with the wanted one's memory */
    size_t buffer; /* the one that has it in the launch that is searched */
    const struct plan_step *step;
    size_t guesses[4], guess_count, guessed;
    size_t low, high;      /* while halving: the group is among these */
    struct outcome marked; /* the inputs, with another value in the element */
    unsigned char *final;  /* the element after all groups */
    size_t suspect;        /* the group that a simulation of all of them pointed to */
    bool has_halved, has_scanned, has_doubt;
};

/* Set the first three members. */
void writer_search_start(struct writer_search *search);
void writer_search_free(struct writer_search *search);

#endif
