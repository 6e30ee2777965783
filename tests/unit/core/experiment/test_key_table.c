#include "unit.h"

#include "core/experiment/experiment_file.h"

static void each_row_of_the_table_is_complete(void **state)
{
    size_t count = 0;
    for (enum section_kind section = 0; section < SECTION_KIND_COUNT; section++) {
        struct strings names = key_names(*state, section);
        FOR_EACH_KEY (key, section) {
            count++;
            assert_ptr_equal(key_find(section, key->name), key);
            assert_in_range(key->format, 0, EXPERIMENT_FORMAT);
            assert_true(key->kind != HOLDS_CHOICE || (key->member && key->choice_count));
            assert_true(key->kind != HOLDS_AMOUNT || key->member);
            assert_true(key->help || key->shown == SHOWN_IF_SET || key->shown == SHOWN_NEVER);
            assert_true(section == SECTION_BUFFER ||
                        (key->shown != SHOWN_ON_DEVICE && key->shown != SHOWN_FOR_OUTPUT));
            struct strings excluded =
                strings_split(*state, key->excludes ? key->excludes : "", " ");
            for (size_t i = 0; i < excluded.count; i++)
                assert_true(strings_has(&names, excluded.items[i]));
        }
    }
    assert_true(count > 30);
}

static void set_finds_the_section_of_every_key(void **state)
{
    struct experiment empty = {.sections = &(struct section){SECTION_LOOP, "x"}, .count = 1};
    for (enum section_kind section = 0; section < SECTION_LESSON; section++) {
        FOR_EACH_KEY (key, section) {
            const char *text =
                pool_format(*state, "%s.%s%s",
                            section_kind_takes_name(section) ? "x" : section_table[section].name,
                            key->name, key->suffix == NEEDS_SUFFIX ? ".y" : "");
            assert_int_equal(experiment_address(&empty, *state, text).kind, section);
        }
    }
}

static void keys_conflict_in_both_directions_and_with_a_suffix(void **state)
{
    (void)state;
    assert_true(key_conflicts(SECTION_BUFFER, "fill.x", "file"));
    assert_true(key_conflicts(SECTION_BUFFER, "file", "fill.x"));
    assert_false(key_conflicts(SECTION_BUFFER, "fill", "fill.x"));
    assert_false(key_conflicts(SECTION_PARAMS, "fill", "file"));
}

static void paths_lead_to_the_same_files_after_a_move(void **state)
{
    struct experiment experiment;
    struct findings findings = {0};
    const char *text =
        "[experiment]\nsource = a.cl\ninclude = x:y\ntitle = a.cl\n[buffer b]\nfile = b.csv\n";
    assert_true(experiment_parse(text, "/course/old/x.ini", &experiment, &findings));
    experiment_move(&experiment, "/course/x.ini");
    assert_string_equal(experiment_format(*state, &experiment, text),
                        "[experiment]\nsource = old/a.cl\ninclude = old/x:old/y\ntitle = a.cl\n"
                        "format = 1\n[buffer b]\nfile = old/b.csv\n");
    experiment_free(&experiment);
}

UNIT_TESTS(POOL_TEST(each_row_of_the_table_is_complete),
           POOL_TEST(set_finds_the_section_of_every_key),
           POOL_TEST(keys_conflict_in_both_directions_and_with_a_suffix),
           POOL_TEST(paths_lead_to_the_same_files_after_a_move))
