#include "unit.h"

#include "core/datafile/data_codec.h"

#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

/* Six blocks of one colour each, three across and two down. */
enum { BLOCK = 16, WIDTH = 3 * BLOCK, HEIGHT = 2 * BLOCK, PIXELS = WIDTH * HEIGHT, SLACK = 4 };

struct recipe {
    J_COLOR_SPACE given, stored;
    bool is_progressive, is_big_endian;
    unsigned char orientation;
};

struct bytes {
    unsigned char *start;
    size_t length;
};

static int red_of(int block)
{
    return 40 * (block + 1);
}

static void write_orientation(struct jpeg_compress_struct *jpeg, struct recipe recipe)
{
    unsigned char little[] = "Exif\0\0II*\0\10\0\0\0\1\0\22\1\3\0\1\0\0\0?\0\0\0\0\0\0";
    unsigned char big[] = "Exif\0\0MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0?\0\0\0\0\0";
    static const unsigned char other[] = "http://ns.adobe.com/xap/1.0/";
    little[24] = big[25] = recipe.orientation;
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, other, sizeof other);
    jpeg_write_marker(jpeg, JPEG_APP0 + 1, recipe.is_big_endian ? big : little, sizeof big);
}

static struct bytes make_jpeg(struct pool *pool, struct recipe recipe)
{
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long length = 0;
    int channels = recipe.given == JCS_GRAYSCALE ? 1 : 3 + (recipe.given == JCS_CMYK);
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &length);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = channels;
    jpeg.in_color_space = recipe.given;
    jpeg_set_defaults(&jpeg);
    jpeg_set_colorspace(&jpeg, recipe.stored);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (recipe.is_progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    if (recipe.orientation)
        write_orientation(&jpeg, recipe);
    for (int y = 0; y < HEIGHT; y++) {
        JSAMPLE row[4 * WIDTH];
        for (int i = 0; i < WIDTH * channels; i++) {
            const int pixel[] = {red_of(y / BLOCK * 3 + i / channels / BLOCK), 200, 20, 128};
            row[i] = (JSAMPLE)pixel[i % channels];
        }
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    struct bytes made = {pool_copy(pool, bytes, length, 1), length};
    free(bytes);
    return made;
}

struct loaded {
    unsigned char pixels[PIXELS][4];
    struct shape shape;
    const char *error; /* its id; or NULL */
};

static struct loaded load(struct pool *pool, struct bytes file)
{
    struct loaded loaded = {0};
    struct findings findings = {0};
    struct type type = type_vector(pool, SCALAR_UCHAR, 4);
    struct decoding decoding = {"a.jpg",       file.start, file.length,          &type,
                                loaded.pixels, PIXELS,     .findings = &findings};
    if (!jpeg_decode(&decoding))
        loaded.error = pool_text(pool, findings_first_error(&findings)->id);
    loaded.shape = decoding.shape;
    pool_free(&decoding.scratch);
    findings_free(&findings);
    return loaded;
}

static void assert_near(int value, int expected)
{
    assert_in_range(value + SLACK, expected, expected + 2 * SLACK);
}

static void each_orientation_comes_out_upright(void **state)
{
    /* The stored blocks, as they are seen row by row. Stored, they are 012 over 345. */
    static const char *const seen[] = {"012345", "012345", "210543", "543210", "345012",
                                       "031425", "304152", "524130", "251403", "012345"};
    for (size_t i = 0; i < 2 * COUNT_OF(seen); i++) {
        unsigned char orientation = (unsigned char)(i / 2);
        struct loaded loaded =
            load(*state,
                 make_jpeg(*state, (struct recipe){JCS_RGB, JCS_YCbCr, false, i % 2, orientation}));
        size_t across = orientation >= 5 && orientation <= 8 ? 2 : 3;
        assert_null(loaded.error);
        assert_int_equal(loaded.shape.extent[0], across * BLOCK);
        for (size_t block = 0; block < 6; block++) {
            size_t x = block % across * BLOCK + BLOCK / 2;
            size_t y = block / across * BLOCK + BLOCK / 2;
            assert_near(loaded.pixels[y * across * BLOCK + x][0],
                        red_of(seen[orientation][block] - '0'));
        }
    }
}

static void each_kind_of_file_gives_its_colours(void **state)
{
    static const struct {
        struct recipe recipe;
        int colour[4];
    } cases[] = {{{JCS_RGB, JCS_YCbCr, true}, {40, 200, 20, 255}},
                 {{JCS_RGB, JCS_RGB}, {40, 200, 20, 255}},
                 {{JCS_GRAYSCALE, JCS_GRAYSCALE}, {40, 40, 40, 255}},
                 {{JCS_CMYK, JCS_CMYK}, {20, 100, 10, 255}},
                 {{JCS_CMYK, JCS_YCCK, true}, {20, 100, 10, 255}}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct loaded loaded = load(*state, make_jpeg(*state, cases[i].recipe));
        assert_null(loaded.error);
        for (size_t c = 0; c < 4; c++)
            assert_near(loaded.pixels[0][c], cases[i].colour[c]);
    }
}

static void a_file_that_is_cut_anywhere_is_refused(void **state)
{
    for (int is_progressive = 0; is_progressive <= 1; is_progressive++) {
        struct bytes file = make_jpeg(*state, (struct recipe){JCS_RGB, JCS_YCbCr, is_progressive});
        for (size_t length = 2; length < file.length - 2; length++)
            assert_string_equal(load(*state, (struct bytes){file.start, length}).error,
                                "input-data-truncated");
    }
}

static void a_huge_picture_is_refused_by_its_header(void **state)
{
    struct bytes file = make_jpeg(*state, (struct recipe){JCS_RGB, JCS_YCbCr, true});
    unsigned char *frame = memmem(file.start, file.length, "\xff\xc2", 2);
    memset(frame + 5, 0xf0, 4);
    assert_string_equal(load(*state, file).error, "input-data-too-large");
}

static void a_damaged_file_is_read_within_bounds_or_refused(void **state)
{
    struct chance chance = {16};
    size_t refused = 0;
    for (int round = 0; round < 1000; round++) {
        struct bytes file =
            make_jpeg(*state, (struct recipe){JCS_RGB, JCS_YCbCr, round % 2, round % 3, 6});
        file.start = chance_mutate(&chance, *state, file.start, &file.length);
        struct loaded loaded = load(*state, file);
        refused += loaded.error != NULL;
        assert_true(loaded.error || shape_count(&loaded.shape) <= PIXELS);
    }
    assert_in_range(refused, 100, 999);
}

UNIT_TESTS(POOL_TEST(each_orientation_comes_out_upright),
           POOL_TEST(each_kind_of_file_gives_its_colours),
           POOL_TEST(a_file_that_is_cut_anywhere_is_refused),
           POOL_TEST(a_huge_picture_is_refused_by_its_header),
           POOL_TEST(a_damaged_file_is_read_within_bounds_or_refused))
