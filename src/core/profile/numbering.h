/* Gives the keys that it meets the numbers 0, 1, 2… A zeroed one is empty. */
#ifndef CLEXPLORE_PROFILE_NUMBERING_H
#define CLEXPLORE_PROFILE_NUMBERING_H

#include <stddef.h>
#include <stdint.h>

struct numbering {
    struct numbered_key *slots;
    size_t capacity;
    uint32_t count; /* so a key is new if its number is the count from before */
};

uint32_t numbering_get(struct numbering *numbering, uint32_t a, uint32_t b, uint32_t c);
void numbering_free(struct numbering *numbering);

#endif
