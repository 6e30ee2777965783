#include "core/diagnose/undefined_findings.h"

#include "core/diagnose/constant_findings.h"
#include "core/plan/groups.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_FINDINGS = 20 };

struct telling {
    const struct recording *recording;
    const struct recorded_fault *fault;
    const struct site *site;
    struct place place;
    const char *who; /* "work-item 3" */
    struct findings *findings;
};

static struct label operand_text(const struct telling *telling, size_t index)
{
    struct number value = telling->fault->operands[index];
    struct label text = scalar_text(telling->site->operand, value);
    return index && text.text[0] == '-' ? label_format("(%s)", text.text) : text;
}

static void tell_overflow(const struct telling *telling)
{
    const struct site *site = telling->site;
    findings_add(telling->findings, "undefined-overflow", SEVERITY_ERROR, telling->place,
                 "%s computes %s %s %s, which overflows: %s holds %s", telling->who,
                 operand_text(telling, 0).text, site->name, operand_text(telling, 1).text,
                 scalars[site->scalar].name, scalar_range_text(site->scalar).text);
    findings_fix(telling->findings, "%s. If it is meant to wrap around, as in a hash, use %s",
                 site->scalar == SCALAR_LONG
                     ? "keep the values smaller, or compute with a real type"
                     : "cast an operand first, as in (long)a * b; the type of the target does not "
                       "count",
                 site->scalar == SCALAR_LONG ? "ulong" : "uint");
}

static void tell_division(const struct telling *telling)
{
    findings_add(telling->findings, "undefined-division-by-zero", SEVERITY_ERROR, telling->place,
                 "%s computes %s %s 0 with integers, and each device gives another result",
                 telling->who, operand_text(telling, 0).text, telling->site->name);
    findings_fix(telling->findings, "test the divisor with an `if` before the division");
}

static void tell_conversion(const struct telling *telling)
{
    const struct site *site = telling->site;
    const char *target = scalars[site->scalar].name;
    double value = number_to_real(telling->fault->operands[0]);
    findings_add(telling->findings, "undefined-conversion", SEVERITY_ERROR, telling->place,
                 "%s converts the %s %s to %s, but %s holds only %s", telling->who,
                 scalars[site->operand].name, operand_text(telling, 0).text, target, target,
                 scalar_range_text(site->scalar).text);
    findings_fix(telling->findings, "%sconvert_%s%s_sat(x) gives %s",
                 isfinite(value) ? "" : "look for a division by zero before it. ", target,
                 site->lanes > 1 ? label_format("%u", site->lanes).text : "",
                 isnan(value) ? "0 for a NaN" : "the nearest value that fits");
}

static void tell_sampler(const struct telling *telling)
{
    static const struct {
        const char *pairing, *fix;
    } misuses[MISUSE_COUNT] = {
        [MISUSE_LINEAR_INTEGER_PIXELS] = {"with CLK_FILTER_LINEAR",
                                          "use CLK_FILTER_NEAREST; only read_imagef can filter"},
        [MISUSE_LINEAR_INTEGER_COORDINATES] = {"with CLK_FILTER_LINEAR and integer coordinates",
                                               "use CLK_FILTER_NEAREST, or float coordinates"},
        [MISUSE_NORMALIZED_INTEGER_COORDINATES] =
            {"with CLK_NORMALIZED_COORDS_TRUE and integer coordinates",
             "use CLK_NORMALIZED_COORDS_FALSE, or float coordinates from 0 to 1"},
        [MISUSE_REPEAT_NOT_NORMALIZED] =
            {"with a repeating address mode and CLK_NORMALIZED_COORDS_FALSE",
             "use CLK_ADDRESS_CLAMP_TO_EDGE, or normalized float coordinates"},
        [MISUSE_CHANNEL_TYPE] = {"on an image whose channels have another type",
                                 "use one of the endings f, i and ui for each image"}};
    size_t misuse = telling->fault->operands[1].bits % MISUSE_COUNT;
    findings_add(telling->findings, "undefined-sampler", SEVERITY_ERROR, telling->place,
                 "%s calls %s %s, and OpenCL does not define that result", telling->who,
                 telling->site->name, misuses[misuse].pairing);
    findings_suggest(telling->findings, misuses[misuse].fix);
}

static void tell_outside_image(const struct telling *telling)
{
    bool is_write = str_starts(telling->site->name, "write");
    findings_add(telling->findings, "undefined-outside-image", SEVERITY_ERROR, telling->place,
                 "%s calls %s with %c = %g, which is outside the image%s", telling->who,
                 telling->site->name, "xyz"[telling->fault->operands[1].bits % 3],
                 number_to_real(telling->fault->operands[0]),
                 is_write ? "" : ", and with no address mode");
    findings_suggest(telling->findings,
                     is_write ? "compare the coordinates with get_image_dim(image) first"
                              : "use a sampler with CLK_ADDRESS_CLAMP_TO_EDGE");
}

static void tell_lost_values(const struct telling *telling)
{
    const struct recorded_fault *fault = telling->fault;
    const struct region *region = &telling->recording->regions[fault->region];
    size_t cell = MAX(region_cell_type(telling->recording, region)->size, 1);
    uint64_t count = fault->operands[0].bits;
    findings_add(
        telling->findings, "mismatch-never-read", SEVERITY_WARNING, telling->place,
        "%s writes %s[%zu], which is never read after that%s, so the result may leave values out",
        telling->who, region->name, (size_t)fault->offset / cell,
        count > 1
            ? label_format(" (like %" PRIu64 " more cell%s)", count - 1, plural(count - 1)).text
            : "");
    findings_fix(telling->findings,
                 "the work-group size %s is no power of two, so halving it drops a remainder. Use "
                 "a power of two, or round each half up and guard the index",
                 number_text(fault->operands[1], false).text);
}

static bool is_told(const struct recording *recording, const struct recorded_fault *fault)
{
    for (const struct recorded_fault *earlier = recording->faults; earlier < fault; earlier++) {
        if (earlier->kind == fault->kind &&
            recording->sites[earlier->site].text_line == recording->sites[fault->site].text_line)
            return true;
    }
    return false;
}

void diagnose_undefined(const struct finished_run *run, struct findings *findings)
{
    static void (*const tell[FAULT_KIND_COUNT])(const struct telling *) = {
        [FAULT_OVERFLOW] = tell_overflow,           [FAULT_DIVISION_BY_ZERO] = tell_division,
        [FAULT_CONVERSION] = tell_conversion,       [FAULT_SAMPLER] = tell_sampler,
        [FAULT_OUTSIDE_IMAGE] = tell_outside_image, [FAULT_NEVER_READ] = tell_lost_values};
    const struct recording *recording = run->recording;
    for (size_t i = 0, told = 0; i < recording->fault_count && told < MOST_FINDINGS; i++) {
        const struct recorded_fault *fault = &recording->faults[i];
        const struct site *site = &recording->sites[fault->site];
        if (!tell[fault->kind] || is_told(recording, fault))
            continue;
        const struct plan_step *step = &run->plan->steps[fault->step];
        struct label who = label_format(
            "work-item %s%s", groups_item_text(step->range.global.rank, fault->item).text,
            step->loop ? label_format(" of launch %zu", fault->launch + 1).text : "");
        tell[fault->kind](&(struct telling){
            recording, fault, site, source_place(run->source, site->text_line, site->column),
            who.text, findings});
        findings_last(findings)->moment = (struct finding_moment){
            true, fault->step, fault->launch, {fault->item[0], fault->item[1], fault->item[2]}};
        findings_last(findings)->is_simulated = true;
        told++;
    }
    diagnose_constants(run, findings);
}
