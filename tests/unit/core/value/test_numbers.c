#include "unit.h"

#include "core/value/values.h"

#include <math.h>

static void assert_text_gives_it_back(enum scalar scalar, const void *stored)
{
    struct number value = scalar_load(scalar, stored);
    struct number read;
    uint64_t again;
    assert_true(number_parse(scalar_text(scalar, value).text, &read));
    assert_true(scalar_holds(scalar, read));
    scalar_store(scalar, &again, read);
    if (isnan(number_to_real(value)))
        assert_true(isnan(number_to_real(read)));
    else
        assert_memory_equal(&again, stored, scalars[scalar].size);
}

static void every_scalar_is_read_back_from_its_text_bit_for_bit(void **state)
{
    struct chance chance = {1};
    (void)state;
    for (int round = 0; round < 30000; round++) {
        uint64_t bits = chance_bits(&chance);
        assert_text_gives_it_back((enum scalar)(round % SCALAR_COUNT), &bits);
    }
    for (uint32_t bits = 0; bits <= UINT16_MAX; bits++)
        assert_text_gives_it_back(SCALAR_HALF, &(uint16_t){(uint16_t)bits});
    assert_text_gives_it_back(SCALAR_FLOAT, &(float){-0.0F});
    assert_text_gives_it_back(SCALAR_FLOAT, &(float){7.038531e-26F}); /* rounds twice via double */
    assert_text_gives_it_back(SCALAR_LONG, &(int64_t){INT64_MIN});
    assert_text_gives_it_back(SCALAR_ULONG, &(uint64_t){UINT64_MAX});
}

static uint16_t half_of(double value)
{
    uint16_t bits;
    scalar_store(SCALAR_HALF, &bits, number_real(value));
    return bits;
}

static void a_half_is_the_nearest_one_and_ties_go_to_even(void **state)
{
    (void)state;
    assert_int_equal(half_of(1), 0x3c00);
    assert_int_equal(half_of(0x1p-24), 1);
    assert_int_equal(half_of(-65504), 0xfbff);
    assert_int_equal(half_of(65520), 0x7c00);
    for (uint16_t low = 0, high = 1; high <= 0x7bff; low++, high++) {
        double middle =
            (scalar_load(SCALAR_HALF, &low).real + scalar_load(SCALAR_HALF, &high).real) / 2;
        assert_int_equal(half_of(nextafter(middle, 0)), low);
        assert_int_equal(half_of(nextafter(middle, INFINITY)), high);
        assert_int_equal(half_of(middle), low % 2 ? high : low);
    }
}

static void malformed_numbers_are_refused(void **state)
{
    static const char *const texts[] = {"",    "-",   "1.2.3", "1e",  "0x",   "1e999", "12abc",
                                        "--1", "1 2", ".",     "1,5", "nano", "1_000", "0b1"};
    struct number value;
    (void)state;
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_false(number_parse(texts[i], &value));
}

static const char *listed(struct pool *pool, const char *type_name, const char *text)
{
    struct type type;
    size_t count = 0;
    assert_true(type_from_name(pool, type_name, &type));
    const char *failure = values_read(pool, text, &type, NULL, &count);
    if (failure)
        return failure;
    void *elements = pool_alloc(pool, count, type.size);
    assert_null(values_read(pool, text, &type, elements, &count));
    struct strings shown = {0};
    for (size_t i = 0; i < count; i++)
        strings_add(pool, &shown, type_element_text(pool, &type, elements, i));
    return strings_join(pool, &shown, " ");
}

static void value_lists_take_commas_blanks_brackets_hex_and_nan(void **state)
{
    assert_string_equal(listed(*state, "int", "1, 2 3,\t0x10, 010, 1e3,"), "1 2 3 16 10 1000");
    assert_string_equal(listed(*state, "float", "[nan, -inf, 2.5f, −1]"), "nan -inf 2.5 -1");
    assert_string_equal(listed(*state, "uchar3", "(1,2,3), (4,5,6)"), "(1, 2, 3) (4, 5, 6)");
    assert_string_equal(listed(*state, "double", "100000000000000000000"), "1e+20");
}

static void a_bad_value_list_names_the_value(void **state)
{
    assert_contains(listed(*state, "int", "1,,2"), "value 2 is missing");
    assert_contains(listed(*state, "int", "1 x"), "value 2, 'x'");
    assert_contains(listed(*state, "uchar", "1 256"), "from 0 to 255");
    assert_contains(listed(*state, "int", "1.5"), "does not fit");
    assert_contains(listed(*state, "long", "-9223372036854775809"), "does not fit");
    assert_contains(listed(*state, "ulong", "18446744073709551616"), "does not fit");
    assert_contains(listed(*state, "int", "5, 1,000"), "thousands");
    assert_contains(listed(*state, "int2", "1 2 3"), "complete elements");
}

static void a_mutated_value_list_stores_no_more_than_it_counted(void **state)
{
    struct chance chance = {2};
    for (int round = 0; round < 3000; round++) {
        const char *text = chance_mutate_text(&chance, *state, "(1, -2.5e3, 0x1f) nan inf, 4");
        assert_true(*listed(*state, round % 2 ? "float3" : "half", text));
    }
}

UNIT_TESTS(POOL_TEST(every_scalar_is_read_back_from_its_text_bit_for_bit),
           POOL_TEST(a_half_is_the_nearest_one_and_ties_go_to_even),
           POOL_TEST(malformed_numbers_are_refused),
           POOL_TEST(value_lists_take_commas_blanks_brackets_hex_and_nan),
           POOL_TEST(a_bad_value_list_names_the_value),
           POOL_TEST(a_mutated_value_list_stores_no_more_than_it_counted))
