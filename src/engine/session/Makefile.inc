libengine_a_SOURCES += %D%/catalog.c %D%/lesson_session.c %D%/library.c \
	%D%/rescue.c %D%/run_times.c %D%/session.c %D%/undo_history.c
libengine_a_SOURCES += %D%/capture_index.c %D%/file_watch.c %D%/job_set.c
libengine_a_SOURCES += %D%/document.c %D%/draft_build.c %D%/journal.c
