libcore_a_SOURCES += %D%/diagnose.c %D%/oclgrind.c
