#include "engine/platform/packages.h"

#include "base/path.h"
#include "engine/platform/system.h"

#include <string.h>
#include <unistd.h>

/* The first whose id the system has, or is like, applies. NULL where there is no package. */
static const struct distribution {
    const char *ids;
    const char *install, *reinstall;
    const char *names[PACKAGE_COUNT];
} distributions[] = {
    {"debian ubuntu",
     "apt-get install",
     "apt-get install --reinstall",
     {"ocl-icd-libopencl1", "pocl-opencl-icd", "mesa-opencl-icd", "nvidia-opencl-icd",
      "mesa-opencl-icd", "intel-opencl-icd", "oclgrind"}},
    {"fedora rhel centos",
     "dnf install",
     "dnf reinstall",
     {"ocl-icd", "pocl", "mesa-libOpenCL", "xorg-x11-drv-nvidia-cuda", "rocm-opencl",
      "intel-opencl", NULL}},
    {"arch",
     "pacman -S",
     "pacman -S",
     {"ocl-icd", "pocl", "opencl-mesa", "opencl-nvidia", "rocm-opencl-runtime",
      "intel-compute-runtime", NULL}},
    {"suse opensuse",
     "zypper install",
     "zypper install --force",
     {"libOpenCL1", "pocl", "Mesa-libRusticlOpenCL", "nvidia-compute-G06", "Mesa-libRusticlOpenCL",
      "intel-opencl", NULL}},
};

static const char *const descriptions[PACKAGE_COUNT] = {"an OpenCL ICD loader (ocl-icd)",
                                                        "PoCL, the OpenCL driver for CPUs",
                                                        "Mesa's OpenCL driver",
                                                        "NVIDIA's driver with its OpenCL library",
                                                        "ROCm's or Mesa's OpenCL driver",
                                                        "Intel's compute runtime",
                                                        "Oclgrind (conda-forge has it too)"};

static bool system_is(struct pool *pool, const char *ids)
{
    struct strings wanted = strings_split(pool, ids, " ");
    for (size_t i = 0; i < wanted.count; i++) {
        if (str_among(wanted.items[i], system_release(pool, "ID")) ||
            str_among(wanted.items[i], system_release(pool, "ID_LIKE")))
            return true;
    }
    return false;
}

static const char *command(struct pool *pool, enum package package, bool again)
{
    const struct distribution *distribution = NULL;
    for (size_t i = 0; !distribution && i < COUNT_OF(distributions); i++)
        distribution = system_is(pool, distributions[i].ids) ? &distributions[i] : NULL;
    const char *sudo = geteuid() == 0 ? "" : "sudo ";
    /* Ubuntu's packages carry the driver's version in their names. */
    if (package == PACKAGE_NVIDIA && system_is(pool, "ubuntu"))
        return pool_format(pool, "%subuntu-drivers install", sudo);
    if (!distribution || !distribution->names[package])
        return pool_format(pool, "%s %s", again ? "reinstall" : "install", descriptions[package]);
    return pool_format(pool, "%s%s %s", sudo,
                       again ? distribution->reinstall : distribution->install,
                       distribution->names[package]);
}

const char *packages_install(struct pool *pool, enum package package)
{
    return command(pool, package, false);
}

const char *packages_reinstall(struct pool *pool, const char *library)
{
    static const struct {
        const char *part;
        enum package package;
    } origins[] = {{"pocl", PACKAGE_POCL},    {"mesa", PACKAGE_MESA},
                   {"rusticl", PACKAGE_MESA}, {"nvidia", PACKAGE_NVIDIA},
                   {"igdrcl", PACKAGE_INTEL}, {"oclgrind", PACKAGE_OCLGRIND}};
    for (size_t i = 0; i < COUNT_OF(origins); i++) {
        if (str_contains_nocase(path_name(library), origins[i].part))
            return command(pool, origins[i].package, true);
    }
    return NULL;
}

const char *packages_check_hardware(const char *library)
{
    if (strstr(library, "nvidia"))
        return "nvidia-smi";
    return strstr(library, "amdocl") ? "rocminfo" : NULL;
}
