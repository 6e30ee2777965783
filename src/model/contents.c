#include "model/contents.h"

#include <math.h>
#include <string.h>

struct contents_view contents_view(const struct plan_buffer *buffer, const char *memory)
{
    return (struct contents_view){buffer, memory + buffer->before_at, memory + buffer->after_at,
                                  memory + buffer->expected_at};
}

/* Copies one component of element `from` into the later elements. */
static void repeat_component(const struct type *type, size_t component, char *into, size_t from,
                             size_t to)
{
    static const char zeros[sizeof(double)];
    size_t size = scalars[type->components[component].scalar].size;
    char *first = into + from * type->size + type->components[component].offset;
    if (memcmp(first, zeros, size) == 0)
        return;
    if (size < type->size) {
        for (size_t i = 1; i < to - from; i++)
            memcpy(first + i * type->size, first, size);
        return;
    }
    for (size_t done = size, all = (to - from) * size; done < all; done *= 2)
        memcpy(first + done, first, MIN(done, all - done));
}

bool contents_compute(const struct plan *plan, const char *memory, const struct plan_buffer *buffer,
                      const struct formula *formulas, void *into, size_t from, size_t to,
                      struct findings *findings)
{
    struct pool scratch = {0};
    struct expr_scope scope = plan_scope(&scratch, plan, memory);
    scope.per_element = true;
    bool done = true;
    for (size_t c = 0; done && c < buffer->type.component_count; c++) {
        if (!formulas[c].text)
            continue;
        const char *field = pool_format(&scratch, "%s.%s", buffer->name, formulas[c].key);
        struct expr_element element = {from, buffer->shape.extent[0], buffer->shape.extent[1]};
        struct expr_error error;
        scope.lane = formulas[c].lane;
        scope.seed = str_hash(c, buffer->name, strlen(buffer->name));
        const struct expr *expr = expr_compile(&scratch, formulas[c].text, &scope, &error);
        size_t end = expr && expr_is_uniform(expr) ? from + 1 : to;
        for (struct number value;
             expr && element.index < end && expr_evaluate(expr, element, &value, &error);
             element.index++)
            type_store(&buffer->type, into, element.index, c, value);
        if (element.index < end)
            done = findings_refuse(findings, (struct place){.field = field}, "%s: at i = %zu, %s",
                                   field, element.index, error.message);
        else if (end < to)
            repeat_component(&buffer->type, c, into, from, to);
    }
    pool_free(&scratch);
    return done;
}

bool contents_changed(const struct contents_view *view, size_t index, size_t component)
{
    const struct type *type = &view->buffer->type;
    size_t at = index * type->size + type->components[component].offset;
    return memcmp((const char *)view->before + at, (const char *)view->after + at,
                  scalars[type->components[component].scalar].size) != 0;
}

bool contents_mismatch(const struct contents_view *view, size_t index, size_t component)
{
    const struct plan_buffer *buffer = view->buffer;
    const struct type *type = &buffer->type;
    double tolerance = buffer->tolerance >= 0
                           ? buffer->tolerance
                           : scalars[type->components[component].scalar].tolerance;
    return buffer->expects[component].text &&
           !scalar_close(type_load(type, view->after, index, component),
                         type_load(type, view->expected, index, component), tolerance);
}

static bool became_not_finite(const struct contents_view *view, size_t index, size_t component)
{
    const struct type *type = &view->buffer->type;
    return !isfinite(number_to_real(type_load(type, view->after, index, component))) &&
           isfinite(number_to_real(type_load(type, view->before, index, component)));
}

typedef bool component_test(const struct contents_view *view, size_t index, size_t component);

static bool any_component(const struct contents_view *view, size_t index, component_test *test)
{
    for (size_t c = 0; c < view->buffer->type.component_count; c++) {
        if (test(view, index, c))
            return true;
    }
    return false;
}

bool contents_element_changed(const struct contents_view *view, size_t index)
{
    return any_component(view, index, contents_changed);
}

bool contents_element_mismatch(const struct contents_view *view, size_t index)
{
    return any_component(view, index, contents_mismatch);
}

/* Counts the elements that pass `test`, which none can where they equal `reference` bit for bit. */
static size_t count_elements(const struct contents_view *view, const char *reference,
                             component_test *test, size_t *first)
{
    enum { RUN = 256 };
    const struct plan_buffer *buffer = view->buffer;
    size_t count = 0;
    for (size_t start = 0; reference != view->after && start < buffer->count; start += RUN) {
        size_t end = MIN(start + RUN, buffer->count);
        size_t at = start * buffer->type.size;
        if (memcmp(reference + at, (const char *)view->after + at,
                   (end - start) * buffer->type.size) == 0)
            continue;
        for (size_t i = start; i < end; i++) {
            if (any_component(view, i, test) && count++ == 0)
                *first = i;
        }
    }
    return count;
}

/* Returns whether every value is finite. */
static bool measure_range(const struct contents_view *view, struct summary *summary)
{
    const struct plan_buffer *buffer = view->buffer;
    long double total = 0;
    size_t counted = 0;
    summary->min = summary->max = number_real(NAN);
    for (size_t i = 0; i < buffer->count; i++) {
        for (size_t c = 0; c < buffer->type.component_count; c++) {
            struct number value = type_load(&buffer->type, view->after, i, c);
            if (isnan(number_to_real(value)))
                continue;
            if (!counted || number_compare(value, summary->min) < 0)
                summary->min = value;
            if (!counted || number_compare(value, summary->max) > 0)
                summary->max = value;
            total += number_to_real(value);
            counted++;
        }
    }
    summary->mean = counted ? (double)(total / (long double)counted) : NAN;
    return counted == buffer->count * buffer->type.component_count && isfinite(summary->mean);
}

struct summary contents_summarise(const struct contents_view *view)
{
    struct summary summary = {0};
    if (!measure_range(view, &summary))
        summary.new_not_finite =
            count_elements(view, view->before, became_not_finite, &summary.first_not_finite);
    summary.changed = count_elements(view, view->before, contents_changed, &summary.first_changed);
    if (plan_buffer_has_expect(view->buffer))
        summary.mismatches =
            count_elements(view, view->expected, contents_mismatch, &summary.first_mismatch);
    return summary;
}

const char *contents_element_name(struct pool *pool, const struct plan_buffer *buffer, size_t index)
{
    const size_t *extent = buffer->shape.extent;
    if (buffer->shape.rank < 2)
        return pool_format(pool, "%s[%zu]", buffer->name, index);
    size_t rows = index / extent[0];
    const char *slice =
        buffer->shape.rank > 2 ? pool_format(pool, "slice %zu, ", rows / extent[1]) : "";
    return pool_format(pool, "%s[%zu] (%srow %zu, col %zu)", buffer->name, index, slice,
                       rows % extent[1], index % extent[0]);
}
