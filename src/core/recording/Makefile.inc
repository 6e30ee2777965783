libcore_a_SOURCES += %D%/events.c %D%/validity.c
