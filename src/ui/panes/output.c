/* What the kernel printed. */
#include "ui/widgets/widgets.h"

static const char *output_of(const struct app *app)
{
    if (session_stepper(app->session))
        return runner_attempt(session_stepper(app->session)->runner).output;
    return session_runner(app->session) ? runner_attempt(session_runner(app->session)).output : "";
}

static const char *output_badge(struct app *app)
{
    return *output_of(app) ? "●" : "";
}

static void output_draw(struct app *app, struct panel *panel)
{
    if (*output_of(app))
        code_draw(&app->output, panel, &(struct code){.text = output_of(app)});
    else
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         "What the kernel prints with printf shows here.");
}

static bool output_act(struct app *app, enum action action)
{
    return code_act(&app->output, action);
}

const struct pane output_pane = {
    .name = "Printf",
    .help = "What the kernel printed in one pass. Work-items run in no fixed order, so neither do "
            "their lines.",
    .draw = output_draw,
    .act = output_act,
    .badge = output_badge,
};
