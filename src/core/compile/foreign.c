#include "core/compile/foreign.h"

#include <string.h>

#define MATH                                                                                       \
    "sqrt rsqrt cbrt fabs fmin fmax fmod fma pow exp exp2 exp10 expm1 log log2 log10 log1p sin "   \
    "cos tan asin acos atan atan2 sinh cosh tanh floor ceil round trunc rint hypot erf erfc "      \
    "copysign ldexp frexp modf tgamma lgamma sinpi cospi"

/* In a translation, $1 is the first argument, #1 is the same as an operand, and @ is the dimension
 * of a following .x, .y or .z. */
static const struct word {
    const char *language, *names;
    const char *translation; /* NULL where only `advice` helps */
    const char *advice;
} words[] = {
    {"CUDA", "__global__", "__kernel", "a kernel starts with `__kernel void`"},
    {"CUDA", "__device__ __host__ __forceinline__", "", "a helper function needs no such word"},
    {"CUDA", "__shared__", "__local"},
    {"CUDA", "__constant__", "__constant"},
    {"CUDA", "threadIdx", "get_local_id(@)"},
    {"CUDA", "blockIdx", "get_group_id(@)"},
    {"CUDA", "blockDim", "get_local_size(@)"},
    {"CUDA", "gridDim", "get_num_groups(@)"},
    {"CUDA", "__syncthreads", "barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"CUDA", "__threadfence_block", "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)"},
    {"CUDA", "atomicAdd", "atomic_add"},
    {"CUDA", "atomicSub", "atomic_sub"},
    {"CUDA", "atomicMin", "atomic_min"},
    {"CUDA", "atomicMax", "atomic_max"},
    {"CUDA", "atomicAnd", "atomic_and"},
    {"CUDA", "atomicOr", "atomic_or"},
    {"CUDA", "atomicXor", "atomic_xor"},
    {"CUDA", "atomicExch", "atomic_xchg"},
    {"CUDA", "atomicCAS", "atomic_cmpxchg"},
    {"CUDA", "atomicInc", "atomic_inc($1)", "atomic_inc adds 1, and has no limit"},
    {"CUDA", "atomicDec", "atomic_dec($1)", "atomic_dec subtracts 1, and has no limit"},
    {"CUDA", "__fdividef", "native_divide"},
    {"CUDA", "__powf", "native_powr"},
    {"CUDA", "__saturatef", "clamp($1, 0.0f, 1.0f)"},
    {"CUDA", "__popc __popcll", "popcount"},
    {"CUDA", "__clz __clzll", "clz"},
    {"CUDA", "__mul24 __umul24", "mul24"},
    {"CUDA", "__float_as_int", "as_int"},
    {"CUDA", "__int_as_float", "as_float"},
    {"CUDA", "__ldg", "(*#1)"},
    {"CUDA", "__shfl_sync __shfl_down_sync __shfl_up_sync __shfl_xor_sync __shfl_down __syncwarp",
     NULL, "there are no warps: exchange values through a __local array, with a barrier"},
    {"GLSL", "gl_GlobalInvocationID", "get_global_id(@)"},
    {"GLSL", "gl_LocalInvocationID", "get_local_id(@)"},
    {"GLSL", "gl_WorkGroupID", "get_group_id(@)"},
    {"GLSL", "gl_WorkGroupSize", "get_local_size(@)"},
    {"GLSL", "gl_NumWorkGroups", "get_num_groups(@)"},
    {"GLSL", "gl_FragCoord", "(get_global_id(@) + 0.5f)"},
    {"GLSL", "shared", "__local"},
    {"GLSL", "inversesqrt", "rsqrt"},
    {"GLSL", "mod", "(#1 - #2 * floor(#1 / #2))",
     "write x - y * floor(x / y), because fmod differs for negative numbers"},
    {"GLSL", "atomicExchange", "atomic_xchg"},
    {"GLSL", "atomicCompSwap", "atomic_cmpxchg"},
    {"GLSL", "floatBitsToInt", "as_int"},
    {"GLSL", "intBitsToFloat", "as_float"},
    {"GLSL", "mat2 mat3 mat4", NULL,
     "there are no matrices: keep the rows in an array such as `float4 m[4]`, and use dot()"},
    {"GLSL", "layout uniform local_size_x", NULL,
     "buffers and values are the kernel's arguments, and the launch sets the local size"},
    {"C's library", "malloc calloc realloc free alloca", NULL,
     "a kernel cannot allocate memory: use an array of a constant size, or a __global argument"},
    {"C's library", "rand srand", NULL,
     "there are no random numbers: pass them in a buffer, or compute them from the global id"},
    {"C's library", "memcpy memset", NULL, "you copy or set the elements in a loop"},
};

static const char *after(const char *name, const char *prefix)
{
    return str_starts(name, prefix) ? name + strlen(prefix) : NULL;
}

/* Also knows the families of names: vec3, make_float4, sqrtf and __expf. */
static struct word look_up(struct pool *pool, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (str_among(name, words[i].names))
            return words[i];
    }
    static const char *const vectors[][2] = {
        {"vec", "float"}, {"ivec", "int"}, {"uvec", "uint"}, {"dvec", "double"}, {"bvec", "int"}};
    for (size_t i = 0; i < COUNT_OF(vectors); i++) {
        const char *width = after(name, vectors[i][0]);
        if (width && str_among(width, "2 3 4"))
            return (struct word){"GLSL", name, pool_format(pool, "%s%s", vectors[i][1], width)};
    }
    const char *made = after(name, "make_");
    if (made && lexer_is_type(made))
        return (struct word){"CUDA", name, made};
    const char *stem = pool_slice(pool, name, strlen(name) - str_ends(name, "f"));
    if (!str_equal(stem, name) && str_among(stem, MATH))
        return (struct word){"C's library", name, stem};
    if (!str_equal(stem, name) &&
        str_among(stem, "__exp __exp10 __log __log2 __log10 __sin __cos __tan"))
        return (struct word){"CUDA", name, pool_format(pool, "native_%s", after(stem, "__"))};
    return (struct word){0};
}

bool foreign_is_known(const char *name)
{
    struct pool scratch = {0};
    bool is_known = look_up(&scratch, name).language;
    pool_free(&scratch);
    return is_known;
}

static void translate_dimension(struct line_edit *edit, size_t at, const char *translation)
{
    const char *lane = tokens_text(&edit->tokens, at + 2);
    if (!tokens_is(&edit->tokens, at + 1, ".") || !str_among(lane, "x y z xy xyz"))
        return;
    struct strings calls = {0};
    for (; *lane; lane++)
        strings_add(
            edit->pool, &calls,
            str_replace_all(edit->pool, translation, "@", label_format("%d", *lane - 'x').text));
    const char *text = strings_join(edit->pool, &calls, ", ");
    if (calls.count > 1)
        text = pool_format(edit->pool, "(%s%zu)(%s)", strchr(text, '+') ? "float" : "int",
                           calls.count, text);
    line_edit_replace(edit, at, at + 3, text);
}

static void translate_call(struct line_edit *edit, size_t at, const char *translation)
{
    size_t end = tokens_is(&edit->tokens, at + 1, "(") ? tokens_closing(&edit->tokens, at + 1)
                                                       : edit->tokens.count;
    struct strings arguments = line_edit_items(edit, at + 1);
    struct strbuf text = {0};
    const char *first = strstr(translation, "#1");
    bool repeats = first && strstr(first + 1, "#1");
    bool fits = end < edit->tokens.count && (!repeats || line_edit_can_repeat(edit, at + 2, end));
    for (const char *sign = translation; fits && *sign; sign++) {
        if (*sign != '$' && *sign != '#') {
            strbuf_add_char(&text, *sign);
            continue;
        }
        size_t index = (size_t)(sign[1] - '1');
        fits = index < arguments.count;
        const char *argument = fits ? arguments.items[index] : "";
        strbuf_format(&text, *sign++ == '#' && strpbrk(argument, "+-*/%?&|<>") ? "(%s)" : "%s",
                      argument);
    }
    const char *call = strbuf_finish(&text, edit->pool);
    if (fits)
        line_edit_replace(edit, at, end + 1, call);
}

static void translate(struct line_edit *edit, size_t at, const char *translation)
{
    bool makes_vector = lexer_is_type(translation) && tokens_is_call(&edit->tokens, at);
    if (strchr(translation, '@'))
        translate_dimension(edit, at, translation);
    else if (strchr(translation, '('))
        translate_call(edit, at, translation);
    else
        line_edit_replace(edit, at, at + 1,
                          makes_vector ? pool_format(edit->pool, "(%s)", translation)
                                       : translation);
}

const char *foreign_fix(struct line_edit *edit, const char *name, const char *log)
{
    struct pool *pool = edit->pool;
    const struct tokens *tokens = &edit->tokens;
    struct word word = look_up(pool, name);
    /* These are also good names for a variable that was never declared. */
    if (!word.language || (str_equal(name, "shared") && !tokens_is_name(tokens, edit->at + 1)) ||
        (str_among(name, "mod free rand layout") && !tokens_is_call(tokens, edit->at)) ||
        (str_equal(name, "uniform") && !tokens_is_name(tokens, edit->at + 1)))
        return NULL;
    if (str_equal(name, "__shared__") && tokens_is(tokens, 0, "extern"))
        return "this is CUDA; in OpenCL C such an array is an argument, as in `__local float "
               "*tile`";
    for (size_t at = tokens->count; word.translation && at-- > 0;) {
        const char *each = tokens_text(tokens, at);
        const char *translation = look_up(pool, each).translation;
        if (translation && !tokens_among(tokens, at - 1, ". ->") &&
            (strstr(log, pool_format(pool, "'%s'", each)) || str_starts(each, "gl_") ||
             str_among(each, "threadIdx blockIdx blockDim gridDim")))
            translate(edit, at, translation);
    }
    const char *advice = word.advice;
    if (!advice && !word.translation)
        return NULL;
    if (!advice && strchr(word.translation, '@'))
        advice = pool_format(pool, "%s.x is %s", name,
                             str_replace_all(pool, word.translation, "@", "0"));
    else if (!advice)
        advice = pool_format(
            pool, "%s is %s", name,
            str_replace_all(pool, str_replace_all(pool, word.translation, "$1", "x"), "#1", "p"));
    return line_edit_fix(edit,
                         pool_format(pool, "this is %s; in OpenCL C %s", word.language, advice));
}
