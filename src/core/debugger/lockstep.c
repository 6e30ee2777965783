/* Merges the work-items' events into moments, as a GPU would run them: of all work-items, those go
 * next that are least far in the code. So each keeps its own order, even after a `goto`. */
#include "core/debugger/timeline_index.h"

#include <stdlib.h>

struct turn {
    uint32_t site, round;
    /* For the compiler, the lines before a `break` or a `return` lie after the loop. For a reader
     * they belong to the round, so a loop that was left stays on the path while they run. */
    bool is_left;
};

/* A work-item, at the start of its next visit. */
struct cursor {
    const uint32_t *next, *end; /* its events */
    struct turn *path;
    size_t depth, capacity;
    uint32_t phase, calls, site;
    bool is_copy, is_entry;
    struct cursor *follower; /* one at the same place, which is not in the heap itself */
};

struct merger {
    struct timeline *timeline;
    struct cursor *cursors;
    struct cursor **heap, **party;
    size_t heap_count;
    uint32_t *open_nodes; /* the last moment's path */
    size_t open_count, open_capacity;
    size_t waiting;   /* in this phase */
    uint32_t barrier; /* of the first of those */
};

static int compare_numbers(size_t a, size_t b)
{
    return (a > b) - (a < b);
}

static int compare_places(const struct cursor *a, const struct cursor *b)
{
    if (a->phase != b->phase)
        return compare_numbers(a->phase, b->phase);
    if (a->is_copy != b->is_copy)
        return a->is_copy ? -1 : 1;
    size_t i = 0;
    for (; i < MIN(a->depth, b->depth) && a->path[i].site == b->path[i].site; i++) {
        if (a->path[i].round != b->path[i].round)
            return compare_numbers(a->path[i].round, b->path[i].round);
        if (a->path[i].is_left != b->path[i].is_left)
            return a->path[i].is_left ? -1 : 1;
    }
    int order = compare_numbers(i < a->depth ? a->path[i].site : a->site,
                                i < b->depth ? b->path[i].site : b->site);
    return order ? order : compare_numbers(a->depth, b->depth);
}

static void heap_push(struct merger *merger, struct cursor *cursor)
{
    size_t at = merger->heap_count++;
    for (; at && compare_places(cursor, merger->heap[(at - 1) / 2]) < 0; at = (at - 1) / 2)
        merger->heap[at] = merger->heap[(at - 1) / 2];
    merger->heap[at] = cursor;
}

static struct cursor *heap_pop(struct merger *merger)
{
    struct cursor **heap = merger->heap, *least = heap[0], *moved = heap[--merger->heap_count];
    size_t at = 0;
    for (size_t child = 1; child < merger->heap_count; at = child, child = 2 * at + 1) {
        child += child + 1 < merger->heap_count && compare_places(heap[child + 1], heap[child]) < 0;
        if (compare_places(heap[child], moved) >= 0)
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
    return least;
}

static bool is_in_body(const struct recording *recording, const struct site *head, uint32_t site)
{
    unsigned line = recording->sites[site].text_line;
    return line > head->text_line && line <= recording->loops[head->loop].last_text_line;
}

/* Keeps those whose body has the site; with RECORDED_NONE, none. */
static void drop_left_loops(const struct recording *recording, struct cursor *cursor, uint32_t site)
{
    for (; cursor->depth && cursor->path[cursor->depth - 1].is_left; cursor->depth--) {
        const struct site *head = &recording->sites[cursor->path[cursor->depth - 1].site];
        if (site != RECORDED_NONE && head->kind == EVENT_ROUND && is_in_body(recording, head, site))
            break;
    }
}

static void follow_path(const struct recording *recording, struct cursor *cursor,
                        const struct event *event)
{
    if (event->kind == EVENT_CALL || (event->kind == EVENT_ROUND && !event->offset)) {
        drop_left_loops(recording, cursor, event->site);
        if (cursor->depth == cursor->capacity) {
            cursor->capacity *= 2;
            cursor->path = xrealloc(cursor->path, cursor->capacity * sizeof *cursor->path);
        }
        cursor->path[cursor->depth++] = (struct turn){event->site, 0, false};
    } else if (event->kind == EVENT_ROUND) {
        drop_left_loops(recording, cursor, RECORDED_NONE);
        cursor->path[cursor->depth - 1].round++;
    } else if (event->kind == EVENT_RETURN) {
        drop_left_loops(recording, cursor, RECORDED_NONE);
        cursor->depth--;
    } else if (event->kind == EVENT_LEAVE) {
        size_t inner = cursor->depth - 1;
        while (cursor->path[inner].is_left)
            inner--;
        cursor->path[inner].is_left = true;
    }
    cursor->calls += event->kind == EVENT_CALL;
    cursor->calls -= event->kind == EVENT_RETURN && cursor->calls;
}

/* Passes the events that only change the path. False at the work-item's end. */
static bool find_visit(struct timeline *timeline, struct cursor *cursor)
{
    for (; cursor->next < cursor->end; cursor->next++) {
        const struct event *event = &timeline->events[*cursor->next];
        if (event->kind != EVENT_ROUND && event->kind != EVENT_LEAVE &&
            event->kind != EVENT_RETURN && event->kind != EVENT_END) {
            drop_left_loops(timeline->recording, cursor, event->site);
            cursor->site = event->site;
            cursor->is_copy = event->flags & EVENT_IS_COPY;
            return true;
        }
        follow_path(timeline->recording, cursor, event);
        timeline->event_moments[*cursor->next] = (uint32_t)MAX(timeline->moment_count, 1) - 1;
    }
    return false;
}

static bool continues_visit(const struct event *last, const struct event *next)
{
    return last->kind != EVENT_CALL && last->kind != EVENT_RETURN && last->kind != EVENT_BARRIER &&
           next->kind != EVENT_LINE && next->kind != EVENT_RESULT && next->item == last->item &&
           !((last->flags ^ next->flags) & EVENT_IS_COPY);
}

static void note_barrier(struct merger *merger, struct cursor *cursor, struct visit *visit,
                         const struct event *barrier)
{
    struct timeline *timeline = merger->timeline;
    struct phase_row *phase = &timeline->phases[timeline->phase_count - 1];
    uint64_t hash = str_hash(0, &barrier->site, sizeof barrier->site);
    for (size_t i = 0; i < cursor->depth; i++) {
        uint32_t turn[] = {cursor->path[i].site, cursor->path[i].round};
        hash = cursor->path[i].is_left ? hash : str_hash(hash, turn, sizeof turn);
    }
    visit->barrier = (uint32_t)(hash ^ hash >> 32) | 1;
    phase->is_divergent |= merger->waiting && merger->barrier != visit->barrier;
    phase->fences |= (unsigned)barrier->offset;
    merger->barrier = visit->barrier;
    merger->waiting++;
    timeline->moments[timeline->moment_count - 1].has_barrier = true;
    cursor->phase++;
}

static void take_visit(struct merger *merger, struct cursor *cursor)
{
    struct timeline *timeline = merger->timeline;
    const struct event *events = timeline->events;
    uint32_t first = *cursor->next, end = first;
    do {
        follow_path(timeline->recording, cursor, &events[end]);
        timeline->event_moments[end++] = (uint32_t)timeline->moment_count - 1;
    } while (end < timeline->event_count && continues_visit(&events[end - 1], &events[end]));
    cursor->next += end - first;
    cursor->is_entry = events[end - 1].kind == EVENT_CALL;
    struct visit *visit = POOL_APPEND(&timeline->pool, timeline->visits, timeline->visit_count);
    *visit = (struct visit){first, end, 0};
    if (events[end - 1].kind == EVENT_BARRIER)
        note_barrier(merger, cursor, visit, &events[end - 1]);
}

/* Shares what it can with the last moment's path. */
static uint32_t keep_path(struct merger *merger, const struct cursor *cursor)
{
    struct timeline *timeline = merger->timeline;
    size_t i = 0;
    for (; i < MIN(cursor->depth, merger->open_count); i++) {
        const struct path_node *node = &timeline->paths[merger->open_nodes[i]];
        if (node->site != cursor->path[i].site || node->round != cursor->path[i].round)
            break;
    }
    if (merger->open_capacity < cursor->depth) {
        merger->open_capacity = cursor->capacity;
        merger->open_nodes = xrealloc(merger->open_nodes, cursor->capacity * sizeof(uint32_t));
    }
    for (; i < cursor->depth; i++) {
        merger->open_nodes[i] = (uint32_t)timeline->path_count;
        *POOL_APPEND(&timeline->pool, timeline->paths, timeline->path_count) =
            (struct path_node){i ? merger->open_nodes[i - 1] : RECORDED_NONE, cursor->path[i].site,
                               cursor->path[i].round};
    }
    merger->open_count = cursor->depth;
    return cursor->depth ? merger->open_nodes[cursor->depth - 1] : RECORDED_NONE;
}

static void close_phase(struct merger *merger, size_t expected)
{
    struct timeline *timeline = merger->timeline;
    if (merger->waiting && merger->waiting < expected)
        timeline->phases[timeline->phase_count - 1].is_divergent = true;
    merger->waiting = 0;
}

static void open_moment(struct merger *merger, const struct cursor *cursor)
{
    struct timeline *timeline = merger->timeline;
    if (cursor->phase == timeline->phase_count) {
        close_phase(merger, timeline->item_count);
        POOL_APPEND(&timeline->pool, timeline->phases, timeline->phase_count)->first_moment =
            (uint32_t)timeline->moment_count;
    }
    uint32_t path = keep_path(merger, cursor);
    *POOL_APPEND(&timeline->pool, timeline->moments, timeline->moment_count) = (struct moment_row){
        (uint32_t)timeline->visit_count, path, cursor->phase, cursor->calls, cursor->is_entry};
}

static int compare_items(const void *a, const void *b)
{
    const struct cursor *first = *(struct cursor *const *)a, *second = *(struct cursor *const *)b;
    return (first > second) - (first < second);
}

/* Takes all that are at the least place out of the heap. */
static size_t gather_party(struct merger *merger)
{
    size_t count = 0;
    bool is_sorted = true;
    do {
        for (struct cursor *cursor = heap_pop(merger); cursor; cursor = cursor->follower) {
            is_sorted &= !count || merger->party[count - 1] < cursor;
            merger->party[count++] = cursor;
        }
    } while (merger->heap_count && !compare_places(merger->heap[0], merger->party[0]));
    if (!is_sorted)
        qsort((void *)merger->party, count, sizeof(struct cursor *), compare_items);
    return count;
}

/* Neighbours mostly stay together, and then share one entry of the heap. */
static void queue_party(struct merger *merger, size_t count)
{
    struct cursor *last = NULL;
    for (size_t i = 0; i < count; i++) {
        struct cursor *cursor = merger->party[i];
        cursor->follower = NULL;
        if (!find_visit(merger->timeline, cursor))
            continue;
        if (last && !compare_places(last, cursor))
            last->follower = cursor;
        else
            heap_push(merger, cursor);
        last = cursor;
    }
}

static void list_item_moments(struct timeline *timeline)
{
    struct lists *lists = &timeline->item_moments;
    *lists = lists_begin(&timeline->pool, timeline->item_count);
    for (size_t i = 0; i < timeline->visit_count; i++)
        lists_count(lists, timeline->events[timeline->visits[i].first].item);
    lists_allocate(&timeline->pool, lists, timeline->item_count);
    for (size_t i = 0; i < timeline->visit_count; i++) {
        uint32_t event = timeline->visits[i].first;
        lists_add(lists, timeline->events[event].item, timeline->event_moments[event]);
    }
}

void index_merge_items(struct timeline *timeline)
{
    size_t items = timeline->item_count, ended = 0;
    struct pool scratch = {0};
    struct merger merger = {timeline, pool_alloc(&scratch, items, sizeof *merger.cursors),
                            (struct cursor **)pool_alloc(&scratch, items, sizeof(struct cursor *)),
                            (struct cursor **)pool_alloc(&scratch, items, sizeof(struct cursor *))};
    timeline->event_moments = pool_alloc(&timeline->pool, timeline->event_count, sizeof(uint32_t));
    for (size_t i = 0; i < items; i++) {
        struct list events = lists_get(&timeline->item_events, i);
        merger.cursors[i] =
            (struct cursor){events.entries, events.entries + events.count,
                            xcalloc(1, sizeof(struct turn)), .capacity = 1, .is_entry = true};
        merger.party[i] = &merger.cursors[i];
    }
    queue_party(&merger, items);
    while (merger.heap_count) {
        size_t count = gather_party(&merger);
        open_moment(&merger, merger.party[0]);
        for (size_t i = 0; i < count; i++)
            take_visit(&merger, merger.party[i]);
        queue_party(&merger, count);
    }
    for (size_t i = 0; i < items; i++) {
        ended += timeline->has_ended[i] && merger.cursors[i].phase < timeline->phase_count;
        free(merger.cursors[i].path);
    }
    close_phase(&merger, merger.waiting + ended); /* the others were cut off, and might yet come */
    list_item_moments(timeline);
    free(merger.open_nodes);
    pool_free(&scratch);
}
