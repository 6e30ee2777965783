#include "engine/platform/load_failure.h"

#include "base/path.h"
#include "engine/platform/packages.h"
#include "engine/platform/system.h"

#include <string.h>

/* The linker starts with the library at fault, which may be one that the driver needs. */
static const char *dependency_in(struct pool *pool, const struct driver *driver,
                                 const char *failure)
{
    const char *end = strstr(failure, ": ");
    const char *library = pool_slice(pool, failure, end ? (size_t)(end - failure) : 0);
    bool is_driver = str_equal(path_name(library), path_name(driver->library)) ||
                     str_equal(path_name(library), path_name(driver->path));
    return strstr(library, ".so") && !is_driver ? library : NULL;
}

/* A folder that has the library, although the linker does not look there. */
static const char *folder_with(struct pool *pool, const struct driver *driver, const char *name)
{
    static const char *const elsewhere[] = {"/usr/local/lib*", "/opt/*/lib*", "/usr/lib/llvm*/lib"};
    const char *own = path_folder(pool, driver->path);
    struct strings folders = {0};
    strings_add(pool, &folders, own);
    strings_add(pool, &folders, path_join(pool, own, "lib"));
    strings_add(pool, &folders, path_folder(pool, own));
    strings_add(pool, &folders, path_join(pool, path_folder(pool, own), "lib"));
    for (size_t i = 0; i < COUNT_OF(elsewhere); i++) {
        struct strings found = system_glob(pool, system_path(pool, elsewhere[i]));
        for (size_t f = 0; f < found.count; f++)
            strings_add(pool, &folders, found.items[f]);
    }
    for (size_t i = 0; i < folders.count; i++) {
        if (system_library_fits(pool, path_join(pool, folders.items[i], name)))
            return folders.items[i];
    }
    return NULL;
}

const char *load_failure_fix(struct pool *pool, const struct drivers *drivers,
                             const struct driver *driver, const char *failure)
{
    const char *meant =
        driver->icd && !driver->path ? drivers_library_like(pool, drivers, driver) : NULL;
    if (meant)
        return drivers_write_command(pool, meant, driver->icd);
    const char *dependency = driver->path ? dependency_in(pool, driver, failure) : NULL;
    if (!dependency)
        return drivers_fix_command(pool, driver, packages_reinstall(pool, driver->library));
    bool is_missing = !strchr(dependency, '/');
    const char *folder = is_missing ? folder_with(pool, driver, dependency) : NULL;
    if (folder)
        return pool_format(pool,
                           "export LD_LIBRARY_PATH=%s\"${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}\"",
                           system_quote(pool, folder));
    return packages_restore(pool, path_name(dependency), path_name(driver->library));
}
