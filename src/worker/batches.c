/* Launches that are queued without waiting. While the host waits for one batch, the device already
 * has the next, so it is never idle; and however long a loop is, only two batches are under way. */
#include "worker/execution.h"

#define BATCH_TIME (10 * MILLISECOND)

static bool settle(struct execution *execution, struct pass *pass, struct batch *batch)
{
    struct worker_state *worker = execution->worker;
    if (!batch->count)
        return true;
    execution_note_position(execution, &batch->first);
    cl_event last = batch->events[batch->count - 1];
    cl_int status = last ? CALL(worker, clWaitForEvents, (1, &last), "1, &event")
                         : CALL(worker, clFinish, (worker->queue), "queue");
    if (status == CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
        clGetEventInfo(last, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    uint64_t now = (uint64_t)(clock_now() - execution->origin);
    for (size_t i = 0; i < batch->count; i++) {
        if (pass->times && status == CL_SUCCESS)
            pass->times[batch->steps[i]] += execution_event_time(batch->events[i]);
        if (pass->commands)
            pass->commands[batch->steps[i]].end = now;
        if (batch->events[i])
            clReleaseEvent(batch->events[i]);
    }
    batch->count = 0;
    if (status != CL_SUCCESS && !execution->result.driver_failed)
        launch_report_stopped(execution, batch->steps[0], &batch->first, status);
    return status == CL_SUCCESS;
}

bool batches_add(struct execution *execution, struct pass *pass)
{
    struct batches *batches = &execution->batches;
    struct batch *batch = &batches->two[batches->filling];
    if (!batch->count) {
        batch->first = execution->walk.at;
        batch->first.is_vague = true;
    }
    if (!batch->count && !batches->two[!batches->filling].count)
        execution_note_position(execution, &batch->first);
    /* Events cost time, so a pass that needs no times has only one for each batch. */
    bool is_last = batch->count + 1 >= batches->size;
    cl_event *event = &batch->events[batch->count];
    *event = NULL;
    if (!launch_enqueue(execution, pass->times || is_last ? event : NULL))
        return false;
    batch->steps[batch->count++] = execution->walk.step;
    if (!is_last)
        return true;
    clFlush(execution->worker->queue);
    batches->filling = !batches->filling;
    bool done = settle(execution, pass, &batches->two[batches->filling]);
    int64_t now = clock_now();
    int64_t took = batches->settled ? now - batches->settled : BATCH_TIME;
    batches->settled = now;
    if (took < BATCH_TIME)
        batches->size = MIN(2 * batch->count, LARGEST_BATCH);
    else if (took > 4 * BATCH_TIME)
        batches->size = batch->count / 2;
    return done;
}

bool batches_finish(struct execution *execution, struct pass *pass)
{
    struct batches *batches = &execution->batches;
    bool done = settle(execution, pass, &batches->two[!batches->filling]);
    batches->settled = 0;
    return settle(execution, pass, &batches->two[batches->filling]) && done;
}
