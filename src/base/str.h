/* Comparing, splitting and matching strings. Letters and digits mean ASCII, in every locale. */
#ifndef CLEXPLORE_BASE_STR_H
#define CLEXPLORE_BASE_STR_H

#include "base/memory.h"

#include <stdbool.h>
#include <stdint.h>

bool char_is_blank(char character);
bool char_is_digit(char character);
bool char_starts_name(char character);
bool char_continues_name(char character);

/* NULL equals only NULL. */
bool str_equal(const char *a, const char *b);
bool str_equal_nocase(const char *a, const char *b);
bool str_starts(const char *text, const char *prefix);
bool str_ends(const char *text, const char *suffix);
bool str_ends_nocase(const char *text, const char *suffix);
bool str_contains_nocase(const char *text, const char *part);

/* Whether `word` is one of the blank-separated `words`. */
bool str_among(const char *word, const char *words);

/* The length of the C identifier that `text` starts with; 0 if there is none. */
size_t str_name_length(const char *text);
bool str_is_name(const char *text);
const char *str_skip_blanks(const char *text);
char *str_trim(struct pool *pool, const char *text, size_t length);
char *str_lower(struct pool *pool, const char *text);
char *str_replace_all(struct pool *pool, const char *text, const char *old,
                      const char *replacement);
uint64_t str_hash(uint64_t seed, const void *bytes, size_t length);

/* Insertions, deletions, changes and swaps of neighbours from `a` to `b`, ignoring case. */
size_t str_distance(const char *a, const char *b);

/* "s" unless `count` is 1. */
const char *plural(uint64_t count);

/* A list of strings. Its array lives in a pool; the strings are not copied. */
struct strings {
    const char **items;
    size_t count;
};

void strings_add(struct pool *pool, struct strings *list, const char *text);
void strings_add_once(struct pool *pool, struct strings *list, const char *text);
bool strings_has(const struct strings *list, const char *text);
/* The index of `text`, or the count if the list does not have it. */
size_t strings_find(const struct strings *list, const char *text);
void strings_sort(struct strings *list);
char *strings_join(struct pool *pool, const struct strings *list, const char *separator);
/* A copy that ends in NULL, as posix_spawn wants it. */
char **strings_null_ended(struct pool *pool, const struct strings *list);

/* The pieces between any of `separators`, trimmed, without the empty ones. */
struct strings strings_split(struct pool *pool, const char *text, const char *separators);

/* Every line, blank ones too, without its line end. */
struct strings strings_lines(struct pool *pool, const char *text);

/* The choice that `word` is most likely a typing mistake for, or NULL if none is close. */
const char *strings_nearest(const struct strings *choices, const char *word);

/* What to try in place of `word`: "did you mean 'x'?", or else the choices. NULL without any. */
const char *strings_suggest(struct pool *pool, const struct strings *choices, const char *word);

#endif
