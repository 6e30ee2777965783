/* The commands that install OpenCL's parts on this machine's distribution. */
#ifndef CLEXPLORE_PLATFORM_PACKAGES_H
#define CLEXPLORE_PLATFORM_PACKAGES_H

#include "base/memory.h"

enum package {
    PACKAGE_LOADER,
    PACKAGE_POCL,
    PACKAGE_MESA,
    PACKAGE_NVIDIA,
    PACKAGE_AMD,
    PACKAGE_INTEL,
    PACKAGE_OCLGRIND,
    PACKAGE_COUNT
};

const char *packages_install(struct pool *pool, enum package package);

/* For the package that a driver's library comes from; NULL if that is not known. */
const char *packages_reinstall(struct pool *pool, const char *library);

/* The vendor's own command that shows whether the hardware answers, or NULL. */
const char *packages_check_hardware(const char *library);

#endif
