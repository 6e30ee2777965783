#include "unit.h"

#include "core/datafile/data_codec.h"

#include <math.h>

struct format {
    const char *suffix;
    const char *(*encode)(struct encoding *encoding);
    bool (*decode)(struct decoding *decoding);
    const char *types; /* those that it holds exactly */
};

static const struct format formats[] = {
    {".npy", npy_encode, npy_decode, "char ushort int3 long ulong half float float3 double8"},
    {".csv", csv_encode, csv_decode,
     "char ushort int3 long ulong half float float2 double double8"},
    {".tsv", csv_encode, csv_decode, "uchar long float double3"},
    {".png", png_encode, png_decode, "uchar uchar2 uchar3 uchar4 ushort ushort4"},
    {".pgm", pnm_encode, pnm_decode, "uchar ushort"},
    {".ppm", pnm_encode, pnm_decode, "uchar uchar3 ushort3"}};

struct sample {
    struct type type;
    struct shape shape;
    void *elements;
    const char *file;
    size_t length;
};

static struct sample random_file(struct chance *chance, struct pool *pool,
                                 const struct format *format)
{
    struct strings types = strings_split(pool, format->types, " ");
    struct sample sample = {
        .shape = {2, {2 + chance_below(chance, 4), 2 + chance_below(chance, 4), 1}}};
    assert_true(type_from_name(pool, types.items[chance_below(chance, types.count)], &sample.type));
    size_t lanes = sample.type.component_count;
    sample.elements = pool_alloc(pool, shape_count(&sample.shape), sample.type.size);
    for (size_t i = 0; i < shape_count(&sample.shape) * lanes; i++) {
        uint64_t bits = chance_bits(chance);
        struct number value = scalar_load(sample.type.components[0].scalar, &bits);
        type_store(&sample.type, sample.elements, i / lanes, i % lanes,
                   isnan(number_to_real(value)) ? number_real(NAN) : value);
    }
    struct encoding encoding = {format->suffix, &sample.type, &sample.shape, sample.elements};
    assert_null(format->encode(&encoding));
    assert_int_equal(encoding.remark.length, 0);
    sample.length = encoding.out.length;
    sample.file = strbuf_finish(&encoding.out, pool);
    return sample;
}

/* Replaces the sample's shape and elements by those of its file. Returns NULL, or the message. */
static const char *decode(struct pool *pool, bool (*decoder)(struct decoding *),
                          struct sample *sample)
{
    struct findings findings = {0};
    struct decoding decoding = {"file", pool_copy(pool, sample->file, sample->length, 1),
                                sample->length, &sample->type, .findings = &findings};
    bool done = decoder(&decoding);
    if (done) {
        sample->shape = decoding.shape;
        decoding.capacity = shape_count(&decoding.shape);
        sample->elements = decoding.into = pool_alloc(pool, decoding.capacity, sample->type.size);
        done = decoder(&decoding);
    }
    const struct finding *error = findings_first_error(&findings);
    assert_int_equal(done, error == NULL);
    const char *message =
        error ? pool_format(pool, "line %u: %s", error->place.line, error->message) : NULL;
    pool_free(&decoding.scratch);
    findings_free(&findings);
    return message;
}

static void every_format_gives_back_the_shape_and_the_bits(void **state)
{
    struct chance chance = {1};
    for (int round = 0; round < 1200; round++, pool_free(*state)) {
        const struct format *format = &CHANCE_PICK(&chance, formats);
        struct sample written = random_file(&chance, *state, format);
        struct sample read = written;
        assert_null(decode(*state, format->decode, &read));
        assert_string_equal(shape_text(&read.shape).text, shape_text(&written.shape).text);
        assert_memory_equal(read.elements, written.elements,
                            shape_count(&written.shape) * written.type.size);
    }
}

static void a_binary_file_that_is_cut_short_never_gives_other_values(void **state)
{
    struct chance chance = {2};
    for (size_t round = 0; round < 3 * COUNT_OF(formats); round++, pool_free(*state)) {
        const struct format *format = &formats[round % COUNT_OF(formats)];
        struct sample whole = random_file(&chance, *state, format);
        for (size_t length = 0; format->decode != csv_decode && length < whole.length; length++) {
            struct sample cut = whole;
            cut.length = length;
            if (!decode(*state, format->decode, &cut))
                assert_memory_equal(cut.elements, whole.elements,
                                    shape_count(&whole.shape) * whole.type.size);
        }
    }
}

static void a_mutated_file_gives_elements_or_an_error(void **state)
{
    struct chance chance = {3};
    size_t refused = 0;
    for (int round = 0; round < 6000; round++, pool_free(*state)) {
        const struct format *format = &CHANCE_PICK(&chance, formats);
        struct sample sample = random_file(&chance, *state, format);
        sample.file = chance_mutate(&chance, *state, sample.file, &sample.length);
        refused += decode(*state, format->decode, &sample) != NULL;
    }
    assert_in_range(refused, 3000, 5999);
}

static const char *reading(struct pool *pool, bool (*decoder)(struct decoding *),
                           enum scalar scalar, const char *file, size_t length)
{
    struct sample sample = {type_vector(pool, scalar, 1), .file = file, .length = length};
    const char *message = decode(pool, decoder, &sample);
    if (message)
        return message;
    message = pool_format(pool, "%s:", shape_text(&sample.shape).text);
    for (size_t i = 0; i < shape_count(&sample.shape); i++)
        message = pool_format(pool, "%s %s", message,
                              type_element_text(pool, &sample.type, sample.elements, i));
    return message;
}

static const char *netpbm(struct pool *pool, enum scalar scalar, const char *file)
{
    return reading(pool, pnm_decode, scalar, file, strlen(file));
}

static void a_plain_pgm_may_have_comments_and_any_line_ends(void **state)
{
    assert_string_equal(netpbm(*state, SCALAR_INT, "\xef\xbb\xbf P2\r# c\r3 1 65535\r1 2# c\r3"),
                        "3×1: 1 2 3");
    assert_string_equal(netpbm(*state, SCALAR_FLOAT, "P2 2 1 4 1 4\n"), "2×1: 0.25 1");
    assert_string_equal(netpbm(*state, SCALAR_INT, "P5\r\n2 1\r\n255\r\nAB"), "2×1: 65 66");
}

static void a_pgm_that_disagrees_with_its_header_is_refused(void **state)
{
    assert_contains(netpbm(*state, SCALAR_INT, "P2\n2 1\n9\n1 2\n3\n"), "line 5: it has more");
    assert_contains(netpbm(*state, SCALAR_INT, "P2\n2 2\n9\n1 2\n3\n"), "line 5: it is incomplete");
    assert_contains(netpbm(*state, SCALAR_INT, "P2\n2 1\n9\n1 2.5\n"), "line 4: sample 2");
    assert_contains(netpbm(*state, SCALAR_INT, "P5 2 1 9 AB"), "above the header's largest");
    assert_contains(netpbm(*state, SCALAR_INT, "P5 2 1 255 ABC"), "it has more");
    assert_contains(netpbm(*state, SCALAR_INT, "P5 99999 99999 255 A"), "pixels");
}

/* Its values are 1 to 6 as big-endian shorts. */
static const char *npy_file(struct pool *pool, const char *header, size_t *length)
{
    struct strbuf file = {0};
    strbuf_add_bytes(&file, "\x93NUMPY\1\0", 8);
    strbuf_add_bytes(&file, (char[]){(char)strlen(header), 0}, 2);
    strbuf_add(&file, header);
    strbuf_add_bytes(&file, "\0\1\0\2\0\3\0\4\0\5\0\6", 12);
    *length = file.length;
    return strbuf_finish(&file, pool);
}

static const char *numpy(struct pool *pool, const char *type, const char *order, const char *shape)
{
    size_t length;
    const char *file =
        npy_file(pool,
                 pool_format(pool, "{'descr': '%s', 'fortran_order': %s, 'shape': %s, }\n", type,
                             order, shape),
                 &length);
    return reading(pool, npy_decode, SCALAR_UCHAR, file, length);
}

static void npy_byte_order_and_fortran_order_are_obeyed(void **state)
{
    assert_string_equal(numpy(*state, ">i2", "False", "(2, 3)"), "3×2: 1 2 3 4 5 6");
    assert_string_equal(numpy(*state, ">i2", "True", "(2, 3)"), "3×2: 1 3 5 2 4 6");
    assert_contains(numpy(*state, "<i2", "False", "(6,)"), "256 does not fit");
    assert_contains(numpy(*state, "<c8", "False", "(1,)"), "dtype '<c8'");
    assert_contains(numpy(*state, "|u1", "False", "(4294967296, 4294967296)"), "incomplete");
}

static const char *records(struct pool *pool, struct chance *chance, const char *fields)
{
    const char *header =
        pool_format(pool, "{'descr': [%s], 'fortran_order': False, 'shape': (2,), }\n", fields);
    if (chance)
        header = chance_mutate_text(chance, pool, header);
    struct component parts[] = {
        {"age", SCALAR_INT, 0}, {"at.x", SCALAR_FLOAT, 8}, {"at.y", SCALAR_FLOAT, 12}};
    struct sample sample = {{"person", 16, true, parts, COUNT_OF(parts)}};
    sample.file = npy_file(pool, header, &sample.length);
    const char *message = decode(pool, npy_decode, &sample);
    return message ? message
                   : type_element_text(pool, &sample.type, sample.elements,
                                       shape_count(&sample.shape) - 1);
}

static void npy_records_fill_a_struct_by_the_names_of_their_fields(void **state)
{
    static const char fields[] = "('at', '>i2', (2,)), ('', '|V1'), ('age', '|u1')";
    assert_string_equal(records(*state, NULL, fields), "{age 6, at (4, 5)}");
    assert_contains(records(*state, NULL, "('age', '|u1'), ('at.x', '|u1')"),
                    "no field for the 'at.y'");
    assert_contains(records(*state, NULL, "('age', '|u1'), ('at', '|u1')"), "has 1 value");
    assert_contains(records(*state, NULL, "('at', [('x', '|u1')])"), "nested");
    struct chance chance = {4};
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        const char *read = records(*state, &chance, fields);
        assert_true(str_starts(read, "{age ") || str_starts(read, "line 0: "));
    }
}

UNIT_TESTS(POOL_TEST(every_format_gives_back_the_shape_and_the_bits),
           POOL_TEST(a_binary_file_that_is_cut_short_never_gives_other_values),
           POOL_TEST(a_mutated_file_gives_elements_or_an_error),
           POOL_TEST(a_plain_pgm_may_have_comments_and_any_line_ends),
           POOL_TEST(a_pgm_that_disagrees_with_its_header_is_refused),
           POOL_TEST(npy_byte_order_and_fortran_order_are_obeyed),
           POOL_TEST(npy_records_fill_a_struct_by_the_names_of_their_fields))
