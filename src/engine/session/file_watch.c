#include "engine/session/file_watch.h"

#include "base/file.h"

struct watched_file {
    const char *path;
    uint64_t stamp;
};

bool file_watch_has_changed(struct file_watch *watch, const char *path, uint64_t stamp_when_read)
{
    uint64_t stamp = file_stamp(path);
    struct watched_file *file = NULL;
    for (size_t i = 0; i < watch->count; i++) {
        if (str_equal(watch->files[i].path, path))
            file = &watch->files[i];
    }
    if (!file) {
        file = POOL_APPEND(&watch->pool, watch->files, watch->count);
        *file = (struct watched_file){pool_text(&watch->pool, path),
                                      stamp_when_read ? stamp_when_read : stamp};
    }
    bool changed = file->stamp != stamp;
    file->stamp = stamp;
    return changed;
}

void file_watch_free(struct file_watch *watch)
{
    pool_free(&watch->pool);
    *watch = (struct file_watch){0};
}
