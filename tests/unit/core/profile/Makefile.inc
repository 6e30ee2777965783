tests_unit_run_SOURCES += %D%/test_count.c %D%/test_request.c
