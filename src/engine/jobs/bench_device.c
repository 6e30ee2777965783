#include "engine/jobs/bench_device.h"

#include "base/path.h"
#include "core/experiment/experiment_file.h"

#include <time.h>

/* Long enough to hide a launch's start and end, and short enough for a GPU that drives a screen. */
#define LAUNCH_TIME (8 * MILLISECOND)
#define LONGEST_LAUNCH (40 * MILLISECOND)
#define PROBE_TIME (100 * MILLISECOND)

/* rusticl ends every loop after 65,535 rounds, and a float counts exactly only to 2^24. */
enum { MOST_ROUNDS = 59999 };
enum { PASSES_FOR_SPREAD = 3 };
/* A device that has proved fast need not start with one round. */
enum { GFLOPS_PER_FIRST_ROUND = 4000 };

/* There are many extra figures, so each gets less time. */
static int64_t time_for(const struct bench_probe *probe, int64_t usual)
{
    return peak_infos[probe->peak].is_extra ? usual / 2 : usual;
}

/* Returns whether the probe is under way. */
static bool run_probe(struct device_bench *bench)
{
    const struct bench_probe *probe = bench->probe;
    struct pool *pool = &bench->job.pool;
    struct bench_trial trial = {
        probe,
        bench->device,
        &bench->peaks,
        bench->rounds,
        bench->with_extras,
        bench->builds_apart,
        .settings = {.passes = bench->is_calibrated ? 200 : 2,
                     .least_passes = bench->is_calibrated ? PASSES_FOR_SPREAD : 0,
                     .time_budget = time_for(probe, PROBE_TIME)},
        .findings = &bench->job.findings,
        .all_probes = bench_probes,
        .probe_count = bench_probe_count};
    const char *path =
        pool_format(pool, "%s/bench/%s.ini", path_bundled(pool, "kernels"), probe->file);
    bench->fit = experiment_load(path, &trial.experiment, &bench->job.findings) ? probe->fit(&trial)
                                                                                : FIT_NEEDLESS;
    bool runs = bench_fit_runs(bench->fit);
    struct run_options options = run_options_default();
    options.settings = trial.settings;
    options.brings = BRING_GLIMPSE;
    options.skips_macros = true; /* asking for them is a build of its own */
    if (runs)
        runner_start(bench->runner, &trial.experiment, &options);
    bench->peaks.figures[probe->peak].is_lacking = bench->fit == FIT_LACKING;
    experiment_free(&trial.experiment);
    return runs;
}

/* Starts the first probe from `first` on that suits the device. False if there is none. */
static bool begin_probe(struct device_bench *bench, const struct bench_probe *first)
{
    for (const struct bench_probe *probe = first; probe < bench_probes + bench_probe_count;
         probe++) {
        if (!peak_is_wanted(probe->peak, bench->with_extras))
            continue;
        bench->probe = probe;
        bench->is_calibrated = !probe->has_rounds;
        bench->first_time = 0;
        bench->rounds =
            (uint64_t)(bench->peaks.figures[PEAK_FP32].value / GFLOPS_PER_FIRST_ROUND) | 1;
        bench->rounds = MIN(bench->rounds, MOST_ROUNDS);
        if (run_probe(bench))
            return true;
    }
    return false;
}

/* Creeps up from one round, so that no launch is long on a device of unknown speed. The rounds are
 * odd, so that the count of a narrow type does not come back to where it started. */
static void calibrate(struct device_bench *bench)
{
    enum { LARGEST_STEP = 16, FIXED_COSTS_IN_A_LAUNCH = 8, FIXED_COSTS_TO_JUDGE = 4 };
    double time =
        (double)MAX(timing_figures(&runner_last_outcome(bench->runner)->result.timings[0]).min, 1);
    /* The first time may be nearly all fixed cost, which is 1 ms on rusticl. */
    if (bench->first_time <= 0)
        bench->first_time = time;
    double wanted = CLAMP(FIXED_COSTS_IN_A_LAUNCH * bench->first_time,
                          (double)time_for(bench->probe, LAUNCH_TIME), (double)LONGEST_LAUNCH);
    double factor = wanted / time;
    double rounds = (double)bench->rounds * MIN(factor, LARGEST_STEP);
    bench->rounds = (uint64_t)CLAMP(rounds, 1, MOST_ROUNDS) | 1;
    bench->is_calibrated =
        factor <= 2 || bench->rounds == MOST_ROUNDS ||
        (factor <= LARGEST_STEP && time >= FIXED_COSTS_TO_JUDGE * bench->first_time);
}

static bool is_worth_asking_again(struct attempt failed)
{
    return failed.error && failed.error->kind != FINDING_TIMEOUT &&
           failed.error->kind != FINDING_DRIVER && !failed.lacks_device;
}

/* Returns whether the device is worth asking again. */
static bool report_failure(struct device_bench *bench)
{
    struct attempt run = runner_attempt(bench->runner);
    const struct finding *error = run.error;
    enum peak peak = bench->probe->peak;
    if (bench->fit == FIT_TRY && error && error->kind == FINDING_BUILD) {
        bench->peaks.figures[peak].is_lacking = true;
        return true;
    }
    findings_add(&bench->job.findings,
                 error && error->kind != FINDING_INPUT ? error->id : "driver-bench-failed",
                 SEVERITY_ERROR, NOWHERE, "%s has no %s figure: %s",
                 bench_device_name(bench->device).text,
                 peak == PEAK_WRITE ? "transfer" : peak_infos[peak].label,
                 error ? error->message : "the driver gave no result");
    const char *host = bench->device->driver->host;
    if (error && finding_is(error, "driver-host-lost"))
        findings_suggest(&bench->job.findings, error->fix);
    else
        findings_fix(&bench->job.findings, "run `clexplore doctor`%s%s for details",
                     host ? " on " : "", host ? host : "");
    return is_worth_asking_again(run);
}

static void finish(struct device_bench *bench)
{
    struct peaks *peaks = &bench->peaks;
    time_t now = time(NULL);
    struct tm day;
    for (enum peak peak = 0; peak < PEAK_COUNT && !*peaks->date.text; peak++) {
        if (peaks->figures[peak].value > 0 && localtime_r(&now, &day))
            strftime(peaks->date.text, sizeof peaks->date.text, "%Y-%m-%d", &day);
    }
    if (bench->with_extras)
        peaks->extra_date = peaks->date;
    job_free(runner_job(bench->runner));
    bench->runner = NULL;
    job_finish(&bench->job);
}

static void start(struct job *job)
{
    struct device_bench *bench = (struct device_bench *)job;
    bool is_simulator = bench->device->type == DEVICE_SIMULATOR;
    bench->runner = runner_create(job_as_parent(job), bench->device, NULL);
    if (is_simulator)
        findings_add(&job->findings, "launch-bench-on-simulator", SEVERITY_NOTE, NOWHERE,
                     "%s is a simulator, so its speed is not measured",
                     bench_device_name(bench->device).text);
    if (is_simulator || !begin_probe(bench, bench_probes))
        finish(bench);
}

/* Returns whether another run is under way. */
static bool go_on(struct device_bench *bench)
{
    struct attempt run = runner_attempt(bench->runner);
    /* One kernel that the compiler cannot take must not cost the figures of the others. */
    if (!run.succeeded && !run.has_launched && !bench->builds_apart && bench->fit != FIT_TRY &&
        is_worth_asking_again(run)) {
        bench->builds_apart = true;
        return run_probe(bench);
    }
    if (!run.succeeded)
        return report_failure(bench) && begin_probe(bench, bench->probe + 1);
    if (!bench->is_calibrated) {
        calibrate(bench);
        return run_probe(bench);
    }
    bench->probe->take(bench->probe, runner_last_outcome(bench->runner), &bench->peaks);
    return begin_probe(bench, bench->probe + 1);
}

static void advance(struct job *job)
{
    if (!go_on((struct device_bench *)job))
        finish((struct device_bench *)job);
}

static struct label describe_progress(const struct job *job)
{
    const struct device_bench *bench = (const struct device_bench *)job;
    return label_format("measuring %s on %s", peak_infos[bench->probe->peak].label,
                        bench_device_name(bench->device).text);
}

struct device_bench *device_bench_create(struct job_owner owner, const struct device *device,
                                         bool with_extras)
{
    static const struct job_type type = {JOB_EXCLUSIVE, .start = start, .advance = advance,
                                         .progress = describe_progress};
    struct device_bench *bench = job_create(sizeof *bench, &type, owner);
    bench->device = device;
    bench->with_extras = with_extras;
    bench->probe = bench_probes;
    return bench;
}
