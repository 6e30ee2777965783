#include "core/value/expr_tree.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

/* Parameters are evaluated while the screen waits, so their sums get a small budget. */
enum { TERMS_PER_PARAMETER = 1 << 20, TERMS_PER_ELEMENT = 1 << 28 };

struct evaluation {
    struct expr_element element;
    int64_t counters[EXPR_SUM_NESTING];
    int64_t term_limit, terms;
    struct expr_error *error;
};

PRINTF_LIKE(2, 3) static bool fail(struct expr_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->id = "input-expression-fails";
    error->fix[0] = '\0';
    return false;
}

static bool overflow(struct expr_error *error)
{
    return fail(error, "the result does not fit in 64 bits");
}

/* Sign and size hold both int64 and uint64, so one set of rules serves every mix of them. */
struct magnitude {
    bool negative;
    uint64_t size;
};

static struct magnitude magnitude_of(struct number value)
{
    bool negative = value.kind == NUMBER_INTEGER && value.integer < 0;
    return (struct magnitude){negative, negative ? 0 - value.bits : value.bits};
}

static bool from_magnitude(bool negative, uint64_t size, struct number *out,
                           struct expr_error *error)
{
    *out = negative ? number_integer((int64_t)(0 - size)) : number_unsigned(size);
    return !negative || size <= (uint64_t)INT64_MAX + 1 || overflow(error);
}

static bool add_integers(struct magnitude a, struct magnitude b, struct number *out,
                         struct expr_error *error)
{
    if (a.negative == b.negative)
        return from_magnitude(a.negative, a.size + b.size, out, error) &&
               (a.size + b.size >= a.size || overflow(error));
    if (a.size >= b.size)
        return from_magnitude(a.negative, a.size - b.size, out, error);
    return from_magnitude(b.negative, b.size - a.size, out, error);
}

static bool shift(enum operation operation, struct number value, struct number by,
                  struct number *out, struct expr_error *error)
{
    if (by.bits > 63)
        return fail(error, "a shift must be by 0 to 63 bits, not %s", number_text(by, false).text);
    struct magnitude a = magnitude_of(value);
    if (operation == OP_SHIFT_RIGHT) {
        *out = a.negative ? number_integer((int64_t) ~(~value.bits >> by.bits))
                          : number_unsigned(value.bits >> by.bits);
        return true;
    }
    return from_magnitude(a.negative, a.size << by.bits, out, error) &&
           (a.size << by.bits >> by.bits == a.size || overflow(error));
}

static bool integer_arithmetic(enum operation operation, struct number left, struct number right,
                               struct number *out, struct expr_error *error)
{
    struct magnitude a = magnitude_of(left);
    struct magnitude b = magnitude_of(right);
    uint64_t bits;
    switch (operation) {
    case OP_ADD:
        return add_integers(a, b, out, error);
    case OP_SUBTRACT:
        return add_integers(a, (struct magnitude){!b.negative, b.size}, out, error);
    case OP_MULTIPLY:
        if (__builtin_mul_overflow(a.size, b.size, &bits))
            return overflow(error);
        return from_magnitude(a.negative != b.negative, bits, out, error);
    case OP_DIVIDE:
    case OP_REMAINDER:
        if (b.size == 0)
            return fail(error, "division by zero");
        return operation == OP_DIVIDE
                   ? from_magnitude(a.negative != b.negative, a.size / b.size, out, error)
                   : from_magnitude(a.negative, a.size % b.size, out, error);
    case OP_BIT_AND:
        bits = left.bits & right.bits;
        break;
    case OP_BIT_OR:
        bits = left.bits | right.bits;
        break;
    case OP_BIT_XOR:
        bits = left.bits ^ right.bits;
        break;
    default:
        return shift(operation, left, right, out, error);
    }
    bool large = left.kind == NUMBER_LARGE || right.kind == NUMBER_LARGE;
    *out = large ? number_unsigned(bits) : number_integer((int64_t)bits);
    return true;
}

static bool arithmetic(enum operation operation, struct number left, struct number right,
                       struct number *out, struct expr_error *error)
{
    if (left.kind != NUMBER_REAL && right.kind != NUMBER_REAL)
        return integer_arithmetic(operation, left, right, out, error);
    double a = number_to_real(left);
    double b = number_to_real(right);
    switch (operation) {
    case OP_ADD:
        *out = number_real(a + b);
        break;
    case OP_SUBTRACT:
        *out = number_real(a - b);
        break;
    case OP_MULTIPLY:
        *out = number_real(a * b);
        break;
    case OP_DIVIDE:
        *out = number_real(a / b);
        break;
    default:
        *out = number_real(fmod(a, b));
        break;
    }
    return true;
}

bool expr_compare(enum operation operation, struct number a, struct number b)
{
    if (isnan(number_to_real(a)) || isnan(number_to_real(b)))
        return operation == OP_NOT_EQUAL;
    int order = number_compare(a, b);
    switch (operation) {
    case OP_LESS:
        return order < 0;
    case OP_LESS_EQUAL:
        return order <= 0;
    case OP_GREATER:
        return order > 0;
    case OP_GREATER_EQUAL:
        return order >= 0;
    case OP_EQUAL:
        return order == 0;
    default:
        return order != 0;
    }
}

static bool is_true(struct number value)
{
    return number_to_real(value) != 0;
}

double expr_random(const struct expr *node, size_t index, const int64_t counters[EXPR_SUM_NESTING])
{
    uint64_t bits = node->seed + (index + 1) * 0x9e3779b97f4a7c15U;
    for (size_t i = 0; i < EXPR_SUM_NESTING; i++)
        bits = bits * 0xd1342543de82ef95U + (uint64_t)counters[i];
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U; /* the SplitMix64 finaliser */
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return (double)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

static bool load(const struct expr *node, struct number index, struct number *out,
                 struct expr_error *error)
{
    const struct expr_array *array = node->array;
    if (!number_make_whole(&index))
        return fail(error, "%s[%s]: an index must be a whole number", array->name,
                    number_text(index, false).text);
    if (index.bits >= array->count)
        return fail(error, "%s[%s] does not exist: %s has %zu element%s", array->name,
                    number_text(index, false).text, array->name, array->count,
                    plural(array->count));
    *out = type_load(array->type, array->elements, (size_t)index.bits, node->slot);
    return true;
}

static bool evaluate(const struct expr *node, struct evaluation *state, struct number *out);

static bool sum(const struct expr *node, struct evaluation *state, struct number *out)
{
    struct number count;
    if (!evaluate(node->operands[0], state, &count))
        return false;
    if (!number_make_whole(&count))
        return fail(state->error, "a sum cannot have %s terms", number_text(count, false).text);
    if (number_to_real(count) > (double)(state->term_limit - state->terms))
        return fail(state->error, "the sums have more than %" PRId64 " terms", state->term_limit);
    state->terms += MAX(count.integer, 0);
    *out = number_integer(0);
    for (int64_t k = 0; k < count.integer; k++) {
        struct number term;
        state->counters[node->slot] = k;
        if (!evaluate(node->operands[1], state, &term) ||
            !arithmetic(OP_ADD, *out, term, out, state->error))
            return false;
    }
    state->counters[node->slot] = 0;
    return true;
}

/* The operations that evaluate their later operands only if they need them. */
static bool branch(const struct expr *node, struct evaluation *state, struct number *out)
{
    if (!evaluate(node->operands[0], state, out))
        return false;
    if (node->operation == OP_CHOOSE)
        return evaluate(node->operands[is_true(*out) ? 1 : 2], state, out);
    if (is_true(*out) == (node->operation == OP_AND) && !evaluate(node->operands[1], state, out))
        return false;
    *out = number_integer(is_true(*out));
    return true;
}

static struct number convert(enum scalar scalar, struct number value)
{
    uint64_t stored;
    scalar_store(scalar, &stored, value);
    return scalar_load(scalar, &stored);
}

static bool apply(const struct expr *node, const struct number *in, struct evaluation *state,
                  struct number *out)
{
    const struct expr_element *element = &state->element;
    switch (node->operation) {
    case OP_CONSTANT:
        *out = node->constant;
        break;
    case OP_INDEX:
        *out = number_unsigned(element->index);
        break;
    case OP_COLUMN:
        *out = number_unsigned(element->index % element->width);
        break;
    case OP_ROW:
        *out = number_unsigned(element->index / element->width % element->height);
        break;
    case OP_SLICE:
        *out = number_unsigned(element->index / element->width / element->height);
        break;
    case OP_COUNTER:
        *out = number_integer(state->counters[node->slot]);
        break;
    case OP_LOAD:
        return load(node, in[0], out, state->error);
    case OP_NOT:
        *out = number_integer(!is_true(in[0]));
        break;
    case OP_NEGATE:
        return arithmetic(OP_MULTIPLY, in[0], number_integer(-1), out, state->error);
    case OP_COMPLEMENT:
        *out = number_integer((int64_t)~in[0].bits);
        break;
    case OP_CAST:
        *out = convert(node->cast, in[0]);
        break;
    case OP_ABS:
        *out = node->is_real ? number_real(fabs(in[0].real))
                             : number_unsigned(magnitude_of(in[0]).size);
        break;
    case OP_MIN:
        *out = in[expr_compare(OP_LESS, in[1], in[0])];
        break;
    case OP_MAX:
        *out = in[expr_compare(OP_GREATER, in[1], in[0])];
        break;
    case OP_CLAMP:
        *out = expr_compare(OP_GREATER, in[0], in[2]) ? in[2]
                                                      : in[expr_compare(OP_LESS, in[0], in[1])];
        break;
    case OP_MATH:
        *out =
            number_real(node->unary ? node->unary(number_to_real(in[0]))
                                    : node->binary(number_to_real(in[0]), number_to_real(in[1])));
        break;
    case OP_RANDOM:
        *out = number_real(number_to_real(in[0]) +
                           expr_random(node, element->index, state->counters) *
                               (number_to_real(in[1]) - number_to_real(in[0])));
        break;
    default:
        if (node->operation < OP_LESS)
            return arithmetic(node->operation, in[0], in[1], out, state->error);
        *out = number_integer(expr_compare(node->operation, in[0], in[1]));
    }
    return true;
}

static bool evaluate(const struct expr *node, struct evaluation *state, struct number *out)
{
    bool done = true;
    *out = number_integer(0);
    if (node->operation == OP_SUM) {
        done = sum(node, state, out);
    } else if (node->operation >= OP_AND && node->operation <= OP_CHOOSE) {
        done = branch(node, state, out);
    } else {
        struct number in[3] = {0};
        for (size_t i = 0; done && i < node->operand_count; i++)
            done = evaluate(node->operands[i], state, &in[i]);
        done = done && apply(node, in, state, out);
    }
    if (node->is_real)
        *out = number_real(number_to_real(*out));
    return done;
}

bool expr_evaluate(const struct expr *expr, struct expr_element element, struct number *out,
                   struct expr_error *error)
{
    struct evaluation state = {.element = element, .term_limit = TERMS_PER_ELEMENT, .error = error};
    return evaluate(expr, &state, out);
}

bool expr_is_uniform(const struct expr *expr)
{
    return !expr->varies;
}

bool expr_value(const char *text, const struct expr_scope *scope, struct number *out,
                struct expr_error *error)
{
    struct pool scratch = {0};
    struct evaluation state = {
        .element = {0, 1, 1}, .term_limit = TERMS_PER_PARAMETER, .error = error};
    const struct expr *expr = expr_compile(&scratch, text, scope, error);
    bool done = expr && evaluate(expr, &state, out);
    pool_free(&scratch);
    return done;
}
