#include "parsers.h"

#include <stdlib.h>

int pool_set_up(void **state)
{
    *state = xcalloc(1, sizeof(struct pool));
    return 0;
}

int pool_tear_down(void **state)
{
    pool_free(*state);
    free(*state);
    return 0;
}

int main(void)
{
    int (*const groups[])(void) = {test_text, test_numbers, test_expr,     test_experiment,
                                   test_csv,  test_data,    test_scanners, test_wire};
    int failed = 0;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        failed += groups[i]();
    return failed != 0;
}
