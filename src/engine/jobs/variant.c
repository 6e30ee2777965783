#include "engine/jobs/variant.h"

#include "core/value/expr.h"

bool variant_key_is_macro(const struct experiment *experiment, const struct compilation *build,
                          const char *key)
{
    for (size_t k = 0; k < build->program.kernel_count; k++) {
        for (size_t i = 0; i < build->program.kernels[k].argument_count; i++) {
            if (str_equal(build->program.kernels[k].arguments[i].name, key))
                return false;
        }
    }
    return !experiment_get(experiment, PARAM_KEY(key)) && !str_among(key, "local global offset") &&
           str_is_name(key) && expr_mentions(build->source.text, key);
}

bool variant_assign(struct experiment *experiment, const struct compilation *build, const char *key,
                    const char *value, struct findings *findings)
{
    if (str_among(key, "local global offset") && !experiment_get(experiment, PARAM_KEY(key)))
        experiment_set_for_all_steps(experiment, key, value);
    else if (variant_key_is_macro(experiment, build, key))
        experiment_set(experiment, DEFINE_KEY(key), value);
    else
        return experiment_assign(experiment, pool_format(&experiment->pool, "%s=%s", key, value),
                                 findings);
    return true;
}
