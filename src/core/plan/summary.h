/* What a run did to one buffer, in a few figures. */
#ifndef CLEXPLORE_PLAN_SUMMARY_H
#define CLEXPLORE_PLAN_SUMMARY_H

#include "core/plan/contents.h"

/* Uses all cores on a large buffer. The figures do not depend on how many there are. */
struct summary summary_of(const struct contents_view *view);

#endif
