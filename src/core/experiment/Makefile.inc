libcore_a_SOURCES += %D%/build_options.c %D%/experiment.c %D%/experiment_file.c \
	%D%/key_table.c %D%/pin.c
