#include "unit.h"

#include "core/datafile/data_codec.h"

#include <zip.h>

enum { COUNT = 200, MOST_BYTES = 4096 };

static size_t make_archive(struct pool *pool, const int32_t *values, int method, void *into)
{
    struct type type = type_vector(pool, SCALAR_INT, 1);
    struct shape shape = shape_line(COUNT);
    struct encoding array = {".npy", &type, &shape, values};
    assert_null(npy_encode(&array));
    zip_source_t *file = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(file, ZIP_TRUNCATE, NULL);
    zip_source_keep(file);
    zip_file_add(archive, "x.npy", zip_source_buffer(archive, array.out.data, array.out.length, 0),
                 0);
    zip_set_file_compression(archive, 0, method, 0);
    zip_file_set_mtime(archive, 0, 1000000000, 0);
    assert_int_equal(zip_close(archive), 0);
    zip_source_open(file);
    size_t length = (size_t)zip_source_read(file, into, MOST_BYTES);
    zip_source_close(file);
    zip_source_free(file);
    strbuf_free(&array.out);
    return length;
}

static void a_damaged_archive_gives_the_right_values_or_an_error(void **state)
{
    struct chance chance = {17};
    struct type type = type_vector(*state, SCALAR_INT, 1);
    int32_t values[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        values[i] = (int32_t)chance_below(&chance, 100);
    size_t refused = 0;
    for (int round = 0; round < 1500; round++) {
        unsigned char whole[MOST_BYTES];
        int32_t loaded[COUNT] = {0};
        size_t length =
            make_archive(*state, values, round % 2 ? ZIP_CM_STORE : ZIP_CM_DEFLATE, whole);
        const unsigned char *bytes =
            round < 2 ? whole : chance_mutate(&chance, *state, whole, &length);
        struct findings findings = {0};
        struct decoding decoding = {
            "a.npz", bytes, length, &type, loaded, COUNT, .findings = &findings};
        if (npz_decode(&decoding)) {
            assert_memory_equal(loaded, values, sizeof values);
        } else {
            assert_true(round >= 2 && findings_has_input_error(&findings));
            refused++;
        }
        pool_free(&decoding.scratch);
        findings_free(&findings);
    }
    assert_true(refused > 500);
}

UNIT_TESTS(POOL_TEST(a_damaged_archive_gives_the_right_values_or_an_error))
