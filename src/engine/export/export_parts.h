/* What the files of the export share.
 *
 * A name from the experiment reaches the C only as a stem behind a prefix that tells its role:
 * host_a, device_a, COUNT_A, PARAM_N, run_copy, loop_time, var_k. The program's own names have none
 * of these prefixes, so no name can meet a keyword, a macro of the C library or another name. */
#ifndef CLEXPLORE_EXPORT_EXPORT_PARTS_H
#define CLEXPLORE_EXPORT_EXPORT_PARTS_H

#include "engine/export/export_text.h"
#include "engine/export/template.h"
#include "engine/run/runner.h"

struct export_file {
    const char *name;  /* relative to the program's folder */
    const void *bytes; /* in the exporter's pool, or in the run's memory */
    size_t length;
};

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
    bool has_reader; /* for a loop's `while` */
};

struct host_constant {
    const char *source; /* the parameter that it stands for, or NULL */
    const char *name, *type, *value;
};

struct exporter {
    struct pool *pool;
    const struct experiment *experiment;
    const struct source *source;
    const struct program *program;
    const struct outcome *outcome;
    const struct plan *plan;

    struct export_file *files;
    size_t file_count;
    struct template_values values;
    const char *options;   /* for the build */
    const char *main_name; /* what a kernel named main is called */
    struct host_buffer *buffers;
    struct host_type *structs;
    size_t struct_count;
    struct host_constant *constants;
    size_t constant_count;
    struct strings kernels, kernel_stems, step_stems;
    struct strings taken_types, taken_constants, taken_samplers, taken_parts;
    struct walk walk;                     /* for its compiled expressions */
    struct strings loop_stems, variables; /* of each loop */
    struct strings declared;              /* helper functions */
    size_t sum_count;
    const char *obstacle; /* what an expression does that cannot be written in C; or NULL */

    /* The parts of host.c, which are written side by side. */
    struct strbuf types, params, sizes, left_out, fills, sends, helpers, steps, fetches, shows;
};

/* Makes the files, from the fields up to `plan`. False if a pattern cannot be read. */
bool export_compose(struct exporter *exporter, struct findings *findings);

/* A struct is declared when it is first asked for. */
struct host_type export_type(struct exporter *exporter, const struct type *type);
const char *export_initializer(struct pool *pool, const struct host_type *type,
                               const void *element);

/* Whether that initializer gives back every bit: not so for a NaN's payload, or used padding. */
bool export_is_exact(struct pool *pool, const struct host_type *type, const void *element);

/* What follows an element to reach a component: "", ".s[2]" or ".position[1]". NULL for one
 * that shares its bytes with another. */
const char *export_member(struct pool *pool, const struct host_type *type, size_t component);

/* One size of a setting, in terms of the parameters' constants if C computes it alike. */
const char *export_size(struct exporter *exporter, struct address setting, unsigned axis,
                        size_t value);

/* The constant that holds a by-value argument. */
const char *export_argument(struct exporter *exporter, size_t step, size_t index,
                            const struct host_type *type);

/* The constant for a parameter, whose value is given as C. */
const char *export_parameter(struct exporter *exporter, const char *name, const char *value);

/* An expression of a loop or of a step in it: converted to `type` unless that is NULL; or as a
 * condition, which may be joined to another by &&. */
const char *export_formula(struct exporter *exporter, const struct expr *formula, const char *type);
const char *export_condition(struct exporter *exporter, const struct expr *formula, bool is_joined);

/* The first comes before the steps, and the last after them. */
void export_name_loops(struct exporter *exporter);
const char *export_variable(const struct exporter *exporter, const struct expr_variable *variable);
void export_schedule(struct exporter *exporter);

/* Each writes the functions for one buffer or step. */
void export_contents(struct exporter *exporter, const struct host_buffer *buffer);
void export_show(struct exporter *exporter, size_t buffer);
void export_buffer(struct exporter *exporter, size_t buffer);
void export_step(struct exporter *exporter, size_t step);

/* Comes last, and frees the parts. */
void export_host_values(struct exporter *exporter);

#endif
