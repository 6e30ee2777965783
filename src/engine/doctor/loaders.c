/* Which loader is in use, what it ignores, and what a conda environment's loader cannot see. */
#include "engine/doctor/doctor_parts.h"

#include "base/file.h"
#include "base/path.h"
#include "engine/platform/system.h"

static void report_several(struct doctor *doctor, const struct listing *in_use)
{
    struct pool *pool = &doctor->job.pool;
    const struct strings *loaders = &doctor->inventory->drivers.loaders;
    struct strings others = {0};
    for (size_t i = 0; i < loaders->count; i++) {
        if (!str_equal(loaders->items[i], in_use->loader))
            strings_add(pool, &others, loaders->items[i]);
    }
    if (!others.count)
        return;
    findings_add(&doctor->job.findings, "loader-several", SEVERITY_NOTE, NOWHERE,
                 "there are %zu OpenCL loaders: %s is in use, and not %s", others.count + 1,
                 inventory_loader_text(pool, doctor->inventory),
                 strings_join(pool, &others, " or "));
    findings_fix(&doctor->job.findings, "export LD_PRELOAD=%s   # only to use that one instead",
                 system_quote(pool, others.items[0]));
}

static const char *fix_for_ignored(struct pool *pool, struct strings loaders, const char *variable)
{
    for (size_t i = 0; i < loaders.count; i++) {
        if (loader_mentions(loaders.items[i], variable))
            return pool_format(pool, "export LD_PRELOAD=%s   # this loader obeys it",
                               system_quote(pool, loaders.items[i]));
    }
    return pool_format(pool, "unset %s", variable);
}

static void report_ignored_variables(struct doctor *doctor, const struct listing *in_use)
{
    static const char *const variables[] = {"OCL_ICD_FILENAMES",     "OCL_ICD_VENDORS",
                                            "OPENCL_VENDOR_PATH",    "OCL_ICD_DEFAULT_PLATFORM",
                                            "OCL_ICD_PLATFORM_SORT", "OCL_ICD_DEBUG",
                                            "OCL_ICD_ENABLE_TRACE",  "OPENCL_LAYERS"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        if (!system_variable(variables[i]) || loader_mentions(in_use->loader, variables[i]))
            continue;
        findings_add(&doctor->job.findings, "loader-ignores-variable", SEVERITY_NOTE, NOWHERE,
                     "%s is set, but the loader in use, %s, ignores it", variables[i],
                     inventory_loader_text(&doctor->job.pool, doctor->inventory));
        findings_suggest(
            &doctor->job.findings,
            fix_for_ignored(&doctor->job.pool, doctor->inventory->drivers.loaders, variables[i]));
    }
}

/* Conda's programs find its loader by their own search path, whichever one clexplore has. */
static void report_conda(struct doctor *doctor)
{
    struct pool *pool = &doctor->job.pool;
    const char *prefix = system_variable("CONDA_PREFIX");
    if (!prefix || system_variable("OCL_ICD_VENDORS") ||
        !file_exists(path_join(pool, prefix, "lib/libOpenCL.so.1")))
        return;
    const char *folder = pool_format(pool, "%s" SYSTEM_VENDORS, path_absolute(pool, prefix));
    if (file_exists(path_join(pool, folder, "ocl-icd-system"))) /* links to the system's folder */
        return;
    for (size_t i = 0; i < doctor->inventory->drivers.count; i++) {
        const struct driver_probe *probe = &doctor->inventory->probes[i];
        const char *icd = probe->driver->icd;
        if (!icd || !probe->driver->registered ||
            !listing_device_names(pool, &probe->listing).count ||
            drivers_folder_has(pool, folder, probe->driver))
            continue;
        findings_add(&doctor->job.findings, "loader-conda-hides-driver", SEVERITY_WARNING,
                     (struct place){.file = icd},
                     "the conda environment hides this driver from its programs: their loader "
                     "reads only %s",
                     folder);
        findings_suggest(&doctor->job.findings,
                         drivers_write_command(pool, probe->driver->library,
                                               drivers_free_icd(pool, folder, probe->driver)));
    }
}

void doctor_report_loaders(struct doctor *doctor)
{
    const struct listing *in_use = inventory_loader(doctor->inventory);
    report_conda(doctor);
    if (!in_use)
        return;
    report_several(doctor, in_use);
    report_ignored_variables(doctor, in_use);
}
