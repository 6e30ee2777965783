libengine_a_SOURCES += %D%/buffers.c %D%/compose.c %D%/constants.c %D%/contents.c %D%/export.c \
	%D%/export_text.c %D%/host.c %D%/steps.c %D%/template.c %D%/types.c
libengine_a_SOURCES += %D%/formulas.c %D%/loops.c
