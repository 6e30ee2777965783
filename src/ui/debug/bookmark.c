#include "ui/debug/bookmark.h"

#include <stdlib.h>
#include <string.h>

enum { FARTHEST_ANCHOR = 16 };

static uint64_t hash_of_file(const char *file)
{
    return file ? str_hash(0, file, strlen(file)) : 0;
}

static uint64_t hash_of_path(const struct timeline *timeline, size_t moment)
{
    struct pool scratch = {0};
    struct enclosings around = timeline_enclosings(&scratch, timeline, moment);
    uint64_t hash = timeline_moment(timeline, moment).kind;
    for (size_t i = 0; i < around.count; i++)
        hash = hash * 1000003 + (around.items[i].is_loop ? around.items[i].round + 2 : 1);
    pool_free(&scratch);
    return hash;
}

struct bookmark bookmark_make(const struct debugger *debugger, size_t moment, size_t item)
{
    struct place place = timeline_moment(debugger->timeline, moment).place;
    struct bookmark bookmark = {debugger->launch, .file = hash_of_file(place.file),
                                .line = MAX(place.line, 1),
                                .path = hash_of_path(debugger->timeline, moment), .moment = moment};
    timeline_item_id(debugger->timeline, item, bookmark.id);
    return bookmark;
}

static bool is_in_file(const struct bookmark *bookmark, const char *file)
{
    return bookmark->file == hash_of_file(file);
}

void bookmark_follow_edit(struct bookmark *bookmark, const struct source_file *old,
                          const struct source_file *new)
{
    if (!bookmark->line || !is_in_file(bookmark, old->path))
        return;
    bookmark->file = hash_of_file(new->path);
    bookmark->line = line_after_edit(old->text, new->text, bookmark->line);
}

/* Lower is better: 0 for the very line and path, and SIZE_MAX for no match at all. */
static size_t distance(const struct bookmark *bookmark, const struct timeline *timeline,
                       size_t moment, size_t best)
{
    struct place place = timeline_moment(timeline, moment).place;
    size_t lines = 2 * (size_t)(place.line - bookmark->line);
    if (place.line < bookmark->line || lines >= best || !is_in_file(bookmark, place.file))
        return SIZE_MAX;
    return lines + (hash_of_path(timeline, moment) != bookmark->path);
}

size_t bookmark_find(const struct bookmark *bookmark, const struct timeline *timeline)
{
    size_t count = timeline_moment_count(timeline), found = NO_MOMENT, best = SIZE_MAX;
    if (bookmark->moment < count && !distance(bookmark, timeline, bookmark->moment, best))
        return bookmark->moment;
    for (size_t moment = 0; moment < count && best; moment++) {
        size_t own = distance(bookmark, timeline, moment, best);
        found = own < best ? moment : found;
        best = MIN(best, own);
    }
    return found;
}

/* Among the lines [first, end); or SIZE_MAX. */
static size_t nearest_equal(const struct strings *lines, size_t first, size_t end, const char *text,
                            size_t index)
{
    size_t found = SIZE_MAX;
    text = str_skip_blanks(text);
    for (size_t i = first; *text && i < end; i++) {
        if (str_equal(str_skip_blanks(lines->items[i]), text) &&
            (found == SIZE_MAX || labs((long)i - (long)index) < labs((long)found - (long)index)))
            found = i;
    }
    return found;
}

/* A line that was itself changed keeps its distance from the nearest unchanged one above it. */
static size_t index_after_edit(const struct strings *old, const struct strings *new, size_t index)
{
    size_t shorter = MIN(old->count, new->count), head = 0, tail = 0;
    while (head < shorter && str_equal(old->items[head], new->items[head]))
        head++;
    while (head + tail < shorter &&
           str_equal(old->items[old->count - 1 - tail], new->items[new->count - 1 - tail]))
        tail++;
    if (index < head || index >= old->count)
        return index;
    if (index >= old->count - tail)
        return index + new->count - old->count;
    size_t end = MAX(new->count - tail, head + 1);
    for (size_t back = 0; back <= MIN(index - head, FARTHEST_ANCHOR); back++) {
        size_t found =
            nearest_equal(new, head, new->count - tail, old->items[index - back], index - back);
        if (found != SIZE_MAX)
            return MIN(found + back, end - 1);
    }
    return MIN(index, end - 1);
}

unsigned line_after_edit(const char *old_text, const char *new_text, unsigned line)
{
    struct pool scratch = {0};
    struct strings old = strings_lines(&scratch, old_text), new = strings_lines(&scratch, new_text);
    size_t index = index_after_edit(&old, &new, MAX(line, 1) - 1);
    pool_free(&scratch);
    return (unsigned)index + 1;
}
