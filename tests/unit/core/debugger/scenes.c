#include "core/debugger/scenes.h"

#include "unit.h"

struct sum_sites {
    uint32_t lines[10];
    uint32_t query, set_me, read_me, read_in, load, first_barrier, first_stride, round;
    uint32_t read_other, read_own, add, store, barrier, next_stride, leave, end;
    uint32_t next_line;
};

static struct sum_sites make_sum_sites(struct recording *recording)
{
    struct sum_sites at = {0};
    at.lines[2] = made_up_site(recording, EVENT_LINE, 2);
    at.query = made_up_site(recording, EVENT_OPERATION, 2);
    at.set_me = made_up_site(recording, EVENT_WRITE, 2);
    at.lines[3] = made_up_site(recording, EVENT_LINE, 3);
    at.read_me = made_up_site(recording, EVENT_READ, 3);
    at.read_in = made_up_site(recording, EVENT_READ, 3);
    at.load = made_up_site(recording, EVENT_WRITE, 3);
    at.lines[4] = made_up_site(recording, EVENT_LINE, 4);
    at.first_barrier = made_up_site(recording, EVENT_BARRIER, 4);
    at.lines[5] = made_up_site(recording, EVENT_LINE, 5);
    at.first_stride = made_up_site(recording, EVENT_WRITE, 5);
    uint32_t loop = made_up_loop(recording, RECORDED_NONE, 5);
    at.round = recording->loops[loop].site;
    at.lines[6] = made_up_site(recording, EVENT_LINE, 6);
    at.lines[7] = made_up_site(recording, EVENT_LINE, 7);
    at.read_other = made_up_site(recording, EVENT_READ, 7);
    at.read_own = made_up_site(recording, EVENT_READ, 7);
    at.add = made_up_site(recording, EVENT_OPERATION, 7);
    at.store = made_up_site(recording, EVENT_WRITE, 7);
    at.lines[8] = made_up_site(recording, EVENT_LINE, 8);
    at.barrier = made_up_site(recording, EVENT_BARRIER, 8);
    at.next_line = made_up_site(recording, EVENT_LINE, 5);
    at.next_stride = made_up_site(recording, EVENT_WRITE, 5);
    at.leave = made_up_site(recording, EVENT_LEAVE, 5);
    at.lines[9] = made_up_site(recording, EVENT_LINE, 9);
    at.end = made_up_site(recording, EVENT_END, 9);
    recording->sites[at.leave].loop = loop;
    recording->sites[at.query].operation = OPERATION_QUERY;
    recording->sites[at.query].name = "get_local_id";
    recording->sites[at.add].operation = OPERATION_ADD;
    recording->sites[at.add].name = "+";
    made_up_input(recording, at.set_me, at.query);
    made_up_input(recording, at.load, at.read_in);
    made_up_input(recording, at.add, at.read_own);
    made_up_input(recording, at.add, at.read_other);
    made_up_input(recording, at.store, at.add);
    struct site_list *address = &recording->sites[at.read_in].address_inputs;
    *POOL_APPEND(&recording->pool, address->sites, address->count) = at.read_me;
    return at;
}

static void operate(struct recording *recording, size_t item, uint32_t site, int64_t result)
{
    struct event *event = made_up_event(recording, item, site);
    event->flags = EVENT_HAS_VALUE;
    event->size = sizeof(int32_t);
    scalar_store(SCALAR_INT, &event->value, number_integer(result));
}

static void touch(struct scene *scene, size_t item, uint32_t site, uint32_t region, size_t index,
                  int64_t value)
{
    made_up_access(&scene->recording, item, site, region, (int64_t)index, number_integer(value));
}

/* Round 2 is the test that ends the loop. */
static void run_round(struct scene *scene, const struct sum_sites *at, size_t me, int64_t round,
                      int64_t tile[4])
{
    struct recording *recording = &scene->recording;
    size_t stride = (size_t)2 >> round;
    made_up_event(recording, me, round ? at->next_line : at->lines[5]);
    touch(scene, me, round ? at->next_stride : at->first_stride, scene->stride, 0, (int64_t)stride);
    made_up_event(recording, me, at->round)->offset = round;
    if (!stride) {
        made_up_event(recording, me, at->leave);
        made_up_event(recording, me, at->lines[9]);
        made_up_event(recording, me, at->end);
        return;
    }
    made_up_event(recording, me, at->lines[6]);
    if (me >= stride)
        return;
    made_up_event(recording, me, at->lines[7]);
    touch(scene, me, at->read_other, scene->tile, me + stride, tile[me + stride]);
    touch(scene, me, at->read_own, scene->tile, me, tile[me]);
    tile[me] += tile[me + stride];
    operate(recording, me, at->add, tile[me]);
    touch(scene, me, at->store, scene->tile, me, tile[me]);
}

static struct scene *begin_scene(struct pool *pool, size_t items)
{
    struct scene *scene = pool_alloc(pool, 1, sizeof *scene);
    scene->recording = made_up_recording(2 * items, items);
    made_up_group(&scene->recording, 1);
    return scene;
}

static struct scene *end_scene(struct scene *scene)
{
    assert_true(recording_is_valid(&scene->recording));
    scene->timeline = timeline_build(&scene->recording);
    return scene;
}

struct scene *scene_of_sum(struct pool *pool, bool has_barrier)
{
    static const int32_t input[] = {1, 2, 3, 4};
    int64_t tile[] = {1, 2, 3, 4};
    struct scene *scene = begin_scene(pool, 4);
    struct recording *recording = &scene->recording;
    scene->in = made_up_region(recording, "in", SPACE_GLOBAL, SCALAR_INT, 4);
    scene->tile = made_up_region(recording, "tile", SPACE_LOCAL, SCALAR_INT, 4);
    scene->me = made_up_region(recording, "me", SPACE_PRIVATE, SCALAR_INT, 0);
    scene->stride = made_up_region(recording, "stride", SPACE_PRIVATE, SCALAR_INT, 0);
    recording->regions[scene->in].initial = input;
    recording->regions[scene->stride].first_line = 5;
    recording->regions[scene->stride].last_line = 8;
    struct sum_sites at = make_sum_sites(recording);
    for (size_t me = 0; me < 4; me++) {
        made_up_event(recording, me, at.lines[2]);
        operate(recording, me, at.query, (int64_t)me);
        touch(scene, me, at.set_me, scene->me, 0, (int64_t)me);
        made_up_event(recording, me, at.lines[3]);
        touch(scene, me, at.read_me, scene->me, 0, (int64_t)me);
        touch(scene, me, at.read_in, scene->in, me, input[me]);
        touch(scene, me, at.load, scene->tile, me, input[me]);
        made_up_event(recording, me, at.lines[4]);
        made_up_event(recording, me, at.first_barrier)->offset = 1;
    }
    for (size_t turn = 0; turn < 12; turn++) {
        size_t me = has_barrier ? turn % 4 : turn / 3, round = has_barrier ? turn / 4 : turn % 3;
        run_round(scene, &at, me, (int64_t)round, tile);
        if (has_barrier && round < 2) {
            made_up_event(recording, me, at.lines[8]);
            made_up_event(recording, me, at.barrier)->offset = 1;
        }
    }
    return end_scene(scene);
}

struct scene *scene_of_calls(struct pool *pool)
{
    struct scene *scene = begin_scene(pool, 3);
    struct recording *recording = &scene->recording;
    uint32_t function = made_up_function(recording, "f", 10);
    uint32_t inside[] = {
        made_up_site(recording, EVENT_LINE, 11), made_up_site(recording, EVENT_LINE, 12),
        made_up_site(recording, EVENT_WRITE, 12), made_up_site(recording, EVENT_RETURN, 12)};
    uint32_t first = made_up_site(recording, EVENT_LINE, 2), calls[2];
    for (unsigned call = 0; call < 2; call++) {
        calls[call] = made_up_site(recording, EVENT_LINE, 3 + call);
        uint32_t site = made_up_site(recording, EVENT_CALL, 3 + call);
        recording->sites[site].callee = function;
        made_up_site(recording, EVENT_RESULT, 3 + call);
    }
    uint32_t last = made_up_site(recording, EVENT_LINE, 5),
             end = made_up_site(recording, EVENT_END, 5);
    for (size_t i = 0; i < COUNT_OF(inside); i++)
        recording->sites[inside[i]].function = function;
    scene->x = made_up_region(recording, "x", SPACE_PRIVATE, SCALAR_INT, 0);
    recording->regions[scene->x].function = function;
    for (size_t me = 0; me < 3; me++) {
        made_up_event(recording, me, first);
        for (size_t call = 0; me < 2 && call < 2; call++) {
            made_up_event(recording, me, calls[call]);
            made_up_event(recording, me, calls[call] + 1);
            made_up_event(recording, me, inside[0]);
            if (!call) {
                made_up_event(recording, me, inside[1]);
                touch(scene, me, inside[2], scene->x, 0, 10 + (int64_t)me);
            }
            made_up_event(recording, me, inside[3]);
            made_up_event(recording, me, calls[call] + 2);
        }
        made_up_event(recording, me, last);
        made_up_event(recording, me, end);
    }
    return end_scene(scene);
}

void scene_free(struct scene *scene)
{
    timeline_free(scene->timeline);
    recording_free(&scene->recording);
}

size_t scene_moment(const struct scene *scene, unsigned line, size_t visit)
{
    for (size_t i = 0; i < timeline_moment_count(scene->timeline); i++) {
        if (timeline_moment(scene->timeline, i).place.line == line && !visit--)
            return i;
    }
    fail_msg("line %u is not visited so often", line);
    return 0;
}

struct cell scene_cell(const struct scene *scene, uint32_t region, int64_t index)
{
    return cell_of_element(&scene->recording, region, index);
}
