#include "engine/doctor/doctor_parts.h"

#include "engine/platform/packages.h"
#include "engine/platform/system.h"

#include <string.h>

static const struct device *chosen_device(const struct doctor *doctor, struct findings *findings)
{
    return devices_choose(&doctor->job.owner.inventory->devices, doctor->only, findings);
}

static void start_device_tests(struct doctor *doctor)
{
    const struct inventory *inventory = doctor->job.owner.inventory;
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
    bool waiting = doctor->job.owner.inventory->pending;
    for (size_t i = 0; i < doctor->device_test_count; i++)
        waiting |= doctor->device_tests[i]->verdict.state == VERDICT_TESTING;
    for (size_t i = 0; i < doctor->trial_count; i++)
        waiting |= doctor->trials[i]->worker != NULL;
    return waiting;
}

static void report_nothing_works(struct doctor *doctor)
{
    const struct inventory *inventory = doctor->job.owner.inventory;
    bool has_pocl = false;
    bool any_works = false;
    for (size_t i = 0; i < inventory->drivers.count; i++)
        has_pocl |= driver_is(&inventory->drivers.items[i], "pocl");
    for (size_t i = 0; i < doctor->device_test_count; i++)
        any_works |= doctor->device_tests[i]->verdict.state == VERDICT_WORKS;
    findings_add(&doctor->job.findings, "driver-no-working-device", SEVERITY_ERROR, NOWHERE, "%s",
                 any_works
                     ? "other programs find no device here: no driver that works is registered"
                     : "no OpenCL device works on this machine");
    if (inventory->drivers.is_partial)
        findings_fix(&doctor->job.findings,
                     "clexplore doctor   # also tries the drivers that %s hides",
                     inventory->drivers.variable);
    else if (!has_pocl && !any_works && inventory->drivers.count)
        findings_fix(&doctor->job.findings, "%s   # runs kernels on the CPU",
                     packages_install(&doctor->job.pool, PACKAGE_POCL));
}

static void check_set_up(struct doctor *doctor)
{
    doctor->has_checked_set_up = true;
    if (doctor->job.owner.inventory->lacks_loader)
        return;
    doctor_report_registration(doctor);
    doctor_report_loaders(doctor);
}

static void conclude(struct doctor *doctor)
{
    const struct inventory *inventory = doctor->job.owner.inventory;
    if (inventory->lacks_loader)
        return;
    doctor_report_together(doctor);
    for (size_t i = 0; i < inventory->drivers.count; i++)
        doctor_report_variables(doctor, &inventory->probes[i], doctor_is_content(doctor));
    doctor_report_hardware(doctor);
    if (doctor->only && inventory->devices.count)
        chosen_device(doctor, &doctor->job.findings);
    else if (!doctor_is_content(doctor))
        report_nothing_works(doctor);
}

static void advance(struct job *job)
{
    struct doctor *doctor = (struct doctor *)job;
    const struct inventory *inventory = doctor->job.owner.inventory;
    for (size_t i = 0; i < doctor->device_test_count; i++)
        device_test_advance(doctor->device_tests[i]);
    start_device_tests(doctor);
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        if (inventory->probes[i].state != PROBE_ASKED && !doctor->probe_tried[i]) {
            doctor->probe_tried[i] = true;
            doctor_try_variables(doctor, &inventory->probes[i]);
        }
    }
    if (!inventory->pending && !doctor->has_checked_set_up)
        check_set_up(doctor);
    if (!is_waiting(doctor)) {
        conclude(doctor);
        job_finish(job);
    }
}

static void start(struct job *job)
{
    doctor_try_together((struct doctor *)job);
    advance(job);
}

static struct label describe_progress(const struct job *job)
{
    (void)job;
    return label_format("testing the devices");
}

static void release(struct job *job)
{
    struct doctor *doctor = (struct doctor *)job;
    for (size_t i = 0; i < doctor->device_test_count; i++)
        experiment_free(&doctor->device_tests[i]->experiment);
    for (size_t i = 0; i < doctor->trial_count; i++)
        trial_free(doctor->trials[i]);
}

struct doctor *doctor_start(struct job_owner owner, const char *only, bool may_take_workers)
{
    static const struct job_type type = {JOB_UNTIMED,        .start = start,
                                         .advance = advance, .progress = describe_progress,
                                         .release = release, .is_background = true};
    struct doctor *doctor = job_create(sizeof *doctor, &type, owner);
    struct pool *pool = &doctor->job.pool;
    doctor->only = str_equal(only, "all") ? NULL : pool_text_or_null(pool, only);
    doctor->may_take_workers = may_take_workers;
    doctor->probe_tried = pool_alloc(pool, owner.inventory->drivers.count, sizeof(bool));
    doctor->loaders = drivers_loaders(pool);
    job_start(&doctor->job);
    return doctor;
}

struct job *doctor_job(struct doctor *doctor)
{
    return JOB_OF(doctor);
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
    const struct devices *devices = &doctor->job.owner.inventory->devices;
    for (size_t i = 0; i < devices->count; i++) {
        const struct device_test *device_test = device_test_of(doctor, devices->items[i]);
        if (device_test)
            device_test_report(device_test, findings);
    }
    inventory_findings(doctor->job.owner.inventory, findings);
    findings_merge(findings, &doctor->job.findings);
    findings_sort(findings);
}
