libengine_a_SOURCES += %D%/disassembly.c %D%/tool.c
libengine_a_SOURCES += %D%/bench.c %D%/bench_store.c %D%/checker.c %D%/comparison.c \
	%D%/group_stepper.c %D%/sweep.c \
	%D%/check_coverage.c
