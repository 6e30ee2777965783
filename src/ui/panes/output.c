/* The Printf pane: what the kernel printed. */
#include "ui/widgets/widgets.h"

struct output_view {
    struct pane pane;
    struct code_view code;
};

static const char *output_of(const struct output_view *view)
{
    const struct group_stepper *stepper = session_stepper(view->pane.session);
    const struct runner *runner = stepper ? stepper->runner : session_runner(view->pane.session);
    return runner ? runner_attempt(runner).output : "";
}

static struct label output_badge(const void *state)
{
    return label_format("%s", *output_of(state) ? "●" : "");
}

static void output_layout(void *state)
{
    struct output_view *view = state;
    if (*output_of(view))
        code_fit(&view->code, &view->pane.panel, (struct code){output_of(view)});
}

static void output_draw(const void *state, struct panel *panel)
{
    const struct output_view *view = state;
    if (*output_of(view))
        code_draw(&view->code, panel);
    else
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         "What the kernel prints with printf shows here.");
}

static void output_move(void *state, enum motion motion)
{
    code_move(&((struct output_view *)state)->code, motion);
}

const struct pane_type output_pane = {
    .name = "Printf",
    .help = "What the kernel printed in one pass. Work-items run in no fixed order, so neither do "
            "their lines.",
    .size = sizeof(struct output_view),
    .layout = output_layout,
    .draw = output_draw,
    .badge = output_badge,
    .move = output_move,
};
