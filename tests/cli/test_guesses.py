"""A bare kernel file runs at once. Guesses follow what is set, and never replace it."""

import subprocess
import sys

from harness import PATIENCE, PROGRAM, ROOT, cpu_drivers_only
from kernels import KernelCase


class Sizes(KernelCase):
    SOURCE = "kernels/guessed.cl"

    def test_one_size_that_is_set_leads_all_the_others(self):
        for setting in ("-s a.count=13", "-s count=13", "-g 13", "-s b.values=" + ",".join("1" * 13)):
            with self.subTest(setting):
                report = self.run_kernel("add", setting)
                self.assertEqual(report["steps"][0]["global"], [13])
                self.assertEqual([buffer["count"] for buffer in report["buffers"].values()], [13] * 3)
                self.assertEqual(report["buffers"]["sum"]["changed"], 13)

    def test_a_guessed_range_is_rounded_up_to_a_local_size_that_is_set(self):
        report = self.run_kernel("add", "-s count=100 -l 64")
        self.assertEqual((report["steps"][0]["global"], report["buffers"]["sum"]["count"]), ([128], 100))

    def test_width_and_height_give_the_range_and_the_shape(self):
        for settings in ("-s width=5 -s height=3", "-g 5,3", "-s cells.shape=5,3", "-s width=5 -s cells.count=15"):
            with self.subTest(settings):
                report = self.run_kernel("number", settings)
                self.assertEqual((report["steps"][0]["global"], report["buffers"]["cells"]["changed"]), ([5, 3], 15))

    def assert_product(self, kernel, options=""):
        report = self.run_kernel(kernel, f"--print a --print b --print c {options}")
        self.assert_quiet(report)
        a, b, c = (report["buffers"][name]["values"] for name in "abc")
        n = round(len(c) ** 0.5)
        self.assertEqual(c, [sum(a[row * n + k] * b[k * n + col] for k in range(n))
                             for row in range(n) for col in range(n)])

    def test_matrix_products_are_right_with_nothing_or_only_the_size_set(self):
        for kernel in ("by_element", "by_row", "by_tile"):
            for options in ("", "-s n=24"):
                with self.subTest(kernel, options=options):
                    self.assert_product(kernel, options)

    @cpu_drivers_only
    def test_a_tile_keeps_its_size_where_the_driver_promises_less_than_it_takes(self):
        self.use_drivers("rusticl")
        self.assert_product("by_tile")

    def test_several_elements_for_each_work_item_are_counted(self):
        for setting in ("-g 4", "-s rgb.count=12", "-s pairs.count=8"):
            with self.subTest(setting):
                report = self.run_kernel("grey", setting)
                self.assert_quiet(report)
                self.assertEqual([buffer["count"] for buffer in report["buffers"].values()], [12, 8, 4])

    def test_a_counter_is_one_element_that_starts_at_zero(self):
        buffers = self.run_kernel("total", "-s in.values=1,2,3 --print sum --print last")["buffers"]
        self.assertEqual((buffers["sum"]["values"], buffers["last"]["values"]), ([6], [9]))

    def test_a_width_that_divides_the_id_does_not_limit_the_buffer(self):
        self.assertEqual(self.values("row_of", "rows", "-g 6 -s width=2"), [0, 0, 1, 1, 2, 2])

    def test_guessed_integers_are_safe_as_indices(self):
        self.assert_quiet(self.run_kernel("gather"))

    def test_a_kernel_that_asks_for_no_id_runs_once(self):
        report = self.run_kernel("single", "--print answer")
        self.assertEqual((report["steps"][0]["global"], report["buffers"]["answer"]["values"]), ([1], [0, 0, 42]))

    def test_a_guessed_buffer_grows_with_a_warning(self):
        report = self.run_kernel("one_too_many", "-s n=10")
        finding = self.finding(report, "guess", "warning")
        self.assert_says(finding, "'data' was guessed to have 10 elements", "index 10", "bug")
        self.assertEqual((report["buffers"]["data"]["max"], finding["line"]), (10, self.line_of("data[i] = i")))

    def test_a_size_that_is_set_never_grows(self):
        report = self.run_kernel("one_too_many", "-s n=10 -s data.count=10", code=1)
        self.assertEqual((self.finding(report, "out-of-bounds")["index"], report["buffers"]["data"]["count"]), (10, 10))


class Macros(KernelCase):
    def run_text(self, text, options="", code=0):
        return self.run_file(self.write("k.cl", text), options, code)

    def guesses(self, report):
        return [finding["message"] for finding in report["findings"] if finding["kind"] == "guess"]

    def test_types_and_constants_of_the_host_program_are_guessed_with_a_warning(self):
        source = ("__kernel void k(__global DATA_TYPE *x, __global POSITION *p) {\n"
                  "x[0] = BLOCK_SIZE; x[1] = p[0].w; }")
        report = self.run_text(source, "--print x -s p.values=1,2,3,4")
        self.assertEqual((report["buffers"]["x"]["values"], report["buffers"]["p"]["type"]), ([16, 4], "float4"))
        self.assert_says(self.finding(report, "guess", "warning"), "DATA_TYPE", "-D DATA_TYPE=float")
        report = self.run_text(source, "--print x -D DATA_TYPE=int -D BLOCK_SIZE=3 -D POSITION=int4")
        self.assertEqual((report["buffers"]["x"]["values"][0], self.guesses(report)), (3, []))

    def test_the_switch_that_defines_a_missing_name_or_avoids_an_error_is_set(self):
        report = self.run_text("#if defined(WIDE)\ntypedef long value;\n#elif defined(NARROW)\ntypedef short value;\n"
                               "#endif\n#if MODE == 2\n#define RESULT 7\n#else\n#error no mode\n#endif\n"
                               "#ifndef RADIUS\n#error no radius\n#endif\n"
                               "__kernel void k(__global value *x) { x[0] = RESULT * RADIUS; }")
        self.assertEqual((report["buffers"]["x"]["type"], report["buffers"]["x"]["max"]), ("long", 21))
        self.assertEqual(sorted(message.split()[0] for message in self.guesses(report)), ["MODE", "RADIUS", "WIDE"])

    def test_a_misspelt_name_stays_a_build_error(self):
        names = ("TILE_SIEZ", "TILESIZE", "Tile_Size", "cuont", "COUNT", "CLK_LOCAL_MEM_FENSE", "FLT_MXA", "j")
        source = ("#define TILE_SIZE 4\n\n__kernel void k(__global int *x, int count) {\n"
                  + "".join(f"x[0] += {name};\n" for name in names) + "flaot y;\n}")
        report = self.run_text(source, code=1)
        errors = [finding["line"] for finding in report["findings"] if finding["severity"] == "error"]
        self.assertEqual((errors, self.guesses(report)), (list(range(4, 5 + len(names))), []))

    def test_a_size_in_small_letters_is_guessed_only_if_nothing_like_it_is_declared(self):
        source = "__kernel void k(__global int *x%s) { x[0] = row_length * row_length + row_length; }"
        self.assertEqual(self.run_text(source % "")["buffers"]["x"]["max"], 16 * 17)
        self.assert_says(self.finding(self.run_text(source % ", int row_len", code=1), "build"), "row_length")

    def test_an_undeclared_array_or_function_in_capitals_stays_a_build_error(self):
        report = self.run_text("__kernel void k(__global int *x) { x[0] = A[0] + SQUARE(2); }", code=1)
        self.assert_says(self.finding(report, "build"), "'A'")
        self.assertEqual(self.guesses(report), [])

    @cpu_drivers_only
    def test_what_only_old_compilers_took_is_built_with_a_warning(self):
        report = self.run_text("sampler_t near = CLK_FILTER_NEAREST;\n__kernel void k(__global int *x, int n) {\n"
                               "x[0] = mul24(n, 3u) + mad24(n, 1u, 1L); }", "-s n=5")
        self.assertEqual(report["buffers"]["x"]["max"], 21)
        self.assertEqual(sorted(finding["line"] for finding in report["findings"] if "refuses" in finding["message"]),
                         [1, 3, 3])

    def test_a_header_above_the_file_is_found_and_named(self):
        self.write("include/scale.h", "#define SCALE 9\n")
        source = self.write("src/k.cl", '#include "scale.h"\n__kernel void k(__global int *x) { x[0] = SCALE; }')
        report = self.run_file(source)
        self.assertEqual(report["buffers"]["x"]["max"], 9)
        self.assert_says(self.finding(report, "guess", "note"), "include/scale.h")


class Census(KernelCase):
    def test_it_counts_distinct_files_and_every_kernel_and_lists_the_failures(self):
        two = ("__kernel void good(__global int *x) { x[get_global_id(0)] = 1; }\n"
               "__kernel void bad(__global int *x) { x[(int)get_global_id(0) - 1] = 1; }\n")
        self.write("all/two.cl", two)
        self.write("all/copy/two.cl", two)
        self.write("all/broken.cl", "__kernel void k(__global int *x) { x[0] = y; }")
        self.write("all/library.cl", "int twice(int x) { return 2 * x; }")
        output = subprocess.run([sys.executable, ROOT / "scripts" / "census", "--program", PROGRAM, "all"],
                                cwd=self.folder, env=self.environment, capture_output=True, text=True,
                                timeout=PATIENCE, check=True).stdout
        for line in (r"broken.cl: build: .*'y'", r"two.cl bad: out-of-bounds", r"build: +1 of 2", r"bounds: +1 of 2"):
            self.assertRegex(output, line)
