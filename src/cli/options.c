#include "cli/options.h"

#include "base/file.h"
#include "base/path.h"
#include "engine/catalog.h"
#include "formats/build_options.h"

#include <stdio.h>
#include <string.h>

#define FOR(command) (1U << COMMAND_##command)
#define RUNNING (FOR(EXPLORE) | FOR(RUN) | FOR(SWEEP) | FOR(EXPORT))
#define REPORTING (((1U << COMMAND_ID_COUNT) - 1) & ~FOR(EXPLORE))

enum { MOST_REPEATS = 1000000, LONGEST_TIMEOUT = 1000000 };

static const struct {
    const char *name, *operands, *summary, *examples;
} commands[COMMAND_ID_COUNT] = {
    {"", "[WHAT] [options]", "the explorer; with WHAT, opens and runs it",
     "  clexplore\n  clexplore vector-add\n  clexplore blur.cl -g 512x512\n"},
    {"list", "[--all]", "platforms and devices",
     "  clexplore list\n  clexplore list --all -d gpu --json\n"},
    {"doctor", "[--report]", "which devices work, and why others do not",
     "  clexplore doctor\n  clexplore doctor --report > report.md\n"},
    {"kernels", "", "the bundled experiments and lessons", "  clexplore kernels\n"},
    {"bench", "", "what a device can do at best",
     "  clexplore bench\n  clexplore bench -d all --json\n"},
    {"run", "WHAT [options]", "build, run, check and report",
     "  clexplore run vector-add --print output\n  clexplore run saxpy.cl -s n=1000 -s x.fill=i -s "
     "'y.expect=alpha*x[i]+y[i]'\n"
     "  clexplore run reduce.cl -g 4096 -l 64 --check\n  clexplore run stream -d all --json\n"},
    {"sweep", "WHAT [options]", "time every local size, or other values",
     "  clexplore sweep grid-add\n  clexplore sweep tiled.cl --over TILE=4,8,16 --over "
     "n=256,512\n"},
    {"export", "WHAT -o DIR", "a C host program that does the same",
     "  clexplore export vector-add -o my-host\n  clexplore export blur.cl -s in.file=photo.png -o "
     "blur\n"},
    {"grade", "LESSON FILE...", "check kernels against a lesson",
     "  clexplore grade bounds mine.cl\n  clexplore grade week1/dot.ini handins/*.cl --json\n"},
};

static const struct option_info {
    const char *name;
    char letter;
    unsigned commands;
    const char *value; /* NULL for a flag */
    const char *help;
} table[OPTION_COUNT] = {
    [OPTION_DEVICE] = {"device", 'd', RUNNING | FOR(LIST) | FOR(DOCTOR) | FOR(BENCH) | FOR(GRADE),
                       "SPEC", "a number from list, gpu, cpu, part of a name, or all"},
    [OPTION_KERNEL] = {"kernel", 'k', RUNNING, "NAME", "which kernel of the file"},
    [OPTION_GLOBAL] = {"global", 'g', RUNNING, "SIZES", "the global size: 1024, 1024,2 or 1024x2"},
    [OPTION_LOCAL] = {"local", 'l', RUNNING, "SIZES", "the local size, or auto"},
    [OPTION_OFFSET] = {"offset", 0, RUNNING, "SIZES", "the global offset"},
    [OPTION_SET] = {"set", 's', RUNNING, "KEY=VALUE",
                    "n=16, a.count=16, a.fill=i*2 or triad.local=64"},
    [OPTION_DEFINE] = {"define", 'D', RUNNING, "NAME[=VALUE]", "a macro for the build"},
    [OPTION_INCLUDE] = {"include", 'I', RUNNING, "DIR", "a folder with headers"},
    [OPTION_OPTIONS] = {"options", 0, RUNNING, "TEXT", "more build options"},
    [OPTION_PRINT] = {"print", 0, FOR(RUN), "BUFFER", "show all of a buffer's values"},
    [OPTION_DUMP] = {"dump", 0, FOR(RUN), "BUFFER=FILE",
                     "write it as .npy, .csv, .png, .pgm, .ppm or raw"},
    [OPTION_REPEAT] = {"repeat", 0, RUNNING & ~FOR(EXPORT), "N", "timed passes after the first"},
    [OPTION_TIMEOUT] = {"timeout", 0, RUNNING | FOR(GRADE), "SECONDS",
                        "the deadline for each launch (default 10)"},
    [OPTION_CHECK] = {"check", 0, FOR(EXPLORE) | FOR(RUN), NULL,
                      "also run under Oclgrind, to find races and more"},
    [OPTION_NO_GUARD] = {"no-guard", 0, RUNNING, NULL,
                         "skip the passes that look for stray accesses"},
    [OPTION_SAVE] = {"save", 0, FOR(RUN), "FILE.ini", "write the experiment"},
    [OPTION_TRACE] = {"trace", 0, FOR(RUN), "FILE", "write one pass in Chrome's trace format"},
    [OPTION_GROUP] = {"group", 0, FOR(RUN), "X[,Y[,Z]]",
                      "run this work-group alone; STEP=X for a later step"},
    [OPTION_CALLS] = {"calls", 0, FOR(RUN), NULL, "list the OpenCL calls behind the run"},
    [OPTION_OVER] = {"over", 0, FOR(SWEEP), "KEY=V1,V2",
                     "the values to try; repeat it for more keys"},
    [OPTION_OUTPUT] = {"output", 'o', FOR(EXPORT), "DIR", "the folder to write, new or empty"},
    [OPTION_LESSONS] = {"lessons", 0, FOR(EXPLORE) | FOR(KERNELS) | FOR(GRADE), "DIR",
                        "a folder of lessons, in place of the bundled ones"},
    [OPTION_ALL] = {"all", 'a', FOR(LIST), NULL, "add every property"},
    [OPTION_REPORT] = {"report", 0, FOR(DOCTOR), NULL, "Markdown for a bug report"},
    [OPTION_THEME] = {"theme", 0, FOR(EXPLORE), "NAME",
                      "colours: a bundled theme's name, or an .ini file"},
    [OPTION_JSON] = {"json", 0, REPORTING, NULL, "one JSON object on stdout"},
    [OPTION_HELP] = {"help", 'h', REPORTING | FOR(EXPLORE), NULL, "this help"},
    [OPTION_VERSION] = {"version", 'V', FOR(EXPLORE), NULL, "the version"},
};

const char *options_get(const struct options *options, enum option_id id)
{
    const struct strings *given = &options->given[id];
    return given->count ? given->items[given->count - 1] : NULL;
}

bool options_want_all_devices(const struct options *options)
{
    const char *spec = options_get(options, OPTION_DEVICE);
    return spec && str_equal_nocase(spec, "all");
}

static void refuse_unknown(struct options *options, const char *word, struct findings *findings)
{
    struct strings names = {0};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        strings_add(&options->pool, &names, table[i].name);
    const char *nearest =
        strings_nearest(&names, pool_slice(&options->pool, word + strspn(word, "-"),
                                           strcspn(word + strspn(word, "-"), "=")));
    findings_refuse(findings, NOWHERE, "there is no option %s", word);
    findings_suggest(findings, nearest ? pool_format(&options->pool, "did you mean --%s?", nearest)
                                       : "--help lists the options");
}

/* Reads the option at argv[at], and returns the index of its last word. */
static int read_option(int argc, char **argv, int at, struct options *options,
                       struct findings *findings)
{
    const char *word = argv[at];
    bool is_long = word[1] == '-';
    const char *name = pool_slice(&options->pool, word + 2, is_long ? strcspn(word + 2, "=") : 0);
    const char *attached = word + 2 + strlen(name);
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        const struct option_info *info = &table[id];
        if (is_long ? !str_equal(info->name, name)
                    : info->letter != word[1] || (!info->value && *attached))
            continue;
        bool value_follows =
            at + 1 < argc && (!str_starts(argv[at + 1], "--") ||
                              (id == OPTION_OPTIONS && !str_equal(argv[at + 1], "--json")));
        if (!info->value && *attached)
            findings_refuse(findings, NOWHERE, "--%s takes no value", name);
        else if (info->value && !*attached && !value_follows)
            findings_refuse(findings, NOWHERE, "%s needs %s after it", word, info->value);
        else
            strings_add(&options->pool, &options->given[id],
                        info->value && !*attached ? argv[++at] : attached + (is_long && *attached));
        return at;
    }
    refuse_unknown(options, word, findings);
    return at;
}

static void read_operands(const struct strings *operands, bool may_name_command,
                          struct options *options, struct findings *findings)
{
    size_t next = 0;
    for (enum command_id id = COMMAND_LIST;
         may_name_command && operands->count && id < COMMAND_ID_COUNT; id++) {
        if (str_equal(operands->items[0], commands[id].name)) {
            options->command = id;
            next = 1;
        }
    }
    if (next < operands->count && (RUNNING | FOR(GRADE)) & 1U << options->command)
        options->what = operands->items[next++];
    while (next < operands->count && options->command == COMMAND_GRADE)
        strings_add(&options->pool, &options->submissions, operands->items[next++]);
    struct strings names = {0};
    for (enum command_id id = COMMAND_LIST; id < COMMAND_ID_COUNT; id++)
        strings_add(&options->pool, &names, commands[id].name);
    bool is_unknown =
        options->command == COMMAND_EXPLORE && options->what && !file_exists(options->what);
    if (is_unknown && (strings_nearest(&names, options->what) ||
                       (next < operands->count && !strchr(operands->items[next], '=')))) {
        findings_refuse(findings, NOWHERE, "there is no command or file named '%s'", options->what);
        findings_suggest(findings, strings_suggest(&options->pool, &names, options->what));
    } else if (next < operands->count) {
        findings_refuse(findings, NOWHERE, "'%s' is one word too many", operands->items[next]);
        findings_suggest(findings, strchr(operands->items[next], '=')
                                       ? "to set a value, put -s before it"
                                       : "--help shows the usage");
    } else if (options->command && RUNNING & 1U << options->command && !options->what &&
               !options_get(options, OPTION_HELP)) {
        findings_refuse(findings, NOWHERE,
                        "%s needs a kernel source, an experiment or a bundled name",
                        commands[options->command].name);
        findings_fix(findings, "try `clexplore %s vector-add`", commands[options->command].name);
    }
}

static void read_numbers(struct options *options, struct findings *findings)
{
    const char *repeat = options_get(options, OPTION_REPEAT);
    const char *timeout = options_get(options, OPTION_TIMEOUT);
    struct number value;
    options->run = run_options_default();
    if (repeat && number_parse(repeat, &value) && number_make_whole(&value) && value.integer >= 1 &&
        value.integer <= MOST_REPEATS)
        options->run.settings = (struct run_settings){.passes = (size_t)value.integer,
                                                      .guarding = options->run.settings.guarding};
    else if (repeat)
        findings_refuse(findings, NOWHERE, "--repeat takes a whole number from 1 to %d, not '%s'",
                        MOST_REPEATS, repeat);
    if (timeout && number_parse(timeout, &value) && number_to_real(value) > 0 &&
        number_to_real(value) <= LONGEST_TIMEOUT)
        options->run.timeout = MAX((int64_t)(number_to_real(value) * SECOND), 1);
    else if (timeout)
        findings_refuse(findings, NOWHERE,
                        "--timeout takes a number of seconds above 0 and up to %d, not '%s'",
                        LONGEST_TIMEOUT, timeout);
    const char *group = options_get(options, OPTION_GROUP);
    if (group && groups_parse_wish(group, &options->run.groups, findings) &&
        (options_get(options, OPTION_CHECK) || options_want_all_devices(options)))
        findings_refuse(findings, NOWHERE,
                        "--group goes with neither --check nor -d all, which need the whole range");
    if (options_get(options, OPTION_NO_GUARD))
        options->run.settings.guarding = GUARDING_NONE;
}

bool options_parse(int argc, char **argv, struct options *options, struct findings *findings)
{
    *options = (struct options){0};
    struct strings operands = {0};
    bool options_ended = false;
    bool may_name_command = true;
    for (int at = 1; at < argc; at++) {
        if (options_ended || argv[at][0] != '-' || !argv[at][1]) {
            strings_add(&options->pool, &operands, argv[at]);
        } else if (str_equal(argv[at], "--")) {
            options_ended = true;
            may_name_command = operands.count > 0;
        } else {
            at = read_option(argc, argv, at, options, findings);
        }
    }
    if (may_name_command && operands.count && str_equal(operands.items[0], "help")) {
        strings_add(&options->pool, &options->given[OPTION_HELP], "");
        operands = (struct strings){operands.items + 1, operands.count - 1};
    }
    read_operands(&operands, may_name_command, options, findings);
    for (size_t id = 0; id < OPTION_COUNT && !findings->count; id++) {
        if (options->given[id].count && !(table[id].commands & 1U << options->command)) {
            findings_refuse(findings, NOWHERE, "--%s does not go with %s", table[id].name,
                            options->command ? commands[options->command].name : "the explorer");
            findings_suggest(findings, table[id].commands & FOR(RUN) ? "use it with `clexplore run`"
                                                                     : "--help lists the options");
        }
    }
    read_numbers(options, findings);
    return !findings->count;
}

void options_free(struct options *options)
{
    pool_free(&options->pool);
}

void options_print_help(enum command_id command)
{
    if (command == COMMAND_EXPLORE)
        puts("Explore OpenCL devices, and run kernels without host code.\n");
    puts("Usage:");
    for (enum command_id id = 0; id < COMMAND_ID_COUNT; id++) {
        if (command == COMMAND_EXPLORE || id == command)
            printf("  clexplore %-21s %s\n",
                   label_format("%s%s%s", commands[id].name, id ? " " : "", commands[id].operands)
                       .text,
                   commands[id].summary);
    }
    if (RUNNING & 1U << command)
        puts("\nWHAT is a kernel source of any name, an experiment (.ini), or a bundled name.");
    puts("\nOptions:");
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        const struct option_info *info = &table[id];
        if (info->commands & 1U << command)
            printf("  %-3s %-21s %s\n", info->letter ? label_format("-%c,", info->letter).text : "",
                   label_format("--%s %s", info->name, info->value ? info->value : "").text,
                   info->help);
    }
    printf("\nExamples:\n%s\nExit codes: 0 success, 1 the kernel failed, 2 bad input, 3 no usable "
           "device.\n",
           commands[command].examples);
}

static void append_setting(struct pool *pool, struct experiment *experiment, const char *key,
                           const char *separator, const char *more)
{
    const char *earlier = experiment_get(experiment, EXPERIMENT_KEY(key));
    experiment_set(experiment, EXPERIMENT_KEY(key),
                   earlier ? pool_format(pool, "%s%s%s", earlier, separator, more) : more);
}

static void apply_build_options(struct pool *pool, const struct options *options,
                                struct experiment *experiment, struct findings *findings)
{
    for (size_t i = 0; i < options->given[OPTION_DEFINE].count; i++) {
        const char *text = options->given[OPTION_DEFINE].items[i];
        const char *sign = strchrnul(text, '=');
        const char *name = pool_slice(pool, text, (size_t)(sign - text));
        if (str_is_name(name))
            experiment_set(experiment, DEFINE_KEY(name), *sign ? sign + 1 : "1");
        else if (str_name_length(name) && name[str_name_length(name)] == '(' && !strchr(text, '\''))
            append_setting(pool, experiment, "options", " ", pool_format(pool, "'-D%s'", text));
        else
            findings_refuse(findings, NOWHERE, "-D %s: '%s' is not a name that C allows", text,
                            name);
    }
    for (size_t i = 0; i < options->given[OPTION_INCLUDE].count; i++) {
        const char *folder = options->given[OPTION_INCLUDE].items[i];
        if (!file_is_folder(folder)) {
            findings_refuse(findings, NOWHERE, "-I %s: there is no such folder", folder);
            findings_suggest(findings, file_suggest(pool, folder));
        } else if (strchr(path_absolute(pool, folder), ':')) {
            findings_refuse(findings, NOWHERE, "-I %s: a ':' in its path would split it in two",
                            folder);
            findings_fix(findings, "name it with --options \"-I 'DIR'\"");
        }
        append_setting(pool, experiment, "include", ":", path_absolute(pool, folder));
    }
    for (size_t i = 0; i < options->given[OPTION_OPTIONS].count; i++)
        append_setting(pool, experiment, "options", " ",
                       build_options_move(pool, options->given[OPTION_OPTIONS].items[i], ".",
                                          experiment->folder));
}

static size_t count_steps(const struct experiment *experiment)
{
    size_t count = 0;
    for (size_t i = 0; i < experiment->count; i++)
        count += experiment->sections[i].kind == SECTION_STEP;
    return count;
}

static void choose_kernel(struct experiment *experiment, const char *kernel,
                          struct findings *findings)
{
    size_t before = count_steps(experiment);
    experiment_choose_kernel(experiment, kernel);
    size_t after = count_steps(experiment);
    if (after < before)
        findings_add(findings, FINDING_INPUT, SEVERITY_NOTE, NOWHERE,
                     "-k leaves out %zu other step%s, so an `expect` that counts on all will fail",
                     before - after, plural(before - after));
}

bool options_open_experiment(const struct options *options, struct experiment *out,
                             struct findings *findings)
{
    if (!catalog_open(options->what, out, findings))
        return false;
    struct pool scratch = {0};
    if (options_get(options, OPTION_KERNEL))
        choose_kernel(out, options_get(options, OPTION_KERNEL), findings);
    for (enum option_id id = OPTION_GLOBAL; id <= OPTION_OFFSET; id++)
        experiment_set_for_all_steps(out, table[id].name, options_get(options, id));
    apply_build_options(&scratch, options, out, findings);
    for (size_t i = 0; i < options->given[OPTION_SET].count; i++)
        experiment_assign(out, options->given[OPTION_SET].items[i], findings);
    pool_free(&scratch);
    return !findings_first_error(findings);
}
