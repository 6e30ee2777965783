libengine_a_SOURCES += %D%/outcome.c %D%/runner.c %D%/runner_build.c %D%/runner_death.c \
	%D%/runner_run.c
