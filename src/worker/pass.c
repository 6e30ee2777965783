/* One pass through the plan's schedule. The launches of a loop are queued without waiting, as a
 * host program would queue them, unless the pass has to look at each. */
#include "worker/execution.h"

#include "core/plan/stop.h"

#include <stdio.h>

enum { LISTED_LAUNCHES = 2, MARKED_LAUNCHES = 4096 };

struct progress_so_far {
    int64_t began;
    int64_t outside_loops;            /* of the time since `began`: compiling, and plain steps */
    int64_t entered[MOST_LOOP_DEPTH]; /* when each loop under way ended its first round */
    uint64_t items;                   /* work-items */
};

static void swap_buffers(struct execution *execution, const struct plan_loop *loop)
{
    for (const struct swap *swap = loop->swaps; swap && swap < loop->swaps + loop->swap_count;
         swap++) {
        cl_mem first = execution->mems[swap->first];
        execution->mems[swap->first] = execution->mems[swap->second];
        execution->mems[swap->second] = first;
        for (size_t i = 0; i < execution->plan->buffer_count; i++) {
            size_t *holder = &execution->holders[i];
            if (*holder == swap->first || *holder == swap->second)
                *holder = swap->first + swap->second - *holder;
        }
    }
}

/* Oclgrind's reports name neither the round nor the buffer. So a line among them tells the round,
 * and which names the swapped buffers have now. */
static void mark_launch(const struct execution *execution)
{
    const struct walk *walk = &execution->walk;
    struct pool scratch = {0};
    uint64_t number = walk->at.launches - execution->plan->start.launches;
    if (execution->worker->device->type != DEVICE_SIMULATOR ||
        execution->plan->schedule_count < 2 || number > MARKED_LAUNCHES + 1)
        return;
    const char *holders = "";
    for (size_t i = 0; number <= MARKED_LAUNCHES && i < execution->plan->buffer_count; i++) {
        if (execution->holders[i] != i)
            holders = pool_format(&scratch, "%s%zu=%zu ", holders, i, execution->holders[i]);
    }
    if (number <= MARKED_LAUNCHES)
        holders = pool_format(&scratch, "%s@%zu,%zu", holders, walk->step,
                              (size_t)walk->launches[walk->step] - 1);
    fprintf(stderr, LAUNCH_MARK "%s\t%s\n", holders,
            number <= MARKED_LAUNCHES ? position_text(&scratch, execution->plan, &walk->at)
                                      : "a late round");
    pool_free(&scratch);
}

static bool must_wait(const struct execution *execution, const struct pass *pass)
{
    const struct walk *walk = &execution->walk;
    return !walk->launch->loop || pass->inspect || walk_is_at_stop(walk) ||
           (pass->commands && walk->launches[walk->step] == 1) ||
           (pass->times && execution->result.host_clock) ||
           execution->worker->device->type == DEVICE_SIMULATOR;
}

static bool launch_and_wait(struct execution *execution, struct pass *pass,
                            struct progress_so_far *so_far)
{
    const struct walk *walk = &execution->walk;
    struct command command;
    if (!batches_finish(execution, pass))
        return false;
    execution_note_position(execution, &walk->at);
    mark_launch(execution);
    int64_t began = clock_now();
    int64_t compiled = execution->compile_time;
    if (!recorder_before_launch(execution))
        return false;
    bool done = launch_current(execution, &command);
    recorder_after_launch(execution);
    so_far->outside_loops +=
        walk->launch->loop ? execution->compile_time - compiled : clock_now() - began;
    if (pass->times)
        pass->times[walk->step] += execution->settings->times_until_start
                                       ? command.start - command.queued
                                       : command.end - command.start;
    if (pass->commands) {
        struct command *whole = &pass->commands[walk->step];
        execution->result.host_clock |= command.by_host;
        if (!whole->call)
            *whole = command;
        whole->end = command.end;
    }
    return done && (!pass->inspect || pass->inspect(execution, pass->context));
}

static void report(struct execution *execution, struct pass *pass)
{
    worker_state_report(execution->worker, pass->phase, execution->walk.step, pass->fraction);
    execution->reported = clock_now();
    pass->is_hurried = pass->phase == PHASE_TIME && worker_state_is_hurried(execution->worker);
}

static bool launch(struct execution *execution, struct pass *pass, struct progress_so_far *so_far)
{
    const struct walk *walk = &execution->walk;
    struct worker_state *worker = execution->worker;
    if (pass->phase == PHASE_TIME && walk->step < execution->settings->setup_steps)
        return true;
    bool waits = must_wait(execution, pass);
    if ((walk->launches[walk->step] == 1 && pass->phase != PHASE_TIME) ||
        worker->progress.phase != pass->phase ||
        (waits && clock_now() - execution->reported > PROGRESS_INTERVAL))
        report(execution, pass);
    if (pass->commands)
        worker->call_log.purpose =
            walk->launches[walk->step] > LISTED_LAUNCHES ? PURPOSE_ROUNDS : PURPOSE_RUN;
    if (pass->work) {
        struct work *work = &pass->work[walk->step];
        *work = (struct work){work->launches + 1,
                              size_add(work->items, shape_count(&walk->launch->range.global)),
                              work->bytes + walk->launch->bytes, work->flops + walk->launch->flops,
                              walk->at.launches};
    }
    so_far->items = size_add(so_far->items, shape_count(&walk->launch->range.global));
    return waits ? launch_and_wait(execution, pass, so_far) : batches_add(execution, pass);
}

/* The innermost loop that has been under way for most of the time. */
static const struct plan_loop *slowest_loop(const struct execution *execution,
                                            const struct progress_so_far *so_far)
{
    const struct plan_loop *loop = execution->walk.loop;
    while (loop->outer &&
           (execution->walk.at.loops[loop->depth].number == 1 ||
            clock_now() - so_far->entered[loop->depth] < execution->settings->loop_timeout / 2))
        loop = plan_loop(execution->plan, loop->outer);
    return loop;
}

/* False if the loops have used up their time. */
static bool end_round(struct execution *execution, struct pass *pass,
                      struct progress_so_far *so_far)
{
    const struct walk *walk = &execution->walk;
    int64_t now = clock_now();
    swap_buffers(execution, walk->loop);
    if (walk->at.loops[walk->loop->depth].number == 1)
        so_far->entered[walk->loop->depth] = now;
    if (now - execution->reported > PROGRESS_INTERVAL)
        report(execution, pass);
    if (!execution->settings->loop_timeout ||
        now - so_far->began - so_far->outside_loops < execution->settings->loop_timeout)
        return !pass->is_hurried;
    pass->slow_loop = slowest_loop(execution, so_far);
    return false;
}

static enum pass_end follow_schedule(struct execution *execution, struct pass *pass)
{
    struct walk *walk = &execution->walk;
    uint64_t most_items = execution->settings->most_items;
    struct progress_so_far so_far = {.began = clock_now()};
    enum pass_end end = PASS_DONE;
    for (enum walk_event event; end == PASS_DONE && (event = walk_next(walk)) != WALK_END;) {
        if (event == WALK_ROUND_END)
            end = end_round(execution, pass, &so_far) ? PASS_DONE : PASS_CUT_SHORT;
        else if (event != WALK_LAUNCH)
            end = PASS_FAILED;
        else if ((pass->last_launch && walk->at.launches > pass->last_launch) ||
                 (pass->leaves_out_stop && walk_is_at_stop(walk)))
            break;
        else if (most_items && so_far.items >= most_items && walk->launch->loop &&
                 walk->launches[walk->step] > LISTED_LAUNCHES)
            end = PASS_CUT_SHORT;
        else
            end = launch(execution, pass, &so_far) ? PASS_DONE : PASS_FAILED;
    }
    return end;
}

enum pass_end pass_run(struct execution *execution, struct pass *pass)
{
    struct call_log *call_log = &execution->worker->call_log;
    enum purpose purpose = call_log->purpose;
    walk_free(&execution->walk);
    walk_start(&execution->walk, execution->plan, transfer_fetch, execution,
               &execution->result.findings);
    for (size_t i = 0; i < execution->plan->buffer_count; i++)
        execution->holders[i] = i;
    execution->fetched.count = 0;
    int64_t began = clock_now() - execution->compile_time;
    enum pass_end end = follow_schedule(execution, pass);
    if (!batches_finish(execution, pass))
        end = PASS_FAILED;
    pass->total = (uint64_t)(clock_now() - execution->compile_time - began);
    call_log->purpose = purpose;
    launch_forget_arguments(execution);
    if (end == PASS_DONE && !pass->last_launch &&
        !stop_was_reached(&execution->walk, &execution->result.findings))
        return PASS_FAILED;
    return end;
}

void pass_report_timeout(struct execution *execution, const struct pass *pass)
{
    const struct plan_loop *loop = pass->slow_loop;
    struct findings *findings = &execution->result.findings;
    struct pool *pool = &execution->scratch;
    const char *field = pool_format(pool, "%s.%s", loop->name, loop->times ? "times" : "while");
    findings_add(findings, "timeout-loop", SEVERITY_ERROR, (struct place){.field = field},
                 "the loop '%s' did not end within %g s, and was stopped in %s", loop->name,
                 (double)execution->settings->loop_timeout / SECOND,
                 position_text(pool, execution->plan, &execution->walk.at));
    if (loop->times)
        findings_fix(findings, "run fewer rounds, or raise --timeout");
    else
        findings_fix(findings,
                     "`%s` still held: check that the rounds make it false, or limit them with "
                     "`times`; if it is only slow, raise --timeout",
                     loop->condition);
}
