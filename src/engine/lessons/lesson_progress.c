#include "engine/lessons/lesson_progress.h"

#include "base/file.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>

#define HINTS_WORD "hints:"

static struct logbook_entry *find(const struct logbook *logbook, const char *lesson)
{
    for (size_t i = 0; i < logbook->count; i++) {
        if (str_equal(logbook->entries[i].lesson, lesson))
            return &logbook->entries[i];
    }
    return NULL;
}

static void merge(struct logbook *logbook, const char *lesson, struct standing news)
{
    struct logbook_entry *entry = find(logbook, lesson);
    if (!entry) {
        entry = POOL_APPEND(&logbook->pool, logbook->entries, logbook->count);
        entry->lesson = pool_text(&logbook->pool, lesson);
    }
    struct standing *known = &entry->standing;
    known->is_started |= news.is_started;
    known->is_passed |= news.is_passed;
    known->saw_solution |= news.saw_solution;
    known->hints_seen = MAX(known->hints_seen, news.hints_seen);
}

/* A line reads "started passed solution hints:2<TAB>name". The name is last, as it may be anything.
 */
static void read_line(struct logbook *logbook, struct pool *pool, const char *line)
{
    const char *tab = strchr(line, '\t');
    if (!tab || !tab[1])
        return;
    const char *words = pool_slice(pool, line, (size_t)(tab - line));
    const char *hints = strstr(words, HINTS_WORD);
    hints = hints ? hints + strlen(HINTS_WORD) : "";
    merge(logbook, tab + 1,
          (struct standing){str_among("started", words), str_among("passed", words),
                            str_among("solution", words),
                            char_is_digit(*hints) ? strtoul(hints, NULL, 10) : 0});
}

static void read_file(struct logbook *logbook)
{
    struct pool scratch = {0};
    char *text;
    size_t length;
    if (logbook->path && !file_read(&scratch, logbook->path, MEBIBYTE, &text, &length)) {
        for (size_t i = 0; i < length; i++) {
            if (text[i] == '\0' || text[i] == '\r')
                text[i] = '\n';
        }
        struct strings lines = strings_lines(&scratch, text);
        for (size_t i = 0; i < lines.count; i++)
            read_line(logbook, &scratch, lines.items[i]);
    }
    pool_free(&scratch);
}

struct logbook logbook_load(const struct course *course)
{
    struct logbook logbook = {0};
    logbook.path = path_user_state(
        &logbook.pool,
        course->name ? pool_format(&logbook.pool, "progress-%s", course->name) : "progress");
    read_file(&logbook);
    return logbook;
}

void logbook_free(struct logbook *logbook)
{
    pool_free(&logbook->pool);
    *logbook = (struct logbook){0};
}

struct standing logbook_get(const struct logbook *logbook, const struct lesson *lesson)
{
    const struct logbook_entry *entry = find(logbook, lesson->name);
    struct standing standing = entry ? entry->standing : (struct standing){0};
    standing.hints_seen = MIN(standing.hints_seen, lesson->text.hints.count);
    return standing;
}

const char *logbook_note(struct logbook *logbook, const struct lesson *lesson, struct standing news)
{
    read_file(logbook); /* another clexplore may have written since */
    merge(logbook, lesson->name, news);
    if (!logbook->path)
        return "there is no home folder";
    struct strbuf out = {0};
    for (size_t i = 0; i < logbook->count; i++) {
        const struct standing *standing = &logbook->entries[i].standing;
        strbuf_format(&out, "%s%s%s" HINTS_WORD "%zu\t%s\n", standing->is_started ? "started " : "",
                      standing->is_passed ? "passed " : "",
                      standing->saw_solution ? "solution " : "", standing->hints_seen,
                      logbook->entries[i].lesson);
    }
    const char *failure = file_write_deep(logbook->path, strbuf_text(&out), out.length);
    strbuf_free(&out);
    return failure;
}
