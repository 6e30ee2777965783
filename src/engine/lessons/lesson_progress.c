#include "engine/lessons/lesson_progress.h"

#include "base/file.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "base/units.h"

#include <stdlib.h>
#include <string.h>

#define HINTS_WORD "hints:"

static struct lesson_progress_entry *find(const struct lesson_progress *progress,
                                          const char *lesson)
{
    for (size_t i = 0; i < progress->count; i++) {
        if (str_equal(progress->entries[i].lesson, lesson))
            return &progress->entries[i];
    }
    return NULL;
}

static void merge(struct lesson_progress *progress, const char *lesson, struct lesson_record news)
{
    struct lesson_progress_entry *entry = find(progress, lesson);
    if (!entry) {
        entry = POOL_APPEND(&progress->pool, progress->entries, progress->count);
        entry->lesson = pool_text(&progress->pool, lesson);
    }
    struct lesson_record *known = &entry->lesson_record;
    known->is_started |= news.is_started;
    known->is_passed |= news.is_passed;
    known->saw_solution |= news.saw_solution;
    known->hints_seen = MAX(known->hints_seen, news.hints_seen);
}

/* A line reads "started passed solution hints:2<TAB>name". The name is last, as it may be anything.
 */
static void read_line(struct lesson_progress *progress, struct pool *pool, const char *line)
{
    const char *tab = strchr(line, '\t');
    if (!tab || !tab[1])
        return;
    const char *words = pool_slice(pool, line, (size_t)(tab - line));
    const char *hints = strstr(words, HINTS_WORD);
    hints = hints ? hints + strlen(HINTS_WORD) : "";
    merge(progress, tab + 1,
          (struct lesson_record){str_among("started", words), str_among("passed", words),
                                 str_among("solution", words),
                                 char_is_digit(*hints) ? strtoul(hints, NULL, 10) : 0});
}

static void read_file(struct lesson_progress *progress)
{
    struct pool scratch = {0};
    char *text;
    size_t length;
    if (progress->path && !file_read(&scratch, progress->path, MEBIBYTE, &text, &length)) {
        for (size_t i = 0; i < length; i++) {
            if (text[i] == '\0' || text[i] == '\r')
                text[i] = '\n';
        }
        struct strings lines = strings_lines(&scratch, text);
        for (size_t i = 0; i < lines.count; i++)
            read_line(progress, &scratch, lines.items[i]);
    }
    pool_free(&scratch);
}

struct lesson_progress lesson_progress_load(const struct course *course)
{
    struct lesson_progress progress = {0};
    progress.path = path_user_state(
        &progress.pool,
        course->name ? pool_format(&progress.pool, "progress-%s", course->name) : "progress");
    read_file(&progress);
    return progress;
}

void lesson_progress_free(struct lesson_progress *progress)
{
    pool_free(&progress->pool);
    *progress = (struct lesson_progress){0};
}

struct lesson_record lesson_progress_get(const struct lesson_progress *progress,
                                         const struct lesson *lesson)
{
    const struct lesson_progress_entry *entry = find(progress, lesson->name);
    struct lesson_record lesson_record = entry ? entry->lesson_record : (struct lesson_record){0};
    lesson_record.hints_seen = MIN(lesson_record.hints_seen, lesson->text.hints.count);
    return lesson_record;
}

const char *lesson_progress_note(struct lesson_progress *progress, const struct lesson *lesson,
                                 struct lesson_record news)
{
    read_file(progress); /* another clexplore may have written since */
    merge(progress, lesson->name, news);
    if (!progress->path)
        return "there is no home folder";
    struct strbuf out = {0};
    for (size_t i = 0; i < progress->count; i++) {
        const struct lesson_record *lesson_record = &progress->entries[i].lesson_record;
        strbuf_format(&out, "%s%s%s" HINTS_WORD "%zu\t%s\n",
                      lesson_record->is_started ? "started " : "",
                      lesson_record->is_passed ? "passed " : "",
                      lesson_record->saw_solution ? "solution " : "", lesson_record->hints_seen,
                      progress->entries[i].lesson);
    }
    const char *failure = file_write_deep(progress->path, strbuf_text(&out), out.length);
    strbuf_free(&out);
    return failure;
}
