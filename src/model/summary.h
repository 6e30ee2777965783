/* What a run did to one buffer, in a few figures. */
#ifndef CLEXPLORE_MODEL_SUMMARY_H
#define CLEXPLORE_MODEL_SUMMARY_H

#include "model/contents.h"

/* Uses all cores on a large buffer. The figures do not depend on how many there are. */
struct summary summary_of(const struct contents_view *view);

#endif
