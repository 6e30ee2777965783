#include "core/opencl/source.h"

struct place source_place(const struct source *source, unsigned line, unsigned column)
{
    size_t started = 0; /* the spans that start on the line or before it */
    for (size_t end = source->span_count; started < end;) {
        size_t middle = (started + end) / 2;
        if (source->spans[middle].first <= line)
            started = middle + 1;
        else
            end = middle;
    }
    if (!started)
        return (struct place){.file = source->file_count ? source->files[0].path : NULL};
    const struct source_span *span = &source->spans[started - 1];
    return (struct place){source->files[span->file].path, span->line + (line - span->first),
                          column};
}

const struct source_file *source_find(const struct source *source, const char *path)
{
    for (size_t i = 0; i < source->file_count; i++) {
        if (str_equal(source->files[i].path, path))
            return &source->files[i];
    }
    return NULL;
}

void source_free(struct source *source)
{
    pool_free(&source->pool);
    *source = (struct source){0};
}
