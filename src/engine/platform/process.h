/* Starting a program. In a session of its own it cannot touch the terminal, and Ctrl-C and Ctrl-Z
 * pass it by. */
#ifndef CLEXPLORE_PLATFORM_PROCESS_H
#define CLEXPLORE_PLATFORM_PROCESS_H

#include "base/str.h"

#include <sys/types.h>

/* Looks for the command in PATH, and starts it. `ends` become its stdin,
 * stdout and stderr, where -1 is /dev/null. `terminal`, unless NULL, becomes its /dev/tty. Returns
 * 0 or an errno. */
int process_start(pid_t *pid, const struct strings *command, const int ends[3],
                  const char *terminal);
/* The same with more descriptors, and with another environment. */
int process_start_with(pid_t *pid, const struct strings *command, const int *ends, int end_count,
                       const char *terminal, char *const *environment);

#endif
