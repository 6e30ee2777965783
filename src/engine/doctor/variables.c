/* Devices that the environment keeps from a driver: variables that hide or enable them. */
#include "engine/doctor/doctor_parts.h"

#include "base/path.h"
#include "core/opencl/clerror.h"
#include "engine/platform/packages.h"
#include "engine/platform/system.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *driver, *variable;
} hiding_variables[] = {{"nvidia", "CUDA_VISIBLE_DEVICES"},
                        {"amdocl", "ROCR_VISIBLE_DEVICES"},
                        {"amdocl", "GPU_DEVICE_ORDINAL"},
                        {"igdrcl", "ZE_AFFINITY_MASK"},
                        {"pocl", "POCL_DEVICES"}};

/* Mesa's name for each of Linux's graphics drivers. */
static const struct {
    const char *modules, *mesa;
} gallium_drivers[] = {{"amdgpu", "radeonsi"},
                       {"radeon", "r600"},
                       {"i915 xe", "iris"},
                       {"nouveau", "nouveau"},
                       {"panfrost panthor", "panfrost"},
                       {"msm msm_dpu", "freedreno"},
                       {"asahi", "asahi"},
                       {"v3d", "v3d"}};

/* Where it has devices already, only the GPUs that are not yet enabled are tried. */
static void try_rusticl(struct doctor *doctor, const struct driver *driver, bool has_device)
{
    struct pool *pool = &doctor->job.pool;
    struct strings values = {0};
    struct strings nodes =
        system_glob(pool, system_path(pool, "/sys/class/drm/renderD*/device/driver"));
    for (size_t i = 0; i < nodes.count; i++) {
        const char *module = path_name(path_absolute(pool, nodes.items[i]));
        for (size_t g = 0; g < COUNT_OF(gallium_drivers); g++) {
            if (str_among(module, gallium_drivers[g].modules))
                strings_add_once(pool, &values, gallium_drivers[g].mesa);
        }
    }
    const char *now = has_device ? system_variable("RUSTICL_ENABLE") : NULL;
    if (!has_device)
        strings_add(pool, &values, "llvmpipe");
    for (size_t i = 0; i < values.count; i++) {
        if (!now || !strstr(now, values.items[i]))
            trial_start(doctor, driver,
                        pool_format(pool, "RUSTICL_ENABLE=%s%s%s", now ? now : "", now ? "," : "",
                                    values.items[i]),
                        NULL);
    }
}

static bool is_empty(struct pool *pool, const struct driver_probe *probe)
{
    return probe->state == PROBE_LISTED && !listing_device_names(pool, &probe->listing).count;
}

void doctor_try_variables(struct doctor *doctor, const struct driver_probe *probe)
{
    if (probe->listing.failure)
        return;
    for (size_t i = 0; i < COUNT_OF(hiding_variables); i++) {
        /* An empty value hides the most. */
        if (getenv(hiding_variables[i].variable) &&
            driver_is(probe->driver, hiding_variables[i].driver))
            trial_start(doctor, probe->driver, hiding_variables[i].variable, NULL);
    }
    if (probe->state != PROBE_LISTED)
        return;
    bool has_device = !is_empty(&doctor->job.pool, probe);
    if (str_equal_nocase(probe->listing.platforms[0].name, "rusticl"))
        try_rusticl(doctor, probe->driver, has_device);
    else if (!has_device && str_equal_nocase(probe->listing.platforms[0].name, "clover"))
        trial_start(doctor, probe->driver, "LP_CL=1", NULL);
}

/* Returns whether the trial gave a device that is not there now. */
static bool report_gain(struct doctor *doctor, const struct driver_probe *probe,
                        const struct trial *trial, bool any_works)
{
    struct pool *pool = &doctor->job.pool;
    struct strings now = listing_device_names(pool, &probe->listing);
    struct strings then = listing_device_names(pool, &trial->listing);
    if (then.count <= now.count)
        return false;
    struct strings gained = names_without(pool, then, now);
    const char *names = strings_join(pool, &gained, ", ");
    if (strchr(trial->change, '=')) {
        findings_add(&doctor->job.findings, "driver-needs-variable",
                     any_works ? SEVERITY_NOTE : SEVERITY_WARNING, NOWHERE,
                     "%s %s, but with %s it gave %s", probe->listing.platforms[0].name,
                     now.count ? "lacks a device" : "has no device", trial->change, names);
        findings_fix(&doctor->job.findings, "export %s", trial->change);
    } else {
        const char *value = system_variable(trial->change);
        findings_add(&doctor->job.findings, "driver-variable-hides-device", SEVERITY_WARNING,
                     NOWHERE, "%s=%s hides %s", trial->change,
                     system_quote(pool, value ? value : ""), names);
        findings_fix(&doctor->job.findings, "unset %s", trial->change);
    }
    return true;
}

static void report_unexplained(struct doctor *doctor, const struct driver_probe *probe,
                               const struct strings *tried)
{
    const struct platform *platform = &probe->listing.platforms[0];
    bool needs_only_a_cpu = driver_is(probe->driver, "pocl");
    findings_add(&doctor->job.findings, "driver-without-device",
                 needs_only_a_cpu ? SEVERITY_WARNING : SEVERITY_NOTE,
                 (struct place){.file = probe->driver->icd}, "%s has no device (%s)%s%s; %s",
                 platform_nickname(platform),
                 clerror_name(platform->status ? platform->status : CL_DEVICE_NOT_FOUND).text,
                 tried->count ? ", even with " : "", strings_join(&doctor->job.pool, tried, " or "),
                 needs_only_a_cpu ? "a part of it may be missing"
                                  : "this machine may have no hardware for it");
    findings_suggest(&doctor->job.findings,
                     needs_only_a_cpu
                         ? packages_reinstall(&doctor->job.pool, probe->driver->library)
                         : packages_check_hardware(probe->driver->library));
}

void doctor_report_variables(struct doctor *doctor, struct driver_probe *probe, bool any_works)
{
    struct pool *pool = &doctor->job.pool;
    struct strings tried = {0};
    bool explained = !probe->listing.failure && system_cache_problem(pool, probe->driver);
    for (size_t i = 0; i < doctor->trial_count; i++) {
        const struct trial *trial = doctor->trials[i];
        if (trial->driver != probe->driver)
            continue;
        explained |= report_gain(doctor, probe, trial, any_works);
        strings_add(
            pool, &tried,
            pool_format(pool, "%s%s", trial->change, strchr(trial->change, '=') ? "" : " unset"));
    }
    if (explained && probe->state == PROBE_FAILED && !probe->has_died)
        findings_free(&probe->findings); /* "offers no platform" would point away from the cause */
    if (!explained && is_empty(pool, probe))
        report_unexplained(doctor, probe, &tried);
}
