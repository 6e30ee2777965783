#include "core/experiment/pin.h"

static void pin_fills(struct pool *pool, struct experiment *experiment,
                      const struct plan_buffer *buffer)
{
    struct strings fills = {0};
    bool alike = true;
    for (size_t i = 0; i < buffer->type.component_count; i++) {
        if (!str_equal(buffer->fills[i].key, "fill"))
            return;
        strings_add(pool, &fills, buffer->fills[i].text);
        alike &= str_equal(buffer->fills[i].text, buffer->fills[0].text);
    }
    experiment_set(experiment, BUFFER_KEY(buffer->name, "fill"),
                   alike ? buffer->fills[0].text : strings_join(pool, &fills, ", "));
}

void pin_guesses(struct experiment *experiment, const struct plan *plan)
{
    struct pool scratch = {0};
    for (size_t i = 0; i < plan->step_count; i++) {
        const struct plan_step *step = &plan->steps[i];
        const struct ndrange *range = &step->range;
        if (!step->formulas.global.count)
            experiment_set(experiment, STEP_KEY(step->section, "global"),
                           shape_text(&range->global).text);
        if (!step->formulas.local.count)
            experiment_set(experiment, STEP_KEY(step->section, "local"),
                           range->local.rank ? shape_text(&range->local).text : "auto");
    }
    for (size_t i = 0; i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        if (buffer->size_guessed && buffer->kind != ARGUMENT_LOCAL) /* which must fit each device */
            experiment_set(experiment, BUFFER_KEY(buffer->name, "shape"),
                           shape_text(&buffer->shape).text);
        if (buffer->contents_guessed && plan_buffer_has_contents(buffer))
            pin_fills(&scratch, experiment, buffer);
    }
    for (size_t i = 0; i < plan->param_count; i++) {
        const struct plan_param *param = &plan->params[i];
        if (param->guessed && param->value_count)
            experiment_set(experiment, PARAM_KEY(param->name), plan_param_text(&scratch, param));
    }
    pool_free(&scratch);
}
