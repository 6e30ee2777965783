/* Drivers that clexplore can use and other programs cannot see. */
#include "engine/doctor/doctor_parts.h"

#include "engine/platform/system.h"

static enum severity gravity(const struct doctor *doctor, const struct driver_probe *probe)
{
    const struct devices *devices = &doctor->inventory->devices;
    for (size_t i = 0; i < devices->count; i++) {
        if (devices->items[i]->driver == probe->driver &&
            devices->items[i]->type != DEVICE_SIMULATOR)
            return SEVERITY_WARNING;
    }
    return SEVERITY_NOTE;
}

static void report_hidden(struct doctor *doctor, const struct driver_probe *probe)
{
    const struct drivers *drivers = &doctor->inventory->drivers;
    struct place place = {.file = probe->driver->icd};
    if (drivers->variable) {
        findings_add(&doctor->findings, "loader-variable-hides-driver", gravity(doctor, probe),
                     place, "%s=%s hides this driver from other programs", drivers->variable,
                     drivers->vendors);
        findings_fix(&doctor->findings, "unset %s", drivers->variable);
    } else if (drivers_folder_has(&doctor->pool, drivers->vendors, probe->driver)) {
        /* Two copies of a driver in one process break each other, so this is best left alone. */
        findings_add(&doctor->findings, "loader-conda-own-driver", SEVERITY_NOTE, place,
                     "other programs use the conda environment's own copy of this driver");
    } else {
        findings_add(&doctor->findings, "loader-conda-hides-driver", gravity(doctor, probe), place,
                     "the conda environment hides this driver from other programs: its loader "
                     "reads only %s",
                     drivers->vendors);
        findings_suggest(&doctor->findings,
                         drivers_register_command(&doctor->pool, drivers, probe->driver));
    }
}

static void report_unregistered(struct doctor *doctor, const struct driver_probe *probe)
{
    const struct driver *driver = probe->driver;
    if (driver->in_variable)
        findings_add(&doctor->findings, "driver-without-icd-file", gravity(doctor, probe), NOWHERE,
                     "the driver %s has no .icd file: only OCL_ICD_FILENAMES names it, so %s",
                     driver->library,
                     driver->registered
                         ? "programs lose it with another loader, or without that variable"
                         : "other programs do not see it with this loader");
    else
        findings_add(&doctor->findings, "driver-not-registered", gravity(doctor, probe), NOWHERE,
                     "the driver %s is installed but not registered, so other programs do not "
                     "see it",
                     driver->library);
    findings_suggest(&doctor->findings,
                     drivers_register_command(&doctor->pool, &doctor->inventory->drivers, driver));
}

void doctor_report_registration(struct doctor *doctor)
{
    for (size_t i = 0; i < doctor->inventory->drivers.count; i++) {
        const struct driver_probe *probe = &doctor->inventory->probes[i];
        const struct driver *driver = probe->driver;
        if (probe->state != PROBE_LISTED)
            continue;
        if (driver->is_hidden)
            report_hidden(doctor, probe);
        else if (!driver->icd && (driver->in_variable || !driver->registered))
            report_unregistered(doctor, probe);
    }
}
