/* One request as work-items over addresses: a box for each sector or bank that it touches. */
#ifndef CLEXPLORE_PROFILE_REQUEST_PICTURE_H
#define CLEXPLORE_PROFILE_REQUEST_PICTURE_H

#include "core/profile/profile.h"

struct picture_cell {
    size_t item;    /* the first that touches it, by its number in the group */
    unsigned count; /* of those that do; 0 for bytes that are moved but not used */
    bool must_wait; /* for another pass */
};

struct picture_box {
    const char *label; /* "out[64]", "bank 3" */
    struct picture_cell *cells;
    size_t cell_count;
};

struct request_picture {
    const char *title, *legend;
    struct picture_box *boxes;
    size_t box_count;
    int label_width, cell_width; /* that suit all boxes */
    size_t most_cells;
};

/* Of the access's worst request. */
struct request_picture request_picture_make(struct pool *pool, const struct profile *profile,
                                            const struct profile_step *step,
                                            const struct profile_access *access);
/* A box is drawn as " out[8] [ 0 1 · · ]". */
size_t request_picture_boxes_in_a_row(const struct request_picture *picture, int width);
/* "12", "12+" or "·" */
struct label picture_cell_text(const struct picture_cell *cell);

/* The one to draw first; NULL if the line has no access. */
const struct profile_access *profile_worst_access(const struct profile_line *line);

#endif
