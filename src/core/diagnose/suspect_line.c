#include "core/diagnose/suspect_line.h"

#include "core/clc/usage.h"

/* How well the subscript that opens `at` fits the access; 0 if it cannot be the one. */
static unsigned likelihood(const struct tokens *tokens, size_t at, const struct plan_buffer *buffer,
                           const struct out_of_bounds *outside)
{
    struct access access = usage_access(tokens, at - 1);
    if ((outside->is_written && !access.writes) ||
        (outside->is_read && !outside->is_written && !access.reads))
        return 0;
    size_t end = tokens_closing(tokens, at);
    struct number index;
    if (tokens_value(tokens, at + 1, end, &index))
        return index.kind == NUMBER_INTEGER && index.bits < buffer->count ? 1 : 100;
    unsigned score = 2;
    for (size_t i = at + 1; i < end; i++)
        score += str_among(tokens->items[i].text, outside->nearest < 0 ? "-" : "+ * << [");
    return score;
}

unsigned suspect_line(const struct outline *outline, const struct plan *plan,
                      const struct out_of_bounds *outside)
{
    const struct plan_step *step = &plan->steps[outside->step];
    const struct function *kernel = outline_function(outline, step->kernel);
    const struct tokens *tokens = &outline->code.tokens;
    unsigned best = 0;
    unsigned line = 0;
    for (size_t i = 0; kernel && i < step->binding_count; i++) {
        const struct binding *binding = &step->bindings[i];
        if (!argument_takes_buffer(binding->kind) || binding->buffer != outside->buffer)
            continue;
        for (size_t at = kernel->body; at < kernel->body_end; at++) {
            unsigned score =
                tokens_is(tokens, at, binding->argument) && tokens_is(tokens, at + 1, "[")
                    ? likelihood(tokens, at + 1, &plan->buffers[outside->buffer], outside)
                    : 0;
            line = score > best ? tokens->items[at].line : line;
            best = MAX(best, score);
        }
    }
    return line;
}
