/* Work-groups and work-items: their ids, and plans that run only some groups. */
#ifndef CLEXPLORE_PLAN_GROUPS_H
#define CLEXPLORE_PLAN_GROUPS_H

#include "base/finding.h"
#include "core/plan/plan.h"

/* An element's owner is the number of the work-group that wrote it plus 1, or one of these. */
#define OWNER_NONE UINT32_C(0)
#define OWNER_SEVERAL UINT32_MAX

/* How many groups there are along each axis; a group that is cut short counts. */
struct shape groups_grid(const struct shape *global, const struct shape *local);
size_t groups_number(const struct shape *grid, const size_t id[3]);
void groups_id(const struct shape *grid, size_t number, size_t id[3]);
/* "3", or "(3, 1)" */
struct label groups_id_text(const struct shape *grid, size_t number);

/* Likewise for any id. */
struct label groups_item_text(unsigned rank, const size_t id[3]);

/* Takes the longest run of groups from `*first` on that one launch covers, and gives its range. */
struct ndrange groups_take_box(const struct ndrange *whole, size_t *first, size_t *count);

enum group_scope { GROUPS_AS_USUAL, GROUPS_ALONE, GROUPS_UP_TO, GROUPS_EACH };

struct group_request {
    enum group_scope scope;
    struct label step; /* empty for the first */
    size_t id[3];      /* of a group; with GROUPS_EACH it does not count */
    unsigned rank;     /* how many of those were given */
};

/* Reads [STEP=]X[,Y[,Z]]. */
bool groups_parse_request(const char *text, struct group_request *request,
                          struct findings *findings);
/* Applies to the launch that the plan stops after. A plan without such a stop gets one, after the
 * first launch of the requested step. */
bool groups_narrow(struct plan *plan, const struct group_request *request,
                   struct findings *findings);

/* NULL unless the plan finds writers and the buffer can have any. */
const uint32_t *groups_writers(const struct plan *plan, const struct plan_buffer *buffer,
                               const char *memory);

#endif
