#include "ui/editor/build_marks.h"

#include "base/file.h"

#define PAUSE (500 * MILLISECOND)

static void on_pause(void *context)
{
    ((struct build_marks *)context)->is_pausing = false;
}

void build_marks_start(struct build_marks *marks, struct pane *pane,
                       const struct document *document)
{
    build_marks_stop(marks);
    *marks = (struct build_marks){.pane = pane,
                                  .document = document,
                                  .seen_version = document->buffer.version,
                                  .seen_line_count = document->buffer.line_count};
}

void build_marks_stop(struct build_marks *marks)
{
    if (marks->pane)
        loop_cancel(marks->pane->shell->loop, on_pause, marks);
    job_free(JOB_OF(marks->build));
    findings_free(&marks->findings);
    *marks = (struct build_marks){0};
}

void build_marks_follow(struct build_marks *marks)
{
    const struct text_buffer *buffer = &marks->document->buffer;
    struct findings *findings = &marks->findings;
    size_t line = text_buffer_line_of(buffer, text_buffer_selection(buffer).from) + 1;
    size_t first = MIN(line, marks->seen_line + 1);
    size_t removed = marks->seen_line_count - MIN(marks->seen_line_count, buffer->line_count);
    for (size_t i = findings->count; marks->seen_version != buffer->version && i-- > 0;) {
        struct place *place = &findings->items[i].place;
        if (!str_equal(place->file, marks->document->path) || place->line < first)
            continue;
        if (place->line <= first + removed)
            ARRAY_REMOVE(findings->items, findings->count, i);
        else
            place->line = (unsigned)(place->line + buffer->line_count - marks->seen_line_count);
    }
    if (marks->seen_version != buffer->version) {
        marks->is_current = false;
        marks->is_pausing = true;
        loop_after(marks->pane->shell->loop, PAUSE, on_pause, marks);
    }
    marks->seen_version = buffer->version;
    marks->seen_line = line - 1;
    marks->seen_line_count = buffer->line_count;
}

static void take(struct build_marks *marks, const struct findings *found)
{
    const char *path = marks->document->path;
    findings_free(&marks->findings);
    for (size_t i = 0; i < found->count; i++) {
        struct finding finding = found->items[i];
        if (finding.severity == SEVERITY_NOTE)
            continue;
        if (finding.place.file && file_same(finding.place.file, path))
            finding.place.file = path;
        findings_copy_one(&marks->findings, &finding);
    }
    marks->is_current = true;
}

/* A finding can also lead the editor to the experiment's file, of which a build says nothing. */
static bool is_compiled(const struct build_marks *marks)
{
    const struct source *source = runner_source(session_runner(marks->pane->session));
    bool is_found = false;
    for (size_t i = 0; source && i < source->file_count; i++)
        is_found |= file_same(source->files[i].path, marks->document->path);
    return is_found;
}

static void start_build(struct build_marks *marks)
{
    struct shell *shell = marks->pane->shell;
    const struct session *session = marks->pane->session;
    const struct document *document = marks->document;
    if (!marks->build)
        marks->build = draft_build_create(shell_job_owner(shell), shell->device);
    marks->building_version = document->buffer.version;
    marks->is_building = true;
    draft_build_start(marks->build, session_experiment(session), session_options(session),
                      (struct draft){document->path, document->buffer.text.data});
}

/* A build under way is left to end: stopping it would cost a new worker. */
void build_marks_update(struct build_marks *marks)
{
    const struct session *session = marks->pane->session;
    const struct document *document = marks->document;
    build_marks_follow(marks);
    if (marks->is_building && !job_is_busy(&marks->build->job)) {
        marks->is_building = false;
        if (document->is_modified && marks->building_version == document->buffer.version)
            take(marks, &marks->build->job.findings);
    }
    if (!document->is_modified) {
        if (!session_is_stale(session) || !runner_is_busy(session_runner(session)))
            take(marks, session_findings(session));
    } else if (!marks->is_current && !marks->is_pausing && !marks->is_building &&
               is_compiled(marks)) {
        start_build(marks);
    }
}
