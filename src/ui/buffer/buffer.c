/* The buffer pane: its title, its one or two buffers, and what it says about them. */
#include "ui/buffer/picture.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* Work that ends sooner is not spoken of, so that live mode does not flicker. */
#define NOTICEABLE (200 * MILLISECOND)
#define REFINING_INTERVAL (50 * MILLISECOND)

const struct viewer *const viewers[VIEW_COUNT] = {&table_viewer, &grid_viewer, &grid_viewer,
                                                  &plot_viewer, &histogram_viewer};

void buffer_view_free(struct buffer_view *view)
{
    free(view->name);
    free(view->partner);
    free(view->partner_view);
    downsample_cache_free(view->cache);
    *view = (struct buffer_view){0};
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
        strbuf_format(&text, ", expected %s",
                      type_element_text(pool, type, contents->expected, element));
    if (contents_element_changed(contents, element))
        strbuf_format(&text, ", was %s", type_element_text(pool, type, contents->before, element));
    else
        strbuf_add(&text, ", unchanged");
    return strbuf_finish(&text, pool);
}

/* All the views where there is room, or else the picture's name. A click chooses one. */
static void draw_kinds(struct app *app, struct pen *title, const struct table *table)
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
        app_hotspot(app, &(struct pen){end, title->y, .right = end}, title->right, buffer_use_kind,
                    has_room ? kind : VIEW_TABLE);
    }
}

static void draw_tabs(struct app *app, struct panel *panel, const struct table *table)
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
        app_hotspot(app, &panel->title, from, buffer_select, i);
    }
    const char *lane = picture_lane_name(&app->buffer, table);
    pen_write_at_end(&panel->title, table->moment ? STYLE_WARNING : STYLE_VALUE,
                     pool_format(panel->pool, " %s[%s]%s%s%s%s ", shown->type.name,
                                 shape_text(&shown->shape).text, *lane ? "." : "", lane,
                                 table->format == CELLS_HEX ? " hex" : "", moments[table->moment]));
    draw_kinds(app, &panel->title, table);
}

static void draw_half(struct drawing *drawing, const char *caption)
{
    drawing->caption = pen_on(rect_cut_top(&drawing->area, drawing->area.height > 2), 0);
    pen_format(&drawing->caption, STYLE_HEADING, "%s ", caption);
    drawing->view->area = drawing->area;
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
static void draw_pair(struct drawing *drawing, const struct table *partner)
{
    struct buffer_view *view = drawing->view;
    const struct table *table = drawing->table;
    struct rect right = drawing->area;
    struct rect left = rect_cut_left(&right, (right.width - 1) / 2);
    struct rect divider = rect_cut_left(&right, right.width - left.width);
    for (int row = 0; row < divider.height; row++) {
        struct pen pen = pen_on(divider, row);
        pen_write(&pen, STYLE_BORDER, "│");
    }
    bool is_expected = partner->moment == MOMENT_EXPECTED;
    bool is_same = partner->index == table->index;
    const char *name = table->contents.buffer->name;
    drawing->peer = partner;
    drawing->area = is_expected ? left : right;
    draw_half(drawing, table->moment ? name : is_expected ? "yours" : is_same ? "after" : name);
    if (!view->partner_view)
        view->partner_view = xcalloc(1, sizeof *view);
    *view->partner_view = follow(view, table, partner);
    draw_half(&(struct drawing){view->partner_view, partner, drawing->panel,
                                is_expected ? right : left, table},
              is_expected ? "expected"
              : is_same   ? "before"
                          : partner->contents.buffer->name);
}

static void draw_alone(struct drawing *drawing)
{
    const struct table *table = drawing->table;
    bool has_figures = table->kind == VIEW_TABLE
                           ? drawing->area.height > 2
                           : viewers[table->kind] != &grid_viewer && drawing->area.height >= ROOMY;
    struct pen figures = pen_on(rect_cut_bottom(&drawing->area, has_figures), 0);
    pen_finish(&figures, STYLE_TEXT,
               outcome_range_text(drawing->panel->pool, table->outcome, table->index));
    drawing->view->area = drawing->area;
    viewers[table->kind]->draw(drawing);
}

static void refine(void *context)
{
    struct app *app = context;
    struct table table;
    if (app->is_done || !app->buffer.cache || !open_table(app, &table))
        return;
    bool has_more = downsample_cache_work(app->buffer.cache, table.serial);
    /* With a kernel on every core, a process that never rests is put last, and its keys with it. */
    if (has_more)
        loop_after(app->loop, runner_is_busy(session_runner(app->session)) ? MILLISECOND : 0,
                   refine, app);
    if (!has_more)
        app_changed(app);
    else if (app->arrangement.is_on_top[PANE_BUFFER] &&
             clock_now() - app->last_drawn > REFINING_INTERVAL)
        app->is_dirty = true;
}

static void keep_refining(struct app *app, struct pen *remark)
{
    struct buffer_view *view = &app->buffer;
    double progress = downsample_cache_progress(view->cache);
    if (progress >= 1) {
        view->refining_since = 0;
        return;
    }
    loop_after(app->loop, 0, refine, app);
    if (!view->refining_since)
        view->refining_since = clock_now();
    if (clock_now() - view->refining_since > NOTICEABLE)
        pen_write_at_end(remark, STYLE_NOTE,
                         label_format(" refining %2d%% ", (int)(progress * 100)).text);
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
                      ? " an earlier result "
                      : with_keys(panel->pool, " an earlier result; {run} runs again "));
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

static void buffer_draw(struct app *app, struct panel *panel)
{
    const struct session *session = app->session;
    struct table table;
    if (!open_table(app, &table)) {
        bool is_busy = !session_runner(session) || runner_is_busy(session_runner(session));
        pen_write(&panel->title, panel->has_focus ? STYLE_FOCUS : STYLE_HEADING, " Buffers ");
        canvas_paragraph(&panel->inside, STYLE_DIM,
                         table.outcome ? "This kernel has no buffer to show."
                         : is_busy     ? "No result yet."
                         : findings_first_error(session_findings(session))
                             ? "No result. The log tells why."
                             : with_keys(panel->pool, "No result yet; {run} runs it."));
        return;
    }
    struct buffer_view *view = &app->buffer;
    struct drawing drawing = {view, &table, panel, panel->inside};
    struct table partner;
    if (!view->cache)
        view->cache = downsample_cache_create();
    downsample_cache_begin_frame(view->cache, table.serial);
    view->bar_counts = NULL;
    view->inside = panel->inside;
    view->cursor = MIN(view->cursor, table.cells - 1);
    follow_group(view, &table);
    draw_tabs(app, panel, &table);
    if (open_partner(app, &table, &partner))
        draw_pair(&drawing, &partner);
    else
        draw_alone(&drawing);
    keep_refining(app, &panel->remark);
    draw_verdict(session, panel, &table);
    if (panel->has_focus)
        app->hint = view->is_seeking
                        ? "Looking for the next difference…"
                        : pool_format(panel->pool, "%s%s", drawing.remark ? drawing.remark : "",
                                      describe_cursor(panel->pool, view, &table));
}

const struct pane buffer_pane = {
    .name = "Buffers",
    .help =
        "What a buffer holds after one pass, as a table or a picture. In the table, values that "
        "the kernel changed are bold; in a picture, those that it left alone are grey and "
        "dotted. A ! marks what differs from expect, N a NaN and ∞ an infinity. "
        "The status line tells the selected element's exact value, what it was before, and "
        "what was expected.",
    .draw = buffer_draw,
    .act = buffer_act,
    .click = buffer_click,
};
