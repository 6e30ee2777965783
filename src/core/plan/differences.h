/* How a buffer differs from what was expected: by how much, where most, and in what pattern. */
#ifndef CLEXPLORE_PLAN_DIFFERENCES_H
#define CLEXPLORE_PLAN_DIFFERENCES_H

#include "core/plan/contents.h"

/* What is gathered about a part of a buffer. */
struct differences {
    size_t mismatches, first_mismatch;
    struct worst {
        size_t index, component;
        double absolute;
        bool is_mismatch;
    } worst;
    struct distance largest;
    bool not_wrapped, not_rounded, not_at_edge; /* some mismatch breaks that pattern */
};

/* Each is infinite where only one value is NaN or infinite. */
struct distance differences_at(const struct contents_view *view, size_t index, size_t component);

/* Adds what so many elements show. The elements must be added in their order, to a zeroed one. */
void differences_scan(struct differences *all, const struct contents_view *view, size_t first,
                      size_t count);
void differences_add(struct differences *all, const struct differences *later);

/* The pattern that holds for every mismatch, once all elements are added. */
enum difference_pattern differences_pattern(const struct differences *all,
                                            const struct contents_view *view);

#endif
