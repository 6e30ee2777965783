#include "core/debugger/breakpoint.h"

#include "core/debugger/condition.h"

#include <stdlib.h>

struct breakpoint *breakpoints_find(const struct breakpoints *list, struct place place)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].line == place.line && str_equal(list->items[i].file, place.file))
            return &list->items[i];
    }
    return NULL;
}

void breakpoints_set(struct breakpoints *list, struct place place, const char *condition)
{
    struct breakpoint *breakpoint = breakpoints_find(list, place);
    if (!breakpoint) {
        list->items = xrealloc(list->items, (list->count + 1) * sizeof *list->items);
        breakpoint = &list->items[list->count++];
        *breakpoint = (struct breakpoint){.line = place.line};
        text_replace(&breakpoint->file, place.file);
    }
    text_replace(&breakpoint->condition,
                 condition && *str_skip_blanks(condition) ? condition : NULL);
}

void breakpoints_remove(struct breakpoints *list, struct place place)
{
    struct breakpoint *breakpoint = breakpoints_find(list, place);
    if (!breakpoint)
        return;
    free(breakpoint->file);
    free(breakpoint->condition);
    ARRAY_REMOVE(list->items, list->count, (size_t)(breakpoint - list->items));
}

void breakpoints_free(struct breakpoints *list)
{
    for (size_t i = 0; i < list->count; i++) {
        free(list->items[i].file);
        free(list->items[i].condition);
    }
    free(list->items);
    *list = (struct breakpoints){0};
}

static const struct site *first_site_from(const struct recording *recording, struct place place)
{
    const struct site *best = NULL;
    for (size_t i = 0; i < recording->site_count; i++) {
        const struct site *site = &recording->sites[i];
        if (site->kind == EVENT_LINE && site->line >= place.line &&
            (!best || site->line < best->line) && str_equal(site->file, place.file))
            best = site;
    }
    return best;
}

unsigned breakpoint_line_with_code(const struct recording *recording, struct place place)
{
    const struct site *site = first_site_from(recording, place);
    return site ? site->line : 0;
}

bool breakpoint_check(const struct timeline *timeline, const struct plan *plan, struct place place,
                      const char *condition, struct expr_error *error)
{
    const struct recording *recording = timeline_recording(timeline);
    const struct site *site = first_site_from(recording, place);
    struct pool scratch = {0};
    bool is_valid =
        !*str_skip_blanks(condition) ||
        condition_compile(&scratch, timeline, plan, site ? site->function : recording->kernel,
                          place, condition, error);
    pool_free(&scratch);
    return is_valid;
}

/* A breakpoint's condition, compiled when it is first needed. */
struct armed {
    bool is_compiled;
    uint32_t function;
    struct condition *condition; /* NULL if it always holds */
};

/* The work-item to show, or ANY_ITEM if the condition holds for none. */
static size_t find_item(const struct timeline *timeline, struct condition *condition, size_t moment,
                        size_t preferred)
{
    if (preferred != ANY_ITEM && timeline_item_state(timeline, moment, preferred) == ITEM_ACTIVE &&
        (!condition || condition_holds(condition, moment, preferred)))
        return preferred;
    for (size_t i = 0, count = timeline_moment(timeline, moment).active_count; i < count; i++) {
        size_t item = timeline_active_item(timeline, moment, i);
        if (!condition || condition_holds(condition, moment, item))
            return item;
    }
    return ANY_ITEM;
}

struct breakpoint_hit breakpoints_run(const struct breakpoints *list,
                                      const struct timeline *timeline, const struct plan *plan,
                                      size_t from, enum direction direction, size_t preferred_item)
{
    struct pool scratch = {0};
    struct armed *all = pool_alloc(&scratch, list->count, sizeof *all);
    size_t end = timeline_step(timeline, from, STEP_END, direction, ANY_ITEM);
    struct breakpoint_hit hit = {false, list->count ? from : end, preferred_item};
    while (!hit.is_hit && hit.moment != end) {
        hit.moment = direction == FORWARDS ? hit.moment + 1 : hit.moment - 1;
        struct moment moment = timeline_moment(timeline, hit.moment);
        const struct breakpoint *breakpoint = breakpoints_find(list, moment.place);
        /* The rest of a line is no new visit, but it may set what a condition asks about. */
        if (!breakpoint || (moment.kind == MOMENT_RESUME && !breakpoint->condition))
            continue;
        struct armed *armed = &all[breakpoint - list->items];
        struct expr_error ignored;
        if (breakpoint->condition && (!armed->is_compiled || armed->function != moment.function))
            *armed =
                (struct armed){true, moment.function,
                               condition_compile(&scratch, timeline, plan, moment.function,
                                                 moment.place, breakpoint->condition, &ignored)};
        size_t item = find_item(timeline, armed->condition, hit.moment, preferred_item);
        if (item != ANY_ITEM)
            hit = (struct breakpoint_hit){true, hit.moment, item};
    }
    pool_free(&scratch);
    return hit;
}
