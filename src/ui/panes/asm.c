/* The Asm pane: what the compiler made of the source. */
#include "engine/jobs/disassembly.h"
#include "ui/panes/panes.h"
#include "ui/widgets/widgets.h"

#include <stdlib.h>

struct asm_view {
    struct pane pane;
    size_t listing;
    const struct assembly *followed; /* only compared: where the source's cursor was last sought */
    char *file;
    unsigned line;
    struct note notes[2];
};

static const struct disassembly *work_of(const struct asm_view *view)
{
    return session_job(view->pane.session, &disassembly_type);
}

static const struct assembly *shown_listing(const struct asm_view *view)
{
    const struct disassembly *work = work_of(view);
    return job_is_finished(JOB_OF(work)) && work->listing_count
               ? &work->listings[view->listing % work->listing_count]
               : NULL;
}

static bool is_for_cursor(const struct asm_view *view, const struct assembly_line *line)
{
    return line->line && line->line == view->line && str_equal(line->file, view->file);
}

static void compile(struct asm_view *view)
{
    struct session *session = view->pane.session;
    view->followed = NULL;
    if (view->pane.shell->device)
        session_attach(session,
                       &disassembly_start(session_job_owner(session), view->pane.shell->device,
                                          session_experiment(session), session_options(session))
                            ->job);
}

/* A line without code, such as a comment, leads to the next one that has some. */
static void follow_source(struct asm_view *view, const struct assembly *listing)
{
    struct place cursor = source_pane_cursor(view->pane.shell);
    if (listing == view->followed && cursor.line == view->line &&
        str_equal(cursor.file, view->file))
        return;
    view->followed = listing;
    view->line = cursor.line;
    text_replace(&view->file, cursor.file);
    const struct assembly_line *best = NULL;
    for (const struct assembly_line *line = listing->lines; line < listing->lines + listing->count;
         line++) {
        if (line->line >= cursor.line && (!best || line->line < best->line) &&
            str_equal(line->file, cursor.file))
            best = line;
    }
    if (best)
        view->pane.rows.cursor = view->pane.rows.top = (size_t)(best - listing->lines);
}

static void lead_source(struct asm_view *view)
{
    const struct assembly *listing = shown_listing(view);
    if (!listing || view->pane.rows.cursor >= listing->count)
        return;
    const struct assembly_line *line = &listing->lines[view->pane.rows.cursor];
    if (!line->line || is_for_cursor(view, line))
        return;
    view->line = line->line;
    text_replace(&view->file, line->file);
    shell_show(view->pane.shell, SUBJECT_SOURCE, (struct place){line->file, line->line});
}

static void set_notes(struct asm_view *view, const struct disassembly *work)
{
    struct panel *panel = &view->pane.panel;
    struct strings registers = {0};
    bool spills = false;
    for (size_t i = 0; i < work->kernel_count; i++) {
        strings_add(panel->pool, &registers, kernel_registers_text(panel->pool, &work->kernels[i]));
        spills |= work->kernels[i].use.spill_bytes > 0;
    }
    if (registers.count)
        view->notes[0] = (struct note){.style = spills ? STYLE_WARNING : STYLE_GOOD,
                                       .text = strings_join(panel->pool, &registers, "; ")};
    for (size_t i = work->job.findings.count; i-- > 0;) {
        const struct finding *finding = &work->job.findings.items[i];
        if (finding->severity == SEVERITY_ERROR || str_starts(finding->id, "driver-tool-"))
            view->notes[1] =
                (struct note){.style = severity_style(finding->severity),
                              .text = pool_format(panel->pool, "%s%s%s", finding->message,
                                                  finding->fix ? "; fix: " : "",
                                                  finding->fix ? finding->fix : "")};
    }
    for (size_t i = 0; i < COUNT_OF(view->notes); i++)
        view->notes[i].area =
            rect_cut_top(&panel->inside, paragraph_height(panel, view->notes[i].text));
}

static void asm_layout(void *state)
{
    struct asm_view *view = state;
    view->notes[0] = view->notes[1] = (struct note){0};
    if (!work_of(view))
        compile(view);
    if (job_is_finished(JOB_OF(work_of(view))))
        set_notes(view, work_of(view));
    const struct assembly *listing = shown_listing(view);
    if (!listing)
        return;
    follow_source(view, listing);
    scroller_fit(&view->pane.rows, listing->count, view->pane.panel.inside.height);
}

static void asm_draw(const void *state, struct panel *panel)
{
    const struct asm_view *view = state;
    const struct disassembly *work = work_of(view);
    const struct assembly *listing = shown_listing(view);
    const struct scroller *rows = &view->pane.rows;
    notes_draw(view->notes, COUNT_OF(view->notes));
    if (!job_is_finished(JOB_OF(work)))
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         !work ? "There is no device."
                         : job_is_busy(&work->job)
                             ? "Compiling…"
                             : with_keys(panel->pool, "Cancelled. Press {open} to compile again."));
    if (!listing)
        return;
    if (text_width(listing->title) + 2 <= pen_room(&panel->title))
        pen_write_at_end(&panel->title, STYLE_DIM,
                         pool_format(panel->pool, " %s ", listing->title));
    for (size_t i = rows->top; i < scroller_end(rows); i++) {
        const struct assembly_line *line = &listing->lines[i];
        struct pen pen = list_pen_if_focused(panel, rows, i);
        pen_write(&pen, STYLE_KEY, is_for_cursor(view, line) ? "│" : " ");
        pen.left = pen.x;
        pen.x -= view->pane.shift;
        pen_finish(&pen,
                   line->is_quote              ? STYLE_COMMENT
                   : is_for_cursor(view, line) ? STYLE_HEADING
                                               : STYLE_TEXT,
                   line->text);
    }
    list_scrollbar(panel, rows);
    panel->hint =
        pool_format(panel->pool, "%zu of %zu: %s. %s", (size_t)(listing - work->listings) + 1,
                    work->listing_count, listing->title,
                    listing->has_places ? label_format("│ marks line %u.", view->line).text
                                        : "It has no source lines.");
}

static void asm_move(void *state, enum motion motion)
{
    pane_scroll(state, motion);
    lead_source(state);
}

static void asm_click(void *state, struct click click)
{
    pane_click_row(state, click);
    lead_source(state);
}

/* Compilers spread the code of one line over many places. */
static void next_place(void *state)
{
    struct asm_view *view = state;
    const struct assembly *listing = shown_listing(view);
    if (!listing && !job_is_busy(JOB_OF(work_of(view))))
        compile(view);
    for (size_t step = 1; listing && step <= listing->count; step++) {
        size_t at = (view->pane.rows.cursor + step) % listing->count;
        if (listing->lines[at].is_quote && is_for_cursor(view, &listing->lines[at])) {
            view->pane.rows.cursor = view->pane.rows.top = at;
            return;
        }
    }
}

static void next_listing(void *state)
{
    struct asm_view *view = state;
    view->listing++;
    if (shown_listing(view) != view->followed)
        view->pane.rows = (struct scroller){0};
    else
        shell_say(view->pane.shell, STYLE_NOTE, "There is no other listing.");
}

static void asm_release(void *state)
{
    free(((struct asm_view *)state)->file);
}

/* clang-format off */
static const struct key asm_keys[] = {
    {"open", {INPUT_ENTER}, 8, "next place", "go to the next piece of code for this source line", next_place},
    {"next-listing", {'n'}, 9, "next listing", "show the next listing, such as the native code", next_listing},
    {"asm", {'I'}, 1, "asm", "show the compiler's output", pane_take_focus, IN_OTHER_PANES, 5},
    {0}};
/* clang-format on */

const struct pane_type asm_pane = {
    .name = "Asm",
    .help = "What the device's compiler made of the source: PTX, LLVM IR, SPIR-V or native code. "
            "Each source line stands as a comment above its code. This pane and the Source pane "
            "follow each other's cursor. On NVIDIA it also shows each kernel's registers, and "
            "its spills: values that went to slow memory because the registers were full.",
    .size = sizeof(struct asm_view),
    .keys = asm_keys,
    .release = asm_release,
    .layout = asm_layout,
    .draw = asm_draw,
    .move = asm_move,
    .click = asm_click,
};
