/* The Profile pane: when it profiles, what it compares with, and its keys. */
#include "core/profile/request_picture.h"
#include "ui/panes/panes.h"
#include "ui/panes/profile_view.h"

#include <stdlib.h>

static void keep(struct profile_view *view, enum kept_profile which, struct profile *profile)
{
    struct profile *old = view->kept[which];
    view->kept[which] = profile;
    for (size_t i = 0; i < KEPT_COUNT; i++)
        old = view->kept[i] == old ? NULL : old;
    if (old)
        profile_free(old);
    free(old);
}

static void forget_variants(struct profile_view *view)
{
    for (size_t i = 0; i < COUNT_OF(view->variants); i++)
        experiment_free(&view->variants[i].experiment);
    view->variants[0] = view->variants[1] = (struct profile_variant){0};
    view->compares_variants = false;
    keep(view, KEPT_OTHER_VARIANT, NULL);
}

static void profile_release(void *state)
{
    forget_variants(state);
    for (enum kept_profile which = 0; which < KEPT_COUNT; which++)
        keep(state, which, NULL);
}

static void turn_to(struct profile_view *view, enum profile_page page)
{
    if (view->page == PAGE_SOURCE)
        view->source_rows = view->pane.rows;
    view->pane.rows = page == PAGE_SOURCE ? view->source_rows : (struct scroller){0};
    view->page = page;
}

/* The Source pane follows, so that the editor opens at this line. */
static void tell_source(const struct profile_view *view)
{
    if (profile_view_step(view) && view->page == PAGE_SOURCE)
        shell_show(view->pane.shell, SUBJECT_SOURCE,
                   (struct place){view->kept[KEPT_SHOWN]->files[view->file].path,
                                  (unsigned)view->pane.rows.cursor + 1});
}

static void go_to_line(struct profile_view *view, const char *path, unsigned line)
{
    const struct profile *profile = view->kept[KEPT_SHOWN];
    const struct source_file *file = profile_file(profile, path);
    if (!file || !line)
        return;
    turn_to(view, PAGE_SOURCE);
    view->file = (size_t)(file - profile->files);
    view->pane.rows = (struct scroller){line - 1};
    tell_source(view);
}

static void go_to_worst_line(struct profile_view *view)
{
    const struct profile_step *step = profile_view_step(view);
    enum profile_page page = view->page;
    if (step && step->line_count)
        go_to_line(view, step->lines[0].file, step->lines[0].line);
    turn_to(view, page == PAGE_REQUEST ? PAGE_SOURCE : page);
}

static void start_job(struct profile_view *view)
{
    struct session *session = view->pane.session;
    struct profile_options options = {view->gpu, .run = *session_options(session)};
    options.run.stop = session_shown_launch(session);
    const struct experiment *experiment = session_experiment(session);
    if (view->compares_variants)
        experiment = &view->variants[view->kept[KEPT_OTHER_VARIANT] ? 0 : 1].experiment;
    else
        options.built = session_runner(session);
    struct profiler *profiler = profiler_start(
        session_job_owner(session), runner_device(session_runner(session)), experiment, &options);
    session_attach(session, &profiler->job);
    view->has_job = true;
    view->is_taken = false;
}

static void take_result(struct profile_view *view, struct profiler *profiler)
{
    view->is_taken = true;
    if (!profiler->is_complete)
        return;
    struct profile *profile = xcalloc(1, sizeof *profile);
    *profile = profiler->profile;
    profiler->profile = (struct profile){0};
    if (view->compares_variants && !view->kept[KEPT_OTHER_VARIANT]) {
        keep(view, KEPT_OTHER_VARIANT, profile);
        start_job(view);
        return;
    }
    bool is_new = !view->kept[KEPT_SHOWN] || view->step >= profile->step_count ||
                  view->file >= profile->file_count;
    if (view->is_stale && !view->shows_variant)
        keep(view, KEPT_BEFORE_EDIT, view->kept[KEPT_SHOWN]);
    keep(view, KEPT_SHOWN, profile);
    view->is_stale = false;
    view->shows_variant = view->compares_variants;
    if (is_new) {
        view->step = view->step < profile->step_count ? view->step : 0;
        view->file = 0;
        go_to_worst_line(view);
    }
    if (view->page == PAGE_REQUEST)
        turn_to(view, PAGE_SOURCE);
}

/* One pin serves the times and the profile. */
static void follow_pin(struct profile_view *view)
{
    bool is_pinned = session_times(view->pane.session)->pinned.count > 0;
    if (is_pinned != view->was_pinned) {
        keep(view, KEPT_PINNED, NULL);
        view->awaits_pin = is_pinned;
    }
    view->was_pinned = is_pinned;
    view->awaits_pin &= view->has_job || !session_is_stale(view->pane.session);
    if (view->awaits_pin && view->kept[KEPT_SHOWN] && !view->is_stale && !view->shows_variant) {
        keep(view, KEPT_PINNED, view->kept[KEPT_SHOWN]);
        view->awaits_pin = false;
    }
}

static bool is_built(const struct session *session)
{
    const struct runner *runner = session_runner(session);
    return runner_good_build(runner) && runner_good_build(runner) == runner_latest_build(runner) &&
           !runner_is_busy(runner) && session_plan(session)->step_count;
}

/* Not while the rounds play, which would start it again and again. */
static bool shows_other_round(const struct session *session, const struct profiler *profiler)
{
    const struct round_stepper *rounds = session_rounds(session);
    struct stop_request launch = session_shown_launch(session);
    return profiler && !(rounds && rounds->is_playing) &&
           (launch.number != profiler->launch.number ||
            !str_equal(launch.step.text, profiler->launch.step.text));
}

static void profile_update(void *state)
{
    struct profile_view *view = state;
    struct profiler *profiler = session_job(view->pane.session, &profiler_type);
    bool has_focus = view->pane.shell->focus == &view->pane;
    view->is_open |= has_focus;
    if (!view->gpu.warp_size)
        view->gpu = DEFAULT_GPU_MODEL;
    if (!profiler && view->has_job) {
        view->has_job = view->awaits_pin = false;
        view->is_stale = true;
        forget_variants(view);
    }
    if ((!profiler || shows_other_round(view->pane.session, profiler)) && view->is_open &&
        (has_focus || view->pane.is_on_top) && is_built(view->pane.session))
        start_job(view);
    else if (profiler && job_is_finished(&profiler->job) && !view->is_taken)
        take_result(view, profiler);
    follow_pin(view);
}

static bool profile_is_present(const void *state)
{
    const struct profile_view *view = state;
    return view->is_open || view->pane.shell->focus == &view->pane;
}

/* The next update starts it. */
static void profile_again(struct profile_view *view)
{
    session_detach(view->pane.session, &profiler_type);
    view->has_job = false;
    forget_variants(view);
}

static void open_pane(void *state)
{
    struct profile_view *view = state;
    const struct profiler *profiler = session_job(view->pane.session, &profiler_type);
    if (view->compares_variants ||
        (profiler && !job_is_busy(&profiler->job) && !profiler->is_complete))
        profile_again(view);
    shell_focus(&view->pane);
    shell_zoom(view->pane.shell, true);
}

void profile_pane_compare(struct shell *shell, const char *name, const struct experiment *variant,
                          const char *other_name, const struct experiment *other)
{
    struct profile_view *view = shell_pane(shell, &profile_pane);
    if (!session_runner(view->pane.session))
        return;
    open_pane(view);
    profile_again(view);
    view->variants[0] =
        (struct profile_variant){label_format("%s", name), experiment_copy(variant)};
    view->variants[1] =
        (struct profile_variant){label_format("%s", other_name), experiment_copy(other)};
    view->compares_variants = true;
    keep(view, KEPT_SHOWN, NULL);
    turn_to(view, PAGE_TOTALS);
    start_job(view);
}

static void next_step(void *state)
{
    struct profile_view *view = state;
    if (!profile_view_step(view))
        return;
    view->step = (view->step + 1) % view->kept[KEPT_SHOWN]->step_count;
    go_to_worst_line(view);
}

static void next_worst_line(void *state)
{
    struct profile_view *view = state;
    const struct profile_step *step = profile_view_step(view);
    const struct profile_line *line = profile_view_line(view);
    if (!step || !step->line_count)
        return;
    size_t rank = line ? (size_t)(line - step->lines + 1) % step->line_count : 0;
    go_to_line(view, step->lines[rank].file, step->lines[rank].line);
}

static void next_page(void *state)
{
    struct profile_view *view = state;
    turn_to(view, view->page >= PAGE_TOTALS ? PAGE_SOURCE : view->page + 1);
}

static void open_selection(void *state)
{
    struct profile_view *view = state;
    const struct profile_line *line = profile_view_line(view);
    const struct finding *finding = profile_view_finding(view, view->pane.rows.cursor);
    if (!profile_view_step(view))
        return;
    if (view->page == PAGE_ADVICE && finding) {
        go_to_line(view, finding->place.file, finding->place.line);
    } else if (view->page != PAGE_SOURCE) {
        turn_to(view, PAGE_SOURCE);
    } else if (line && line->access_count) {
        view->access = (size_t)(profile_worst_access(line) - line->accesses);
        turn_to(view, PAGE_REQUEST);
    } else {
        shell_say(view->pane.shell, STYLE_NOTE,
                  "This line has no request to draw: it did not use global or local memory.");
    }
}

static bool profile_back(void *state)
{
    struct profile_view *view = state;
    bool closes = view->page == PAGE_REQUEST && view->pane.shell->focus == &view->pane;
    if (closes)
        turn_to(view, PAGE_SOURCE);
    return closes;
}

static void profile_move(void *state, enum motion motion)
{
    struct profile_view *view = state;
    const struct profile_line *line = profile_view_line(view);
    bool is_sideways = motion == MOTION_LEFT || motion == MOTION_RIGHT;
    if (is_sideways && view->page == PAGE_REQUEST && line) {
        view->access += motion == MOTION_RIGHT ? 1 : line->access_count - 1;
        view->access %= line->access_count;
    } else if (is_sideways && view->page != PAGE_SOURCE && profile_view_step(view)) {
        size_t count = view->kept[KEPT_SHOWN]->step_count;
        view->step += motion == MOTION_RIGHT ? 0 : 2 * count - 2;
        next_step(view);
    } else {
        pane_scroll(view, motion);
        tell_source(view);
    }
}

static void profile_click(void *state, struct click click)
{
    struct profile_view *view = state;
    bool is_again = view->page == PAGE_ADVICE
                        ? entry_list_click(&view->entries, click.row)
                        : view->page == PAGE_SOURCE && scroller_click(&view->pane.rows, click.row);
    tell_source(view);
    if (is_again)
        open_selection(view);
}

static void toggle_pin(void *state)
{
    struct profile_view *view = state;
    session_toggle_pin(view->pane.session);
    if (session_times(view->pane.session)->pinned.count)
        shell_say(view->pane.shell, STYLE_GOOD, "Later profiles are compared with this one.");
    else
        shell_say(view->pane.shell, STYLE_NOTE,
                  view->was_pinned
                      ? "Later profiles are compared with the one before the last edit."
                      : "There is no run to pin yet. Press {run} first.");
}

static void set_gpu_model(void *state, const char *text)
{
    struct profile_view *view = state;
    struct findings findings = {0};
    struct strings numbers = strings_split(&findings.pool, text, ",; ");
    if (numbers.count != 2)
        shell_say(view->pane.shell, STYLE_ERROR,
                  "Give two numbers: the warp size and the banks, such as 64, 32.");
    else if (gpu_model_parse(numbers.items[0], numbers.items[1], &view->gpu, &findings))
        profile_again(view);
    else
        shell_say_finding(view->pane.shell, findings.items);
    findings_free(&findings);
}

static void ask_for_gpu_model(void *state)
{
    struct profile_view *view = state;
    dialog_prompt(
        view->pane.shell->dialog, "Warp size, banks",
        label_format("%u, %u", view->gpu.warp_size, view->gpu.banks).text,
        (struct prompt){set_gpu_model, view, "such as 32, 32 for NVIDIA or 64, 32 for AMD"});
}

/* clang-format off */
static const struct key profile_keys[] = {
    {"open", {INPUT_ENTER}, 9, "request", "draw a request of this line, or go to the line of an advice", open_selection},
    {"view", {'v'}, 9, "view", "show the source, the advice or the totals", next_page},
    {"next-step", {'n'}, 8, "next step", "show the profile of the next step", next_step},
    {"worst-line", {'w'}, 8, "worst", "go to the next line, from the worst to the best", next_worst_line},
    {"pin-profile", {'p'}, 6, "pin", "compare later profiles with this one, or stop doing so", toggle_pin},
    {"gpu-model", {'g'}, 5, "GPU", "set the warp size and the number of banks", ask_for_gpu_model},
    {"profile", {'P'}, 2, "profile", "count what each line would cost on a GPU", open_pane, ON_SCREEN, 5},
    {0}};
/* clang-format on */

const struct pane_type profile_pane = {
    .name = "Profile",
    .help =
        "What a GPU would count for each line, in the whole launch. The counts come from a "
        "simulator, and are not times.\n"
        "A GPU runs neighbouring work-items together, as a warp. runs: how often work-items ran "
        "the line. active: the share of a warp that took part. ops: operations.\n"
        "A request is one read or write by a warp. global and local count them. Global memory is "
        "moved in sectors of 32 bytes, and ×fewest is 1.0 if no sector could be saved. conflicts: "
        "the extra passes through local memory, because work-items met in one bank.\n"
        "↑ and ↓ mark a change since the last edit, or since the pinned run.",
    .size = sizeof(struct profile_view),
    .keys = profile_keys,
    .subject = SUBJECT_PROFILE,
    .release = profile_release,
    .update = profile_update,
    .is_present = profile_is_present,
    .layout = profile_view_layout,
    .draw = profile_view_draw,
    .move = profile_move,
    .click = profile_click,
    .back = profile_back,
};
