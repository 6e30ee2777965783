#include "core/compile/recursion.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_CHAIN = 200 };
enum visit { VISIT_NONE, VISIT_OPEN, VISIT_DONE };

/* The call that closes a circle, or NULL. */
static const struct token *find_circle(const struct outline *outline,
                                       const struct function *function, enum visit *visits,
                                       unsigned depth)
{
    const struct tokens *tokens = &outline->code.tokens;
    const struct token *found = NULL;
    visits[function - outline->functions] = VISIT_OPEN;
    for (size_t at = function->body; !found && at < function->body_end; at++) {
        const struct function *called =
            tokens_is_call(tokens, at) ? outline_function(outline, tokens->items[at].text) : NULL;
        enum visit visit = called ? visits[called - outline->functions] : VISIT_DONE;
        if (visit == VISIT_OPEN)
            found = &tokens->items[at];
        else if (visit == VISIT_NONE && depth < DEEPEST_CHAIN)
            found = find_circle(outline, called, visits, depth + 1);
    }
    visits[function - outline->functions] = VISIT_DONE;
    return found;
}

void recursion_report(const struct source *source, const struct outline *outline,
                      struct findings *findings)
{
    if (strstr(source->text, "overloadable")) /* then one name stands for several functions */
        return;
    enum visit *visits = xcalloc(outline->function_count + 1, sizeof *visits);
    const struct token *call = NULL;
    for (size_t i = 0; !call && i < outline->function_count; i++) {
        if (outline->functions[i].is_kernel && visits[i] == VISIT_NONE)
            call = find_circle(outline, &outline->functions[i], visits, 0);
    }
    free(visits);
    if (!call)
        return;
    findings_add(findings, "build-recursion", SEVERITY_WARNING, source_place(source, call->line, 0),
                 "this call of '%s' is recursive, which OpenCL C does not allow", call->text);
    findings_fix(findings, "write it as a loop; a compiler or a kernel may crash on recursion");
}
