/* Runs a program, and writes its chosen launches into a folder as experiments. Each source is built
 * once more, since only a compiler can tell the names and types of a kernel's arguments. */
#ifndef CLEXPLORE_CAPTURE_CAPTURE_H
#define CLEXPLORE_CAPTURE_CAPTURE_H

#include "engine/capture/host_run.h"
#include "engine/run/runner.h"

#define CAPTURE_DISK_LIMIT (1024 * MEBIBYTE)

/* What became of a launch. With neither text, it was not chosen. */
struct captured_launch {
    const char *file; /* in the folder */
    const char *why_not_kept;
};

struct captured_program;

struct capture_job {
    struct job job;
    const char *folder;
    struct host_run *run;
    struct captured_launch *launches; /* beside those of the run's log */

    struct captured_program *programs;
    size_t program_count, programs_done;
    struct runner *runner;
};

/* Makes the folder. False, with a finding, unless it is new or empty. */
bool capture_prepare_folder(const char *folder, struct findings *findings);
struct capture_job *capture_start(struct job_owner owner, const char *folder,
                                  const struct host_run_options *options);

/* Whether the program died in that launch. */
bool capture_died_in(const struct capture_job *capture, const struct host_launch *launch);

#endif
