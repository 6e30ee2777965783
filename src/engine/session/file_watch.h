/* Tells whether files have changed, by their stamps. Unlike inotify this also works on network
 * and shared folders, and with editors that replace a file in several steps. */
#ifndef CLEXPLORE_SESSION_FILE_WATCH_H
#define CLEXPLORE_SESSION_FILE_WATCH_H

#include "base/str.h"

/* A zeroed one is empty. */
struct file_watch {
    struct pool pool;
    struct watched_file *files;
    size_t count;
};

/* Since the last call for this file. At the first, since `stamp_when_read` if that is not 0. */
bool file_watch_has_changed(struct file_watch *watch, const char *path, uint64_t stamp_when_read);
void file_watch_free(struct file_watch *watch);

#endif
