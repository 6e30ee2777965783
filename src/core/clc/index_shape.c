#include "core/clc/index_shape.h"

#include "core/clc/usage.h"

/* Each index is traced back through the body, so a very long one is not read. */
enum { DEEPEST = 3, LONGEST_BODY = 20000 };

struct body {
    const struct tokens *tokens;
    const struct kernel *kernel;
    size_t start;
};

struct token_range {
    size_t from, to;
};

static const char *argument_in(const struct body *body, struct token_range range)
{
    for (size_t i = 0; range.to == range.from + 1 && i < body->kernel->argument_count; i++) {
        const struct argument *argument = &body->kernel->arguments[i];
        if (argument_is_integer(argument) && argument->type.component_count == 1 &&
            tokens_is(body->tokens, range.from, argument->name))
            return argument->name;
    }
    return NULL;
}

/* What follows the last `name SIGN` before a lone name's use; empty if there is none. */
static struct token_range last_after(const struct body *body, struct token_range name,
                                     const char *signs)
{
    for (size_t at = name.from; name.to == name.from + 1 && at-- > body->start;) {
        if (tokens_is(body->tokens, at, body->tokens->items[name.from].text) &&
            tokens_among(body->tokens, at + 1, signs))
            return (struct token_range){
                at + 2, tokens_find(body->tokens, at + 2, name.from, "; , && || ?")};
    }
    return (struct token_range){0};
}

static int axis_of(const struct body *body, struct token_range index)
{
    struct token_range call = index.to == index.from + 1 ? last_after(body, index, "=") : index;
    bool is_id = call.to == call.from + 4 && tokens_is(body->tokens, call.from, "get_global_id");
    return is_id ? usage_asked_axis(body->tokens, call.from) : NO_AXIS;
}

static struct index_extent extent_of(const struct body *body, struct token_range index)
{
    return (struct index_extent){argument_in(body, last_after(body, index, "< >=")),
                                 axis_of(body, index)};
}

static bool is_known(struct index_extent extent)
{
    return extent.argument || extent.axis >= 0;
}

/* Reads `row * width`, in either order. */
static struct index_shape read_rows(const struct body *body, struct token_range product,
                                    struct token_range column)
{
    size_t star = tokens_find(body->tokens, product.from, product.to, "*");
    struct token_range factors[] = {{product.from, star}, {star + 1, product.to}};
    for (size_t i = 0; star < product.to && i < COUNT_OF(factors); i++) {
        struct index_shape shape = {
            2,
            {{argument_in(body, factors[i]), -1}, extent_of(body, factors[!i])},
            axis_of(body, column)};
        struct index_extent along = extent_of(body, column);
        if (!shape.items[0].argument || !is_known(shape.items[1]) || !is_known(along))
            continue;
        if (along.argument && !str_equal(along.argument, shape.items[0].argument))
            shape.column_axis = -1; /* rows may be longer than what is used */
        return shape;
    }
    return (struct index_shape){0};
}

static struct index_shape read_index(const struct body *body, struct token_range index,
                                     unsigned depth)
{
    size_t plus = tokens_find(body->tokens, index.from, index.to, "+");
    if (plus < index.to) {
        struct token_range left = {index.from, plus};
        struct token_range right = {plus + 1, index.to};
        struct index_shape shape = read_rows(body, left, right);
        return shape.count ? shape : read_rows(body, right, left);
    }
    struct token_range value = last_after(body, index, "=");
    struct index_shape shape = value.to > value.from && depth < DEEPEST
                                   ? read_index(body, value, depth + 1)
                                   : (struct index_shape){0};
    struct index_extent extent = extent_of(body, index);
    return shape.count == 2 ? shape : (struct index_shape){extent.argument != NULL, {extent}, -1};
}

static bool same_shape(const struct index_shape *a, const struct index_shape *b)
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
        struct index_shape shape = {0};
        if (tokens_is(body.tokens, at + 1, "["))
            shape = read_index(
                &body, (struct token_range){at + 2, tokens_closing(body.tokens, at + 1)}, 0);
        if (!shape.count || (found.count && !same_shape(&found, &shape)))
            return (struct index_shape){0};
        found = shape;
    }
    return found;
}
