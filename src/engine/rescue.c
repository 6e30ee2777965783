#include "engine/rescue.h"

#include "base/file.h"
#include "base/path.h"
#include "engine/catalog.h"
#include "formats/experiment_file.h"

#include <string.h>
#include <time.h>
#include <unistd.h>

#define HEADING "; Unsaved edits of "

const char *rescue_keep(struct pool *pool, const struct experiment *experiment, const char **path)
{
    *path = path_user_state(
        pool, pool_format(pool, "unsaved/%011lld-%ld.ini", (long long)time(NULL), (long)getpid()));
    if (!*path)
        return "HOME is not set";
    const char *origin = path_absolute(
        pool, experiment->path ? experiment->path : experiment_source(pool, experiment));
    struct experiment moved = experiment_copy(experiment);
    experiment_move(&moved, *path);
    const char *text = pool_format(pool, HEADING "%s\n%s", str_replace_all(pool, origin, "\n", " "),
                                   experiment_format(pool, &moved, ""));
    experiment_free(&moved);
    return file_write_deep(*path, text, strlen(text));
}

struct rescued rescue_find_newest(struct pool *pool)
{
    const char *folder = path_user_state(pool, "unsaved");
    struct strings names = {0};
    if (folder)
        file_list(pool, folder, &names);
    while (names.count--) {
        const char *path = path_join(pool, folder, names.items[names.count]);
        char *text;
        size_t length;
        if (!experiment_file_named(path) ||
            file_read(pool, path, EXPERIMENT_SIZE_LIMIT, &text, &length) ||
            !str_starts(text, HEADING))
            continue;
        const char *origin =
            pool_slice(pool, text + strlen(HEADING), strcspn(text + strlen(HEADING), "\n"));
        return (struct rescued){path, file_exists(origin) ? origin : path};
    }
    return (struct rescued){0};
}

bool rescue_restore(const struct rescued *rescued, struct experiment *original,
                    struct experiment *edited, struct findings *findings)
{
    struct findings ignored = {0};
    *original = (struct experiment){0};
    if (!experiment_load(rescued->path, edited, findings))
        return false;
    if (str_equal(rescued->origin, rescued->path) ||
        !catalog_open(rescued->origin, original, &ignored)) {
        /* With its file gone or broken, they become edits of the bare source. */
        experiment_free(original);
        *original = experiment_for_source(
            path_absolute(&ignored.pool, experiment_source(&ignored.pool, edited)));
    }
    findings_free(&ignored);
    experiment_move(edited, original->path ? original->path : "./unnamed.ini");
    edited->path = original->path ? edited->path : NULL;
    return true;
}
