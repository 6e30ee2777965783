#include "engine/jobs/bench_trial.h"

#include <CL/cl.h>
#include <string.h>

struct label bench_device_name(const struct device *device)
{
    return device->driver->host
               ? label_format("%.40s on %.30s%s", device->name, device->driver->host,
                              strlen(device->driver->host) > 30 ? "…" : "")
               : label_format("device %zu", device->id);
}

bool bench_fit_runs(enum bench_fit fit)
{
    return fit == FIT_RUN || fit == FIT_TRY;
}

void trial_set(struct bench_trial *trial, struct address address, uint64_t value)
{
    experiment_set(&trial->experiment, address, number_text(number_unsigned(value), false).text);
}

void trial_fill_units(struct bench_trial *trial, uint64_t group)
{
    uint64_t units = MAX(device_number(trial->device, CL_DEVICE_MAX_COMPUTE_UNITS), 1);
    trial_set(trial, PARAM_KEY("items"),
              units * group * (trial->device->type == DEVICE_CPU ? 32 : 24));
    trial_set(trial, PARAM_KEY("rounds"), trial->rounds);
}

uint64_t power_of_two_within(uint64_t limit)
{
    uint64_t power = 1;
    while (power <= limit / 2)
        power *= 2;
    return power;
}

uint64_t bench_group_within(const struct device *device, uint64_t wanted)
{
    return power_of_two_within(
        MIN(wanted, MIN(device_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE),
                        device_item(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, 0))));
}

uint64_t bench_native_lanes(const struct device *device, uint32_t code)
{
    return power_of_two_within(MIN(device_number(device, code), 16));
}

bool bench_is_card(const struct device *device)
{
    return device->type != DEVICE_CPU && !device_number(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
}

bool bench_is_vector_cpu(const struct device *device)
{
    return device->type == DEVICE_CPU &&
           bench_native_lanes(device, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT) > 1;
}
