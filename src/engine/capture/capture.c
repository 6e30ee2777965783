#include "engine/capture/capture.h"

#include "base/file.h"
#include "base/path.h"
#include "core/experiment/experiment_file.h"
#include "engine/capture/host_mistakes.h"
#include "engine/capture/kept_launch.h"
#include "engine/capture/recipe.h"

#include <inttypes.h>
#include <sys/wait.h>
#include <unistd.h>

struct captured_program {
    uint64_t recipe;
    const char *device; /* the name of the one that it first ran on; or NULL */
    struct experiment experiment;
    struct program signatures; /* its kernels, in the job's pool */
};

bool capture_died_in(const struct capture_job *capture, const struct host_launch *launch)
{
    return !host_run_has_succeeded(capture->run) &&
           launch->logged.number == capture->run->log.unfinished;
}

static const char *layers_obstacle(struct capture_job *capture, const struct host_launch *launch)
{
    const struct logged_launch *logged = &launch->logged;
    if (!launch->kernel->recipe)
        return "its program came as a binary or as SPIR-V, and its source is not known";
    if (logged->keeping == KEEPING_SVM)
        return "it uses SVM";
    if (capture_died_in(capture, launch))
        return launch->has_arguments ? NULL : "its arguments are not known";
    if (logged->keeping == KEEPING_OVER_LIMIT)
        return pool_format(&capture->job.pool,
                           "its data needs %s, which passes the disk limit of %s",
                           units_bytes(logged->needed_bytes).text,
                           units_bytes(capture->run->options.choice.disk_limit).text);
    if (logged->keeping == KEEPING_CANNOT_WRITE || !launch->has_arguments)
        return "its data could not be written: the disk may be full";
    if (logged->keeping == KEEPING_CANNOT_READ)
        return "the driver refused to read its buffers";
    return logged->has_before ? NULL : "the program ended before it began";
}

static bool is_wanted(const struct capture_job *capture, size_t index)
{
    const struct host_launch *launch = &capture->run->log.launches[index];
    return (launch->logged.keeping != KEEPING_NOT_CHOSEN || capture_died_in(capture, launch)) &&
           !capture->launches[index].why_not_kept;
}

static struct captured_program *find_program(const struct capture_job *capture, uint64_t recipe)
{
    for (size_t i = 0; i < capture->program_count; i++) {
        if (capture->programs[i].recipe == recipe)
            return &capture->programs[i];
    }
    return NULL;
}

static void want_program(struct capture_job *capture, uint64_t recipe, const char *device)
{
    if (recipe && !find_program(capture, recipe))
        *POOL_APPEND(&capture->job.pool, capture->programs, capture->program_count) =
            (struct captured_program){recipe, device};
}

static void list_programs(struct capture_job *capture)
{
    const struct host_log *log = &capture->run->log;
    capture->launches =
        pool_alloc(&capture->job.pool, log->launch_count, sizeof *capture->launches);
    for (size_t i = 0; i < log->launch_count; i++) {
        if (is_wanted(capture, i))
            capture->launches[i].why_not_kept = layers_obstacle(capture, &log->launches[i]);
        if (is_wanted(capture, i))
            want_program(capture, log->launches[i].kernel->recipe, log->launches[i].device);
    }
    for (size_t i = 0; i < log->call_count; i++) {
        if (host_mistakes_need_signature(&log->calls[i]))
            want_program(capture, log->calls[i].kernel->recipe,
                         log->launch_count ? log->launches[0].device : NULL);
    }
}

static const struct kernel *find_signature(void *context, const struct host_kernel *kernel)
{
    const struct captured_program *program = find_program(context, kernel->recipe);
    return program ? program_kernel(&program->signatures, kernel->name) : NULL;
}

static void copy_signatures(struct pool *pool, const struct program *from, struct program *to)
{
    to->kernel_count = from->kernel_count;
    to->kernels = pool_copy(pool, from->kernels, from->kernel_count, sizeof *to->kernels);
    for (struct kernel *kernel = to->kernels; kernel < to->kernels + to->kernel_count; kernel++) {
        kernel->name = pool_text(pool, kernel->name);
        struct argument *arguments = pool_alloc(pool, kernel->argument_count, sizeof *arguments);
        for (size_t i = 0; i < kernel->argument_count; i++) {
            arguments[i] = kernel->arguments[i];
            arguments[i].name = pool_text(pool, arguments[i].name);
            arguments[i].declared = pool_text(pool, arguments[i].declared);
            arguments[i].type = type_copy(pool, &arguments[i].type);
        }
        kernel->arguments = arguments;
    }
}

static const char *description(struct capture_job *capture, const struct host_launch *launch)
{
    const struct logged_launch *logged = &launch->logged;
    const char *ending = "Each reference is what the buffer held afterwards.";
    if (!logged->has_before)
        ending = "The program died in it. Its sizes and values are exact, but its data is not.";
    else if (logged->status)
        ending = "The driver refused it, so there is no reference.";
    else if (!logged->has_after)
        ending = "It did not finish, so there is no reference.";
    return pool_format(&capture->job.pool, "Captured on %s. %s",
                       launch->device ? launch->device : "an unknown device", ending);
}

static const char *write_experiment(struct capture_job *capture,
                                    const struct captured_program *program, size_t index)
{
    struct pool *pool = &capture->job.pool;
    const struct host_log *log = &capture->run->log;
    const struct host_launch *launch = &log->launches[index];
    const struct kernel *kernel = find_signature(capture, launch->kernel);
    if (!kernel || kernel->argument_count != launch->argument_count)
        return "its source gives another kernel when it is built again";
    host_mistakes_in_launch(log, launch, kernel, &capture->job.findings);

    const char *name = pool_format(pool, "%03" PRIu64 "-%.200s.ini", launch->logged.number,
                                   kernel_shown_name(kernel->name));
    const char *path = path_join(pool, capture->folder, path_name(name));
    struct experiment experiment = experiment_copy(&program->experiment);
    experiment_move(&experiment, path);
    experiment_set(&experiment, EXPERIMENT_KEY("title"),
                   pool_format(pool, "%s, launch %" PRIu64 " of %s", launch->kernel->name,
                               launch->logged.number,
                               path_name(capture->run->options.command.items[0])));
    experiment_set(&experiment, EXPERIMENT_KEY("description"), description(capture, launch));
    const char *failure =
        kept_launch_describe(pool, log, launch, kernel, capture->folder, &experiment);
    struct findings saving = {0};
    if (!failure && !experiment_save(&experiment, path, &saving))
        failure = pool_text(pool, findings_first_error(&saving)->message);
    if (!failure)
        capture->launches[index].file = path_name(name);
    findings_free(&saving);
    experiment_free(&experiment);
    return failure;
}

/* Writes the launches of the current program, unless it has a `failure`. */
static void conclude_program(struct capture_job *capture, const char *failure)
{
    const struct captured_program *program = &capture->programs[capture->programs_done++];
    const struct host_log *log = &capture->run->log;
    for (size_t i = 0; i < log->launch_count; i++) {
        if (is_wanted(capture, i) && log->launches[i].kernel->recipe == program->recipe)
            capture->launches[i].why_not_kept =
                failure ? failure : write_experiment(capture, program, i);
    }
}

static void take_build(struct capture_job *capture)
{
    struct pool *pool = &capture->job.pool;
    struct captured_program *program = &capture->programs[capture->programs_done];
    const struct compilation *build = runner_latest_build(capture->runner);
    const struct finding *error = runner_attempt(capture->runner).error;
    const char *failure = NULL;
    if (error || !build)
        failure = pool_format(pool, "its source does not build again: %s%s%s",
                              error ? place_text(pool, &error->place) : "",
                              error && error->place.file ? ": " : "", error ? error->message : "");
    else if (build->macros.count)
        failure = pool_format(pool, "its source needs %s from a header that was not found",
                              build->macros.items[0].name);
    else
        copy_signatures(pool, &build->program, &program->signatures);
    conclude_program(capture, failure);
}

static const struct device *device_named(const struct devices *devices, const char *name)
{
    for (size_t i = 0; name && i < devices->count; i++) {
        if (strstr(name, devices->items[i]->name))
            return devices->items[i];
    }
    struct findings ignored = {0};
    const struct device *best = devices_choose(devices, NULL, &ignored);
    findings_free(&ignored);
    return best;
}

/* Returns NULL, or else why there is nothing to build. */
static const char *start_build(struct capture_job *capture)
{
    struct pool *pool = &capture->job.pool;
    struct captured_program *program = &capture->programs[capture->programs_done];
    const char *failure = recipe_unpack(
        pool, pool_format(pool, "%s/recipe-%016" PRIx64, capture->run->log.folder, program->recipe),
        pool_format(pool, "%s/program-%zu", capture->folder, capture->programs_done + 1),
        &program->experiment);
    const struct device *device =
        device_named(&capture->job.owner.inventory->devices, program->device);
    if (failure || !device)
        return failure ? failure : "clexplore finds no device to build its source on";
    if (capture->runner && runner_device(capture->runner) != device) {
        job_free(runner_job(capture->runner));
        capture->runner = NULL;
    }
    if (!capture->runner)
        capture->runner = runner_create(job_as_parent(&capture->job), device, NULL);
    struct run_options options = run_options_default();
    options.build_only = true;
    runner_start(capture->runner, &program->experiment, &options);
    return NULL;
}

static void report_not_kept(struct capture_job *capture)
{
    const struct host_log *log = &capture->run->log;
    struct findings *findings = &capture->job.findings;
    struct strings told = {0};
    for (size_t i = 0; i < log->launch_count; i++) {
        const struct host_launch *launch = &log->launches[i];
        const char *why = capture->launches[i].why_not_kept;
        const char *both =
            why ? pool_format(&capture->job.pool, "%s %s", launch->kernel->name, why) : NULL;
        if (!both || strings_has(&told, both))
            continue;
        strings_add(&capture->job.pool, &told, both);
        findings_add(findings, "launch-not-kept", SEVERITY_WARNING, NOWHERE,
                     "launch %" PRIu64 " of '%s' is not kept: %s", launch->logged.number,
                     launch->kernel->name, why);
        if (launch->logged.keeping == KEEPING_OVER_LIMIT)
            findings_fix(findings, "raise it with --disk-limit, or choose fewer launches with -k");
        else if (!launch->kernel->recipe)
            findings_fix(
                findings,
                "if the program keeps binaries in a cache, empty that and capture it again");
    }
    if (log->all_chosen > LOG_CHOSEN)
        findings_add(findings, "launch-too-many-chosen", SEVERITY_WARNING, NOWHERE,
                     "%" PRIu64 " launches were chosen, and only the first %d are kept",
                     log->all_chosen, LOG_CHOSEN);
}

static void report_not_found(struct capture_job *capture)
{
    const struct host_log *log = &capture->run->log;
    const struct launch_choice *choice = &capture->run->options.choice;
    struct findings *findings = &capture->job.findings;
    if (!log->call_count) {
        findings_add(findings, "loader-no-calls-seen", SEVERITY_WARNING, NOWHERE,
                     "no OpenCL call of the program was seen");
        findings_fix(findings,
                     "if it does use OpenCL, it may be linked statically, run with setuid, "
                     "or start its children without our environment");
        return;
    }
    struct strings names = {0};
    uint64_t most = choice->kernels.count ? 0 : log->all_launches;
    for (size_t i = 0; i < log->kernel_count; i++) {
        if (log->kernels[i]->launches)
            strings_add_once(&findings->pool, &names, log->kernels[i]->name);
    }
    for (size_t k = 0; k < choice->kernels.count; k++) {
        const char *name = choice->kernels.items[k];
        uint64_t launches = 0;
        for (size_t i = 0; i < log->kernel_count; i++)
            launches += str_equal(log->kernels[i]->name, name) ? log->kernels[i]->launches : 0;
        most = MAX(most, launches);
        if (launches)
            continue;
        findings_add(findings, "launch-not-found", SEVERITY_WARNING, NOWHERE,
                     "the program launched no kernel named '%s'", name);
        findings_suggest(findings, strings_suggest(&findings->pool, &names, name));
    }
    for (size_t i = 0; i < choice->range_count; i++) {
        if (choice->ranges[i][0] > most)
            findings_add(findings, "launch-not-found", SEVERITY_WARNING, NOWHERE,
                         "there is no launch %" PRIu64 ": there were only %" PRIu64,
                         choice->ranges[i][0], most);
    }
}

static void report_death(struct capture_job *capture)
{
    const struct host_run *run = capture->run;
    const struct host_log *log = &run->log;
    struct findings *findings = &capture->job.findings;
    if (host_run_has_succeeded(run) || (!log->unfinished && !log->suspects[0] && !log->unreturned))
        return;
    struct label died = WIFSIGNALED(run->wait_status)
                            ? label_format("the program died of %s", host_run_signal_name(run).text)
                            : label_format("a process of the program died");
    if (log->suspects[0]) {
        findings_add(findings, "crash-host-near-launch", SEVERITY_ERROR, NOWHERE,
                     "%s, and launches from %" PRIu64 " on may not have finished", died.text,
                     log->suspects[0]);
        findings_fix(findings, "capture again with --launch %" PRIu64 "-%" PRIu64, log->suspects[0],
                     log->suspects[1]);
        return;
    }
    if (!log->unfinished) {
        findings_add(findings, "crash-host-in-call", SEVERITY_ERROR, NOWHERE, "%s in %s", died.text,
                     log->unreturned->function);
        findings_last(findings)->call = log->unreturned->function;
        return;
    }
    size_t index = 0;
    while (index < log->launch_count && !capture_died_in(capture, &log->launches[index]))
        index++;
    const struct host_launch *launch = index < log->launch_count ? &log->launches[index] : NULL;
    const char *file = launch ? capture->launches[index].file : NULL;
    findings_add(findings, "crash-host-in-launch", SEVERITY_ERROR, NOWHERE,
                 "%s before launch %" PRIu64 "%s had finished", died.text, log->unfinished,
                 launch ? pool_format(&findings->pool, " of '%s'", launch->kernel->name) : "");
    const char *path = file ? path_join(&findings->pool, capture->folder, file) : NULL;
    if (path && launch->logged.has_before)
        findings_fix(findings, "`clexplore run %s` looks for the mistake", path);
    else if (path && launch->logged.keeping == KEEPING_KEPT)
        findings_fix(findings, "it had not begun: look at the commands that it waited for");
    else if (path)
        findings_fix(findings,
                     "%s has its sizes and values; for its exact data, capture again with "
                     "--launch %" PRIu64,
                     path, log->unfinished);
    else if (!launch || !launch->has_arguments)
        findings_fix(findings, "capture again with --launch %" PRIu64, log->unfinished);
}

static void advance(struct job *job)
{
    struct capture_job *capture = (struct capture_job *)job;
    if (capture->launches) {
        take_build(capture);
    } else if (findings_first_error(&capture->run->job.findings)) {
        findings_merge(&job->findings, &capture->run->job.findings);
        job_finish(job);
        return;
    } else {
        list_programs(capture);
    }
    while (capture->programs_done < capture->program_count) {
        const char *failure = start_build(capture);
        if (!failure)
            return;
        conclude_program(capture, failure);
    }
    host_mistakes_in_calls(capture->run, find_signature, capture, &job->findings);
    report_death(capture);
    report_not_kept(capture);
    report_not_found(capture);
    job_finish(job);
}

static void start(struct job *job)
{
    struct capture_job *capture = (struct capture_job *)job;
    job_start(&capture->run->job);
}

static struct label progress(const struct job *job)
{
    const struct capture_job *capture = (const struct capture_job *)job;
    return capture->launches ? label_format("reading the kernels of program %zu of %zu",
                                            capture->programs_done + 1, capture->program_count)
                             : label_format("running the program");
}

static void release(struct job *job)
{
    struct capture_job *capture = (struct capture_job *)job;
    for (size_t i = 0; i < capture->program_count; i++)
        experiment_free(&capture->programs[i].experiment);
}

static const struct job_type capture_type = {JOB_TIMED, .start = start, .advance = advance,
                                             .progress = progress, .release = release};

bool capture_prepare_folder(const char *folder, struct findings *findings)
{
    struct pool scratch = {0};
    struct strings names = {0};
    const char *failure = NULL;
    if (file_exists(folder))
        failure =
            file_is_folder(folder) ? file_list(&scratch, folder, &names) : "it is not a folder";
    if (!failure && names.count)
        failure = "it is not empty";
    const char *probe = path_join(&scratch, folder, "capture.json");
    if (!failure && !(failure = file_write_deep(probe, "", 0)))
        unlink(probe);
    if (failure) {
        findings_input_error(findings, "input-cannot-capture", NOWHERE,
                             "cannot capture into %s: %s", folder, failure);
        findings_fix(findings, "name a new or an empty folder; a capture replaces nothing");
    }
    pool_free(&scratch);
    return !failure;
}

struct capture_job *capture_start(struct job_owner owner, const char *folder,
                                  const struct host_run_options *options)
{
    struct capture_job *capture = job_create(sizeof *capture, &capture_type, owner);
    struct host_run_options own = *options;
    own.scratch = capture->folder = pool_text(&capture->job.pool, folder);
    own.choice.keeps_launches = true;
    capture->run = host_run_create(job_as_parent(&capture->job), &own);
    job_start(&capture->job);
    return capture;
}
