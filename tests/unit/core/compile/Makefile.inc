tests_unit_run_SOURCES += %D%/test_buildlog.c %D%/test_guess_switch.c
tests_unit_run_SOURCES += %D%/test_host_source.c
