#include "protocol/shared.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

static bool map(struct shared *shared, int fd, size_t size, int protection)
{
    void *bytes = mmap(NULL, size, protection, MAP_SHARED, fd, 0);
    *shared = bytes == MAP_FAILED ? (struct shared){0} : (struct shared){bytes, size};
    return shared->bytes != NULL;
}

int shared_create(struct shared *shared, size_t size)
{
    int fd = memfd_create("clexplore-buffers", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    /* The seal keeps a worker from shrinking it, which would kill this process with SIGBUS. */
    if (fd < 0 || (ftruncate(fd, (off_t)size) == 0 && fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) == 0 &&
                   map(shared, fd, size, PROT_READ)))
        return fd;
    int error = errno;
    close(fd);
    errno = error;
    return -1;
}

bool shared_attach(struct shared *shared, int fd, size_t size)
{
    bool mapped = map(shared, fd, size, PROT_READ | PROT_WRITE);
    close(fd);
    return mapped;
}

void shared_release(struct shared *shared)
{
    if (shared->bytes)
        munmap(shared->bytes, shared->size);
    *shared = (struct shared){0};
}
