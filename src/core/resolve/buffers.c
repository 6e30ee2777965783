#include "core/resolve/buffers.h"

#include "base/path.h"
#include "core/resolve/guess.h"
#include "core/resolve/references.h"
#include "core/value/values.h"

#include <string.h>

static const char *setting(const struct resolver *resolver, const struct plan_buffer *buffer,
                           const char *key)
{
    return experiment_get(resolver->experiment, BUFFER_KEY(buffer->name, key));
}

static void merge_usage(struct argument_usage *all, const struct argument_usage *more)
{
    all->rank = MAX(all->rank, more->rank);
    all->stride = MAX(all->stride, more->stride);
    all->local_stride = MAX(all->local_stride, more->local_stride);
    all->constant_reach = MAX(all->constant_reach, more->constant_reach);
    all->is_read |= more->is_read && !all->is_written; /* what an earlier step wrote is no input */
    all->is_written |= more->is_written;
    all->is_passed_on |= more->is_passed_on;
    all->follows_id |= more->follows_id;
    all->has_free_index |= more->has_free_index;
}

static struct plan_buffer *add_buffer(struct resolver *resolver, const char *name,
                                      enum argument_kind kind, struct buffer_facts facts)
{
    struct plan *plan = resolver->plan;
    size_t index = plan->buffer_count;
    *POOL_APPEND(&resolver->scratch, resolver->buffers, index) = facts;
    struct plan_buffer *buffer = POOL_APPEND(&plan->pool, plan->buffers, plan->buffer_count);
    *buffer = (struct plan_buffer){.name = pool_text(&plan->pool, name),
                                   .kind = kind,
                                   .type_is_open = true,
                                   .tolerance = -1,
                                   .rtol = -1,
                                   .atol = -1,
                                   .ulp = -1};
    return buffer;
}

static void bind_buffer(struct resolver *resolver, const struct argument_facts *facts)
{
    const struct argument *argument = facts->argument;
    const struct argument_usage *usage = facts->usage;
    const char *name = facts->bound_to;
    if (!str_is_name(name)) {
        resolver_error(resolver, "input-pointer-needs-buffer", facts->key,
                       "give the name of a buffer", "a pointer cannot be set to '%s'", name);
        name = argument->name;
    }
    struct plan_buffer *buffer = plan_buffer(resolver->plan, name);
    if (!buffer) {
        buffer = add_buffer(resolver, name, argument->kind,
                            (struct buffer_facts){.usage = *usage, .owner = facts->owner});
        buffer->read_only = buffer->write_only = true;
        buffer->pixel = usage->pixel;
        buffer->read_line = usage->read_line;
        buffer->write_line = usage->write_line;
    }
    bool global_and_constant = MIN(buffer->kind, argument->kind) == ARGUMENT_GLOBAL &&
                               MAX(buffer->kind, argument->kind) == ARGUMENT_CONSTANT;
    if (buffer->kind != argument->kind && !global_and_constant)
        resolver_error(resolver, "input-memory-kinds-differ", facts->key,
                       "bind this argument to a buffer of its own",
                       "an earlier argument takes '%s' as another kind of memory", name);
    if (buffer->type_is_open && argument->type.component_count) {
        buffer->type = type_copy(&resolver->plan->pool, &argument->type);
        buffer->type_is_open = false;
    }
    buffer->read_only &= argument->read_only;
    buffer->write_only &= argument->write_only;
    facts->binding->is_never_read =
        argument->write_only || (!usage->is_read && !usage->is_passed_on);
    facts->binding->buffer = (size_t)(buffer - resolver->plan->buffers);
    merge_usage(&resolver->buffers[facts->binding->buffer].usage, usage);
}

static struct type guess_type(struct resolver *resolver, const struct plan_buffer *buffer)
{
    struct pool *pool = &resolver->plan->pool;
    if (!argument_is_image(buffer->kind))
        return type_vector(pool, buffer->kind == ARGUMENT_VALUE ? SCALAR_DOUBLE : SCALAR_UCHAR, 1);
    if (buffer->pixel != 'u')
        return type_vector(pool, buffer->pixel == 'f' ? SCALAR_FLOAT : SCALAR_INT, 4);
    const char *file = setting(resolver, buffer, "file");
    return type_vector(pool, file && path_is_picture(file) ? SCALAR_UCHAR : SCALAR_UINT, 4);
}

static bool suits_image(const struct plan_buffer *buffer, const struct type *type)
{
    const struct scalar_info *scalar = &scalars[type->components[0].scalar];
    if (type->component_count > 4 || type->component_count == 3 || scalar->size == 8)
        return false;
    if (buffer->pixel == 'f')
        return scalar->is_real || scalar->size <= 2;
    return !scalar->is_real && scalar->is_signed == (buffer->pixel == 'i');
}

static void read_pixels(struct resolver *resolver, struct plan_buffer *buffer)
{
    struct address address = BUFFER_KEY(buffer->name, "pixels");
    const char *text = setting(resolver, buffer, "pixels");
    struct image_format format;
    if (!text)
        return;
    if (!argument_is_image(buffer->kind))
        resolver_error(resolver, "input-pixels-need-image", address, "leave it out",
                       "'%s' is not an image", buffer->name);
    else if (!image_format_parse(text, &format) ||
             !image_format_type(&resolver->plan->pool, format, &buffer->type))
        resolver_error(resolver, "input-bad-pixels", address,
                       "give a channel order and a channel type, as in BGRA, UNORM_INT8",
                       "'%s' is not a pixel format with 1, 2 or 4 channels", text);
    else
        buffer->pixels = pool_text(&resolver->plan->pool, text);
    buffer->type_is_open &= !buffer->pixels;
}

static void read_type(struct resolver *resolver, struct plan_buffer *buffer)
{
    struct address address = BUFFER_KEY(buffer->name, "type");
    const char *name = setting(resolver, buffer, "type");
    struct pool *scratch = &resolver->scratch;
    struct type type;
    if (buffer->type_is_open)
        buffer->type = guess_type(resolver, buffer);
    references_choose_type(resolver, buffer);
    read_pixels(resolver, buffer);
    if (!name || str_equal(name, buffer->type.name))
        return;
    if (!type_from_name(&resolver->plan->pool, str_lower(scratch, name), &type)) {
        struct strings names = type_builtin_names(scratch);
        resolver_error(resolver, "input-unknown-type", address,
                       strings_suggest(scratch, &names, name), "there is no type '%s'", name);
    } else if (!buffer->type_is_open && !type_same_layout(&type, &buffer->type)) {
        resolver_error(resolver, "input-type-differs", address, "leave the type out",
                       "the kernel takes it as %s, not %s", buffer->type.name, name);
    } else if (argument_is_image(buffer->kind) && !suits_image(buffer, &type)) {
        resolver_error(resolver, "input-bad-image-type", address,
                       pool_format(scratch, "use %s, or a narrower type with 1, 2 or 4 channels",
                                   buffer->type.name),
                       "the kernel's image functions do not work on pixels of type %s", name);
    } else {
        buffer->type = type;
    }
}

/* The shape of its values, text or file; rank 0 if they are bad. */
static struct shape read_data(struct resolver *resolver, struct plan_buffer *buffer)
{
    struct pool *pool = &resolver->plan->pool;
    struct address address = BUFFER_KEY(buffer->name, contents_kinds[buffer->contents].name);
    const struct type *type = &buffer->type;
    struct shape shape = {0};
    buffer->data = pool_text(pool, experiment_get(resolver->experiment, address));
    if (buffer->contents == CONTENTS_VALUES) {
        size_t count;
        const char *failure = values_read(pool, buffer->data, type, NULL, &count);
        if (!failure)
            return shape_line(count);
        resolver_error(resolver, "input-bad-values", address, NULL, "%s", failure);
    } else if (buffer->contents == CONTENTS_FILE) {
        const char *path = experiment_path(pool, resolver->experiment, buffer->data);
        shape = resolver_measure(resolver, address, path, type);
        size_t unpadded = type_unpadded_size(type);
        size_t bytes = unpadded < type->size ? resolver_file_facts(resolver, path).raw_bytes : 0;
        if (bytes && bytes % unpadded == 0 &&
            (!shape.rank || bytes == shape_count(&shape) * type->size))
            buffer->unpadded_count = bytes / unpadded;
        if (buffer->unpadded_count && !shape.rank &&
            finding_is(findings_last(resolver->findings), "input-data-partial-element"))
            findings_suggest(resolver->findings, plan_buffer_padding_text(pool, buffer));
        buffer->data = path_absolute(pool, path);
        buffer->data_count = shape.rank ? shape_count(&shape) : 0;
    } else if (!*buffer->data) {
        resolver_error(resolver, "input-empty-text", address, NULL, "the text is empty");
    } else if (type->is_struct || scalars[type->components[0].scalar].size != 1) {
        resolver_error(resolver, "input-text-needs-char-buffer", address, NULL,
                       "text needs a buffer of char or uchar, and this one holds %s", type->name);
    } else {
        shape = shape_line(size_round_up(strlen(buffer->data), type->size) / type->size);
    }
    return shape;
}

void buffers_collect(struct resolver *resolver)
{
    struct plan *plan = resolver->plan;
    const struct experiment *experiment = resolver->experiment;
    for (size_t i = 0; i < resolver->argument_count; i++) {
        if (argument_takes_buffer(resolver->arguments[i].argument->kind))
            bind_buffer(resolver, &resolver->arguments[i]);
    }
    for (size_t i = 0; i < experiment->count; i++) {
        const struct section *section = &experiment->sections[i];
        if (section->kind == SECTION_BUFFER && !plan_buffer(plan, section->name) &&
            resolver_mentions(resolver, section->name, expr_subscripts))
            add_buffer(resolver, section->name, ARGUMENT_VALUE,
                       (struct buffer_facts){.owner = resolver->steps,
                                             .usage = {.is_passed_on = true, .is_read = true}});
    }
    for (size_t i = 0; i < plan->buffer_count; i++) {
        struct buffer_facts *facts = &resolver->buffers[i];
        struct plan_buffer *buffer = facts->buffer = &plan->buffers[i]; /* now at its final place */
        const struct argument_usage *usage = &facts->usage;
        const struct usage *kernel = &facts->owner->usage;
        facts->has_only_constant_indices =
            usage->constant_reach && !usage->has_free_index && !usage->is_passed_on;
        facts->rank = MAX(usage->rank, 1);
        if (argument_is_image(buffer->kind))
            facts->rank = buffer->kind == ARGUMENT_IMAGE3D ? 3 : 2;
        else if (usage->is_passed_on)
            facts->rank = MAX(facts->rank, MAX(kernel->dimensions, kernel->id_rank));
        read_type(resolver, buffer);
        for (enum contents kind = CONTENTS_VALUES; kind < CONTENTS_COUNT; kind++) {
            if (setting(resolver, buffer, contents_kinds[kind].name))
                buffer->contents = kind;
        }
        if (buffer->contents != CONTENTS_FILL)
            facts->data = read_data(resolver, buffer);
        buffer->count = facts->data.rank ? shape_count(&facts->data) : 0; /* for sizeof */
        references_measure(resolver, buffer);
    }
}

/* Whether its raw file has just the elements that are needed, if they are taken without padding. */
static bool lacks_padding(const struct buffer_facts *facts)
{
    size_t unpadded = facts->buffer->unpadded_count;
    return unpadded && facts->data.rank &&
           (unpadded == facts->buffer->count ||
            (facts->usage.follows_id && !facts->owner->has_size_argument &&
             unpadded == shape_count(&facts->owner->step->range.global)));
}

static void resolve_size(struct resolver *resolver, const struct buffer_facts *facts)
{
    struct plan_buffer *buffer = facts->buffer;
    buffer->size_guessed = !resolver_buffer_shape(resolver, facts, &buffer->shape);
    struct shape guess = guess_shape(resolver, facts);
    if (buffer->size_guessed ||
        (buffer->shape.rank == 1 && shape_count(&guess) == buffer->shape.extent[0]))
        buffer->shape = guess; /* a plain count keeps the rows that the kernel gives it */
    buffer->count = shape_count(&buffer->shape);

    struct address size_key = buffer_size_key(resolver->experiment, buffer->name);
    if (argument_is_image(buffer->kind) && (buffer->shape.rank != facts->rank || !buffer->count))
        resolver_error(resolver, "input-bad-image-shape", size_key,
                       facts->rank == 2 ? "set shape = width, height"
                                        : "set shape = width, height, depth",
                       "a %u-D image needs %u sizes", facts->rank, facts->rank);
    if (buffer->kind == ARGUMENT_LOCAL && !buffer->count)
        resolver_error(resolver, "input-empty-local-buffer", size_key, "use 1 or more",
                       "__local memory cannot be empty");

    const struct shape *data = &facts->data;
    size_t given = data->rank ? shape_count(data) : buffer->count;
    struct address address = BUFFER_KEY(buffer->name, contents_kinds[buffer->contents].name);
    struct place place = resolver_place(resolver, address);
    if (given > buffer->count)
        resolver_error(resolver, "input-data-longer-than-buffer", address,
                       pool_format(&resolver->scratch, "make the size %zu, or leave it out", given),
                       "it has %zu element%s, but the buffer's size is %zu", given, plural(given),
                       buffer->count);
    else if (lacks_padding(facts))
        findings_add(resolver->findings, "input-data-without-padding", SEVERITY_WARNING, place,
                     "%s: %s", place.field, plan_buffer_padding_text(&resolver->scratch, buffer));
    else if (given < buffer->count && buffer->contents != CONTENTS_TEXT)
        findings_add(resolver->findings, "input-data-shorter-than-buffer", SEVERITY_WARNING, place,
                     "%s: it has %zu of the buffer's %zu elements; the others are 0", place.field,
                     given, buffer->count);
    else if (data->rank == 2 && buffer->shape.rank == 2 &&
             data->extent[0] != buffer->shape.extent[0])
        findings_add(resolver->findings, "input-data-shape-differs", SEVERITY_WARNING, place,
                     "%s: it is %s, but the buffer is %s (width first), so the rows do not match",
                     place.field, shape_text(data).text, shape_text(&buffer->shape).text);
}

/* Gives one expression, or one for each, to the components in `field`; NULL means all. Returns
 * false if the setting is bad. */
static bool read_formulas(struct resolver *resolver, const struct plan_buffer *buffer,
                          const struct setting *given, const char *field, struct formula *out)
{
    struct pool *scratch = &resolver->scratch;
    struct address address = BUFFER_KEY(buffer->name, given->key);
    struct strings pieces = expr_split(&resolver->plan->pool, given->value);
    struct field_components found = type_field(&buffer->type, field);
    if (!found.count) {
        struct strings fields = type_fields(scratch, &buffer->type);
        return resolver_error(resolver, "input-unknown-field", address,
                              strings_suggest(scratch, &fields, field ? field : ""),
                              "a %s has no field '%s'", buffer->type.name, field);
    }
    bool is_list = found.count == 1 && str_starts(given->key, "fill");
    if (pieces.count != 1 && pieces.count != found.count)
        return resolver_error(resolver, "input-wrong-value-count", address,
                              is_list ? "for a list of numbers, use values" : NULL,
                              "it has %zu expressions, but an element takes %zu", pieces.count,
                              found.count);
    struct expr_scope scope = plan_scope(scratch, resolver->plan, NULL);
    scope.per_element = true;
    for (scope.lane = 0; scope.lane < found.count; scope.lane++) {
        const char *text = resolver_expand(resolver, &resolver->plan->pool,
                                           pieces.items[pieces.count == 1 ? 0 : scope.lane]);
        struct expr_error error;
        if (!expr_compile(scratch, text, &scope, &error))
            return resolver_error(resolver, error.id, address, error.fix, "%s", error.message);
        out[found.first + scope.lane] =
            (struct formula){text, pool_text(&resolver->plan->pool, given->key), scope.lane};
    }
    return true;
}

/* The expressions of `key` for each component; those of `key`.FIELD take precedence. */
static struct formula *read_expressions(struct resolver *resolver, const struct plan_buffer *buffer,
                                        const struct section *section, const char *key)
{
    struct formula *out =
        pool_alloc(&resolver->plan->pool, buffer->type.component_count, sizeof *out);
    const struct setting *whole =
        experiment_setting(resolver->experiment, BUFFER_KEY(buffer->name, key));
    if (whole)
        read_formulas(resolver, buffer, whole, NULL, out);
    for (size_t i = 0; section && i < section->count; i++) {
        const struct setting *given = &section->settings[i];
        if (given != whole && str_equal(key_find(SECTION_BUFFER, given->key)->name, key))
            read_formulas(resolver, buffer, given, given->key + strlen(key) + 1, out);
    }
    return out;
}

static void read_feed(struct resolver *resolver, struct plan_buffer *buffer)
{
    struct address address = BUFFER_KEY(buffer->name, "feed");
    const char *name = setting(resolver, buffer, "feed");
    if (!name)
        return;
    const struct plan_buffer *from = plan_buffer(resolver->plan, name);
    struct strings names = plan_buffer_names(&resolver->scratch, resolver->plan);
    if (!from || !plan_buffer_has_contents(from))
        resolver_error(resolver, "input-unknown-buffer", address,
                       strings_suggest(&resolver->scratch, &names, name),
                       "there is no buffer '%s' to feed back", name);
    else if (from->count != buffer->count || !type_same_layout(&from->type, &buffer->type))
        resolver_error(resolver, "input-feed-buffers-differ", address,
                       "give both the same type and size", "%s[%zu] cannot be fed into %s[%zu]",
                       from->type.name, from->count, buffer->type.name, buffer->count);
    else
        buffer->feed = from->name;
}

static void resolve_contents(struct resolver *resolver, const struct buffer_facts *facts)
{
    struct plan_buffer *buffer = facts->buffer;
    const struct section *section =
        experiment_section(resolver->experiment, SECTION_BUFFER, buffer->name);
    for (size_t i = 0; section && buffer->kind == ARGUMENT_LOCAL && i < section->count; i++) {
        if (!key_find(SECTION_BUFFER, section->settings[i].key)->suits_local)
            resolver_error(resolver, "input-key-not-for-local-buffer",
                           BUFFER_KEY(buffer->name, section->settings[i].key), "set only its count",
                           "the host can neither write nor read __local memory");
    }
    buffer->fills = read_expressions(resolver, buffer, section, "fill");
    buffer->expects = read_expressions(resolver, buffer, section, "expect");
    references_attach(resolver, buffer);
    buffer->contents_guessed =
        buffer->contents == CONTENTS_FILL && !setting(resolver, buffer, "fill");
    for (size_t i = 0; buffer->contents == CONTENTS_FILL && i < buffer->type.component_count; i++) {
        if (!buffer->fills[i].text)
            buffer->fills[i] = (struct formula){
                guess_fill(resolver, facts, buffer->type.components[i].scalar), "fill", i};
    }
    resolver_read_keys(resolver, HOLDS_CHOICE, SECTION_BUFFER, buffer->name, buffer);
    read_feed(resolver, buffer);
    resolver_read_keys(resolver, HOLDS_AMOUNT, SECTION_BUFFER, buffer->name, buffer);
}

/* The shape of the picture file that fills it, or that it is compared with; or NULL. */
static const struct shape *picture_shape(const struct buffer_facts *facts)
{
    const struct plan_buffer *buffer = facts->buffer;
    if (buffer->contents == CONTENTS_FILE && path_is_picture(buffer->data))
        return &facts->data;
    return buffer->reference && path_is_picture(buffer->reference) ? &buffer->reference_shape
                                                                   : NULL;
}

/* A kernel with one index gives its output no rows, and yet makes a picture. Expressions that
 * name rows and columns must keep their meaning. */
static bool may_get_rows(const struct resolver *resolver, const struct plan_buffer *buffer)
{
    return buffer->size_guessed && buffer->shape.rank == 1 &&
           !resolver_mentions(resolver, "col", expr_mentions) &&
           !resolver_mentions(resolver, "row", expr_mentions);
}

/* Pictures, and results of their shape, start in the image view. A `view` key comes later. */
static void show_as_pictures(const struct resolver *resolver)
{
    const struct plan *plan = resolver->plan;
    for (size_t p = 0; p < plan->buffer_count; p++) {
        const struct shape *shape = picture_shape(&resolver->buffers[p]);
        for (size_t i = 0; shape && shape->rank == 2 && i < plan->buffer_count; i++) {
            struct plan_buffer *buffer = &plan->buffers[i];
            if ((i != p && !plan_buffer_is_output(buffer)) || buffer->count != shape_count(shape))
                continue;
            if (may_get_rows(resolver, buffer))
                buffer->shape = *shape;
            if (buffer->shape.rank == 2 && buffer->shape.extent[0] == shape->extent[0])
                buffer->view = VIEW_IMAGE;
        }
    }
}

static void read_region(struct resolver *resolver, const struct argument_facts *facts)
{
    struct address address = STEP_KEY(
        facts->key.section, pool_format(&resolver->scratch, "region.%s", facts->argument->name));
    enum argument_kind kind = facts->argument->kind;
    struct shape sizes;
    if (!resolver_sizes(resolver, address, 0, false, &sizes))
        return;
    if (kind != ARGUMENT_GLOBAL && kind != ARGUMENT_CONSTANT) {
        resolver_error(resolver, "input-bad-region", address, "leave it out",
                       "only a __global or __constant pointer can get a sub-buffer");
        return;
    }
    const struct plan_buffer *buffer = &resolver->plan->buffers[facts->binding->buffer];
    if (sizes.rank != 2 || !sizes.extent[1])
        resolver_error(resolver, "input-bad-region", address, "write it as 1024, 256",
                       "it takes an origin and a size above 0, both in bytes");
    else if (size_add(sizes.extent[0], sizes.extent[1]) > plan_buffer_bytes(buffer))
        resolver_error(resolver, "input-bad-region", address, NULL,
                       "%zu bytes from byte %zu on do not fit into the %zu bytes of '%s'",
                       sizes.extent[1], sizes.extent[0], plan_buffer_bytes(buffer), buffer->name);
    else
        memcpy(facts->binding->region, sizes.extent, sizeof facts->binding->region);
}

void buffers_resolve(struct resolver *resolver)
{
    const struct plan *plan = resolver->plan;
    for (size_t i = 0; i < plan->buffer_count; i++)
        resolve_size(resolver, &resolver->buffers[i]);
    for (size_t i = 0; i < plan->buffer_count; i++)
        references_fit(resolver, &resolver->buffers[i]);
    show_as_pictures(resolver);
    for (size_t i = 0; i < plan->buffer_count; i++)
        resolve_contents(resolver, &resolver->buffers[i]);
    for (size_t i = 0; i < resolver->argument_count; i++)
        read_region(resolver, &resolver->arguments[i]);
    /* A fill may read other buffers, as long as there is an order in which all can be filled. */
    size_t *order = pool_alloc(&resolver->scratch, plan->buffer_count, sizeof *order);
    size_t fillable = plan_fill_order(plan, order);
    if (fillable < plan->buffer_count)
        resolver_error(resolver, "input-circular-fill",
                       BUFFER_KEY(plan->buffers[order[fillable]].name, "fill"), NULL,
                       "it needs a buffer whose fill depends on itself");
}

void buffers_note_counts(struct resolver *resolver, bool with_guesses)
{
    for (size_t i = 0; i < resolver->plan->buffer_count; i++) {
        struct shape shape;
        if (!resolver_buffer_shape(resolver, &resolver->buffers[i], &shape))
            shape = with_guesses ? guess_shape(resolver, &resolver->buffers[i]) : shape_line(0);
        resolver->plan->buffers[i].count = shape_count(&shape);
    }
}
