#include "base/units.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

struct label label_format(const char *format, ...)
{
    struct label label;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(label.text, sizeof label.text, format, arguments);
    va_end(arguments);
    return label;
}

struct label units_count(uint64_t count)
{
    struct label digits = label_format("%" PRIu64, count);
    size_t length = strlen(digits.text);
    if (length <= 4)
        return digits;
    struct label grouped = {{0}};
    for (size_t from = 0, to = 0; from < length; from++) {
        if (from && (length - from) % 3 == 0)
            grouped.text[to++] = ',';
        grouped.text[to++] = digits.text[from];
    }
    return grouped;
}

struct label units_figure(double value)
{
    if (value < 0.1)
        return label_format("%.2g", value);
    return label_format("%.*f", value < 9.995 ? 2 : value < 99.95, value);
}

struct label units_bytes(uint64_t bytes)
{
    static const char *const names[] = {"KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (bytes < 1024)
        return label_format("%" PRIu64 " byte%s", bytes, bytes == 1 ? "" : "s");
    size_t unit = 0;
    uint64_t scale = 1024;
    for (; bytes / scale >= 1024; unit++)
        scale *= 1024;
    if (bytes % scale == 0)
        return label_format("%" PRIu64 " %s", bytes / scale, names[unit]);
    return label_format("%s %s", units_figure((double)bytes / (double)scale).text, names[unit]);
}

struct label units_time(uint64_t ns)
{
    static const char *const names[] = {"µs", "ms", "s"};
    if (ns < 1000)
        return label_format("%" PRIu64 " ns", ns);
    size_t unit = 0;
    double value = (double)ns / 1000;
    for (; value >= 999.5 && unit + 1 < COUNT_OF(names); unit++)
        value /= 1000;
    return label_format("%s %s", units_figure(value).text, names[unit]);
}

int64_t clock_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}
