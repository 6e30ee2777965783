/* Prints the man page: a template, with the commands and options of the tables filled in. */
#include "base/file.h"
#include "base/strbuf.h"
#include "base/units.h"
#include "cli/option_table.h"

#include <stdio.h>

/* Dashes and quotes must stay ASCII, so that they can be searched for and pasted. */
static void add_text(struct strbuf *out, const char *text)
{
    bool in_backquotes = false;
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            strbuf_add(out, "\\&");
        if (*at == '`') {
            in_backquotes = !in_backquotes;
            strbuf_add(out, in_backquotes ? "\\fB" : "\\fR");
        } else if (*at == '-') {
            strbuf_add(out, "\\-");
        } else if (*at == '\'') {
            strbuf_add(out, "\\(aq");
        } else if (*at == '\\') {
            strbuf_add(out, "\\e");
        } else {
            strbuf_add_char(out, *at);
        }
    }
}

static void add_synopsis(struct strbuf *out)
{
    for (enum command_id id = 0; id < COMMAND_ID_COUNT; id++) {
        const struct command_info *info = &command_table[id];
        strbuf_format(out, "%s\\fBclexplore%s%s\\fR%s", id ? ".br\n" : "", id ? " " : "",
                      info->name, *info->operands ? " " : "");
        add_text(out, info->operands);
        strbuf_add(out, "\n");
    }
}

static void add_what(struct strbuf *out)
{
    add_text(out, command_what_text);
}

static void add_commands(struct strbuf *out)
{
    for (enum command_id id = 0; id < COMMAND_ID_COUNT; id++) {
        const struct command_info *info = &command_table[id];
        strbuf_format(out, ".SS %s\n", id ? info->name : "The explorer");
        add_text(out, info->details);
        strbuf_add(out, ".PP\n.EX\n");
        add_text(out, info->examples);
        strbuf_add(out, ".EE\n");
    }
}

static void add_scope(struct strbuf *out, enum option_id option)
{
    const char *before = ".br\nFor ";
    for (enum command_id id = 0; id < COMMAND_ID_COUNT; id++) {
        if (option_goes_with(option, id)) {
            strbuf_format(out, "%s%s", before, id ? command_table[id].name : "the explorer");
            before = ", ";
        }
    }
    strbuf_add(out, ".\n");
}

static void add_options(struct strbuf *out)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_info *info = &option_table[id];
        strbuf_add(out, ".TP\n");
        if (info->letter)
            add_text(out, label_format("`-%c`, ", info->letter).text);
        add_text(out, label_format("`--%s`", info->name).text);
        if (info->value)
            strbuf_format(out, " \\fI%s\\fR", info->value);
        strbuf_add(out, "\n");
        add_text(out, info->help);
        strbuf_add(out, "\n");
        add_scope(out, id);
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *mark;
        void (*add)(struct strbuf *);
    } parts[] = {{"@SYNOPSIS@\n", add_synopsis},
                 {"@WHAT@\n", add_what},
                 {"@COMMANDS@\n", add_commands},
                 {"@OPTIONS@\n", add_options}};
    struct pool pool = {0};
    char *page;
    const char *failure =
        argc == 2 ? file_read_text(&pool, argv[1], MEBIBYTE, &page) : "name one as the argument";
    if (failure) {
        fprintf(stderr, "write-manual: cannot read the template: %s\n", failure);
        pool_free(&pool);
        return 1;
    }
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct strbuf part = {0};
        parts[i].add(&part);
        page = str_replace_all(&pool, page, parts[i].mark, strbuf_finish(&part, &pool));
    }
    fputs(str_replace_all(&pool, page, "@VERSION@", PACKAGE_VERSION), stdout);
    pool_free(&pool);
    return fflush(stdout) != 0 || ferror(stdout);
}
