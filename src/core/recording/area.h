/* The part of a run's shared memory that a recording is written into while the kernel runs. What is
 * there stays usable if the worker dies. It has a head, the tables and then the events. The values
 * that do not fit into an event grow towards them from the end. */
#ifndef CLEXPLORE_RECORDING_AREA_H
#define CLEXPLORE_RECORDING_AREA_H

#include "core/recording/events.h"

enum { RECORDING_MOST_FAULTS = 1024 };

struct recording_head {
    size_t tables_size; /* 0 if the recorder saw no launch */
    size_t event_count, group_count, fault_count;
    size_t watched_writer;
    enum recording_end end;
    struct recorded_group groups[RECORDING_MOST_GROUPS];
    struct recorded_fault faults[RECORDING_MOST_FAULTS];
};

static inline size_t recording_events_at(size_t tables_size)
{
    return size_round_up(sizeof(struct recording_head) + tables_size, sizeof(struct event));
}

#endif
