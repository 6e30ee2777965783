libcore_a_SOURCES += %D%/breakpoint.c %D%/cell.c %D%/condition.c %D%/event_index.c %D%/locate.c \
	%D%/lockstep.c %D%/memory_index.c %D%/mistakes.c \
	%D%/origin.c %D%/state.c %D%/timeline.c %D%/why.c
