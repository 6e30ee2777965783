#include "cli/console.h"

int cli_bench(const struct options *options)
{
    console_print(stderr, "%s is not built yet\n", "bench");
    (void)options;
    return EXIT_BAD_INPUT;
}
