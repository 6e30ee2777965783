/* The state of the Profile pane. profile.c changes it, and profile_draw.c shows it. */
#ifndef CLEXPLORE_PANES_PROFILE_VIEW_H
#define CLEXPLORE_PANES_PROFILE_VIEW_H

#include "engine/jobs/profiler.h"
#include "ui/widgets/widgets.h"

enum profile_page { PAGE_SOURCE, PAGE_ADVICE, PAGE_TOTALS, PAGE_REQUEST };

/* Several may be the same profile. */
enum kept_profile { KEPT_SHOWN, KEPT_BEFORE_EDIT, KEPT_PINNED, KEPT_OTHER_VARIANT, KEPT_COUNT };

struct profile_view {
    struct pane pane;
    struct gpu_model gpu;
    struct profile *kept[KEPT_COUNT]; /* each may be NULL */
    bool is_open;
    bool has_job;    /* at the last update; so if it is gone, there was an edit */
    bool is_taken;   /* that job's result */
    bool is_stale;   /* the shown profile is from before an edit */
    bool awaits_pin; /* the pinned run is the latest, and has no profile yet */
    bool was_pinned;

    struct profile_variant {
        struct label name;
        struct experiment experiment;
    } variants[2]; /* the shown one, and the other */
    bool compares_variants, shows_variant;

    enum profile_page page;
    size_t step;
    size_t file;                 /* among the shown profile's */
    size_t access;               /* of the line, on PAGE_REQUEST */
    struct scroller source_rows; /* while another page uses the pane's rows */

    /* From the layout. */
    struct rect header, counts, details, picture, totals;
    struct entry_list entries;
};

/* These give NULL if there is none. */
const struct profile_step *profile_view_step(const struct profile_view *view);
const struct profile_line *profile_view_line(const struct profile_view *view);
/* The findings of PAGE_ADVICE, by their place in its list. */
const struct finding *profile_view_finding(const struct profile_view *view, size_t index);

void profile_view_layout(void *state);
void profile_view_draw(const void *state, struct panel *panel);

#endif
