tests_unit_run_SOURCES += %D%/test_pictures.c
