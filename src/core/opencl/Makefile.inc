libcore_a_SOURCES += %D%/calls.c %D%/clerror.c %D%/device.c %D%/extension.c %D%/program.c \
	%D%/property.c %D%/property_rows.c %D%/property_table.c %D%/source.c
