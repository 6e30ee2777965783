#include "core/resolve/references.h"

#include "base/path.h"

#include <string.h>

/* The path of its file, if no kernel takes the buffer and the user gave it no type. */
static const char *untyped_file(struct resolver *resolver, const struct plan_buffer *buffer)
{
    const struct experiment *experiment = resolver->experiment;
    const char *file = experiment_get(experiment, BUFFER_KEY(buffer->name, "file"));
    return file && buffer->kind == ARGUMENT_VALUE &&
                   !experiment_get(experiment, BUFFER_KEY(buffer->name, "type"))
               ? experiment_path(&resolver->scratch, experiment, file)
               : NULL;
}

/* Whether the expression uses NAME[i], or with `alone` is nothing else. */
static bool takes_own_element(struct pool *pool, const char *text, const char *name, bool alone)
{
    const char *element = pool_format(pool, "%s[i]", name);
    text = str_replace_all(pool, text ? text : "", " ", "");
    return alone ? str_equal(text, element) : expr_mentions(text, element);
}

/* The first buffer of a kernel whose whole elements are computed from NAME[i]; or NULL. */
static const struct plan_buffer *reader_of(struct resolver *resolver, const char *name, bool alone)
{
    for (struct setting_cursor at = {0}; experiment_next(resolver->experiment, &at);) {
        if (at.address.kind != SECTION_BUFFER || !str_among(at.address.key, "expect fill") ||
            !takes_own_element(&resolver->scratch, at.setting->value, name, alone))
            continue;
        const struct plan_buffer *reader = plan_buffer(resolver->plan, at.address.section);
        if (reader && reader->kind != ARGUMENT_VALUE)
            return reader;
    }
    return NULL;
}

/* Whether an expression of a buffer with integers reads it. */
static bool is_read_for_integers(const struct resolver *resolver, const char *name)
{
    for (struct setting_cursor at = {0}; experiment_next(resolver->experiment, &at);) {
        const struct plan_buffer *reader = plan_buffer(resolver->plan, at.address.section);
        if (at.address.kind != SECTION_BUFFER || !reader ||
            !expr_subscripts(at.setting->value, name))
            continue;
        for (size_t c = 0; c < reader->type.component_count; c++) {
            if (!scalars[reader->type.components[c].scalar].is_real)
                return true;
        }
    }
    return false;
}

/* The components of `like`, with the scalar that the file stores if it tells one. */
static struct type file_type(struct resolver *resolver, const char *path, const struct type *like)
{
    struct pool *pool = &resolver->plan->pool;
    enum scalar scalar = resolver_file_facts(resolver, path).scalar;
    struct type type = type_copy(pool, like);
    if (scalar == SCALAR_COUNT)
        return type;
    if (!like->is_struct)
        return type_vector(pool, scalar, (unsigned)like->component_count);
    type.size = type.component_count * scalars[scalar].size;
    for (size_t c = 0; c < type.component_count; c++) {
        type.components[c].scalar = scalar;
        type.components[c].offset = c * scalars[scalar].size;
    }
    return type;
}

static struct shape try_type(struct resolver *resolver, const char *path, const struct type *type)
{
    struct findings ignored = {0};
    struct shape shape =
        resolver->input->measure(resolver->input->measure_context, path, type, &ignored);
    findings_free(&ignored);
    return shape;
}

void references_choose_type(struct resolver *resolver, struct plan_buffer *buffer)
{
    const char *path = untyped_file(resolver, buffer);
    if (!path)
        return;
    /* For reals it stays double, which loses nothing: image[i] / 255 must keep its fraction. */
    struct type own = file_type(resolver, path, &buffer->type);
    if (scalars[own.components[0].scalar].is_real || is_read_for_integers(resolver, buffer->name))
        buffer->type = own;
    const struct plan_buffer *reader = reader_of(resolver, buffer->name, false);
    if (!reader)
        return;
    struct type whole = file_type(resolver, path, &reader->type);
    struct shape flat = try_type(resolver, path, &buffer->type);
    bool has_element_rows =
        whole.component_count > 1 && flat.rank > 1 && flat.extent[0] == whole.component_count;
    /* A double would round the 64-bit integers of a file that tells no type. */
    enum scalar scalar = whole.components[0].scalar;
    bool needs_all_bits = (scalar == SCALAR_LONG || scalar == SCALAR_ULONG) &&
                          whole.component_count == 1 && reader_of(resolver, buffer->name, true);
    if ((!flat.rank || has_element_rows || needs_all_bits) && try_type(resolver, path, &whole).rank)
        buffer->type = whole;
}

void references_fit(struct resolver *resolver, struct buffer_facts *facts)
{
    struct plan_buffer *buffer = facts->buffer;
    const char *path = untyped_file(resolver, buffer);
    const struct plan_buffer *reader = path ? reader_of(resolver, buffer->name, false) : NULL;
    if (!reader || reader->count == buffer->count || !facts->data.rank ||
        experiment_get(resolver->experiment, buffer_size_key(resolver->experiment, buffer->name)))
        return;
    struct type whole = file_type(resolver, path, &reader->type);
    struct shape shape = try_type(resolver, path, &whole);
    if (shape.rank && shape_count(&shape) == reader->count) {
        buffer->type = whole;
        buffer->shape = facts->data = shape;
        buffer->count = buffer->data_count = reader->count;
    }
}

void references_measure(struct resolver *resolver, struct plan_buffer *buffer)
{
    struct address address = BUFFER_KEY(buffer->name, "reference");
    const char *file = experiment_get(resolver->experiment, address);
    if (!file || buffer->kind == ARGUMENT_LOCAL)
        return;
    const char *path = experiment_path(&resolver->scratch, resolver->experiment, file);
    buffer->reference = path_absolute(&resolver->plan->pool, path);
    buffer->reference_type = file_type(resolver, path, &buffer->type);
    buffer->reference_shape = resolver_measure(resolver, address, path, &buffer->reference_type);
}

static void check_rows(struct resolver *resolver, const struct plan_buffer *buffer,
                       struct address address, const struct shape *shape)
{
    if (shape->rank < 2 || buffer->shape.rank < 2 ||
        memcmp(shape->extent, buffer->shape.extent, sizeof shape->extent) == 0)
        return;
    struct place place = resolver_place(resolver, address);
    findings_add(resolver->findings, "input-reference-shape-differs", SEVERITY_WARNING, place,
                 "%s: it is %s, but '%s' is %s (width first), so the rows do not match",
                 place.field, shape_text(shape).text, buffer->name,
                 shape_text(&buffer->shape).text);
}

/* `expect = ref[i]` with a file in ref. A file that is too short fails when it is read. */
static void attach_through_expect(struct resolver *resolver, struct plan_buffer *buffer)
{
    const char *expect = experiment_get(resolver->experiment, BUFFER_KEY(buffer->name, "expect"));
    for (size_t i = 0; expect && i < resolver->plan->buffer_count; i++) {
        const struct plan_buffer *file = &resolver->plan->buffers[i];
        if (file->kind != ARGUMENT_VALUE || file->contents != CONTENTS_FILE ||
            !takes_own_element(&resolver->scratch, expect, file->name, true))
            continue;
        struct address address = BUFFER_KEY(file->name, "file");
        struct place place = resolver_place(resolver, address);
        if (file->count > buffer->count)
            findings_add(resolver->findings, "input-reference-length-differs", SEVERITY_WARNING,
                         place,
                         "%s: it has %zu elements, but '%s' has %zu; the others are not "
                         "compared",
                         place.field, file->count, buffer->name, buffer->count);
        if (file->count != buffer->count)
            continue;
        check_rows(resolver, buffer, address, &file->shape);
        /* Converting to the buffer's integers would hide an overflow, or a lost fraction. */
        bool is_exact = file->type.component_count == buffer->type.component_count &&
                        shape_count(&resolver->buffers[i].data) == file->count;
        for (size_t c = 0; is_exact && c < buffer->type.component_count; c++)
            is_exact = !scalars[buffer->type.components[c].scalar].is_real &&
                       str_equal(buffer->expects[c].key, "expect");
        if (is_exact) {
            buffer->reference = file->data;
            buffer->reference_type = file->type;
            buffer->reference_shape = file->shape;
        }
    }
}

void references_attach(struct resolver *resolver, struct plan_buffer *buffer)
{
    const struct shape *shape = &buffer->reference_shape;
    struct address address = BUFFER_KEY(buffer->name, "reference");
    if (!buffer->reference) {
        attach_through_expect(resolver, buffer);
        return;
    }
    for (size_t c = 0; c < buffer->type.component_count; c++)
        buffer->expects[c] = (struct formula){buffer->reference, "reference", c};
    if (!shape->rank)
        return;
    size_t count = shape_count(shape);
    const char *fix = pool_format(
        &resolver->scratch, "the size of '%s' is a guess: if the file is right, set %s.count=%zu",
        buffer->name, buffer->name, count);
    if (count == buffer->count)
        check_rows(resolver, buffer, address, shape);
    else
        resolver_error(resolver, "input-reference-length-differs", address,
                       buffer->size_guessed ? fix : NULL, "it has %zu element%s, but '%s' has %zu",
                       count, plural(count), buffer->name, buffer->count);
}
