/* The schedule as C: a function for each loop, and the calls that main makes. */
#include "engine/export/export_parts.h"

#include <string.h>

void export_name_loops(struct exporter *exporter)
{
    const struct plan *plan = exporter->plan;
    struct strings loops = {0};
    struct strings variables = {0};
    for (size_t i = 0; i < plan->loop_count; i++) {
        const struct plan_loop *loop = &plan->loops[i];
        strings_add(exporter->pool, &exporter->loop_stems,
                    c_stem(exporter->pool, &loops, loop->name));
        const char *name = loop->variable
                               ? pool_format(exporter->pool, "var_%s",
                                             c_stem(exporter->pool, &variables, loop->variable))
                               : "";
        strings_add(exporter->pool, &exporter->variables, name);
        if (!loop->variable)
            continue;
        c_comment(&exporter->helpers, 0, "The variable of the loop %s.", loop->name);
        c_lines(&exporter->helpers, "static %s %s;\n",
                exporter->walk.loops[i].is_real ? "double" : "long long", name);
    }
}

const char *export_variable(const struct exporter *exporter, const struct expr_variable *variable)
{
    size_t i = 0; /* a loop comes before those inside it, which also know its variable */
    while (exporter->walk.loops[i].scope->variables != variable)
        i++;
    return exporter->variables.items[i];
}

/* The call for the item at `*at`, which then moves on past all that the call does. */
static const char *take_call(const struct exporter *exporter, size_t *at)
{
    struct schedule_item item = exporter->plan->schedule[(*at)++];
    if (item.kind == ITEM_STEP)
        return pool_format(exporter->pool, "run_%s", exporter->step_stems.items[item.index]);
    *at = exporter->plan->loops[item.index].end + 1;
    return pool_format(exporter->pool, "loop_%s", exporter->loop_stems.items[item.index]);
}

static void write_swap(struct exporter *exporter, struct swap swap)
{
    const struct plan *plan = exporter->plan;
    const char *first = exporter->buffers[swap.first].stem;
    const char *second = exporter->buffers[swap.second].stem;
    bool shares_arrays = false;
    for (size_t i = 0; i < plan->buffer_count; i++)
        shares_arrays |=
            plan->buffers[i].is_swapped && plan->buffers[i].transfer == TRANSFER_USE_HOST_PTR;
    template_add(&exporter->values, "swaps", "yes");
    c_lines(&exporter->steps, "        swap_buffers(&device_%s, &device_%s);", first, second);
    if (shares_arrays)
        c_lines(&exporter->steps,
                "        { /* an array stays with the buffer that lives in it */\n"
                "            void *array = host_%s;\n            host_%s = (void *)host_%s;\n"
                "            host_%s = array;\n        }",
                first, first, second, second);
}

static void write_head(struct exporter *exporter, const struct compiled_loop *loop,
                       const char *start, const char *advance)
{
    struct strbuf *out = &exporter->steps;
    const char *condition =
        loop->condition ? export_condition(exporter, loop->condition, loop->times) : NULL;
    if (loop->times) {
        c_lines(
            out, "    const long long rounds = %s;",
            export_formula(exporter, loop->times, expr_is_real(loop->times) ? "long long" : NULL));
        if (start)
            c_lines(out, "    %s;", start);
        c_lines(out, "    for (long long done = 0; done < rounds%s%s; done++) {",
                condition ? " && " : "", condition ? condition : "");
    } else if (start) {
        c_lines(out, "    for (%s; %s; %s) {", start, condition, advance);
    } else {
        c_lines(out, "    while (%s) {", condition);
    }
}

static void write_loop(struct exporter *exporter, size_t index)
{
    struct pool *pool = exporter->pool;
    struct strbuf *out = &exporter->steps;
    const struct plan_loop *loop = &exporter->plan->loops[index];
    const struct compiled_loop *compiled = &exporter->walk.loops[index];
    const char *variable = exporter->variables.items[index];
    const char *start = loop->variable ? pool_format(pool, "%s = %s", variable,
                                                     export_formula(exporter, compiled->from, NULL))
                                       : NULL;
    const char *next = loop->variable ? export_formula(exporter, compiled->next, NULL) : NULL;
    const char *advance =
        next && !str_equal(next, variable) ? pool_format(pool, "%s = %s", variable, next) : "";
    c_comment(out, 0,
              "The loop %s. The queue keeps its launches in order, so the host need not wait "
              "between them.",
              loop->name);
    c_lines(out, "static void loop_%s(void)\n{", exporter->loop_stems.items[index]);
    write_head(exporter, compiled, start, advance);
    for (size_t at = loop->start + 1; at < loop->end;)
        c_lines(out, "        %s();", take_call(exporter, &at));
    for (size_t i = 0; i < loop->swap_count; i++)
        write_swap(exporter, loop->swaps[i]);
    if (loop->times && *advance) /* after the last round, `next` may divide by 0 or overflow */
        c_lines(out,
                strpbrk(next, "/%*<") ? "        if (done + 1 < rounds)\n            %s;"
                                      : "        %s;",
                advance);
    c_lines(out, "    }\n%s}\n", loop->outer ? "" : "    check(clFinish(queue), \"clFinish\");\n");
}

void export_schedule(struct exporter *exporter)
{
    const struct plan *plan = exporter->plan;
    for (size_t i = 0; i < plan->schedule_count; i++) {
        if (plan->schedule[i].kind == ITEM_LOOP_END)
            write_loop(exporter, plan->schedule[i].index);
    }
    for (size_t at = 0; at < plan->schedule_count;)
        template_add(&exporter->values, "call", take_call(exporter, &at));
}
