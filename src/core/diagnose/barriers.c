#include "core/diagnose/barriers.h"

/* The word that governs the statement or block that starts `at`: "if", "else", "for", … */
static const char *governing_word(const struct tokens *code, size_t at)
{
    size_t word = at - 1;
    if (tokens_is(code, word, ")")) {
        do
            word--;
        while (word < at && word + code->items[word].span != at - 1);
        word--;
    }
    return tokens_among(code, word, "if else switch for while do") ? tokens_text(code, word) : NULL;
}

static bool is_barrier(const struct tokens *code, size_t at)
{
    return tokens_is_call(code, at) && tokens_among(code, at, "barrier work_group_barrier");
}

static struct barrier read_barrier(const struct tokens *code, size_t at)
{
    struct barrier barrier = {code->items[at].line};
    for (size_t i = at + 2; i < tokens_closing(code, at + 1); i++) {
        if (tokens_is(code, i, "CLK_LOCAL_MEM_FENCE"))
            barrier.fences |= FENCE_LOCAL;
        else if (tokens_is(code, i, "CLK_GLOBAL_MEM_FENCE"))
            barrier.fences |= FENCE_GLOBAL;
        else if (tokens_is(code, i, ","))
            break;
        else if (!tokens_among(code, i, "( ) | 0 CLK_IMAGE_MEM_FENCE"))
            barrier.fences = FENCE_LOCAL | FENCE_GLOBAL;
    }
    for (size_t next = at + 1; next; next = code->items[next - 1].outer) {
        const char *word = governing_word(code, next - 1);
        barrier.depth += word != NULL;
        barrier.is_in_branch |= word && str_among(word, "if else switch");
        barrier.is_in_loop |= word && str_among(word, "for while do");
    }
    return barrier;
}

static unsigned closing_line(const struct tokens *code, size_t opening)
{
    return code->items[MIN(tokens_closing(code, opening), code->count - 1)].line;
}

struct barriers barriers_around(struct pool *pool, const struct outline *outline, unsigned line,
                                unsigned other_line)
{
    const struct tokens *code = &outline->code.tokens;
    unsigned from = MIN(line, other_line), to = MAX(line, other_line);
    struct barriers found = {0};
    for (size_t f = 0; f < outline->function_count && !found.is_one_function; f++) {
        const struct function *function = &outline->functions[f];
        found.is_one_function = function->body && function->line <= from &&
                                to <= closing_line(code, function->body - 1);
        bool has_return = false;
        for (size_t at = function->body; found.is_one_function && at < function->body_end; at++) {
            has_return |= tokens_is(code, at, "return");
            if (is_barrier(code, at)) {
                struct barrier *barrier = POOL_APPEND(pool, found.items, found.count);
                *barrier = read_barrier(code, at);
                barrier->follows_return = has_return;
            }
            const char *word = tokens_is(code, at, "{") ? governing_word(code, at) : NULL;
            if (!found.loop_to && word && str_among(word, "for while do") &&
                code->items[at].line <= from && to <= closing_line(code, at)) {
                found.loop_from = code->items[at].line;
                found.loop_to = closing_line(code, at);
            }
        }
    }
    return found;
}

const struct barrier *barriers_find(const struct barriers *barriers, unsigned from, unsigned to,
                                    unsigned fence)
{
    for (size_t i = 0; i < barriers->count; i++) {
        const struct barrier *barrier = &barriers->items[i];
        if (barrier->line >= from && barrier->line <= to && (barrier->fences & fence) == fence)
            return barrier;
    }
    return NULL;
}

unsigned barriers_find_ambiguous(const struct outline *outline)
{
    const struct tokens *code = &outline->code.tokens;
    struct pool scratch = {0};
    bool *has_barrier = pool_alloc(&scratch, outline->function_count, sizeof *has_barrier);
    unsigned line = 0;
    for (size_t f = 0; f < outline->function_count; f++) {
        for (size_t at = outline->functions[f].body; !line && at < outline->functions[f].body_end;
             at++) {
            const struct function *called =
                tokens_is_call(code, at) ? outline_function(outline, tokens_text(code, at)) : NULL;
            if (!is_barrier(code, at) && !(called && has_barrier[called - outline->functions]))
                continue;
            has_barrier[f] = true;
            struct barrier barrier = read_barrier(code, at);
            if (barrier.is_in_branch && (called || barrier.is_in_loop))
                line = barrier.line;
        }
    }
    pool_free(&scratch);
    return line;
}
