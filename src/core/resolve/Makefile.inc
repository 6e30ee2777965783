libcore_a_SOURCES += %D%/guess.c %D%/guess_shapes.c %D%/launch.c %D%/launch_rows.c \
	%D%/resolve.c %D%/resolve_buffers.c %D%/resolve_params.c %D%/resolve_unused.c
