#include "core/protocol/messages.h"

#include "core/experiment/key_table.h"

const char *phase_name(enum phase phase)
{
    static const char *const names[PHASE_COUNT] = {"loading the driver",
                                                   "making a context",
                                                   "building",
                                                   "filling buffers",
                                                   "writing buffers",
                                                   "running",
                                                   "running",
                                                   "reading buffers",
                                                   "comparing",
                                                   "timing"};
    return names[phase];
}

bool phase_runs_kernel(enum phase phase)
{
    return phase == PHASE_GUARD || phase == PHASE_KERNEL || phase == PHASE_TIME;
}

void wire_progress(struct wire *wire, struct progress *progress)
{
    WIRE_ENUM(wire, progress->phase, PHASE_COUNT);
    WIRE(wire, progress->step);
    WIRE(wire, progress->fraction);
    wire_bool(wire, &progress->is_compiling);
}

static void wire_index(struct wire *wire, size_t *index, size_t limit)
{
    WIRE(wire, *index);
    wire->failed |= *index >= limit;
}

static void wire_properties(struct wire *wire, struct properties *properties)
{
    WIRE_EACH (wire, struct property, property, properties->items, properties->count) {
        wire_index(wire, &property->row, property_table_size);
        WIRE(wire, property->status);
        wire_blob(wire, &property->bytes, &property->size);
    }
}

void wire_listing(struct wire *wire, struct listing *listing)
{
    wire->pool = &listing->pool;
    wire_text_or_null(wire, &listing->failure);
    WIRE(wire, listing->library_loads);
    wire_text(wire, &listing->loader);
    wire_text(wire, &listing->loader_name);
    WIRE(wire, listing->status);
    WIRE_EACH (wire, struct platform, platform, listing->platforms, listing->platform_count) {
        wire_properties(wire, &platform->properties);
        WIRE(wire, platform->status);
        WIRE_EACH (wire, struct device, device, platform->devices, platform->device_count)
            wire_properties(wire, &device->properties);
    }
}

void wire_device_details(struct wire *wire, struct device *device)
{
    wire_properties(wire, &device->properties);
    WIRE_EACH (wire, struct image_format, format, device->formats, device->format_count)
        WIRE(wire, *format);
}

void wire_build_request(struct wire *wire, struct build_request *request)
{
    WIRE(wire, request->device);
    wire_text(wire, &request->text);
    wire_text(wire, &request->options);
    wire_text(wire, &request->folder);
    wire_bool(wire, &request->skips_macros);
    wire_text_or_null(wire, &request->binary_options);
    wire_bool(wire, &request->only_compiles);
}

static void wire_type(struct wire *wire, struct type *type)
{
    wire_text(wire, &type->name);
    WIRE(wire, type->size);
    wire_bool(wire, &type->is_struct);
    wire_bool(wire, &type->hides_bytes);
    WIRE_EACH (wire, struct component, component, type->components, type->component_count) {
        wire_text(wire, &component->name);
        WIRE_ENUM(wire, component->scalar, SCALAR_COUNT);
        WIRE(wire, component->offset);
        wire->failed |= size_add(component->offset, scalars[component->scalar].size) > type->size;
    }
}

static void wire_kernel(struct wire *wire, struct kernel *kernel)
{
    wire_text(wire, &kernel->name);
    WIRE(wire, kernel->group_limit);
    WIRE(wire, kernel->preferred_multiple);
    WIRE(wire, kernel->required_group);
    WIRE(wire, kernel->local_bytes);
    WIRE(wire, kernel->private_bytes);
    wire_bool(wire, &kernel->private_is_constant);
    WIRE_EACH (wire, struct argument, argument, kernel->arguments, kernel->argument_count) {
        wire_text(wire, &argument->name);
        wire_text(wire, &argument->declared);
        WIRE_ENUM(wire, argument->kind, ARGUMENT_KIND_COUNT);
        wire_bool(wire, &argument->read_only);
        wire_bool(wire, &argument->write_only);
        wire_type(wire, &argument->type);
    }
}

static void wire_calls(struct wire *wire, struct calls *calls)
{
    struct calls passed = *calls;
    WIRE_EACH (wire, struct call, call, passed.items, passed.count) {
        wire_text(wire, &call->function);
        wire_text(wire, &call->arguments);
        wire_text_or_null(wire, &call->makes);
        WIRE_ENUM(wire, call->purpose, PURPOSE_COUNT);
        WIRE(wire, call->status);
        WIRE(wire, call->ns);
        WIRE(wire, call->repeats);
        if (wire->reading && !wire->failed)
            calls_add(calls, *call);
    }
}

void wire_program(struct wire *wire, struct program *program)
{
    wire->pool = &program->pool;
    WIRE(wire, program->status);
    wire_text(wire, &program->failed_call);
    wire_text(wire, &program->log);
    wire_text(wire, &program->macros);
    wire_blob(wire, &program->binary, &program->binary_size);
    wire_bool(wire, &program->allows_uneven_groups);
    WIRE(wire, program->build_ns);
    wire_calls(wire, &program->calls);
    WIRE_EACH (wire, struct kernel, kernel, program->kernels, program->kernel_count)
        wire_kernel(wire, kernel);
}

static void wire_formulas(struct wire *wire, struct formula **formulas, size_t count)
{
    WIRE_EACH (wire, struct formula, formula, *formulas, count) {
        wire_text_or_null(wire, &formula->text);
        wire_text(wire, &formula->key);
        WIRE(wire, formula->lane);
    }
}

/* The members of a buffer or step that the table of keys names. */
static void wire_keys(struct wire *wire, enum section_kind section, void *owner)
{
    FOR_EACH_KEY (key, section) {
        void *member = (char *)owner + key->member;
        if (key->member && key->kind == HOLDS_CHOICE)
            WIRE_ENUM(wire, *(unsigned *)member, key->choice_count);
        else if (key->member && key->kind == HOLDS_AMOUNT)
            WIRE(wire, *(double *)member);
        else if (key->member)
            wire_text_or_null(wire, member);
    }
}

static void wire_buffer(struct wire *wire, struct plan_buffer *buffer)
{
    wire_text(wire, &buffer->name);
    WIRE_ENUM(wire, buffer->kind, ARGUMENT_KIND_COUNT);
    wire_type(wire, &buffer->type);
    WIRE(wire, buffer->shape);
    WIRE(wire, buffer->count);
    wire_bool(wire, &buffer->read_only);
    wire_bool(wire, &buffer->is_swapped);
    WIRE(wire, buffer->pixel);
    WIRE_ENUM(wire, buffer->contents, CONTENTS_COUNT);
    wire_text(wire, &buffer->data);
    WIRE(wire, buffer->data_count);
    wire_formulas(wire, &buffer->fills, buffer->type.component_count);
    wire_formulas(wire, &buffer->expects, buffer->type.component_count);
    wire_keys(wire, SECTION_BUFFER, buffer);
    if (buffer->reference) {
        wire_type(wire, &buffer->reference_type);
        WIRE(wire, buffer->reference_shape);
    }
}

void wire_strings(struct wire *wire, struct strings *strings)
{
    WIRE_EACH (wire, const char *, text, strings->items, strings->count)
        wire_text(wire, text);
}

static void wire_schedule(struct wire *wire, struct plan *plan)
{
    WIRE_EACH (wire, struct plan_loop, loop, plan->loops, plan->loop_count) {
        const char **texts[] = {&loop->name, &loop->variable, &loop->from,
                                &loop->next, &loop->times,    &loop->condition};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            wire_text_or_null(wire, texts[i]);
        WIRE_EACH (wire, struct swap, swap, loop->swaps, loop->swap_count)
            WIRE(wire, *swap);
        WIRE(wire, loop->outer);
        WIRE(wire, loop->depth);
        WIRE(wire, loop->start);
        WIRE(wire, loop->end);
    }
    WIRE_EACH (wire, struct schedule_item, item, plan->schedule, plan->schedule_count) {
        WIRE_ENUM(wire, item->kind, ITEM_KIND_COUNT);
        WIRE(wire, item->index);
    }
    WIRE(wire, plan->start);
    WIRE_ENUM(wire, plan->stop.kind, STOP_KIND_COUNT);
    WIRE(wire, plan->stop.step);
    WIRE(wire, plan->stop.number);
}

static void wire_step(struct wire *wire, struct plan_step *step)
{
    wire_text(wire, &step->section);
    wire_text(wire, &step->kernel);
    WIRE(wire, step->range);
    WIRE(wire, step->group);
    WIRE(wire, step->loop);
    wire_strings(wire, &step->formulas.global);
    wire_strings(wire, &step->formulas.local);
    wire_strings(wire, &step->formulas.offset);
    wire_text_or_null(wire, &step->formulas.bytes);
    wire_text_or_null(wire, &step->formulas.flops);
    wire_keys(wire, SECTION_STEP, step);
    WIRE_EACH (wire, struct binding, binding, step->bindings, step->binding_count) {
        wire_text(wire, &binding->argument);
        WIRE_ENUM(wire, binding->kind, ARGUMENT_KIND_COUNT);
        WIRE(wire, binding->buffer);
        WIRE(wire, binding->region);
        wire_bool(wire, &binding->is_never_read);
        wire_blob(wire, &binding->bytes, &binding->size);
        wire_strings(wire, &binding->formulas);
        if (binding->formulas.count)
            wire_type(wire, &binding->type);
    }
}

void wire_run_request(struct wire *wire, struct run_settings *settings, struct plan *plan)
{
    wire->pool = &plan->pool;
    WIRE(wire, settings->passes);
    WIRE(wire, settings->time_budget);
    WIRE(wire, settings->least_passes);
    WIRE_ENUM(wire, settings->guarding, GUARDING_COUNT);
    WIRE(wire, settings->transfer_repeats);
    wire_bool(wire, &settings->has_scratch);
    WIRE(wire, settings->setup_steps);
    wire_bool(wire, &settings->by_host_clock);
    wire_bool(wire, &settings->times_until_start);
    wire_bool(wire, &settings->wants_preview);
    wire_bool(wire, &settings->expects_edits);
    WIRE(wire, settings->loop_timeout);
    WIRE(wire, settings->compare_budget);
    WIRE(wire, settings->most_items);
    wire_bool(wire, &settings->is_fed);
    WIRE(wire, settings->recorder);
    WIRE(wire, plan->recording_size);
    WIRE(wire, plan->seed);
    WIRE_EACH (wire, struct expr_constant, constant, plan->constants, plan->constant_count) {
        wire_text(wire, &constant->name);
        WIRE_ENUM(wire, constant->value.kind, NUMBER_KIND_COUNT);
        WIRE(wire, constant->value.bits);
    }
    WIRE_EACH (wire, struct plan_buffer, buffer, plan->buffers, plan->buffer_count)
        wire_buffer(wire, buffer);
    WIRE_EACH (wire, struct plan_step, step, plan->steps, plan->step_count)
        wire_step(wire, step);
    wire_schedule(wire, plan);
    WIRE(wire, plan->groups.first);
    WIRE(wire, plan->groups.count);
    wire_bool(wire, &plan->groups.finds_writers);
    if (wire->reading && !wire->failed)
        plan_lay_out(plan);
}

void wire_findings(struct wire *wire, struct findings *findings)
{
    struct findings passed = *findings;
    WIRE_EACH (wire, struct finding, finding, passed.items, passed.count) {
        wire_text(wire, &finding->id);
        WIRE_ENUM(wire, finding->severity, SEVERITY_COUNT);
        wire_text_or_null(wire, &finding->place.file);
        WIRE(wire, finding->place.line);
        wire_text_or_null(wire, &finding->place.field);
        wire_text_or_null(wire, &finding->place.buffer);
        wire_text(wire, &finding->message);
        wire_text_or_null(wire, &finding->fix);
        wire_text_or_null(wire, &finding->call);
        wire->failed = wire->failed || finding_kind_of(finding->id) == FINDING_KIND_COUNT;
        if (wire->reading && !wire->failed)
            findings_copy_one(findings, finding);
    }
}

static void wire_summary(struct wire *wire, struct summary *summary,
                         const struct plan_buffer *buffer)
{
    size_t elements = buffer->count;
    size_t *const counts[][2] = {{&summary->changed, &summary->first_changed},
                                 {&summary->mismatches, &summary->first_mismatch},
                                 {&summary->new_not_finite, &summary->first_not_finite}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        wire_index(wire, counts[i][0], elements + 1);
        wire_index(wire, counts[i][1], MAX(elements, 1));
    }
    wire_index(wire, &summary->sampled, elements + 1);
    wire_index(wire, &summary->worst, MAX(elements, 1));
    wire_index(wire, &summary->worst_component, MAX(buffer->type.component_count, 1));
    WIRE(wire, summary->largest);
    WIRE_ENUM(wire, summary->pattern, DIFFERENCES_PATTERN_COUNT);
    WIRE_ENUM(wire, summary->min.kind, NUMBER_KIND_COUNT);
    WIRE(wire, summary->min.bits);
    WIRE_ENUM(wire, summary->max.kind, NUMBER_KIND_COUNT);
    WIRE(wire, summary->max.bits);
    WIRE(wire, summary->mean);
}

static void wire_timing(struct wire *wire, struct timing *timing)
{
    WIRE(wire, timing->first);
    WIRE_EACH (wire, uint64_t, ns, timing->warm, timing->warm_count)
        WIRE(wire, *ns);
}

/* A result without these arrays, such as a preview, arrives with zeros in them. */
static void wire_counts(struct wire *wire, struct result *result, const struct plan *plan)
{
    if (wire->reading) {
        result->work = pool_alloc(wire->pool, plan->step_count, sizeof *result->work);
        result->rounds = pool_alloc(wire->pool, plan->loop_count, sizeof *result->rounds);
        result->holders = pool_alloc(wire->pool, plan->buffer_count, sizeof *result->holders);
    }
    for (size_t i = 0; i < plan->buffer_count; i++)
        wire_index(wire, result->holders ? &result->holders[i] : &(size_t){0}, plan->buffer_count);
    for (size_t i = 0; i < plan->step_count; i++)
        wire_raw(wire, result->work ? &result->work[i] : &(struct work){0}, sizeof(struct work));
    for (size_t i = 0; i < plan->loop_count; i++)
        wire_raw(wire, result->rounds ? &result->rounds[i] : &(uint64_t){0}, sizeof(uint64_t));
    WIRE(wire, result->position);
    wire_bool(wire, &result->is_cut_short);
}

static void wire_times(struct wire *wire, struct result *result, const struct plan *plan)
{
    wire_bool(wire, &result->host_clock);
    WIRE_EACH (wire, struct timing, timing, result->timings, result->timing_count)
        wire_timing(wire, timing);
    wire_timing(wire, &result->total);
    wire->failed |= result->timing_count && result->timing_count != plan->step_count;
    WIRE_EACH (wire, struct command, command, result->commands, result->command_count) {
        WIRE_ENUM(wire, command->kind, COMMAND_KIND_COUNT);
        wire_index(wire, &command->index,
                   command->kind == COMMAND_KERNEL ? plan->step_count : plan->buffer_count);
        wire_text(wire, &command->call);
        WIRE(wire, command->queued);
        WIRE(wire, command->submit);
        WIRE(wire, command->start);
        WIRE(wire, command->end);
        WIRE(wire, command->copy_start);
        WIRE(wire, command->copy_end);
        wire_bool(wire, &command->by_host);
    }
}

void wire_result(struct wire *wire, struct result *result, const struct plan *plan)
{
    wire->pool = &result->pool;
    wire_bool(wire, &result->has_buffers);
    wire_bool(wire, &result->driver_failed);
    WIRE_ARRAY(wire, result->summaries, result->summary_count);
    wire->failed |= result->summary_count != plan->buffer_count;
    for (size_t i = 0; i < result->summary_count && !wire->failed; i++)
        wire_summary(wire, &result->summaries[i], &plan->buffers[i]);
    wire_times(wire, result, plan);
    wire_counts(wire, result, plan);
    WIRE_EACH (wire, struct out_of_bounds, access, result->out_of_bounds,
               result->out_of_bounds_count) {
        wire_index(wire, &access->step, plan->step_count);
        wire_index(wire, &access->buffer, plan->buffer_count);
        WIRE(wire, access->nearest);
        WIRE(wire, access->farthest);
        wire_bool(wire, &access->is_read);
        wire_bool(wire, &access->is_written);
        WIRE(wire, access->position);
    }
    WIRE_EACH (wire, uint64_t, address, result->addresses, result->address_count)
        WIRE(wire, *address);
    wire->failed |= result->address_count > plan->buffer_count;
    WIRE(wire, result->writers);
    wire_calls(wire, &result->calls);
    wire_findings(wire, &result->findings);
}
