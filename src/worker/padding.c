/* With -cl-kernel-arg-info, NVIDIA's compiler fails on a whole source if one kernel in it has no
 * arguments. There such a kernel gets one, which the rest of the program never sees. */
#include "worker/worker_state.h"

#include <string.h>

#define PADDING "clx_padding"

static const char *skip_space(const char *text)
{
    enum lexeme kind;
    for (size_t length; (length = lexer_next(text, &kind)) && kind <= LEXEME_COMMENT;)
        text += length;
    return text;
}

/* Past the `(` and any `void` of an empty parameter list; NULL for anything else. */
static const char *empty_list_end(const char *text)
{
    text = skip_space(text);
    if (*text != '(')
        return NULL;
    const char *inside = skip_space(text + 1);
    const char *end = str_starts(inside, "void") ? inside + strlen("void") : inside;
    return *skip_space(end) == ')' ? end : NULL;
}

const char *padding_add(struct pool *pool, const struct device *device, const char *text,
                        const struct outline *outline)
{
    if (!str_contains_nocase(device->platform->name, "NVIDIA"))
        return pool_text(pool, text);
    struct strbuf out = {0};
    bool follows_void = false; /* so it is no call */
    enum lexeme kind;
    for (size_t length; (length = lexer_next(text, &kind)); text += length) {
        const struct function *function =
            kind == LEXEME_NAME && follows_void
                ? outline_function(outline, label_format("%.*s", (int)length, text).text)
                : NULL;
        const char *end = function && function->is_kernel ? empty_list_end(text + length) : NULL;
        follows_void = kind <= LEXEME_COMMENT
                           ? follows_void
                           : length == strlen("void") && str_starts(text, "void");
        length = end ? (size_t)(end - text) : length;
        strbuf_add_bytes(&out, text, length - (end && end[-1] == 'd' ? strlen("void") : 0));
        strbuf_add(&out, end ? " int " PADDING : "");
    }
    return strbuf_finish(&out, pool);
}

void padding_hide(struct kernel *kernel)
{
    if (kernel->argument_count == 1 && str_equal(kernel->arguments[0].name, PADDING))
        kernel->argument_count = 0;
}

void padding_set(cl_kernel handle)
{
    cl_uint count = 0;
    if (clGetKernelInfo(handle, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL) == CL_SUCCESS &&
        count)
        clSetKernelArg(handle, 0, sizeof(cl_int), &(cl_int){0});
}
