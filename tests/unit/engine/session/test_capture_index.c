#include "unit.h"

#include "base/file.h"
#include "base/path.h"
#include "engine/session/capture_index.h"

#include <stdlib.h>
#include <unistd.h>

static const char sample[] =
    "{\"format\": 1, \"command\": [\"app\", \"a b\"], \"exit_code\": null, \"signal\": \"SIGSEGV\","
    "\"launch_count\": 9, \"kernels\": [{\"name\": \"k\", \"launches\": 9, \"total_ns\": null}],"
    "\"launches\": [{\"number\": 1, \"kernel\": \"k\", \"global\": [4, 2], \"local\": null,"
    "\"file\": \"1.ini\", \"finished\": false}, {\"number\": 2, \"kernel\": \"k\"}],"
    "\"findings\": [{\"id\": \"later-kind\", \"severity\": \"warning\", \"message\": \"100%s\"}]}";

static bool load_text(struct pool *pool, const char *text, struct capture_index *index,
                      const char **said)
{
    const char *parent = getenv("TMPDIR");
    char *folder = pool_format(pool, "%s/clexplore-unit-XXXXXX", parent ? parent : "/tmp");
    assert_non_null(mkdtemp(folder));
    const char *path = path_join(pool, folder, "capture.json");
    assert_null(file_write(path, text, strlen(text)));
    struct findings findings = {0};
    bool is_loaded = capture_index_load(folder, index, &findings);
    *said = findings_text(pool, &findings);
    findings_free(&findings);
    unlink(path);
    rmdir(folder);
    return is_loaded;
}

static void it_tells_what_the_file_says(void **state)
{
    struct capture_index index;
    const char *said;
    assert_true(load_text(*state, sample, &index, &said));
    assert_string_equal(index.command, "app 'a b'");
    assert_contains(index.ending, "SIGSEGV");
    assert_true(index.launch_count == 9 && index.kernels[0].total_ns == NOT_TIMED);
    assert_true(index.launches[0].is_unfinished && shape_count(&index.launches[0].global) == 8);
    assert_null(index.launches[1].path);
    assert_string_equal(index.mistakes.items[0].message, "100%s");
    capture_index_free(&index);
}

static void damage_is_named_with_its_place(void **state)
{
    static const char *const cases[][3] = {
        {"\"number\": 2", "\"number\": \"2\"", "launches[1].number must be a number"},
        {"[4, 2]", "[4, -2]", "launches[0].global must be"},
        {"\"1.ini\"", "\"../1.ini\"", "launches[0].file must be"},
        {"\"launches\": [", "\"other\": [", "launches must be a list"},
        {"\"format\": 1", "\"format\": 2", "a newer clexplore"},
        {"\"findings\"", "\n\nfindings", "capture.json:3: error"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct capture_index index;
        const char *said;
        assert_false(load_text(*state, str_replace_all(*state, sample, cases[i][0], cases[i][1]),
                               &index, &said));
        assert_contains(said, cases[i][2]);
        capture_index_free(&index);
    }
}

static void any_damage_gives_an_error_or_a_whole_list(void **state)
{
    struct chance chance = {18};
    for (int round = 0; round < 300; round++) {
        struct capture_index index;
        const char *said;
        bool is_loaded =
            load_text(*state, chance_mutate_text(&chance, *state, sample), &index, &said);
        assert_true(is_loaded == !*said);
        for (size_t i = 0; is_loaded && i < index.count; i++)
            assert_true(index.launches[i].kernel && index.launches[i].number);
        capture_index_free(&index);
    }
}

UNIT_TESTS(POOL_TEST(it_tells_what_the_file_says), POOL_TEST(damage_is_named_with_its_place),
           POOL_TEST(any_damage_gives_an_error_or_a_whole_list))
