libengine_a_SOURCES += %D%/capture.c %D%/capture_json.c %D%/data_store.c %D%/doubles.c \
	%D%/host_log.c %D%/host_mistakes.c %D%/host_run.c %D%/kept_launch.c %D%/recipe.c
