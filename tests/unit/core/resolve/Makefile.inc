tests_unit_run_SOURCES += %D%/fixture.c %D%/test_errors.c %D%/test_guesses.c \
	%D%/test_launch_rows.c %D%/test_settings.c
tests_unit_run_SOURCES += %D%/test_loops.c
