"""A learner's bug gives a sentence that teaches, and a correct kernel gives none."""

import re

from harness import DATA, cpu_drivers_only
from kernels import KernelCase

MISTAKES = DATA / "mistakes"


class CommonMistakes(KernelCase):
    def test_an_overrun_names_the_buffer_its_size_and_the_guard(self):
        report = self.run_file(MISTAKES / "overrun.cl", "-g 1024 -s out.count=1000", code=1)
        finding = self.finding(report, "out-of-bounds")
        self.assert_says(finding, "'out' has 1000 elements", "written past its end", "if (i < n)")
        self.assertEqual((finding["buffer"], finding["index"], finding["line"]), ("out", 1000, 4))

    def test_a_global_size_that_is_no_multiple_gets_sizes_that_work(self):
        finding = self.finding(self.run_file(MISTAKES / "overrun.cl", "-g 1000 -l 64", code=1), "launch")
        self.assert_says(finding, "1000 is not a multiple of local size 64", "local 50", "global 1024")

    @cpu_drivers_only
    def test_a_read_of_the_left_neighbour_is_found_at_index_minus_one(self):
        report = self.run_file(MISTAKES / "left-neighbour.cl", "-g 64 -s in.count=64", code=1)
        finding = self.finding(report, "out-of-bounds")
        self.assert_says(finding, "read before its start")
        self.assertEqual((finding["buffer"], finding["index"]), ("in", -1))

    @cpu_drivers_only
    def test_an_endless_kernel_times_out_and_leaves_no_process(self):
        report = self.run_file(MISTAKES / "endless.cl", "-g 1 -s flag.values=1 --timeout 1", code=1)
        self.assert_says(self.finding(report, "timeout"), "wait_for_zero", "1 s")
        self.assertEqual(self.workers(), [])

    def test_too_much_local_memory_is_shown_beside_the_limit(self):
        finding = self.finding(self.run_file(MISTAKES / "huge-local.cl", "-g 64", code=1), "launch")
        self.assertRegex(finding["message"], r"needs 16,000,0\d\d bytes of local memory, and this device has [\d,]+")

    def test_a_2d_kernel_in_a_1d_range_runs_with_a_warning(self):
        report = self.run_file(MISTAKES / "grid.cl", "-g 4 -s width=4 -s cells.count=16 -s cells.fill=0")
        self.assert_says(self.finding(report, "launch", "warning"), "dimension 1", "1-D", "4×4")
        self.assertEqual(report["buffers"]["cells"]["changed"], 4)

    def test_structs_and_3_vectors_have_the_size_that_the_device_gives_them(self):
        options = "-s v.values=1,2,3,4,5,6 --print x --print p"
        buffers = self.run_file(MISTAKES / "layout.cl", options)["buffers"]
        self.assertEqual(buffers["x"]["values"], [6, 15])
        self.assertEqual((buffers["p"]["element_size"], buffers["v"]["element_size"]), (32, 16))
        self.assertRegex(self.clexplore("run", MISTAKES / "layout.cl", *options.split()).stdout,
                         r"id 1, position \(4, 5, 6, 1\)")

    @cpu_drivers_only
    def test_a_device_without_doubles_names_one_that_has_them(self):
        self.use_drivers("pocl", "rusticl")
        finding = self.finding(self.run_file(MISTAKES / "needs-double.cl", "-d rusticl", code=1), "build")
        self.assert_says(finding, "no doubles")
        self.assertIn("pocl", finding["fix"].lower())

    def test_a_pasted_minus_sign_is_named_and_a_no_break_space_does_no_harm(self):
        (finding,) = [finding for finding in self.run_file(MISTAKES / "pasted.cl", code=1)["findings"]
                      if finding["severity"] == "error"]
        self.assert_says(finding, "U+2212", "'-'")
        self.assertEqual((finding["kind"], finding["line"]), ("build", 3))

    def test_a_kernel_named_main_runs_with_a_warning(self):
        report = self.run_file(MISTAKES / "kernel.txt", "-s left.values=1,2 -s right.values=3,4 --print sum")
        self.assertEqual(report["buffers"]["sum"]["values"], [4, 6])
        self.assert_says(self.finding(report, "build", "warning"), "'main'")


@cpu_drivers_only
class AllDevices(KernelCase):
    def setUp(self):
        super().setUp()
        self.use_drivers("pocl", "rusticl")

    def test_a_race_shows_as_each_devices_value(self):
        report = self.run_file(MISTAKES / "racy-count.cl", "-g 64 -s total.values=0 -d all", code=1)
        self.assert_says(self.finding(report, "devices-differ"), "total[0]",
                         *(f"{run['buffers']['total']['max']} on " for run in report["runs"]))

    def test_rounding_is_no_difference(self):
        source = self.write("k.cl", "__kernel void k(__global float *x) {\n"
                            "size_t i = get_global_id(0); x[i] = exp(sin(x[i])) * x[i] + pow(x[i], 1.5f); }")
        report = self.run_file(source, "-s 'x.fill=random(0, 9)' -d all")
        self.assertGreaterEqual(len(report["runs"]), 2)
        self.assert_quiet(report)

    def test_all_devices_get_the_same_guesses(self):
        source = self.write("k.cl", "#define BLOCK_SIZE 1024\n__kernel void k(__global int *x) {\n"
                            "x[get_global_id(0)] = get_local_id(0); }")
        runs = self.run_file(source, "-g 1024 -d all")["runs"]
        self.assertEqual([run["steps"][0]["local"] for run in runs[:2]], [[1024], [1024]])


class LaunchRules(KernelCase):
    SOURCE = "kernels/strays.cl"

    def refusal(self, kernel, options):
        return self.finding(self.run_kernel(kernel, options, code=1), "launch")

    def test_the_local_size_that_a_refusal_offers_works(self):
        for kernel, sizes, local, cause in (("write_at", "-g 65536", "65536", "allows"),
                                            ("write_at", "-g 256,256", "128,128", "allows"),
                                            ("write_at", "-g 30,20", "8,8", "not a multiple"),
                                            ("write_at", "-g 16", "64", "not a multiple"),
                                            ("write_at", "-g 16,16", "4", "1-D"),
                                            ("required", "-g 16,16", "4,4", "reqd_work_group_size"),
                                            ("required", "-g 16,16", "auto", "reqd_work_group_size")):
            with self.subTest(sizes, local=local):
                finding = self.refusal(kernel, f"{sizes} -l {local}")
                self.assert_says(finding, cause)
                self.run_kernel(kernel, f"{sizes} -l {re.search(r'local ([0-9×]+)', finding['fix'])[1]}")

    def test_a_required_group_size_is_taken_without_being_set(self):
        self.assertEqual(self.run_kernel("required")["steps"][0]["local"], [8, 4])

    def test_the_size_that_a_memory_limit_offers_works(self):
        for kernel, buffer, cause in (("staged", "tile", "local memory"), ("read_constant", "data", "__constant")):
            with self.subTest(cause):
                finding = self.refusal(kernel, f"-g 64 -s {buffer}.count=50000000")
                self.assert_says(finding, cause)
                self.run_kernel(kernel, f"-g 64 -s {buffer}.count={re.search(r'at most ([0-9]+)', finding['fix'])[1]}")

    def test_a_buffer_above_the_allocation_limit_is_refused(self):
        self.assert_says(self.refusal("first", "-s data.count=1e12"), "'data'", "CL_INVALID_BUFFER_SIZE", "at most")

    def test_a_range_that_cannot_be_counted_is_refused(self):
        self.assert_says(self.refusal("write_at", "-g 1e10,1e10 -s data.count=4"), "CL_INVALID_GLOBAL_WORK_SIZE")

    def test_a_dimension_that_the_kernel_never_asks_for_gives_a_warning(self):
        self.assert_says(self.finding(self.run_kernel("first", "-g 8,4"), "launch", "warning"), "dimension 1", "1-D")
        self.assert_quiet(self.run_kernel("first", "-g 8,1"))

    def test_a_global_size_of_zero_is_refused(self):
        self.assert_says(self.finding(self.run_kernel("first", "-g 0", code=2), "input"), "1 or more")


class StrayCase(KernelCase):
    SOURCE = "kernels/strays.cl"

    def strays(self, kernel, options):
        return [finding for finding in self.run_kernel(kernel, options, code=1)["findings"]
                if finding["kind"] == "out-of-bounds"]

    def places(self, kernel, options):
        return sorted((finding["buffer"], finding["index"]) for finding in self.strays(kernel, options))


class StrayWrites(StrayCase):
    def test_a_write_beside_either_end_is_found_whatever_the_size(self):
        for count, index in ((1, 1), (7, -1), (1024, 1024), (1024, -1), (1000, 3000), (1000, -3000)):
            with self.subTest(count=count, index=index):
                self.assertEqual(self.places("write_at", f"-s data.count={count} -s at={index}"), [("data", index)])

    def test_the_index_counts_elements_of_any_type(self):
        sizes = "-s bytes.count=5 -s vectors.count=5 -s p.count=5"
        for index in (5, -2):
            self.assertEqual(self.places("write_types", f"{sizes} -s at={index}"),
                             [("bytes", index), ("p", index), ("vectors", index)])

    def test_the_step_and_line_that_stray_are_named(self):
        experiment = self.write("two.ini", f"[experiment]\nsource = {DATA / self.SOURCE}\n[buffer data]\ncount = 8\n"
                                "[step first]\n[step second]\nglobal = 8\narg.cells = data\n")
        finding = self.finding(self.run_file(experiment, code=1), "out-of-bounds")
        self.assert_says(finding, "by 'second'", "index 8", "14")
        self.assertEqual(finding["line"], self.line_of("cells[2 *"))

    def test_correct_kernels_raise_no_alarm(self):
        self.assertEqual(self.values("cast", "data", "-g 2 -s n=5 -s data.values=1,2,3,4,5"), [2, 4, 6, 8, 5])
        for count in (1, 1001, 1024):
            self.assert_quiet(self.run_kernel("guarded", f"-g 1024 -s n={count} -s in.count=n -s out.count=n -s out.fill=-1"))


@cpu_drivers_only
class StrayWritesOnClover(StrayWrites):
    """Clover takes the path of GPUs: canary zones in place of guard pages."""

    def setUp(self):
        super().setUp()
        self.use_drivers("mesa")
        self.environment["LP_CL"] = "1"


@cpu_drivers_only
class StrayWritesOnRusticl(StrayWrites):
    def setUp(self):
        super().setUp()
        self.use_drivers("rusticl")


@cpu_drivers_only
class StraysOnCpus(StrayCase):
    def test_reads_are_found_near_and_far(self):
        for kernel, index in (("read_at", 10), ("read_at", -1), ("read_at", 500000000), ("read_at", -2000000000),
                              ("read_constant", 10)):
            with self.subTest(kernel, index=index):
                (finding,) = self.strays(kernel, f"-s data.count=10 -s at={index}")
                self.assert_says(finding, "is read")
                self.assertEqual(finding["index"], index)

    def test_both_ends_of_a_stencil_are_reported_at_their_own_lines(self):
        found = {finding["index"]: finding["line"] for finding in self.strays("smooth", "-s in.count=100")}
        self.assertEqual(found, {-1: self.line_of("sum += in[i - 1]"), 100: self.line_of("sum += in[i + 1]")})

    def test_an_unsigned_index_that_wraps_is_explained(self):
        self.assert_says(self.strays("wrapped", "-g 4")[0], "4294967295", "wrapped")

    def test_vload3_at_the_end_of_a_buffer_raises_no_alarm(self):
        self.assertEqual(self.values("triples", "data", "-g 2 -s data.values=1,2,3,4,5,6"), [2, 4, 6, 8, 10, 12])
        self.assert_quiet(self.run_kernel("triples", "-g 1024 -s data.count=3072"))

    def test_a_vector_read_over_the_end_is_found(self):
        self.assertEqual(self.places("cast_past", "-g 3 -s data.count=7 -s out.count=3")[0][0], "data")

    def test_a_crash_that_follows_a_stray_read_is_blamed_on_the_read(self):
        self.assertEqual(self.places("follow", "-s addresses.count=4"), [("addresses", 4)])

    def test_a_huge_overrun_is_reported_like_a_small_one(self):
        self.assertEqual(self.places("first", "-g 50000000 -s data.count=10"), [("data", 10)])


class Failures(KernelCase):
    SOURCE = "kernels/strays.cl"

    @cpu_drivers_only
    def test_a_wild_pointer_and_a_null_pointer_are_told_apart(self):
        for kernel, options, cause in (("wild", "-s address=0x10000000000", "0x10000000000"),
                                       ("write_at", "-s data.count=0", "'data' is NULL")):
            with self.subTest(cause):
                self.assert_says(self.finding(self.run_kernel(kernel, options, code=1), "crash"), cause)

    @cpu_drivers_only
    def test_a_stack_overflow_is_told_from_other_crashes(self):
        source = self.write("k.cl", "__kernel void k(__global int *out) { volatile int big[50000000];\n"
                            "for (int i = 0; i < 50000000; i++) big[i] = i;\nout[0] = big[out[0]]; }")
        self.assert_says(self.finding(self.run_file(source, code=1), "crash"), "stack overflow")

    def test_printf_appears_once_however_often_the_kernel_runs(self):
        self.assertEqual(self.report("run", DATA / self.SOURCE, "-k", "greet", "-g", "5")["output"], "hello 7\n")

    def test_a_function_without_a_body_is_named_with_its_line(self):
        source = self.write("k.cl", "\nint combine(int);\n__kernel void k(__global int *x) { x[0] = combine(x[0]); }")
        self.assert_says(self.finding(self.run_file(source, code=1), "build"), "'combine'")

    def test_new_infinities_are_pointed_out_and_old_nans_are_not(self):
        report = self.run_kernel("divide", "-s x.values=nan,2,0,0 -s whole.values=1,0,1,1")
        finding = self.finding(report, "not-finite", "warning")
        self.assert_says(finding, "x[2] is now inf", "2 of 4")
        self.assert_quiet(self.run_kernel("divide", "-s x.values=nan,2"))
