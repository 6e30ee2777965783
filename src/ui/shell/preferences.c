/* The settings and the theme in use, and changing the theme while the explorer runs. */
#include "ui/shell/app.h"

#include "ui/terminal/terminal.h"

static const char *theme_in_use(const struct shell *shell)
{
    return shell->settings.theme ? shell->settings.theme : "default";
}

bool preferences_load(struct shell *shell, const char *named, struct theme *theme,
                      struct findings *findings)
{
    const char *problem = settings_load(&shell->scratch, &shell->settings);
    if (named)
        text_replace(&shell->settings.theme, named);
    *theme = theme_plain();
    const char *theme_problem = theme_load(&shell->scratch, theme_in_use(shell), theme);
    if (theme_problem && named)
        findings_input_error(findings, "input-bad-theme", NOWHERE, "%s", theme_problem);
    if (theme_problem) {
        text_replace(&shell->settings.theme, NULL);
        theme_load(&shell->scratch, theme_in_use(shell), theme);
    }
    if (problem || theme_problem)
        shell_say(shell, STYLE_WARNING, "Using the default %s: %s",
                  problem ? "settings and keys" : "theme", problem ? problem : theme_problem);
    return !findings->count;
}

static bool show_theme(struct shell *shell, const char *name)
{
    struct theme theme;
    const char *problem = theme_load(&shell->scratch, name, &theme);
    if (problem)
        shell_say(shell, STYLE_ERROR, "%s", problem);
    else
        terminal_use_theme(&theme);
    return !problem;
}

static void preview_theme(void *shell, const char *name)
{
    show_theme(shell, *name ? name : theme_in_use(shell));
}

static void use_theme(void *context, struct menu_choice choice)
{
    struct shell *shell = context;
    if (!show_theme(shell, choice.name)) {
        preview_theme(shell, "");
        return;
    }
    text_replace(&shell->settings.theme, choice.name);
    shell_keep_setting(shell, "theme", choice.name);
}

void preferences_choose_theme(void *context)
{
    struct shell *shell = context;
    struct strings names = theme_names(&shell->scratch);
    size_t current = strings_find(&names, theme_in_use(shell));
    dialog_menu(
        shell->dialog, "Theme",
        (struct menu){use_theme, shell, current < names.count ? current : 0, preview_theme});
    for (size_t i = 0; i < names.count; i++) {
        struct theme theme;
        const char *problem = theme_load(&shell->scratch, names.items[i], &theme);
        dialog_add_item(shell->dialog, 0, names.items[i],
                        problem ? "has a mistake" : theme.title.text);
    }
}
