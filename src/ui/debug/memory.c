/* The Memory pane: local and global memory at the current moment. */
#include "ui/debug/memory.h"

#include "ui/debug/hazards.h"

#include <stdlib.h>

extern const struct viewer table_viewer, grid_viewer;

static const char *const view_names[SHOWS_COUNT] = {"accesses", "table", "heat map"};

static const struct viewer *viewer_of(const struct memory_view *memory)
{
    return memory->shows == SHOWS_TABLE ? &table_viewer : &grid_viewer;
}

static bool shows_picture(const struct memory_view *memory)
{
    return memory->picture.table.buffer;
}

static void use_region(struct memory_view *memory, const struct recording *recording,
                       uint32_t region)
{
    if (!str_equal(memory->name, recording->regions[region].name)) {
        memory->picture.grid = (struct viewport){0};
        memory->picture.cursor = 0;
        memory->is_chosen = false;
        text_replace(&memory->name, recording->regions[region].name);
    }
    memory->region = region;
}

static void keep_cursor_inside(struct memory_view *memory, const struct recording *recording)
{
    int64_t last = (int64_t)cell_element_count(recording, memory->region) - 1;
    memory->index = CLAMP(memory->index, 0, last);
}

static size_t place_in_list(const struct memory_view *memory, uint32_t region)
{
    size_t at = 0;
    while (at < memory->memories.count && memory->memories.items[at].region != region)
        at++;
    return at;
}

static bool is_of_other_step(const struct debug_view *view, uint32_t region)
{
    const struct plan *plan = view->debugger->plan;
    const struct plan_step *step = &plan->steps[view->debugger->launch.step];
    uint32_t buffer = view->recording->regions[region].buffer;
    bool is_used = buffer == RECORDED_NONE;
    for (size_t i = 0; i < step->binding_count; i++)
        is_used |=
            argument_takes_buffer(step->bindings[i].kind) && step->bindings[i].buffer == buffer;
    return !is_used;
}

static void take_timeline(struct memory_view *memory, const struct debug_view *view)
{
    struct pool *pool = &memory->picture.pane.pool;
    pool_free(pool);
    memory->timeline_serial = view->screen->timeline_serial;
    memory->memories = state_memories(pool, view->timeline);
    memory->region = RECORDED_NONE;
    for (size_t i = memory->memories.count; i-- > 0;) {
        if (is_of_other_step(view, memory->memories.items[i].region))
            ARRAY_REMOVE(memory->memories.items, memory->memories.count, i);
    }
    for (size_t i = 0; i < memory->memories.count; i++) {
        uint32_t region = memory->memories.items[i].region;
        if (!i ||
            (memory->is_chosen && str_equal(view->recording->regions[region].name, memory->name)))
            memory->region = region;
    }
    if (memory->region != RECORDED_NONE) {
        use_region(memory, view->recording, memory->region);
        keep_cursor_inside(memory, view->recording);
    }
}

/* It goes to the access that was asked about; or else to a mistake, a write, or a read. */
static void follow_line(struct memory_view *memory, const struct debug_view *view)
{
    struct event_range events = timeline_events(view->timeline, view->moment, view->item);
    const struct event *best = NULL;
    size_t wrong = hazard_event(view->timeline, view->moment, view->item);
    int best_score = 0;
    for (size_t i = events.first; i < events.end; i++) {
        const struct event *event = &view->recording->events[i];
        bool is_asked = i == view->screen->question.event;
        if ((event->kind != EVENT_READ && event->kind != EVENT_WRITE) ||
            place_in_list(memory, event->region) == memory->memories.count ||
            (memory->is_chosen && !is_asked && event->region != memory->region))
            continue;
        int score = is_asked ? 4 : i == wrong ? 3 : event->kind == EVENT_WRITE ? 2 : 1;
        best = score > best_score ? event : best;
        best_score = MAX(score, best_score);
    }
    if (!best) {
        keep_cursor_inside(memory, view->recording);
        return;
    }
    use_region(memory, view->recording, best->region);
    bool is_part = (size_t)(best - view->recording->events) == view->screen->question.event;
    memory->index = cell_element_index(view->recording,
                                       is_part ? view->screen->question.cell : cell_of_event(best));
}

static void refine(void *context)
{
    struct memory_view *memory = context;
    struct debug_view view = debug_view(&memory->picture.pane);
    struct shell *shell = memory->picture.pane.shell;
    if (!view.timeline || memory->snapshot.timeline_serial != view.screen->timeline_serial)
        return;
    if (downsample_cache_work(memory->picture.cache, memory->snapshot.serial))
        loop_after(shell->loop, 0, refine, memory);
    else
        shell_changed(shell);
}

static void lay_out_picture(struct memory_view *memory, const struct debug_view *view)
{
    struct buffer_view *picture = &memory->picture;
    if (!picture->cache)
        picture->cache = downsample_cache_create();
    downsample_cache_begin_frame(picture->cache, memory->snapshot.serial);
    picture->table.kind = memory->shows == SHOWS_TABLE ? VIEW_TABLE : VIEW_HEATMAP;
    picture->area = picture->pane.panel.inside;
    keep_cursor_inside(memory, view->recording);
    view_go(picture, (size_t)memory->index);
    picture->layout = viewer_of(memory)->layout(picture);
    memory->index = (int64_t)view_element(picture);
    if (downsample_cache_progress(picture->cache) < 1)
        loop_after(picture->pane.shell->loop, 0, refine, memory);
}

static void memory_layout(void *state)
{
    struct memory_view *memory = state;
    struct debug_view view = debug_view(state);
    memory->picture.table = (struct table){0};
    if (!view.timeline)
        return;
    if (memory->timeline_serial != view.screen->timeline_serial)
        take_timeline(memory, &view);
    if (memory->region == RECORDED_NONE)
        return;
    if (memory->followed != view.screen->move_serial)
        follow_line(memory, &view);
    memory->followed = view.screen->move_serial;
    if (memory->shows != SHOWS_ACCESSES &&
        snapshot_take(&memory->snapshot, &view, memory->region, &memory->picture.table))
        lay_out_picture(memory, &view);
    else
        memory_cells_layout(memory, &view);
}

/* It has its region only once it was laid out for this timeline. */
static bool has_region(const struct memory_view *memory, const struct debug_view *view)
{
    return view->timeline && memory->timeline_serial == view->screen->timeline_serial &&
           memory->region != RECORDED_NONE;
}

static void choose(struct memory_view *memory, size_t place)
{
    struct debug_view view = debug_view(&memory->picture.pane);
    if (!has_region(memory, &view))
        return;
    use_region(memory, view.recording,
               memory->memories.items[place % memory->memories.count].region);
    memory->is_chosen = true;
    memory->followed = 0;
}

static void click_tab(struct shell *shell, size_t place)
{
    choose(shell_subject_pane(shell, SUBJECT_MEMORY), place);
}

static void draw_title(const struct memory_view *memory, const struct debug_view *view,
                       struct panel *panel)
{
    const struct region *regions = view->recording->regions;
    size_t current = place_in_list(memory, memory->region), first = current + 1;
    for (int width = 0;
         first > 0 && (width += text_width(regions[memory->memories.items[first - 1].region].name) +
                                2) <= pen_room(&panel->title);)
        first--;
    for (size_t i = MIN(first, current); i < memory->memories.count; i++) {
        int from = panel->title.x;
        pen_format(&panel->title, i == current ? STYLE_HEADING : STYLE_DIM,
                   i == current ? "[%s]" : " %s ", regions[memory->memories.items[i].region].name);
        shell_add_hotspot(memory->picture.pane.shell, &panel->title, from, click_tab, i);
    }
    const char *type =
        pool_format(panel->pool, " %s %s ", space_name(regions[memory->region].space),
                    cell_type_name(panel->pool, view->recording,
                                   cell_of_region(view->recording, memory->region)));
    if (text_width(type) <= pen_room(&panel->title))
        pen_write_at_end(&panel->title, STYLE_VALUE, type);
}

static void describe_access(struct strbuf *text, const struct debug_view *view, const char *verb,
                            struct cell_accesses accesses)
{
    if (accesses.event == NO_EVENT)
        return;
    strbuf_format(text, ", %s by %s", verb, timeline_item_text(view->timeline, accesses.item).text);
    if (accesses.count_now > 1)
        strbuf_format(text, " and %zu more", accesses.count_now - 1);
    strbuf_format(text, " on line %u", timeline_event_place(view->timeline, accesses.event).line);
}

static const char *describe_cursor(struct pool *pool, const struct memory_view *memory,
                                   const struct debug_view *view)
{
    struct cell cell = cell_of_element(view->recording, memory->region, memory->index);
    const char *name = cell_name(pool, view->recording, cell);
    if (!cell_is_inside(view->recording, cell))
        return pool_format(pool, "%s is out of bounds.", name);
    struct cell_use use = state_use(view->timeline, view->moment, view->item, cell);
    struct strbuf text = {0};
    strbuf_format(&text, "%s = %s", name,
                  state_text(pool, view->timeline, view->moment, view->item, cell));
    if (use.racing != NO_EVENT && !state_race_is_harmless(view->timeline, use.racing))
        strbuf_add(&text, " in the simulator's order");
    describe_access(&text, view, "written", use.writes);
    describe_access(&text, view, "read", use.reads);
    if (use.reads.event == NO_EVENT && use.writes.event == NO_EVENT)
        strbuf_add(&text, ", not used by this group so far");
    return strbuf_finish(&text, pool);
}

static void memory_draw(const void *state, struct panel *panel)
{
    const struct memory_view *memory = state;
    struct debug_view view = debug_view(state);
    if (view.timeline && !has_region(memory, &view))
        canvas_paragraph(&panel->inside, STYLE_DIM, "This kernel has no local or global memory.");
    if (!has_region(memory, &view))
        return;
    draw_title(memory, &view, panel);
    struct buffer_view marked = memory->picture; /* the cursor shows without the focus too */
    marked.pane.panel.has_focus = true;
    if (!shows_picture(memory))
        memory_cells_draw(memory, &view);
    else if (marked.layout)
        viewer_of(memory)->draw(&marked);
    panel->hint = describe_cursor(panel->pool, memory, &view);
}

static void ask_about_cursor(struct memory_view *memory, const struct debug_view *view)
{
    keep_cursor_inside(memory, view->recording);
    debug_ask(view->screen,
              (struct question){cell_of_element(view->recording, memory->region, memory->index),
                                NO_EVENT});
}

static void memory_move(void *state, enum motion motion)
{
    struct memory_view *memory = state;
    struct debug_view view = debug_view(state);
    if (!has_region(memory, &view))
        return;
    if (shows_picture(memory) && motion != MOTION_FIRST && motion != MOTION_LAST) {
        viewer_of(memory)->move(&memory->picture, motion);
        memory->index = (int64_t)view_element(&memory->picture);
    } else {
        memory_cells_move(memory, motion);
    }
    ask_about_cursor(memory, &view);
}

static void memory_click(void *state, struct click click)
{
    struct memory_view *memory = state;
    struct debug_view view = debug_view(state);
    if (!has_region(memory, &view))
        return;
    if (shows_picture(memory)) {
        viewer_of(memory)->click(&memory->picture, click.x, click.y);
        memory->index = (int64_t)view_element(&memory->picture);
    } else {
        memory_cells_click(memory, click);
    }
    ask_about_cursor(memory, &view);
}

static void ask_why(void *state)
{
    struct debug_view view;
    if (!debug_is_ready(state, &view) || !has_region(state, &view))
        return;
    ask_about_cursor(state, &view);
    shell_go_to(view.screen->pane.shell, SUBJECT_WHY);
}

static void go_to(void *state, const char *text)
{
    struct memory_view *memory = state;
    struct debug_view view = debug_view(state);
    size_t numbers[3];
    size_t count = has_region(memory, &view) ? debug_read_numbers(&view, text, numbers) : 0;
    if (!count)
        return;
    const struct plan *plan = view.debugger->plan;
    uint32_t buffer = view.recording->regions[memory->region].buffer;
    size_t row = buffer < plan->buffer_count ? plan->buffers[buffer].shape.extent[0]
                                             : cell_row_length(view.recording, memory->region);
    size_t index = count == 1 ? numbers[0] : size_add(size_multiply(numbers[0], row), numbers[1]);
    size_t length = cell_element_count(view.recording, memory->region);
    if (index >= length)
        shell_say(view.screen->pane.shell, STYLE_WARNING, "%s ends at index %zu.", memory->name,
                  length - 1);
    memory->index = (int64_t)MIN(index, length);
    ask_about_cursor(memory, &view);
}

static void ask_for_index(void *state)
{
    dialog_prompt(
        ((struct pane *)state)->shell->dialog, "Go to", "",
        (struct prompt){go_to, state, "an index such as 17, or a row and a column such as 2, 5"});
}

static void next_memory(void *state)
{
    struct memory_view *memory = state;
    struct debug_view view;
    if (debug_is_ready(state, &view))
        choose(memory, place_in_list(memory, memory->region) + 1);
}

static void next_view(void *state)
{
    struct memory_view *memory = state;
    memory->shows = (memory->shows + 1) % SHOWS_COUNT;
    shell_say(memory->picture.pane.shell, STYLE_NOTE, "Memory view: %s.",
              view_names[memory->shows]);
}

static void zoom_in(void *state)
{
    struct memory_view *memory = state;
    memory->picture.grid.zoom += memory->shows == SHOWS_HEATMAP;
    memory->shows = SHOWS_HEATMAP;
}

static void zoom_out(void *state)
{
    struct memory_view *memory = state;
    memory->picture.grid.zoom -= memory->picture.grid.zoom > 0;
}

static void memory_release(void *state)
{
    struct memory_view *memory = state;
    loop_cancel(memory->picture.pane.shell->loop, refine, memory);
    downsample_cache_free(memory->picture.cache);
    pool_free(&memory->snapshot.pool);
    free(memory->name);
}

/* clang-format off */
static const struct key memory_keys[] = {
    {"open", {INPUT_ENTER}, 10, "why", "ask why this cell has its value", ask_why},
    {"next-memory", {'m'}, 10, "memory", "show the next local array or buffer", next_memory},
    {"view", {'v'}, 10, "view", "change the view: accesses, table, heat map", next_view},
    {"go-to-index", {'/'}, 6, "index", "go to an index, or to a row and a column", ask_for_index},
    {"closer", {'+', '='}, 2, "closer", "zoom in on the heat map", zoom_in},
    {"farther", {'-'}, 0, "farther", "zoom out", zoom_out},
    {"next-memory", {'m'}, 6, "memory", "show the next local array or buffer", next_memory, IN_OTHER_PANES, 3},
    {"view", {'v'}, 3, "view", "show memory as accesses, a table or a heat map", next_view, IN_OTHER_PANES, 3},
    {0}};
/* clang-format on */

const struct pane_type debug_memory_pane = {
    .name = "Memory",
    .help = "Local and global memory at this moment. Under each cell are the work-items that last "
            "read it and wrote it. Those of the current line are in colour. + means that several "
            "did so, and ! that the access races or is out of bounds.\n"
            "? is a value that was never set. The table and the heat map show it as 0. What other "
            "work-groups write in this launch is not shown.",
    .size = sizeof(struct memory_view),
    .keys = memory_keys,
    .subject = SUBJECT_MEMORY,
    .lists_more_keys = true,
    .release = memory_release,
    .layout = memory_layout,
    .draw = memory_draw,
    .move = memory_move,
    .click = memory_click,
};
