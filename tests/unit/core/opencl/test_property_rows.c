#include "unit.h"

#include "core/opencl/property_rows.h"

#include <string.h>

static const struct platform platform = {.name = "Test"};

static struct property *answer(struct pool *pool, struct device *device, uint32_t code,
                               const void *bytes, size_t size)
{
    struct property *property =
        POOL_APPEND(pool, device->properties.items, device->properties.count);
    *property = (struct property){.bytes = pool_copy(pool, bytes, size, 1), .size = size};
    while (property_table[property->row].code != code)
        property->row++;
    return property;
}

static struct device device_with(struct pool *pool, uint64_t memory, const char *extensions)
{
    struct device device = {.platform = &platform};
    answer(pool, &device, CL_DEVICE_MAX_COMPUTE_UNITS, &(uint32_t){8}, sizeof(uint32_t));
    answer(pool, &device, CL_DEVICE_GLOBAL_MEM_SIZE, &memory, sizeof memory);
    answer(pool, &device, CL_DEVICE_EXTENSIONS, extensions, strlen(extensions) + 1);
    return device;
}

/* By its CL_ name or its label. */
static const struct property_row *row_named(const struct property_rows *listed, const char *name)
{
    size_t at = 0;
    while (at + 1 < listed->count && !str_equal(listed->rows[at].name, name) &&
           !str_equal(listed->rows[at].label, name))
        at++;
    assert_true(str_equal(listed->rows[at].name, name) || str_equal(listed->rows[at].label, name));
    return &listed->rows[at];
}

static void a_failed_query_shows_in_place_and_the_list_goes_on(void **state)
{
    (void)state;
    struct pool pool = {0};
    struct device device = device_with(&pool, 3U << 30, "");
    device.properties.items[0].status = CL_INVALID_VALUE;
    struct property_rows listed = property_rows_of_device(&pool, &device);
    const struct property_row *units = row_named(&listed, "CL_DEVICE_MAX_COMPUTE_UNITS");
    assert_true(units->failed);
    assert_string_equal(units->value, "query failed: CL_INVALID_VALUE");
    assert_string_equal(row_named(&listed, "CL_DEVICE_GLOBAL_MEM_SIZE")->value, "3 GiB");
    pool_free(&pool);
}

static void a_bit_without_a_name_is_shown_as_a_number(void **state)
{
    (void)state;
    struct pool pool = {0};
    struct device device = {0};
    uint64_t bits = CL_FP_DENORM | 0x4000;
    const struct property *config =
        answer(&pool, &device, CL_DEVICE_SINGLE_FP_CONFIG, &bits, sizeof bits);
    assert_string_equal(property_text(&pool, config), "denormals, 0x4000");
    pool_free(&pool);
}

static void a_comparison_puts_the_differences_of_both_sides_first(void **state)
{
    (void)state;
    struct pool pool = {0};
    struct device small = device_with(&pool, 1U << 30, "cl_khr_icd");
    struct device large = device_with(&pool, 1U << 31, "cl_khr_icd cl_khr_fp64");
    struct property_rows listed = property_rows_compare(&pool, &small, &large);
    const struct property_row *same = row_named(&listed, "The same on both");
    const struct property_row *memory = row_named(&listed, "CL_DEVICE_GLOBAL_MEM_SIZE");
    const struct property_row *doubles = row_named(&listed, "cl_khr_fp64");
    assert_true(memory < same && doubles < same);
    assert_true(row_named(&listed, "CL_DEVICE_MAX_COMPUTE_UNITS") > same);
    assert_true(row_named(&listed, "cl_khr_icd") > same);
    assert_string_equal(memory->value, "1 GiB");
    assert_string_equal(memory->other, "2 GiB");
    assert_string_equal(doubles->value, "no");
    assert_string_equal(doubles->other, "yes");
    pool_free(&pool);
}

static void every_property_is_listed_once_in_its_group_and_explained(void **state)
{
    (void)state;
    for (size_t row = 0; row < property_table_size; row++) {
        const struct property_info *info = &property_table[row];
        assert_true(str_starts(info->name, "CL_") && *info->label && str_ends(info->meaning, "."));
        assert_true(row == 0 || info->group >= info[-1].group);
        for (size_t earlier = 0; earlier < row; earlier++)
            assert_string_not_equal(property_table[earlier].name, info->name);
    }
}

UNIT_TESTS(cmocka_unit_test(a_failed_query_shows_in_place_and_the_list_goes_on),
           cmocka_unit_test(a_bit_without_a_name_is_shown_as_a_number),
           cmocka_unit_test(a_comparison_puts_the_differences_of_both_sides_first),
           cmocka_unit_test(every_property_is_listed_once_in_its_group_and_explained))
