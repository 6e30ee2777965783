#include "core/tuning/request.h"

#include <string.h>

enum { LONGEST_BUDGET = 10000000, MOST_TRIES = 1000000 };

bool request_read_budget(struct sweep_request *request, const char *text, struct findings *findings)
{
    struct number value;
    if (!number_parse(text, &value) || !(number_to_real(value) > 0) ||
        number_to_real(value) > LONGEST_BUDGET)
        return findings_input_error(
            findings, "input-bad-budget", NOWHERE,
            "the budget is a number of seconds above 0 and up to %d, not '%s'", LONGEST_BUDGET,
            text);
    request->budget = MAX((int64_t)(number_to_real(value) * SECOND), 1);
    return true;
}

bool request_read_tries(struct sweep_request *request, const char *text, struct findings *findings)
{
    struct number value;
    if (!number_parse(text, &value) || !number_make_whole(&value) || value.integer < 1 ||
        value.integer > MOST_TRIES)
        return findings_input_error(findings, "input-bad-tries", NOWHERE,
                                    "the number of tries is a whole number from 1 to %d, not '%s'",
                                    MOST_TRIES, text);
    request->tries = (size_t)value.integer;
    return true;
}

/* What follows `word` and a blank; or NULL. A parameter may have that name, as in `budget = 1,2`.
 */
static const char *after_word(const char *part, const char *word)
{
    if (!str_starts(part, word) || !char_is_blank(part[strlen(word)]))
        return NULL;
    const char *rest = str_skip_blanks(part + strlen(word));
    return *rest == '=' ? NULL : rest;
}

bool request_read_line(struct pool *pool, const char *line, struct sweep_request *out,
                       struct findings *findings)
{
    struct strings parts = strings_split(pool, line, ";");
    bool is_good = true;
    *out = (struct sweep_request){0};
    for (size_t i = 0; is_good && i < parts.count; i++) {
        const char *part = parts.items[i];
        if (after_word(part, "where"))
            strings_add(pool, &out->where, after_word(part, "where"));
        else if (after_word(part, "budget"))
            is_good = request_read_budget(out, after_word(part, "budget"), findings);
        else if (after_word(part, "tries"))
            is_good = request_read_tries(out, after_word(part, "tries"), findings);
        else if (after_word(part, "resume"))
            out->resume = after_word(part, "resume");
        else
            strings_add(pool, &out->over, part);
    }
    return is_good;
}

static void add_given(struct pool *pool, struct clauses *list, const struct strings *given)
{
    for (size_t i = 0; i < given->count; i++)
        *POOL_APPEND(pool, list->items, list->count) =
            (struct clause){.text = pool_text(pool, given->items[i])};
}

/* `over.T = 4, 8` means `over = T=4, 8`. What follows `where.` is only a label. */
static void add_written(struct pool *pool, struct clauses *list,
                        const struct experiment *experiment, const char *key)
{
    const struct section *section = experiment_section(experiment, SECTION_SWEEP, "");
    for (size_t i = 0; section && i < section->count; i++) {
        const struct setting *setting = &section->settings[i];
        if (!str_starts(setting->key, key))
            continue;
        struct strings parts = {0};
        if (str_starts(setting->key, "over."))
            strings_add(pool, &parts,
                        pool_format(pool, "%s=%s", setting->key + strlen("over."), setting->value));
        else
            parts = strings_split(pool, setting->value, ";");
        struct place place = {setting->line ? pool_text_or_null(pool, experiment->path) : NULL,
                              setting->line};
        for (size_t k = 0; k < parts.count; k++)
            *POOL_APPEND(pool, list->items, list->count) = (struct clause){parts.items[k], place};
    }
}

struct clauses request_keys(struct pool *pool, const struct sweep_request *request,
                            const struct experiment *experiment)
{
    struct clauses list = {0};
    add_given(pool, &list, &request->over);
    if (!list.count)
        add_written(pool, &list, experiment, "over");
    return list;
}

struct clauses request_constraints(struct pool *pool, const struct sweep_request *request,
                                   const struct experiment *experiment)
{
    struct clauses list = {0};
    add_written(pool, &list, experiment, "where");
    add_given(pool, &list, &request->where);
    return list;
}
