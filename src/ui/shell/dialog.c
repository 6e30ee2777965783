/* What takes all keys until it is closed: help, menus and one-line questions. */
#include "ui/widgets/widgets.h"

#include "base/file.h"
#include "base/path.h"

#include <string.h>

enum { DIALOG_WIDTH = 80, KEYS_WIDTH = 17 };

void dialog_close(struct app *app)
{
    field_free(&app->dialog.field);
    pool_free(&app->dialog.pool);
    app->dialog = (struct dialog){0};
}

static struct dialog *begin(struct app *app, enum dialog_kind kind, const char *title)
{
    dialog_close(app);
    app->dialog.kind = kind;
    app->dialog.title = pool_text(&app->dialog.pool, title);
    return &app->dialog;
}

void dialog_text(struct app *app, const char *title, const char *text, bool is_bare)
{
    struct dialog *dialog = begin(app, DIALOG_TEXT, title);
    dialog->text = pool_text(&dialog->pool, text);
    dialog->is_bare = is_bare;
}

void dialog_help(struct app *app)
{
    const struct pane *pane = panes[app->layout.focus];
    dialog_text(app, label_format("Help: %s", pane->name).text,
                with_keys(&app->frame_pool, pane->help), false);
    app->dialog.lists_keys = true;
}

void dialog_menu(struct app *app, const char *title, const struct menu_item *items, size_t count,
                 size_t current, void (*choose)(struct app *app, size_t index, const char *name))
{
    struct dialog *dialog = begin(app, DIALOG_MENU, title);
    for (size_t i = 0; i < count; i++)
        *POOL_APPEND(&dialog->pool, dialog->items, dialog->item_count) =
            (struct menu_item){items[i].key, pool_text(&dialog->pool, items[i].name),
                               pool_text(&dialog->pool, items[i].meaning)};
    dialog->scroller = (struct scroller){.cursor = current, .count = count};
    dialog->choose = choose;
}

void dialog_prompt(struct app *app, struct prompt prompt, const char *text)
{
    struct dialog *dialog = begin(app, DIALOG_PROMPT, prompt.label);
    dialog->prompt = prompt;
    field_offer(&dialog->field, text);
}

void complete_path(struct field *field, const char *folder)
{
    struct pool scratch = {0};
    const char *typed = pool_text(&scratch, strbuf_text(&field->text));
    const char *start = path_name(typed);
    const char *typed_folder = pool_slice(&scratch, typed, (size_t)(start - typed));
    const char *searched =
        path_join(&scratch, folder, *typed_folder ? path_expand_home(&scratch, typed_folder) : ".");
    struct strings names;
    const char *first = NULL;
    size_t common = 0;
    size_t matches = 0;
    file_list(&scratch, searched, &names);
    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        if (!str_starts(name, start) || (!*start && *name == '.'))
            continue;
        if (!matches++)
            common = strlen(first = name);
        while (strncmp(first, name, common) != 0 || ((unsigned char)first[common] & 0xc0) == 0x80)
            common--;
    }
    if (first) {
        bool is_folder = matches == 1 && file_is_folder(path_join(&scratch, searched, first));
        field_set(field, pool_format(&scratch, "%s%.*s%s", typed_folder, (int)common, first,
                                     is_folder ? "/" : ""));
    }
    pool_free(&scratch);
}

static void cancel(struct app *app)
{
    if (app->dialog.prompt.change)
        app->dialog.prompt.change(app, "");
    app->intent = INTENT_NONE;
    dialog_close(app);
}

/* The dialog is closed first, since what follows may open the next one. */
static void prompt_input(struct app *app, const struct input *input)
{
    struct dialog *dialog = &app->dialog;
    struct prompt prompt = dialog->prompt;
    if (field_input(&dialog->field, input)) {
        if (prompt.change)
            prompt.change(app, strbuf_text(&dialog->field.text));
    } else if (input->key == INPUT_TAB && prompt.completes_paths) {
        complete_path(&dialog->field, screen_of(app->layout.focus) == SCREEN_KERNELS
                                          ? app->kernels.library.folder
                                          : ".");
    } else if (input->key == INPUT_ENTER ||
               (prompt.change && (input->key == INPUT_UP || input->key == INPUT_DOWN))) {
        struct pool scratch = {0};
        const char *text =
            str_trim(&scratch, strbuf_text(&dialog->field.text), dialog->field.text.length);
        dialog_close(app);
        prompt.accept(app, text);
        pool_free(&scratch);
    }
}

static void menu_input(struct app *app, const struct input *input)
{
    struct dialog *dialog = &app->dialog;
    size_t chosen = input->key == INPUT_ENTER ? dialog->scroller.cursor : SIZE_MAX;
    if (input->key == INPUT_CLICK && rect_holds(dialog->list_area, input->x, input->y))
        chosen = dialog->scroller.top + (size_t)(input->y - dialog->list_area.y);
    for (size_t i = 0; i < dialog->item_count; i++) {
        if (dialog->items[i].key && (uint32_t)dialog->items[i].key == input->key)
            chosen = i;
    }
    if (chosen >= dialog->item_count)
        return;
    struct dialog closed = *dialog;
    *dialog = (struct dialog){0};
    closed.choose(app, chosen, closed.items[chosen].name);
    pool_free(&closed.pool);
}

static void browse(struct app *app)
{
    const struct dialog *dialog = &app->dialog;
    if (dialog->prompt.change && dialog->scroller.cursor < dialog->item_count)
        dialog->prompt.change(app, dialog->items[dialog->scroller.cursor].name);
}

void dialog_input(struct app *app, const struct input *input)
{
    struct dialog *dialog = &app->dialog;
    enum action action = action_for(input->key, app->layout.focus);
    if (input->key == INPUT_WHEEL_UP || input->key == INPUT_WHEEL_DOWN)
        action = input->key == INPUT_WHEEL_UP ? ACTION_UP : ACTION_DOWN;
    if (!input->pasted && (input->key == INPUT_ESCAPE || input->key == CONTROL('c')))
        cancel(app);
    else if (dialog->kind == DIALOG_PROMPT)
        prompt_input(app, input);
    else if (input->pasted)
        return;
    else if (scroller_act(&dialog->scroller, action))
        browse(app);
    else if (dialog->kind == DIALOG_MENU)
        menu_input(app, input);
    else if (input->key != INPUT_CLICK || !dialog->is_bare)
        dialog_close(app);
}

static struct panel open_box(struct app *app, struct rect within, int width, int lines)
{
    struct rect frame = rect_centred(within, width, lines + 2);
    struct panel panel = {frame, rect_inset(frame, 2, 1), pen_on(rect_inset(frame, 1, 0), 0), {0},
                          true,  &app->frame_pool};
    canvas_fill(frame, STYLE_TEXT);
    canvas_frame(frame, true);
    pen_format(&panel.title, STYLE_FOCUS, " %s ", app->dialog.title);
    return panel;
}

static void draw_menu(struct app *app, struct rect within)
{
    struct dialog *dialog = &app->dialog;
    int names = 0;
    int meanings = 0;
    for (size_t i = 0; i < dialog->item_count; i++) {
        names = MAX(names, text_width(dialog->items[i].name) + (dialog->items[i].key ? 5 : 2));
        meanings = MAX(meanings, text_width(dialog->items[i].meaning));
    }
    struct panel panel = open_box(app, within, MAX(names + meanings, text_width(dialog->title)) + 4,
                                  (int)MIN(dialog->item_count, INT16_MAX));
    dialog->list_area = panel.inside;
    scroller_fit(&dialog->scroller, dialog->item_count, panel.inside.height);
    for (size_t i = dialog->scroller.top;
         i < MIN(dialog->item_count, dialog->scroller.top + dialog->scroller.height); i++) {
        const struct menu_item *item = &dialog->items[i];
        struct pen pen = list_pen(&panel, &dialog->scroller, i);
        if (item->key)
            pen_format(&pen, STYLE_KEY, "%c  ", item->key);
        pen_cell(&pen, STYLE_TEXT, item->name, names - (item->key ? 3 : 0));
        pen_finish(&pen, STYLE_DIM, item->meaning);
    }
    canvas_scrollbar(panel.frame, dialog->scroller.top, dialog->scroller.height,
                     dialog->item_count);
}

static void add_key_lines(struct app *app, struct entry_lines *lines)
{
    struct pool *pool = &app->frame_pool;
    *POOL_APPEND(pool, lines->items, lines->count) = (struct entry_line){.lead = "", .text = ""};
    for (size_t i = 0; i < key_binding_count; i++) {
        const struct key_binding *binding = &key_bindings[i];
        struct strings names = {0};
        for (size_t k = 0; k < COUNT_OF(binding->keys) && binding->keys[k]; k++)
            strings_add(pool, &names, pool_text(pool, key_label(binding->keys[k]).text));
        if (names.count && binding_works_in(binding, app->layout.focus))
            *POOL_APPEND(pool, lines->items, lines->count) =
                (struct entry_line){.lead = strings_join(pool, &names, " "), .text = binding->help};
    }
}

static void draw_text(struct app *app, struct rect within)
{
    struct dialog *dialog = &app->dialog;
    struct entry_lines lines = {0};
    struct strings wrapped =
        text_wrap(&app->frame_pool, dialog->text,
                  dialog->is_bare ? within.width : MIN(within.width, DIALOG_WIDTH) - 4);
    for (size_t i = 0; i < wrapped.count; i++)
        *POOL_APPEND(&app->frame_pool, lines.items, lines.count) =
            (struct entry_line){.lead = "", .text = wrapped.items[i]};
    if (dialog->lists_keys)
        add_key_lines(app, &lines);
    struct panel panel = {.inside = within};
    if (dialog->is_bare)
        canvas_fill(within, STYLE_TEXT);
    else
        panel = open_box(app, within, DIALOG_WIDTH, (int)lines.count);
    scroller_fit_page(&dialog->scroller, lines.count, panel.inside.height);
    for (size_t i = dialog->scroller.top; i < lines.count; i++) {
        struct pen pen = pen_on(panel.inside, (int)(i - dialog->scroller.top));
        pen_cell(&pen, STYLE_KEY, lines.items[i].lead, *lines.items[i].lead ? KEYS_WIDTH : 0);
        pen_finish(&pen, STYLE_TEXT, lines.items[i].text);
    }
    canvas_scrollbar(panel.frame, dialog->scroller.top, dialog->scroller.height, lines.count);
}

void dialog_draw(struct app *app, struct rect screen)
{
    struct dialog *dialog = &app->dialog;
    rect_cut_bottom(&screen, 1);
    if (dialog->kind == DIALOG_PROMPT) {
        struct rect line = rect_cut_bottom(&screen, 1);
        struct pen pen = pen_on(rect_inset(line, 1, 0), 0);
        canvas_fill(line, STYLE_TEXT);
        pen_format(&pen, STYLE_KEY, "%s: ", dialog->title);
        field_draw(&dialog->field, &pen, dialog->prompt.hint);
        return;
    }
    rect_cut_top(&screen, 1);
    if (dialog->kind == DIALOG_MENU)
        draw_menu(app, screen);
    else if (dialog->kind == DIALOG_TEXT)
        draw_text(app, screen);
}
