#include "core/diagnose/oclgrind.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { OFFSET_BITS = 48, MOST_GROUPS = 40 };

/* The reports of one kind about one line. The texts are those of the first. */
struct report {
    enum finding_kind kind;
    const char *headline;
    const char *items[2]; /* the work-items that it names, as "3" or "(3, 1)" */
    const char *reached;  /* "36 out of 64" at a barrier */
    unsigned lines[2], column;
    unsigned store_line;
    bool is_exchange_loop, has_plain_store;
    const char *space; /* "global", "local", "private", or "" */
    const struct plan_buffer *buffer;
    int64_t offset;
    size_t count;
};

struct reader {
    struct pool pool;
    const struct finished_run *run;
    struct result *result;
    struct report *groups;
    size_t group_count;
};

static bool classify(const char *line, enum finding_kind *kind)
{
    static const struct {
        const char *phrase;
        enum finding_kind kind;
    } kinds[] = {{"data race at", FINDING_RACE},
                 {"divergence detected", FINDING_DIVERGENCE},
                 {"ninitialized", FINDING_UNINITIALIZED},
                 {"Invalid read", FINDING_OUT_OF_BOUNDS},
                 {"Invalid write", FINDING_OUT_OF_BOUNDS},
                 {"exceeds static array size", FINDING_OUT_OF_BOUNDS},
                 {"Invalid memory", FINDING_CRASH},
                 {"Unaligned address", FINDING_CRASH},
                 {"OCLGRIND FATAL ERROR", FINDING_DRIVER}};
    for (size_t i = 0; *line != '\t' && i < COUNT_OF(kinds); i++) {
        *kind = kinds[i].kind;
        if (strstr(line, kinds[i].phrase))
            return true;
    }
    return false;
}

/* An index below 0 borrows from the buffer's number, so the nearest start is the right one. */
static void locate(const struct reader *reader, struct report *report)
{
    const char *at = strstr(report->headline, " memory address 0x");
    const char *space = at;
    report->space = "";
    if (!at)
        return;
    while (space > report->headline && space[-1] != ' ')
        space--;
    report->space = str_starts(space, "local")     ? "__local"
                    : str_starts(space, "private") ? "private"
                                                   : "__global";
    uint64_t address = strtoull(strstr(at, "0x"), NULL, 16);
    for (size_t i = 0; str_equal(report->space, "__global") && i < reader->result->address_count;
         i++) {
        int64_t offset = (int64_t)(address - reader->result->addresses[i]);
        if (reader->result->addresses[i] && offset > -(INT64_C(1) << (OFFSET_BITS - 1)) &&
            offset < INT64_C(1) << (OFFSET_BITS - 1)) {
            report->buffer = &reader->run->plan->buffers[i];
            report->offset = offset;
        }
    }
}

/* Oclgrind always gives three ids. Only as many as the range has dimensions mean something. */
static const char *item_name(struct reader *reader, const char *ids)
{
    const struct plan *plan = reader->run->plan;
    struct strings parts =
        strings_split(&reader->pool, pool_slice(&reader->pool, ids, strcspn(ids, ")")), ",");
    size_t rank = 1;
    for (size_t i = 0; i < plan->step_count; i++)
        rank = MAX(rank, plan->steps[i].range.global.rank);
    parts.count = MIN(parts.count, rank);
    return pool_format(&reader->pool, rank > 1 ? "(%s)" : "%s",
                       strings_join(&reader->pool, &parts, ", "));
}

static void read_detail(struct reader *reader, struct report *report, const char *line)
{
    const char *at = strstr(line, "Global(");
    if (strstr(line, " call ") && strstr(line, "cmpxchg") &&
        str_starts(report->headline, "Read-write"))
        report->is_exchange_loop = true;
    else if (str_starts(line, "\t  store "))
        report->has_plain_store = true;
    if (at) {
        report->items[report->items[0] != NULL] = item_name(reader, at + strlen("Global("));
    } else if (str_starts(line, "\tAt line ")) {
        bool first = !report->lines[0];
        report->lines[!first] = (unsigned)strtoul(line + strlen("\tAt line "), NULL, 10);
        if (report->has_plain_store && !report->store_line)
            report->store_line = report->lines[!first];
        if (first && (at = strstr(line, "(column ")))
            report->column = (unsigned)strtoul(at + strlen("(column "), NULL, 10);
    } else if (str_starts(line, "\tOnly ") && (at = strstr(line, " work-items"))) {
        report->reached = pool_slice(&reader->pool, line + strlen("\tOnly "),
                                     (size_t)(at - line) - strlen("\tOnly "));
    }
}

static void note_out_of_bounds(struct reader *reader, const struct report *report)
{
    struct result *result = reader->result;
    struct out_of_bounds access = {0,
                                   (size_t)(report->buffer - reader->run->plan->buffers),
                                   report->offset,
                                   report->offset,
                                   false,
                                   strstr(report->headline, "write") != NULL};
    access.is_read = !access.is_written;
    if (report->offset >= 0) /* a wide access may start inside */
        access.nearest = access.farthest =
            MAX(report->offset, (int64_t)plan_buffer_bytes(report->buffer));
    for (size_t i = 0; i < result->out_of_bounds_count; i++) {
        struct out_of_bounds *known = &result->out_of_bounds[i];
        if (known->buffer == access.buffer && (known->nearest < 0) == (access.nearest < 0)) {
            known->farthest =
                llabs(access.farthest) > llabs(known->farthest) ? access.farthest : known->farthest;
            return;
        }
    }
    *POOL_APPEND(&result->pool, result->out_of_bounds, result->out_of_bounds_count) = access;
}

static void add_report(struct reader *reader, struct report report)
{
    locate(reader, &report);
    if (report.kind == FINDING_OUT_OF_BOUNDS && report.buffer)
        note_out_of_bounds(reader, &report);
    if (report.kind == FINDING_RACE && report.lines[1] && report.lines[1] < report.lines[0]) {
        unsigned later = report.lines[0];
        report.lines[0] = report.lines[1];
        report.lines[1] = later;
        report.column = 0;
    }
    for (size_t i = 0; i < reader->group_count; i++) {
        struct report *group = &reader->groups[i];
        if (group->kind != report.kind || group->lines[0] != report.lines[0] ||
            (report.kind != FINDING_UNINITIALIZED && group->buffer != report.buffer))
            continue;
        report.count = ++group->count;
        if (report.buffer && report.buffer == group->buffer &&
            llabs(report.offset) < llabs(group->offset))
            *group =
                report; /* threads report in any order; the lowest index is the same each time */
        return;
    }
    report.count = 1;
    if (reader->group_count < MOST_GROUPS)
        *POOL_APPEND(&reader->pool, reader->groups, reader->group_count) = report;
}

/* The array that the reported line indexes at, or last before, the reported column. */
static const char *array_named_in(struct reader *reader, const struct report *report,
                                  struct place place)
{
    const struct source_file *file = source_find(reader->run->source, place.file);
    struct strings lines = strings_lines(&reader->pool, file ? file->text : "");
    const char *text = place.line && place.line <= lines.count ? lines.items[place.line - 1] : "";
    const char *name = NULL;
    for (const char *at = text; *at; at += MAX(str_name_length(at), 1)) {
        const char *word = pool_slice(&reader->pool, at, str_name_length(at));
        const struct plan_buffer *buffer = plan_buffer(reader->run->plan, word);
        if (*word && *str_skip_blanks(at + strlen(word)) == '[' &&
            (!buffer || buffer->kind == ARGUMENT_LOCAL) &&
            (!name || (unsigned)(at - text) < report->column))
            name = word;
    }
    return name;
}

static const char *memory_name(struct reader *reader, const struct report *report,
                               struct place *place)
{
    if (report->buffer) {
        place->buffer = report->buffer->name;
        place->has_index = true;
        place->index = out_of_bounds_index(report->buffer, report->offset);
        return pool_format(&reader->pool, "%s[%" PRId64 "]", place->buffer, place->index);
    }
    const char *name =
        str_equal(report->space, "__global") ? NULL : array_named_in(reader, report, *place);
    if (name)
        return pool_format(&reader->pool, "the %s%sarray '%s'", report->space,
                           *report->space ? " " : "", name);
    return pool_format(&reader->pool, "%s%smemory", report->space, *report->space ? " " : "");
}

/* Whether both lines of a race are in one loop's braces, with a local barrier between them. Then
 * the race is between one round and the next. */
static bool is_between_rounds(const struct outline *outline, const struct report *report)
{
    const struct tokens *code = &outline->code.tokens;
    bool has_barrier = false, awaits_body = false;
    int depth = 0, loop_depth = 0, parentheses = 0; /* loop_depth is the outermost loop's, or 0 */
    for (size_t i = 0; i < code->count && code->items[i].line < report->lines[1]; i++) {
        const char *token = code->items[i].text;
        bool is_between = code->items[i].line > report->lines[0];
        parentheses += str_equal(token, "(") - str_equal(token, ")");
        depth += str_equal(token, "{") - str_equal(token, "}");
        if (awaits_body && !loop_depth && !is_between && str_equal(token, "{"))
            loop_depth = depth;
        else if (depth < loop_depth)
            loop_depth = 0;
        if (!parentheses && str_among(token, "for while do ; {"))
            awaits_body = !str_among(token, "; {");
        has_barrier |= is_between && str_equal(token, "CLK_LOCAL_MEM_FENCE");
    }
    return has_barrier && loop_depth;
}

static void describe_race(struct reader *reader, const struct report *report, struct place place,
                          struct findings *findings)
{
    const char *memory = memory_name(reader, report, &place);
    if (report->is_exchange_loop && !report->has_plain_store) {
        findings_add(findings, "race-read-beside-atomic", SEVERITY_NOTE, place,
                     "%s is read plainly while others exchange it atomically; that is safe if a "
                     "stale value only makes the loop try again",
                     memory);
        return;
    }
    unsigned other =
        report->lines[1] ? source_place(reader->run->source, report->lines[1], 0).line : place.line;
    const char *who = report->items[1] ? pool_format(&reader->pool, "work-items %s and %s",
                                                     report->items[1], report->items[0])
                                       : "several work-items";
    findings_add(findings, "race-conflicting-accesses", SEVERITY_ERROR, place,
                 "%s race on %s: one writes it while the other uses it%s", who, memory,
                 other == place.line ? ""
                                     : pool_format(&reader->pool, ", here and at line %u", other));
    if (!report->buffer && is_between_rounds(reader->run->outline, report)) {
        findings_fix(
            findings,
            "the loop's next round %s: end each round with another barrier(CLK_LOCAL_MEM_FENCE)",
            report->store_line == report->lines[0] ? "overwrites it while others still use it"
                                                   : "reads it before others have written it");
        return;
    }
    findings_fix(
        findings,
        report->buffer
            ? "use an atomic, such as atomic_add, or give each work-item an element of its own; a "
              "barrier orders only the work-items of one group"
            : "put barrier(CLK_LOCAL_MEM_FENCE) between the write and the other use, or use an "
              "atomic");
}

static void describe(struct reader *reader, const struct report *report, struct findings *findings)
{
    struct pool *pool = &reader->pool;
    struct place place = source_place(reader->run->source, report->lines[0], report->column);
    const char *who =
        report->items[0] ? pool_format(pool, "work-item %s", report->items[0]) : "a work-item";
    if (report->kind == FINDING_RACE) {
        describe_race(reader, report, place, findings);
    } else if (report->kind == FINDING_DIVERGENCE) {
        findings_add(findings, "divergence-barrier", SEVERITY_ERROR, place,
                     "not all work-items of a group reach the barrier at line %u: %s", place.line,
                     report->reached
                         ? pool_format(pool, "only %s do", report->reached)
                         : pool_format(pool, "%s waits here, and others at another", who));
        findings_fix(findings, "every work-item of a group must reach the same barrier: put the "
                               "guard around the work, and do not return early");
    } else if (report->kind == FINDING_UNINITIALIZED) {
        bool is_stored = strstr(report->headline, "written") != NULL;
        const char *use = strstr(report->headline, "Controlflow") ? "branches on" : "indexes with";
        if (is_stored && str_equal(report->space, "private"))
            use = "copies a struct that holds";
        else if (is_stored)
            use = pool_format(pool, "writes to %s", memory_name(reader, report, &place));
        findings_add(findings, "uninitialized-value", SEVERITY_ERROR, place,
                     "%s %s a value that was never set", who, use);
        findings_fix(
            findings,
            "private and __local variables start with no value: set each before it is read");
    } else if (report->kind == FINDING_OUT_OF_BOUNDS) {
        const char *verb = strstr(report->headline, "write")  ? "writes"
                           : strstr(report->headline, "read") ? "reads"
                                                              : "indexes";
        const char *memory = memory_name(reader, report, &place);
        if (report->buffer)
            findings_add(findings, "out-of-bounds-buffer", SEVERITY_ERROR, place,
                         "%s %s %s, but '%s' has %zu element%s", who, verb, memory, place.buffer,
                         report->buffer->count, plural(report->buffer->count));
        else
            findings_add(findings, "out-of-bounds-memory", SEVERITY_ERROR, place,
                         "%s %s outside %s", who, verb, memory);
        findings_fix(findings,
                     "check the index against the size, and guard the access with an `if`");
    } else {
        findings_add(findings,
                     report->kind == FINDING_CRASH ? "crash-simulated" : "driver-simulator-failed",
                     SEVERITY_ERROR, place, "Oclgrind reports: %s", report->headline);
    }
}

static bool has_struct_with_3_vector(const struct outline *outline)
{
    for (size_t r = 0; r < outline->record_count; r++) {
        for (size_t i = 0; i < outline->records[r].fields.count; i++) {
            const char *type = outline_base_type(outline, outline->records[r].fields.items[i].type);
            if (lexer_is_type(type) && str_ends(type, "3"))
                return true;
        }
    }
    return false;
}

/* Oclgrind calls unset what an out-of-bounds read gave, the hidden fourth lane of a 3-vector in a
 * struct that is copied out of private memory, and, at no line, the pointer that sincos or frexp is
 * given.
 */
static bool is_false_alarm(const struct reader *reader, const struct report *report)
{
    if (report->kind != FINDING_UNINITIALIZED)
        return false;
    if (!report->lines[0])
        return true;
    for (size_t i = 0; i < reader->group_count; i++) {
        if (str_starts(reader->groups[i].headline, "Invalid read"))
            return true;
    }
    return str_equal(report->space, "private") && has_struct_with_3_vector(reader->run->outline);
}

void oclgrind_diagnose(const char *reports, const struct finished_run *run, struct result *result,
                       struct findings *findings)
{
    struct reader reader = {.run = run, .result = result};
    struct strings lines = strings_lines(&reader.pool, reports);
    result->out_of_bounds =
        NULL; /* a simulator's worker finds none, and its empty array cannot grow */
    result->out_of_bounds_count = 0;
    for (size_t i = 0; i < lines.count; i++) {
        struct report report = {.headline = lines.items[i]};
        if (!classify(report.headline, &report.kind))
            continue;
        if (report.kind == FINDING_DRIVER && i + 1 < lines.count)
            report.headline = lines.items[++i];
        for (; i + 1 < lines.count && lines.items[i + 1][0] == '\t'; i++)
            read_detail(&reader, &report, lines.items[i + 1]);
        add_report(&reader, report);
    }
    for (size_t i = 0; i < reader.group_count; i++) {
        if (is_false_alarm(&reader, &reader.groups[i]))
            continue;
        describe(&reader, &reader.groups[i], findings);
        findings_last(findings)->quote = pool_text(&findings->pool, reader.groups[i].headline);
    }
    if (strstr(reports, "suppressing further errors"))
        findings_add(
            findings, "driver-simulator-error-limit", SEVERITY_NOTE, NOWHERE,
            "Oclgrind stopped reporting after its first errors; mend these, and check again");
    pool_free(&reader.pool);
}
