#include "cli/console.h"

#include "engine/lessons/course.h"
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
    struct findings findings = {0};
    struct catalog catalog = catalog_load(&findings);
    struct course course = course_load(options_get(options, OPTION_LESSONS));
    findings_merge(&findings, &course.findings);
    console_open(&console, options);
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
    if (console.json)
        console_print_json(json_pack("{sO}", "kernels", list), &findings);
    else
        console_print_findings(stderr, &findings);
    int code = findings_first_error(&findings) ? EXIT_BAD_INPUT : EXIT_FINE;
    json_decref(list);
    course_free(&course);
    catalog_free(&catalog);
    findings_free(&findings);
    return console_close(&console, code);
}
