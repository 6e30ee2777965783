libcore_a_SOURCES += %D%/events.c %D%/group_races.c %D%/lost_values.c %D%/undefined.c \
	%D%/validity.c
