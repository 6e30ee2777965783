#include "engine/doctor/doctor_parts.h"

#include "engine/platform/packages.h"
#include "engine/platform/system.h"

#include <stdlib.h>
#include <string.h>

static const struct device *chosen_device(const struct doctor *doctor, struct findings *findings)
{
    return devices_choose(&doctor->inventory->devices, doctor->only, findings);
}

static void start_device_tests(struct doctor *doctor)
{
    const struct inventory *inventory = doctor->inventory;
    if (doctor->only && inventory->pending) /* a better match may still come */
        return;
    for (size_t i = 0; i < inventory->devices.count; i++) {
        const struct device *device = inventory->devices.items[i];
        if (!doctor_verdict(doctor, device) &&
            (!doctor->only || device == chosen_device(doctor, NULL)))
            device_test_start(doctor, device);
    }
}

static bool is_waiting(const struct doctor *doctor)
{
    bool waiting = doctor->inventory->pending;
    for (size_t i = 0; i < doctor->device_test_count; i++)
        waiting |= doctor->device_tests[i]->verdict.state == VERDICT_TESTING;
    for (size_t i = 0; i < doctor->trial_count; i++)
        waiting |= doctor->trials[i]->worker != NULL;
    return waiting;
}

static void report_nothing_works(struct doctor *doctor)
{
    const struct inventory *inventory = doctor->inventory;
    bool has_pocl = false;
    bool any_works = false;
    for (size_t i = 0; i < inventory->drivers.count; i++)
        has_pocl |= driver_is(&inventory->drivers.items[i], "pocl");
    for (size_t i = 0; i < doctor->device_test_count; i++)
        any_works |= doctor->device_tests[i]->verdict.state == VERDICT_WORKS;
    findings_add(&doctor->findings, "driver-no-working-device", SEVERITY_ERROR, NOWHERE, "%s",
                 any_works
                     ? "other programs find no device here: no driver that works is registered"
                     : "no OpenCL device works on this machine");
    if (inventory->drivers.is_partial)
        findings_fix(&doctor->findings, "clexplore doctor   # also tries the drivers that %s hides",
                     inventory->drivers.variable);
    else if (!has_pocl && !any_works && inventory->drivers.count)
        findings_fix(&doctor->findings, "%s   # runs kernels on the CPU",
                     packages_install(&doctor->pool, PACKAGE_POCL));
}

static void each_alone(struct doctor *doctor)
{
    doctor->has_run_each_alone = true;
    if (doctor->inventory->lacks_loader)
        return;
    doctor_report_registration(doctor);
    doctor_report_loaders(doctor);
}

static void conclude(struct doctor *doctor)
{
    const struct inventory *inventory = doctor->inventory;
    doctor->has_concluded = true;
    if (inventory->lacks_loader)
        return;
    doctor_report_together(doctor);
    for (size_t i = 0; i < inventory->drivers.count; i++)
        doctor_report_variables(doctor, &inventory->probes[i]);
    doctor_report_hardware(doctor);
    if (doctor->only && inventory->devices.count)
        chosen_device(doctor, &doctor->findings);
    else if (!doctor_is_content(doctor))
        report_nothing_works(doctor);
}

static void advance(void *context)
{
    struct doctor *doctor = context;
    const struct inventory *inventory = doctor->inventory;
    if (doctor->has_concluded)
        return;
    start_device_tests(doctor);
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        if (inventory->probes[i].state != PROBE_ASKED && !doctor->probe_tried[i]) {
            doctor->probe_tried[i] = true;
            doctor_try_variables(doctor, &inventory->probes[i]);
        }
    }
    if (!inventory->pending && !doctor->has_run_each_alone)
        each_alone(doctor);
    if (!is_waiting(doctor))
        conclude(doctor);
    if (doctor->changed)
        doctor->changed(doctor->context);
}

/* Always by way of the loop, so that a listener may free the doctor or call it again. */
void doctor_advance(struct doctor *doctor)
{
    loop_after(doctor->inventory->loop, 0, advance, doctor);
}

struct doctor *doctor_start(struct inventory *inventory, const char *only, loop_callback *changed,
                            void *context)
{
    struct doctor *doctor = xcalloc(1, sizeof *doctor);
    *doctor = (struct doctor){.inventory = inventory, .changed = changed, .context = context};
    doctor->only = str_equal(only, "all") ? NULL : pool_text_or_null(&doctor->pool, only);
    doctor->probe_tried = pool_alloc(&doctor->pool, inventory->drivers.count, sizeof(bool));
    doctor->loaders = drivers_loaders(&doctor->pool);
    doctor_try_together(doctor);
    doctor_advance(doctor);
    return doctor;
}

void doctor_use_warm_workers(struct doctor *doctor)
{
    doctor->uses_warm_workers = true;
}

void doctor_update(struct doctor *doctor)
{
    if (doctor)
        doctor_advance(doctor);
}

void doctor_free(struct doctor *doctor)
{
    if (!doctor)
        return;
    loop_cancel(doctor->inventory->loop, advance, doctor);
    for (size_t i = 0; i < doctor->device_test_count; i++)
        device_test_free(doctor->device_tests[i]);
    for (size_t i = 0; i < doctor->trial_count; i++)
        trial_free(doctor->trials[i]);
    findings_free(&doctor->findings);
    pool_free(&doctor->pool);
    free(doctor);
}

bool doctor_busy(const struct doctor *doctor)
{
    return !doctor->has_concluded;
}

bool doctor_is_content(const struct doctor *doctor)
{
    for (size_t i = 0; i < doctor->device_test_count; i++) {
        const struct verdict *verdict = &doctor->device_tests[i]->verdict;
        if (verdict->state == VERDICT_WORKS &&
            (doctor->only || verdict->device->driver->registered))
            return true;
    }
    return false;
}

static const struct device_test *device_test_of(const struct doctor *doctor,
                                                const struct device *device)
{
    for (size_t i = 0; i < doctor->device_test_count; i++) {
        if (doctor->device_tests[i]->verdict.device == device)
            return doctor->device_tests[i];
    }
    return NULL;
}

const struct verdict *doctor_verdict(const struct doctor *doctor, const struct device *device)
{
    const struct device_test *device_test = device_test_of(doctor, device);
    return device_test ? &device_test->verdict : NULL;
}

void doctor_findings(const struct doctor *doctor, struct findings *findings)
{
    const struct devices *devices = &doctor->inventory->devices;
    for (size_t i = 0; i < devices->count; i++) {
        const struct device_test *device_test = device_test_of(doctor, devices->items[i]);
        if (device_test)
            device_test_report(device_test, findings);
    }
    inventory_findings(doctor->inventory, findings);
    findings_merge(findings, &doctor->findings);
    findings_sort(findings);
}
