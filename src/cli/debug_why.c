/* The tree grows level by level, so that its limits cut it evenly. It keeps copies, because its
 * branches can come from several timelines. */
#include "cli/debug_report.h"

enum { MOST_TEXT_NODES = 60, MOST_JSON_NODES = 5000, MOST_TEXT_DEPTH = 16, MOST_JSON_DEPTH = 200 };
/* Each takes a search on the device and a recording. */
enum { MOST_FOLLOWED = 8 };

struct why_node {
    struct why why; /* valid while its timeline is */
    struct launch_id launch;
    size_t depth;
    const char *row, *detail;
    json_t *json; /* only with --json */
    struct why_node **sources;
    size_t source_count;
    bool is_cut, is_repeated;
    bool can_follow; /* to this element: */
    size_t buffer, index;
};

struct grower {
    struct console *console;
    struct pool *pool;
    struct debugger *debugger;
    const struct debug_subject *subject;
    const struct timeline *timeline; /* and its launch: the one that is being read */
    struct launch_id launch;
    struct why_node **inputs; /* that earlier launches may have written */
    size_t input_count, node_count;
};

static const char *origin_name(const struct why_node *node)
{
    static const char *const names[] = {
        [WHY_WRITTEN] = "written",      [WHY_ARGUMENT] = "argument",
        [WHY_QUERY] = "range",          [WHY_INPUT] = "input",
        [WHY_NEVER_SET] = "never-set",  [WHY_OTHER_GROUP] = "other-group",
        [WHY_OUTSIDE] = "out-of-bounds"};
    return node->can_follow ? "earlier" : names[node->why.origin];
}

static void set_known(json_t *object, const char *key, json_t *value)
{
    if (value)
        json_object_set_new(object, key, value);
}

static json_t *node_json(struct grower *grower, const struct why_node *node)
{
    const struct timeline *timeline = grower->timeline;
    const struct recording *recording = timeline_recording(timeline);
    const struct why *why = &node->why;
    json_t *object = json_pack("{so}", "name", json_text(why->name));
    struct number number;
    debug_add_cell_json(grower->pool, object, recording, why->value.cell);
    set_known(object, "value",
              why->origin == WHY_QUERY && number_parse(why->text, &number)
                  ? json_scalar(SCALAR_ULONG, number)
                  : debug_value_json(grower->pool, recording, why->value));
    json_object_set_new(object, "origin", json_text(origin_name(node)));
    if (why->origin == WHY_WRITTEN) {
        struct place place = timeline_event_place(timeline, why->write);
        const struct plan_step *step = &grower->subject->plan->steps[node->launch.step];
        json_object_update_new(
            object,
            json_pack("{so si so so so}", "file", json_text(place.file), "line", (int)place.line,
                      "item", debug_item_json(timeline, recording->events[why->write].item), "step",
                      json_text(plan_step_name(step)), "launch",
                      json_count(node->launch.launch + 1)));
    }
    set_known(object, "formula", why->formula ? json_text(why->formula) : NULL);
    set_known(object, "raced", why->is_raced ? json_true() : NULL);
    return object;
}

static void describe(struct grower *grower, struct why_node *node, const char *remark)
{
    const struct why *why = &node->why;
    const struct plan *plan = grower->subject->plan;
    struct pool *pool = grower->pool;
    const char *origin = origin_text(pool, plan, grower->timeline, node->launch, why);
    const char *value = why->origin == WHY_OUTSIDE || why->origin == WHY_NEVER_SET
                            ? ""
                            : pool_format(pool, " = %s%s%s", why->text, why->formula ? " = " : "",
                                          why->formula ? why->formula : "");
    node->row = pool_format(pool, "%s%s  (%s%s)%s", why->name, value, origin, remark,
                            why->is_raced ? "  <- race" : "");
    if (why->origin == WHY_WRITTEN)
        node->detail = debug_line_text(pool, grower->subject->source,
                                       timeline_event_place(grower->timeline, why->write));
    if (grower->console->json) {
        json_decref(node->json);
        node->json = node_json(grower, node);
    }
}

static struct why_node *make_node(struct grower *grower, struct why why, size_t depth)
{
    const struct plan *plan = grower->subject->plan;
    struct why_node *node = pool_alloc(grower->pool, 1, sizeof *node);
    *node = (struct why_node){why, grower->launch, depth};
    node->can_follow = origin_is_earlier(plan, grower->timeline, grower->launch, &why);
    if (node->can_follow) {
        const struct plan_buffer *buffer = origin_buffer(plan, grower->timeline, &why);
        node->buffer = (size_t)(buffer - plan->buffers);
        node->index = (size_t)why.value.cell.offset / buffer->type.size;
        *POOL_APPEND(grower->pool, grower->inputs, grower->input_count) = node;
    }
    describe(grower, node, "");
    grower->node_count++;
    return node;
}

static bool is_repeated(struct why_node *const *earlier, size_t count, const struct why *why)
{
    for (size_t i = 0; why->origin == WHY_WRITTEN && i < count; i++) {
        if (earlier[i]->why.write == why->write && str_equal(earlier[i]->why.name, why->name))
            return true;
    }
    return false;
}

/* As far as the present timeline goes, and until the tree has `most` nodes. */
static void grow(struct grower *grower, struct why_node *root, size_t most)
{
    struct pool *pool = grower->pool;
    size_t deepest = grower->console->json ? MOST_JSON_DEPTH : MOST_TEXT_DEPTH;
    struct why_node **queue = NULL;
    size_t count = 0;
    *POOL_APPEND(pool, queue, count) = root;
    for (size_t next = 0; next < count; next++) {
        struct why_node *node = queue[next];
        struct whys sources = why_sources(pool, grower->timeline, &node->why);
        node->is_repeated = sources.count && is_repeated(queue, next, &node->why);
        node->is_cut = sources.count && !node->is_repeated && next &&
                       (node->depth >= deepest || grower->node_count + sources.count > most);
        for (size_t i = 0; !node->is_cut && !node->is_repeated && i < sources.count; i++) {
            struct why_node *source = make_node(grower, sources.items[i], node->depth + 1);
            *POOL_APPEND(pool, node->sources, node->source_count) = source;
            *POOL_APPEND(pool, queue, count) = source;
        }
    }
}

static void settle_as_input(struct grower *grower, struct why_node *node)
{
    const char *origin =
        origin_input_text(grower->pool, &grower->subject->plan->buffers[node->buffer]);
    node->row = pool_format(grower->pool, "%s = %s  (%s)", node->why.name, node->why.text, origin);
    if (node->json)
        json_object_set_new(node->json, "origin", json_text("input"));
}

static void follow(struct grower *grower, struct why_node *node, size_t most)
{
    struct debugger *debugger = grower->debugger;
    struct console *console = grower->console;
    struct findings kept = console->findings; /* a move that fails only leaves a branch closed */
    console->findings = (struct findings){0};
    debugger_go_to_input(debugger, node->launch, node->buffer, node->index);
    bool is_done = console_await_job(console, &debugger->job);
    findings_free(&console->findings);
    console->findings = kept;
    const struct finding *error = findings_first_error(&debugger->job.findings);
    if (finding_is(error, "input-never-written"))
        settle_as_input(grower, node);
    if (!is_done || error || debugger->spot.event == NO_EVENT)
        return;
    struct why before = node->why;
    struct cell cell = {debugger->spot.cell.region, before.value.cell.offset,
                        before.value.cell.size};
    grower->timeline = debugger->timeline;
    node->launch = grower->launch = debugger->launch;
    node->why = why_of_result(grower->pool, debugger->timeline, cell);
    node->can_follow = false;
    const char *remark =
        pool_format(grower->pool, ", in %s",
                    debug_launch_text(grower->pool, grower->subject->plan, node->launch));
    if (!str_equal(before.name, node->why.name))
        remark = pool_format(grower->pool, "%s; it is %s after the swap", remark, before.name);
    bool differs = !str_equal(before.text, node->why.text);
    if (differs)
        remark = pool_format(grower->pool, "%s; the device gave %s", remark, before.text);
    json_t *on_device = differs ? json_incref(json_object_get(node->json, "value")) : NULL;
    describe(grower, node, remark);
    set_known(node->json, "on_device", on_device);
    grow(grower, node, most);
}

struct why_node *debug_why_grow(struct console *console, struct debugger *debugger,
                                const struct debug_subject *subject, struct debug_spot spot)
{
    struct grower grower = {console, &console->pool,    debugger,
                            subject, subject->timeline, subject->launch};
    size_t most = console->json ? MOST_JSON_NODES : MOST_TEXT_NODES;
    struct why_node *root =
        make_node(&grower, why_of_result(grower.pool, subject->timeline, spot.cell), 0);
    grow(&grower, root, most);
    for (size_t i = 0; i < MIN(grower.input_count, MOST_FOLLOWED) && !console->interrupted_by; i++)
        follow(&grower, grower.inputs[i], grower.node_count + most / MOST_FOLLOWED);
    return root;
}

static void print_node(const struct why_node *node, const char *first, const char *rest,
                       const char *shown_detail, struct pool *pool)
{
    console_print(stdout, "%s%s%s\n", first, node->row,
                  node->is_repeated ? "  (explained elsewhere in this tree)"
                  : node->is_cut    ? " …"
                                    : "");
    if (node->detail && !node->is_cut && !node->is_repeated &&
        !str_equal(node->detail, shown_detail))
        console_print(stdout, "%s%s  %s\n", rest, node->source_count ? "|" : " ", node->detail);
    for (size_t i = 0; i < node->source_count; i++) {
        bool is_last = i + 1 == node->source_count;
        print_node(node->sources[i], pool_format(pool, "%s%s ", rest, is_last ? "`-" : "|-"),
                   pool_format(pool, "%s%s  ", rest, is_last ? " " : "|"), node->detail, pool);
    }
}

void debug_why_print(const struct why_node *root)
{
    struct pool scratch = {0};
    print_node(root, "", "", NULL, &scratch);
    pool_free(&scratch);
}

json_t *debug_why_json(struct why_node *root)
{
    json_t *sources = json_array();
    for (size_t i = 0; i < root->source_count; i++)
        json_array_append_new(sources, debug_why_json(root->sources[i]));
    set_known(root->json, "cut", root->is_cut ? json_true() : NULL);
    set_known(root->json, "repeated", root->is_repeated ? json_true() : NULL);
    json_object_set_new(root->json, "from", sources);
    return root->json;
}
