#include "cli/profile_report.h"

#include "core/profile/figures.h"

static void add_count(json_t *object, const char *key, uint64_t count)
{
    json_object_set_new(object, key, json_count(count));
}

static void add_traffic(json_t *object, const char *space, const char *unit,
                        const struct traffic kinds[ACCESS_KIND_COUNT])
{
    for (enum access_kind kind = 0; kind < ACCESS_KIND_COUNT; kind++) {
        struct label lead = label_format("%s_%s", space, access_kind_names[kind]);
        add_count(object, label_format("%s_requests", lead.text).text, kinds[kind].requests);
        add_count(object, label_format("%s_%s", lead.text, unit).text, kinds[kind].used);
        add_count(object, label_format("%s_fewest_%s", lead.text, unit).text, kinds[kind].fewest);
    }
}

static json_t *operations_json(const struct profile_counts *counts)
{
    json_t *types = json_object();
    for (enum number_class type = 0; type < CLASS_COUNT; type++) {
        json_t *operations = json_object();
        for (enum operation operation = 0; operation < OPERATION_COUNT; operation++) {
            if (counts->operations[type][operation])
                add_count(operations, operation_names[operation],
                          counts->operations[type][operation]);
        }
        json_object_set_new(types, number_class_names[type], operations);
    }
    return types;
}

static json_t *add_counts(json_t *object, const struct profile_counts *counts, struct gpu_model gpu)
{
    add_count(object, "executions", counts->executions);
    add_count(object, "warp_executions", counts->warp_executions);
    json_object_set_new(object, "active", json_figure(figure_value(FIGURE_ACTIVE, counts, gpu)));
    json_object_set_new(object, "operations", operations_json(counts));
    add_traffic(object, "global", "sectors", counts->global);
    add_traffic(object, "local", "passes", counts->local);
    add_count(object, "bank_conflicts", (uint64_t)figure_value(FIGURE_BANK_CONFLICTS, counts, gpu));
    add_count(object, "global_reads", counts->global_reads);
    add_count(object, "global_read_bytes", counts->global_read_bytes);
    add_count(object, "local_reads", counts->local_reads);
    add_count(object, "barriers", counts->barriers);
    return object;
}

static json_t *step_json(const struct profile_step *step, struct gpu_model gpu)
{
    const struct profile_peaks *peaks = &step->peaks;
    json_t *lines = json_array();
    for (size_t i = 0; i < step->line_count; i++) {
        const struct profile_line *line = &step->lines[i];
        json_t *place =
            json_pack("{so so}", "file", json_text(line->file), "line", json_count(line->line));
        json_array_append_new(lines, add_counts(place, &line->counts, gpu));
    }
    return json_pack(
        "{so so so so so sb sb so s{so so so so} so}", "name", json_text(step->name), "global",
        json_sizes(step->range.global.extent, step->range.global.rank), "local",
        json_sizes(step->range.local.extent, step->range.local.rank), "groups",
        json_count(step->groups), "groups_simulated", json_count(step->groups_simulated), "sampled",
        profile_step_is_sampled(step), "cut_short", step->is_cut_short, "totals",
        add_counts(json_object(), &step->totals, gpu), "most_by_one_item", "operations",
        json_count(peaks->operations), "accesses", json_count(peaks->accesses), "global_reads",
        json_count(peaks->global_reads), "barriers", json_count(peaks->barriers), "lines", lines);
}

json_t *profile_json(const struct profile *profile)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < profile->step_count; i++)
        json_array_append_new(steps, step_json(&profile->steps[i], profile->gpu));
    return steps;
}
