/* A place in a run that can be found again in another recording, even after an edit. */
#ifndef CLEXPLORE_DEBUG_BOOKMARK_H
#define CLEXPLORE_DEBUG_BOOKMARK_H

#include "engine/jobs/debugger.h"

struct bookmark {
    struct launch_id launch;
    size_t id[3];  /* the work-item's global id */
    uint64_t file; /* a hash of its path */
    unsigned line; /* 0 for no bookmark */
    uint64_t path; /* a hash of the calls and the loops' rounds around it */
    size_t moment; /* in the timeline in which it was made */
};

struct bookmark bookmark_make(const struct debugger *debugger, size_t moment, size_t item);
void bookmark_follow_edit(struct bookmark *bookmark, const struct source_file *old,
                          const struct source_file *new);
/* On its line or the next that runs, in the same rounds if possible; or NO_MOMENT. */
size_t bookmark_find(const struct bookmark *bookmark, const struct timeline *timeline);

/* The number that a line has once the text was edited. */
unsigned line_after_edit(const char *old_text, const char *new_text, unsigned line);

#endif
