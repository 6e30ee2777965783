#include "core/profile/numbering.h"

#include "base/memory.h"

#include <stdlib.h>

enum { FIRST_CAPACITY = 256 };

struct numbered_key {
    uint32_t a, b, c;
    uint32_t number; /* plus 1, and 0 in a free slot */
};

static struct numbered_key *find_slot(const struct numbering *numbering, struct numbered_key key)
{
    uint64_t hash = (((uint64_t)key.a << 32 | key.b) * UINT64_C(0x9e3779b97f4a7c15)) ^ key.c;
    hash = (hash ^ hash >> 32) * UINT64_C(0x9e3779b97f4a7c15);
    for (size_t at = hash >> 32;; at++) {
        struct numbered_key *slot = &numbering->slots[at & (numbering->capacity - 1)];
        if (!slot->number || (slot->a == key.a && slot->b == key.b && slot->c == key.c))
            return slot;
    }
}

static void grow(struct numbering *numbering)
{
    struct numbering old = *numbering;
    numbering->capacity = MAX(2 * old.capacity, FIRST_CAPACITY);
    numbering->slots = xcalloc(numbering->capacity, sizeof *numbering->slots);
    for (size_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].number)
            *find_slot(numbering, old.slots[i]) = old.slots[i];
    }
    free(old.slots);
}

uint32_t numbering_get(struct numbering *numbering, uint32_t a, uint32_t b, uint32_t c)
{
    if (numbering->count >= numbering->capacity / 2)
        grow(numbering);
    struct numbered_key *slot = find_slot(numbering, (struct numbered_key){a, b, c});
    if (!slot->number)
        *slot = (struct numbered_key){a, b, c, ++numbering->count};
    return slot->number - 1;
}

void numbering_free(struct numbering *numbering)
{
    free(numbering->slots);
    *numbering = (struct numbering){0};
}
