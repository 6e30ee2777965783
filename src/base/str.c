#include "base/str.h"

#include "base/strbuf.h"

#include <stdlib.h>
#include <string.h>

bool char_is_blank(char character)
{
    return character == ' ' || (character >= '\t' && character <= '\r');
}

bool char_is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static char lower(char character)
{
    return (char)(character >= 'A' && character <= 'Z' ? character - 'A' + 'a' : character);
}

bool char_starts_name(char character)
{
    return (lower(character) >= 'a' && lower(character) <= 'z') || character == '_';
}

bool char_continues_name(char character)
{
    return char_starts_name(character) || char_is_digit(character);
}

bool str_equal(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

static bool starts_nocase(const char *text, const char *prefix)
{
    for (; *prefix && lower(*text) == lower(*prefix); prefix++)
        text++;
    return *prefix == '\0';
}

bool str_equal_nocase(const char *a, const char *b)
{
    return strlen(a) == strlen(b) && starts_nocase(a, b);
}

bool str_starts(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool str_ends(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) && str_equal(strchr(text, 0) - strlen(suffix), suffix);
}

bool str_ends_nocase(const char *text, const char *suffix)
{
    return strlen(text) >= strlen(suffix) &&
           starts_nocase(strchr(text, 0) - strlen(suffix), suffix);
}

bool str_contains_nocase(const char *text, const char *part)
{
    while (*text && !starts_nocase(text, part))
        text++;
    return starts_nocase(text, part);
}

bool str_among(const char *word, const char *words)
{
    size_t length = strlen(word);
    for (const char *at = words; length && (at = strstr(at, word)); at++) {
        if ((at == words || at[-1] == ' ') && (at[length] == ' ' || at[length] == '\0'))
            return true;
    }
    return false;
}

size_t str_name_length(const char *text)
{
    size_t length = 0;
    while (char_starts_name(*text) && char_continues_name(text[length]))
        length++;
    return length;
}

bool str_is_name(const char *text)
{
    return *text && text[str_name_length(text)] == '\0';
}

const char *str_skip_blanks(const char *text)
{
    while (char_is_blank(*text))
        text++;
    return text;
}

char *str_trim(struct pool *pool, const char *text, size_t length)
{
    for (; length && char_is_blank(*text); length--)
        text++;
    while (length && char_is_blank(text[length - 1]))
        length--;
    return pool_slice(pool, text, length);
}

char *str_lower(struct pool *pool, const char *text)
{
    char *copy = pool_text(pool, text);
    for (char *at = copy; *at; at++)
        *at = lower(*at);
    return copy;
}

char *str_replace_all(struct pool *pool, const char *text, const char *old, const char *replacement)
{
    struct strbuf out = {0};
    for (const char *at; *old && (at = strstr(text, old)); text = at + strlen(old)) {
        strbuf_add_bytes(&out, text, (size_t)(at - text));
        strbuf_add(&out, replacement);
    }
    strbuf_add(&out, text);
    return strbuf_finish(&out, pool);
}

uint64_t str_hash(uint64_t seed, const void *bytes, size_t length)
{
    uint64_t hash = seed ^ 0xcbf29ce484222325U; /* FNV-1a */
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ ((const unsigned char *)bytes)[i]) * 0x100000001b3U;
    return hash;
}

size_t str_distance(const char *a, const char *b)
{
    enum { LONGEST = 64 };
    size_t rows = strlen(a);
    size_t columns = strlen(b);
    if (rows > LONGEST || columns > LONGEST)
        return str_equal_nocase(a, b) ? 0 : MAX(rows, columns);
    int cost[LONGEST + 1][LONGEST + 1];
    for (size_t r = 0; r <= rows; r++) {
        for (size_t c = 0; c <= columns; c++) {
            if (r == 0 || c == 0) {
                cost[r][c] = (int)(r + c);
                continue;
            }
            int best = cost[r - 1][c - 1] + (lower(a[r - 1]) != lower(b[c - 1]));
            best = MIN(best, MIN(cost[r - 1][c], cost[r][c - 1]) + 1);
            if (r > 1 && c > 1 && a[r - 1] == b[c - 2] && a[r - 2] == b[c - 1])
                best = MIN(best, cost[r - 2][c - 2] + 1);
            cost[r][c] = best;
        }
    }
    return (size_t)cost[rows][columns];
}

const char *plural(uint64_t count)
{
    return count == 1 ? "" : "s";
}

void strings_add(struct pool *pool, struct strings *list, const char *text)
{
    *POOL_APPEND(pool, list->items, list->count) = text;
}

void strings_add_once(struct pool *pool, struct strings *list, const char *text)
{
    if (!strings_has(list, text))
        strings_add(pool, list, text);
}

size_t strings_find(const struct strings *list, const char *text)
{
    size_t at = 0;
    while (at < list->count && !str_equal(list->items[at], text))
        at++;
    return at;
}

bool strings_has(const struct strings *list, const char *text)
{
    return strings_find(list, text) < list->count;
}

static int compare_strings(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void strings_sort(struct strings *list)
{
    if (list->count)
        qsort(list->items, list->count, sizeof *list->items, compare_strings);
}

char *strings_join(struct pool *pool, const struct strings *list, const char *separator)
{
    struct strbuf out = {0};
    for (size_t i = 0; i < list->count; i++) {
        strbuf_add(&out, i ? separator : "");
        strbuf_add(&out, list->items[i]);
    }
    return strbuf_finish(&out, pool);
}

char **strings_null_ended(struct pool *pool, const struct strings *list)
{
    char **items = pool_alloc(pool, list->count + 1, sizeof *items);
    for (size_t i = 0; i < list->count; i++)
        items[i] = pool_text(pool, list->items[i]);
    return items;
}

struct strings strings_split(struct pool *pool, const char *text, const char *separators)
{
    struct strings list = {0};
    while (text && *text) {
        size_t length = strcspn(text, separators);
        const char *piece = str_trim(pool, text, length);
        if (*piece)
            strings_add(pool, &list, piece);
        text += length + (text[length] != '\0');
    }
    return list;
}

struct strings strings_lines(struct pool *pool, const char *text)
{
    struct strings list = {0};
    for (char *rest = pool_text(pool, text); rest && *rest;)
        strings_add(pool, &list, strsep(&rest, "\n"));
    return list;
}

const char *strings_nearest(const struct strings *choices, const char *word)
{
    const char *nearest = NULL;
    size_t length = strlen(word);
    size_t limit = length < 2 ? 1 : 2 + length / 4;
    for (size_t i = 0; i < choices->count; i++) {
        size_t distance = str_distance(word, choices->items[i]);
        if (distance < limit) {
            limit = distance;
            nearest = choices->items[i];
        }
    }
    for (size_t i = 0; !nearest && length >= 3 && i < choices->count; i++) {
        if (starts_nocase(choices->items[i], word))
            nearest = choices->items[i];
    }
    return nearest;
}

const char *strings_suggest(struct pool *pool, const struct strings *choices, const char *word)
{
    enum { MOST_SHOWN = 16 };
    const char *nearest = strings_nearest(choices, word);
    if (nearest)
        return pool_format(pool, "did you mean '%s'?", nearest);
    if (choices->count == 0)
        return NULL;
    struct strings shown = {choices->items, MIN(choices->count, MOST_SHOWN)};
    return pool_format(pool, "%s %s%s", shown.count == 1 ? "the only choice is" : "choose from",
                       strings_join(pool, &shown, ", "), shown.count < choices->count ? ", …" : "");
}
