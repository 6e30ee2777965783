#include "engine/run/file_shapes.h"

#include "base/file.h"
#include "core/datafile/data.h"

enum { MOST_MEASURED_FILES = 64 };

struct measured_file {
    const char *path;
    uint64_t stamp;
    struct type type;
    struct shape shape;
    struct findings findings;
};

void file_shapes_free(struct file_shapes *shapes)
{
    for (size_t i = 0; i < shapes->count; i++)
        findings_free(&shapes->files[i].findings);
    pool_free(&shapes->pool);
    *shapes = (struct file_shapes){0};
}

struct shape file_shapes_measure(void *context, const char *path, const struct type *type,
                                 struct findings *findings)
{
    struct file_shapes *shapes = context;
    struct pool scratch = {0};
    uint64_t stamp = file_stamp(data_file_path(&scratch, path));
    pool_free(&scratch);
    struct measured_file *file = NULL;
    for (size_t i = 0; i < shapes->count; i++) {
        if (shapes->files[i].stamp == stamp && str_equal(shapes->files[i].path, path) &&
            type_same_layout(&shapes->files[i].type, type))
            file = &shapes->files[i];
    }
    if (!file) {
        if (shapes->count == MOST_MEASURED_FILES)
            file_shapes_free(shapes);
        file = POOL_APPEND(&shapes->pool, shapes->files, shapes->count);
        *file = (struct measured_file){.path = pool_text(&shapes->pool, path),
                                       .stamp = stamp,
                                       .type = type_copy(&shapes->pool, type)};
        data_read(path, type, NULL, 0, &file->shape, &file->findings);
    }
    findings_merge(findings, &file->findings);
    return file->shape;
}
