libcore_a_SOURCES += %D%/assembly.c %D%/binary.c %D%/registers.c
