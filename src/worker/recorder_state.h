/* The state of the recorder's sink, for recorder.c, recorder_events.c and recorder_faults.c. */
#ifndef CLEXPLORE_WORKER_RECORDER_STATE_H
#define CLEXPLORE_WORKER_RECORDER_STATE_H

#include "core/protocol/recording_wire.h"
#include "core/recording/group_races.h"
#include "core/recording/lost_values.h"
#include "recorder/sink.h"
#include "worker/execution.h"

#include <pthread.h>

struct recorder {
    struct recorder_sink sink;
    struct recorder_sink **plugin_sink;
    struct execution *execution;
    const struct recorder_order *order;
    char *area;
    struct recording_head *head;
    struct event *events;
    char *data; /* the lowest value that did not fit into its event */
    pthread_mutex_t lock;
    enum recording_end early_end; /* RECORDING_COMPLETE while it goes on */
    bool has_lost_events;
    int64_t began, reported;

    /* The launch under way. */
    size_t step, launch;
    const struct plan_step *launched;
    struct recording tables;
    uint32_t *global_regions, *local_regions; /* by those numbers, plus 1 */
    struct group_races *races;                /* beside the regions; NULL if not looked for */
    size_t groups_begun, groups_ended;
};

struct sink_group {
    struct recorder *recorder;
    struct recorded_group group;
    struct recorded_group *kept; /* in the head, if its events are recorded */
    int64_t *rounds;             /* for each work-item and loop */
    struct lost_values *arrays;  /* beside the regions; NULL if not looked for */
};

/* recorder_events.c */
void recorder_write_tables(struct recorder *recorder);
void recorder_add_event(struct recorder *recorder, struct event event, const void *value);
void recorder_on_event(struct sink_group *group, unsigned item, uint32_t site, int64_t offset,
                       const void *value, size_t size);

/* recorder_faults.c */
void recorder_prepare_races(struct recorder *recorder);
void recorder_free_races(struct recorder *recorder);
void recorder_prepare_lost_values(struct sink_group *group);
void recorder_finish_lost_values(struct sink_group *group);
/* Only for an access inside its region. */
void recorder_check_access(struct sink_group *group, const struct event *event,
                           const struct sink_access *access);
void recorder_check_operation(struct sink_group *group, unsigned item, uint32_t site,
                              const void *left, const void *right);
void recorder_check_image(struct sink_group *group, unsigned item, uint32_t site,
                          const struct image_use *use);

#endif
