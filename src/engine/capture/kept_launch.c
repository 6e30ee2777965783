#include "engine/capture/kept_launch.h"

#include "base/file.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "engine/capture/data_store.h"

#include <CL/cl.h>
#include <inttypes.h>

struct describer {
    struct pool *pool;
    const struct host_log *log;
    const struct host_launch *launch;
    const struct kernel *kernel;
    const char *folder, *step;
    struct experiment *experiment;
    size_t *owners; /* for each argument, the first of those that share memory with it */
};

static bool is_null(const struct host_argument *given)
{
    static const char zeros[sizeof(cl_mem)];
    return given->kind == LOGGED_NULL ||
           (given->kind == LOGGED_VALUE && given->size == sizeof zeros &&
            memcmp(given->value, zeros, sizeof zeros) == 0);
}

static const char *obstacle(struct pool *pool, const struct argument *argument,
                            const struct host_argument *given)
{
    static const uint32_t types[ARGUMENT_KIND_COUNT] = {[ARGUMENT_GLOBAL] = CL_MEM_OBJECT_BUFFER,
                                                        [ARGUMENT_CONSTANT] = CL_MEM_OBJECT_BUFFER,
                                                        [ARGUMENT_IMAGE2D] = CL_MEM_OBJECT_IMAGE2D,
                                                        [ARGUMENT_IMAGE3D] = CL_MEM_OBJECT_IMAGE3D};
    const struct logged_memory *memory = &given->memory;
    struct type pixel;
    if (given->kind == LOGGED_SVM)
        return "is an SVM pointer";
    if (given->kind == LOGGED_UNSET)
        return "was not set";
    if (argument->kind == ARGUMENT_UNSUPPORTED)
        return pool_format(pool, "has the type %s, which experiments cannot pass",
                           argument->declared);
    if (argument->kind == ARGUMENT_SAMPLER)
        return given->kind == LOGGED_SAMPLER ? NULL : "is not a sampler";
    if (argument->kind == ARGUMENT_VALUE)
        return given->kind == LOGGED_VALUE ? NULL
                                           : "got a buffer or a sampler in the place of a value";
    if (argument->kind == ARGUMENT_LOCAL || (is_null(given) && !argument_is_image(argument->kind)))
        return NULL;
    if (given->kind != LOGGED_MEMORY)
        return "is not a buffer or image that OpenCL made: it may belong to OpenGL, or be released";
    if (memory->is_released)
        return "was released before the launch";
    if (memory->type != types[argument->kind])
        return "got another kind of buffer or image than the kernel takes";
    return !argument_is_image(argument->kind) ||
                   image_format_type(pool, (struct image_format){memory->order, memory->channel},
                                     &pixel)
               ? NULL
               : "has a pixel format that experiments lack";
}

/* Numbers, if they give back the same bits; or else the bytes. Padding is not part of a value. */
static const char *value_text(struct pool *pool, const struct type *type,
                              const struct host_argument *given)
{
    unsigned char *bytes = pool_alloc(pool, type->size, 1);
    memcpy(bytes, given->value, MIN(given->size, type->size));
    unsigned char *again = pool_copy(pool, bytes, type->size, 1);
    struct strings values = {0};
    bool is_read = !type->hides_bytes;
    for (size_t i = 0; i < type->component_count; i++) {
        struct label text = scalar_text(type->components[i].scalar, type_load(type, bytes, 0, i));
        struct number value = {0};
        struct expr_error error;
        strings_add(pool, &values,
                    pool_text(pool, str_equal(text.text, "-0") ? "-0.0" : text.text));
        is_read &= expr_value(values.items[i], &(struct expr_scope){0}, &value, &error) &&
                   scalar_holds(type->components[i].scalar, value);
        type_store(type, again, 0, i, value);
    }
    if (is_read && memcmp(bytes, again, type->size) == 0)
        return strings_join(pool, &values, ", ");
    struct strbuf out = {0};
    strbuf_add(&out, "bytes:");
    for (size_t i = 0; i < type->size; i++)
        strbuf_format(&out, " %02x", bytes[i]);
    return strbuf_finish(&out, pool);
}

static const char *sampler_text(struct pool *pool, const struct logged_sampler *modes)
{
    static const char *const addressing[] = {"none", "clamp-to-edge", "clamp", "repeat",
                                             "mirrored-repeat"};
    return pool_format(pool, "%s, %s, %s", modes->filter == CL_FILTER_LINEAR ? "linear" : "nearest",
                       addressing[(modes->addressing - CL_ADDRESS_NONE) % COUNT_OF(addressing)],
                       modes->normalized ? "normalized" : "unnormalized");
}

static const char *sizes_text(struct pool *pool, const uint64_t *sizes, unsigned rank)
{
    return shape_setting(pool, &(struct shape){rank, {sizes[0], sizes[1], sizes[2]}});
}

static bool shares_memory(const struct host_argument *a, const struct host_argument *b)
{
    const struct logged_memory *x = &a->memory;
    const struct logged_memory *y = &b->memory;
    return a->kind == LOGGED_MEMORY && b->kind == LOGGED_MEMORY && x->root == y->root &&
           x->offset < y->offset + y->size && y->offset < x->offset + x->size;
}

static const char *find_owners(struct describer *describer)
{
    const struct host_argument *given = describer->launch->arguments;
    size_t count = describer->launch->argument_count;
    size_t *owners = describer->owners = pool_alloc(describer->pool, count, sizeof *owners);
    for (size_t i = 0; i < count; i++)
        owners[i] = i;
    for (size_t i = 0; i < count * count; i++) {
        size_t a = i / count;
        size_t b = i % count;
        if (!shares_memory(&given[a], &given[b]))
            continue;
        if (given[a].memory.id != given[b].memory.id &&
            given[a].memory.type != CL_MEM_OBJECT_BUFFER)
            return pool_format(describer->pool, "its image '%s' shares its memory with '%s'",
                               describer->kernel->arguments[a].name,
                               describer->kernel->arguments[b].name);
        size_t first = MIN(owners[a], owners[b]);
        size_t later = MAX(owners[a], owners[b]);
        for (size_t k = 0; first != later && k < count; k++)
            owners[k] = owners[k] == later ? first : owners[k];
    }
    return NULL;
}

/* The file with the latest known contents before the launch; or NULL. */
static const char *contents_before(const struct describer *describer, size_t argument)
{
    const struct host_log *log = describer->log;
    if (describer->launch->logged.has_before)
        return host_log_data(describer->pool, log, describer->launch, argument, false);
    uint64_t id = describer->launch->arguments[argument].memory.id;
    for (size_t at = (size_t)(describer->launch - log->launches); at > 0; at--) {
        const struct host_launch *earlier = &log->launches[at - 1];
        for (size_t i = 0; earlier->logged.has_after && i < earlier->argument_count; i++) {
            if (earlier->arguments[i].kind == LOGGED_MEMORY &&
                earlier->arguments[i].memory.id == id)
                return host_log_data(describer->pool, log, earlier, i, true);
        }
    }
    return NULL;
}

/* The memory of the arguments that have one owner. */
struct shared_memory {
    size_t owner, start, size;
    size_t element_size;
    bool is_written;
};

static const char *store_data(struct describer *describer, const struct shared_memory *shared,
                              const char *key)
{
    struct pool *pool = describer->pool;
    const struct host_launch *launch = describer->launch;
    struct data_piece *pieces = NULL;
    size_t count = 0;
    for (size_t i = 0; i < launch->argument_count; i++) {
        if (describer->owners[i] != shared->owner)
            continue;
        const struct logged_memory *memory = &launch->arguments[i].memory;
        const char *path = str_equal(key, "file")
                               ? contents_before(describer, i)
                               : host_log_data(pool, describer->log, launch, i, true);
        if (path && !(count && str_equal(path, pieces[0].path)))
            *POOL_APPEND(pool, pieces, count) =
                (struct data_piece){path, memory->offset - shared->start, memory->size};
    }
    const char *name;
    const char *failure =
        count ? data_store_add(pool, describer->folder, pieces, count, shared->size, &name) : NULL;
    if (count && !failure)
        experiment_set(describer->experiment,
                       BUFFER_KEY(describer->kernel->arguments[shared->owner].name, key), name);
    return failure ? pool_format(pool, "its data could not be saved: %s", failure) : NULL;
}

static struct shared_memory measure(const struct describer *describer, size_t owner)
{
    struct shared_memory shared = {owner, SIZE_MAX};
    size_t end = 0;
    size_t sharers = 0;
    for (size_t i = 0; i < describer->launch->argument_count; i++) {
        const struct logged_memory *memory = &describer->launch->arguments[i].memory;
        const struct argument *argument = &describer->kernel->arguments[i];
        if (describer->owners[i] != owner)
            continue;
        sharers++;
        shared.start = MIN(shared.start, memory->offset);
        end = MAX(end, memory->offset + memory->size);
        shared.is_written |= !argument->read_only;
        if (!shared.element_size && argument->type.component_count &&
            !argument_is_image(argument->kind))
            shared.element_size = argument->type.size;
    }
    shared.element_size = MAX(shared.element_size, 1);
    shared.size = end - shared.start;
    /* An incomplete last element is left out, since an access to it is out of bounds. But another
     * argument may reach those bytes with a smaller type. */
    shared.size = sharers > 1 || shared.size < shared.element_size
                      ? size_round_up(shared.size, shared.element_size)
                      : shared.size - shared.size % shared.element_size;
    return shared;
}

static const char *describe_memory(struct describer *describer, size_t index)
{
    struct pool *pool = describer->pool;
    struct experiment *experiment = describer->experiment;
    const struct argument *argument = &describer->kernel->arguments[index];
    const struct logged_memory *memory = &describer->launch->arguments[index].memory;
    struct shared_memory shared = measure(describer, describer->owners[index]);
    const char *name = describer->kernel->arguments[shared.owner].name;
    if (memory->offset > shared.start || memory->size + shared.element_size <= shared.size)
        experiment_set(experiment,
                       STEP_KEY(describer->step, pool_format(pool, "region.%s", argument->name)),
                       pool_format(pool, "%" PRIu64 ", %" PRIu64, memory->offset - shared.start,
                                   memory->size));
    if (shared.owner != index) {
        experiment_set(experiment,
                       STEP_KEY(describer->step, pool_format(pool, "arg.%s", argument->name)),
                       name);
        return NULL;
    }
    if (argument->kind == ARGUMENT_IMAGE2D)
        experiment_set(experiment, BUFFER_KEY(name, "view"), "image");
    if (argument_is_image(argument->kind)) {
        experiment_set(
            experiment, BUFFER_KEY(name, "shape"),
            sizes_text(pool, memory->extent, argument->kind == ARGUMENT_IMAGE3D ? 3 : 2));
        experiment_set(experiment, BUFFER_KEY(name, "pixels"),
                       pool_format(pool, "%s, %s", image_order_name(pool, memory->order),
                                   image_channel_name(pool, memory->channel)));
    } else {
        experiment_set(experiment, BUFFER_KEY(name, "count"),
                       pool_format(pool, "%zu", shared.size / shared.element_size));
    }
    const char *failure = store_data(describer, &shared, "file");
    return failure || !shared.is_written || !describer->launch->logged.has_after
               ? failure
               : store_data(describer, &shared, "reference");
}

static const char *describe_argument(struct describer *describer, size_t index)
{
    struct pool *pool = describer->pool;
    const struct argument *argument = &describer->kernel->arguments[index];
    const struct host_argument *given = &describer->launch->arguments[index];
    size_t element = argument->type.component_count ? argument->type.size : 1;
    if (argument->kind == ARGUMENT_VALUE)
        experiment_set(describer->experiment, PARAM_KEY(argument->name),
                       value_text(pool, &argument->type, given));
    else if (argument->kind == ARGUMENT_SAMPLER)
        experiment_set(describer->experiment, PARAM_KEY(argument->name),
                       sampler_text(pool, &given->sampler));
    else if (argument->kind == ARGUMENT_LOCAL)
        experiment_set(describer->experiment, BUFFER_KEY(argument->name, "count"),
                       pool_format(pool, "%zu", MAX(given->size / element, 1)));
    else if (is_null(given))
        experiment_set(describer->experiment, BUFFER_KEY(argument->name, "count"), "0");
    else
        return describe_memory(describer, index);
    return NULL;
}

const char *kept_launch_describe(struct pool *pool, const struct host_log *log,
                                 const struct host_launch *launch, const struct kernel *kernel,
                                 const char *folder, struct experiment *experiment)
{
    struct describer describer = {pool,      log, launch, kernel, folder, launch->kernel->name,
                                  experiment};
    const struct logged_launch *logged = &launch->logged;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const char *why = obstacle(pool, &kernel->arguments[i], &launch->arguments[i]);
        if (why)
            return pool_format(pool, "its argument '%s' %s", kernel->arguments[i].name, why);
    }
    for (unsigned axis = 0; axis < MAX(logged->rank, 1); axis++) {
        if (!logged->global[axis])
            return "it has no work-items";
    }
    experiment_set(experiment, STEP_KEY(describer.step, "global"),
                   sizes_text(pool, logged->global, logged->rank));
    experiment_set(experiment, STEP_KEY(describer.step, "local"),
                   logged->has_local ? sizes_text(pool, logged->local, logged->rank) : "auto");
    if (logged->offset[0] || logged->offset[1] || logged->offset[2])
        experiment_set(experiment, STEP_KEY(describer.step, "offset"),
                       sizes_text(pool, logged->offset, logged->rank));
    const char *failure = find_owners(&describer);
    for (size_t i = 0; !failure && i < kernel->argument_count; i++)
        failure = describe_argument(&describer, i);
    return failure;
}
