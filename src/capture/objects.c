/* The table of objects, by handle. The lock guards the table alone: an object is used only while
 * the program holds it, and OpenCL forbids setting one kernel's arguments from two threads. */
#include "capture/layer.h"

#include <pthread.h>
#include <stdlib.h>

enum { BUCKETS = 16381, RECENTS = 31 };

static struct object *buckets[BUCKETS];
static _Atomic uint64_t changes = 1; /* of the table */
static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;

static void lock(void)
{
    pthread_mutex_lock(&mutex);
}

static void unlock(void)
{
    pthread_mutex_unlock(&mutex);
}

void bytes_add(struct bytes *bytes, const void *more, size_t size)
{
    if (!size)
        return;
    char *data = realloc(bytes->data, bytes->size + size);
    bytes->is_broken |= !data;
    if (!data)
        return;
    memcpy(data + bytes->size, more, size);
    bytes->data = data;
    bytes->size += size;
}

static struct object **place_of(const void *handle)
{
    struct object **place = &buckets[(uintptr_t)handle % BUCKETS];
    while (*place && (*place)->handle != handle)
        place = &(*place)->next;
    return place;
}

static void forget(struct object **place)
{
    struct object *object = *place;
    *place = object->next;
    changes++;
    if (object->type == OBJECT_PROGRAM) {
        free(object->program.source.data);
        free(object->program.recipe.data);
    } else if (object->type == OBJECT_KERNEL) {
        for (cl_uint i = 0; i < object->kernel.count; i++)
            free(object->kernel.arguments[i].data);
        free(object->kernel.arguments);
    } else if (object->type == OBJECT_QUEUE) {
        free(object->queue.properties.data);
    }
    free(object);
}

struct object *object_add(const void *handle, enum object_type type)
{
    struct object *object = handle ? calloc(1, sizeof *object) : NULL;
    if (!object)
        return NULL;
    object->handle = handle;
    object->type = type;
    object->references = 1;
    lock();
    if (*place_of(handle))
        forget(place_of(handle));
    *place_of(handle) = object;
    unlock();
    return object;
}

struct recent {
    const void *handle;
    struct object *object;
    uint64_t changes;
};

/* Apart, so that object_find stays a few instructions long. */
__attribute__((noinline)) static void look_up(struct recent *recent, const void *handle)
{
    lock();
    *recent = (struct recent){handle, *place_of(handle), changes};
    unlock();
}

struct object *object_find(const void *handle, enum object_type type)
{
    /* A loop asks for the same few objects again and again, and need not lock for those. Each type
     * has its own, so that a kernel and its queue never push each other out. */
    static _Thread_local struct recent recents[OBJECT_TYPE_COUNT][RECENTS];
    struct recent *recent = &recents[type][(uintptr_t)handle % RECENTS];
    if (recent->handle != handle || recent->changes != changes || !recent->object)
        look_up(recent, handle);
    return recent->object && recent->object->type == type ? recent->object : NULL;
}

static void count(const void *handle, enum object_type type, bool retains)
{
    lock();
    struct object **place = place_of(handle);
    if (*place && (*place)->type == type &&
        !(retains ? ++(*place)->references : --(*place)->references))
        forget(place);
    unlock();
}

/* Counted before the call: after it, another thread may already have got the same handle. */
#define COUNTED(noun, handle_type, type)                                                           \
    static cl_int CL_API_CALL retain_##noun(handle_type handle)                                    \
    {                                                                                              \
        count(handle, type, true);                                                                 \
        return next.clRetain##noun(handle);                                                        \
    }                                                                                              \
    static cl_int CL_API_CALL release_##noun(handle_type handle)                                   \
    {                                                                                              \
        count(handle, type, false);                                                                \
        return next.clRelease##noun(handle);                                                       \
    }

COUNTED(MemObject, cl_mem, OBJECT_MEMORY)
COUNTED(Sampler, cl_sampler, OBJECT_SAMPLER)
COUNTED(Program, cl_program, OBJECT_PROGRAM)
COUNTED(Kernel, cl_kernel, OBJECT_KERNEL)
COUNTED(Event, cl_event, OBJECT_EVENT)

void objects_install(cl_icd_dispatch *table)
{
    pthread_atfork(lock, unlock, unlock);
    table->clRetainMemObject = retain_MemObject;
    table->clReleaseMemObject = release_MemObject;
    table->clRetainSampler = retain_Sampler;
    table->clReleaseSampler = release_Sampler;
    table->clRetainProgram = retain_Program;
    table->clReleaseProgram = release_Program;
    table->clRetainKernel = retain_Kernel;
    table->clReleaseKernel = release_Kernel;
    table->clRetainEvent = retain_Event;
    table->clReleaseEvent = release_Event;
}
