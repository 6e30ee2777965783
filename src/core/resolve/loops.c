#include "core/resolve/loops.h"

/* A step or a loop of the experiment. */
struct member {
    const struct section *section; /* NULL for the step of a bare source */
    const char *name;
    struct member *outer;
    size_t *inner; /* among the members */
    size_t inner_count;
    bool is_loop, is_scheduled;
};

struct scheduler {
    struct resolver *resolver;
    struct member *members;
    size_t count;
    struct strings names;
    struct scheduled_steps steps;
};

/* For a mistake of the loop as a whole, which no setting has a line for. */
static void loop_error(struct resolver *resolver, const struct section *loop, const char *key,
                       const char *id, const char *message, const char *fix)
{
    struct place place = resolver_place(resolver, LOOP_KEY(loop->name, key));
    place.file = loop->line ? resolver->experiment->path : NULL;
    place.line = loop->line;
    findings_input_error(resolver->findings, id, place, "the loop '%s' %s", loop->name, message);
    findings_suggest(resolver->findings, fix);
}

static void add_member(struct scheduler *scheduler, const struct section *section)
{
    struct resolver *resolver = scheduler->resolver;
    const char *name = section ? section->name : "";
    if (!*name)
        name = experiment_get(resolver->experiment, STEP_KEY("", "kernel"));
    if (!name)
        name = kernel_shown_name(resolver->input->program->kernels[0].name);
    bool is_loop = section && section->kind == SECTION_LOOP;
    if (is_loop && strings_has(&scheduler->names, name))
        loop_error(resolver, section, "steps", "input-loop-named-as-step", "has the name of a step",
                   "give the loop another name");
    scheduler->members[scheduler->count++] = (struct member){section, name, .is_loop = is_loop};
    strings_add(&resolver->scratch, &scheduler->names, name);
}

static void collect_members(struct scheduler *scheduler)
{
    const struct experiment *experiment = scheduler->resolver->experiment;
    scheduler->members = pool_alloc(&scheduler->resolver->scratch, experiment->count + 1,
                                    sizeof *scheduler->members);
    for (enum section_kind kind = SECTION_STEP; kind <= SECTION_LOOP; kind++) {
        for (size_t i = 0; i < experiment->count; i++) {
            if (experiment->sections[i].kind == kind)
                add_member(scheduler, &experiment->sections[i]);
        }
        if (!scheduler->count)
            add_member(scheduler, NULL);
    }
}

static void report_unknown_member(struct scheduler *scheduler, struct address address,
                                  const char *name)
{
    struct resolver *resolver = scheduler->resolver;
    struct pool *pool = &resolver->scratch;
    struct strings words = strings_split(pool, name, " \t");
    const char *fix = strings_suggest(pool, &scheduler->names, name);
    if (program_kernel(resolver->input->program, name))
        fix = pool_format(pool, "add the section [step %s]", name);
    else if (words.count > 1 && strings_has(&scheduler->names, words.items[0]))
        fix = "put commas between the names";
    resolver_error(resolver, "input-unknown-step", address, fix,
                   "there is no step or loop named '%s'", name);
}

static void link_member(struct scheduler *scheduler, struct member *loop, const char *name)
{
    struct resolver *resolver = scheduler->resolver;
    struct address address = LOOP_KEY(loop->name, "steps");
    size_t index = strings_find(&scheduler->names, name);
    if (index == scheduler->count) {
        report_unknown_member(scheduler, address, name);
        return;
    }
    struct member *member = &scheduler->members[index];
    const struct member *around = loop;
    while (around && around != member)
        around = around->outer;
    if (around)
        resolver_error(resolver, "input-circular-loop", address, NULL,
                       "the loop '%s' would run inside itself", name);
    else if (member->outer)
        resolver_error(resolver, "input-repeated-step", address,
                       member->is_loop ? NULL
                                       : "to run a kernel in two places, write two steps with "
                                         "different names, and give each `kernel = NAME`",
                       "'%s' is already in the loop '%s'", name, member->outer->name);
    if (around || member->outer)
        return;
    *POOL_APPEND(&resolver->scratch, loop->inner, loop->inner_count) = index;
    member->outer = loop;
}

static void check_keys(struct resolver *resolver, const struct section *loop, bool has_steps)
{
    const struct experiment *experiment = resolver->experiment;
    const char *name = loop->name;
    const char *variable = experiment_get(experiment, LOOP_KEY(name, "variable"));
    if (!has_steps)
        loop_error(resolver, loop, "steps", "input-loop-without-steps", "has no steps",
                   "write steps = NAME, with the name of a [step]");
    if (!experiment_get(experiment, LOOP_KEY(name, "times")) &&
        !experiment_get(experiment, LOOP_KEY(name, "while")))
        loop_error(resolver, loop, "times", "input-loop-without-end", "has no end",
                   "write times = 10, or a condition such as while = k < n");
    if (variable && !str_is_name(variable))
        resolver_error(resolver, "input-bad-name", LOOP_KEY(name, "variable"),
                       "write only its name here, and its first value as from = 0",
                       "'%s' is not a name that C allows", variable);
    static const char *const of_variable[] = {"from", "next"};
    for (size_t i = 0; !variable && i < COUNT_OF(of_variable); i++) {
        if (experiment_get(experiment, LOOP_KEY(name, of_variable[i])))
            resolver_error(resolver, "input-loop-without-variable", LOOP_KEY(name, of_variable[i]),
                           "name one, as in variable = k", "the loop has no variable");
    }
}

static void add_item(struct plan *plan, enum item_kind kind, size_t index)
{
    *POOL_APPEND(&plan->pool, plan->schedule, plan->schedule_count) =
        (struct schedule_item){kind, index};
}

static size_t open_loop(struct resolver *resolver, const char *name, size_t outer, size_t depth)
{
    struct plan *plan = resolver->plan;
    const char *variable = experiment_get(resolver->experiment, LOOP_KEY(name, "variable"));
    *POOL_APPEND(&plan->pool, plan->loops, plan->loop_count) =
        (struct plan_loop){.name = pool_text(&plan->pool, name),
                           .outer = outer,
                           .depth = depth,
                           .start = plan->schedule_count};
    add_item(plan, ITEM_LOOP_START, plan->loop_count - 1);
    const struct plan_loop *other =
        variable ? resolver_variable(resolver, LOOP_KEY(name, "from"), variable) : NULL;
    if (other)
        resolver_error(resolver, "input-repeated-variable", LOOP_KEY(name, "variable"),
                       "give each its own", "the loop '%s' around it also has the variable '%s'",
                       other->name, variable);
    if (variable && str_is_name(variable))
        plan->loops[plan->loop_count - 1].variable = pool_text(&plan->pool, variable);
    return plan->loop_count;
}

static void schedule(struct scheduler *scheduler, struct member *member, size_t outer, size_t depth)
{
    struct resolver *resolver = scheduler->resolver;
    struct plan *plan = resolver->plan;
    member->is_scheduled = true;
    if (!member->is_loop) {
        add_item(plan, ITEM_STEP, scheduler->steps.count);
        *POOL_APPEND(&resolver->scratch, scheduler->steps.items, scheduler->steps.count) =
            (struct scheduled_step){member->section ? member->section->name : "", outer};
        return;
    }
    if (depth == MOST_LOOP_DEPTH)
        loop_error(resolver, member->section, "steps", "input-loops-too-deep",
                   label_format("is inside %d others, which is too deep", MOST_LOOP_DEPTH).text,
                   NULL);
    size_t own = depth < MOST_LOOP_DEPTH ? open_loop(resolver, member->name, outer, depth) : outer;
    for (size_t i = 0; i < member->inner_count; i++)
        schedule(scheduler, &scheduler->members[member->inner[i]], own, depth + 1);
    if (own != outer) {
        plan->loops[own - 1].end = plan->schedule_count;
        add_item(plan, ITEM_LOOP_END, own - 1);
    }
}

struct scheduled_steps loops_schedule(struct resolver *resolver)
{
    struct scheduler scheduler = {resolver};
    collect_members(&scheduler);
    for (struct member *loop = scheduler.members; loop < scheduler.members + scheduler.count;
         loop++) {
        if (!loop->is_loop)
            continue;
        struct strings names =
            experiment_loop_members(&resolver->scratch, resolver->experiment, loop->name);
        check_keys(resolver, loop->section, names.count > 0);
        for (size_t i = 0; i < names.count; i++)
            link_member(&scheduler, loop, names.items[i]);
    }
    /* A loop runs in the place of its first step. The steps come first among the members, so the
     * loops are reached only if a mistake has left them without one. */
    for (size_t i = 0; i < scheduler.count; i++) {
        struct member *member = &scheduler.members[i];
        while (member->outer && &scheduler.members[member->outer->inner[0]] == member)
            member = member->outer;
        if (!member->outer && !member->is_scheduled)
            schedule(&scheduler, member, 0, 0);
    }
    resolver->first_values =
        pool_alloc(&resolver->scratch, resolver->plan->loop_count, sizeof *resolver->first_values);
    return scheduler.steps;
}

void loops_find_first_values(struct resolver *resolver)
{
    for (size_t i = 0; i < resolver->plan->loop_count; i++) {
        struct address address = LOOP_KEY(resolver->plan->loops[i].name, "from");
        const char *text = experiment_get(resolver->experiment, address);
        if (text)
            resolver_evaluate(resolver, address, text, &resolver->first_values[i]);
    }
}

static struct plan_buffer *find_swapped(struct resolver *resolver, struct address address,
                                        const char *name)
{
    struct plan_buffer *buffer = plan_buffer(resolver->plan, name);
    struct strings names = plan_buffer_names(&resolver->scratch, resolver->plan);
    if (!buffer)
        resolver_error(resolver, "input-unknown-buffer", address,
                       strings_suggest(&resolver->scratch, &names, name),
                       "no step has a buffer named '%s'", name);
    else if (!plan_buffer_on_device(buffer))
        resolver_error(
            resolver, "input-bad-swap", address, NULL, "'%s' cannot be swapped: %s", name,
            buffer->kind == ARGUMENT_LOCAL ? "it is __local memory" : "it is not on the device");
    return buffer && plan_buffer_on_device(buffer) ? buffer : NULL;
}

static const char *buffer_text(struct pool *pool, const struct plan_buffer *buffer)
{
    bool is_image = argument_is_image(buffer->kind);
    return pool_format(
        pool, "'%s' is %s%s[%s]", buffer->name, is_image ? "an image of " : "", buffer->type.name,
        is_image ? shape_text(&buffer->shape).text : units_count(buffer->count).text);
}

static void add_swap(struct resolver *resolver, struct plan_loop *loop, const char *const names[2])
{
    struct plan *plan = resolver->plan;
    struct address address = LOOP_KEY(loop->name, "swap");
    struct plan_buffer *a = find_swapped(resolver, address, names[0]);
    struct plan_buffer *b = find_swapped(resolver, address, names[1]);
    if (!a || !b)
        return;
    bool has_image = argument_is_image(a->kind) || argument_is_image(b->kind);
    if (a == b) {
        resolver_error(resolver, "input-bad-swap", address, "name two different buffers",
                       "'%s' cannot be swapped with itself", a->name);
    } else if (a->count != b->count || !type_same_layout(&a->type, &b->type) ||
               (has_image && (a->kind != b->kind || a->pixel != b->pixel ||
                              a->shape.extent[0] != b->shape.extent[0] ||
                              a->shape.extent[1] != b->shape.extent[1]))) {
        resolver_error(resolver, "input-swapped-buffers-differ", address,
                       "give both the same type and size", "%s, but %s",
                       buffer_text(&resolver->scratch, a), buffer_text(&resolver->scratch, b));
    } else {
        a->is_swapped = b->is_swapped = true;
        a->read_only = b->read_only = a->write_only = b->write_only = false;
        *POOL_APPEND(&plan->pool, loop->swaps, loop->swap_count) =
            (struct swap){(size_t)(a - plan->buffers), (size_t)(b - plan->buffers)};
    }
}

static void read_swaps(struct resolver *resolver, struct plan_loop *loop)
{
    struct address address = LOOP_KEY(loop->name, "swap");
    const char *text = experiment_get(resolver->experiment, address);
    struct strings names = strings_split(&resolver->scratch, text ? text : "", ", \t");
    if (names.count % 2)
        resolver_error(resolver, "input-bad-swap", address,
                       "write swap = u, v; or for two pairs, swap = u, v, p, q",
                       "it takes pairs of buffers, and has %zu name%s", names.count,
                       plural(names.count));
    for (size_t i = 0; i + 1 < names.count; i += 2)
        add_swap(resolver, loop, &names.items[i]);
}

static const char *read_expression(struct resolver *resolver, const struct plan_loop *loop,
                                   const char *key, const char *otherwise)
{
    const char *text = experiment_get(resolver->experiment, LOOP_KEY(loop->name, key));
    text = text ? text : otherwise;
    return text ? resolver_expand(resolver, &resolver->plan->pool, text) : NULL;
}

static void finish_loop(struct resolver *resolver, struct plan_loop *loop)
{
    const struct plan *plan = resolver->plan;
    loop->times = read_expression(resolver, loop, "times", NULL);
    loop->condition = read_expression(resolver, loop, "while", NULL);
    if (loop->variable) {
        loop->from = read_expression(resolver, loop, "from", "0");
        loop->next = read_expression(resolver, loop, "next",
                                     pool_format(&resolver->scratch, "%s + 1", loop->variable));
    }
    if (loop->variable && plan_buffer(plan, loop->variable))
        resolver_error(resolver, "input-repeated-variable", LOOP_KEY(loop->name, "variable"),
                       "give the variable another name", "'%s' is a buffer", loop->variable);
    for (size_t i = 0; loop->condition && i < plan->buffer_count; i++) {
        const struct plan_buffer *buffer = &plan->buffers[i];
        if ((argument_is_image(buffer->kind) || buffer->kind == ARGUMENT_LOCAL) &&
            expr_subscripts(loop->condition, buffer->name))
            resolver_error(resolver, "input-loop-cannot-read", LOOP_KEY(loop->name, "while"),
                           "let a kernel write the value into a __global buffer",
                           "'%s' is %s, which a loop cannot read", buffer->name,
                           buffer->kind == ARGUMENT_LOCAL ? "__local memory" : "an image");
    }
    read_swaps(resolver, loop);
}

static const char *step_formula(struct resolver *resolver, const struct plan_step *step,
                                const char *key)
{
    struct address address = STEP_KEY(step->section, key);
    return resolver_formula(resolver, address, experiment_get(resolver->experiment, address));
}

static struct strings size_formulas(struct resolver *resolver, const struct plan_step *step,
                                    const char *key, bool zero_may_lead)
{
    struct pool *pool = &resolver->plan->pool;
    if (!step_formula(resolver, step, key))
        return (struct strings){0};
    struct strings sizes = resolver_split_sizes(
        pool, experiment_get(resolver->experiment, STEP_KEY(step->section, key)), zero_may_lead);
    sizes.count = MIN(sizes.count, 3);
    for (size_t i = 0; i < sizes.count; i++)
        sizes.items[i] = resolver_expand(resolver, pool, sizes.items[i]);
    return sizes;
}

void loops_finish(struct resolver *resolver)
{
    const struct plan *plan = resolver->plan;
    for (size_t i = 0; i < plan->loop_count; i++)
        finish_loop(resolver, &plan->loops[i]);
    for (struct plan_step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        step->formulas = (struct step_formulas){
            size_formulas(resolver, step, "global", false),
            size_formulas(resolver, step, "local", false),
            size_formulas(resolver, step, "offset", step->range.global.rank > 1),
            step_formula(resolver, step, "bytes"), step_formula(resolver, step, "flops")};
    }
}
