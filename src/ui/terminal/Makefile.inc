libfront_a_SOURCES += %D%/canvas.c %D%/colours.c %D%/field.c %D%/keys.c \
	%D%/layout.c %D%/panel.c %D%/pixels.c %D%/scroller.c %D%/terminal.c %D%/terminal_colours.c %D%/theme.c
