/* Looks at the files' stamps many times a second. Unlike inotify this also works on network and
 * shared folders, and with editors that replace a file in several steps. */
#include "engine/session/session.h"

#include "base/file.h"

#define WATCH_INTERVAL (30 * MILLISECOND)
#define SETTLING_TIME (8 * MILLISECOND)

/* `stamp_when_read` counts only for a file that is not watched yet. */
static bool has_changed(struct session *session, const char *path, uint64_t stamp_when_read)
{
    uint64_t stamp = file_stamp(path);
    struct watched_file *file = NULL;
    for (size_t i = 0; i < session->watched_count; i++) {
        if (str_equal(session->watched[i].path, path))
            file = &session->watched[i];
    }
    if (!file) {
        file = POOL_APPEND(&session->watch_pool, session->watched, session->watched_count);
        *file = (struct watched_file){pool_text(&session->watch_pool, path),
                                      stamp_when_read ? stamp_when_read : stamp};
    }
    bool changed = file->stamp != stamp;
    file->stamp = stamp;
    return changed;
}

void session_watch(void *context)
{
    struct session *session = context;
    const struct source *source = session->runner ? &session->runner->source : &(struct source){0};
    bool changed = session->experiment.path && has_changed(session, session->experiment.path, 0);
    session->experiment_file_changed |= changed;
    for (size_t i = 0; i < source->file_count; i++)
        changed |= has_changed(session, source->files[i].path, source->files[i].stamp);
    for (size_t i = 0; i < session->plan.buffer_count; i++) {
        if (session->plan.buffers[i].contents == CONTENTS_FILE)
            changed |= has_changed(session, session->plan.buffers[i].data, 0);
    }
    /* An editor may still be writing, so it acts only once a look has found nothing new. */
    loop_after(session->inventory->loop, changed ? SETTLING_TIME : WATCH_INTERVAL, session_watch,
               session);
    if (changed)
        session->file_changed = true;
    else if (session->file_changed)
        session_on_files_changed(session);
}
