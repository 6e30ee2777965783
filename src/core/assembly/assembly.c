#include "core/assembly/assembly.h"

#include "base/path.h"
#include "base/strbuf.h"
#include "base/units.h"
#include "core/clc/name_map.h"

#include <stdlib.h>
#include <string.h>

enum { DEEPEST_INLINING = 64 };

struct reader {
    struct pool *pool, scratch;
    const struct source *source;
    struct strings *source_lines; /* of each file */
    struct strings input;
    struct assembly out;
    struct place quoted; /* the last */
};

static const struct {
    const char *name, *title, *comment;
} kinds[CODE_KIND_COUNT] = {{"ptx", "PTX", "//"},
                            {"llvm", "LLVM IR", ";"},
                            {"spirv", "SPIR-V", ";"},
                            {"native", "native code", "#"}};

const char *code_kind_name(enum code_kind kind)
{
    return kinds[kind].name;
}

const char *code_kind_title(enum code_kind kind)
{
    return kinds[kind].title;
}

/* The names that compilers give the text that they get. Other files are their own headers. */
static bool is_our_text(const char *path)
{
    const char *name = path_name(path);
    return *name == '<' || str_starts(name, "tempfile") || str_starts(name, "input.cl");
}

static unsigned number_after(const char *text, const char *mark)
{
    const char *at = strstr(text, mark);
    return at ? (unsigned)strtoul(at + strlen(mark), NULL, 10) : 0;
}

static void append(struct reader *reader, struct assembly_line line)
{
    *POOL_APPEND(reader->pool, reader->out.lines, reader->out.count) = line;
}

/* `compiled_line` is a line of the text that the compiler got, or 0. */
static void add_line(struct reader *reader, const char *text, unsigned compiled_line)
{
    const struct assembly *out = &reader->out;
    if (!*str_skip_blanks(text) && (!out->count || !*out->lines[out->count - 1].text))
        return;
    struct place place = compiled_line ? source_place(reader->source, compiled_line, 0) : NOWHERE;
    const struct source_file *file = place.line ? source_find(reader->source, place.file) : NULL;
    const struct strings *lines = file ? &reader->source_lines[file - reader->source->files] : NULL;
    if (!lines || place.line > lines->count)
        place = NOWHERE;
    else if (place.line != reader->quoted.line || place.file != reader->quoted.file)
        append(reader, (struct assembly_line){
                           pool_format(reader->pool, "%s %s:%u  %s", kinds[out->kind].comment,
                                       path_name(place.file), place.line,
                                       str_skip_blanks(lines->items[place.line - 1])),
                           place.file, place.line, true});
    if (place.line || !*text)
        reader->quoted = place;
    reader->out.has_places |= place.line != 0;
    append(reader, (struct assembly_line){str_replace_all(reader->pool, text, "\t", "  "),
                                          place.file, place.line});
}

/* ".loc 1 15 3", or with ", function_name f, inlined_at 1 10 5" */
static unsigned ptx_line(const char *location, unsigned long our_file)
{
    const char *caller = strstr(location, "inlined_at");
    char *rest;
    if (strtoul(location, &rest, 10) == our_file)
        return (unsigned)strtoul(rest, NULL, 10);
    return caller ? ptx_line(caller + strlen("inlined_at"), our_file) : 0;
}

static void read_ptx(struct reader *reader)
{
    unsigned long our_file = 1;
    for (size_t i = 0; i < reader->input.count; i++) {
        const char *text = str_skip_blanks(reader->input.items[i]), *name = strchr(text, '"');
        if (str_starts(text, ".file") && name && is_our_text(name + 1))
            our_file = number_after(text, ".file");
    }
    unsigned line = 0;
    bool is_in_debug_section = false;
    for (size_t i = 0; i < reader->input.count; i++) {
        const char *whole = reader->input.items[i], *text = str_skip_blanks(whole);
        if (is_in_debug_section || (str_starts(text, ".section") && strstr(text, ".debug")))
            is_in_debug_section = !strchr(text, '}');
        else if (str_starts(text, ".loc") && char_is_blank(text[strlen(".loc")]))
            line = ptx_line(text + strlen(".loc"), our_file);
        else if (*whole == '}')
            add_line(reader, whole, line = 0);
        else if (!str_starts(text, ".file") && (*text || !line))
            add_line(reader, whole, line);
    }
}

/* The metadata that `field`, such as "scope: ", of a node refers to; or NULL. */
static const char *llvm_node(const struct name_map *nodes, const char *node, const char *field)
{
    const char *at = node ? strstr(node, field) : NULL;
    if (!at)
        return NULL;
    at += strlen(field);
    return name_map_get(nodes, label_format("%.*s", (int)strspn(at, "!0123456789"), at).text);
}

static unsigned llvm_line(const struct name_map *nodes, const char *instruction)
{
    const char *location = llvm_node(nodes, instruction, "!dbg ");
    for (int depth = 0; location && depth < DEEPEST_INLINING; depth++) {
        const char *file = llvm_node(nodes, llvm_node(nodes, location, "scope: "), "file: ");
        const char *name = file ? strchr(file, '"') : NULL;
        struct pool scratch = {0};
        bool is_ours = name && is_our_text(pool_slice(&scratch, name + 1, strcspn(name + 1, "\"")));
        pool_free(&scratch);
        if (is_ours)
            return number_after(location, "line: ");
        location = llvm_node(nodes, location, "inlinedAt: ");
    }
    return 0;
}

static void read_llvm(struct reader *reader)
{
    struct pool *scratch = &reader->scratch;
    struct name_map nodes = {0};
    for (size_t i = 0; i < reader->input.count; i++) {
        const char *text = reader->input.items[i];
        if (*text == '!')
            name_map_set(scratch, &nodes, pool_slice(scratch, text, strcspn(text, " ")), text);
    }
    for (size_t i = 0; i < reader->input.count; i++) {
        const char *text = reader->input.items[i];
        if (*text == '!' || strstr(text, "@llvm.dbg.") ||
            str_starts(str_skip_blanks(text), "#dbg_") || str_starts(text, "attributes #") ||
            str_starts(text, "; Function Attrs") || str_starts(text, "; ModuleID") ||
            str_starts(text, "source_filename"))
            continue;
        bool is_definition = str_starts(text, "define "), is_instruction = *text == ' ';
        const char *metadata = is_definition    ? strstr(text, " !")
                               : is_instruction ? strstr(text, ", !")
                                                : NULL;
        add_line(reader,
                 metadata ? pool_format(scratch, "%.*s%s", (int)(metadata - text), text,
                                        is_definition ? " {" : "")
                          : text,
                 is_instruction ? llvm_line(&nodes, text) : 0);
    }
}

/* PoCL copies a work-group's code into two launchers. Only the original has source lines. */
static bool is_copy(struct reader *reader, const char *label)
{
    const char *suffix = strstr(label, "_workgroup>");
    const char *original =
        suffix ? pool_format(&reader->scratch, "%.*s>:", (int)(suffix - label), label) : NULL;
    bool has_original = false;
    for (size_t i = 0; original && i < reader->input.count; i++)
        has_original |= str_ends(reader->input.items[i], original);
    return str_starts(label, "<_pocl_kernel_") &&
           (has_original || str_ends(label, "_workgroup_fast>:"));
}

static void read_native(struct reader *reader)
{
    unsigned line = 0;
    bool shows = false;
    for (size_t i = 0; i < reader->input.count; i++) {
        const char *text = reader->input.items[i];
        const char *symbol = strchr(text, '<'), *colon = strrchr(text, ':');
        if (*text == ' ') {
            if (shows)
                add_line(reader, str_skip_blanks(text), line);
        } else if (symbol && str_ends(text, ">:")) {
            shows = !is_copy(reader, symbol);
            add_line(reader, "", line = 0);
            if (shows)
                add_line(reader, symbol, 0);
        } else if (colon && char_is_digit(colon[1])) {
            line = is_our_text(text) ? number_after(colon, ":") : 0;
        }
    }
}

static void read_spirv(struct reader *reader)
{
    for (size_t i = 0; i < reader->input.count; i++)
        add_line(reader, reader->input.items[i], 0);
}

struct assembly assembly_read(struct pool *pool, enum code_kind kind, const char *text,
                              const struct source *source)
{
    static void (*const readers[CODE_KIND_COUNT])(struct reader *) = {read_ptx, read_llvm,
                                                                      read_spirv, read_native};
    struct reader reader = {pool, .source = source, .out = {kind, kinds[kind].title}};
    reader.input = strings_lines(&reader.scratch, text);
    reader.source_lines = pool_alloc(&reader.scratch, source->file_count, sizeof(struct strings));
    for (size_t i = 0; i < source->file_count; i++)
        reader.source_lines[i] = strings_lines(&reader.scratch, source->files[i].text);
    readers[kind](&reader);
    pool_free(&reader.scratch);
    while (reader.out.count && !*reader.out.lines[reader.out.count - 1].text)
        reader.out.count--;
    return reader.out;
}

const char *assembly_text(struct pool *pool, const struct assembly *assembly)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < assembly->count; i++)
        strbuf_format(&text, "%s\n", assembly->lines[i].text);
    return strbuf_finish(&text, pool);
}
