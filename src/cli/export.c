#include "cli/console.h"

int cli_export(const struct options *options)
{
    console_print(stderr, "%s is not built yet\n", "export");
    (void)options;
    return EXIT_BAD_INPUT;
}
