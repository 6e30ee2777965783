/* The doctor's findings, on the Devices screen. */
#include "ui/panes/devices.h"

#include <string.h>

static const char *doctor_badge(struct app *app)
{
    struct findings findings = {0};
    doctor_findings(app->doctor, &findings);
    size_t count = findings.count;
    findings_free(&findings);
    return count ? pool_format(&app->frame_pool, "(%zu)", count) : "";
}

static void doctor_draw(struct app *app, struct panel *panel)
{
    struct findings findings = {0};
    struct entry_lines lines = {0};
    doctor_findings(app->doctor, &findings);
    for (size_t i = 0; i < findings.count; i++)
        entry_add_finding(panel, &lines, &findings.items[i]);
    if (job_is_busy(doctor_job(app->doctor)) || !findings.count) {
        entry_begin(&lines);
        entry_add_text(panel, &lines, STYLE_DIM, "", STYLE_DIM,
                       job_is_busy(doctor_job(app->doctor))
                           ? "Still looking…"
                           : "Nothing is wrong with this machine's OpenCL.");
    }
    entry_list_draw(&app->devices.findings, panel, &lines);
    findings_free(&findings);
}

/* Breaks a command so that a shell still takes it as one; its comment gets lines of its own. */
static const char *pasteable(struct pool *pool, const char *fix, int width)
{
    const char *comment = strstr(fix, " # ");
    struct strings command = text_wrap(
        pool, str_trim(pool, fix, comment ? (size_t)(comment - fix) : strlen(fix)), width - 2);
    struct strings remark = text_wrap(pool, comment ? comment + strlen(" # ") : "", width - 2);
    return pool_format(pool, "%s%s%s", strings_join(pool, &command, " \\\n"), comment ? "\n# " : "",
                       strings_join(pool, &remark, "\n# "));
}

static bool doctor_act(struct app *app, enum action action)
{
    if (action != ACTION_OPEN)
        return entry_list_act(&app->devices.findings, action) || devices_act(app, action);
    struct findings findings = {0};
    doctor_findings(app->doctor, &findings);
    if (app->devices.findings.entries.cursor < findings.count) {
        const struct finding *finding = &findings.items[app->devices.findings.entries.cursor];
        dialog_text(
            app, "",
            pool_format(&findings.pool, "\n%s\n%s\n\n%s\n\n(Hold Shift to select with the mouse.)",
                        place_text(&findings.pool, &finding->place), finding->message,
                        finding->fix
                            ? pasteable(&findings.pool, finding->fix, app->arrangement.status.width)
                            : "No fix is known."),
            true);
    }
    findings_free(&findings);
    return true;
}

static void doctor_click(struct app *app, int x, int y)
{
    (void)x;
    entry_list_click(&app->devices.findings, y);
}

const struct pane doctor_pane = {
    .name = "Doctor",
    .help = "Why a device fails or is missing, each with a fix that can be pasted into a shell. "
            "Nothing on the system is changed. "
            "`clexplore doctor --report` prints the same for a bug report.",
    .draw = doctor_draw,
    .act = doctor_act,
    .click = doctor_click,
    .badge = doctor_badge,
};
