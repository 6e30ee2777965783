#include "core/resolve/launch_check.h"

#include <inttypes.h>
#include <string.h>

/* NVIDIA reports a padded byte more than a kernel declares, and still runs one that is full. */
enum { DRIVERS_OWN_LOCAL_BYTES = 128 };

static size_t group_limit(const struct device *device, const struct kernel *kernel)
{
    size_t limit = (size_t)device_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    return MAX(kernel->group_limit ? MIN(limit, kernel->group_limit) : limit, 1);
}

static size_t axis_limit(const struct device *device, unsigned axis)
{
    return MAX((size_t)device_item(device, CL_DEVICE_MAX_WORK_ITEM_SIZES, axis), 1);
}

struct shape launch_fit_local(const struct device *device, const struct kernel *kernel,
                              const struct shape *global, const struct shape *request)
{
    struct shape local = {global->rank, {1, 1, 1}};
    size_t limit = group_limit(device, kernel);
    for (unsigned axis = 0; axis < local.rank; axis++)
        local.extent[axis] =
            MAX(MIN(request->extent[axis], MIN(limit, axis_limit(device, axis))), 1);
    while (shape_count(&local) > limit) {
        unsigned longest = 0;
        for (unsigned axis = 1; axis < local.rank; axis++)
            longest = local.extent[axis] >= local.extent[longest] ? axis : longest;
        local.extent[longest] /= 2;
    }
    for (unsigned axis = 0; axis < local.rank; axis++) {
        while (local.extent[axis] > 1 && global->extent[axis] % local.extent[axis])
            local.extent[axis]--;
    }
    return local;
}

static bool check_required_group(struct findings *findings, const struct step_facts *facts)
{
    const size_t *required = facts->kernel->required_group;
    const struct shape *local = &facts->step->range.local;
    if (!required[0] || memcmp(local->extent, required, sizeof local->extent) == 0)
        return true;
    unsigned rank = MAX(kernel_required_rank(facts->kernel), facts->step->range.global.rank);
    struct shape wanted = {rank, {required[0], required[1], required[2]}};
    findings_add(findings, "launch-required-local-size", SEVERITY_ERROR, facts->at_local,
                 "the kernel requires local size %s by reqd_work_group_size, not %s "
                 "(CL_INVALID_WORK_GROUP_SIZE)",
                 shape_text(&wanted).text, local->rank ? shape_text(local).text : "auto");
    findings_fix(findings, "use local %s in a %u-D range", shape_text(&wanted).text, rank);
    return false;
}

static bool check_group_size(struct findings *findings, const struct device *device,
                             const struct step_facts *facts, const char *fitting)
{
    const struct shape *local = &facts->step->range.local;
    uint64_t limit = device_number(device, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    size_t kernel_limit = group_limit(device, facts->kernel);
    unsigned axis = 0;
    while (axis < local->rank && local->extent[axis] <= axis_limit(device, axis))
        axis++;
    if (shape_count(local) > limit)
        findings_add(findings, "launch-group-too-large", SEVERITY_ERROR, facts->at_local,
                     "local size %s makes groups of %zu work-items, and this device allows %" PRIu64
                     " (CL_INVALID_WORK_GROUP_SIZE)",
                     shape_text(local).text, shape_count(local), limit);
    else if (axis < local->rank)
        findings_add(findings, "launch-local-size-too-large", SEVERITY_ERROR, facts->at_local,
                     "local size %s is too large in dimension %u, where this device allows %zu "
                     "(CL_INVALID_WORK_ITEM_SIZE)",
                     shape_text(local).text, axis, axis_limit(device, axis));
    else if (shape_count(local) > kernel_limit) /* NVIDIA launches more than it promises */
        findings_add(
            findings, "launch-group-above-kernel-limit",
            facts->step->local_guessed ? SEVERITY_NOTE : SEVERITY_WARNING, facts->at_local,
            "the driver promises only groups of %zu work-items for this kernel, and may refuse %zu",
            kernel_limit, shape_count(local));
    else
        return true;
    findings_fix(findings, "use local %s", fitting);
    return findings_last(findings)->severity != SEVERITY_ERROR;
}

static void check_local(struct findings *findings, const struct device *device, bool allows_uneven,
                        const struct step_facts *facts)
{
    const struct shape *global = &facts->step->range.global;
    const struct shape *local = &facts->step->range.local;
    struct shape fitting = launch_fit_local(device, facts->kernel, global, local);
    if (local->rank && local->rank != global->rank) {
        findings_add(findings, "launch-dimensions-differ", SEVERITY_ERROR, facts->at_local,
                     "local size %s is %u-D, but global size %s is %u-D", shape_text(local).text,
                     local->rank, shape_text(global).text, global->rank);
        findings_fix(findings, "use local %s", shape_text(&fitting).text);
        return;
    }
    if (!check_required_group(findings, facts) || !local->rank ||
        !check_group_size(findings, device, facts, shape_text(&fitting).text))
        return;
    struct shape rounded = *global;
    for (unsigned axis = 0; axis < rounded.rank; axis++)
        rounded.extent[axis] = size_round_up(rounded.extent[axis], local->extent[axis]);
    if (allows_uneven || shape_count(&rounded) == shape_count(global))
        return;
    findings_add(findings, "launch-uneven-groups", SEVERITY_ERROR, facts->at_local,
                 "global size %s is not a multiple of local size %s (CL_INVALID_WORK_GROUP_SIZE)",
                 shape_text(global).text, shape_text(local).text);
    const char *smaller = pool_format(&findings->pool, "local %s, or ", shape_text(&fitting).text);
    findings_fix(findings, "use %sglobal %s with an `if (i < n)` guard",
                 facts->kernel->required_group[0] ? "" : smaller, shape_text(&rounded).text);
}

static void check_global(struct resolver *resolver, const struct step_facts *facts)
{
    struct findings *findings = resolver->findings;
    const struct ndrange *range = &facts->step->range;
    const struct shape *global = &range->global;
    uint64_t address_bits = device_number(resolver->input->device, CL_DEVICE_ADDRESS_BITS);
    size_t largest = address_bits == 32 ? UINT32_MAX : SIZE_MAX - 1;
    bool countable = shape_count(global) < SIZE_MAX;
    bool has_offset = ndrange_has_offset(range);
    for (unsigned axis = 0; axis < global->rank; axis++)
        countable &= size_add(global->extent[axis], range->offset[axis]) <= largest;
    if (!countable) {
        findings_add(findings, "launch-global-size-too-large", SEVERITY_ERROR, facts->at_global,
                     "global size %s%s is more than this device can count (%s)",
                     shape_text(global).text, has_offset ? " with its offset" : "",
                     has_offset ? "CL_INVALID_GLOBAL_OFFSET" : "CL_INVALID_GLOBAL_WORK_SIZE");
        findings_fix(findings, "stay below %s", units_count(largest).text);
    }
    struct shape used = *global; /* with the dimensions that the kernel asks for */
    used.rank = facts->usage.dimensions;
    if (used.rank > global->rank) {
        struct place place = source_place(resolver->input->source, facts->usage.dimension_line, 0);
        place.field = facts->at_global.field;
        for (unsigned axis = global->rank; axis < used.rank; axis++)
            used.extent[axis] = resolver->problem.axis[axis];
        findings_add(findings, "launch-dimension-missing", SEVERITY_WARNING, place,
                     "the kernel uses dimension %u, but the range is %u-D, so that id is always 0",
                     used.rank - 1, global->rank);
        findings_fix(findings, "give the global size %u dimensions, such as %s", used.rank,
                     shape_text(&used).text);
    } else if (used.rank && !facts->usage.asks_any_axis &&
               shape_count(&used) != shape_count(global)) {
        findings_add(
            findings, "launch-dimension-unused", SEVERITY_WARNING, facts->at_global,
            "the range is %u-D, but the kernel never asks for dimension %u, so %zu work-items "
            "do the same work each time",
            global->rank, used.rank, shape_count(global) / shape_count(&used));
        findings_fix(findings, "use a %u-D range, or get_global_id(%u) in the kernel", used.rank,
                     used.rank);
    }
}

static void check_local_memory(struct resolver *resolver, const struct step_facts *facts,
                               struct place place)
{
    uint64_t limit = device_number(resolver->input->device, CL_DEVICE_LOCAL_MEM_SIZE);
    size_t needed = (size_t)facts->kernel->local_bytes;
    const struct plan_buffer *largest = NULL;
    for (size_t i = 0; i < facts->step->binding_count; i++) {
        if (facts->step->bindings[i].kind != ARGUMENT_LOCAL)
            continue;
        const struct plan_buffer *buffer =
            &resolver->plan->buffers[facts->step->bindings[i].buffer];
        needed = size_add(needed, plan_buffer_bytes(buffer));
        if (!largest || plan_buffer_bytes(buffer) > plan_buffer_bytes(largest))
            largest = buffer;
    }
    bool driver_decides = !largest && resolver->input->device->type == DEVICE_GPU;
    if (needed <= limit + (driver_decides ? DRIVERS_OWN_LOCAL_BYTES : 0))
        return;
    size_t others = largest ? needed - plan_buffer_bytes(largest) : needed;
    bool can_shrink = largest && others + largest->type.size <= limit;
    findings_add(
        resolver->findings, "launch-local-memory-too-large", SEVERITY_ERROR,
        can_shrink ? resolver_place(resolver, buffer_size_key(resolver->experiment, largest->name))
                   : place,
        "the kernel needs %s bytes of local memory, and this device has %s (CL_OUT_OF_RESOURCES)",
        units_count(needed).text, units_count(limit).text);
    if (can_shrink)
        findings_fix(resolver->findings, "give '%s' at most %" PRIu64 " elements", largest->name,
                     (limit - others) / largest->type.size);
    else
        findings_fix(resolver->findings, LOCAL_MEMORY_FIX);
}

static void check_arguments(struct findings *findings, const struct device *device,
                            const struct kernel *kernel, struct place place)
{
    uint64_t constants = 0;
    for (size_t i = 0; i < kernel->argument_count; i++) {
        const struct argument *argument = &kernel->arguments[i];
        constants += argument->kind == ARGUMENT_CONSTANT;
        if (argument->kind == ARGUMENT_UNSUPPORTED)
            findings_add(findings, "launch-unsupported-argument", SEVERITY_ERROR, place,
                         "the argument '%s' is of type %s%s, which clexplore does not support",
                         argument->name, argument->declared,
                         str_equal(argument->declared, "queue_t") ? ", a device queue" : "");
    }
    uint64_t limit = device_number(device, CL_DEVICE_MAX_CONSTANT_ARGS);
    if (constants > limit) {
        findings_add(findings, "launch-too-many-constant-arguments", SEVERITY_WARNING, place,
                     "the kernel has %" PRIu64
                     " __constant arguments, and this device promises only %" PRIu64,
                     constants, limit);
        findings_fix(findings, "declare some of them `__global const`");
    }
}

static void check_image(struct resolver *resolver, const struct plan_buffer *buffer,
                        struct place place)
{
    static const uint32_t limits[2][3] = {
        {CL_DEVICE_IMAGE2D_MAX_WIDTH, CL_DEVICE_IMAGE2D_MAX_HEIGHT},
        {CL_DEVICE_IMAGE3D_MAX_WIDTH, CL_DEVICE_IMAGE3D_MAX_HEIGHT, CL_DEVICE_IMAGE3D_MAX_DEPTH}};
    struct findings *findings = resolver->findings;
    const struct device *device = resolver->input->device;
    struct shape largest = buffer->shape;
    bool fits = true;
    for (unsigned axis = 0; axis < MIN(largest.rank, 3); axis++) {
        largest.extent[axis] =
            (size_t)device_number(device, limits[buffer->kind == ARGUMENT_IMAGE3D][axis]);
        fits &= buffer->shape.extent[axis] <= largest.extent[axis];
    }
    if (!device_has(device, FEATURE_IMAGES)) {
        findings_add(findings, "launch-no-image-support", SEVERITY_ERROR, place,
                     "'%s' is an image, and this device does not support images", buffer->name);
        findings_suggest(findings, devices_offering(&resolver->scratch, resolver->input->devices,
                                                    FEATURE_IMAGES));
    } else if (!fits) {
        findings_add(findings, "launch-image-too-large", SEVERITY_ERROR, place,
                     "the image '%s' is %s, too large for this device (CL_INVALID_IMAGE_SIZE)",
                     buffer->name, shape_text(&buffer->shape).text);
        findings_fix(findings, "stay within %s", shape_text(&largest).text);
    }
}

static void check_buffer(struct resolver *resolver, const struct plan_buffer *buffer)
{
    struct place place =
        resolver_place(resolver, buffer_size_key(resolver->experiment, buffer->name));
    place.buffer = buffer->name;
    bool constant = buffer->kind == ARGUMENT_CONSTANT;
    uint32_t query = constant ? CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE : CL_DEVICE_MAX_MEM_ALLOC_SIZE;
    uint64_t limit = device_number(resolver->input->device, query);
    size_t bytes = plan_buffer_bytes(buffer);
    if (argument_is_image(buffer->kind))
        check_image(resolver, buffer, place);
    if (bytes <= limit)
        return;
    findings_add(resolver->findings,
                 constant ? "launch-constant-buffer-too-large" : "launch-buffer-too-large",
                 SEVERITY_ERROR, place, "'%s' needs %s%s, and this device's largest %s is %s (%s)",
                 buffer->name, bytes == SIZE_MAX ? "more than " : "", units_bytes(bytes).text,
                 constant ? "__constant buffer" : "buffer", units_bytes(limit).text,
                 constant ? "CL_OUT_OF_RESOURCES" : "CL_INVALID_BUFFER_SIZE");
    findings_fix(resolver->findings, "use at most %" PRIu64 " elements%s",
                 limit / buffer->type.size, constant ? ", or declare it `__global const`" : "");
}

static void check_total_memory(struct resolver *resolver)
{
    const struct plan *plan = resolver->plan;
    const struct device *device = resolver->input->device;
    const struct plan_buffer *largest = NULL;
    size_t on_device = 0;
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        if (plan_buffer_on_device(buffer))
            on_device = size_add(on_device, plan_buffer_bytes(buffer));
        if (plan_buffer_has_contents(buffer) &&
            (!largest || plan_buffer_bytes(buffer) > plan_buffer_bytes(largest)))
            largest = buffer;
    }
    bool shares_memory =
        device->type != DEVICE_GPU || device_number(device, CL_DEVICE_HOST_UNIFIED_MEMORY);
    size_t needed = on_device;
    uint64_t limit = device_number(device, CL_DEVICE_GLOBAL_MEM_SIZE);
    const char *id = "launch-not-enough-device-memory";
    const char *whose = "this device has";
    if (needed <= limit) {
        needed = size_add(plan->memory_size, shares_memory ? on_device : 0);
        limit = resolver->input->host_memory;
        id = "launch-not-enough-host-memory";
        whose = "with their copies from before and after the run, and this machine has only";
    }
    if (!largest || !limit || needed <= limit)
        return;
    findings_add(resolver->findings, id, SEVERITY_ERROR,
                 resolver_place(resolver, buffer_size_key(resolver->experiment, largest->name)),
                 "the buffers need %s of memory%s %s %s free", units_bytes(needed).text,
                 needed == on_device ? ", and" : "", whose, units_bytes(limit).text);
    findings_fix(resolver->findings,
                 "use at most %.0f elements for '%s', and make the others smaller too",
                 (double)largest->count * 0.95 * (double)limit / (double)needed, largest->name);
}

void launch_check_range(struct resolver *resolver, const struct step_facts *facts)
{
    const struct resolve_input *input = resolver->input;
    check_global(resolver, facts);
    check_local(resolver->findings, input->device, input->program->allows_uneven_groups, facts);
}

void launch_check(struct resolver *resolver)
{
    const struct resolve_input *input = resolver->input;
    const struct plan *plan = resolver->plan;
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct step_facts *facts = &resolver->steps[i];
        const struct function *function = outline_function(input->outline, facts->kernel->name);
        struct place at_kernel = source_place(input->source, function ? function->line : 0, 0);
        check_arguments(resolver->findings, input->device, facts->kernel, at_kernel);
        if (!plan_step_range_varies(facts->step))
            launch_check_range(resolver, facts);
        check_local_memory(resolver, facts, at_kernel);
    }
    /* Guessed sizes follow those that are set, so one of those that is too large explains all. */
    for (int guessed = 0; guessed <= 1; guessed++) {
        for (size_t i = 0; i < plan->buffer_count; i++) {
            if (plan_buffer_on_device(&plan->buffers[i]) &&
                plan->buffers[i].size_guessed == guessed &&
                !(guessed && findings_first_error(resolver->findings)))
                check_buffer(resolver, &plan->buffers[i]);
        }
    }
    if (!findings_first_error(resolver->findings))
        check_total_memory(resolver);
}
