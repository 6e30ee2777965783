/* The settings and the theme in use, and changing them while the explorer runs. */
#include "ui/shell/app.h"

#include "ui/terminal/terminal.h"

static const char *theme_in_use(const struct app *app)
{
    return app->settings.theme ? app->settings.theme : "default";
}

bool app_load_preferences(struct app *app, struct theme *theme, struct findings *findings)
{
    struct pool scratch = {0};
    const char *named = options_get(app->options, OPTION_THEME);
    const char *problem = settings_load(&scratch, &app->settings);
    settings_bind(&app->settings);
    if (named)
        text_replace(&app->settings.theme, named);
    *theme = theme_plain();
    const char *theme_problem = theme_load(&scratch, theme_in_use(app), theme);
    if (theme_problem && named)
        findings_input_error(findings, "input-bad-theme", NOWHERE, "%s", theme_problem);
    if (theme_problem) {
        text_replace(&app->settings.theme, NULL);
        theme_load(&scratch, theme_in_use(app), theme);
    }
    if (problem || theme_problem)
        app_say(app, STYLE_WARNING, "Using the default %s: %s",
                problem ? "settings and keys" : "theme", problem ? problem : theme_problem);
    pool_free(&scratch);
    return !findings->count;
}

void app_keep_setting(struct app *app, const char *key, const char *value)
{
    struct pool scratch = {0};
    const char *problem = settings_store(&scratch, key, value);
    if (problem)
        app_say(app, STYLE_WARNING, "This lasts only until you quit: %s", problem);
    pool_free(&scratch);
}

static bool show_theme(struct app *app, const char *name)
{
    struct pool scratch = {0};
    struct theme theme;
    const char *problem = theme_load(&scratch, name, &theme);
    if (problem)
        app_say(app, STYLE_ERROR, "%s", problem);
    else
        terminal_use_theme(&theme);
    pool_free(&scratch);
    return !problem;
}

static void preview_theme(struct app *app, const char *name)
{
    show_theme(app, *name ? name : theme_in_use(app));
}

static void use_theme(struct app *app, size_t index, const char *name)
{
    (void)index;
    if (!show_theme(app, name)) {
        preview_theme(app, "");
        return;
    }
    text_replace(&app->settings.theme, name);
    app_keep_setting(app, "theme", name);
}

void app_choose_theme(struct app *app)
{
    struct pool scratch = {0};
    struct strings names = theme_names(&scratch);
    struct menu_item *items = pool_alloc(&scratch, names.count, sizeof *items);
    for (size_t i = 0; i < names.count; i++) {
        struct theme theme;
        items[i] = (struct menu_item){0, names.items[i],
                                      theme_load(&scratch, names.items[i], &theme)
                                          ? "has a mistake"
                                          : pool_text(&scratch, theme.title.text)};
    }
    size_t current = strings_find(&names, theme_in_use(app));
    dialog_menu(app, "Theme", items, names.count, current < names.count ? current : 0, use_theme);
    app->dialog.prompt.change = preview_theme;
    pool_free(&scratch);
}
