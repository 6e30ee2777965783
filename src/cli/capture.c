#include "cli/console.h"

#include "base/file.h"
#include "base/path.h"
#include "core/opencl/clerror.h"
#include "engine/capture/capture_json.h"
#include "engine/platform/system.h"

#include <inttypes.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>

static bool read_count(const char *text, uint64_t *count)
{
    struct number value;
    if (!number_parse(text, &value) || !number_make_whole(&value) || value.integer < 1)
        return false;
    *count = value.bits;
    return true;
}

static struct strings all_values(struct console *console, enum option_id option)
{
    return strings_split(&console->pool,
                         strings_join(&console->pool, &console->options->given[option], ","), ",");
}

static bool read_choice(struct console *console, struct launch_choice *choice)
{
    struct findings *findings = &console->findings;
    struct strings ranges = all_values(console, OPTION_STEP_LAUNCH);
    choice->lists_few_calls = !options_get(console->options, OPTION_CALLS);
    choice->kernels = all_values(console, OPTION_KERNEL);
    if (ranges.count > LOG_CHOICES || choice->kernels.count > LOG_CHOICES)
        return findings_input_error(findings, "input-too-many-choices", NOWHERE,
                                    "-k and --launch each take at most %d values", LOG_CHOICES);
    if (!ranges.count && options_get(console->options, OPTION_STEP_LAUNCH))
        strings_add(&console->pool, &ranges, "");
    for (size_t i = 0; i < ranges.count; i++) {
        const char *text = ranges.items[i];
        const char *dash = strchrnul(text, '-');
        uint64_t *range = choice->ranges[choice->range_count++];
        if (!read_count(str_trim(&console->pool, text, (size_t)(dash - text)), &range[0]) ||
            !read_count(*dash ? str_skip_blanks(dash + 1) : text, &range[1]) || range[1] < range[0])
            return findings_input_error(
                findings, "input-bad-launch", NOWHERE,
                "--launch takes a number from 1, or a range such as 5-8, not '%s'", text);
    }
    const char *limit = options_get(console->options, OPTION_DISK_LIMIT);
    uint64_t mebibytes = CAPTURE_DISK_LIMIT / MEBIBYTE;
    if (limit && !read_count(limit, &mebibytes))
        return findings_input_error(findings, "input-bad-disk-limit", NOWHERE,
                                    "--disk-limit takes a whole number of MiB, not '%s'", limit);
    choice->disk_limit = size_multiply(mebibytes, MEBIBYTE);
    return true;
}

/* Returns the folder; NULL after a finding. */
static const char *read_options(struct console *console, struct host_run_options *run)
{
    const char *folder = options_get(console->options, OPTION_OUTPUT);
    *run = (struct host_run_options){console->options->program, .prints_to_stderr = console->json};
    if (!folder || !*folder || !run->command.count) {
        findings_input_error(
            &console->findings, "input-missing-argument", NOWHERE, "capture needs %s",
            run->command.count ? "-o DIR, the folder to write" : "a command to run");
        findings_fix(&console->findings, "try `clexplore capture -o launches -- python3 app.py`");
        return NULL;
    }
    folder = path_expand_home(&console->pool, folder);
    return read_choice(console, &run->choice) && capture_prepare_folder(folder, &console->findings)
               ? folder
               : NULL;
}

/* The terminal sends its signals to the program too. That decides whether to end, and what it has
 * launched by then is kept. */
static void await_program(struct console *console, const struct capture_job *capture)
{
    while (!job_is_finished(&capture->run->job)) {
        loop_step(console->loop);
        if (console->interrupted_by == SIGTERM)
            host_run_signal(capture->run, SIGTERM);
        console->interrupted_by = 0;
    }
    console->began = clock_now();
}

static void print_calls(struct pool *pool, const struct host_log *log)
{
    for (size_t i = 0; i < log->call_count; i++) {
        const struct host_call *call = &log->calls[i];
        struct strings arguments = host_call_argument_names(pool, call);
        for (size_t k = 0; k < arguments.count; k++) {
            uint64_t value = call->logged.arguments[k];
            arguments.items[k] =
                pool_format(pool, value > UINT32_MAX ? "%s=%#" PRIx64 : "%s=%" PRIu64,
                            arguments.items[k], value);
        }
        console_print(
            stderr, "%s(%s) %s%s\n", call->function, strings_join(pool, &arguments, ", "),
            call->logged.has_returned ? clerror_name(call->logged.status).text : "did not return",
            call->logged.made ? label_format(", gives %#" PRIx64, call->logged.made).text : "");
    }
}

static void print_summary(struct console *console, const struct capture_job *capture)
{
    size_t count;
    const struct kernel_total *totals = capture_totals(&console->pool, capture, &count);
    size_t kept = 0;
    int width = (int)strlen("kernel");
    for (size_t i = 0; i < count; i++) {
        kept += totals[i].kept;
        width = MAX(width, (int)strlen(totals[i].sum.name));
    }
    if (options_get(console->options, OPTION_CALLS))
        print_calls(&console->pool, &capture->run->log);
    uint64_t launches = capture->run->log.all_launches;
    console_print(stderr, "\nclexplore: kept %zu of %s launch%s in %s\n", kept,
                  units_count(launches).text, launches == 1 ? "" : "es", capture->folder);
    if (count)
        console_print(stderr, "  %-*s  %10s  %10s  %s\n", width, "kernel", "launches", "each",
                      "experiment");
    for (const struct kernel_total *total = totals; total < totals + count; total++) {
        struct label each =
            total->sum.timed
                ? units_time((uint64_t)(total->estimated_ns / (double)total->sum.launches))
                : label_format("-");
        console_print(stderr, "  %-*s  %10s  %*s  %s%s\n", width, total->sum.name,
                      units_count(total->sum.launches).text, 10 + (strstr(each.text, "µ") != NULL),
                      each.text, total->first_file ? total->first_file : "-",
                      total->kept > 1 ? label_format(" and %zu more", total->kept - 1).text : "");
    }
    if (kept)
        console_print(stderr, "To open them: clexplore %s\n",
                      system_quote(&console->pool, capture->folder));
}

static void report(struct console *console, const struct capture_job *capture)
{
    json_t *root = capture_json(capture, options_get(console->options, OPTION_CALLS));
    json_object_set_new(root, "findings", json_findings(&console->findings));
    const char *text =
        pool_format(&console->pool, "%s\n", json_finish(&console->pool, json_incref(root)));
    const char *path = path_join(&console->pool, capture->folder, "capture.json");
    const char *failure = file_write(path, text, strlen(text));
    if (failure)
        findings_cannot_write(&console->findings, path, failure);
    if (!console->json)
        print_summary(console, capture);
    console_report(console, root);
}

/* Ends as the program did, without a core file of our own in the place of its. */
static int pass_on(int wait_status)
{
    if (WIFEXITED(wait_status))
        return WEXITSTATUS(wait_status);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    signal(WTERMSIG(wait_status), SIG_DFL);
    raise(WTERMSIG(wait_status));
    return 128 + WTERMSIG(wait_status);
}

int cli_capture(const struct options *options)
{
    struct console console;
    console_open(&console, options);
    struct host_run_options run;
    const char *folder = read_options(&console, &run);
    struct capture_job *capture = NULL;
    if (folder && console_find_devices(&console, false)) {
        findings_free(&console.findings); /* other drivers' troubles are not this program's */
        inventory_stop_idle_workers(console.inventory);
        capture = capture_start(console_job_owner(&console), folder, &run);
        await_program(&console, capture);
        console_await_job(&console, &capture->job);
    }
    signal(SIGPIPE, SIG_IGN); /* a reader that has left must not change the exit code */
    bool has_run = capture && capture->run->has_run;
    int wait_status = has_run ? capture->run->wait_status : 0;
    if (console_finish_waiting(&console) && capture && capture->launches)
        report(&console, capture);
    else if (!console.interrupted_by)
        console_report(&console, json_pack("{s[] s[]}", "kernels", "launches"));
    job_free(JOB_OF(capture));
    int code = console_close(&console, has_run ? EXIT_FINE : console_exit_code(&console));
    return has_run ? pass_on(wait_status) : code;
}
