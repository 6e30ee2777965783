/* Times the debugger's index on a made-up recording: step-timeline EVENTS. It prints the number of
 * events, and the ns for building, for the slowest repaint, and for a run past a false condition.
 */
#include "core/debugger/breakpoint.h"
#include "core/debugger/why.h"
#include "core/recording/made_up.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { ITEMS = 256, ROUNDS_PER_BARRIER = 8 };
/* More than a full screen shows. */
enum {
    SHOWN_ITEMS = 40,
    SHOWN_VARIABLES = 12,
    SHOWN_CELLS = 1024,
    SHOWN_WHYS = 60,
    REPAINTS = 200
};

struct kernel_parts {
    uint32_t tile, sum, line, round, read_sum, read_tile, add, set_sum, store_line, store, barrier;
};

/* In each round: sum += tile[other]; tile[me] = sum; */
static void add_round(struct recording *recording, const struct kernel_parts *at, size_t item,
                      size_t round)
{
    struct number value = number_unsigned(round);
    made_up_event(recording, item, at->round)->offset = (int64_t)round;
    made_up_event(recording, item, at->line);
    made_up_access(recording, item, at->read_sum, at->sum, 0, value);
    made_up_access(recording, item, at->read_tile, at->tile, (int64_t)((item + round) % ITEMS),
                   value);
    made_up_event(recording, item, at->add);
    made_up_access(recording, item, at->set_sum, at->sum, 0, value);
    made_up_event(recording, item, at->store_line);
    made_up_access(recording, item, at->store - 1, at->sum, 0, value);
    made_up_access(recording, item, at->store, at->tile, (int64_t)item, value);
    made_up_event(recording, item,
                  (round + 1) % ROUNDS_PER_BARRIER ? at->store_line + 3 : at->barrier)
        ->offset = 1;
}

static struct kernel_parts make_kernel(struct recording *recording)
{
    struct kernel_parts at;
    at.tile = made_up_region(recording, "tile", SPACE_LOCAL, SCALAR_INT, SHOWN_CELLS);
    at.sum = made_up_region(recording, "sum", SPACE_PRIVATE, SCALAR_INT, 0);
    uint32_t loop = made_up_loop(recording, RECORDED_NONE, 2);
    at.round = recording->loops[loop].site;
    at.line = made_up_site(recording, EVENT_LINE, 3);
    at.read_sum = made_up_site(recording, EVENT_READ, 3);
    at.read_tile = made_up_site(recording, EVENT_READ, 3);
    at.add = made_up_site(recording, EVENT_OPERATION, 3);
    at.set_sum = made_up_site(recording, EVENT_WRITE, 3);
    at.store_line = made_up_site(recording, EVENT_LINE, 4);
    made_up_site(recording, EVENT_READ, 4);
    at.store = made_up_site(recording, EVENT_WRITE, 4);
    made_up_site(recording, EVENT_LINE, 5);
    at.barrier = made_up_site(recording, EVENT_BARRIER, 5);
    made_up_input(recording, at.add, at.read_sum);
    made_up_input(recording, at.add, at.read_tile);
    made_up_input(recording, at.set_sum, at.add);
    made_up_input(recording, at.store, at.store - 1);
    return at;
}

static void repaint(const struct timeline *timeline, const struct kernel_parts *at, size_t from)
{
    const struct recording *recording = timeline_recording(timeline);
    struct pool pool = {0};
    size_t moment = timeline_step(timeline, from, STEP_OVER, BACKWARDS, ANY_ITEM);
    struct cell sum = cell_of_region(recording, at->sum);
    timeline_enclosings(&pool, timeline, moment);
    timeline_waiting(&pool, timeline, timeline_moment(timeline, moment).phase);
    for (size_t i = 0; i < (size_t)SHOWN_ITEMS * SHOWN_VARIABLES; i++) {
        timeline_item_state(timeline, moment, i % SHOWN_ITEMS);
        state_text(&pool, timeline, moment, i % SHOWN_ITEMS, sum);
    }
    for (int64_t i = 0; i < SHOWN_CELLS; i++) {
        struct cell cell = cell_of_element(recording, at->tile, i % ITEMS);
        state_text(&pool, timeline, moment, 0, cell);
        state_use(timeline, moment, 0, cell);
    }
    struct why why = why_of_cell(&pool, timeline, moment, 1, sum);
    for (size_t i = 0; i < SHOWN_WHYS; i++) {
        struct whys sources = why_sources(&pool, timeline, &why);
        why = sources.count ? sources.items[0] : why;
    }
    pool_free(&pool);
}

int main(int argc, char **argv)
{
    size_t wanted = argc == 2 ? strtoul(argv[1], NULL, 10) : 0;
    if (!wanted)
        return EXIT_FAILURE;
    struct recording recording = made_up_recording(ITEMS, ITEMS);
    struct kernel_parts at = make_kernel(&recording);
    made_up_group(&recording, 0);
    for (size_t first = 0; recording.event_count < wanted; first += ROUNDS_PER_BARRIER) {
        for (size_t i = 0; i < (size_t)ITEMS * ROUNDS_PER_BARRIER; i++)
            add_round(&recording, &at, i / ROUNDS_PER_BARRIER, first + i % ROUNDS_PER_BARRIER);
    }
    int64_t began = clock_now(), slowest = 0;
    struct timeline *timeline = timeline_build(&recording);
    int64_t building = clock_now() - began;
    for (size_t i = 0; i < REPAINTS; i++) {
        began = clock_now();
        repaint(timeline, &at, i * timeline_moment_count(timeline) / REPAINTS);
        int64_t taken = clock_now() - began;
        slowest = MAX(slowest, taken);
    }
    struct breakpoints list = {0};
    breakpoints_set(&list, (struct place){"k.cl", 3}, "sum < 0");
    began = clock_now();
    bool is_hit = breakpoints_run(&list, timeline, NULL, 0, FORWARDS, 0).is_hit;
    printf("%zu %" PRId64 " %" PRId64 " %" PRId64 "\n", recording.event_count, building, slowest,
           clock_now() - began);
    breakpoints_free(&list);
    timeline_free(timeline);
    recording_free(&recording);
    return is_hit ? EXIT_FAILURE : EXIT_SUCCESS;
}
