/* The debugger of one experiment: it records the work-group that is asked for, builds its timeline,
 * and finds the spot to show. It is a job that is started once for each move to another group. */
#ifndef CLEXPLORE_JOBS_DEBUGGER_H
#define CLEXPLORE_JOBS_DEBUGGER_H

#include "core/debugger/locate.h"
#include "core/debugger/origin.h"
#include "engine/jobs/recording_job.h"

struct debugger {
    /* Its findings say why the latest move failed. What is below then stays as it was, as it does
     * while a move is under way, and after one was cancelled. */
    struct job job;
    const struct plan *plan; /* as on the user's device */
    bool is_missing;         /* Oclgrind or the recorder is not installed */

    /* NULL until a move has succeeded. They are replaced together, and `serial` then changes. The
     * job may go on after that, while it compares with the device. A caller may take both
     * when the job has finished, and leave NULL. */
    struct timeline *timeline;
    struct recorded *recorded; /* its findings are the mistakes in this group */
    uint64_t serial;           /* also changes when a move stays in the same timeline */
    struct launch_id launch;
    size_t group;
    struct debug_spot spot; /* where the move led; the caller may change it */
    /* What to know about this timeline: where the device's result differs, that a finding did not
     * show, and that the order between barriers is one of many. */
    struct findings notes;

    struct debugger_work *work; /* its own */
};

extern const struct job_type debugger_type;

/* `real` must have built the experiment, and is not used after this call. Nothing runs yet. */
struct debugger *debugger_open(struct job_owner owner, struct runner *real,
                               const struct experiment *experiment);

/* Each of these starts the job. A move under way gives way. */
void debugger_go_to_item(struct debugger *debugger, struct launch_id launch, const size_t id[3]);
/* `group` is a number in debugger_grid. It stays on the same line, if that group comes there. */
void debugger_go_to_group(struct debugger *debugger, struct launch_id launch, size_t group);
/* The last write of an element of the result; with `launch`, the last up to that launch's end. */
void debugger_go_to_cell(struct debugger *debugger, size_t buffer, size_t index,
                         const struct launch_id *launch);
/* Of a run, a check or `recorded`. It is copied. */
void debugger_go_to_finding(struct debugger *debugger, const struct finding *finding);
/* The write in an earlier launch that gave a WHY_INPUT of this timeline. */
void debugger_follow(struct debugger *debugger, const struct why *why);
/* The same, for an element as it was before any launch. */
void debugger_go_to_input(struct debugger *debugger, struct launch_id launch, size_t buffer,
                          size_t index);

bool debugger_can_show(const struct finding *finding);
/* Whether an earlier launch may have written it. */
bool debugger_can_follow(const struct debugger *debugger, const struct why *why);
/* As why_origin_text, but it knows the inputs: "from the fill i * 2", "from an earlier launch". */
const char *debugger_origin_text(struct pool *pool, const struct debugger *debugger,
                                 const struct why *why);
/* The work-groups of the recorded launch. */
struct shape debugger_grid(const struct debugger *debugger);

#endif
