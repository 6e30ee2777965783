#include "engine/platform/worker.h"

#include "base/path.h"
#include "core/protocol/channel.h"
#include "engine/platform/far_worker.h"
#include "engine/platform/process.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

struct capture {
    struct loop *loop;
    int fd;
    struct strbuf text;
    bool truncated;
};

struct worker {
    struct loop *loop;
    pid_t pid; /* 0 once it is reaped, or if it never started */
    const struct sandbox *sandbox;
    struct channel channel;
    struct far_worker *far; /* in place of the process and its channel; or NULL */
    int64_t deadline, launch_deadline;
    struct capture output, errors;
    struct worker_listener listener;
    uint32_t request;
    struct death death;
    bool killed;     /* we killed it, and `death` says why */
    unsigned in_use; /* by callbacks that are under way */
    bool stopped;
};

static void capture_close(struct capture *capture)
{
    if (capture->fd < 0)
        return;
    loop_unwatch(capture->loop, capture->fd);
    close(capture->fd);
    capture->fd = -1;
}

static void capture_add(struct capture *capture, const char *bytes, size_t size)
{
    size_t kept = MIN(size, WORKER_OUTPUT_LIMIT - capture->text.length);
    strbuf_add_bytes(&capture->text, bytes, kept);
    capture->truncated |= kept < size;
}

static void capture_read(void *context)
{
    /* A bounded number of reads, so that a kernel that prints without end cannot hold the loop. */
    struct capture *capture = context;
    char chunk[1 << 16];
    for (int reads = 0; capture->fd >= 0 && reads < 4; reads++) {
        ssize_t got = read(capture->fd, chunk, sizeof chunk);
        if (got == 0)
            capture_close(capture);
        if (got <= 0)
            return;
        for (ssize_t i = 0; i < got; i++)
            chunk[i] = (char)(chunk[i] ? chunk[i] : ' ');
        capture_add(capture, chunk, (size_t)got);
    }
}

static const char *capture_take(struct capture *capture, struct pool *pool)
{
    capture_read(capture);
    if (capture->truncated)
        strbuf_format(&capture->text, "\n[the output is cut after %s]\n",
                      units_bytes(WORKER_OUTPUT_LIMIT).text);
    capture->truncated = false;
    return strbuf_finish(&capture->text, pool);
}

const char *worker_output(struct worker *worker, struct pool *pool)
{
    return capture_take(&worker->output, pool);
}

const char *worker_errors(struct worker *worker, struct pool *pool)
{
    return capture_take(&worker->errors, pool);
}

static void release(struct worker *worker)
{
    if (--worker->in_use || !worker->stopped)
        return;
    channel_close(&worker->channel);
    strbuf_free(&worker->output.text);
    strbuf_free(&worker->errors.text);
    free(worker);
}

static void announce_death(void *context)
{
    enum { MOST_LINES = 3, MOST_BYTES = 400 }; /* of its last words */
    struct worker *worker = context;
    struct pool scratch = {0};
    capture_read(&worker->errors);
    worker->death.errors = pool_text(&scratch, strbuf_text(&worker->errors.text));
    struct strings lines = strings_split(&scratch, worker->death.errors, "\n");
    if (lines.count > MOST_LINES)
        lines = (struct strings){lines.items + lines.count - MOST_LINES, MOST_LINES};
    worker->death.last_words =
        pool_format(&scratch, "%.*s", MOST_BYTES, strings_join(&scratch, &lines, " "));
    worker->in_use++;
    worker->listener.died(worker->listener.context, &worker->death);
    release(worker);
    pool_free(&scratch);
}

/* The group is the worker's own, and holds the linkers and compilers that a driver starts. */
static void kill_group(const struct worker *worker)
{
    if (worker->pid > 0)
        kill(-worker->pid, SIGKILL);
}

/* Does not wait for the process to end, since one that is stuck in a driver may never do so. */
static void kill_for(struct worker *worker, enum death_cause cause)
{
    if (worker->killed || worker->stopped)
        return;
    worker->killed = true;
    worker->death.cause = cause;
    kill_group(worker);
    far_worker_stop(&worker->far);
    loop_unwatch(worker->loop, worker->channel.fd);
    loop_after(worker->loop, 0, announce_death, worker);
}

static void on_deadline(void *context)
{
    kill_for(context, DEATH_DEADLINE);
}

/* A far worker's deadline is kept over there, so that a slow link is not blamed on the kernel. */
static void renew_deadline(struct worker *worker)
{
    const struct progress *progress = &worker->death.progress;
    bool launches = phase_runs_kernel(progress->phase) && !progress->is_compiling;
    worker->death.deadline =
        launches && worker->launch_deadline ? worker->launch_deadline : worker->deadline;
    if (!worker->far)
        loop_after(worker->loop, worker->death.deadline, on_deadline, worker);
}

void worker_limit_launches(struct worker *worker, int64_t deadline)
{
    worker->launch_deadline = deadline;
}

static void dispatch(struct worker *worker, enum message_type type, struct wire *payload)
{
    const struct worker_listener *listener = &worker->listener;
    if (type == MESSAGE_PROGRESS) {
        wire_progress(payload, &worker->death.progress);
        renew_deadline(worker);
        if (listener->progressed)
            listener->progressed(listener->context, &worker->death.progress);
    } else if (type == MESSAGE_PREVIEW) {
        if (listener->previewed)
            listener->previewed(listener->context, payload);
    } else if (type == MESSAGE_FAULT) {
        WIRE(payload, worker->death.fault);
        worker->death.has_fault = true;
    } else {
        loop_cancel(worker->loop, on_deadline, worker);
        listener->replied(listener->context, payload);
    }
    if (payload->failed)
        kill_for(worker, DEATH_GARBLED);
}

static void on_socket(void *context);

static void watch_socket(struct worker *worker)
{
    loop_watch(worker->loop, worker->channel.fd,
               worker->channel.out.length ? POLLIN | POLLOUT : POLLIN, on_socket, worker);
}

/* Returns whether the socket is still open. */
static bool receive(struct worker *worker)
{
    bool open = channel_fill(&worker->channel);
    struct message_header header;
    struct wire payload;
    for (enum channel_status status;
         !worker->stopped && !worker->killed &&
         (status = channel_take(&worker->channel, &header, &payload)) != CHANNEL_EMPTY;) {
        if (status == CHANNEL_GARBLED)
            kill_for(worker, DEATH_GARBLED);
        else if (header.number == worker->request)
            dispatch(worker, header.type, &payload);
    }
    return open && !worker->stopped && !worker->killed;
}

static void on_socket(void *context)
{
    struct worker *worker = context;
    worker->in_use++;
    channel_flush(&worker->channel);
    if (receive(worker))
        watch_socket(worker);
    else if (!worker->stopped)
        loop_unwatch(worker->loop, worker->channel.fd); /* its exit will tell why */
    release(worker);
}

static void on_exit_of_process(void *context, int status)
{
    struct worker *worker = context;
    status = sandbox_wait_status(worker->sandbox, status);
    worker->pid = 0;
    worker->in_use++;
    for (struct pollfd last = {worker->channel.fd, POLLIN, 0};
         !worker->killed && poll(&last, 1, 0) > 0 && receive(worker);)
        continue;
    if (!worker->killed) {
        worker->death.number = WIFSIGNALED(status) ? WTERMSIG(status) : WEXITSTATUS(status);
        if (worker->death.has_fault)
            worker->death.number = (int)worker->death.fault.signal;
        kill_for(worker,
                 WIFSIGNALED(status) || worker->death.has_fault ? DEATH_SIGNAL : DEATH_EXIT);
    }
    release(worker);
}

static char **environment_with(struct pool *pool, const struct strings *changes)
{
    char **all = NULL;
    size_t count = 0;
    for (char **entry = environ; *entry; entry++) {
        size_t length = strcspn(*entry, "=");
        bool replaced = false;
        for (size_t i = 0; changes && i < changes->count; i++)
            replaced |= strcspn(changes->items[i], "=") == length &&
                        strncmp(changes->items[i], *entry, length) == 0;
        if (!replaced)
            *POOL_APPEND(pool, all, count) = *entry;
    }
    for (size_t i = 0; changes && i < changes->count; i++) {
        if (strchr(changes->items[i], '='))
            *POOL_APPEND(pool, all, count) = pool_text(pool, changes->items[i]);
    }
    *POOL_APPEND(pool, all, count) = NULL;
    return all;
}

/* `ends` become its stdout, stderr and socket. Returns 0 or an errno. */
static int spawn(struct worker *worker, const char *library, const struct strings *environment,
                 const int ends[3])
{
    struct pool scratch = {0};
    long parent = sandbox_is_on(worker->sandbox) ? 1 : getpid();
    const char *words[] = {path_worker(&scratch), pool_format(&scratch, "%ld", parent), library};
    struct strings command =
        sandbox_wrap(&scratch, worker->sandbox, NULL, &(struct strings){words, library ? 3 : 2});
    const int all_ends[] = {-1, ends[0], ends[1], ends[2]};
    int error = process_start_with(&worker->pid, &command, all_ends, COUNT_OF(all_ends), NULL,
                                   environment_with(&scratch, environment));
    pool_free(&scratch);
    return error;
}

struct worker *worker_start(struct loop *loop, const char *library,
                            const struct strings *environment, struct worker_listener listener)
{
    return worker_start_in(NULL, loop, library, environment, listener);
}

struct worker *worker_start_in(const struct sandbox *sandbox, struct loop *loop,
                               const char *library, const struct strings *environment,
                               struct worker_listener listener)
{
    struct worker *worker = xcalloc(1, sizeof *worker);
    worker->sandbox = sandbox;
    int pairs[3][2] = {{-1, -1}, {-1, -1}, {-1, -1}};
    bool connected = pipe2(pairs[0], O_CLOEXEC) == 0 && pipe2(pairs[1], O_CLOEXEC) == 0 &&
                     socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, pairs[2]) == 0;
    int error = connected ? spawn(worker, library, environment,
                                  (int[]){pairs[0][1], pairs[1][1], pairs[2][1]})
                          : errno;
    for (size_t i = 0; i < COUNT_OF(pairs) && pairs[i][0] >= 0; i++) {
        close(pairs[i][1]);
        fcntl(pairs[i][0], F_SETFL, O_NONBLOCK);
    }
    worker->loop = loop;
    worker->listener = listener;
    worker->output = (struct capture){.loop = loop, .fd = pairs[0][0]};
    worker->errors = (struct capture){.loop = loop, .fd = pairs[1][0]};
    worker->channel = channel_open(pairs[2][0]);
    if (error) {
        worker->pid = 0;
        worker->death.number = error;
        kill_for(worker, DEATH_NOT_STARTED);
        return worker;
    }
    loop_watch(loop, worker->output.fd, POLLIN, capture_read, &worker->output);
    loop_watch(loop, worker->errors.fd, POLLIN, capture_read, &worker->errors);
    loop_on_exit(loop, worker->pid, on_exit_of_process, worker);
    loop_own_group(loop, worker->pid);
    return worker;
}

static void on_far_event(void *context, struct far_event *event)
{
    struct worker *worker = context;
    worker->in_use++;
    if (event->has_died) /* it comes with all of them */
        strbuf_free(&worker->errors.text);
    capture_add(&worker->output, event->output, strlen(event->output));
    capture_add(&worker->errors, event->errors, strlen(event->errors));
    if (event->has_died) {
        worker->death = event->death;
        kill_for(worker, event->death.cause);
    } else {
        dispatch(worker, event->type, &event->message);
    }
    release(worker);
}

struct worker *worker_start_for(const struct driver *driver, const struct sandbox *sandbox,
                                struct loop *loop, const struct strings *environment,
                                struct worker_listener listener)
{
    if (!driver->host)
        return worker_start_in(sandbox, loop, driver->library, environment, listener);
    struct worker *worker = xcalloc(1, sizeof *worker);
    *worker = (struct worker){.loop = loop,
                              .channel = channel_open(-1),
                              .output = {.fd = -1},
                              .errors = {.fd = -1},
                              .listener = listener};
    if (driver->link) {
        worker->far =
            far_worker_start(driver, environment, sandbox_is_on(sandbox), on_far_event, worker);
    } else {
        strbuf_format(&worker->errors.text, "there is no link to this device on %s", driver->host);
        kill_for(worker, DEATH_LINK_LOST);
    }
    return worker;
}

void worker_stop(struct worker **owned)
{
    struct worker *worker = *owned;
    if (!worker)
        return;
    *owned = NULL;
    kill_group(worker);
    far_worker_stop(&worker->far);
    if (worker->pid > 0)
        loop_on_exit(worker->loop, worker->pid, NULL, NULL);
    loop_cancel(worker->loop, on_deadline, worker);
    loop_cancel(worker->loop, announce_death, worker);
    loop_unwatch(worker->loop, worker->channel.fd);
    capture_close(&worker->output);
    capture_close(&worker->errors);
    worker->stopped = true;
    worker->in_use++;
    release(worker);
}

void worker_listen(struct worker *worker, struct worker_listener listener)
{
    worker->listener = listener;
}

void worker_request(struct worker *worker, enum message_type type, struct wire *payload, int fd,
                    int64_t deadline)
{
    struct pool stale = {0};
    if (worker->request && !worker->killed) {
        worker_output(worker, &stale);
        worker_errors(worker, &stale);
    }
    pool_free(&stale);
    worker->request++;
    worker->deadline = deadline;
    if (worker->far)
        far_worker_request(worker->far, type, payload, deadline, worker->launch_deadline);
    else
        channel_queue(&worker->channel, type, worker->request, payload, fd);
    if (worker->killed || worker->far)
        return;
    worker->death.progress =
        (struct progress){.phase = type == MESSAGE_RUN ? PHASE_FILL : PHASE_LOAD};
    renew_deadline(worker);
    channel_flush(&worker->channel);
    watch_socket(worker);
}

void worker_hurry(struct worker *worker)
{
    if (worker->far) {
        far_worker_hurry(worker->far);
        return;
    }
    channel_queue(&worker->channel, MESSAGE_HURRY, worker->request, &(struct wire){0}, -1);
    channel_flush(&worker->channel);
}
