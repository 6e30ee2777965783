#include "core/compile/advice.h"

#include "base/file.h"
#include "base/path.h"
#include "core/compile/foreign.h"
#include "core/compile/language.h"
#include "core/compile/variable.h"

#include <stdlib.h>
#include <string.h>

struct complaint {
    struct pool *pool;
    const struct build *build;
    const char *quote;
    unsigned line; /* of the whole text */
    struct line_edit edit;
    const struct tokens *tokens; /* of that edit */
};

static const char *word_at(const struct complaint *complaint)
{
    return tokens_text(complaint->tokens, complaint->edit.at);
}

static struct variable expression(const struct complaint *complaint, size_t from, size_t to)
{
    return variable_of_expression(complaint->build->outline, complaint->tokens, from, to,
                                  complaint->line);
}

/* Where the statement, parameter or argument that has the token `at` starts. */
static size_t start_of(const struct line_edit *edit, size_t at)
{
    const struct tokens *tokens = &edit->tokens;
    size_t outer = line_edit_outer(edit, at);
    size_t start = outer < at ? outer + 1 : 0;
    for (size_t i = start; i < at; i++) {
        if (tokens_among(tokens, i, "( [ {"))
            i = tokens_closing(tokens, i);
        if (i < at && tokens_among(tokens, i, ", ; } ) else"))
            start = i + 1;
    }
    return start;
}

static const char *float_atomic(struct complaint *complaint, struct variable target)
{
    struct line_edit *edit = &complaint->edit;
    const char *name = word_at(complaint);
    struct strings arguments = line_edit_items(edit, edit->at + 1);
    size_t end = tokens_closing(complaint->tokens, edit->at + 1) + 1;
    if (str_equal(target.type, "float") && target.space && arguments.count == 2 &&
        str_ends_nocase(name, "add") && start_of(edit, edit->at) == edit->at &&
        tokens_is(complaint->tokens, end, ";") && line_edit_can_repeat(edit, edit->at + 2, end) &&
        !line_edit_uses(edit, "tried found"))
        line_edit_replace(edit, edit->at, end,
                          pool_format(complaint->pool,
                                      "for (int tried = 1, found = 0; tried != found;) found = "
                                      "atomic_cmpxchg((volatile %s int *)(%s%s), tried = found, "
                                      "as_int(as_float(found) + (float)(%s)))",
                                      target.space, target.depth ? "" : "&", arguments.items[0],
                                      arguments.items[1]));
    return line_edit_fix(
        edit, pool_format(complaint->pool,
                          "OpenCL C's atomic functions take no %ss: use a reduction, or repeat "
                          "atomic_cmpxchg on the bits until it succeeds",
                          target.type));
}

static const char *atomic_call(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    const char *name = word_at(complaint);
    if (!str_starts(name, "atom") || !line_edit_items(edit, edit->at + 1).count)
        return NULL;
    size_t first = edit->at + 2;
    struct variable target = expression(
        complaint, first, tokens_find(complaint->tokens, first, complaint->tokens->count, ","));
    if (str_among(target.type, "float double") && !str_among(name, "atomic_xchg atomicExch"))
        return float_atomic(complaint, target);
    if (!str_among(target.type, "int uint unsigned long ulong") || foreign_is_known(name))
        return NULL;
    if (!target.space)
        return "an atomic function works only on __global or __local memory";
    if (target.depth)
        return NULL;
    line_edit_prefix(edit, first, "&");
    return line_edit_fix(
        edit, "an atomic function takes an address, so put `&` before its first argument");
}

/* Some compilers only warn, and then treat the memory as an int. */
static const char *atomic_pointer(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    if (!str_starts(tokens_text(complaint->tokens, edit->at - 2), "atom") ||
        !strstr(complaint->quote, "int *'"))
        return NULL;
    edit->at -= 2;
    if (!strstr(complaint->quote, "long *"))
        return atomic_call(complaint);
    if (device_has(complaint->build->device, FEATURE_LONG_ATOMICS))
        return "for 64 bits the functions start with atom_, as in atom_add";
    return pool_format(
        complaint->pool, "this changes only 32 bits, because the device has no 64-bit atomics; %s",
        devices_offering(complaint->pool, complaint->build->devices, FEATURE_LONG_ATOMICS));
}

static const char *real_remainder(struct complaint *complaint)
{
    return str_among(word_at(complaint), "% %=") &&
                   (strstr(complaint->quote, "float") || strstr(complaint->quote, "double"))
               ? "% is for integers; for real numbers use fmod(a, b)"
               : NULL;
}

static const char *unknown_name(struct complaint *complaint)
{
    struct label name = build_unknown_name(complaint->quote);
    if (str_among(name.text, "class template namespace using"))
        return "this is C++, and the compiler takes only OpenCL C";
    const char *fix = foreign_is_known(name.text) ? atomic_call(complaint) : NULL;
    fix = fix ? fix : foreign_fix(&complaint->edit, name.text, complaint->build->program->log);
    return fix ? fix : language_fix_for_name(complaint->pool, complaint->build, name.text);
}

static const char *wrong_arguments(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    if (str_equal(word_at(complaint), ")") && tokens_is(complaint->tokens, edit->at - 2, "barrier"))
        edit->at -= 2;
    const char *name = word_at(complaint);
    struct strings arguments = line_edit_items(edit, edit->at + 1);
    size_t end = arguments.count ? tokens_closing(complaint->tokens, edit->at + 1) : 0;
    if (str_starts(name, "atom"))
        return atomic_call(complaint);
    if (str_equal(name, "fract") && arguments.count == 1) {
        const char *value = arguments.items[0];
        if (line_edit_can_repeat(edit, edit->at + 2, end))
            line_edit_replace(
                edit, edit->at, end + 1,
                pool_format(complaint->pool,
                            strchr(value, '?') ? "((%s) - floor(%s))" : "(%s - floor(%s))", value,
                            value));
        return line_edit_fix(edit, "in OpenCL C fract also takes a pointer, for the whole part");
    }
    if (str_equal(name, "atan") && arguments.count == 2) {
        line_edit_replace(edit, edit->at, edit->at + 1, "atan2");
        return line_edit_fix(edit, "with two arguments it is atan2");
    }
    if (str_equal(name, "barrier") && tokens_is(complaint->tokens, edit->at + 2, ")")) {
        line_edit_prefix(edit, edit->at + 2, "CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE");
        return line_edit_fix(edit, "a barrier names the memory that it orders");
    }
    if (str_equal(name, "abs") && arguments.count == 1) {
        if (str_starts(expression(complaint, edit->at + 2, end).type, "float"))
            line_edit_replace(edit, edit->at, edit->at + 1, "fabs");
        return line_edit_fix(edit, "abs is for integers, and fabs is for real numbers");
    }
    return strstr(complaint->quote, "is ambiguous") && !strstr(complaint->quote, "'atom")
               ? "cast its arguments to one type; ids and sizes are size_t, and 1.0 is a double"
               : NULL;
}

/* Writes `space` before the pointer that the line declares as the token `at`. */
static void add_space(struct line_edit *edit, size_t at, const char *space)
{
    size_t start = start_of(edit, at);
    for (size_t i = start; i < at; i++) {
        const char *word = tokens_text(&edit->tokens, i);
        if (variable_space_of(word) || str_among(word, "private __private ="))
            return;
    }
    if (at < edit->tokens.count && start < at && edit->tokens.items[start].kind == LEXEME_NAME)
        line_edit_prefix(edit, start, pool_format(edit->pool, "%s ", space));
}

static void add_space_elsewhere(struct complaint *complaint, const char *name, unsigned line,
                                const char *space)
{
    struct place place = source_place(complaint->build->source, line, 0);
    if (!str_equal(place.file, complaint->edit.place.file))
        return;
    complaint->edit = line_edit_open(complaint->pool, complaint->build->source, place);
    for (size_t at = 1; at < complaint->tokens->count && !complaint->edit.is_changed; at++) {
        if (tokens_is(complaint->tokens, at, name))
            add_space(&complaint->edit, at, space);
    }
}

static void add_space_to_parameter(struct complaint *complaint, const char *space)
{
    size_t call = line_edit_outer(&complaint->edit, complaint->edit.at), index = 0;
    const struct function *function =
        outline_function(complaint->build->outline, tokens_text(complaint->tokens, call - 1));
    for (size_t at = call + 1; at < complaint->edit.at; at++)
        index +=
            tokens_is(complaint->tokens, at, ",") && line_edit_outer(&complaint->edit, at) == call;
    if (function && index < function->parameters.count)
        add_space_elsewhere(complaint, function->parameters.items[index].name,
                            function->parameters.items[index].line, space);
}

static const char *changed_space(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    const char *quote = complaint->quote, *given = strstr(quote, "expression of type '");
    struct strings words = strings_split(complaint->pool, given ? given : quote, " '");
    const char *space = NULL;
    for (size_t i = 0; i < words.count && !space && words.items[i][0] != '*'; i++)
        space = variable_space_of(words.items[i]);
    if (space && str_starts(quote, "passing")) {
        add_space_to_parameter(complaint, space);
    } else if (space && str_starts(quote, "initializing")) {
        add_space(edit, edit->at, space);
    } else if (space && str_starts(quote, "casting") && str_equal(word_at(complaint), "(")) {
        add_space(edit, tokens_closing(complaint->tokens, edit->at) - 1, space);
    } else if (space && str_starts(quote, "assigning") && edit->at < complaint->tokens->count) {
        const char *name = tokens_text(complaint->tokens, start_of(edit, edit->at));
        add_space_elsewhere(complaint, name,
                            variable_find(complaint->build->outline, name, complaint->line).line,
                            space);
    }
    const char *generic = language_may_help(quote)
                              ? language_generic_pointers(complaint->pool, complaint->build)
                              : NULL;
    return line_edit_fix(
        edit, pool_format(complaint->pool,
                          "a pointer keeps its address space, and without one it is __private%s%s",
                          generic ? ". " : "", generic ? generic : ""));
}

static const char *pointer_argument(struct complaint *complaint)
{
    add_space(&complaint->edit, complaint->edit.at, "__global");
    return line_edit_fix(&complaint->edit, "write `__global` before the pointer's type");
}

static const char *argument_type(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    const char *type = tokens_text(complaint->tokens, edit->at - 1);
    if (!str_among(type, "bool size_t ptrdiff_t intptr_t uintptr_t"))
        return NULL;
    line_edit_replace(edit, edit->at - 1, edit->at,
                      str_equal(type, "bool")               ? "int"
                      : str_among(type, "size_t uintptr_t") ? "ulong"
                                                            : "long");
    return line_edit_fix(edit, "this type has no fixed size, so the host cannot pass it");
}

static const char *file_scope_variable(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    size_t at = tokens_is(complaint->tokens, 0, "static");
    if (at < edit->at && tokens_is(complaint->tokens, at, "const"))
        line_edit_replace(edit, at, at + 1, "__constant");
    return line_edit_fix(edit, "a variable outside a function must be __constant; pass data that "
                               "changes as a __global argument");
}

static size_t width_of(const char *type)
{
    return lexer_is_type(type) ? strtoul(type + strcspn(type, "0123456789"), NULL, 10) : 0;
}

static const char *constructor(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    for (size_t at = 0; at < complaint->tokens->count; at++) {
        const char *type = tokens_text(complaint->tokens, at);
        if (lexer_is_type(type) && tokens_is(complaint->tokens, at + 1, "("))
            line_edit_replace(edit, at, at + 1, pool_format(complaint->pool, "(%s)", type));
    }
    return edit->is_changed
               ? line_edit_fix(edit, "the type stands in parentheses, as in (float2)(1, 2)")
               : NULL;
}

static const char *list_without_type(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    size_t list = line_edit_outer(edit, edit->at);
    if (tokens_among(complaint->tokens, list - 1, "return ( , * / + -") &&
        line_edit_items(edit, list).count > 1)
        return "(a, b) is only b; for a vector, write its type before it, as in (float2)(a, b)";
    if (!tokens_is(complaint->tokens, list, "(") ||
        !tokens_among(complaint->tokens, list - 1, "= += -= *= /="))
        return NULL;
    size_t target = start_of(edit, list - 1);
    while (complaint->tokens->items[target].kind == LEXEME_NAME &&
           tokens_is_name(complaint->tokens, target + 1))
        target++;
    const char *type = expression(complaint, target, list - 1).type;
    if (width_of(type) < 2 || line_edit_items(edit, list).count < 2)
        return NULL;
    if (width_of(type) == line_edit_items(edit, list).count)
        line_edit_prefix(edit, list, pool_format(complaint->pool, "(%s)", type));
    return line_edit_fix(edit, "without a vector type before it, (a, b) is only b");
}

static const char *flat_vector_list(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    size_t list = line_edit_outer(edit, edit->at), name = list;
    while (name < complaint->tokens->count && name && !tokens_is(complaint->tokens, name + 1, "["))
        name--;
    struct variable array = variable_find(complaint->build->outline,
                                          tokens_text(complaint->tokens, name), complaint->line);
    size_t width = width_of(array.type);
    struct strings items = line_edit_items(edit, list), vectors = {0};
    if (width < 2 || array.depth != 1 ||
        (int64_t)items.count !=
            (int64_t)width * MIN(tokens_bracketed_count(complaint->tokens, name + 1), INT32_MAX))
        return NULL;
    for (size_t i = 0; i < items.count; i += width)
        strings_add(complaint->pool, &vectors,
                    pool_format(complaint->pool, "(%s)(%s)", array.type,
                                strings_join(complaint->pool,
                                             &(struct strings){items.items + i, width}, ", ")));
    line_edit_replace(edit, list + 1, tokens_closing(complaint->tokens, list),
                      strings_join(complaint->pool, &vectors, ", "));
    return line_edit_fix(edit, "each number here fills a whole vector, and the rest are dropped");
}

/* Turns each `p[i]` of a pointer to halves into vload_half, or vstore_half before a `=`. */
static const char *half_access(struct complaint *complaint)
{
    struct line_edit *edit = &complaint->edit;
    const struct tokens *tokens = complaint->tokens;
    bool is_whole = true;
    for (size_t at = tokens->count; at-- > 0;) {
        const char *name = tokens_text(tokens, at);
        if (!tokens_is(tokens, at + 1, "[") || tokens_is(tokens, at - 1, "&") ||
            !str_equal(variable_find(complaint->build->outline, name, complaint->line).type,
                       "half"))
            continue;
        size_t close = tokens_closing(tokens, at + 1),
               end = tokens_find(tokens, close + 1, tokens->count, ";");
        const char *index = line_edit_text(edit, at + 2, close);
        if (tokens_is(tokens, close + 1, "=") && tokens_is(tokens, end, ";"))
            line_edit_replace(edit, at, end,
                              pool_format(complaint->pool, "vstore_half(%s, %s, %s)",
                                          line_edit_text(edit, close + 2, end), index, name));
        else if (close < tokens->count && !tokens_among(tokens, close + 1, "= += -= *= /= ++ --"))
            line_edit_replace(edit, at, close + 1,
                              pool_format(complaint->pool, "vload_half(%s, %s)", index, name));
        else
            is_whole = false;
    }
    edit->is_changed &= is_whole;
    return line_edit_fix(edit, HALF_FIX);
}

static const char *missing_header(struct complaint *complaint, const char *name)
{
    struct pool *pool = complaint->pool;
    struct strings files;
    const char *folder = path_folder(pool, complaint->edit.place.file);
    const char *near = file_list(pool, folder, &files) ? NULL : strings_nearest(&files, name);
    if (near && str_distance(near, name) <= 2 && !str_equal(near, name) &&
        !str_equal(near, path_name(complaint->edit.place.file))) {
        line_edit_replace(&complaint->edit, 2, complaint->tokens->count,
                          pool_format(pool, "\"%s\"", near));
        return line_edit_fix(&complaint->edit, "a file with a similar name lies beside this one");
    }
    return "put the header beside this file, or give its folder with -I or in the include key";
}

static const char *directive(struct complaint *complaint)
{
    unsigned line = complaint->edit.place.line;
    if (tokens_among(complaint->tokens, 1, "version extension"))
        return pool_format(complaint->pool,
                           "this is GLSL; OpenCL C has no such directive. Remove line %u", line);
    struct strings names = strings_split(
        complaint->pool, line_edit_text(&complaint->edit, 2, complaint->tokens->count), "<>\"");
    if (!tokens_is(complaint->tokens, 1, "include") || !names.count)
        return NULL;
    if (str_among(names.items[0],
                  "stdio.h stdlib.h math.h string.h stdint.h stdbool.h stddef.h float.h limits.h "
                  "assert.h time.h cmath cstdio cstdlib iostream cuda.h cuda_runtime.h CL/cl.h "
                  "CL/opencl.h OpenCL/opencl.h"))
        return pool_format(complaint->pool,
                           "a kernel cannot use the host's headers; printf and the math functions "
                           "are built in. Remove line %u",
                           line);
    return strstr(complaint->quote, "file not found") ? missing_header(complaint, names.items[0])
                                                      : NULL;
}

static const struct {
    const char *phrase;
    const char *(*find)(struct complaint *complaint);
    const char *fix; /* where the phrase alone tells it */
} rules[] = {
    {"is ambiguous", wrong_arguments},
    {"no matching function for call", wrong_arguments},
    {"too few arguments to function call", wrong_arguments},
    {"incompatible pointer types passing", atomic_pointer},
    {"invalid operands to binary expression", real_remainder},
    {"changes address space of pointer", changed_space},
    {"pointer arguments to kernel functions must", pointer_argument},
    {"cannot be used as the type of a kernel parameter", argument_type},
    {"program scope variable must reside in", file_scope_variable},
    {"expected expression", constructor},
    {"left operand of comma operator has no effect", list_without_type},
    {"expression result unused", list_without_type},
    {"excess elements in array initializer", flat_vector_list},
    {"directly from pointer to type", half_access},
    {"directly to pointer to type", half_access},
    {"non-kernel function variable cannot be declared in local", NULL,
     "declare it in the kernel, and pass it to this function as a __local pointer"},
    {"can only be declared in the outermost scope of a kernel", NULL,
     "move this declaration to the start of the kernel"},
    {"variable length arrays are not supported", NULL,
     "give the array a constant size, such as a macro that you set with -D"},
    {"kernel must have void return type", NULL,
     "make the kernel void, and store its result through a __global pointer argument"},
};

static const char *find_fix(struct complaint *complaint)
{
    if (tokens_is(complaint->tokens, 0, "#") &&
        tokens_among(complaint->tokens, 1, "include version extension"))
        return directive(complaint);
    if (*build_unknown_name(complaint->quote).text)
        return unknown_name(complaint);
    for (size_t i = 0; i < COUNT_OF(rules); i++) {
        if (strstr(complaint->quote, rules[i].phrase))
            return rules[i].find ? rules[i].find(complaint) : rules[i].fix;
    }
    return NULL;
}

void advice_give(const struct build *build, unsigned line, struct findings *findings)
{
    struct pool scratch = {0};
    struct finding *finding = findings_last(findings);
    struct complaint complaint = {&scratch, build, finding->quote, line,
                                  line_edit_open(&scratch, build->source, finding->place)};
    complaint.tokens = &complaint.edit.tokens;
    findings_suggest(findings, find_fix(&complaint));
    finding->has_exact_fix = finding->fix;
    pool_free(&scratch);
}
