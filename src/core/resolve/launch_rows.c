#include "core/resolve/launch_rows.h"

#include "core/resolve/params.h"
#include "core/resolve/unused.h"

#include <string.h>

struct builder {
    struct pool *pool;
    const struct experiment *experiment;
    const struct launch_input *input;
    struct launch_rows list;
};

/* It has the key as its label, and the key's help. */
static struct launch_row *add_row(struct builder *builder, struct address address, bool is_indented)
{
    struct launch_row *row = POOL_APPEND(builder->pool, builder->list.rows, builder->list.count);
    *row = (struct launch_row){.address = address,
                               .field = address_text(builder->pool, address),
                               .label = address.key,
                               .is_indented = is_indented,
                               .set = experiment_get(builder->experiment, address),
                               .unset = "",
                               .value = "",
                               .help = key_find(address.kind, address.key)->help};
    return row;
}

static void guess(struct launch_row *row, const char *text)
{
    row->unset = text;
    row->is_guess = true;
}

/* "= 32×32", unless that only repeats what the row shows. */
static const char *value_of(struct builder *builder, const struct launch_row *row,
                            const char *value)
{
    const char *plain = row->set ? str_replace_all(builder->pool, row->set, " ", "") : NULL;
    bool repeats = !plain || str_equal(plain, str_replace_all(builder->pool, value, " ", ""));
    return repeats ? "" : pool_format(builder->pool, "= %s", value);
}

static bool has_row(const struct builder *builder, struct address address)
{
    for (size_t i = 0; i < builder->list.count; i++) {
        const struct address *known = &builder->list.rows[i].address;
        if (known->kind == address.kind && str_equal(known->section, address.section) &&
            str_equal(known->key, address.key))
            return true;
    }
    return false;
}

/* Whatever is set has a row, so that it can be corrected or removed. */
static void add_remaining(struct builder *builder, const struct section *section,
                          bool under_its_owner)
{
    for (size_t i = 0; section && i < section->count; i++) {
        struct address address = {section->kind, section->name, section->settings[i].key};
        if (has_row(builder, address) || key_find(address.kind, address.key)->shown == SHOWN_NEVER)
            continue;
        struct launch_row *row = add_row(builder, address, under_its_owner);
        row->label = under_its_owner || !*section->name ? address.key : row->field;
        row->help = "An extra setting. Del removes it.";
    }
}

/* Whether a key that cannot go with it is set. */
static bool is_excluded(const struct builder *builder, struct address address)
{
    const struct section *section =
        experiment_section(builder->experiment, address.kind, address.section);
    for (size_t i = 0; section && i < section->count; i++) {
        if (key_conflicts(address.kind, section->settings[i].key, address.key))
            return true;
    }
    return false;
}

/* The rows of a plan's buffer or step that need no code of their own. */
static void add_table_rows(struct builder *builder, enum section_kind section, const char *name,
                           const void *owner)
{
    FOR_EACH_KEY (key, section) {
        struct address address = {section, name, key->name};
        bool is_set = experiment_get(builder->experiment, address) != NULL;
        bool is_shown =
            (key->shown == SHOWN_IF_SET && is_set && key->help) ||
            (key->shown == SHOWN_ON_DEVICE && plan_buffer_on_device(owner)) ||
            (key->shown == SHOWN_FOR_OUTPUT && plan_buffer_is_output(owner)) ||
            (key->shown == SHOWN_IF_COMPARED && (is_set || plan_buffer_has_expect(owner)));
        if (!is_shown || is_excluded(builder, address))
            continue;
        struct launch_row *row = add_row(builder, address, true);
        const void *member = (const char *)owner + key->member;
        if (key->kind == HOLDS_CHOICE) {
            row->kind = ROW_CHOICE;
            row->choices = key->choices;
            row->choice_count = key->choice_count;
            row->unset = key->choices[0].name;
            row->help = pool_format(builder->pool, "%s: %s.", key->help,
                                    key->choices[*(const unsigned *)member].meaning);
        } else if (key->kind == HOLDS_AMOUNT) {
            double amount = *(const double *)member;
            if (amount == 0 || amount >= 1) /* a fraction would show as 0 */
                row->value = value_of(builder, row, units_count((uint64_t)MIN(amount, 1e19)).text);
        }
    }
    add_remaining(builder, experiment_section(builder->experiment, section, name), true);
}

static void add_kernel_row(struct builder *builder, const struct plan_step *step)
{
    const struct program *program = builder->input->program;
    struct named_choice *choices =
        pool_alloc(builder->pool, program->kernel_count, sizeof *choices);
    for (size_t k = 0; k < program->kernel_count; k++) {
        struct strings names = {0};
        for (size_t i = 0; i < program->kernels[k].argument_count; i++)
            strings_add(builder->pool, &names, program->kernels[k].arguments[i].name);
        choices[k] = (struct named_choice){
            kernel_shown_name(program->kernels[k].name),
            pool_format(builder->pool, "(%s)", strings_join(builder->pool, &names, ", "))};
    }
    struct launch_row *row = add_row(builder, STEP_KEY(step->section, "kernel"), false);
    row->kind = ROW_CHOICE;
    row->choices = choices;
    row->choice_count = program->kernel_count;
    row->unset = kernel_shown_name(step->kernel);
    if (!str_equal(plan_step_name(step), row->unset))
        row->value = pool_format(builder->pool, "as step %s", plan_step_name(step));
    else if (builder->input->plan->step_count > 1)
        row->value = pool_format(builder->pool, "step %td", step - builder->input->plan->steps + 1);
    else if (program->kernel_count > 1)
        row->value = pool_format(builder->pool, "%zu in the file", program->kernel_count);
}

static void add_step(struct builder *builder, const struct plan_step *step)
{
    struct pool *pool = builder->pool;
    const struct ndrange *range = &step->range;
    add_kernel_row(builder, step);
    struct launch_row *row = add_row(builder, STEP_KEY(step->section, "global"), true);
    guess(row, shape_setting(pool, &range->global));
    row->value = step->global_guessed ? "" : value_of(builder, row, row->unset);
    if (step->formulas.global.count)
        row->value = pool_format(pool, "first %s", row->unset);

    row = add_row(builder, STEP_KEY(step->section, "local"), true);
    row->unset = "auto";
    if (range->local.rank) {
        size_t groups = shape_count(&range->global) / MAX(shape_count(&range->local), 1);
        guess(row, shape_setting(pool, &range->local));
        const char *value = value_of(builder, row, row->unset);
        bool divides = range->local.rank == range->global.rank;
        for (unsigned axis = 0; axis < range->local.rank; axis++)
            divides &= range->global.extent[axis] % MAX(range->local.extent[axis], 1) == 0;
        row->value = divides ? pool_format(pool, "%s%s%zu group%s", value, *value ? " · " : "",
                                           groups, plural(groups))
                             : value;
    }
    row = add_row(builder, STEP_KEY(step->section, "offset"), true);
    row->unset = "0";
    struct shape offset = {.rank = range->global.rank};
    memcpy(offset.extent, range->offset, sizeof offset.extent);
    row->value = value_of(builder, row, shape_setting(pool, &offset));
    add_table_rows(builder, SECTION_STEP, step->section, step);
}

static void add_loop(struct builder *builder, const struct plan_loop *loop)
{
    struct pool *pool = builder->pool;
    FOR_EACH_KEY (key, SECTION_LOOP) {
        struct address address = LOOP_KEY(loop->name, key->name);
        bool is_head = str_equal(key->name, "steps");
        if (!loop->variable && str_among(key->name, "from next") &&
            !experiment_get(builder->experiment, address))
            continue;
        struct launch_row *row = add_row(builder, address, !is_head);
        struct expr_scope scope = plan_scope(pool, builder->input->plan, NULL);
        struct expr_error error;
        struct number value;
        if (is_head) {
            row->label = loop->name;
            row->value = "loop";
        } else if (str_equal(key->name, "next") && loop->variable) {
            row->unset = pool_format(pool, "%s + 1", loop->variable);
        } else if (str_among(key->name, "from times")) {
            row->unset = str_equal(key->name, "from") ? "0" : "";
            if (row->set && !loop->outer && expr_value(row->set, &scope, &value, &error))
                row->value = value_of(builder, row, number_text(value, false).text);
        }
    }
}

/* Its value column has the field's type and its offset on this device: "float×4 at 16". */
static struct launch_row *add_field(struct builder *builder, struct address whole,
                                    const struct type *type, const char *name, const char *help)
{
    struct pool *pool = builder->pool;
    struct field_components field = type_field(type, name);
    const struct component *first = &type->components[field.first];
    whole.key = pool_format(pool, "%s.%s", whole.key, name);
    struct launch_row *row = add_row(builder, whole, true);
    row->label = pool_format(pool, ".%s", name);
    row->help = help;
    row->value =
        pool_format(pool, "%s%s at %zu", scalars[first->scalar].name,
                    field.count > 1 ? label_format("×%zu", field.count).text : "", first->offset);
    return row;
}

static void add_param(struct builder *builder, const struct plan_param *param)
{
    struct pool *pool = builder->pool;
    static const char *const helps[] = {
        "A number that other rows can use by name. + doubles it, - halves it.",
        "The kernel's argument; other rows can use it too. + doubles it, - halves it.",
        "The kernel's argument: one value for all components, or one for each."};
    struct launch_row *row = add_row(builder, PARAM_KEY(param->name), false);
    row->help = helps[MIN(param->type.component_count, 2)];
    if (param->is_sampler) {
        row->help = "nearest or linear; none, clamp, clamp-to-edge or repeat; normalized or not.";
        guess(row, SAMPLER_GUESS);
    } else if (param->type.is_struct) {
        row->value = pool_format(pool, "%s, %zu bytes", param->type.name, param->type.size);
        struct strings fields = type_fields(pool, &param->type);
        struct strings values = strings_split(pool, plan_param_text(pool, param), ",");
        for (size_t f = 0; f < fields.count; f++) {
            struct field_components field = type_field(&param->type, fields.items[f]);
            struct strings own = {values.items + field.first, field.count};
            row = add_field(builder, PARAM_KEY(param->name), &param->type, fields.items[f],
                            "One field of the struct: a value, or one for each of its components.");
            row->unset = strings_join(pool, &own, ", ");
            row->is_guess = param->guessed;
        }
    } else {
        guess(row, plan_param_text(pool, param));
        const char *value = value_of(builder, row, row->unset);
        row->value = pool_format(pool, "%s%s%s", value, *value && *param->type.name ? " " : "",
                                 param->type.name);
    }
}

static void add_contents(struct builder *builder, const struct plan_buffer *buffer)
{
    struct pool *pool = builder->pool;
    const struct named_choice *kind = &contents_kinds[buffer->contents];
    struct launch_row *row = add_row(builder, BUFFER_KEY(buffer->name, kind->name), true);
    row->help = pool_format(pool, "What it holds before the run: %s.", kind->meaning);
    row->kind = ROW_CONTENTS;
    if (buffer->contents != CONTENTS_FILL)
        return;
    bool has_parts = false;
    for (size_t c = 0; c < buffer->type.component_count; c++)
        has_parts |= !str_equal(buffer->fills[c].key, "fill");
    if (!buffer->type.is_struct && !has_parts) {
        guess(row, buffer->fills[0].text);
        return;
    }
    row->value = pool_format(pool, "%zu bytes each", buffer->type.size);
    struct strings fields = type_fields(pool, &buffer->type);
    for (size_t f = 0; f < fields.count; f++) {
        row = add_field(builder, BUFFER_KEY(buffer->name, "fill"), &buffer->type, fields.items[f],
                        "What this field holds before the run; `lane` counts its components.");
        row->unset = buffer->fills[type_field(&buffer->type, fields.items[f]).first].text;
        row->is_guess = buffer->contents_guessed;
    }
}

static void add_buffer(struct builder *builder, const struct plan_buffer *buffer)
{
    static const char *const spaces[ARGUMENT_KIND_COUNT] = {[ARGUMENT_LOCAL] = "local ",
                                                            [ARGUMENT_CONSTANT] = "constant ",
                                                            [ARGUMENT_IMAGE2D] = "image ",
                                                            [ARGUMENT_IMAGE3D] = "image "};
    struct pool *pool = builder->pool;
    struct launch_row *row =
        add_row(builder, buffer_size_key(builder->experiment, buffer->name), false);
    row->label = buffer->name;
    row->kind = ROW_SIZE;
    row->unset = shape_setting(pool, &buffer->shape);
    row->is_guess = buffer->size_guessed;
    row->value = pool_format(pool, "%s%s[%s]", spaces[buffer->kind] ? spaces[buffer->kind] : "",
                             buffer->type.name, row->set ? shape_text(&buffer->shape).text : "");
    if (!row->set && spaces[buffer->kind]) /* or it would not fit beside the guess */
        row->value = pool_format(pool, "%s%s", spaces[buffer->kind], buffer->type.name);
    if (buffer->type_is_open)
        guess(add_row(builder, BUFFER_KEY(buffer->name, "type"), true), buffer->type.name);
    if (plan_buffer_has_contents(buffer))
        add_contents(builder, buffer);
    add_table_rows(builder, SECTION_BUFFER, buffer->name, buffer);
}

static void add_build_rows(struct builder *builder)
{
    static const char define_help[] = "A macro for the build, as with -D. Del removes it.";
    const struct section *defines = experiment_section(builder->experiment, SECTION_DEFINES, "");
    const struct guessed_macros *macros = builder->input->macros;
    struct launch_row *row = add_row(builder, EXPERIMENT_KEY("options"), false);
    if (macros && macros->language)
        guess(row, macros->language);
    row = add_row(builder, DEFINE_KEY(""), false);
    row->kind = ROW_NEW_DEFINE;
    row->label = "defines";
    row->help = "Adds a macro for the build: NAME=VALUE.";
    row->unset = "add NAME=VALUE";
    for (size_t i = 0; defines && i < defines->count; i++)
        add_row(builder, DEFINE_KEY(defines->settings[i].key), true)->help = define_help;
    for (size_t i = 0; macros && i < macros->count; i++) {
        if (has_row(builder, DEFINE_KEY(macros->items[i].name)))
            continue;
        row = add_row(builder, DEFINE_KEY(macros->items[i].name), true);
        row->help = define_help;
        guess(row, macros->items[i].value);
    }
}

struct launch_rows launch_rows_build(struct pool *pool, const struct launch_input *input)
{
    struct builder builder = {pool, input->experiment, input, {0}};
    const struct plan *plan = input->plan;
    bool params_first = plan->schedule_count > 1; /* or many steps would push them out of sight */
    for (size_t i = 0; params_first && i < plan->param_count; i++)
        add_param(&builder, &plan->params[i]);
    for (size_t i = 0; input->program && i < plan->schedule_count; i++) {
        if (plan->schedule[i].kind == ITEM_STEP)
            add_step(&builder, &plan->steps[plan->schedule[i].index]);
        else if (plan->schedule[i].kind == ITEM_LOOP_START)
            add_loop(&builder, &plan->loops[plan->schedule[i].index]);
    }
    for (size_t i = 0; !params_first && i < plan->param_count; i++)
        add_param(&builder, &plan->params[i]);
    for (size_t i = 0; i < plan->buffer_count; i++)
        add_buffer(&builder, &plan->buffers[i]);
    add_build_rows(&builder);
    for (size_t i = 0; i < input->experiment->count; i++) {
        const struct section *section = &input->experiment->sections[i];
        if (!input->program || section->kind != SECTION_BUFFER ||
            !(unused_is_argument(input->program, section->name, true) ||
              unused_is_argument(input->program, section->name, false)))
            add_remaining(&builder, section, false);
    }
    return builder.list;
}

const char *launch_rows_apply(struct pool *pool, struct experiment *experiment,
                              const struct launch_row *row, const char *text)
{
    struct address address = row->address;
    if (key_find(address.kind, address.key)->kind != HOLDS_EXACT_TEXT)
        text = str_trim(pool, text, strlen(text));
    if (row->kind == ROW_NEW_DEFINE && *text) {
        text += str_starts(text, "-D") ? 2 : 0;
        address.key = pool_slice(pool, text, str_name_length(text));
        const char *rest = text + strlen(address.key);
        if (!*address.key || (*rest && *rest != '=' && *rest != ' '))
            return "write NAME=VALUE, with a name of letters, digits and _";
        rest += strspn(rest, " =");
        text = *rest ? rest : "1";
    } else if (row->kind == ROW_SIZE && *text) {
        address.key = resolver_split_sizes(pool, text, false).count > 1 ? "shape" : "count";
    }
    experiment_set(experiment, address, *text ? text : NULL);
    return NULL;
}

void launch_rows_add_step(struct experiment *experiment, const struct plan *plan,
                          const char *kernel)
{
    if (plan->step_count == 1 && !*plan->steps[0].section) {
        experiment_open_section(experiment, SECTION_STEP, "");
        experiment_name_step(experiment, kernel_shown_name(plan->steps[0].kernel));
    }
    const char *name = kernel;
    for (int n = 2; experiment_section(experiment, SECTION_STEP, name); n++)
        name = pool_format(&experiment->pool, "%s_%d", kernel, n);
    experiment_open_section(experiment, SECTION_STEP, name);
    if (name != kernel)
        experiment_set(experiment, STEP_KEY(name, "kernel"), kernel);
}

const char *launch_rows_scale(struct pool *pool, const struct launch_row *row, bool doubled)
{
    struct strings pieces = expr_split(pool, row->set ? row->set : row->unset);
    for (size_t i = 0; i < pieces.count; i++) {
        struct number value;
        if (!number_parse(pieces.items[i], &value))
            return NULL;
        if (value.kind == NUMBER_INTEGER && value.integer > INT64_MIN / 2 &&
            value.integer < INT64_MAX / 2)
            value.integer = doubled ? value.integer * 2 + !value.integer
                                    : value.integer / 2 + (value.integer == 1);
        else
            value = number_real(number_to_real(value) * (doubled ? 2 : 0.5));
        pieces.items[i] = pool_text(pool, number_text(value, false).text);
    }
    return strings_join(pool, &pieces, ", ");
}
