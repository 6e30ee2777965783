#include "engine/export/template.h"

#include "engine/export/export_text.h"

#include <string.h>

void template_add(struct template_values *values, const char *name, const char *text)
{
    if (!*text)
        return;
    strings_add(values->pool, &values->names, name);
    strings_add(values->pool, &values->texts, text);
}

static const char *look_up(const struct template_values *values, size_t from, const char *name)
{
    while (from < values->names.count && !str_equal(values->names.items[from], name))
        from++;
    return from < values->names.count ? values->texts.items[from] : "";
}

static void add_lines(struct strbuf *out, const struct template_values *values, size_t from,
                      const char *lines)
{
    struct strbuf filled = {0};
    for (char *rest = pool_text(values->pool, lines); rest;) {
        strbuf_add(&filled, strsep(&rest, "@"));
        strbuf_add(&filled, look_up(values, from, strsep(&rest, "@")));
    }
    c_lines(out, "%s", strbuf_finish(&filled, values->pool));
}

const char *template_fill(const struct template_values *values, const char *pattern)
{
    struct strings lines = strings_lines(values->pool, pattern);
    struct strbuf out = {0};
    for (size_t at = 0; at < lines.count; at++) {
        const char *line = lines.items[at];
        const char *name = str_skip_blanks(strchrnul(line, ' '));
        struct strings block = {0};
        if (str_starts(line, "@if ") || str_starts(line, "@for ")) {
            while (++at < lines.count && !str_equal(lines.items[at], "@end"))
                strings_add(values->pool, &block, lines.items[at]);
            for (size_t i = 0; i < values->names.count; i++) {
                if (!str_equal(values->names.items[i], name))
                    continue;
                add_lines(&out, values, i, strings_join(values->pool, &block, "\n"));
                if (str_starts(line, "@if "))
                    break;
            }
        } else if (str_starts(line, "@insert ")) {
            strbuf_add(&out, look_up(values, 0, name));
        } else if (!str_starts(line, "@#")) {
            add_lines(&out, values, 0, line);
        }
    }
    return strbuf_finish(&out, values->pool);
}
