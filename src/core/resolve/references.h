/* Files that results are compared with: a buffer's `reference`, and a buffer that no kernel takes
 * and that an expression reads as ref[i]. */
#ifndef CLEXPLORE_RESOLVE_REFERENCES_H
#define CLEXPLORE_RESOLVE_REFERENCES_H

#include "core/resolve/resolver.h"

/* Gives a buffer that only expressions read the type that its file has. */
void references_choose_type(struct resolver *resolver, struct plan_buffer *buffer);

/* Finds the type and shape of the buffer's `reference`, if it has one. */
void references_measure(struct resolver *resolver, struct plan_buffer *buffer);

/* Once all sizes are known: takes a flat file as whole elements, if only that fits its reader. */
void references_fit(struct resolver *resolver, struct buffer_facts *facts);

/* Once the buffer's `expect` is read: compares the sizes, and makes the reference its expect. */
void references_attach(struct resolver *resolver, struct plan_buffer *buffer);

#endif
