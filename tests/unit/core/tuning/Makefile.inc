tests_unit_run_SOURCES += %D%/test_tuning.c
