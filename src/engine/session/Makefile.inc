libengine_a_SOURCES += %D%/catalog.c %D%/lesson_session.c %D%/library.c %D%/rescue.c \
	%D%/session.c %D%/session_times.c %D%/session_watch.c
