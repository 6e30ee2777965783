libfront_a_SOURCES += %D%/buffer.c %D%/buffer_keys.c %D%/view.c %D%/grid.c \
	%D%/grid_layout.c %D%/histogram.c %D%/legend.c %D%/picture.c %D%/plot.c %D%/table.c
libfront_a_SOURCES += %D%/rounds.c
