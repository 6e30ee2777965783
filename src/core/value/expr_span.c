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
    case OP_SUM:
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
               combine_integers(operation == OP_SUM ? OP_ADD : operation, a->integers, b->integers,
                                count);
    span_make_real(a);
    span_make_real(b);
    return combine_reals(node, state, a->reals, b->reals);
}

static bool sum(const struct expr *node, struct evaluation *state, struct span *out)
{
    const size_t count = state->count;
    struct span term;
    if (node->operands[0]->varies || !evaluate(node->operands[0], state, &term) || term.is_real ||
        term.integers[0] > MOST_TERMS - state->terms)
        return false;
    int64_t terms = MAX(term.integers[0], 0);
    state->terms += terms;
    EACH
        out->integers[i] = 0;
    for (int64_t k = 0; k < terms; k++) {
        state->counters[node->slot] = k;
        if (!evaluate(node->operands[1], state, &term) || !combine(node, state, out, &term))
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

static bool apply(const struct expr *node, struct evaluation *state, struct span *out)
{
    const size_t count = state->count;
    struct span other;
    if (node->operation == OP_LOAD)
        return load(node, out);
    if (node->operation == OP_CHOOSE)
        return choose(node, state, out);
    if (node->operand_count == 2)
        return evaluate(node->operands[1], state, &other) && combine(node, state, out, &other);
    if (node->operation == OP_NEGATE && !out->is_real) {
        EACH
            other.integers[i] = -1;
        return combine_integers(OP_MULTIPLY, out->integers, other.integers, count);
    }
    if (node->operation != OP_MATH && node->operation != OP_NEGATE)
        return false;
    span_make_real(out);
    EACH
        out->reals[i] = node->unary ? node->unary(out->reals[i]) : out->reals[i] * -1;
    return true;
}

static bool evaluate(const struct expr *node, struct evaluation *state, struct span *out)
{
    const size_t count = state->count;
    const int64_t first = (int64_t)state->first.index;
    out->count = count;
    out->is_real = node->operation == OP_CONSTANT && node->is_real;
    bool done = true;
    switch (node->operation) {
    case OP_CONSTANT:
        EACH
            out->integers[i] = node->constant.integer; /* a real's bits too */
        return node->constant.kind != NUMBER_LARGE;
    case OP_INDEX:
        EACH
            out->integers[i] = first + (int64_t)i;
        break;
    case OP_COUNTER:
        EACH
            out->integers[i] = state->counters[node->slot];
        break;
    case OP_COLUMN:
    case OP_ROW:
    case OP_SLICE:
        place_elements(node->operation, state, out);
        break;
    case OP_SUM:
        done = sum(node, state, out);
        break;
    default:
        done = evaluate(node->operands[0], state, out) && apply(node, state, out);
    }
    if (done && node->is_real)
        span_make_real(out);
    return done;
}

bool expr_evaluate_span(const struct expr *expr, struct expr_element first, size_t count,
                        struct span *out)
{
    return count && evaluate(expr, &(struct evaluation){.first = first, .count = count}, out);
}
