tests_unit_run_SOURCES += %D%/test_undo_history.c
