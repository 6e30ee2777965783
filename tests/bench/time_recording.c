/* time-recording FILE.ini: records work-group 0 at each level of detail, with a warm worker. Prints
 * for each the events, the ns of the launch alone, and the ns of the whole request. */
#include "engine/jobs/recording_job.h"
#include "engine/session/catalog.h"

#include <inttypes.h>
#include <stdio.h>

enum { TRIES = 3 };

static void await(struct inventory *inventory, const struct job *job)
{
    while (inventory_busy(inventory) || job_is_busy(job))
        loop_step(inventory->loop);
}

static bool time_detail(struct inventory *inventory, struct recording_job *job,
                        enum recording_detail detail)
{
    uint64_t launch = UINT64_MAX, request = UINT64_MAX;
    for (int try = 0; try < TRIES; try++) {
        int64_t began = clock_now();
        recording_job_record(job, &(struct recording_request){.detail = detail, .group_count = 1});
        await(inventory, &job->job);
        if (!job->recorded || job->recorded->recording.end != RECORDING_COMPLETE)
            return false;
        uint64_t taken = (uint64_t)(clock_now() - began);
        request = MIN(request, taken);
        launch = MIN(launch, job->recorded->simulated->result.timings[0].first);
    }
    printf("%zu %" PRIu64 " %" PRIu64 "\n", job->recorded->recording.event_count, launch, request);
    return true;
}

int main(int argc, char **argv)
{
    struct findings findings = {0};
    struct scheduler scheduler = {0};
    struct experiment experiment;
    struct inventory *inventory = inventory_start(loop_create(), SEARCH_USUAL, NULL, NULL);
    struct job_owner owner = {inventory, &scheduler};
    await(inventory, NULL);
    if (argc != 2 || !inventory->devices.count || !catalog_open(argv[1], &experiment, &findings))
        return 2;
    struct runner *real = runner_create(owner, inventory->devices.items[0], NULL);
    struct run_options options = run_options_default();
    options.build_only = true;
    runner_start(real, &experiment, &options);
    await(inventory, runner_job(real));
    if (runner_attempt(real).error)
        return 1;
    struct recording_job *job = recording_job_open(owner, real, &experiment);
    return !time_detail(inventory, job, DETAIL_COUNTS) ||
           !time_detail(inventory, job, DETAIL_VALUES);
}
