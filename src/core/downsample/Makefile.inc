libcore_a_SOURCES += %D%/downsample_cache.c %D%/histogram.c %D%/reduce.c %D%/series.c \
	%D%/slice_layout.c
