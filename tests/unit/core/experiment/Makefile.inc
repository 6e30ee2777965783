tests_unit_run_SOURCES += %D%/test_experiment.c %D%/test_key_table.c
