#include "core/plan/stop.h"

#include <string.h>

#define FORESIGHT_TIME SECOND

bool stop_parse_launch(const char *text, struct stop_request *request, struct findings *findings)
{
    struct pool scratch = {0};
    const char *sign = strrchr(text, '=');
    const char *digits = sign ? sign + 1 : text;
    struct number number;
    bool is_good = number_parse(str_trim(&scratch, digits, strlen(digits)), &number) &&
                   number.kind == NUMBER_INTEGER && number.integer > 0;
    *request = (struct stop_request){
        STOP_AFTER_LAUNCH,
        label_format("%s", str_trim(&scratch, text, sign ? (size_t)(sign - text) : 0)),
        is_good ? number.bits : 0};
    pool_free(&scratch);
    return is_good ||
           findings_input_error(
               findings, "input-bad-launch", NOWHERE,
               "--launch takes a launch's number, from 1 on, such as 3 or STEP=3, not '%s'", text);
}

static size_t find_step(const struct plan *plan, const char *name, const char *option,
                        struct findings *findings)
{
    struct strings names = {0};
    for (size_t i = 0; i < plan->step_count; i++)
        strings_add(&findings->pool, &names, plan_step_name(&plan->steps[i]));
    size_t index = *name ? strings_find(&names, name) : 0;
    if (index == names.count) {
        findings_input_error(findings, "input-unknown-step", NOWHERE,
                             "%s: there is no step named '%s'", option, name);
        findings_suggest(findings, strings_suggest(&findings->pool, &names, name));
    }
    return index;
}

bool stop_apply(struct plan *plan, const struct stop_request *request, const char *option,
                struct findings *findings)
{
    size_t step = find_step(plan, request->step.text, option, findings);
    if (step == plan->step_count)
        return false;
    plan->stop = (struct stop){request->kind, step, request->number};
    if (!plan->loop_count && request->kind != STOP_AFTER_ROUND) {
        if (step + 1 < plan->step_count && request->kind == STOP_AFTER_LAUNCH)
            findings_add(findings, "launch-later-steps-left-out", SEVERITY_NOTE, NOWHERE,
                         "the steps after '%s' are left out", plan_step_name(&plan->steps[step]));
        plan->schedule_count = plan->step_count = step + 1;
    }
    for (size_t i = 0; i < plan->buffer_count; i++) {
        for (size_t c = 0; c < plan->buffers[i].type.component_count; c++)
            plan->buffers[i].expects[c].text = NULL;
    }
    plan_lay_out(plan);
    return true;
}

bool stop_keep_launch(struct plan *plan, const struct position *position)
{
    if (position->item >= plan->schedule_count ||
        plan->schedule[position->item].kind != ITEM_STEP ||
        plan->schedule[position->item].index != plan->stop.step)
        return false;
    struct findings ignored = {0};
    struct walk walk;
    walk_start(&walk, plan, NULL, NULL, &ignored);
    walk.at = *position;
    walk.at.is_passed = false;
    bool is_there = walk_next(&walk) != WALK_FAILED;
    if (is_there)
        walk_keep_launch(&walk, plan);
    walk_free(&walk);
    findings_free(&ignored);
    return is_there;
}

bool stop_foresee_launch(struct plan *plan, struct findings *findings)
{
    struct walk walk;
    walk_start(&walk, plan, NULL, NULL, findings);
    walk.assumes_while = true;
    int64_t deadline = clock_now() + FORESIGHT_TIME;
    enum walk_event event;
    do
        event = walk_next(&walk);
    while (event < WALK_END && clock_now() < deadline);
    if (walk.has_reached_stop)
        walk_keep_launch(&walk, plan);
    else if (event == WALK_END)
        stop_was_reached(&walk, findings);
    else if (event != WALK_FAILED)
        findings_input_error(findings, "input-launch-not-reached", NOWHERE,
                             "too many rounds come before launch %s of '%s'",
                             units_count(plan->stop.number).text,
                             plan_step_name(&plan->steps[plan->stop.step]));
    bool is_found = walk.has_reached_stop;
    walk_free(&walk);
    return is_found;
}

bool stop_was_reached(const struct walk *walk, struct findings *findings)
{
    const struct stop *stop = &walk->plan->stop;
    if (walk->has_reached_stop || stop->kind == STOP_AT_END || stop->kind == STOP_AFTER_ROUND)
        return true;
    uint64_t launches = walk->launches[stop->step];
    return findings_input_error(findings, "input-launch-not-reached", NOWHERE,
                                "'%s' has no launch %s: it is launched %s time%s",
                                plan_step_name(&walk->plan->steps[stop->step]),
                                units_count(stop->number).text, units_count(launches).text,
                                plural(launches));
}
