/* Drivers that clexplore can use and other programs cannot see. */
#include "engine/doctor/doctor_parts.h"

#include "engine/platform/system.h"

static enum severity severity_for(const struct doctor *doctor, const struct driver_probe *probe)
{
    const struct devices *devices = &doctor->job.owner.inventory->devices;
    for (size_t i = 0; i < devices->count; i++) {
        if (devices->items[i]->driver == probe->driver &&
            devices->items[i]->type != DEVICE_SIMULATOR)
            return SEVERITY_WARNING;
    }
    return SEVERITY_NOTE;
}

static void report_hidden(struct doctor *doctor, const struct driver_probe *probe)
{
    const struct drivers *drivers = &doctor->job.owner.inventory->drivers;
    struct place place = {.file = probe->driver->icd};
    if (drivers->variable) {
        findings_add(&doctor->job.findings, "loader-variable-hides-driver",
                     severity_for(doctor, probe), place,
                     "%s=%s hides this driver from other programs", drivers->variable,
                     drivers->vendors);
        findings_fix(&doctor->job.findings, "unset %s", drivers->variable);
    } else if (drivers_folder_has(&doctor->job.pool, drivers->vendors, probe->driver)) {
        /* Two copies of a driver in one process break each other, so this is best left alone. */
        findings_add(&doctor->job.findings, "loader-conda-own-driver", SEVERITY_NOTE, place,
                     "other programs use the conda environment's own copy of this driver");
    } else {
        findings_add(&doctor->job.findings, "loader-conda-hides-driver",
                     severity_for(doctor, probe), place,
                     "the conda environment hides this driver from other programs: its loader "
                     "reads only %s",
                     drivers->vendors);
        findings_suggest(&doctor->job.findings,
                         drivers_register_command(&doctor->job.pool, drivers, probe->driver));
    }
}

static void report_unregistered(struct doctor *doctor, const struct driver_probe *probe)
{
    const struct driver *driver = probe->driver;
    if (driver->in_variable)
        findings_add(
            &doctor->job.findings, "driver-without-icd-file", severity_for(doctor, probe), NOWHERE,
            "the driver %s has no .icd file: only OCL_ICD_FILENAMES names it, so %s",
            driver->library,
            driver->registered ? "programs lose it with another loader, or without that variable"
                               : "other programs do not see it with this loader");
    else
        findings_add(&doctor->job.findings, "driver-not-registered", severity_for(doctor, probe),
                     NOWHERE,
                     "the driver %s is installed but not registered, so other programs do not "
                     "see it",
                     driver->library);
    findings_suggest(
        &doctor->job.findings,
        drivers_register_command(&doctor->job.pool, &doctor->job.owner.inventory->drivers, driver));
}

void doctor_report_registration(struct doctor *doctor)
{
    for (size_t i = 0; i < doctor->job.owner.inventory->drivers.count; i++) {
        const struct driver_probe *probe = &doctor->job.owner.inventory->probes[i];
        const struct driver *driver = probe->driver;
        if (probe->state != PROBE_LISTED)
            continue;
        if (driver->is_hidden)
            report_hidden(doctor, probe);
        else if (!driver->icd && (driver->in_variable || !driver->registered))
            report_unregistered(doctor, probe);
    }
}
