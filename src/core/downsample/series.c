#include "core/downsample/series.h"

#include <string.h>

/* Whether a work-group that has not run yet will write it. */
static bool is_pending(const struct series *series, size_t element)
{
    return series->owners && series->owners[element] != OWNER_NONE &&
           !owner_has_run(series->owners[element], series->owners_shown);
}

static bool has_changed(const struct series *series, size_t element)
{
    return series->owners ? owner_has_run(series->owners[element], series->owners_shown)
                          : contents_element_changed(&series->contents, element);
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

size_t series_next_changed(const struct series *series, size_t first, size_t end)
{
    if (!series->tells_changes)
        return first;
    if (!series->owners &&
        contents_same_bytes(&series->contents, series->contents.before, first, end - first))
        return end;
    while (first < end && !has_changed(series, first))
        first++;
    return first;
}

void series_changes(const struct series *series, size_t first, size_t count, bool *changed)
{
    const struct type *type = &series->contents.buffer->type;
    const char *before = (const char *)series->contents.before + first * type->size;
    const char *after = (const char *)series->contents.after + first * type->size;
    /* The usual size is worth a loop of its own, in which memcmp is one instruction. */
    bool is_usual =
        series->tells_changes && !series->owners && type->size == 4 && type_is_packed(type);
    for (size_t i = 0; is_usual && i < count; i++)
        changed[i] = memcmp(before + 4 * i, after + 4 * i, 4) != 0;
    for (size_t i = 0; !is_usual && i < count; i++)
        changed[i] = !series->tells_changes || has_changed(series, first + i);
}

size_t series_next_mismatch(const struct series *series, size_t first, size_t end)
{
    if (!series->tells_mismatches ||
        contents_same_bytes(&series->contents, series->contents.expected, first, end - first))
        return end;
    while (first < end &&
           (is_pending(series, first) || !contents_element_mismatch(&series->contents, first)))
        first++;
    return first;
}
