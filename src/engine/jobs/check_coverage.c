#include "engine/jobs/check_coverage.h"

#include "base/str.h"
#include "base/units.h"
#include "engine/platform/recorder_file.h"

const char *checked_name(enum checked checked)
{
    return checked == CHECKED_ALL ? "all" : checked == CHECKED_PART ? "part" : "none";
}

static void report_gaps(unsigned gaps, size_t groups, struct findings *findings)
{
    struct label race_limit = units_bytes(CHECK_MOST_RACE_BYTES);
    if (gaps & GAPS_OF_TWO_GROUPS) {
        findings_add(findings, "driver-check-two-groups", SEVERITY_NOTE, NOWHERE,
                     "to save time, Oclgrind ran only the first and the last of %s work-groups",
                     units_count(groups).text);
        findings_fix(findings, "a smaller range is checked in full");
    }
    if (gaps & GAP_RACES_SAMPLED) {
        findings_add(findings, "driver-check-races-sampled", SEVERITY_NOTE, NOWHERE,
                     "to save memory, the search for races took only the first %d work-groups",
                     CHECK_SAMPLED_GROUPS);
        findings_fix(findings, "with buffers of up to %s it takes them all", race_limit.text);
    }
    if (gaps & GAP_RACES_SKIPPED) {
        findings_add(
            findings, "driver-check-races-skipped", SEVERITY_WARNING, NOWHERE,
            "the search for races was left out: it needs too much memory for buffers above %s",
            race_limit.text);
        findings_fix(findings, "check it with smaller buffers");
    }
    if (gaps & (GAP_UNSET_IN_IMAGES | GAP_UNSET_FAILED))
        findings_add(findings, "driver-check-uninitialized-skipped",
                     gaps & GAP_UNSET_FAILED ? SEVERITY_WARNING : SEVERITY_NOTE, NOWHERE,
                     "the search for uninitialized values was left out or cut short: Oclgrind "
                     "cannot follow them through %s",
                     gaps & GAP_UNSET_FAILED ? "this kernel" : "images");
    if (gaps & GAP_NO_RECORDER) {
        findings_add(findings, "driver-check-no-recorder", SEVERITY_NOTE, NOWHERE,
                     "overflows, divisions by zero, conversions and samplers were not checked: "
                     "that needs the recorder, which is missing or did not start");
        findings_suggest(findings, recorder_file_fix(&findings->pool));
    }
    if (gaps & GAP_BARRIERS)
        findings_add(
            findings, "driver-check-barriers-unclear", SEVERITY_WARNING, NOWHERE,
            "a barrier is under a condition in a loop, or in a function that is called under a "
            "condition. Oclgrind cannot tell whether all work-items reach it together");
    if ((gaps & GAP_DEVICE_FAILED) && !findings_first_error(findings))
        findings_add(
            findings, "driver-check-no-cause", SEVERITY_WARNING, NOWHERE,
            "the kernel crashed or hung on the device, and Oclgrind did not find the cause");
    if (gaps & GAP_OTHER_CODE)
        findings_add(findings, "driver-check-other-code", SEVERITY_WARNING, NOWHERE,
                     "Oclgrind ran other code than the device did: the source depends on "
                     "predefined macros, which differ between them");
}

enum checked check_coverage_report(unsigned gaps, size_t work_items, size_t groups,
                                   struct findings *findings)
{
    bool has_mistake = false, has_remark = false;
    for (size_t i = 0; i < findings->count; i++) {
        const struct finding *finding = &findings->items[i];
        has_remark |= finding->kind != FINDING_DRIVER;
        has_mistake |= finding->kind != FINDING_DRIVER && finding->severity == SEVERITY_ERROR;
    }
    if ((gaps & GAP_UNFINISHED) && !has_mistake)
        return CHECKED_NONE;
    if (!has_mistake && gaps)
        findings_add(findings, "driver-check-partial",
                     gaps >= GAP_UNSET_FAILED ? SEVERITY_WARNING : SEVERITY_NOTE, NOWHERE,
                     "Oclgrind checked only a part of this run. It found no error there, but the "
                     "rest may have one");
    else if (!has_mistake)
        findings_add(findings, has_remark ? "driver-check-nothing-else" : "driver-check-clean",
                     SEVERITY_NOTE, NOWHERE, "Oclgrind found %s in %s work-item%s",
                     has_remark ? "nothing else" : "no mistake", units_count(work_items).text,
                     plural(work_items));
    if (work_items == 1) {
        findings_add(findings, "driver-check-one-work-item", SEVERITY_NOTE, NOWHERE,
                     "only one work-item ran, and a race needs at least two");
        findings_fix(findings, "give the global size that it is meant to run with");
    }
    report_gaps(gaps, groups, findings);
    return gaps ? CHECKED_PART : CHECKED_ALL;
}
