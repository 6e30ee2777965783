#include "unit.h"

#include "base/file.h"
#include "core/datafile/data.h"
#include "core/datafile/data_codec.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

static char *scratch_folder(struct pool *pool)
{
    const char *parent = getenv("TMPDIR");
    char *folder = pool_format(pool, "%s/clexplore-unit-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder));
    return folder;
}

/* Its fields have names that mean something else in a header, and some are long arrays. */
static struct type random_struct(struct chance *chance, struct pool *pool)
{
    static const char *const names[] = {"inf",           "nan", "shape", "descr",
                                        "fortran_order", "x",   "X",     "None"};
    struct type type = {"item", .is_struct = true};
    size_t first = chance_below(chance, COUNT_OF(names));
    for (size_t field = 0, fields = 1 + chance_below(chance, 4); field < fields; field++) {
        const char *name = names[(first + field) % COUNT_OF(names)];
        size_t length = chance_below(chance, 30) ? 1 + chance_below(chance, 2) : 600;
        bool is_mixed = chance_below(chance, 2);
        enum scalar scalar = (enum scalar)chance_below(chance, SCALAR_COUNT);
        for (size_t i = 0; i < length; i++) {
            scalar = is_mixed ? (enum scalar)chance_below(chance, SCALAR_COUNT) : scalar;
            size_t offset = size_round_up(type.size, scalars[scalar].size);
            *POOL_APPEND(pool, type.components, type.component_count) = (struct component){
                length > 1 ? pool_format(pool, "%s[%zu]", name, i) : name, scalar, offset};
            type.size = offset + scalars[scalar].size;
        }
    }
    type.size = size_round_up(type.size, 8);
    return type;
}

/* `kind` chooses among extremes, so that a whole buffer can be of one kind. */
static void store_extreme(struct chance *chance, size_t kind, enum scalar scalar, char *to)
{
    static const double reals[] = {NAN, -NAN, INFINITY, -INFINITY, -0.0, 0, 1, 1.234};
    static const enum scalar unsigned_of_size[] = {
        [1] = SCALAR_UCHAR, [2] = SCALAR_USHORT, [4] = SCALAR_UINT, [8] = SCALAR_ULONG};
    uint64_t top = UINT64_C(1) << (8 * scalars[scalar].size - 1);
    uint64_t infinity = 0;
    scalar_store(scalar, &infinity, number_real(INFINITY));
    infinity = scalar_load(unsigned_of_size[scalars[scalar].size], &infinity).bits;
    const uint64_t patterns[] = {1,
                                 top,
                                 top - 1,
                                 top + 1,
                                 UINT64_MAX,
                                 infinity + 1,
                                 infinity - 1,
                                 0x3131313131313131,
                                 0x0a312c310a312c31};
    if (kind < COUNT_OF(reals))
        scalar_store(scalar, to, number_real(reals[kind]));
    else
        scalar_store(unsigned_of_size[scalars[scalar].size], to,
                     number_unsigned(kind - COUNT_OF(reals) < COUNT_OF(patterns)
                                         ? patterns[kind - COUNT_OF(reals)]
                                         : chance_bits(chance)));
}

static void a_lossless_dump_loads_as_the_same_bits(void **state)
{
    enum { KINDS = 24 };
    static const char *const suffixes[] = {"npy", "csv", "tsv", "txt", "bin", "raw"};
    static const unsigned lanes[] = {1, 1, 2, 3, 4, 8, 16};
    struct pool lasting = {0};
    const char *folder = scratch_folder(&lasting);
    struct chance chance = {5};
    for (int round = 0; round < 1500; round++, pool_free(*state)) {
        struct plan_buffer buffer = {.shape = {1 + (unsigned)chance_below(&chance, 3), {1, 1, 1}}};
        buffer.type = round % 3
                          ? type_vector(*state, (enum scalar)chance_below(&chance, SCALAR_COUNT),
                                        CHANCE_PICK(&chance, lanes))
                          : random_struct(&chance, *state);
        for (unsigned axis = 0; axis < buffer.shape.rank; axis++)
            buffer.shape.extent[axis] += chance_below(&chance, 3);
        buffer.count = shape_count(&buffer.shape);
        const struct type *type = &buffer.type;
        char *written = pool_alloc(*state, buffer.count, type->size);
        char *read = pool_alloc(*state, buffer.count, type->size);
        size_t common = chance_below(&chance, 2 * (size_t)KINDS);
        for (size_t i = 0; i < buffer.count * type->component_count; i++) {
            const struct component *part = &type->components[i % type->component_count];
            store_extreme(&chance, common < KINDS ? common : chance_below(&chance, KINDS),
                          part->scalar,
                          written + i / type->component_count * type->size + part->offset);
        }
        const char *path =
            pool_format(*state, "%s/dump.%s", folder, CHANCE_PICK(&chance, suffixes));
        struct findings findings = {0};
        struct shape shape;
        assert_true(data_write(path, &(struct plan){0}, &buffer, written, &findings));
        if (!data_read(path, type, NULL, 0, &shape, &findings) ||
            !data_read(path, type, read, buffer.count, &shape, &findings))
            fail_msg("%s of %s: %s", path, type->name, findings_first_error(&findings)->message);
        assert_int_equal(shape_count(&shape), buffer.count);
        assert_memory_equal(read, written, plan_buffer_bytes(&buffer));
        for (size_t i = 0; i < findings.count; i++) {
            if (finding_is(&findings.items[i], "input-data-narrowed"))
                fail_msg("%s of %s: %s", path, type->name, findings.items[i].message);
        }
        findings_free(&findings);
        unlink(path);
    }
    rmdir(folder);
    pool_free(&lasting);
}

/* The values, or NULL for a table that is refused. */
static const int32_t *load(struct pool *pool, const char *text, size_t *count,
                           struct findings *findings)
{
    struct type type = type_vector(pool, SCALAR_INT, 1);
    struct decoding decoding = {"t.csv", (const unsigned char *)text, strlen(text), &type,
                                .findings = findings};
    if (csv_decode(&decoding)) {
        *count = decoding.capacity = shape_count(&decoding.shape);
        decoding.into = pool_alloc(pool, *count, type.size);
        assert_true(csv_decode(&decoding));
    }
    pool_free(&decoding.scratch);
    return decoding.into;
}

static void every_line_with_a_number_is_loaded_or_named(void **state)
{
    enum { LINES = 6, BASE = 100 }; /* a line's numbers are all BASE plus its own number */
    static const char *const others[] = {"",        "",           "x",      "name", "#NV",
                                         "#DIV/0!", "#",          "# note", "#ff",  "n/a",
                                         "-",       "2024-03-04", "a b",    "\"\""};
    static const char *const separators[] = {",", ";", "\t", " ", "|", ", "};
    struct chance chance = {6};
    size_t loaded_tables = 0;
    for (int round = 0; round < 20000; round++, pool_free(*state)) {
        const char *separator = CHANCE_PICK(&chance, separators);
        size_t width = 1 + chance_below(&chance, 3);
        bool has_labels = chance_below(&chance, 2);
        bool is_missing[LINES + 1] = {false};
        const char *text = "";
        for (int line = 1; line <= LINES; line++) {
            bool is_odd = chance_below(&chance, (size_t)line + 1) == 0;
            size_t cells = is_odd ? chance_below(&chance, 5) : width + has_labels;
            for (size_t c = 0; c < cells; c++) {
                bool is_number = is_odd ? chance_below(&chance, 2) : c || !has_labels;
                const char *other = is_odd ? CHANCE_PICK(&chance, others) : "label";
                text = pool_format(*state, "%s%s%s", text, c ? separator : "",
                                   is_number ? label_format("%d", BASE + line).text : other);
                is_missing[line] |= is_number;
            }
            text = pool_format(*state, "%s\n", text);
        }
        struct findings findings = {0};
        size_t count = 0;
        const int32_t *values = load(*state, text, &count, &findings);
        loaded_tables += values != NULL;
        assert_int_equal(values == NULL, findings_first_error(&findings) != NULL);
        for (size_t i = 0; i < count; i++) {
            if (values[i] <= BASE || values[i] > BASE + LINES)
                fail_msg("%d is not in:\n%s", values[i], text);
            is_missing[values[i] - BASE] = false;
        }
        for (size_t i = 0; i < findings.count; i++)
            is_missing[findings.items[i].place.line] = false;
        for (int line = 1; values && line <= LINES; line++) {
            if (is_missing[line])
                fail_msg("line %d vanishes from:\n%s", line, text);
        }
        findings_free(&findings);
    }
    assert_in_range(loaded_tables, 4000, 19000);
}

static void a_file_that_is_cut_short_while_it_is_mapped_is_known_to_have_changed(void **state)
{
    const char *folder = scratch_folder(*state);
    const char *path = pool_format(*state, "%s/long.csv", folder);
    struct file_view view;
    assert_null(file_write(path, memset(pool_alloc(*state, MEBIBYTE, 1), '1', MEBIBYTE), MEBIBYTE));
    assert_null(file_view_open(path, &view));
    assert_true(file_view_close(&view));
    assert_null(file_view_open(path, &view));
    assert_int_equal(truncate(path, 10), 0);
    assert_int_equal(((volatile char *)view.bytes)[MEBIBYTE - 1], 0);
    assert_false(file_view_close(&view));
    unlink(path);
    rmdir(folder);
}

UNIT_TESTS(POOL_TEST(a_lossless_dump_loads_as_the_same_bits),
           POOL_TEST(every_line_with_a_number_is_loaded_or_named),
           POOL_TEST(a_file_that_is_cut_short_while_it_is_mapped_is_known_to_have_changed))
