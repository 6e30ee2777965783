/* What the recorder has found, in words: one finding for each kind of fault and line. */
#ifndef CLEXPLORE_DIAGNOSE_UNDEFINED_FINDINGS_H
#define CLEXPLORE_DIAGNOSE_UNDEFINED_FINDINGS_H

#include "core/diagnose/diagnose.h"
#include "core/recording/events.h"

/* The run must have a recording. Races are left to oclgrind_diagnose. */
void diagnose_undefined(const struct finished_run *run, struct findings *findings);

#endif
