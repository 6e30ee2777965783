/* Drivers report a typedef or a struct by its name alone. A kernel appended to the source makes
 * the device's own compiler tell each one's size, its fields' offsets and their built-in types. */
#include "worker/worker_state.h"

#include <string.h>

enum { MOST_NODES = 1024, MOST_COMPONENTS = 4096, DEEPEST = 8 };
enum answer { ANSWER_OFFSET, ANSWER_WHOLE_SIZE, ANSWER_ELEMENT_SIZE, ANSWER_BUILTIN, ANSWER_COUNT };

/* A type that was asked for, or a field inside one. A node's fields follow it. */
struct node {
    const char *field;
    const char *declared;
    bool is_array;
    size_t end; /* past its last field */
    bool lacks_members;
};

struct probe {
    struct pool pool;
    const struct outline *outline;
    struct strings builtins;
    struct strbuf body;
    struct node *nodes;
    size_t count;
    uint64_t *answers;
};

static void add_node(struct probe *probe, const char *parent, const struct declaration *field,
                     unsigned depth)
{
    size_t index = probe->count;
    *POOL_APPEND(&probe->pool, probe->nodes, probe->count) =
        (struct node){field->name, field->type, field->array_rank > 0, 0};
    const char *own = pool_format(&probe->pool, "clx_type%zu", index);
    const char *whole =
        parent ? pool_format(&probe->pool, "((%s *)0)->%s", parent, field->name) : field->type;
    const char *element = whole;
    for (unsigned rank = 0; rank < field->array_rank; rank++)
        element = pool_format(&probe->pool, "%s[0]", element);
    const char *offset =
        parent ? pool_format(&probe->pool, "__builtin_offsetof(%s, %s)", parent, field->name) : "0";
    strbuf_format(&probe->body,
                  "typedef __typeof__(%s) %s;\n*clx_out++ = %s; *clx_out++ = sizeof(%s); "
                  "*clx_out++ = sizeof(%s); *clx_out++ = CLX_BUILTIN(%s);\n",
                  element, own, offset, whole, own, own);
    const struct record *record =
        field->is_pointer ? NULL : outline_record(probe->outline, field->type);
    for (size_t i = 0;
         record && depth < DEEPEST && probe->count < MOST_NODES && i < record->fields.count; i++)
        add_node(probe, own, &record->fields.items[i], depth + 1);
    probe->nodes[index].end = probe->count;
    probe->nodes[index].lacks_members = record && record->lacks_members;
}

static const char *probe_source(struct probe *probe, const struct worker_state *worker)
{
    struct strbuf out = {0};
    bool doubles = device_has(worker->device, FEATURE_DOUBLES);
    bool halves = device_has(worker->device, FEATURE_HALVES);
    strbuf_format(&out, "%s\n\n%s%s#define CLX_BUILTIN(T) 0", worker->text,
                  doubles ? "#pragma OPENCL EXTENSION cl_khr_fp64 : enable\n" : "",
                  halves ? "#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n" : "");
    for (size_t i = 0; i < probe->builtins.count; i++) {
        const char *name = probe->builtins.items[i];
        if ((doubles || !str_starts(name, "double")) &&
            (halves || !str_starts(name, "half"))) /* naming them would not build */
            strbuf_format(&out, " | %zu * __builtin_types_compatible_p(T, %s)", i + 1, name);
    }
    strbuf_format(&out, "\n__kernel void clx_probe(__global ulong *clx_out) {\n%s}\n",
                  strbuf_text(&probe->body));
    return strbuf_finish(&out, &probe->pool);
}

static const char *join_path(struct pool *pool, const char *path, const char *name)
{
    return pool_format(pool, "%s%s%s", path, *path && *name ? "." : "", name);
}

/* What has no known parts is shown as unsigned words, which keeps every byte. */
static void add_opaque(struct pool *pool, struct type *type, const char *path, size_t offset,
                       size_t size)
{
    enum scalar word = size == 8 ? SCALAR_ULONG : SCALAR_UINT;
    if (size % 4)
        word = size % 2 ? SCALAR_UCHAR : SCALAR_USHORT;
    size_t count = size / scalars[word].size;
    for (size_t i = 0; i < count && type->component_count < MOST_COMPONENTS; i++) {
        const char *name = count == 1 && *path
                               ? pool_text(pool, path)
                               : pool_format(pool, "%s[%zu]", *path ? path : "word", i);
        *POOL_APPEND(pool, type->components, type->component_count) =
            (struct component){name, word, offset + i * scalars[word].size};
    }
}

static bool builtin_of(const struct probe *probe, struct pool *pool, size_t node, struct type *out)
{
    uint64_t code = probe->answers[node * ANSWER_COUNT + ANSWER_BUILTIN];
    const char *name = code && code <= probe->builtins.count
                           ? probe->builtins.items[code - 1]
                           : outline_base_type(probe->outline, probe->nodes[node].declared);
    return type_from_name(pool, name, out) &&
           out->size == probe->answers[node * ANSWER_COUNT + ANSWER_ELEMENT_SIZE];
}

static void add_components(const struct probe *probe, struct pool *pool, struct type *type,
                           size_t index, const char *path, size_t offset)
{
    const struct node *node = &probe->nodes[index];
    const uint64_t *answers = &probe->answers[index * ANSWER_COUNT];
    size_t size = (size_t)answers[ANSWER_ELEMENT_SIZE];
    struct type builtin;
    bool is_builtin = builtin_of(probe, pool, index, &builtin);
    for (size_t i = 0;
         size && i < answers[ANSWER_WHOLE_SIZE] / size && type->component_count < MOST_COMPONENTS;
         i++) {
        const char *name = join_path(pool, path, node->field);
        size_t start = offset + (size_t)answers[ANSWER_OFFSET] + i * size;
        if (node->is_array)
            name = pool_format(pool, "%s[%zu]", name, i);
        for (size_t c = 0; is_builtin && c < builtin.component_count; c++)
            *POOL_APPEND(pool, type->components, type->component_count) = (struct component){
                join_path(pool, name, builtin.components[c].name), builtin.components[c].scalar,
                start + builtin.components[c].offset};
        size_t first = type->component_count;
        for (size_t field = index + 1; field < node->end; field = probe->nodes[field].end)
            add_components(probe, pool, type, field, name, start);
        if (!is_builtin && node->end == index + 1)
            add_opaque(pool, type, name, start, size);
        size_t shown = 0;
        for (size_t c = first; c < type->component_count; c++)
            shown += scalars[type->components[c].scalar].size;
        type->hides_bytes |= node->lacks_members && shown < size;
    }
}

/* With `depth` at DEEPEST it asks for no fields: the fallback where ours are not the compiler's. */
static bool ask(struct worker_state *worker, const struct outline *outline, unsigned depth)
{
    struct probed_types *probed = &worker->probed;
    struct probe probe = {.outline = outline};
    probe.builtins = type_builtin_names(&probe.pool);
    for (size_t i = 0; i < probed->names.count; i++)
        add_node(&probe, NULL, &(struct declaration){.name = "", .type = probed->names.items[i]},
                 depth);
    probe.answers = pool_alloc(&probe.pool, probe.count * ANSWER_COUNT, sizeof *probe.answers);
    cl_kernel helper = worker_state_build_helper(worker, probe_source(&probe, worker),
                                                 worker->options, "clx_probe");
    bool answered = helper && worker_state_run_helper(worker, helper, probe.answers,
                                                      probe.count * ANSWER_COUNT);
    for (size_t i = 0, node = 0; answered && node < probe.count;
         i++, node = probe.nodes[node].end) {
        struct type *type = pool_alloc(&probed->pool, 1, sizeof *type);
        name_map_set(&probed->pool, &probed->types, probed->names.items[i], type);
        if (builtin_of(&probe, &probed->pool, node, type))
            continue;
        *type =
            (struct type){.name = probed->names.items[i],
                          .size = (size_t)probe.answers[node * ANSWER_COUNT + ANSWER_WHOLE_SIZE],
                          .is_struct = true};
        add_components(&probe, &probed->pool, type, node, "", 0);
    }
    if (helper)
        clReleaseKernel(helper);
    strbuf_free(&probe.body);
    pool_free(&probe.pool);
    return answered;
}

/* The type whose layout the argument lacks, or NULL. A typedef of a pointer hides the *, so the
 * name that counts is that of what it points to. */
static const char *type_to_probe(const struct outline *outline, const struct argument *argument)
{
    bool has_layout = argument->kind == ARGUMENT_VALUE ||
                      (argument_takes_buffer(argument->kind) && !argument_is_image(argument->kind));
    const char *name = outline_element_type(outline, argument->declared);
    return has_layout && !argument->type.component_count && *name &&
                   !str_equal(outline_base_type(outline, name), "void")
               ? name
               : NULL;
}

void probe_types(struct worker_state *worker, const struct outline *outline)
{
    struct program *program = &worker->program;
    struct probed_types *probed = &worker->probed;
    struct probed_types wanted = {.key = str_hash(outline_declarations_hash(outline),
                                                  worker->options, strlen(worker->options))};
    struct name_map seen = {0};
    for (size_t k = 0; k < program->kernel_count; k++) {
        for (size_t i = 0; i < program->kernels[k].argument_count; i++) {
            const char *name = type_to_probe(outline, &program->kernels[k].arguments[i]);
            if (name && name_map_add(&wanted.pool, &seen, name, name))
                strings_add(&wanted.pool, &wanted.names, pool_text(&wanted.pool, name));
        }
    }
    if (wanted.names.count && wanted.key != probed->key) {
        pool_free(&probed->pool);
        *probed = wanted;
        if (!ask(worker, outline, 0) && !ask(worker, outline, DEEPEST))
            probed->key = 0;
    } else {
        pool_free(&wanted.pool);
    }
    for (size_t k = 0; k < program->kernel_count; k++) {
        for (size_t i = 0; i < program->kernels[k].argument_count; i++) {
            struct argument *argument = &program->kernels[k].arguments[i];
            const char *name = type_to_probe(outline, argument);
            const struct type *type = name ? name_map_get(&probed->types, name) : NULL;
            if (type)
                argument->type = type_copy(&program->pool, type);
            if (argument->kind == ARGUMENT_VALUE && !argument->type.component_count)
                argument->kind = ARGUMENT_UNSUPPORTED;
        }
    }
}
