/* Quantities as people read them, and the clock. */
#ifndef CLEXPLORE_BASE_UNITS_H
#define CLEXPLORE_BASE_UNITS_H

#include "base/memory.h"

#include <stdint.h>

#define MILLISECOND INT64_C(1000000)
#define SECOND INT64_C(1000000000)
#define MEBIBYTE ((size_t)1 << 20)

/* A short text returned by value, so `units_bytes(n).text` can stand in an argument list. */
struct label {
    char text[80];
};

struct label label_format(const char *format, ...) PRINTF_LIKE(1, 2);

struct label units_count(uint64_t count); /* 1000, but 16,000,000 */
struct label units_bytes(uint64_t bytes); /* 1.5 GiB */
struct label units_time(uint64_t ns);     /* 4.10 µs */
struct label units_figure(double value);  /* three significant digits */

/* Monotonic nanoseconds. */
int64_t clock_now(void);

#endif
