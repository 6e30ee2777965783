#include "core/resolve/rounds.h"

#include "core/plan/walk.h"
#include "core/resolve/launch_check.h"

/* The screen waits for this after each edit. */
enum { MOST_EVENTS = 2000 };
#define MOST_TIME (100 * MILLISECOND)

/* Warnings come from the first launch only, or each round would repeat them. */
static bool check_launch(struct resolver *resolver, const struct walk *walk)
{
    struct findings *findings = resolver->findings;
    struct findings found = {0};
    struct plan_step launch = *walk->launch;
    struct step_facts facts = resolver->steps[walk->step];
    facts.step = &launch;
    resolver->findings = &found;
    launch_check_range(resolver, &facts);
    resolver->findings = findings;
    for (struct finding *finding = found.items; finding && finding < found.items + found.count;
         finding++) {
        if (finding->severity != SEVERITY_ERROR && walk->launches[walk->step] > 1)
            continue;
        finding->message = pool_format(&found.pool, "%s%s", finding->message,
                                       position_clause(&found.pool, walk->plan, &walk->at));
        findings_copy_one(findings, finding);
    }
    bool is_good = !findings_first_error(&found);
    findings_free(&found);
    return is_good;
}

void rounds_check(struct resolver *resolver)
{
    if (!resolver->plan->loop_count)
        return;
    struct walk walk;
    walk_start(&walk, resolver->plan, NULL, NULL, resolver->findings);
    int64_t deadline = clock_now() + MOST_TIME;
    for (size_t events = 0; events < MOST_EVENTS && (events < 2 || clock_now() < deadline);
         events++) {
        enum walk_event event = walk_next(&walk);
        if (event == WALK_LAUNCH && walk.launches[walk.step] == 1)
            walk_keep_launch(&walk, resolver->plan);
        if (event >= WALK_END || (event == WALK_LAUNCH && plan_step_range_varies(walk.launch) &&
                                  !check_launch(resolver, &walk)))
            break;
    }
    walk_free(&walk);
}
