#include "engine/platform/process.h"

#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <unistd.h>

int process_start_with(pid_t *pid, const struct strings *command, const int *ends, int end_count,
                       const char *terminal, char *const *environment)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    if (terminal) /* the first that a session opens becomes its own */
        posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, terminal, O_RDWR, 0);
    for (int fd = STDIN_FILENO; fd < end_count; fd++) {
        if (ends[fd] < 0)
            posix_spawn_file_actions_addopen(&actions, fd, "/dev/null", O_RDWR, 0);
        else
            posix_spawn_file_actions_adddup2(&actions, ends[fd], fd);
    }
    posix_spawnattr_t attributes;
    sigset_t signals;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
    sigfillset(&signals);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    struct pool scratch = {0};
    int error = posix_spawnp(pid, command->items[0], &actions, &attributes,
                             strings_null_ended(&scratch, command), environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    pool_free(&scratch);
    return error;
}

int process_start(pid_t *pid, const struct strings *command, const int ends[3],
                  const char *terminal)
{
    return process_start_with(pid, command, ends, 3, terminal, environ);
}
