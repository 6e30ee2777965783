#include "unit.h"

#include "base/file.h"
#include "base/text.h"
#include "engine/session/journal.h"

#include <stdlib.h>
#include <unistd.h>

#define SAMPLE TEST_DATA "/formats/typed/clexplore-typed-01798522000-sample.txt"

static bool read_bytes(struct pool *pool, const void *bytes, size_t length,
                       struct journal_contents *contents)
{
    char path[] = "/tmp/clexplore-journal-XXXXXX";
    int fd = mkstemp(path);
    assert_int_equal(write(fd, bytes, length), length);
    close(fd);
    bool is_read = journal_read(pool, path, contents);
    unlink(path);
    return is_read;
}

static void a_journal_that_was_cut_short_gives_the_text_after_its_last_whole_change(void **state)
{
    char *bytes;
    size_t length;
    struct strings texts = {0};
    struct journal_contents contents;
    assert_null(file_read(*state, SAMPLE, 4096, &bytes, &length));
    for (size_t kept = 0; kept <= length; kept++) {
        if (read_bytes(*state, bytes, kept, &contents))
            strings_add_once(*state, &texts, strstr(contents.text, "= "));
    }
    assert_string_equal(strings_join(*state, &texts, ""), "= ;\n}\n= 7;\n}\n= 70;\n}\n= 705;\n}\n");
}

static void a_damaged_journal_gives_valid_text_or_nothing(void **state)
{
    char *bytes;
    size_t whole;
    size_t read_count = 0;
    struct chance chance = {18};
    assert_null(file_read(*state, SAMPLE, 4096, &bytes, &whole));
    for (size_t round = 0; round < 1000; round++) {
        size_t length = whole;
        struct journal_contents contents;
        const void *damaged = chance_mutate(&chance, *state, bytes, &length);
        if (!read_bytes(*state, damaged, length, &contents))
            continue;
        assert_string_equal(text_valid(*state, contents.text), contents.text);
        read_count++;
    }
    assert_true(read_count > 50);
}

UNIT_TESTS(POOL_TEST(a_journal_that_was_cut_short_gives_the_text_after_its_last_whole_change),
           POOL_TEST(a_damaged_journal_gives_valid_text_or_nothing))
