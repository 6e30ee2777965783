#include "core/debugger/cell.h"

#include "base/strbuf.h"

#include <inttypes.h>
#include <string.h>

enum { MOST_TEXT_LEAVES = 32 };

/* A cell is so many values of one type. */
struct layout {
    const struct recorded_type *type;
    size_t count;
};

/* For an access that does not follow the declared type, as through a cast pointer. */
static const struct recorded_type raw_byte = {RECORDED_SCALAR, "uchar", 1, SCALAR_UCHAR};

static int64_t floor_divide(int64_t offset, size_t size)
{
    int64_t divisor = (int64_t)MAX(size, 1);
    return offset / divisor - (offset % divisor < 0);
}

static bool has_elements(const struct recorded_type *type)
{
    return type->kind == RECORDED_ARRAY || type->kind == RECORDED_VECTOR;
}

static const struct recorded_field *field_around(const struct recording *recording,
                                                 const struct recorded_type *type, size_t offset,
                                                 size_t size)
{
    for (size_t i = 0; type->kind == RECORDED_STRUCT && i < type->field_count; i++) {
        const struct recorded_field *field = &type->fields[i];
        if (offset >= field->offset &&
            offset + size <= field->offset + recording->types[field->type].size)
            return field;
    }
    return NULL;
}

static void add_subscript(struct strbuf *name, const struct recorded_type *of, int64_t index,
                          size_t count)
{
    if (!name)
        return;
    if (of->kind != RECORDED_VECTOR && count > 1) {
        strbuf_format(name, "[%" PRId64 "..%" PRIu64 "]", index, (uint64_t)index + count - 1);
    } else if (of->kind != RECORDED_VECTOR) {
        strbuf_format(name, "[%" PRId64 "]", index);
    } else {
        strbuf_add(name, of->count > 4 ? ".s" : ".");
        const char *letters = of->count > 4 ? "0123456789abcdef" : "xyzw";
        for (size_t lane = (size_t)index; lane < (size_t)index + count; lane++)
            strbuf_add_char(name, letters[lane % strlen(letters)]);
    }
}

/* Goes down from the region's type to the part that the cell is. `name` may be NULL. */
static struct layout descend(const struct recording *recording, struct cell cell,
                             struct strbuf *name)
{
    if (cell.region == RECORDED_NONE)
        return (struct layout){&raw_byte, cell.size};
    const struct recorded_type *type = &recording->types[recording->regions[cell.region].type];
    int64_t offset = cell.offset;
    if (type->kind != RECORDED_ARRAY && type->size && (uint64_t)offset >= type->size) {
        add_subscript(name, &raw_byte, floor_divide(offset, type->size), 1);
        offset =
            (int64_t)((uint64_t)offset - (uint64_t)floor_divide(offset, type->size) * type->size);
    }
    for (;;) {
        const struct recorded_type *element =
            has_elements(type) ? &recording->types[type->element] : NULL;
        bool is_whole = cell.size == type->size ||
                        (type->kind == RECORDED_VECTOR && cell.size == type->count * element->size);
        if (!offset && is_whole && !(element && element->size == type->size))
            return (struct layout){type, 1};
        const struct recorded_field *field =
            field_around(recording, type, (size_t)offset, cell.size);
        if (field) {
            if (name)
                strbuf_format(name, ".%s", field->name);
            type = &recording->types[field->type];
            offset -= (int64_t)field->offset;
            continue;
        }
        if (!element || !element->size)
            break;
        int64_t index = floor_divide(offset, element->size);
        size_t within = (size_t)((uint64_t)offset - (uint64_t)index * element->size);
        if (!within && cell.size > element->size && cell.size % element->size == 0) {
            add_subscript(name, type, index, cell.size / element->size);
            return (struct layout){element, cell.size / element->size};
        }
        add_subscript(name, type, index, 1); /* as in C, a row may run on into the next */
        type = element;
        offset = (int64_t)within;
    }
    if (name)
        strbuf_format(name, " (%zu byte%s from byte %" PRId64 ")", cell.size, plural(cell.size),
                      offset);
    return (struct layout){&raw_byte, cell.size};
}

struct cell cell_of_region(const struct recording *recording, uint32_t region)
{
    return (struct cell){region, 0, recording->types[recording->regions[region].type].size};
}

struct cell cell_of_event(const struct event *event)
{
    return (struct cell){event->region, event->offset, event->size};
}

struct cell_value cell_value_of_event(const struct recording *recording, const struct event *event)
{
    return (struct cell_value){cell_of_event(event), event_value(recording, event), NULL};
}

static size_t element_size(const struct recording *recording, uint32_t region)
{
    return MAX(region_cell_type(recording, &recording->regions[region])->size, 1);
}

size_t cell_element_count(const struct recording *recording, uint32_t region)
{
    return cell_of_region(recording, region).size / element_size(recording, region);
}

struct cell cell_of_element(const struct recording *recording, uint32_t region, int64_t index)
{
    size_t size = element_size(recording, region);
    return (struct cell){region, (int64_t)((uint64_t)index * size), size};
}

int64_t cell_element_index(const struct recording *recording, struct cell cell)
{
    return cell.region == RECORDED_NONE
               ? 0
               : floor_divide(cell.offset, element_size(recording, cell.region));
}

size_t cell_row_length(const struct recording *recording, uint32_t region)
{
    size_t rank = 0, length = 0;
    for (const struct recorded_type *type = &recording->types[recording->regions[region].type];
         type->kind == RECORDED_ARRAY; type = &recording->types[type->element], rank++)
        length = type->count;
    return rank > 1 ? length : 0;
}

uint32_t cell_region_of_buffer(const struct recording *recording, size_t buffer)
{
    for (uint32_t i = 0; i < recording->region_count; i++) {
        if (recording->regions[i].buffer == buffer)
            return i;
    }
    return RECORDED_NONE;
}

bool cell_is_inside(const struct recording *recording, struct cell cell)
{
    return cell.region != RECORDED_NONE && cell.offset >= 0 &&
           size_add((size_t)cell.offset, cell.size) <= recording->regions[cell.region].size;
}

bool cell_overlaps(struct cell a, struct cell b)
{
    uint64_t distance = (uint64_t)b.offset - (uint64_t)a.offset;
    return a.region == b.region && a.region != RECORDED_NONE &&
           (a.offset <= b.offset ? distance < a.size : -distance < b.size);
}

const char *cell_name(struct pool *pool, const struct recording *recording, struct cell cell)
{
    if (cell.region == RECORDED_NONE)
        return "an unknown address";
    struct strbuf name = {0};
    const char *region = recording->regions[cell.region].name;
    strbuf_add(&name, *region ? region : "(temporary)");
    descend(recording, cell, &name);
    return strbuf_finish(&name, pool);
}

static const char *type_name(struct pool *pool, const struct recording *recording,
                             const struct recorded_type *type)
{
    const char *extents = "";
    for (; type->kind == RECORDED_ARRAY; type = &recording->types[type->element])
        extents = pool_format(pool, "%s[%zu]", extents, type->count);
    if (type->kind != RECORDED_POINTER)
        return pool_format(pool, "%s%s", type->name, extents);
    const char *target = recording->types[type->element].name;
    const char *space =
        type->space == SPACE_PRIVATE ? "" : pool_format(pool, "__%s ", space_name(type->space));
    return pool_format(pool, "%s%s *%s", space, *target ? target : "void", extents);
}

const char *cell_type_name(struct pool *pool, const struct recording *recording, struct cell cell)
{
    struct layout layout = descend(recording, cell, NULL);
    const char *name = type_name(pool, recording, layout.type);
    return layout.count == 1 ? name : pool_format(pool, "%s[%zu]", name, layout.count);
}

static size_t part_count(struct layout layout)
{
    if (layout.count != 1)
        return layout.count;
    if (layout.type->kind == RECORDED_STRUCT)
        return layout.type->field_count;
    return has_elements(layout.type) ? layout.type->count : 0;
}

static struct cell_leaf part_at(const struct recording *recording, struct layout layout,
                                size_t index)
{
    const struct recorded_type *type = layout.type;
    if (layout.count == 1 && type->kind == RECORDED_STRUCT)
        return (struct cell_leaf){type->fields[index].offset,
                                  &recording->types[type->fields[index].type]};
    if (layout.count == 1)
        type = &recording->types[type->element];
    return (struct cell_leaf){index * type->size, type};
}

struct cells cell_parts(struct pool *pool, const struct recording *recording, struct cell cell,
                        size_t most)
{
    struct layout layout = descend(recording, cell, NULL);
    /* A part that fills the cell could not be told from it. */
    while (part_count(layout) && part_at(recording, layout, 0).type->size == cell.size)
        layout = (struct layout){part_at(recording, layout, 0).type, 1};
    struct cells parts = {0};
    for (size_t i = 0; i < MIN(part_count(layout), most); i++) {
        struct cell_leaf part = part_at(recording, layout, i);
        if (part.type->size < cell.size)
            *POOL_APPEND(pool, parts.items, parts.count) =
                (struct cell){cell.region, cell.offset + (int64_t)part.offset, part.type->size};
    }
    return parts;
}

static void add_leaves(struct pool *pool, const struct recording *recording, struct layout layout,
                       size_t offset, size_t most, struct cell_leaves *leaves)
{
    enum recorded_type_kind kind = layout.type->kind;
    if (layout.count == 1 && (kind == RECORDED_SCALAR || kind == RECORDED_POINTER))
        *POOL_APPEND(pool, leaves->items, leaves->count) = (struct cell_leaf){offset, layout.type};
    for (size_t i = 0; i < part_count(layout) && leaves->count < most; i++) {
        struct cell_leaf part = part_at(recording, layout, i);
        add_leaves(pool, recording, (struct layout){part.type, 1}, offset + part.offset, most,
                   leaves);
    }
}

struct cell_leaves cell_leaves(struct pool *pool, const struct recording *recording,
                               struct cell cell, size_t most)
{
    struct cell_leaves leaves = {0};
    add_leaves(pool, recording, descend(recording, cell, NULL), 0, most, &leaves);
    return leaves;
}

static bool is_leaf_set(struct cell_value value, struct cell_leaf leaf)
{
    return value.bytes && leaf.offset + leaf.type->size <= value.cell.size &&
           !(value.is_set && memchr(value.is_set + leaf.offset, false, leaf.type->size));
}

bool cell_leaf_number(struct cell_value value, struct cell_leaf leaf, struct number *out)
{
    if (leaf.type->kind != RECORDED_SCALAR || !is_leaf_set(value, leaf))
        return false;
    *out = scalar_load(leaf.type->scalar, value.bytes + leaf.offset);
    return true;
}

static const char *pointer_text(struct pool *pool, const struct recording *recording,
                                const struct recorded_type *type, const void *bytes)
{
    size_t pointer;
    memcpy(&pointer, bytes, sizeof pointer);
    struct cell target = {.size = MAX(recording->types[type->element].size, 1)};
    if (!recording_pointer(recording, type->space, pointer, &target.region, &target.offset))
        return pointer ? "(wild pointer)" : "NULL";
    const struct region *region = &recording->regions[target.region];
    int64_t index = cell_element_index(recording, target);
    bool is_element = cell_of_element(recording, target.region, index).offset == target.offset;
    if (!is_element || (recording->types[region->type].kind != RECORDED_ARRAY && !index))
        return pool_format(pool, "&%s", cell_name(pool, recording, target));
    return pool_format(pool, "%s %c %" PRId64, *region->name ? region->name : "(temporary)",
                       index < 0 ? '-' : '+', index < 0 ? -index : index);
}

const char *cell_leaf_text(struct pool *pool, const struct recording *recording,
                           struct cell_value value, struct cell_leaf leaf)
{
    struct number number;
    if (cell_leaf_number(value, leaf, &number))
        return pool_text(pool, scalar_text(leaf.type->scalar, number).text);
    if (leaf.type->kind == RECORDED_POINTER && is_leaf_set(value, leaf))
        return pointer_text(pool, recording, leaf.type, value.bytes + leaf.offset);
    if (leaf.type->kind == RECORDED_OPAQUE)
        return pool_format(pool, "<%s>", leaf.type->name);
    return "?";
}

struct writer {
    struct pool *pool;
    const struct recording *recording;
    struct cell_value value;
    struct strbuf text;
    size_t leaves;
};

static void write_value(struct writer *writer, struct layout layout, size_t offset)
{
    const struct recorded_type *type = layout.type;
    if (!part_count(layout)) {
        strbuf_add(&writer->text, cell_leaf_text(writer->pool, writer->recording, writer->value,
                                                 (struct cell_leaf){offset, type}));
        writer->leaves++;
        return;
    }
    bool is_struct = layout.count == 1 && type->kind == RECORDED_STRUCT;
    const char *brackets = is_struct                                            ? "{}"
                           : layout.count == 1 && type->kind == RECORDED_VECTOR ? "()"
                                                                                : "[]";
    strbuf_add_char(&writer->text, brackets[0]);
    for (size_t i = 0; i < part_count(layout); i++) {
        struct cell_leaf part = part_at(writer->recording, layout, i);
        strbuf_add(&writer->text, i ? ", " : "");
        if (writer->leaves >= MOST_TEXT_LEAVES ||
            offset + part.offset + MIN(part.type->size, sizeof(uint64_t)) > CELL_TEXT_BYTES) {
            strbuf_add(&writer->text, "…");
            break;
        }
        if (is_struct)
            strbuf_format(&writer->text, "%s ", type->fields[i].name);
        write_value(writer, (struct layout){part.type, 1}, offset + part.offset);
    }
    strbuf_add_char(&writer->text, brackets[1]);
}

const char *cell_text(struct pool *pool, const struct recording *recording, struct cell_value value)
{
    if (!value.bytes)
        return "?";
    struct writer writer = {pool, recording, value};
    write_value(&writer, descend(recording, value.cell, NULL), 0);
    return strbuf_finish(&writer.text, pool);
}
