#include "core/diagnose/oclgrind_log.h"

#include "core/plan/result.h"

#include <stdlib.h>
#include <string.h>

static enum report_type type_of(const char *headline)
{
    static const struct {
        const char *words;
        enum report_type type;
    } known[] = {{"OCLGRIND FATAL ERROR", REPORT_FATAL},
                 {"suppressing further errors", REPORT_LIMIT},
                 {"[the output is cut", REPORT_LIMIT},
                 {" data race at ", REPORT_RACE},
                 {"divergence detected (barrier)", REPORT_BARRIER_DIVERGENCE},
                 {"divergence detected (async copy)", REPORT_COPY_DIVERGENCE},
                 {"finished without waiting for events", REPORT_COPY_NOT_AWAITED},
                 {"ninitialized ", REPORT_UNINITIALIZED},
                 {"Invalid write to read-only buffer", REPORT_READ_ONLY},
                 {"Invalid read of size", REPORT_OUT_OF_BOUNDS},
                 {"Invalid write of size", REPORT_OUT_OF_BOUNDS},
                 {"exceeds static array size", REPORT_OUT_OF_BOUNDS}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        if (strstr(headline, known[i].words))
            return known[i].type;
    }
    return REPORT_UNKNOWN;
}

static const char *text_after(const char *line, const char *words)
{
    const char *at = strstr(line, words);
    return at ? at + strlen(words) : NULL;
}

static struct report read_headline(const char *line)
{
    const char *address = text_after(line, " memory address 0x");
    struct report report = {type_of(line), line, .space = ""};
    if (address) {
        report.address = strtoull(address, NULL, 16);
        report.space = strstr(line, "local memory")     ? "__local"
                       : strstr(line, "private memory") ? "private"
                                                        : "__global";
    }
    return report;
}

static const char *ids_after(struct pool *pool, const char *line, const char *words)
{
    const char *ids = text_after(line, words);
    return ids ? pool_slice(pool, ids, strcspn(ids, ")")) : NULL;
}

/* An access is told as its work-item, its instruction, "At line …", and the text of that line. */
static void read_details(struct pool *pool, struct report *report, const char *const *lines,
                         size_t count)
{
    struct report_access *access = report->accesses;
    for (size_t i = 0; i < count; i++) {
        const char *line = lines[i];
        const char *rest;
        if (str_starts(line, "\tKernel:") && report->type == REPORT_UNKNOWN) {
            report->type = REPORT_OTHER_MISTAKE;
        } else if (str_starts(line, "\tSecond entity") ||
                   str_starts(line, "\tPrevious work-items")) {
            access = &report->accesses[1];
        } else if (str_starts(line, "\tAt line ")) {
            access->line = (unsigned)strtoul(line + strlen("\tAt line "), NULL, 10);
            if ((rest = text_after(line, "(column ")))
                access->column = (unsigned)strtoul(rest, NULL, 10);
            i++; /* the user's own text must not be taken for Oclgrind's */
        } else if (str_starts(line, "\tOnly ") && (rest = strstr(line, " work-items"))) {
            const char *from = line + strlen("\tOnly");
            report->reached = str_trim(pool, from, (size_t)(rest - from));
        } else if (str_starts(line, "\t  ")) {
            bool is_call = strstr(line, " call ");
            access->is_plain_store = str_starts(line, "\t  store ");
            access->is_atomic = is_call && (strstr(line, "atomic_") || strstr(line, "atom_"));
            access->is_exchange =
                is_call && (strstr(line, "cmpxchg") || strstr(line, "compare_exchange"));
        }
        if (strstr(line, " Global(") && !str_starts(line, "\t  ")) {
            access->item = ids_after(pool, line, "Global(");
            access->group = ids_after(pool, line, "Group(");
        } else if (str_starts(line, "\tWork-group:")) {
            access->group = ids_after(pool, line, "(");
        }
    }
}

struct reports oclgrind_log_parse(struct pool *pool, const char *log)
{
    struct strings lines = strings_lines(pool, log);
    struct reports reports = {0};
    const char *launch = NULL;
    for (size_t i = 0; i < lines.count;) {
        const char *line = lines.items[i++];
        if (str_starts(line, LAUNCH_MARK))
            launch = line + strlen(LAUNCH_MARK);
        if (!*str_skip_blanks(line) || str_starts(line, LAUNCH_MARK))
            continue;
        struct report *report = POOL_APPEND(pool, reports.items, reports.count);
        *report = read_headline(line);
        report->launch = launch;
        if (report->type == REPORT_FATAL && i < lines.count) /* its reason has a line of its own */
            report->headline = lines.items[i++];
        size_t first = i;
        while (i < lines.count && lines.items[i][0] == '\t')
            i++;
        read_details(pool, report, lines.items + first, i - first);
    }
    return reports;
}
