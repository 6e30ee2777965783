#include "core/opencl/program.h"

#include "core/opencl/source.h"

const char *kernel_shown_name(const char *name)
{
    return str_equal(name, MAIN_STAND_IN) ? "main" : name;
}

const struct kernel *program_kernel(const struct program *program, const char *shown_name)
{
    for (size_t i = 0; i < program->kernel_count; i++) {
        if (str_equal(kernel_shown_name(program->kernels[i].name), shown_name))
            return &program->kernels[i];
    }
    return NULL;
}

struct strings program_kernel_names(struct pool *pool, const struct program *program)
{
    struct strings names = {0};
    for (size_t i = 0; i < program->kernel_count; i++)
        strings_add(pool, &names, kernel_shown_name(program->kernels[i].name));
    return names;
}

const char *kernel_limits_text(struct pool *pool, const struct kernel *kernel)
{
    return pool_format(
        pool, "groups up to %zu, best in multiples of %zu; local %s%s", kernel->group_limit,
        kernel->preferred_multiple, units_bytes(kernel->local_bytes).text,
        kernel->private_is_constant
            ? ""
            : label_format(", private %s", units_bytes(kernel->private_bytes).text).text);
}

unsigned kernel_required_rank(const struct kernel *kernel)
{
    return kernel->required_group[2] > 1 ? 3 : 1U + (kernel->required_group[1] > 1);
}

void program_free(struct program *program)
{
    calls_free(&program->calls);
    pool_free(&program->pool);
    *program = (struct program){0};
}
