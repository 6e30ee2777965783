libcore_a_SOURCES += %D%/axis.c %D%/constraint.c %D%/effects.c %D%/request.c %D%/search.c \
	%D%/space.c %D%/time_model.c
