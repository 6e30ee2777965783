#include "unit.h"

#include "core/experiment/experiment_file.h"
#include "core/tuning/effects.h"
#include "core/tuning/search.h"

#include <math.h>

#define SOURCE                                                                                     \
    "#define AREA (X * \\\n Y) // of a tile\n#define LOOP LOOP + 1\n"                              \
    "#if X\n#define W 1\n#else\n#define W 2\n#endif\n"
#define EXPERIMENT                                                                                 \
    "[experiment]\nsource = k.cl\n[params]\nn = 12\nhalf = X / 2\n[defines]\nX = 99\n"

struct scene {
    struct axes axes;
    struct space space;
    struct findings findings;
};

static void scene_open(struct pool *pool, struct scene *scene, const char *section,
                       const char *line)
{
    static const struct expr_constant guessed[] = {{"width", {NUMBER_INTEGER, .integer = 3}}};
    struct sweep_request request;
    struct experiment experiment;
    *scene = (struct scene){0};
    assert_true(experiment_parse(pool_format(pool, EXPERIMENT "%s", section), "e.ini", &experiment,
                                 &scene->findings));
    if (request_read_line(pool, line, &request, &scene->findings)) {
        struct clauses keys = request_keys(pool, &request, &experiment);
        struct clauses constraints = request_constraints(pool, &request, &experiment);
        struct constraint_names names = {&scene->axes, &experiment, SOURCE, guessed, 1};
        bool goes_on = axes_read(pool, &keys, &scene->axes, &scene->findings) &&
                       scene->axes.count &&
                       space_open(&scene->space, &constraints, &names, &scene->findings);
        while (goes_on)
            goes_on = space_list_more(&scene->space, &scene->findings);
    }
    experiment_free(&experiment);
}

static void scene_close(struct scene *scene)
{
    space_free(&scene->space);
    findings_free(&scene->findings);
}

/* The variants' names, or else the first finding. */
static const char *listed(struct pool *pool, const char *section, const char *line)
{
    struct scene scene;
    struct strings names = {0};
    scene_open(pool, &scene, section, line);
    for (size_t i = 0; i < scene.space.count; i++)
        strings_add(pool, &names, point_name(pool, &scene.axes, scene.space.points[i]));
    const struct finding *error = findings_first_error(&scene.findings);
    const char *text = error ? pool_format(pool, "%s %s %s (%s)", place_text(pool, &error->place),
                                           error->id, error->message, error->fix ? error->fix : "")
                             : strings_join(pool, &names, ", ");
    scene_close(&scene);
    return text;
}

static void lists_ranges_and_constraints_give_these_variants(void **state)
{
    static const char *const cases[][2] = {
        {"X=-1..1", "X=-1, X=0, X=1"},
        {"X = 16 .. 50 : 16", "X=16, X=32, X=48"},
        {"X=0,1..5:x2,4,3..9:*3", "X=0, X=1, X=2, X=4, X=3, X=9"},
        {"X=9223372036854775806..9223372036854775807:x2", "X=9223372036854775806"},
        {"a.file=../a.npy,1..2.npy; a.text=1..2", "a.file=../a.npy a.text=1..2, a.file=1..2.npy "
                                                  "a.text=1..2"},
        {"budget = 1,2", "budget=1, budget=2"},
        {"X=1..3; Y=1..3; where AREA == 3", "X=1 Y=3, X=3 Y=1"},
        {"X=1..9; where half == width; where n % X == 0", "X=6"},
        {"X=0..2; where X > 0 && n / X > 6", "X=1"},
        {"X=0.5,2; where 1 / X > 1", "X=0.5"},
        {"X=n/2,n/4; where X < 4", "X=n/4"},
        {"defines.T=1,2; where T > 1", "defines.T=2"},
        {"i=1,2; where i > 1", "i=2"},
        {"local=auto,4x2,2x4,8; where local == 8 && local.y < 4", "local=4x2, local=8"},
        {"k.local=2x4,4x2; where k.local.x > 2", "k.local=4x2"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(listed(*state, "", cases[i][0]), cases[i][1]);
}

static void each_mistake_is_named(void **state)
{
    static const char *const cases[][2] = {
        {"X=4..1", "ends before it starts"},
        {"X=1..4:0", "step must be"},
        {"X=0..4:x2", "must start at 1"},
        {"X=0.5..4", "only whole numbers"},
        {"X=1...4", "only whole numbers"},
        {"X=1..n", "only whole numbers"},
        {"X=1..1000000000000", "more than 2000 values"},
        {"X=1; X=2", "input-sweep-repeated-key"},
        {"X=1; budget soon", "input-bad-budget"},
        {"X=1; budget nan", "input-bad-budget"},
        {"X=1; tries 0.5", "input-bad-tries"},
        {"TILE=1; where TIEL > 1", "did you mean 'TILE'"},
        {"X=1; where row > 1", "no parameter 'row'"},
        {"X=1; where W > 1", "more than one place"},
        {"X=1; where LOOP", "depends on itself"},
        {"T=float,int; where T", "T=float is not a number"},
        {"X=1; Y=X+1; where Y", "depends on a swept key"},
        {"X=1,0; where n / X", "division by zero, with X=0"},
        {"X=1..3; Y=1..3; where X > 1; where Y > X + 1", "after the constraint Y > X + 1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(listed(*state, "", cases[i][0]), cases[i][1]);
}

static void the_section_gives_keys_unless_the_request_does_and_always_its_constraints(void **state)
{
    const char *section = "[sweep]\nover = X=1,2; Y=3\nOver.k.local = 4\nwhere.odd = X % 2\n";
    assert_string_equal(listed(*state, section, ""), "X=1 Y=3 k.local=4");
    assert_string_equal(listed(*state, section, "X=1..5; where X > 1"), "X=3, X=5");
    assert_contains(listed(*state, "[sweep]\nover = X=1\nwhere = X >\n", ""), "e.ini:10 ");
}

static void the_variants_are_those_that_a_plain_loop_finds(void **state)
{
    struct chance chance = {1};
    for (int round = 0; round < 100; round++) {
        int last = 1 + (int)chance_below(&chance, 30);
        int step = 1 + (int)chance_below(&chance, 4);
        int most = 1 + (int)chance_below(&chance, 60);
        struct strings wanted = {0};
        for (int x = 1; x <= last; x += step) {
            for (int y = 1; y <= last; y *= step + 1) {
                if (x * y <= most && x % 3 != 2)
                    strings_add(*state, &wanted, pool_format(*state, "X=%d Y=%d", x, y));
            }
        }
        assert_string_equal(
            listed(*state, "",
                   pool_format(*state, "X=1..%d:%d; Y=1..%d:x%d; where AREA<=%d; where X%%3!=2",
                               last, step, last, step + 1, most)),
            strings_join(*state, &wanted, ", "));
    }
}

static void any_line_gives_variants_or_a_finding(void **state)
{
    struct chance chance = {2};
    for (int round = 0; round < 1500; round++) {
        struct scene scene;
        scene_open(
            *state, &scene, "",
            chance_mutate_text(&chance, *state,
                               "X=1..8:x2,3; Y=0..4:2; local=2x2,auto; where AREA+local.x<=n; "
                               "tries 3; budget 1.5"));
        assert_true(scene.findings.count || scene.space.count || !scene.axes.count);
        for (size_t i = 0; i < scene.space.count && !scene.findings.count; i++) {
            assert_true(space_allows(&scene.space, scene.space.points[i]));
            assert_int_equal(space_find(&scene.space, scene.space.points[i]), i);
        }
        scene_close(&scene);
    }
}

static double bowl(const coordinate *point, size_t axis_count, double lowest)
{
    double time = 1000;
    for (size_t a = 0; a < axis_count; a++)
        time += pow(point[a] - lowest, 2);
    return time;
}

static void a_search_tries_each_variant_once_even_where_most_fail(void **state)
{
    struct scene scene;
    scene_open(*state, &scene, "", "X=0..5; Y=0..5; where X != Y");
    struct search *search = search_create(*state, &scene.space, 1);
    size_t count = 0;
    for (const coordinate *point; (point = search_next(search)); count++) {
        assert_true(point[0] != point[1] && !search_has_tried(search, point));
        search_learn(search, point, point[0] == 2 ? bowl(point, 2, 1) : INFINITY);
    }
    assert_int_equal(count, 30);
    scene_close(&scene);
}

/* One variant in 700 is that near the lowest, so 40 by chance would rarely hold one. */
static void a_search_finds_the_valley_of_a_space_that_is_too_large_to_list(void **state)
{
    struct scene scene;
    scene_open(*state, &scene, "", "a=0..99; b=0..99; c=0..99; where a + b <= 150");
    assert_false(scene.space.is_whole);
    assert_int_equal(scene.space.count, SPACE_MOST_POINTS);
    for (uint64_t seed = 0; seed < 2; seed++) {
        struct search *search = search_create(*state, &scene.space, seed);
        double best = INFINITY;
        for (int count = 0; count < 40; count++) {
            const coordinate *point = search_next(search);
            assert_true(point[0] + point[1] <= 150);
            search_learn(search, point, bowl(point, 3, 70));
            best = fmin(best, bowl(point, 3, 70));
        }
        assert_true(best <= 1000 + 7 * 7);
    }
    scene_close(&scene);
}

static void a_key_gets_no_credit_for_one_that_mostly_changes_with_it(void **state)
{
    struct scene scene;
    struct trial trials[16];
    scene_open(*state, &scene, "", "X=0..3; Y=0..3; Z=1; where abs(X - Y) < 2");
    for (size_t i = 0; i < scene.space.count; i++)
        trials[i] = (struct trial){scene.space.points[i], 1e6 * pow(2, scene.space.points[i][1])};
    struct effects effects = effects_measure(*state, &scene.axes, trials, scene.space.count);
    assert_int_equal(effects.count, 2);
    assert_int_equal(effects.items[0].axis, 1);
    assert_true(effects.items[0].best == 0 && effects.items[0].worst == 3);
    assert_true(fabs(effects.items[0].ratio - 8) < 0.2 && effects.items[1].ratio < 1.03);
    assert_true(effects.items[0].is_clear && !effects.items[1].is_clear);
    for (size_t i = 0; i < scene.space.count; i++)
        trials[i].time = trials[i].point[0] == trials[i].point[1] ? 2e6 : 1e6;
    assert_false(effects_measure(*state, &scene.axes, trials, scene.space.count).items[0].is_clear);
    assert_int_equal(effects_measure(*state, &scene.axes, trials, 3).count, 0);
    scene_close(&scene);
}

UNIT_TESTS(POOL_TEST(lists_ranges_and_constraints_give_these_variants),
           POOL_TEST(each_mistake_is_named),
           POOL_TEST(the_section_gives_keys_unless_the_request_does_and_always_its_constraints),
           POOL_TEST(the_variants_are_those_that_a_plain_loop_finds),
           POOL_TEST(any_line_gives_variants_or_a_finding),
           POOL_TEST(a_search_tries_each_variant_once_even_where_most_fail),
           POOL_TEST(a_search_finds_the_valley_of_a_space_that_is_too_large_to_list),
           POOL_TEST(a_key_gets_no_credit_for_one_that_mostly_changes_with_it))
