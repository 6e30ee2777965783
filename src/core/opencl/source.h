/* A kernel source as the compiler gets it: one text, with the defines first and the headers in
 * place. Compilers differ on #line and on blanks in -I; with one text, every driver's line numbers
 * lead back to the user's files in the same way. */
#ifndef CLEXPLORE_OPENCL_SOURCE_H
#define CLEXPLORE_OPENCL_SOURCE_H

#include "base/finding.h"
#include "base/str.h"

/* Compilers reject a kernel named main. Its stand-in is as long, so that columns stay true. */
#define MAIN_STAND_IN "m_A_"

struct source_file {
    const char *path;
    const char *text;
    uint64_t stamp; /* see file_stamp */
};

/* From line `first` of the text on, lines come from `file`, starting at its line `line`. */
struct source_span {
    unsigned first;
    size_t file;
    unsigned line;
};

struct source {
    struct pool pool;
    const char *text;
    const char *options;       /* for the compiler, without -D and -I */
    struct source_file *files; /* the user's file first, then its headers */
    size_t file_count;
    struct source_span *spans;
    size_t span_count;
};

/* Where a line of the text came from. The lines of the defines have only the file. */
struct place source_place(const struct source *source, unsigned line, unsigned column);
const struct source_file *source_find(const struct source *source, const char *path);
void source_free(struct source *source);

#endif
