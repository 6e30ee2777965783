#include "core/clc/lexer.h"

#include "core/value/type.h"

#include <string.h>

static const char builtins[] =
    "get_global_id get_local_id get_group_id get_global_size get_local_size get_num_groups "
    "get_global_offset get_work_dim barrier work_group_barrier mem_fence printf atomic_add "
    "atomic_sub atomic_inc atomic_dec atomic_min atomic_max atomic_xchg atomic_cmpxchg "
    "read_imagef read_imagei read_imageui write_imagef write_imagei write_imageui "
    "CLK_LOCAL_MEM_FENCE CLK_GLOBAL_MEM_FENCE "
    "CLK_NORMALIZED_COORDS_TRUE CLK_NORMALIZED_COORDS_FALSE CLK_ADDRESS_NONE CLK_ADDRESS_CLAMP "
    "CLK_ADDRESS_CLAMP_TO_EDGE CLK_ADDRESS_REPEAT CLK_ADDRESS_MIRRORED_REPEAT CLK_FILTER_NEAREST "
    "CLK_FILTER_LINEAR M_PI M_PI_F M_E M_E_F FLT_MAX FLT_MIN FLT_EPSILON DBL_MAX DBL_MIN "
    "DBL_EPSILON INT_MAX INT_MIN UINT_MAX LONG_MAX LONG_MIN MAXFLOAT INFINITY NULL";

static size_t string_length(const char *text)
{
    size_t length = 1;
    while (text[length] && text[length] != text[0] && text[length] != '\n')
        length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    return length + (text[length] == text[0]);
}

static size_t number_length(const char *text)
{
    size_t length = 1;
    while (char_continues_name(text[length]) || text[length] == '.' ||
           ((text[length] == '+' || text[length] == '-') && strchr("eEpP", text[length - 1])))
        length++;
    return length;
}

static size_t sign_length(const char *text)
{
    static const char *const signs[] = {
        "<<=", ">>=", "...", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||", "++",
        "--",  "+=",  "-=",  "*=", "/=", "%=", "&=", "|=", "^=", "->", "##"};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (*text == *signs[i] && str_starts(text, signs[i]))
            return strlen(signs[i]);
    }
    size_t length = *text != '\0';
    while (length && ((unsigned char)text[length] & 0xc0) == 0x80)
        length++;
    return length;
}

static size_t comment_length(const char *text)
{
    if (text[1] == '*') {
        const char *end = strstr(text + 2, "*/");
        return end ? (size_t)(end + 2 - text) : strlen(text);
    }
    size_t length = 2;
    while (text[length] && (text[length] != '\n' || text[length - 1] == '\\'))
        length++;
    return length;
}

size_t lexer_next(const char *text, enum lexeme *kind)
{
    if (*text == '\n') {
        *kind = LEXEME_NEWLINE;
        return 1;
    }
    if (char_is_blank(*text) || (text[0] == '\\' && text[1] == '\n')) {
        *kind = LEXEME_BLANK;
        return *text == '\\' ? 2 : strspn(text, " \t\v\f\r");
    }
    if (text[0] == '/' && (text[1] == '/' || text[1] == '*')) {
        *kind = LEXEME_COMMENT;
        return comment_length(text);
    }
    if (char_starts_name(*text)) {
        *kind = LEXEME_NAME;
        return str_name_length(text);
    }
    if (char_is_digit(*text) || (text[0] == '.' && char_is_digit(text[1]))) {
        *kind = LEXEME_NUMBER;
        return number_length(text);
    }
    *kind = *text == '"' || *text == '\'' ? LEXEME_STRING : LEXEME_SIGN;
    return *kind == LEXEME_STRING ? string_length(text) : sign_length(text);
}

bool lexer_is_word(const char *text, const char *word)
{
    return str_starts(text, word) && !char_continues_name(text[strlen(word)]);
}

void lexer_rename(struct strbuf *out, const char *from, const char *to, const char *old,
                  const char *replacement)
{
    for (size_t length; from < to; from += length) {
        enum lexeme kind;
        length = lexer_next(from, &kind);
        if (lexer_is_word(from, old))
            strbuf_add(out, replacement);
        else
            strbuf_add_bytes(out, from, length);
    }
}

bool lexer_is_keyword(const char *name)
{
    return str_among(
        str_starts(name, "__") ? name + 2 : name,
        "kernel global local constant private read_only write_only read_write if else for "
        "while do switch case default break continue return goto typedef struct union enum "
        "const volatile restrict static inline extern sizeof attribute__ true false");
}

bool lexer_is_type(const char *name)
{
    for (enum scalar scalar = 0; scalar < SCALAR_COUNT; scalar++) {
        if (str_starts(name, scalars[scalar].name)) {
            const char *width = name + strlen(scalars[scalar].name);
            if (!*width || str_among(width, "2 3 4 8 16"))
                return true;
        }
    }
    return str_among(
        name, "void bool signed unsigned size_t ptrdiff_t image2d_t image3d_t sampler_t event_t");
}

bool lexer_is_builtin(const char *name)
{
    return str_among(name, builtins);
}

struct strings lexer_builtins(struct pool *pool)
{
    return strings_split(pool, builtins, " ");
}
