/* The groups of tests for everything that reads text or bytes. Each returns how many failed. */
#ifndef CLEXPLORE_TESTS_PARSERS_H
#define CLEXPLORE_TESTS_PARSERS_H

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

int test_csv(void);
int test_data(void);
int test_experiment(void);
int test_expr(void);
int test_numbers(void);
int test_scanners(void);
int test_text(void);
int test_wire(void);

#endif
