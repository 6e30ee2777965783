#include "cli/console.h"

#include "engine/catalog.h"

int cli_kernels(const struct options *options)
{
    struct console console;
    struct findings findings = {0};
    struct catalog catalog = catalog_load(&findings);
    console_open(&console, options);
    json_t *list = json_array();
    for (size_t i = 0; i < catalog.count; i++) {
        const struct catalog_entry *entry = &catalog.entries[i];
        json_array_append_new(
            list, json_pack("{so so sb so so}", "name", json_text(entry->name), "title",
                            json_text(entry->title), "lesson", entry->is_lesson, "description",
                            json_text(entry->description), "file", json_text(entry->path)));
        if (!console.json)
            console_print(stdout, "%-14s %s\n", entry->name, entry->title);
    }
    if (console.json)
        console_print_json(json_pack("{sO}", "kernels", list), &findings);
    else
        console_print_findings(stderr, &findings);
    int code = findings_first_error(&findings) ? EXIT_BAD_INPUT : EXIT_FINE;
    json_decref(list);
    catalog_free(&catalog);
    findings_free(&findings);
    return console_close(&console, code);
}
