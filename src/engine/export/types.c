/* The device's types as C types with the same layout, and their values as initializers. */
#include "engine/export/export_parts.h"

#include <math.h>
#include <string.h>

static size_t size_of(const struct component *component)
{
    return scalars[component->scalar].size;
}

/* "corners" for "corners[2]", and "position" for "position.y". */
static const char *row_name(struct pool *pool, const char *name)
{
    const char *dot = strrchr(name, '.');
    if (str_ends(name, "]"))
        return pool_slice(pool, name, (size_t)(strrchr(name, '[') - name));
    bool is_lane =
        dot && str_among(dot + 1, "x y z w s0 s1 s2 s3 s4 s5 s6 s7 s8 s9 sa sb sc sd se sf");
    return is_lane ? pool_slice(pool, name, (size_t)(dot - name)) : name;
}

/* A field has no prefix, so it must avoid what is a keyword or a macro on the host alone. */
static const char *field_name(struct pool *pool, struct strings *taken, const char *path)
{
    const char *name = c_stem(pool, &(struct strings){0}, str_replace_all(pool, path, "]", ""));
    bool may_be_macro = strlen(name) > 1 && name[0] >= 'A' && name[0] <= 'Z';
    bool is_reserved =
        !*name || *name == '_' || str_starts(name, "cl_") ||
        str_among(name,
                  "alignas alignof asm bool constexpr errno false i386 linux math_errhandling "
                  "nullptr static_assert stderr stdin stdout thread_local true typeof "
                  "typeof_unqual unix");
    return c_stem(pool, taken,
                  may_be_macro || is_reserved ? pool_format(pool, "field_%s", name) : name);
}

static void find_fields(struct pool *pool, struct host_type *host, struct strings *taken)
{
    const struct component *parts = host->type->components;
    size_t end = 0;
    for (size_t first = 0, next; first < host->type->component_count; first = next) {
        const char *row = row_name(pool, parts[first].name);
        next = first + 1;
        if (parts[first].offset < end) /* it shares its bytes with an earlier one */
            continue;
        end = parts[first].offset + size_of(&parts[first]);
        for (; next < host->type->component_count && parts[next].scalar == parts[first].scalar &&
               parts[next].offset == end && str_equal(row, row_name(pool, parts[next].name));
             next++)
            end += size_of(&parts[next]);
        *POOL_APPEND(pool, host->fields, host->field_count) =
            (struct host_field){field_name(pool, taken, next - first > 1 ? row : parts[first].name),
                                first, next - first};
    }
}

static void declare(struct exporter *exporter, const struct host_type *host, struct strings *taken)
{
    struct strbuf *out = &exporter->types;
    const struct type *type = host->type;
    bool packs = false;
    for (size_t i = 0; i < type->component_count; i++) {
        size_t size = size_of(&type->components[i]);
        packs |= type->components[i].offset % size || type->size % size;
    }
    size_t end = 0;
    c_comment(out, 0, "The kernel's %s, laid out as on the device.", type->name);
    c_lines(out, "%stypedef struct {", packs ? "#pragma pack(push, 1)\n" : "");
    for (size_t i = 0; i <= host->field_count; i++) {
        const struct component *part =
            i < host->field_count ? &type->components[host->fields[i].first] : NULL;
        size_t offset = part ? part->offset : type->size;
        if (offset > end)
            c_lines(out, "    cl_uchar %s[%zu];", c_stem(exporter->pool, taken, "padding"),
                    offset - end);
        if (!part)
            break;
        const struct host_field *field = &host->fields[i];
        c_lines(out, "    cl_%s %s%s;", scalars[part->scalar].name, field->name,
                field->count > 1 ? label_format("[%zu]", field->count).text : "");
        end = offset + field->count * size_of(part);
    }
    c_lines(out, "} %s;%s", host->name, packs ? "\n#pragma pack(pop)" : "");
    c_lines(
        out,
        "_Static_assert(sizeof(%s) == %zu, \"it must have the size that it has on the device\");\n",
        host->name, type->size);
}

struct host_type export_type(struct exporter *exporter, const struct type *type)
{
    struct pool *pool = exporter->pool;
    for (size_t i = 0; i < type->component_count; i++) {
        if (type->components[i].scalar == SCALAR_DOUBLE)
            template_add(&exporter->values, "and_doubles", " && has_doubles");
    }
    if (!type->is_struct)
        return (struct host_type){type, pool_format(pool, "cl_%s", type->name)};
    for (size_t i = 0; i < exporter->struct_count; i++) {
        if (str_equal(exporter->structs[i].type->name, type->name))
            return exporter->structs[i];
    }
    const char *blank = strrchr(type->name, ' ');
    const char *stem = c_stem(pool, &exporter->taken_types, blank ? blank + 1 : type->name);
    struct host_type host = {type, pool_format(pool, "type_%s", stem)};
    struct strings taken = {0};
    find_fields(pool, &host, &taken);
    declare(exporter, &host, &taken);
    *POOL_APPEND(pool, exporter->structs, exporter->struct_count) = host;
    return host;
}

static const char *literals(struct pool *pool, const struct component *parts, size_t count,
                            const char *element)
{
    struct strings values = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(pool, &values, c_literal(pool, parts[i].scalar, element + parts[i].offset));
    return pool_format(pool, count > 1 ? "{%s}" : "%s", strings_join(pool, &values, ", "));
}

const char *export_initializer(struct pool *pool, const struct host_type *host, const void *element)
{
    const struct type *type = host->type;
    if (!type->is_struct)
        return pool_format(pool, type->component_count > 1 ? "{%s}" : "%s",
                           literals(pool, type->components, type->component_count, element));
    struct strings fields = {0};
    for (size_t i = 0; i < host->field_count; i++) {
        const struct host_field *field = &host->fields[i];
        strings_add(
            pool, &fields,
            pool_format(pool, ".%s = %s", field->name,
                        literals(pool, type->components + field->first, field->count, element)));
    }
    return pool_format(pool, "{%s}", strings_join(pool, &fields, ", "));
}

bool export_is_exact(struct pool *pool, const struct host_type *host, const void *element)
{
    const struct type *type = host->type;
    void *rebuilt = pool_alloc(pool, 1, type->size);
    for (size_t i = 0; i < type->component_count; i++) {
        struct number value = type_load(type, element, 0, i);
        if (value.kind == NUMBER_REAL && isnan(value.real))
            value.real = copysign(NAN, value.real);
        type_store(type, rebuilt, 0, i, value);
    }
    return memcmp(rebuilt, element, type->size) == 0;
}

const char *export_member(struct pool *pool, const struct host_type *host, size_t component)
{
    if (!host->type->is_struct)
        return host->type->component_count > 1 ? pool_format(pool, ".s[%zu]", component) : "";
    for (size_t i = 0; i < host->field_count; i++) {
        const struct host_field *field = &host->fields[i];
        if (component >= field->first && component < field->first + field->count)
            return field->count > 1
                       ? pool_format(pool, ".%s[%zu]", field->name, component - field->first)
                       : pool_format(pool, ".%s", field->name);
    }
    return NULL;
}
