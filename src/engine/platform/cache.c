#include "engine/platform/cache.h"

#include "base/file.h"
#include "base/path.h"
#include "base/units.h"
#include "engine/platform/system.h"

#include <sys/statvfs.h>
#include <unistd.h>

#define ROOM_FOR_A_BUILD (4 * MEBIBYTE)

static const char *pocl_cache(struct pool *pool)
{
    const char *own = system_variable("POCL_CACHE_DIR");
    const char *caches = system_variable("XDG_CACHE_HOME");
    const char *home = system_variable("HOME");
    if (own)
        return own;
    if (caches)
        return path_join(pool, caches, "pocl/kcache");
    return home ? path_join(pool, home, ".cache/pocl/kcache") : "/tmp/pocl/kcache";
}

static const char *why_unwritable(const char *folder)
{
    struct statvfs disk;
    if (!file_is_folder(folder))
        return "not a folder";
    if (access(folder, W_OK | X_OK) != 0)
        return "read-only for this user";
    bool is_full =
        statvfs(folder, &disk) == 0 && disk.f_blocks &&
        (uint64_t)(geteuid() ? disk.f_bavail : disk.f_bfree) * disk.f_frsize < ROOM_FOR_A_BUILD;
    return is_full ? "on a disk that is full" : NULL;
}

const char *cache_problem(struct pool *pool, const struct driver *driver)
{
    if (!driver_is(driver, "pocl"))
        return NULL;
    const char *cache = pocl_cache(pool);
    const char *nearest = system_nearest_existing(pool, cache);
    const char *why = why_unwritable(nearest);
    return why ? pool_format(pool, "PoCL needs a cache, and cannot write to %s: %s is %s", cache,
                             nearest, why)
               : NULL;
}
