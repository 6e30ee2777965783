#include "engine/capture/recipe.h"

#include "base/file.h"
#include "base/path.h"
#include "base/strbuf.h"
#include "capture/log_format.h"
#include "core/clc/decode.h"
#include "core/clc/directive.h"
#include "core/clc/lexer.h"
#include "core/clc/outline.h"
#include "core/compile/source_file.h"
#include "core/experiment/build_options.h"

#include <sys/stat.h>
#include <time.h>

enum { MOST_HEADERS = 1000 };

#define MAIN_FILE "kernels.cl"

/* What one clBuildProgram or clCompileProgram got. */
struct unit {
    const char *source, *folder;
    struct strings options, defines, include_folders;
    struct strings header_names, headers;
    const char *text; /* the source, with its includes leading to the copies */
};

struct saved_header {
    const char *origin; /* its path; or its text, if the program passed it */
    const char *name;
    const char *text;
};

struct unpacker {
    struct pool *pool;
    const char *folder;
    struct timespec built;
    struct unit *units;
    size_t unit_count;
    struct strings options; /* of all units and of linking */
    struct saved_header *headers;
    size_t header_count;
    struct strings taken_names;
    const char *failure;
};

static void read_options(struct unpacker *unpacker, struct unit *unit, const char *text)
{
    struct pool *pool = unpacker->pool;
    struct strings words = build_options_split_as_driver(pool, text);
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        if (str_starts(word, "-D") || str_starts(word, "-I"))
            strings_add(pool, word[1] == 'D' ? &unit->defines : &unit->include_folders,
                        word[2] || i + 1 == words.count ? word + 2 : words.items[++i]);
        else if (!str_among(word, "-create-library -enable-link-options"))
            strings_add_once(pool, &unpacker->options, word);
    }
}

static void read_fields(struct unpacker *unpacker, const char *bytes, size_t size)
{
    struct pool *pool = unpacker->pool;
    struct unit *unit = NULL;
    for (const char *field = bytes; field < bytes + size && *field; field += strlen(field) + 1) {
        if (*field == RECIPE_SOURCE) {
            unit = POOL_APPEND(pool, unpacker->units, unpacker->unit_count);
            *unit = (struct unit){field + 1, "/"};
        } else if (!unit) {
            return;
        } else if (*field == RECIPE_OPTIONS || *field == RECIPE_LINK_OPTIONS) {
            read_options(unpacker, unit, field + 1);
        } else if (*field == RECIPE_FOLDER) {
            unit->folder = field + 1;
        } else {
            strings_add(pool, *field == RECIPE_HEADER ? &unit->headers : &unit->header_names,
                        field + 1);
        }
    }
}

static void write_file(struct unpacker *unpacker, const char *name, const char *text)
{
    const char *path = path_join(unpacker->pool, unpacker->folder, name);
    const char *failure = file_write_deep(path, text, strlen(text));
    if (failure)
        unpacker->failure = pool_format(unpacker->pool, "cannot write %s: %s", path, failure);
}

/* `beside` is the folder of the including file; NULL if the program passed that as a string. */
static const char *find_on_disk(struct pool *pool, const struct unit *unit, const char *beside,
                                const char *name)
{
    struct strings folders = {0};
    if (beside)
        strings_add(pool, &folders, beside);
    for (size_t i = 0; i < unit->include_folders.count; i++)
        strings_add(pool, &folders, path_join(pool, unit->folder, unit->include_folders.items[i]));
    strings_add(pool, &folders, unit->folder);
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = path_join(pool, folders.items[i], name);
        if (file_exists(path) && !file_is_folder(path))
            return path_absolute(pool, path);
    }
    return NULL;
}

static const char *read_header(struct unpacker *unpacker, const char *path)
{
    char *text;
    struct stat status;
    const char *failure = decode_source_file(unpacker->pool, path, SOURCE_SIZE_LIMIT, &text);
    if (!failure && stat(path, &status) == 0 && status.st_mtime <= time(NULL) &&
        (status.st_mtime > unpacker->built.tv_sec ||
         (status.st_mtime == unpacker->built.tv_sec &&
          status.st_mtim.tv_nsec > unpacker->built.tv_nsec)))
        failure = "it was changed after the build";
    if (failure)
        unpacker->failure = pool_format(unpacker->pool, "its header %s: %s", path, failure);
    return failure ? "" : text;
}

static const char *follow_includes(struct unpacker *unpacker, const struct unit *unit,
                                   const char *text, const char *beside);

/* The name of the header's copy; NULL if there is no such header, as in a branch not taken. */
static const char *copy_header(struct unpacker *unpacker, const struct unit *unit,
                               const char *beside, const char *wanted)
{
    struct pool *pool = unpacker->pool;
    size_t passed = strings_find(&unit->header_names, wanted);
    for (size_t i = 0; !beside && passed == unit->header_names.count && i < passed; i++) {
        if (str_ends(unit->header_names.items[i], pool_format(pool, "/%s", wanted)))
            passed = i; /* a header that was passed names its neighbour without their folder */
    }
    bool is_passed = passed < unit->header_names.count && passed < unit->headers.count;
    const char *origin =
        is_passed ? unit->headers.items[passed] : find_on_disk(pool, unit, beside, wanted);
    for (size_t i = 0; origin && i < unpacker->header_count; i++) {
        if (str_equal(unpacker->headers[i].origin, origin))
            return unpacker->headers[i].name;
    }
    if (!origin || unpacker->header_count == MOST_HEADERS)
        return NULL;
    const char *name = path_name(wanted);
    for (size_t n = 2; !*name || *name == '.' || strings_has(&unpacker->taken_names, name); n++)
        name = pool_format(pool, "%zu-%s", n, path_name(wanted));
    strings_add(pool, &unpacker->taken_names, name);
    size_t index = unpacker->header_count;
    *POOL_APPEND(pool, unpacker->headers, unpacker->header_count) =
        (struct saved_header){origin, name};
    const char *text = is_passed ? follow_includes(unpacker, unit, origin, NULL)
                                 : follow_includes(unpacker, unit, read_header(unpacker, origin),
                                                   path_folder(pool, origin));
    unpacker->headers[index].text = text;
    return name;
}

/* Copies each header that the text names, and returns the text with the names of the copies. */
static const char *follow_includes(struct unpacker *unpacker, const struct unit *unit,
                                   const char *text, const char *beside)
{
    struct strbuf out = {0};
    const char *rest = text;
    for (struct code_line line = directive_begin(text); directive_next_line(&line);) {
        if (line.directive != DIRECTIVE_INCLUDE || (*line.operands != '"' && *line.operands != '<'))
            continue;
        const char *name = line.operands + 1;
        size_t length = strcspn(name, "\">\n");
        const char *copy =
            copy_header(unpacker, unit, beside, pool_slice(unpacker->pool, name, length));
        if (!copy)
            continue;
        strbuf_add_bytes(&out, rest, (size_t)(name - rest));
        strbuf_add(&out, copy);
        rest = name + length;
    }
    strbuf_add(&out, rest);
    return strbuf_finish(&out, unpacker->pool);
}

static const char *name_at(struct pool *pool, const char *text)
{
    return pool_slice(pool, text, str_name_length(text));
}

/* Functions and types that an earlier unit has too were private to each, and need other names. */
static struct strings clashing_names(struct pool *pool, const struct unit *unit,
                                     struct strings *seen)
{
    struct outline outline = outline_scan(unit->text, "");
    struct strings own = {0};
    struct strings clashing = {0};
    for (size_t i = 0; i < outline.function_count; i++)
        strings_add_once(pool, &own, pool_text(pool, outline.functions[i].name));
    for (size_t i = 0; i < outline.typedefs.count; i++)
        strings_add_once(pool, &own, pool_text(pool, outline.typedefs.items[i].name));
    for (size_t i = 0; i < own.count; i++)
        strings_add(pool, strings_has(seen, own.items[i]) ? &clashing : seen, own.items[i]);
    outline_free(&outline);
    return clashing;
}

/* An experiment has one source, so this one includes the units, each with its own macros. */
static const char *join_units(struct unpacker *unpacker)
{
    struct pool *pool = unpacker->pool;
    struct strbuf out = {0};
    struct strings seen = {0};
    strbuf_add(&out, "/* The program compiled these files one by one, and linked them. */\n");
    for (size_t i = 0; i < unpacker->unit_count; i++) {
        const struct unit *unit = &unpacker->units[i];
        struct strings macros = clashing_names(pool, unit, &seen);
        strbuf_add(&out, "\n");
        for (size_t k = 0; k < macros.count; k++)
            strbuf_format(&out, "#define %s %s_of_unit_%zu\n", macros.items[k], macros.items[k],
                          i + 1);
        for (size_t k = 0; k < unit->defines.count; k++) {
            const char *define = unit->defines.items[k];
            const char *sign = strchrnul(define, '=');
            strbuf_format(&out, "#define %.*s %s\n", (int)(sign - define), define,
                          *sign ? sign + 1 : "1");
            strings_add_once(pool, &macros, name_at(pool, define));
        }
        for (struct code_line line = directive_begin(unit->text); directive_next_line(&line);) {
            if (line.directive == DIRECTIVE_DEFINE)
                strings_add_once(pool, &macros, name_at(pool, line.operands));
        }
        struct label name = label_format("unit-%zu.cl", i + 1);
        write_file(unpacker, name.text, unit->text);
        strbuf_format(&out, "#include \"%s\"\n", name.text);
        for (size_t k = 0; k < macros.count; k++)
            strbuf_format(&out, "#undef %s\n", macros.items[k]);
    }
    return strbuf_finish(&out, pool);
}

/* Each unit saw a header's types and functions once. Joined, they would see them again. */
static bool needs_guard(const char *text)
{
    struct code_line first = directive_begin(text);
    if (!directive_next_line(&first) || first.directive == DIRECTIVE_IFNDEF)
        return false;
    struct outline outline = outline_scan(text, "");
    bool defines = outline.function_count || outline.record_count || outline.typedefs.count ||
                   outline_mentions(&outline, "constant __constant enum");
    outline_free(&outline);
    return defines;
}

static const char *as_one_word(struct pool *pool, const char *word)
{
    return strpbrk(word, " \t\n\"'")
               ? pool_format(pool, "'%s'", str_replace_all(pool, word, "'", "'\"'\"'"))
               : word;
}

/* Whole numbers go under [defines], where the Launch pane and sweeps can change them. */
static void set_options(struct unpacker *unpacker, struct experiment *experiment)
{
    struct pool *pool = unpacker->pool;
    struct strings words = {0};
    const struct strings *defines = &unpacker->units[0].defines;
    for (size_t i = 0; unpacker->unit_count == 1 && i < defines->count; i++) {
        const char *name = name_at(pool, defines->items[i]);
        const char *value = defines->items[i] + strlen(name);
        bool is_number =
            *name && *value == '=' && value[1] && !value[1 + strspn(value + 1, "0123456789")];
        if (is_number || experiment_get(experiment, DEFINE_KEY(name)))
            experiment_set(experiment, DEFINE_KEY(name), is_number ? value + 1 : NULL);
        if (!is_number)
            strings_add(pool, &words,
                        as_one_word(pool, pool_format(pool, "-D%s", defines->items[i])));
    }
    for (size_t i = 0; i < unpacker->options.count; i++)
        strings_add(pool, &words, as_one_word(pool, unpacker->options.items[i]));
    if (words.count)
        experiment_set(experiment, EXPERIMENT_KEY("options"), strings_join(pool, &words, " "));
}

const char *recipe_unpack(struct pool *pool, const char *recipe, const char *folder,
                          struct experiment *experiment)
{
    struct unpacker unpacker = {pool, folder};
    *experiment = experiment_for_source(path_join(pool, folder, MAIN_FILE));
    char *bytes;
    size_t size;
    struct stat status;
    const char *failure = file_read(pool, recipe, 8 * SOURCE_SIZE_LIMIT, &bytes, &size);
    if (!failure && stat(recipe, &status) == 0) {
        unpacker.built = status.st_mtim;
        read_fields(&unpacker, bytes, size);
    }
    if (!unpacker.unit_count)
        return pool_format(pool, "its source could not be saved: %s",
                           failure ? failure : "it is empty");
    strings_add(pool, &unpacker.taken_names, MAIN_FILE);
    for (size_t i = 0; i < unpacker.unit_count; i++)
        strings_add(pool, &unpacker.taken_names, pool_format(pool, "unit-%zu.cl", i + 1));
    for (struct unit *unit = unpacker.units; unit < unpacker.units + unpacker.unit_count; unit++)
        unit->text = follow_includes(&unpacker, unit, unit->source, NULL);
    bool is_linked = unpacker.unit_count > 1;
    write_file(&unpacker, MAIN_FILE, is_linked ? join_units(&unpacker) : unpacker.units[0].text);
    for (size_t i = 0; i < unpacker.header_count; i++) {
        const char *text = unpacker.headers[i].text;
        write_file(&unpacker, unpacker.headers[i].name,
                   is_linked && needs_guard(text) ? pool_format(pool, "#pragma once\n%s", text)
                                                  : text);
    }
    set_options(&unpacker, experiment);
    return unpacker.failure;
}
