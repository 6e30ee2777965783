/* The expressions of loops as C. They compute in long long and double, as they do in a run. */
#include "engine/export/export_parts.h"

#include "core/value/expr_tree.h"

#include <string.h>

enum { LONGEST_TABLE = 1 << 16, ATOM = 11 };

struct term {
    const char *text;
    int level;   /* of its outermost operator, as in the table below; ATOM without one */
    bool is_int; /* C computes it as an int, and not as a long long or a double */
    bool is_truth;
};

static const struct {
    const char *sign;
    int level;
} operators[] = {[OP_OR] = {"||", 1},
                 [OP_AND] = {"&&", 2},
                 [OP_BIT_OR] = {"|", 3},
                 [OP_BIT_XOR] = {"^", 4},
                 [OP_BIT_AND] = {"&", 5},
                 [OP_EQUAL] = {"==", 6},
                 [OP_NOT_EQUAL] = {"!=", 6},
                 [OP_LESS] = {"<", 7},
                 [OP_LESS_EQUAL] = {"<=", 7},
                 [OP_GREATER] = {">", 7},
                 [OP_GREATER_EQUAL] = {">=", 7},
                 [OP_SHIFT_LEFT] = {"<<", 8},
                 [OP_SHIFT_RIGHT] = {">>", 8},
                 [OP_ADD] = {"+", 9},
                 [OP_SUBTRACT] = {"-", 9},
                 [OP_MULTIPLY] = {"*", 10},
                 [OP_DIVIDE] = {"/", 10},
                 [OP_REMAINDER] = {"%", 10}};

struct translation {
    struct exporter *exporter;
    struct pool *pool;
    size_t sums; /* around the term under way */
    const char *counters[EXPR_SUM_NESTING];
};

static struct term translate(struct translation *translation, const struct expr *node);

static const char *atom(struct pool *pool, struct term term)
{
    return term.level == ATOM ? term.text : pool_format(pool, "(%s)", term.text);
}

static struct term cast(struct pool *pool, const char *type, struct term term)
{
    return (struct term){pool_format(pool, "(%s)%s", type, atom(pool, term)), ATOM};
}

static struct term truth(struct pool *pool, struct term term)
{
    return term.is_truth
               ? term
               : (struct term){pool_format(pool, "%s != 0", atom(pool, term)), 6, true, true};
}

static struct term refuse(struct translation *translation, const char *what)
{
    translation->exporter->obstacle = what;
    return (struct term){"0", ATOM};
}

static struct term number(struct translation *translation, const char *name, struct number value)
{
    struct pool *pool = translation->pool;
    const char *text =
        value.kind == NUMBER_REAL ? c_literal(pool, SCALAR_DOUBLE, &value.real)
        : value.kind == NUMBER_INTEGER && value.integer > INT64_MIN
            ? pool_text(pool, number_text(value, false).text)
            : c_literal(pool, value.kind == NUMBER_LARGE ? SCALAR_ULONG : SCALAR_LONG, &value.bits);
    if (name)
        text = export_parameter(translation->exporter, name, text);
    return (struct term){text, strchr(text, ' ') ? 0 : ATOM, value.kind == NUMBER_INTEGER};
}

static struct term call(struct translation *translation, const char *function,
                        const struct expr *node, bool in_doubles)
{
    struct strings arguments = {0};
    for (size_t i = 0; i < COUNT_OF(node->operands) && node->operands[i]; i++) {
        struct term term = translate(translation, node->operands[i]);
        if (in_doubles && !node->operands[i]->is_real)
            term = cast(translation->pool, "double", term);
        strings_add(translation->pool, &arguments, term.text);
    }
    return (struct term){pool_format(translation->pool, "%s(%s)", function,
                                     strings_join(translation->pool, &arguments, ", ")),
                         ATOM};
}

/* Brackets stand wherever a compiler would warn without them. */
static struct term binary(struct translation *translation, const struct expr *node)
{
    struct pool *pool = translation->pool;
    enum operation operation = node->operation;
    int level = operators[operation].level;
    bool is_logic = operation == OP_AND || operation == OP_OR;
    bool is_truth = is_logic || level == 6 || level == 7;
    struct term sides[2];
    for (size_t i = 0; i < 2; i++) {
        sides[i] = translate(translation, node->operands[i]);
        if (is_logic)
            sides[i] = truth(pool, sides[i]);
        else if (sides[i].is_truth)
            sides[i] = cast(pool, "long long", sides[i]);
    }
    bool may_overflow = operation == OP_SHIFT_LEFT || operation == OP_SHIFT_RIGHT ||
                        (sides[1].is_int && (level == 9 || operation == OP_MULTIPLY));
    if (sides[0].is_int && may_overflow)
        sides[0] = cast(pool, "long long", sides[0]);
    const char *texts[2];
    for (size_t i = 0; i < 2; i++) {
        bool is_plain = is_logic   ? sides[i].level >= 6 || sides[i].level == level
                        : is_truth ? sides[i].level >= 9
                                   : level >= 9 && sides[i].level >= level + (int)i;
        texts[i] = is_plain ? sides[i].text : atom(pool, sides[i]);
    }
    return (struct term){
        pool_format(pool, "%s %s %s", texts[0], operators[operation].sign, texts[1]), level,
        is_truth || (sides[0].is_int && sides[1].is_int), is_truth};
}

/* Declares the function that gives one element of the buffer. */
static bool declare_reader(struct exporter *exporter, struct host_buffer *buffer)
{
    const struct plan_buffer *plan = buffer->plan;
    struct strbuf *out = &exporter->helpers;
    if (buffer->has_reader || (plan->kind == ARGUMENT_VALUE && plan->count > LONGEST_TABLE))
        return buffer->has_reader;
    buffer->has_reader = true;
    buffer->type = export_type(exporter, &plan->type);
    const char *type = buffer->type.name;
    if (plan_buffer_on_device(plan)) {
        c_comment(out, 0, "Reads one element of %s. That waits for all launches before it.",
                  plan->name);
        c_lines(out,
                "static %s peek_%s(size_t index)\n{\n    %s value;\n"
                "    cl_int status = clEnqueueReadBuffer(queue, device_%s, CL_TRUE, index * sizeof "
                "value, "
                "sizeof value, &value, 0, NULL, NULL);\n"
                "    check(status, \"clEnqueueReadBuffer for %s\");\n    return value;\n}\n",
                type, buffer->stem, type, buffer->stem, buffer->stem);
        return true;
    }
    c_comment(out, 0, "One element of %s, which no kernel uses.", plan->name);
    c_lines(out, "static %s peek_%s(size_t index)\n{\n    static const %s values[%zu] = {", type,
            buffer->stem, type, MAX(plan->count, 1));
    const char *bytes = exporter->outcome->memory.bytes + plan->before_at;
    for (size_t i = 0; i < plan->count; i++)
        c_lines(out, "        %s,",
                export_initializer(exporter->pool, &buffer->type, bytes + i * plan->type.size));
    c_lines(out, "    };\n    return values[index];\n}\n");
    return true;
}

static struct term load(struct translation *translation, const struct expr *node)
{
    struct exporter *exporter = translation->exporter;
    struct pool *pool = translation->pool;
    const struct plan_buffer *plan = plan_buffer(exporter->plan, node->array->name);
    struct host_buffer *buffer = &exporter->buffers[plan - exporter->plan->buffers];
    struct term index = translate(translation, node->operands[0]);
    if (!declare_reader(exporter, buffer))
        return refuse(translation, "reads a large buffer that no kernel uses");
    const char *member = export_member(pool, &buffer->type, node->slot);
    if (!member)
        return refuse(translation, "reads a member of a union");
    struct term value = {pool_format(pool, "peek_%s(%s)%s", buffer->stem,
                                     index.is_int ? index.text : cast(pool, "size_t", index).text,
                                     member),
                         ATOM};
    enum scalar scalar = plan->type.components[node->slot].scalar;
    if (scalar == SCALAR_HALF)
        return (struct term){pool_format(pool, "half_to_double(%s)", value.text), ATOM};
    return cast(pool, node->is_real ? "double" : "long long", value);
}

static struct term sum(struct translation *translation, const struct expr *node)
{
    struct exporter *exporter = translation->exporter;
    struct pool *pool = translation->pool;
    struct term count = translate(translation, node->operands[0]);
    size_t own = ++exporter->sum_count;
    const char *counter = pool_format(pool, "counter_%zu", own);
    const char *outer = translation->counters[node->slot];
    translation->counters[node->slot] = counter;
    c_lines(&exporter->helpers, "static long long %s;\n", counter);
    translation->sums++;
    struct term term = translate(translation, node->operands[1]);
    translation->sums--;
    translation->counters[node->slot] = outer;
    const char *type = node->is_real ? "double" : "long long";
    c_lines(&exporter->helpers,
            "static %s sum_%zu(long long count)\n{\n    %s total = 0;\n"
            "    for (%s = 0; %s < count; %s++)\n        total += %s;\n    return total;\n}\n",
            type, own, type, counter, counter, counter, term.text);
    return (struct term){pool_format(pool, "sum_%zu(%s)", own, count.text), ATOM};
}

static struct term conversion(struct translation *translation, const struct expr *node)
{
    struct pool *pool = translation->pool;
    struct term value = translate(translation, node->operands[0]);
    if (node->cast == SCALAR_HALF)
        return refuse(translation, "converts to half");
    if (!node->is_real && node->operands[0]->is_real)
        value = cast(pool, "long long", value);
    if (node->cast != SCALAR_DOUBLE && node->cast != SCALAR_LONG)
        value = cast(pool, pool_format(pool, "cl_%s", scalars[node->cast].name), value);
    return cast(pool, node->is_real ? "double" : "long long", value);
}

/* Outside a sum, random() is the same in every round. */
static struct term random_value(struct translation *translation, const struct expr *node)
{
    struct pool *pool = translation->pool;
    if (translation->sums)
        return refuse(translation, "has random() inside sum()");
    const char *low = cast(pool, "double", translate(translation, node->operands[0])).text;
    const char *high = cast(pool, "double", translate(translation, node->operands[1])).text;
    double share = expr_random(node, 0, (const int64_t[EXPR_SUM_NESTING]){0});
    return (struct term){pool_format(pool, "%s + %s * (%s - %s)", low,
                                     c_literal(pool, SCALAR_DOUBLE, &share), high, low),
                         9};
}

static struct term choice(struct translation *translation, const struct expr *node)
{
    struct pool *pool = translation->pool;
    struct term condition = truth(pool, translate(translation, node->operands[0]));
    struct term yes = translate(translation, node->operands[1]);
    struct term no = translate(translation, node->operands[2]);
    return (struct term){
        pool_format(pool, "%s ? %s : %s", atom(pool, condition), atom(pool, yes), atom(pool, no)),
        0, yes.is_int && no.is_int};
}

static struct term library_call(struct translation *translation, const struct expr *node)
{
    struct exporter *exporter = translation->exporter;
    struct pool *pool = translation->pool;
    bool is_real = node->is_real;
    if (node->operation == OP_ABS)
        return call(translation, is_real ? "fabs" : "llabs", node, false);
    if (node->operation == OP_REMAINDER)
        return call(translation, "fmod", node, true);
    if (str_equal(node->name, "rsqrt"))
        return (struct term){
            pool_format(pool, "1 / %s", call(translation, "sqrt", node, true).text), 10};
    if (node->operation == OP_MATH)
        return call(translation, node->name, node, true);
    const char *function =
        pool_format(pool, "%s_of_%s", node->name, is_real ? "reals" : "integers");
    const char *type = is_real ? "double" : "long long";
    if (!strings_has(&exporter->declared, function)) {
        strings_add(pool, &exporter->declared, function);
        c_lines(&exporter->helpers, "static %s %s(%s a, %s b%s)\n{\n    return %s;\n}\n", type,
                function, type, type,
                node->operation == OP_CLAMP ? pool_format(pool, ", %s c", type) : "",
                node->operation == OP_CLAMP ? "a > c ? c : a < b ? b : a"
                : node->operation == OP_MIN ? "b < a ? b : a"
                                            : "b > a ? b : a");
    }
    return call(translation, function, node, is_real);
}

static struct term translate(struct translation *translation, const struct expr *node)
{
    switch (node->operation) {
    case OP_CONSTANT:
        return number(translation, node->name, node->constant);
    case OP_VARIABLE:
        return (struct term){export_variable(translation->exporter, node->variable), ATOM};
    case OP_COUNTER:
        return (struct term){translation->counters[node->slot], ATOM};
    case OP_LOAD:
        return load(translation, node);
    case OP_CAST:
        return conversion(translation, node);
    case OP_CHOOSE:
        return choice(translation, node);
    case OP_SUM:
        return sum(translation, node);
    case OP_RANDOM:
        return random_value(translation, node);
    default:
        return node->operation > OP_CHOOSE || (node->operation == OP_REMAINDER && node->is_real)
                   ? library_call(translation, node)
                   : binary(translation, node);
    }
}

const char *export_formula(struct exporter *exporter, const struct expr *formula, const char *type)
{
    struct term term = translate(&(struct translation){exporter, exporter->pool}, formula);
    return type ? cast(exporter->pool, type, term).text : term.text;
}

const char *export_condition(struct exporter *exporter, const struct expr *formula, bool is_joined)
{
    struct term term =
        truth(exporter->pool, translate(&(struct translation){exporter, exporter->pool}, formula));
    return is_joined && term.level < 2 ? atom(exporter->pool, term) : term.text;
}
