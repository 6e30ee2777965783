/* Reads an experiment's source and its headers into the one text that the compiler gets. */
#ifndef CLEXPLORE_COMPILE_SOURCE_FILE_H
#define CLEXPLORE_COMPILE_SOURCE_FILE_H

#include "core/compile/buildlog.h"
#include "core/experiment/experiment.h"

#define SOURCE_SIZE_LIMIT (8 * MEBIBYTE)

/* A source that cannot be read is bad input whether or not there is a device, so this can be
 * asked first. It adds findings only on failure. */
bool source_is_readable(const struct experiment *experiment, struct findings *findings);

/* On failure `source` still names the files that were tried, so that they can be watched. */
bool source_load(const struct experiment *experiment, const struct guessed_macros *guessed,
                 struct source *source, struct findings *findings);

#endif
