libcore_a_SOURCES += %D%/buildlog.c %D%/guess_macros.c %D%/guess_switch.c %D%/repair.c \
	%D%/source_file.c
