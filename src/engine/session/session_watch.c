/* Looks at the files' stamps many times a second. Unlike inotify this also works on network and
 * shared folders, and with editors that replace a file in several steps. */
#include "engine/session/session.h"

#include "base/file.h"

#define WATCH_INTERVAL (30 * MILLISECOND)
#define SETTLING_TIME (8 * MILLISECOND)

/* `stamp_when_read` counts only for a file that is not watched yet. */
static bool has_changed(struct workspace *workspace, const char *path, uint64_t stamp_when_read)
{
    uint64_t stamp = file_stamp(path);
    struct watched_file *file = NULL;
    for (size_t i = 0; i < workspace->watched_count; i++) {
        if (str_equal(workspace->watched[i].path, path))
            file = &workspace->watched[i];
    }
    if (!file) {
        file = POOL_APPEND(&workspace->watch_pool, workspace->watched, workspace->watched_count);
        *file = (struct watched_file){pool_text(&workspace->watch_pool, path),
                                      stamp_when_read ? stamp_when_read : stamp};
    }
    bool changed = file->stamp != stamp;
    file->stamp = stamp;
    return changed;
}

void workspace_watch(void *context)
{
    struct workspace *workspace = context;
    const struct source *source =
        workspace->runner ? &workspace->runner->source : &(struct source){0};
    bool changed =
        workspace->experiment.path && has_changed(workspace, workspace->experiment.path, 0);
    workspace->experiment_file_changed |= changed;
    for (size_t i = 0; i < source->file_count; i++)
        changed |= has_changed(workspace, source->files[i].path, source->files[i].stamp);
    for (size_t i = 0; i < workspace->plan.buffer_count; i++) {
        if (workspace->plan.buffers[i].contents == CONTENTS_FILE)
            changed |= has_changed(workspace, workspace->plan.buffers[i].data, 0);
    }
    /* An editor may still be writing, so it acts only once a look has found nothing new. */
    loop_after(workspace->inventory->loop, changed ? SETTLING_TIME : WATCH_INTERVAL,
               workspace_watch, workspace);
    if (changed)
        workspace->file_changed = true;
    else if (workspace->file_changed)
        workspace_on_files_changed(workspace);
}
