/* What the files of the export share.
 *
 * A name from the experiment reaches the C only as a stem behind a prefix that tells its role:
 * host_a, device_a, COUNT_A, PARAM_N, run_copy. The program's own names have none of these
 * prefixes, so no name can meet a keyword, a macro of the C library or another name. */
#ifndef CLEXPLORE_EXPORT_EXPORT_PARTS_H
#define CLEXPLORE_EXPORT_EXPORT_PARTS_H

#include "engine/export/export_files.h"
#include "engine/export/export_text.h"

/* A member of a struct on the host: `count` components in a row, from `first` on. */
struct host_field {
    const char *name;
    size_t first, count;
};

struct host_type {
    const struct type *type;
    const char *name;          /* "cl_float4", "type_body" */
    struct host_field *fields; /* of a struct */
    size_t field_count;
};

struct host_buffer {
    const struct plan_buffer *plan;
    const char *stem, *upper;
    struct host_type type;
};

struct host_constant {
    const char *source; /* the parameter that it stands for, or NULL */
    const char *name, *type, *value;
};

struct exporter {
    const struct export_input *input;
    struct pool *pool;
    struct export_files files;
    const char *options;   /* for the build */
    const char *main_name; /* what a kernel named main is called */
    struct host_buffer *buffers;
    struct host_type *structs;
    size_t struct_count;
    struct host_constant *constants;
    size_t constant_count;
    struct strings kernels, kernel_stems, step_stems, samplers;
    struct strings taken_types, taken_constants, taken_samplers;
    bool uses_doubles, uses_images;

    /* The parts of host.c, which are written side by side. */
    struct strbuf types, params, sizes, fills, sends, steps, fetches, shows;
};

void export_add_file(struct exporter *exporter, const char *name, const void *bytes, size_t length);
void export_add_text(struct exporter *exporter, const char *name, const char *text);

/* A struct is declared when it is first asked for. */
struct host_type export_type(struct exporter *exporter, const struct type *type);
const char *export_initializer(struct pool *pool, const struct host_type *type,
                               const void *element);

/* Whether that initializer gives back every bit: not so for a NaN's payload, or used padding. */
bool export_is_exact(const struct host_type *type, const void *element);

/* What follows an element to reach a component: "", ".s[2]" or ".position[1]". NULL for one
 * that shares its bytes with another. */
const char *export_member(struct pool *pool, const struct host_type *type, size_t component);

/* One size of a setting, in terms of the parameters' constants if C computes it alike. */
const char *export_size(struct exporter *exporter, struct address setting, unsigned axis,
                        size_t value);

/* The constant that holds a by-value argument. */
const char *export_argument(struct exporter *exporter, size_t step, size_t index,
                            const struct host_type *type);

/* Each writes the functions for one buffer or step. */
void export_contents(struct exporter *exporter, const struct host_buffer *buffer);
void export_show(struct exporter *exporter, size_t buffer);
void export_buffer(struct exporter *exporter, size_t buffer);
void export_step(struct exporter *exporter, size_t step);

void export_host(struct exporter *exporter);
void export_support(struct exporter *exporter);

#endif
