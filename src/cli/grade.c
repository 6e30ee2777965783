#include "cli/console.h"

int cli_grade(const struct options *options)
{
    console_print(stderr, "%s is not built yet\n", "grade");
    (void)options;
    return EXIT_BAD_INPUT;
}
