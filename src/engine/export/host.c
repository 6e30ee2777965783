/* The values that go into the patterns of host.c and support.c. */
#include "engine/export/export_parts.h"

#include "base/path.h"
#include "core/opencl/clerror.h"

enum { LOWEST_ERROR = -9999 };

static void add_title(struct exporter *exporter, struct template_values *values)
{
    struct pool *pool = exporter->pool;
    const char *title = experiment_get(exporter->experiment, EXPERIMENT_KEY("title"));
    title = c_brief(pool, title && *title ? title : path_name(exporter->source->files[0].path));
    struct strbuf comment = {0};
    /* Without the description, which may name sizes that the run did not have. */
    c_comment(&comment, 0,
              "%s\n\nThis OpenCL host program was written by `clexplore export`, from a run on "
              "%s. `make run` builds and runs it. To read it, start with main, at the end.",
              title, exporter->outcome->device->name);
    template_add(values, "introduction", strbuf_finish(&comment, pool));
    template_add(values, "title", c_string(pool, title));
}

static void add_objects(struct exporter *exporter, struct template_values *values)
{
    for (size_t i = 0; i < exporter->plan->buffer_count; i++) {
        const struct host_buffer *buffer = &exporter->buffers[i];
        if (!plan_buffer_on_device(buffer->plan))
            continue;
        template_add(values, "buffer", buffer->stem);
        template_add(values, "output", plan_buffer_is_output(buffer->plan) ? buffer->stem : "");
        template_add(values, "type", buffer->type.name);
        template_add(values, "upper", buffer->upper);
    }
    for (size_t i = 0; i < exporter->kernels.count; i++) {
        const char *name = exporter->kernels.items[i];
        name = str_equal(name, MAIN_STAND_IN) ? exporter->main_name : name;
        template_add(values, "kernel", exporter->kernel_stems.items[i]);
        template_add(values, "kernel_name", c_string(exporter->pool, name));
    }
}

void export_host_values(struct exporter *exporter)
{
    struct pool *pool = exporter->pool;
    struct template_values *values = &exporter->values;
    add_title(exporter, values);
    add_objects(exporter, values);
    template_add(values, "options", c_string(pool, exporter->options));
    template_add(values, "types", strbuf_finish(&exporter->types, pool));
    template_add(values, "params", strbuf_finish(&exporter->params, pool));
    template_add(values, "sizes", strbuf_finish(&exporter->sizes, pool));
    template_add(values, "left_out", strbuf_finish(&exporter->left_out, pool));
    template_add(values, "fills", strbuf_finish(&exporter->fills, pool));
    template_add(values, "sends", strbuf_finish(&exporter->sends, pool));
    template_add(values, "helpers", strbuf_finish(&exporter->helpers, pool));
    template_add(values, "steps", strbuf_finish(&exporter->steps, pool));
    template_add(values, "fetches", strbuf_finish(&exporter->fetches, pool));
    template_add(values, "shows", strbuf_finish(&exporter->shows, pool));
    for (int32_t code = -1; code >= LOWEST_ERROR; code--) {
        struct label name = clerror_name(code);
        if (str_starts(name.text, "OpenCL error"))
            continue;
        template_add(values, "status", pool_format(pool, "%d", code));
        template_add(values, "name", pool_text(pool, name.text));
        template_add(values, "meaning", c_string(pool, clerror_explanation(code)));
    }
}
