/* GPUs that give no device: those without a driver, and those that this user may not open. */
#include "engine/doctor/doctor_parts.h"

#include "base/file.h"
#include "base/path.h"
#include "engine/platform/packages.h"
#include "engine/platform/system.h"

#include <grp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PCI_CLASS_DISPLAY = 0x03, PCI_CLASS_ACCELERATOR = 0x12, AMD = 0x1002, INTEL = 0x8086 };

static const struct gpu_vendor {
    unsigned long id;
    const char *name;
    const char *driver; /* part of its library's name */
    enum package package;
} gpu_vendors[] = {{0x10de, "NVIDIA", "nvidia", PACKAGE_NVIDIA},
                   {AMD, "AMD", "amdocl", PACKAGE_AMD},
                   {INTEL, "Intel", "igdrcl", PACKAGE_INTEL}};

static unsigned long read_hex(struct pool *pool, const char *folder, const char *name)
{
    return strtoul(system_read(pool, path_join(pool, folder, name)), NULL, 16);
}

static bool lists_gpu_of(const struct listing *listing, const struct gpu_vendor *vendor)
{
    for (size_t p = 0; p < listing->platform_count; p++) {
        for (size_t d = 0; d < listing->platforms[p].device_count; d++) {
            const struct device *device = &listing->platforms[p].devices[d];
            if (device->type == DEVICE_GPU &&
                device_number(device, CL_DEVICE_VENDOR_ID) == vendor->id)
                return true;
        }
    }
    return false;
}

static const struct driver *working_driver(const struct inventory *inventory, const char *part)
{
    for (size_t i = 0; i < inventory->drivers.count; i++) {
        if (driver_is(inventory->probes[i].driver, part) && !inventory->probes[i].listing.failure)
            return inventory->probes[i].driver;
    }
    return NULL;
}

/* Mesa needs the kernel's driver for the card, and rusticl must be told to use it. */
static void report_idle_with_mesa(struct doctor *doctor, const char *card)
{
    struct pool *pool = &doctor->job.pool;
    const char *now = system_variable("RUSTICL_ENABLE");
    bool is_bound = file_exists(path_join(pool, card, "driver"));
    bool was_tried = now && strstr(now, "radeonsi");
    for (size_t i = 0; i < doctor->trial_count; i++)
        was_tried |= doctor->trials[i]->change && strstr(doctor->trials[i]->change, "radeonsi");
    bool can_enable = !was_tried && working_driver(doctor->inventory, "rusticl");
    const char *enable =
        pool_format(pool, "export RUSTICL_ENABLE=%s%sradeonsi", now ? now : "", now ? "," : "");
    findings_add(
        &doctor->job.findings, "driver-gpu-without-device", SEVERITY_WARNING, NOWHERE,
        "the AMD GPU at PCI %s gives no OpenCL device, although Mesa's driver is installed: %s",
        path_name(card),
        !is_bound    ? "Linux has no driver loaded for this card"
        : can_enable ? "rusticl is not enabled for it"
                     : "this Mesa does not offer it (rusticl needs Mesa 23.1 or later for it)");
    if (!is_bound)
        findings_fix(&doctor->job.findings, "sudo modprobe amdgpu%s%s", can_enable ? " && " : "",
                     can_enable ? enable : "");
    else
        findings_suggest(&doctor->job.findings,
                         can_enable ? enable : packages_install(pool, PACKAGE_ROCM));
}

static void report_if_idle(struct doctor *doctor, const struct gpu_vendor *vendor, const char *card)
{
    const struct inventory *inventory = doctor->inventory;
    const struct driver *driver = working_driver(inventory, vendor->driver);
    bool is_seen = false;
    for (size_t i = 0; i < inventory->drivers.count; i++)
        is_seen |= lists_gpu_of(&doctor->inventory->probes[i].listing, vendor);
    /* A GPU that only a trial saw has a finding already, which names the variable. */
    for (size_t i = 0; i < doctor->trial_count; i++)
        is_seen |= lists_gpu_of(&doctor->trials[i]->listing, vendor);
    if (is_seen)
        return;
    if (!driver && vendor->id == AMD &&
        (working_driver(inventory, "rusticl") || working_driver(inventory, "mesa"))) {
        report_idle_with_mesa(doctor, card);
        return;
    }
    if (!driver && inventory->drivers.is_partial) /* it may lie beyond OCL_ICD_VENDORS */
        return;
    findings_add(&doctor->job.findings, "driver-gpu-without-device", SEVERITY_WARNING, NOWHERE,
                 "the %s GPU at PCI %s gives no OpenCL device%s%s", vendor->name, path_name(card),
                 driver ? ", although its driver is installed: "
                        : ": its vendor's driver is not installed",
                 driver ? driver->library : "");
    findings_suggest(&doctor->job.findings,
                     driver ? packages_check_hardware(driver->library)
                            : packages_install(&doctor->job.pool, vendor->package));
}

void doctor_report_gpus(struct doctor *doctor)
{
    struct pool *pool = &doctor->job.pool;
    struct strings cards = system_glob(pool, system_path(pool, "/sys/bus/pci/devices/*"));
    bool seen[COUNT_OF(gpu_vendors)] = {0};
    for (size_t i = 0; i < cards.count; i++) {
        unsigned long class = read_hex(pool, cards.items[i], "class") >> 16;
        if (class != PCI_CLASS_DISPLAY && class != PCI_CLASS_ACCELERATOR)
            continue;
        unsigned long id = read_hex(pool, cards.items[i], "vendor");
        if (class == PCI_CLASS_ACCELERATOR && id == INTEL) /* an NPU, which has no OpenCL */
            continue;
        for (size_t v = 0; v < COUNT_OF(gpu_vendors); v++) {
            if (gpu_vendors[v].id == id && !seen[v])
                report_if_idle(doctor, &gpu_vendors[v], cards.items[i]);
            seen[v] |= gpu_vendors[v].id == id;
        }
    }
}

static void report_closed_nodes(struct doctor *doctor, const struct strings *nodes,
                                const struct stat *status)
{
    struct pool *pool = &doctor->job.pool;
    const struct group *group = getgrgid(status->st_gid);
    const char *name =
        group ? pool_text(pool, group->gr_name) : pool_format(pool, "%ld", (long)status->st_gid);
    bool group_may_open = (status->st_mode & (S_IRGRP | S_IWGRP)) == (S_IRGRP | S_IWGRP);
    findings_add(&doctor->job.findings, "driver-no-permission", SEVERITY_WARNING, NOWHERE,
                 "this user cannot open %s (group %s, mode %03o), so drivers do not see that GPU",
                 strings_join(pool, nodes, ", "), name, (unsigned)status->st_mode & 0777);
    if (group_may_open && group && status->st_gid != 0)
        findings_fix(&doctor->job.findings, "sudo usermod -aG %s \"$USER\"   # then log in again",
                     system_quote(pool, name));
    else
        findings_fix(&doctor->job.findings,
                     "sudo setfacl -m \"u:$USER:rw\" %s   # until the next boot",
                     strings_join(pool, nodes, " "));
}

/* Neighbours with the same rights make one finding, as the eight cards of a server do. */
void doctor_report_device_files(struct doctor *doctor)
{
    static const char *const patterns[] = {"/dev/dri/renderD*", "/dev/kfd", "/dev/nvidiactl",
                                           "/dev/nvidia[0-9]*", "/dev/nvidia-uvm"};
    struct pool *pool = &doctor->job.pool;
    struct strings closed = {0};
    struct stat rights = {0};
    for (size_t p = 0; p < COUNT_OF(patterns); p++) {
        struct strings nodes = system_glob(pool, system_path(pool, patterns[p]));
        for (size_t i = 0; i < nodes.count; i++) {
            struct stat status;
            if (access(nodes.items[i], R_OK | W_OK) == 0 || stat(nodes.items[i], &status) != 0)
                continue;
            if (closed.count &&
                (rights.st_gid != status.st_gid || rights.st_mode != status.st_mode)) {
                report_closed_nodes(doctor, &closed, &rights);
                closed = (struct strings){0};
            }
            rights = status;
            strings_add(pool, &closed, system_quote(pool, nodes.items[i]));
        }
    }
    if (closed.count)
        report_closed_nodes(doctor, &closed, &rights);
}
