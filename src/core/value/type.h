/* The types of buffer elements and by-value arguments. Every one is a flat list of scalar
 * components: one for a scalar, a vector's lanes, or all that a struct holds, nested or not. */
#ifndef CLEXPLORE_VALUE_TYPE_H
#define CLEXPLORE_VALUE_TYPE_H

#include "base/str.h"
#include "core/value/number.h"

enum scalar {
    SCALAR_CHAR,
    SCALAR_UCHAR,
    SCALAR_SHORT,
    SCALAR_USHORT,
    SCALAR_INT,
    SCALAR_UINT,
    SCALAR_LONG,
    SCALAR_ULONG,
    SCALAR_HALF,
    SCALAR_FLOAT,
    SCALAR_DOUBLE,
    SCALAR_COUNT
};

struct scalar_info {
    const char *name;
    size_t size;
    bool is_real;
    bool is_signed;
    double tolerance; /* the relative difference that counts as rounding */
};

extern const struct scalar_info scalars[SCALAR_COUNT];

struct number scalar_load(enum scalar scalar, const void *from);

/* Converts as C does: reals lose their fraction and integers wrap around. */
void scalar_store(enum scalar scalar, void *to, struct number value);
struct number scalar_convert(enum scalar scalar, struct number value);

/* Whether the type holds `value` with no loss other than rounding. */
bool scalar_holds(enum scalar scalar, struct number value);

/* "whole numbers from 0 to 255" */
struct label scalar_range_text(enum scalar scalar);
struct label scalar_text(enum scalar scalar, struct number value);

/* Whether they differ by at most `tolerance` times the larger of `unit` and `expected`. */
bool scalar_close(struct number got, struct number expected, double tolerance, double unit);

/* How many steps of the type lie between them, once both are rounded to it. */
double scalar_ulps(enum scalar scalar, struct number a, struct number b);

struct component {
    const char *name; /* "", "x" or "position.x" */
    enum scalar scalar;
    size_t offset;
};

struct type {
    const char *name; /* a struct's as in the source, or else the built-in one, never a typedef */
    size_t size;      /* on the device, with padding */
    bool is_struct;
    struct component *components;
    size_t component_count; /* 0 where the type is not known, as for void */
    bool hides_bytes; /* a union in it may have data outside the components, which is not padding */
};

struct type type_vector(struct pool *pool, enum scalar scalar, unsigned lanes);

/* Knows "float", "uchar4", "unsigned int" and the like. */
bool type_from_name(struct pool *pool, const char *name, struct type *out);
struct strings type_builtin_names(struct pool *pool);
struct type type_copy(struct pool *pool, const struct type *type);
bool type_same_layout(const struct type *a, const struct type *b);

/* Whether the elements are scalar chars, which can be read as text. */
bool type_is_text(const struct type *type);

/* Whether the components have one scalar type and fill the element without gaps. */
bool type_is_packed(const struct type *type);

/* The bytes of its components alone. */
size_t type_unpadded_size(const struct type *type);

/* Whether the component is `field` or lies inside it: "position.x" is in "position". */
bool component_in_field(const struct component *component, const char *field);

/* The components that make up a field, which lie side by side. */
struct field_components {
    size_t first, count; /* a count of 0 if there is no such field */
};

/* NULL stands for the whole element. */
struct field_components type_field(const struct type *type, const char *field);

/* The outermost fields of a struct, or a vector's lanes. */
struct strings type_fields(struct pool *pool, const struct type *type);

struct number type_load(const struct type *type, const void *elements, size_t index,
                        size_t component);
void type_store(const struct type *type, void *elements, size_t index, size_t component,
                struct number value);

/* "3", "(1, 2)" or "{id 1, position (1, 2, 3, 1)}" */
const char *type_element_text(struct pool *pool, const struct type *type, const void *elements,
                              size_t index);

#endif
