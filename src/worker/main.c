/* clexplore-worker PARENT [LIBRARY]: loads one OpenCL driver and serves clexplore's requests. */
#include "core/protocol/shared.h"
#include "worker/worker_state.h"

#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

void worker_state_send(struct worker_state *shop, enum message_type type, struct wire *payload)
{
    channel_queue(&shop->channel, type, shop->request, payload, -1);
    if (!channel_flush(&shop->channel))
        _exit(EXIT_SUCCESS);
}

void worker_state_report(struct worker_state *shop, enum phase phase, size_t step, double fraction)
{
    struct wire payload = {0};
    wire_progress(&payload, &(struct progress){phase, step, fraction});
    worker_state_send(shop, MESSAGE_PROGRESS, &payload);
}

/* Nothing else is sent while a request is being served. */
bool worker_state_is_hurried(const struct worker_state *shop)
{
    return shop->channel.in.length > shop->channel.consumed ||
           poll(&(struct pollfd){shop->channel.fd, POLLIN, 0}, 1, 0) > 0;
}

static void serve_describe(struct worker_state *shop, struct wire *request, struct wire *reply)
{
    size_t index;
    WIRE(request, index);
    struct device *device = query_device(shop, index);
    if (device && build_context(shop, index) == CL_SUCCESS)
        query_details(shop);
    wire_device_details(reply, device ? device : &(struct device){0});
}

static void serve_run(struct worker_state *shop, struct wire *request, struct wire *reply)
{
    struct run_settings settings = {0};
    struct plan plan = {0};
    struct shared memory;
    wire_run_request(request, &settings, &plan);
    if (request->failed || !shop->built ||
        !shared_attach(&memory, shop->channel.fd_received, &plan)) {
        perror("cannot map the memory for the buffers");
        _exit(EXIT_FAILURE);
    }
    shop->channel.fd_received = -1;
    struct result result = run_plan(shop, &plan, &settings, memory.bytes);
    wire_result(reply, &result, &plan);
    result_free(&result);
    shared_release(&memory);
    plan_free(&plan);
}

static void serve(struct worker_state *shop, enum message_type type, struct wire *request)
{
    struct pool scratch = {0};
    struct wire reply = {0};
    struct build_request build;
    request->pool = &scratch;
    query_load(shop);
    shop->call_log = (struct call_log){0};
    if (type == MESSAGE_LIST) {
        wire_listing(&reply, &shop->listing);
    } else if (type == MESSAGE_DESCRIBE) {
        serve_describe(shop, request, &reply);
    } else if (type == MESSAGE_BUILD) {
        wire_build_request(request, &build);
        build_program(shop, &build);
        wire_program(&reply, &shop->program);
    } else {
        serve_run(shop, request, &reply);
    }
    fflush(stdout); /* what was printed must arrive before the reply */
    worker_state_send(shop, MESSAGE_REPLY, &reply);
    request->pool = NULL;
    pool_free(&scratch);
}

/* A private array of megabytes jumps over the usual guard page of a driver's thread, into memory
 * that is in use. Behind a wide guard it faults at once, and can be told from other crashes. */
static void widen_stack_guards(void)
{
    struct rlimit address_space;
    pthread_attr_t defaults;
    if (sizeof(void *) < 8 || getrlimit(RLIMIT_AS, &address_space) != 0 ||
        address_space.rlim_cur != RLIM_INFINITY || pthread_getattr_default_np(&defaults) != 0)
        return;
    pthread_attr_setguardsize(&defaults, 1024 * MEBIBYTE);
    pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
}

int main(int argc, char **argv)
{
    if (argc < 2 || fcntl(CHANNEL_WORKER_FD, F_SETFD, FD_CLOEXEC) != 0) {
        fputs("clexplore-worker is started by clexplore; run that instead.\n", stderr);
        return 2;
    }
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (getppid() != strtol(argv[1], NULL, 10))
        return EXIT_SUCCESS;
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0}); /* crashes are everyday events here */
    setvbuf(stdout, NULL, _IOLBF, 0);
    widen_stack_guards();

    static struct worker_state shop;
    shop.channel = channel_open(CHANNEL_WORKER_FD);
    shop.library = argc > 2 ? argv[2] : NULL;
    for (;;) {
        struct message_header header;
        struct wire request;
        enum channel_status status = channel_take(&shop.channel, &header, &request);
        if (status == CHANNEL_GARBLED) {
            fputs("clexplore-worker belongs to another version of clexplore; install both again\n",
                  stderr);
            _exit(EXIT_FAILURE);
        }
        if (status == CHANNEL_MESSAGE) {
            shop.request = header.number;
            if (header.type != MESSAGE_HURRY)
                serve(&shop, header.type, &request);
        } else if (!channel_fill(&shop.channel)) {
            _exit(EXIT_SUCCESS); /* some drivers hang in their exit handlers */
        }
    }
}
