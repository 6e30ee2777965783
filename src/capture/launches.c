/* Numbers each launch, decides whether it is kept, and times some. */
#include "capture/layer.h"

/* Learning when a launch ends costs about a microsecond, which would show on short kernels. So
 * after the first launches, only some of theirs are followed, and only a few of any are timed. */
enum { ALWAYS_FOLLOWED = 2000, SHORT_KERNEL_NS = 50000 };
enum { ALWAYS_TIMED = 8, NS_BETWEEN_TIMED = 100000000, SHORT_CLOCK_STEP = 61 };
enum { LAUNCHES_BETWEEN_READS = 256 }; /* of times, for programs that seldom wait */
enum { LONG_KERNEL_NS = 20000000 };    /* timing is too cheap to show on these */

/* A first launch that fails leaves room for one more: programs try again with other sizes. */
enum claim { CLAIM_FREE, CLAIM_TAKEN, CLAIM_FREE_AGAIN, CLAIM_FINAL };

struct request {
    cl_command_queue queue;
    cl_kernel kernel;
    bool is_task;
    cl_uint rank;
    const size_t *offset, *global, *local;
};

static inline cl_int enqueue_on(cl_command_queue queue, const struct request *it, WAITS)
{
    return it->is_task
               ? next.clEnqueueTask(queue, it->kernel, wait_count, wait_list, event)
               : next.clEnqueueNDRangeKernel(queue, it->kernel, it->rank, it->offset, it->global,
                                             it->local, wait_count, wait_list, event);
}

static inline cl_int enqueue(const struct request *it, struct object *queue, WAITS)
{
    if (!queue || !queue->queue.uses_twin)
        return enqueue_on(it->queue, it, wait_count, wait_list, event);
    pthread_rwlock_t *order = twin_hold_off(queue);
    cl_int status = enqueue_on(it->queue, it, wait_count, wait_list, event);
    if (order)
        pthread_rwlock_unlock(order);
    return status;
}

static bool is_empty(const struct request *request)
{
    for (cl_uint i = 0; request->global && i < request->rank && i < 3; i++) {
        if (!request->global[i])
            return true;
    }
    return false;
}

static bool is_chosen(const struct request *request, const struct kernel_facts *kernel,
                      uint64_t number)
{
    if (!shared_log->keeps_launches || (shared_log->name_count && !kernel->choice))
        return false;
    if (!shared_log->range_count) {
        _Atomic uint32_t *claim = &shared_log->kernels[kernel->entry - 1].claim;
        uint32_t seen = *claim;
        return (seen == CLAIM_FREE || seen == CLAIM_FREE_AGAIN) && !is_empty(request) &&
               atomic_compare_exchange_strong(claim, &seen, seen + 1);
    }
    if (kernel->choice)
        number = ++shared_log->named_launches[kernel->choice - 1];
    for (uint32_t i = 0; i < shared_log->range_count; i++) {
        if (number >= shared_log->ranges[i][0] && number <= shared_log->ranges[i][1])
            return true;
    }
    return false;
}

/* Without the slowest launch: there are few samples, and the first one is often far too long. */
static bool takes_little_time(const struct logged_kernel *kernel)
{
    uint64_t timed = kernel->timed;
    return timed && kernel->total_ns - kernel->max_ns < (timed - 1) * SHORT_KERNEL_NS;
}

/* One for all kernels, so that many kernels cost no more than one. */
static _Atomic uint64_t last_timed;

static bool is_due_for_timing(const struct logged_kernel *kernel, bool may_read_clock)
{
    return kernel->samples < ALWAYS_TIMED || kernel->min_ns >= LONG_KERNEL_NS ||
           (may_read_clock && log_clock() - last_timed >= NS_BETWEEN_TIMED);
}

/* The oldest launches keep their entries, since a crash is in one of those. Starting again at the
 * front when all have finished keeps the pages that are touched few. */
static struct running_launch *note_running(const struct logged_launch *launch,
                                           const struct kernel_facts *kernel)
{
    static _Atomic uint32_t latest;
    uint32_t index = latest;
    if (shared_log->running[index].is_taken)
        index = (index + 1) % LOG_RUNNING;
    else if (!shared_log->running[0].is_taken)
        index = 0;
    struct running_launch *running = &shared_log->running[index];
    latest = index;
    if (running->is_taken || atomic_exchange(&running->is_taken, 1))
        return NULL;
    size_t size = arguments_join(kernel, running->arguments, sizeof running->arguments);
    running->size = size <= sizeof running->arguments ? (uint32_t)size : UINT32_MAX;
    running->launch = *launch;
    running->untracked = shared_log->untracked;
    return running;
}

static void CL_CALLBACK note_finished(cl_event event, cl_int state, void *context)
{
    struct running_launch *running = context;
    (void)event;
    (void)state;
    shared_log->last_finished = running->launch.number;
    running->is_taken = 0;
}

static void CL_CALLBACK note_number_finished(cl_event event, cl_int state, void *number)
{
    (void)event;
    (void)state;
    shared_log->last_finished = (uintptr_t)number;
}

static void describe(struct logged_launch *launch, const struct request *request)
{
    launch->process = log_process;
    launch->rank = request->global && request->rank <= 3 ? request->rank : 0;
    launch->has_local = request->local != NULL;
    for (uint32_t i = 0; i < launch->rank; i++) {
        launch->global[i] = request->global[i];
        launch->local[i] = request->local ? request->local[i] : 0;
        launch->offset[i] = request->offset ? request->offset[i] : 0;
    }
}

struct numbered_launch {
    const struct kernel_facts *facts;
    uint64_t number;
    uint64_t earlier; /* launches of its kernel */
    uint64_t chosen;  /* its number among the chosen ones; or 0 */
    bool is_short;
};

/* Lists, keeps or times the launch. Not inlined: the driver's work empties the nearest caches, so
 * the usual launch pays for each line of our code that it runs through. */
__attribute__((noinline)) static cl_int follow_launch(const struct request *request,
                                                      struct object *queue,
                                                      const struct numbered_launch *it, WAITS)
{
    struct logged_kernel *kernel = &shared_log->kernels[it->facts->entry - 1];
    uint64_t number = it->number;
    bool can_crash_us = queue && queue->queue.is_cpu;
    bool is_kept = it->chosen && it->chosen <= LOG_CHOSEN;
    struct logged_launch unlisted;
    struct logged_launch *launch = number <= LOG_LAUNCHES ? &shared_log->launches[number - 1]
                                   : is_kept ? &shared_log->launches[LOG_LAUNCHES + it->chosen - 1]
                                             : &unlisted;
    *launch = (struct logged_launch){number, it->facts->entry, queue ? queue->queue.device : 0};
    describe(launch, request);
    if (!it->earlier)
        kernel->first_launch = number;

    cl_event ready = NULL;
    struct snapshot *snapshot =
        is_kept ? snapshot_begin(request->queue, it->facts, launch, wait_count, wait_list, &ready)
                : NULL;
    bool is_short = it->is_short && !is_kept;
    struct running_launch *running =
        can_crash_us && !is_short ? note_running(launch, it->facts) : NULL;
    bool is_milestone = can_crash_us && !running && number % LOG_MILESTONE == 0;
    if (can_crash_us && !running)
        atomic_store_explicit(&shared_log->untracked, number, memory_order_relaxed);
    bool is_due =
        queue &&
        (is_kept || is_due_for_timing(kernel, !is_short || it->earlier % SHORT_CLOCK_STEP == 0));
    cl_command_queue twin =
        is_due && queue->queue.uses_twin ? twin_enter(request->queue, &queue->queue) : NULL;
    bool is_timed = twin || (is_due && queue->queue.has_times);
    cl_event own_event = NULL;
    cl_event *programs_event = event;
    if (twin || (!event && (snapshot || running || is_milestone || is_timed)))
        event = &own_event;
    if (snapshot) {
        wait_count = 1;
        wait_list = &ready;
    }
    cl_int status = launch->status = twin ? enqueue_on(twin, request, wait_count, wait_list, event)
                                          : enqueue(request, queue, wait_count, wait_list, event);
    cl_event launched = status == CL_SUCCESS && event ? *event : NULL;
    if (launched && is_timed) {
        kernel->samples++;
        last_timed = log_clock();
        timer_add(launched, kernel, launch == &unlisted ? NULL : launch);
    }
    if (running &&
        (!launched || next.clSetEventCallback(launched, CL_COMPLETE, note_finished, running)))
        running->is_taken = 0;
    if (launched && is_milestone) // NOLINTNEXTLINE(performance-no-int-to-ptr)
        next.clSetEventCallback(launched, CL_COMPLETE, note_number_finished,
                                (void *)(uintptr_t)number);
    /* After the callbacks: Oclgrind runs a launch in clFlush, and calls none that is set later. */
    if (twin)
        twin_leave(request->queue, &queue->queue, launched, programs_event);
    if (twin && launched && programs_event)
        twin_disguise(*programs_event, launched);
    if (snapshot)
        snapshot_end(snapshot, launched && programs_event ? *programs_event : launched);
    if (it->chosen && status != CL_SUCCESS)
        atomic_compare_exchange_strong(&kernel->claim, &(uint32_t){CLAIM_TAKEN}, CLAIM_FREE_AGAIN);
    if (launched && own_event)
        next.clReleaseEvent(own_event);
    if (is_timed || number % LAUNCHES_BETWEEN_READS == 0)
        timers_read(is_kept ? TIMERS_ALL : TIMERS_OLDEST);
    return status;
}

__attribute__((always_inline)) static inline cl_int launch_kernel(const struct request *request,
                                                                  WAITS)
{
    const struct object *object = object_find(request->kernel, OBJECT_KERNEL);
    struct object *queue = object_find(request->queue, OBJECT_QUEUE);
    if (!object || !object->kernel.entry)
        return enqueue(request, queue, wait_count, wait_list, event);
    const struct kernel_facts *facts = &object->kernel;
    struct logged_kernel *kernel = &shared_log->kernels[facts->entry - 1];
    uint64_t number = ++shared_log->launch_count;
    uint64_t earlier = kernel->launches++;
    uint64_t chosen = is_chosen(request, facts, number) ? ++shared_log->chosen_count : 0;
    bool is_short = number > ALWAYS_FOLLOWED && takes_little_time(kernel);
    if (!is_short || chosen || number <= LOG_LAUNCHES || number % LOG_MILESTONE == 0 ||
        is_due_for_timing(kernel, earlier % SHORT_CLOCK_STEP == 0))
        return follow_launch(request, queue,
                             &(struct numbered_launch){facts, number, earlier, chosen, is_short},
                             wait_count, wait_list, event);
    /* The way of nearly all launches in a long loop. */
    if (queue && queue->queue.is_cpu)
        atomic_store_explicit(&shared_log->untracked, number, memory_order_relaxed);
    return enqueue(request, queue, wait_count, wait_list, event);
}

static cl_int CL_API_CALL enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                                        const size_t *offset, const size_t *global,
                                        const size_t *local, WAITS)
{
    return launch_kernel(&(struct request){queue, kernel, false, rank, offset, global, local},
                         wait_count, wait_list, event);
}

static cl_int CL_API_CALL enqueue_task(cl_command_queue queue, cl_kernel kernel, WAITS)
{
    static const size_t one = 1;
    return launch_kernel(&(struct request){queue, kernel, true, 1, NULL, &one, &one}, wait_count,
                         wait_list, event);
}

static cl_int CL_API_CALL finish(cl_command_queue queue)
{
    uint64_t latest = shared_log->launch_count;
    cl_int status = next.clFinish(queue);
    atomic_store_explicit(&shared_log->last_finished, latest, memory_order_relaxed);
    timers_read(TIMERS_ALL);
    return status;
}

static cl_int CL_API_CALL read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking,
                                      size_t offset, size_t size, void *host, WAITS)
{
    uint64_t latest = shared_log->launch_count;
    cl_int status = next.clEnqueueReadBuffer(queue, buffer, blocking, offset, size, host,
                                             wait_count, wait_list, event);
    if (blocking && status == CL_SUCCESS)
        shared_log->last_finished = latest;
    return status;
}

void launches_install(cl_icd_dispatch *table)
{
    table->clFinish = finish;
    table->clEnqueueReadBuffer = read_buffer;
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;
}
