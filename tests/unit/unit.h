/* What the unit tests share. `tests/unit/run WORD` runs only the files with WORD in their path. */
#ifndef CLEXPLORE_TESTS_UNIT_H
#define CLEXPLORE_TESTS_UNIT_H

#include "base/str.h"
#include "chance.h"

#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

/* A test gets a pool as its state, which is freed after it. */
int pool_set_up(void **state);
int pool_tear_down(void **state);
#define POOL_TEST(test) cmocka_unit_test_setup_teardown(test, pool_set_up, pool_tear_down)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' does not contain '%s'", text, part);                                    \
    } while (0)

void unit_register(const char *file, const struct CMUnitTest *tests, size_t count);

/* Each file ends with this list of its tests. */
#define UNIT_TESTS(...)                                                                            \
    __attribute__((constructor)) static void register_tests(void)                                  \
    {                                                                                              \
        static const struct CMUnitTest tests[] = {__VA_ARGS__};                                    \
        unit_register(__FILE__, tests, COUNT_OF(tests));                                           \
    }

#endif
