#include "core/value/span.h"

#include <string.h>

/* Packed structs leave components unaligned, so they are only ever copied. */
#define LOAD_ALL(ctype, member, wide)                                                              \
    for (size_t i = 0; i < count; i++) {                                                           \
        ctype value;                                                                               \
        memcpy(&value, at + i * stride, sizeof value);                                             \
        span->member[i] = (wide)value;                                                             \
    }

#define STORE_ALL(ctype, value)                                                                    \
    for (size_t i = 0; i < count; i++)                                                             \
        memcpy(at + i * stride, &(ctype){(ctype)(value)}, sizeof(ctype));

bool span_load(struct span *span, const struct type *type, size_t component, const void *elements,
               size_t first, size_t count)
{
    const size_t stride = type->size;
    const char *at = (const char *)elements + first * stride + type->components[component].offset;
    enum scalar scalar = type->components[component].scalar;
    span->is_real = scalars[scalar].is_real;
    span->count = count;
    switch (scalar) {
    case SCALAR_CHAR:
        LOAD_ALL(int8_t, integers, int64_t) break;
    case SCALAR_UCHAR:
        LOAD_ALL(uint8_t, integers, int64_t) break;
    case SCALAR_SHORT:
        LOAD_ALL(int16_t, integers, int64_t) break;
    case SCALAR_USHORT:
        LOAD_ALL(uint16_t, integers, int64_t) break;
    case SCALAR_INT:
        LOAD_ALL(int32_t, integers, int64_t) break;
    case SCALAR_UINT:
        LOAD_ALL(uint32_t, integers, int64_t) break;
    case SCALAR_LONG:
    case SCALAR_ULONG:
        LOAD_ALL(int64_t, integers, int64_t) break;
    case SCALAR_FLOAT:
        LOAD_ALL(float, reals, double) break;
    case SCALAR_DOUBLE:
        LOAD_ALL(double, reals, double) break;
    default:
        for (size_t i = 0; i < count; i++)
            span->reals[i] = scalar_load(scalar, at + i * stride).real;
    }
    bool fits = true;
    for (size_t i = 0; scalar == SCALAR_ULONG && i < count; i++)
        fits &= span->integers[i] >= 0;
    return fits;
}

void span_store(const struct span *span, const struct type *type, size_t component, void *elements,
                size_t first)
{
    const size_t stride = type->size;
    const size_t count = span->count;
    char *at = (char *)elements + first * stride + type->components[component].offset;
    enum scalar scalar = type->components[component].scalar;
    size_t integer_size = span->is_real || scalars[scalar].is_real ? 0 : scalars[scalar].size;
    if (scalar == SCALAR_FLOAT && span->is_real) {
        STORE_ALL(float, span->reals[i])
    } else if (scalar == SCALAR_FLOAT) { /* through a double, to round as scalar_store does */
        STORE_ALL(float, (double)span->integers[i])
    } else if (scalar == SCALAR_DOUBLE && span->is_real) {
        STORE_ALL(double, span->reals[i])
    } else if (scalar == SCALAR_DOUBLE) {
        STORE_ALL(double, span->integers[i])
    } else if (integer_size == 1) {
        STORE_ALL(uint8_t, span->integers[i])
    } else if (integer_size == 4) {
        STORE_ALL(uint32_t, span->integers[i])
    } else {
        for (size_t i = 0; i < count; i++)
            scalar_store(scalar, at + i * stride, span_number(span, i));
    }
}

void span_make_real(struct span *span)
{
    const size_t count = span->is_real ? 0 : span->count;
    for (size_t i = 0; i < count; i++)
        span->reals[i] = (double)span->integers[i];
    span->is_real = true;
}

struct number span_number(const struct span *span, size_t index)
{
    return span->is_real ? number_real(span->reals[index]) : number_integer(span->integers[index]);
}
