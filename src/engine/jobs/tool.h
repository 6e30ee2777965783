/* Runs another program, such as a disassembler, on some bytes, and keeps what it prints. */
#ifndef CLEXPLORE_JOBS_TOOL_H
#define CLEXPLORE_JOBS_TOOL_H

#include "engine/run/job.h"

struct tool {
    struct job job;
    const char *name;
    pid_t pid; /* 0 unless it runs */
    int input, printed, errors;

    /* Once it has finished. */
    const char *output; /* NULL if it failed */
    const char *why_not;
    bool is_missing;
};

/* `command` is split at blanks, and found on the PATH. The bytes are its stdin, a regular file. */
struct tool *tool_start(struct job_owner owner, const char *command, const void *bytes,
                        size_t size);

#endif
