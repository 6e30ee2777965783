#include "core/opencl/property_rows.h"

static const char *const group_names[GROUP_COUNT] = {"Identity",
                                                     "Work-items and groups",
                                                     "Memory",
                                                     "Numbers and vectors",
                                                     "Language and extensions",
                                                     "Images",
                                                     "Queues and timing",
                                                     "Hardware",
                                                     "Platform"};

static void add_heading(struct pool *pool, struct property_rows *listed, const char *label)
{
    *POOL_APPEND(pool, listed->rows, listed->count) =
        (struct property_row){.is_heading = true, .label = label, .value = "", .meaning = ""};
}

static void add_properties(struct pool *pool, struct property_rows *listed,
                           const struct properties *properties)
{
    enum property_group group = GROUP_COUNT;
    for (size_t i = 0; i < properties->count; i++) {
        const struct property *property = &properties->items[i];
        const struct property_info *info = &property_table[property->row];
        if (info->group != group)
            add_heading(pool, listed, group_names[info->group]);
        group = info->group;
        *POOL_APPEND(pool, listed->rows, listed->count) =
            (struct property_row){.label = info->label,
                                  .value = property_text(pool, property),
                                  .name = info->name,
                                  .meaning = info->meaning,
                                  .failed = property->status != CL_SUCCESS};
    }
}

static void add_extensions(struct pool *pool, struct property_rows *listed, const char *names)
{
    struct strings extensions = strings_split(pool, names, " ");
    strings_sort(&extensions);
    for (size_t i = 0; i < extensions.count; i++) {
        const char *meaning = extension_meaning(extensions.items[i]);
        if (i == 0)
            add_heading(pool, listed, "What the extensions give");
        *POOL_APPEND(pool, listed->rows, listed->count) =
            (struct property_row){.label = extensions.items[i], .value = meaning, .meaning = ""};
    }
}

static void add_image_formats(struct pool *pool, struct property_rows *listed,
                              const struct device *device)
{
    struct strings orders = {0};
    for (size_t i = 0; i < device->format_count; i++)
        strings_add_once(pool, &orders, image_order_name(pool, device->formats[i].order));
    for (size_t o = 0; o < orders.count; o++) {
        struct strings channels = {0};
        for (size_t i = 0; i < device->format_count; i++) {
            if (str_equal(image_order_name(pool, device->formats[i].order), orders.items[o]))
                strings_add_once(pool, &channels,
                                 image_channel_name(pool, device->formats[i].channel));
        }
        strings_sort(&channels);
        if (o == 0)
            add_heading(pool, listed, "2-D image formats");
        *POOL_APPEND(pool, listed->rows, listed->count) = (struct property_row){
            .label = pool_format(pool, "Format %s", orders.items[o]),
            .value = strings_join(pool, &channels, ", "),
            .meaning = "The channel types that an image with these channels can "
                       "have. read_imagef reads the NORM and FLOAT ones."};
    }
}

struct property_rows property_rows_of_device(struct pool *pool, const struct device *device)
{
    struct property_rows listed = {0};
    add_properties(pool, &listed, &device->properties);
    add_extensions(pool, &listed, device_text(device, CL_DEVICE_EXTENSIONS));
    add_image_formats(pool, &listed, device);
    add_properties(pool, &listed, &device->platform->properties);
    return listed;
}

struct property_rows property_rows_of_platform(struct pool *pool, const struct platform *platform)
{
    struct property_rows listed = {0};
    add_properties(pool, &listed, &platform->properties);
    add_extensions(pool, &listed, properties_text(&platform->properties, CL_PLATFORM_EXTENSIONS));
    return listed;
}

static const struct property_row *find_row(const struct property_rows *listed,
                                           const struct property_row *like)
{
    for (size_t i = 0; i < listed->count; i++) {
        if (!listed->rows[i].is_heading && str_equal(listed->rows[i].name, like->name) &&
            str_equal(listed->rows[i].label, like->label))
            return &listed->rows[i];
    }
    return NULL;
}

static struct property_row side_by_side(const struct property_row *first,
                                        const struct property_row *second)
{
    struct property_row row = first ? *first : *second;
    bool is_extension = !row.name && !*row.meaning;
    if (is_extension)
        row.meaning = row.value;
    const char *absent = is_extension ? "no" : "not reported";
    row.value = first ? (is_extension ? "yes" : first->value) : absent;
    row.other = second ? (is_extension ? "yes" : second->value) : absent;
    return row;
}

struct property_rows property_rows_compare(struct pool *pool, const struct device *first,
                                           const struct device *second)
{
    const struct property_rows devices[] = {property_rows_of_device(pool, first),
                                            property_rows_of_device(pool, second)};
    struct property_rows listed = {0};
    for (int same = 0; same <= 1; same++) {
        add_heading(pool, &listed, same ? "The same on both" : "Differences");
        for (size_t which = 0; which < COUNT_OF(devices); which++) {
            for (size_t i = 0; i < devices[which].count; i++) {
                const struct property_row *own = &devices[which].rows[i];
                const struct property_row *other = find_row(&devices[!which], own);
                if (own->is_heading || (which && other))
                    continue;
                struct property_row row =
                    which ? side_by_side(NULL, own) : side_by_side(own, other);
                if (str_equal(row.value, row.other) == same)
                    *POOL_APPEND(pool, listed.rows, listed.count) = row;
            }
        }
    }
    return listed;
}
