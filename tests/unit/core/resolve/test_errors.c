#include "fixture.h"

#define TABLE "kernel void f(constant int *t, global int *out) { out[0] = t[get_global_id(0)]; }"
#define CUBE "kernel void f(global int *out) { out[0] = get_global_id(2); }"
#define BYTES "kernel void f(global char *s) { s[get_global_id(0)]++; }"
#define THREE                                                                                      \
    "kernel void f(global int *a, global int *b, global int *c)"                                   \
    "{ int i = get_global_id(0); a[i] = b[i] + c[i]; }"

/* Each case has a source, settings, and all the findings that they give. */
static void check(struct fixture *fixture, const char *const cases[][3], size_t count)
{
    for (size_t i = 0; i < count; i++) {
        fixture_resolve(fixture, cases[i][0], cases[i][1]);
        if (!str_equal(fixture_findings(fixture), cases[i][2]))
            fail_msg("'%s' gives '%s', not '%s'", cases[i][1], fixture_findings(fixture),
                     cases[i][2]);
    }
}

static void a_bad_parameter_gives_one_finding_with_its_cause(void **state)
{
    static const char *const cases[][3] = {
        {ADD, "n=1 +", "input-bad-expression n"},
        {ADD, "n=m", "input-unknown-name n"},
        {ADD, "n=1 / 0; a.count=n", "input-expression-fails n"},
        {ADD, "n=m; m=n", "input-circular-parameter m"},
        {ADD, "k=1,5", "input-wrong-value-count k"},
        {ADD, "k=1e99", "input-value-does-not-fit k"},
        {MOVE, "one.id=0.5", "input-value-does-not-fit one.id"},
        {IMAGE, "how=smooth", "input-unknown-choice how"},
        {IMAGE, "how=repeat", "input-sampler-not-normalized how"}};
    check(*state, cases, COUNT_OF(cases));
}

static void a_bad_key_of_a_step_gives_one_finding_with_its_cause(void **state)
{
    static const char *const cases[][3] = {
        {ADD, "add.global=0", "input-size-too-small add.global"},
        {ADD, "add.global=1e30", "input-size-too-large add.global"},
        {ADD, "add.global=2.5", "input-size-not-whole add.global"},
        {ADD, "add.global=1,000", "input-comma-in-size add.global"},
        {ADD, "add.global=1, 2, 3, 4", "input-too-many-dimensions add.global"},
        {ADD, "add.offset=1, 2", "input-offset-dimensions-differ add.offset"},
        {ADD, "add.bytes=-1", "input-bad-amount add.bytes"},
        {ADD, "add.kernel=sub", "input-unknown-kernel add.kernel"},
        {ADD, "add.arg.a=1", "input-pointer-needs-buffer add.arg.a"},
        {SUM, "sum.arg.tile=in", "input-memory-kinds-differ sum.arg.tile"}};
    check(*state, cases, COUNT_OF(cases));
}

static void a_bad_key_of_a_buffer_gives_one_finding_with_its_cause(void **state)
{
    static const char *const cases[][3] = {
        {ADD, "a.count=2, 3", "input-count-has-dimensions a.count"},
        {ADD, "a.type=flaot", "input-unknown-type a.type"},
        {ADD, "a.type=int", "input-type-differs a.type"},
        {ADD, "a.values=1, x", "input-bad-values a.values"},
        {ADD, "a.text=abc", "input-text-needs-char-buffer a.text"},
        {ADD, "a.values=1, 2; a.count=1", "input-data-longer-than-buffer a.values"},
        {ADD, "a.values=1, 2; a.count=3", "input-data-shorter-than-buffer a.values"},
        {GRID, "out.file=x.csv; out.shape=4, 6", "input-data-shape-differs out.file"},
        {ADD, "a.fill=1, 2", "input-wrong-value-count a.fill"},
        {MOVE, "all.fill.speed=1", "input-unknown-field all.fill.speed"},
        {ADD, "a.fill=out[i]; out.fill=a[i]", "input-circular-fill a.fill"},
        {ADD, "a.transfer=post", "input-unknown-choice a.transfer"},
        {ADD, "a.feed=b", "input-unknown-buffer a.feed"},
        {ADD, "a.feed=out; n=4; out.count=5", "input-feed-buffers-differ a.feed"},
        {SUM, "tile.fill=1", "input-key-not-for-local-buffer tile.fill"},
        {SUM, "tile.count=0", "input-empty-local-buffer tile.count"},
        {IMAGE, "picture.type=double", "input-bad-image-type picture.type"},
        {IMAGE, "picture.shape=2, 2, 2", "input-bad-image-shape picture.shape"}};
    check(*state, cases, COUNT_OF(cases));
}

static void a_launch_that_the_device_would_reject_is_found_before_it_runs(void **state)
{
    static const char *const cases[][3] = {
        {ADD, "add.local=256", ""},
        {ADD, "add.local=257", "launch-group-too-large add.local"},
        {CUBE, "f.local=1, 1, 65", "launch-local-size-too-large f.local"},
        {ADD, "add.global=100; add.local=64", "launch-uneven-groups add.local"},
        {ADD, "add.global=64; add.local=8, 8", "launch-dimensions-differ add.local"},
        {ADD, "n=4; add.global=1 << 32", "launch-global-size-too-large add.global"},
        {GRID, "grid.global=16", "launch-dimension-missing grid.global"},
        {ADD, "add.global=16, 2", "launch-dimension-unused add.global"},
        {SUM, "tile.count=1024", ""},
        {SUM, "tile.count=1025", "launch-local-memory-too-large tile.count"},
        {ADD, "a.count=131072", ""},
        {ADD, "a.count=131073", "launch-buffer-too-large a.count"},
        {TABLE, "t.count=1025", "launch-constant-buffer-too-large t.count"},
        {THREE, "a.count=100000", "launch-not-enough-device-memory a.count"},
        {IMAGE, "picture.shape=129, 1", "launch-image-too-large picture.shape"},
        {"kernel void f(queue_t q) {}", "", "launch-unsupported-argument"},
        {"kernel void f(constant int *a, constant int *b) {}", "",
         "launch-too-many-constant-arguments"}};
    check(*state, cases, COUNT_OF(cases));
}

static void a_gpu_decides_about_a_kernel_that_just_fills_its_local_memory(void **state)
{
    struct fixture *fixture = *state;
    fixture_resolve(fixture, ADD, "");
    fixture->program.kernels[0].local_bytes = 4096 + 16;
    fixture_resolve_again(fixture);
    assert_string_equal(fixture_findings(fixture), "");
    fixture->program.kernels[0].local_bytes = 4096 + 256;
    fixture_resolve_again(fixture);
    assert_true(str_starts(fixture_findings(fixture), "launch-local-memory-too-large"));
}

static void the_limits_of_the_kernel_and_of_the_host_count_too(void **state)
{
    struct fixture *fixture = *state;
    fixture_resolve(fixture, ADD, "local=128");
    struct kernel *kernel = &fixture->program.kernels[0];
    fixture->input.host_memory = 1000;
    kernel->group_limit = 64;
    fixture_resolve_again(fixture);
    assert_string_equal(
        fixture_findings(fixture),
        "launch-group-above-kernel-limit step.local; launch-not-enough-host-memory a.count");
    memcpy(kernel->required_group, (size_t[]){32, 1, 1}, sizeof kernel->required_group);
    fixture_resolve_again(fixture);
    assert_string_equal(fixture_findings(fixture), "launch-required-local-size step.local");
}

static void a_setting_that_nothing_takes_is_reported(void **state)
{
    static const char *const cases[][3] = {
        {ADD, "m=1", "input-unused-parameter m"},
        {ADD, "m=1; a.type=m", "input-unknown-type a.type; input-unused-parameter m"},
        {ADD, "b.count=1", "input-unused-buffer b.count"},
        {ADD, "a=1", "input-buffer-set-as-number a"},
        {ADD, "a.cuont=1", "input-unknown-key a.cuont"},
        {MOVE, "one.speed=1", "input-unknown-field one.speed"},
        {ADD, "b.cuont=1", "input-unknown-name-before-dot b.cuont"},
        {ADD, "add.arg.b=a", "input-unknown-argument add.arg.b"},
        {GRID ADD, "grid.local=auto; k=2; a.count=3", ""}};
    check(*state, cases, COUNT_OF(cases));
}

static void an_unused_parameter_is_an_error_only_if_it_was_just_typed(void **state)
{
    struct fixture *fixture = *state;
    fixture_resolve(fixture, ADD, "m=1");
    assert_int_equal(fixture->findings.items[0].severity, SEVERITY_ERROR);
    fixture->input.tolerate_unused = true;
    fixture_resolve_again(fixture);
    assert_int_equal(fixture->findings.items[0].severity, SEVERITY_WARNING);

    fixture->input.tolerate_unused = false;
    fixture->experiment.path = "x.ini";
    experiment_setting(&fixture->experiment, PARAM_KEY("m"))->line = 7;
    fixture_resolve_again(fixture);
    assert_int_equal(fixture->findings.items[0].severity, SEVERITY_WARNING);
    assert_string_equal(place_text(&fixture->pool, &fixture->findings.items[0].place), "x.ini:7");
}

UNIT_TESTS(FIXTURE_TEST(a_bad_parameter_gives_one_finding_with_its_cause),
           FIXTURE_TEST(a_bad_key_of_a_step_gives_one_finding_with_its_cause),
           FIXTURE_TEST(a_bad_key_of_a_buffer_gives_one_finding_with_its_cause),
           FIXTURE_TEST(a_launch_that_the_device_would_reject_is_found_before_it_runs),
           FIXTURE_TEST(a_gpu_decides_about_a_kernel_that_just_fills_its_local_memory),
           FIXTURE_TEST(the_limits_of_the_kernel_and_of_the_host_count_too),
           FIXTURE_TEST(a_setting_that_nothing_takes_is_reported),
           FIXTURE_TEST(an_unused_parameter_is_an_error_only_if_it_was_just_typed))
