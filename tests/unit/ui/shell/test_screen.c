/* The parts of the screen that need no terminal. */

#include "unit.h"

#include "ui/shell/arrangement.h"
#include "ui/shell/settings.h"
#include "ui/terminal/field.h"

#include <string.h>

static void assert_tiled(struct rect terminal, const struct layout_state *layout)
{
    struct arrangement out = arrange(terminal, layout);
    struct rect parts[PANE_COUNT + 3] = {out.header, out.status, out.footer};
    size_t count = 3;
    for (enum pane_id pane = 0; pane < PANE_COUNT; pane++) {
        if (out.is_on_top[pane])
            parts[count++] = out.frames[pane];
    }
    int area = 0;
    for (size_t i = 0; i < count; i++) {
        struct rect a = parts[i];
        assert_true(a.x >= 0 && a.y >= 0 && a.width >= 0 && a.height >= 0);
        assert_true(a.x + a.width <= terminal.width && a.y + a.height <= terminal.height);
        area += a.width * a.height;
        for (size_t j = 0; j < i; j++) {
            struct rect b = parts[j];
            assert_false(MAX(a.x, b.x) < MIN(a.x + a.width, b.x + b.width) &&
                         MAX(a.y, b.y) < MIN(a.y + a.height, b.y + b.height));
        }
    }
    assert_int_equal(area, terminal.width * terminal.height);
    assert_true(out.is_on_top[layout->focus]);
    assert_true(terminal.height < 6 || out.frames[layout->focus].height >= 3);
}

static void panes_cover_every_terminal_without_overlap_and_the_focus_shows(void **state)
{
    (void)state;
    for (int width = 1; width <= 200; width++) {
        for (int height = 1; height <= 60; height++) {
            for (enum pane_id focus = 0; focus < PANE_COUNT; focus++)
                assert_tiled((struct rect){0, 0, width, height},
                             &(struct layout_state){.focus = focus,
                                                    .has_sweep = height % 2,
                                                    .has_lesson = width % 2,
                                                    .last_tab = PANE_LOG,
                                                    .tree_rows = 1 + width % 40,
                                                    .timing_rows = 1 + width % 17});
        }
    }
}

static void no_key_has_two_meanings_in_a_pane(void **state)
{
    (void)state;
    for (size_t i = 0; i < key_binding_count; i++) {
        const struct key_binding *binding = &key_bindings[i];
        for (enum pane_id pane = 0; pane < PANE_COUNT; pane++) {
            for (size_t k = 0;
                 binding_works_in(binding, pane) && k < COUNT_OF(binding->keys) && binding->keys[k];
                 k++)
                assert_int_equal(action_for(binding->keys[k], pane), binding->action);
        }
    }
}

static void a_theme_reads_back_whatever_look_was_written(void **state)
{
    static const char *const emphases[] = {"bold", "dim", "underline", "reverse"};
    struct chance chance = {11};
    struct pool pool = {0};
    (void)state;
    for (int round = 0; round < 500; round++) {
        struct look look = {(int)chance_below(&chance, 256), (int)chance_below(&chance, 256), 0};
        size_t emphasis = chance_below(&chance, COUNT_OF(emphases));
        struct theme theme;
        const char *text = pool_format(&pool, "[colors]\nguess = %s %d on %d ; x\n",
                                       emphases[emphasis], look.foreground, look.background);
        assert_null(theme_parse(&pool, text, "t.ini", &theme));
        assert_int_equal(theme.looks[STYLE_GUESS].foreground, look.foreground);
        assert_int_equal(theme.looks[STYLE_GUESS].background, look.background);
        assert_int_equal(theme.looks[STYLE_GUESS].emphasis, 1U << emphasis);
        assert_in_range(colour_within(look.foreground, 8) + 1, 0, 8);
    }
    pool_free(&pool);
}

static void a_damaged_theme_is_read_or_refused_with_its_line_and_changes_nothing(void **state)
{
    static const char sample[] =
        "[theme]\nformat = 1\n[colors]\ntext = #ffb000 on black\nerror = bright-red bold # loud\n";
    struct chance chance = {12};
    const struct theme plain = theme_plain();
    int refused = 0;
    (void)state;
    for (int round = 0; round < 3000; round++) {
        struct pool pool = {0};
        struct theme theme = plain;
        const char *problem =
            theme_parse(&pool, chance_mutate_text(&chance, &pool, sample), "t.ini", &theme);
        if (problem) {
            assert_true(str_starts(problem, "t.ini:") && char_is_digit(problem[strlen("t.ini:")]));
            assert_memory_equal(&theme, &plain, sizeof theme);
            refused++;
        }
        for (enum style style = 0; style < STYLE_COUNT; style++)
            assert_in_range(theme.looks[style].foreground - COLOUR_INHERITED, 0,
                            255 - COLOUR_INHERITED);
        pool_free(&pool);
    }
    assert_in_range(refused, 1, 2999);
}

static void press(struct field *field, uint32_t key)
{
    assert_true(field_input(field, &(struct input){.key = key}));
}

static void a_field_edits_by_characters_and_words(void **state)
{
    struct field field = {0};
    (void)state;
    field_set(&field, "n × größe");
    press(&field, INPUT_LEFT);
    press(&field, INPUT_BACKSPACE);
    assert_string_equal(strbuf_text(&field.text), "n × gröe");
    press(&field, CONTROL('w'));
    press(&field, CONTROL('a'));
    press(&field, 'q');
    assert_string_equal(strbuf_text(&field.text), "qn × e");
    press(&field, CONTROL('e'));
    press(&field, CONTROL('u'));
    assert_string_equal(strbuf_text(&field.text), "");
    assert_false(field_input(&field, &(struct input){.key = INPUT_ENTER}));
    field_free(&field);
}

static void every_action_has_a_key_and_a_name_of_its_own(void **state)
{
    struct pool pool = {0};
    struct strings names = {0};
    (void)state;
    for (enum action action = ACTION_NONE + 1; action < ACTION_COUNT; action++) {
        assert_non_null(action_name(action));
        assert_false(strings_has(&names, action_name(action)));
        strings_add(&pool, &names, action_name(action));
        assert_null(strchr(with_keys(&pool, label_format("{%s}", action_name(action)).text), '{'));
    }
    for (size_t i = 0; i < key_binding_count; i++)
        assert_int_equal(key_named(key_label(key_bindings[i].keys[0]).text),
                         key_bindings[i].keys[0]);
    pool_free(&pool);
}

static void damaged_settings_are_refused_whole_or_read_and_can_then_be_added_to(void **state)
{
    static const char sample[] =
        "; mine\n[keys]\nrun = F5 ctrl+x\nsave_as = none\n[Settings]\ntheme = dark ; at "
        "night\ncolor-map = ocean\nmouse = no\n";
    struct chance chance = {13};
    int refused = 0;
    (void)state;
    for (int round = 0; round < 1500; round++) {
        struct pool pool = {0};
        struct settings read;
        struct settings again;
        const char *text = round ? chance_mutate_text(&chance, &pool, sample) : sample;
        const char *problem = settings_parse(&pool, text, "s.ini", &read);
        if (problem) {
            assert_true(round && str_starts(problem, "s.ini:") &&
                        char_is_digit(problem[strlen("s.ini:")]));
            assert_true(!read.theme && !read.ignores_mouse && !read.keys[ACTION_RUN].line);
            refused++;
        } else {
            assert_null(settings_parse(&pool, settings_with(&pool, text, "theme", "a ; b"), "s.ini",
                                       &again));
            assert_string_equal(again.theme, "a ; b");
            assert_int_equal(again.colour_map, read.colour_map);
            assert_memory_equal(again.keys[ACTION_RUN].keys, read.keys[ACTION_RUN].keys,
                                sizeof read.keys[0].keys);
            assert_true(round || (read.keys[ACTION_RUN].keys[1] == CONTROL('x') &&
                                  read.ignores_mouse && read.colour_map == MAP_OCEAN));
            settings_free(&again);
        }
        settings_free(&read);
        pool_free(&pool);
    }
    assert_in_range(refused, 1, 1499);
}

UNIT_TESTS(cmocka_unit_test(panes_cover_every_terminal_without_overlap_and_the_focus_shows),
           cmocka_unit_test(no_key_has_two_meanings_in_a_pane),
           cmocka_unit_test(a_theme_reads_back_whatever_look_was_written),
           cmocka_unit_test(a_damaged_theme_is_read_or_refused_with_its_line_and_changes_nothing),
           cmocka_unit_test(every_action_has_a_key_and_a_name_of_its_own),
           cmocka_unit_test(damaged_settings_are_refused_whole_or_read_and_can_then_be_added_to),
           cmocka_unit_test(a_field_edits_by_characters_and_words))
