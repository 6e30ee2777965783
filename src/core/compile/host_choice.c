#include "core/compile/host_choice.h"

#include "base/path.h"
#include "base/units.h"
#include "core/clc/lexer.h"

#include <string.h>

enum { MOST_NOTES = 8, MOST_LISTED = 12 };

/* What a string's text defines outside all braces, and all the names in it. */
struct candidate {
    const struct host_string *string;
    struct strings defined, macros, used;
    bool is_chosen;
};

struct chooser {
    struct host_file *file;
    struct findings *findings;
    struct candidate *candidates;
    struct name_map defined, macros, used; /* by the chosen ones */
    size_t notes;
};

struct host_file host_file_open(struct pool *pool, const char *path, const char *text)
{
    struct host_file file = {pool, path, text, host_strings_find(path, text)};
    bool is_host = file.strings.count || file.strings.build_call;
    for (const char *at = text; is_host && at; at = (at = strchr(at, '\n')) ? at + 1 : NULL)
        *POOL_APPEND(pool, file.line_starts, file.line_count) = (size_t)(at - text);
    return file;
}

void host_file_close(struct host_file *file)
{
    host_strings_free(&file->strings);
}

struct place host_file_place(const struct host_file *file, size_t offset)
{
    size_t line = 0;
    for (size_t end = file->line_count; line + 1 < end;) {
        size_t middle = (line + end) / 2;
        *(file->line_starts[middle] <= offset ? &line : &end) = middle;
    }
    return (struct place){file->path, (unsigned)line + 1,
                          (unsigned)(offset - file->line_starts[line]) + 1};
}

/* Pieces of a program do not pass the preprocessor, so this reads only their surface. */
static struct candidate read_names(struct pool *pool, const struct host_string *string)
{
    struct candidate names = {string};
    const char *last = ""; /* the token before, if it is a name */
    const char *function = NULL;
    bool declares = false;
    bool follows_call = false;
    int depth = 0;
    size_t length;
    enum lexeme kind;
    for (const char *at = strbuf_text(&string->text.bytes); (length = lexer_next(at, &kind));
         at += length) {
        if (kind < LEXEME_NAME)
            continue;
        const char *name = kind == LEXEME_NAME ? pool_slice(pool, at, length) : "";
        bool is_macro = *name && str_equal(last, "define");
        if (*name)
            strings_add(pool, is_macro ? &names.macros : &names.used, name);
        if (is_macro || (!depth && *last && declares && strchr(";=[{", *at)))
            strings_add(pool, &names.defined, is_macro ? name : last);
        if (!depth && *at == '{' && follows_call && function)
            strings_add(pool, &names.defined, function);
        if (!depth && *at == '(' && *last && !lexer_is_keyword(last))
            function = last;
        if (!depth)
            declares = *at != ';' && *at != '(' &&
                       (declares || str_among(name, "typedef struct enum constant __constant"));
        depth += (*at == '{' || *at == '(') - (*at == '}' || *at == ')');
        follows_call = *at == ')';
        last = name;
    }
    return names;
}

static void add_names(struct pool *pool, struct name_map *map, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++)
        name_map_add(pool, map, names->items[i], names);
}

static const char *first_known(const struct name_map *map, const struct strings *names)
{
    for (size_t i = 0; i < names->count; i++) {
        if (name_map_get(map, names->items[i]))
            return names->items[i];
    }
    return NULL;
}

static void choose(struct chooser *chooser, struct candidate *candidate)
{
    candidate->is_chosen = true;
    add_names(chooser->file->pool, &chooser->defined, &candidate->defined);
    add_names(chooser->file->pool, &chooser->macros, &candidate->macros);
    add_names(chooser->file->pool, &chooser->used, &candidate->used);
}

/* The value of the `string` key that names it. */
static const char *label_of(const struct host_file *file, const struct host_string *string)
{
    const struct host_strings *all = &file->strings;
    bool is_unique = string->name;
    for (size_t i = 0; is_unique && i < all->count; i++)
        is_unique = &all->items[i] == string || !str_equal(all->items[i].name, string->name);
    return is_unique ? string->name
                     : pool_format(file->pool, "%u", host_file_place(file, string->start).line);
}

static void suggest_capture(const struct host_file *file, const char *other_way,
                            struct findings *findings)
{
    bool is_script = str_ends_nocase(file->path, ".py");
    findings_fix(findings,
                 "%sget the kernel as the program builds it: clexplore capture -o DIR -- %s%s",
                 other_way, is_script ? "python3 " : "./YOUR-PROGRAM",
                 is_script ? path_name(file->path) : "");
}

static bool refuse_gaps(const struct chooser *chooser, const struct host_string *string)
{
    findings_input_error(chooser->findings, "input-source-made-at-run-time",
                         host_file_place(chooser->file, string->changed_at),
                         "the program puts this kernel's text together with %s, so the file alone "
                         "does not tell it",
                         string->changed_by);
    suggest_capture(chooser->file, "", chooser->findings);
    return false;
}

static bool refuse_without_kernel(const struct host_file *file, struct findings *findings)
{
    const char *other_way = "";
    for (size_t i = file->strings.count; i-- > 0;) {
        const char *text = strbuf_text(&file->strings.items[i].text.bytes);
        const char *suffix = strrchr(text, '.');
        if (suffix && suffix > text && !strpbrk(text, " %{\n") &&
            str_among(suffix, ".cl .ocl .opencl"))
            other_way = pool_format(file->pool, "open %s, which it names; or ", text);
    }
    findings_input_error(findings, "input-source-made-at-run-time",
                         host_file_place(file, (size_t)(file->strings.build_call - file->text)),
                         "this is a host program, and none of its strings holds a kernel: it reads "
                         "its kernels from a file, or makes them when it runs");
    suggest_capture(file, other_way, findings);
    return false;
}

static void note_left_out(struct chooser *chooser, const struct host_string *string,
                          const char *shared_name)
{
    if (chooser->notes++ >= MOST_NOTES)
        return;
    findings_add(chooser->findings, "input-string-left-out", SEVERITY_NOTE,
                 host_file_place(chooser->file, string->start),
                 shared_name ? "this string is left out: another one has its own '%s'"
                             : "this string is left out: the program puts it together with %s",
                 shared_name ? shared_name : string->changed_by);
    if (shared_name)
        findings_fix(chooser->findings, "to open this one, use -s experiment.string=%s",
                     label_of(chooser->file, string));
    else
        suggest_capture(chooser->file, "", chooser->findings);
}

/* A name whose meaning would change if the string joined the chosen ones; or NULL. */
static const char *conflict(const struct chooser *chooser, const struct candidate *candidate)
{
    const char *name = first_known(&chooser->defined, &candidate->defined);
    name = name ? name : first_known(&chooser->macros, &candidate->used);
    return name ? name : first_known(&chooser->used, &candidate->macros);
}

static bool choose_kernels(struct chooser *chooser, const struct experiment *experiment)
{
    const struct host_strings *strings = &chooser->file->strings;
    struct name_map wanted = {0};
    for (size_t i = 0; i < experiment->count; i++) {
        const struct section *step = &experiment->sections[i];
        const char *kernel = experiment_get(experiment, STEP_KEY(step->name, "kernel"));
        if (step->kind == SECTION_STEP)
            name_map_add(chooser->file->pool, &wanted, kernel ? kernel : step->name, step);
    }
    bool has_any = false;
    for (int is_wanted = 1; is_wanted >= 0; is_wanted--) {
        for (size_t i = 0; i < strings->count; i++) {
            struct candidate *candidate = &chooser->candidates[i];
            if (!strings->items[i].has_kernel || strings->items[i].state == STRING_HAS_GAPS ||
                (first_known(&wanted, &candidate->defined) != NULL) != is_wanted)
                continue;
            has_any = true;
            if (conflict(chooser, candidate))
                note_left_out(chooser, candidate->string, conflict(chooser, candidate));
            else
                choose(chooser, candidate);
        }
    }
    for (size_t i = 0; i < strings->count; i++) {
        if (!strings->items[i].has_kernel || strings->items[i].state != STRING_HAS_GAPS)
            continue;
        const char *name = first_known(&wanted, &chooser->candidates[i].used);
        if (!has_any || (name && !name_map_get(&chooser->defined, name)))
            return refuse_gaps(chooser, &strings->items[i]);
        note_left_out(chooser, &strings->items[i], NULL);
    }
    return true;
}

/* Hosts keep shared types and functions in a string of their own. */
static void choose_helpers(struct chooser *chooser)
{
    struct host_file *file = chooser->file;
    struct name_map providers = {0};
    struct candidate **waiting =
        pool_alloc(file->pool, file->strings.count, sizeof(struct candidate *));
    size_t count = 0;
    for (size_t i = 0; i < file->strings.count; i++) {
        struct candidate *candidate = &chooser->candidates[i];
        if (candidate->is_chosen)
            waiting[count++] = candidate;
        for (size_t n = 0; !candidate->string->has_kernel && n < candidate->defined.count; n++)
            name_map_add(file->pool, &providers, candidate->defined.items[n], candidate);
    }
    for (size_t i = 0; i < count; i++) {
        for (size_t n = 0; n < waiting[i]->used.count; n++) {
            const char *name = waiting[i]->used.items[n];
            struct candidate *helper = name_map_get(&providers, name);
            if (!helper || helper->is_chosen || name_map_get(&chooser->defined, name))
                continue;
            /* Such a string ends where the program adds a value: "#define N " + str(n). */
            const char *text = strbuf_text(&helper->string->text.bytes);
            if (helper->string->state == STRING_HAS_GAPS ||
                (helper->string->state && !strchr("\n;}", text[strlen(text) - 1]))) {
                note_left_out(chooser, helper->string, NULL);
                add_names(file->pool, &chooser->defined, &helper->defined);
                continue;
            }
            choose(chooser, helper);
            waiting[count++] = helper;
            if (chooser->notes++ < MOST_NOTES)
                findings_add(chooser->findings, "guess-string", SEVERITY_NOTE,
                             host_file_place(file, helper->string->start),
                             "this string is put before the kernel, since it defines '%s'", name);
        }
    }
}

static bool refuse_label(const struct chooser *chooser, const char *label)
{
    const struct host_file *file = chooser->file;
    struct strings labels = {0};
    for (size_t i = 0; i < file->strings.count && labels.count < MOST_LISTED; i++) {
        if (file->strings.items[i].has_kernel)
            strings_add(file->pool, &labels, label_of(file, &file->strings.items[i]));
    }
    findings_input_error(
        chooser->findings, "input-unknown-string", (struct place){.field = "experiment.string"},
        "string: %s has no string with the name or the line '%s'", file->path, label);
    findings_suggest(chooser->findings, strings_suggest(file->pool, &labels, label));
    return false;
}

static bool choose_named(struct chooser *chooser, const char *label)
{
    struct host_file *file = chooser->file;
    size_t before = file->chosen_count;
    for (size_t i = 0; i < file->strings.count; i++) {
        const struct host_string *string = &file->strings.items[i];
        if (!str_equal(label, string->name) &&
            !str_equal(label, label_format("%u", host_file_place(file, string->start).line).text))
            continue;
        if (string->state == STRING_HAS_GAPS)
            return refuse_gaps(chooser, string);
        if (!chooser->candidates[i].is_chosen)
            file->chosen[file->chosen_count++] = string;
        choose(chooser, &chooser->candidates[i]);
    }
    return file->chosen_count > before || refuse_label(chooser, label);
}

/* The helpers come first, and then the named strings or else those with a kernel. */
static void put_in_order(struct chooser *chooser)
{
    struct host_file *file = chooser->file;
    const struct host_string **named = file->chosen;
    size_t named_count = file->chosen_count;
    file->chosen = pool_alloc(file->pool, file->strings.count, sizeof(struct host_string *));
    file->chosen_count = 0;
    for (size_t i = 0; i < named_count; i++)
        chooser->candidates[named[i] - file->strings.items].is_chosen = false;
    for (int has_kernel = 0; has_kernel <= 1; has_kernel++) {
        for (size_t i = 0; i < file->strings.count; i++) {
            if (chooser->candidates[i].is_chosen && file->strings.items[i].has_kernel == has_kernel)
                file->chosen[file->chosen_count++] = &file->strings.items[i];
        }
    }
    for (size_t i = 0; i < named_count; i++)
        file->chosen[file->chosen_count++] = named[i];
}

static void warn_of_changes(const struct host_file *file, struct findings *findings)
{
    for (size_t i = 0; i < file->chosen_count; i++) {
        const struct host_string *string = file->chosen[i];
        if (!string->state || !string->has_kernel)
            continue;
        findings_add(findings, "input-source-changed-at-run-time", SEVERITY_WARNING,
                     host_file_place(file, string->changed_at),
                     "the program changes the kernel's text with %s, so it may build another "
                     "kernel than this one",
                     string->changed_by);
        suggest_capture(file, "", findings);
        return;
    }
}

bool host_choose(struct host_file *file, const struct experiment *experiment,
                 struct findings *findings)
{
    const struct host_strings *strings = &file->strings;
    if (!strings->has_kernel)
        return refuse_without_kernel(file, findings);
    struct chooser chooser = {file, findings,
                              pool_alloc(file->pool, strings->count, sizeof(struct candidate))};
    for (size_t i = 0; i < strings->count; i++)
        chooser.candidates[i] = read_names(file->pool, &strings->items[i]);
    file->chosen = pool_alloc(file->pool, strings->count, sizeof(struct host_string *));
    struct strings labels =
        strings_split(file->pool, experiment_get(experiment, EXPERIMENT_KEY("string")), ",");
    for (size_t i = 0; i < labels.count; i++) {
        if (!choose_named(&chooser, labels.items[i]))
            return false;
    }
    if (!labels.count && !choose_kernels(&chooser, experiment))
        return false;
    choose_helpers(&chooser);
    put_in_order(&chooser);
    warn_of_changes(file, findings);
    return true;
}
