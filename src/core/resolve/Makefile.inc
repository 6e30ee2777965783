libcore_a_SOURCES += %D%/buffers.c %D%/guess.c %D%/launch_check.c %D%/launch_rows.c \
	%D%/params.c %D%/problem_size.c %D%/references.c %D%/resolve.c %D%/resolver.c %D%/unused.c
libcore_a_SOURCES += %D%/loops.c %D%/rounds.c
