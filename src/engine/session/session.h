/* An experiment that is open for editing: its history, its plan as it stands, its runs, and the
 * files that it watches. The screen draws this and changes it only through these functions. */
#ifndef CLEXPLORE_SESSION_SESSION_H
#define CLEXPLORE_SESSION_SESSION_H

#include "engine/jobs/checker.h"
#include "engine/jobs/comparison.h"
#include "engine/jobs/group_stepper.h"
#include "engine/jobs/sweep.h"

enum { SESSION_UNDO_DEPTH = 200, SESSION_TREND_LENGTH = 120, SESSION_MARKED_STEPS = 32 };

struct history {
    struct experiment items[SESSION_UNDO_DEPTH];
    size_t count;
};

struct watched_file {
    const char *path;
    uint64_t stamp;
};

/* A step's median in each of the latest runs of the same experiment. */
struct trend {
    uint64_t medians[SESSION_TREND_LENGTH];
    size_t count;
};

/* The steps' times in one run, to compare later runs with. */
struct marks {
    struct mark {
        struct label step;
        struct timing_figures time;
    } items[SESSION_MARKED_STEPS];
    size_t count;
};

struct session {
    /* For others to read. */
    struct experiment experiment;
    struct plan plan;
    struct findings findings; /* all that holds for the experiment as it stands, gravest first */
    struct runner *runner;    /* NULL until there is a device */
    struct checker *checker;  /* NULL unless this experiment was checked */
    struct comparison *comparison; /* likewise */
    struct sweep *sweep;           /* likewise */
    struct group_stepper *stepper; /* likewise */
    struct marks latest, previous, pinned;
    struct trend trends[SESSION_MARKED_STEPS]; /* of the first steps of the last run */
    size_t runs;                               /* since the last change */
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
struct session *session_open(struct inventory *inventory, struct experiment *experiment,
                             const struct run_options *options, loop_callback *changed,
                             void *context);

/* NULL is allowed. */
void session_free(struct session *session);

/* Also runs it there. */
void session_use_device(struct session *session, const struct device *device);

/* Takes over `edited` as the next state. */
void session_commit(struct session *session, struct experiment *edited);

/* Each returns whether there was a state to go to. */
bool session_undo(struct session *session);
bool session_redo(struct session *session);

void session_run(struct session *session);
void session_rebuild(struct session *session);
void session_set_live(struct session *session, bool live);
void session_check(struct session *session);
void session_compare(struct session *session);

void session_sweep(struct session *session, const struct strings *over);
/* The study of that step, begun if there is none. Its buffers show until it ends, as it does with
 * any edit or run. NULL without a plan. */
struct group_stepper *session_group_stepper(struct session *session, size_t step);
/* Returns whether there was one. */
bool session_end_group_stepper(struct session *session);
void session_toggle_pin(struct session *session);

/* The step's time in the pinned run, or else before the last edit; NULL if there is neither. */
const struct timing_figures *session_baseline(const struct session *session,
                                              const struct plan_step *step);

/* Stops all work and live mode. Returns whether there was any. */
bool session_cancel(struct session *session);

/* What is under way, in words; NULL if nothing is. */
const char *session_activity(struct pool *pool, const struct session *session);

/* The newest buffers, which after an edit come before the checks and times; or NULL. */
const struct outcome *session_buffers(const struct session *session);
bool session_buffers_are_stale(const struct session *session);
bool session_is_edited(const struct session *session);
bool session_save(struct session *session, const char *path, struct findings *findings);

/* session_times.c */
void session_note_outcome(struct session *session);

/* session_watch.c */
void session_watch(void *session);
void session_on_files_changed(struct session *session);

#endif
