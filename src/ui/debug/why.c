/* The Why pane: what goes wrong at this moment, and the tree of values behind a value. */
#include "ui/debug/hazards.h"
#include "ui/debug/screen.h"

#include <string.h>

enum { MOST_ROOTS = 16, MOST_CHILDREN = 200, OPENED_LEVELS = 3 };

/* The nodes that show, from top to bottom. */
struct why_node {
    struct why why;
    int depth;
    bool is_index; /* it gave its parent's address, and not its value */
    bool is_open, is_leaf;
};

struct why_view {
    struct pane pane; /* its rows are the hazards' lines, and then the nodes */
    uint64_t question_serial;
    struct hazard_lines hazards;
    struct why_node *nodes;
    size_t node_count;
    bool is_of_reads; /* the line sets nothing, so the roots are what it read */

    /* From the layout. A hazard takes several lines. */
    struct strings texts;
    size_t *rows_of_texts;
    struct scroller lines;
};

/* Every access to `in` uses the argument `in`, which tells nothing. */
static bool is_pointer_argument(const struct recording *recording, const struct why *why)
{
    return why->origin == WHY_ARGUMENT &&
           recording->types[recording->regions[why->value.cell.region].type].kind ==
               RECORDED_POINTER;
}

static struct why_node *children_of(struct pool *pool, const struct timeline *timeline,
                                    const struct why_node *node, size_t *count)
{
    const struct why *why = &node->why;
    size_t access = why->access != NO_EVENT ? why->access : why->write;
    const struct whys lists[] = {why_sources(pool, timeline, why),
                                 access != NO_EVENT && why->origin != WHY_OUTSIDE &&
                                         why->origin != WHY_QUERY
                                     ? why_address(pool, timeline, access)
                                     : (struct whys){0}};
    struct why_node *children = NULL;
    *count = 0;
    for (size_t list = 0; list < COUNT_OF(lists); list++) {
        for (size_t i = 0; i < MIN(lists[list].count, MOST_CHILDREN); i++) {
            const struct why *child = &lists[list].items[i];
            bool is_index = list || why->origin == WHY_OUTSIDE;
            if (!is_index || !is_pointer_argument(timeline_recording(timeline), child))
                *POOL_APPEND(pool, children, *count) =
                    (struct why_node){*child, node->depth + 1, is_index};
        }
    }
    return children;
}

static void append(struct why_view *tree, struct why_node node)
{
    *POOL_APPEND(&tree->pane.pool, tree->nodes, tree->node_count) = node;
}

/* It stays closed if it has more than `most` children, or with any limit only indices. */
static void open_node(struct why_view *tree, const struct timeline *timeline, size_t at,
                      size_t most)
{
    size_t count, after = tree->node_count - at - 1;
    if (tree->nodes[at].is_open)
        return;
    struct why_node *children = children_of(&tree->pane.pool, timeline, &tree->nodes[at], &count);
    tree->nodes[at].is_leaf = !count;
    if (!count || count > most || (most != SIZE_MAX && children[0].is_index))
        return;
    for (size_t i = 0; i < count; i++)
        append(tree, children[i]);
    memmove(&tree->nodes[at + 1 + count], &tree->nodes[at + 1], after * sizeof *children);
    memcpy(&tree->nodes[at + 1], children, count * sizeof *children);
    tree->nodes[at].is_open = true;
    for (size_t i = 1; most && i <= count; i++)
        open_node(tree, timeline, at + i, 0); /* only to learn which are leaves */
}

static void close_node(struct why_view *tree, size_t at)
{
    while (at + 1 < tree->node_count && tree->nodes[at + 1].depth > tree->nodes[at].depth)
        ARRAY_REMOVE(tree->nodes, tree->node_count, at + 1);
    tree->nodes[at].is_open = false;
}

static void add_roots_of_line(struct why_view *tree, const struct debug_view *view,
                              enum event_kind kind)
{
    struct event_range events = timeline_events(view->timeline, view->moment, view->item);
    for (size_t i = events.first; i < events.end && tree->node_count < MOST_ROOTS; i++) {
        const struct event *event = &view->recording->events[i];
        if (event->kind != kind ||
            (event->region != RECORDED_NONE && !*view->recording->regions[event->region].name))
            continue;
        struct why why = why_of_access(&tree->pane.pool, view->timeline, i, cell_of_event(event));
        if (kind == EVENT_WRITE || !is_pointer_argument(view->recording, &why))
            append(tree, (struct why_node){why});
    }
}

static void add_roots(struct why_view *tree, const struct debug_view *view)
{
    struct pool *pool = &tree->pane.pool;
    struct question question = view->screen->question;
    if (question.event != NO_EVENT && question.cell.size)
        append(tree, (struct why_node){
                         why_of_access(pool, view->timeline, question.event, question.cell)});
    else if (question.cell.size)
        append(tree, (struct why_node){why_of_cell(pool, view->timeline, view->moment, view->item,
                                                   question.cell)});
    else
        add_roots_of_line(tree, view, EVENT_WRITE);
    tree->is_of_reads = !tree->node_count;
    if (tree->is_of_reads)
        add_roots_of_line(tree, view, EVENT_READ);
}

/* It opens as many levels as there is room for, but leaves indices closed. */
static void build(struct why_view *tree, const struct debug_view *view)
{
    struct pane *pane = &tree->pane;
    pool_free(&pane->pool);
    *tree = (struct why_view){*pane, view->screen->question_serial};
    pane->rows = (struct scroller){0};
    tree->hazards = hazards_describe(&pane->pool, view->timeline, view->moment, view->item,
                                     view->screen->question.event);
    add_roots(tree, view);
    size_t room = (size_t)MAX(pane->panel.inside.height - 2 * (int)tree->hazards.count, 0);
    bool has_one_root = tree->node_count == 1;
    for (int depth = 0; depth < OPENED_LEVELS; depth++) {
        for (size_t at = 0; at < tree->node_count; at++) {
            size_t most = !depth && has_one_root ? SIZE_MAX : room - MIN(room, tree->node_count);
            if (tree->nodes[at].depth == depth && !tree->nodes[at].is_index)
                open_node(tree, view->timeline, at, tree->is_of_reads ? 0 : most);
        }
    }
}

static void add_text(struct why_view *tree, size_t row, const char *text)
{
    struct pool *pool = tree->pane.panel.pool;
    size_t count = tree->texts.count;
    *POOL_APPEND(pool, tree->rows_of_texts, count) = row;
    strings_add(pool, &tree->texts, text);
}

static void why_layout(void *state)
{
    struct why_view *tree = state;
    struct debug_view view = debug_view(state);
    const struct panel *panel = &tree->pane.panel;
    if (!view.timeline)
        return;
    if (tree->question_serial != view.screen->question_serial)
        build(tree, &view);
    tree->texts = (struct strings){0};
    tree->rows_of_texts = NULL;
    for (size_t row = 0; row < tree->hazards.count; row++) {
        const struct hazard_line *line = &tree->hazards.items[row];
        struct strings parts =
            text_wrap(panel->pool, line->text, panel->inside.width - (line->is_heading ? 0 : 2));
        for (size_t i = 0; i < parts.count; i++)
            add_text(tree, row,
                     pool_format(panel->pool, "%s%s",
                                 line->is_heading ? ""
                                 : i              ? "  "
                                                  : "· ",
                                 parts.items[i]));
    }
    size_t row_count = tree->hazards.count + tree->node_count, first = tree->texts.count;
    scroller_fit(&tree->pane.rows, row_count, panel->inside.height);
    size_t cursor = tree->pane.rows.cursor;
    for (size_t i = tree->texts.count; i-- > 0;)
        first = tree->rows_of_texts[i] == cursor ? i : first;
    tree->lines.cursor = first + cursor - MIN(cursor, tree->hazards.count);
    scroller_fit(&tree->lines, tree->texts.count + tree->node_count, panel->inside.height);
}

static size_t row_of_line(const struct why_view *tree, size_t line)
{
    return line < tree->texts.count ? tree->rows_of_texts[line]
                                    : line - tree->texts.count + tree->hazards.count;
}

static struct why_node *selected_node(const struct why_view *tree)
{
    size_t at = tree->pane.rows.cursor - tree->hazards.count;
    return tree->pane.rows.cursor >= tree->hazards.count && at < tree->node_count ? &tree->nodes[at]
                                                                                  : NULL;
}

/* Where there is little room, "line 11, work-item 3" becomes "line 11 by 3". */
static const char *fitting_origin(struct pool *pool, const struct debug_view *view,
                                  const struct why *why, int room)
{
    const char *text = debugger_origin_text(pool, view->debugger, why);
    if (text_width(text) <= room)
        return text;
    if (why->origin == WHY_WRITTEN)
        return pool_format(
            pool, "line %u by %s", timeline_event_place(view->timeline, why->write).line,
            debug_item_label(view->timeline, view->recording->events[why->write].item).text);
    return why->origin == WHY_ARGUMENT ? "argument"
           : why->origin == WHY_INPUT
               ? (debugger_can_follow(view->debugger, why) ? "earlier launch" : "input")
           : why->origin == WHY_QUERY ? ""
                                      : text;
}

static void draw_node(struct pen *pen, struct pool *pool, const struct debug_view *view,
                      const struct why_node *node, int left_depth)
{
    const struct why *why = &node->why;
    bool is_wrong = why->is_raced || why->origin == WHY_NEVER_SET || why->origin == WHY_OUTSIDE;
    pen_format(pen, STYLE_KEY, "%*s%s ", MAX(node->depth - left_depth, 0), "",
               node->is_open   ? "−"
               : node->is_leaf ? " "
                               : "+");
    pen_write(pen, STYLE_DIM, node->is_index ? "index " : "");
    pen_format(pen,
               is_wrong         ? STYLE_ERROR
               : node->is_index ? STYLE_DIM
               : node->depth    ? STYLE_TEXT
                                : STYLE_HEADING,
               "%s%s = %s", why->is_raced ? "!" : "", why->name, debug_brief_text(pool, why->text));
    const char *formula =
        why->formula ? pool_format(pool, " = %s", debug_brief_text(pool, why->formula)) : "";
    int shortest = text_width(fitting_origin(pool, view, why, 0)) + 1;
    if (text_width(formula) + (node->depth ? shortest : 0) <= pen_room(pen))
        pen_write(pen, STYLE_NUMBER, formula);
    const char *origin = fitting_origin(pool, view, why, pen_room(pen) - 2);
    if (text_width(origin) < pen_room(pen))
        pen_write_at_end(pen, STYLE_DIM, origin);
}

static const char *describe_node(struct pool *pool, const struct debug_view *view,
                                 const struct why *why)
{
    return pool_format(pool, "%s = %s%s%s: %s.%s", why->name, why->text, why->formula ? " = " : "",
                       why->formula ? why->formula : "",
                       debugger_origin_text(pool, view->debugger, why),
                       why->is_raced ? " It races, so a device may get another value." : "");
}

static const char *empty_text(struct pool *pool, const struct debug_view *view)
{
    enum item_state state = timeline_item_state(view->timeline, view->moment, view->item);
    struct label item = timeline_item_text(view->timeline, view->item);
    if (state == ITEM_ACTIVE)
        return "This line reads and sets no value.";
    return with_keys(pool, pool_format(pool,
                                       "Work-item %s does not run this line. {next-item} and "
                                       "{previous-item} select another.",
                                       item.text));
}

static void why_draw(const void *state, struct panel *panel)
{
    const struct why_view *tree = state;
    struct debug_view view = debug_view(state);
    const struct why_node *selected = selected_node(tree);
    if (!view.timeline)
        return;
    if (!tree->lines.count)
        canvas_paragraph(&panel->inside, STYLE_DIM, empty_text(panel->pool, &view));
    int left_depth = selected ? MAX(selected->depth - panel->inside.width / 6, 0) : 0;
    for (size_t line = tree->lines.top; line < scroller_end(&tree->lines); line++) {
        size_t row = row_of_line(tree, line);
        struct pen pen = list_pen_if_focused(panel, &tree->lines, line);
        if (row < tree->hazards.count)
            pen_finish(&pen, tree->hazards.items[row].is_heading ? STYLE_ERROR : STYLE_TEXT,
                       tree->texts.items[line]);
        else if (tree->nodes)
            draw_node(&pen, panel->pool, &view, &tree->nodes[row - tree->hazards.count],
                      left_depth);
    }
    list_scrollbar(panel, &tree->lines);
    if (tree->is_of_reads && tree->node_count)
        pen_write_at_end(&panel->title, STYLE_DIM, " what the line reads ");
    panel->hint = selected ? describe_node(panel->pool, &view, &selected->why)
                  : tree->hazards.count
                      ? "{open} goes to this work-item and line. {return} leads back."
                      : NULL;
}

/* A new recording may have come since the last layout. */
static bool why_prepare(void *state)
{
    struct debug_view view = debug_view(state);
    return !view.timeline ||
           ((struct why_view *)state)->question_serial == view.screen->question_serial;
}

static void why_move(void *state, enum motion motion)
{
    struct why_view *tree = state;
    struct debug_view view = debug_view(state);
    struct why_node *node = selected_node(tree);
    if (!view.timeline || scroller_move(&tree->pane.rows, motion) || !node)
        return;
    size_t at = (size_t)(node - tree->nodes), parent = at;
    while (parent > 0 && node->depth && tree->nodes[parent].depth >= node->depth)
        parent--;
    if (motion == MOTION_RIGHT && node->is_open)
        tree->pane.rows.cursor++;
    else if (motion == MOTION_RIGHT)
        open_node(tree, view.timeline, at, SIZE_MAX);
    else if (node->is_open)
        close_node(tree, at);
    else
        tree->pane.rows.cursor -= at - parent;
}

static void go_there(void *state)
{
    struct why_view *tree = state;
    struct debug_view view;
    if (!debug_is_ready(state, &view))
        return;
    const struct why_node *node = selected_node(tree);
    if (!node) {
        if (tree->pane.rows.cursor < tree->hazards.count)
            debug_jump(view.screen, tree->hazards.items[tree->pane.rows.cursor].spot);
        return;
    }
    const struct why why = node->why;
    size_t event = why.write != NO_EVENT ? why.write : why.access;
    open_node(tree, view.timeline, (size_t)(node - tree->nodes), SIZE_MAX);
    if (debugger_can_follow(view.debugger, &why)) {
        debug_leave(view.screen);
        debugger_follow(view.debugger, &why);
        return;
    }
    if (event != NO_EVENT)
        debug_jump(view.screen, spot_at_event(view.timeline, event));
    if (why.origin != WHY_WRITTEN)
        shell_say(tree->pane.shell, STYLE_NOTE, "The trail ends here. %s",
                  describe_node(&tree->pane.shell->scratch, &view, &why));
}

static void why_click(void *state, struct click click)
{
    struct why_view *tree = state;
    size_t line = tree->lines.top + (size_t)MAX(click.row, 0);
    if (!debug_view(state).timeline || line >= tree->lines.count)
        return;
    bool is_again = tree->pane.rows.cursor == row_of_line(tree, line);
    tree->pane.rows.cursor = row_of_line(tree, line);
    if (is_again)
        go_there(state);
}

/* clang-format off */
static const struct key why_keys[] = {
    {"open", {INPUT_ENTER}, 10, "go there", "go back to the moment that gave this value", go_there},
    {"return", {INPUT_BACKSPACE}, 10, "return", "go back to where you were before the last jump"},
    {0}};
/* clang-format on */

const struct pane_type debug_why_pane = {
    .name = "Why",
    .help =
        "Where a value came from. Under each value are the values that it was computed from. "
        "\"index\" marks those that chose the cell. The right and left keys open and close a "
        "value, and {open} goes back to the moment that gave it.\n"
        "! marks a value that depends on a race. A mistake on the current line shows at the top.",
    .size = sizeof(struct why_view),
    .keys = why_keys,
    .subject = SUBJECT_WHY,
    .lists_more_keys = true,
    .layout = why_layout,
    .draw = why_draw,
    .prepare = why_prepare,
    .move = why_move,
    .click = why_click,
};
