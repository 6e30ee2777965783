/* Edits that were unsaved when a signal ended the explorer. Each is kept in the user's state folder
 * as an ordinary experiment, whose first line names the file that was open. The editor's journals
 * lie beside them. */
#ifndef CLEXPLORE_SESSION_RESCUE_H
#define CLEXPLORE_SESSION_RESCUE_H

#include "core/experiment/experiment.h"
#include "engine/session/journal.h"

struct rescued {
    const char *path;   /* NULL if there is none */
    const char *origin; /* the experiment or source that was being edited; `path` if that is gone */
    bool origin_is_newer; /* and an experiment, so that saving the edits would undo its changes */
    struct journal_contents typed; /* if it is a journal, whose origin is its file; or else zeros */
};

/* Where the state folder cannot be written, it uses the current one. Gives the file's path. Returns
 * NULL, or else why it could not be written. */
const char *rescue_keep(struct pool *pool, const struct experiment *experiment, const char **path);

/* Experiments come before journals. With `opened`, it finds only a journal that belongs to that. */
struct rescued rescue_find_newest(struct pool *pool, const char *opened);

/* Gives the origin as it is now, and the edited experiment in its place. Both must be freed even
 * after a failure. */
bool rescue_restore(const struct rescued *rescued, struct experiment *original,
                    struct experiment *edited, struct findings *findings);

#endif
