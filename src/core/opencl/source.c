#include "core/opencl/source.h"

struct place source_place(const struct source *source, unsigned line, unsigned column)
{
    for (size_t i = source->span_count; i-- > 0;) {
        const struct source_span *span = &source->spans[i];
        if (span->first <= line)
            return (struct place){.file = source->files[span->file].path,
                                  .line = span->line + (line - span->first),
                                  .column = column};
    }
    return (struct place){.file = source->file_count ? source->files[0].path : NULL};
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
