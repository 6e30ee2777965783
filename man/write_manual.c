/* Prints the man page: a template, with the commands and options of the tables filled in. */
#include "base/file.h"
#include "base/str.h"
#include "base/units.h"
#include "cli/option_table.h"

#include <stdio.h>

/* Dashes and quotes must stay ASCII, so that they can be searched for and pasted. */
static void print_text(const char *text)
{
    bool in_backquotes = false;
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            printf("\\&");
        if (*at == '`') {
            in_backquotes = !in_backquotes;
            printf(in_backquotes ? "\\fB" : "\\fR");
        } else if (*at == '-') {
            printf("\\-");
        } else if (*at == '\'') {
            printf("\\(aq");
        } else if (*at == '\\') {
            printf("\\e");
        } else {
            putchar(*at);
        }
    }
}

static void print_synopsis(void)
{
    for (enum command_id id = 0; id < COMMAND_ID_COUNT; id++) {
        const struct command_info *info = &command_table[id];
        printf("%s\\fBclexplore%s%s\\fR%s", id ? ".br\n" : "", id ? " " : "", info->name,
               *info->operands ? " " : "");
        print_text(info->operands);
        printf("\n");
    }
}

static void print_commands(void)
{
    for (enum command_id id = 0; id < COMMAND_ID_COUNT; id++) {
        const struct command_info *info = &command_table[id];
        printf(".SS %s\n", id ? info->name : "The explorer");
        print_text(info->details);
        printf(".PP\n.EX\n");
        print_text(info->examples);
        printf(".EE\n");
    }
}

static void print_scope(enum option_id option)
{
    const char *before = ".br\nFor ";
    for (enum command_id id = 0; id < COMMAND_ID_COUNT; id++) {
        if (option_goes_with(option, id)) {
            printf("%s%s", before, id ? command_table[id].name : "the explorer");
            before = ", ";
        }
    }
    printf(".\n");
}

static void print_options(void)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_info *info = &option_table[id];
        printf(".TP\n");
        if (info->letter)
            print_text(label_format("`-%c`, ", info->letter).text);
        print_text(label_format("`--%s`", info->name).text);
        if (info->value)
            printf(" \\fI%s\\fR", info->value);
        printf("\n");
        print_text(info->help);
        printf("\n");
        print_scope(id);
    }
}

int main(int argc, char **argv)
{
    struct pool pool = {0};
    char *page;
    const char *failure =
        argc == 2 ? file_read_text(&pool, argv[1], MEBIBYTE, &page) : "name one as the argument";
    if (failure) {
        fprintf(stderr, "write-manual: cannot read the template: %s\n", failure);
        pool_free(&pool);
        return 1;
    }
    struct strings lines = strings_lines(&pool, page);
    for (size_t i = 0; i < lines.count; i++) {
        if (str_equal(lines.items[i], "@SYNOPSIS@"))
            print_synopsis();
        else if (str_equal(lines.items[i], "@WHAT@"))
            print_text(command_what_text);
        else if (str_equal(lines.items[i], "@COMMANDS@"))
            print_commands();
        else if (str_equal(lines.items[i], "@OPTIONS@"))
            print_options();
        else
            puts(str_replace_all(&pool, lines.items[i], "@VERSION@", PACKAGE_VERSION));
    }
    pool_free(&pool);
    return fflush(stdout) != 0 || ferror(stdout);
}
