#include "engine/session/rescue.h"

#include "base/file.h"
#include "base/path.h"
#include "core/experiment/experiment_file.h"
#include "engine/session/catalog.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#define PREFIX "clexplore-unsaved-"
#define HEADING "; Unsaved edits of "
#define STAMP "; as of its version %" PRIx64

static const char *write_to(struct pool *pool, const struct experiment *experiment,
                            const char *path)
{
    const char *origin = path_absolute(
        pool, experiment->path ? experiment->path : experiment_source(pool, experiment));
    struct experiment moved = experiment_copy(experiment);
    experiment_move(&moved, path);
    const char *text =
        pool_format(pool, HEADING "%s\n" STAMP "\n%s", str_replace_all(pool, origin, "\n", " "),
                    file_stamp(origin), experiment_format(pool, &moved, ""));
    experiment_free(&moved);
    return file_write_deep(path, text, strlen(text));
}

const char *rescue_keep(struct pool *pool, const struct experiment *experiment, const char **path)
{
    const char *name =
        pool_format(pool, PREFIX "%011lld-%ld.ini", (long long)time(NULL), (long)getpid());
    *path = path_user_state(pool, path_join(pool, "unsaved", name));
    if (*path && !write_to(pool, experiment, *path))
        return NULL;
    *path = path_absolute(pool, name);
    return write_to(pool, experiment, *path);
}

static struct rescued find_newest_in(struct pool *pool, const char *folder)
{
    struct strings names = {0};
    file_list(pool, folder, &names);
    while (names.count--) {
        if (!str_starts(names.items[names.count], PREFIX))
            continue;
        const char *path = path_join(pool, folder, names.items[names.count]);
        char *text;
        size_t length;
        if (file_read(pool, path, EXPERIMENT_SIZE_LIMIT, &text, &length) ||
            !str_starts(text, HEADING))
            continue;
        const char *origin =
            pool_slice(pool, text + strlen(HEADING), strcspn(text + strlen(HEADING), "\n"));
        if (!file_exists(origin))
            return (struct rescued){path, path, false};
        bool has_changed = !strstr(text, pool_format(pool, STAMP "\n", file_stamp(origin)));
        return (struct rescued){path, origin, has_changed && experiment_file_recognised(origin)};
    }
    return (struct rescued){0};
}

static struct rescued find_journal_in(struct pool *pool, const char *folder, const char *opened)
{
    struct strings names = {0};
    file_list(pool, folder, &names);
    while (names.count--) {
        struct journal_contents typed;
        const char *path = path_join(pool, folder, names.items[names.count]);
        if (str_starts(path_name(path), JOURNAL_PREFIX) && journal_read(pool, path, &typed) &&
            (!opened || file_same(opened, typed.opened)))
            return (struct rescued){path, typed.file, false, typed};
    }
    return (struct rescued){0};
}

struct rescued rescue_find_newest(struct pool *pool, const char *opened)
{
    const char *folders[] = {path_user_state(pool, "unsaved"), "."};
    struct rescued rescued = {0};
    for (size_t i = !folders[0]; !opened && !rescued.path && i < COUNT_OF(folders); i++)
        rescued = find_newest_in(pool, folders[i]);
    for (size_t i = !folders[0]; !rescued.path && i < COUNT_OF(folders); i++)
        rescued = find_journal_in(pool, folders[i], opened);
    return rescued;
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
