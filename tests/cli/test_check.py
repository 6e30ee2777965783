"""--check runs the kernel under Oclgrind, and says what it found and what it left out."""

from harness import DATA, cpu_drivers_only
from kernels import KernelCase

MISTAKES = DATA / "mistakes"


@cpu_drivers_only
class Check(KernelCase):
    SOURCE = "kernels/checked.cl"

    def check(self, kernel, options="", code=1):
        return self.run_kernel(kernel, f"--check {options}", code)

    def assert_clean(self, report):
        self.assert_quiet(report)
        self.assertIn("Oclgrind found no mistake", str(report["findings"]))

    def test_an_early_return_before_a_barrier_is_divergence(self):
        report = self.run_file(MISTAKES / "early-return.cl",
                               "-g 128 -l 64 -s n=100 -s data.count=128 --check --timeout 5", code=1)
        finding = self.finding(report, "divergence")
        self.assert_says(finding, "barrier at line 8", "36 out of 64")
        self.assertEqual(finding["line"], 8)

    def test_a_racy_count_is_one_finding(self):
        report = self.run_file(MISTAKES / "racy-count.cl", "-g 64 -s total.values=0 --check", code=1)
        (finding,) = [finding for finding in report["findings"] if finding["severity"] == "error"]
        self.assertEqual((finding["kind"], finding["buffer"], finding["line"]), ("race", "total", 3))
        self.assert_says(finding, "work-items", "atomic")

    def test_a_missing_barrier_is_a_race_on_the_local_array(self):
        report = self.check("no_barrier")
        self.assert_says(self.finding(report, "race"), "'tile'", "barrier(")
        self.assert_says(self.finding(report, "guess", "note"), "guessed local size of 64")

    def test_a_compare_and_exchange_loop_is_no_race(self):
        self.write("add.cl", "__kernel void add(volatile __global int *total) {\n int old;\n do old = *total;\n"
                             " while (atomic_cmpxchg(total, old, old + 1) != old); }\n")
        report = self.report("run", "add.cl", "-g", "64", "--check")
        self.assertIn("exchange", self.finding(report, "race", "note")["message"])

    def test_values_that_were_never_set_are_found(self):
        for kernel, line in (("unset_sum", "= sum;"), ("unset_tile", "= unset["), ("unset_index", "out[where]")):
            with self.subTest(kernel):
                self.assertEqual(self.finding(self.check(kernel), "uninitialized")["line"], self.line_of(line))

    def test_stray_local_and_private_accesses_name_the_array(self):
        for kernel, options, name in (("past_tile", "-l 64 -s scratch.count=64", "__local array 'scratch'"),
                                      ("past_private", "-s at=4", "array 'few'")):
            with self.subTest(kernel):
                (finding,) = [finding for finding in self.check(kernel, options)["findings"]
                              if finding["severity"] == "error"]
                self.assert_says(finding, name)

    def test_a_stray_global_access_names_the_work_item(self):
        self.assertIn("work-item 7 writes out[8]", str(self.check("past_global", "-s out.count=8")["findings"]))

    def test_each_of_several_overrun_buffers_is_named(self):
        report = self.run_file(DATA / "kernels" / "strays.cl", "-k write_types -s at=5 -s bytes.count=5 "
                               "-s vectors.count=5 -s p.count=5 --check", code=1)
        for name in ("bytes", "vectors", "p"):
            self.assertIn(f"work-item 0 writes {name}[5]", str(report["findings"]))

    def test_correct_kernels_raise_no_alarm(self):
        for kernel in ("reduce", "histogram", "copy_padded", "by_lanes", "calls_inline", "two_results", "flag"):
            with self.subTest(kernel):
                self.assert_clean(self.check(kernel, "-g 128", code=0))

    def test_images_and_structs_raise_no_alarm(self):
        for source, kernel in (("images.cl", "volume"), ("arguments.cl", "by_value"), ("arguments.cl", "vectors")):
            with self.subTest(kernel):
                self.assert_clean(self.run_file(DATA / "kernels" / source, f"-k {kernel} --check"))

    def test_the_bundled_experiments_raise_no_alarm(self):
        for name in ("hello", "vector-add", "grid-add", "string-copy", "stream"):
            with self.subTest(name):
                self.assertIn("Oclgrind found no mistake", str(self.run_file(name, "--check")["findings"]))

    def test_a_large_range_is_checked_in_part_and_says_so(self):
        report = self.check("shift", "-s n=500000")
        self.assertEqual(self.finding(report, "race")["buffer"], "data")
        self.assertIn("first and the last", str(report["findings"]))

    def test_races_are_found_with_large_buffers_too(self):
        report = self.check("no_barrier", "-g 8388608")
        self.assert_says(self.finding(report, "race"), "'tile'")
        self.assertIn("races took only the first 4 work-groups", str(report["findings"]))

    def test_buffers_that_are_too_large_for_the_race_search_are_named_as_left_out(self):
        report = self.check("reverse", "-s n=4194304", code=0)
        self.assert_says(self.finding(report, "driver", "warning"), "races", "left out")

    def test_without_oclgrind_it_says_how_to_install_it(self):
        self.write("root/etc/os-release", "ID=debian\n")
        self.environment["CLEXPLORE_SYSROOT"] = str(self.folder / "root")
        self.assert_says(self.finding(self.check("flag", code=3), "driver"), "not installed", "install oclgrind")
