/* A source for the tests of all that reads OpenCL C, and random ones. */
#ifndef CLEXPLORE_TESTS_SAMPLE_H
#define CLEXPLORE_TESTS_SAMPLE_H

#include "chance.h"
#include "core/opencl/source.h"

extern const char sample_code[];

/* The sample as turn.cl. The user's line 1 is the compiler's line 3. */
extern const struct source sample_source;

/* Random pieces of OpenCL C, or the sample with a few bytes changed. */
const char *sample_random(struct chance *chance, struct pool *pool);

#endif
