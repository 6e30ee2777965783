/* Bounds checks on CPU devices. Each buffer lies between two large ranges of forbidden pages,
 * and the driver uses it in place. An access outside it faults; the handler notes it, opens that
 * page and lets the kernel go on. A buffer cannot touch both ranges unless it fills whole pages,
 * so there may be two passes: one with the ends flush, and one with the starts. */
#include "worker/execution.h"

#include "base/parallel.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <ucontext.h>
#include <unistd.h>

enum { MOST_OPENED_PAGES = 8192, SLACK_PATTERN = 0xa5 };
enum side { BEFORE, AFTER, SIDE_COUNT };

/* Distances are in bytes from the buffer's nearer end; the first byte outside is at 1. */
struct hits {
    atomic_llong nearest, farthest;
    atomic_bool is_read, is_written;
};

struct region {
    char *base; /* of the whole reservation; NULL for a buffer that is not guarded */
    size_t size;
    char *start;
    size_t bytes;
    int slack_filling;
    struct hits hits[SIDE_COUNT];
};

/* A signal handler takes no arguments of ours. */
static struct {
    struct region *regions;
    const size_t *holders; /* as in struct execution */
    size_t count;
    size_t page_size;
    atomic_size_t opened;
    char *pages[MOST_OPENED_PAGES];
    uint32_t request;
    atomic_flag dying;
} watch = {.dying = ATOMIC_FLAG_INIT};

static struct region *region_at(const char *address)
{
    for (size_t i = 0; i < watch.count; i++) {
        if ((uintptr_t)address - (uintptr_t)watch.regions[i].base < watch.regions[i].size)
            return &watch.regions[i];
    }
    return NULL;
}

static enum side note_hit(struct region *region, const char *address, bool is_read, bool is_written)
{
    enum side side = address < region->start ? BEFORE : AFTER;
    struct hits *hits = &region->hits[side];
    long long distance =
        side == BEFORE ? region->start - address : address - (region->start + region->bytes) + 1;
    for (long long seen = hits->nearest;
         (!seen || distance < seen) &&
         !atomic_compare_exchange_weak(&hits->nearest, &seen, distance);)
        continue;
    for (long long seen = hits->farthest;
         distance > seen && !atomic_compare_exchange_weak(&hits->farthest, &seen, distance);)
        continue;
    if (is_read)
        hits->is_read = true;
    if (is_written)
        hits->is_written = true;
    return side;
}

static struct out_of_bounds out_of_bounds_of(struct region *region, enum side side)
{
    struct hits *hits = &region->hits[side];
    int64_t last = (int64_t)region->bytes - 1;
    return (struct out_of_bounds){.buffer = watch.holders[region - watch.regions],
                                  .nearest = side == BEFORE ? -hits->nearest : last + hits->nearest,
                                  .farthest =
                                      side == BEFORE ? -hits->farthest : last + hits->farthest,
                                  .is_read = hits->is_read,
                                  .is_written = hits->is_written};
}

static void attribute_fault(struct fault *fault, struct region *region, enum side side)
{
    struct out_of_bounds access = out_of_bounds_of(region, side);
    *fault = (struct fault){fault->signal,  false,           fault->address, (int64_t)access.buffer,
                            access.nearest, access.farthest, access.is_read, access.is_written};
}

static void die_of(struct fault fault)
{
    struct {
        struct message_header header;
        struct fault fault;
    } message = {{CHANNEL_VERSION, MESSAGE_FAULT, watch.request, sizeof fault}, fault};
    while (atomic_flag_test_and_set(&watch.dying))
        pause();
    _exit(write(CHANNEL_WORKER_FD, &message, sizeof message) < 0 ? 1 : 128 + (int)fault.signal);
}

/* It has no stack of its own on purpose. After a stack overflow it cannot run, so a death by
 * SIGSEGV without a report is how clexplore knows one. */
static void on_fault(int number, siginfo_t *info, void *context)
{
#if defined(__x86_64__) || defined(__i386__)
    bool is_written = ((const ucontext_t *)context)->uc_mcontext.gregs[REG_ERR] & 2;
    bool is_read = !is_written;
#else
    bool is_written = false;
    bool is_read = false;
    (void)context;
#endif
    char *address = info->si_addr;
    bool is_misaligned = number == SIGBUS || info->si_code == SI_KERNEL;
    struct fault fault = {number, is_misaligned, (uintptr_t)address, -1, 0, 0, is_read, is_written};
    struct region *region = region_at(address);
    if (region) {
        enum side side = note_hit(region, address, is_read, is_written);
        char *page = address - (uintptr_t)address % watch.page_size;
        size_t slot = watch.opened++;
        if (slot < MOST_OPENED_PAGES &&
            mprotect(page, watch.page_size, PROT_READ | PROT_WRITE) == 0) {
            watch.pages[slot] = page;
            return;
        }
        attribute_fault(&fault, region, side);
    }
    /* A crash that follows an out-of-bounds access is most likely its consequence. */
    for (size_t i = 0; fault.buffer < 0 && i < watch.count * SIDE_COUNT; i++) {
        if (watch.regions[i / SIDE_COUNT].hits[i % SIDE_COUNT].nearest)
            attribute_fault(&fault, &watch.regions[i / SIDE_COUNT], i % SIDE_COUNT);
    }
    die_of(fault);
}

void guard_report_faults(const struct worker_state *worker)
{
    struct sigaction action = {.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO};
    watch.request = worker->request;
    sigaction(SIGSEGV, &action, NULL);
    sigaction(SIGBUS, &action, NULL);
}

/* All margins together take a small part of the address space: the driver needs the rest. */
static size_t widest_margin(void)
{
    struct rlimit limit = {.rlim_cur = RLIM_INFINITY};
    getrlimit(RLIMIT_AS, &limit);
    uint64_t space = MIN(limit.rlim_cur, UINT64_C(1) << 47);
    return MAX((size_t)MIN(space / 8 / (2 * watch.count), SIZE_MAX), watch.page_size);
}

/* Reserves enough on each side for any 32-bit index, or as much as the system gives. The buffer
 * lies as late in its pages as `alignment` allows. */
static bool place_region(struct region *region, const struct plan_buffer *buffer, size_t alignment)
{
    size_t pages = size_round_up(plan_buffer_bytes(buffer), watch.page_size);
    size_t margin = sizeof(size_t) > 4
                        ? size_multiply((size_t)UINT32_MAX + 1, MIN(buffer->type.size, 16))
                        : MEBIBYTE;
    for (margin = MIN(margin, widest_margin()); margin >= watch.page_size; margin /= 16) {
        margin = size_round_up(margin, watch.page_size);
        char *base = mmap(NULL, pages + 2 * margin, PROT_NONE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (base == MAP_FAILED)
            continue;
        region->base = base;
        region->size = pages + 2 * margin;
        region->bytes = plan_buffer_bytes(buffer);
        region->start = base + margin + (pages - size_round_up(region->bytes, alignment));
        madvise(base + margin, pages, MADV_HUGEPAGE);
        return mprotect(base + margin, pages, PROT_READ | PROT_WRITE) == 0;
    }
    return false;
}

static size_t slack_after(const struct region *region)
{
    uintptr_t end = (uintptr_t)region->start + region->bytes;
    return size_round_up(end, watch.page_size) - end;
}

static void note_changes(struct region *region, const char *bytes, size_t size, int untouched)
{
    for (size_t i = 0; i < size; i++) {
        if ((unsigned char)bytes[i] != untouched)
            note_hit(region, bytes + i, false, true);
    }
}

/* Both passes may see the same end of a buffer overrun, each in part. */
static void add_out_of_bounds(struct result *result, struct out_of_bounds access, uint64_t launch)
{
    for (size_t i = 0; i < result->out_of_bounds_count; i++) {
        struct out_of_bounds *known = &result->out_of_bounds[i];
        if (known->position.launches != launch || known->buffer != access.buffer ||
            (known->nearest < 0) != (access.nearest < 0))
            continue;
        if (llabs(access.nearest) < llabs(known->nearest))
            known->nearest = access.nearest;
        if (llabs(access.farthest) > llabs(known->farthest))
            known->farthest = access.farthest;
        known->is_read |= access.is_read;
        known->is_written |= access.is_written;
        return;
    }
    *POOL_APPEND(&result->pool, result->out_of_bounds, result->out_of_bounds_count) = access;
}

/* Only the first access to a page faults. What else was written shows in the page itself. */
static bool collect_out_of_bounds(struct execution *execution, void *context)
{
    (void)context;
    for (size_t i = 0; i < MIN(watch.opened, MOST_OPENED_PAGES); i++)
        note_changes(region_at(watch.pages[i]), watch.pages[i], watch.page_size, 0);
    for (size_t i = 0; i < watch.count; i++) {
        struct region *region = &watch.regions[i];
        if (region->base)
            note_changes(region, region->start + region->bytes, slack_after(region),
                         region->slack_filling);
        for (enum side side = 0; side < SIDE_COUNT; side++) {
            if (region->hits[side].nearest)
                add_out_of_bounds(&execution->result, out_of_bounds_of(region, side),
                                  execution->walk.at.launches);
        }
    }
    return true;
}

static bool is_guarded(const struct plan_buffer *buffer)
{
    return plan_buffer_on_device(buffer) && !argument_is_image(buffer->kind);
}

static bool create_guarded(struct execution *execution, size_t index, size_t alignment)
{
    const struct plan_buffer *buffer = &execution->plan->buffers[index];
    struct region *region = &watch.regions[index];
    char *before = execution->memory + buffer->before_at;
    if (!is_guarded(buffer))
        return !plan_buffer_on_device(buffer) ||
               transfer_create(execution, index, CL_MEM_COPY_HOST_PTR, before);
    if (!place_region(region, buffer, alignment))
        return execution_check(execution, CL_OUT_OF_HOST_MEMORY, "mmap", buffer->name);
    if (!plan_buffer_starts_as_zeros(buffer))
        parallel_copy(region->start, before, region->bytes);
    /* With the starts flush, the other pass has watched the ends; zeros do less harm as indices. */
    region->slack_filling = alignment == watch.page_size ? 0 : SLACK_PATTERN;
    memset(region->start + region->bytes, region->slack_filling, slack_after(region));
    return transfer_create(execution, index, CL_MEM_USE_HOST_PTR, region->start);
}

static bool guarded_pass(struct execution *execution, size_t alignment)
{
    watch.regions =
        pool_alloc(&execution->scratch, execution->plan->buffer_count, sizeof *watch.regions);
    watch.holders = execution->holders;
    watch.count = execution->plan->buffer_count;
    watch.opened = 0;
    bool done = true;
    for (size_t i = 0; done && i < watch.count; i++)
        done = create_guarded(execution, i, alignment);
    done = done && guarded_pass_run(execution, &(struct inspection){collect_out_of_bounds});
    execution_release_buffers(execution);
    for (; watch.count > 0; watch.count--) {
        const struct region *region = &watch.regions[watch.count - 1];
        if (region->base)
            munmap(region->base, region->size);
    }
    return done;
}

bool guard_pages(struct execution *execution, enum guarding guarding)
{
    watch.page_size = (size_t)sysconf(_SC_PAGESIZE);
    bool has_slack = false;
    for (size_t i = 0; i < execution->plan->buffer_count; i++)
        has_slack |= is_guarded(&execution->plan->buffers[i]) &&
                     plan_buffer_bytes(&execution->plan->buffers[i]) % watch.page_size;
    static const size_t alignments[GUARDING_COUNT] = {
        [GUARDING_ALIGNED] = 128, [GUARDING_CLOSE] = 16, [GUARDING_EXACT] = 1};
    return (!has_slack || guarded_pass(execution, alignments[guarding])) &&
           (execution->is_guarded_in_part || guarded_pass(execution, watch.page_size));
}
