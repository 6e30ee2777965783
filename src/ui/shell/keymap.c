#include "ui/shell/keymap.h"

#include "base/str.h"

#include <string.h>

#define IN(pane) (1U << PANE_##pane)
#define DEVICES (IN(TREE) | IN(PROPERTIES) | IN(DOCTOR) | IN(BENCH))
#define KERNELS (IN(LIBRARY) | IN(PREVIEW))
#define WORKBENCH                                                                                  \
    (IN(LAUNCH) | IN(BUFFER) | IN(TIMING) | IN(LOG) | IN(SOURCE) | IN(OUTPUT) | IN(RANGE) |        \
     IN(CALLS) | IN(SWEEP) | IN(LESSON))
#define LESSONS (IN(COURSE) | IN(ABOUT))
#define EVERYWHERE (DEVICES | KERNELS | WORKBENCH | LESSONS)

/* clang-format off */
struct key_binding key_bindings[] = {
    {ACTION_OPEN, {INPUT_ENTER}, IN(TREE), 9, "use", "run kernels on this device"},
    {ACTION_COMPARE_DEVICES, {'c'}, IN(TREE) | IN(PROPERTIES), 7, "compare", "compare this device with another, side by side"},
    {ACTION_SEARCH, {'/'}, DEVICES, 8, "search", "find a device, or show only the properties that match"},
    {ACTION_BENCH, {'B', 'b'}, DEVICES, 8, "bench", "measure what this device can do at best"},
    {ACTION_BENCH_ALL, {'a'}, DEVICES, 4, "bench all", "measure every device"},
    {ACTION_OPEN, {INPUT_ENTER}, IN(DOCTOR), 9, "show for copying", "show it without frames, so that the fix can be copied"},

    {ACTION_OPEN, {INPUT_ENTER}, KERNELS, 9, "open", "open it on the workbench and run it, or enter the folder"},
    {ACTION_OPEN_PATH, {'o'}, KERNELS, 7, "path", "type the path of a file or folder; Tab completes it"},
    {ACTION_PARENT_FOLDER, {INPUT_BACKSPACE}, KERNELS, 4, "up", "go to the folder above"},
    {ACTION_SEARCH, {'/'}, KERNELS, 8, "search", "show only the names that match"},

    {ACTION_OPEN, {INPUT_ENTER}, IN(LAUNCH), 9, "change", "change this field; left empty, it is guessed again"},
    {ACTION_DOUBLE, {'+', '='}, IN(LAUNCH), 0, "double", "double the number"},
    {ACTION_HALVE, {'-'}, IN(LAUNCH), 0, "halve", "halve the number"},
    {ACTION_UNSET, {INPUT_DELETE, INPUT_BACKSPACE, 'x'}, IN(LAUNCH), 1, "unset", "take out what you set, or this step"},
    {ACTION_ADD_STEP, {'A'}, IN(LAUNCH), 0, "add step", "add a step: another kernel on the same buffers"},
    {ACTION_CLOSER, {'+', '='}, IN(BUFFER), 7, "closer", "zoom a picture in, down to single cells"},
    {ACTION_FARTHER, {'-'}, IN(BUFFER), 3, "farther", "zoom it out"},
    {ACTION_WHOLE, {'0'}, IN(BUFFER), 1, "whole", "see the whole buffer"},
    {ACTION_BESIDE, {'y'}, IN(BUFFER), 7, "beside", "the input beside it, yours beside expected, or it alone"},
    {ACTION_COLOUR_MAP, {'m'}, IN(BUFFER), 1, "colours", "the next colour map"},
    {ACTION_COMPONENT, {'x'}, IN(BUFFER), 1, "component", "the next lane or field, in a picture"},
    {ACTION_FORMAT, {'f'}, IN(BUFFER), 6, "format", "decimal, hex or text"},
    {ACTION_GO_TO, {'g', '/'}, IN(BUFFER), 8, "go to", "go to an index, or to row, column"},
    {ACTION_NEXT_DIFFERENCE, {'n'}, IN(BUFFER), 6, "next", "the next element that is not as expected, or else that changed"},
    {ACTION_ROW_WIDTH, {'w'}, IN(BUFFER), 3, "width", "elements per row: see it as 1-D or 2-D"},
    {ACTION_MOMENT, {'p'}, IN(BUFFER), 3, "before", "its values after the run, before it, or as expected"},
    {ACTION_DUMP, {'o'}, IN(BUFFER), 1, "write", "write it to a .npy, .csv, .png or raw file"},
    {ACTION_OPEN, {INPUT_ENTER}, IN(LOG), 9, "show", "show the source line, the cell or the field"},
    {ACTION_SEARCH, {'/'}, IN(SOURCE), 5, "search", "go to the next line with a text"},

    {ACTION_PIN, {'p'}, IN(TIMING), 8, "pin", "compare later runs with this one, or stop doing so"},
    {ACTION_OPEN, {INPUT_ENTER}, IN(SWEEP), 9, "adopt", "adopt the fastest variant"},

    {ACTION_OPEN, {INPUT_ENTER}, IN(RANGE), 9, "group alone", "run this work-group alone, and see what it writes"},
    {ACTION_NEXT_GROUP, {'.', '>'}, IN(RANGE), 9, "step", "run the groups one after another: the next"},
    {ACTION_PREVIOUS_GROUP, {',', '<'}, IN(RANGE), 0, "step back", "go back by one group"},
    {ACTION_PLAY, {'p'}, IN(RANGE), 9, "play", "play through the groups, or pause"},
    {ACTION_COLOUR_GROUPS, {'o'}, IN(RANGE), 9, "owners", "colour each cell by the group that wrote it"},
    {ACTION_CLOSER, {'+', '='}, IN(RANGE), 4, "items", "a cell for each work-item"},
    {ACTION_FARTHER, {'-'}, IN(RANGE), 4, "groups", "a cell for each work-group"},
    {ACTION_NEXT_STEP, {'n'}, IN(RANGE), 2, "kernel", "the range of the experiment's next step"},
    {ACTION_OWN_CALLS, {'o'}, IN(CALLS), 8, "our own", "the calls that only serve clexplore's checks, and back"},
    {ACTION_EXPORT, {'X'}, IN(CALLS), 9, "export", "write this run as a stand-alone C program"},
    {ACTION_EDIT, {'e', INPUT_ENTER}, IN(LESSON), 9, "edit", "open your copy in $VISUAL or $EDITOR; saving checks it"},
    {ACTION_HINT, {'H'}, IN(LESSON), 9, "hint", "the next hint, and after the last a solution"},
    {ACTION_NEXT_LESSON, {'N'}, IN(LESSON), 9, "next lesson", "open the next lesson"},
    {ACTION_OPEN, {INPUT_ENTER}, LESSONS, 9, "open", "open your copy of this lesson on the workbench"},

    {ACTION_RUN, {'r'}, WORKBENCH, 9, "run", "run it"},
    {ACTION_LIVE, {' '}, WORKBENCH, 8, "live", "keep running, and follow each edit"},
    {ACTION_EDIT, {'e'}, WORKBENCH & ~IN(LESSON), 7, "edit", "open the source in $VISUAL or $EDITOR; saving reruns it"},
    {ACTION_VIEW, {'v'}, IN(BUFFER), 9, "view", "see it as a table, heat map, image, plot or histogram"},
    {ACTION_VIEW, {'v'}, WORKBENCH & ~IN(BUFFER), 5, "view", "see the buffer as a table, heat map, image, plot or histogram"},
    {ACTION_SHOW_RANGE, {'R'}, WORKBENCH & ~IN(RANGE), 4, "range", "see the work-items and work-groups"},
    {ACTION_SHOW_CALLS, {'C'}, WORKBENCH & ~IN(CALLS), 2, "calls", "see the host's OpenCL calls"},
    {ACTION_EXPORT, {'X'}, WORKBENCH & ~IN(CALLS), 1, "export", "write this run as a stand-alone C program"},
    {ACTION_SHOW_LESSON, {'L'}, WORKBENCH & ~IN(LESSON), 0, "lesson", "see the lesson's text"},
    {ACTION_HINT, {'H'}, WORKBENCH & ~IN(LESSON), 0, "hint", "the lesson's next hint"},
    {ACTION_NEXT_LESSON, {'N'}, WORKBENCH & ~IN(LESSON), 0, "next lesson", "open the next lesson"},
    {ACTION_NEXT_BUFFER, {']'}, WORKBENCH, 4, "buffer", "show the next buffer"},
    {ACTION_PREVIOUS_BUFFER, {'['}, WORKBENCH, 0, "buffer", "show the previous buffer"},
    {ACTION_BUILD, {'b'}, WORKBENCH, 2, "build", "build again"},
    {ACTION_CHECK, {'c'}, WORKBENCH, 3, "check", "look for races and more, under Oclgrind"},
    {ACTION_ALL_DEVICES, {'a'}, WORKBENCH, 3, "all devices", "run on every device and compare"},
    {ACTION_SWEEP, {'W'}, WORKBENCH, 3, "sweep", "time every local size, or any list of values"},
    {ACTION_BENCH, {'B'}, WORKBENCH, 0, "bench", "measure the device, to see a kernel as a share of its best"},
    {ACTION_UNDO, {'u'}, WORKBENCH, 3, "undo", "undo the last edit"},
    {ACTION_REDO, {'U', CONTROL('r')}, WORKBENCH, 0, "redo", "redo it"},
    {ACTION_SET, {':'}, WORKBENCH, 0, "set", "set any KEY=VALUE, such as k=3 or out.tolerance=1e-3"},
    {ACTION_SAVE, {'s', CONTROL('s')}, WORKBENCH, 6, "save", "save the experiment"},
    {ACTION_SAVE_AS, {'S'}, WORKBENCH, 0, "save as", "save it under another name"},

    {ACTION_KERNELS, {'2'}, DEVICES, 8, "pick a kernel", "go to Kernels"},
    {ACTION_NEXT_DEVICE, {'d'}, EVERYWHERE, 5, "device", "use the next device"},
    {ACTION_NEXT_PANE, {INPUT_TAB}, EVERYWHERE, 9, "pane", "go to the next pane"},
    {ACTION_PREVIOUS_PANE, {INPUT_BACK_TAB}, EVERYWHERE, 0, "pane", "go to the previous pane"},
    {ACTION_ZOOM, {'z'}, EVERYWHERE, 3, "zoom", "let this pane fill the screen, and back"},
    {ACTION_BACK, {INPUT_ESCAPE}, EVERYWHERE, 0, "back", "cancel what is running, or go back"},
    {ACTION_UP, {INPUT_UP, 'k'}, EVERYWHERE, 0, "up", "move up"},
    {ACTION_DOWN, {INPUT_DOWN, 'j'}, EVERYWHERE, 0, "down", "move down"},
    {ACTION_LEFT, {INPUT_LEFT, 'h'}, EVERYWHERE, 0, "left", "move left, or take the previous choice"},
    {ACTION_RIGHT, {INPUT_RIGHT, 'l'}, EVERYWHERE, 0, "right", "move right, or take the next choice"},
    {ACTION_PAGE_UP, {INPUT_PAGE_UP}, EVERYWHERE, 0, "page up", "move a page up"},
    {ACTION_PAGE_DOWN, {INPUT_PAGE_DOWN}, EVERYWHERE, 0, "page down", "move a page down"},
    {ACTION_FIRST, {INPUT_HOME}, EVERYWHERE, 0, "first", "go to the start"},
    {ACTION_LAST, {INPUT_END, 'G'}, EVERYWHERE, 0, "last", "go to the end"},
    {ACTION_DEVICES, {'1'}, EVERYWHERE & ~DEVICES, 0, "devices", "go to Devices"},
    {ACTION_KERNELS, {'2'}, WORKBENCH | LESSONS, 0, "kernels", "go to Kernels"},
    {ACTION_WORKBENCH, {'3'}, EVERYWHERE & ~WORKBENCH, 0, "workbench", "go to the Workbench"},
    {ACTION_LESSONS, {'4'}, EVERYWHERE & ~LESSONS, 0, "lessons", "go to Lessons"},
    {ACTION_THEME, {'T'}, EVERYWHERE, 0, "theme", "choose the colours"},
    {ACTION_REDRAW, {CONTROL('l')}, EVERYWHERE, 0, "redraw", "draw the screen again"},
    {ACTION_SUSPEND, {CONTROL('z')}, EVERYWHERE, 0, "suspend", "go to the shell; fg comes back"},
    {ACTION_HELP, {'?', INPUT_F1}, EVERYWHERE, 10, "help", "this help"},
    {ACTION_QUIT, {'q', CONTROL('c')}, EVERYWHERE, 10, "quit", "quit"},
};

static const char *const action_names[ACTION_COUNT] = {
    [ACTION_UP] = "up", [ACTION_DOWN] = "down", [ACTION_PAGE_UP] = "page-up",
    [ACTION_PAGE_DOWN] = "page-down", [ACTION_FIRST] = "first", [ACTION_LAST] = "last",
    [ACTION_LEFT] = "left", [ACTION_RIGHT] = "right", [ACTION_OPEN] = "open",
    [ACTION_BACK] = "back", [ACTION_SEARCH] = "search", [ACTION_NEXT_PANE] = "next-pane",
    [ACTION_PREVIOUS_PANE] = "previous-pane", [ACTION_ZOOM] = "zoom", [ACTION_DEVICES] = "devices",
    [ACTION_KERNELS] = "kernels", [ACTION_WORKBENCH] = "workbench", [ACTION_LESSONS] = "lessons",
    [ACTION_NEXT_DEVICE] = "next-device", [ACTION_THEME] = "theme", [ACTION_HELP] = "help",
    [ACTION_QUIT] = "quit", [ACTION_SUSPEND] = "suspend", [ACTION_REDRAW] = "redraw",
    [ACTION_COMPARE_DEVICES] = "compare-devices", [ACTION_BENCH] = "bench", [ACTION_BENCH_ALL] = "bench-all",
    [ACTION_OPEN_PATH] = "open-path", [ACTION_PARENT_FOLDER] = "parent-folder", [ACTION_RUN] = "run",
    [ACTION_LIVE] = "live", [ACTION_BUILD] = "build", [ACTION_EDIT] = "edit",
    [ACTION_SAVE] = "save", [ACTION_SAVE_AS] = "save-as", [ACTION_CHECK] = "check",
    [ACTION_ALL_DEVICES] = "all-devices", [ACTION_SWEEP] = "sweep", [ACTION_PIN] = "pin",
    [ACTION_UNDO] = "undo", [ACTION_REDO] = "redo", [ACTION_SET] = "set",
    [ACTION_UNSET] = "unset", [ACTION_ADD_STEP] = "add-step", [ACTION_DOUBLE] = "double",
    [ACTION_HALVE] = "halve", [ACTION_NEXT_BUFFER] = "next-buffer", [ACTION_PREVIOUS_BUFFER] = "previous-buffer",
    [ACTION_FORMAT] = "cell-format", [ACTION_GO_TO] = "go-to", [ACTION_ROW_WIDTH] = "row-width",
    [ACTION_MOMENT] = "before-after", [ACTION_NEXT_DIFFERENCE] = "next-difference", [ACTION_DUMP] = "write-buffer",
    [ACTION_VIEW] = "view", [ACTION_CLOSER] = "closer", [ACTION_FARTHER] = "farther",
    [ACTION_WHOLE] = "whole", [ACTION_BESIDE] = "beside", [ACTION_COLOUR_MAP] = "next-colour-map",
    [ACTION_COMPONENT] = "component", [ACTION_SHOW_RANGE] = "range", [ACTION_NEXT_STEP] = "next-step",
    [ACTION_NEXT_GROUP] = "next-group", [ACTION_PREVIOUS_GROUP] = "previous-group", [ACTION_PLAY] = "play",
    [ACTION_COLOUR_GROUPS] = "owners", [ACTION_SHOW_CALLS] = "calls", [ACTION_OWN_CALLS] = "own-calls",
    [ACTION_EXPORT] = "export", [ACTION_SHOW_LESSON] = "lesson", [ACTION_HINT] = "hint",
    [ACTION_NEXT_LESSON] = "next-lesson",
};
/* clang-format on */

const size_t key_binding_count = COUNT_OF(key_bindings);

const char *action_name(enum action action)
{
    return action_names[action];
}

const char *with_keys(struct pool *pool, const char *text)
{
    for (size_t i = 0; i < key_binding_count && strchr(text, '{'); i++) {
        const char *name = action_name(key_bindings[i].action);
        uint32_t key = key_bindings[i].keys[0];
        text =
            str_replace_all(pool, text, label_format("{%s}", name).text,
                            key ? key_label(key).text : label_format("'%s' (no key)", name).text);
    }
    return text;
}

bool binding_works_in(const struct key_binding *binding, enum pane_id pane)
{
    return binding->panes & 1U << pane;
}

enum action action_for(uint32_t key, enum pane_id pane)
{
    for (size_t i = 0; key && i < key_binding_count; i++) {
        for (size_t k = 0; k < COUNT_OF(key_bindings[i].keys); k++) {
            if (key_bindings[i].keys[k] == key && binding_works_in(&key_bindings[i], pane))
                return key_bindings[i].action;
        }
    }
    return ACTION_NONE;
}

enum motion action_motion(enum action action)
{
    static const enum motion motions[] = {
        [ACTION_UP] = MOTION_UP,           [ACTION_DOWN] = MOTION_DOWN,
        [ACTION_PAGE_UP] = MOTION_PAGE_UP, [ACTION_PAGE_DOWN] = MOTION_PAGE_DOWN,
        [ACTION_FIRST] = MOTION_FIRST,     [ACTION_LAST] = MOTION_LAST};
    return action < COUNT_OF(motions) ? motions[action] : MOTION_NONE;
}
