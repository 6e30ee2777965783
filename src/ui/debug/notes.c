/* The Notes pane: the mistakes in the recorded work-group, and what to know about the recording. */
#include "ui/debug/screen.h"
#include "ui/widgets/widgets.h"

struct notes_view {
    struct pane pane;
    struct findings findings;
    struct entry_list list;
};

static void gather(const struct debugger *debugger, struct findings *all)
{
    if (!debugger)
        return;
    if (debugger->recorded)
        findings_merge(all, &debugger->recorded->findings);
    findings_merge(all, &debugger->notes);
    findings_sort(all);
}

static struct label notes_badge(const void *state)
{
    struct findings all = {0};
    gather(debug_view(state).debugger, &all);
    size_t errors = findings_count(&all, SEVERITY_ERROR),
           warnings = findings_count(&all, SEVERITY_WARNING);
    findings_free(&all);
    return errors     ? label_format("✗%zu", errors)
           : warnings ? label_format("!%zu", warnings)
                      : (struct label){""};
}

static void notes_layout(void *state)
{
    struct notes_view *notes = state;
    findings_free(&notes->findings);
    gather(debug_view(state).debugger, &notes->findings);
    entry_list_start(&notes->list, &notes->pane, &notes->findings);
    entry_list_fit(&notes->list);
}

static void notes_draw_list(const void *state, struct panel *panel)
{
    (void)panel;
    entry_list_draw(&((const struct notes_view *)state)->list);
}

static void show_moment(void *state)
{
    struct notes_view *notes = state;
    size_t at = notes->pane.rows.cursor;
    if (at < notes->findings.count &&
        !debug_show_finding(notes->pane.shell, &notes->findings.items[at]))
        shell_say(notes->pane.shell, STYLE_NOTE, "This is not about one moment.");
}

static void notes_click(void *state, struct click click)
{
    if (entry_list_click(&((struct notes_view *)state)->list, click.row))
        show_moment(state);
}

static void notes_release(void *state)
{
    findings_free(&((struct notes_view *)state)->findings);
}

static const struct key notes_keys[] = {
    {"open", {INPUT_ENTER}, 10, "go there", "go to the moment of this mistake", show_moment}, {0}};

const struct pane_type debug_notes_pane = {
    .name = "Notes",
    .help =
        "The mistakes that the simulator saw in this work-group, and what to know about the "
        "recording. Other work-groups are not checked here: {check} in the Workbench does that.",
    .size = sizeof(struct notes_view),
    .keys = notes_keys,
    .release = notes_release,
    .layout = notes_layout,
    .draw = notes_draw_list,
    .badge = notes_badge,
    .click = notes_click,
};
