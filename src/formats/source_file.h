/* Reads an experiment's source and its headers into the one text that the compiler gets. */
#ifndef CLEXPLORE_FORMATS_SOURCE_FILE_H
#define CLEXPLORE_FORMATS_SOURCE_FILE_H

#include "model/buildlog.h"
#include "model/experiment.h"

#define SOURCE_SIZE_LIMIT (8 * MEBIBYTE)

/* On failure `source` still names the files that were tried, so that they can be watched. */
bool source_load(const struct experiment *experiment, const struct guessed_macros *guessed,
                 struct source *source, struct findings *findings);

#endif
