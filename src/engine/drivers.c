#include "engine/drivers.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "engine/system.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { ICD_SIZE_LIMIT = 1 << 16 };

/* A pattern that starts with / is a vendor's standard folder; others lie on the linker's path. */
static const struct {
    const char *icd;
    const char *pattern;
} known_drivers[] = {
    {"nvidia", "libnvidia-opencl.so.1"},
    {"nvidia", "/usr/local/nvidia/lib64/libnvidia-opencl.so.1"},
    {"amdocl64", "libamdocl64.so"},
    {"amdocl64", "/opt/rocm*/lib/libamdocl64.so"},
    {"amdocl64", "/opt/rocm*/opencl/lib/libamdocl64.so"},
    {"amdocl64", "/opt/amdgpu-pro/lib/x86_64-linux-gnu/libamdocl64.so"},
    {"intel", "intel-opencl/libigdrcl.so"},
    {"intel", "libigdrcl.so"},
    {"intel64", "libintelocl.so"},
    {"intel64", "/opt/intel/oneapi/compiler/latest/lib/libintelocl.so"},
    {"intel64", "/opt/intel/oneapi/compiler/latest/linux/lib/x64/libintelocl.so"},
    {"pocl", "libpocl.so.2"},
    {"rusticl", "libRusticlOpenCL.so.1"},
    {"oclgrind", "oclgrind/liboclgrind-rt-icd.so"},
    {"oclgrind", "liboclgrind-rt-icd.so"},
};

struct search {
    struct drivers *drivers;
    struct pool *pool;
    struct strings folders;
};

const char *drivers_sudo_for(struct pool *pool, const char *path)
{
    while (!file_exists(path) && !str_equal(path, path_folder(pool, path)))
        path = path_folder(pool, path);
    return access(path, W_OK) == 0 ? "" : "sudo ";
}

const char *drivers_write_command(struct pool *pool, const char *library, const char *icd)
{
    const char *sudo = drivers_sudo_for(pool, icd);
    const char *folder = path_folder(pool, icd);
    const char *mkdir = file_is_folder(folder) ? ""
                                               : pool_format(pool, "%smkdir -p %s && ", sudo,
                                                             system_quote(pool, folder));
    return pool_format(pool, "%secho %s | %stee %s", mkdir, system_quote(pool, library), sudo,
                       system_quote(pool, icd));
}

const char *drivers_register_command(struct pool *pool, const struct drivers *drivers,
                                     const struct driver *driver)
{
    const char *name = path_stem(pool, driver_name(driver));
    for (size_t i = 0; i < COUNT_OF(known_drivers); i++) {
        if (str_equal(path_name(known_drivers[i].pattern), path_name(driver->library)))
            name = known_drivers[i].icd;
    }
    const char *folder =
        file_is_folder(drivers->vendors) ? drivers->vendors : system_path(pool, SYSTEM_VENDORS);
    const char *icd = path_join(pool, folder, pool_format(pool, "%s.icd", name));
    for (int copy = 2; file_exists(icd); copy++)
        icd = path_join(pool, folder, pool_format(pool, "%s-%d.icd", name, copy));
    return drivers_write_command(pool, driver->library, icd);
}

/* Returns the driver that was already known for this library, or else adds it and returns NULL. */
static struct driver *add_driver(struct search *search, struct driver driver)
{
    struct drivers *drivers = search->drivers;
    struct strings files = system_find_library(search->pool, &search->folders, driver.library);
    driver.path = files.count ? files.items[0] : NULL;
    for (size_t i = 0; i < drivers->count; i++) {
        if (str_equal(drivers->items[i].library, driver.library) ||
            (driver.path && str_equal(drivers->items[i].path, driver.path)))
            return &drivers->items[i];
    }
    *POOL_APPEND(search->pool, drivers->items, drivers->count) = driver;
    return NULL;
}

static void report_icd(struct search *search, const char *icd, const char *problem, const char *fix)
{
    findings_add(&search->drivers->findings, FINDING_LOADER, SEVERITY_WARNING,
                 (struct place){.file = icd}, "%s", problem);
    findings_suggest(&search->drivers->findings, fix);
}

static const char *removal(struct pool *pool, const char *icd)
{
    return pool_format(pool, "%srm %s", drivers_sudo_for(pool, path_folder(pool, icd)),
                       system_quote(pool, icd));
}

/* Loaders take the file's bytes, less one final newline, as the library's name. */
static const char *flaw_in(struct pool *pool, const char *bytes, size_t length, const char *library)
{
    if (length == strlen(bytes) &&
        (str_equal(bytes, library) || str_equal(bytes, pool_format(pool, "%s\n", library))))
        return NULL;
    if (memchr(bytes, '\r', length))
        return "has Windows line ends (CRLF)";
    return (unsigned char)bytes[0] >= 0xef
               ? "starts with a byte order mark"
               : "has stray blanks or extra lines around the library's name";
}

/* `in_use` is false for a folder that the loader is not looking at. */
static void read_icd(struct search *search, const char *icd, bool in_use)
{
    struct pool *pool = search->pool;
    char *bytes;
    size_t length;
    const char *failure = file_read(pool, icd, ICD_SIZE_LIMIT, &bytes, &length);
    struct strings lines = strings_split(pool, text_decode(pool, bytes, length), "\n");
    bool well_named = str_ends(icd, ".icd");
    if (!lines.count) {
        if (in_use && well_named && failure && file_exists(icd))
            report_icd(search, icd, pool_format(pool, "this .icd file cannot be read: %s", failure),
                       pool_format(pool, "sudo chmod a+r %s", system_quote(pool, icd)));
        else if (in_use && well_named)
            report_icd(search, icd,
                       failure ? "this .icd file is a link to nothing"
                               : "this .icd file is empty, which makes some loaders hang",
                       removal(pool, icd));
        return;
    }
    const char *library = lines.items[0];
    if (!well_named && !strstr(library, ".so"))
        return;
    const char *flaw = flaw_in(pool, bytes, length, library);
    struct driver *twin = add_driver(
        search, (struct driver){
                    .library = library, .icd = icd, .registered = in_use && well_named && !flaw});
    if (!in_use || (twin && !well_named))
        return;
    if (twin) {
        twin->registered |= !flaw;
        report_icd(
            search, icd,
            pool_format(
                pool, "this file repeats the driver of %s, so some programs list its devices twice",
                driver_name(twin)),
            removal(pool, icd));
    } else if (!well_named) {
        const char *name = path_name(icd);
        const char *proper =
            path_join(pool, path_folder(pool, icd),
                      pool_format(pool, "%.*s.icd", (int)strcspn(name, "."), name));
        report_icd(search, icd, "loaders ignore this file, because its name does not end in .icd",
                   pool_format(pool, "%smv -i %s %s", drivers_sudo_for(pool, proper),
                               system_quote(pool, icd), system_quote(pool, proper)));
    } else if (flaw) {
        report_icd(search, icd,
                   pool_format(pool, "this .icd file %s, so loaders do not find %s", flaw, library),
                   drivers_write_command(pool, library, icd));
    }
}

static void read_vendors_folder(struct search *search, const char *folder, bool in_use)
{
    struct strings names;
    const char *failure = file_list(search->pool, folder, &names);
    if (failure && in_use && file_exists(folder))
        report_icd(
            search, folder, pool_format(search->pool, "this folder cannot be read: %s", failure),
            pool_format(search->pool, "sudo chmod a+rx %s", system_quote(search->pool, folder)));
    for (int well_named = 1; well_named >= 0; well_named--) {
        for (size_t i = 0; i < names.count; i++) {
            if (str_ends(names.items[i], ".icd") == well_named)
                read_icd(search, path_join(search->pool, folder, names.items[i]), in_use);
        }
    }
}

static void read_variable_vendors(struct search *search, const char *value, const char *usual)
{
    if (file_is_folder(value)) {
        read_vendors_folder(search, value, true);
    } else if (str_ends(value, ".icd") &&
               (file_exists(value) || file_exists(path_join(search->pool, usual, value)))) {
        read_icd(search, file_exists(value) ? value : path_join(search->pool, usual, value), true);
    } else if (strstr(path_name(value), ".so")) {
        add_driver(search, (struct driver){.library = value, .registered = true});
    } else {
        findings_add(&search->drivers->findings, FINDING_LOADER, SEVERITY_WARNING, NOWHERE,
                     "OCL_ICD_VENDORS names %s, which does not exist, and so hides every driver",
                     value);
        findings_fix(&search->drivers->findings, "unset OCL_ICD_VENDORS");
    }
}

static void add_unregistered(struct search *search)
{
    struct pool *pool = search->pool;
    for (size_t i = 0; i < COUNT_OF(known_drivers); i++) {
        const char *pattern = known_drivers[i].pattern;
        struct strings found = {0};
        if (pattern[0] == '/')
            found = system_glob(pool, system_path(pool, pattern));
        for (size_t f = 0; pattern[0] != '/' && !found.count && f < search->folders.count; f++) {
            const char *path = path_join(pool, search->folders.items[f], pattern);
            if (file_exists(path) && (strchr(pattern, '/') ||
                                      system_find_library(pool, &search->folders, pattern).count))
                strings_add(pool, &found, path);
        }
        for (size_t f = 0; f < found.count; f++) {
            bool known = false; /* a second copy of a driver would list the same devices again */
            for (size_t d = 0; d < search->drivers->count; d++)
                known |=
                    search->drivers->items[d].path &&
                    str_equal(path_name(search->drivers->items[d].library), path_name(pattern));
            if (!known)
                add_driver(search, (struct driver){.library = found.items[f]});
        }
    }
}

struct drivers drivers_find(enum search_scope scope)
{
    bool everywhere = scope != SEARCH_USUAL;
    struct drivers drivers = {0};
    struct search search = {&drivers, &drivers.pool, system_library_folders(&drivers.pool)};
    const char *variable = system_variable("OCL_ICD_VENDORS");
    const char *usual = system_variable("OPENCL_VENDOR_PATH");
    if (!usual)
        usual = system_path(search.pool, SYSTEM_VENDORS);
    drivers.vendors = variable ? variable : usual;
    if (variable)
        read_variable_vendors(&search, variable, usual);
    else
        read_vendors_folder(&search, usual, true);
    struct strings named = strings_split(search.pool, getenv("OCL_ICD_FILENAMES"), ":");
    for (size_t i = 0; i < named.count; i++)
        add_driver(&search, (struct driver){.library = named.items[i], .in_variable = true});
    if (variable && everywhere)
        read_vendors_folder(&search, usual, false);
    if (!variable || everywhere)
        add_unregistered(&search);
    for (size_t i = drivers.count; scope == SEARCH_SIMULATOR && i-- > 0;) {
        if (!strstr(path_name(drivers.items[i].library), "oclgrind"))
            ARRAY_REMOVE(drivers.items, drivers.count, i);
    }
    return drivers;
}

void drivers_free(struct drivers *drivers)
{
    findings_free(&drivers->findings);
    pool_free(&drivers->pool);
}
