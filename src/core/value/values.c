#include "core/value/values.h"

#include <string.h>

const char *values_store(struct pool *pool, const struct type *type, void *into, size_t position,
                         struct number value)
{
    size_t component = position % type->component_count;
    enum scalar scalar = type->components[component].scalar;
    if (!scalar_holds(scalar, value))
        return pool_format(pool, "%s does not fit the type %s, which holds %s",
                           number_text(value, false).text, scalars[scalar].name,
                           scalar_range_text(scalar).text);
    if (into)
        type_store(type, into, position / type->component_count, component, value);
    return NULL;
}

const char *values_check_count(struct pool *pool, const struct type *type, size_t values)
{
    if (values == 0)
        return "it holds no numbers";
    if (values % type->component_count == 0)
        return NULL;
    return pool_format(pool, "%zu %s not make complete elements: each %s takes %zu", values,
                       values == 1 ? "number does" : "numbers do", type->name,
                       type->component_count);
}

/* Whether the list goes on as 1,000 does, which is hardly meant as the two values 1 and 0. */
static bool has_thousands(const char *word, size_t length)
{
    const char *rest = word + length;
    return *word != '0' && str_starts(rest, ",0") && strspn(rest + 1, "0123456789") > 1;
}

const char *values_read(struct pool *pool, const char *text, const struct type *type, void *into,
                        size_t *count)
{
    static const char padding[] = " \t\n()[]{}";
    size_t position = 0;
    for (text += strspn(text, padding); *text; position++) {
        size_t length = strcspn(text, ", \t\n()[]{}");
        struct label word = label_format("%.*s", (int)MIN(length, sizeof word.text), text);
        struct number value;
        if (length == 0)
            return pool_format(pool, "value %zu is missing between two commas", position + 1);
        if (length >= sizeof word.text || !number_parse(word.text, &value))
            return pool_format(pool, "value %zu, '%s', is not a number", position + 1, word.text);
        if (has_thousands(text, length))
            return pool_format(pool,
                               "value %zu: a comma starts the next value; write decimals with "
                               "a point, and thousands without commas",
                               position + 1);
        const char *failure = values_store(pool, type, into, position, value);
        if (failure)
            return pool_format(pool, "value %zu: %s", position + 1, failure);
        text += length + strspn(text + length, padding);
        if (*text == ',')
            text += 1 + strspn(text + 1, padding);
    }
    *count = position / type->component_count;
    return values_check_count(pool, type, position);
}
