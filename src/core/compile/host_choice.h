/* Which of a host program's strings make the kernel source. */
#ifndef CLEXPLORE_COMPILE_HOST_CHOICE_H
#define CLEXPLORE_COMPILE_HOST_CHOICE_H

#include "core/clc/host_strings.h"
#include "core/experiment/experiment.h"

struct host_file {
    struct pool *pool; /* for what is needed only while the file is read */
    const char *path, *text;
    struct host_strings strings;
    size_t *line_starts;
    size_t line_count;
    const struct host_string **chosen; /* in the order in which the compiler gets them */
    size_t chosen_count;
};

/* host_file_close frees what the pool does not. `path` and `text` are not copied. */
struct host_file host_file_open(struct pool *pool, const char *path, const char *text);
void host_file_close(struct host_file *file);
struct place host_file_place(const struct host_file *file, size_t offset);

/* Chooses the strings that the experiment's `string` key names. Without that: all with a kernel
 * that can share a program, and those that define what they use. False after an error. */
bool host_choose(struct host_file *file, const struct experiment *experiment,
                 struct findings *findings);

#endif
