/* What there is to open: the bundled experiments, recent files, and a folder. Looking at any of
 * it only reads files. */
#ifndef CLEXPLORE_SESSION_LIBRARY_H
#define CLEXPLORE_SESSION_LIBRARY_H

#include "engine/session/catalog.h"

enum shelf { SHELF_BUNDLED, SHELF_RECENT, SHELF_FOLDER, SHELF_COUNT };

struct library_item {
    enum shelf shelf;
    const char *label, *note, *path;
    bool is_folder;
    bool is_likely; /* by its name, a kernel or an experiment */
};

struct library {
    struct pool pool;
    const char *folder;
    const char *failure; /* why the folder cannot be read, or NULL */
    struct library_item *items;
    size_t count;
};

struct library library_load(const char *folder);
void library_free(struct library *library);

/* Puts a file first among the recent ones. A home that cannot be written only costs the list. */
void library_remember(const char *path);

struct preview {
    struct pool pool;
    const char *path;
    uint64_t stamp;
    const char *description; /* of an experiment; for a source, its kernels; or what is wrong */
    const char *source_path, *source;
};

/* Reads the file again only if it is another one, or has changed. */
void preview_load(struct preview *preview, const char *path);
void preview_free(struct preview *preview);

#endif
