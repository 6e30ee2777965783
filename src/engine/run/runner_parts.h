/* What the files of the runner share. */
#ifndef CLEXPLORE_RUN_RUNNER_PARTS_H
#define CLEXPLORE_RUN_RUNNER_PARTS_H

#include "core/diagnose/diagnose.h"
#include "engine/run/runner.h"

/* runner.c */
void runner_send(struct runner *runner, enum message_type type, struct wire *request, int fd);
void runner_finish(struct runner *runner);

/* runner_build.c. Each goes on to runner_launch, or finishes. */
void runner_build(struct runner *runner);
void runner_on_built(struct runner *runner, struct wire *reply);
void compilation_free(struct compilation *compilation);

/* runner_death.c */
void runner_explain_death(struct runner *runner, const struct death *death);

/* runner_run.c */
void runner_launch(struct runner *runner);
void runner_on_result(struct runner *runner, struct wire *reply);
void runner_on_run_death(struct runner *runner, const struct death *death);
void runner_forget_growths(struct runner *runner);
void runner_forget_files(struct runner *runner);
const char *stage_name(enum phase phase);

#endif
