#include "engine/session/file_watch.h"

#include "base/file.h"
#include "core/datafile/data.h"

bool file_watch_look(struct file_watch *watch, const char *path, uint64_t stamp_when_read)
{
    struct pool scratch = {0};
    uint64_t stamp = file_stamp(data_file_path(&scratch, path));
    pool_free(&scratch);
    for (size_t i = 0; i < watch->count; i++) {
        if (str_equal(watch->files[i].path, path)) {
            bool changed = watch->files[i].stamp != stamp;
            watch->files[i].stamp = stamp;
            return changed;
        }
    }
    *POOL_APPEND(&watch->pool, watch->files, watch->count) =
        (struct watched_file){pool_text(&watch->pool, path), stamp};
    return stamp_when_read && stamp_when_read != stamp;
}

bool file_watch_look_at_inputs(struct file_watch *watch, const struct source *source,
                               const struct plan *plan)
{
    bool changed = false;
    for (size_t i = 0; source && i < source->file_count; i++)
        changed |= file_watch_look(watch, source->files[i].path, source->files[i].stamp);
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (plan->buffers[i].contents == CONTENTS_FILE)
            changed |= file_watch_look(watch, plan->buffers[i].data, 0);
        if (plan->buffers[i].reference)
            changed |= file_watch_look(watch, plan->buffers[i].reference, 0);
    }
    return changed;
}

void file_watch_free(struct file_watch *watch)
{
    pool_free(&watch->pool);
    *watch = (struct file_watch){0};
}
