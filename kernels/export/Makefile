# `make` builds the program, and `make run` also runs it. It needs a C compiler, an OpenCL driver,
# and the OpenCL headers and loader (Debian, Ubuntu: ocl-icd-opencl-dev; Fedora: ocl-icd-devel).

CFLAGS ?= -O2 -g
WARNINGS = -Wall -Wextra -Wpedantic

host: host.c support.c support.h
	$(CC) -std=c11 $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -o $@ host.c support.c $(LDFLAGS) -lOpenCL -lm

run: host
	./host

clean:
	rm -f host

.PHONY: run clean
