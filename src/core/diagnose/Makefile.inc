libcore_a_SOURCES += %D%/diagnose.c %D%/mismatch.c %D%/oclgrind.c \
	%D%/barriers.c %D%/oclgrind_log.c %D%/synchronization.c
libcore_a_SOURCES += %D%/undefined_findings.c %D%/constant_findings.c
