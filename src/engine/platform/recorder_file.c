#include "engine/platform/recorder_file.h"

#include "base/path.h"
#include "engine/platform/packages.h"

#include <unistd.h>

const char *recorder_file(struct pool *pool)
{
    const char *path =
        path_join(pool, path_folder(pool, path_worker(pool)), "clexplore-recorder.so");
    return access(path, R_OK) == 0 ? path : NULL;
}

const char *recorder_file_fix(struct pool *pool)
{
    return pool_format(pool, "%s   # and then configure and build clexplore again",
                       packages_install(pool, PACKAGE_RECORDER));
}

const char *recorder_file_text(struct pool *pool)
{
    return recorder_file(pool)
               ? "installed; debug, profile and --check use it in Oclgrind"
               : pool_format(pool, "not built, so there is no debug and no profile\n  fix: %s",
                             recorder_file_fix(pool));
}

bool recorder_is_installed(struct findings *findings)
{
    if (recorder_file(&findings->pool))
        return true;
    findings_add(findings, "driver-recorder-missing", SEVERITY_ERROR, NOWHERE,
                 "looking inside a kernel needs the recorder, and this clexplore was built "
                 "without it");
    findings_suggest(findings, recorder_file_fix(&findings->pool));
    return false;
}
