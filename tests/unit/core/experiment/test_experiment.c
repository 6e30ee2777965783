#include "unit.h"

#include "core/experiment/experiment_file.h"

static const char original[] = "; first remark\n"
                               "[Experiment]\n"
                               "  SOURCE=a.cl ; second remark\n"
                               "\n"
                               "[params] # third remark\n"
                               "n = 4\t# fourth remark\n"
                               "empty = ; fifth remark\n"
                               "[buffer x]\n"
                               "count = n\n"
                               "text = \"a ; b\"; sixth remark\n"
                               "; seventh remark\n"
                               "[step run]\n"
                               "arg.In = x\n";

static size_t count_remarks(const char *text)
{
    size_t count = 0;
    for (; (text = strstr(text, " remark")); text++)
        count++;
    return count;
}

static struct experiment parsed(const char *text)
{
    struct experiment experiment;
    struct findings findings = {0};
    if (!experiment_parse(text, "x.ini", &experiment, &findings))
        fail_msg("%s in\n%s", findings.items[0].message, text);
    return experiment;
}

static void an_unchanged_experiment_is_written_as_it_was_read(void **state)
{
    struct experiment experiment = parsed(original);
    assert_string_equal(experiment_format(*state, &experiment, original), original);
    experiment_free(&experiment);
}

static void any_edits_are_read_back_and_keep_every_comment(void **state)
{
    static const char *const pieces[] = {"1", "n", " ", ";", "#", "\"", "\\", "\n", "=", "[", "é"};
    const struct address addresses[] = {EXPERIMENT_KEY("title"),   PARAM_KEY("n"),
                                        PARAM_KEY("empty"),        PARAM_KEY("s.x"),
                                        DEFINE_KEY("TILE"),        BUFFER_KEY("x", "count"),
                                        BUFFER_KEY("x", "shape"),  BUFFER_KEY("x", "text"),
                                        BUFFER_KEY("x", "fill.y"), BUFFER_KEY("y", "file"),
                                        STEP_KEY("run", "arg.In"), STEP_KEY("next", "global")};
    struct chance chance = {1};
    for (int round = 0; round < 2000; round++, pool_free(*state)) {
        struct experiment edited = parsed(original);
        for (int edit = 0; edit < round % 12; edit++) {
            const char *value = chance_text(&chance, *state, pieces, COUNT_OF(pieces), 4);
            experiment_set(&edited, CHANCE_PICK(&chance, addresses), edit % 3 ? value : NULL);
        }
        const char *text = experiment_format(*state, &edited, original);
        struct experiment read = parsed(text);
        if (!experiment_equal(&edited, &read) || count_remarks(text) != count_remarks(original))
            fail_msg("this lost something:\n%s", text);
        experiment_free(&edited);
        experiment_free(&read);
    }
}

static void a_mutated_experiment_is_refused_with_a_place_or_survives_saving(void **state)
{
    struct chance chance = {2};
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        const char *text = chance_mutate_text(&chance, *state, original);
        struct experiment experiment;
        struct findings findings = {0};
        if (experiment_parse(text, "x.ini", &experiment, &findings)) {
            struct experiment read = parsed(experiment_format(*state, &experiment, text));
            assert_true(experiment_equal(&experiment, &read));
            experiment_free(&read);
        } else {
            assert_string_equal(findings_first_error(&findings)->place.file, "x.ini");
        }
        experiment_free(&experiment);
        findings_free(&findings);
    }
}

static void a_mistake_in_an_experiment_names_its_line_and_the_right_choice(void **state)
{
    static const char *const cases[][2] = {
        {"[bufer x]", "x.ini:3 there is no section [bufer x]; did you mean 'buffer'?"},
        {"[buffer x]\ncuont = 1", "x.ini:4 [buffer] has no key 'cuont'; did you mean 'count'?"},
        {"[buffer x]\nglobal = 1", "it belongs under [step NAME]"},
        {"SOURCE = b.cl", "x.ini:3 'source' is already set at line 2"},
        {"[buffer x]\nfill = 1\nvalues = 1", "x.ini:5 'values' cannot go with 'fill' at line 4"},
        {"[step a]\n[step a]", "x.ini:4 [step a] is already at line 3"},
        {"novelty = 1\nformat = 3", "x.ini:4 this file has format 3 and needs a newer"},
        {"[params\n", "x.ini:3 this section has no closing ]"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct experiment experiment;
        struct findings findings = {0};
        assert_false(
            experiment_parse(pool_format(*state, "[experiment]\nsource = a.cl\n%s", cases[i][0]),
                             "x.ini", &experiment, &findings));
        const struct finding *first = &findings.items[0];
        assert_contains(pool_format(*state, "%s %s; %s", place_text(*state, &first->place),
                                    first->message, first->fix ? first->fix : ""),
                        cases[i][1]);
        experiment_free(&experiment);
        findings_free(&findings);
    }
}

UNIT_TESTS(POOL_TEST(an_unchanged_experiment_is_written_as_it_was_read),
           POOL_TEST(any_edits_are_read_back_and_keep_every_comment),
           POOL_TEST(a_mutated_experiment_is_refused_with_a_place_or_survives_saving),
           POOL_TEST(a_mistake_in_an_experiment_names_its_line_and_the_right_choice))
