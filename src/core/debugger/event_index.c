/* Lists of events, by work-item and by site. */
#include "core/debugger/timeline_index.h"

struct lists lists_begin(struct pool *pool, size_t count)
{
    return (struct lists){pool_alloc(pool, count + 2, sizeof(uint32_t)), NULL};
}

void lists_allocate(struct pool *pool, struct lists *lists, size_t count)
{
    for (size_t i = 0; i < count; i++)
        lists->starts[i + 2] += lists->starts[i + 1];
    lists->entries = pool_alloc(pool, lists->starts[count + 1], sizeof(uint32_t));
}

size_t list_count_below(struct list list, const uint32_t *keys, size_t limit)
{
    size_t low = 0, high = list.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if ((keys ? keys[list.entries[middle]] : list.entries[middle]) < limit)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void index_sort_events(struct timeline *timeline)
{
    const struct event *events = timeline->events;
    struct lists by_item = lists_begin(&timeline->pool, timeline->item_count);
    struct lists by_site = lists_begin(&timeline->pool, timeline->recording->site_count);
    for (size_t i = 0; i < timeline->event_count; i++) {
        lists_count(&by_item, events[i].item);
        lists_count(&by_site, events[i].site);
        timeline->has_ended[events[i].item] |= events[i].kind == EVENT_END;
    }
    lists_allocate(&timeline->pool, &by_item, timeline->item_count);
    lists_allocate(&timeline->pool, &by_site, timeline->recording->site_count);
    for (size_t i = 0; i < timeline->event_count; i++)
        lists_add(&by_item, events[i].item, i);
    for (size_t i = 0; i < timeline->event_count; i++)
        lists_add(&by_site, events[by_item.entries[i]].site, by_item.entries[i]);
    timeline->item_events = by_item;
    timeline->site_events = by_site;
}

size_t index_latest(const struct timeline *timeline, uint32_t site, size_t item, size_t before)
{
    struct list list = lists_get(&timeline->site_events, site);
    size_t low = 0, high = list.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2, event = list.entries[middle];
        size_t whose = timeline->events[event].item;
        if (whose < item || (whose == item && event < before))
            low = middle + 1;
        else
            high = middle;
    }
    return low && timeline->events[list.entries[low - 1]].item == item ? list.entries[low - 1]
                                                                       : SIZE_MAX;
}
