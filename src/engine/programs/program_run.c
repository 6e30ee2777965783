#include "engine/programs/program_run.h"

#include "base/file.h"
#include "base/path.h"
#include "base/text.h"
#include "core/compile/buildlog.h"
#include "engine/programs/program_ending.h"
#include "engine/programs/program_misuse.h"
#include "engine/programs/program_races.h"

#include <CL/cl.h>
#include <inttypes.h>

#define OUTPUT_LIMIT MEBIBYTE
#define COPIES_LIMIT (64 * MEBIBYTE)
#define BUILD_ALLOWANCE (60 * SECOND)
#define SHOWN_OF_FLOOD 4096

static struct strings environment_for(struct pool *pool, const struct program_run_options *options)
{
    const char *library =
        options->simulator ? options->simulator : options->device->driver->library;
    struct strings variables = {0};
    strings_add(pool, &variables, pool_format(pool, "OCL_ICD_VENDORS=%s", library));
    strings_add(pool, &variables, pool_format(pool, "OCL_ICD_FILENAMES=%s", library));
    if (options->simulator) {
        strings_add(pool, &variables, "OCLGRIND_DATA_RACES=1");
        strings_add(pool, &variables, "OCLGRIND_MAX_ERRORS=3");
        strings_add(pool, &variables, "OCLGRIND_QUICK=0");
        strings_add(pool, &variables, "OCLGRIND_INTERACTIVE=0");
        strings_add(pool, &variables,
                    pool_format(pool, "OCLGRIND_MAX_WGSIZE=%" PRIu64,
                                device_number(options->device, CL_DEVICE_MAX_WORK_GROUP_SIZE)));
    }
    return variables;
}

/* A program is compiled on this machine, and so it runs here, whatever device is in use. */
static bool use_local_device(struct program_run *run)
{
    const struct inventory *inventory = run->job.owner.inventory;
    struct devices local = {inventory->devices.items};
    while (local.count < inventory->devices.count && !local.items[local.count]->driver->host)
        local.count++;
    const struct device *best = devices_choose(&local, NULL, NULL);
    if (best)
        run->options.device = best;
    else
        findings_add(&run->job.findings, "driver-program-cannot-run", SEVERITY_WARNING, NOWHERE,
                     "the program could not be checked: a host program runs on this machine, "
                     "which has no OpenCL device");
    return best;
}

/* Oclgrind has every type. It gives up that of the first device, so that a program which takes only
 * that type is found. */
static uint64_t hidden_type(const struct program_run *run)
{
    if (!run->options.simulator || !run->data.takes_any_device)
        return 0;
    return run->options.device->type == DEVICE_GPU ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
}

/* Its input and output lie outside the folder that it may write to. */
static void start(struct job *job)
{
    struct program_run *run = (struct program_run *)job;
    struct pool *pool = &job->pool;
    if (run->options.device->driver->host && !run->options.simulator && !use_local_device(run)) {
        job_finish(job);
        return;
    }
    struct host_run_options options = {
        .environment = environment_for(pool, &run->options),
        .folder = run->build->work,
        .input = path_join(pool, run->build->folder, "input"),
        .output = path_join(pool, run->build->folder, "output"),
        .timeout = 2 * run->options.timeout,
        .build_allowance = BUILD_ALLOWANCE,
        .choice = {.keeps_launches = true,
                   .disk_limit = COPIES_LIMIT,
                   .first_device = run->options.simulator ? 0 : run->options.device->index,
                   .hidden_type = hidden_type(run),
                   .ranges = {{1, TRACE_MOST_LAUNCHES}},
                   .range_count = 1}};
    strings_add(pool, &options.command, path_join(pool, run->build->work, "program"));
    const char *failure = file_write(options.input, run->data.input, strlen(run->data.input));
    if (failure)
        findings_add(&job->findings, "driver-program-cannot-run", SEVERITY_WARNING, NOWHERE,
                     "the program could not be checked, as its input cannot be written: %s",
                     failure);
    if (run->options.device->driver->host) {
        findings_add(&job->findings, "driver-program-cannot-run", SEVERITY_WARNING, NOWHERE,
                     "the program could not be checked, as it runs here, and the device is on %s",
                     run->options.device->driver->host);
        findings_fix(&job->findings, "choose a device of this machine");
    }
    if (job->findings.count) {
        job_finish(job);
    } else if (run->options.capture_folder) {
        run->capture = capture_start(job_as_parent(job), run->options.capture_folder, &options);
        run->host = run->capture->run;
    } else {
        run->host = host_run_create(job_as_parent(job), &options);
        job_start(&run->host->job);
    }
}

/* Returns whether that was all of it. */
static bool read_output(struct program_run *run)
{
    struct file_view view;
    if (file_view_open(run->host->options.output, &view))
        return true;
    bool is_whole = view.length <= OUTPUT_LIMIT;
    size_t length = is_whole ? view.length : SHOWN_OF_FLOOD;
    char *bytes = pool_slice(&run->job.pool, length ? view.bytes : "", length);
    file_view_close(&view);
    for (size_t i = 0; i < length; i++)
        bytes[i] = (char)(bytes[i] && bytes[i] != '\r' ? bytes[i] : ' ');
    run->output = text_printable(&run->job.pool, bytes);
    return is_whole;
}

static const char *passed_limit(const struct program_run *run)
{
    for (size_t i = 0; i < run->host->log.launch_count; i++) {
        if (run->host->log.launches[i].logged.keeping == KEEPING_OVER_LIMIT)
            return "64 MiB in the buffers of its launches";
    }
    return run->trace.excess;
}

/* The first launch whose data is missing through no fault of the program's; or NULL. */
static const struct host_launch *uncopied_launch(const struct host_log *log)
{
    for (size_t i = 0; i < log->launch_count; i++) {
        enum keeping keeping = log->launches[i].logged.keeping;
        if (!log->launches[i].logged.status &&
            (keeping == KEEPING_CANNOT_WRITE || keeping == KEEPING_CANNOT_READ ||
             keeping == KEEPING_SVM || keeping == KEEPING_NO_SOURCE))
            return &log->launches[i];
    }
    return NULL;
}

static void judge_work(struct program_run *run)
{
    struct findings *findings = &run->job.findings, of_results = {0};
    const struct host_launch *uncopied = uncopied_launch(&run->host->log);
    if (passed_limit(run) && !findings->count) {
        findings_add(findings, "launch-program-too-large", SEVERITY_ERROR, NOWHERE,
                     "the program has more than %s, which is the limit in a lesson",
                     passed_limit(run));
    } else if (uncopied && !findings->count) {
        findings_add(findings, "driver-program-cannot-run", SEVERITY_WARNING, NOWHERE,
                     "the program could not be checked, as the data of its launch of %s could not "
                     "be copied; that needs a kernel from source, buffers and no SVM, and room on "
                     "the disk",
                     uncopied->kernel->name);
        run->was_judged = false;
    } else if (!passed_limit(run)) {
        if (!findings->count)
            program_races_find(&run->trace, findings);
        run->results = program_results_judge(&run->data, &run->trace, run->output, &of_results);
        if (!findings->count) /* or they would only be its consequences */
            findings_merge(findings, &of_results);
    }
    findings_free(&of_results);
}

static bool has_unexplained_build_failure(const struct host_log *log)
{
    for (size_t i = 0; i < log->call_count; i++) {
        if (buildlog_is_silent_failure(log->calls[i].logged.status, log->calls[i].build_log))
            return true;
    }
    return false;
}

static void judge(struct job *job)
{
    struct program_run *run = (struct program_run *)job;
    if (!run->capture && !run->is_second_try && has_unexplained_build_failure(&run->host->log)) {
        run->is_second_try = true;
        job_free(&run->host->job);
        run->host = NULL;
        start(job);
        return;
    }
    struct findings *findings = &job->findings;
    bool is_whole = read_output(run);
    run->trace = program_trace_make(&run->host->log, run->build);
    run->has_run_away = run->host->has_timed_out || !is_whole;
    run->was_judged = !program_ending_blames_machine(run->host, run->output, findings);
    if (run->was_judged)
        program_misuse_find(&run->trace, findings);
    bool is_misused = run->was_judged && findings->count; /* all else may follow from that */
    if (run->was_judged && !is_misused &&
        (run->options.simulator || run->options.device->type == DEVICE_SIMULATOR)) {
        program_ending_read_reports(&run->trace, run->output, &run->reports);
        findings_merge(findings, &run->reports);
        run->was_judged = !run->reports.count || findings_first_error(&run->reports);
    }
    if (run->was_judged && !is_whole) {
        findings_add(findings, "launch-program-floods", SEVERITY_ERROR, NOWHERE,
                     "the program prints more than %s", units_bytes(OUTPUT_LIMIT).text);
        findings_fix(findings, "look for a loop that prints and never ends");
    } else if (run->was_judged) {
        if (!is_misused)
            program_ending_explain(run->host, &run->trace, run->output, findings);
        judge_work(run);
    }
    for (size_t i = 0; i < findings->count; i++) {
        struct finding *finding = &findings->items[i];
        if (finding->severity == SEVERITY_ERROR && !finding->place.file)
            finding->place.file = pool_text(&findings->pool, run->build->path);
    }
    job_finish(job);
}

static void release(struct job *job)
{
    struct program_run *run = (struct program_run *)job;
    program_trace_free(&run->trace);
    program_data_free(&run->data);
    findings_free(&run->reports);
}

struct program_run *program_run_start(struct job_owner owner, const struct program_build *build,
                                      const struct experiment *experiment,
                                      const struct program_run_options *options)
{
    static const struct job_type type = {JOB_UNTIMED, .start = start, .advance = judge,
                                         .release = release,
                                         .fixed_progress = "running the program"};
    struct program_run *run = job_create(sizeof *run, &type, owner);
    run->build = build;
    run->options = *options;
    run->output = "";
    program_data_make(experiment, &run->data, &run->job.findings);
    job_start(&run->job);
    return run;
}

const char *program_run_sources(struct pool *pool, const struct program_run *run)
{
    struct strbuf all = {0};
    for (size_t i = 0; run->host && i < run->host->log.kernel_count; i++) {
        const struct host_log *log = &run->host->log;
        const char *path =
            pool_format(pool, "%s/recipe-%016" PRIx64, log->folder, log->kernels[i]->recipe);
        char *bytes;
        size_t size;
        if (!log->kernels[i]->launches || all.length > MEBIBYTE ||
            file_read(pool, path, 16 * MEBIBYTE, &bytes, &size))
            continue;
        for (size_t at = 0; at < size; at += strlen(bytes + at) + 1)
            strbuf_add(&all, bytes + at);
    }
    return strbuf_finish(&all, pool);
}
