/* Evaluates an expression for a whole span of elements, one operation at a time. It knows only the
 * common cases, and gives up on the others and on every error: expr_eval.c then decides. */
#include "core/value/expr_tree.h"

enum { MOST_TERMS = 1 << 20 };

struct evaluation {
    struct expr_element first;
    size_t count;
    int64_t counters[EXPR_SUM_NESTING];
    int64_t terms;
};

#define EACH for (size_t i = 0; i < count; i++)

static bool evaluate(const struct expr *node, struct evaluation *state, struct span *out);

static void fill(struct span *span, int64_t value)
{
    for (size_t i = 0; i < SPAN_LENGTH; i++) /* a constant length lets the compiler use vectors */
        span->integers[i] = value;
}

static void place_elements(enum operation operation, const struct evaluation *state,
                           struct span *out)
{
    const struct expr_element *first = &state->first;
    const size_t count = state->count;
    size_t column = first->index % first->width;
    size_t row = first->index / first->width % first->height;
    size_t slice = first->index / first->width / first->height;
    EACH {
        out->integers[i] = (int64_t)(operation == OP_COLUMN ? column
                                     : operation == OP_ROW  ? row
                                                            : slice);
        if (++column < first->width)
            continue;
        column = 0;
        if (++row == first->height) {
            row = 0;
            slice++;
        }
    }
}

static bool load(const struct expr *node, struct span *span)
{
    const struct expr_array *array = node->array;
    const size_t count = span->count;
    uint64_t first = (uint64_t)span->integers[0];
    bool in_a_row = true;
    bool in_bounds = !span->is_real;
    EACH {
        in_a_row &= (uint64_t)span->integers[i] == first + i;
        in_bounds &= (uint64_t)span->integers[i] < array->count;
    }
    if (!in_bounds || in_a_row)
        return in_bounds &&
               span_load(span, array->type, node->slot, array->elements, (size_t)first, count);
    bool fits = true;
    span->is_real = node->is_real;
    EACH {
        struct number value =
            type_load(array->type, array->elements, (size_t)span->integers[i], node->slot);
        fits &= value.kind != NUMBER_LARGE;
        span->integers[i] = value.integer; /* a real's bits too */
    }
    return fits;
}

static bool combine_integers(enum operation operation, int64_t *a, const int64_t *b, size_t count)
{
    bool failed = false;
    switch (operation) {
    case OP_ADD:
        EACH
            failed |= __builtin_add_overflow(a[i], b[i], &a[i]);
        break;
    case OP_SUBTRACT:
        EACH
            failed |= __builtin_sub_overflow(a[i], b[i], &a[i]);
        break;
    case OP_MULTIPLY:
        EACH
            failed |= __builtin_mul_overflow(a[i], b[i], &a[i]);
        break;
    case OP_DIVIDE:
        EACH
            a[i] = (failed |= b[i] <= 0) ? 0 : a[i] / b[i];
        break;
    case OP_REMAINDER:
        EACH
            a[i] = (failed |= b[i] <= 0) ? 0 : a[i] % b[i];
        break;
    case OP_SHIFT_RIGHT:
        EACH
            a[i] = (failed |= a[i] < 0 || (uint64_t)b[i] > 63) ? 0 : a[i] >> b[i];
        break;
    case OP_BIT_AND:
        EACH
            a[i] &= b[i];
        break;
    case OP_BIT_OR:
        EACH
            a[i] |= b[i];
        break;
    case OP_BIT_XOR:
        EACH
            a[i] ^= b[i];
        break;
    case OP_MIN:
        EACH
            a[i] = MIN(b[i], a[i]);
        break;
    case OP_MAX:
        EACH
            a[i] = MAX(b[i], a[i]);
        break;
    default:
        return false;
    }
    return !failed;
}

static bool combine_reals(const struct expr *node, const struct evaluation *state, double *a,
                          const double *b)
{
    const size_t count = state->count;
    switch (node->operation) {
    case OP_ADD:
        EACH
            a[i] += b[i];
        break;
    case OP_SUBTRACT:
        EACH
            a[i] -= b[i];
        break;
    case OP_MULTIPLY:
        EACH
            a[i] *= b[i];
        break;
    case OP_DIVIDE:
        EACH
            a[i] /= b[i];
        break;
    case OP_MATH:
        EACH
            a[i] = node->binary(a[i], b[i]);
        break;
    case OP_RANDOM:
        EACH
            a[i] += expr_random(node, state->first.index + i, state->counters) * (b[i] - a[i]);
        break;
    default:
        return false;
    }
    return true;
}

static bool combine(const struct expr *node, const struct evaluation *state, struct span *a,
                    struct span *b)
{
    const size_t count = state->count;
    enum operation operation = node->operation;
    if (operation >= OP_LESS && operation <= OP_NOT_EQUAL) {
        EACH
            a->integers[i] = expr_compare(operation, span_number(a, i), span_number(b, i));
        a->is_real = false;
        return true;
    }
    if (!node->is_real)
        return !a->is_real && !b->is_real &&
               combine_integers(operation, a->integers, b->integers, count);
    span_make_real(a);
    span_make_real(b);
    return combine_reals(node, state, a->reals, b->reals);
}

static bool sum(const struct expr *node, struct evaluation *state, struct span *out)
{
    const struct expr addition = {OP_ADD, node->is_real};
    struct span term;
    int64_t terms = MAX(out->integers[0], 0);
    if (node->operands[0]->varies || out->is_real || terms > MOST_TERMS - state->terms)
        return false;
    state->terms += terms;
    fill(out, 0);
    for (int64_t k = 0; k < terms; k++) {
        state->counters[node->slot] = k;
        if (!evaluate(node->operands[1], state, &term) || !combine(&addition, state, out, &term))
            return false;
    }
    state->counters[node->slot] = 0;
    return true;
}

/* Both branches are evaluated, so one that fails where it is not taken makes the span give up. */
static bool choose(const struct expr *node, struct evaluation *state, struct span *out)
{
    const size_t count = state->count;
    struct span branches[2];
    if (out->is_real || !evaluate(node->operands[1], state, &branches[1]) ||
        !evaluate(node->operands[2], state, &branches[0]))
        return false;
    for (size_t b = 0; node->is_real && b < COUNT_OF(branches); b++)
        span_make_real(&branches[b]);
    EACH
        out->integers[i] = branches[out->integers[i] != 0].integers[i]; /* a real's bits too */
    out->is_real = node->is_real;
    return true;
}

/* `out` holds the first operand's values, if there is one. */
static bool apply(const struct expr *node, struct evaluation *state, struct span *out)
{
    const size_t count = state->count;
    const int64_t first = (int64_t)state->first.index;
    struct span other;
    switch (node->operation) {
    case OP_CONSTANT:
        out->is_real = node->is_real;
        fill(out, node->constant.integer); /* a real's bits too */
        return node->constant.kind != NUMBER_LARGE;
    case OP_INDEX:
        EACH
            out->integers[i] = first + (int64_t)i;
        return true;
    case OP_COUNTER:
        fill(out, state->counters[node->slot]);
        return true;
    case OP_COLUMN:
    case OP_ROW:
    case OP_SLICE:
        place_elements(node->operation, state, out);
        return true;
    case OP_LOAD:
        return load(node, out);
    case OP_CHOOSE:
        return choose(node, state, out);
    case OP_SUM:
        return sum(node, state, out);
    default:
        if (!node->unary)
            return node->operands[1] && evaluate(node->operands[1], state, &other) &&
                   combine(node, state, out, &other);
        span_make_real(out);
        EACH
            out->reals[i] = node->unary(out->reals[i]);
        return true;
    }
}

static bool evaluate(const struct expr *node, struct evaluation *state, struct span *out)
{
    out->count = state->count;
    out->is_real = false;
    bool has_operands = node->height > 0;
    if ((has_operands && !evaluate(node->operands[0], state, out)) || !apply(node, state, out))
        return false;
    if (node->is_real)
        span_make_real(out);
    return true;
}

bool expr_evaluate_span(const struct expr *expr, struct expr_element first, size_t count,
                        struct span *out)
{
    return count && evaluate(expr, &(struct evaluation){.first = first, .count = count}, out);
}
