#include "engine/platform/drivers.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "engine/platform/system.h"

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

/* "sudo " if this user needs it to change `path`, or else nothing. */
static const char *sudo_for(struct pool *pool, const char *path)
{
    return access(system_nearest_existing(pool, path), W_OK) == 0 ? "" : "sudo ";
}

const char *drivers_write_command(struct pool *pool, const char *library, const char *icd)
{
    const char *sudo = sudo_for(pool, icd);
    const char *folder = path_folder(pool, icd);
    const char *mkdir = pool_format(pool, "%smkdir -p %s && ", sudo, system_quote(pool, folder));
    return pool_format(pool, "%secho %s | %stee %s", file_is_folder(folder) ? "" : mkdir,
                       system_quote(pool, library), sudo, system_quote(pool, icd));
}

static const char *icd_stem(struct pool *pool, const struct driver *driver)
{
    const char *name = driver_name(driver);
    name += !driver->icd && str_starts(name, "lib") ? strlen("lib") : 0;
    name = pool_slice(pool, name, strcspn(name, "."));
    for (size_t i = 0; i < COUNT_OF(known_drivers); i++) {
        if (str_equal(path_name(known_drivers[i].pattern), path_name(driver->library)))
            name = known_drivers[i].icd;
    }
    return name;
}

bool drivers_folder_has(struct pool *pool, const char *folder, const struct driver *driver)
{
    return file_exists(pool_format(pool, "%s/%s.icd", folder, icd_stem(pool, driver)));
}

const char *drivers_free_icd(struct pool *pool, const char *folder, const struct driver *driver)
{
    const char *name = icd_stem(pool, driver);
    const char *icd = path_join(pool, folder, pool_format(pool, "%s.icd", name));
    for (int copy = 2; file_exists(icd); copy++)
        icd = path_join(pool, folder, pool_format(pool, "%s-%d.icd", name, copy));
    return icd;
}

const char *drivers_register_command(struct pool *pool, const struct drivers *drivers,
                                     const struct driver *driver)
{
    bool is_read = !drivers->variable || file_is_folder(drivers->vendors);
    const char *folder = is_read ? drivers->vendors : system_path(pool, SYSTEM_VENDORS);
    const char *command =
        drivers_write_command(pool, driver->library, drivers_free_icd(pool, folder, driver));
    return is_read ? command : pool_format(pool, "%s && unset %s", command, drivers->variable);
}

static const char *remove_command(struct pool *pool, const char *icd)
{
    return pool_format(pool, "%srm %s", sudo_for(pool, path_folder(pool, icd)),
                       system_quote(pool, icd));
}

static const char *disable_command(struct pool *pool, const struct driver *driver)
{
    if (driver->icd)
        return remove_command(pool, driver->icd);
    if (!driver->in_variable)
        return driver->registered ? "unset OCL_ICD_VENDORS" : NULL;
    struct strings named = strings_split(pool, getenv("OCL_ICD_FILENAMES"), ":");
    for (size_t i = named.count; i-- > 0;) {
        if (str_equal(named.items[i], driver->library))
            ARRAY_REMOVE(named.items, named.count, i);
    }
    return named.count ? pool_format(pool, "export OCL_ICD_FILENAMES=%s",
                                     system_quote(pool, strings_join(pool, &named, ":")))
                       : "unset OCL_ICD_FILENAMES";
}

const char *drivers_fix_command(struct pool *pool, const struct driver *driver,
                                const char *first_try)
{
    const char *disable = disable_command(pool, driver);
    if (first_try && disable)
        return pool_format(pool, "%s   # or, to disable this driver: %s", first_try, disable);
    return first_try ? first_try : disable;
}

const char *drivers_isolate_command(struct pool *pool, const struct driver *driver)
{
    return pool_format(pool,
                       "export OCL_ICD_VENDORS=\"$(mktemp -d)/\" && unset OCL_ICD_FILENAMES && "
                       "echo %s > \"${OCL_ICD_VENDORS}only.icd\"   # this driver alone",
                       system_quote(pool, driver->library));
}

/* Links are kept, since the file behind libnvidia-opencl.so.1 changes with each update. */
static const char *on_linker_path(struct drivers *drivers, const char *name)
{
    for (size_t i = 0; i < drivers->library_folders.count; i++) {
        const char *path = path_join(&drivers->pool, drivers->library_folders.items[i], name);
        if (system_library_fits(&drivers->pool, path))
            return path;
    }
    return NULL;
}

static bool is_registered(const struct drivers *drivers, const char *path)
{
    for (size_t i = 0; i < drivers->count; i++) {
        const struct driver *driver = &drivers->items[i];
        if (driver->icd && driver->registered && driver->path && file_same(driver->path, path))
            return true;
    }
    return false;
}

const char *drivers_library_like(struct pool *pool, const struct drivers *drivers,
                                 const struct driver *driver)
{
    const char *wanted = path_name(driver->library);
    for (size_t i = 0; i < COUNT_OF(known_drivers); i++) {
        const char *pattern = known_drivers[i].pattern, *name = path_name(pattern);
        size_t stem = (size_t)(strstr(name, ".so") - name) + strlen(".so"); /* any version */
        if (str_distance(wanted, name) > 2 && strncmp(wanted, name, stem) != 0)
            continue;
        struct strings paths = {0};
        if (driver->library[0] == '/')
            strings_add(pool, &paths, path_join(pool, path_folder(pool, driver->library), name));
        for (size_t f = 0; pattern[0] != '/' && f < drivers->library_folders.count; f++)
            strings_add(pool, &paths, path_join(pool, drivers->library_folders.items[f], pattern));
        for (size_t f = 0; f < paths.count; f++) {
            if (system_library_fits(pool, paths.items[f]) &&
                !is_registered(drivers, paths.items[f]))
                return paths.items[f];
        }
    }
    return NULL;
}

/* Returns the driver that was already known for this library, or else adds it and returns NULL. */
static struct driver *add_driver(struct drivers *drivers, struct driver driver)
{
    /* What no loader would load goes by its full name, which cannot lead to the current folder. */
    if (!driver.registered && !driver.in_variable && driver.library[0] != '/')
        driver.library = on_linker_path(drivers, driver.library);
    if (!driver.library)
        return NULL;
    const char *file =
        strchr(driver.library, '/') ? driver.library : on_linker_path(drivers, driver.library);
    driver.path = file && file_exists(file) ? path_absolute(&drivers->pool, file) : NULL;
    for (size_t i = 0; i < drivers->count; i++) {
        if (str_equal(drivers->items[i].library, driver.library) ||
            (driver.path && str_equal(drivers->items[i].path, driver.path)))
            return &drivers->items[i];
    }
    *POOL_APPEND(&drivers->pool, drivers->items, drivers->count) = driver;
    return NULL;
}

static void report_icd(struct drivers *drivers, const char *id, const char *icd,
                       const char *problem, const char *fix)
{
    findings_add(&drivers->findings, id, SEVERITY_WARNING, (struct place){.file = icd}, "%s",
                 problem);
    findings_suggest(&drivers->findings, fix);
}

/* Loaders take the file's bytes, less one final newline, as the library's name. */
static const char *flaw_in(struct pool *pool, const char *bytes, size_t length, const char *library)
{
    if (length == strlen(bytes) &&
        (str_equal(bytes, library) || str_equal(bytes, pool_format(pool, "%s\n", library))))
        return NULL;
    if (memchr(bytes, '\r', length))
        return "has Windows line ends (CRLF)";
    return (unsigned char)bytes[0] >= 0xef ? "starts with a byte order mark"
                                           : "has extra spaces or lines around the library's name";
}

/* `in_use` is false for a folder that the loader is not looking at. */
static void read_icd(struct drivers *drivers, const char *icd, bool in_use)
{
    struct pool *pool = &drivers->pool;
    char *bytes;
    size_t length;
    const char *failure = file_read(pool, icd, ICD_SIZE_LIMIT, &bytes, &length);
    struct strings lines = strings_split(pool, text_decode(pool, bytes, length), "\n");
    bool well_named = str_ends(icd, ".icd");
    if (!lines.count) {
        if (in_use && well_named && file_is_folder(icd))
            report_icd(drivers, "loader-icd-is-folder", icd,
                       "this is a folder, where loaders expect an .icd file",
                       pool_format(pool, "%smv -i %s %s", sudo_for(pool, path_folder(pool, icd)),
                                   system_quote(pool, icd),
                                   system_quote(pool, pool_format(pool, "%s.folder", icd))));
        else if (in_use && well_named && failure && file_exists(icd))
            report_icd(drivers, "loader-icd-unreadable", icd,
                       pool_format(pool, "this .icd file cannot be read: %s", failure),
                       pool_format(pool, "sudo chmod a+r %s", system_quote(pool, icd)));
        else if (in_use && well_named)
            report_icd(drivers, failure ? "loader-icd-broken-link" : "loader-icd-empty", icd,
                       failure ? "this .icd file is a link to nothing"
                               : "this .icd file is empty, which makes some loaders hang",
                       remove_command(pool, icd));
        return;
    }
    const char *library = lines.items[0];
    for (size_t i = lines.count; i-- > 0;) { /* a comment may stand above it */
        if (strstr(lines.items[i], ".so") && !strchr("#;", lines.items[i][0]))
            library = lines.items[i];
    }
    if (!well_named && (!in_use || !strstr(library, ".so")))
        return;
    const char *flaw = flaw_in(pool, bytes, length, library);
    struct driver *duplicate =
        add_driver(drivers, (struct driver){.library = library,
                                            .icd = icd,
                                            .is_hidden = !in_use,
                                            .registered = in_use && well_named && !flaw});
    if (!in_use || (duplicate && !well_named))
        return;
    if (duplicate) {
        duplicate->registered |= !flaw;
        report_icd(
            drivers, "loader-icd-duplicate", icd,
            pool_format(
                pool, "this file repeats the driver of %s, so some programs list its devices twice",
                driver_name(duplicate)),
            remove_command(pool, icd));
    } else if (!well_named) {
        const char *name = path_name(icd);
        const char *proper =
            path_join(pool, path_folder(pool, icd),
                      pool_format(pool, "%.*s.icd", (int)strcspn(name, "."), name));
        report_icd(drivers, "loader-icd-wrong-suffix", icd,
                   "loaders ignore this file, because its name does not end in .icd",
                   pool_format(pool, "%smv -i %s %s", sudo_for(pool, proper),
                               system_quote(pool, icd), system_quote(pool, proper)));
    } else if (flaw) {
        report_icd(drivers, "loader-icd-malformed", icd,
                   pool_format(pool, "this .icd file %s, so loaders do not find %s", flaw, library),
                   drivers_write_command(pool, library, icd));
    }
}

static void read_vendors_folder(struct drivers *drivers, const char *folder, bool in_use)
{
    struct strings names;
    const char *failure = file_list(&drivers->pool, folder, &names);
    if (failure && in_use && file_exists(folder))
        report_icd(drivers, "loader-vendors-unreadable", folder,
                   pool_format(&drivers->pool, "this folder cannot be read: %s", failure),
                   pool_format(&drivers->pool, "sudo chmod a+rx %s",
                               system_quote(&drivers->pool, folder)));
    for (int well_named = 1; well_named >= 0; well_named--) {
        for (size_t i = 0; i < names.count; i++) {
            if (str_ends(names.items[i], ".icd") == well_named)
                read_icd(drivers, path_join(&drivers->pool, folder, names.items[i]), in_use);
        }
    }
}

static void read_variable_vendors(struct drivers *drivers, const char *value, const char *usual)
{
    const char *icd = file_exists(value) ? value : path_join(&drivers->pool, usual, value);
    if (file_is_folder(value)) {
        read_vendors_folder(drivers, value, true);
    } else if (str_ends(value, ".icd") && file_exists(icd)) {
        read_icd(drivers, icd, true);
    } else if (strstr(path_name(value), ".so")) {
        add_driver(drivers, (struct driver){.library = value, .registered = true});
    } else {
        findings_add(&drivers->findings, "loader-missing-vendors", SEVERITY_WARNING, NOWHERE,
                     "OCL_ICD_VENDORS names %s, which does not exist, and so hides every driver",
                     value);
        findings_fix(&drivers->findings, "unset OCL_ICD_VENDORS");
    }
}

static void add_unregistered(struct drivers *drivers)
{
    struct pool *pool = &drivers->pool;
    for (size_t i = 0; i < COUNT_OF(known_drivers); i++) {
        const char *pattern = known_drivers[i].pattern;
        struct strings found = pattern[0] == '/' ? system_glob(pool, system_path(pool, pattern))
                                                 : (struct strings){&pattern, 1};
        for (size_t f = 0; f < found.count; f++) {
            bool known = false; /* a second copy of a driver would list the same devices again */
            for (size_t d = 0; d < drivers->count; d++)
                known |= drivers->items[d].path &&
                         str_equal(path_name(drivers->items[d].library), path_name(pattern));
            if (!known)
                add_driver(drivers, (struct driver){.library = found.items[f]});
        }
    }
}

/* Conda's loader reads its environment's folder, and not the system's. */
static const char *default_vendors(struct pool *pool, const struct strings *loaders)
{
    const char *prefix =
        loaders->count ? path_folder(pool, path_folder(pool, loaders->items[0])) : NULL;
    if (prefix && file_is_folder(path_join(pool, prefix, "conda-meta")))
        return pool_format(pool, "%s" SYSTEM_VENDORS, prefix);
    return system_path(pool, SYSTEM_VENDORS);
}

/* Where the loader usually looks, and the system's folder if that is another. */
static void read_default_folders(struct drivers *drivers, const char *usual, bool in_use)
{
    const char *system = system_path(&drivers->pool, SYSTEM_VENDORS);
    read_vendors_folder(drivers, usual, in_use);
    bool is_linked = file_exists(path_join(&drivers->pool, usual, "ocl-icd-system")); /* by conda */
    if (!str_equal(usual, system))
        read_vendors_folder(drivers, system, in_use && is_linked);
}

struct drivers drivers_find(enum search_scope scope)
{
    struct drivers drivers = {0};
    struct pool *pool = &drivers.pool;
    drivers.library_folders = system_library_folders(pool);
    for (size_t i = 0; i < drivers.library_folders.count; i++) {
        const char *path = path_join(pool, drivers.library_folders.items[i], "libOpenCL.so.1");
        if (system_library_fits(pool, path))
            strings_add_once(pool, &drivers.loaders, path_absolute(pool, path));
    }
    const char *usual = default_vendors(pool, &drivers.loaders);
    const char *vendors = system_variable("OCL_ICD_VENDORS");
    const char *moved = system_variable("OPENCL_VENDOR_PATH");
    drivers.vendors = moved ? moved : usual;
    if (vendors) {
        read_variable_vendors(&drivers, vendors, drivers.vendors);
        drivers.variable = "OCL_ICD_VENDORS";
        drivers.vendors = vendors;
    } else if (moved) {
        read_vendors_folder(&drivers, moved, true);
        drivers.variable = "OPENCL_VENDOR_PATH";
    } else {
        read_default_folders(&drivers, usual, true);
    }
    drivers.is_partial = drivers.variable && scope == SEARCH_USUAL;
    struct strings named = strings_split(&drivers.pool, getenv("OCL_ICD_FILENAMES"), ":");
    for (size_t i = 0; i < named.count; i++)
        add_driver(&drivers, (struct driver){.library = named.items[i], .in_variable = true});
    if (drivers.variable && !drivers.is_partial)
        read_default_folders(&drivers, usual, false);
    if (!drivers.is_partial)
        add_unregistered(&drivers);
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
