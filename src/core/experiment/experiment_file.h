/* Experiments as .ini files. docs/experiments.md describes the format. */
#ifndef CLEXPLORE_EXPERIMENT_EXPERIMENT_FILE_H
#define CLEXPLORE_EXPERIMENT_EXPERIMENT_FILE_H

#include "base/units.h"
#include "core/experiment/experiment.h"

#define EXPERIMENT_FORMAT 2 /* the newest that can be read */
#define EXPERIMENT_SIZE_LIMIT (16 * MEBIBYTE)

/* Whether a file of this name is an experiment, and not a kernel source. */
bool experiment_file_named(const char *path);

/* The same, or its text starts with [experiment], as in a backup or an x.ini.txt. */
bool experiment_file_recognised(const char *path);

/* `out` must be freed even after a failure. */
bool experiment_parse(const char *text, const char *path, struct experiment *out,
                      struct findings *findings);
bool experiment_load(const char *path, struct experiment *out, struct findings *findings);

/* The experiment as text, keeping the comments and layout of `original`, which may be empty. */
const char *experiment_format(struct pool *pool, const struct experiment *experiment,
                              const char *original);

/* Makes it the experiment of the file `path`. Its own paths still lead to the same files. */
void experiment_move(struct experiment *experiment, const char *path);

/* Writes it to `path`, atomically, with the comments of the file that it came from. On success the
 * experiment is that of the new file: its paths are relative to that. Any other file of
 * that name is kept as a backup, which a note tells. */
bool experiment_save(struct experiment *experiment, const char *path, struct findings *findings);

#endif
