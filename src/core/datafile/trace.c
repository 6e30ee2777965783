#include "core/datafile/trace.h"

#include "base/file.h"
#include "core/datafile/json.h"

#include <string.h>

enum track { TRACK_DEVICE = 1, TRACK_QUEUE };

static json_t *microseconds(uint64_t ns)
{
    return json_figure((double)ns / 1000);
}

static json_t *slice(enum track track, const char *name, const struct command *command,
                     uint64_t from, uint64_t to)
{
    return json_pack("{so ss ss si si so so s{so ss}}", "name", json_text(name), "cat",
                     command_kind_name(command->kind), "ph", "X", "pid", 1, "tid", track, "ts",
                     microseconds(from), "dur", microseconds(to - from), "args", "call",
                     json_text(command->call), "clock", command->by_host ? "host" : "device");
}

static json_t *naming(const char *what, enum track track, const char *name)
{
    return json_pack("{ss ss si si s{so}}", "name", what, "ph", "M", "pid", 1, "tid", track, "args",
                     "name", json_text(name));
}

bool trace_write(const char *path, const char *device, const struct plan *plan,
                 const struct result *result, struct findings *findings)
{
    struct pool scratch = {0};
    json_t *events = json_pack("[ooo]", naming("process_name", TRACK_DEVICE, device),
                               naming("thread_name", TRACK_DEVICE, "device"),
                               naming("thread_name", TRACK_QUEUE, "queue"));
    for (size_t i = 0; i < result->command_count; i++) {
        const struct command *command = &result->commands[i];
        const char *name = command_name(&scratch, plan, command);
        json_array_append_new(events,
                              slice(TRACK_DEVICE, name, command, command->start, command->end));
        if (command->by_host)
            continue;
        json_array_append_new(events, slice(TRACK_QUEUE, pool_format(&scratch, "%s: queued", name),
                                            command, command->queued, command->submit));
        json_array_append_new(events,
                              slice(TRACK_QUEUE, pool_format(&scratch, "%s: submitted", name),
                                    command, command->submit, command->start));
    }
    const char *text =
        json_finish(&scratch, json_pack("{so ss}", "traceEvents", events, "displayTimeUnit", "ns"));
    const char *failure = file_write(path, text, strlen(text));
    pool_free(&scratch);
    return !failure || findings_cannot_write(findings, path, failure);
}
