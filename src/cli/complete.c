#include "cli/complete.h"

#include "base/path.h"
#include "base/text.h"
#include "cli/options.h"
#include "engine/platform/drivers.h"
#include "engine/session/catalog.h"

#include <stdio.h>
#include <string.h>

struct completion {
    struct pool pool;
    struct options before; /* what the earlier words say */
    struct strings (*list_themes)(struct pool *);
    const char *rest;  /* the end of the partial word that is being completed */
    const char *paths; /* files, folders or nothing */
    struct strbuf words;
};

static void add_word(struct completion *completion, const char *word, const char *description)
{
    struct pool *pool = &completion->pool;
    bool is_plain = !strpbrk(word, "\t\n") && str_equal(text_printable(pool, word), word);
    if (is_plain && str_starts(word, completion->rest))
        strbuf_format(&completion->words, "%s\t%s\n", word,
                      str_replace_all(pool, text_printable(pool, description), "\n", " "));
}

static void add_options(struct completion *completion)
{
    for (enum option_id id = 0; id < OPTION_COUNT; id++) {
        const struct option_info *info = &option_table[id];
        if (!option_goes_with(id, completion->before.command))
            continue;
        add_word(completion, label_format("--%s", info->name).text, info->help);
        if (info->letter)
            add_word(completion, label_format("-%c", info->letter).text, info->help);
    }
}

static void add_lessons(struct completion *completion)
{
    struct course course = course_load(options_get(&completion->before, OPTION_LESSONS));
    for (size_t i = 0; i < course.count; i++)
        add_word(completion, course.lessons[i].name,
                 pool_format(&completion->pool, "Lesson: %s", course.lessons[i].title));
    course_free(&course);
}

static void add_devices(struct completion *completion)
{
    for (enum device_type type = 0; type <= DEVICE_SIMULATOR; type++)
        add_word(completion, device_type_name(type), "a device of this type");
    if (command_table[completion->before.command].takes_all_devices)
        add_word(completion, "all", "every device");
    struct drivers drivers = drivers_find(SEARCH_USUAL);
    for (size_t i = 0; i < drivers.count; i++) {
        if (drivers.items[i].icd)
            add_word(completion, path_stem(&completion->pool, drivers.items[i].icd),
                     "a device of this driver");
    }
    drivers_free(&drivers);
}

static void add_offer(struct completion *completion, enum offer offer)
{
    switch (offer) {
    case OFFER_NOTHING:
        break;
    case OFFER_FILES:
        completion->paths = "files";
        break;
    case OFFER_FOLDERS:
        completion->paths = "folders";
        break;
    case OFFER_KEYED_FILES:
    case OFFER_SETTING: {
        const char *sign = strchr(completion->rest, '=');
        if (sign && (offer == OFFER_KEYED_FILES || strstr(completion->rest, ".file=") ||
                     strstr(completion->rest, ".reference="))) {
            completion->rest = sign + 1;
            completion->paths = "files";
        }
        break;
    }
    case OFFER_WHAT: {
        struct catalog catalog = catalog_load(&completion->pool, NULL);
        for (size_t i = 0; i < catalog.count; i++)
            add_word(completion, catalog.entries[i].name, catalog.entries[i].title);
        add_lessons(completion);
        completion->paths = "files";
        break;
    }
    case OFFER_LESSONS:
        add_lessons(completion);
        break;
    case OFFER_THEMES: {
        struct strings names = completion->list_themes(&completion->pool);
        for (size_t i = 0; i < names.count; i++)
            add_word(completion, names.items[i], "");
        break;
    }
    case OFFER_DEVICES:
        add_devices(completion);
        break;
    case OFFER_AUTO:
        add_word(completion, "auto", "the driver chooses");
        break;
    }
    /* A name is the usual thing, and files would hide it. */
    if ((offer == OFFER_LESSONS || offer == OFFER_THEMES) && !completion->words.length)
        completion->paths = "files";
}

static void add_operands(struct completion *completion)
{
    const struct options *before = &completion->before;
    bool is_first = before->command == COMMAND_EXPLORE && !before->what && !before->ended;
    for (enum command_id id = COMMAND_LIST; is_first && id < COMMAND_ID_COUNT; id++)
        add_word(completion, command_table[id].name, command_table[id].summary);
    /* The bundled names would hide the commands, so they wait for a first letter. */
    if (is_first && (options_get(before, OPTION_HELP) ||
                     (!*completion->rest && !options_get(before, OPTION_LESSONS))))
        return;
    if (!before->what)
        add_offer(completion, command_table[before->command].first_operand);
    else if (before->command == COMMAND_GRADE || before->command == COMMAND_TEST)
        add_offer(completion, OFFER_FILES);
}

/* argv[1] is the partial word. */
static void add_all(struct completion *completion, char **argv)
{
    const struct options *before = &completion->before;
    const char *attached;
    enum option_id id = options_find(2, argv, &attached);
    if (before->unfinished) {
        add_offer(completion, before->unfinished->offer);
    } else if (before->ended || completion->rest[0] != '-') {
        add_operands(completion);
    } else if (id != OPTION_COUNT && attached) {
        completion->rest = attached;
        add_offer(completion, option_table[id].offer);
    } else {
        add_options(completion);
    }
}

int cli_complete(int argc, char **argv, struct strings (*list_themes)(struct pool *))
{
    const char *partial = argv[argc - 1];
    struct completion completion = {
        .list_themes = list_themes, .rest = partial, .paths = "nothing"};
    struct findings ignored = {0}; /* an unfinished line is seldom a valid one */
    options_parse(argc - 1, argv, &completion.before, &ignored);
    if (!strchr(partial, '\n'))
        add_all(&completion, argv + argc - 2);
    printf("%.*s\n%s\n%s", (int)(completion.rest - partial), partial, completion.paths,
           strbuf_text(&completion.words));
    strbuf_free(&completion.words);
    findings_free(&ignored);
    options_free(&completion.before);
    pool_free(&completion.pool);
    return EXIT_FINE;
}
