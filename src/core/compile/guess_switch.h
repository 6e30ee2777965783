/* A source often leaves a choice to its host program: `#ifdef SINGLE_PRECISION` defines a type, and
 * `#else` has an #error. This finds the macro that would switch a missing part on. */
#ifndef CLEXPLORE_COMPILE_GUESS_SWITCH_H
#define CLEXPLORE_COMPILE_GUESS_SWITCH_H

#include "core/clc/preprocess.h"
#include "core/opencl/source.h"

/* Its texts belong to the source and its code. */
struct macro_switch {
    const char *name;  /* NULL if none was found */
    const char *value; /* NULL if the source needs it, and does not tell a value */
    struct place place;
};

/* The switch of the first branch that has a #define or typedef of `name`. */
struct macro_switch switch_that_defines(const struct source *source,
                                        const struct preprocessed *code, const char *name);

/* The switch that avoids the #error at `error`, if that is what stands there. */
struct macro_switch switch_that_avoids(const struct source *source, const struct preprocessed *code,
                                       struct place error);

#endif
