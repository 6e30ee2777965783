#include "engine/capture/data_store.h"

#include "base/file.h"
#include "base/path.h"
#include "capture/log_format.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

static bool holds(const char *path, const char *bytes, size_t size)
{
    FILE *file = fopen(path, "rbe");
    char block[1 << 16];
    size_t at = 0;
    bool is_same = file != NULL;
    for (size_t got; is_same && (got = fread(block, 1, sizeof block, file)); at += got)
        is_same = got <= size - at && memcmp(block, bytes + at, got) == 0;
    if (file)
        fclose(file);
    return is_same && at == size;
}

/* `same` is a file with just these bytes, or NULL. A link to it needs no more room on the disk. */
static const char *store(struct pool *pool, const char *folder, const void *bytes, size_t size,
                         const char *same, const char **name)
{
    const char *path;
    uint64_t hash = log_hash(0, bytes, size);
    do {
        *name = pool_format(pool, "data/%016" PRIx64 ".bin", hash++);
        path = path_join(pool, folder, *name);
        if (holds(path, bytes, size))
            return NULL;
    } while (file_exists(path));
    mkdir(path_folder(pool, path), 0777);
    return same && link(same, path) == 0 ? NULL : file_write(path, bytes, size);
}

const char *data_store_add(struct pool *pool, const char *folder, const struct data_piece *pieces,
                           size_t count, size_t size, const char **name)
{
    bool is_one_file = count == 1 && !pieces[0].offset && pieces[0].size == size;
    char *whole = is_one_file ? NULL : calloc(size, 1);
    const char *failure = is_one_file || whole ? NULL : "there is too little memory";
    for (const struct data_piece *piece = pieces; !failure && piece < pieces + count; piece++) {
        struct file_view view;
        failure = file_view_open(piece->path, &view);
        if (failure)
            break;
        if (view.length != piece->size)
            failure = "its copy has another size";
        else if (is_one_file)
            failure = store(pool, folder, view.bytes, size, piece->path, name);
        else if (piece->offset < size)
            memcpy(whole + piece->offset, view.bytes, MIN(piece->size, size - piece->offset));
        file_view_close(&view);
    }
    if (!failure && whole)
        failure = store(pool, folder, whole, size, NULL, name);
    free(whole);
    return failure;
}
