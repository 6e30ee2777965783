#include "core/opencl/source.h"

#include <string.h>

const char *source_file_code(const struct source_file *file)
{
    return file->held ? file->held : file->text;
}

struct place source_file_place(const struct source_file *file, unsigned line, unsigned column)
{
    if (!file->mark_count)
        return (struct place){file->path, line, column};
    size_t passed = 0;
    for (size_t end = file->mark_count; passed < end;) {
        size_t middle = (passed + end) / 2;
        const struct source_mark *mark = &file->marks[middle];
        if (mark->line < line || (mark->line == line && mark->column <= column))
            passed = middle + 1;
        else
            end = middle;
    }
    bool is_on_line = passed && file->marks[passed - 1].line == line;
    const struct source_mark *mark =
        &file->marks[is_on_line ? passed - 1 : MIN(passed, file->mark_count - 1)];
    return (struct place){file->path, mark->host_line,
                          is_on_line ? mark->host_column + (column - mark->column)
                          : column   ? mark->host_column
                                     : 0};
}

/* The other way. Without a column, it is the first line of code that starts on the host's line. */
static struct place held_place(const struct source_file *file, struct place place)
{
    const struct source_mark *found = NULL;
    for (size_t i = 0; i < file->mark_count; i++) {
        const struct source_mark *mark = &file->marks[i];
        bool starts_line = !i || mark[-1].line != mark->line;
        if (mark->host_line == place.line &&
            (place.column ? mark->host_column <= place.column : starts_line && !found))
            found = mark;
    }
    if (!found)
        return NOWHERE;
    return (struct place){file->path, found->line,
                          place.column ? found->column + (place.column - found->host_column) : 0};
}

const char *source_line_at(struct pool *pool, const struct source *source, struct place *place)
{
    const struct source_file *file = place->file ? source_find(source, place->file) : NULL;
    struct place wanted = file && file->held ? held_place(file, *place) : *place;
    const char *text = file && wanted.line ? source_file_code(file) : "";
    for (unsigned line = 1; line < wanted.line && *text; line++) {
        text = strchrnul(text, '\n');
        text += *text == '\n';
    }
    place->column = wanted.column;
    return pool_slice(pool, text, strcspn(text, "\r\n"));
}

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
    return source_file_place(&source->files[span->file], span->line + (line - span->first), column);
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
