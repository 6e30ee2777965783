#include "core/compile/host_source.h"

#include "core/clc/lexer.h"
#include "core/compile/host_choice.h"

#include <string.h>

enum { MOST_WARNINGS = 5 };

struct writer {
    const struct host_file *host;
    struct pool *pool;
    struct source_file *file;
    struct findings *findings;
    struct strbuf text;
    unsigned line, column; /* of the next byte */
    unsigned host_line;    /* of the line's first token; 0 before that */
    size_t next_origin;    /* the one that needs no new mark */
    size_t warnings;
};

static void write_byte(struct writer *writer, char byte, size_t origin)
{
    struct source_file *file = writer->file;
    bool is_indentation = !writer->host_line && (byte == ' ' || byte == '\t');
    if (!is_indentation && (!writer->host_line || origin != writer->next_origin)) {
        struct place place = host_file_place(writer->host, origin);
        *POOL_APPEND(writer->pool, file->marks, file->mark_count) =
            (struct source_mark){writer->line, writer->column, place.line, place.column};
        writer->host_line = writer->host_line ? writer->host_line : place.line;
    }
    strbuf_add_char(&writer->text, byte);
    writer->next_origin = writer->host->text[origin] == '\n' ? SIZE_MAX : origin + 1;
    writer->column++;
    if (byte == '\n') {
        writer->line++;
        writer->column = 1;
        writer->host_line = 0;
    }
}

static unsigned host_line_at(const struct writer *writer, const struct traced_text *text, size_t at)
{
    return host_file_place(writer->host, traced_origin(text, at)).line;
}

/* A // comment or a directive starts at `from`, and runs to the end of the string's line. If the
 * host's line ends first, a forgotten \n may have made code a part of it. */
static void check_line_end(struct writer *writer, const struct traced_text *text, size_t from)
{
    const char *bytes = text->bytes.data;
    size_t end = from + strcspn(bytes + from, "\n");
    unsigned line = host_line_at(writer, text, from);
    size_t next = from;
    while (next < end && (host_line_at(writer, text, next) == line || char_is_blank(bytes[next])))
        next++;
    const char *rest = pool_slice(writer->host->pool, bytes + next, end - next);
    bool is_comment = bytes[from] == '/';
    bool is_code = (*rest == '#' && char_starts_name(rest[1])) || host_starts_kernel(rest) ||
                   (is_comment && (strpbrk(rest, ";{}") || str_ends(rest, ",")));
    if (!is_code || writer->warnings++ >= MOST_WARNINGS)
        return;
    findings_add(writer->findings, "build-string-swallows-line", SEVERITY_WARNING,
                 host_file_place(writer->host, traced_origin(text, from)),
                 "this %s swallows line %u: the string has no \\n between them, so the compiler "
                 "gets both as one line",
                 is_comment ? "// comment" : "directive", host_line_at(writer, text, next));
    findings_fix(writer->findings, "put \\n at the end of the string on line %u", line);
}

/* Many tools tell only a line. So where a line of the string spans several of the host's, it is
 * broken likewise, unless that would change what the compiler understands. */
static void write_string(struct writer *writer, const struct host_string *string)
{
    const struct traced_text *text = &string->text;
    const char *bytes = strbuf_text(&text->bytes);
    bool is_in_directive = false;
    bool has_token = false;
    enum lexeme kind;
    for (size_t at = 0, length; (length = lexer_next(bytes + at, &kind)); at += length) {
        bool starts_directive = bytes[at] == '#' && !has_token;
        if (starts_directive || str_starts(bytes + at, "//"))
            check_line_end(writer, text, at);
        is_in_directive = kind != LEXEME_NEWLINE && (is_in_directive || starts_directive);
        has_token = kind != LEXEME_NEWLINE && (has_token || kind >= LEXEME_NAME);
        if (kind >= LEXEME_NAME && !is_in_directive && bytes[at] != '#' && writer->host_line &&
            host_line_at(writer, text, at) != writer->host_line)
            write_byte(writer, '\n', traced_origin(text, at - 1));
        for (size_t i = at; i < at + length; i++)
            write_byte(writer, bytes[i], traced_origin(text, i));
    }
    if (writer->column > 1)
        write_byte(writer, '\n', string->end - 1);
}

void host_source_read(struct pool *pool, struct source_file *file,
                      const struct experiment *experiment, struct findings *findings)
{
    if (!experiment && !strstr(file->text, "R\""))
        return;
    struct pool scratch = {0};
    struct host_file host = host_file_open(&scratch, file->path, file->text);
    struct writer writer = {&host, pool, file, findings, .line = 1, .column = 1};
    const struct host_strings *strings = &host.strings;
    bool is_host = strings->is_only_raw_strings ||
                   (experiment && (strings->has_kernel || strings->build_call));
    if (strings->is_only_raw_strings) {
        write_string(&writer, &strings->items[0]);
    } else if (is_host && host_choose(&host, experiment, findings)) {
        for (size_t i = 0; i < host.chosen_count; i++)
            write_string(&writer, host.chosen[i]);
    }
    if (!strings->has_kernel && !strings->build_call && experiment &&
        experiment_get(experiment, EXPERIMENT_KEY("string")))
        findings_input_error(
            findings, "input-unknown-string", (struct place){.field = "experiment.string"},
            "string: %s is not a host program with a kernel in a string", file->path);
    if (is_host)
        file->held = strbuf_finish(&writer.text, pool);
    host_file_close(&host);
    pool_free(&scratch);
}
