/* On real drivers: the machine's first CPU device, and Oclgrind with the recorder. */
#include "unit.h"

#include "engine/jobs/recording_job.h"
#include "engine/machine.h"
#include "engine/session/catalog.h"

#include <stdlib.h>

struct scene {
    struct pool pool;
    struct inventory *inventory;
    struct scheduler scheduler;
    struct runner *real;
    struct recording_job *job;
};

static int set_up(void **state)
{
    struct scene *scene = *state = xcalloc(1, sizeof *scene);
    scene->inventory = machine_open();
    const struct device *device = machine_first_cpu(scene->inventory);
    scene->real =
        runner_create((struct job_owner){scene->inventory, &scene->scheduler}, device, NULL);
    return 0;
}

static int tear_down(void **state)
{
    struct scene *scene = *state;
    job_free(JOB_OF(scene->job));
    job_free(runner_job(scene->real));
    machine_close(scene->inventory);
    pool_free(&scene->pool);
    free(scene);
    return 0;
}

/* A kernel of recorded.cl, or with NULL the experiment recorded.ini. */
static void open_kernel(struct scene *scene, const char *kernel, const char *settings)
{
    struct experiment experiment;
    struct findings findings = {0};
    struct run_options options = run_options_default();
    options.build_only = true;
    assert_true(
        catalog_open(kernel ? TEST_DATA "/kernels/recorded.cl" : TEST_DATA "/kernels/recorded.ini",
                     &experiment, &findings));
    if (kernel)
        experiment_choose_kernel(&experiment, kernel);
    assign_all(&experiment, settings);
    runner_start(scene->real, &experiment, &options);
    machine_await(runner_job(scene->real));
    if (runner_attempt(scene->real).error)
        fail_msg("%s", runner_attempt(scene->real).error->message);
    job_free(JOB_OF(scene->job));
    scene->job = recording_job_open((struct job_owner){scene->inventory, &scene->scheduler},
                                    scene->real, &experiment);
    experiment_free(&experiment);
    findings_free(&findings);
}

static const struct recorded *result_of(struct scene *scene)
{
    machine_await(&scene->job->job);
    if (!scene->job->recorded)
        fail_msg("%s", scene->job->job.findings.items[0].message);
    return scene->job->recorded;
}

static const struct recording *record(struct scene *scene, struct recording_request request)
{
    request.group_count = MAX(request.group_count, 1);
    request.detail = request.detail ? request.detail : DETAIL_VALUES;
    recording_job_record(scene->job, &request);
    return &result_of(scene)->recording;
}

static int int_of(const struct recording *recording, const struct event *event)
{
    assert_non_null(event_value(recording, event));
    return (int)scalar_load(SCALAR_INT, event_value(recording, event)).integer;
}

/* A work-item's events, without operations and reads of variables: "L14 sum=0 R0 in[2]>2". */
static const char *story_of(struct scene *scene, const struct recording *recording, size_t item)
{
    struct strbuf out = {0};
    for (size_t i = 0; i < recording->groups[0].event_count; i++) {
        const struct event *event = &recording->events[i];
        const struct site *site = &recording->sites[event->site];
        const struct region *region =
            event->region == RECORDED_NONE ? NULL : &recording->regions[event->region];
        static const char *const words[EVENT_KIND_COUNT] = {
            [EVENT_CALL] = "call",       [EVENT_RETURN] = "return",       [EVENT_LEAVE] = "leave",
            [EVENT_BARRIER] = "barrier", [EVENT_UNDEFINED] = "undefined", [EVENT_END] = "end"};
        if (event->item != item)
            continue;
        if (words[event->kind])
            strbuf_format(&out, "%s ", words[event->kind]);
        else if (event->kind == EVENT_LINE)
            strbuf_format(&out, "L%u ", site->line);
        else if (event->kind == EVENT_ROUND)
            strbuf_format(&out, "R%d ", (int)event->offset);
        else if (region && region->space != SPACE_PRIVATE)
            strbuf_format(&out, "%s[%d]%s%s ", region->name, (int)event->offset / 4,
                          event->kind == EVENT_WRITE ? "=" : ">",
                          event_value(recording, event)
                              ? label_format("%d", int_of(recording, event)).text
                              : "?");
        else if (region && event->kind == EVENT_WRITE && site->line)
            strbuf_format(&out, "%s=%d ", region->name, int_of(recording, event));
    }
    return strbuf_finish(&out, &scene->pool);
}

static const struct region *region_named(const struct recording *recording, const char *name,
                                         enum space space)
{
    for (size_t i = 0; i < recording->region_count; i++) {
        const struct region *region = &recording->regions[i];
        if (str_equal(region->name, name) && region->space == space &&
            (region->function == recording->kernel || region->function == RECORDED_NONE ||
             str_equal(recording->functions[region->function].name, "moved")))
            return region;
    }
    fail_msg("no region is named %s", name);
    return NULL;
}

static const struct event *last_write(const struct recording *recording, size_t item,
                                      const struct region *region)
{
    for (size_t i = recording->event_count; i--;) {
        const struct event *event = &recording->events[i];
        if (event->item == item && event->kind == EVENT_WRITE &&
            event->region == (uint32_t)(region - recording->regions))
            return event;
    }
    fail_msg("%s is not written", region->name);
    return NULL;
}

static const char *pointer_text(struct scene *scene, const struct recording *recording, size_t item,
                                const char *name)
{
    const struct region *variable = region_named(recording, name, SPACE_PRIVATE);
    uint32_t region = 0;
    int64_t offset = 0;
    assert_true(recording_pointer(recording, recording->types[variable->type].space,
                                  last_write(recording, item, variable)->value, &region, &offset));
    return pool_format(&scene->pool, "%s + %d", recording->regions[region].name, (int)offset);
}

static void lines_rounds_calls_and_values_come_in_order(void **state)
{
    struct scene *scene = *state;
    open_kernel(scene, "paths", "paths.global=8 paths.local=4 in.count=9 in.fill=10*i out.count=8");
    const struct recording *recording = record(scene, (struct recording_request){.groups = {1}});
    assert_int_equal(recording->end, RECORDING_COMPLETE);
    assert_string_equal(story_of(scene, recording, 1),
                        "L13 i=5 L14 sum=0 L15 k=0 R0 L16 L18 in[5]>50 sum=50 L15 k=1 R1 L16 leave "
                        "L17 L20 call L8 return out[5]=100 L21 end ");
    const struct region *k = region_named(recording, "k", SPACE_PRIVATE);
    assert_int_equal(k->first_line, 15);
    assert_int_equal(k->last_line, 19);

    const struct site *site =
        &recording
             ->sites[last_write(recording, 1, region_named(recording, "out", SPACE_GLOBAL))->site];
    static const enum event_kind chain[] = {EVENT_RESULT, EVENT_RETURN, EVENT_OPERATION,
                                            EVENT_READ};
    for (size_t i = 0; i < COUNT_OF(chain); i++) {
        site = &recording->sites[site->inputs.sites[0]];
        assert_int_equal(site->kind, chain[i]);
    }

    recording =
        record(scene, (struct recording_request){.detail = DETAIL_COUNTS, .groups = {0, 1}, 2});
    assert_int_equal(recording->group_count, 2);
    assert_string_equal(story_of(scene, recording, 2),
                        "L13 L14 L15 R0 L16 L18 in[2]>? L15 R1 L16 L18 in[3]>? L15 R2 leave L20 "
                        "call L8 return out[2]=? L21 end ");
}

static void variables_have_their_types_and_pointers_their_regions(void **state)
{
    struct scene *scene = *state;
    open_kernel(scene, "types", "types.global=2 types.local=2 points.fill=i count.fill=1");
    const struct recording *recording = record(scene, (struct recording_request){0});
    const struct recorded_type *types = recording->types;
    assert_string_equal(pointer_text(scene, recording, 1, "inside"), "list + 4");
    assert_string_equal(pointer_text(scene, recording, 1, "own"), "points + 16");
    assert_string_equal(pointer_text(scene, recording, 1, "spare"), "spare + 0");

    const struct region *tile = region_named(recording, "tile", SPACE_LOCAL);
    assert_int_equal(types[tile->type].count, 2);
    assert_int_equal(types[types[tile->type].element].count, 3);
    assert_string_equal(region_cell_type(recording, tile)->name, "float4");
    assert_int_equal(last_write(recording, 0, tile)->offset, 5 * 16);
    assert_int_equal(((const int *)region_named(recording, "primes", SPACE_CONSTANT)->initial)[2],
                     5);

    const struct region *q = region_named(recording, "q", SPACE_PRIVATE);
    assert_string_equal(types[q->type].name, "point");
    assert_string_equal(types[q->type].fields[1].name, "id");
    assert_true(
        scalar_load(SCALAR_FLOAT, event_value(recording, last_write(recording, 1, q))).real == 9);
    assert_int_equal(last_write(recording, 1, region_named(recording, "p", SPACE_PRIVATE))->size,
                     16);
    assert_contains(story_of(scene, recording, 1), "barrier L41 count[0]>6 count[0]=11 spare[1]=6");

    open_kernel(scene, "copies",
                "copies.global=2 copies.local=2 in.count=4 in.fill=i+1 out.count=4");
    recording = record(scene, (struct recording_request){0});
    assert_contains(story_of(scene, recording, 0), "barrier in[0]>1 tile[0]=1 in[1]>2 tile[1]=2");
    assert_contains(story_of(scene, recording, 1), "barrier L82 tile[2]>3 out[2]=3");
}

static void a_chosen_group_has_the_ids_of_the_whole_launch(void **state)
{
    struct scene *scene = *state;
    open_kernel(scene, "ids", "ids.global=512,256 ids.local=4,2 out.count=131072");
    const struct recording *recording = record(
        scene, (struct recording_request){.compares = true, .has_item = true, .item = {13, 15}});
    assert_int_equal(recording->groups[0].number, 7 * 128 + 3);
    assert_contains(story_of(scene, recording, 5), "out[7693]=1280703");
    assert_non_null(scene->job->on_device);
    assert_int_equal(recorded_differences(scene->job->recorded, scene->job->on_device, 0).count, 0);

    recording_job_record(scene->job, &(struct recording_request){.groups = {16384}, 1});
    machine_await(&scene->job->job);
    assert_null(scene->job->recorded);
    assert_string_equal(scene->job->job.findings.items[0].id, "input-group-outside-range");
}

static void a_kernel_that_faults_and_diverges_is_recorded_to_its_end(void **state)
{
    struct scene *scene = *state;
    open_kernel(scene, "faulty", "faulty.global=4 faulty.local=4 out.count=4");
    const struct recording *recording = record(scene, (struct recording_request){0});
    assert_string_equal(story_of(scene, recording, 0),
                        "L52 i=0 L53 undefined out[-1]=? L54 L55 barrier L56 end ");
    assert_string_equal(story_of(scene, recording, 2), "L52 i=2 L53 out[1]=4 L54 L56 end ");
    const struct findings *findings = &scene->job->recorded->findings;
    assert_int_equal(findings->count, 3);
    for (size_t i = 0; i < findings->count; i++)
        assert_true(findings->items[i].moment.is_known);
}

static void an_endless_loop_fills_the_recording_and_the_job_goes_on(void **state)
{
    struct scene *scene = *state;
    open_kernel(scene, "endless", "endless.global=1 out.fill=0 stop=1");
    const struct recording *recording = record(scene, (struct recording_request){.compares = true});
    assert_int_equal(recording->end, RECORDING_FULL);
    assert_false(recording->groups[0].is_complete);
    assert_true(recording->event_count > 1000000);
    assert_string_equal(scene->job->recorded->findings.items[0].id, "timeout-recording-full");

    recording_job_record(scene->job, &(struct recording_request){.detail = DETAIL_VALUES});
    while (!strstr(job_progress(&scene->job->job).text, "%"))
        loop_step(scene->inventory->loop);
    assert_true(job_cancel(&scene->job->job));
    assert_int_equal(record(scene, (struct recording_request){.limit = 1})->end,
                     RECORDING_OUT_OF_TIME);
}

static size_t writer_of(struct scene *scene, const char *buffer, size_t index)
{
    const struct plan *plan = &scene->job->plan;
    size_t id[3];
    recording_job_find_writer(scene->job, (size_t)(plan_buffer(plan, buffer) - plan->buffers),
                              index);
    const struct recording *recording = &result_of(scene)->recording;
    const struct event *write = &recording->events[scene->job->writer.event];
    assert_true(scene->job->writer.is_known);
    assert_int_equal(write->offset, index * 4);
    recording_global_id(recording, recording->groups, write->item, id);
    return id[0];
}

static void a_later_launch_starts_from_what_the_device_left(void **state)
{
    struct scene *scene = *state;
    open_kernel(scene, NULL, "");
    const struct recording *recording =
        record(scene, (struct recording_request){.launch = 2, .groups = {2}, .compares = true});
    assert_contains(story_of(scene, recording, 1), "u[5]>512 v[5]=5123");
    assert_int_equal(((const int *)region_named(recording, "u", SPACE_GLOBAL)->initial)[7], 712);
    assert_non_null(scene->job->on_device);
    assert_contains(story_of(scene, record(scene, (struct recording_request){.step = 1}), 0),
                    "u[0]>123");

    assert_int_equal(writer_of(scene, "u", 6), 6);
    assert_int_equal(scene->job->recorded->request.launch, 2);
    assert_int_equal(writer_of(scene, "v", 3), 3);
    assert_int_equal(scene->job->recorded->request.launch, 1);
}

static void the_writer_of_a_cell_is_found_wherever_it_is(void **state)
{
    struct scene *scene = *state;
    for (int value = 0; value < 2; value++) { /* writing the 0 that is there does not show */
        open_kernel(scene, "scatter",
                    pool_format(&scene->pool,
                                "scatter.global=32768 scatter.local=64 "
                                "out.count=32768 out.fill=0 value=%d",
                                value));
        assert_int_equal(writer_of(scene, "out", 20001U * 40503 % 32768), 20001);
    }
    recording_job_find_writer(scene->job, 0, 40503 % 32768);
    machine_await(&scene->job->job);
    assert_false(scene->job->writer.is_known);
    assert_string_equal(scene->job->job.findings.items[0].id, "input-never-written");

    open_kernel(scene, "compact", "compact.global=64 compact.local=4 out.count=64 count.fill=0");
    assert_int_equal(writer_of(scene, "out", 10), 53);
}

#define SCENE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

UNIT_TESTS(SCENE_TEST(lines_rounds_calls_and_values_come_in_order),
           SCENE_TEST(variables_have_their_types_and_pointers_their_regions),
           SCENE_TEST(a_chosen_group_has_the_ids_of_the_whole_launch),
           SCENE_TEST(a_kernel_that_faults_and_diverges_is_recorded_to_its_end),
           SCENE_TEST(an_endless_loop_fills_the_recording_and_the_job_goes_on),
           SCENE_TEST(a_later_launch_starts_from_what_the_device_left),
           SCENE_TEST(the_writer_of_a_cell_is_found_wherever_it_is))
