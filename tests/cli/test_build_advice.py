"""The fixes for build errors are applied, and the kernel must then build and compute the right values."""

import json
import re
import subprocess
from pathlib import Path

from harness import PATIENCE, PROGRAM, Case, cpu_drivers_only
from machine import oclgrind_library

FAULTS = Path(__file__).resolve().parents[1] / "data/faults"

FROM_C = """#include <stdio.h>
#include <math.h>
const float table[2] = {1, 2};
float first(const float *p) { return p[0]; }
kernel void k(float *out, bool flag, size_t n)
{
    float *row = out + 1;
    float *later;
    later = out;
    float4 v = float4(1, 2, 3, 4);
    float2 u = 0, w = (5.0f, 6.0f);
    float below = -3.0f;
    ((float *)later)[0] = sqrtf(fabsf(-16.0f)) + abs(below);
    row[0] = first(out) + v.y + w.x + table[1];
}
"""
FROM_CUDA = """__device__ float twice(float x) { return 2 * x; }
__global__ void k(float *out, int *count)
{
    __shared__ float tile[2];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    tile[threadIdx.x] = make_float4(i, 0, 0, 0).x + __expf(0.0f);
    __syncthreads();
    out[i] = twice(tile[1 - threadIdx.x]);
    atomicAdd(&count[0], 1);
    atomicMax(&count[1], i);
    atomicCAS(&count[2], 0, 1);
    atomicExch(&count[3], 1);
    atomicInc(&count[4], 100);
}
"""
FROM_GLSL = """#version 430
kernel void k(global float *out)
{
    ivec2 p = ivec2(gl_GlobalInvocationID.xy);
    vec3 c = vec3(1.0f, 2.25f, 4.0f);
    out[p.x] = mod(c.x - 2.0f, 3.0f) + fract(c.y) + inversesqrt(c.z);
    barrier();
}
"""


@cpu_drivers_only
class Advice(Case):
    def setUp(self):
        super().setUp()
        self.use_drivers("pocl", "rusticl")
        self.register("oclgrind.icd", f"{oclgrind_library()}\n")
        self.environment["RUSTICL_ENABLE"] = "llvmpipe"

    def run_on(self, device, text, *options):
        self.write("k.cl", text)
        done = subprocess.run([PROGRAM, "run", "k.cl", "--json", "-d", device, *map(str, options)], cwd=self.folder,
                              env=self.environment, capture_output=True, text=True, timeout=PATIENCE, check=False)
        return json.loads(done.stdout)

    def only(self, report, name):
        found = [finding for finding in report["findings"] if finding["id"] == name]
        self.assertTrue(found, report["findings"])
        return found[0]

    def mend(self, device, text, *options):
        """Follows the fixes until none is left. The run must then have no error, and no guessed option."""
        for _ in range(12):
            report = self.run_on(device, text, *options)
            lines = text.split("\n")
            for finding in report["findings"]:
                if edit := re.search(r"(?:Write|Remove) line (\d+)(?: as: (.*))?$", finding.get("fix", "")):
                    lines[int(edit[1]) - 1] = edit[2] or ""
            if text == "\n".join(lines):
                break
            text = "\n".join(lines)
        self.assertEqual([f for f in report["findings"] if f["severity"] == "error" or f["id"] == "guess-language"],
                         [], text)
        return text


class Edits(Advice):
    def test_habits_from_c_are_corrected(self):
        for device in "pocl", "rusticl", "oclgrind":
            with self.subTest(device):
                self.mend(device, FROM_C, "-g", 1, "-s", "out.count=2", "-s", "out.expect=i ? 16 : 7")

    def test_cuda_is_translated(self):
        for device in "pocl", "rusticl", "oclgrind":
            with self.subTest(device):
                self.mend(device, FROM_CUDA, "-g", 2, "-l", 2, "-s", "count.count=5", "-s", "out.expect=4-2*i")

    def test_glsl_is_translated(self):
        for device in "pocl", "rusticl", "oclgrind":
            with self.subTest(device):
                self.mend(device, FROM_GLSL, "-g", 2, "-s", "out.count=2", "-s", "out.expect=2.75")

    def test_a_float_atomic_becomes_a_loop_that_adds(self):
        for name in "atomic_add", "atomicAdd":
            self.mend("pocl", (FAULTS / "float-atomic.cl").read_text().replace("atomic_add", name), "-g", 64,
                      "-s", "mass.fill=0.5", "-s", "total.count=1", "-s", "total.fill=0", "-s", "total.expect=32")

    def test_no_line_is_suggested_that_repeats_an_effect_or_hides_a_name(self):
        kernel = "kernel void k(global float *a, global int *b) { int i = 0;\n%s\n}"
        for line in ("int found = 3; atomicAdd(&a[0], found);", "atomicAdd(&a[atomic_inc(b) % 4], 1.0f);",
                     "atomicAdd(a, i += 2);", "a[i] = fract(a[i++]);", "a[0] = mod(a[0], a[--i]);"):
            with self.subTest(line):
                self.assertNotIn("Write line", self.only(self.run_on("rusticl", kernel % line), "build-compiler-error")["fix"])
        self.mend("rusticl", kernel % "a[0] = fract(i == 0 ? a[get_global_id(0)] : 0.0f);", "-g", 1,
                  "-s", "a.count=1", "-s", "a.fill=2.25", "-s", "a.expect=0.25")

    def test_a_missing_address_is_not_blamed_on_64_bit_atomics(self):
        text = (FAULTS / "atom-address.cl").read_text()
        self.assertEqual([f["id"] for f in self.run_on("rusticl", text)["findings"]], ["build-compiler-error"])
        self.assertIn("atom_inc(&counts[", self.mend("rusticl", text))

    def test_an_atomic_that_would_change_half_of_a_long_leads_to_a_device_that_has_it(self):
        text = "kernel void k(global long *total) { atom_add(total, 1); }"
        fix = self.only(self.run_on("rusticl", text + " int broken = ;"), "build-compiler-warning")["fix"]
        self.mend(fix.split()[-1], text)

    def test_generic_pointers_lead_to_a_device_that_runs_them(self):
        text = (FAULTS / "helper-space.cl").read_text()
        fix = self.only(self.run_on("oclgrind", text), "build-compiler-error")["fix"]
        self.mend(re.search(r"use -d (\d+)", fix)[1], text, "--options", "-cl-std=CL2.0", "-g", 4,
                  "-s", "in.count=8", "-s", "in.fill=i", "-s", "out.count=4", "-s", "out.expect=2*i+0.5")

    def test_halves_are_loaded_and_stored(self):
        text = (FAULTS / "half-load.cl").read_text()
        self.assertNotIn("build-missing-feature", [f["id"] for f in self.run_on("rusticl", text)["findings"]])
        self.mend("rusticl", text, "-s", "in.fill=1.5", "-s", "out.expect=3")

    def test_a_helpers_pointer_gets_its_address_space(self):
        for device in "pocl", "rusticl", "oclgrind":
            self.assertIn("pair_mean(__global const float *p)", self.mend(device, (FAULTS / "helper-space.cl").read_text()))

    def test_a_flat_list_becomes_vectors(self):
        self.assertIn("{(float2)(1, 2), (float2)(3, 4)}", self.mend("pocl", (FAULTS / "vector-init.cl").read_text()))

    def test_a_header_is_found_by_its_spelling_or_with_its_folder(self):
        self.write("common.h", "#define ONE 1\n")
        self.write("far/away.h", "#define ONE 1\n")
        kernel = '#include "%s"\nkernel void k(global int *out) { out[0] = ONE; }\n'
        self.mend("pocl", kernel % "comon.h")
        self.assertIn("-I", self.only(self.run_on("pocl", kernel % "away.h"), "build-compiler-error")["fix"])
        self.mend("pocl", kernel % "away.h", "-I", "far")

    def test_a_fix_in_words_works_when_it_is_followed(self):
        kernel = "%s\nkernel void k(global float *out, int n) {\n%s\n}\n"
        for words, wrong, right in (
                ("constant size", ("", "float a[n];"), ("", "float a[8];")),
                ("fmod(a, b)", ("", "*out = *out % 2.0f;"), ("", "*out = fmod(*out, 2.0f);")),
                ("cannot allocate", ("", "float *a = malloc(32);"), ("", "float a[8];")),
                ("float4 m[4]", ("", "mat4 m;"), ("", "float4 m[4];")),
                ("start of the kernel", ("", "if (n) { local int a[8]; }"), ("", "local int a[8]; if (n) {}")),
                ("as a __local pointer", ("void f(void) { local int a[8]; }", "f();"),
                 ("void f(local int *a) {}", "local int a[8]; f(a);")),
                ("make the kernel void", ("kernel int f(void) { return 1; }", ""),
                 ("kernel void f(global int *result) { *result = 1; }", "")),
                ("only on __global or __local", ("", "int c; atomic_inc(&c);"), ("", "local int c; atomic_inc(&c);"))):
            with self.subTest(words):
                self.assertIn(words, self.only(self.run_on("rusticl", kernel % wrong), "build-compiler-error")["fix"])
                self.mend("rusticl", kernel % right)

    def test_recursion_is_named_even_where_it_crashes_the_compiler(self):
        text = "int f(int n) {\n return n < 2 ? 1 : f(n - 1) + f(n - 2); }\nkernel void k(global int *o) { *o = f(*o % 4); }"
        for device in "rusticl", "oclgrind":
            self.assertEqual(self.only(self.run_on(device, text), "build-recursion")["line"], 2)

    def test_a_variable_with_a_foreign_name_gets_no_translation(self):
        report = self.run_on("rusticl", "kernel void k(global int *o) { o[0] = mod + shared + free; }")
        self.assertEqual({finding.get("fix") for finding in report["findings"]}, {None})

    def test_a_cause_never_hides_the_compilers_message(self):
        for body, cause in ("double d = 1; o[0] = d;", "build-missing-feature"), ("o[0] = 2 \u2212 1;", "build-pasted-character"):
            report = self.run_on("rusticl", "kernel void k(global int *o) { %s }" % body)
            self.assertEqual(self.only(report, cause)["line"], self.only(report, "build-compiler-error")["line"])

    def test_a_lesson_gives_opencls_name_for_a_cuda_one(self):
        self.assertIn("atomic_add(&counts[votes[i]], 1);",
                      self.clexplore("grade", "atomics", FAULTS / "atomics-cuda-name.cl", code=1).stdout)


class Trials(Advice):
    LINEAR = "kernel void k(global int *out) { out[get_global_linear_id()] = 7; }\n"

    def test_a_needed_language_version_is_found_and_the_option_ends_the_guess(self):
        report = self.run_on("rusticl", self.LINEAR, "-s", "out.expect=7", "-g", 4, "-s", "out.count=4", "--check")
        self.assertEqual(([f["id"] for f in report["findings"] if f["severity"] != "note"], report["checked"]),
                         (["guess-language"], "all"))
        option = self.only(report, "guess-language")["fix"].split()[-1]
        self.mend("rusticl", self.LINEAR, "--options", option)

    def test_a_version_that_the_user_chose_stays(self):
        self.only(self.run_on("rusticl", self.LINEAR, "--options", "-cl-std=CL1.2"), "build-compiler-error")

    def test_an_export_has_the_guessed_version(self):
        self.write("k.cl", self.LINEAR)
        self.clexplore("export", "k.cl", "-d", "rusticl", "-o", "program")
        self.assertIn("-cl-std=CL", "".join(path.read_text() for path in (self.folder / "program").glob("*.c")))

    def test_a_lesson_is_not_passed_with_a_guessed_version(self):
        text = (FAULTS / "atomics-cuda-name.cl").read_text().replace("atomicAdd", "atomic_add")
        self.write("k.cl", text.replace("get_global_id(0)", "get_global_linear_id()"))
        self.assertIn("get_global_linear_id", self.clexplore("grade", "atomics", "k.cl", "-d", "rusticl", code=1).stdout)

    def test_a_function_that_the_device_does_not_list_is_not_guessed_into_a_wrong_result(self):
        text = (FAULTS / "cl2-reduce.cl").read_text()
        for device in "rusticl", "oclgrind":
            self.assertRegex(self.only(self.run_on(device, text), "build-compiler-error")["fix"],
                             "-cl-std=CL2.0.*work_group_collective_functions")
        self.only(self.run_on("rusticl", text, "--options", "-cl-std=CL2.0"), "build-unlisted-feature")

    def test_a_linkers_missing_symbol_is_named_with_its_line(self):
        report = self.run_on("pocl", (FAULTS / "cl2-reduce.cl").read_text(), "--options", "-cl-std=CL2.0")
        for error in (finding for finding in report["findings"] if finding["id"] == "build-failed"):
            self.assertEqual(("work_group_reduce_min" in error["message"], error["line"]), (True, 3))
            self.assertIn("work_group_collective_functions", error["fix"])
        self.assertNotIn("build-function-without-body", [finding["id"] for finding in report["findings"]])

    def test_the_type_of_a_guessed_macro_is_found_by_trying(self):
        for body, wanted in (("o[0].x = dot(o[0], (float2)(1, 2));", "float2"), ("o[0].s7 = 1;", "float8"),
                             ("o[0] = o[1] << 2;", "int"), ("o[0] = vload16(0, (global float *)o);", "float16")):
            report = self.run_on("rusticl", "kernel void k(global TYPE *o) { %s }" % body)
            self.assertTrue(self.only(report, "guess-macro")["message"].endswith(f" {wanted}"), report["findings"])
            self.assertEqual([f for f in report["findings"] if f["severity"] == "error"], [])

    def test_where_no_type_helps_the_first_guess_and_its_error_stay(self):
        report = self.run_on("rusticl", "kernel void k(global TYPE *o) { o[0] = sqrt(o, o); }")
        self.assertTrue(self.only(report, "guess-macro")["message"].endswith(" float"))
        self.only(report, "build-compiler-error")
