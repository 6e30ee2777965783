#include "core/tuning/constraint.h"

#include "core/clc/directive.h"
#include "core/clc/lexer.h"
#include "core/resolve/resolver.h"

#include <string.h>

enum { DEEPEST_NAME = 32, MOST_REPLACEMENTS = 1000 };

/* A value of a key: as a whole, and as x, y and z. For 8x4, these are 32, 8, 4 and 1. */
struct key_value {
    struct number parts[4];
    bool is_auto;
};

/* A swept key is an array in the expression, so that the compiled form serves for all its values.
 */
struct key_use {
    size_t axis;
    struct key_value *values;
    struct type type;
    uint64_t elements[4];
};

struct constraint {
    struct clause clause;
    const struct axes *axes;
    const struct expr *expr;
    struct expr_scope scope;
    struct key_use *uses;
    size_t use_count;
};

struct expansion {
    struct pool *pool;
    const struct constraint_names *names;
    struct constraint *constraint; /* NULL inside a key's value, which may not use swept keys */
    size_t replacements;
    const char *mistake;
    const char *unknown; /* the first name that it found no meaning for */
};

/* The length of the longest swept key that `text` starts with; or 0. */
static size_t match_key(const struct axes *axes, const char *text, size_t *axis)
{
    size_t longest = 0;
    for (size_t a = 0; a < axes->count; a++) {
        const char *key = axes->items[a].key;
        if (str_starts(key, "defines.") && !str_starts(text, key))
            key += strlen("defines.");
        if (str_starts(text, key) && !char_continues_name(text[strlen(key)]) &&
            strlen(key) > longest) {
            longest = strlen(key);
            *axis = a;
        }
    }
    return longest;
}

/* Writes the key as an element of its array, and returns the length of the .x that may follow. */
static size_t write_key(struct expansion *expansion, size_t axis, const char *after,
                        struct strbuf *out)
{
    struct constraint *constraint = expansion->constraint;
    if (!constraint) {
        expansion->mistake = "the value of a key that it names depends on a swept key";
        return 0;
    }
    size_t use = 0;
    while (use < constraint->use_count && constraint->uses[use].axis != axis)
        use++;
    if (use == constraint->use_count)
        POOL_APPEND(expansion->pool, constraint->uses, constraint->use_count)->axis = axis;
    bool has_part = *after == '.' && str_name_length(after + 1) == 1 && strchr("xyz", after[1]);
    strbuf_format(out, "__key%zu[%d]", use, has_part ? after[1] - 'x' + 1 : 0);
    return has_part ? 2 : 0;
}

/* With two definitions, an #if chooses between them, and it may ask about a swept key. */
static const char *macro_body(struct expansion *expansion, const char *name)
{
    const char *body = NULL;
    for (struct code_line line = directive_begin(expansion->names->source);
         directive_next_line(&line);) {
        if (line.directive != DIRECTIVE_DEFINE || !lexer_is_word(line.operands, name) ||
            line.operands[strlen(name)] == '(')
            continue;
        const char *start = line.operands + strlen(name);
        if (body)
            expansion->mistake = pool_format(
                expansion->pool, "the source defines '%s' in more than one place", name);
        body = str_replace_all(expansion->pool,
                               pool_slice(expansion->pool, start, (size_t)(line.end - start)),
                               "\\\n", " ");
    }
    return body;
}

static void expand(struct expansion *expansion, const char *text, unsigned depth,
                   struct strbuf *out);

static void write_name(struct expansion *expansion, const char *name, unsigned depth,
                       struct strbuf *out)
{
    const struct experiment *experiment = expansion->names->experiment;
    const char *param = experiment_get(experiment, PARAM_KEY(name));
    const char *set = param ? param : experiment_get(experiment, DEFINE_KEY(name));
    const char *body =
        set ? pool_format(expansion->pool, "(%s)", set) : macro_body(expansion, name);
    bool is_constant = false;
    for (size_t i = 0; i < expansion->names->constant_count; i++)
        is_constant |= str_equal(expansion->names->constants[i].name, name);
    if (body && (depth == DEEPEST_NAME || ++expansion->replacements > MOST_REPLACEMENTS))
        expansion->mistake =
            pool_format(expansion->pool, "'%s' depends on itself, or on too many names", name);
    else if (body)
        expand(expansion, body, depth + 1, out);
    else if (!is_constant && str_among(name, "i col row slice lane"))
        expansion->mistake = pool_format(expansion->pool, "there is no parameter '%s'", name);
    else
        strbuf_add(out, name);
    if (!body && !is_constant && !lexer_is_type(name) && !expansion->unknown)
        expansion->unknown = name;
}

static void expand(struct expansion *expansion, const char *text, unsigned depth,
                   struct strbuf *out)
{
    while (*text && !expansion->mistake) {
        enum lexeme kind;
        size_t length = lexer_next(text, &kind);
        size_t axis = 0;
        size_t key_length =
            kind == LEXEME_NAME ? match_key(expansion->names->axes, text, &axis) : 0;
        if (key_length)
            length = key_length + write_key(expansion, axis, text + key_length, out);
        else if (kind == LEXEME_NAME && *str_skip_blanks(text + length) != '(')
            write_name(expansion, pool_slice(expansion->pool, text, length), depth, out);
        else if (kind == LEXEME_COMMENT || kind == LEXEME_NEWLINE)
            strbuf_add_char(out, ' ');
        else
            strbuf_add_bytes(out, text, length);
        text += length;
    }
}

/* NULL, with the expansion's mistake set, if there is one. */
static const char *expanded(struct expansion *expansion, const char *text)
{
    struct strbuf out = {0};
    expansion->replacements = 0;
    expand(expansion, text, 0, &out);
    const char *whole = strbuf_finish(&out, expansion->pool);
    return expansion->mistake ? NULL : whole;
}

static bool read_value(struct expansion *expansion, const char *text, struct key_value *value)
{
    struct expr_scope scope = {expansion->names->constants, expansion->names->constant_count};
    struct strings sizes = resolver_split_sizes(expansion->pool, text, false);
    struct expr_error error;
    for (size_t part = 0; part < COUNT_OF(value->parts); part++)
        value->parts[part] = number_integer(1);
    value->is_auto = str_equal_nocase(text, "auto");
    for (size_t i = 0; !value->is_auto && i < sizes.count; i++) {
        const char *size = i < 3 ? expanded(expansion, sizes.items[i]) : NULL;
        if (!size || !expr_value(size, &scope, &value->parts[i + 1], &error))
            return false;
        value->parts[0] =
            i ? number_real(number_to_real(value->parts[0]) * number_to_real(value->parts[i + 1]))
              : value->parts[1];
        if (i)
            number_make_whole(&value->parts[0]);
    }
    return true;
}

static void read_values(struct expansion *expansion, const struct axis *axis, struct key_use *use)
{
    bool is_real = false;
    use->values = pool_alloc(expansion->pool, axis->values.count, sizeof *use->values);
    for (size_t v = 0; v < axis->values.count && !expansion->mistake; v++) {
        if (!read_value(expansion, axis->values.items[v], &use->values[v]) && !expansion->mistake)
            expansion->mistake = pool_format(expansion->pool, "%s=%s is not a number", axis->key,
                                             axis->values.items[v]);
        is_real |= use->values[v].parts[0].kind != NUMBER_INTEGER;
    }
    use->type = type_vector(expansion->pool, is_real ? SCALAR_DOUBLE : SCALAR_LONG, 1);
}

static const char *suggest_name(struct pool *pool, const struct constraint_names *names,
                                const char *unknown)
{
    struct strings known = {0};
    for (size_t a = 0; a < names->axes->count; a++)
        strings_add(pool, &known, names->axes->items[a].key);
    for (size_t i = 0; i < names->constant_count; i++)
        strings_add_once(pool, &known, names->constants[i].name);
    return strings_suggest(pool, &known, unknown);
}

struct constraint *constraint_compile(struct pool *pool, const struct clause *clause,
                                      const struct constraint_names *names,
                                      struct findings *findings)
{
    struct constraint *constraint = pool_alloc(pool, 1, sizeof *constraint);
    *constraint = (struct constraint){*clause, names->axes};
    struct expansion expansion = {pool, names, constraint};
    const char *text = expanded(&expansion, clause->text);
    struct expr_array *arrays = pool_alloc(pool, constraint->use_count, sizeof *arrays);
    expansion.constraint = NULL;
    for (size_t i = 0; i < constraint->use_count; i++) {
        struct key_use *use = &constraint->uses[i];
        read_values(&expansion, &names->axes->items[use->axis], use);
        arrays[i] = (struct expr_array){pool_format(pool, "__key%zu", i), &use->type,
                                        COUNT_OF(use->elements), use->elements};
    }
    constraint->scope = (struct expr_scope){names->constants, names->constant_count, arrays,
                                            constraint->use_count, .per_element = true};
    struct expr_error error = {0};
    if (!expansion.mistake)
        constraint->expr = expr_compile(pool, text, &constraint->scope, &error);
    if (constraint->expr)
        return constraint;
    findings_input_error(findings, "input-bad-constraint", clause->place, "where %s: %s",
                         clause->text, expansion.mistake ? expansion.mistake : error.message);
    if (str_equal(error.id, "input-unknown-name") && expansion.unknown)
        findings_suggest(findings, suggest_name(pool, names, expansion.unknown));
    else
        findings_suggest(findings, *error.fix ? error.fix : NULL);
    return NULL;
}

size_t constraint_last_axis(const struct constraint *constraint)
{
    size_t last = 0;
    for (size_t i = 0; i < constraint->use_count; i++)
        last = MAX(last, constraint->uses[i].axis);
    return last;
}

const struct clause *constraint_clause(const struct constraint *constraint)
{
    return &constraint->clause;
}

static void report_failure(const struct constraint *constraint, const coordinate *point,
                           const struct expr_error *error, struct findings *findings)
{
    struct strbuf values = {0};
    for (size_t i = 0; i < constraint->use_count; i++) {
        const struct axis *axis = &constraint->axes->items[constraint->uses[i].axis];
        strbuf_format(&values, "%s %s=%s", i ? "" : ", with", axis->key,
                      axis->values.items[point[constraint->uses[i].axis]]);
    }
    findings_input_error(findings, "input-bad-constraint", constraint->clause.place,
                         "where %s: %s%s", constraint->clause.text, error->message,
                         strbuf_text(&values));
    strbuf_free(&values);
}

bool constraint_holds(const struct constraint *constraint, const coordinate *point,
                      struct findings *findings)
{
    for (size_t i = 0; i < constraint->use_count; i++) {
        struct key_use *use = &constraint->uses[i];
        const struct key_value *value = &use->values[point[use->axis]];
        if (value->is_auto) /* nobody knows what the driver will choose */
            return false;
        for (size_t part = 0; part < COUNT_OF(use->elements); part++)
            type_store(&use->type, use->elements, part, 0, value->parts[part]);
    }
    struct number result;
    struct expr_error error;
    if (expr_evaluate(constraint->expr, (struct expr_element){0, 1, 1}, &result, &error))
        return number_to_real(result) != 0;
    if (findings)
        report_failure(constraint, point, &error, findings);
    return false;
}
