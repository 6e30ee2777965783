#include "chance.h"

#include <string.h>

uint64_t chance_bits(struct chance *chance)
{
    uint64_t bits = chance->state += 0x9e3779b97f4a7c15U; /* SplitMix64 */
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

size_t chance_below(struct chance *chance, size_t limit)
{
    return limit ? (size_t)(chance_bits(chance) % limit) : 0;
}

char *chance_text(struct chance *chance, struct pool *pool, const char *const *pieces, size_t count,
                  size_t most)
{
    struct strbuf out = {0};
    for (size_t left = chance_below(chance, most + 1); left; left--)
        strbuf_add(&out, pieces[chance_below(chance, count)]);
    return strbuf_finish(&out, pool);
}

void *chance_mutate(struct chance *chance, struct pool *pool, const void *bytes, size_t *length)
{
    struct strbuf out = {0};
    strbuf_add_bytes(&out, bytes, *length);
    for (size_t edits = 1 + chance_below(chance, 4); edits && out.length; edits--) {
        size_t at = chance_below(chance, out.length);
        size_t from = chance_below(chance, *length);
        size_t span = 1 + chance_below(chance, 12);
        size_t kind = chance_below(chance, 10);
        if (kind < 3)
            out.data[at] = (char)chance_bits(chance);
        else if (kind < 5)
            out.data[at] = ((const char *)bytes)[from];
        else if (kind < 7)
            strbuf_splice(&out, at, MIN(span, out.length - at), NULL, 0);
        else if (kind < 9)
            strbuf_splice(&out, at, 0, (const char *)bytes + from, MIN(span, *length - from));
        else
            strbuf_splice(&out, at, out.length - at, NULL, 0);
    }
    *length = out.length;
    void *copy = pool_copy(pool, out.data, out.length, 1);
    strbuf_free(&out);
    return copy;
}

char *chance_mutate_text(struct chance *chance, struct pool *pool, const char *text)
{
    size_t length = strlen(text);
    const char *bytes = chance_mutate(chance, pool, text, &length);
    return pool_slice(pool, bytes, strnlen(bytes, length));
}
