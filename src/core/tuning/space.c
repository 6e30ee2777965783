#include "core/tuning/space.h"

#include <string.h>

enum { STEPS_AT_ONCE = 20000, MOST_STEPS = 10000000, DRAWS_FOR_AN_AXIS = 8 };

struct rule {
    const struct constraint *constraint;
    bool was_asked, has_held;
};

struct rule_list {
    struct rule *items;
    size_t count;
};

bool space_open(struct space *space, const struct clauses *constraints,
                const struct constraint_names *names, struct findings *findings)
{
    *space = (struct space){.axes = names->axes};
    space->rules = pool_alloc(&space->pool, names->axes->count, sizeof *space->rules);
    space->cursor = pool_alloc(&space->pool, names->axes->count, sizeof *space->cursor);
    for (size_t i = 0; i < constraints->count; i++) {
        const struct constraint *constraint =
            constraint_compile(&space->pool, &constraints->items[i], names, findings);
        if (!constraint)
            return false;
        struct rule_list *rules = &space->rules[constraint_last_axis(constraint)];
        POOL_APPEND(&space->pool, rules->items, rules->count)->constraint = constraint;
    }
    return true;
}

void space_free(struct space *space)
{
    pool_free(&space->pool);
}

static bool keeps_rules_of(const struct space *space, size_t axis, const coordinate *point,
                           struct findings *findings)
{
    for (size_t i = 0; i < space->rules[axis].count; i++) {
        struct rule *rule = &space->rules[axis].items[i];
        rule->was_asked = true;
        if (!constraint_holds(rule->constraint, point, findings))
            return false;
        rule->has_held = true;
    }
    return true;
}

/* The listing never got past the constraint that was asked and never held. */
static void report_empty(const struct space *space, struct findings *findings)
{
    for (size_t a = 0; a < space->axes->count; a++) {
        for (size_t i = 0; i < space->rules[a].count; i++) {
            const struct rule *rule = &space->rules[a].items[i];
            const struct clause *clause = constraint_clause(rule->constraint);
            if (rule->was_asked && !rule->has_held)
                findings_input_error(findings, "input-sweep-no-variants", clause->place,
                                     "no variant is left after the constraint %s", clause->text);
        }
    }
}

/* Moves the cursor to the next value that does not share its start. False after the last. */
static bool step_aside(struct space *space)
{
    while (++space->cursor[space->depth] == space->axes->items[space->depth].values.count) {
        space->cursor[space->depth] = 0;
        if (!space->depth)
            return false;
        space->depth--;
    }
    return true;
}

/* A constraint is asked as soon as its keys have values, so all that follows from a bad start is
 * left out at once. */
bool space_list_more(struct space *space, struct findings *findings)
{
    size_t known = findings->count;
    for (size_t end = space->steps + STEPS_AT_ONCE; space->steps < end; space->steps++) {
        bool is_allowed = keeps_rules_of(space, space->depth, space->cursor, findings);
        if (findings->count > known)
            return false;
        if (is_allowed && space->depth + 1 < space->axes->count) {
            space->depth++;
            continue;
        }
        if (is_allowed && space->count == SPACE_MOST_POINTS)
            return false;
        if (is_allowed)
            *POOL_APPEND(&space->pool, space->points, space->count) =
                pool_copy(&space->pool, space->cursor, space->axes->count, sizeof(coordinate));
        if (!step_aside(space)) {
            space->is_whole = true;
            if (!space->count)
                report_empty(space, findings);
            return false;
        }
    }
    return space->steps < MOST_STEPS;
}

bool space_allows(const struct space *space, const coordinate *point)
{
    for (size_t a = 0; a < space->axes->count; a++) {
        if (!keeps_rules_of(space, a, point, NULL))
            return false;
    }
    return true;
}

size_t space_find(const struct space *space, const coordinate *point)
{
    for (size_t low = 0, high = space->count; low < high;) {
        size_t middle = (low + high) / 2;
        size_t a = 0;
        while (a < space->axes->count && space->points[middle][a] == point[a])
            a++;
        if (a == space->axes->count)
            return middle;
        if (space->points[middle][a] < point[a])
            low = middle + 1;
        else
            high = middle;
    }
    return space->count;
}

size_t space_chance(uint64_t *seed, size_t limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U; /* Knuth's constants */
    return (size_t)((*seed >> 32) * limit >> 32);
}

bool space_draw(const struct space *space, uint64_t *seed, coordinate *point)
{
    if (space->is_whole) {
        memcpy(point, space->points[space_chance(seed, space->count)],
               space->axes->count * sizeof *point);
        return true;
    }
    for (size_t a = 0, draws = 0; a < space->axes->count;) {
        point[a] = (coordinate)space_chance(seed, space->axes->items[a].values.count);
        if (keeps_rules_of(space, a, point, NULL)) {
            a++;
            draws = 0;
        } else if (++draws == DRAWS_FOR_AN_AXIS) {
            return false;
        }
    }
    return true;
}
