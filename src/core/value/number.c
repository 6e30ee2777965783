#include "core/value/number.h"

#include "base/str.h"

#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

bool number_make_whole(struct number *number)
{
    if (number->kind != NUMBER_REAL)
        return true;
    double value = number->real;
    if (value != trunc(value) || value < -0x1p63 || value >= 0x1p64)
        return false;
    *number = value < 0 ? number_integer((int64_t)value) : number_unsigned((uint64_t)value);
    return true;
}

int number_compare(struct number a, struct number b)
{
    if (a.kind == NUMBER_REAL || b.kind == NUMBER_REAL)
        return (number_to_real(a) > number_to_real(b)) - (number_to_real(a) < number_to_real(b));
    if (a.kind != b.kind)
        return a.kind == NUMBER_LARGE ? 1 : -1;
    return (a.integer > b.integer) - (a.integer < b.integer);
}

double number_distance(struct number a, struct number b)
{
    double x = number_to_real(a);
    double y = number_to_real(b);
    if (!isfinite(x) || !isfinite(y))
        return x == y || (isnan(x) && isnan(y)) ? 0 : INFINITY;
    if ((a.kind == NUMBER_REAL && b.kind == NUMBER_REAL) || (x < 0) != (y < 0))
        return fabs(x - y);
    if (!number_make_whole(&a) || !number_make_whole(&b))
        return x == y ? 1 : fabs(x - y); /* the largest ulong rounds to 2^64 */
    return (double)(MAX(a.bits, b.bits) - MIN(a.bits, b.bits));
}

size_t number_read_literal(const char *text, bool octal, struct number *out)
{
    if (!char_is_digit(text[0]) && !(text[0] == '.' && char_is_digit(text[1])))
        return 0;
    bool hex = text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
    const char *digits_end = hex ? text + 2 + strspn(text + 2, "0123456789abcdefABCDEF")
                                 : text + strspn(text, "0123456789");
    char *end;
    errno = 0;
    if (*digits_end && strchr(hex ? ".pP" : ".eE", *digits_end)) {
        *out = number_real(strtod(text, &end));
        if (isinf(out->real))
            return 0;
        end += *end && strchr("fFhHlL", *end);
    } else {
        int plain_base = octal && text[0] == '0' ? 8 : 10;
        *out = number_unsigned(strtoull(text, &end, hex ? 16 : plain_base));
        if (errno)
            return 0;
        end += MIN(strspn(end, "uUlL"), 3);
    }
    return char_continues_name(*end) || *end == '.' ? 0 : (size_t)(end - text);
}

static struct number negated(struct number number)
{
    if (number.kind == NUMBER_REAL || number.bits == 0) /* a float keeps the sign of -0 */
        return number_real(-number_to_real(number));
    if (number.bits <= (uint64_t)INT64_MAX + 1)
        return number_integer((int64_t)(0 - number.bits));
    /* Rounding must not make it the smallest long, which would then seem to fit. */
    return number_real(fmin(-number_to_real(number), nextafter(-0x1p63, -INFINITY)));
}

bool number_parse(const char *text, struct number *out)
{
    bool typeset_minus = str_starts(text, "−");
    bool negative = typeset_minus || *text == '-';
    text += typeset_minus ? strlen("−") : (size_t)(negative || *text == '+');
    size_t length = number_read_literal(text, false, out);
    if (length && text[length])
        return false;
    if (!length && *text && !text[strspn(text, "0123456789")]) {
        *out = number_real(strtod(text, NULL)); /* beyond 64 bits, yet a double may hold it */
        if (isinf(out->real))
            return false;
    } else if (!length) {
        bool infinite = str_equal_nocase(text, "inf") || str_equal_nocase(text, "infinity");
        if (!infinite && !str_equal_nocase(text, "nan"))
            return false;
        *out = number_real(infinite ? INFINITY : NAN);
    }
    if (negative)
        *out = negated(*out);
    return true;
}

struct label number_text(struct number number, bool single)
{
    if (number.kind == NUMBER_INTEGER)
        return label_format("%" PRId64, number.integer);
    if (number.kind == NUMBER_LARGE)
        return label_format("%" PRIu64, number.bits);
    double value = number.real;
    if (isnan(value))
        return label_format("nan");
    if (value == trunc(value) && fabs(value) < (single ? 1e9 : 1e15))
        return label_format("%.0f", value);
    struct label text;
    for (int digits = single ? 6 : 15; digits <= 17; digits++) {
        text = label_format("%.*g", digits, value);
        double read = strtod(text.text, NULL); /* most readers reach a float through a double */
        if (single ? strtof(text.text, NULL) == (float)value && (float)read == (float)value
                   : read == value)
            break;
    }
    return text;
}
