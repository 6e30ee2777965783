/* A buffer's sizes, and its way to the device and back: the calls of worker/transfer.c, as C. */
#include "engine/export/export_parts.h"

static const struct {
    const char *flag, *there, *back;
} modes[TRANSFER_COUNT] = {
    [TRANSFER_WRITE] = {"", "a blocking write, which returns when the host's array is free again",
                        "a blocking read, which returns when the data has arrived"},
    [TRANSFER_WRITE_ASYNC] =
        {"",
         "a write that does not block. The host may do other work, but must not change its array "
         "until the event is complete",
         "a read that does not block. The data is there when the event is complete"},
    [TRANSFER_MAP] = {" | CL_MEM_ALLOC_HOST_PTR",
                      "mapping, which gives the host a pointer to its memory until the unmap",
                      "mapping it for reading"},
    [TRANSFER_USE_HOST_PTR] =
        {" | CL_MEM_USE_HOST_PTR",
         "sharing the host's array. Free that array only after the OpenCL object",
         "mapping it, which updates the host's own array. The mapped pointer points into that "
         "array, so the copy uses memmove"},
    [TRANSFER_COPY_HOST_PTR] = {" | CL_MEM_COPY_HOST_PTR", "a copy that is made as it is created",
                                "a blocking read, which returns when the data has arrived"},
};

static const char *const extent_names[] = {"WIDTH", "HEIGHT", "DEPTH"};

static void define_sizes(struct exporter *exporter, const struct host_buffer *buffer)
{
    struct pool *pool = exporter->pool;
    const struct plan_buffer *plan = buffer->plan;
    struct address key = buffer_size_key(exporter->experiment, plan->name);
    bool has_extents =
        argument_is_image(plan->kind) || (plan->shape.rank > 1 && str_equal(key.key, "shape"));
    struct strings extents = {0};
    for (unsigned axis = 0; has_extents && axis < MIN(plan->shape.rank, COUNT_OF(extent_names));
         axis++) {
        c_define(&exporter->sizes, extent_names[axis], buffer->upper,
                 export_size(exporter, key, axis, plan->shape.extent[axis]));
        strings_add(pool, &extents, pool_format(pool, "%s_%s", extent_names[axis], buffer->upper));
    }
    c_define(&exporter->sizes, "COUNT", buffer->upper,
             has_extents ? pool_format(pool, "(size_t)%s", strings_join(pool, &extents, " * "))
                         : export_size(exporter, key, 0, plan->count));
    c_define(&exporter->sizes, "BYTES", buffer->upper,
             pool_format(pool, "COUNT_%s * sizeof(%s)", buffer->upper, buffer->type.name));
}

static void check(struct strbuf *out, const char *call, const struct host_buffer *buffer)
{
    c_lines(out, "    check(status, \"%s for %s\");", call, buffer->stem);
}

static void create(struct pool *pool, struct strbuf *out, const struct host_buffer *buffer,
                   bool from_host)
{
    const struct plan_buffer *plan = buffer->plan;
    const char *host = from_host ? pool_format(pool, "host_%s", buffer->stem) : "NULL";
    const char *flags = pool_format(pool, "CL_MEM_READ_%s%s", plan->read_only ? "ONLY" : "WRITE",
                                    modes[plan->transfer].flag);
    if (!argument_is_image(plan->kind)) {
        c_lines(out, "    device_%s = clCreateBuffer(context, %s, BYTES_%s, %s, &status);",
                buffer->stem, flags, buffer->upper, host);
        check(out, "clCreateBuffer", buffer);
        return;
    }
    struct image_format format = plan_buffer_image_format(plan);
    c_lines(out,
            "    const cl_image_format format = {CL_%s, CL_%s};\n"
            "    const cl_image_desc description = {\n"
            "        .image_type = CL_MEM_OBJECT_IMAGE%uD,",
            image_order_name(pool, format.order), image_channel_name(pool, format.channel),
            plan->shape.rank);
    for (unsigned axis = 0; axis < MIN(plan->shape.rank, COUNT_OF(extent_names)); axis++)
        c_lines(out, "        .image_%s = %s_%s,", str_lower(pool, extent_names[axis]),
                extent_names[axis], buffer->upper);
    c_lines(
        out,
        "    };\n    device_%s = clCreateImage(context, %s, &format, &description, %s, &status);",
        buffer->stem, flags, host);
    check(out, "clCreateImage", buffer);
}

static void move_by_copy(struct pool *pool, struct strbuf *out, const struct host_buffer *buffer,
                         bool to_device)
{
    bool is_image = argument_is_image(buffer->plan->kind);
    bool blocks = buffer->plan->transfer != TRANSFER_WRITE_ASYNC;
    const char *call = pool_format(pool, "clEnqueue%s%s", to_device ? "Write" : "Read",
                                   is_image ? "Image" : "Buffer");
    c_lines(out, "%s    status = %s(queue, device_%s, %s, %s, host_%s, 0, NULL, %s);",
            blocks ? "" : "    cl_event event;\n", call, buffer->stem,
            blocks ? "CL_TRUE" : "CL_FALSE",
            is_image ? "origin, region, 0, 0" : pool_format(pool, "0, BYTES_%s", buffer->upper),
            buffer->stem, blocks ? "NULL" : "&event");
    check(out, call, buffer);
    if (!blocks)
        c_lines(out, "    await_event(event);");
}

static void move_by_map(struct pool *pool, struct strbuf *out, const struct host_buffer *buffer,
                        bool to_device)
{
    const char *flag = to_device ? "CL_MAP_WRITE" : "CL_MAP_READ";
    const char *copy = buffer->plan->transfer == TRANSFER_USE_HOST_PTR ? "memmove" : "memcpy";
    const char *host = pool_format(pool, "host_%s", buffer->stem);
    if (argument_is_image(buffer->plan->kind)) {
        c_lines(
            out,
            "    size_t row_pitch = 0, slice_pitch = 0; /* the driver may leave gaps between rows "
            "*/\n"
            "    char *mapped = clEnqueueMapImage(queue, device_%s, CL_TRUE, %s, origin, region, "
            "&row_pitch, &slice_pitch, 0, NULL, NULL, &status);",
            buffer->stem, flag);
        check(out, "clEnqueueMapImage", buffer);
        c_lines(out,
                "    for (size_t z = 0; z < region[2]; z++) {\n"
                "        for (size_t y = 0; y < region[1]; y++) {\n"
                "            char *theirs = mapped + z * slice_pitch + y * row_pitch;\n"
                "            %s *ours = %s + (z * region[1] + y) * region[0];\n"
                "            %s(%s, region[0] * sizeof *ours);\n"
                "        }\n"
                "    }",
                buffer->type.name, host, copy, to_device ? "theirs, ours" : "ours, theirs");
    } else {
        c_lines(
            out,
            "    void *mapped = clEnqueueMapBuffer(queue, device_%s, CL_TRUE, %s, 0, BYTES_%s, 0, "
            "NULL, NULL, &status);",
            buffer->stem, flag, buffer->upper);
        check(out, "clEnqueueMapBuffer", buffer);
        c_lines(out, "    %s(%s, %s, BYTES_%s);", copy, to_device ? "mapped" : host,
                to_device ? host : "mapped", buffer->upper);
    }
    c_lines(out, "    status = clEnqueueUnmapMemObject(queue, device_%s, mapped, 0, NULL, NULL);",
            buffer->stem);
    check(out, "clEnqueueUnmapMemObject", buffer);
}

static void move(struct pool *pool, struct strbuf *out, const struct host_buffer *buffer,
                 bool to_device)
{
    const struct plan_buffer *plan = buffer->plan;
    if (argument_is_image(plan->kind))
        c_lines(out,
                "    const size_t origin[3] = {0, 0, 0};\n"
                "    const size_t region[3] = {WIDTH_%s, HEIGHT_%s, %s};",
                buffer->upper, buffer->upper,
                plan->shape.rank == 3 ? pool_format(pool, "DEPTH_%s", buffer->upper) : "1");
    if (plan->transfer == TRANSFER_MAP || plan->transfer == TRANSFER_USE_HOST_PTR)
        move_by_map(pool, out, buffer, to_device);
    else
        move_by_copy(pool, out, buffer, to_device);
}

static void write_transfer(struct exporter *exporter, const struct host_buffer *buffer,
                           bool to_device)
{
    struct strbuf *out = to_device ? &exporter->sends : &exporter->fetches;
    enum transfer mode = buffer->plan->transfer;
    bool from_host = mode == TRANSFER_USE_HOST_PTR || mode == TRANSFER_COPY_HOST_PTR;
    c_comment(out, 0, to_device ? "Gives %s to the device by %s." : "Gets %s back by %s.",
              buffer->plan->name, to_device ? modes[mode].there : modes[mode].back);
    c_lines(out, "static void %s_%s(void)\n{\n    cl_int status;", to_device ? "send" : "fetch",
            buffer->stem);
    if (to_device)
        create(exporter->pool, out, buffer, from_host);
    if (mode == TRANSFER_WRITE_ASYNC)
        template_add(&exporter->values, "awaits", "yes");
    if (!to_device || !from_host)
        move(exporter->pool, out, buffer, to_device);
    c_lines(out, "}\n");
}

void export_buffer(struct exporter *exporter, size_t index)
{
    struct host_buffer *buffer = &exporter->buffers[index];
    const struct plan_buffer *plan = buffer->plan;
    if (plan->kind == ARGUMENT_VALUE) {
        c_comment(&exporter->left_out, 0,
                  "The device has no buffer %s: only the experiment's expressions read it.",
                  plan->name);
        strbuf_add(&exporter->left_out, "\n");
    }
    if (!plan->count || plan->kind == ARGUMENT_VALUE)
        return;
    buffer->type = export_type(exporter, &plan->type);
    if (argument_is_image(plan->kind))
        template_add(&exporter->values, "and_images", " && has_images");
    define_sizes(exporter, buffer);
    if (plan_buffer_on_device(plan)) {
        export_contents(exporter, buffer);
        write_transfer(exporter, buffer, true);
    }
    if (plan_buffer_is_output(plan)) {
        write_transfer(exporter, buffer, false);
        export_show(exporter, index);
    }
}
