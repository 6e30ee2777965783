/* An INI text as its lines, each classified, so that a file can be read and also rewritten
 * without losing its comments and layout. */
#ifndef CLEXPLORE_BASE_INIFILE_H
#define CLEXPLORE_BASE_INIFILE_H

#include "base/str.h"

enum ini_line_kind { INI_NOTHING, INI_SECTION, INI_SETTING, INI_MALFORMED };

struct ini_line {
    enum ini_line_kind kind;
    const char *text;              /* the whole line */
    const char *name;              /* of the section, or the key */
    const char *value;             /* unquoted; for a malformed line, what is wrong with it */
    size_t value_start, value_end; /* the value as it is written in `text` */
};

struct inifile {
    struct ini_line *lines; /* line N is lines[N - 1] */
    size_t count;
};

/* A comment starts at ; or # at the start of a line or after a blank. With `hash_colours`,
 * # before a letter or digit inside a value starts none. */
struct inifile inifile_parse(struct pool *pool, const char *text, bool hash_colours);

/* Reads yes or no, in their usual spellings. Returns NULL, or else what is wrong. */
const char *inifile_switch(struct pool *pool, const char *value, bool *is_on);

/* `value` as it must be written to be read back the same. */
const char *inifile_quote(struct pool *pool, const char *value);

#endif
