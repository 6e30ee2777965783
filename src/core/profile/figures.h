/* The counts as people and scripts read them. The pane, the command and its JSON share these. */
#ifndef CLEXPLORE_PROFILE_FIGURES_H
#define CLEXPLORE_PROFILE_FIGURES_H

#include "base/units.h"
#include "core/profile/profile.h"

enum figure {
    FIGURE_EXECUTIONS,
    FIGURE_ACTIVE,
    FIGURE_OPERATIONS,
    FIGURE_INTEGER_OPERATIONS, /* these four are in the order of enum number_class */
    FIGURE_HALF_OPERATIONS,
    FIGURE_FLOAT_OPERATIONS,
    FIGURE_DOUBLE_OPERATIONS,
    FIGURE_GLOBAL_REQUESTS,
    FIGURE_SECTORS,
    FIGURE_FEWEST_SECTORS,
    FIGURE_SECTOR_RATIO,
    FIGURE_LOCAL_REQUESTS,
    FIGURE_PASSES,
    FIGURE_BANK_CONFLICTS,
    FIGURE_ATOMIC_REQUESTS,
    FIGURE_BARRIERS,
    FIGURE_COUNT
};

enum { SHORT_FIGURE_WIDTH = 5 };

struct figure_info {
    const char *heading; /* of its column in a table of lines */
    const char *name;    /* of its row in a table of totals; NULL if it is not one */
};

extern const struct figure_info figure_table[FIGURE_COUNT];
extern const char *const number_class_names[CLASS_COUNT];
extern const char *const access_kind_names[ACCESS_KIND_COUNT];
extern const char *const operation_names[OPERATION_COUNT]; /* NULL for those that do not count */

double figure_value(enum figure figure, const struct profile_counts *counts, struct gpu_model gpu);
/* Whether it has a row in the table of totals: not if it is 0 in all steps. */
bool figure_is_among_totals(enum figure figure, const struct profile *profile);
/* "61,440", "50%" or "4.0×". A short one has the form "61.4k", and is empty for 0. */
struct label figure_text(enum figure figure, double value, bool is_short);
/* "8.0× fewer", "12% more"; empty if they are equal. */
struct label figure_change_text(enum figure figure, double value, double before);

/* "Simulated counts, scaled from 12 of 240 work-groups of 16×16" */
const char *profile_basis_text(struct pool *pool, const struct profile_step *step);
/* "128 float fma, 512 integer add"; empty without any. */
const char *profile_operations_text(struct pool *pool, const struct profile_counts *counts);
/* "the write of 'out'" */
const char *profile_access_name(struct pool *pool, const struct profile_access *access);
/* "128 requests, 2048 sectors (fewest possible: 512)" */
const char *profile_access_text(struct pool *pool, const struct profile_access *access);
/* The figures that differ, as in "sectors 2048 → 512"; empty if none does. */
const char *profile_changes_text(struct pool *pool, const struct profile_counts *counts,
                                 const struct profile_counts *before, struct gpu_model gpu);

#endif
