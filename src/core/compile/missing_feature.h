/* Builds that fail because the device lacks doubles, halves, images or the like. */
#ifndef CLEXPLORE_COMPILE_MISSING_FEATURE_H
#define CLEXPLORE_COMPILE_MISSING_FEATURE_H

#include "core/compile/build.h"

/* Adds a finding for each such feature that the source uses and the compiler's `errors` name. */
void missing_features_explain(struct pool *pool, const struct build *build, const char *errors,
                              struct findings *findings);

#endif
