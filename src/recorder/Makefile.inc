# The recorder is a library, built as a program for want of libtool. It gets no sanitizers, since
# Oclgrind and LLVM, whose objects it reads, have none.
if WITH_RECORDER
pkglibexec_PROGRAMS += clexplore-recorder.so
clexplore_recorder_so_SOURCES = %D%/recorder.cpp
clexplore_recorder_so_CXXFLAGS = $(RECORDER_CXXFLAGS) -fPIC -fvisibility=hidden -Wall -Wextra \
	-Wno-missing-field-initializers $(WERROR)
clexplore_recorder_so_LDFLAGS = -shared $(AM_LDFLAGS)
clexplore_recorder_so_LDADD = $(RECORDER_LIBS)
endif
