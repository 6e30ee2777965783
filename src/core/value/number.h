/* A number that holds every value of every OpenCL scalar type exactly. */
#ifndef CLEXPLORE_VALUE_NUMBER_H
#define CLEXPLORE_VALUE_NUMBER_H

#include "base/units.h"

#include <stdbool.h>

enum number_kind {
    NUMBER_INTEGER,
    NUMBER_LARGE, /* an integer above INT64_MAX */
    NUMBER_REAL,
    NUMBER_KIND_COUNT
};

struct number {
    enum number_kind kind;
    union {
        int64_t integer;
        uint64_t bits; /* of either kind of integer */
        double real;
    };
};

static inline struct number number_integer(int64_t value)
{
    return (struct number){NUMBER_INTEGER, .integer = value};
}

static inline struct number number_unsigned(uint64_t value)
{
    return (struct number){value > INT64_MAX ? NUMBER_LARGE : NUMBER_INTEGER, .bits = value};
}

static inline struct number number_real(double value)
{
    return (struct number){NUMBER_REAL, .real = value};
}

static inline double number_to_real(struct number number)
{
    if (number.kind == NUMBER_REAL)
        return number.real;
    return number.kind == NUMBER_LARGE ? (double)number.bits : (double)number.integer;
}

/* Turns a real such as 1e6 into an integer. False if it is not whole, or too large. */
bool number_make_whole(struct number *number);

/* Negative, zero or positive. Neither may be NaN. */
int number_compare(struct number a, struct number b);

/* The size of their difference, which is 0 only if they are equal. Two NaNs count as equal. It is
 * infinite where a NaN or an infinity meets another value. */
double number_distance(struct number a, struct number b);

/* Reads a literal in C's syntax, suffixes included, and returns its length; 0 if it is malformed
 * or too large. With `octal`, a leading zero means base 8. */
size_t number_read_literal(const char *text, bool octal, struct number *out);

/* A whole text as one value of a list: a sign, then a decimal or hex literal, nan or inf. */
bool number_parse(const char *text, struct number *out);

/* A real gets the fewest digits that give back the same double, or with `single` the same float. */
struct label number_text(struct number number, bool single);

#endif
