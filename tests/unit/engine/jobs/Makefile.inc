tests_unit_run_SOURCES += %D%/test_sweep.c
tests_unit_run_SOURCES += %D%/test_recording_job.c
tests_unit_run_SOURCES += %D%/test_debugger.c
