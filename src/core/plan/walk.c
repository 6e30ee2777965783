#include "core/plan/walk.h"

/* A setting, to name in a finding. */
struct origin {
    const char *section, *key, *suffix;
};

const struct plan_loop *position_loop(const struct plan *plan, const struct position *position)
{
    if (position->item >= plan->schedule_count)
        return NULL;
    const struct schedule_item *item = &plan->schedule[position->item];
    if (item->kind == ITEM_LOOP_END)
        return &plan->loops[item->index];
    return plan_loop(plan, item->kind == ITEM_STEP ? plan->steps[item->index].loop
                                                   : plan->loops[item->index].outer);
}

const char *position_text(struct pool *pool, const struct plan *plan,
                          const struct position *position)
{
    const char *text = "";
    for (const struct plan_loop *loop = position_loop(plan, position); loop;
         loop = plan_loop(plan, loop->outer)) {
        const struct round *round = &position->loops[loop->depth];
        const char *value = loop->variable ? pool_format(pool, " (%s = %s)", loop->variable,
                                                         number_text(round->value, false).text)
                                           : "";
        text = pool_format(pool, "round %s of '%s'%s%s%s", units_count(round->number).text,
                           loop->name, value, *text ? ", " : "", text);
    }
    return *text && position->is_vague ? pool_format(pool, "about %s", text) : text;
}

const char *position_clause(struct pool *pool, const struct plan *plan,
                            const struct position *position)
{
    const char *text = position_text(pool, plan, position);
    return *text ? pool_format(pool, ", in %s", text) : "";
}

static bool fail(struct walk *walk, struct origin origin, const struct expr_error *error,
                 bool names_round)
{
    struct pool *pool = &walk->pool;
    const char *field = pool_format(pool, "%s.%s%s", *origin.section ? origin.section : "step",
                                    origin.key, origin.suffix ? origin.suffix : "");
    if (!walk->has_failed) {
        findings_input_error(walk->findings, error->id, (struct place){.field = field}, "%s: %s%s",
                             field, error->message,
                             names_round ? position_clause(pool, walk->plan, &walk->at) : "");
        findings_suggest(walk->findings, *error->fix ? error->fix : NULL);
    }
    walk->has_failed = true;
    return false;
}

static const struct expr *compile(struct walk *walk, struct origin origin, const char *text,
                                  const struct expr_scope *scope)
{
    struct expr_error error;
    const struct expr *expr = text ? expr_compile(&walk->pool, text, scope, &error) : NULL;
    if (text && !expr)
        fail(walk, origin, &error, false);
    return expr;
}

static void compile_loop(struct walk *walk, size_t index, const struct expr_scope *outside)
{
    const struct plan_loop *loop = &walk->plan->loops[index];
    struct compiled_loop *compiled = &walk->loops[index];
    const char *name = loop->name;
    if (loop->outer)
        outside = walk->loops[loop->outer - 1].scope;
    compiled->times = compile(walk, (struct origin){name, "times"}, loop->times, outside);
    compiled->from = compile(walk, (struct origin){name, "from"}, loop->from, outside);
    struct expr_scope *inside = compiled->scope =
        pool_copy(&walk->pool, outside, 1, sizeof *outside);
    struct expr_variable *variable = pool_alloc(&walk->pool, 1, sizeof *variable);
    if (compiled->from) {
        *variable = (struct expr_variable){loop->variable, &walk->at.loops[loop->depth].value,
                                           expr_is_real(compiled->from), outside->variables};
        inside->variables = variable;
        /* With `from = 0` and `next = t + 0.1`, the variable is a real from the start. */
        const struct expr *trial = compile(walk, (struct origin){name, "next"}, loop->next, inside);
        compiled->is_real = variable->is_real |= trial && expr_is_real(trial);
        compiled->next = compile(walk, (struct origin){name, "next"}, loop->next, inside);
    }
    struct expr_scope reading = *inside;
    reading.reads_buffers = true;
    compiled->condition = compile(walk, (struct origin){name, "while"}, loop->condition, &reading);
}

static void compile_list(struct walk *walk, struct origin origin, const struct strings *texts,
                         const struct expr_scope *scope, const struct expr **out)
{
    for (size_t i = 0; i < texts->count; i++)
        out[i] = compile(walk, origin, texts->items[i], scope);
}

static void compile_step(struct walk *walk, const struct plan_step *step, struct compiled_step *out)
{
    struct pool *pool = &walk->pool;
    const struct expr_scope *scope = walk->loops[step->loop - 1].scope;
    const struct step_formulas *formulas = &step->formulas;
    const char *name = step->section;
    compile_list(walk, (struct origin){name, "global"}, &formulas->global, scope, out->global);
    compile_list(walk, (struct origin){name, "local"}, &formulas->local, scope, out->local);
    compile_list(walk, (struct origin){name, "offset"}, &formulas->offset, scope, out->offset);
    out->bytes = compile(walk, (struct origin){name, "bytes"}, formulas->bytes, scope);
    out->flops = compile(walk, (struct origin){name, "flops"}, formulas->flops, scope);
    out->varies = plan_step_range_varies(step) || out->bytes || out->flops;
    out->arguments = pool_alloc(pool, step->binding_count, sizeof *out->arguments);
    out->launch.bindings =
        pool_copy(pool, step->bindings, step->binding_count, sizeof *step->bindings);
    for (size_t i = 0; i < step->binding_count; i++) {
        struct binding *binding = &out->launch.bindings[i];
        if (!binding->formulas.count)
            continue;
        out->varies = true;
        binding->bytes = pool_alloc(pool, 1, binding->size);
        out->arguments[i] = pool_alloc(pool, binding->formulas.count, sizeof(struct expr *));
        compile_list(walk, (struct origin){name, "arg.", binding->argument}, &binding->formulas,
                     scope, out->arguments[i]);
    }
}

struct readable {
    const struct walk *walk;
    size_t buffer;
};

static bool read_component(const void *context, size_t index, size_t component, struct number *out)
{
    const struct readable *readable = context;
    const struct walk *walk = readable->walk;
    const void *element = walk->fetch(walk->fetch_context, readable->buffer, index);
    if (element)
        *out = type_load(&walk->plan->buffers[readable->buffer].type, element, 0, component);
    return element != NULL;
}

void walk_start(struct walk *walk, const struct plan *plan, walk_fetch *fetch, void *context,
                struct findings *findings)
{
    *walk = (struct walk){.plan = plan,
                          .at = plan->start,
                          .findings = findings,
                          .fetch = fetch,
                          .fetch_context = context};
    struct pool *pool = &walk->pool;
    struct expr_scope scope = plan_scope(pool, plan, NULL);
    struct expr_array *arrays = pool_copy(pool, scope.arrays, scope.array_count, sizeof *arrays);
    for (size_t i = 0; i < scope.array_count; i++) {
        arrays[i].fetch = read_component;
        arrays[i].elements =
            pool_copy(pool, &(struct readable){walk, i}, 1, sizeof(struct readable));
    }
    scope.arrays = arrays;
    walk->launches = pool_alloc(pool, plan->step_count, sizeof *walk->launches);
    walk->rounds = pool_alloc(pool, plan->loop_count, sizeof *walk->rounds);
    walk->loops = pool_alloc(pool, plan->loop_count, sizeof *walk->loops);
    walk->steps = pool_alloc(pool, plan->step_count, sizeof *walk->steps);
    for (size_t i = 0; i < plan->loop_count; i++)
        compile_loop(walk, i, &scope);
    for (size_t i = 0; i < plan->step_count; i++) {
        walk->steps[i].launch = plan->steps[i];
        if (plan->steps[i].loop)
            compile_step(walk, &plan->steps[i], &walk->steps[i]);
    }
}

static bool evaluate(struct walk *walk, struct origin origin, const struct expr *expr,
                     struct number *value)
{
    struct expr_error error;
    return expr_evaluate_once(expr, value, &error) || fail(walk, origin, &error, true);
}

static bool evaluate_sizes(struct walk *walk, struct origin origin, const struct expr *const *exprs,
                           size_t count, size_t smallest, size_t *sizes)
{
    struct expr_error error;
    struct number value;
    for (size_t i = 0; i < count && exprs[i]; i++) {
        if (!evaluate(walk, origin, exprs[i], &value))
            return false;
        if (!size_from_number(value, smallest, &sizes[i], &error))
            return fail(walk, origin, &error, true);
    }
    return true;
}

static bool evaluate_amount(struct walk *walk, struct origin origin, const struct expr *expr,
                            double *amount)
{
    struct expr_error error;
    struct number value;
    return !expr ||
           (evaluate(walk, origin, expr, &value) &&
            (amount_from_number(value, amount, &error) || fail(walk, origin, &error, true)));
}

static bool evaluate_argument(struct walk *walk, const char *step, const struct binding *binding,
                              const struct expr *const *exprs)
{
    struct origin origin = {step, "arg.", binding->argument};
    struct expr_error error;
    struct number value;
    for (size_t i = 0; i < binding->type.component_count; i++) {
        if (!evaluate(walk, origin, exprs[binding->formulas.count == 1 ? 0 : i], &value))
            return false;
        if (!argument_holds(binding->type.components[i].scalar, value, &error))
            return fail(walk, origin, &error, true);
        type_store(&binding->type, (void *)binding->bytes, 0, i, value);
    }
    return true;
}

static bool evaluate_launch(struct walk *walk, struct compiled_step *step)
{
    struct plan_step *launch = &step->launch;
    struct ndrange *range = &launch->range;
    const char *name = launch->section;
    for (size_t i = 0; i < launch->binding_count; i++) {
        if (step->arguments[i] &&
            !evaluate_argument(walk, name, &launch->bindings[i], step->arguments[i]))
            return false;
    }
    return evaluate_sizes(walk, (struct origin){name, "global"}, step->global, 3, 1,
                          range->global.extent) &&
           evaluate_sizes(walk, (struct origin){name, "local"}, step->local, 3, 1,
                          range->local.extent) &&
           evaluate_sizes(walk, (struct origin){name, "offset"}, step->offset, 3, 0,
                          range->offset) &&
           evaluate_amount(walk, (struct origin){name, "bytes"}, step->bytes, &launch->bytes) &&
           evaluate_amount(walk, (struct origin){name, "flops"}, step->flops, &launch->flops);
}

static enum walk_event reach_step(struct walk *walk, size_t index)
{
    const struct stop *stop = &walk->plan->stop;
    walk->step = index;
    walk->launch = &walk->steps[index].launch;
    if (walk->steps[index].varies && !evaluate_launch(walk, &walk->steps[index]))
        return WALK_FAILED;
    walk->has_reached_stop =
        (stop->kind == STOP_BEFORE_LAUNCH || stop->kind == STOP_AFTER_LAUNCH) &&
        stop->step == index && walk->launches[index] + 1 == stop->number;
    if (walk->has_reached_stop && stop->kind == STOP_BEFORE_LAUNCH)
        return WALK_END;
    walk->launches[index]++;
    walk->at.launches++;
    walk->at.is_passed = true;
    return WALK_LAUNCH;
}

static enum walk_event end_round(struct walk *walk, size_t index)
{
    struct position *at = &walk->at;
    walk->loop = &walk->plan->loops[index];
    walk->rounds[index]++;
    at->rounds += at->launches > at->launches_at_round;
    at->launches_at_round = at->launches;
    at->is_passed = true;
    walk->has_reached_stop =
        walk->plan->stop.kind == STOP_AFTER_ROUND && at->rounds == walk->plan->stop.number;
    return WALK_ROUND_END;
}

static bool set_variable(struct walk *walk, size_t index, const char *key, const struct expr *expr)
{
    const struct plan_loop *loop = &walk->plan->loops[index];
    struct number value;
    if (!expr)
        return true;
    if (!evaluate(walk, (struct origin){loop->name, key}, expr, &value))
        return false;
    walk->at.loops[loop->depth].value =
        walk->loops[index].is_real ? number_real(number_to_real(value)) : value;
    return true;
}

static bool enter_loop(struct walk *walk, size_t index)
{
    const struct plan_loop *loop = &walk->plan->loops[index];
    const struct compiled_loop *compiled = &walk->loops[index];
    size_t times = SIZE_MAX;
    bool done =
        evaluate_sizes(walk, (struct origin){loop->name, "times"}, &compiled->times, 1, 0, &times);
    walk->at.loops[loop->depth] = (struct round){.last = times};
    return done && set_variable(walk, index, "from", compiled->from);
}

/* Goes to the first item of the loop's next round, or to the item after the loop. */
static bool turn(struct walk *walk, size_t index)
{
    const struct plan_loop *loop = &walk->plan->loops[index];
    const struct compiled_loop *compiled = &walk->loops[index];
    struct round *round = &walk->at.loops[loop->depth];
    struct number holds = number_integer(round->number < round->last);
    walk->at.item = loop->end;
    if (holds.integer) {
        if (round->number && !set_variable(walk, index, "next", compiled->next))
            return false;
        round->number++;
        const struct expr *condition = compiled->condition;
        bool needs_device = condition && !walk->fetch && expr_reads_buffer(condition);
        if (needs_device ? !walk->assumes_while
                         : condition && !evaluate(walk, (struct origin){loop->name, "while"},
                                                  condition, &holds))
            return false;
    }
    walk->at.item = (number_to_real(holds) != 0 ? loop->start : loop->end) + 1;
    return true;
}

enum walk_event walk_next(struct walk *walk)
{
    const struct plan *plan = walk->plan;
    struct position *at = &walk->at;
    while (!walk->has_failed && !walk->has_reached_stop && at->item < plan->schedule_count) {
        struct schedule_item item = plan->schedule[at->item];
        bool is_passed = at->is_passed;
        at->is_passed = false;
        if (item.kind == ITEM_STEP && is_passed)
            at->item++;
        else if (item.kind == ITEM_STEP)
            return reach_step(walk, item.index);
        else if (item.kind == ITEM_LOOP_END && !is_passed)
            return end_round(walk, item.index);
        else if ((item.kind == ITEM_LOOP_START && !enter_loop(walk, item.index)) ||
                 !turn(walk, item.index))
            return walk->has_failed ? WALK_FAILED : WALK_NEEDS_DEVICE;
    }
    return walk->has_failed ? WALK_FAILED : WALK_END;
}

bool walk_is_at_stop(const struct walk *walk)
{
    return walk->has_reached_stop && walk->plan->stop.kind == STOP_AFTER_LAUNCH;
}

void walk_keep_launch(const struct walk *walk, struct plan *plan)
{
    struct plan_step *step = &plan->steps[walk->step];
    const struct plan_step *launch = walk->launch;
    step->range = launch->range;
    step->bytes = launch->bytes;
    step->flops = launch->flops;
    if (step->range.local.rank)
        step->group = step->range.local;
    for (unsigned axis = 0; !step->range.local.rank && axis < step->group.rank; axis++) {
        while (step->range.global.extent[axis] % step->group.extent[axis])
            step->group.extent[axis]--;
    }
    for (size_t i = 0; i < step->binding_count; i++) {
        if (step->bindings[i].formulas.count)
            step->bindings[i].bytes =
                pool_copy(&plan->pool, launch->bindings[i].bytes, 1, launch->bindings[i].size);
    }
}

void walk_free(struct walk *walk)
{
    pool_free(&walk->pool);
}
