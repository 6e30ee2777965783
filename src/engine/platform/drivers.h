/* Finds the OpenCL drivers of this machine by reading files. It loads none of them. */
#ifndef CLEXPLORE_PLATFORM_DRIVERS_H
#define CLEXPLORE_PLATFORM_DRIVERS_H

#include "core/opencl/device.h"

#define SYSTEM_VENDORS "/etc/OpenCL/vendors"

struct drivers {
    struct pool pool;
    const char *vendors;  /* the folder, file or library that other programs take drivers from */
    const char *variable; /* the one that chose it, or NULL */
    bool is_partial;      /* the search stopped there */
    struct strings library_folders;
    struct strings loaders; /* every libOpenCL.so.1 in those; the linker takes the first */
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

/* The command that writes `library` into the .icd file `icd`. */
const char *drivers_write_command(struct pool *pool, const char *library, const char *icd);

/* For a driver whose library is missing: an unregistered driver's library with nearly that name,
 * or with that name in another folder. NULL if there is none. */
const char *drivers_library_like(struct pool *pool, const struct drivers *drivers,
                                 const struct driver *driver);

/* Whether `folder` registers this driver or another copy of it, going by the .icd file's name. */
bool drivers_folder_has(struct pool *pool, const char *folder, const struct driver *driver);

/* A name for the driver's .icd file that is not taken in `folder`. */
const char *drivers_free_icd(struct pool *pool, const char *folder, const struct driver *driver);

/* `first_try`, which may be NULL, and the command that takes a broken driver out of other
 * programs' way. NULL if there is neither. */
const char *drivers_fix_command(struct pool *pool, const struct driver *driver,
                                const char *first_try);

/* The command that gives the programs of one shell this driver and no other, under any loader. */
const char *drivers_isolate_command(struct pool *pool, const struct driver *driver);

/* The command that makes other programs see a driver. */
const char *drivers_register_command(struct pool *pool, const struct drivers *drivers,
                                     const struct driver *driver);

#endif
