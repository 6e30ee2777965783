#include "core/resolve/resolver.h"

#include "base/strbuf.h"

#include <string.h>

struct place resolver_place(struct resolver *resolver, struct address address)
{
    return (struct place){.field = address_text(&resolver->scratch, address)};
}

bool resolver_error(struct resolver *resolver, const char *id, struct address address,
                    const char *fix, const char *format, ...)
{
    struct place place = resolver_place(resolver, address);
    const struct finding *earlier = findings_for_field(resolver->findings, place.field);
    if (resolver->quiet || (earlier && earlier->severity == SEVERITY_ERROR))
        return false;
    va_list arguments;
    va_start(arguments, format);
    const char *reason = pool_vformat(&resolver->scratch, format, arguments);
    va_end(arguments);
    findings_input_error(resolver->findings, id, place, "%s: %s",
                         *address.section ? place.field : address.key, reason);
    findings_suggest(resolver->findings, fix);
    return false;
}

struct shape resolver_measure(struct resolver *resolver, struct address address, const char *path,
                              const struct type *type)
{
    struct findings *findings = resolver->findings;
    size_t known = findings->count;
    struct shape shape =
        resolver->input->measure(resolver->input->measure_context, path, type, findings);
    for (; known < findings->count; known++)
        findings->items[known].place.field = address_text(&findings->pool, address);
    return shape;
}

struct data_facts resolver_file_facts(const struct resolver *resolver, const char *path)
{
    return resolver->input->file_facts ? resolver->input->file_facts(path)
                                       : (struct data_facts){SCALAR_COUNT, 0};
}

static bool is_variable(const struct plan *plan, const char *name)
{
    for (size_t i = 0; i < plan->loop_count; i++) {
        if (str_equal(plan->loops[i].variable, name))
            return true;
    }
    return false;
}

const char *resolver_expand(struct resolver *resolver, struct pool *pool, const char *text)
{
    struct strbuf out = {0};
    for (const char *at = text; *at;) {
        size_t length = 1;
        while (char_continues_name(*at) && char_continues_name(at[length]))
            length++;
        struct pool scratch = {0};
        const char *word = pool_slice(&scratch, at, length);
        const char *after = str_skip_blanks(at + length);
        bool is_free = str_is_name(word) && (at == text || !strchr(".'", at[-1])) &&
                       *after != '(' && *after != '[' && !plan_param(resolver->plan, word) &&
                       !is_variable(resolver->plan, word) &&
                       !str_among(word, "i col row slice lane") && out.length < MEBIBYTE;
        const char *body =
            is_free ? preprocess_constant(&scratch, &resolver->input->outline->code, word) : NULL;
        strbuf_add(&out, body ? body : word);
        pool_free(&scratch);
        at += length;
    }
    return strbuf_finish(&out, pool);
}

/* The innermost loop whose variable that setting can use, or NULL. */
static const struct plan_loop *loop_around(const struct plan *plan, struct address address)
{
    for (size_t i = 0; address.kind == SECTION_STEP && plan->loop_count && i < plan->step_count;
         i++) {
        if (str_equal(plan->steps[i].section, address.section))
            return plan_loop(plan, plan->steps[i].loop);
    }
    for (size_t i = 0; address.kind == SECTION_LOOP && i < plan->loop_count; i++) {
        if (str_equal(plan->loops[i].name, address.section))
            return plan_loop(plan,
                             str_among(address.key, "from times") ? plan->loops[i].outer : i + 1);
    }
    return NULL;
}

const struct plan_loop *resolver_variable(const struct resolver *resolver, struct address address,
                                          const char *name)
{
    const struct plan_loop *loop = loop_around(resolver->plan, address);
    while (loop && !str_equal(loop->variable, name))
        loop = plan_loop(resolver->plan, loop->outer);
    return loop;
}

const char *resolver_formula(struct resolver *resolver, struct address address, const char *text)
{
    struct plan *plan = resolver->plan;
    const struct plan_loop *loop = text ? loop_around(plan, address) : NULL;
    text = loop ? resolver_expand(resolver, &resolver->scratch, text) : NULL;
    while (loop && !(loop->variable && expr_mentions(text, loop->variable)))
        loop = plan_loop(plan, loop->outer);
    return loop ? pool_text(&plan->pool, text) : NULL;
}

static const struct expr_variable *first_values(struct resolver *resolver,
                                                const struct plan_loop *loop)
{
    if (!loop)
        return NULL;
    const struct number *value = &resolver->first_values[loop - resolver->plan->loops];
    struct expr_variable variable = {
        loop->variable, value, value->kind == NUMBER_REAL,
        first_values(resolver, plan_loop(resolver->plan, loop->outer))};
    return loop->variable ? pool_copy(&resolver->scratch, &variable, 1, sizeof variable)
                          : variable.outer;
}

static bool report_error(struct resolver *resolver, struct address address,
                         const struct expr_error *error)
{
    return resolver_error(resolver, error->id, address, *error->fix ? error->fix : NULL, "%s",
                          error->message);
}

bool resolver_evaluate(struct resolver *resolver, struct address address, const char *text,
                       struct number *value)
{
    struct expr_scope scope = plan_scope(&resolver->scratch, resolver->plan, NULL);
    struct expr_error error;
    scope.seed = str_hash(0, address.key, strlen(address.key));
    scope.variables = first_values(resolver, loop_around(resolver->plan, address));
    if (expr_value(resolver_expand(resolver, &resolver->scratch, text), &scope, value, &error))
        return true;
    *value = number_integer(1);
    return resolver_formula(resolver, address, text) || report_error(resolver, address, &error);
}

static unsigned read_choice(struct resolver *resolver, struct address address, const char *text,
                            const struct key_info *key)
{
    struct strings names = {0};
    for (unsigned i = 0; i < key->choice_count; i++) {
        strings_add(&resolver->scratch, &names, key->choices[i].name);
        if (str_equal_nocase(str_replace_all(&resolver->scratch, text, "_", "-"), names.items[i]))
            return i;
    }
    resolver_error(resolver, "input-unknown-choice", address,
                   strings_suggest(&resolver->scratch, &names, text), "there is no %s '%s'",
                   key->choice_noun, text);
    return 0;
}

void resolver_read_keys(struct resolver *resolver, enum key_kind kind, enum section_kind section,
                        const char *name, void *owner)
{
    FOR_EACH_KEY (key, section) {
        struct address address = {section, name, key->name};
        const char *text = key->kind == kind ? experiment_get(resolver->experiment, address) : NULL;
        void *member = (char *)owner + key->member;
        struct number value;
        struct expr_error error;
        if (text && kind == HOLDS_CHOICE)
            *(unsigned *)member = read_choice(resolver, address, text, key);
        else if (text && resolver_evaluate(resolver, address, text, &value) &&
                 !amount_from_number(value, member, &error) &&
                 !resolver_formula(resolver, address, text))
            report_error(resolver, address, &error);
    }
}

struct strings resolver_split_sizes(struct pool *pool, const char *text, bool zero_may_lead)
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
    struct expr_error error;
    *size = smallest;
    return size_from_number(value, smallest, size, &error) ||
           resolver_formula(resolver, address, text) || report_error(resolver, address, &error);
}

bool resolver_sizes(struct resolver *resolver, struct address address, size_t smallest,
                    bool zero_may_lead, struct shape *shape)
{
    const char *text = experiment_get(resolver->experiment, address);
    if (!text)
        return false;
    struct strings pieces = resolver_split_sizes(&resolver->scratch, text, zero_may_lead);
    for (size_t i = 1; i < pieces.count; i++) {
        if (pieces.items[i][0] == '0' && char_is_digit(pieces.items[i][1]))
            return resolver_error(resolver, "input-comma-in-size", address,
                                  "write thousands without commas",
                                  "a comma here starts another dimension");
    }
    if (pieces.count > 3)
        return resolver_error(resolver, "input-too-many-dimensions", address,
                              "give 1, 2 or 3 sizes", "it has %zu dimensions", pieces.count);
    struct shape read = {(unsigned)pieces.count, {1, 1, 1}};
    for (size_t i = 0; i < pieces.count; i++) {
        if (!read_size(resolver, address, pieces.items[i], smallest, &read.extent[i]))
            return false;
    }
    *shape = read;
    return true;
}

bool resolver_buffer_shape(struct resolver *resolver, const struct buffer_facts *facts,
                           struct shape *shape)
{
    const char *name = facts->buffer->name;
    if (resolver_sizes(resolver, BUFFER_KEY(name, "shape"), 1, false, shape))
        return true;
    if (resolver_sizes(resolver, BUFFER_KEY(name, "count"), 0, false, shape)) {
        if (shape->rank > 1)
            return resolver_error(
                resolver, "input-count-has-dimensions", BUFFER_KEY(name, "count"),
                "use shape for rows and columns, and write thousands without commas",
                "a count is one number");
        if (facts->data.rank && shape_count(&facts->data) == shape->extent[0])
            *shape = facts->data;
        return true;
    }
    *shape = facts->data;
    return shape->rank != 0;
}

bool resolver_mentions(const struct resolver *resolver, const char *name,
                       bool (*uses)(const char *, const char *))
{
    for (struct setting_cursor at = {0}; experiment_next(resolver->experiment, &at);) {
        bool is_data = (at.address.kind == SECTION_BUFFER || at.address.kind == SECTION_LOOP ||
                        at.address.kind == SECTION_SWEEP) &&
                       key_find(at.address.kind, at.address.key)->kind < HOLDS_EXPRESSIONS;
        if (at.address.kind != SECTION_EXPERIMENT && !is_data && uses(at.setting->value, name) &&
            !resolver_variable(resolver, at.address, name))
            return true;
    }
    return false;
}
