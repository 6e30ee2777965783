/* Enough of C's preprocessor to see the code that the compiler sees. What it gets wrong costs a
 * worse guess, never a wrong result: the device's compiler has the last word.
 *
 * It is the only place that follows conditionals. Its time is linear in the text: macros can
 * multiply without end, so past a million tokens they stay as they are. Headers must be in place
 * already. All that it returns lives in the pool.
 *
 * Unlike C's, it makes no string of `#x`, and after `#define A F` it does not expand `A(1)` as
 * `F(1)`. */
#ifndef CLEXPLORE_CLC_PREPROCESS_H
#define CLEXPLORE_CLC_PREPROCESS_H

#include "core/clc/directive.h"
#include "core/clc/name_map.h"
#include "core/clc/tokens.h"

/* How the compiler's own questions start, as in `#if __has_builtin(name)`. */
#define PREPROCESS_QUERY "__has_"

struct macro {
    const char *name;
    bool has_value; /* whether the body is a constant expression */
    struct number value;
};

/* From an #if, #elif or #else to the next of its conditional. */
struct branch {
    enum directive directive;
    struct tokens condition;
    unsigned line;
    const struct branch *first; /* of its conditional */
    const struct branch *outer; /* or NULL */
    bool is_taken;
    bool ends_choice; /* no later branch of its conditional can be taken */
};

/* A #define, a typedef or an #error inside a conditional, whether its branch is taken or not. */
struct conditional_line {
    const char *defines; /* NULL for an #error */
    unsigned line;
    const struct branch *branch;
};

struct preprocessed {
    struct tokens tokens;
    struct macro *macros; /* those still defined at the end, in the order of the text */
    size_t macro_count;
    struct name_map definitions; /* private */
    struct conditional_line *conditional_lines;
    size_t conditional_line_count;
    struct strings tested; /* the names and queries in conditions that only a compiler can define */
};

/* `predefined` are the compiler's own macros, each NAME or NAME=VALUE, with blanks between them.
 * !NAME takes one back. Unless they tell another version, it is OpenCL C 1.2. */
struct preprocessed preprocess(struct pool *pool, const char *text, const char *predefined);

bool preprocess_is_defined(const struct preprocessed *code, const char *name);

/* What the macro expands to at the end of the text, if that is a constant expression; or NULL. */
const char *preprocess_constant(struct pool *pool, const struct preprocessed *code,
                                const char *name);

#endif
