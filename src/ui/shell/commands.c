/* From keys and clicks to what they do. */
#include "ui/widgets/widgets.h"

#include "ui/terminal/terminal.h"

const struct pane *const panes[PANE_COUNT] = {
    [PANE_TREE] = &tree_pane,       [PANE_PROPERTIES] = &properties_pane,
    [PANE_DOCTOR] = &doctor_pane,   [PANE_BENCH] = &bench_pane,
    [PANE_LIBRARY] = &library_pane, [PANE_PREVIEW] = &preview_pane,
    [PANE_COURSE] = &course_pane,   [PANE_ABOUT] = &about_pane,
    [PANE_LAUNCH] = &launch_pane,   [PANE_BUFFER] = &buffer_pane,
    [PANE_TIMING] = &timing_pane,   [PANE_LOG] = &log_pane,
    [PANE_SOURCE] = &source_pane,   [PANE_OUTPUT] = &output_pane,
    [PANE_RANGE] = &range_pane,     [PANE_CALLS] = &calls_pane,
    [PANE_SWEEP] = &sweep_pane,     [PANE_LESSON] = &lesson_pane};

const enum pane_id home_panes[SCREEN_COUNT] = {PANE_TREE, PANE_LIBRARY, PANE_LAUNCH, PANE_COURSE};

void app_say(struct app *app, enum style style, const char *format, ...)
{
    struct pool scratch = {0};
    va_list arguments;
    va_start(arguments, format);
    text_replace(&app->message, with_keys(&scratch, pool_vformat(&scratch, format, arguments)));
    va_end(arguments);
    app->message_style = style;
    pool_free(&scratch);
}

void app_say_finding(struct app *app, const struct finding *finding)
{
    struct pool scratch = {0};
    app_say(app, severity_style(finding->severity), "%s%s%s%s%s",
            place_text(&scratch, &finding->place), finding->place.file ? ": " : "",
            finding->message, finding->fix ? "; " : "", finding->fix ? finding->fix : "");
    pool_free(&scratch);
}

void app_focus(struct app *app, enum pane_id pane)
{
    enum screen screen = screen_of(pane);
    if (screen != screen_of(app->layout.focus)) {
        app->layout.is_zoomed = false;
        if (screen == SCREEN_KERNELS)
            library_show_folder(app, NULL);
    }
    if (screen == SCREEN_LESSONS)
        course_lessons(app);
    app->layout.focus = app->last_focus[screen] = pane;
    app->form.is_editing = false;
    if ((screen == SCREEN_DEVICES && pane != PANE_TREE) || pane >= PANE_LOG)
        app->layout.last_tab = pane;
    /* The tests would disturb a kernel's first times, so they wait until someone looks. */
    if (screen == SCREEN_DEVICES && !app->doctor) {
        inventory_want_details(app->inventory);
        app->doctor = doctor_start(app_job_owner(app), NULL, false);
    }
}

void app_use_device(struct app *app, const struct device *device)
{
    app->device = device;
    if (app->session)
        session_use_device(app->session, device);
}

static void next_device(struct app *app)
{
    const struct devices *devices = &app->inventory->devices;
    struct pool scratch = {0};
    if (devices->count > (app->device ? 1 : 0)) {
        app_use_device(app,
                       devices->items[app->device ? (app->device->id + 1) % devices->count : 0]);
        app->devices.follows_default = true;
        app_say(app, STYLE_GOOD, "Now using device %s.", device_label(&scratch, app->device));
    } else {
        app_say(app, STYLE_WARNING,
                app->device ? "There is no other device." : "There is no device.");
    }
    pool_free(&scratch);
}

static void next_pane(struct app *app, int direction)
{
    enum pane_id pane = app->layout.focus;
    do
        pane = (enum pane_id)(((int)pane + PANE_COUNT + direction) % PANE_COUNT);
    while (screen_of(pane) != screen_of(app->layout.focus) ||
           (pane == PANE_SWEEP && !app->layout.has_sweep) ||
           (pane == PANE_LESSON && !app->layout.has_lesson));
    app_focus(app, pane);
}

static void assign(struct app *app, const char *text)
{
    struct findings findings = {0};
    struct experiment edited = experiment_copy(session_experiment(app->session));
    if (*text && experiment_assign(&edited, text, &findings))
        session_commit(app->session, &edited);
    if (findings.count)
        app_say_finding(app, &findings.items[0]);
    experiment_free(&edited);
    findings_free(&findings);
}

static void go_back(struct app *app)
{
    enum screen screen = screen_of(app->layout.focus);
    bool was_live = app->session && session_is_live(app->session);
    struct job *bench = JOB_OF(app->bench.bench);
    if ((screen != SCREEN_WORKBENCH || scheduler_current(&app->scheduler) == bench) &&
        job_cancel(bench))
        app_say(app, STYLE_WARNING, "Cancelled.");
    else if (screen == SCREEN_WORKBENCH && app->session && session_cancel(app->session))
        app_say(app, STYLE_WARNING, "Cancelled%s.", was_live ? ", and live mode is off" : "");
    else if (app->layout.is_zoomed)
        app->layout.is_zoomed = false;
    else
        app_focus(app, home_panes[screen]);
}

static void act_on_session(struct app *app, enum action action)
{
    struct session *session = app->session;
    switch (action) {
    case ACTION_RUN:
        session_run(session);
        break;
    case ACTION_LIVE:
        session_set_live(session, !session_is_live(session));
        break;
    case ACTION_SWEEP:
        sweep_ask(app);
        break;
    case ACTION_BUILD:
        session_rebuild(session);
        break;
    case ACTION_EDIT:
        documents_edit(app);
        break;
    case ACTION_SAVE:
    case ACTION_SAVE_AS:
        documents_save(app, action == ACTION_SAVE_AS);
        break;
    case ACTION_SHOW_RANGE:
    case ACTION_SHOW_CALLS:
        app_focus(app, action == ACTION_SHOW_RANGE ? PANE_RANGE : PANE_CALLS);
        break;
    case ACTION_EXPORT:
        calls_export(app);
        break;
    case ACTION_SHOW_LESSON:
    case ACTION_HINT:
    case ACTION_NEXT_LESSON:
        lesson_command(app, action);
        break;
    case ACTION_VIEW:
        buffer_pane.act(app, action);
        break;
    case ACTION_NEXT_BUFFER:
    case ACTION_PREVIOUS_BUFFER:
        buffer_step(app, action == ACTION_NEXT_BUFFER ? 1 : -1);
        break;
    case ACTION_CHECK:
    case ACTION_ALL_DEVICES:
        (action == ACTION_CHECK ? session_check : session_compare)(session);
        app_focus(app, PANE_LOG);
        break;
    case ACTION_UNDO:
    case ACTION_REDO:
        if (!session_undo(session, action == ACTION_UNDO ? -1 : 1))
            app_say(app, STYLE_WARNING, "There is nothing to %s.",
                    action == ACTION_UNDO ? "undo" : "redo");
        break;
    case ACTION_SET:
        dialog_prompt(app,
                      (struct prompt){.label = "Set",
                                      .hint = "KEY=VALUE, such as k=3 or out.tolerance=1e-3",
                                      .accept = assign},
                      "");
        break;
    default:
        break;
    }
}

void app_act(struct app *app, enum action action)
{
    bool is_empty_workbench = screen_of(app->layout.focus) == SCREEN_WORKBENCH && !app->session;
    if (!is_empty_workbench && panes[app->layout.focus]->act(app, action))
        return;
    switch (action) {
    case ACTION_DEVICES:
    case ACTION_KERNELS:
    case ACTION_WORKBENCH:
    case ACTION_LESSONS:
        app_focus(app, app->last_focus[action - ACTION_DEVICES]);
        break;
    case ACTION_NEXT_PANE:
    case ACTION_PREVIOUS_PANE:
        next_pane(app, action == ACTION_NEXT_PANE ? 1 : -1);
        break;
    case ACTION_ZOOM:
        app->layout.is_zoomed = !app->layout.is_zoomed;
        break;
    case ACTION_BACK:
        go_back(app);
        break;
    case ACTION_NEXT_DEVICE:
        next_device(app);
        break;
    case ACTION_BENCH:
    case ACTION_BENCH_ALL:
        bench_measure(app, action == ACTION_BENCH_ALL);
        break;
    case ACTION_THEME:
        app_choose_theme(app);
        break;
    case ACTION_HELP:
        dialog_help(app);
        break;
    case ACTION_QUIT:
        documents_quit(app);
        break;
    case ACTION_SUSPEND:
        app_suspend(app);
        break;
    case ACTION_REDRAW:
        terminal_refit();
        break;
    default:
        if (app->session)
            act_on_session(app, action);
        else if (is_empty_workbench && action == ACTION_OPEN)
            app_focus(app, PANE_LIBRARY);
    }
}

static void use_mouse(struct app *app, const struct input *input)
{
    enum { WHEEL_LINES = 3 };
    for (size_t i = 0; input->key == INPUT_CLICK && i < app->hotspot_count; i++) {
        if (rect_holds(app->hotspots[i].area, input->x, input->y)) {
            app->hotspots[i].activate(app, app->hotspots[i].which);
            return;
        }
    }
    for (enum pane_id pane = 0; pane < PANE_COUNT; pane++) {
        struct rect inside = rect_inset(app->arrangement.frames[pane], 1, 1);
        if (!app->arrangement.is_on_top[pane] ||
            !rect_holds(app->arrangement.frames[pane], input->x, input->y) ||
            (pane >= PANE_LAUNCH && !app->session))
            continue;
        for (int line = 0; input->key != INPUT_CLICK && line < WHEEL_LINES; line++)
            panes[pane]->act(app, input->key == INPUT_WHEEL_UP ? ACTION_UP : ACTION_DOWN);
        if (input->key == INPUT_CLICK)
            app_focus(app, pane);
        if (input->key == INPUT_CLICK && panes[pane]->click &&
            rect_holds(inside, input->x, input->y))
            panes[pane]->click(app, input->x - inside.x, input->y - inside.y);
        return;
    }
}

void app_input(struct app *app, const struct input *input)
{
    enum action action = action_for(input->key, app->layout.focus);
    if (action != ACTION_NONE || key_is_text(input->key) || input->key >= INPUT_CLICK)
        text_replace(&app->message, NULL);
    if (action == ACTION_SUSPEND && !key_is_text(input->key) && !input->pasted)
        app_suspend(app);
    else if (app->dialog.kind != DIALOG_NONE)
        dialog_input(app, input);
    else if (app->form.is_editing && launch_input(app, input))
        return;
    else if (input->pasted)
        app_say(app, STYLE_WARNING, "Pasted text is ignored here; open a field first.");
    else if (input->key >= INPUT_CLICK)
        use_mouse(app, input);
    else if (action == ACTION_NONE && key_is_text(input->key))
        app_say(app, STYLE_NOTE, "%s{help} lists the keys.",
                app->layout.focus == PANE_LAUNCH ? "To type into a field, press {open} first. "
                                                 : "That key does nothing here. ");
    else
        app_act(app, action);
}
