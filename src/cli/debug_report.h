/* The reports of `clexplore debug`: one work-item's events, and the tree of why a cell has its
 * value. */
#ifndef CLEXPLORE_CLI_DEBUG_REPORT_H
#define CLEXPLORE_CLI_DEBUG_REPORT_H

#include "cli/console.h"
#include "engine/jobs/debugger.h"

/* A timeline that was taken from the debugger, so that the debugger can move on. */
struct debug_subject {
    struct timeline *timeline;
    struct recorded *recorded;
    struct launch_id launch;
    size_t item;
    const struct plan *plan;
    const struct source *source;
};

/* A number, a pointer's text, or a flat list of them with null for what is not set. NULL if the
 * cell has no value at all. */
json_t *debug_value_json(struct pool *pool, const struct recording *recording,
                         struct cell_value value);
/* Adds `name`, and where they apply `index` and `part`. */
void debug_add_cell_json(struct pool *pool, json_t *object, const struct recording *recording,
                         struct cell cell);
json_t *debug_item_json(const struct timeline *timeline, size_t item);
/* Without its indent; "" if it is not known. */
const char *debug_line_text(struct pool *pool, const struct source *source, struct place place);
/* "'relax'", or "launch 3 of 'relax'" */
const char *debug_launch_text(struct pool *pool, const struct plan *plan, struct launch_id launch);

void debug_print_events(const struct debug_subject *subject);
/* Prints the object with its events, and releases it. */
void debug_print_json(struct console *console, const struct debug_subject *subject, json_t *root);

struct why_node;

/* Starts at the subject's `spot`, and moves the debugger for what earlier launches wrote. */
struct why_node *debug_why_grow(struct console *console, struct debugger *debugger,
                                const struct debug_subject *subject, struct debug_spot spot);
void debug_why_print(const struct why_node *root);
/* The tree must have been grown with --json. Call it once: it hands over the tree's JSON. */
json_t *debug_why_json(struct why_node *root);

#endif
