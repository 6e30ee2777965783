#include "core/compile/missing_feature.h"

#include "core/compile/variable.h"

#include <string.h>

enum { MOST_ATOMICS_TRACED = 100 };

static const struct need {
    enum feature feature;
    const char *prefix;    /* of the names that need it */
    const char *extension; /* which an error may name in their place */
    const char *what;
} needs[] = {{FEATURE_DOUBLES, "double", "fp64", "doubles"},
             {FEATURE_HALVES, "half", "cl_khr_fp16", "halves (cl_khr_fp16)"},
             {FEATURE_LONG_ATOMICS, "atom_", "int64_base_atomics", "64-bit atomics"},
             {FEATURE_IMAGES, "image", "__opencl_c_images", "images"},
             {FEATURE_3D_WRITES, "image3d_t", "3d_image_writes", "writes to 3-D images"},
             {FEATURE_SUBGROUPS, "sub_group_", "cl_khr_subgroups", "sub-groups"},
             {FEATURE_SUBGROUPS, "get_sub_group_", "cl_khr_subgroups", "sub-groups"}};

static bool takes_long(const struct outline *outline, size_t call)
{
    const struct tokens *tokens = &outline->code.tokens;
    size_t end = tokens_find(tokens, call + 2, tokens->count, ",");
    struct variable target =
        variable_of_expression(outline, tokens, call + 2, end, tokens->items[call].line);
    return str_among(target.type, "long ulong");
}

static bool is_named(const struct need *need, const char *name, const char *errors)
{
    if (strstr(errors, need->extension))
        return true;
    if (need->feature == FEATURE_3D_WRITES) /* the type alone may only be read */
        return false;
    if (str_ends(need->prefix, "_")) /* a linker's name for a function has more around it */
        return strstr(errors, name);
    return strstr(errors, label_format("%s'", name).text);
}

static const struct token *first_use(const struct build *build, const struct need *need,
                                     const char *errors)
{
    const struct tokens *tokens = &build->outline->code.tokens;
    for (size_t at = 0, traced = 0; at < tokens->count && traced < MOST_ATOMICS_TRACED; at++) {
        const char *name = tokens->items[at].text;
        if (!str_starts(name, need->prefix) ||
            (!lexer_is_type(name) && !str_ends(need->prefix, "_")) || !is_named(need, name, errors))
            continue;
        if (need->feature != FEATURE_LONG_ATOMICS || takes_long(build->outline, at))
            return &tokens->items[at];
        traced++;
    }
    return NULL;
}

void missing_features_explain(struct pool *pool, const struct build *build, const char *errors,
                              struct findings *findings)
{
    for (const struct need *need = needs; need < needs + COUNT_OF(needs); need++) {
        const struct token *use =
            device_has(build->device, need->feature) ? NULL : first_use(build, need, errors);
        if (!use)
            continue;
        findings_add(findings, "build-missing-feature", SEVERITY_ERROR,
                     source_place(build->source, use->line, 0),
                     "this device has no %s, and the kernel uses %s", need->what, use->text);
        findings_fix(findings, "%s%s", devices_offering(pool, build->devices, need->feature),
                     need->feature == FEATURE_HALVES ? "; " HALF_FIX : "");
    }
}
