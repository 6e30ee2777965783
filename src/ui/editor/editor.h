/* The editor inside a pane, which is editing while its `is_typing` is set. Editing stops only when
 * the text is saved or discarded, so the rest of the explorer never meets an unsaved one.
 * editor.c starts, saves and stops; editor_keys.c has the keys, and editor_draw.c the drawing. */
#ifndef CLEXPLORE_EDITOR_EDITOR_H
#define CLEXPLORE_EDITOR_EDITOR_H

#include "ui/editor/build_marks.h"
#include "ui/widgets/widgets.h"

enum editor_exit { EXIT_NOWHERE, EXIT_TO_EXPLORER, EXIT_TO_OTHER_FILE, EXIT_TO_SHELL };

struct editor {
    struct pane *pane, *came_from;
    struct document *document; /* it stays after editing, for its undo steps; or NULL */
    struct build_marks marks;
    bool is_open;
    bool lacks_oclgrind;
    bool has_jumped; /* the next layout brings the cursor to the middle */

    enum editor_exit exit; /* what waits for an answer about saving */
    struct save_permissions may;

    /* Of the keys. */
    enum stroke {
        STROKE_OTHER,
        STROKE_WORD,
        STROKE_BLANK,
        STROKE_DELETE,
        STROKE_PASTE
    } last_stroke;
    int column; /* that moving up and down keeps; -1 for the cursor's */
    bool is_selecting;
    struct strbuf pasted; /* by the terminal, and not yet put in */
    char *clipboard, *sought;
    size_t before_search; /* the cursor */
    struct offer {        /* of completions */
        struct pool pool;
        struct strings names;
        struct scroller rows;
        bool was_picked; /* Enter takes it too */
    } offer;

    struct note message; /* from the layout */
};

/* As `edit` of a pane's type. */
bool editor_start(struct editor *editor, struct pane *pane, struct place place,
                  const struct journal_contents *rescued);
void editor_save(struct editor *editor);
/* Asks first if the text is not saved. */
void editor_leave(struct editor *editor, enum editor_exit exit);
void editor_update(struct editor *editor);
void editor_free(struct editor *editor);
void editor_go_to(struct editor *editor, struct place place);

/* A menu of the source and its headers. Without headers it says so. */
void editor_list_files(struct pane *pane, const char *current, struct menu menu);
const char *editor_listed_file(const struct pane *pane, size_t index);

/* Their handlers get the struct editor. */
extern const struct editor_key editor_keys[];
bool editor_input(struct editor *editor, const struct input *input);
void editor_finish_paste(struct editor *editor);

void editor_layout(struct editor *editor);
void editor_draw(const struct editor *editor, struct panel *panel);
/* The place in the text that shows there. */
size_t editor_place_at(const struct editor *editor, int x, int y);

#endif
