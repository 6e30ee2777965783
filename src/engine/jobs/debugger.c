#include "engine/jobs/debugger.h"

#include "core/debugger/mistakes.h"
#include "engine/jobs/debugger_notes.h"

#include <string.h>

enum goal { GOAL_ITEM, GOAL_GROUP, GOAL_CELL, GOAL_FINDING };
enum stage { STAGE_IDLE, STAGE_ASKING, STAGE_RECORDING, STAGE_INDEXING, STAGE_COMPARING };

/* Where the user wants to go. Each goal uses only some of this. */
struct move {
    enum goal goal;
    struct launch_id launch;
    size_t group;
    size_t id[3];
    bool has_id;
    struct wanted_cell cell;
    size_t tries;
};

struct debugger_work {
    struct recording_job *recorder;
    enum stage stage;
    struct move move;
    struct findings sought; /* the finding of GOAL_FINDING */
    struct recorded *next_recorded;
    struct timeline *next_timeline;
    struct cell_writer writer; /* of GOAL_CELL, in those */
};

struct shape debugger_grid(const struct debugger *debugger)
{
    const struct ndrange *range = &debugger->recorded->recording.range;
    return groups_grid(&range->global, &range->local);
}

static void drop_next(struct job *job)
{
    struct debugger_work *work = ((struct debugger *)job)->work;
    timeline_free(work->next_timeline);
    recorded_free(work->next_recorded);
    work->next_timeline = NULL;
    work->next_recorded = NULL;
    work->stage = STAGE_IDLE;
}

static void finish(struct debugger *debugger)
{
    job_cancel(&debugger->work->recorder->job);
    drop_next(&debugger->job);
    job_finish(&debugger->job);
}

static const char *ids_text(struct pool *pool, const size_t id[3], unsigned rank)
{
    struct strings parts = {0};
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis < rank || id[axis] || id[2])
            strings_add(pool, &parts, pool_format(pool, "%zu", id[axis]));
    }
    return pool_format(pool, parts.count > 1 ? "(%s)" : "%s", strings_join(pool, &parts, ", "));
}

static bool has_item(const struct ndrange *range, const size_t id[3])
{
    bool is_inside = true;
    for (size_t axis = 0; axis < 3; axis++)
        is_inside &= id[axis] >= range->offset[axis] &&
                     id[axis] - range->offset[axis] < range->global.extent[axis];
    return is_inside;
}

static void refuse_item(struct debugger *debugger, const struct ndrange *range)
{
    const struct move *move = &debugger->work->move;
    struct findings *findings = &debugger->job.findings;
    unsigned rank = range->global.rank;
    size_t last[3];
    for (size_t axis = 0; axis < 3; axis++)
        last[axis] = range->offset[axis] + range->global.extent[axis] - 1;
    findings_input_error(findings, "input-item-outside-range", NOWHERE,
                         "'%s' has no work-item %s: its global size is %s",
                         plan_step_name(&debugger->plan->steps[move->launch.step]),
                         ids_text(&findings->pool, move->id, rank),
                         shape_text(&range->global).text);
    findings_fix(findings, "its ids go from %s to %s",
                 ids_text(&findings->pool, range->offset, rank),
                 ids_text(&findings->pool, last, rank));
    finish(debugger);
}

static void record(struct debugger *debugger)
{
    struct debugger_work *work = debugger->work;
    struct recording_request request = {
        work->move.launch.step, work->move.launch.launch,     DETAIL_VALUES, {work->move.group}, 1,
        .compares = true,       .has_item = work->move.has_id};
    memcpy(request.item, work->move.id, sizeof request.item);
    drop_next(&debugger->job);
    work->stage = STAGE_RECORDING;
    recording_job_record(work->recorder, &request);
}

/* A finding that names no work-item is mostly about an edge of the range. So the last group and the
 * first are tried, of one step after another. False if none is left. */
static bool choose_next_try(struct debugger *debugger)
{
    struct move *move = &debugger->work->move;
    for (; move->tries < 2 * debugger->plan->step_count; move->tries++) {
        const struct plan_step *step = &debugger->plan->steps[move->tries / 2];
        struct shape grid = groups_grid(&step->range.global, &step->group);
        size_t last = shape_count(&grid) - 1;
        const struct place *place = &debugger->work->sought.items[0].place;
        bool is_at_end = place->has_index && place->index > 0;
        if (move->tries % 2 && !last)
            continue;
        move->launch = (struct launch_id){move->tries / 2, 0};
        move->group = is_at_end == (move->tries++ % 2 == 0) ? last : 0;
        return true;
    }
    return false;
}

static void ask(struct debugger *debugger)
{
    struct debugger_work *work = debugger->work;
    struct move *move = &work->move;
    const struct plan *plan = debugger->plan;
    /* In a loop, only the recording job learns a later launch's range. */
    bool is_planned = move->launch.step < plan->step_count && !move->launch.launch;
    if (move->goal == GOAL_CELL) {
        work->stage = STAGE_RECORDING;
        recording_job_find_writer_at(work->recorder, move->cell);
    } else if (move->has_id && is_planned &&
               !has_item(&plan->steps[move->launch.step].range, move->id)) {
        refuse_item(debugger, &plan->steps[move->launch.step].range);
    } else {
        if (move->goal == GOAL_FINDING && !move->has_id)
            choose_next_try(debugger);
        record(debugger);
    }
}

static void take_recording(struct debugger *debugger)
{
    struct debugger_work *work = debugger->work;
    struct recording_job *recorder = work->recorder;
    const struct recorded *recorded = recorder->recorded;
    bool is_usable = recorded && recorded->recording.group_count &&
                     recorded->recording.groups[0].event_count &&
                     (work->move.goal != GOAL_CELL || recorder->writer.is_known);
    if (is_usable) {
        work->writer = recorder->writer;
        work->next_recorded = recording_job_take(recorder);
        work->next_timeline = timeline_begin(&work->next_recorded->recording);
        work->stage = STAGE_INDEXING;
        job_wake(&debugger->job, 0);
    } else if (!job_is_busy(&recorder->job)) {
        debugger->is_missing = recorder->is_missing;
        findings_merge(&debugger->job.findings, &recorder->job.findings);
        if (recorded)
            findings_merge(&debugger->job.findings, &recorded->findings);
        if (!findings_first_error(&debugger->job.findings))
            findings_add(&debugger->job.findings, "driver-debugger-empty", SEVERITY_ERROR, NOWHERE,
                         "the simulator recorded nothing of this work-group");
        finish(debugger);
    }
}

static struct debug_spot first_spot(const struct timeline *timeline, size_t item)
{
    return spot_at_moment(0, item == ANY_ITEM ? timeline_first_active(timeline, 0) : item);
}

/* The same line and the same place in the group as before, as far as the new group has them. */
static struct debug_spot like_before(const struct debugger *debugger,
                                     const struct timeline *timeline)
{
    if (!debugger->timeline || debugger->launch.step != debugger->work->move.launch.step)
        return first_spot(timeline, ANY_ITEM);
    size_t item = MIN(debugger->spot.item, timeline_item_count(timeline) - 1);
    size_t moment = debugger->spot.moment;
    struct place place = timeline_moment(debugger->timeline, moment).place;
    struct debug_spot spot = first_spot(timeline, item);
    if (moment < timeline_moment_count(timeline) &&
        timeline_moment(timeline, moment).place.line == place.line)
        return spot_at_moment(moment, item);
    locate_line(timeline, place, ANY_ITEM, &spot);
    return spot_at_moment(spot.moment, item);
}

static struct debug_spot spot_of_write(const struct debugger *debugger,
                                       const struct timeline *timeline)
{
    const struct debugger_work *work = debugger->work;
    if (work->writer.event >= timeline_event_count(timeline))
        return first_spot(timeline, ANY_ITEM);
    struct debug_spot spot = spot_at_event(timeline, work->writer.event);
    size_t size = debugger->plan->buffers[work->writer.buffer].type.size;
    spot.cell = (struct cell){spot.cell.region, (int64_t)(work->move.cell.index * size), size};
    return spot;
}

static void show(struct debugger *debugger, struct debug_spot spot)
{
    struct debugger_work *work = debugger->work;
    timeline_free(debugger->timeline);
    recorded_free(debugger->recorded);
    debugger->timeline = work->next_timeline;
    debugger->recorded = work->next_recorded;
    work->next_timeline = NULL;
    work->next_recorded = NULL;
    const struct recording_request *request = &debugger->recorded->request;
    debugger->launch = (struct launch_id){request->step, request->launch};
    debugger->group = debugger->recorded->recording.groups[0].number;
    debugger->spot = spot;
    debugger->serial++;
    const struct compilation *build = recording_job_build(work->recorder);
    struct finished_run run = {&build->source, debugger->plan, .outline = &build->outline};
    mistakes_find(debugger->timeline, &run, debugger->launch, &debugger->recorded->findings);
    findings_sort(&debugger->recorded->findings);
    findings_free(&debugger->notes);
    debugger_note_order(debugger->timeline, &debugger->notes);
    work->stage = STAGE_COMPARING;
    job_wake(&debugger->job, 0);
}

static void arrive_at_finding(struct debugger *debugger, size_t item)
{
    struct debugger_work *work = debugger->work;
    const struct finding *finding = &work->sought.items[0];
    struct debug_spot spot = first_spot(work->next_timeline, item);
    if (locate_finding(work->next_timeline, finding, item, &spot)) {
        show(debugger, spot);
    } else if (!work->move.has_id && choose_next_try(debugger)) {
        record(debugger);
    } else {
        bool has_line = locate_line(work->next_timeline, finding->place, item, &spot);
        show(debugger, spot);
        findings_add(&debugger->notes, "driver-debugger-not-seen", SEVERITY_WARNING, finding->place,
                     "the mistake does not show in this work-group alone, so this is only %s",
                     has_line ? "its line" : "the start");
        findings_suggest(&debugger->notes,
                         work->move.has_id ? NULL : "a check under Oclgrind finds the work-item");
        findings_sort(&debugger->notes);
    }
}

static void arrive(struct debugger *debugger)
{
    struct debugger_work *work = debugger->work;
    struct move *move = &work->move;
    const struct timeline *timeline = work->next_timeline;
    struct ndrange range = work->next_recorded->recording.range;
    size_t item = move->has_id ? timeline_find_item(timeline, move->id) : ANY_ITEM;
    if (!timeline_moment_count(timeline)) {
        findings_add(&debugger->job.findings, "driver-debugger-empty", SEVERITY_ERROR, NOWHERE,
                     "this kernel has no line that does anything");
        finish(debugger);
    } else if (move->has_id && item == ANY_ITEM) {
        refuse_item(debugger, &range);
    } else if (move->goal == GOAL_FINDING) {
        arrive_at_finding(debugger, item);
    } else {
        show(debugger, move->goal == GOAL_CELL    ? spot_of_write(debugger, timeline)
                       : move->goal == GOAL_GROUP ? like_before(debugger, timeline)
                                                  : first_spot(timeline, item));
    }
}

static void advance(struct job *job)
{
    struct debugger *debugger = (struct debugger *)job;
    struct debugger_work *work = debugger->work;
    if (work->stage == STAGE_IDLE) {
        job_finish(job);
    } else if (work->stage == STAGE_ASKING) {
        ask(debugger);
    } else if (work->stage == STAGE_RECORDING) {
        take_recording(debugger);
    } else if (work->stage == STAGE_INDEXING && timeline_continue(work->next_timeline)) {
        arrive(debugger);
    } else if (work->stage == STAGE_INDEXING) {
        job_wake(job, 0);
    } else if (!job_is_busy(&work->recorder->job)) {
        debugger_note_differences(debugger->timeline, debugger->recorded, work->recorder->on_device,
                                  &debugger->notes);
        findings_merge(&debugger->notes, &work->recorder->job.findings);
        findings_sort(&debugger->notes);
        finish(debugger);
    }
}

static struct label progress(const struct job *job)
{
    const struct debugger_work *work = ((const struct debugger *)job)->work;
    if (work->stage == STAGE_INDEXING)
        return label_format("putting %s events in order",
                            units_count(work->next_recorded->recording.event_count).text);
    return job_is_busy(&work->recorder->job) ? job_progress(&work->recorder->job)
                                             : label_format("opening the debugger");
}

static void release(struct job *job)
{
    struct debugger *debugger = (struct debugger *)job;
    drop_next(job);
    timeline_free(debugger->timeline);
    recorded_free(debugger->recorded);
    findings_free(&debugger->notes);
    findings_free(&debugger->work->sought);
}

const struct job_type debugger_type = {
    JOB_UNTIMED,          .has_own_pane = true, .start = advance,  .advance = advance,
    .progress = progress, .cancel = drop_next,  .release = release};

struct debugger *debugger_open(struct job_owner owner, struct runner *real,
                               const struct experiment *experiment)
{
    struct debugger *debugger = job_create(sizeof *debugger, &debugger_type, owner);
    struct debugger_work *work = debugger->work = pool_alloc(&debugger->job.pool, 1, sizeof *work);
    struct job_owner parent = job_as_parent(&debugger->job);
    parent.changed = job_wake_now; /* a recording comes before its job has finished */
    parent.context = &debugger->job;
    work->recorder = recording_job_open(parent, real, experiment);
    debugger->plan = &work->recorder->plan;
    return debugger;
}

static void begin(struct debugger *debugger, struct move move)
{
    job_cancel(&debugger->job);
    findings_free(&debugger->job.findings);
    debugger->work->move = move;
    debugger->work->stage = STAGE_ASKING;
    job_start(&debugger->job);
}

/* A move within the timeline. A comparison under way is about this timeline, so it goes on. */
static void stay(struct debugger *debugger, struct debug_spot spot)
{
    if (debugger->work->stage != STAGE_COMPARING)
        job_cancel(&debugger->job);
    findings_free(&debugger->job.findings);
    debugger->spot = spot;
    debugger->serial++;
    job_start(&debugger->job);
}

static size_t shown_item(const struct debugger *debugger, const struct move *move)
{
    bool is_shown = debugger->timeline && debugger->launch.step == move->launch.step &&
                    debugger->launch.launch == move->launch.launch;
    return is_shown && move->has_id ? timeline_find_item(debugger->timeline, move->id) : ANY_ITEM;
}

void debugger_go_to_item(struct debugger *debugger, struct launch_id launch, const size_t id[3])
{
    struct move move = {GOAL_ITEM, launch, .id = {id[0], id[1], id[2]}, .has_id = true};
    size_t item = shown_item(debugger, &move);
    if (item == ANY_ITEM)
        begin(debugger, move);
    else
        stay(debugger, spot_at_moment(debugger->spot.moment, item));
}

void debugger_go_to_group(struct debugger *debugger, struct launch_id launch, size_t group)
{
    begin(debugger, (struct move){GOAL_GROUP, launch, group});
}

void debugger_go_to_cell(struct debugger *debugger, size_t buffer, size_t index,
                         const struct launch_id *launch)
{
    struct move move = {GOAL_CELL, .cell = {buffer, index, STOP_AT_END}};
    if (launch)
        move.cell = (struct wanted_cell){buffer, index, STOP_AFTER_LAUNCH, *launch};
    begin(debugger, move);
}

void debugger_go_to_input(struct debugger *debugger, struct launch_id launch, size_t buffer,
                          size_t index)
{
    struct wanted_cell cell = {buffer, index, STOP_BEFORE_LAUNCH, launch};
    begin(debugger, (struct move){GOAL_CELL, .cell = cell});
}

static bool is_about_a_value(const struct finding *finding)
{
    return finding->kind == FINDING_MISMATCH || finding->kind == FINDING_NOT_FINITE ||
           finding->kind == FINDING_DEVICES_DIFFER;
}

bool debugger_can_show(const struct finding *finding)
{
    enum finding_kind kind = finding->kind;
    if (is_about_a_value(finding))
        return finding->place.buffer && finding->place.has_index;
    return kind == FINDING_OUT_OF_BOUNDS || kind == FINDING_RACE || kind == FINDING_DIVERGENCE ||
           kind == FINDING_UNINITIALIZED || kind == FINDING_UNDEFINED ||
           finding_is(finding, "timeout-kernel") || (kind == FINDING_CRASH && finding->place.line);
}

static bool is_in(const struct findings *list, const struct finding *finding)
{
    for (size_t i = 0; i < list->count; i++) {
        if (str_equal(list->items[i].id, finding->id) &&
            str_equal(list->items[i].message, finding->message))
            return true;
    }
    return false;
}

void debugger_go_to_finding(struct debugger *debugger, const struct finding *finding)
{
    const struct place *place = &finding->place;
    const struct plan_buffer *buffer =
        place->buffer ? plan_buffer(debugger->plan, place->buffer) : NULL;
    bool is_own = debugger->timeline && (is_in(&debugger->recorded->findings, finding) ||
                                         is_in(&debugger->notes, finding));
    if (is_about_a_value(finding) && buffer && (uint64_t)place->index < buffer->count) {
        debugger_go_to_cell(debugger, (size_t)(buffer - debugger->plan->buffers),
                            (size_t)place->index, is_own ? &debugger->launch : NULL);
        return;
    }
    const struct finding_moment *moment = &finding->moment;
    struct move move = {GOAL_FINDING, {moment->step, moment->launch}, .has_id = moment->is_known};
    memcpy(move.id, moment->item, sizeof move.id);
    size_t item = shown_item(debugger, &move);
    struct debug_spot spot;
    if ((is_own || item != ANY_ITEM) && locate_finding(debugger->timeline, finding, item, &spot)) {
        stay(debugger, spot);
        return;
    }
    struct findings sought = {0};
    findings_copy_one(&sought, finding);
    findings_free(&debugger->work->sought);
    debugger->work->sought = sought;
    begin(debugger, move);
}

bool debugger_can_follow(const struct debugger *debugger, const struct why *why)
{
    return origin_is_earlier(debugger->plan, debugger->timeline, debugger->launch, why);
}

void debugger_follow(struct debugger *debugger, const struct why *why)
{
    const struct plan_buffer *buffer = origin_buffer(debugger->plan, debugger->timeline, why);
    debugger_go_to_input(debugger, debugger->launch, (size_t)(buffer - debugger->plan->buffers),
                         (size_t)why->value.cell.offset / buffer->type.size);
}

const char *debugger_origin_text(struct pool *pool, const struct debugger *debugger,
                                 const struct why *why)
{
    return origin_text(pool, debugger->plan, debugger->timeline, debugger->launch, why);
}
