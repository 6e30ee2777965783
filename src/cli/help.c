#include "cli/console.h"

static void print_usage(enum command_id command)
{
    puts("Usage:");
    for (enum command_id id = 0; id < COMMAND_ID_COUNT; id++) {
        const struct command_info *info = &command_table[id];
        if (command == COMMAND_EXPLORE || id == command)
            printf("  clexplore %-21s %s\n",
                   label_format("%s%s%s", info->name, id ? " " : "", info->operands).text,
                   info->summary);
    }
}

static void print_options(enum command_id command)
{
    puts("\nOptions:");
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_info *info = &option_table[id];
        if (option_goes_with(id, command))
            printf("  %-3s %-21s %s\n", info->letter ? label_format("-%c,", info->letter).text : "",
                   label_format("--%s %s", info->name, info->value ? info->value : "").text,
                   info->help);
    }
}

static void print_help(struct pool *pool, enum command_id command)
{
    if (command == COMMAND_EXPLORE)
        puts("Explore OpenCL devices, and run kernels without host code.\n");
    print_usage(command);
    if (command_table[command].first_operand == OFFER_WHAT)
        printf("\n%s", command_what_text);
    printf("\n%s", command_table[command].details);
    print_options(command);
    struct strings examples = strings_split(pool, command_table[command].examples, "\n");
    printf("\nExamples:\n  %s\n", strings_join(pool, &examples, "\n  "));
    puts("\nExit codes: 0 success, 1 the kernel failed, 2 bad input, 3 no usable device.");
    if (command == COMMAND_EXPLORE)
        puts("For more, see `clexplore COMMAND --help` and `man clexplore`.");
}

int cli_help(const struct options *options)
{
    struct console console;
    console_open(&console, options);
    if (options_get(options, OPTION_HELP))
        print_help(&console.pool, options->command);
    else
        puts("clexplore " PACKAGE_VERSION);
    return console_close(&console, EXIT_FINE);
}
