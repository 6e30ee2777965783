/* Whole files: read within a limit, written atomically. A function that returns `const char *`
 * returns NULL on success, or else the reason in words. */
#ifndef CLEXPLORE_BASE_FILE_H
#define CLEXPLORE_BASE_FILE_H

#include "base/str.h"

bool file_exists(const char *path);
bool file_is_folder(const char *path);

/* The bytes are followed by a NUL. Only regular files are read, since others can block. */
const char *file_read(struct pool *pool, const char *path, size_t limit, char **bytes,
                      size_t *length);

/* As file_read, through text_decode. */
const char *file_read_text(struct pool *pool, const char *path, size_t limit, char **text);
const char *file_read_decoded(struct pool *pool, const char *path, size_t limit,
                              char *(*decode)(struct pool *pool, const char *bytes, size_t length),
                              char **text);

/* A file mapped into memory, so that reading only its header costs nothing however large it is.
 * If the file is cut short meanwhile, the rest reads as zeros. Only one view is open at a time. */
struct file_view {
    void *bytes;
    size_t length;
    int fd;
    int64_t modified;
};

const char *file_view_open(const char *path, struct file_view *view);
/* False if the file was written to while it was open: what was read is then not to be trusted. */
bool file_view_close(struct file_view *view);

/* The old file stays as it is unless the new one is complete. Links, owner and mode are kept. */
const char *file_write(const char *path, const void *bytes, size_t length);

/* As file_write, but first makes the missing folders. */
const char *file_write_deep(const char *path, const void *bytes, size_t length);

/* Makes other clexplores wait while this one reads a file and writes it back. It locks the folder,
 * since a save replaces the file. Where that is not possible, the work goes on without a lock. */
int file_lock(const char *path);
/* As file_lock, but first makes the missing folders. `path` may be NULL. */
int file_lock_deep(const char *path);
void file_unlock(int lock);

/* Copies the file to the first free one of NAME~, NAME.~2~, … */
const char *file_back_up(struct pool *pool, const char *path, const char **copy);

/* Whether both names lead to one file that exists. */
bool file_same(const char *a, const char *b);

/* Differs whenever the file was saved in between; 0 for a missing file. */
uint64_t file_stamp(const char *path);

/* The names in a folder, sorted, without . and .. */
const char *file_list(struct pool *pool, const char *folder, struct strings *names);

/* "did you mean …?" for a path that does not exist, or NULL. */
const char *file_suggest(struct pool *pool, const char *path);

#endif
