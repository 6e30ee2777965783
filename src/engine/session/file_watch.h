/* Notices changed files by their stamps. Unlike inotify, stamps also work on network and shared
 * folders, and with editors that replace a file in steps. */
#ifndef CLEXPLORE_SESSION_FILE_WATCH_H
#define CLEXPLORE_SESSION_FILE_WATCH_H

#include "core/opencl/source.h"
#include "core/plan/plan.h"

/* A zeroed one is ready to use. */
struct file_watch {
    struct pool pool;
    struct watched_file {
        const char *path;
        uint64_t stamp;
    } * files;
    size_t count;
};

/* Whether it changed since the last look; at the first, since `stamp_when_read` unless that is 0.
 */
bool file_watch_look(struct file_watch *watch, const char *path, uint64_t stamp_when_read);

/* The same for all files of the source, which may be NULL, and for the plan's data files. */
bool file_watch_look_at_inputs(struct file_watch *watch, const struct source *source,
                               const struct plan *plan);
void file_watch_free(struct file_watch *watch);

#endif
