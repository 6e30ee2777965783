/* The unsaved text of a file, kept in the user's state folder while it is being typed: first the
 * whole text, and then each change as it is made. So not even SIGKILL loses a key. */
#ifndef CLEXPLORE_SESSION_JOURNAL_H
#define CLEXPLORE_SESSION_JOURNAL_H

#include "core/editing/text_buffer.h"

#define JOURNAL_PREFIX "clexplore-typed-"

struct journal_contents {
    const char *file;   /* that was being edited */
    const char *opened; /* the experiment or source that was open */
    uint64_t base;      /* a hash of the file's bytes before the edits */
    const char *text;
};

/* A zeroed one is not started. */
struct journal {
    char *path;
    int fd;
    size_t size;
};

/* Takes the place of what the journal held. Where the state folder cannot be written, it uses the
 * current one. Returns NULL, or else why it could not be written. */
const char *journal_start(struct journal *journal, const struct journal_contents *contents);
/* False if it is not started, is full or cannot be written. It must then be started again. */
bool journal_add(struct journal *journal, struct text_change change);
void journal_close(struct journal *journal, bool keeps_file);

/* False if it is no journal, or if a running clexplore still writes it. A change that was cut short
 * is left out. */
bool journal_read(struct pool *pool, const char *path, struct journal_contents *contents);

#endif
