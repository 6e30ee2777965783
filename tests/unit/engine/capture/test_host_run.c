/* The job by itself, as for judging a host program: on a real driver, with no experiments. */
#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "engine/capture/host_mistakes.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

struct scene {
    struct pool pool;
    struct inventory inventory;
    struct scheduler scheduler;
    const char *folder, *output;
    struct host_run *run;
};

static int set_up(void **state)
{
    struct scene *scene = *state = xcalloc(1, sizeof *scene);
    scene->inventory.loop = loop_create();
    scene->folder = mkdtemp(pool_text(&scene->pool, "/tmp/clexplore-test-XXXXXX"));
    scene->output = path_join(&scene->pool, scene->folder, "output");
    return 0;
}

static int tear_down(void **state)
{
    struct scene *scene = *state;
    job_free(JOB_OF(scene->run));
    loop_destroy(scene->inventory.loop);
    int failed = unlink(scene->output) || rmdir(scene->folder); /* the job left nothing else */
    pool_free(&scene->pool);
    free(scene);
    return failed;
}

static const struct host_log *run(struct scene *scene, const char *script, int64_t timeout)
{
    struct pool *pool = &scene->pool;
    const char *build = path_folder(pool, path_capture_layer(pool));
    const char *command[] = {"sh", "-c", script,
                             path_join(pool, build, "tests/support/capture-host")};
    struct host_run_options options = {{command, COUNT_OF(command)},
                                       {(const char *[]){"WORD=hello"}, 1},
                                       .scratch = scene->folder,
                                       .output = scene->output,
                                       .timeout = timeout};
    scene->run =
        host_run_create((struct job_owner){&scene->inventory, &scene->scheduler}, &options);
    job_start(&scene->run->job);
    while (job_is_busy(&scene->run->job))
        loop_step(scene->inventory.loop);
    assert_int_equal(scene->run->job.findings.count, 0);
    return &scene->run->log;
}

static void the_result_has_the_calls_and_the_output(void **state)
{
    struct scene *scene = *state;
    const struct host_log *log = run(scene, "echo $WORD; \"$0\" loop", 0);
    assert_true(host_run_has_succeeded(scene->run));
    char *output;
    assert_null(file_read_text(&scene->pool, scene->output, MEBIBYTE, &output));
    assert_contains(output, "hello\n");
    assert_contains(output, "10 3079");
    int32_t sum = 0;
    for (const struct host_call *call = log->calls; call < log->calls + log->call_count; call++) {
        if (call->logged.function == FUNCTION_clSetKernelArg &&
            host_call_argument(call, "size") == 4) {
            assert_string_equal(call->kernel->name, "add");
            sum += call->logged.detail.value[0];
        }
    }
    assert_int_equal(sum, 1 + 2 + 3 + 4);
    assert_int_equal(log->launch_count, 6);
    assert_int_equal(log->all_chosen, 0);
}

static void a_program_that_does_not_end_meets_its_deadline(void **state)
{
    struct scene *scene = *state;
    run(scene, "sleep 1000", 20 * MILLISECOND);
    assert_true(scene->run->has_timed_out && WIFSIGNALED(scene->run->wait_status));
}

static void a_log_that_the_program_has_overwritten_is_read_safely(void **state)
{
    struct scene *scene = *state;
    struct chance chance = {3};
    run(scene, "true", 0);
    uint32_t *words = pool_alloc(&scene->pool, 1, sizeof(struct log));
    const char *folder = scene->run->log_folder;
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < sizeof(struct log) / sizeof *words; i++) {
            uint64_t bits = chance_bits(&chance);
            words[i] =
                (uint32_t)(bits % 16 == 0 ? bits >> 32 : (bits >> 8) % (2 + 40 * (size_t)round));
        }
        assert_null(file_write(path_join(&scene->pool, folder, "log"), words, sizeof(struct log)));
        struct host_log *log = &scene->run->log;
        host_log_free(log);
        assert_null(host_log_read(folder, log));
        assert_true(log->call_count > 0);
        for (size_t i = 0; i < log->launch_count; i++)
            assert_true(strlen(log->launches[i].kernel->name) <= 3 * (size_t)LOG_NAME);
        struct findings findings = {0};
        host_mistakes_in_calls(scene->run, NULL, NULL, &findings);
        assert_in_range(findings.count, round > 0, 21);
        findings_free(&findings);
    }
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)
UNIT_TESTS(SCENE_TEST(the_result_has_the_calls_and_the_output),
           SCENE_TEST(a_program_that_does_not_end_meets_its_deadline),
           SCENE_TEST(a_log_that_the_program_has_overwritten_is_read_safely))
