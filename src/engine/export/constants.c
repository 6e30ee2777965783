/* Parameters as named constants, and sizes in terms of them. */
#include "engine/export/export_parts.h"

#include "core/clc/lexer.h"

#include <limits.h>
#include <string.h>

/* `type` is that of a vector or struct. A scalar has none, as it becomes a macro: C lets only
 * those stand in other constants. */
static const char *constant(struct exporter *exporter, const char *source, const char *name,
                            const char *type, const char *value)
{
    struct pool *pool = exporter->pool;
    for (size_t i = 0; source && i < exporter->constant_count; i++) {
        const struct host_constant *known = &exporter->constants[i];
        if (str_equal(known->source, source) && str_equal(known->type, type) &&
            str_equal(known->value, value))
            return known->name;
    }
    const char *stem = c_upper(pool, c_stem(pool, &exporter->taken_constants, name));
    name = pool_format(pool, "PARAM_%s", stem);
    if (type)
        c_lines(&exporter->params, "static const %s %s = %s;", type, name, value);
    else
        c_define(&exporter->params, "PARAM", stem, value);
    *POOL_APPEND(pool, exporter->constants, exporter->constant_count) =
        (struct host_constant){source, name, type, value};
    return name;
}

const char *export_parameter(struct exporter *exporter, const char *name, const char *value)
{
    return constant(exporter, name, name, NULL, value);
}

/* The value of a parameter or a plain decimal number, if it is a count; or else -1. */
static int64_t operand_value(const struct plan *plan, const char *word)
{
    const struct plan_param *param = plan_param(plan, word);
    struct number value;
    if (param && param->value_count == 1 && !param->type.is_struct)
        value = param->values[0];
    else if (word[strspn(word, "0123456789")] || (word[0] == '0' && word[1]) ||
             !number_parse(word, &value))
        return -1;
    return value.kind == NUMBER_INTEGER ? value.integer : -1;
}

/* The expression in C, or NULL unless it is sure to give `value` there. C computes in ints, and no
 * partial result can pass the product of the operands, each plus 1. */
static const char *translate(struct exporter *exporter, const char *text, struct number value)
{
    struct pool *pool = exporter->pool;
    const struct plan *plan = exporter->plan;
    struct expr_scope scope = plan_scope(pool, plan, NULL);
    struct expr_error error;
    struct number computed;
    if (value.kind != NUMBER_INTEGER || !expr_value(text, &scope, &computed, &error) ||
        number_compare(computed, value) != 0)
        return NULL;
    struct strings words = {0};
    double bound = 1;
    for (size_t length; *(text = str_skip_blanks(text)); text += length) {
        enum lexeme kind;
        length = lexer_next(text, &kind);
        const char *word = pool_slice(pool, text, length);
        int64_t operand = str_among(word, "+ - * / ( )") ? 0 : operand_value(plan, word);
        if (operand < 0 || (bound *= (double)operand + 1) > INT_MAX)
            return NULL;
        strings_add(pool, &words, word);
    }
    for (size_t i = 0; i < words.count; i++) {
        const struct plan_param *param = plan_param(plan, words.items[i]);
        if (param)
            words.items[i] = constant(exporter, param->name, param->name, NULL,
                                      pool_text(pool, number_text(param->values[0], false).text));
    }
    return str_replace_all(pool, str_replace_all(pool, strings_join(pool, &words, " "), "( ", "("),
                           " )", ")");
}

const char *export_size(struct exporter *exporter, struct address setting, unsigned axis,
                        size_t value)
{
    struct pool *pool = exporter->pool;
    const char *text = experiment_get(exporter->experiment, setting);
    struct strings pieces = text ? expr_split(pool, text) : (struct strings){0};
    struct number number = number_unsigned(value);
    const char *size = axis < pieces.count ? translate(exporter, pieces.items[axis], number) : NULL;
    return size ? size : c_literal(pool, SCALAR_ULONG, &number.bits);
}

const char *export_argument(struct exporter *exporter, size_t step_index, size_t index,
                            const struct host_type *host)
{
    struct pool *pool = exporter->pool;
    const struct plan_step *step = &exporter->plan->steps[step_index];
    const struct binding *binding = &step->bindings[index];
    const char *text =
        experiment_get(exporter->experiment,
                       STEP_KEY(step->section, pool_format(pool, "arg.%s", binding->argument)));
    const struct plan_param *param = plan_param(exporter->plan, text ? text : binding->argument);
    bool is_scalar = !host->type->is_struct && host->type->component_count == 1;
    const char *value = export_initializer(pool, host, binding->bytes);
    if (param)
        return constant(exporter, param->name, param->name, is_scalar ? NULL : host->name, value);
    const char *formula =
        text && is_scalar ? translate(exporter, text, type_load(host->type, binding->bytes, 0, 0))
                          : NULL;
    const char *name =
        pool_format(pool, "%s_%s", exporter->step_stems.items[step_index], binding->argument);
    return constant(exporter, NULL, name, is_scalar ? NULL : host->name, formula ? formula : value);
}
