#include "base/file.h"

#include "base/path.h"
#include "base/text.h"
#include "base/units.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static const char *open_regular(const char *path, int *fd, size_t *size)
{
    struct stat status;
    const char *failure = NULL;
    *size = 0;
    *fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY);
    if (*fd < 0)
        return strerror(errno);
    if (fstat(*fd, &status) != 0)
        failure = strerror(errno);
    else if (!S_ISREG(status.st_mode))
        failure = S_ISDIR(status.st_mode) ? "it is a folder" : "it is not a regular file";
    else
        *size = (size_t)status.st_size;
    if (failure)
        close(*fd);
    return failure;
}

/* A signal handler has no other way to learn of the view. */
static struct file_view *volatile open_view;
static volatile sig_atomic_t view_has_lost_pages;
static struct sigaction usual_bus_action;

/* Reading a page that the file no longer has raises SIGBUS. */
static void on_bus_error(int number, siginfo_t *info, void *context)
{
    (void)context;
    const struct file_view *view = open_view;
    view_has_lost_pages = true;
    if ((uintptr_t)info->si_addr - (uintptr_t)view->bytes >= view->length ||
        mmap(view->bytes, view->length, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1,
             0) == MAP_FAILED) {
        sigaction(number, &usual_bus_action, NULL);
        raise(number);
    }
}

/* 0 once the file has another length than the view. */
static int64_t modified_time(const struct file_view *view)
{
    struct stat status;
    bool is_whole = fstat(view->fd, &status) == 0 && (size_t)status.st_size == view->length;
    return is_whole ? (int64_t)((uint64_t)status.st_mtim.tv_sec * SECOND +
                                (uint64_t)status.st_mtim.tv_nsec) |
                          1
                    : 0;
}

const char *file_view_open(const char *path, struct file_view *view)
{
    view->bytes = NULL;
    const char *failure = open_regular(path, &view->fd, &view->length);
    if (failure)
        return failure;
    view->modified = modified_time(view);
    if (view->length && (view->bytes = mmap(NULL, view->length, PROT_READ, MAP_PRIVATE, view->fd,
                                            0)) == MAP_FAILED) {
        failure = strerror(errno);
        close(view->fd);
        return failure;
    }
    open_view = view;
    view_has_lost_pages = false;
    sigaction(SIGBUS, &(struct sigaction){.sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO},
              &usual_bus_action);
    return NULL;
}

bool file_view_close(struct file_view *view)
{
    bool is_unchanged =
        !view_has_lost_pages && view->modified && view->modified == modified_time(view);
    sigaction(SIGBUS, &usual_bus_action, NULL);
    open_view = NULL;
    if (view->length)
        munmap(view->bytes, view->length);
    close(view->fd);
    return is_unchanged;
}

const char *file_read(struct pool *pool, const char *path, size_t limit, char **bytes,
                      size_t *length)
{
    *bytes = pool_text(pool, "");
    *length = 0;
    int fd;
    size_t size;
    const char *failure = open_regular(path, &fd, &size);
    if (failure)
        return failure;
    if (size > limit)
        failure = pool_format(pool, "it is larger than the limit of %s", units_bytes(limit).text);
    else
        *bytes = pool_alloc(pool, size + 1, 1);
    while (!failure && *length < size) {
        ssize_t got = read(fd, *bytes + *length, size - *length);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            failure = strerror(errno);
        *length += (size_t)MAX(got, 0);
    }
    close(fd);
    return failure;
}

const char *file_read_text(struct pool *pool, const char *path, size_t limit, char **text)
{
    return file_read_decoded(pool, path, limit, text_decode, text);
}

const char *file_read_decoded(struct pool *pool, const char *path, size_t limit,
                              char *(*decode)(struct pool *pool, const char *bytes, size_t length),
                              char **text)
{
    size_t length;
    const char *failure = file_read(pool, path, limit, text, &length);
    if (failure)
        return failure;
    if (length >= 4 &&
        (!memcmp(*text, "\x03\x02\x23\x07", 4) || !memcmp(*text, "\x07\x23\x02\x03", 4)))
        return "it is a SPIR-V module, which is already compiled. clexplore needs the OpenCL C "
               "source; `spirv-dis` shows the module as text";
    char *decoded = decode(pool, *text, length);
    if (!decoded) {
        size_t line = 1;
        for (const char *at = *text; *at; at++)
            line += *at == '\n';
        return pool_format(pool, "it is not a text file: line %zu has a zero byte", line);
    }
    *text = decoded;
    return NULL;
}

static bool write_all(int fd, const char *bytes, size_t length)
{
    while (length) {
        ssize_t done = write(fd, bytes, length);
        if (done < 0 && errno != EINTR)
            return false;
        bytes += MAX(done, 0);
        length -= (size_t)MAX(done, 0);
    }
    return true;
}

static const char *write_in_place(const char *path, const void *bytes, size_t length)
{
    int fd = open(path, O_WRONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK);
    if (fd < 0)
        return strerror(errno);
    const char *failure =
        fcntl(fd, F_SETFL, 0) == 0 && write_all(fd, bytes, length) ? NULL : strerror(errno);
    close(fd);
    return failure;
}

static const char *write_and_rename(const char *path, const struct stat *like, const void *bytes,
                                    size_t length)
{
    struct pool scratch = {0};
    const char *target = path_absolute(&scratch, path);
    char *temporary = path_join(&scratch, path_folder(&scratch, target), ".clexplore-XXXXXX");
    int fd = mkostemp(temporary, O_CLOEXEC);
    int error = fd < 0 ? errno : 0;
    if (fd >= 0) {
        /* Only root may give a file away, and some file systems have no owners or modes. */
        if (fchown(fd, like->st_uid, like->st_gid) != 0 && fchown(fd, (uid_t)-1, like->st_gid) != 0)
            errno = 0;
        fchmod(fd, like->st_mode & 0777);
        if (!write_all(fd, bytes, length) || fsync(fd) != 0)
            error = errno;
        if (close(fd) != 0 && !error)
            error = errno;
        if (!error && rename(temporary, target) != 0)
            error = errno;
        if (error)
            unlink(temporary);
    }
    pool_free(&scratch);
    return error ? strerror(error) : NULL;
}

const char *file_write(const char *path, const void *bytes, size_t length)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        status = (struct stat){.st_mode = 0666 & ~mask, .st_uid = (uid_t)-1, .st_gid = (gid_t)-1};
    } else if (!S_ISREG(status.st_mode)) {
        return write_in_place(path, bytes, length); /* a rename would replace /dev/null */
    } else if (access(path, W_OK) != 0) {
        return strerror(errno);
    }
    return write_and_rename(path, &status, bytes, length);
}

static const char *make_folders_for(const char *path)
{
    struct pool scratch = {0};
    char *prefix = pool_text(&scratch, path);
    const char *failure = NULL;
    for (char *slash = prefix; *slash && !failure && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (!file_is_folder(prefix) && mkdir(prefix, 0777) != 0 && errno != EEXIST)
            failure = strerror(errno);
        *slash = '/';
    }
    pool_free(&scratch);
    return failure;
}

const char *file_write_deep(const char *path, const void *bytes, size_t length)
{
    const char *failure = make_folders_for(path);
    return failure ? failure : file_write(path, bytes, length);
}

int file_lock(const char *path)
{
    enum { MOST_TRIES = 5000, PAUSE_US = 1000 }; /* the holder may be suspended for good */
    struct pool scratch = {0};
    int lock = open(path_folder(&scratch, path_absolute(&scratch, path)),
                    O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    pool_free(&scratch);
    for (int tries = 0; lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
                        tries < MOST_TRIES;
         tries++)
        usleep(PAUSE_US);
    return lock;
}

int file_lock_deep(const char *path)
{
    return path && !make_folders_for(path) ? file_lock(path) : -1;
}

void file_unlock(int lock)
{
    if (lock >= 0)
        close(lock);
}

const char *file_back_up(struct pool *pool, const char *path, const char **copy)
{
    struct file_view view;
    *copy = pool_format(pool, "%s~", path);
    for (int n = 2; file_exists(*copy); n++)
        *copy = pool_format(pool, "%s.~%d~", path, n);
    struct stat status;
    if (stat(path, &status) != 0)
        return strerror(errno);
    const char *failure = file_view_open(path, &view);
    if (failure)
        return failure;
    failure = write_and_rename(*copy, &status, view.bytes, view.length);
    return file_view_close(&view) ? failure : "another program is writing it";
}

bool file_same(const char *a, const char *b)
{
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

uint64_t file_stamp(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    uint64_t facts[] = {status.st_ino, (uint64_t)status.st_size, (uint64_t)status.st_ctim.tv_sec,
                        (uint64_t)status.st_ctim.tv_nsec};
    return str_hash(0, facts, sizeof facts) | 1;
}

const char *file_list(struct pool *pool, const char *folder, struct strings *names)
{
    *names = (struct strings){0};
    DIR *listing = opendir(folder);
    if (!listing)
        return strerror(errno);
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (!str_equal(entry->d_name, ".") && !str_equal(entry->d_name, ".."))
            strings_add(pool, names, pool_text(pool, entry->d_name));
    }
    closedir(listing);
    strings_sort(names);
    return NULL;
}

const char *file_suggest(struct pool *pool, const char *path)
{
    struct strings names;
    const char *folder = path_folder(pool, path);
    if (file_exists(path) || file_list(pool, folder, &names))
        return NULL;
    const char *nearest = strings_nearest(&names, path_name(path));
    if (nearest && str_equal(nearest, path_name(path)))
        return "it is a symbolic link that leads to no file: repair or remove it";
    return nearest ? pool_format(pool, "did you mean '%s'?", path_join(pool, folder, nearest))
                   : NULL;
}
