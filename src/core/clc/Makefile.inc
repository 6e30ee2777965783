libcore_a_SOURCES += %D%/decode.c \
	%D%/directive.c %D%/index_shape.c %D%/lexer.c %D%/name_map.c %D%/outline.c \
	%D%/pattern.c %D%/preprocess.c %D%/tokens.c %D%/usage.c
libcore_a_SOURCES += %D%/host_strings.c %D%/host_tokens.c
