/* Which buffer of the last run shows, and which beside it. */
#include "ui/buffer/table.h"

static const uint32_t *owners_of(const struct app *app, size_t buffer)
{
    return session_stepper(app->session)
               ? group_stepper_writers(session_stepper(app->session), buffer)
               : NULL;
}

/* Of equals the first table shows, and the last picture, which is what the others lead up to. */
static size_t interest(const struct app *app, const struct outcome *outcome, size_t index)
{
    const struct plan_buffer *buffer = &outcome->plan.buffers[index];
    const struct summary *summary = &outcome->result.summaries[index];
    const bool traits[] = {str_equal(buffer->name, app->buffer.name),
                           owners_of(app, index),
                           summary->mismatches > 0,
                           summary->changed > 0 && !owners_of(app, index),
                           !buffer->read_only,
                           buffer->view != VIEW_TABLE,
                           true};
    size_t score = 0;
    for (size_t i = 0; plan_buffer_has_contents(buffer) && i < COUNT_OF(traits); i++)
        score = 2 * score + traits[i];
    return score;
}

bool table_has_image(const struct table *table)
{
    return !table->contents.buffer->type.is_struct &&
           (table->lanes == 1 || table->lanes == 3 || table->lanes == 4);
}

static struct table table_of(const struct app *app, size_t index, enum moment moment,
                             enum cell_format format)
{
    const struct outcome *outcome = session_buffers(app->session);
    const struct plan_buffer *buffer = &outcome->plan.buffers[index];
    struct table table = {
        .outcome = outcome,
        .serial = outcome->serial,
        .index = index,
        .contents = outcome_view(outcome, index),
        .summary = &outcome->result.summaries[index],
        .lanes = buffer->type.component_count,
        .cells = buffer->count * buffer->type.component_count,
        .format = format                                  ? format
                  : outcome_reads_as_text(outcome, index) ? CELLS_TEXT
                                                          : CELLS_DECIMAL,
        .moment = moment,
    };
    const void *const moments[] = {table.contents.after, table.contents.before,
                                   table.contents.expected};
    table.values = moments[moment];
    return table;
}

static void set_kind(struct table *table, enum view_kind kind)
{
    table->kind = kind == VIEW_IMAGE && !table_has_image(table) ? VIEW_HEATMAP : kind;
}

bool open_table(const struct app *app, struct table *table)
{
    const struct buffer_view *view = &app->buffer;
    const struct outcome *outcome = app->session ? session_buffers(app->session) : NULL;
    *table = (struct table){.outcome = outcome};
    size_t best = 0;
    for (size_t i = 0; outcome && i < outcome->plan.buffer_count; i++) {
        size_t score = interest(app, outcome, i);
        if (score > best || (score == best && outcome->plan.buffers[i].view != VIEW_TABLE)) {
            best = score;
            table->index = i;
        }
    }
    if (!outcome || !best)
        return false;
    *table = table_of(app, table->index, view->moment, view->format);
    set_kind(table, view->has_kind ? view->kind : table->contents.buffer->view);
    const struct group_stepper *stepper = session_stepper(app->session);
    if (stepper && view->moment == MOMENT_AFTER) {
        table->owners = owners_of(app, table->index);
        table->owners_shown =
            stepper->shown.scope == GROUPS_EACH ? UINT32_MAX : (uint32_t)stepper->shown.group + 1;
    }
    return true;
}

bool buffer_shows_picture(const struct app *app)
{
    struct table table;
    return open_table(app, &table) && table.kind != VIEW_TABLE;
}

bool open_partner(const struct app *app, const struct table *table, struct table *partner)
{
    const struct buffer_view *view = &app->buffer;
    const struct plan *plan = &table->outcome->plan;
    const struct plan_buffer *own = table->contents.buffer;
    const struct plan_buffer *buffer = view->partner ? plan_buffer(plan, view->partner) : NULL;
    if (!buffer || !plan_buffer_has_contents(buffer) ||
        (view->partner_moment == MOMENT_EXPECTED && !plan_buffer_has_expect(buffer)))
        return false;
    *partner =
        table_of(app, (size_t)(buffer - plan->buffers), view->partner_moment,
                 type_same_layout(&buffer->type, &own->type) ? view->format : CELLS_AUTOMATIC);
    set_kind(partner, table->kind);
    return true;
}

/* What is expected comes first if the result differs from it, and otherwise after the inputs. */
void choose_next_partner(struct app *app, const struct table *table)
{
    struct choice {
        const char *name;
        enum moment moment;
    };
    struct buffer_view *view = &app->buffer;
    const struct plan *plan = &table->outcome->plan;
    const struct plan_buffer *own = table->contents.buffer;
    struct pool scratch = {0};
    struct choice *choices = pool_alloc(&scratch, plan->buffer_count + 2, sizeof *choices);
    size_t first_input = table->summary->mismatches > 0;
    size_t count = first_input;
    for (size_t i = 0; i < plan->buffer_count; i++) {
        if (i != table->index && plan_buffer_has_contents(&plan->buffers[i]) &&
            !table->outcome->result.summaries[i].changed)
            choices[count++] = (struct choice){plan->buffers[i].name, MOMENT_BEFORE};
    }
    if (table->summary->changed && (own->read_line || count == first_input))
        choices[count++] = (struct choice){own->name, MOMENT_BEFORE};
    if (plan_buffer_has_expect(own))
        choices[first_input ? 0 : count++] = (struct choice){own->name, MOMENT_EXPECTED};
    size_t next = 0;
    for (size_t i = 0; i < count; i++) {
        if (str_equal(choices[i].name, view->partner) && choices[i].moment == view->partner_moment)
            next = i + 1;
    }
    if (!count)
        app_say(app, STYLE_NOTE, "There is no input and no expect to show beside %s.", own->name);
    text_replace(&view->name, own->name); /* or the next result might show another */
    text_replace(&view->partner, choices[next].name);
    view->partner_moment = choices[next].moment;
    view->moment = MOMENT_AFTER;
    pool_free(&scratch);
}

bool tables_match(const struct table *a, const struct table *b)
{
    const struct plan_buffer *first = a->contents.buffer;
    const struct plan_buffer *second = b->contents.buffer;
    return first->count == second->count && first->shape.extent[0] == second->shape.extent[0] &&
           first->shape.extent[1] == second->shape.extent[1];
}

struct series table_series(const struct table *table, size_t component)
{
    bool is_result = table->moment == MOMENT_AFTER;
    return (struct series){table->contents,
                           table->values,
                           MIN(component, table->lanes - 1),
                           table->owners,
                           table->owners_shown,
                           is_result && (table->summary->changed || table->owners),
                           is_result && table->summary->mismatches};
}

struct pixel table_owner_pixel(const struct table *table, uint32_t owner)
{
    if (owner == OWNER_SEVERAL)
        return (struct pixel){PIXEL_PLAIN, shade_of_rgb(0xffffff), '*'};
    return pixel_of_group(owner - 1, table->owners_shown == UINT32_MAX ? GROUP_EQUAL
                                     : owner == table->owners_shown    ? GROUP_CURRENT
                                                                       : GROUP_OTHER);
}
