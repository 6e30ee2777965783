#include "engine/machine.h"

#include "unit.h"

struct inventory *machine_open(void)
{
    struct inventory *inventory = inventory_start(loop_create(), SEARCH_USUAL, NULL, NULL);
    while (inventory_busy(inventory))
        loop_step(inventory->loop);
    return inventory;
}

void machine_close(struct inventory *inventory)
{
    struct loop *loop = inventory->loop;
    inventory_free(inventory);
    loop_destroy(loop);
}

const struct device *machine_first_cpu(struct inventory *inventory)
{
    struct findings findings = {0};
    const struct device *device = devices_choose(&inventory->devices, "cpu", &findings);
    assert_non_null(device);
    findings_free(&findings);
    return device;
}

void machine_await(const struct job *job)
{
    while (job_is_busy(job))
        loop_step(job->owner.inventory->loop);
}

void assign_all(struct experiment *experiment, const char *settings)
{
    struct pool pool = {0};
    struct findings findings = {0};
    struct strings assignments = strings_split(&pool, settings, " ");
    for (size_t i = 0; i < assignments.count; i++)
        assert_true(experiment_assign(experiment, assignments.items[i], &findings));
    findings_free(&findings);
    pool_free(&pool);
}
