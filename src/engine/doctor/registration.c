/* Drivers that clexplore can use and other programs cannot see. */
#include "engine/doctor/doctor_parts.h"

static void report_hidden(struct job *job, const struct driver *driver, enum severity severity)
{
    const struct drivers *drivers = &job->owner.inventory->drivers;
    struct place place = {.file = driver->icd};
    if (drivers->variable) {
        findings_add(&job->findings, "loader-variable-hides-driver", severity, place,
                     "%s=%s hides this driver from other programs", drivers->variable,
                     drivers->vendors);
        findings_fix(&job->findings, "unset %s", drivers->variable);
    } else if (drivers_folder_has(&job->pool, drivers->vendors, driver)) {
        /* Two copies of a driver in one process break each other, so this is best left alone. */
        findings_add(&job->findings, "loader-conda-own-driver", SEVERITY_NOTE, place,
                     "other programs use the conda environment's own copy of this driver");
    } else {
        findings_add(&job->findings, "loader-conda-hides-driver", severity, place,
                     "the conda environment hides this driver from other programs: its loader "
                     "reads only %s",
                     drivers->vendors);
        findings_suggest(&job->findings, drivers_register_command(&job->pool, drivers, driver));
    }
}

static void report_unregistered(struct job *job, const struct driver *driver,
                                enum severity severity)
{
    const struct drivers *drivers = &job->owner.inventory->drivers;
    const char *effect = driver->registered
                             ? "programs lose it with another loader, or without that variable"
                             : "other programs do not see it with this loader";
    if (driver->in_variable)
        findings_add(&job->findings, "driver-without-icd-file", severity, NOWHERE,
                     "the driver %s has no .icd file: only OCL_ICD_FILENAMES names it, so %s",
                     driver->library, effect);
    else
        findings_add(
            &job->findings, "driver-not-registered", severity, NOWHERE,
            "the driver %s is installed but not registered, so other programs do not see it",
            driver->library);
    findings_suggest(&job->findings, drivers_register_command(&job->pool, drivers, driver));
}

/* Then the fix for that .icd file registers it, and a second file would repeat it. */
static bool is_misspelt_in_icd(struct job *job, const struct driver *driver)
{
    const struct drivers *drivers = &job->owner.inventory->drivers;
    for (size_t i = 0; i < drivers->count; i++) {
        const struct driver *other = &drivers->items[i];
        if (other->icd && !other->path &&
            str_equal(drivers_library_like(&job->pool, drivers, other), driver->library))
            return true;
    }
    return false;
}

void doctor_report_registration(struct doctor *doctor, const struct driver *driver)
{
    const struct devices *devices = &doctor->inventory->devices;
    enum severity severity = SEVERITY_NOTE;
    for (size_t i = 0; i < devices->count; i++) {
        if (devices->items[i]->driver == driver && devices->items[i]->type != DEVICE_SIMULATOR)
            severity = SEVERITY_WARNING;
    }
    if (driver->is_hidden)
        report_hidden(&doctor->job, driver, severity);
    else if (!driver->icd && (driver->in_variable || !driver->registered) &&
             !is_misspelt_in_icd(&doctor->job, driver))
        report_unregistered(&doctor->job, driver, severity);
}
