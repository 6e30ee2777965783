#include "worker/worker_state.h"

#include <string.h>

enum { LONGEST_NAME = 1024, QUALIFIED_AS_PIPE = 1 << 3 };

/* PoCL's headers rename every built-in function by macro, and with it a kernel or an argument that
 * is called `step`, `length` or `dot`. */
static const char *as_written(const char *name)
{
    return str_starts(name, POCL_PREFIX) ? name + strlen(POCL_PREFIX) : name;
}

static const char *argument_text(struct worker_state *worker, cl_kernel kernel, cl_uint index,
                                 cl_kernel_arg_info what)
{
    char text[LONGEST_NAME] = {0};
    OWN_CALL(worker, clGetKernelArgInfo, (kernel, index, what, sizeof text - 1, text, NULL));
    return str_trim(&worker->program.pool, text, strlen(text));
}

static enum argument_kind kind_of(const char *base_type, cl_kernel_arg_address_qualifier space,
                                  bool is_pointer)
{
    if (str_equal(base_type, "image2d_t"))
        return ARGUMENT_IMAGE2D;
    if (str_equal(base_type, "image3d_t"))
        return ARGUMENT_IMAGE3D;
    if (str_equal(base_type, "sampler_t"))
        return ARGUMENT_SAMPLER;
    if (!is_pointer && ((str_starts(base_type, "image") && str_ends(base_type, "_t") &&
                         char_is_digit(base_type[strlen("image")])) ||
                        str_among(base_type, "queue_t clk_event_t")))
        return ARGUMENT_UNSUPPORTED;
    if (space == CL_KERNEL_ARG_ADDRESS_GLOBAL)
        return ARGUMENT_GLOBAL;
    if (space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        return ARGUMENT_CONSTANT;
    return space == CL_KERNEL_ARG_ADDRESS_LOCAL ? ARGUMENT_LOCAL : ARGUMENT_VALUE;
}

/* `written` is the parameter in the source, or NULL. It fills in what a driver leaves out. */
static struct argument read_argument(struct worker_state *worker, cl_kernel kernel, cl_uint index,
                                     const struct outline *outline,
                                     const struct declaration *written)
{
    struct pool *pool = &worker->program.pool;
    cl_kernel_arg_address_qualifier space = 0;
    cl_kernel_arg_access_qualifier access = 0;
    cl_kernel_arg_type_qualifier qualifiers = 0;
    OWN_CALL(worker, clGetKernelArgInfo,
             (kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space, &space, NULL));
    OWN_CALL(worker, clGetKernelArgInfo,
             (kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL));
    OWN_CALL(worker, clGetKernelArgInfo,
             (kernel, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL));
    const char *name = as_written(argument_text(worker, kernel, index, CL_KERNEL_ARG_NAME));
    const char *type = argument_text(worker, kernel, index, CL_KERNEL_ARG_TYPE_NAME);
    if (!*name)
        name = written ? pool_text(pool, written->name) : pool_format(pool, "arg%u", index);
    /* A pointer to arrays is a pointer to their elements. */
    if (written && (!*type || strpbrk(type, "([")))
        type = pool_format(pool, "%s%s", written->type,
                           written->is_pointer || written->array_rank ? "*" : "");

    struct argument argument = {
        .name = name, .declared = str_trim(pool, type, strcspn(type, "*(")), .type.name = ""};
    const char *last_word = strrchr(argument.declared, ' ');
    if (last_word &&
        str_starts(last_word + 1, "image")) /* some drivers put the access qualifier first */
        argument.declared = last_word + 1;
    argument.kind =
        kind_of(outline_base_type(outline, argument.declared), space, strchr(type, '*'));
    if (qualifiers & QUALIFIED_AS_PIPE || (written && str_starts(written->type, "pipe "))) {
        argument.kind = ARGUMENT_UNSUPPORTED;
        argument.declared = "pipe";
    }
    bool is_image = argument_is_image(argument.kind);
    argument.write_only = is_image && access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    argument.read_only =
        is_image ? access == CL_KERNEL_ARG_ACCESS_READ_ONLY
                 : argument.kind == ARGUMENT_CONSTANT || qualifiers & CL_KERNEL_ARG_TYPE_CONST;
    type_from_name(pool, argument.declared, &argument.type);
    return argument;
}

struct kernel signature_read(struct worker_state *worker, cl_kernel handle,
                             const struct outline *outline)
{
    struct pool *pool = &worker->program.pool;
    char name[LONGEST_NAME] = {0};
    cl_uint count = 0;
    OWN_CALL(worker, clGetKernelInfo,
             (handle, CL_KERNEL_FUNCTION_NAME, sizeof name - 1, name, NULL));
    OWN_CALL(worker, clGetKernelInfo, (handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    struct kernel kernel = {.name = pool_text(pool, as_written(name)),
                            .arguments = pool_alloc(pool, count, sizeof *kernel.arguments),
                            .argument_count = count};
    const struct {
        cl_kernel_work_group_info what;
        void *into;
        size_t size;
    } facts[] = {
        {CL_KERNEL_WORK_GROUP_SIZE, &kernel.group_limit, sizeof kernel.group_limit},
        {CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, &kernel.preferred_multiple,
         sizeof kernel.preferred_multiple},
        {CL_KERNEL_COMPILE_WORK_GROUP_SIZE, kernel.required_group, sizeof kernel.required_group},
        {CL_KERNEL_LOCAL_MEM_SIZE, &kernel.local_bytes, sizeof kernel.local_bytes},
        {CL_KERNEL_PRIVATE_MEM_SIZE, &kernel.private_bytes, sizeof kernel.private_bytes},
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++)
        OWN_CALL(worker, clGetKernelWorkGroupInfo,
                 (handle, worker->id, facts[i].what, facts[i].size, facts[i].into, NULL));
    kernel.private_is_constant =
        worker->device->type == DEVICE_SIMULATOR ||
        (device_is_pocl(worker->device) && worker->device->type == DEVICE_CPU);
    const struct function *function = outline_function(outline, kernel.name);
    bool agrees = function && function->parameters.count == count;
    for (cl_uint i = 0; i < count; i++)
        kernel.arguments[i] = read_argument(worker, handle, i, outline,
                                            agrees ? &function->parameters.items[i] : NULL);
    padding_hide(&kernel);
    return kernel;
}
