#include "unit.h"

#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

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

static struct pool registry;
static struct test_file {
    const char *path;
    const struct CMUnitTest *tests;
    size_t count;
} * files;
static size_t file_count;

void unit_register(const char *file, const struct CMUnitTest *tests, size_t count)
{
    *POOL_APPEND(&registry, files, file_count) = (struct test_file){file, tests, count};
}

/* In a process of its own, since tests change the folder and the environment. */
static bool passes(const struct test_file *file)
{
    int status = 1;
    pid_t child = fork();
    if (child == 0)
        exit(_cmocka_run_group_tests(file->path, file->tests, file->count, NULL, NULL) != 0);
    return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

int main(int argc, char **argv)
{
    int failed = 0;
    for (size_t i = 0; i < file_count; i++) {
        if (argc < 2 || strstr(files[i].path, argv[1]))
            failed += !passes(&files[i]);
    }
    pool_free(&registry);
    return failed != 0;
}
