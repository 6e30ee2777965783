/* The command line. One table drives the parser and --help. */
#ifndef CLEXPLORE_CLI_OPTIONS_H
#define CLEXPLORE_CLI_OPTIONS_H

#include "engine/runner.h"

enum exit_code { EXIT_FINE = 0, EXIT_KERNEL_FAILED = 1, EXIT_BAD_INPUT = 2, EXIT_NO_DEVICE = 3 };

enum command_id {
    COMMAND_EXPLORE,
    COMMAND_LIST,
    COMMAND_DOCTOR,
    COMMAND_KERNELS,
    COMMAND_BENCH,
    COMMAND_RUN,
    COMMAND_SWEEP,
    COMMAND_EXPORT,
    COMMAND_GRADE,
    COMMAND_ID_COUNT
};

enum option_id {
    OPTION_DEVICE,
    OPTION_KERNEL,
    OPTION_GLOBAL,
    OPTION_LOCAL,
    OPTION_OFFSET,
    OPTION_SET,
    OPTION_DEFINE,
    OPTION_INCLUDE,
    OPTION_OPTIONS,
    OPTION_PRINT,
    OPTION_DUMP,
    OPTION_REPEAT,
    OPTION_TIMEOUT,
    OPTION_CHECK,
    OPTION_NO_GUARD,
    OPTION_SAVE,
    OPTION_TRACE,
    OPTION_GROUP,
    OPTION_CALLS,
    OPTION_OVER,
    OPTION_OUTPUT,
    OPTION_LESSONS,
    OPTION_ALL,
    OPTION_REPORT,
    OPTION_THEME,
    OPTION_JSON,
    OPTION_HELP,
    OPTION_VERSION,
    OPTION_COUNT
};

struct options {
    struct pool pool;
    enum command_id command;
    const char *what;
    struct strings submissions;         /* the files that `grade` names after the lesson */
    struct strings given[OPTION_COUNT]; /* each use's value; "" for a flag */
    struct run_options run;
};

/* Reads on after a mistake, so that --json is known even then. `options` must be freed either way.
 */
bool options_parse(int argc, char **argv, struct options *options, struct findings *findings);
void options_free(struct options *options);

/* The last value that was given, or NULL. */
const char *options_get(const struct options *options, enum option_id id);
bool options_want_all_devices(const struct options *options);
void options_print_help(enum command_id command);

/* Opens WHAT and applies the options that edit it. `out` must be freed even after a failure. */
bool options_open_experiment(const struct options *options, struct experiment *out,
                             struct findings *findings);

#endif
