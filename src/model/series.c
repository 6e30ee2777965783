#include "model/series.h"

#include <string.h>

static bool is_written(const struct series *series, size_t element)
{
    return !series->owners || owner_has_run(series->owners[element], series->owners_shown);
}

static bool is_pending(const struct series *series, size_t element)
{
    return !is_written(series, element) && series->owners[element] != OWNER_NONE;
}

double series_value(const struct series *series, size_t element)
{
    const void *values = is_pending(series, element) ? series->contents.before : series->values;
    return number_to_real(
        type_load(&series->contents.buffer->type, values, element, series->component));
}

void series_load(const struct series *series, size_t first, size_t count, struct span *span)
{
    bool is_exact = span_load(span, &series->contents.buffer->type, series->component,
                              series->values, first, count);
    span_make_real(span);
    for (size_t i = 0; (series->owners || !is_exact) && i < count; i++) {
        if (!is_exact || is_pending(series, first + i))
            span->reals[i] = series_value(series, first + i);
    }
}

static bool is_untouched(const struct series *series, const char *reference, size_t first,
                         size_t end)
{
    size_t size = series->contents.buffer->type.size;
    return reference == series->contents.after ||
           memcmp(reference + first * size, (const char *)series->contents.after + first * size,
                  (end - first) * size) == 0;
}

size_t series_next_changed(const struct series *series, size_t first, size_t end)
{
    if (!series->tells_changes)
        return first;
    if (!series->owners && is_untouched(series, series->contents.before, first, end))
        return end;
    while (first < end && !(series->owners ? is_written(series, first)
                                           : contents_element_changed(&series->contents, first)))
        first++;
    return first;
}

size_t series_next_mismatch(const struct series *series, size_t first, size_t end)
{
    if (!series->tells_mismatches || is_untouched(series, series->contents.expected, first, end))
        return end;
    while (first < end &&
           (is_pending(series, first) || !contents_element_mismatch(&series->contents, first)))
        first++;
    return first;
}
