#include "core/resolve/params.h"

#include "core/resolve/guess.h"

#include <stdlib.h>
#include <string.h>

static void add_constant(struct plan *plan, const char *name, struct number value)
{
    *POOL_APPEND(&plan->pool, plan->constants, plan->constant_count) =
        (struct expr_constant){pool_text(&plan->pool, name), value};
}

static struct plan_param *add_param(struct plan *plan, const char *name)
{
    struct plan_param *param = POOL_APPEND(&plan->pool, plan->params, plan->param_count);
    param->name = pool_text(&plan->pool, name);
    param->type.name = "";
    return param;
}

void params_collect(struct resolver *resolver)
{
    struct plan *plan = resolver->plan;
    for (size_t i = 0; i < resolver->argument_count; i++) {
        const struct argument *argument = resolver->arguments[i].argument;
        if (argument->kind > ARGUMENT_SAMPLER || plan_param(plan, argument->name) ||
            !str_equal(resolver->arguments[i].bound_to, argument->name) ||
            resolver_variable(resolver, resolver->arguments[i].key, argument->name))
            continue;
        struct plan_param *param = add_param(plan, argument->name);
        param->type = type_copy(&plan->pool, &argument->type);
        param->is_sampler = argument->kind == ARGUMENT_SAMPLER;
        param->guessed = !experiment_get(resolver->experiment, PARAM_KEY(argument->name));
    }
    const struct section *set = experiment_section(resolver->experiment, SECTION_PARAMS, "");
    for (size_t i = 0; set && i < set->count; i++) {
        const char *name = set->settings[i].key;
        if (str_is_name(name) && !plan_param(plan, name) && !plan_buffer(plan, name) &&
            resolver_mentions(resolver, name, expr_mentions))
            add_param(plan, name);
    }
}

#define RAW_PREFIX "bytes:"

/* The value that "bytes: 01 00 c0 7f" gives. NULL for any other text, and after an error. */
static void *raw_value(struct resolver *resolver, struct address address, const struct type *type)
{
    const char *text = experiment_get(resolver->experiment, address);
    if (!text || !str_starts(text, RAW_PREFIX) || !type->component_count)
        return NULL;
    const char *digits = str_replace_all(&resolver->scratch, text + strlen(RAW_PREFIX), " ", "");
    if (strlen(digits) != 2 * type->size || digits[strspn(digits, "0123456789abcdefABCDEF")]) {
        resolver_error(resolver, "input-bad-raw-bytes", address, "write them as bytes: 00 00 80 3f",
                       "a %s takes %zu bytes, each as two hex digits", type->name, type->size);
        return NULL;
    }
    unsigned char *bytes = pool_alloc(&resolver->scratch, type->size, 1);
    for (size_t i = 0; i < type->size; i++)
        bytes[i] = (unsigned char)strtoul((char[]){digits[2 * i], digits[2 * i + 1], 0}, NULL, 16);
    return bytes;
}

/* Evaluates a list with one value, or one for each of `count` components, into all of them. */
static bool evaluate_list(struct resolver *resolver, struct address address, const char *text,
                          struct number *values, size_t count)
{
    struct strings pieces = expr_split(&resolver->scratch, text);
    if (pieces.count != 1 && count == 1)
        return resolver_error(resolver, "input-wrong-value-count", address,
                              "write decimals with a point, and thousands without commas",
                              "it takes one value, not %zu", pieces.count);
    if (pieces.count != 1 && pieces.count != count)
        return resolver_error(resolver, "input-wrong-value-count", address, NULL,
                              "it takes %zu values, or one for all, not %zu", count, pieces.count);
    for (size_t i = 0; i < count; i++) {
        if (!resolver_evaluate(resolver, address, pieces.items[pieces.count == 1 ? 0 : i],
                               &values[i]))
            return false;
    }
    return true;
}

static void set_values(struct resolver *resolver, struct plan_param *param, struct number *values,
                       size_t count)
{
    /* A float argument set to 2 is 2.0, so that 1 / alpha is the same here as in the kernel. */
    for (size_t i = 0; i < param->type.component_count; i++) {
        if (scalars[param->type.components[i].scalar].is_real)
            values[i] = number_real(number_to_real(values[i]));
        else
            number_make_whole(&values[i]);
    }
    param->values = values;
    param->value_count = count;
    if (count == 1)
        add_constant(resolver->plan, param->name, values[0]);
}

static bool evaluate_param(struct resolver *resolver, struct plan_param *param)
{
    struct address address = PARAM_KEY(param->name);
    const char *text = experiment_get(resolver->experiment, address);
    if (!text || param->values || param->is_sampler)
        return false;
    size_t count = param->type.component_count ? param->type.component_count
                                               : expr_split(&resolver->scratch, text).count;
    struct number *values = pool_alloc(&resolver->plan->pool, count, sizeof *values);
    const void *raw = raw_value(resolver, address, &param->type);
    for (size_t i = 0; raw && i < count; i++)
        values[i] = type_load(&param->type, raw, 0, i);
    if (!raw && !evaluate_list(resolver, address, text, values, count))
        return false;
    set_values(resolver, param, values, count);
    return true;
}

/* The first without a value that waits for no other. If they all wait, it is the last of them. */
static struct plan_param *next_missing(const struct resolver *resolver, bool *waits)
{
    struct plan_param *params = resolver->plan->params;
    struct plan_param *next = NULL;
    *waits = true;
    for (size_t i = 0; *waits && i < resolver->plan->param_count; i++) {
        if (params[i].values || params[i].is_sampler)
            continue;
        next = &params[i];
        const char *text = experiment_get(resolver->experiment, PARAM_KEY(next->name));
        *waits = false;
        for (size_t k = 0; !*waits && k < resolver->plan->param_count; k++)
            *waits =
                !params[k].values && !params[k].is_sampler && expr_mentions(text, params[k].name);
    }
    return next;
}

void params_evaluate(struct resolver *resolver)
{
    for (bool progress = true; progress;) {
        progress = false;
        for (size_t i = 0; i < resolver->plan->param_count; i++)
            progress |= evaluate_param(resolver, &resolver->plan->params[i]);
    }
}

static void evaluate_fields(struct resolver *resolver, struct plan_param *param)
{
    const char *prefix = pool_format(&resolver->scratch, "%s.", param->name);
    for (struct setting_cursor at = {0}; experiment_next(resolver->experiment, &at);) {
        if (at.address.kind != SECTION_PARAMS || !str_starts(at.address.key, prefix))
            continue;
        struct field_components field = type_field(&param->type, at.address.key + strlen(prefix));
        if (field.count)
            evaluate_list(resolver, at.address, at.setting->value, param->values + field.first,
                          field.count);
    }
}

void params_finish(struct resolver *resolver)
{
    bool waits;
    for (struct plan_param *next; (next = next_missing(resolver, &waits));) {
        if (waits)
            resolver_error(resolver, "input-circular-parameter", PARAM_KEY(next->name), NULL,
                           "its value depends on itself");
        else if (evaluate_param(resolver, next))
            continue;
        /* It gets a value all the same, so that no other error follows from it. */
        size_t count = MAX(next->type.component_count, 1);
        struct number *values = pool_alloc(&resolver->plan->pool, count, sizeof *values);
        for (size_t i = 0; i < count; i++)
            values[i] = number_unsigned(resolver->problem.side);
        set_values(resolver, next, values, count);
    }
    for (size_t i = 0; i < resolver->plan->param_count; i++)
        evaluate_fields(resolver, &resolver->plan->params[i]);
}

void params_guess(struct resolver *resolver)
{
    for (size_t i = 0; i < resolver->argument_count; i++) {
        const struct argument *argument = resolver->arguments[i].argument;
        struct plan_param *param = plan_param(resolver->plan, argument->name);
        if (!param || !param->guessed || param->values || param->is_sampler ||
            argument->kind != ARGUMENT_VALUE || !type_same_layout(&param->type, &argument->type))
            continue;
        size_t count = param->type.component_count;
        struct number *values = pool_alloc(&resolver->plan->pool, MAX(count, 1), sizeof *values);
        for (size_t c = 0; c < count; c++)
            values[c] = guess_value(resolver, &resolver->arguments[i], c);
        set_values(resolver, param, values, count);
    }
}

static void bind_sampler(struct resolver *resolver, struct binding *binding, struct address address)
{
    const char *text = experiment_get(resolver->experiment, address);
    struct sampler *sampler = pool_alloc(&resolver->plan->pool, 1, sizeof *sampler);
    binding->bytes = sampler;
    binding->size = sizeof *sampler;
    *sampler = (struct sampler){CL_FALSE, CL_ADDRESS_CLAMP_TO_EDGE, CL_FILTER_NEAREST};
    const struct {
        const char *word;
        uint32_t *member;
        uint32_t value;
    } words[] = {
        {"nearest", &sampler->filter, CL_FILTER_NEAREST},
        {"linear", &sampler->filter, CL_FILTER_LINEAR},
        {"none", &sampler->addressing, CL_ADDRESS_NONE},
        {"clamp", &sampler->addressing, CL_ADDRESS_CLAMP},
        {"clamp-to-edge", &sampler->addressing, CL_ADDRESS_CLAMP_TO_EDGE},
        {"repeat", &sampler->addressing, CL_ADDRESS_REPEAT},
        {"mirrored-repeat", &sampler->addressing, CL_ADDRESS_MIRRORED_REPEAT},
        {"normalized", &sampler->normalized, CL_TRUE},
        {"unnormalized", &sampler->normalized, CL_FALSE},
    };
    struct pool *pool = &resolver->scratch;
    struct strings known = {0};
    struct strings given = strings_split(
        pool, str_replace_all(pool, str_lower(pool, text ? text : SAMPLER_GUESS), "_", "-"), ", |");
    for (size_t w = 0; w < COUNT_OF(words); w++) {
        strings_add(pool, &known, words[w].word);
        if (strings_has(&given, words[w].word))
            *words[w].member = words[w].value;
    }
    for (size_t i = 0; i < given.count; i++) {
        if (!strings_has(&known, given.items[i]))
            resolver_error(resolver, "input-unknown-choice", address,
                           strings_suggest(pool, &known, given.items[i]),
                           "a sampler has no mode '%s'", given.items[i]);
    }
    if (!sampler->normalized && (sampler->addressing == CL_ADDRESS_REPEAT ||
                                 sampler->addressing == CL_ADDRESS_MIRRORED_REPEAT))
        resolver_error(resolver, "input-sampler-not-normalized", address, NULL,
                       "a sampler that repeats must also be 'normalized'");
}

void params_bind(struct resolver *resolver, const struct argument_facts *facts)
{
    struct pool *pool = &resolver->scratch;
    const struct type *type = &facts->argument->type;
    const char *formula = facts->argument->kind == ARGUMENT_VALUE
                              ? resolver_formula(resolver, facts->key, facts->bound_to)
                              : NULL;
    const struct plan_param *param = formula ? NULL : plan_param(resolver->plan, facts->bound_to);
    struct address address = param ? PARAM_KEY(param->name) : facts->key;
    if (facts->argument->kind == ARGUMENT_SAMPLER)
        bind_sampler(resolver, facts->binding, address);
    if (facts->argument->kind != ARGUMENT_VALUE)
        return;
    size_t count = param ? param->value_count : MAX(type->component_count, 1);
    struct number *values = param ? param->values : pool_alloc(pool, count, sizeof *values);
    if (!param)
        evaluate_list(resolver, address, facts->bound_to, values, count);
    void *bytes = pool_alloc(&resolver->plan->pool, 1, type->size);
    facts->binding->bytes = bytes;
    facts->binding->size = type->size;
    if (count != 1 && count != type->component_count) {
        resolver_error(resolver, "input-wrong-value-count", address, NULL,
                       "it has %zu values, but a %s takes %zu", count, type->name,
                       type->component_count);
        return;
    }
    if (formula) {
        facts->binding->formulas = expr_split(&resolver->plan->pool, formula);
        facts->binding->type = type_copy(&resolver->plan->pool, type);
    }
    const void *raw =
        param && type_same_layout(type, &param->type) ? raw_value(resolver, address, type) : NULL;
    if (raw)
        memcpy(bytes, raw, type->size);
    for (size_t i = 0; i < type->component_count; i++) {
        struct expr_error error;
        const struct component *part = &type->components[i];
        struct number value = values[count == 1 ? 0 : i];
        if (!raw || number_distance(value, type_load(type, raw, 0, i)) != 0) /* a field was set */
            type_store(type, bytes, 0, i, value);
        if (formula || argument_holds(part->scalar, value, &error))
            continue;
        /* The field's own setting is at fault, if there is one. */
        struct address field = PARAM_KEY(
            pool_format(pool, "%s.%.*s", address.key, (int)strcspn(part->name, ".["), part->name));
        resolver_error(resolver, error.id,
                       experiment_get(resolver->experiment, field) ? field : address, error.fix,
                       "%s", error.message);
    }
}
