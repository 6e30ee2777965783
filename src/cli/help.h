/* --help and --version. */
#ifndef CLEXPLORE_CLI_HELP_H
#define CLEXPLORE_CLI_HELP_H

#include "cli/options.h"

/* Prints whichever of them was asked for, and returns the exit code. */
int cli_help(const struct options *options);

#endif
