#include "core/tuning/axis.h"

#include "base/strbuf.h"

#include <string.h>

#define RANGE_FIX "write 1..8, or 16..64:16 for steps of 16, or 1..256:x2 for powers of two"

struct range {
    int64_t from, to, step;
    bool multiplies;
};

/* As in 1..8, but not in ../data.npy. */
static bool is_range(const char *key, const char *text)
{
    const char *dots = strstr(text, "..");
    const char *dot = strrchr(key, '.');
    return dots && dots > text &&
           !(dot && str_among(dot + 1, "text file reference source include options"));
}

static bool read_whole(struct pool *pool, const char *from, const char *to, int64_t *out)
{
    struct number value;
    if (!number_parse(str_trim(pool, from, (size_t)(to - from)), &value) ||
        !number_make_whole(&value) || value.kind != NUMBER_INTEGER)
        return false;
    *out = value.integer;
    return true;
}

/* Returns what is wrong with it, or NULL. */
static const char *read_range(struct pool *pool, const char *text, struct range *range)
{
    const char *dots = strstr(text, "..");
    const char *colon = strchrnul(dots, ':');
    const char *step = *colon ? str_skip_blanks(colon + 1) : "1";
    range->multiplies = *step == 'x' || *step == '*';
    step += range->multiplies;
    if (dots[2] == '.' || !read_whole(pool, text, dots, &range->from) ||
        !read_whole(pool, dots + 2, colon, &range->to) ||
        !read_whole(pool, step, step + strlen(step), &range->step))
        return "it takes only whole numbers";
    if (range->from > range->to)
        return "it ends before it starts";
    if (range->multiplies && (range->from < 1 || range->step < 2))
        return "to multiply, it must start at 1 or more, with a factor of 2 or more";
    return range->step < 1 ? "its step must be 1 or more" : NULL;
}

static void add_range(struct pool *pool, struct strings *values, struct range range)
{
    for (int64_t value = range.from; value <= range.to && values->count <= AXIS_MOST_VALUES;) {
        struct label text = number_text(number_integer(value), false);
        if (!strings_has(values, text.text))
            strings_add(pool, values, pool_text(pool, text.text));
        if (range.multiplies ? __builtin_mul_overflow(value, range.step, &value)
                             : __builtin_add_overflow(value, range.step, &value))
            return;
    }
}

static bool read_axis(struct pool *pool, const struct clause *clause, struct axis *axis,
                      struct findings *findings)
{
    const char *sign = strchrnul(clause->text, '=');
    struct strings pieces = expr_split(pool, *sign ? sign + 1 : "");
    axis->key = str_trim(pool, clause->text, (size_t)(sign - clause->text));
    if (!*axis->key || strings_has(&pieces, "")) {
        findings_input_error(findings, "input-bad-sweep", clause->place,
                             "'%s' is not of the form KEY=V1,V2", clause->text);
        findings_fix(findings, "write n=256,1024 or TILE=4..64:x2 or local=8x8,16x16");
        return false;
    }
    for (size_t i = 0; i < pieces.count && i <= AXIS_MOST_VALUES; i++) {
        struct range range;
        if (!is_range(axis->key, pieces.items[i])) {
            strings_add_once(pool, &axis->values, pieces.items[i]);
            continue;
        }
        const char *mistake = read_range(pool, pieces.items[i], &range);
        if (mistake) {
            findings_input_error(findings, "input-bad-sweep-range", clause->place,
                                 "%s: '%s' is not a range: %s", axis->key, pieces.items[i],
                                 mistake);
            findings_fix(findings, RANGE_FIX);
            return false;
        }
        add_range(pool, &axis->values, range);
    }
    if (MAX(axis->values.count, pieces.count) <= AXIS_MOST_VALUES)
        return true;
    findings_input_error(findings, "input-sweep-too-many-variants", clause->place,
                         "'%s' has more than %d values, which is the limit for one key", axis->key,
                         AXIS_MOST_VALUES);
    findings_fix(findings, RANGE_FIX);
    return false;
}

bool axes_read(struct pool *pool, const struct clauses *keys, struct axes *out,
               struct findings *findings)
{
    *out = (struct axes){0};
    if (keys->count > MOST_AXES)
        return findings_input_error(findings, "input-sweep-too-many-keys",
                                    keys->items[MOST_AXES].place,
                                    "a sweep goes over at most %d keys", MOST_AXES);
    for (size_t i = 0; i < keys->count; i++) {
        struct axis axis = {0};
        if (!read_axis(pool, &keys->items[i], &axis, findings))
            return false;
        for (size_t a = 0; a < out->count; a++) {
            if (str_equal(out->items[a].key, axis.key))
                return findings_input_error(
                    findings, "input-sweep-repeated-key", keys->items[i].place,
                    "'%s' is swept twice; give all its values at once", axis.key);
        }
        *POOL_APPEND(pool, out->items, out->count) = axis;
    }
    return true;
}

static void add_local_sizes(struct pool *pool, struct strings *values, const struct shape *global,
                            const size_t limits[3], struct shape local, unsigned done, size_t room)
{
    if (done == global->rank) {
        strings_add(pool, values, str_replace_all(pool, shape_text(&local).text, "×", "x"));
        return;
    }
    unsigned outermost = global->rank - 1 - done;
    for (size_t size = 1; size <= MIN(room, limits[outermost]) && values->count < AXIS_MOST_VALUES;
         size++) {
        local.extent[outermost] = size;
        if (global->extent[outermost] % size == 0)
            add_local_sizes(pool, values, global, limits, local, done + 1, room / size);
    }
}

struct axis axis_of_local_sizes(struct pool *pool, const struct shape *global,
                                const size_t limits[3], size_t room)
{
    struct axis axis = {.key = "local"};
    strings_add(pool, &axis.values, "auto");
    add_local_sizes(pool, &axis.values, global, limits, (struct shape){global->rank, {1, 1, 1}}, 0,
                    room);
    return axis;
}

const char *point_name(struct pool *pool, const struct axes *axes, const coordinate *point)
{
    struct strbuf name = {0};
    for (size_t a = 0; a < axes->count; a++)
        strbuf_format(&name, "%s%s=%s", a ? " " : "", axes->items[a].key,
                      axes->items[a].values.items[point[a]]);
    return strbuf_finish(&name, pool);
}
