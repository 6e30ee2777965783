#include "core/clc/outline.h"

#include <string.h>

enum { RECORD_NESTING_LIMIT = 16 };

static bool is_qualifier(const char *word)
{
    return str_among(
        str_starts(word, "__") ? word + 2 : word,
        "global local constant private generic read_only write_only read_write const volatile "
        "restrict restrict__ static extern typedef register");
}

static const char *scan_record(struct outline *outline, size_t *at, size_t end, unsigned depth);

/* Reads "const float *a, b[4]" from [at, end). */
static void scan_declarations(struct outline *outline, size_t at, size_t end,
                              struct declarations *out, unsigned depth)
{
    const struct tokens *tokens = &outline->code.tokens;
    struct strings words = {0};
    struct declaration next = {0};
    const char *type = NULL;
    for (; at <= end; at++) {
        const struct token *token = at < end ? &tokens->items[at] : NULL;
        if (!token || str_equal(token->text, ",")) {
            if (words.count > (type ? 0 : 1)) {
                next.name = words.items[--words.count];
                type = type ? type : strings_join(&outline->pool, &words, " ");
                next.type = type;
                *POOL_APPEND(&outline->pool, out->items, out->count) = next;
            }
            words.count = 0;
            next = (struct declaration){0};
        } else if (str_equal(token->text, "__attribute__")) {
            at = MIN(tokens_closing(tokens, at + 1), end - 1);
        } else if (str_among(token->text, "struct union enum")) {
            strings_add(&outline->pool, &words, scan_record(outline, &at, end, depth));
        } else if (str_equal(token->text, "[")) {
            next.array_rank++;
            at = MIN(tokens_closing(tokens, at), end - 1);
        } else if (token->kind == LEXEME_NAME && !is_qualifier(token->text)) {
            strings_add(&outline->pool, &words, token->text);
            next.line = token->line;
        } else {
            next.is_pointer |= str_equal(token->text, "*");
        }
    }
}

/* The fields of a struct or union without a name, the last that was read, count as the outer's. */
static void adopt_unnamed_member(struct outline *outline, struct record *outer)
{
    const struct declarations *inner = &outline->records[outline->record_count - 1].fields;
    outer->lacks_members |= outline->records[outline->record_count - 1].lacks_members;
    for (size_t i = 0; i < inner->count; i++)
        *POOL_APPEND(&outline->pool, outer->fields.items, outer->fields.count) = inner->items[i];
}

/* Reads "struct tag { … }" or "struct tag", leaves `at` on its last token, and returns its name. */
static const char *scan_record(struct outline *outline, size_t *at, size_t end, unsigned depth)
{
    const struct tokens *tokens = &outline->code.tokens;
    const char *keyword = tokens->items[*at].text;
    while (*at + 1 < end && tokens_is(tokens, *at + 1, "__attribute__"))
        *at = MIN(tokens_closing(tokens, *at + 2), end - 1);
    bool tagged = *at + 1 < end && tokens_is_name(tokens, *at + 1);
    *at += tagged;
    struct record record = {
        .name = tagged ? pool_format(&outline->pool, "%s %s", keyword, tokens->items[*at].text)
                       : pool_format(&outline->pool, "%s #%zu", keyword, *at)};
    if (*at + 1 >= end || !tokens_is(tokens, *at + 1, "{"))
        return record.name;
    size_t field = *at + 2;
    *at = MIN(tokens_closing(tokens, *at + 1), end - 1);
    if (str_equal(keyword, "enum") || depth >= RECORD_NESTING_LIMIT)
        return record.name;
    while (field < *at) {
        size_t semicolon = tokens_find(tokens, field, *at, ";");
        size_t known = record.fields.count;
        size_t known_records = outline->record_count;
        scan_declarations(outline, field, semicolon, &record.fields, depth + 1);
        if (record.fields.count == known && tokens_is(tokens, field + 1, "{") &&
            outline->record_count > known_records)
            adopt_unnamed_member(outline, &record);
        field = semicolon + 1;
    }
    /* A union's members overlap, so it shows as the first. */
    if (str_equal(keyword, "union") && record.fields.count > 1) {
        record.fields.count = 1;
        record.lacks_members = true;
    }
    *POOL_APPEND(&outline->pool, outline->records, outline->record_count) = record;
    return record.name;
}

/* Adds the function whose head is [start, brace), if that is what stands there. */
static bool scan_function(struct outline *outline, size_t start, size_t brace)
{
    const struct tokens *tokens = &outline->code.tokens;
    struct function function = {.body = brace + 1, .body_end = tokens_closing(tokens, brace)};
    size_t bracket = 0;
    for (size_t at = start; at < brace; at++) {
        const struct token *token = &tokens->items[at];
        function.is_kernel |= str_among(token->text, "kernel __kernel");
        if (str_equal(token->text, "="))
            return false;
        if (!tokens_is(tokens, at + 1, "("))
            continue;
        if (token->kind == LEXEME_NAME && !str_starts(token->text, "__attribute")) {
            function.name = token->text;
            function.line = token->line;
            bracket = at + 1;
        }
        at = tokens_closing(tokens, at + 1);
    }
    if (!function.name)
        return false;
    for (size_t end = MIN(tokens_closing(tokens, bracket), brace), at = bracket + 1; at < end;) {
        size_t comma = tokens_find(tokens, at, end, ",");
        scan_declarations(outline, at, comma, &function.parameters, 0);
        at = comma + 1;
    }
    *POOL_APPEND(&outline->pool, outline->functions, outline->function_count) = function;
    return true;
}

/* Where a function or a struct is defined twice, the first counts. */
static void index_names(struct outline *outline)
{
    struct pool *pool = &outline->pool;
    for (size_t i = 0; i < outline->function_count; i++)
        name_map_add(pool, &outline->functions_by_name, outline->functions[i].name,
                     &outline->functions[i]);
    for (size_t i = 0; i < outline->record_count; i++)
        name_map_add(pool, &outline->records_by_name, outline->records[i].name,
                     &outline->records[i]);
    for (size_t i = 0; i < outline->typedefs.count; i++) {
        const struct declaration *alias = &outline->typedefs.items[i];
        if (alias->is_pointer || alias->array_rank)
            name_map_add(pool, &outline->element_types, alias->name, alias->type);
        else /* it can only name an earlier one */
            name_map_set(pool, &outline->base_types, alias->name,
                         outline_base_type(outline, alias->type));
    }
}

/* Whether the declaration [start, end) may make a variable that a kernel can change. */
static bool declares_variable(const struct tokens *tokens, size_t start, size_t end)
{
    bool is_fixed = false;
    bool has_name = false;
    bool is_tag = false; /* the next name follows struct, union or enum */
    for (size_t at = start; at < end && !tokens_is(tokens, at, "="); at++) {
        if (tokens_is(tokens, at, "typedef"))
            return false;
        if (tokens_among(tokens, at, "constant __constant sampler_t"))
            is_fixed = true;
        else if (tokens_is(tokens, at, "*")) /* what came before is about the pointer's target */
            is_fixed = false;
        if (tokens_among(tokens, at, "__attribute__ _Pragma _Static_assert __typeof__")) {
            at = tokens_closing(tokens, at + 1);
            continue;
        }
        if (tokens_is_call(tokens, at) && !tokens_is(tokens, at + 2, "*"))
            return false; /* a prototype */
        bool starts_tag = tokens_among(tokens, at, "struct union enum");
        has_name |= tokens_is_name(tokens, at) && !starts_tag && !is_tag;
        is_tag = starts_tag;
        if (tokens_among(tokens, at, "{ ["))
            at = tokens_closing(tokens, at);
    }
    return has_name && !is_fixed;
}

static bool has_static_variable(const struct tokens *tokens, const struct function *function)
{
    for (size_t at = function->body, start = at; at < function->body_end; at++) {
        if (tokens_among(tokens, at, "; { }")) {
            start = at + 1;
        } else if (tokens_is(tokens, at, "static")) {
            at = tokens_find(tokens, at, function->body_end, ";");
            if (declares_variable(tokens, start, at))
                return true;
            start = at + 1;
        }
    }
    return false;
}

struct outline outline_scan(const char *text, const char *predefined)
{
    struct outline outline = {0};
    outline.code = preprocess(&outline.pool, text, predefined);
    const struct tokens *tokens = &outline.code.tokens;
    for (size_t start = 0; start < tokens->count;) {
        size_t end = tokens_find(tokens, start, tokens->count, "; {");
        if (tokens_is(tokens, end, "{") && scan_function(&outline, start, end)) {
            outline.has_variables |=
                has_static_variable(tokens, &outline.functions[outline.function_count - 1]);
            start = tokens_closing(tokens, end) + 1;
            continue;
        }
        end = tokens_find(tokens, start, tokens->count, ";");
        outline.has_variables |= declares_variable(tokens, start, end);
        struct declarations ignored = {0};
        scan_declarations(&outline, start, tokens_find(tokens, start, end, "="),
                          tokens_is(tokens, start, "typedef") ? &outline.typedefs : &ignored, 0);
        start = end + 1;
    }
    index_names(&outline);
    return outline;
}

void outline_free(struct outline *outline)
{
    pool_free(&outline->pool);
    *outline = (struct outline){0};
}

const struct function *outline_function(const struct outline *outline, const char *name)
{
    return name ? name_map_get(&outline->functions_by_name, name) : NULL;
}

const char *outline_base_type(const struct outline *outline, const char *type)
{
    const char *base = name_map_get(&outline->base_types, type);
    return base ? base : type;
}

const char *outline_element_type(const struct outline *outline, const char *type)
{
    const char *element = name_map_get(&outline->element_types, outline_base_type(outline, type));
    return element ? element : type;
}

const struct record *outline_record(const struct outline *outline, const char *type)
{
    return name_map_get(&outline->records_by_name, outline_base_type(outline, type));
}

uint64_t outline_declarations_hash(const struct outline *outline)
{
    uint64_t hash = 0;
    size_t next = 0;
    for (size_t at = 0; at < outline->code.tokens.count; at++) {
        const char *text = outline->code.tokens.items[at].text;
        hash = str_hash(hash, text, strlen(text) + 1);
        if (next < outline->function_count && at + 1 == outline->functions[next].body)
            at = outline->functions[next++].body_end;
    }
    return hash;
}

bool outline_mentions(const struct outline *outline, const char *names)
{
    for (size_t i = 0; i < outline->code.tokens.count; i++) {
        if (tokens_among(&outline->code.tokens, i, names))
            return true;
    }
    return false;
}
