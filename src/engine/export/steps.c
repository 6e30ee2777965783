/* A step as a C function that sets its kernel's arguments and launches it. */
#include "engine/export/export_parts.h"

/* In the order of their values. */
static const char *const addressing_names[] = {"NONE", "CLAMP_TO_EDGE", "CLAMP", "REPEAT",
                                               "MIRRORED_REPEAT"};

/* Each of these prepares an argument, and returns the size and pointer for clSetKernelArg. */

static const char *prepare_sampler(struct exporter *exporter, const struct binding *binding,
                                   bool is_in_loop)
{
    struct pool *pool = exporter->pool;
    const struct sampler *modes = binding->bytes;
    const char *stem = c_stem(pool, &exporter->taken_samplers, binding->argument);
    template_add(&exporter->values, "sampler", stem);
    c_comment(
        &exporter->steps, 4,
        "A sampler tells how to read an image: whether coordinates run from 0 to 1, what lies "
        "beyond the edges, and whether neighbours are blended.");
    const char *indent = is_in_loop ? "        " : "    ";
    if (is_in_loop)
        c_lines(&exporter->steps, "    if (!sampler_%s) {", stem);
    c_lines(&exporter->steps,
            "%ssampler_%s = clCreateSampler(context, %s, CL_ADDRESS_%s, %s, &status);\n"
            "%scheck(status, \"clCreateSampler for %s\");%s",
            indent, stem, modes->normalized ? "CL_TRUE" : "CL_FALSE",
            addressing_names[modes->addressing - CL_ADDRESS_NONE],
            modes->filter == CL_FILTER_LINEAR ? "CL_FILTER_LINEAR" : "CL_FILTER_NEAREST", indent,
            stem, is_in_loop ? "\n    }" : "");
    return pool_format(pool, "sizeof(cl_sampler), &sampler_%s", stem);
}

/* A value that follows a loop's variable. */
static void compute_value(struct exporter *exporter, const struct binding *binding,
                          const struct expr *const *formulas, const struct host_type *host,
                          const char *stem)
{
    struct pool *pool = exporter->pool;
    const struct type *type = host->type;
    bool is_scalar = !type->is_struct && type->component_count == 1;
    if (!is_scalar)
        c_lines(&exporter->steps, "    %s arg_%s;\n    memset(&arg_%s, 0, sizeof arg_%s);",
                host->name, stem, stem, stem);
    for (size_t i = 0; i < type->component_count; i++) {
        enum scalar scalar = type->components[i].scalar;
        const char *member = export_member(pool, host, i);
        const char *value = export_formula(exporter, formulas[binding->formulas.count == 1 ? 0 : i],
                                           pool_format(pool, "cl_%s", scalars[scalar].name));
        if (scalar == SCALAR_HALF || !member)
            exporter->obstacle =
                member ? "gives an argument of type half" : "gives a member of a union";
        else if (is_scalar)
            c_lines(&exporter->steps, "    const %s arg_%s = %s;", host->name, stem, value);
        else
            c_lines(&exporter->steps, "    arg_%s%s = %s;", stem, member, value);
    }
}

static const char *prepare_value(struct exporter *exporter, size_t step, size_t index,
                                 const char *stem)
{
    const struct kernel *kernel =
        program_kernel(exporter->program, kernel_shown_name(exporter->plan->steps[step].kernel));
    struct host_type type = export_type(exporter, &kernel->arguments[index].type);
    const struct binding *binding = &exporter->plan->steps[step].bindings[index];
    if (binding->formulas.count)
        compute_value(exporter, binding, exporter->walk.steps[step].arguments[index], &type, stem);
    else
        c_lines(&exporter->steps, "    const %s arg_%s = %s;", type.name, stem,
                export_argument(exporter, step, index, &type));
    return pool_format(exporter->pool, "sizeof arg_%s, &arg_%s", stem, stem);
}

static const char *prepare_buffer(struct exporter *exporter, const struct binding *binding)
{
    const struct host_buffer *buffer = &exporter->buffers[binding->buffer];
    if (binding->kind == ARGUMENT_LOCAL) {
        c_comment(&exporter->steps, 4,
                  "__local memory has only a size: each work-group gets its own, uninitialized.");
        return pool_format(exporter->pool, "BYTES_%s, NULL", buffer->upper);
    }
    if (!buffer->plan->count) {
        c_comment(&exporter->steps, 4, "The kernel gets a NULL pointer for %s.", binding->argument);
        return "sizeof(cl_mem), NULL";
    }
    if (!binding->region[1])
        return pool_format(exporter->pool, "sizeof(cl_mem), &device_%s", buffer->stem);
    const char *stem = c_stem(exporter->pool, &exporter->taken_parts, binding->argument);
    template_add(&exporter->values, "part", stem);
    c_comment(&exporter->steps, 4,
              "A sub-buffer is a part of a buffer: an origin and a size, in bytes.");
    c_lines(&exporter->steps,
            "    if (part_%s)\n"
            "        check(clReleaseMemObject(part_%s), \"clReleaseMemObject\");\n"
            "    part_%s = clCreateSubBuffer(device_%s, 0, CL_BUFFER_CREATE_TYPE_REGION,\n"
            "        &(cl_buffer_region){%zu, %zu}, &status);\n"
            "    check(status, \"clCreateSubBuffer for %s\");",
            stem, stem, stem, buffer->stem, binding->region[0], binding->region[1], stem);
    return pool_format(exporter->pool, "sizeof(cl_mem), &part_%s", stem);
}

static void set_arguments(struct exporter *exporter, size_t step_index, const char *kernel)
{
    const struct plan_step *step = &exporter->plan->steps[step_index];
    struct strings taken = {0};
    for (size_t i = 0; i < step->binding_count; i++) {
        const struct binding *binding = &step->bindings[i];
        const char *stem = c_stem(exporter->pool, &taken, binding->argument);
        const char *value;
        if (binding->kind == ARGUMENT_SAMPLER)
            value = prepare_sampler(exporter, binding, step->loop);
        else if (binding->kind == ARGUMENT_VALUE)
            value = prepare_value(exporter, step_index, i, stem);
        else
            value = prepare_buffer(exporter, binding);
        c_lines(&exporter->steps,
                "    status = clSetKernelArg(kernel_%s, %zu, %s);\n"
                "    check(status, \"clSetKernelArg for %s\");",
                kernel, i, value, stem);
    }
}

static void declare_sizes(struct exporter *exporter, const struct plan_step *step, const char *key,
                          const size_t *extent, const struct expr *const *formulas,
                          const char *meaning)
{
    struct strings sizes = {0};
    for (unsigned axis = 0; axis < step->range.global.rank; axis++)
        strings_add(exporter->pool, &sizes,
                    formulas[axis]
                        ? export_formula(exporter, formulas[axis], "size_t")
                        : export_size(exporter, STEP_KEY(step->section, key), axis, extent[axis]));
    c_comment(&exporter->steps, 4, "%s", meaning);
    c_lines(&exporter->steps, "    const size_t %s[%zu] = {%s};", key, sizes.count,
            strings_join(exporter->pool, &sizes, ", "));
}

void export_step(struct exporter *exporter, size_t index)
{
    const struct plan_step *step = &exporter->plan->steps[index];
    const struct ndrange *range = &step->range;
    const struct compiled_step *compiled = &exporter->walk.steps[index];
    bool has_offset = ndrange_has_offset(range) || step->formulas.offset.count;
    const char *stem = exporter->step_stems.items[index];
    const char *kernel =
        exporter->kernel_stems.items[strings_find(&exporter->kernels, step->kernel)];
    struct strbuf *out = &exporter->steps;
    template_add(&exporter->values, "awaits", step->loop ? "" : "yes");
    c_comment(out, 0, "Sets the arguments of the kernel %s, and runs it once for each work-item.",
              kernel_shown_name(step->kernel));
    c_lines(out, "static void run_%s(void)\n{\n    cl_int status;", stem);
    set_arguments(exporter, index, kernel);
    strbuf_add(out, "\n");
    declare_sizes(exporter, step, "global", range->global.extent, compiled->global,
                  range->local.rank
                      ? "How many work-items there are in all."
                      : "How many work-items there are. With NULL for the local size, "
                        "the driver chooses the work-groups.");
    bool is_even = true;
    for (unsigned axis = 0; axis < range->local.rank; axis++)
        is_even &= range->global.extent[axis] % range->local.extent[axis] == 0;
    if (range->local.rank)
        declare_sizes(
            exporter, step, "local", range->local.extent, compiled->local,
            is_even ? "How many work-items are in a work-group. It must divide the global size."
                    : "How many work-items are in a full work-group. The last groups are smaller, "
                      "which needs OpenCL C 2.0.");
    if (has_offset)
        declare_sizes(exporter, step, "offset", range->offset, compiled->offset,
                      "Where get_global_id starts.");
    c_lines(out,
            "%s    status = clEnqueueNDRangeKernel(queue, kernel_%s, %u, %s, global, %s, 0, NULL, "
            "%s);\n"
            "    check(status, \"clEnqueueNDRangeKernel for %s\");\n%s}\n",
            step->loop ? "" : "    cl_event event;\n", kernel, range->global.rank,
            has_offset ? "offset" : "NULL", range->local.rank ? "local" : "NULL",
            step->loop ? "NULL" : "&event", stem, step->loop ? "" : "    await_event(event);\n");
}
