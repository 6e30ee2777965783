libfront_a_SOURCES += %D%/build_marks.c %D%/editor.c %D%/editor_draw.c %D%/editor_keys.c
