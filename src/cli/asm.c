#include "cli/console.h"

#include "engine/jobs/disassembly.h"

/* For each run of lines that belong to one line of the source. */
static json_t *json_places(const struct assembly *listing)
{
    json_t *places = json_array();
    for (size_t first = 0, end; first < listing->count; first = end) {
        const struct assembly_line *line = &listing->lines[first];
        for (end = first + 1; end < listing->count && listing->lines[end].line == line->line &&
                              listing->lines[end].file == line->file;)
            end++;
        if (line->line)
            json_array_append_new(places,
                                  json_pack("{so so so so}", "file", json_text(line->file), "line",
                                            json_count(line->line), "first", json_count(first + 1),
                                            "last", json_count(end)));
    }
    return places;
}

static void add_registers(json_t *object, struct register_use use)
{
    json_object_set_new(object, "registers",
                        use.is_known ? json_count(use.registers) : json_null());
    json_object_set_new(object, "spill_bytes",
                        use.is_known ? json_count(use.spill_bytes) : json_null());
}

static void report(struct console *console, const struct device *device,
                   const struct disassembly *work)
{
    json_t *listings = json_array(), *kernels = json_array();
    struct register_use most = {.is_known = work->kernel_count > 0};
    for (size_t i = 0; i < work->listing_count; i++) {
        const struct assembly *listing = &work->listings[i];
        const char *text = assembly_text(&console->pool, listing);
        if (console->json)
            json_array_append_new(listings,
                                  json_pack("{ss so so so}", "kind", code_kind_name(listing->kind),
                                            "title", json_text(listing->title), "text",
                                            json_text(text), "places", json_places(listing)));
        else
            console_print(stdout, "== %s ==\n%s\n", listing->title, text);
    }
    for (size_t i = 0; i < work->kernel_count; i++) {
        const struct kernel_registers *kernel = &work->kernels[i];
        json_t *object = json_pack("{so}", "name", json_text(kernel->kernel));
        add_registers(object, kernel->use);
        json_array_append_new(kernels, object);
        most.registers = MAX(most.registers, kernel->use.registers);
        most.spill_bytes = MAX(most.spill_bytes, kernel->use.spill_bytes);
        if (!console->json)
            console_print(stdout, "%s\n", kernel_registers_text(&console->pool, kernel));
    }
    json_t *root = json_pack("{sb so so so}", "ok", work->listing_count > 0, "device",
                             device ? json_device(device) : json_null(), "listings", listings,
                             "kernels", kernels);
    add_registers(root, most);
    console_report(console, root);
}

int cli_asm(const struct options *options)
{
    struct console console;
    console_open(&console, options);
    const struct device *device =
        console_open_on_one_device(&console, "asm shows the output of one compiler");
    struct disassembly *work = device ? disassembly_start(console_job_owner(&console), device,
                                                          &console.experiment, &options->run)
                                      : NULL;
    if (work && console_await_job(&console, &work->job))
        console.lacks_device = runner_attempt(work->planner).lacks_device;
    if (console_finish_waiting(&console))
        report(&console, device, work ? work : &(struct disassembly){0});
    job_free(JOB_OF(work));
    return console_close(&console, console_exit_code(&console));
}
