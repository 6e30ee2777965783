/* The properties of platforms and devices. One table drives queries, screen, text and JSON. */
#ifndef CLEXPLORE_OPENCL_PROPERTY_H
#define CLEXPLORE_OPENCL_PROPERTY_H

#include "core/value/type.h"

#include <CL/cl.h> /* for its constants alone */

enum property_group {
    GROUP_IDENTITY,
    GROUP_COMPUTE,
    GROUP_MEMORY,
    GROUP_NUMBERS,
    GROUP_LANGUAGE,
    GROUP_IMAGES,
    GROUP_QUEUES,
    GROUP_VENDOR,
    GROUP_PLATFORM,
    GROUP_COUNT
};

enum property_format {
    FORMAT_TEXT,
    FORMAT_EXTENSIONS,
    FORMAT_COUNT,
    FORMAT_BYTES,
    FORMAT_BITS,
    FORMAT_MEGAHERTZ,
    FORMAT_NANOSECONDS,
    FORMAT_HEX,
    FORMAT_TRUTH,
    FORMAT_VERSION,
    FORMAT_SIZES,
    FORMAT_FLAGS,
    FORMAT_CHOICE,
    FORMAT_CHOICES_32,
    FORMAT_CHOICES_64,
    FORMAT_VERSIONED_NAMES,
    FORMAT_UUID,
    FORMAT_PCI_ADDRESS
};

/* A bit or a value of an enumeration. Lists of them end with a NULL name. */
struct property_word {
    uint64_t value;
    const char *name;
    const char *plain;
};

struct property_info {
    uint32_t code;
    unsigned since; /* the OpenCL version that has it, as 12 for 1.2; 0 if none does */
    const char *name;
    const char *extension; /* which also brings it; or NULL */
    enum property_group group;
    enum property_format format;
    const struct property_word *words;
    const char *label;
    const char *meaning;
};

extern const struct property_info property_table[];
extern const size_t property_table_size;

/* A driver's raw answer to one query. */
struct property {
    size_t row; /* of the table */
    int32_t status;
    const void *bytes; /* followed by a NUL */
    size_t size;
};

struct properties {
    struct property *items;
    size_t count;
};

const struct property *properties_find(const struct properties *properties, uint32_t code);

/* Empty, or 0, for what is missing. */
const char *properties_text(const struct properties *properties, uint32_t code);
uint64_t property_number(const struct property *property);

/* The entries of an array of numbers. */
size_t property_item_count(const struct property *property);
uint64_t property_item(const struct property *property, size_t index);

/* The decoded bits or choices, by their CL_ names or in plain words. */
struct strings property_words(struct pool *pool, const struct property *property, bool plain);

struct versioned_name {
    uint32_t version;
    char name[64];
};

/* False past the last entry. */
bool property_versioned_name(const struct property *property, size_t index,
                             struct versioned_name *out);

/* In human units; for a failed query, the error. */
const char *property_text(struct pool *pool, const struct property *property);

/* What an extension gives to someone who writes kernels. */
const char *extension_meaning(const char *name);

struct image_format {
    uint32_t order, channel;
};

/* For pixels of this type, which a kernel accesses as 'f', 'i' or 'u'. */
struct image_format image_format_for(const struct type *type, char access);

/* Reads "BGRA, UNORM_INT8", in any letter case and with or without CL_. */
bool image_format_parse(const char *text, struct image_format *out);
/* The type of a pixel as the host stores it. False if there is none, as for three channels. */
bool image_format_type(struct pool *pool, struct image_format format, struct type *out);

/* "RGBA" and "UNORM_INT8" */
const char *image_order_name(struct pool *pool, uint32_t order);
const char *image_channel_name(struct pool *pool, uint32_t type);

#endif
