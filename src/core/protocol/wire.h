/* A message's bytes. One function per structure both writes and reads it, so the two directions
 * cannot drift apart. Reading trusts nothing: a kernel may have overwritten the sender's memory. */
#ifndef CLEXPLORE_PROTOCOL_WIRE_H
#define CLEXPLORE_PROTOCOL_WIRE_H

#include "base/strbuf.h"

#include <stdbool.h>

struct wire {
    bool reading;
    bool failed; /* after that, reads give zeros and empty texts */
    struct strbuf out;
    const char *at;
    size_t left;
    struct pool *pool; /* receives what is read */
};

void wire_raw(struct wire *wire, void *bytes, size_t size);
void wire_bool(struct wire *wire, bool *value);
void wire_text(struct wire *wire, const char **text);
void wire_text_or_null(struct wire *wire, const char **text);

/* What is read is followed by a NUL. */
void wire_blob(struct wire *wire, const void **bytes, size_t *size);
unsigned wire_below(struct wire *wire, unsigned value, unsigned limit);
void *wire_array(struct wire *wire, void *items, size_t *count, size_t item_size);

/* For numbers, and arrays and structs of nothing but numbers. */
#define WIRE(wire, value) wire_raw(wire, &(value), sizeof(value))
#define WIRE_ENUM(wire, value, limit) ((value) = wire_below(wire, value, limit))

/* Passes the count and makes room for the items, which the caller then passes one by one. */
#define WIRE_ARRAY(wire, items, count)                                                             \
    ((items) = wire_array(wire, items, &(count), sizeof *(items)))

/* The same, as a loop in which `item` points to each. */
#define WIRE_EACH(wire, type, item, items, count)                                                  \
    for (type *item = WIRE_ARRAY(wire, items, count); item && item < (items) + (count); item++)

#endif
