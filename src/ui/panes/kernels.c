/* The Kernels screen: what there is to open, and a preview of it. */
#include "base/file.h"
#include "base/path.h"
#include "engine/session/library.h"
#include "ui/shell/documents.h"
#include "ui/widgets/widgets.h"

extern const struct pane_type kernels_pane, preview_pane;

struct kernels_view {
    struct pane pane;
    struct library library;
    const char *filter;
    const struct library_item **items; /* that match it; NULL is the heading of the next one */
    size_t count;
};

struct preview_view {
    struct pane pane;
    struct preview preview;
    struct rect description;
};

static void list_rows(struct kernels_view *view, const char *filter)
{
    struct pool *pool = &view->pane.pool;
    pool_free(pool);
    view->filter = *filter ? pool_text(pool, filter) : NULL;
    view->items = pool_alloc(pool, 2 * view->library.count, sizeof(struct library_item *));
    view->count = 0;
    for (size_t i = 0; i < view->library.count; i++) {
        const struct library_item *item = &view->library.items[i];
        if (view->filter && !str_contains_nocase(item->label, view->filter) &&
            !(item->shelf == SHELF_BUNDLED && str_contains_nocase(item->note, view->filter)))
            continue;
        if (!view->count || view->items[view->count - 1]->shelf != item->shelf)
            view->items[view->count++] = NULL;
        view->items[view->count++] = item;
    }
}

/* Upwards only if there is anything above. */
static void leave_heading(struct kernels_view *view, bool upwards)
{
    size_t *cursor = &view->pane.rows.cursor;
    *cursor = MIN(*cursor, MAX(view->count, 1) - 1);
    if (view->count && !view->items[*cursor])
        *cursor = upwards && *cursor ? *cursor - 1 : *cursor + 1;
}

static const struct library_item *selected_item(const struct kernels_view *view)
{
    return view->count ? view->items[view->pane.rows.cursor] : NULL;
}

/* With NULL, reads the same folder again. */
static void show_folder(struct kernels_view *view, const char *folder)
{
    const struct library_item *selected = selected_item(view);
    struct library old = view->library;
    view->library = library_load(folder ? folder : old.folder ? old.folder : ".");
    list_rows(view, "");
    struct library_item wanted = {.shelf = SHELF_FOLDER, .path = folder ? old.folder : NULL};
    if (!folder && selected) /* the cursor goes to the same item, or to the folder just left */
        wanted = *selected;
    for (size_t i = 0; i < view->count; i++) {
        const struct library_item *item = view->items[i];
        if (folder && !item && view->items[i + 1]->shelf == SHELF_FOLDER)
            view->pane.rows.cursor = (view->pane.rows.top = i) + 2;
        if (item && item->shelf == wanted.shelf && str_equal(item->path, wanted.path) &&
            !(folder && str_equal(item->label, "../")))
            view->pane.rows.cursor = i;
    }
    if (view->library.failure)
        shell_say(view->pane.shell, STYLE_ERROR, "Cannot read %s: %s.", view->library.folder,
                  view->library.failure);
    library_free(&old);
    leave_heading(view, false);
}

static void kernels_notify(void *state, enum shell_event event)
{
    if (event == EVENT_SCREEN_ENTERED)
        show_folder(state, NULL);
}

static void kernels_release(void *state)
{
    library_free(&((struct kernels_view *)state)->library);
}

static void kernels_layout(void *state)
{
    struct kernels_view *view = state;
    scroller_fit(&view->pane.rows, view->count, view->pane.panel.inside.height);
    if (view->pane.rows.cursor == 1)
        view->pane.rows.top = 0;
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

static void kernels_draw(const void *state, struct panel *panel)
{
    static const char *const headings[] = {"Bundled", "Recent"};
    const struct kernels_view *view = state;
    const struct library_item *selected = selected_item(view);
    for (size_t i = view->pane.rows.top; i < scroller_end(&view->pane.rows); i++) {
        struct pen pen = list_pen(panel, &view->pane.rows, i);
        if (view->items[i])
            draw_item(&pen, view->items[i]);
        else if (view->items[i + 1]->shelf == SHELF_FOLDER)
            pen_write(&pen, STYLE_HEADING,
                      text_tail(panel->pool, path_brief(panel->pool, view->library.folder),
                                pen_room(&pen)));
        else
            pen_write(&pen, STYLE_HEADING, headings[view->items[i + 1]->shelf]);
    }
    if (view->filter)
        pen_format(&panel->remark, STYLE_NOTE, view->count ? " \"%s\" " : " no \"%s\" ",
                   view->filter);
    if (selected && selected->shelf == SHELF_BUNDLED)
        panel->hint = selected->note;
    else if (selected)
        panel->hint = text_tail(panel->pool, selected->path, view->pane.shell->terminal.width - 2);
    list_scrollbar(panel, &view->pane.rows);
}

static void open_path(void *state, const char *typed)
{
    struct kernels_view *view = state;
    struct pool *pool = view->pane.panel.pool;
    const char *path = path_join(pool, view->library.folder, path_expand_home(pool, typed));
    bool lists_capture =
        capture_index_is_at(path) &&
        !str_starts(view->library.folder, pool_format(pool, "%s/", path_absolute(pool, path)));
    if (*typed && file_is_folder(path) && !lists_capture)
        show_folder(view, path);
    else if (*typed)
        documents_open(view->pane.shell, file_exists(path) || !str_equal(path_name(path), typed)
                                             ? path_brief_from_here(pool, path)
                                             : typed);
}

static void open_selected(void *state)
{
    if (selected_item(state))
        open_path(state, selected_item(state)->path);
}

static void open_parent(void *state)
{
    open_path(state, "..");
}

static void ask_for_path(void *state)
{
    struct kernels_view *view = state;
    dialog_prompt(view->pane.shell->dialog, "Open", "",
                  (struct prompt){open_path, view, "a file or a folder", view->library.folder});
}

static void search(void *state, const char *text)
{
    struct kernels_view *view = state;
    list_rows(view, text);
    view->pane.rows.cursor = 0;
    leave_heading(view, false);
}

static void end_search(void *state, const char *text)
{
    (void)text;
    shell_focus(state);
}

static void ask_for_search(void *state)
{
    dialog_prompt(((struct pane *)state)->shell->dialog, "Search", "",
                  (struct prompt){end_search, state, "part of a name", NULL, search});
}

static bool kernels_back(void *state)
{
    bool has_filter = ((struct kernels_view *)state)->filter;
    if (has_filter)
        search(state, "");
    return has_filter;
}

static void kernels_move(void *state, enum motion motion)
{
    struct kernels_view *view = state;
    struct preview_view *preview = shell_pane(view->pane.shell, &preview_pane);
    const struct library_item *item = selected_item(view);
    if (scroller_move(&view->pane.rows, motion)) {
        leave_heading(view, motion == MOTION_UP || motion == MOTION_PAGE_UP);
        preview->pane.rows = (struct scroller){0};
        preview->pane.shift = 0;
    } else if (motion == MOTION_LEFT) {
        open_parent(view);
    } else if (item && !item->is_folder) {
        shell_focus(&preview->pane);
    } else if (item) { /* also into a capture, to see its files */
        show_folder(view, pool_text(view->pane.panel.pool, item->path));
    }
}

static void kernels_click(void *state, struct click click)
{
    if (scroller_click(&((struct pane *)state)->rows, click.row))
        open_selected(state);
    leave_heading(state, false);
}

/* clang-format off */
static const struct key kernels_keys[] = {
    {"open", {INPUT_ENTER}, 9, "open", "open and run the file, or enter the folder", open_selected, ON_SCREEN},
    {"open-path", {'o'}, 7, "path", "type the path of a file or folder; Tab completes it", ask_for_path, ON_SCREEN},
    {"parent-folder", {INPUT_BACKSPACE}, 4, "up", "go to the folder above", open_parent, ON_SCREEN},
    {"search", {'/'}, 8, "search", "show only the names that match", ask_for_search, ON_SCREEN},
    {0}};
/* clang-format on */

const struct pane_type kernels_pane = {
    .name = "Kernels",
    .help = "The bundled experiments, your recent files, and the files of a folder. An .ini file "
            "is a saved experiment. A kernel's source file can have any name.\n"
            "Selecting a file does not run it. Opening it does. On a CPU device, a kernel runs "
            "with your rights, like any other program. So open only files that you trust.",
    .size = sizeof(struct kernels_view),
    .keys = kernels_keys,
    .subject = SUBJECT_FILES,
    .release = kernels_release,
    .notify = kernels_notify,
    .layout = kernels_layout,
    .draw = kernels_draw,
    .move = kernels_move,
    .click = kernels_click,
    .back = kernels_back,
};

/* Of the folders, only a capture has a note. */
static bool has_preview(const struct library_item *item)
{
    return item && (!item->is_folder || *item->note);
}

static void preview_layout(void *state)
{
    struct preview_view *view = state;
    struct panel *panel = &view->pane.panel;
    const struct library_item *item = selected_item(shell_pane(view->pane.shell, &kernels_pane));
    if (!has_preview(item))
        return;
    preview_load(&view->preview, item->path);
    int lines = paragraph_height(panel, view->preview.description);
    view->description = rect_cut_top(&panel->inside, MIN(lines + 1, panel->inside.height / 2));
    code_fit(&view->pane, &(struct code){view->preview.source});
}

static void preview_draw(const void *state, struct panel *panel)
{
    const struct preview_view *view = state;
    const struct library_item *item = selected_item(shell_pane(view->pane.shell, &kernels_pane));
    struct rect description = view->description;
    if (!has_preview(item)) {
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         item ? "A folder. Enter opens it." : "Nothing matches. Esc shows all.");
        return;
    }
    pen_format(&panel->title, STYLE_DIM, "%s ", path_name(view->preview.source_path));
    canvas_paragraph(&description, STYLE_NOTE, view->preview.description);
    code_draw(&view->pane, &(struct code){view->preview.source, .is_source = true});
}

static void preview_move(void *state, enum motion motion)
{
    struct preview_view *view = state;
    if (motion == MOTION_LEFT && !view->pane.shift)
        shell_go_to(view->pane.shell, SUBJECT_FILES);
    pane_scroll(view, motion);
}

static void preview_release(void *state)
{
    preview_free(&((struct preview_view *)state)->preview);
}

const struct pane_type preview_pane = {
    .name = "Preview",
    .help =
        "The selected file's description and source. Nothing is built or run until you open it.",
    .size = sizeof(struct preview_view),
    .release = preview_release,
    .layout = preview_layout,
    .draw = preview_draw,
    .move = preview_move,
};
