tests_unit_run_SOURCES += %D%/test_undo_history.c
tests_unit_run_SOURCES += %D%/test_capture_index.c
tests_unit_run_SOURCES += %D%/test_journal.c
