#include "cli/console.h"

#include "engine/session/catalog.h"

static void add_entry(const struct console *console, json_t *list,
                      const struct catalog_entry *entry, bool is_lesson)
{
    json_array_append_new(list,
                          json_pack("{so so sb so so}", "name", json_text(entry->name), "title",
                                    json_text(entry->title), "lesson", is_lesson, "description",
                                    json_text(entry->description), "file", json_text(entry->path)));
    if (!console->json)
        console_print(stdout, "%-17s %s\n", entry->name, entry->title);
}

int cli_kernels(const struct options *options)
{
    struct console console;
    console_open(&console, options);
    struct catalog catalog = catalog_load(&console.pool, &console.findings);
    struct course course = course_load(options_get(options, OPTION_LESSONS));
    findings_merge(&console.findings, &course.findings);
    json_t *list = json_array();
    for (size_t i = 0; i < catalog.count; i++)
        add_entry(&console, list, &catalog.entries[i], false);
    if (!console.json && course.count)
        puts("\nLessons, in order:");
    for (size_t i = 0; i < course.count; i++) {
        const struct lesson *lesson = &course.lessons[i];
        add_entry(&console, list,
                  &(struct catalog_entry){lesson->name, lesson->title, lesson->description,
                                          lesson->path, lesson->starter},
                  true);
    }
    console_report(&console, json_pack("{so}", "kernels", list));
    course_free(&course);
    return console_close(&console, console_exit_code(&console));
}
