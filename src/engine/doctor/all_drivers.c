/* What other programs get: all registered drivers in one process, under each loader there is. */
#include "engine/doctor/doctor_parts.h"

#include "base/file.h"
#include "engine/platform/system.h"

void doctor_try_together(struct doctor *doctor)
{
    const struct drivers *drivers = &doctor->inventory->drivers;
    if (!drivers->count)
        return;
    trial_start(doctor, NULL, NULL, NULL);
    /* Other loaders are not meant to see the drivers in conda's folder. */
    if (!drivers->variable &&
        !str_equal(drivers->vendors, system_path(&doctor->job.pool, SYSTEM_VENDORS)))
        return;
    for (size_t i = 1; i < drivers->loaders.count; i++)
        trial_start(doctor, NULL, NULL, drivers->loaders.items[i]);
}

static const char *fix_for_loss(struct doctor *doctor, const struct trial *trial,
                                const struct driver *lost)
{
    struct pool *pool = &doctor->job.pool;
    const char *loader = trial->listing.loader;
    if (lost->in_variable && !loader_mentions(loader, "OCL_ICD_FILENAMES"))
        return drivers_register_command(pool, &doctor->inventory->drivers, lost);
    const char *vendors = system_variable("OCL_ICD_VENDORS");
    if (!vendors || str_ends(vendors, "/") || loader_mentions(loader, "OPENCL_VENDOR_PATH"))
        return drivers_isolate_command(pool, lost);
    if (!file_is_folder(vendors))
        return "unset OCL_ICD_VENDORS   # this loader takes only a folder there";
    return pool_format(pool, "export OCL_ICD_VENDORS=%s/   # this loader needs the last /",
                       system_quote(pool, vendors));
}

static void report_losses(struct doctor *doctor, const struct trial *trial)
{
    struct pool *pool = &doctor->job.pool;
    struct strings together = listing_device_names(pool, &trial->listing);
    for (size_t i = 0; i < doctor->inventory->drivers.count; i++) {
        const struct driver_probe *probe = &doctor->inventory->probes[i];
        if (!probe->driver->registered)
            continue;
        struct strings alone = listing_device_names(pool, &probe->listing);
        struct strings lost = names_without(pool, alone, together);
        together = names_without(pool, together, alone);
        if (!lost.count)
            continue;
        const char *names = strings_join(pool, &lost, ", ");
        if (trial->loader)
            findings_add(&doctor->job.findings, "loader-misses-device", SEVERITY_WARNING, NOWHERE,
                         "programs that use the loader %s do not see %s", trial->loader, names);
        else
            findings_add(&doctor->job.findings, "loader-device-lost-with-all-drivers",
                         SEVERITY_WARNING, (struct place){.file = probe->driver->icd},
                         "%s is there when %s is loaded alone, but is lost when all drivers are "
                         "loaded together, as other programs do",
                         names, driver_name(probe->driver));
        findings_suggest(&doctor->job.findings, fix_for_loss(doctor, trial, probe->driver));
    }
}

static void report_death(struct doctor *doctor, const struct trial *trial)
{
    struct pool *pool = &doctor->job.pool;
    const struct driver *culprit = NULL;
    for (size_t i = 0; !culprit && i < doctor->inventory->drivers.count; i++) {
        const struct driver_probe *probe = &doctor->inventory->probes[i];
        culprit = probe->has_died && probe->driver->registered ? probe->driver : NULL;
    }
    const struct device *best = devices_choose(&doctor->inventory->devices, NULL, NULL);
    if (culprit && trial->loader)
        return;
    findings_add(&doctor->job.findings, "loader-fails-with-all-drivers", SEVERITY_ERROR, NOWHERE,
                 "with all drivers loaded together%s%s, as other programs do, the process %s",
                 trial->loader ? " by " : "", trial->loader ? trial->loader : "", trial->death);
    if (culprit)
        findings_suggest(&doctor->job.findings, drivers_fix_command(pool, culprit, NULL));
    else if (best)
        findings_suggest(&doctor->job.findings, drivers_isolate_command(pool, best->driver));
}

void doctor_report_together(struct doctor *doctor)
{
    for (size_t i = 0; i < doctor->trial_count; i++) {
        const struct trial *trial = doctor->trials[i];
        if (trial->driver)
            continue;
        if (trial->death)
            report_death(doctor, trial);
        else if (!trial->loader || str_equal(trial->loader, trial->listing.loader))
            report_losses(doctor, trial);
    }
}
