/* Asking an extra worker what it lists, so that the doctor reports what it saw and not a guess. */
#include "engine/doctor/doctor_parts.h"

#include "engine/platform/system.h"

static void on_reply(void *context, struct wire *reply)
{
    struct trial *trial = context;
    if (!listing_receive(&trial->listing, reply, trial->driver))
        return;
    worker_stop(&trial->worker);
    job_wake(&trial->doctor->job, 0);
}

static void on_death(void *context, const struct death *death)
{
    struct trial *trial = context;
    trial->death = death_text(&trial->doctor->job.pool, death);
    worker_stop(&trial->worker);
    job_wake(&trial->doctor->job, 0);
}

void trial_start(struct doctor *doctor, const struct driver *driver, const char *change,
                 const char *loader)
{
    struct pool *pool = &doctor->job.pool;
    struct trial *trial = pool_alloc(pool, 1, sizeof *trial);
    *trial = (struct trial){.doctor = doctor, .driver = driver, .change = change, .loader = loader};
    doctor->trials = pool_grow(pool, doctor->trials, doctor->trial_count, sizeof(struct trial *));
    doctor->trials[doctor->trial_count++] = trial;

    struct strings environment = {0};
    const char *preloaded = system_variable("LD_PRELOAD");
    if (change)
        strings_add(pool, &environment, change);
    if (loader) /* the linker then has a libOpenCL.so.1, and looks for no other */
        strings_add(pool, &environment,
                    pool_format(pool, "LD_PRELOAD=%s %s", preloaded ? preloaded : "", loader));
    struct worker_listener listener = {.replied = on_reply, .died = on_death, .context = trial};
    trial->worker = worker_start(doctor->inventory->loop, driver ? driver->library : NULL,
                                 &environment, listener);
    worker_request(trial->worker, MESSAGE_LIST, &(struct wire){0}, -1, inventory_deadline());
}

struct strings listing_device_names(struct pool *pool, const struct listing *listing)
{
    struct strings names = {0};
    for (size_t p = 0; p < listing->platform_count; p++) {
        const struct platform *platform = &listing->platforms[p];
        for (size_t d = 0; d < platform->device_count; d++)
            strings_add(pool, &names,
                        pool_format(pool, "%s on %s", platform->devices[d].name,
                                    platform_nickname(platform)));
    }
    return names;
}

struct strings names_without(struct pool *pool, struct strings names, struct strings others)
{
    struct strings left = {0};
    bool *paired = pool_alloc(pool, others.count, sizeof *paired);
    for (size_t i = 0; i < names.count; i++) {
        size_t at = 0;
        while (at < others.count && (paired[at] || !str_equal(names.items[i], others.items[at])))
            at++;
        if (at < others.count)
            paired[at] = true;
        else
            strings_add(pool, &left, names.items[i]);
    }
    return left;
}
