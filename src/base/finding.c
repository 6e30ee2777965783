#include "base/finding.h"

#include "base/str.h"
#include "base/strbuf.h"

const char *finding_kind_name(enum finding_kind kind)
{
    static const char *const names[FINDING_KIND_COUNT] = {
        "input",   "build",  "launch",     "out-of-bounds", "mismatch",       "crash",
        "timeout", "race",   "divergence", "uninitialized", "devices-differ", "guess",
        "driver",  "loader", "not-finite", "undefined",     "performance"};
    return names[kind];
}

enum finding_kind finding_kind_of(const char *id)
{
    enum finding_kind kind = 0;
    while (kind < FINDING_KIND_COUNT && !str_starts(id, finding_kind_name(kind)))
        kind++;
    return kind;
}

bool finding_is(const struct finding *finding, const char *id)
{
    return finding && str_equal(finding->id, id);
}

const char *severity_name(enum severity severity)
{
    static const char *const names[SEVERITY_COUNT] = {"error", "warning", "note"};
    return names[severity];
}

const char *place_text(struct pool *pool, const struct place *place)
{
    if (!place->file)
        return "";
    if (!place->line)
        return place->file;
    if (!place->column)
        return pool_format(pool, "%s:%u", place->file, place->line);
    return pool_format(pool, "%s:%u:%u", place->file, place->line, place->column);
}

const char *findings_text(struct pool *pool, const struct findings *list)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < list->count; i++) {
        const struct finding *finding = &list->items[i];
        const char *place = place_text(pool, &finding->place);
        strbuf_format(&text, "%s%s%s: %s [%s]\n", place, *place ? ": " : "",
                      severity_name(finding->severity), finding->message,
                      finding_kind_name(finding->kind));
        if (finding->fix)
            strbuf_format(&text, "  fix: %s\n", finding->fix);
    }
    return strbuf_finish(&text, pool);
}

static void add_owned(struct findings *list, struct finding finding)
{
    finding.id = pool_text(&list->pool, finding.id);
    finding.kind = finding_kind_of(finding.id);
    finding.place.file = pool_text_or_null(&list->pool, finding.place.file);
    finding.place.field = pool_text_or_null(&list->pool, finding.place.field);
    finding.place.buffer = pool_text_or_null(&list->pool, finding.place.buffer);
    *POOL_APPEND(&list->pool, list->items, list->count) = finding;
}

void findings_add(struct findings *list, const char *id, enum severity severity, struct place place,
                  const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = pool_vformat(&list->pool, format, arguments);
    va_end(arguments);
    add_owned(list, (struct finding){id, .severity = severity, place, message});
}

bool findings_input_error(struct findings *list, const char *id, struct place place,
                          const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = pool_vformat(&list->pool, format, arguments);
    va_end(arguments);
    add_owned(list, (struct finding){id, .severity = SEVERITY_ERROR, place, message});
    return false;
}

bool findings_cannot_write(struct findings *list, const char *path, const char *failure)
{
    return findings_input_error(list, "input-cannot-write", NOWHERE, "cannot write %s: %s", path,
                                failure);
}

void findings_fix(struct findings *list, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    findings_last(list)->fix = pool_vformat(&list->pool, format, arguments);
    va_end(arguments);
}

void findings_suggest(struct findings *list, const char *fix)
{
    if (fix && *fix)
        findings_fix(list, "%s", fix);
}

struct finding *findings_last(struct findings *list)
{
    return &list->items[list->count - 1];
}

void findings_copy_one(struct findings *list, const struct finding *finding)
{
    struct finding copy = *finding;
    copy.message = pool_text(&list->pool, finding->message);
    copy.fix = pool_text_or_null(&list->pool, finding->fix);
    copy.quote = pool_text_or_null(&list->pool, finding->quote);
    copy.call = pool_text_or_null(&list->pool, finding->call);
    add_owned(list, copy);
}

static bool holds(const struct findings *list, const struct finding *finding)
{
    for (size_t i = 0; i < list->count; i++) {
        const struct finding *held = &list->items[i];
        if (held->place.line == finding->place.line &&
            held->place.column == finding->place.column &&
            str_equal(held->message, finding->message) &&
            str_equal(held->place.file, finding->place.file) &&
            str_equal(held->place.field, finding->place.field))
            return true;
    }
    return false;
}

void findings_merge(struct findings *list, const struct findings *more)
{
    for (size_t i = 0; i < more->count; i++) {
        if (!holds(list, &more->items[i]))
            findings_copy_one(list, &more->items[i]);
    }
}

void findings_sort(struct findings *list)
{
    for (size_t i = 1; i < list->count; i++) {
        struct finding moved = list->items[i];
        size_t to = i;
        for (; to > 0 && list->items[to - 1].severity > moved.severity; to--)
            list->items[to] = list->items[to - 1];
        list->items[to] = moved;
    }
}

size_t findings_count(const struct findings *list, enum severity severity)
{
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++)
        count += list->items[i].severity == severity;
    return count;
}

bool findings_has_input_error(const struct findings *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].kind == FINDING_INPUT && list->items[i].severity == SEVERITY_ERROR)
            return true;
    }
    return false;
}

const struct finding *findings_first_error(const struct findings *list)
{
    for (size_t i = 0; i < list->count; i++) {
        if (list->items[i].severity == SEVERITY_ERROR)
            return &list->items[i];
    }
    return NULL;
}

const struct finding *findings_for_field(const struct findings *list, const char *field)
{
    const struct finding *gravest = NULL;
    for (size_t i = 0; i < list->count; i++) {
        const struct finding *finding = &list->items[i];
        if (str_equal(finding->place.field, field) &&
            (!gravest || finding->severity < gravest->severity))
            gravest = finding;
    }
    return gravest;
}

void findings_free(struct findings *list)
{
    pool_free(&list->pool);
    *list = (struct findings){0};
}
