#include "core/resolve/unused.h"

#include <string.h>

bool unused_is_argument(const struct program *program, const char *name, bool as_buffer)
{
    for (size_t k = 0; k < program->kernel_count; k++) {
        for (size_t i = 0; i < program->kernels[k].argument_count; i++) {
            const struct argument *argument = &program->kernels[k].arguments[i];
            if (argument_takes_buffer(argument->kind) == as_buffer &&
                str_equal(argument->name, name))
                return true;
        }
    }
    return false;
}

PRINTF_LIKE(5, 6)
static void report(struct resolver *resolver, const char *id, struct address address,
                   const char *fix, const char *format, ...)
{
    /* A file may keep a number in reserve; one that was just typed is meant to have an effect. */
    bool is_reserve = str_equal(id, "input-unused-parameter") &&
                      experiment_setting(resolver->experiment, address)->line;
    va_list arguments;
    va_start(arguments, format);
    findings_add(resolver->findings, id,
                 is_reserve || resolver->input->tolerate_unused ? SEVERITY_WARNING : SEVERITY_ERROR,
                 resolver_place(resolver, address), "%s",
                 pool_vformat(&resolver->scratch, format, arguments));
    va_end(arguments);
    findings_suggest(resolver->findings, fix);
}

static void check_buffer(struct resolver *resolver, struct address address)
{
    struct pool *pool = &resolver->scratch;
    const struct plan *plan = resolver->plan;
    const char *name = address.section;
    if (plan_buffer(plan, name) || unused_is_argument(resolver->input->program, name, true))
        return;
    struct strings names = {0};
    for (size_t i = 0; i < plan->buffer_count; i++)
        strings_add(pool, &names, plan->buffers[i].name);
    const char *fix = plan_param(plan, name)
                          ? pool_format(pool, "it is passed by value: set %s=VALUE", name)
                          : strings_suggest(pool, &names, name);
    report(resolver, "input-unused-buffer", address, fix, "the kernel has no buffer named '%s'",
           name);
}

/* "a.cuont" or "s.field": what stands before the dot tells which keys could follow it. */
static void check_dotted(struct resolver *resolver, const char *key)
{
    struct pool *pool = &resolver->scratch;
    const struct plan *plan = resolver->plan;
    const char *owner = pool_slice(pool, key, str_name_length(key));
    const char *member = key + strlen(owner) + 1;
    const struct plan_param *param = plan_param(plan, owner);
    if (param ? type_field(&param->type, member).count > 0
              : unused_is_argument(resolver->input->program, owner, false))
        return;
    bool is_buffer = plan_buffer(plan, owner) != NULL;
    bool is_loop = experiment_section(resolver->experiment, SECTION_LOOP, owner) != NULL;
    struct strings choices = param ? type_fields(pool, &param->type)
                                   : key_names(pool, is_buffer ? SECTION_BUFFER
                                                     : is_loop ? SECTION_LOOP
                                                               : SECTION_STEP);
    if (param || is_buffer || is_loop || program_kernel(resolver->input->program, owner) ||
        experiment_section(resolver->experiment, SECTION_STEP, owner))
        report(resolver, param ? "input-unknown-field" : "input-unknown-key", PARAM_KEY(key),
               strings_suggest(pool, &choices, member), "%s: '%s' has no %s '%s'", key, owner,
               param ? "field" : "key", member);
    else if (key_spelling(pool, SECTION_LOOP, member))
        report(resolver, "input-unknown-name-before-dot", PARAM_KEY(key),
               pool_format(pool, "to make one, first set %s.steps to the name of a [step]", owner),
               "%s: there is no loop named '%s'", key, owner);
    else
        report(resolver, "input-unknown-name-before-dot", PARAM_KEY(key), NULL,
               "%s: there is no buffer, step or struct named '%s'", key, owner);
}

static void check_param(struct resolver *resolver, const struct setting *setting)
{
    struct pool *pool = &resolver->scratch;
    const struct plan *plan = resolver->plan;
    const char *name = setting->key;
    const struct plan_loop *loop = plan->loops;
    while (loop && loop < plan->loops + plan->loop_count && !str_equal(loop->variable, name))
        loop++;
    if (!str_is_name(name)) {
        check_dotted(resolver, name);
    } else if (loop && loop < plan->loops + plan->loop_count && !plan_param(plan, name)) {
        report(resolver, "input-unused-parameter", PARAM_KEY(name),
               pool_format(pool, "for its first value, set %s.from", loop->name),
               "'%s' is the variable of the loop '%s', so this value has no effect", name,
               loop->name);
    } else if (plan_buffer(plan, name) && !plan_param(plan, name)) {
        report(resolver, "input-buffer-set-as-number", PARAM_KEY(name),
               pool_format(pool, "set %s.fill, %s.values or %s.count", name, name, name),
               "'%s' is a buffer, not a number", name);
    } else if (!plan_param(plan, name) &&
               !unused_is_argument(resolver->input->program, name, false)) {
        struct strings names = {0};
        for (size_t i = 0; i < plan->param_count; i++)
            strings_add(pool, &names, plan->params[i].name);
        const char *fix =
            key_spelling(pool, SECTION_STEP, name)
                ? pool_format(pool, "set %s.%s", plan_step_name(&plan->steps[0]), name)
                : strings_suggest(pool, &names, name);
        if (preprocess_is_defined(&resolver->input->outline->code, name))
            fix = pool_format(pool, "it is a macro: set it with -D %s=%s, or under defines", name,
                              setting->value);
        report(resolver, "input-unused-parameter", PARAM_KEY(name), fix,
               "no argument is named '%s', and no expression uses it", name);
    }
}

static void check_bindings(struct resolver *resolver, const struct plan_step *step)
{
    struct pool *pool = &resolver->scratch;
    const struct section *section =
        experiment_section(resolver->experiment, SECTION_STEP, step->section);
    struct strings names = {0};
    for (size_t i = 0; i < step->binding_count; i++)
        strings_add(pool, &names, step->bindings[i].argument);
    for (size_t i = 0; section && i < section->count; i++) {
        const char *key = section->settings[i].key;
        const char *name =
            key_find(SECTION_STEP, key)->suffix == NEEDS_SUFFIX ? strchr(key, '.') + 1 : key;
        if (name != key && !strings_has(&names, name))
            report(resolver, "input-unknown-argument", STEP_KEY(step->section, key),
                   strings_suggest(pool, &names, name), "the kernel '%s' has no argument '%s'",
                   kernel_shown_name(step->kernel), name);
    }
}

void unused_report(struct resolver *resolver)
{
    for (struct setting_cursor at = {0}; experiment_next(resolver->experiment, &at);) {
        if (at.address.kind == SECTION_BUFFER && at.next_setting == 1) /* once for each buffer */
            check_buffer(resolver, at.address);
        else if (at.address.kind == SECTION_PARAMS)
            check_param(resolver, at.setting);
    }
    for (size_t i = 0; i < resolver->plan->step_count; i++)
        check_bindings(resolver, &resolver->plan->steps[i]);
}
