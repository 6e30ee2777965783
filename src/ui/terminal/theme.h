/* Colours, named by what they are for. docs/reference/themes.md describes the files. */
#ifndef CLEXPLORE_TERMINAL_THEME_H
#define CLEXPLORE_TERMINAL_THEME_H

#include "base/str.h"
#include "base/units.h"
#include "ui/terminal/colours.h"

enum style {
    STYLE_TEXT,
    STYLE_DIM,
    STYLE_HEADING,
    STYLE_BORDER,
    STYLE_FOCUS,
    STYLE_SELECTION,
    STYLE_BAR,
    STYLE_TAB,
    STYLE_KEY,
    STYLE_FIELD,
    STYLE_ERROR,
    STYLE_WARNING,
    STYLE_NOTE,
    STYLE_GOOD,
    STYLE_GUESS,
    STYLE_VALUE,
    STYLE_CHANGED,
    STYLE_MISMATCH,
    STYLE_PLOT,
    STYLE_KEYWORD,
    STYLE_TYPE,
    STYLE_BUILTIN,
    STYLE_NUMBER,
    STYLE_STRING,
    STYLE_COMMENT,
    STYLE_DIRECTIVE,
    STYLE_WRITE,
    STYLE_KERNEL,
    STYLE_READ,
    STYLE_COUNT
};

enum emphasis { EMPHASIS_BOLD = 1, EMPHASIS_DIM = 2, EMPHASIS_UNDERLINE = 4, EMPHASIS_REVERSE = 8 };

struct look {
    int foreground, background;
    unsigned emphasis;
};

struct theme {
    struct label title;
    bool is_monochrome; /* pictures too go without colour */
    struct look looks[STYLE_COUNT];
};

/* No colours, only emphasis: what a file leaves out, and what a terminal without colours gets. */
struct theme theme_plain(void);

/* Returns NULL, or else "path:line: what is wrong"; `theme` is then unchanged. */
const char *theme_parse(struct pool *pool, const char *text, const char *path, struct theme *theme);

/* Takes a path, or the name of one of the user's or the bundled themes. Returns as theme_parse. */
const char *theme_load(struct pool *pool, const char *name, struct theme *theme);
struct strings theme_names(struct pool *pool);

#endif
