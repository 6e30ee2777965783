/* Finds the OpenCL drivers of this machine by reading files. It loads none of them. */
#ifndef CLEXPLORE_ENGINE_DRIVERS_H
#define CLEXPLORE_ENGINE_DRIVERS_H

#include "model/device.h"

#define SYSTEM_VENDORS "/etc/OpenCL/vendors"

struct drivers {
    struct pool pool;
    const char
        *vendors; /* the folder, file or library that other programs take their drivers from */
    struct driver *items;
    size_t count;
    struct findings findings; /* what is wrong with the .icd files */
};

enum search_scope {
    SEARCH_USUAL,      /* no further than OCL_ICD_VENDORS, where that is set */
    SEARCH_EVERYWHERE, /* for the doctor */
    SEARCH_SIMULATOR,  /* Oclgrind alone, wherever it is */
};

struct drivers drivers_find(enum search_scope scope);
void drivers_free(struct drivers *drivers);

/* The command that changes `path`, with sudo if this user needs it. */
const char *drivers_sudo_for(struct pool *pool, const char *path);

/* The command that writes `library` into the .icd file `icd`. */
const char *drivers_write_command(struct pool *pool, const char *library, const char *icd);

/* The command that makes other programs see a driver. */
const char *drivers_register_command(struct pool *pool, const struct drivers *drivers,
                                     const struct driver *driver);

#endif
