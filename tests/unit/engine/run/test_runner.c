/* On a real driver: the machine's first CPU device. */
#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "engine/machine.h"
#include "engine/run/runner.h"
#include "engine/session/catalog.h"

#include <stdlib.h>
#include <unistd.h>

struct scene {
    struct pool pool;
    const char *folder, *path;
    struct inventory *inventory;
    struct scheduler scheduler;
    struct runner *runner;
    size_t endings;
};

static const char fill[] = "kernel void k(global int *x, int v) { x[get_global_id(0)] = v; }";
static const char endless[] =
    "kernel void k(volatile global int *x, int v) { while (x[0] != -1) x[1] = v; }";

static void on_change(void *context)
{
    struct scene *scene = context;
    scene->endings += !runner_is_busy(scene->runner);
}

static int set_up(void **state)
{
    struct scene *scene = *state = xcalloc(1, sizeof *scene);
    scene->folder = mkdtemp(pool_text(&scene->pool, "/tmp/clexplore-test-XXXXXX"));
    assert_non_null(scene->folder);
    scene->path = path_join(&scene->pool, scene->folder, "k.cl");
    scene->inventory = machine_open();
    const struct device *device = machine_first_cpu(scene->inventory);
    scene->runner = runner_create(
        (struct job_owner){scene->inventory, &scene->scheduler, on_change, scene}, device, NULL);
    return 0;
}

static int tear_down(void **state)
{
    struct scene *scene = *state;
    job_free(runner_job(scene->runner));
    machine_close(scene->inventory);
    int failed = unlink(scene->path) || rmdir(scene->folder);
    pool_free(&scene->pool);
    free(scene);
    return failed;
}

static void start(struct scene *scene, const char *source, const char *settings, int64_t timeout)
{
    struct experiment experiment;
    struct findings findings = {0};
    struct run_options options = run_options_default();
    options.settings.passes = 0;
    options.timeout = timeout;
    assert_null(file_write(scene->path, source, strlen(source)));
    assert_true(catalog_open(scene->path, &experiment, &findings));
    assign_all(&experiment, settings);
    runner_start(scene->runner, &experiment, &options);
    experiment_free(&experiment);
    findings_free(&findings);
}

static struct attempt await(struct scene *scene)
{
    while (runner_is_busy(scene->runner))
        loop_step(scene->inventory->loop);
    return runner_attempt(scene->runner);
}

static struct attempt run(struct scene *scene, const char *source, const char *settings)
{
    start(scene, source, settings, BUILD_TIMEOUT);
    return await(scene);
}

static void start_endless(struct scene *scene)
{
    start(scene, endless, "", BUILD_TIMEOUT);
    while (runner_job(scene->runner)->state != JOB_RUNNING ||
           !runner_attempt(scene->runner).has_launched)
        loop_step(scene->inventory->loop);
}

static int first_value(const struct outcome *outcome)
{
    assert_non_null(outcome);
    int value;
    memcpy(&value, outcome_view(outcome, 0).after, sizeof value);
    return value;
}

static void an_edit_of_a_value_runs_again_without_a_build(void **state)
{
    struct scene *scene = *state;
    assert_int_equal(first_value(run(scene, fill, "v=3").outcome), 3);
    const struct compilation *build = runner_good_build(scene->runner);
    assert_int_equal(first_value(run(scene, fill, "v=4").outcome), 4);
    assert_ptr_equal(runner_good_build(scene->runner), build);
    assert_int_equal(scene->endings, 2);
}

static void a_failed_build_keeps_the_last_good_build_and_result(void **state)
{
    struct scene *scene = *state;
    run(scene, fill, "v=3");
    struct attempt failed = run(scene, "kernel void k(global int *x) { x[0] = y; }", "");
    assert_null(failed.outcome);
    assert_false(failed.has_launched || failed.lacks_device);
    assert_string_equal(failed.failed_stage, "build");
    assert_int_equal(failed.error->kind, FINDING_BUILD);
    assert_int_equal(runner_good_build(scene->runner)->program.kernels[0].argument_count, 2);
    assert_int_equal(first_value(runner_last_outcome(scene->runner)), 3);
}

static void a_newer_attempt_replaces_an_endless_one_and_only_it_ends(void **state)
{
    struct scene *scene = *state;
    start_endless(scene);
    assert_int_equal(first_value(run(scene, fill, "v=5").outcome), 5);
    assert_int_equal(scene->endings, 1);
}

static void it_works_again_after_a_timeout_and_after_cancelling(void **state)
{
    struct scene *scene = *state;
    start(scene, endless, "", SECOND / 2);
    assert_string_equal(await(scene).error->id, "timeout-kernel");
    assert_int_equal(first_value(run(scene, fill, "v=6").outcome), 6);
    start_endless(scene);
    assert_true(job_cancel(runner_job(scene->runner)));
    assert_null(runner_attempt(scene->runner).outcome);
    assert_int_equal(first_value(run(scene, fill, "v=7").outcome), 7);
}

static void only_a_guessed_buffer_grows_when_the_kernel_passes_its_end(void **state)
{
    static const char far[] = "kernel void k(global int *x, int v) { x[v * v] = 1; }";
    struct attempt grown = run(*state, far, "v=100");
    assert_true(grown.succeeded && grown.has_grown_buffers);
    assert_true(grown.outcome->plan.buffers[0].count > 10000);
    struct attempt sized = run(*state, far, "v=100 x.count=10000");
    assert_false(sized.has_grown_buffers);
    assert_string_equal(sized.error->id, "out-of-bounds-on-device");
    assert_int_equal(sized.error->place.index, 10000);
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

UNIT_TESTS(SCENE_TEST(an_edit_of_a_value_runs_again_without_a_build),
           SCENE_TEST(a_failed_build_keeps_the_last_good_build_and_result),
           SCENE_TEST(a_newer_attempt_replaces_an_endless_one_and_only_it_ends),
           SCENE_TEST(it_works_again_after_a_timeout_and_after_cancelling),
           SCENE_TEST(only_a_guessed_buffer_grows_when_the_kernel_passes_its_end))
