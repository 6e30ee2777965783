/* The Printf pane: what the kernel printed. */
#include "ui/widgets/widgets.h"

static const char *output_of(const struct pane *pane)
{
    const struct group_stepper *stepper = session_stepper(pane->session);
    const struct runner *runner = stepper ? stepper->runner : session_runner(pane->session);
    return runner ? runner_attempt(runner).output : "";
}

static struct label output_badge(const void *state)
{
    return label_format("%s", *output_of(state) ? "●" : "");
}

static void output_layout(void *state)
{
    if (*output_of(state))
        code_fit(state, &(struct code){output_of(state)});
}

static void output_draw(const void *state, struct panel *panel)
{
    if (*output_of(state))
        code_draw(state, &(struct code){output_of(state)});
    else
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         "What the kernel prints with printf shows here.");
}

const struct pane_type output_pane = {
    .name = "Printf",
    .help = "What the kernel printed with printf in one run. Work-items can run in any order, so "
            "the lines can come in any order.",
    .layout = output_layout,
    .draw = output_draw,
    .badge = output_badge,
};
