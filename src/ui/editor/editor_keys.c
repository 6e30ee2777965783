/* What each key, click and paste does in the editor. */
#include "ui/editor/editor.h"

#include "base/text.h"
#include "core/compile/source_file.h"
#include "core/editing/completion.h"
#include "core/editing/navigation.h"
#include "core/editing/typing.h"
#include "ui/terminal/terminal.h"

#include <stdlib.h>
#include <string.h>

#define INPUT_F(number) (INPUT_F1 + (number)-1)

static struct text_buffer *buffer_of(void *editor)
{
    return &((struct editor *)editor)->document->buffer;
}

static struct shell *shell_of(void *editor)
{
    return ((struct editor *)editor)->pane->shell;
}

/* Strokes of one kind are undone together, and so is a word with the blanks after it. */
static void begin_stroke(struct editor *editor, enum stroke stroke)
{
    bool continues = stroke == editor->last_stroke ||
                     (stroke == STROKE_BLANK && editor->last_stroke == STROKE_WORD);
    if (stroke == STROKE_OTHER || !continues)
        text_buffer_end_step(buffer_of(editor));
    editor->last_stroke = stroke;
}

static bool has_room(struct editor *editor, size_t length)
{
    struct text_buffer *buffer = buffer_of(editor);
    struct text_range range = text_buffer_selection(buffer);
    if (buffer->text.length - (range.to - range.from) + length <= SOURCE_SIZE_LIMIT)
        return true;
    shell_say(shell_of(editor), STYLE_ERROR,
              "That would make the text larger than the limit of %s.",
              units_bytes(SOURCE_SIZE_LIMIT).text);
    return false;
}

static void insert(struct editor *editor, const char *text)
{
    if (has_room(editor, strlen(text)))
        text_buffer_replace(buffer_of(editor), text_buffer_selection(buffer_of(editor)), text);
}

void editor_finish_paste(struct editor *editor)
{
    if (!editor->pasted.length)
        return;
    begin_stroke(editor, STROKE_PASTE);
    insert(editor, editor->pasted.data);
    strbuf_free(&editor->pasted);
    editor->offer.names.count = 0;
    editor->is_selecting = false;
    editor->column = -1;
}

static void offer_names(struct editor *editor)
{
    const struct source *source = runner_source(session_runner(editor->pane->session));
    bool is_host = source && source->file_count && source->files[0].held;
    pool_free(&editor->offer.pool);
    editor->offer = (struct offer){0};
    editor->offer.names = completion_names(&editor->offer.pool, buffer_of(editor), is_host);
}

/* Short names such as `i` and `in` are typed all the time, and are complete as they are. */
static void offer_while_typing(struct editor *editor)
{
    enum { SHORTEST = 3 };
    const struct text_buffer *buffer = buffer_of(editor);
    struct text_range typed = completion_typed(buffer);
    if (typed.to - typed.from >= SHORTEST && !char_continues_name(buffer->text.data[typed.to]))
        offer_names(editor);
}

static void complete(void *context)
{
    struct editor *editor = context;
    offer_names(editor);
    editor->offer.was_picked = true;
    if (!editor->offer.names.count)
        shell_say(shell_of(editor), STYLE_NOTE, "No name starts like that.");
}

/* Returns whether the list of completions took the key. */
static bool offer_input(struct editor *editor, const struct input *input)
{
    struct offer *offer = &editor->offer;
    size_t count = offer->names.count;
    if (!count || input->with_shift || input->with_control)
        return false;
    if (input->key == INPUT_UP || input->key == INPUT_DOWN) {
        offer->rows.cursor =
            (offer->rows.cursor + (input->key == INPUT_UP ? count - 1 : 1)) % count;
        offer->was_picked = true;
        return true;
    }
    if (input->key == INPUT_TAB || (input->key == INPUT_ENTER && offer->was_picked)) {
        begin_stroke(editor, STROKE_OTHER);
        text_buffer_replace(buffer_of(editor), completion_typed(buffer_of(editor)),
                            offer->names.items[offer->rows.cursor]);
    } else if (input->key != INPUT_ESCAPE) {
        return false;
    }
    offer->names.count = 0;
    return true;
}

static size_t lines_away(struct editor *editor, size_t distance, bool is_down)
{
    const struct text_buffer *buffer = buffer_of(editor);
    size_t number = text_buffer_line_of(buffer, buffer->cursor);
    struct text_range line = text_buffer_line(buffer, number);
    if (editor->column < 0)
        editor->column = text_line_width(buffer->text.data + line.from, buffer->cursor - line.from);
    if (number == (is_down ? buffer->line_count - 1 : 0))
        return is_down ? line.to : 0;
    line = text_buffer_line(buffer, is_down ? number + distance : number - MIN(number, distance));
    return line.from +
           text_line_fitting(buffer->text.data + line.from, line.to - line.from, editor->column);
}

/* Where a key that moves up or down leads; NO_PLACE for any other. */
static size_t upright_target(struct editor *editor, uint32_t key)
{
    enum { WHEEL_LINES = 3 };
    struct scroller *rows = &editor->pane->rows;
    if (key == INPUT_UP || key == INPUT_DOWN)
        return lines_away(editor, 1, key == INPUT_DOWN);
    bool is_page = key == INPUT_PAGE_UP || key == INPUT_PAGE_DOWN;
    if (!is_page && key != INPUT_WHEEL_UP && key != INPUT_WHEEL_DOWN)
        return NO_PLACE;
    bool is_down = key == INPUT_PAGE_DOWN || key == INPUT_WHEEL_DOWN;
    size_t distance = is_page ? rows->height : WHEEL_LINES;
    rows->top = is_down ? rows->top + distance : rows->top - MIN(rows->top, distance);
    return lines_away(editor, distance, is_down);
}

/* Likewise for the others that move. */
static size_t sideways_target(const struct text_buffer *buffer, const struct input *input,
                              bool selects)
{
    struct text_range selection = text_buffer_selection(buffer);
    struct text_range line = text_buffer_line_around(buffer, buffer->cursor);
    size_t indent_end = navigation_indent_end(buffer, buffer->cursor);
    bool collapses = !selects && selection.from < selection.to;
    switch (input->key) {
    case INPUT_LEFT:
        return input->with_control ? navigation_previous_word(buffer, buffer->cursor)
               : collapses         ? selection.from
                                   : navigation_previous_character(buffer, buffer->cursor);
    case INPUT_RIGHT:
        return input->with_control ? navigation_next_word(buffer, buffer->cursor)
               : collapses         ? selection.to
                                   : navigation_next_character(buffer, buffer->cursor);
    case INPUT_HOME:
        return input->with_control ? 0 : buffer->cursor == indent_end ? line.from : indent_end;
    case INPUT_END:
        return input->with_control ? buffer->text.length : line.to;
    default:
        return NO_PLACE;
    }
}

static bool move(struct editor *editor, const struct input *input)
{
    bool selects = input->with_shift || editor->is_selecting;
    size_t target = upright_target(editor, input->key);
    if (target == NO_PLACE) {
        editor->column = -1;
        target = input->key == INPUT_CLICK ? editor_place_at(editor, input->x, input->y)
                                           : sideways_target(buffer_of(editor), input, selects);
    }
    if (target == NO_PLACE)
        return false;
    begin_stroke(editor, STROKE_OTHER);
    text_buffer_move(buffer_of(editor), target, selects);
    return true;
}

static void save(void *editor)
{
    editor_save(editor);
}

static void stop(void *editor)
{
    editor_leave(editor, EXIT_TO_EXPLORER);
}

static void quit(void *editor)
{
    editor_leave(editor, EXIT_TO_SHELL);
}

static void other_file(void *context)
{
    struct editor *editor = context;
    if (editor_listed_file(editor->pane, 1))
        editor_leave(editor, EXIT_TO_OTHER_FILE);
    else
        editor_list_files(editor->pane, NULL, (struct menu){0});
}

static void undo(void *editor)
{
    if (!text_buffer_undo(buffer_of(editor)))
        shell_say(shell_of(editor), STYLE_WARNING, "There is nothing to undo.");
}

static void redo(void *editor)
{
    if (!text_buffer_redo(buffer_of(editor)))
        shell_say(shell_of(editor), STYLE_WARNING, "There is nothing to redo.");
}

static struct text_range copy_range(struct editor *editor)
{
    const struct text_buffer *buffer = buffer_of(editor);
    struct text_range range = buffer->cursor == buffer->anchor ? typing_selected_lines(buffer)
                                                               : text_buffer_selection(buffer);
    if (range.from < range.to) {
        text_replace(&editor->clipboard,
                     pool_slice(&shell_of(editor)->scratch, buffer->text.data + range.from,
                                range.to - range.from));
        terminal_copy(editor->clipboard);
    }
    return range;
}

static void copy(void *editor)
{
    copy_range(editor);
    shell_say(shell_of(editor), STYLE_NOTE, "%s",
              buffer_of(editor)->cursor == buffer_of(editor)->anchor
                  ? "Copied this line. Ctrl-V pastes it, and Esc stops editing."
                  : "Copied. Ctrl-V pastes it.");
}

static void cut(void *editor)
{
    text_buffer_replace(buffer_of(editor), copy_range(editor), "");
}

static void paste(void *context)
{
    struct editor *editor = context;
    if (editor->clipboard)
        insert(editor, editor->clipboard);
    else
        shell_say(shell_of(editor), STYLE_NOTE,
                  "Nothing was copied here. To paste from another program, use your terminal's "
                  "paste, often Ctrl-Shift-V.");
}

static void select_all(void *editor)
{
    buffer_of(editor)->anchor = 0;
    buffer_of(editor)->cursor = buffer_of(editor)->text.length;
}

static void start_selecting(void *context)
{
    struct editor *editor = context;
    text_buffer_move(buffer_of(editor), buffer_of(editor)->cursor, false);
    editor->is_selecting = true;
    shell_say(shell_of(editor), STYLE_NOTE, "The arrows now select. Esc ends that.");
}

static void new_line(void *editor)
{
    if (has_room(editor, 1))
        typing_new_line(buffer_of(editor));
}

static void indent(void *editor)
{
    if (has_room(editor, 1))
        typing_indent(buffer_of(editor));
}

static void unindent(void *editor)
{
    typing_unindent(buffer_of(editor));
}

static void delete_word(void *editor)
{
    typing_delete(buffer_of(editor), false, true);
}

static bool select_match(struct editor *editor, const char *sought, size_t from, bool is_forwards)
{
    struct text_buffer *buffer = buffer_of(editor);
    size_t found = navigation_find(buffer, sought, from, is_forwards);
    if (found == NO_PLACE)
        return false;
    buffer->anchor = found;
    buffer->cursor = found + strlen(sought);
    editor->has_jumped = true;
    return true;
}

static void on_search_key(void *context, const char *text)
{
    struct editor *editor = context;
    struct text_buffer *buffer = buffer_of(editor);
    size_t from = MIN(editor->before_search, buffer->text.length);
    if (!select_match(editor, text, from, true))
        text_buffer_move(
            buffer, navigation_previous_character(buffer, navigation_next_character(buffer, from)),
            false);
}

static void tell_match(struct editor *editor, bool is_found)
{
    if (is_found)
        shell_say(shell_of(editor), STYLE_NOTE, "F3 finds the next \"%s\", and F2 the one before.",
                  editor->sought);
    else
        shell_say(shell_of(editor), STYLE_WARNING, "The text has no \"%s\".", editor->sought);
}

static void on_search(void *context, const char *text)
{
    struct editor *editor = context;
    if (!*text)
        return;
    text_replace(&editor->sought, text);
    tell_match(editor, select_match(editor, text, editor->before_search, true));
}

static void search(void *context)
{
    struct editor *editor = context;
    editor->before_search = buffer_of(editor)->cursor;
    dialog_prompt(shell_of(editor)->dialog, "Find", editor->sought ? editor->sought : "",
                  (struct prompt){on_search, editor, "", .change = on_search_key});
}

static void search_again(struct editor *editor, bool is_forwards)
{
    struct text_range range = text_buffer_selection(buffer_of(editor));
    if (editor->sought)
        tell_match(editor, select_match(editor, editor->sought, is_forwards ? range.to : range.from,
                                        is_forwards));
    else
        search(editor);
}

static void find_next(void *editor)
{
    search_again(editor, true);
}

static void find_previous(void *editor)
{
    search_again(editor, false);
}

static void on_line_number(void *editor, const char *text)
{
    char *end;
    unsigned long line = strtoul(text, &end, 10);
    if (char_is_digit(*text) && !*end)
        editor_go_to(editor,
                     (struct place){.line = (unsigned)MIN(line, buffer_of(editor)->line_count)});
    else if (*text)
        shell_say(shell_of(editor), STYLE_WARNING, "'%s' is not a line number.", text);
}

static void go_to_line(void *editor)
{
    dialog_prompt(shell_of(editor)->dialog, "Go to line", "",
                  (struct prompt){on_line_number, editor, ""});
}

static void next_error(void *context)
{
    struct editor *editor = context;
    const struct findings *findings = &editor->marks.findings;
    size_t line = text_buffer_line_of(buffer_of(editor), buffer_of(editor)->cursor) + 1;
    const struct place *nearest = NULL;
    for (size_t i = 0; i < findings->count; i++) {
        const struct place *place = &findings->items[i].place;
        /* The subtraction wraps, so earlier lines come after the later ones. */
        if (place->line && str_equal(place->file, editor->document->path) &&
            (!nearest || place->line - line - 1 < nearest->line - line - 1))
            nearest = place;
    }
    if (nearest)
        editor_go_to(editor, *nearest);
    else
        shell_say(shell_of(editor), STYLE_NOTE, "No line of this file is marked.");
}

static void go_to_bracket(void *editor)
{
    size_t bracket;
    size_t partner = navigation_brackets_at_cursor(buffer_of(editor), &bracket);
    if (partner == NO_PLACE)
        shell_say(shell_of(editor), STYLE_NOTE, "There is no pair of brackets at the cursor.");
    else
        text_buffer_move(buffer_of(editor), partner, false);
}

static void redraw(void *editor)
{
    (void)editor;
    terminal_refit();
}

static void help(void *editor)
{
    struct shell *shell = shell_of(editor);
    dialog_text(shell->dialog, "Help: Editing",
                "Type to change the text. When you pause, errors show beside their lines.\n",
                false);
    dialog_add_item(shell->dialog, 0, "Shift-arrows", "select text");
    dialog_add_item(shell->dialog, 0, "Ctrl-← Ctrl-→", "move by a word");
    dialog_add_item(shell->dialog, 0, "Ctrl-Home, -End", "go to the start or the end of the file");
    dialog_add_item(shell->dialog, 0, "Ctrl-↑ Ctrl-↓", "scroll the lesson, or the Log pane");
    for (const struct editor_key *key = editor_keys; key->key; key++)
        dialog_add_item(shell->dialog, 0, key_label(key->key).text, key->help);
}

/* clang-format off */
const struct editor_key editor_keys[] = {
    {INPUT_ESCAPE, "stop editing", "stop editing; it asks if the text is not saved", stop},
    {CONTROL('s'), "save and run", "save, run and check", save},
    {INPUT_F1, "keys", "show this help", help},
    {CONTROL('z'), "undo", "undo", undo},
    {CONTROL('f'), "find", "find a text", search},
    {CONTROL('y'), "redo", "redo what you undid", redo},
    {CONTROL('c'), "copy", "copy the selection, or this line", copy},
    {CONTROL('x'), "cut", "cut the selection, or this line", cut},
    {CONTROL('v'), "paste", "paste; your terminal's own paste works too", paste},
    {CONTROL('n'), "names", "list the names that could go here; Tab takes one", complete},
    {CONTROL('e'), NULL, "go to the next error", next_error},
    {INPUT_F(3), NULL, "find the next match", find_next},
    {INPUT_F(2), NULL, "find the match before", find_previous},
    {INPUT_TAB, NULL, "indent; with a selection, all its lines", indent},
    {INPUT_BACK_TAB, NULL, "indent less", unindent},
    {INPUT_ENTER, NULL, "start a new line, with the same indentation", new_line},
    {CONTROL('w'), NULL, "delete the word before the cursor", delete_word},
    {CONTROL('a'), NULL, "select all", select_all},
    {CONTROL('k'), NULL, "start a selection, if Shift does not work", start_selecting},
    {CONTROL('p'), NULL, "go to the partner of the bracket at the cursor", go_to_bracket},
    {CONTROL('t'), NULL, "go to a line by its number", go_to_line},
    {CONTROL('o'), NULL, "edit a header, or the source again", other_file},
    {CONTROL('l'), NULL, "draw the screen again", redraw},
    {CONTROL('q'), NULL, "quit clexplore", quit},
    {0}};
/* clang-format on */

static void act(struct editor *editor, const struct input *input, bool was_offering)
{
    struct text_buffer *buffer = buffer_of(editor);
    bool was_selecting = editor->is_selecting;
    editor->is_selecting = false;
    if (key_is_text(input->key)) {
        begin_stroke(editor, input->key == ' ' ? STROKE_BLANK : STROKE_WORD);
        if (has_room(editor, 1))
            typing_character(buffer, input->key);
        offer_while_typing(editor);
    } else if (input->key == INPUT_BACKSPACE || input->key == INPUT_DELETE) {
        begin_stroke(editor, STROKE_DELETE);
        typing_delete(buffer, input->key == INPUT_DELETE, input->with_control);
        if (was_offering)
            offer_while_typing(editor);
    } else if (input->key == INPUT_ESCAPE && was_selecting) {
        buffer->anchor = buffer->cursor;
    } else {
        begin_stroke(editor, STROKE_OTHER);
        for (const struct editor_key *key = editor_keys; key->key; key++) {
            if (key->key == input->key)
                key->run(editor);
        }
    }
}

bool editor_input(struct editor *editor, const struct input *input)
{
    const struct pane *pane = editor->pane;
    if (input->pasted) {
        if (key_is_text(input->key) || input->key == INPUT_ENTER || input->key == INPUT_TAB)
            utf8_add(&editor->pasted, input->key);
        return true;
    }
    editor_finish_paste(editor);
    if (input->key >= INPUT_CLICK && !rect_holds(pane->panel.frame, input->x, input->y)) {
        /* The wheel scrolls the other panes, and the footer has the editor's own keys. */
        if (input->key != INPUT_CLICK || input->y == pane->shell->terminal.height - 1)
            return false;
        stop(editor);
        return true;
    }
    if (input->with_control && (input->key == INPUT_UP || input->key == INPUT_DOWN)) {
        enum motion motion = input->key == INPUT_UP ? MOTION_UP : MOTION_DOWN;
        if (!shell_scroll(pane->shell, SUBJECT_LESSON, motion))
            shell_scroll(pane->shell, SUBJECT_FINDINGS, motion);
    } else if (!offer_input(editor, input)) {
        bool was_offering = editor->offer.names.count;
        editor->offer.names.count = 0;
        if (!move(editor, input))
            act(editor, input, was_offering);
    }
    if (editor->is_open)
        build_marks_follow(&editor->marks);
    return true;
}
