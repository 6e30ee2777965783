/* Oclgrind's reports may be anything. */
#include "core/clc/sample.h"
#include "unit.h"

#include "core/diagnose/oclgrind.h"
#include "core/diagnose/oclgrind_log.h"

static void oclgrinds_reports_name_the_buffer_and_any_report_gives_whole_findings(void **state)
{
    static const char reports[] =
        "\nInvalid write of size 4 at global memory address 0x1000000000010\n"
        "\tKernel: turn\n\tEntity: Global(4,0,0) Local(0,0,0) Group(4,0,0)\n"
        "\tAt line 17 (column 12) of input.cl:\n\t  out[i] = 1;\n\t\n"
        "\nRead-write data race at local memory address 0x1000000000000\n"
        "\tFirst entity:  Global(1,2,0) Local(1,0,0)\n\tAt line 17 (column 9) of input.cl:\n\t\n"
        "\tSecond entity: Global(0,0,0) Local(0,0,0)\n\tAt line 15 (column 9) of input.cl:\n"
        "\nWork-group divergence detected (barrier)\n\tOnly 3 out of 4 work-items executed "
        "barrier\n"
        "\nUninitialized value written to global memory address 0x1000000000004\n"
        "\tAt line 17 (column 9) of input.cl:\n\t\n"
        "OCLGRIND FATAL ERROR (a.cpp:1)\nUnsupported\n";
    struct chance chance = {4};
    struct outline outline = outline_scan(sample_code, "");
    for (int round = 0; round < 4000; round++, pool_free(*state)) {
        struct plan_buffer buffer = {"out", ARGUMENT_GLOBAL, type_vector(*state, SCALAR_FLOAT, 1),
                                     .shape = shape_line(4), .count = 4};
        struct plan_step step = {"", "turn", {shape_line(8)}};
        struct plan plan = {.buffers = &buffer, .buffer_count = 1, .steps = &step, .step_count = 1};
        struct result result = {.addresses = &(uint64_t){UINT64_C(1) << 48}, .address_count = 1};
        struct findings findings = {0};
        oclgrind_diagnose(
            round ? chance_mutate_text(&chance, *state, reports) : reports,
            &(struct finished_run){
                .source = &sample_source, .outline = &outline, .plan = &plan, .result = &result},
            &result, &findings);
        for (size_t i = 0; i < findings.count; i++)
            assert_true(*findings.items[i].message);
        if (!round) {
            assert_int_equal(findings.count, 5);
            assert_contains(findings.items[0].message, "out[4]");
            assert_contains(findings.items[0].quote, "Invalid write of size 4");
            assert_int_equal(findings.items[0].place.line, 15);
        }
        findings_free(&findings);
        result_free(&result);
    }
    outline_free(&outline);
}

static void a_line_that_no_known_oclgrind_prints_is_a_finding_in_its_own_words(void **state)
{
    struct reports reports = oclgrind_log_parse(
        *state, "\nNew kind of mistake\n\tKernel: k\n\tAt line 3 (column 1) of input.cl:\n\t  "
                "store = 1; // data race at\n\nsomething else\n\nOclgrind: 2000 errors generated - "
                "suppressing further errors\n");
    assert_int_equal(reports.count, 3);
    assert_int_equal(reports.items[0].type, REPORT_OTHER_MISTAKE);
    assert_string_equal(reports.items[0].headline, "New kind of mistake");
    assert_int_equal(reports.items[0].accesses[0].line, 3);
    assert_false(reports.items[0].accesses[0].is_plain_store);
    assert_int_equal(reports.items[1].type, REPORT_UNKNOWN);
    assert_int_equal(reports.items[2].type, REPORT_LIMIT);
}

UNIT_TESTS(POOL_TEST(a_line_that_no_known_oclgrind_prints_is_a_finding_in_its_own_words),
           POOL_TEST(oclgrinds_reports_name_the_buffer_and_any_report_gives_whole_findings))
