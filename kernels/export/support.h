/* Helper functions for host.c. Nothing here calls OpenCL. A function that fails prints why, and
 * returns false or NULL. */
#ifndef SUPPORT_H
#define SUPPORT_H

#include <stdbool.h>
#include <stddef.h>

struct options {
    bool only_cpu; /* --cpu */
    bool save;     /* --save */
};

bool read_options(int argc, char **argv, struct options *options);

/* Whether an OpenCL status means success. If not, it prints the error's name and meaning. */
bool succeeded(int status, const char *call);

/* The caller frees what these two return. */
void *allocate_zeros(size_t size);
char *read_text(const char *path);

/* The file must have exactly `size` bytes. */
bool read_bytes(const char *path, void *bytes, size_t size);
bool write_bytes(const char *path, const void *bytes, size_t size);

/* Prints the start of a string that need not end in a NUL. */
void print_text(const char *text, size_t length);

/* C has no 16-bit floats, so a cl_half is only their bits. */
double half_to_double(unsigned bits);

#endif
