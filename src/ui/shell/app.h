/* The explorer's state, and what its panes and dialogs offer each other. */
#ifndef CLEXPLORE_SHELL_APP_H
#define CLEXPLORE_SHELL_APP_H

#include "cli/options.h"
#include "core/resolve/launch_rows.h"
#include "engine/doctor/doctor.h"
#include "engine/jobs/bench.h"
#include "engine/jobs/comparison.h"
#include "engine/jobs/sweep.h"
#include "engine/session/lesson_session.h"
#include "engine/session/library.h"
#include "engine/session/rescue.h"
#include "ui/buffer/buffer.h"
#include "ui/shell/arrangement.h"
#include "ui/shell/settings.h"
#include "ui/terminal/field.h"

struct app;

/* What a pane draws on: its frame's top and bottom edges take a title and a remark. */
struct panel {
    struct rect frame, inside;
    struct pen title, remark;
    bool has_focus;
    struct pool *pool; /* lasts for the frame */
};

struct pane {
    const char *name;
    const char *help;
    void (*draw)(struct app *app, struct panel *panel);
    bool (*act)(struct app *app, enum action action); /* whether it took the action */
    void (*click)(struct app *app, int x, int y); /* from the corner of the inside; may be NULL */
    const char *(*badge)(struct app *app); /* after its name, even on a hidden tab; may be NULL */
};

extern const struct pane tree_pane, properties_pane, doctor_pane, bench_pane, library_pane,
    preview_pane, course_pane, about_pane, range_pane, calls_pane, lesson_pane, launch_pane,
    buffer_pane, timing_pane, log_pane, source_pane, output_pane, sweep_pane;
extern const struct pane *const panes[PANE_COUNT];
extern const enum pane_id home_panes[SCREEN_COUNT];

/* Entries of several lines each, with a cursor on one of them. */
struct entry_list {
    struct scroller entries, lines;
    size_t *owners; /* the entry of each line that shows, for the mouse */
    size_t shown;
};

struct code_view {
    struct scroller lines;
    int shift; /* columns scrolled to the left */
};

struct devices_view {
    struct scroller tree, properties;
    struct entry_list findings;
    char *filter;
    const struct device *compared;
    bool follows_default; /* the cursor has not been moved */
};

struct bench_view {
    struct bench *bench; /* the last that was started; or NULL */
    struct scroller rows;
    struct pool pool;
    struct known_peaks {
        const struct device *device;
        struct peaks peaks;
    } * known;
    size_t known_count;
};

struct kernels_view {
    struct library library;
    struct preview preview;
    struct scroller list;
    struct code_view code;
    char *filter;
};

struct launch_view {
    struct entry_list rows;
    bool is_editing;
    struct field field;
    char *edited;           /* the field being edited, which rows may move under */
    enum contents contents; /* the kind being typed into a contents row */
};

struct source_view {
    struct code_view code;
    char *file; /* NULL for the experiment's own */
    char *sought;
    bool recentre;
    unsigned column; /* to bring into view then */
};

struct range_view {
    size_t step;
    size_t cursor[3]; /* a work-item, without the offset */
    enum { LEVEL_AUTOMATIC, LEVEL_ITEMS, LEVEL_GROUPS } level;
    bool shows_groups; /* as last drawn, like the rest */
    struct scroller columns, rows;
    struct rect area;
};

struct calls_view {
    struct scroller rows;
    bool shows_ours;
};

struct course_view {
    struct scroller list, page;
};

struct lesson_view {
    struct scroller page;
    enum { JUMP_NOWHERE, JUMP_TO_HINT, JUMP_TO_VERDICT } jump; /* at the next frame */
    size_t checks_seen;
    bool verdict_shows, has_shown_todo, shows_solution;
};

enum dialog_kind { DIALOG_NONE, DIALOG_TEXT, DIALOG_MENU, DIALOG_PROMPT };

struct menu_item {
    char key; /* that picks it at once; 0 for none */
    const char *name, *meaning;
};

struct prompt {
    const char *label, *hint;
    void (*accept)(struct app *app, const char *text);
    void (*change)(
        struct app *app,
        const char *text); /* at each key or move in a menu, and with "" on Esc; may be NULL */
    bool completes_paths;
};

struct dialog {
    enum dialog_kind kind;
    struct pool pool;
    const char *title, *text;
    bool lists_keys, is_bare;
    struct menu_item *items;
    size_t item_count;
    void (*choose)(struct app *app, size_t index, const char *name);
    struct prompt prompt;
    struct field field;
    struct scroller scroller;
    struct rect list_area;
};

/* Something on the screen that a click turns into a key, a pane or a buffer. */
struct hotspot {
    struct rect area;
    void (*activate)(struct app *app, size_t which);
    size_t which;
};

/* What was held up by the question about unsaved edits. */
enum intent { INTENT_NONE, INTENT_QUIT, INTENT_OPEN, INTENT_EDIT };

struct app {
    const struct options *options;
    struct settings settings;
    struct loop *loop;
    struct inventory *inventory;
    struct scheduler scheduler;
    struct doctor *doctor;       /* NULL until the Devices screen has been shown */
    const struct device *device; /* NULL until one is chosen */
    bool has_chosen;             /* the first choice was tried */
    struct session *session;     /* NULL until something is opened */

    struct lesson_session *lessons; /* NULL until course_lessons */
    struct layout_state layout;
    enum pane_id last_focus[SCREEN_COUNT];
    struct arrangement arrangement; /* as last drawn */
    struct devices_view devices;
    struct bench_view bench;
    struct kernels_view kernels;
    struct launch_view form;
    struct buffer_view buffer;
    struct scroller timing, sweep;
    struct entry_list log;
    struct source_view source;
    struct code_view output;
    struct range_view range;
    struct calls_view calls;
    struct course_view course;
    struct lesson_view lesson;
    struct dialog dialog;
    enum intent intent;
    char *pending_path; /* to open, or to overwrite */
    struct experiment pending_experiment;
    struct rescued rescued; /* what is being offered */
    struct pool rescue_pool;

    char *message; /* until the next key; or NULL */
    enum style message_style;
    const char *hint; /* for the status line, from the pane with the focus; lasts for the frame */
    struct pool frame_pool;
    struct hotspot *hotspots;
    size_t hotspot_count;
    int64_t last_drawn;
    uint64_t seen_buffers; /* an outcome's serial */
    bool owes_frame;       /* for a key */
    bool needs_frame;      /* before the next key */
    bool is_dirty, is_done;
    bool awaits_first_build;
    pid_t editor; /* while it has the terminal; or 0 */
    int ended_by; /* a signal, or 0 */
};

/* explorer.c. Returns an exit code, or sets `why_not` if there is no usable terminal. */
int explorer_run(const struct options *options, const char **why_not);
void app_changed(void *app);
struct job_owner app_job_owner(struct app *app);
void app_suspend(void *app);
void app_watch_keyboard(struct app *app);

/* commands.c */
void app_input(struct app *app, const struct input *input);
void app_act(struct app *app, enum action action);
void app_focus(struct app *app, enum pane_id pane);
void app_use_device(struct app *app, const struct device *device);
void app_say(struct app *app, enum style style, const char *format, ...) PRINTF_LIKE(3, 4);
void app_say_finding(struct app *app, const struct finding *finding);

/* frame.c: the header, the frames, the status line and the footer. */
void app_draw(struct app *app);

/* What the pen wrote since `from` becomes clickable. */
void app_hotspot(struct app *app, const struct pen *pen, int from,
                 void (*activate)(struct app *, size_t), size_t which);

/* documents.c: opening, saving, quitting and the editor. */
void documents_open(struct app *app, const char *what);
void documents_adopt(struct app *app, struct experiment *experiment);
void documents_save(struct app *app, bool ask_for_name);
void documents_quit(struct app *app);
void documents_edit(struct app *app);

/* A file that does not build when it is opened has no form to show, so its errors get the focus. */
void documents_note_first_build(struct app *app);

/* preferences.c: the settings and themes in use. */
/* Before the terminal opens. False, with a finding, only for a bad --theme. */
bool app_load_preferences(struct app *app, struct theme *theme, struct findings *findings);
void app_keep_setting(struct app *app, const char *key, const char *value);
void app_choose_theme(struct app *app);

/* recovery.c: edits that a signal would have lost. */
void recovery_keep(const struct app *app);
void recovery_offer(struct app *app);

/* dialog.c. Each copies what it is given. */
void dialog_help(struct app *app);
void dialog_text(struct app *app, const char *title, const char *text, bool is_bare);
void dialog_menu(struct app *app, const char *title, const struct menu_item *items, size_t count,
                 size_t current, void (*choose)(struct app *app, size_t index, const char *name));
void dialog_prompt(struct app *app, struct prompt prompt, const char *text);
void dialog_close(struct app *app);
void dialog_input(struct app *app, const struct input *input);
void dialog_draw(struct app *app, struct rect screen);

/* Completes the path in a field as far as it is certain. Relative paths start in `folder`. */
void complete_path(struct field *field, const char *folder);

/* What the panes offer to others. */
void bench_measure(struct app *app, bool on_all);
struct peaks bench_peaks(struct app *app, const struct device *device);
struct lesson_session *course_lessons(struct app *app);
void lesson_announce(struct app *app); /* the verdict of a check that has just ended */
void lesson_command(struct app *app, enum action action);
void calls_export(struct app *app);
void sweep_ask(struct app *app);
int tree_rows(const struct app *app);
int timing_rows(struct app *app, bool in_full);
void library_show_folder(struct app *app, const char *folder);
bool launch_input(struct app *app, const struct input *input); /* whether a field took it */
bool launch_show_field(struct app *app, const char *field);
bool buffer_show(struct app *app, const char *name, int64_t index);
bool buffer_shows_picture(const struct app *app);
void buffer_show_cells(struct app *app); /* and not a plot or a histogram */
void buffer_step(struct app *app, int direction);
void source_show(struct app *app, struct place place);

const struct finding *log_selected_finding(const struct app *app); /* or NULL */

/* The file and line that `e` opens. */
struct place source_here(struct app *app, struct pool *pool);

#endif
