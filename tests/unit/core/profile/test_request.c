/* The cost of one request, its picture, and the sample of groups. */

#include "unit.h"

#include "core/profile/request_picture.h"
#include "core/profile/sample.h"

enum { MEMORY = 4096 };

static struct request strided(bool is_local, enum access_kind kind, unsigned width, int64_t stride)
{
    struct request request = {is_local, kind, width, 32};
    for (unsigned lane = 0; lane < request.count; lane++)
        request.parts[lane] = (struct request_part){lane, 0, lane * stride};
    return request;
}

static void assert_cost(struct request request, struct gpu_model gpu, unsigned used,
                        unsigned fewest)
{
    struct request_cost cost = request_cost(&request, gpu);
    assert_int_equal(cost.used, used);
    assert_int_equal(cost.fewest, fewest);
}

static void strides_cost_sectors_and_passes(void **state)
{
    (void)state;
    assert_cost(strided(false, ACCESS_LOAD, 4, 4), DEFAULT_GPU_MODEL, 4, 4);
    assert_cost(strided(false, ACCESS_LOAD, 4, 0), DEFAULT_GPU_MODEL, 1, 1);
    assert_cost(strided(false, ACCESS_STORE, 4, -128), DEFAULT_GPU_MODEL, 32, 4);
    assert_cost(strided(true, ACCESS_LOAD, 4, 0), DEFAULT_GPU_MODEL, 1, 1);
    assert_cost(strided(true, ACCESS_LOAD, 4, 128), DEFAULT_GPU_MODEL, 32, 1);
    assert_cost(strided(true, ACCESS_LOAD, 4, 132), DEFAULT_GPU_MODEL, 1, 1);
    assert_cost(strided(true, ACCESS_LOAD, 4, 64), (struct gpu_model){32, 16}, 32, 2);
    assert_cost(strided(true, ACCESS_LOAD, 16, 16), (struct gpu_model){32, 1}, 128, 128);
}

static void atomics_on_one_address_take_turns(void **state)
{
    (void)state;
    struct request request = strided(false, ACCESS_ATOMIC, 4, 0);
    assert_cost(request, DEFAULT_GPU_MODEL, 32, 4);
    assert_cost(strided(true, ACCESS_ATOMIC, 4, 0), DEFAULT_GPU_MODEL, 32, 1);
    assert_int_equal(request_cost(&request, DEFAULT_GPU_MODEL).collisions, 31);
}

static unsigned count_marks(const bool *marks, size_t count)
{
    unsigned marked = 0;
    for (size_t i = 0; i < count; i++)
        marked += marks[i];
    return marked;
}

static void sectors_agree_with_marking_each_byte_and_with_the_picture(void **state)
{
    struct chance chance = {13};
    for (int round = 0; round < 1000; round++) {
        struct profile_access access = {"a", "", .cell_size = 4};
        struct request *request = &access.worst;
        bool bytes[MEMORY] = {0}, sectors[MEMORY / SECTOR_BYTES] = {0};
        size_t span = 1 + chance_below(&chance, MEMORY - WIDEST_REQUEST);
        request->width = 1U << chance_below(&chance, 5);
        for (unsigned lane = 0; lane < LARGEST_WARP;
             lane += 1 + (unsigned)chance_below(&chance, 3)) {
            size_t offset = chance_below(&chance, span);
            request->parts[request->count++] = (struct request_part){lane, 0, (int64_t)offset};
            for (size_t at = offset; at < offset + request->width; at++)
                bytes[at] = sectors[at / SECTOR_BYTES] = true;
        }
        struct profile profile = {.gpu = {LARGEST_WARP, 32}};
        struct profile_step step = {"k", {shape_line(64), shape_line(64)}};
        unsigned touched = count_marks(sectors, COUNT_OF(sectors));
        assert_cost(*request, profile.gpu, touched, (count_marks(bytes, MEMORY) + 31) / 32);
        assert_int_equal(request_picture_make(*state, &profile, &step, &access).box_count, touched);
    }
}

static void the_picture_of_a_conflict_shows_who_waits(void **state)
{
    struct profile profile = {.gpu = DEFAULT_GPU_MODEL};
    struct profile_step step = {"k", {shape_line(64), shape_line(64)}};
    struct profile_access access = {"tile", "", .cell_size = 4,
                                    .worst = strided(true, ACCESS_LOAD, 4, 8), .first_item = 32};
    struct request_picture picture = request_picture_make(*state, &profile, &step, &access);
    assert_int_equal(picture.box_count, 16);
    assert_string_equal(picture.boxes[1].label, "bank 2");
    assert_int_equal(picture.boxes[1].cells[0].item, 33);
    assert_int_equal(picture.boxes[1].cells[1].item, 49);
    assert_true(!picture.boxes[1].cells[0].must_wait && picture.boxes[1].cells[1].must_wait);
}

static void a_sample_takes_each_group_once_and_leaves_no_large_gap(void **state)
{
    for (size_t groups = 1; groups < 300; groups++) {
        bool *taken = pool_alloc(*state, groups, sizeof *taken);
        for (size_t turn = 0; turn < groups; turn++)
            taken[sample_group(groups, groups / 2, turn)] = true;
        assert_int_equal(count_marks(taken, groups), groups);
    }
    bool rows[4] = {0}, columns[64] = {0};
    for (size_t turn = 0; turn < 8; turn++) {
        size_t group = sample_group((size_t)64 * 64, 0, turn);
        rows[group / 64 / 16] = columns[group % 64] = true;
    }
    assert_int_equal(count_marks(rows, 4), 4);
    assert_int_equal(count_marks(columns, 64), 8);
}

static void a_bad_model_is_refused_whole(void **state)
{
    static const char *const bad[] = {"", "0", "-32", "48", "128", "1e30", "3.5", "warp"};
    struct gpu_model gpu = DEFAULT_GPU_MODEL;
    struct findings findings = {0};
    (void)state;
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        assert_false(gpu_model_parse("64", bad[i], &gpu, &findings));
    assert_int_equal(gpu.warp_size, 32);
    assert_true(gpu_model_parse("64", NULL, &gpu, &findings));
    assert_true(gpu.warp_size == 64 && gpu.banks == 32 && findings.count == COUNT_OF(bad));
    findings_free(&findings);
}

UNIT_TESTS(POOL_TEST(strides_cost_sectors_and_passes), POOL_TEST(atomics_on_one_address_take_turns),
           POOL_TEST(sectors_agree_with_marking_each_byte_and_with_the_picture),
           POOL_TEST(the_picture_of_a_conflict_shows_who_waits),
           POOL_TEST(a_sample_takes_each_group_once_and_leaves_no_large_gap),
           POOL_TEST(a_bad_model_is_refused_whole))
