/* The errors and warnings that the editor shows: those of the last run while the text is saved, and
 * otherwise those of a build of the unsaved text, which starts at a pause in typing. */
#ifndef CLEXPLORE_EDITOR_BUILD_MARKS_H
#define CLEXPLORE_EDITOR_BUILD_MARKS_H

#include "engine/session/document.h"
#include "engine/session/draft_build.h"
#include "ui/shell/pane.h"

struct build_marks {
    /* For others to read. Those in the document have its own path as their file. */
    struct findings findings;
    bool is_current; /* they are about the text as it is */

    /* Its own. */
    struct pane *pane;
    const struct document *document;
    struct draft_build *build;
    uint64_t seen_version, building_version;
    size_t seen_line, seen_line_count;
    bool is_pausing, is_building;
};

void build_marks_start(struct build_marks *marks, struct pane *pane,
                       const struct document *document);
/* Ends its worker too. A zeroed one is allowed. */
void build_marks_stop(struct build_marks *marks);

/* After each key: the marks move with their lines. */
void build_marks_follow(struct build_marks *marks);
/* After anything has happened. */
void build_marks_update(struct build_marks *marks);

#endif
