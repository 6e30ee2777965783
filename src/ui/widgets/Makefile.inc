libfront_a_SOURCES += %D%/roofline.c %D%/widgets.c
