#include "cli/profile_report.h"

#include "engine/jobs/profiler.h"
#include "engine/jobs/variant.h"

#include <string.h>

/* Gives 0 if the option is not there. */
static bool read_count(struct console *console, enum option_id id, const char *what, size_t *count)
{
    const char *text = options_get(console->options, id);
    struct number value = {0};
    if (text && (!number_parse(text, &value) || !number_make_whole(&value) || value.integer < 1 ||
                 value.integer > INT32_MAX))
        return findings_input_error(&console->findings, "input-bad-profile-option", NOWHERE,
                                    "--%s takes %s, not '%s'", option_table[id].name, what, text);
    *count = (size_t)value.integer;
    return true;
}

static bool read_options(struct console *console, struct profile_options *wanted, size_t *line)
{
    const struct options *options = console->options;
    const struct strings *against = &options->given[OPTION_AGAINST];
    const char *sample = options_get(options, OPTION_SAMPLE);
    *wanted = (struct profile_options){DEFAULT_GPU_MODEL, SIZE_MAX, options->run};
    for (size_t i = 0; i < against->count; i++) {
        if (!strchr(against->items[i], '=') || against->items[i][0] == '=')
            return findings_input_error(&console->findings, "input-bad-profile-option", NOWHERE,
                                        "--against takes KEY=VALUE, such as local=64, not '%s'",
                                        against->items[i]);
    }
    return gpu_model_parse(options_get(options, OPTION_WARP_SIZE),
                           options_get(options, OPTION_BANKS), &wanted->gpu, &console->findings) &&
           read_count(console, OPTION_DRAW, "the number of a line", line) &&
           ((sample && str_equal_nocase(sample, "all")) ||
            read_count(console, OPTION_SAMPLE, "a number of work-groups, or all", &wanted->groups));
}

/* NULL if the variant cannot be made. */
static struct profiler *profile_variant(struct console *console, const struct profiler *first,
                                        const struct profile_options *wanted)
{
    const struct strings *against = &console->options->given[OPTION_AGAINST];
    struct experiment variant = experiment_copy(&console->experiment);
    bool is_made = true;
    for (size_t i = 0; i < against->count && is_made; i++) {
        const char *text = against->items[i], *equals = strchr(text, '=');
        is_made = variant_assign(&variant, runner_good_build(first->runner),
                                 str_trim(&console->pool, text, (size_t)(equals - text)),
                                 str_trim(&console->pool, equals + 1, strlen(equals + 1)),
                                 &console->findings);
    }
    struct profiler *profiler = is_made
                                    ? profiler_start(console_job_owner(console),
                                                     runner_device(first->runner), &variant, wanted)
                                    : NULL;
    experiment_free(&variant);
    if (profiler)
        console_await_job(console, &profiler->job);
    return profiler;
}

static void add_advice(struct findings *findings, const struct profile *profile)
{
    for (size_t i = 0; i < profile->step_count; i++) {
        const struct profile_step *step = &profile->steps[i];
        for (size_t k = 0; k < step->advice.count; k++) {
            struct finding advice = step->advice.items[k];
            if (profile->step_count > 1)
                advice.message = pool_format(&findings->pool, "%s: %s", step->name, advice.message);
            findings_copy_one(findings, &advice);
        }
    }
    findings_sort(findings);
}

static json_t *variant_json(const struct console *console, struct profiler *variant)
{
    const struct strings *against = &console->options->given[OPTION_AGAINST];
    json_t *set = json_array();
    for (size_t i = 0; i < against->count; i++)
        json_array_append_new(set, json_text(against->items[i]));
    add_advice(&variant->job.findings, &variant->profile);
    return json_pack("{so so so}", "set", set, "steps", profile_json(&variant->profile), "findings",
                     json_findings(&variant->job.findings));
}

static void report(struct console *console, const struct profiler *first, struct profiler *variant,
                   size_t line)
{
    const struct profile *profile = &first->profile;
    struct pool *pool = &console->pool;
    if (console->json) {
        add_advice(&console->findings, profile);
        console_report(console, json_pack("{so sb si si so so}", "device",
                                          json_device(runner_device(first->runner)), "simulated",
                                          true, "warp_size", (int)first->options.gpu.warp_size,
                                          "banks", (int)first->options.gpu.banks, "steps",
                                          profile_json(profile), "against",
                                          variant ? variant_json(console, variant) : json_null()));
        return;
    }
    profile_report_text(pool, profile);
    if (variant)
        profile_report_comparison(
            pool, profile, &variant->profile,
            strings_join(pool, &console->options->given[OPTION_AGAINST], " "));
    if (line && first->is_complete && !profile_report_requests(pool, profile, (unsigned)line))
        findings_input_error(&console->findings, "input-line-without-request", NOWHERE,
                             "--draw %zu: that line did not read or write global or local memory",
                             line);
    fflush(stdout);
    console_report(console, json_object());
}

int cli_profile(const struct options *options)
{
    struct console console;
    struct profile_options wanted;
    size_t line = 0;
    console_open(&console, options);
    const struct device *device =
        read_options(&console, &wanted, &line)
            ? console_open_on_one_device(&console,
                                         "a profile is simulated, and is the same for all")
            : NULL;
    if (device) {
        struct profiler *first =
            profiler_start(console_job_owner(&console), device, &console.experiment, &wanted);
        struct profiler *variant = console_await_job(&console, &first->job) && first->is_complete &&
                                           options->given[OPTION_AGAINST].count
                                       ? profile_variant(&console, first, &wanted)
                                       : NULL;
        console.lacks_device |= first->is_missing;
        if (console_finish_waiting(&console))
            report(&console, first, variant, line);
        job_free(JOB_OF(variant));
        job_free(&first->job);
    } else if (!console.interrupted_by) {
        console_print_failure(options, &console.findings);
    }
    return console_close(&console, console_exit_code(&console));
}
