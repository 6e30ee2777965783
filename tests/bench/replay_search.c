/* Replays the search of `sweep --tries` on known times, beside random order, and prints a row of
 * figures for each landscape. search.py runs it.
 *
 *     replay-search SEEDS EXPERIMENT.ini TIMES.csv
 *
 * The CSV has a column for each key of the experiment's [sweep], in their order, and then the time.
 */
#include "base/file.h"
#include "core/experiment/experiment_file.h"
#include "core/tuning/search.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

struct landscape {
    const char *name;
    struct axes axes;
    struct space space;
    double *times; /* beside the space's points */
    double best;
};

static void stop(const char *reason)
{
    fprintf(stderr, "replay-search: %s\n", reason);
    exit(2);
}

static void list_points(struct pool *pool, struct landscape *land,
                        const struct experiment *experiment, const struct sweep_request *request,
                        const char *source)
{
    struct expr_constant limit = {"CL_DEVICE_LOCAL_MEM_SIZE", number_integer(49152)};
    struct constraint_names names = {&land->axes, experiment, source,
                                     pool_copy(pool, &limit, 1, sizeof limit), 1};
    struct clauses keys = request_keys(pool, request, experiment);
    struct clauses constraints = request_constraints(pool, request, experiment);
    struct findings findings = {0};
    if (axes_read(pool, &keys, &land->axes, &findings) &&
        space_open(&land->space, &constraints, &names, &findings)) {
        while (space_list_more(&land->space, &findings))
            continue;
    }
    if (findings.count)
        stop(findings.items[0].message);
    land->times = pool_alloc(pool, land->space.count, sizeof *land->times);
}

static void read_measured(struct pool *pool, struct landscape *land, const char *ini,
                          const char *csv)
{
    struct experiment experiment;
    struct findings findings = {0};
    char *source;
    char *table;
    if (!experiment_load(ini, &experiment, &findings) ||
        file_read_text(pool, experiment_source(pool, &experiment), MEBIBYTE, &source) ||
        file_read_text(pool, csv, MEBIBYTE, &table))
        stop("cannot read the experiment or the times");
    list_points(pool, land, &experiment, &(struct sweep_request){0}, source);
    experiment_free(&experiment);
    struct strings lines = strings_split(pool, table, "\n");
    if (lines.count != land->space.count + 1)
        stop("the experiment has other variants than the times");
    for (size_t i = 0; i < land->space.count; i++) {
        struct strings cells = strings_split(pool, lines.items[i + 1], ",");
        for (size_t a = 0; a < land->axes.count; a++) {
            if (cells.count != land->axes.count + 1 ||
                !str_equal(cells.items[a],
                           land->axes.items[a].values.items[land->space.points[i][a]]))
                stop("the experiment has other variants than the times");
        }
        land->times[i] = strtod(cells.items[land->axes.count], NULL);
    }
}

/* From 0 to 1, and always the same for these numbers. */
static double scatter(uint64_t a, uint64_t b, uint64_t c, uint64_t d)
{
    uint64_t seed = str_hash(0, (uint64_t[]){a, b, c, d}, 4 * sizeof(uint64_t));
    return (double)space_chance(&seed, 1000000) / 1e6;
}

/* Tiles must be large for reuse, but fit a cache. A fifth of the variants fail. */
static double valley(const coordinate *p, uint64_t seed)
{
    double size = p[0] + p[1] + 0.5 * p[2] - 4 - 4 * scatter(seed, 0, 0, 0);
    double shape = p[0] - p[1] - 4 * scatter(seed, 1, 0, 0) + 2;
    if (p[2] + p[3] > 7)
        return INFINITY;
    return (1 + (size > 0 ? 0.5 * size : -0.12 * size)) * (1 + 0.03 * shape * shape) *
           (1 + 0.08 * fabs(p[3] - 3.0)) * (1 + 0.1 * abs(p[4] - p[2] % 2));
}

/* No order among the values, and each key works together with the next. */
static double rugged(const coordinate *p, uint64_t seed)
{
    double sum = 0;
    for (uint64_t a = 0; a < 6; a++)
        sum += 0.4 * scatter(seed, a, p[a], 99) + 0.3 * scatter(seed, a, p[a], p[(a + 1) % 6]);
    return exp(sum);
}

/* Two of ten keys decide, and the others count little. */
static double sparse(const coordinate *p, uint64_t seed)
{
    double sum = 1.5 * scatter(seed, 99, p[0], p[1]);
    for (uint64_t a = 2; a < 10; a++)
        sum += 0.1 * scatter(seed, a, p[a], 0);
    return exp(sum);
}

/* How many tries it took to come within each share of the best; `most` + 1 if it did not. Each
 * time that the search sees is off by up to 1.5%. */
static void replay(const struct landscape *land, uint64_t seed, size_t most, size_t tries[2])
{
    static const double shares[] = {1.05, 1.01};
    struct pool pool = {0};
    struct search *search = search_create(&pool, &land->space, seed);
    tries[0] = tries[1] = most + 1;
    for (size_t count = 1; count <= most && tries[1] > most; count++) {
        const coordinate *point = search_next(search);
        double time = land->times[space_find(&land->space, point)];
        search_learn(search, point, time * (0.985 + 0.03 * scatter(seed, count, 0, 1)));
        for (size_t i = 0; i < COUNT_OF(shares); i++) {
            if (time <= shares[i] * land->best)
                tries[i] = MIN(tries[i], count);
        }
    }
    pool_free(&pool);
}

/* The exact chance that random order does so within `tries`. */
static double chance_by_luck(const struct landscape *land, double share, size_t tries)
{
    double good = 0;
    double misses = 1;
    for (size_t i = 0; i < land->space.count; i++)
        good += land->times[i] <= share * land->best;
    for (size_t i = 0; i < tries; i++)
        misses *= fmax(1 - good / (double)(land->space.count - i), 0);
    return 1 - misses;
}

/* With `formula`, each seed also gets a landscape of its own. */
static void measure(struct landscape *land, size_t seeds,
                    double (*formula)(const coordinate *point, uint64_t seed))
{
    size_t tenth = land->space.count / 10;
    double ours[4] = {0};
    double luck[4] = {0};
    for (uint64_t seed = 0; seed < seeds; seed++) {
        size_t tries[2];
        land->best = INFINITY;
        for (size_t i = 0; i < land->space.count; i++) {
            if (formula)
                land->times[i] = 1e6 * formula(land->space.points[i], seed);
            land->best = fmin(land->best, land->times[i]);
        }
        replay(land, seed, tenth, tries);
        ours[0] += tries[0] <= tenth;
        ours[1] += tries[0] <= tenth / 4;
        ours[2] += tries[1] <= tenth;
        luck[0] += chance_by_luck(land, 1.05, tenth);
        luck[1] += chance_by_luck(land, 1.05, tenth / 4);
        luck[2] += chance_by_luck(land, 1.01, tenth);
    }
    printf("%s %zu %zu", land->name, land->space.count, seeds);
    for (size_t i = 0; i < 3; i++)
        printf(" %.3f %.3f", ours[i] / (double)seeds, luck[i] / (double)seeds);
    printf("\n");
    fflush(stdout);
    space_free(&land->space);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name, *line;
        double (*formula)(const coordinate *point, uint64_t seed);
    } made_up[] = {{"valley", "a=0..6; b=0..6; c=0..4; d=0..5; e=0,1; where a + b < 9", valley},
                   {"rugged", "a=0..3; b=0..3; c=0..2; d=0..2; e=0..2; f=0..2", rugged},
                   {"sparse",
                    "a=0..2; b=0,1; c=0,1; d=0,1; e=0,1; f=0,1; g=0,1; h=0,1; j=0,1; k=0,1",
                    sparse}};
    struct pool pool = {0};
    struct findings findings = {0};
    if (argc != 4)
        stop("it takes SEEDS EXPERIMENT.ini TIMES.csv");
    size_t seeds = strtoul(argv[1], NULL, 10);
    struct landscape land = {.name = "measured"};
    read_measured(&pool, &land, argv[2], argv[3]);
    measure(&land, seeds, NULL);
    for (size_t i = 0; i < COUNT_OF(made_up); i++) {
        struct sweep_request request;
        land = (struct landscape){.name = made_up[i].name};
        request_read_line(&pool, made_up[i].line, &request, &findings);
        list_points(&pool, &land, &(struct experiment){0}, &request, "");
        measure(&land, (seeds + 2) / 3, made_up[i].formula);
    }
    pool_free(&pool);
    return 0;
}
