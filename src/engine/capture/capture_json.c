#include "engine/capture/capture_json.h"

#include "core/opencl/clerror.h"

#include <sys/wait.h>

struct kernel_total *capture_totals(struct pool *pool, const struct capture_job *capture,
                                    size_t *count)
{
    const struct host_log *log = &capture->run->log;
    struct kernel_total *totals = pool_alloc(pool, log->kernel_count, sizeof *totals);
    struct strings names = {0};
    for (size_t i = 0; i < log->kernel_count; i++) {
        const struct host_kernel *kernel = log->kernels[i];
        if (!kernel->launches)
            continue;
        strings_add_once(pool, &names, kernel->name);
        struct kernel_total *total = &totals[strings_find(&names, kernel->name)];
        struct host_kernel *sum = &total->sum;
        sum->name = kernel->name;
        sum->launches += kernel->launches;
        if (!kernel->timed)
            continue;
        sum->min_ns = sum->timed ? MIN(sum->min_ns, kernel->min_ns) : kernel->min_ns;
        sum->max_ns = MAX(sum->max_ns, kernel->max_ns);
        sum->timed += kernel->timed;
        total->estimated_ns +=
            (double)kernel->total_ns / (double)kernel->timed * (double)kernel->launches;
    }
    for (size_t i = log->launch_count; i > 0; i--) {
        size_t index = strings_find(&names, log->launches[i - 1].kernel->name);
        if (capture->launches[i - 1].file && index < names.count) {
            totals[index].kept++;
            totals[index].first_file = capture->launches[i - 1].file;
        }
    }
    *count = names.count;
    return totals;
}

static json_t *time_or_null(double ns)
{
    return ns > 0 && ns < 1e18 ? json_count((uint64_t)(ns + 0.5)) : json_null();
}

static json_t *kernels_json(const struct capture_job *capture)
{
    struct pool scratch = {0};
    json_t *list = json_array();
    size_t count;
    const struct kernel_total *totals = capture_totals(&scratch, capture, &count);
    for (const struct kernel_total *total = totals; total < totals + count; total++) {
        const struct host_kernel *sum = &total->sum;
        json_array_append_new(
            list, json_pack("{so so so so so so so so}", "name", json_text(sum->name), "launches",
                            json_count(sum->launches), "kept", json_count(total->kept), "timed",
                            json_count(sum->timed), "mean_ns",
                            time_or_null(total->estimated_ns / (double)sum->launches), "min_ns",
                            time_or_null((double)sum->min_ns), "max_ns",
                            time_or_null((double)sum->max_ns), "total_ns",
                            time_or_null(total->estimated_ns)));
    }
    pool_free(&scratch);
    return list;
}

static json_t *sizes_or_null(bool has_them, const uint64_t *sizes, size_t rank)
{
    return has_them ? json_sizes((size_t[]){sizes[0], sizes[1], sizes[2]}, rank) : json_null();
}

static json_t *launch_json(const struct host_launch *launch, const struct captured_launch *captured)
{
    const struct logged_launch *it = &launch->logged;
    json_t *object = json_pack(
        "{so so so so so so so}", "number", json_count(it->number), "kernel",
        json_text(launch->kernel->name), "global", sizes_or_null(true, it->global, it->rank),
        "local", sizes_or_null(it->has_local, it->local, it->rank), "offset",
        sizes_or_null(it->offset[0] || it->offset[1] || it->offset[2], it->offset, it->rank),
        "device", json_text(launch->device), "time_ns", time_or_null((double)it->ns));
    if (it->status)
        json_object_set_new(object, "error", json_text(clerror_name(it->status).text));
    if (captured->file) {
        json_object_set_new(object, "file", json_text(captured->file));
        json_object_set_new(object, "finished", json_boolean(it->has_after));
        json_object_set_new(object, "exact_data", json_boolean(it->has_before));
    }
    if (captured->why_not_kept)
        json_object_set_new(object, "why_not_kept", json_text(captured->why_not_kept));
    return object;
}

static json_t *call_json(const struct host_call *call)
{
    struct pool scratch = {0};
    const struct logged_call *logged = &call->logged;
    struct strings names = host_call_argument_names(&scratch, call);
    json_t *arguments = json_object();
    for (size_t i = 0; i < names.count; i++)
        json_object_set_new(arguments, names.items[i], json_count(logged->arguments[i]));
    pool_free(&scratch);
    return json_pack(
        "{ss so so so so so so so so}", "function", call->function, "arguments", arguments,
        "status", logged->has_returned ? json_integer(logged->status) : json_null(), "made",
        json_count(logged->made), "event", json_count(logged->event), "kernel",
        json_text(call->kernel ? call->kernel->name : NULL), "process", json_count(logged->process),
        "thread", json_count(logged->thread), "ns", json_count(logged->ns));
}

json_t *capture_json(const struct capture_job *capture, bool with_calls)
{
    const struct host_run *run = capture->run;
    const struct host_log *log = &run->log;
    json_t *command = json_array();
    json_t *launches = json_array();
    json_t *calls = with_calls ? json_array() : NULL;
    for (size_t i = 0; i < run->options.command.count; i++)
        json_array_append_new(command, json_text(run->options.command.items[i]));
    for (size_t i = 0; i < log->launch_count; i++)
        json_array_append_new(launches, launch_json(&log->launches[i], &capture->launches[i]));
    for (size_t i = 0; calls && i < log->call_count; i++)
        json_array_append_new(calls, call_json(&log->calls[i]));
    bool has_exited = WIFEXITED(run->wait_status);
    return json_pack("{si so so so so so so so*}", "format", 1, "command", command, "exit_code",
                     has_exited ? json_integer(WEXITSTATUS(run->wait_status)) : json_null(),
                     "signal", json_text(has_exited ? NULL : host_run_signal_name(run).text),
                     "launch_count", json_count(log->all_launches), "kernels",
                     kernels_json(capture), "launches", launches, "calls", calls);
}
