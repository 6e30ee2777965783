#include "core/profile/advice.h"

#include "core/clc/lexer.h"
#include "core/profile/figures.h"

#include <stdlib.h>
#include <string.h>

/* Rough costs for one warp, where a simple operation is 1. They only put lines in order, and tell
 * which are too small to mention. */
enum { SECTOR_COST = 8, PASS_COST = 4, DOUBLE_COST = 16, BARRIER_COST = 8 };
#define LEAST_SHARE 0.03
#define LEAST_EXCESS 1.5 /* times the fewest possible */
enum { MUCH_REUSE = 8, MANY_LOCAL_READS = 32, MOST_LITERALS = 4 };

struct adviser {
    struct pool pool;
    struct gpu_model gpu;
    const struct profile_step *step;
    double items, cost; /* of the whole step */
    struct findings found;
    struct ranked {
        size_t finding;
        enum severity severity;
        double waste;
    } * ranks;
    size_t count;
};

static double operations_cost(const struct profile_counts *counts, struct gpu_model gpu)
{
    double active = figure_value(FIGURE_ACTIVE, counts, gpu);
    return (figure_value(FIGURE_OPERATIONS, counts, gpu) +
            (DOUBLE_COST - 1) * figure_value(FIGURE_DOUBLE_OPERATIONS, counts, gpu)) /
           (gpu.warp_size * (active > 0 ? active : 1));
}

static double line_cost(const struct profile_counts *counts, struct gpu_model gpu)
{
    return operations_cost(counts, gpu) + SECTOR_COST * figure_value(FIGURE_SECTORS, counts, gpu) +
           PASS_COST * figure_value(FIGURE_PASSES, counts, gpu) +
           (counts->barriers ? BARRIER_COST * (double)counts->warp_executions : 0);
}

static bool matters(const struct adviser *adviser, double waste)
{
    return waste > 0 && waste >= LEAST_SHARE * adviser->cost;
}

static struct place place_of(const struct profile_line *line, unsigned column)
{
    return (struct place){*line->file ? line->file : NULL, line->line, column};
}

/* For the finding that was just added. A note counts less than any warning. */
static void rank(struct adviser *adviser, struct profile_line *line, double waste)
{
    enum severity severity = findings_last(&adviser->found)->severity;
    size_t finding = adviser->count;
    *POOL_APPEND(&adviser->pool, adviser->ranks, adviser->count) =
        (struct ranked){finding, severity, waste};
    if (line)
        line->waste += severity == SEVERITY_NOTE ? waste * LEAST_SHARE / 2 : waste;
}

static struct label per_request(uint64_t count, const struct profile_access *access)
{
    double mean = (double)count / (double)MAX(access->traffic.requests, 1);
    struct label text = label_format("%.1f", mean);
    return str_ends(text.text, ".0") ? label_format("%.0f", mean) : text;
}

/* The distance between neighbouring work-items, if most have the same; else 0. */
static int64_t usual_distance(const struct request *request)
{
    for (size_t i = 1; i < request->count; i++) {
        int64_t distance = request->parts[i].offset - request->parts[i - 1].offset;
        size_t same = 0;
        for (size_t k = 1; k < request->count; k++)
            same += request->parts[k].offset - request->parts[k - 1].offset == distance;
        if (2 * same >= request->count)
            return llabs(distance);
    }
    return 0;
}

static const char *distance_text(struct pool *pool, const struct profile_access *access)
{
    uint64_t distance = (uint64_t)usual_distance(&access->worst);
    if (distance <= access->worst.width)
        return "";
    bool in_cells = distance % access->cell_size == 0 && distance > access->cell_size;
    return pool_format(pool, "; neighbouring work-items are %s %s apart",
                       units_count(in_cells ? distance / access->cell_size : distance).text,
                       in_cells ? "elements" : "bytes");
}

static void advise_on_split(struct adviser *adviser, struct place place,
                            const struct profile_access *access)
{
    bool is_vector_call = *access->function;
    findings_add(
        &adviser->found, "performance-split-access", SEVERITY_WARNING, place,
        "%s is split into %u requests of %u bytes for each work-item, and each needs %s %s "
        "where %s would be enough",
        profile_access_name(&adviser->pool, access), access->pieces, access->worst.width,
        per_request(access->traffic.used, access).text,
        access->worst.is_local ? "passes" : "sectors",
        per_request(access->traffic.fewest, access).text);
    if (is_vector_call && access->worst.width < WIDEST_REQUEST)
        findings_fix(&adviser->found,
                     "%s cannot know that the address is aligned; if it is, use a pointer to a "
                     "vector type, such as float4",
                     access->function);
    else
        findings_suggest(&adviser->found,
                         access->is_of_structs
                             ? "keep each member of the struct in an array of its own"
                             : "use vectors of at most 16 bytes, such as float4");
}

static void advise_on_sectors(struct adviser *adviser, struct place place,
                              const struct profile_access *access)
{
    const struct shape *group = &adviser->step->range.local;
    int64_t distance = usual_distance(&access->worst);
    findings_add(
        &adviser->found, "performance-uncoalesced", SEVERITY_WARNING, place,
        "%s is not coalesced: a request touches %s sectors, where %s would be enough%s",
        profile_access_name(&adviser->pool, access), per_request(access->traffic.used, access).text,
        per_request(access->traffic.fewest, access).text, distance_text(&adviser->pool, access));
    if (access->is_of_structs && distance == (int64_t)access->cell_size)
        findings_fix(&adviser->found, "keep each member of the struct in an array of its own");
    else if (group->rank > 1 && group->extent[0] < adviser->gpu.warp_size &&
             (distance == access->worst.width ||
              group->extent[0] * access->worst.width < SECTOR_BYTES))
        findings_fix(&adviser->found,
                     "make the work-groups %u wide: their rows have only %zu work-item%s",
                     adviser->gpu.warp_size, group->extent[0], plural(group->extent[0]));
    else if (group->rank > 1 && distance > WIDEST_REQUEST)
        findings_fix(&adviser->found,
                     "let get_global_id(0) run along a row of '%s': swap the two ids, or pass the "
                     "data through a tile in local memory",
                     access->memory);
    else
        findings_fix(&adviser->found,
                     "let neighbouring work-items use neighbouring elements of '%s'",
                     access->memory);
}

static void advise_on_banks(struct adviser *adviser, struct place place,
                            const struct profile_access *access)
{
    findings_add(
        &adviser->found, "performance-bank-conflicts", SEVERITY_WARNING, place,
        "%s has bank conflicts: a request needs %s passes, where %s would be enough%s",
        profile_access_name(&adviser->pool, access), per_request(access->traffic.used, access).text,
        per_request(access->traffic.fewest, access).text, distance_text(&adviser->pool, access));
    uint64_t distance = (uint64_t)usual_distance(&access->worst);
    size_t row = adviser->step->range.local.extent[0];
    if (distance >= (uint64_t)8 * access->worst.width && distance / access->worst.width % 2 == 0)
        findings_fix(&adviser->found,
                     "make each row of '%s' one element longer, so that a column lies in different "
                     "banks",
                     access->memory);
    else if (adviser->step->range.local.rank > 1 && row < adviser->gpu.warp_size)
        findings_fix(&adviser->found,
                     "a warp covers several rows of the group, and they meet in some banks; make "
                     "the work-group and the tile %u wide",
                     adviser->gpu.warp_size);
    else
        findings_fix(&adviser->found,
                     "let neighbouring work-items use neighbouring elements of '%s'",
                     access->memory);
}

static void advise_on_atomics(struct adviser *adviser, struct place place,
                              const struct profile_access *access)
{
    findings_add(&adviser->found, "performance-atomic-same-address", SEVERITY_WARNING, place,
                 "in %s, work-items wait for each other: in each request, %s of them have an "
                 "address that another has too",
                 profile_access_name(&adviser->pool, access),
                 per_request(access->traffic.collisions, access).text);
    findings_suggest(&adviser->found,
                     access->worst.is_local
                         ? "let each work-item first combine several values in a private variable"
                         : "combine each work-group's values in local memory first, and let one "
                           "work-item do the atomic");
}

static void advise_on_waste(struct adviser *adviser, struct profile_line *line,
                            const struct profile_access *access)
{
    const struct traffic *traffic = &access->traffic;
    bool is_local = access->worst.is_local, is_atomic = access->worst.kind == ACCESS_ATOMIC;
    double excess = (double)(traffic->used - traffic->fewest);
    double waste = excess * (is_local ? PASS_COST : SECTOR_COST);
    /* Any warp that covers two rows, or starts inside a sector, has one sector too many. */
    double usual_excess = is_local ? 0 : (double)traffic->requests * adviser->gpu.warp_size / 32;
    if (!matters(adviser, waste) || excess <= usual_excess ||
        (double)traffic->used < LEAST_EXCESS * (double)traffic->fewest)
        return;
    struct place place = place_of(line, access->column);
    if (is_atomic && traffic->collisions >= traffic->requests)
        advise_on_atomics(adviser, place, access);
    else if (access->pieces > 1 &&
             usual_distance(&access->worst) == (int64_t)access->pieces * access->worst.width)
        advise_on_split(adviser, place, access);
    else
        (is_local ? advise_on_banks : advise_on_sectors)(adviser, place, access);
    rank(adviser, line, waste);
}

static void advise_on_reuse(struct adviser *adviser, struct profile_line *line)
{
    struct strings names = {0};
    double reads = 0, first_reads = 0, waste = 0;
    for (size_t i = 0; i < line->access_count; i++) {
        const struct profile_access *access = &line->accesses[i];
        if (access->reads < MUCH_REUSE * MAX(access->first_reads, adviser->step->items_simulated))
            continue;
        strings_add_once(&adviser->pool, &names,
                         pool_format(&adviser->pool, "'%s'", access->memory));
        reads += (double)access->reads;
        first_reads += (double)access->first_reads;
        waste += SECTOR_COST * (double)access->traffic.fewest;
    }
    if (!matters(adviser, waste))
        return;
    findings_add(&adviser->found, "performance-repeated-reads", SEVERITY_NOTE, place_of(line, 0),
                 "a work-group reads the same elements of %s from global memory %.0f times",
                 strings_join(&adviser->pool, &names, " and "), reads / MAX(first_reads, 1));
    findings_fix(&adviser->found, "copy them once to a tile in local memory, and read them there");
    rank(adviser, line, waste);
}

static void advise_on_local_reads(struct adviser *adviser, struct profile_line *line)
{
    const struct profile_counts *counts = &line->counts, *totals = &adviser->step->totals;
    uint64_t products = 0;
    for (enum number_class type = CLASS_HALF; type < CLASS_COUNT; type++)
        products += totals->operations[type][OPERATION_MULTIPLY_ADD] +
                    totals->operations[type][OPERATION_MULTIPLY];
    double waste = PASS_COST * (double)counts->local[ACCESS_LOAD].fewest / 2;
    if (!products || counts->local_reads < products || !matters(adviser, waste) ||
        (double)counts->local_reads < MANY_LOCAL_READS * adviser->items)
        return;
    findings_add(&adviser->found, "performance-local-reads", SEVERITY_NOTE, place_of(line, 0),
                 "there are %.2g reads of local memory for each multiplication, so the arithmetic "
                 "waits for them",
                 (double)counts->local_reads / (double)products);
    findings_fix(&adviser->found,
                 "let each work-item compute several results, so that it uses each "
                 "value several times from a private variable");
    rank(adviser, line, waste);
}

static struct strings double_literals(struct pool *pool, const char *text)
{
    struct strings literals = {0};
    while (*text && literals.count < MOST_LITERALS) {
        enum lexeme kind;
        size_t length = lexer_next(text, &kind);
        const char *word = pool_slice(pool, text, length);
        bool is_hex = str_starts(word, "0x") || str_starts(word, "0X");
        if (kind == LEXEME_NUMBER && strpbrk(word, is_hex ? "pP" : ".eE") &&
            !strchr("fFhHlL", word[length - 1]))
            strings_add_once(pool, &literals, word);
        text += length;
    }
    return literals;
}

/* A line that turns floats into doubles and back again did not mean to use doubles. */
static void advise_on_doubles(struct adviser *adviser, struct profile_line *line)
{
    if (!line->widens_floats || !line->narrows_doubles)
        return;
    struct strings literals = double_literals(&adviser->pool, line->text);
    bool is_one = literals.count == 1;
    if (literals.count) {
        findings_add(&adviser->found, "performance-double-literal", SEVERITY_WARNING,
                     place_of(line, 0),
                     "this line computes in doubles, because %s %s no f; most GPUs are many times "
                     "slower with doubles",
                     strings_join(&adviser->pool, &literals, ", "), is_one ? "has" : "have");
        findings_fix(&adviser->found, "write %sf", strings_join(&adviser->pool, &literals, "f, "));
    } else {
        findings_add(&adviser->found, "performance-double-conversion", SEVERITY_NOTE,
                     place_of(line, 0),
                     "this line converts to doubles and back; most GPUs are many times slower with "
                     "doubles");
        findings_fix(&adviser->found,
                     "if floats are precise enough, look for a double variable, or "
                     "for a macro without an f, such as M_PI in place of M_PI_F");
    }
    rank(adviser, line, operations_cost(&line->counts, adviser->gpu));
}

static double idle_waste(const struct profile_line *line)
{
    const struct profile_counts *counts = &line->counts;
    double warps = (double)counts->warp_executions, fewest = (double)counts->fewest_warp_executions;
    return warps > 0 && warps >= LEAST_EXCESS * fewest ? line->cost * (warps - fewest) / warps : 0;
}

/* All lines of one branch have the same cause, so only the worst is named. */
static void advise_on_branches(struct adviser *adviser, struct profile_step *step)
{
    struct profile_line *worst = NULL;
    double waste = 0;
    for (size_t i = 0; i < step->line_count; i++) {
        waste += idle_waste(&step->lines[i]);
        worst = !worst || idle_waste(&step->lines[i]) > idle_waste(worst) ? &step->lines[i] : worst;
    }
    if (!worst || !matters(adviser, waste))
        return;
    const struct profile_counts *counts = &worst->counts;
    findings_add(&adviser->found, "performance-divergent-warps", SEVERITY_WARNING,
                 place_of(worst, 0),
                 "only %.0f%% of a warp's work-items are active here, and the others wait; %.2g "
                 "times fewer warps could do the same work",
                 100 * figure_value(FIGURE_ACTIVE, counts, adviser->gpu),
                 (double)counts->warp_executions / (double)MAX(counts->fewest_warp_executions, 1));
    findings_fix(&adviser->found, "let neighbouring work-items take the same branch, and run the "
                                  "same number of rounds in a loop");
    rank(adviser, worst, waste);
}

static void advise_on_barrier(struct adviser *adviser, struct profile_step *step)
{
    struct profile_line *first = NULL;
    for (size_t i = 0; i < step->line_count && !first; i++)
        first = step->lines[i].counts.barriers ? &step->lines[i] : NULL;
    if (!first || step->peaks.global_reads > 2 || step->groups == 1 ||
        step->totals.global[ACCESS_LOAD].requests == 0 ||
        (double)step->totals.global_reads > 1.25 * adviser->items)
        return;
    findings_add(&adviser->found, "performance-one-read-before-barrier", SEVERITY_NOTE,
                 place_of(first, 0),
                 "each work-item reads only one element of global memory, and then waits here; so "
                 "few reads are under way at the same time");
    findings_fix(&adviser->found,
                 "let each work-item read several elements before the barrier, with fewer groups");
    rank(adviser, first, first->cost);
}

static void advise_on_group_size(struct adviser *adviser)
{
    const struct profile_step *step = adviser->step;
    size_t size = shape_count(&step->range.local), warp = adviser->gpu.warp_size;
    double used = (double)size / (double)size_round_up(size, warp);
    if (step->groups == 1 || used > 0.75)
        return;
    findings_add(&adviser->found, "performance-partial-warps", SEVERITY_NOTE, NOWHERE,
                 "work-groups of %s fill only %.0f%% of their warps",
                 shape_text(&step->range.local).text, 100 * used);
    findings_fix(&adviser->found, "choose a local size that is a multiple of %zu", warp);
    rank(adviser, NULL, adviser->cost * (1 - used));
}

static int compare_ranks(const void *first, const void *second)
{
    const struct ranked *a = first, *b = second;
    if (a->severity != b->severity)
        return a->severity < b->severity ? -1 : 1;
    if (a->waste != b->waste)
        return a->waste > b->waste ? -1 : 1;
    return (a->finding > b->finding) - (a->finding < b->finding);
}

static int compare_lines(const void *first, const void *second)
{
    const struct profile_line *a = first, *b = second;
    if (a->waste != b->waste)
        return a->waste > b->waste ? -1 : 1;
    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    return a->line != b->line ? (a->line > b->line) - (a->line < b->line)
                              : strcmp(a->file, b->file);
}

/* As for each member in `p[i].x + p[i].y`. */
static bool is_repeated(const struct findings *given, const struct finding *advice)
{
    for (size_t i = 0; i < given->count; i++) {
        const struct finding *other = &given->items[i];
        if (other->place.line == advice->place.line &&
            str_equal(other->place.file, advice->place.file) &&
            str_equal(other->message, advice->message))
            return true;
    }
    return false;
}

void profile_advise(const struct profile *profile, struct profile_step *step)
{
    struct adviser adviser = {.gpu = profile->gpu, step, (double)shape_count(&step->range.global)};
    for (size_t i = 0; i < step->line_count; i++)
        adviser.cost += step->lines[i].cost = line_cost(&step->lines[i].counts, profile->gpu);
    for (size_t i = 0; i < step->line_count; i++) {
        struct profile_line *line = &step->lines[i];
        for (size_t a = 0; a < line->access_count; a++)
            advise_on_waste(&adviser, line, &line->accesses[a]);
        advise_on_doubles(&adviser, line);
        advise_on_reuse(&adviser, line);
        advise_on_local_reads(&adviser, line);
    }
    advise_on_branches(&adviser, step);
    if (!step->is_cut_short)
        advise_on_barrier(&adviser, step);
    advise_on_group_size(&adviser);
    if (adviser.count)
        qsort(adviser.ranks, adviser.count, sizeof *adviser.ranks, compare_ranks);
    for (size_t i = 0; i < adviser.count; i++) {
        const struct finding *advice = &adviser.found.items[adviser.ranks[i].finding];
        if (!is_repeated(&step->advice, advice))
            findings_copy_one(&step->advice, advice);
    }
    if (step->line_count)
        qsort(step->lines, step->line_count, sizeof *step->lines, compare_lines);
    findings_free(&adviser.found);
    pool_free(&adviser.pool);
}
