/* The real drivers, for the tests of jobs. */
#ifndef CLEXPLORE_TESTS_MACHINE_H
#define CLEXPLORE_TESTS_MACHINE_H

#include "engine/run/runner.h"

/* Finds the devices, on a new loop. */
struct inventory *machine_open(void);
void machine_close(struct inventory *inventory);
const struct device *machine_first_cpu(struct inventory *inventory);
void machine_await(const struct job *job);

/* `settings` are those of --set, with blanks between them. */
void assign_all(struct experiment *experiment, const char *settings);

#endif
