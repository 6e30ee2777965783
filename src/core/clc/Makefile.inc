libcore_a_SOURCES += %D%/index_shape.c %D%/lexer.c %D%/outline.c %D%/pattern.c \
	%D%/preprocess.c %D%/usage.c
