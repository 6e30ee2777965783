/* Lists of findings and source text, which several panes show. */
#ifndef CLEXPLORE_WIDGETS_WIDGETS_H
#define CLEXPLORE_WIDGETS_WIDGETS_H

#include "ui/shell/app.h"

/* One line of an entry: a lead, such as "error: ", and text after it. */
struct entry_line {
    size_t entry;
    enum style lead_style, style;
    const char *lead, *text;
};

struct entry_lines {
    struct entry_line *items;
    size_t count;
    size_t entry_count;
};

enum style severity_style(enum severity severity);

/* A finding's fix, with keys in place of command-line options. */
const char *fix_for_screen(struct pool *pool, const char *fix);

/* Wraps `text` behind `lead`, as more lines of the last entry. */
void entry_add_text(struct panel *panel, struct entry_lines *lines, enum style lead_style,
                    const char *lead, enum style style, const char *text);

/* Each starts a new entry. */
void entry_begin(struct entry_lines *lines);
void entry_add_finding(struct panel *panel, struct entry_lines *lines,
                       const struct finding *finding);

/* Scrolls to the cursor's entry and draws the lines that have text; returns the first that shows.
 */
size_t entry_list_draw(struct entry_list *list, struct panel *panel,
                       const struct entry_lines *lines);
bool entry_list_act(struct entry_list *list, enum action action);

/* Returns whether the click was on the entry that already had the cursor. */
bool entry_list_click(struct entry_list *list, int y);
void entry_list_free(struct entry_list *list);

struct code {
    const char *text;
    bool is_source; /* numbered and coloured */
    bool has_cursor;
    const char *file; /* whose findings mark their lines; or NULL */
    const struct findings *findings;
};

void code_draw(struct code_view *view, struct panel *panel, const struct code *code);
bool code_act(struct code_view *view, enum action action);

/* Moves a scroller if the action is a motion, and says whether it was. */
bool scroller_act(struct scroller *scroller, enum action action);

/* A pen for row `index` of a list, marked if the cursor is on it. */
struct pen list_pen(const struct panel *panel, const struct scroller *scroller, size_t index);

#endif
