/* How the exported program fills a buffer, and how it prints one. The most readable form is chosen
 * from the bytes that the run started with, so no expression has to mean the same in C. */
#include "engine/export/export_parts.h"

#include <math.h>
#include <string.h>

enum { MOST_LISTED_VALUES = 256, LONGEST_STRING = 1000, MOST_PRINTED_COMPONENTS = 16 };

#define EACH_ELEMENT "    for (size_t i = 0; i < COUNT_%s; i++)\n"

/* Whether each block of `size` bytes equals the next. */
static bool repeats(const char *bytes, size_t length, size_t size)
{
    return memcmp(bytes, bytes + size, length - size) == 0;
}

static bool fill_by_text(struct exporter *exporter, const struct host_buffer *buffer,
                         const char *bytes)
{
    size_t total = plan_buffer_bytes(buffer->plan);
    size_t length = strnlen(bytes, total);
    if (buffer->plan->contents != CONTENTS_TEXT || length > LONGEST_STRING ||
        (length < total && !repeats(bytes + length, total - length, 1)))
        return false;
    c_lines(&exporter->fills,
            "    static const char text[] = %s;\n"
            "    _Static_assert(sizeof text - 1 <= BYTES_%s, \"the text must fit the buffer\");\n"
            "    memcpy(host_%s, text, sizeof text - 1); /* without the final NUL */",
            c_string(exporter->pool, pool_slice(exporter->pool, bytes, length)), buffer->upper,
            buffer->stem);
    return true;
}

static bool fill_by_value(struct exporter *exporter, const struct host_buffer *buffer,
                          const char *bytes)
{
    const struct type *type = &buffer->plan->type;
    if (!repeats(bytes, plan_buffer_bytes(buffer->plan), type->size) ||
        !export_is_exact(exporter->pool, &buffer->type, bytes))
        return false;
    c_lines(&exporter->fills,
            "    static const %s value = %s;\n" EACH_ELEMENT "        host_%s[i] = value;",
            buffer->type.name, export_initializer(exporter->pool, &buffer->type, bytes),
            buffer->upper, buffer->stem);
    return true;
}

/* Sums and products of such numbers are exact in doubles, whatever a compiler fuses. */
static bool is_plain(double value)
{
    return fabs(value) < 0x1p40 && value * 1024 == trunc(value * 1024);
}

static bool fill_by_ramp(struct exporter *exporter, const struct host_buffer *buffer,
                         const char *bytes)
{
    const struct type *type = &buffer->plan->type;
    size_t count = buffer->plan->count;
    enum scalar scalar = type->components[0].scalar;
    if (buffer->plan->contents != CONTENTS_FILL || count < 3 || type->is_struct ||
        type->component_count > 1 || scalar == SCALAR_HALF)
        return false;
    double first = number_to_real(type_load(type, bytes, 0, 0));
    double step = number_to_real(type_load(type, bytes, 1, 0)) - first;
    for (size_t i = 0; i < count; i++) {
        double value = (double)i * step + first;
        double stored = number_to_real(type_load(type, bytes, i, 0));
        if (!is_plain(stored) || stored != value || (stored == 0 && signbit(stored)))
            return false;
    }
    struct pool *pool = exporter->pool;
    double size = fabs(step);
    const char *index = first < 0 || step < 0 || scalars[scalar].is_real ? "(double)i" : "i";
    const char *term =
        size == 1 ? index
                  : pool_format(pool, "%s * %s", index, number_text(number_real(size), false).text);
    const char *formula = term;
    if (step < 0)
        formula = pool_format(pool, "%s - %s", number_text(number_real(first), false).text, term);
    else if (first != 0)
        formula = pool_format(pool, "%s %c %s", term, first < 0 ? '-' : '+',
                              number_text(number_real(fabs(first)), false).text);
    c_lines(&exporter->fills, EACH_ELEMENT "        host_%s[i] = (%s)%s;", buffer->upper,
            buffer->stem, buffer->type.name,
            formula == index ? "i" : pool_format(pool, "(%s)", formula));
    return true;
}

static bool fill_by_list(struct exporter *exporter, const struct host_buffer *buffer,
                         const char *bytes)
{
    const struct plan_buffer *plan = buffer->plan;
    struct pool *pool = exporter->pool;
    if (plan->count * plan->type.component_count > MOST_LISTED_VALUES)
        return false;
    for (size_t i = 0; i < plan->count; i++) {
        if (!export_is_exact(pool, &buffer->type, bytes + i * plan->type.size))
            return false;
    }
    size_t per_row = plan->type.component_count > 1 ? 1 : plan->shape.extent[0];
    c_lines(&exporter->fills, "    static const %s values[] = {", buffer->type.name);
    for (size_t first = 0; first < plan->count; first += per_row) {
        struct strings row = {0};
        for (size_t i = first; i < first + per_row; i++)
            strings_add(pool, &row,
                        export_initializer(pool, &buffer->type, bytes + i * plan->type.size));
        c_lines(&exporter->fills, "        %s,", strings_join(pool, &row, ", "));
    }
    c_lines(&exporter->fills,
            "    };\n"
            "    _Static_assert(sizeof values <= BYTES_%s, \"the values must fit the buffer\");\n"
            "    memcpy(host_%s, values, sizeof values);",
            buffer->upper, buffer->stem);
    return true;
}

/* "fill = i * 2": how the experiment gave the contents. */
static const char *origin(struct exporter *exporter, const struct plan_buffer *buffer)
{
    struct pool *pool = exporter->pool;
    if (buffer->feed) /* it may hold an earlier result, and not its fill */
        return "";
    if (buffer->contents == CONTENTS_FILE)
        return pool_format(pool, ", from %s", c_brief(pool, strrchr(buffer->data, '/') + 1));
    const char *fill = buffer->contents == CONTENTS_FILL ? buffer->fills[0].text : NULL;
    for (size_t i = 1; fill && i < buffer->type.component_count; i++)
        fill = str_equal(fill, buffer->fills[i].text) ? fill : NULL;
    return fill ? pool_format(pool, ": %s", c_brief(pool, fill)) : "";
}

void export_contents(struct exporter *exporter, const struct host_buffer *buffer)
{
    const char *bytes = (const char *)exporter->outcome->memory.bytes + buffer->plan->before_at;
    struct strbuf *out = &exporter->fills;
    c_comment(out, 0, "What %s holds at first%s.", buffer->plan->name,
              origin(exporter, buffer->plan));
    c_lines(out,
            "static void fill_%s(void)\n{\n"
            "    host_%s = allocate_zeros(BYTES_%s);\n"
            "    require(host_%s != NULL);",
            buffer->stem, buffer->stem, buffer->upper, buffer->stem);
    bool is_zero = !bytes[0] && repeats(bytes, plan_buffer_bytes(buffer->plan), 1);
    if (!is_zero && !fill_by_text(exporter, buffer, bytes) &&
        !fill_by_value(exporter, buffer, bytes) && !fill_by_ramp(exporter, buffer, bytes) &&
        !fill_by_list(exporter, buffer, bytes)) {
        const char *name = pool_format(exporter->pool, "data/%s.bin", buffer->stem);
        *POOL_APPEND(exporter->pool, exporter->files, exporter->file_count) =
            (struct export_file){name, bytes, plan_buffer_bytes(buffer->plan)};
        c_lines(out, "    require(read_bytes(\"%s\", host_%s, BYTES_%s));", name, buffer->stem,
                buffer->upper);
    }
    c_lines(out, "}\n");
}

static const char *conversion(enum scalar scalar)
{
    if (scalars[scalar].is_real)
        return "%g";
    if (scalars[scalar].size == 8)
        return scalars[scalar].is_signed ? "%lld" : "%llu";
    return scalar == SCALAR_UINT ? "%u" : "%d";
}

static const char *printable(struct pool *pool, enum scalar scalar, const char *value)
{
    if (scalar == SCALAR_LONG || scalar == SCALAR_ULONG)
        return pool_format(pool, "(%slong long)%s", scalar == SCALAR_ULONG ? "unsigned " : "",
                           value);
    return scalar == SCALAR_HALF ? pool_format(pool, "half_to_double(%s)", value) : value;
}

/* The arguments of a printf that shows element i. */
static const char *element_arguments(struct pool *pool, const struct host_buffer *buffer)
{
    const struct type *type = &buffer->plan->type;
    struct strings formats = {0};
    struct strings values = {0};
    for (size_t c = 0; c < MIN(type->component_count, MOST_PRINTED_COMPONENTS); c++) {
        enum scalar scalar = type->components[c].scalar;
        const char *member = export_member(pool, &buffer->type, c);
        if (!member)
            continue;
        strings_add(pool, &formats, conversion(scalar));
        strings_add(
            pool, &values,
            printable(pool, scalar, pool_format(pool, "host_%s[i]%s", buffer->stem, member)));
    }
    if (type->component_count > MOST_PRINTED_COMPONENTS)
        strings_add(pool, &formats, "...");
    return pool_format(pool, formats.count > 1 ? "\" (%s)\", %s" : "\" %s\", %s",
                       strings_join(pool, &formats, ", "), strings_join(pool, &values, ", "));
}

void export_show(struct exporter *exporter, size_t index)
{
    const struct host_buffer *buffer = &exporter->buffers[index];
    struct pool *pool = exporter->pool;
    struct strbuf *out = &exporter->shows;
    c_lines(out, "static void show_%s(void)\n{\n    fputs(%s, stdout);", buffer->stem,
            c_string(pool, pool_format(pool, "%s:", c_brief(pool, buffer->plan->name))));
    if (outcome_reads_as_text(exporter->outcome, index))
        c_lines(out, "    print_text((const char *)host_%s, COUNT_%s);", buffer->stem,
                buffer->upper);
    else
        c_lines(out,
                "    const size_t count = COUNT_%s;\n"
                "    const size_t shown = %d;\n"
                "    for (size_t i = 0; i < count && i < shown; i++)\n"
                "        printf(%s);\n"
                "    puts(count > shown ? \" ...\" : \"\");",
                buffer->upper, buffer->plan->type.component_count > 1 ? 4 : 16,
                element_arguments(pool, buffer));
    c_lines(out, "}\n");
}
