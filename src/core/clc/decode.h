/* Reads OpenCL C as people save it. */
#ifndef CLEXPLORE_CLC_DECODE_H
#define CLEXPLORE_CLC_DECODE_H

#include "base/str.h"

/* As file_read_text, but string and character literals keep every character: they are data. */
const char *decode_source_file(struct pool *pool, const char *path, size_t limit, char **text);
/* The same for bytes. NULL if they are no text. */
char *decode_source(struct pool *pool, const char *bytes, size_t size);

#endif
