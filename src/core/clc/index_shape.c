#include "core/clc/index_shape.h"

enum { DEEPEST = 3, LONGEST_BODY = 20000 };

struct body {
    const struct tokens *tokens;
    const struct kernel *kernel;
    size_t start;
};

struct stretch {
    size_t from, to;
};

static const char *argument_in(const struct body *body, struct stretch stretch)
{
    for (size_t i = 0; stretch.to == stretch.from + 1 && i < body->kernel->argument_count; i++) {
        const struct argument *argument = &body->kernel->arguments[i];
        if (argument->kind == ARGUMENT_VALUE && argument->type.component_count == 1 &&
            !scalars[argument->type.components[0].scalar].is_real &&
            tokens_is(body->tokens, stretch.from, argument->name))
            return argument->name;
    }
    return NULL;
}

/* What follows the last `name SIGN` before a lone name's use; empty if there is none. */
static struct stretch last_after(const struct body *body, struct stretch name, const char *signs)
{
    for (size_t at = name.from; name.to == name.from + 1 && at-- > body->start;) {
        if (tokens_is(body->tokens, at, body->tokens->items[name.from].text) &&
            str_among(body->tokens->items[at + 1].text, signs))
            return (struct stretch){at + 2,
                                    tokens_find(body->tokens, at + 2, name.from, "; , && || ?")};
    }
    return (struct stretch){0};
}

static int axis_of(const struct body *body, struct stretch index)
{
    struct stretch call = index.to == index.from + 1 ? last_after(body, index, "=") : index;
    struct number axis;
    bool is_id = call.to == call.from + 4 && tokens_is(body->tokens, call.from, "get_global_id") &&
                 tokens_value(body->tokens, call.from + 2, call.from + 3, &axis);
    return is_id && axis.bits < 3 ? (int)axis.bits : -1;
}

static struct index_extent side_of(const struct body *body, struct stretch index)
{
    return (struct index_extent){argument_in(body, last_after(body, index, "< >=")),
                                 axis_of(body, index)};
}

static bool is_known(struct index_extent side)
{
    return side.argument || side.axis >= 0;
}

/* Reads `row * width`, in either order. */
static struct index_shape read_rows(const struct body *body, struct stretch product,
                                    struct stretch column)
{
    size_t star = tokens_find(body->tokens, product.from, product.to, "*");
    struct stretch factors[] = {{product.from, star}, {star + 1, product.to}};
    for (size_t i = 0; star < product.to && i < COUNT_OF(factors); i++) {
        struct index_shape sides = {
            2,
            {{argument_in(body, factors[i]), -1}, side_of(body, factors[!i])},
            axis_of(body, column)};
        struct index_extent along = side_of(body, column);
        if (!sides.items[0].argument || !is_known(sides.items[1]) || !is_known(along))
            continue;
        if (along.argument &&
            !str_equal(along.argument,
                       sides.items[0].argument)) /* rows may be longer than what is used */
            sides.column_axis = -1;
        return sides;
    }
    return (struct index_shape){0};
}

static struct index_shape read_index(const struct body *body, struct stretch index, unsigned depth)
{
    size_t plus = tokens_find(body->tokens, index.from, index.to, "+");
    if (plus < index.to) {
        struct stretch left = {index.from, plus};
        struct stretch right = {plus + 1, index.to};
        struct index_shape sides = read_rows(body, left, right);
        return sides.count ? sides : read_rows(body, right, left);
    }
    struct stretch value = last_after(body, index, "=");
    struct index_shape sides = value.to > value.from && depth < DEEPEST
                                   ? read_index(body, value, depth + 1)
                                   : (struct index_shape){0};
    struct index_extent side = side_of(body, index);
    return sides.count == 2 ? sides : (struct index_shape){side.argument != NULL, {side}, -1};
}

static bool same_sides(const struct index_shape *a, const struct index_shape *b)
{
    bool same = a->count == b->count;
    for (unsigned i = 0; same && i < a->count; i++)
        same = str_equal(a->items[i].argument, b->items[i].argument) &&
               (a->items[i].argument || a->items[i].axis == b->items[i].axis);
    return same;
}

struct index_shape index_shape_of(const struct outline *outline, const struct kernel *kernel,
                                  const char *buffer)
{
    const struct function *function = outline_function(outline, kernel->name);
    struct index_shape found = {0};
    if (!function || function->body_end - function->body > LONGEST_BODY)
        return found;
    struct body body = {&outline->code.tokens, kernel, function->body};
    for (size_t at = function->body; at < function->body_end; at++) {
        if (!tokens_is(body.tokens, at, buffer))
            continue;
        struct index_shape sides = {0};
        if (tokens_is(body.tokens, at + 1, "["))
            sides =
                read_index(&body, (struct stretch){at + 2, tokens_closing(body.tokens, at + 1)}, 0);
        if (!sides.count || (found.count && !same_sides(&found, &sides)))
            return (struct index_shape){0};
        found = sides;
    }
    return found;
}
