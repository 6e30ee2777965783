libfront_a_SOURCES += %D%/keymap.c %D%/arrangement.c %D%/frame.c %D%/commands.c %D%/dialog.c \
	%D%/documents.c %D%/explorer.c %D%/preferences.c %D%/recovery.c %D%/settings.c
