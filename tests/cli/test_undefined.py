"""What --check finds with the recorder, and what it says without it."""

import json
import shutil
import subprocess

from harness import BUILD, DATA, PATIENCE, cpu_drivers_only
from kernels import KernelCase

FAULTS = DATA / "faults"
KINDS = ("undefined", "mismatch", "race")


def graver(report):
    return [finding for finding in report["findings"]
            if finding["severity"] == "error" or (finding["severity"] == "warning" and finding["kind"] in KINDS)]


class CheckCase(KernelCase):
    SOURCE = "kernels/undefined.cl"

    def only(self, report, name, *parts):
        (finding,) = graver(report)
        self.assertEqual(finding["id"], name)
        self.assert_says(finding, *parts)
        return finding

    def assert_clean(self, kernel, options):
        report = self.run_kernel(kernel, f"--check {options}")
        self.assertEqual((graver(report), report["checked"]), ([], "all"))


@cpu_drivers_only
class Arithmetic(CheckCase):
    def test_an_overflow_names_its_line_the_first_work_item_and_the_operands(self):
        report = self.run_file(FAULTS / "int-overflow.cl", "-g 4096 -l 64 -s seconds.fill=i --check", 1)
        finding = self.only(report, "undefined-overflow", "work-item 2148 computes 2148 * 1000000", "(long)")
        self.assertEqual((finding["kind"], finding["line"], finding["item"]), ("undefined", 4, [2148, 0, 0]))
        finding = self.only(self.run_kernel("helper", "-g 64 --check", 1), "undefined-overflow", "32768 * 65536")
        self.assertEqual(finding["line"], self.line_of("v * 65536"))

    def test_each_kind_is_found_for_scalars_and_vectors(self):
        for kernel, options, name, words in [
                ("add", "-s x.fill=-2 -s v=-2147483647", "overflow", "-2 + (-2147483647)"),
                ("negate", "-s x.fill=0", "overflow", "0 - (-9223372036854775808)"),
                ("quotient", "-s x.fill=0 -s v=-1", "overflow", "-2147483648 / (-1)"),
                ("lanes", "-s x.fill=1,2,0,4", "division-by-zero", "7 % 0"),
                ("narrow", "-s v=256", "conversion", "256 to uchar"),
                ("rounded", "-s v=127.5", "conversion", "convert_char2_sat")]:
            with self.subTest(kernel):
                self.only(self.run_kernel(kernel, f"-g 1 {options} --check", 1), f"undefined-{name}", words)

    def test_constants_and_signed_vectors_overflow_too_and_unsigned_vectors_wrap(self):
        def check(kernel, code):
            return self.run_file(DATA / "kernels/overflows.cl", f"-k {kernel} -g 1 --check"
                                 + " -s x.fill=1" * (kernel != "constants"), code)

        self.assertEqual(self.only(check("constants", 1), "undefined-constant-overflow", "result is 0")["line"], 3)
        self.only(check("lanes", 1), "undefined-overflow", "65537 * 65536")
        self.only(check("three", 1), "undefined-overflow", "9223372036854775807 + 1")
        self.assertEqual(graver(check("wraps", 0)), [])
        cast = self.write("cast.cl", "kernel void k(global int4 *y) { ((global uint4 *)y)[0] += INT_MAX; }")
        self.assertEqual(graver(self.run_file(cast, "-g 1 -s y.fill=1 --check")), [])

    def test_an_infinity_that_becomes_an_int_points_to_the_division(self):
        report = self.run_file(FAULTS / "div-zero.cl", "-g 8 -s dy.fill=5 -s dx.fill=0 --check", 1)
        self.assertEqual(self.only(report, "undefined-conversion", "inf to int", "division by zero")["line"], 4)

    def test_what_the_language_defines_raises_no_alarm(self):
        self.assert_clean("defined", "-g 1 -s out.count=10 -s one=1 -s huge=1e30")

    def test_a_fraction_that_is_lost_before_it_meets_a_float_is_a_warning(self):
        finding = self.only(self.run_file(FAULTS / "int-division.cl", "--check"), "mismatch-integer-division",
                            "5 / 9 is 0", "5.0f / 9")
        self.assertEqual((finding["line"], finding["severity"]), (4, "warning"))
        self.assertEqual([finding["line"] for finding in graver(self.run_kernel("lost_fraction", "--check"))],
                         [self.line_of(text) for text in ("HALF * x", "4 / 3", "9 / 5")])
        self.assert_clean("meant_whole", "")


@cpu_drivers_only
class Memory(CheckCase):
    def test_a_reduction_that_halves_an_odd_size_is_a_warning(self):
        for size, cell in (48, "part[2]"), (5, "part[4]"):
            report = self.run_file(FAULTS / "reduce-odd.cl", f"-g {size} -l {size} -s in.fill=1 -s out.count=1 --check")
            self.only(report, "mismatch-never-read", cell, f"{size} is no power of two")

    def test_right_kernels_of_an_odd_size_raise_no_alarm(self):
        for kernel in "odd_sum", "odd_scan":
            self.assert_clean(kernel, "-g 48 -l 48 -s in.fill=1")

    def test_a_race_between_two_groups_of_a_2d_range_names_both_work_items(self):
        options = "-g 8,8 -l 4,4 --check"
        finding = self.only(self.run_kernel("neighbours", f"{options} -s other=2", 1), "race-several-writers", "out[0]")
        self.assertEqual((sorted([finding["item"], finding["other_item"]]), finding["index"]), ([[0, 2, 0], [4, 0, 0]], 0))
        self.only(self.run_kernel("neighbours", f"{options} -s other=1"), "race-same-value")
        self.assert_clean("bytes_apart", "-g 8,8 -l 2,2")

    def test_oclgrinds_own_findings_have_their_work_item_too(self):
        race = self.finding(self.run_file(FAULTS / "race.cl", "-g 2 -l 2 --check", 1), "race")
        self.assertEqual(sorted([race["item"], race["other_item"]]), [[0, 0, 0], [1, 0, 0]])


@cpu_drivers_only
class Images(CheckCase):
    SOURCE = "kernels/samplers.cl"

    def test_each_pairing_that_the_specification_rules_out_is_found(self):
        self.assertEqual(self.only(self.run_file(FAULTS / "sampler-linear.cl", "--check", 1), "undefined-sampler",
                                   "read_imageui with CLK_FILTER_LINEAR")["line"], 6)
        for kernel, options, words in [("by_int", "-s smp=linear,clamp", "LINEAR and integer coordinates"),
                                       ("by_int", "-s smp=normalized,clamp", "TRUE and integer coordinates"),
                                       ("wrapped", "-D MODE=CLK_ADDRESS_REPEAT", "repeating address mode"),
                                       ("wrapped", "-D MODE=CLK_ADDRESS_MIRRORED_REPEAT", "repeating address mode"),
                                       ("mixed", "", "channels have another type")]:
            with self.subTest(options):
                self.only(self.run_kernel(kernel, f"-g 1 {options} --check", 1), "undefined-sampler", words)

    def test_a_pixel_outside_the_image_needs_an_address_mode(self):
        self.only(self.run_kernel("paint", "-g 1 -s dst.shape=8,8 -s x=8 --check", 1), "undefined-outside-image",
                  "x = 8")
        for kernel, options in [("by_int", "-s smp=clamp-to-edge -s x=-1"), ("by_float", "-s smp=linear,normalized,repeat")]:
            self.assertEqual(graver(self.run_kernel(kernel, f"-g 1 {options} --check")), [])


@cpu_drivers_only
class WithoutRecorder(CheckCase):
    def bare(self, *arguments, code=0):
        """Runs a copy of the program that has no recorder beside it."""
        for name in "clexplore", "clexplore-worker":
            if not (self.folder / name).exists():
                shutil.copy(BUILD / name, self.folder)
        done = subprocess.run([self.folder / "clexplore", *arguments, "--json"], env=self.environment, cwd=self.folder,
                              capture_output=True, text=True, timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, code, done.stdout + done.stderr)
        return json.loads(done.stdout)

    def test_the_check_says_what_it_left_out_and_still_finds_the_rest(self):
        report = self.bare("run", DATA / self.SOURCE, "-k", "neighbours", "-g", "8,8", "-l", "4,4", "-s", "other=2",
                           "--check")
        found = {finding["id"]: finding for finding in report["findings"]}
        self.assertEqual(report["checked"], "part")
        self.assertNotIn("no mistake", str(found))
        self.assert_says(found["driver-check-no-recorder"], "overflows", "were not checked", "clgrind")
        self.assertIn("driver-check-2d-groups", found)
        self.finding(self.bare("run", FAULTS / "race.cl", "-g", "64", "--check", code=1), "race")

    def test_the_doctor_tells_whether_it_is_there(self):
        self.assertIn("Recorder: installed", self.clexplore("doctor").stdout)
        (self.folder / "kernels").symlink_to((BUILD / "kernels").resolve())
        self.assertIsNone(self.bare("doctor")["recorder"])
