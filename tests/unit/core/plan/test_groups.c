/* Work-groups as numbers, boxes and text. */

#include "unit.h"

#include "core/plan/groups.h"

#include <string.h>

enum { LONGEST_SIDE = 5 };

static void boxes_cover_exactly_the_chosen_groups(void **state)
{
    struct chance chance = {21};
    (void)state;
    for (int round = 0; round < 3000; round++) {
        unsigned rank = 1 + (unsigned)chance_below(&chance, 3);
        struct ndrange whole = {{rank, {1, 1, 1}}, {rank, {1, 1, 1}}};
        for (unsigned axis = 0; axis < rank; axis++) {
            whole.local.extent[axis] = 1 + chance_below(&chance, 4);
            whole.global.extent[axis] =
                whole.local.extent[axis] * (1 + chance_below(&chance, LONGEST_SIDE)) -
                chance_below(&chance, whole.local.extent[axis]);
            whole.offset[axis] = chance_below(&chance, 9);
        }
        struct shape grid = groups_grid(&whole.global, &whole.local);
        size_t next = chance_below(&chance, shape_count(&grid));
        size_t end = next + 1 + chance_below(&chance, shape_count(&grid) - next);
        for (size_t first = next, count = end - next, boxes = 1; count; boxes++) {
            struct ndrange box = groups_take_box(&whole, &first, &count);
            struct shape inside = groups_grid(&box.global, &box.local);
            for (size_t i = 0, id[3]; i < shape_count(&inside); i++) {
                groups_id(&inside, i, id);
                for (unsigned axis = 0; axis < 3; axis++)
                    id[axis] += (box.offset[axis] - whole.offset[axis]) / whole.local.extent[axis];
                assert_int_equal(groups_number(&grid, id), next++);
            }
            for (unsigned axis = 0; axis < rank; axis++)
                assert_true(box.offset[axis] + box.global.extent[axis] <=
                            whole.offset[axis] + whole.global.extent[axis]);
            assert_in_range(boxes, 1, 2 * rank - 1);
        }
        assert_int_equal(next, end);
    }
}

static void a_group_is_read_back_as_written_and_a_damaged_one_is_read_or_refused(void **state)
{
    struct chance chance = {22};
    (void)state;
    for (int round = 0; round < 2000; round++) {
        struct findings findings = {0};
        struct group_request request;
        size_t id[3] = {chance_below(&chance, 1000), chance_below(&chance, 10),
                        chance_below(&chance, 3)};
        const char *text = pool_format(&findings.pool, "blur = %zu,%zu, %zu", id[0], id[1], id[2]);
        assert_true(groups_parse_request(text, &request, &findings));
        assert_string_equal(request.step.text, "blur");
        assert_memory_equal(request.id, id, sizeof id);
        bool is_read = groups_parse_request(chance_mutate_text(&chance, &findings.pool, text),
                                            &request, &findings);
        assert_int_equal(findings.count, !is_read);
        findings_free(&findings);
    }
}

UNIT_TESTS(cmocka_unit_test(boxes_cover_exactly_the_chosen_groups),
           cmocka_unit_test(a_group_is_read_back_as_written_and_a_damaged_one_is_read_or_refused))
