#include "core/recording/group_races.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

enum { LARGEST_GRAIN = 16 };

/* Of two touchers from different groups, one differs from any group that comes later. */
struct race_cell {
    struct toucher touchers[TOUCH_KIND_COUNT][2];
    /* Kept here, because groups run in parallel, and the buffer may already hold a later write. */
    unsigned char written[LARGEST_GRAIN];
};

static void refine(struct group_races *races, size_t grain)
{
    size_t count = races->size / grain + 1;
    struct race_cell *cells = xcalloc(count, sizeof *cells);
    for (size_t i = 0; races->cells && i < count; i++) {
        const struct race_cell *old = &races->cells[i * grain / races->grain];
        cells[i] = *old;
        memcpy(cells[i].written, old->written + i * grain % races->grain, grain);
    }
    free(races->cells);
    races->cells = cells;
    races->grain = grain;
}

struct toucher group_races_touch(struct group_races *races, struct toucher who,
                                 enum touch_kind kind, size_t offset, size_t size,
                                 const unsigned char *written)
{
    size_t bits = offset | size | (races->cells ? races->grain : LARGEST_GRAIN);
    size_t grain = bits & -bits;
    if (!races->cells || grain < races->grain)
        refine(races, grain);
    struct toucher conflict = {0};
    for (size_t i = offset / grain; i < (offset + size) / grain; i++) {
        struct race_cell *cell = &races->cells[i];
        bool is_harmless = false;
        if (kind == TOUCH_WRITE && written) {
            const unsigned char *part = written + (i * grain - offset);
            is_harmless = memcmp(cell->written, part, grain) == 0;
            memcpy(cell->written, part, grain);
        }
        for (enum touch_kind other = 0; other < TOUCH_KIND_COUNT; other++) {
            const struct toucher *earlier = cell->touchers[other];
            earlier += earlier->group == who.group;
            if (earlier->group && (other != kind || (kind == TOUCH_WRITE && !is_harmless)))
                conflict = *earlier;
        }
        struct toucher *own = cell->touchers[kind];
        own += own->group && own->group != who.group;
        if (!own->group)
            *own = who;
    }
    return conflict;
}

void group_races_free(struct group_races *races)
{
    free(races->cells);
    races->cells = NULL;
}
