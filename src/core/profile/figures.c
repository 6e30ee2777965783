#include "core/profile/figures.h"

#include "base/strbuf.h"

#include <math.h>

const struct figure_info figure_table[FIGURE_COUNT] = {
    [FIGURE_EXECUTIONS] = {"runs", NULL},
    [FIGURE_ACTIVE] = {"active", "work-items active"},
    [FIGURE_OPERATIONS] = {"ops", NULL},
    [FIGURE_INTEGER_OPERATIONS] = {"int", "integer operations"},
    [FIGURE_HALF_OPERATIONS] = {"half", "half operations"},
    [FIGURE_FLOAT_OPERATIONS] = {"float", "float operations"},
    [FIGURE_DOUBLE_OPERATIONS] = {"double", "double operations"},
    [FIGURE_GLOBAL_REQUESTS] = {"global", "global requests"},
    [FIGURE_SECTORS] = {"sectors", "sectors"},
    [FIGURE_FEWEST_SECTORS] = {"fewest", "fewest sectors"},
    [FIGURE_SECTOR_RATIO] = {"×fewest", NULL},
    [FIGURE_LOCAL_REQUESTS] = {"local", "local requests"},
    [FIGURE_PASSES] = {"passes", "local passes"},
    [FIGURE_BANK_CONFLICTS] = {"conflicts", "bank conflicts"},
    [FIGURE_ATOMIC_REQUESTS] = {"atomics", "atomic requests"},
    [FIGURE_BARRIERS] = {"barriers", "barriers"}};

const char *const number_class_names[CLASS_COUNT] = {"integer", "half", "float", "double"};
const char *const access_kind_names[ACCESS_KIND_COUNT] = {"load", "store", "atomic"};
const char *const operation_names[OPERATION_COUNT] = {
    [OPERATION_ADD] = "add",          [OPERATION_MULTIPLY] = "multiply",
    [OPERATION_MULTIPLY_ADD] = "fma", [OPERATION_DIVIDE] = "divide",
    [OPERATION_BITS] = "bitwise",     [OPERATION_COMPARE] = "compare",
    [OPERATION_CONVERT] = "convert",  [OPERATION_BUILTIN] = "builtin"};

static double ratio(uint64_t a, uint64_t b)
{
    return b ? (double)a / (double)b : 0;
}

double figure_value(enum figure figure, const struct profile_counts *counts, struct gpu_model gpu)
{
    struct traffic global = traffic_sum(counts->global), local = traffic_sum(counts->local);
    uint64_t whole[FIGURE_COUNT] = {[FIGURE_EXECUTIONS] = counts->executions,
                                    [FIGURE_GLOBAL_REQUESTS] = global.requests,
                                    [FIGURE_SECTORS] = global.used,
                                    [FIGURE_FEWEST_SECTORS] = global.fewest,
                                    [FIGURE_LOCAL_REQUESTS] = local.requests,
                                    [FIGURE_PASSES] = local.used,
                                    [FIGURE_BANK_CONFLICTS] = local.used - local.fewest,
                                    [FIGURE_ATOMIC_REQUESTS] =
                                        counts->global[ACCESS_ATOMIC].requests +
                                        counts->local[ACCESS_ATOMIC].requests,
                                    [FIGURE_BARRIERS] = counts->barriers};
    for (enum number_class type = 0; type < CLASS_COUNT; type++) {
        whole[FIGURE_INTEGER_OPERATIONS + type] = counts_operations(counts, type);
        whole[FIGURE_OPERATIONS] += counts_operations(counts, type);
    }
    if (figure == FIGURE_ACTIVE)
        return fmin(ratio(counts->executions, counts->warp_executions) / gpu.warp_size, 1);
    return figure == FIGURE_SECTOR_RATIO ? ratio(global.used, global.fewest)
                                         : (double)whole[figure];
}

bool figure_is_among_totals(enum figure figure, const struct profile *profile)
{
    enum figure needed = figure == FIGURE_BANK_CONFLICTS ? FIGURE_LOCAL_REQUESTS : figure;
    bool is_used = false;
    for (size_t i = 0; i < profile->step_count; i++)
        is_used |= figure_value(needed, &profile->steps[i].totals, profile->gpu) > 0;
    return is_used && figure_table[figure].name;
}

static struct label short_count(double value)
{
    const char *unit = " kMGTPE";
    if (value < 10000)
        return label_format("%.0f", value);
    for (; value >= 999.5 && unit[1]; unit++)
        value /= 1000;
    return label_format("%.*f%c", value < 99.95, value, *unit);
}

static struct label times_text(double factor)
{
    return label_format("%.*f×", factor < 9.95, factor);
}

struct label figure_text(enum figure figure, double value, bool is_short)
{
    if (is_short && value == 0)
        return label_format("%s", "");
    if (figure == FIGURE_ACTIVE)
        return label_format("%.0f%%", value * 100);
    if (figure == FIGURE_SECTOR_RATIO)
        return times_text(value);
    return is_short ? short_count(value) : units_count((uint64_t)value);
}

struct label figure_change_text(enum figure figure, double value, double before)
{
    double factor = fmax(value, before) / fmax(fmin(value, before), 1e-9);
    const char *direction = value > before ? "more" : "fewer";
    if (str_equal(figure_text(figure, value, false).text, figure_text(figure, before, false).text))
        return label_format("%s", "");
    if (value == 0 || before == 0)
        return label_format("%s", value == 0 ? "none left" : "new");
    if (factor >= 1.5)
        return label_format("%s %s", times_text(factor).text, direction);
    double percent = fabs(value - before) / before * 100;
    return percent < 1 ? label_format("<1%% %s", direction)
                       : label_format("%.0f%% %s", percent, direction);
}

static const char *groups_text(struct pool *pool, const struct profile_step *step)
{
    struct label groups = units_count(step->groups);
    struct label size = label_format("%s%s", shape_text(&step->range.local).text,
                                     step->assumes_local ? " (assumed)" : "");
    if (step->is_cut_short)
        return pool_format(pool, "Simulated counts of only the start of 1 of %s group%s of %s",
                           groups.text, plural(step->groups), size.text);
    if (!profile_step_is_sampled(step))
        return pool_format(pool, "Simulated counts of %s%s group%s of %s",
                           step->groups > 1 ? "all " : "", groups.text, plural(step->groups),
                           size.text);
    bool is_part =
        step->groups_simulated == 1 && step->items_simulated < shape_count(&step->range.local);
    return pool_format(pool, "Simulated counts, from a sample of %s%s of %s group%s of %s",
                       is_part ? "part of " : "", units_count(step->groups_simulated).text,
                       groups.text, plural(step->groups), size.text);
}

const char *profile_basis_text(struct pool *pool, const struct profile_step *step)
{
    const char *text = groups_text(pool, step);
    return step->launch ? pool_format(pool, "Launch %s. %s", units_count(step->launch).text, text)
                        : text;
}

const char *profile_operations_text(struct pool *pool, const struct profile_counts *counts)
{
    struct strbuf text = {0};
    for (enum number_class type = CLASS_COUNT; type-- > 0;) {
        for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
            if (counts->operations[type][operation])
                strbuf_format(&text, "%s%s %s %s", text.length ? ", " : "",
                              short_count((double)counts->operations[type][operation]).text,
                              number_class_names[type], operation_names[operation]);
        }
    }
    return strbuf_finish(&text, pool);
}

const char *profile_access_name(struct pool *pool, const struct profile_access *access)
{
    const char *memory = *access->memory          ? pool_format(pool, "'%s'", access->memory)
                         : access->worst.is_local ? "local memory"
                                                  : "global memory";
    if (access->worst.kind == ACCESS_ATOMIC)
        return pool_format(pool, "the %s on %s", *access->function ? access->function : "atomic",
                           memory);
    return pool_format(
        pool, access->worst.kind == ACCESS_LOAD ? "the read of %s" : "the write to %s", memory);
}

const char *profile_access_text(struct pool *pool, const struct profile_access *access)
{
    const struct traffic *traffic = &access->traffic;
    return pool_format(pool, "%s request%s, %s %s%s (%s)", units_count(traffic->requests).text,
                       plural(traffic->requests), units_count(traffic->used).text,
                       access->worst.is_local ? "pass" : "sector",
                       traffic->used == 1       ? ""
                       : access->worst.is_local ? "es"
                                                : "s",
                       traffic->used == traffic->fewest
                           ? "the fewest"
                           : label_format("fewest: %s", units_count(traffic->fewest).text).text);
}

const char *profile_changes_text(struct pool *pool, const struct profile_counts *counts,
                                 const struct profile_counts *before, struct gpu_model gpu)
{
    static const enum figure telling[] = {FIGURE_SECTORS,           FIGURE_BANK_CONFLICTS,
                                          FIGURE_GLOBAL_REQUESTS,   FIGURE_LOCAL_REQUESTS,
                                          FIGURE_DOUBLE_OPERATIONS, FIGURE_FLOAT_OPERATIONS,
                                          FIGURE_HALF_OPERATIONS,   FIGURE_ACTIVE,
                                          FIGURE_BARRIERS,          FIGURE_INTEGER_OPERATIONS};
    struct strbuf text = {0};
    for (size_t i = 0; i < COUNT_OF(telling); i++) {
        enum figure figure = telling[i];
        struct label now = figure_text(figure, figure_value(figure, counts, gpu), false);
        struct label then = figure_text(figure, figure_value(figure, before, gpu), false);
        if (!str_equal(now.text, then.text))
            strbuf_format(&text, "%s%s %s → %s", text.length ? "; " : "", figure_table[figure].name,
                          then.text, now.text);
    }
    return strbuf_finish(&text, pool);
}
