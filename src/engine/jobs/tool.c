#include "engine/jobs/tool.h"

#include "base/file.h"

#include <errno.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define TOOL_TIMEOUT (60 * SECOND)
#define OUTPUT_LIMIT (32 * MEBIBYTE)

static const char *read_all(struct tool *tool, int fd, char **text)
{
    size_t length;
    return file_read(&tool->job.pool, label_format("/proc/self/fd/%d", fd).text, OUTPUT_LIMIT, text,
                     &length);
}

static void on_end(void *context, int status)
{
    struct tool *tool = context;
    char *text = NULL;
    bool succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    const char *failure = read_all(tool, succeeded ? tool->printed : tool->errors, &text);
    tool->pid = 0;
    if (failure)
        tool->why_not = pool_format(&tool->job.pool, "its output cannot be read: %s", failure);
    else if (succeeded)
        tool->output = text;
    else
        tool->why_not = *text ? str_trim(&tool->job.pool, text, strcspn(text, "\n"))
                              : "it ended without a message";
    job_finish(&tool->job);
}

static void cancel(struct job *job)
{
    struct tool *tool = (struct tool *)job;
    if (tool->pid <= 0)
        return;
    kill(tool->pid, SIGKILL);
    loop_on_exit(job->owner.inventory->loop, tool->pid, NULL, NULL);
    tool->pid = 0;
}

static void give_up(struct job *job)
{
    cancel(job);
    ((struct tool *)job)->why_not = "it did not end within a minute";
    job_finish(job);
}

/* Returns 0 or an errno. */
static int spawn(struct tool *tool)
{
    struct pool *pool = &tool->job.pool;
    struct strings words = strings_split(pool, tool->name, " ");
    char **arguments = strings_null_ended(pool, &words);
    tool->name = words.items[0];
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, tool->input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, tool->printed, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, tool->errors, STDERR_FILENO);
    int error = posix_spawnp(&tool->pid, tool->name, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static void start(struct job *job)
{
    struct tool *tool = (struct tool *)job;
    int error = tool->why_not ? 0 : spawn(tool);
    if (error || tool->why_not) {
        tool->pid = 0;
        tool->is_missing = error == ENOENT;
        tool->why_not = error ? strerror(error) : tool->why_not;
        job_finish(job);
        return;
    }
    loop_on_exit(job->owner.inventory->loop, tool->pid, on_end, tool);
    job_wake(job, TOOL_TIMEOUT);
}

static void release(struct job *job)
{
    const struct tool *tool = (const struct tool *)job;
    close(tool->input);
    close(tool->printed);
    close(tool->errors);
}

struct tool *tool_start(struct job_owner owner, const char *command, const void *bytes, size_t size)
{
    static const struct job_type type = {JOB_UNTIMED,        .start = start,
                                         .advance = give_up, .cancel = cancel,
                                         .release = release, .fixed_progress = "running a tool"};
    struct tool *tool = job_create(sizeof *tool, &type, owner);
    tool->name = pool_text(&tool->job.pool, command);
    tool->input = memfd_create("clexplore-tool-input", MFD_CLOEXEC);
    tool->printed = memfd_create("clexplore-tool-output", MFD_CLOEXEC);
    tool->errors = memfd_create("clexplore-tool-errors", MFD_CLOEXEC);
    if (tool->printed < 0 || tool->errors < 0 ||
        pwrite(tool->input, bytes, size, 0) != (ssize_t)size)
        tool->why_not = "there is no memory for its input";
    job_start(&tool->job);
    return tool;
}
