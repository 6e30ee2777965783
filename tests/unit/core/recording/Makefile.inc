tests_unit_run_SOURCES += %D%/made_up.c %D%/test_recording.c
