libfront_a_SOURCES += %D%/actions.c %D%/arrangement.c %D%/chrome.c %D%/commands.c %D%/dialog.c \
	%D%/documents.c %D%/explorer.c %D%/preferences.c %D%/recovery.c %D%/settings.c
