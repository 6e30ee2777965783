#include "core/experiment/experiment.h"

#include "base/path.h"

#include <string.h>

static const struct key {
    enum section_kind kind;
    const char *name;
    bool takes_suffix; /* as in arg.NAME and fill.FIELD */
    int group;         /* keys of one group, other than 0, exclude each other */
} keys[] = {
    {SECTION_EXPERIMENT, "format", false, 0},
    {SECTION_EXPERIMENT, "title", false, 0},
    {SECTION_EXPERIMENT, "description", false, 0},
    {SECTION_EXPERIMENT, "source", false, 0},
    {SECTION_EXPERIMENT, "options", false, 0},
    {SECTION_EXPERIMENT, "include", false, 0},
    {SECTION_BUFFER, "count", false, 1},
    {SECTION_BUFFER, "shape", false, 1},
    {SECTION_BUFFER, "type", false, 0},
    {SECTION_BUFFER, "fill", true, 2},
    {SECTION_BUFFER, "values", false, 2},
    {SECTION_BUFFER, "text", false, 2},
    {SECTION_BUFFER, "file", false, 2},
    {SECTION_BUFFER, "transfer", false, 0},
    {SECTION_BUFFER, "expect", true, 0},
    {SECTION_BUFFER, "tolerance", false, 0},
    {SECTION_BUFFER, "view", false, 0},
    {SECTION_BUFFER, "feed", false, 0},
    {SECTION_STEP, "kernel", false, 0},
    {SECTION_STEP, "global", false, 0},
    {SECTION_STEP, "local", false, 0},
    {SECTION_STEP, "offset", false, 0},
    {SECTION_STEP, "arg", true, 0},
    {SECTION_STEP, "bytes", false, 0},
    {SECTION_STEP, "flops", false, 0},
    {SECTION_LESSON, "text", false, 0},
    {SECTION_LESSON, "solution", false, 0},
    {SECTION_LESSON, "checks", false, 0},
    {SECTION_RULE, "require", false, 3},
    {SECTION_RULE, "forbid", false, 3},
    {SECTION_RULE, "most_bytes_read", false, 3},
    {SECTION_RULE, "most_bytes_moved", false, 3},
    {SECTION_RULE, "message", false, 0},
};

const char *section_kind_name(enum section_kind kind)
{
    static const char *const names[SECTION_KIND_COUNT] = {
        "experiment", "params", "defines", "buffer", "step", "lesson", "rule"};
    return names[kind];
}

bool section_kind_takes_name(enum section_kind kind)
{
    return kind == SECTION_BUFFER || kind == SECTION_STEP || kind == SECTION_RULE;
}

const char *address_text(struct pool *pool, struct address address)
{
    if (address.kind == SECTION_PARAMS)
        return address.key;
    return pool_format(pool, "%s.%s",
                       *address.section ? address.section : section_kind_name(address.kind),
                       address.key);
}

struct strings section_keys(struct pool *pool, enum section_kind kind)
{
    struct strings names = {0};
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].kind == kind)
            strings_add(pool, &names, str_equal(keys[i].name, "arg") ? "arg.NAME" : keys[i].name);
    }
    return names;
}

const char *section_key(struct pool *pool, enum section_kind kind, const char *key)
{
    size_t length = str_name_length(key);
    const char *suffix = key + length;
    if (!length ||
        (*suffix && (*suffix != '.' || !str_name_length(suffix + 1) || strchr(suffix, ' '))))
        return NULL;
    if (kind == SECTION_PARAMS || kind == SECTION_DEFINES)
        return kind == SECTION_PARAMS || !*suffix ? key : NULL;
    const char *stem = str_lower(pool, pool_slice(pool, key, length));
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        bool suffix_fits = *suffix ? keys[i].takes_suffix : !str_equal(stem, "arg");
        if (keys[i].kind == kind && str_equal(keys[i].name, stem) && suffix_fits)
            return pool_format(pool, "%s%s", stem, suffix);
    }
    return NULL;
}

static const struct key *grouped_key(enum section_kind kind, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (keys[i].kind == kind && keys[i].group && str_starts(name, keys[i].name))
            return &keys[i];
    }
    return NULL;
}

bool section_keys_conflict(enum section_kind kind, const char *a, const char *b)
{
    const struct key *first = grouped_key(kind, a);
    const struct key *second = grouped_key(kind, b);
    return first && second && first != second && first->group == second->group;
}

struct experiment experiment_for_source(const char *path)
{
    struct experiment experiment = {.folder = "."};
    experiment_set(&experiment, EXPERIMENT_KEY("source"), path);
    return experiment;
}

struct experiment experiment_copy(const struct experiment *experiment)
{
    struct experiment copy = {0};
    struct pool *pool = &copy.pool;
    copy.path = pool_text_or_null(pool, experiment->path);
    copy.folder = pool_text_or_null(pool, experiment->folder);
    for (size_t i = 0; i < experiment->count; i++) {
        const struct section *from = &experiment->sections[i];
        struct section *to = POOL_APPEND(pool, copy.sections, copy.count);
        *to = (struct section){
            .kind = from->kind, .name = pool_text(pool, from->name), .line = from->line};
        for (size_t s = 0; s < from->count; s++) {
            const struct setting *setting = &from->settings[s];
            *POOL_APPEND(pool, to->settings, to->count) = (struct setting){
                pool_text(pool, setting->key), pool_text(pool, setting->value), setting->line};
        }
    }
    return copy;
}

static bool is_within(const struct experiment *part, const struct experiment *whole)
{
    for (size_t i = 0; i < part->count; i++) {
        const struct section *section = &part->sections[i];
        if (!experiment_section(whole, section->kind, section->name) &&
            section->kind == SECTION_STEP)
            return false;
        for (size_t s = 0; s < section->count; s++) {
            struct address address = {section->kind, section->name, section->settings[s].key};
            if (!str_equal(experiment_get(whole, address), section->settings[s].value))
                return false;
        }
    }
    return true;
}

bool experiment_equal(const struct experiment *a, const struct experiment *b)
{
    return is_within(a, b) && is_within(b, a);
}

void experiment_free(struct experiment *experiment)
{
    pool_free(&experiment->pool);
    *experiment = (struct experiment){0};
}

struct section *experiment_section(const struct experiment *experiment, enum section_kind kind,
                                   const char *name)
{
    for (size_t i = 0; i < experiment->count; i++) {
        if (experiment->sections[i].kind == kind && str_equal(experiment->sections[i].name, name))
            return &experiment->sections[i];
    }
    return NULL;
}

struct section *experiment_open_section(struct experiment *experiment, enum section_kind kind,
                                        const char *name)
{
    struct section *section = experiment_section(experiment, kind, name);
    if (!section) {
        section = POOL_APPEND(&experiment->pool, experiment->sections, experiment->count);
        *section = (struct section){.kind = kind, .name = pool_text(&experiment->pool, name)};
    }
    return section;
}

void experiment_drop_section(struct experiment *experiment, enum section_kind kind,
                             const char *name)
{
    const struct section *section = experiment_section(experiment, kind, name);
    if (section)
        ARRAY_REMOVE(experiment->sections, experiment->count,
                     (size_t)(section - experiment->sections));
}

struct setting *experiment_setting(const struct experiment *experiment, struct address address)
{
    const struct section *section = experiment_section(experiment, address.kind, address.section);
    for (size_t i = 0; section && i < section->count; i++) {
        if (str_equal(section->settings[i].key, address.key))
            return &section->settings[i];
    }
    return NULL;
}

const char *experiment_get(const struct experiment *experiment, struct address address)
{
    const struct setting *setting = experiment_setting(experiment, address);
    return setting ? setting->value : NULL;
}

void experiment_set(struct experiment *experiment, struct address address, const char *value)
{
    if (str_equal(experiment_get(experiment, address), value))
        return;
    struct section *section = experiment_open_section(experiment, address.kind, address.section);
    for (size_t i = section->count; i-- > 0;) {
        const char *key = section->settings[i].key;
        if (value ? section_keys_conflict(address.kind, key, address.key)
                  : str_equal(key, address.key))
            ARRAY_REMOVE(section->settings, section->count, i);
    }
    if (value) {
        struct pool *pool = &experiment->pool;
        struct setting *setting = experiment_setting(experiment, address);
        if (!setting)
            setting = POOL_APPEND(pool, section->settings, section->count);
        *setting = (struct setting){pool_text(pool, address.key), pool_text(pool, value), 0};
    } else if (section->count == 0 && (section->kind != SECTION_STEP || !*section->name)) {
        experiment_drop_section(experiment, address.kind, address.section);
    }
}

struct address buffer_size_key(const struct experiment *experiment, const char *buffer)
{
    return BUFFER_KEY(buffer,
                      experiment_get(experiment, BUFFER_KEY(buffer, "shape")) ? "shape" : "count");
}

static bool step_runs(const struct experiment *experiment, const struct section *step,
                      const char *kernel)
{
    return str_equal(step->name, kernel) ||
           str_equal(experiment_get(experiment, STEP_KEY(step->name, "kernel")), kernel);
}

void experiment_choose_kernel(struct experiment *experiment, const char *kernel)
{
    bool kept = false;
    for (size_t i = experiment->count; i-- > 0;) {
        const struct section *section = &experiment->sections[i];
        if (section->kind != SECTION_STEP || !*section->name)
            continue;
        if (step_runs(experiment, section, kernel))
            kept = true;
        else
            ARRAY_REMOVE(experiment->sections, experiment->count, i);
    }
    if (!kept)
        experiment_set(experiment, STEP_KEY("", "kernel"), kernel);
}

void experiment_name_step(struct experiment *experiment, const char *kernel)
{
    struct section *step = experiment_section(experiment, SECTION_STEP, "");
    if (!step || experiment_section(experiment, SECTION_STEP, kernel))
        return;
    step->name = pool_text(&experiment->pool, kernel);
    experiment_set(experiment, STEP_KEY(step->name, "kernel"), NULL);
}

/* A step is named by --set before the kernels are known, so a bare source takes any name. */
static bool find_step(struct experiment *experiment, struct pool *pool, struct address *address,
                      struct findings *findings)
{
    struct strings names = {0};
    for (size_t i = 0; i < experiment->count; i++) {
        if (experiment->sections[i].kind == SECTION_STEP && *experiment->sections[i].name)
            strings_add(pool, &names, experiment->sections[i].name);
    }
    const char *chosen = experiment_get(experiment, STEP_KEY("", "kernel"));
    if (chosen)
        strings_add(pool, &names, chosen);
    if (names.count && !strings_has(&names, address->section)) {
        findings_input_error(findings, "input-unknown-step", NOWHERE, "there is no step named '%s'",
                             address->section);
        findings_suggest(findings, strings_suggest(pool, &names, address->section));
        return false;
    }
    if (!experiment_section(experiment, SECTION_STEP, address->section))
        experiment_name_step(experiment, address->section);
    return true;
}

/* Keys of buffers and of steps never coincide, so the key tells what stands before the dot. */
struct address experiment_address(const struct experiment *experiment, struct pool *pool,
                                  const char *text)
{
    const char *dot = strchr(text, '.');
    if (!dot)
        return experiment_get(experiment, DEFINE_KEY(text)) ? DEFINE_KEY(text) : PARAM_KEY(text);
    const char *owner = pool_slice(pool, text, (size_t)(dot - text));
    for (enum section_kind kind = 0; kind <= SECTION_STEP; kind++) {
        const char *key = section_key(pool, kind, dot + 1);
        if (key && (kind >= SECTION_BUFFER || str_equal(owner, section_kind_name(kind))))
            return (struct address){kind, kind >= SECTION_BUFFER ? owner : "", key};
    }
    return PARAM_KEY(text); /* perhaps a struct's field; resolving tells */
}

bool experiment_assign(struct experiment *experiment, const char *assignment,
                       struct findings *findings)
{
    struct pool scratch = {0};
    const char *sign = strchrnul(assignment, '=');
    struct address address = experiment_address(
        experiment, &scratch, str_trim(&scratch, assignment, (size_t)(sign - assignment)));
    /* Both are keywords of OpenCL C, so no argument has such a name. */
    if (*sign && address.kind == SECTION_PARAMS && str_among(address.key, "global local") &&
        !experiment_get(experiment, address)) {
        experiment_set_for_all_steps(experiment, address.key,
                                     str_trim(&scratch, sign + 1, strlen(sign + 1)));
        pool_free(&scratch);
        return true;
    }
    bool done = *sign && section_key(&scratch, address.kind, address.key) &&
                (address.kind < SECTION_BUFFER || *address.section);
    if (!done) {
        findings_input_error(findings, "input-bad-assignment", NOWHERE,
                             "'%s' is not of the form KEY=VALUE", assignment);
        findings_fix(
            findings,
            "write n=16 for a parameter, a.count=16 for a buffer, or triad.local=64 for a step");
    } else if (address.kind == SECTION_STEP) {
        done = find_step(experiment, &scratch, &address, findings);
    }
    if (done) {
        bool in_buffer = address.kind == SECTION_BUFFER;
        const char *value = sign + 1;
        if (!in_buffer || !str_equal(address.key, "text"))
            value = str_trim(&scratch, value, strlen(value));
        bool is_path = in_buffer
                           ? str_equal(address.key, "file")
                           : address.kind == SECTION_EXPERIMENT && str_equal(address.key, "source");
        if (is_path && !str_equal(experiment->folder, "."))
            value = path_absolute(&scratch, path_expand_home(&scratch, value));
        experiment_set(experiment, address, value);
    }
    pool_free(&scratch);
    return done;
}

const char *experiment_path(struct pool *pool, const struct experiment *experiment,
                            const char *path)
{
    return path_join(pool, experiment->folder, path_expand_home(pool, path));
}

const char *experiment_source(struct pool *pool, const struct experiment *experiment)
{
    const char *source = experiment_get(experiment, EXPERIMENT_KEY("source"));
    return experiment_path(pool, experiment, source ? source : "");
}

void experiment_locate(const struct experiment *experiment, struct findings *findings)
{
    struct pool scratch = {0};
    for (size_t f = 0; experiment->path && f < findings->count; f++) {
        struct place *place = &findings->items[f].place;
        for (size_t i = 0; place->field && !place->file && i < experiment->count; i++) {
            const struct section *section = &experiment->sections[i];
            for (size_t s = 0; s < section->count; s++) {
                const struct setting *setting = &section->settings[s];
                struct address address = {section->kind, section->name, setting->key};
                if (setting->line && str_equal(address_text(&scratch, address), place->field)) {
                    place->file = pool_text(&findings->pool, experiment->path);
                    place->line = setting->line;
                }
            }
        }
    }
    pool_free(&scratch);
}

void experiment_set_for_all_steps(struct experiment *experiment, const char *key, const char *value)
{
    bool has_steps = false;
    for (size_t i = 0; value && i < experiment->count; i++) {
        if (experiment->sections[i].kind == SECTION_STEP) {
            experiment_set(experiment, STEP_KEY(experiment->sections[i].name, key), value);
            has_steps = true;
        }
    }
    if (value && !has_steps)
        experiment_set(experiment, STEP_KEY("", key), value);
}
