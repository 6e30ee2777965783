#include "core/compile/buildlog.h"

#include "base/strbuf.h"
#include "base/text.h"
#include "core/compile/advice.h"
#include "core/compile/language.h"
#include "core/compile/missing_feature.h"
#include "core/opencl/clerror.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_FINDINGS = 100 };

struct diagnostic {
    enum severity severity;
    const char *file; /* the compiler's name for it; NULL if the line names no place */
    unsigned line, column;
    const char *message;
};

static const char *skip_severity(const char *text, enum severity *severity)
{
    text += str_starts(text, "fatal ") ? strlen("fatal ") : 0;
    for (*severity = 0; *severity < SEVERITY_COUNT; (*severity)++) {
        size_t length = strlen(severity_name(*severity));
        if (str_starts(text, severity_name(*severity)) && text[length] == ':')
            return str_skip_blanks(text + length + 1);
    }
    return NULL;
}

/* Reads "file:4:8: " and returns what follows it. */
static const char *skip_place(struct pool *pool, const char *text, struct diagnostic *diagnostic)
{
    for (const char *colon = text; (colon = strchr(colon, ':')) && colon[1] != ' '; colon++) {
        char *end;
        diagnostic->line = (unsigned)strtoul(colon + 1, &end, 10);
        if (!char_is_digit(colon[1]) || *end != ':' || !char_is_digit(end[1]))
            continue;
        diagnostic->column = (unsigned)strtoul(end + 1, &end, 10);
        const char *rest = strstr(end, ": "); /* PoCL puts <Spelling=…> before it inside macros */
        if (!rest)
            break;
        diagnostic->file = pool_slice(pool, text, (size_t)(colon - text));
        return rest + 2;
    }
    return NULL;
}

/* PoCL writes "error: file:4:8: text", and the others "file:4:8: error: text". */
static bool read_diagnostic(struct pool *pool, const char *line, struct diagnostic *diagnostic)
{
    *diagnostic = (struct diagnostic){0};
    const char *rest = skip_severity(line, &diagnostic->severity);
    if (rest) {
        const char *message = skip_place(pool, rest, diagnostic);
        diagnostic->message = message ? message : rest;
    } else if ((rest = skip_place(pool, line, diagnostic))) {
        diagnostic->message = skip_severity(rest, &diagnostic->severity);
    }
    return diagnostic->message != NULL;
}

static struct place place_of(const struct build *build, const struct diagnostic *diagnostic)
{
    const char *file = diagnostic->file;
    if (!file || str_ends(file, ".h") ||
        str_among(file, "<built-in> <command line> <scratch space>"))
        return NOWHERE;
    return source_place(build->source, diagnostic->line, diagnostic->column);
}

/* NVIDIA says the first of every kernel, and PoCL the second of a repair to mul24 or mad24. */
static bool is_noise(const char *line)
{
    return strstr(line, "overriding noinline attribute") ||
           strstr(line, "'mul24' macro redefined") || strstr(line, "'mad24' macro redefined") ||
           !*str_skip_blanks(line);
}

static const char *plain_sign_for(uint32_t character)
{
    static const struct {
        uint32_t first, last;
        const char *plain;
    } signs[] = {{0x2010, 0x2015, "-"},  {0x2212, 0x2212, "-"},  {0x2018, 0x201b, "'"},
                 {0x201c, 0x201f, "\""}, {0xd7, 0xd7, "*"},      {0x2217, 0x2217, "*"},
                 {0xf7, 0xf7, "/"},      {0x2264, 0x2264, "<="}, {0x2265, 0x2265, ">="},
                 {0x2260, 0x2260, "!="}, {0x37e, 0x37e, ";"},    {0xff1b, 0xff1b, ";"},
                 {0xff0c, 0xff0c, ","},  {0xff08, 0xff08, "("},  {0xff09, 0xff09, ")"},
                 {0x2c6, 0x2c6, "^"},    {0x2dc, 0x2dc, "~"},    {0x2026, 0x2026, "..."},
                 {0xfb01, 0xfb01, "fi"}, {0xfb02, 0xfb02, "fl"}};
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (character >= signs[i].first && character <= signs[i].last)
            return signs[i].plain;
    }
    return NULL;
}

/* Text pasted from a slide or a PDF brings signs that only look like C's. */
static void explain_pasted_signs(const struct build *build, struct findings *findings)
{
    const struct tokens *tokens = &build->outline->code.tokens;
    unsigned reported = 0;
    for (size_t at = 0; at < tokens->count && findings->count < MOST_FINDINGS; at++) {
        const struct token *token = &tokens->items[at];
        uint32_t character;
        utf8_read(token->text, &character);
        const char *plain = plain_sign_for(character);
        if (!plain || token->line == reported)
            continue;
        reported = token->line;
        struct place place = source_place(build->source, token->line, 0);
        findings_add(findings, "build-pasted-character", SEVERITY_ERROR, place,
                     "line %u has '%s' (U+%04X) where '%s' belongs", place.line, token->text,
                     character, plain);
        findings_fix(
            findings,
            "type the %s again; text pasted from a PDF or a web page often has such characters",
            plain);
    }
}

/* Most compilers do not know these types, and would only call them unknown. */
static void explain_unsupported_arguments(const struct build *build, struct findings *findings)
{
    for (size_t f = 0; f < build->outline->function_count; f++) {
        const struct function *function = &build->outline->functions[f];
        for (size_t i = 0; function->is_kernel && i < function->parameters.count; i++) {
            const struct declaration *parameter = &function->parameters.items[i];
            bool is_pipe = str_starts(parameter->type, "pipe ");
            if (is_pipe || str_equal(parameter->type, "queue_t"))
                findings_add(findings, "build-unsupported-argument", SEVERITY_ERROR,
                             source_place(build->source, parameter->line, 0),
                             "the argument '%s' is a %s, which clexplore does not support",
                             parameter->name, is_pipe ? "pipe" : "device queue");
        }
    }
}

/* The log's first line, and also the next if the first only announces it. */
static const char *first_words(struct pool *pool, const char *log)
{
    struct strings lines = strings_split(pool, log, "\n");
    lines.count = MIN(lines.count, 1U + (lines.count && str_ends(lines.items[0], ":")));
    return strings_join(pool, &lines, " ");
}

/* Linkers word this in many ways, and name no line. `_Z3minff` is their name for a built-in min. */
static const struct token *missing_function(struct pool *pool, const struct build *build)
{
    const struct tokens *tokens = &build->outline->code.tokens;
    struct strings words = strings_split(pool, build->program->log, " \n'\"`:,.");
    struct name_map logged = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        char *name;
        size_t length = str_starts(word, "_Z") ? strtoul(word + 2, &name, 10) : 0;
        word = length ? pool_slice(pool, name, strnlen(name, length)) : word;
        name_map_add(pool, &logged,
                     word + (str_starts(word, POCL_PREFIX) ? strlen(POCL_PREFIX) : 0), word);
    }
    for (size_t at = 1; at < tokens->count; at++) {
        const char *name = tokens->items[at].text;
        if (tokens_is_call(tokens, at) && !lexer_is_keyword(name) && name_map_get(&logged, name) &&
            !outline_function(build->outline, name))
            return &tokens->items[at];
    }
    return NULL;
}

/* NVIDIA's assembler refuses at the build what other drivers refuse at the launch. */
static bool explain_local_memory(const struct build *build, struct findings *findings)
{
    static const char phrase[] = "uses too much shared data (";
    const char *at = strstr(build->program->log, phrase);
    if (!at)
        return false;
    const char *quote = pool_slice(&findings->pool, at, strcspn(at, "\n"));
    findings_add(findings, "launch-local-memory-too-large", SEVERITY_ERROR,
                 source_place(build->source, 0, 0),
                 "the kernel needs %s bytes of local memory, and this device has %s "
                 "(CL_BUILD_PROGRAM_FAILURE): it %s",
                 units_count(strtoull(at + strlen(phrase), NULL, 16)).text,
                 units_count(device_number(build->device, CL_DEVICE_LOCAL_MEM_SIZE)).text, quote);
    findings_fix(findings, LOCAL_MEMORY_FIX);
    findings_last(findings)->quote = quote;
    return true;
}

static void report_bare_failure(const struct program *program, const char *log, struct place place,
                                struct findings *findings)
{
    bool of_options = program->status == CL_INVALID_BUILD_OPTIONS ||
                      program->status == CL_INVALID_COMPILER_OPTIONS;
    const char *first_line = first_words(&findings->pool, log);
    const char *id = of_options ? "build-options-refused" : "build-failed";
    findings_add(
        findings, str_equal(program->failed_call, "clBuildProgram") ? id : "driver-call-failed",
        SEVERITY_ERROR, of_options ? (struct place){.field = "experiment.options"} : place,
        "%s failed: %s (%s)%s%s", program->failed_call, clerror_explanation(program->status),
        clerror_name(program->status).text, *log ? ": " : "", first_line);
    findings_last(findings)->call = pool_text(&findings->pool, program->failed_call);
    findings_last(findings)->quote = *first_line ? first_line : NULL;
}

/* For a failure whose log has no error with a place. */
static void report_link_failure(struct pool *pool, const struct build *build, const char *log,
                                struct findings *findings)
{
    const struct token *call = missing_function(pool, build);
    const char *needed = call ? language_fix_for_name(pool, build, call->text) : NULL;
    if (call && !needed) {
        findings_add(findings, "build-function-without-body", SEVERITY_ERROR,
                     source_place(build->source, call->line, 0),
                     "the function '%s' is called, but has no body in this source (%s)", call->text,
                     first_words(pool, log));
        findings_fix(findings,
                     "check its spelling; if a host program adds it, define or #include it");
        return;
    }
    report_bare_failure(build->program, log,
                        call ? source_place(build->source, call->line, 0) : NOWHERE, findings);
    findings_suggest(findings, needed);
}

/* The user's line in "In file included from input.cl:2:", or 0. */
static unsigned including_line(const char *text)
{
    const char *colon = str_starts(text, "In file included from ") ? strchr(text, ':') : NULL;
    return colon && !str_starts(colon - 2, ".h") ? (unsigned)strtoul(colon + 1, NULL, 10) : 0;
}

/* Adds a finding for each error and warning, and returns the log with the user's places. */
static const char *read_log(struct pool *pool, const struct build *build, struct findings *findings)
{
    const char *as_written = str_replace_all(pool, build->program->log, MAIN_STAND_IN, "main");
    struct strings lines =
        strings_lines(pool, str_replace_all(pool, as_written, "'" POCL_PREFIX, "'"));
    struct strbuf log = {0};
    unsigned included_at = 0;
    for (size_t i = 0; i < lines.count; i++) {
        struct diagnostic diagnostic;
        if (is_noise(lines.items[i]))
            continue;
        included_at = including_line(lines.items[i]) ? including_line(lines.items[i]) : included_at;
        bool understood = read_diagnostic(pool, lines.items[i], &diagnostic);
        struct place place = understood ? place_of(build, &diagnostic) : NOWHERE;
        if (place.file)
            strbuf_format(&log, "%s: %s: %s\n", place_text(pool, &place),
                          severity_name(diagnostic.severity), diagnostic.message);
        else
            strbuf_format(&log, "%s\n", lines.items[i]);
        if (!understood || diagnostic.severity == SEVERITY_NOTE || findings->count >= MOST_FINDINGS)
            continue;
        bool is_error =
            build->program->status != CL_SUCCESS && diagnostic.severity == SEVERITY_ERROR;
        if (is_error && !place.file && diagnostic.file && included_at)
            place = source_place(build->source, included_at, 0);
        findings_add(findings, is_error ? "build-compiler-error" : "build-compiler-warning",
                     is_error ? SEVERITY_ERROR : SEVERITY_WARNING, place, "%s", diagnostic.message);
        findings_last(findings)->quote = pool_text(&findings->pool, diagnostic.message);
        advice_give(build, diagnostic.line, findings);
    }
    return strbuf_finish(&log, pool);
}

/* Reading or writing through a pointer to halves needs no feature: it has a fix of its own. */
static const char *errors_text(struct pool *pool, const struct findings *said)
{
    struct strbuf text = {0};
    for (size_t i = 0; i < said->count; i++) {
        if (said->items[i].severity == SEVERITY_ERROR &&
            !strstr(said->items[i].quote, " directly "))
            strbuf_format(&text, "%s\n", said->items[i].quote);
    }
    return strbuf_finish(&text, pool);
}

static bool has_error_at(const struct findings *findings, size_t count, struct place place)
{
    for (size_t i = 0; i < count; i++) {
        const struct finding *cause = &findings->items[i];
        if (cause->severity == SEVERITY_ERROR && cause->place.line == place.line &&
            str_equal(cause->place.file, place.file))
            return true;
    }
    return false;
}

const char *buildlog_translate(struct pool *pool, const struct build *build,
                               struct findings *findings)
{
    struct findings said = {0};
    const char *log = read_log(pool, build, &said);
    if (build->program->status != CL_SUCCESS) {
        bool has_errors = findings_first_error(&said);
        explain_pasted_signs(build, findings);
        missing_features_explain(pool, build, has_errors ? errors_text(pool, &said) : log,
                                 findings);
        bool is_quoted = explain_local_memory(build, findings);
        explain_unsupported_arguments(build, findings);
        if (!has_errors && !is_quoted)
            report_link_failure(pool, build, log, findings);
    }
    for (size_t i = 0, causes = findings->count; i < said.count; i++) {
        if (has_error_at(findings, causes, said.items[i].place)) /* it is only an effect */
            said.items[i].severity = SEVERITY_NOTE;
        findings_copy_one(findings, &said.items[i]);
    }
    findings_free(&said);
    return log;
}

/* A source that picks its precision with #ifdef would otherwise lose half its digits unnoticed. */
static void explain_lost_doubles(const struct build *build, struct findings *findings)
{
    if (device_has(build->device, FEATURE_DOUBLES) || !strstr(build->source->text, "cl_khr_fp64"))
        return;
    struct outline with = outline_scan(build->source->text, "cl_khr_fp64");
    for (size_t i = 0; i < build->outline->typedefs.count; i++) {
        const struct declaration *alias = &build->outline->typedefs.items[i];
        if (str_equal(alias->type, "float") &&
            str_equal(outline_base_type(&with, alias->name), "double"))
            findings_add(findings, "build-double-as-float", SEVERITY_NOTE,
                         source_place(build->source, alias->line, 0),
                         "this device has no doubles, so '%s' is float here", alias->name);
    }
    outline_free(&with);
}

static void explain_missing_host_text(const struct build *build, struct findings *findings)
{
    const char *log = build->program->log;
    if (!build->source->file_count || !build->source->files[0].held ||
        !(strstr(log, "undeclared") || strstr(log, "unknown type") ||
          strstr(log, "implicit declaration")))
        return;
    findings_add(
        findings, "build-string-may-be-partial", SEVERITY_NOTE, source_place(build->source, 0, 0),
        "the program may add text or options to this string, and so define what is missing");
    findings_fix(findings,
                 "if it does, `clexplore capture` gets the kernel as the program builds it");
}

void buildlog_explain(const struct build *build, struct findings *findings)
{
    const struct function *renamed = outline_function(build->outline, MAIN_STAND_IN);
    if (renamed) {
        findings_add(
            findings, "build-kernel-named-main", SEVERITY_WARNING,
            source_place(build->source, renamed->line, 0),
            "OpenCL compilers reject the name 'main'; it was built here under another name");
        findings_fix(findings, "rename it before you use it in a host program");
    }
    if (build->program->status != CL_SUCCESS) {
        explain_missing_host_text(build, findings);
        return;
    }
    explain_lost_doubles(build, findings);
    language_report_unlisted(build, findings);
    if (build->program->kernel_count)
        return;
    findings_input_error(findings, "input-no-kernel", source_place(build->source, 0, 0),
                         "this file has no kernel");
    size_t count = build->outline->function_count;
    if (count)
        findings_fix(findings, "to make '%s' one, write `__kernel void` before its name",
                     kernel_shown_name(build->outline->functions[count - 1].name));
    else
        findings_fix(findings, "a kernel is a function that starts with `__kernel void`");
}

bool buildlog_is_silent_failure(cl_int status, const char *log)
{
    return status == CL_BUILD_PROGRAM_FAILURE && !(log && str_contains_nocase(log, "error"));
}
