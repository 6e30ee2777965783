/* Answers the shells' completion functions in completion/, which know no option themselves.
 *
 *     clexplore __complete WORD... PARTIAL
 *
 * The words are those before the cursor, unquoted; the last may be empty. The answer has a line
 * with the start of PARTIAL that stays, such as `--dump=out=`; a line with `files`, `folders` or
 * `nothing`, for the paths that the shell should add; and then a line for each word that fits the
 * rest, with a tab before its description. No driver is loaded. */
#ifndef CLEXPLORE_CLI_COMPLETE_H
#define CLEXPLORE_CLI_COMPLETE_H

#include "base/str.h"

#define COMPLETE_REQUEST "__complete"

/* argv[0] is the request. `list_themes` is passed in, since cli may not use tui. */
int cli_complete(int argc, char **argv, struct strings (*list_themes)(struct pool *));

#endif
