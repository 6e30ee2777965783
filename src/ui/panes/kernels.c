/* The Kernels screen: what there is to open, and a preview of it. */
#include "ui/widgets/widgets.h"

#include "base/file.h"
#include "base/path.h"

/* An item of the library, or the heading of a shelf. */
struct shelf_row {
    enum shelf shelf;
    const struct library_item *item;
};

struct shelf_rows {
    struct shelf_row *items;
    size_t count;
};

static struct shelf_rows list_rows(const struct kernels_view *view, struct pool *pool)
{
    struct shelf_rows rows = {0};
    for (size_t i = 0; i < view->library.count; i++) {
        const struct library_item *item = &view->library.items[i];
        if (view->filter && !str_contains_nocase(item->label, view->filter) &&
            !(item->shelf == SHELF_BUNDLED && str_contains_nocase(item->note, view->filter)))
            continue;
        if (!rows.count || rows.items[rows.count - 1].shelf != item->shelf)
            *POOL_APPEND(pool, rows.items, rows.count) = (struct shelf_row){item->shelf, NULL};
        *POOL_APPEND(pool, rows.items, rows.count) = (struct shelf_row){item->shelf, item};
    }
    return rows;
}

/* Also moves the cursor off a heading: upwards if `upwards`, and there is anything above. */
static const struct library_item *selected_item(struct kernels_view *view, bool upwards)
{
    struct pool scratch = {0};
    struct shelf_rows rows = list_rows(view, &scratch);
    size_t *cursor = &view->list.cursor;
    const struct library_item *item = NULL;
    if (rows.count) {
        *cursor = MIN(*cursor, rows.count - 1);
        if (!rows.items[*cursor].item)
            *cursor = upwards && *cursor ? *cursor - 1 : *cursor + 1;
        item = rows.items[*cursor].item;
    }
    pool_free(&scratch);
    return item;
}

void library_show_folder(struct app *app, const char *folder)
{
    struct kernels_view *view = &app->kernels;
    struct pool scratch = {0};
    const struct library_item *selected = selected_item(view, false);
    struct library old = view->library;
    view->library = library_load(folder ? folder : old.folder ? old.folder : ".");
    text_replace(&view->filter, NULL);
    const char *wanted = folder     ? old.folder
                         : selected ? selected->path
                                    : NULL; /* the folder just left, or the same item */
    enum shelf shelf = !folder && selected ? selected->shelf : SHELF_FOLDER;
    struct shelf_rows rows = list_rows(view, &scratch);
    for (size_t i = 0; i < rows.count; i++) {
        const struct library_item *item = rows.items[i].item;
        if (folder && !item && rows.items[i].shelf == SHELF_FOLDER)
            view->list.cursor = (view->list.top = i) + 2;
        if (item && item->shelf == shelf && str_equal(item->path, wanted) &&
            !(folder && str_equal(item->label, "../")))
            view->list.cursor = i;
    }
    if (view->library.failure)
        app_say(app, STYLE_ERROR, "Cannot read %s: %s.", view->library.folder,
                view->library.failure);
    library_free(&old);
    pool_free(&scratch);
}

static void draw_item(struct pen *pen, const struct library_item *item)
{
    enum { LABEL_WIDTH = 16, ROOM_FOR_NOTES = 40 };
    bool shows_note = *item->note && pen_room(pen) >= ROOM_FOR_NOTES;
    pen->x++;
    pen_cell(pen,
             item->is_folder   ? STYLE_VALUE
             : item->is_likely ? STYLE_TEXT
                               : STYLE_DIM,
             item->label,
             shows_note ? MAX(LABEL_WIDTH, text_width(item->label) + 1) : pen_room(pen));
    pen_finish(pen, STYLE_DIM, item->note);
}

static void library_draw(struct app *app, struct panel *panel)
{
    static const char *const headings[] = {"Bundled", "Recent"};
    struct kernels_view *view = &app->kernels;
    const struct library_item *selected = selected_item(view, false);
    struct shelf_rows rows = list_rows(view, panel->pool);
    scroller_fit(&view->list, rows.count, panel->inside.height);
    if (view->list.cursor == 1)
        view->list.top = 0;
    for (size_t i = view->list.top; i < MIN(rows.count, view->list.top + view->list.height); i++) {
        struct pen pen = list_pen(panel, &view->list, i);
        if (rows.items[i].item)
            draw_item(&pen, rows.items[i].item);
        else if (rows.items[i].shelf == SHELF_FOLDER)
            pen_write(&pen, STYLE_HEADING,
                      text_tail(panel->pool, path_brief(panel->pool, view->library.folder),
                                pen_room(&pen)));
        else
            pen_write(&pen, STYLE_HEADING, headings[rows.items[i].shelf]);
    }
    if (view->filter)
        pen_format(&panel->remark, STYLE_NOTE, rows.count ? " \"%s\" " : " no \"%s\" ",
                   view->filter);
    if (selected && panel->has_focus)
        app->hint = selected->shelf == SHELF_BUNDLED
                        ? selected->note
                        : text_tail(panel->pool, selected->path, app->arrangement.status.width - 2);
    canvas_scrollbar(panel->frame, view->list.top, view->list.height, rows.count);
}

static void open_path(struct app *app, const char *typed)
{
    struct pool scratch = {0};
    const char *path =
        path_join(&scratch, app->kernels.library.folder, path_expand_home(&scratch, typed));
    if (*typed && file_is_folder(path))
        library_show_folder(app, path);
    else if (*typed)
        documents_open(app, file_exists(path) || !str_equal(path_name(path), typed)
                                ? path_brief_from_here(&scratch, path)
                                : typed);
    pool_free(&scratch);
}

static void search(struct app *app, const char *text)
{
    text_replace(&app->kernels.filter, *text ? text : NULL);
    app->kernels.list.cursor = 0;
}

static void end_search(struct app *app, const char *text)
{
    (void)text;
    app_focus(app, PANE_LIBRARY);
}

static bool screen_act(struct app *app, enum action action)
{
    const struct library_item *item = selected_item(&app->kernels, false);
    if (action == ACTION_OPEN && item)
        open_path(app, item->path);
    else if (action == ACTION_PARENT_FOLDER)
        open_path(app, "..");
    else if (action == ACTION_OPEN_PATH)
        dialog_prompt(app,
                      (struct prompt){.label = "Open",
                                      .hint = "a file or a folder",
                                      .accept = open_path,
                                      .completes_paths = true},
                      "");
    else if (action == ACTION_SEARCH)
        dialog_prompt(app,
                      (struct prompt){.label = "Search",
                                      .hint = "part of a name",
                                      .accept = end_search,
                                      .change = search},
                      "");
    else if (action == ACTION_BACK && app->kernels.filter)
        search(app, "");
    else
        return false;
    return true;
}

static bool library_act(struct app *app, enum action action)
{
    struct kernels_view *view = &app->kernels;
    const struct library_item *item = selected_item(view, false);
    if (scroller_act(&view->list, action)) {
        selected_item(view, action == ACTION_UP || action == ACTION_PAGE_UP);
        view->code = (struct code_view){0};
        return true;
    }
    if (action == ACTION_RIGHT && item && !item->is_folder)
        app_focus(app, PANE_PREVIEW);
    if (action == ACTION_LEFT || (action == ACTION_RIGHT && item && item->is_folder))
        action = action == ACTION_LEFT ? ACTION_PARENT_FOLDER : ACTION_OPEN;
    return screen_act(app, action);
}

static void library_click(struct app *app, int x, int y)
{
    struct scroller *list = &app->kernels.list;
    (void)x;
    if (list->cursor == list->top + (size_t)y)
        screen_act(app, ACTION_OPEN);
    else
        list->cursor = list->top + (size_t)y;
}

const struct pane library_pane = {
    .name = "Kernels",
    .help = "The bundled experiments, the files that you opened last, and a folder to browse. A "
            "kernel source may have any name; an .ini file is "
            "a saved experiment. Looking at a file never runs it. Opening it does, and on a CPU "
            "device a kernel is native code that runs as you.",
    .draw = library_draw,
    .act = library_act,
    .click = library_click,
};

static void preview_draw(struct app *app, struct panel *panel)
{
    struct kernels_view *view = &app->kernels;
    const struct library_item *item = selected_item(view, false);
    if (!item || item->is_folder) {
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         item ? "A folder. Enter opens it." : "Nothing matches. Esc shows all.");
        return;
    }
    preview_load(&view->preview, item->path);
    pen_format(&panel->title, STYLE_DIM, "%s ", path_name(view->preview.source_path));
    struct rect head = rect_cut_top(
        &panel->inside,
        MIN((int)text_wrap(panel->pool, view->preview.description, panel->inside.width).count + 1,
            panel->inside.height / 2));
    canvas_paragraph(&head, STYLE_NOTE, view->preview.description);
    code_draw(&view->code, panel, &(struct code){.text = view->preview.source, .is_source = true});
}

static bool preview_act(struct app *app, enum action action)
{
    if (action == ACTION_LEFT && !app->kernels.code.shift)
        app_focus(app, PANE_LIBRARY);
    return code_act(&app->kernels.code, action) || screen_act(app, action);
}

const struct pane preview_pane = {
    .name = "Preview",
    .help =
        "The selected file's description and source. Nothing is built or run until you open it.",
    .draw = preview_draw,
    .act = preview_act,
};
