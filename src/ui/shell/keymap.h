/* Everything that a key can do. One table drives the keys, the footer and the help. */
#ifndef CLEXPLORE_SHELL_KEYMAP_H
#define CLEXPLORE_SHELL_KEYMAP_H

#include "ui/terminal/keys.h"
#include "ui/terminal/scroller.h"

enum screen { SCREEN_DEVICES, SCREEN_KERNELS, SCREEN_WORKBENCH, SCREEN_LESSONS, SCREEN_COUNT };

/* In the order in which Tab visits them. */
enum pane_id {
    PANE_TREE,
    PANE_PROPERTIES,
    PANE_DOCTOR,
    PANE_BENCH,
    PANE_LIBRARY,
    PANE_PREVIEW,
    PANE_COURSE,
    PANE_ABOUT,
    PANE_LAUNCH,
    PANE_BUFFER,
    PANE_TIMING,
    PANE_LOG,
    PANE_SOURCE,
    PANE_OUTPUT,
    PANE_RANGE,
    PANE_CALLS,
    PANE_SWEEP,
    PANE_LESSON,
    PANE_COUNT
};

enum action {
    ACTION_NONE,
    ACTION_UP,
    ACTION_DOWN,
    ACTION_PAGE_UP,
    ACTION_PAGE_DOWN,
    ACTION_FIRST,
    ACTION_LAST,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_OPEN,
    ACTION_BACK,
    ACTION_SEARCH,
    ACTION_NEXT_PANE,
    ACTION_PREVIOUS_PANE,
    ACTION_ZOOM,
    ACTION_DEVICES,
    ACTION_KERNELS,
    ACTION_WORKBENCH,
    ACTION_LESSONS,
    ACTION_NEXT_DEVICE,
    ACTION_THEME,
    ACTION_HELP,
    ACTION_QUIT,
    ACTION_SUSPEND,
    ACTION_REDRAW,
    ACTION_COMPARE_DEVICES,
    ACTION_BENCH,
    ACTION_BENCH_ALL,
    ACTION_OPEN_PATH,
    ACTION_PARENT_FOLDER,
    ACTION_RUN,
    ACTION_LIVE,
    ACTION_BUILD,
    ACTION_EDIT,
    ACTION_SAVE,
    ACTION_SAVE_AS,
    ACTION_CHECK,
    ACTION_ALL_DEVICES,
    ACTION_SWEEP,
    ACTION_PIN,
    ACTION_UNDO,
    ACTION_REDO,
    ACTION_SET,
    ACTION_UNSET,
    ACTION_ADD_STEP,
    ACTION_DOUBLE,
    ACTION_HALVE,
    ACTION_NEXT_BUFFER,
    ACTION_PREVIOUS_BUFFER,
    ACTION_FORMAT,
    ACTION_GO_TO,
    ACTION_ROW_WIDTH,
    ACTION_MOMENT,
    ACTION_NEXT_DIFFERENCE,
    ACTION_DUMP,
    ACTION_VIEW,
    ACTION_CLOSER,
    ACTION_FARTHER,
    ACTION_WHOLE,
    ACTION_BESIDE,
    ACTION_COLOUR_MAP,
    ACTION_COMPONENT,
    ACTION_SHOW_RANGE,
    ACTION_NEXT_STEP,
    ACTION_NEXT_GROUP,
    ACTION_PREVIOUS_GROUP,
    ACTION_PLAY,
    ACTION_COLOUR_GROUPS,
    ACTION_SHOW_CALLS,
    ACTION_OWN_CALLS,
    ACTION_EXPORT,
    ACTION_SHOW_LESSON,
    ACTION_HINT,
    ACTION_NEXT_LESSON,
    ACTION_COUNT
};

enum { MOST_KEYS = 3 };

struct key_binding {
    enum action action;
    uint32_t keys[MOST_KEYS]; /* the first is the one that the footer shows */
    unsigned panes;           /* a bit for each pane in which it works */
    unsigned importance;      /* for a place in the footer; 0 for none */
    const char *label;
    const char *help;
};

/* The keys in force. Like the terminal, there is one set in a process. */
extern struct key_binding key_bindings[];
extern const size_t key_binding_count;

/* As in the settings file. */
const char *action_name(enum action action);
/* Puts each action's key in place of its name in braces: "{run} runs it". */
const char *with_keys(struct pool *pool, const char *text);

enum action action_for(uint32_t key, enum pane_id pane);
enum motion action_motion(enum action action);
bool binding_works_in(const struct key_binding *binding, enum pane_id pane);

#endif
