/* An experiment that is open for editing: its history, its plan as it stands, its runs, and the
 * files that it watches. The screen draws this and changes it only through these functions. */
#ifndef CLEXPLORE_SESSION_SESSION_H
#define CLEXPLORE_SESSION_SESSION_H

#include "engine/jobs/checker.h"
#include "engine/jobs/comparison.h"
#include "engine/jobs/group_stepper.h"
#include "engine/jobs/sweep.h"

enum { WORKSPACE_UNDO_DEPTH = 200, WORKSPACE_TREND_LENGTH = 120, WORKSPACE_MARKED_STEPS = 32 };

struct history {
    struct experiment items[WORKSPACE_UNDO_DEPTH];
    size_t count;
};

struct watched_file {
    const char *path;
    uint64_t stamp;
};

/* A step's median in each of the latest runs of the same experiment. */
struct trend {
    uint64_t medians[WORKSPACE_TREND_LENGTH];
    size_t count;
};

/* The steps' times in one run, to compare later runs with. */
struct marks {
    struct mark {
        struct label step;
        struct timing_figures time;
    } items[WORKSPACE_MARKED_STEPS];
    size_t count;
};

struct workspace {
    /* For others to read. */
    struct experiment experiment;
    struct plan plan;
    struct findings findings; /* all that holds for the experiment as it stands, gravest first */
    struct runner *runner;    /* NULL until there is a device */
    struct checker *checker;  /* NULL unless this experiment was checked */
    struct comparison *comparison; /* likewise */
    struct sweep *sweep;           /* likewise */
    struct study *study;           /* likewise */
    struct marks latest, previous, pinned;
    struct trend trends[WORKSPACE_MARKED_STEPS]; /* of the first steps of the last run */
    size_t runs;                                 /* since the last change */
    bool is_live;
    bool is_stale;      /* the outcome is not that of the experiment and its files as they are */
    const char *notice; /* something that happened by itself; whoever shows it clears it */

    /* Its own. */
    struct inventory *inventory;
    struct run_options options;
    struct experiment saved;
    struct history undo, redo;
    struct findings reload_findings;
    struct pool watch_pool;
    struct watched_file *watched;
    size_t watched_count;
    bool file_changed, experiment_file_changed, wants_check;
    uint64_t seen_attempt;
    const struct compilation *seen_build;
    loop_callback *changed;
    void *context;
};

/* Takes over `experiment`. Nothing runs until it has a device. */
struct workspace *workspace_open(struct inventory *inventory, struct experiment *experiment,
                                 const struct run_options *options, loop_callback *changed,
                                 void *context);

/* NULL is allowed. */
void workspace_free(struct workspace *workspace);

/* Also runs it there. */
void workspace_use_device(struct workspace *workspace, const struct device *device);

/* Takes over `edited` as the next state. */
void workspace_commit(struct workspace *workspace, struct experiment *edited);

/* Each returns whether there was a state to go to. */
bool workspace_undo(struct workspace *workspace);
bool workspace_redo(struct workspace *workspace);

void workspace_run(struct workspace *workspace);
void workspace_rebuild(struct workspace *workspace);
void workspace_set_live(struct workspace *workspace, bool live);
void workspace_check(struct workspace *workspace);
void workspace_compare(struct workspace *workspace);

void workspace_sweep(struct workspace *workspace, const struct strings *over);
/* The study of that step, begun if there is none. Its buffers show until it ends, as it does with
 * any edit or run. NULL without a plan. */
struct study *workspace_study(struct workspace *workspace, size_t step);
/* Returns whether there was one. */
bool workspace_end_study(struct workspace *workspace);
void workspace_toggle_pin(struct workspace *workspace);

/* The step's time in the pinned run, or else before the last edit; NULL if there is neither. */
const struct timing_figures *workspace_baseline(const struct workspace *workspace,
                                                const struct plan_step *step);

/* Stops all work and live mode. Returns whether there was any. */
bool workspace_cancel(struct workspace *workspace);

/* What is under way, in words; NULL if nothing is. */
const char *workspace_activity(struct pool *pool, const struct workspace *workspace);

/* The newest buffers, which after an edit come before the checks and times; or NULL. */
const struct outcome *workspace_buffers(const struct workspace *workspace);
bool workspace_buffers_are_stale(const struct workspace *workspace);
bool workspace_is_edited(const struct workspace *workspace);
bool workspace_save(struct workspace *workspace, const char *path, struct findings *findings);

/* workspace_times.c */
void workspace_note_outcome(struct workspace *workspace);

/* workspace_watch.c */
void workspace_watch(void *workspace);
void workspace_on_files_changed(struct workspace *workspace);

#endif
