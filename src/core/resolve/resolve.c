#include "core/resolve/resolver.h"

#include <math.h>
#include <string.h>

struct place resolver_place(struct resolver *resolver, struct address address)
{
    return (struct place){.field = address_text(&resolver->scratch, address)};
}

bool resolver_refuse(struct resolver *resolver, struct address address, const char *fix,
                     const char *format, ...)
{
    struct place place = resolver_place(resolver, address);
    const struct finding *earlier = findings_for_field(resolver->findings, place.field);
    if (resolver->quiet || (earlier && earlier->severity == SEVERITY_ERROR))
        return false;
    va_list arguments;
    va_start(arguments, format);
    const char *reason = pool_vformat(&resolver->scratch, format, arguments);
    va_end(arguments);
    findings_input_error(resolver->findings, "input-bad-setting", place, "%s: %s",
                         *address.section ? place.field : address.key, reason);
    findings_suggest(resolver->findings, fix);
    return false;
}

bool resolver_evaluate(struct resolver *resolver, struct address address, const char *text,
                       struct number *value)
{
    struct expr_scope scope = plan_scope(&resolver->scratch, resolver->plan, NULL);
    struct expr_error error;
    scope.seed = str_hash(0, address.key, strlen(address.key));
    return expr_value(text, &scope, value, &error) ||
           resolver_refuse(resolver, address, error.fix, "%s", error.message);
}

bool resolver_amount(struct resolver *resolver, struct address address, double *amount)
{
    const char *text = experiment_get(resolver->experiment, address);
    struct number value;
    if (!text || !resolver_evaluate(resolver, address, text, &value))
        return false;
    if (!isfinite(number_to_real(value)) || number_to_real(value) < 0)
        return resolver_refuse(resolver, address, NULL, "it is %s, but must be 0 or more",
                               number_text(value, false).text);
    *amount = number_to_real(value);
    return true;
}

/* "1024x2" and "n x n" are lists too. "0x400" is hex, except in an offset such as 0x4 of a 2-D
 * range. */
static struct strings split_sizes(struct pool *pool, const char *text, bool zero_may_lead)
{
    bool plain = strspn(text, "0123456789xX") == strlen(text);
    if (plain && (zero_may_lead || text[0] != '0'))
        text = str_replace_all(pool, str_lower(pool, text), "x", ",");
    text = str_replace_all(pool, text, "×", ",");
    if (!strpbrk(text, ",+-*/%<>?"))
        text = str_replace_all(pool, text, " x ", ",");
    return expr_split(pool, text);
}

static bool read_size(struct resolver *resolver, struct address address, const char *text,
                      size_t smallest, size_t *size)
{
    struct number value;
    if (!resolver_evaluate(resolver, address, text, &value))
        return false;
    struct pool *pool = &resolver->scratch;
    double real = number_to_real(value);
    if (real < (double)smallest)
        return resolver_refuse(resolver, address, pool_format(pool, "use %zu or more", smallest),
                               "%s is too small", number_text(value, false).text);
    if (real >= (double)SIZE_MAX && value.kind == NUMBER_REAL)
        return resolver_refuse(resolver, address, NULL, "%s is more than a computer can count",
                               number_text(value, false).text);
    if (!number_make_whole(&value))
        return resolver_refuse(resolver, address,
                               isnan(real) ? NULL : pool_format(pool, "use %.0f", ceil(real)),
                               "%s is not a whole number", number_text(value, false).text);
    *size = (size_t)MIN(value.bits, SIZE_MAX);
    return true;
}

static bool read_sizes(struct resolver *resolver, struct address address, size_t smallest,
                       bool zero_may_lead, struct shape *shape)
{
    const char *text = experiment_get(resolver->experiment, address);
    if (!text)
        return false;
    struct strings pieces = split_sizes(&resolver->scratch, text, zero_may_lead);
    for (size_t i = 1; i < pieces.count; i++) {
        if (pieces.items[i][0] == '0' && char_is_digit(pieces.items[i][1]))
            return resolver_refuse(resolver, address, "write thousands without commas",
                                   "a comma here starts another dimension");
    }
    if (pieces.count > 3)
        return resolver_refuse(resolver, address, "give 1, 2 or 3 sizes", "it has %zu dimensions",
                               pieces.count);
    struct shape read = {(unsigned)pieces.count, {1, 1, 1}};
    for (size_t i = 0; i < pieces.count; i++) {
        if (!read_size(resolver, address, pieces.items[i], smallest, &read.extent[i]))
            return false;
    }
    *shape = read;
    return true;
}

bool resolver_shape(struct resolver *resolver, struct address address, size_t smallest,
                    struct shape *shape)
{
    return read_sizes(resolver, address, smallest, false, shape);
}

const char *resolver_bound_to(struct resolver *resolver, const struct plan_step *step,
                              const char *argument)
{
    const char *key = pool_format(&resolver->scratch, "arg.%s", argument);
    const char *other = experiment_get(resolver->experiment, STEP_KEY(step->section, key));
    return other ? other : argument;
}

static const struct kernel *find_kernel(struct resolver *resolver, const char *section)
{
    const struct program *program = resolver->input->program;
    struct address address = STEP_KEY(section, "kernel");
    const char *name = experiment_get(resolver->experiment, address);
    struct strings names = program_kernel_names(&resolver->scratch, program);
    if (!name && !*section) {
        struct strings others = {names.items + 1, names.count - 1};
        if (others.count) {
            findings_add(resolver->findings, "guess-kernel", SEVERITY_NOTE, NOWHERE,
                         "using the first kernel, '%s'; the file also has %s", names.items[0],
                         strings_join(&resolver->scratch, &others, ", "));
            findings_fix(resolver->findings, "choose one with -k, or in the form's kernel row");
        }
        return &program->kernels[0];
    }
    const struct kernel *kernel = program_kernel(program, name ? name : section);
    if (kernel)
        return kernel;
    struct place place = resolver_place(resolver, address);
    const struct section *step = experiment_section(resolver->experiment, SECTION_STEP, section);
    if (!name && step->line) {
        place.file = resolver->experiment->path;
        place.line = step->line;
    }
    findings_input_error(resolver->findings, "input-unknown-kernel", place,
                         "%s has no kernel named '%s'", resolver->input->source->files[0].path,
                         name ? name : section);
    findings_suggest(resolver->findings,
                     strings_suggest(&resolver->scratch, &names, name ? name : section));
    const char *nearest = strings_nearest(&names, name ? name : section);
    return nearest ? program_kernel(program, nearest) : &program->kernels[0];
}

static void add_step(struct resolver *resolver, const char *section)
{
    struct plan *plan = resolver->plan;
    const struct kernel *kernel = find_kernel(resolver, section);
    resolver->steps[plan->step_count] = (struct step_facts){
        kernel, usage_scan(&resolver->scratch, resolver->input->outline, kernel)};
    struct plan_step *step = POOL_APPEND(&plan->pool, plan->steps, plan->step_count);
    step->section = pool_text(&plan->pool, section);
    step->kernel = pool_text(&plan->pool, kernel->name);
    step->binding_count = kernel->argument_count;
    step->bindings = pool_alloc(&plan->pool, kernel->argument_count, sizeof *step->bindings);
    for (size_t i = 0; i < kernel->argument_count; i++) {
        step->bindings[i].argument = pool_text(&plan->pool, kernel->arguments[i].name);
        step->bindings[i].kind = kernel->arguments[i].kind;
    }
}

static void collect_steps(struct resolver *resolver)
{
    const struct experiment *experiment = resolver->experiment;
    resolver->steps =
        pool_alloc(&resolver->scratch, experiment->count + 1, sizeof *resolver->steps);
    for (size_t i = 0; i < experiment->count; i++) {
        if (experiment->sections[i].kind == SECTION_STEP)
            add_step(resolver, experiment->sections[i].name);
    }
    if (!resolver->plan->step_count)
        add_step(resolver, "");
}

/* Reads what is set of a step's range, and marks the rest for guessing. */
static void read_range(struct resolver *resolver, size_t index)
{
    struct plan_step *step = &resolver->plan->steps[index];
    struct ndrange *range = &step->range;
    *range = (struct ndrange){0};
    step->global_guessed =
        !resolver_shape(resolver, STEP_KEY(step->section, "global"), 1, &range->global);
    struct address local = STEP_KEY(step->section, "local");
    const char *local_text = experiment_get(resolver->experiment, local);
    bool automatic = local_text && str_equal_nocase(local_text, "auto");
    step->local_guessed = !automatic && !resolver_shape(resolver, local, 1, &range->local);

    struct address offset_key = STEP_KEY(step->section, "offset");
    unsigned rank = step->global_guessed
                        ? MAX(resolver->steps[index].usage.dimensions, MAX(range->local.rank, 1))
                        : range->global.rank;
    struct shape offset = {0};
    if (!read_sizes(resolver, offset_key, 0, rank > 1, &offset))
        return;
    if (offset.rank > rank)
        resolver_refuse(resolver, offset_key, NULL, "it has %u dimensions, but the range has %u",
                        offset.rank, rank);
    else
        memcpy(range->offset, offset.extent, offset.rank * sizeof *offset.extent);
}

static void finish_step(struct resolver *resolver, size_t index)
{
    struct plan_step *step = &resolver->plan->steps[index];
    for (size_t i = 0; i < step->binding_count; i++) {
        if (!argument_takes_buffer(step->bindings[i].kind))
            params_bind(resolver, index, i);
    }
    static const struct shape usual[] = {{1, {64, 1, 1}}, {2, {8, 8, 1}}, {3, {4, 4, 4}}};
    step->group = step->range.local.rank
                      ? step->range.local
                      : launch_fit_local(resolver->input->device, resolver->steps[index].kernel,
                                         &step->range.global,
                                         &usual[CLAMP(step->range.global.rank, 1, 3) - 1]);
    resolver_amount(resolver, STEP_KEY(step->section, "bytes"), &step->bytes);
    resolver_amount(resolver, STEP_KEY(step->section, "flops"), &step->flops);
}

static void each_step(struct resolver *resolver, void (*visit)(struct resolver *, size_t))
{
    for (size_t i = 0; i < resolver->plan->step_count; i++)
        visit(resolver, i);
}

struct plan resolve(const struct resolve_input *input, struct findings *findings)
{
    struct plan plan = {0};
    struct resolver resolver = {
        .input = input, .experiment = input->experiment, .plan = &plan, .findings = findings};
    if (!input->program->kernel_count)
        return plan;
    collect_steps(&resolver);
    buffers_collect(&resolver);
    params_collect(&resolver);

    /* An entry such as `count = n` may use a parameter that is itself a guess. So the entries that
     * stand on their own are read first, the guesses follow them, and then all are read again. */
    resolver.quiet = true;
    params_evaluate(&resolver);
    buffers_note_counts(&resolver, false);
    params_evaluate(&resolver);
    each_step(&resolver, read_range);
    guess_extent(&resolver);
    each_step(&resolver, guess_range);
    params_guess(&resolver);
    params_evaluate(&resolver);
    buffers_note_counts(&resolver, true);
    resolver.quiet = false;
    params_evaluate(&resolver);
    each_step(&resolver, read_range);
    each_step(&resolver, guess_range);

    buffers_resolve(&resolver);
    each_step(&resolver, finish_step);
    unused_report(&resolver);
    plan_lay_out(&plan);
    if (!findings_first_error(findings))
        launch_check(&resolver);
    experiment_locate(input->experiment, findings);
    pool_free(&resolver.scratch);
    return plan;
}
