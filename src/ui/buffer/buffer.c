/* The Buffers pane: its title, its one or two buffers, and what it says about them. */
#include "ui/buffer/buffer.h"

#include "ui/buffer/buffer_keys.h"
#include "ui/buffer/picture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Work that ends sooner is not spoken of, so that live mode does not flicker. */
#define NOTICEABLE (200 * MILLISECOND)
#define REFINING_INTERVAL (50 * MILLISECOND)

extern const struct pane_type buffer_pane;

bool buffer_shows_picture(const struct shell *shell)
{
    struct table table;
    return view_find_table(shell_pane(shell, &buffer_pane), &table) && table.kind != VIEW_TABLE;
}

void buffer_show_cells(const struct shell *shell)
{
    struct buffer_view *view = shell_pane(shell, &buffer_pane);
    if (view_open(view) && (view->table.kind == VIEW_PLOT || view->table.kind == VIEW_HISTOGRAM))
        buffer_use_kind(view, VIEW_HEATMAP);
}

static int buffer_rows(const void *state)
{
    return buffer_shows_picture(((const struct pane *)state)->shell) ? INT16_MAX : 0;
}

static void click_kind(struct shell *shell, size_t kind)
{
    buffer_use_kind(shell_pane(shell, &buffer_pane), (enum view_kind)kind);
}

static void click_tab(struct shell *shell, size_t index)
{
    buffer_select(shell_pane(shell, &buffer_pane), index);
}

static struct label describe_owner(const struct table *table, uint32_t owner)
{
    if (owner == OWNER_NONE)
        return label_format(", written by no group");
    if (owner == OWNER_SEVERAL)
        return label_format(", written by several groups");
    return label_format(owner_has_run(owner, table->owners_shown) ? ", written by group %" PRIu32
                                                                  : ", until group %" PRIu32
                                                                    " writes it",
                        owner - 1);
}

static const char *describe_cursor(struct pool *pool, const struct buffer_view *view,
                                   const struct table *table)
{
    const struct contents_view *contents = &table->contents;
    const struct type *type = &contents->buffer->type;
    size_t element = view->cursor / table->lanes;
    uint32_t owner = table->owners ? table->owners[element] : OWNER_NONE;
    bool is_pending = owner != OWNER_NONE && !owner_has_run(owner, table->owners_shown);
    struct strbuf text = {0};
    strbuf_format(
        &text, "%s = %s", contents_element_name(pool, contents->buffer, element),
        type_element_text(pool, type, is_pending ? contents->before : contents->after, element));
    if (table->owners)
        strbuf_add(&text, describe_owner(table, owner).text);
    if (is_pending)
        return strbuf_finish(&text, pool);
    if (contents_element_mismatch(contents, element))
        strbuf_format(&text, ", expected %s", contents_expected_text(pool, contents, element));
    if (contents_element_changed(contents, element))
        strbuf_format(&text, ", was %s", type_element_text(pool, type, contents->before, element));
    else
        strbuf_add(&text, ", unchanged");
    return strbuf_finish(&text, pool);
}

/* All the views where there is room, or else the picture's name. A click chooses one. */
static void draw_kinds(struct shell *shell, struct pen *title, const struct table *table)
{
    int all = 0;
    for (enum view_kind kind = 0; kind < VIEW_COUNT; kind++)
        all += text_width(view_kinds[kind].name) + 2;
    bool has_room = all + 2 <= pen_room(title);
    for (enum view_kind kind = VIEW_COUNT; kind-- > 0;) {
        bool is_current = kind == table->kind;
        struct label text =
            label_format(is_current && has_room ? "[%s]" : " %s ", view_kinds[kind].name);
        int end = title->right;
        if (has_room ? kind == VIEW_IMAGE && !table_has_image(table)
                     : !is_current || kind == VIEW_TABLE || text_width(text.text) > pen_room(title))
            continue;
        pen_write_at_end(title, is_current ? STYLE_HEADING : STYLE_DIM, text.text);
        shell_add_hotspot(shell, &(struct pen){end, title->y, .right = end}, title->right,
                          click_kind, has_room ? kind : VIEW_TABLE);
    }
}

static void draw_tabs(const struct buffer_view *view, struct panel *panel,
                      const struct table *table)
{
    static const char *const moments[] = {"", " before", " expected"};
    const struct plan *plan = &table->outcome->plan;
    const struct plan_buffer *shown = table->contents.buffer;
    int width = 0;
    size_t first = table->index + 1;
    while (first > 0 &&
           (width += text_width(plan->buffers[first - 1].name) + 2) <= pen_room(&panel->title))
        first--;
    for (size_t i = MIN(first, table->index); i < plan->buffer_count; i++) {
        int from = panel->title.x;
        if (!plan_buffer_has_contents(&plan->buffers[i]))
            continue;
        pen_format(&panel->title,
                   i != table->index  ? STYLE_DIM
                   : panel->has_focus ? STYLE_FOCUS
                                      : STYLE_HEADING,
                   i == table->index ? "[%s]" : " %s ", plan->buffers[i].name);
        shell_add_hotspot(view->pane.shell, &panel->title, from, click_tab, i);
    }
    const char *lane = picture_lane_name(view, table);
    pen_write_at_end(&panel->title, table->moment ? STYLE_WARNING : STYLE_VALUE,
                     pool_format(panel->pool, " %s[%s]%s%s%s%s ", shown->type.name,
                                 shape_text(&shown->shape).text, *lane ? "." : "", lane,
                                 table->format == CELLS_HEX ? " hex" : "", moments[table->moment]));
    draw_kinds(view->pane.shell, &panel->title, table);
}

/* With a peer, `name` goes above it. */
static void lay_out_one(struct buffer_view *view, const struct table *table,
                        const struct table *peer, struct rect area, const char *name)
{
    struct rect caption = rect_cut_top(&area, peer && area.height > 2);
    view->drawing = (struct drawing){view, table, &view->pane.panel, area, peer, caption, name};
    view->drawing.layout = viewers[table->kind]->layout(&view->drawing);
}

static void draw_one(const struct drawing *drawing)
{
    struct pen pen = pen_on(drawing->caption, 0);
    pen_write(&pen, STYLE_HEADING, drawing->name);
    if (drawing->layout)
        viewers[drawing->table->kind]->draw(drawing);
}

/* The partner has no memory of its own: it follows the other buffer's cursor, zoom and scrolling.
 */
static struct buffer_view follow(const struct buffer_view *view, const struct table *table,
                                 const struct table *partner)
{
    struct buffer_view other = *view;
    size_t element = view->cursor / table->lanes;
    if (!tables_match(table, partner)) {
        element = (size_t)((double)element / (double)table->contents.buffer->count *
                           (double)partner->contents.buffer->count);
        other.grid = other.plot = other.histogram = (struct viewport){0};
        other.top = other.left = other.row_width = 0;
    }
    other.cursor = MIN(view->cursor % table->lanes, partner->lanes - 1);
    table_go(&other, partner, element);
    return other;
}

/* An input goes on the left, and what is expected on the right. */
static void lay_out_pair(struct buffer_view *view)
{
    const struct table *table = &view->table;
    const struct table *partner = &view->partner_table;
    struct rect right = view->pane.panel.inside;
    struct rect left = rect_cut_left(&right, (right.width - 1) / 2);
    rect_cut_left(&right, right.width - left.width);
    bool is_expected = partner->moment == MOMENT_EXPECTED;
    bool is_same = partner->index == table->index;
    const char *name = table->contents.buffer->name;
    lay_out_one(view, table, partner, is_expected ? left : right,
                table->moment ? name
                : is_expected ? "yours"
                : is_same     ? "after"
                              : name);
    struct buffer_view other = follow(view, table, partner);
    view->partner_view = pool_copy(view->pane.panel.pool, &other, 1, sizeof other);
    lay_out_one(view->partner_view, partner, table, is_expected ? right : left,
                is_expected ? "expected"
                : is_same   ? "before"
                            : partner->contents.buffer->name);
}

static void lay_out_alone(struct buffer_view *view)
{
    struct rect area = view->pane.panel.inside;
    bool has_figures = view->table.kind == VIEW_TABLE
                           ? area.height > 2
                           : !table_is_grid(&view->table) && area.height >= ROOMY;
    rect_cut_bottom(&area, has_figures);
    lay_out_one(view, &view->table, NULL, area, "");
}

static void refine(void *context)
{
    struct buffer_view *view = context;
    struct shell *shell = view->pane.shell;
    if (!view_open(view))
        return;
    bool has_more = downsample_cache_work(view->cache, view->table.serial);
    /* With a kernel on every core, a process that never rests is put last, and its keys with it. */
    if (has_more)
        loop_after(shell->loop,
                   runner_is_busy(session_runner(view->pane.session)) ? MILLISECOND : 0, refine,
                   view);
    if (!has_more)
        shell_changed(shell);
    else if (view->pane.is_on_top && clock_now() - view->laid_out_at > REFINING_INTERVAL)
        shell_redraw(shell);
}

static void buffer_release(void *state)
{
    struct buffer_view *view = state;
    loop_cancel(view->pane.shell->loop, refine, view);
    loop_cancel(view->pane.shell->loop, buffer_seek_difference, view);
    free(view->name);
    free(view->partner);
    downsample_cache_free(view->cache);
}

static void draw_verdict(const struct session *session, struct panel *panel,
                         const struct table *table)
{
    const char *verdict = outcome_change_text(panel->pool, table->outcome, table->index);
    enum style style = table->summary->mismatches                       ? STYLE_ERROR
                       : plan_buffer_has_expect(table->contents.buffer) ? STYLE_GOOD
                                                                        : STYLE_TEXT;
    if (text_width(verdict) + 2 > pen_room(&panel->remark))
        verdict = str_replace_all(panel->pool, verdict,
                                  label_format(" of %zu", table->contents.buffer->count).text, "");
    if (text_width(verdict) + 2 > pen_room(&panel->remark) && strchr(verdict, ','))
        verdict = strchr(verdict, ',') + strlen(", ");
    if (session_buffers_are_stale(session))
        pen_write(&panel->remark, STYLE_WARNING,
                  runner_is_busy(session_runner(session)) || session_is_live(session)
                      ? " an old result "
                      : with_keys(panel->pool, " an old result; {run} runs again "));
    else
        pen_format(&panel->remark, style, " %s ", verdict);
}

/* Once for each result. The search is bounded, so that a huge buffer cannot hold up the frame. */
static void follow_group(struct buffer_view *view, const struct table *table)
{
    enum { MOST_SEARCHED = 1 << 23 };
    size_t count = MIN(table->contents.buffer->count, MOST_SEARCHED);
    if (!table->owners || table->owners_shown == UINT32_MAX || view->followed == table->serial)
        return;
    view->followed = table->serial;
    size_t first = 0;
    while (first < count && table->owners[first] != table->owners_shown)
        first++;
    if (first == count)
        return;
    table_go(view, table, first);
    view->top = view->left =
        SIZE_MAX; /* so that it scrolls back to the cursor, and the rest follows */
}

static void buffer_layout(void *state)
{
    struct buffer_view *view = state;
    view->partner_view = NULL;
    view->drawing = (struct drawing){0};
    if (!view_open(view))
        return;
    if (!view->cache)
        view->cache = downsample_cache_create();
    downsample_cache_begin_frame(view->cache, view->table.serial);
    view->bar_counts = NULL;
    view->cursor = MIN(view->cursor, view->table.cells - 1);
    follow_group(view, &view->table);
    (view_open_partner(view) ? lay_out_pair : lay_out_alone)(view);
    view->laid_out_at = clock_now();
    if (downsample_cache_progress(view->cache) >= 1) {
        view->refining_since = 0;
        return;
    }
    loop_after(view->pane.shell->loop, 0, refine, view);
    if (!view->refining_since)
        view->refining_since = view->laid_out_at;
}

static void buffer_draw(const void *state, struct panel *panel)
{
    const struct buffer_view *view = state;
    const struct session *session = view->pane.session;
    const struct table *table = &view->table;
    if (!view->drawing.table) {
        bool is_busy = !session_runner(session) || runner_is_busy(session_runner(session));
        pen_write(&panel->title, panel->has_focus ? STYLE_FOCUS : STYLE_HEADING, " Buffers ");
        canvas_paragraph(
            &panel->inside, STYLE_DIM,
            table->outcome ? "This kernel has no buffer to show."
            : is_busy      ? "No result yet."
            : findings_first_error(session_findings(session))
                ? "No result. The Log pane says why."
                : with_keys(panel->pool, "No result yet. Press {run} to run the kernel."));
        return;
    }
    draw_tabs(view, panel, table);
    draw_one(&view->drawing);
    if (view->partner_view) {
        for (int row = 0; row < panel->inside.height; row++) {
            struct pen divider = pen_on(panel->inside, row);
            divider.x += view->drawing.area.width;
            pen_write(&divider, STYLE_BORDER, "│");
        }
        draw_one(&view->partner_view->drawing);
    } else {
        struct pen figures = pen_on(panel->inside, view->drawing.area.height);
        pen_finish(&figures, STYLE_TEXT,
                   outcome_range_text(panel->pool, table->outcome, table->index));
    }
    if (view->refining_since && view->laid_out_at - view->refining_since > NOTICEABLE)
        pen_write_at_end(
            &panel->remark, STYLE_NOTE,
            label_format(" refining %2d%% ", (int)(downsample_cache_progress(view->cache) * 100))
                .text);
    draw_verdict(session, panel, table);
    panel->hint = view->is_seeking ? "Looking for the next difference…"
                                   : pool_format(panel->pool, "%s%s",
                                                 view->drawing.remark ? view->drawing.remark : "",
                                                 describe_cursor(panel->pool, view, table));
}

const struct pane_type buffer_pane = {
    .name = "Buffers",
    .help = "The contents of a buffer after the run, as a table or a picture. In the table, "
            "changed values are bold. In a picture, unchanged values are grey and dotted.\n"
            "! marks a value that is not as expected. N marks a NaN, and ∞ an infinity. The status "
            "line shows the selected element's exact value, its value before the run, and its "
            "expected value.",
    .size = sizeof(struct buffer_view),
    .keys = buffer_keys,
    .subject = SUBJECT_BUFFERS,
    .has_own_title = true,
    .release = buffer_release,
    .preferred_rows = buffer_rows,
    .layout = buffer_layout,
    .draw = buffer_draw,
    .prepare = buffer_prepare,
    .move = buffer_move,
    .click = buffer_click,
    .show = buffer_show,
};
