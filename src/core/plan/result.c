#include "core/plan/result.h"

const char *command_name(struct pool *pool, const struct plan *plan, const struct command *command)
{
    if (command->kind == COMMAND_KERNEL)
        return plan_step_name(&plan->steps[command->index]);
    return pool_format(pool, "%s %s", command_kind_name(command->kind),
                       plan->buffers[command->index].name);
}

const char *command_kind_name(enum command_kind kind)
{
    static const char *const names[COMMAND_KIND_COUNT] = {"write", "kernel", "read"};
    return names[kind];
}

void result_free(struct result *result)
{
    calls_free(&result->calls);
    findings_free(&result->findings);
    pool_free(&result->pool);
    *result = (struct result){0};
}
