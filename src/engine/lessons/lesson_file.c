#include "engine/lessons/lesson_file.h"

#include "base/file.h"
#include "base/path.h"
#include "core/compile/source_file.h"

/* The text of the file that a key of [lesson] names, or NULL. */
static const char *read_named(struct pool *pool, const struct experiment *file,
                              const struct setting *setting, struct findings *findings)
{
    const char *path = experiment_path(pool, file, setting->value);
    char *text;
    const char *failure = file_read_text(pool, path, MEBIBYTE, &text);
    if (!failure)
        return text;
    const char *nearby = file_suggest(pool, path);
    findings_input_error(findings, "input-cannot-read",
                         (struct place){.file = file->path, .line = setting->line},
                         "%s: cannot read %s: %s", setting->key, path, failure);
    if (!file_exists(path))
        findings_suggest(findings, nearby ? nearby : "give the name of a file beside the lesson");
    return NULL;
}

static void read_text(struct lesson *lesson, const struct experiment *file,
                      struct findings *findings)
{
    const struct setting *setting = experiment_setting(file, LESSON_KEY("text"));
    if (!setting) {
        struct place place = {file->path, experiment_section(file, SECTION_LESSON, "")->line};
        findings_input_error(findings, "input-lesson-without-text", place,
                             "the lesson has no text");
        findings_fix(findings, "under [lesson], write text = FILE.md");
        return;
    }
    const char *text = read_named(&lesson->pool, file, setting, findings);
    if (text)
        lesson_text_parse(&lesson->pool, text, experiment_path(&lesson->pool, file, setting->value),
                          &lesson->text, findings);
}

/* With the step named, a learner's own first kernel is not taken for the lesson's. */
static void name_step(struct lesson *lesson, struct findings *findings)
{
    struct experiment *experiment = &lesson->experiment;
    const struct outline *outline = &lesson->starter_outline;
    bool has_steps = false;
    for (size_t i = 0; i < experiment->count; i++)
        has_steps |= experiment->sections[i].kind == SECTION_STEP;
    if (has_steps && (!experiment_section(experiment, SECTION_STEP, "") ||
                      experiment_get(experiment, STEP_KEY("", "kernel"))))
        return;
    for (size_t i = 0; i < outline->function_count; i++) {
        if (outline->functions[i].is_kernel) {
            experiment_set(experiment, STEP_KEY("", "kernel"), outline->functions[i].name);
            return;
        }
    }
    findings_input_error(findings, "input-starter-without-kernel",
                         (struct place){.file = lesson->path},
                         "the starter has no kernel, and no step names one");
    findings_fix(findings, "write [step NAME], with the name of the kernel to be written");
}

static void read_starter(struct lesson *lesson, struct findings *findings)
{
    struct experiment *experiment = &lesson->experiment;
    struct source source;
    if (source_load(experiment, &(struct guessed_macros){0}, &source, findings)) {
        lesson->starter_outline = outline_scan(source.text, "");
        name_step(lesson, findings);
    }
    if (source.file_count > 1) { /* a learner's copy lies elsewhere, and needs the headers too */
        const char *named = experiment_get(experiment, EXPERIMENT_KEY("include"));
        const char *folder =
            path_absolute(&lesson->pool, path_folder(&lesson->pool, lesson->starter));
        experiment_set(experiment, EXPERIMENT_KEY("include"),
                       named ? pool_format(&lesson->pool, "%s:%s", named, folder) : folder);
    }
    source_free(&source);
}

bool lesson_load(const struct experiment *file, struct lesson *out, struct findings *findings)
{
    size_t errors = findings_count(findings, SEVERITY_ERROR);
    lesson_read(file, out, findings);
    if (!experiment_section(file, SECTION_LESSON, ""))
        return false;
    const struct setting *solution = experiment_setting(file, LESSON_KEY("solution"));
    read_text(out, file, findings);
    if (solution)
        read_named(&out->pool, file, solution, findings);
    read_starter(out, findings);
    return findings_count(findings, SEVERITY_ERROR) == errors;
}
