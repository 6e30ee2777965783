tests_unit_run_SOURCES += %D%/test_doubles.c %D%/test_host_run.c
