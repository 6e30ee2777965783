libengine_a_SOURCES += %D%/disassembly.c %D%/tool.c
libengine_a_SOURCES += %D%/bench.c %D%/bench_store.c %D%/checker.c %D%/comparison.c \
	%D%/group_stepper.c %D%/sweep.c %D%/sweep_ranking.c %D%/sweep_setup.c \
	%D%/sweep_check.c %D%/sweep_finals.c %D%/sweep_record.c %D%/sweep_summary.c %D%/variant.c \
	%D%/check_coverage.c
libengine_a_SOURCES += %D%/round_stepper.c
libengine_a_SOURCES += %D%/bench_arithmetic.c %D%/bench_device.c %D%/bench_memory.c \
	%D%/bench_probes.c %D%/bench_trial.c %D%/sweep_lanes.c
libengine_a_SOURCES += %D%/launch_recorder.c %D%/recorded.c %D%/recording_job.c %D%/simulator.c \
	%D%/writer_search.c
libengine_a_SOURCES += %D%/debugger.c %D%/debugger_notes.c
libengine_a_SOURCES += %D%/profiler.c
