/* The compiler's own macros depend on the device and on the build options. A small kernel spells
 * out those that a source's conditions test, so that the outline takes the compiler's branches. */
#include "worker/worker_state.h"

#include <string.h>

enum { MOST_ROUNDS = 8, ANSWER_BYTES = 32768 };

/* The macro that holds the answer to `query(word)` is query_word. */
static const char *query_macro(struct pool *pool, const char *query)
{
    return str_replace_all(pool, pool_slice(pool, query, strlen(query) - 1), "(", "_");
}

/* Adds a line NAME=(VALUE) to the answer if the compiler defines the name. */
static void add_question(struct pool *pool, struct strbuf *out, const char *name)
{
    int length = (int)str_name_length(name);
    strbuf_format(out, "#ifdef %.*s\n", length, name);
    if (name[length])
        strbuf_format(out, "#if %s\n\"%s=1\\n\"\n#endif\n", name, query_macro(pool, name));
    else if (str_starts(name, PREPROCESS_QUERY)) /* it is an error without an argument */
        strbuf_format(out, "\"%s(x)=%s_##x\\n\"\n", name, name);
    else
        strbuf_format(out, "\"%s=\" CLX_VALUE((%s)) \"\\n\"\n", name, name);
    strbuf_add(out, "#endif\n");
}

static const char *probe_source(struct pool *pool, const struct strings *names)
{
    struct strbuf out = {0};
    strbuf_add(&out, "#define CLX_TEXT(x) #x\n#define CLX_VALUE(x) CLX_TEXT(x)\n"
                     "__constant char clx_text[] = \"\\n\"\n");
    for (size_t i = 0; i < names->count; i++)
        add_question(pool, &out, names->items[i]);
    strbuf_format(&out,
                  ";\n__kernel void clx_macros(__global char *clx_out) {\n"
                  "for (uint i = 0; i < sizeof(clx_text) && i < %du; i++)\n"
                  "clx_out[i] = clx_text[i];\n}\n",
                  ANSWER_BYTES);
    return strbuf_finish(&out, pool);
}

/* Only integers count in a condition. Any other macro stands for itself, so that the outline has
 * M_PI or sqrt as it was written, and not as one driver spells it. */
static void add_answer(struct pool *pool, struct strbuf *out, const char *line)
{
    int length = (int)str_name_length(line);
    struct tokens tokens = {0};
    struct number value;
    tokens_read(pool, &tokens, line, line + strlen(line), 1);
    if (str_starts(line, PREPROCESS_QUERY))
        strbuf_format(out, " %s", line);
    else if (tokens_value(&tokens, 2, tokens.count, &value) && value.kind != NUMBER_REAL)
        strbuf_format(out, " %.*s=%s", length, line, number_text(value, false).text);
    else
        strbuf_format(out, " %.*s=%.*s", length, line, length, line);
}

/* False if the probe does not build, as with a bad option. The real build then tells why. */
static bool ask(struct worker_state *worker, const struct strings *names)
{
    struct known_macros *known = &worker->macros;
    struct pool scratch = {0};
    uint64_t *answer = pool_alloc(&scratch, ANSWER_BYTES + 1, 1);
    cl_kernel helper = worker_state_build_helper(worker, probe_source(&scratch, names),
                                                 known->options, "clx_macros");
    bool answered =
        helper && worker_state_run_helper(worker, helper, answer, ANSWER_BYTES / sizeof *answer);
    if (answered) {
        struct strbuf text = {0};
        strbuf_add(&text, known->text);
        for (size_t i = 0; i < names->count; i++) {
            const char *name = pool_text(&known->pool, names->items[i]);
            name_map_set(&known->pool, &known->asked, name, name);
            if (!strchr(name, '('))
                strbuf_format(&text, " !%s", name);
            else
                name_map_set(&known->pool, &known->asked, query_macro(&known->pool, name), name);
        }
        struct strings lines = strings_split(&scratch, (const char *)answer, "\n");
        for (size_t i = 0; i < lines.count; i++)
            add_answer(&scratch, &text, lines.items[i]);
        known->text = strbuf_finish(&text, &known->pool);
    }
    if (helper)
        clReleaseKernel(helper);
    pool_free(&scratch);
    return answered;
}

void macros_forget(struct worker_state *worker)
{
    pool_free(&worker->macros.pool);
    worker->macros = (struct known_macros){0};
}

struct outline macros_outline(struct worker_state *worker, const struct build_request *request)
{
    struct known_macros *known = &worker->macros;
    if (!known->options || !str_equal(known->options, request->options)) {
        macros_forget(worker);
        known->options = pool_text(&known->pool, request->options);
        known->text = device_macros(worker->device);
    }
    /* An answer can define a macro that brings a new name into a condition. */
    for (int round = 0;; round++) {
        struct outline outline = outline_scan(request->text, known->text);
        struct strings names = {0};
        for (size_t i = 0; i < outline.code.tested.count; i++) {
            if (!name_map_get(&known->asked, outline.code.tested.items[i]))
                strings_add(&outline.pool, &names, outline.code.tested.items[i]);
        }
        if (request->skips_macros || !names.count || round == MOST_ROUNDS || !ask(worker, &names)) {
            worker->program.macros = pool_text(&worker->program.pool, known->text);
            return outline;
        }
        outline_free(&outline);
    }
}
