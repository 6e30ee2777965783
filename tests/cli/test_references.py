"""Results are compared with reference files, within rtol, atol and ulp, and a mismatch is described."""

import json
import re
import shutil
import struct
import subprocess

from harness import DATA, cpu_drivers_only
from kernels import KernelCase

FAULTS = DATA / "faults"
CODES = {"f4": "f", "f8": "d", "i4": "i", "i8": "q", "u8": "Q"}
DTYPES = {"float": "f4", "double": "f8", "int": "i4", "long": "i8", "ulong": "u8"}

# Writes pairs of files whose differences lie around the limit, and prints what NumPy says of each.
NUMPY_CASES = """
import json, numpy as np
np.seterr(all="ignore")
random = np.random.default_rng(12)
cases = []
for n, (kind, own, other) in enumerate([("float", "f4", "f4"), ("float", "f4", "f8"), ("double", "f8", "f8"),
                                        ("double", "f8", "f4"), ("int", "i4", "f8"), ("float", "f4", "i2")] * 2):
    rtol, atol = 10 ** random.uniform(-7, -1) * (n % 4 != 1), 10 ** random.uniform(-6, 1) * (n % 4 != 2)
    want = (random.normal(size=3000) * 10 ** random.uniform(-4, 4, 3000)).astype(other)
    limit = atol + rtol * abs(want.astype("f8"))
    got = (want + limit * random.choice([0, 1, -1, 0.5, 1.0001, -0.9999, 3], 3000)).astype(own)
    for array in (got, want):
        if array.dtype.kind == "f" and n >= 6:
            array[:100] = random.choice([np.nan, np.inf, -np.inf, 0.0, -0.0], 100)
    np.save(f"got{n}.npy", got)
    np.save(f"want{n}.npy", want)
    got, want = got.astype("f8"), want.astype("f8")
    wrong = ~np.isclose(got, want, rtol, atol, equal_nan=True)
    size = np.where(wrong, np.nan_to_num(abs(got - want), nan=np.inf, posinf=np.inf), -1)
    cases.append([kind, rtol, atol, int(wrong.sum()), int(wrong.argmax()), int(size.argmax())])
print(json.dumps(cases))
"""


def ids(report):
    return {finding["id"] for finding in report["findings"]}


def found(report, name):
    (finding,) = [finding for finding in report["findings"] if finding["id"] == name]
    return finding


class ReferenceCase(KernelCase):
    SOURCE = "kernels/compared.cl"

    def npy(self, name, dtype, values, shape=None):
        header = f"{{'descr': '<{dtype}', 'fortran_order': False, 'shape': {shape or (len(values),)}, }}\n"
        self.write(name, b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header.encode()
                   + struct.pack(f"<{len(values)}{CODES[dtype]}", *values))

    def compare(self, kind, got, want, options="", code=1, dtype=None, shape=None):
        self.npy("got.npy", DTYPES[kind], got)
        self.npy("want.npy", dtype or DTYPES[kind], want, shape)
        return self.run_kernel(f"copy_{kind}", f"-s x.file=got.npy -s y.reference=want.npy {options}", code)


class Comparing(ReferenceCase):
    def test_the_verdicts_are_those_of_numpys_isclose(self):
        cases = json.loads(subprocess.run(["/usr/bin/python3", "-c", NUMPY_CASES], cwd=self.folder, check=True,
                                          capture_output=True).stdout)
        self.assertEqual(len(cases), 12)
        for n, (kind, rtol, atol, wrong, first, worst) in enumerate(cases):
            limits = "".join(f" -s y.{key}={value!r}" for key, value in (("rtol", rtol), ("atol", atol)) if value)
            report = self.run_kernel(f"copy_{kind}", f"-s x.file=got{n}.npy -s y.reference=want{n}.npy{limits}", 1)
            y = report["buffers"]["y"]
            self.assertEqual((y["mismatches"], found(report, "mismatch-expect")["index"], y["worst"]["index"]),
                             (wrong, first, worst), f"case {n}")

    def test_integers_are_exact_in_64_bits_whatever_the_file_stores(self):
        big = 2 ** 60
        for kind, got, dtype, want, wrong in [("ulong", [big, big], "u8", [big, big + 1], 1),
                                              ("long", [big, big + 1], "f8", [big, big], 1),
                                              ("ulong", [2 ** 64 - 1, 1], "i8", [-1, 1], 1),
                                              ("ulong", [2 ** 64 - 1, 1], "f8", [2.0 ** 64, 1], 1),
                                              ("double", [big, 1], "i8", [big + 1, 1], 1),
                                              ("int", [2, 5], "f8", [2.5, 2 ** 32 + 5], 2)]:
            report = self.compare(kind, got, want, "-s y.atol=0", dtype=dtype)
            self.assertEqual(report["buffers"]["y"]["mismatches"], wrong, (kind, dtype))
        self.compare("long", [big + 1], [big], "-s y.atol=1", code=0)
        self.compare("long", [big + 2], [big], "-s y.atol=1")

    def test_a_file_that_an_expect_reads_keeps_its_own_type(self):
        self.write("u64.csv", "".join(f"{2 ** 60 + i + 1}\n" for i in range(4)))
        for file in (FAULTS / "u64.npy", "u64.csv"):
            report = self.run_file(FAULTS / "u64.cl", f"-g 4 -s 'ref.file={file}' -s y.expect=ref[i]", 1)
            self.assertEqual(report["buffers"]["y"]["mismatches"], 4)
            self.assertIn("mismatch-pattern-rounding", ids(report))
        self.npy("wide.npy", "i8", [2 ** 32 + 5])
        self.run_kernel("copy_int", "-s x.values=5 -s ref.file=wide.npy -s y.expect=ref[i]", 1)
        self.npy("three.npy", "i4", [3])
        self.run_kernel("copy_float", "-s x.values=1.5 -s ref.file=three.npy -s y.expect=ref[i]/2")

    def test_vectors_are_compared_by_component(self):
        given = f"-s 'x.file={FAULTS}/v4.npy'"
        flat = struct.unpack("<64f", (FAULTS / "v4r.npy").read_bytes()[-256:])
        self.npy("flat.npy", "f8", flat)
        self.write("raw.bin", struct.pack("<64f", *flat))
        for file in (FAULTS / "v4r.npy", "flat.npy", "raw.bin"):
            for options in (f"-s 'ref.file={file}' -s y.expect=ref[i]", f"-s 'y.reference={file}'"):
                report = self.run_file(FAULTS / "v4.cl", f"{given} {options}")
                self.assert_quiet(report)
                self.assertEqual(report["buffers"]["y"]["mismatches"], 0)
        self.run_file(FAULTS / "v4.cl", f"{given} -s ref.file=flat.npy -s y.expect=ref[4*i+lane]")
        self.npy("three.npy", "f8", [1, 2, 3, 4, 5, 8], (2, 3))
        report = self.run_kernel("copy_float3", "-s x.values=1,2,3,4,5,6 -s y.reference=three.npy", 1)
        self.assertEqual(report["buffers"]["y"]["worst"],
                         {"index": 1, "component": "z", "value": 6, "expected": 8, "abs": 2, "rel": 0.25, "ulp": 2 ** 22})

    def test_structs_are_compared_by_component(self):
        self.run_kernel("copy_item", f"-s x.values=1,{2 ** 60},0.5 --dump y=item.npy")
        self.npy("plain.npy", "f8", [1, 2 ** 60, 0.5], (1, 3))
        for file in ("item.npy", "plain.npy"):
            self.run_kernel("copy_item", f"-s x.values=1,{2 ** 60},0.5 -s y.reference={file}")
            report = self.run_kernel("copy_item", f"-s x.values=1,{2 ** 60 + 1},0.5 -s y.reference={file}", 1)
            self.assertEqual(report["buffers"]["y"]["worst"]["component"], "id")

    def test_ulp_counts_the_steps_of_the_buffers_type(self):
        got, want = [1 + 2 ** -22, -2 ** -149, 0.1], [1 - 2 ** -24, 2 ** -149, 0.1]
        for ulp, wrong in ((3, 0), (2, 1), (1, 2), (0, 2)):
            report = self.compare("float", got, want, f"-s y.ulp={ulp}", code=int(wrong > 0), dtype="f8")
            self.assertEqual(report["buffers"]["y"]["mismatches"], wrong)
            self.assertEqual(report["buffers"]["y"]["worst"]["ulp"], 3)
        self.compare("float", [3.4028234e38], [1e300], "-s y.ulp=1", dtype="f8")

    def test_another_length_or_shape_is_reported(self):
        for want in ([1, 2], [1, 2, 3, 4]):
            self.assertIn("input-reference-length-differs", ids(self.compare("int", [1, 2, 3], want, code=2)))
        report = self.run_kernel("copy_int", "-s x.file=got.npy -s ref.file=want.npy -g 3 -s y.expect=ref[i]")
        self.assertIn("input-reference-length-differs", ids(report))
        report = self.compare("int", range(6), range(6), "-s y.shape=2,3 -g 6", code=0, shape=(2, 3))
        self.assertIn("input-reference-shape-differs", ids(report))

    def test_a_reference_gives_the_size_where_nothing_else_does(self):
        self.npy("want.npy", "i4", range(100))
        self.assert_quiet(self.run_kernel("copy_int", "-s x.fill=i -s y.reference=want.npy"))

    def test_the_fix_for_a_guessed_size_works(self):
        self.npy("want.npy", "i4", [0, 1, 0])
        options = "-g 2 -s x.fill=i -s y.fill=0 -s y.reference=want.npy"
        fix = found(self.run_kernel("copy_int", options, 2), "input-reference-length-differs")["fix"]
        self.run_kernel("copy_int", f"{options} -s {fix.split()[-1]}")


class Strictness(ReferenceCase):
    def test_only_finite_reals_set_the_scale_of_the_default_tolerance(self):
        inf = float("inf")
        self.compare("float", [0, 0, inf], [1e-6, 1e-6, inf])
        self.compare("float", [1e-6, 0, inf], [1e-6, 1e-12, inf], code=0)
        self.npy("item.npy", "f8", [1, 7, 1e-7], (1, 3))
        self.run_kernel("copy_item", "-s x.values=1,7,0 -s y.reference=item.npy", 1)
        self.run_kernel("copy_item", "-s x.values=1,7,1e-7 -s y.reference=item.npy")

    def test_variants_are_compared_on_the_scale_of_their_finite_values(self):
        self.write("k.cl", "kernel void k(global float *y) {\n"
                           "int i = get_global_id(0); y[i] = i ? M * 1e-6f : INFINITY; }")
        report = self.report("sweep", "k.cl", "-g", 4, "-s", "y.count=4", "-D", "M=1", "--over", "M=1,2", "--repeat", 1)
        self.assertEqual({result["set"]["M"]: result["ok"] for result in report["results"]}, {1: True, 2: False})

    def test_integers_stay_exact_under_limits_that_are_meant_for_reals(self):
        self.compare("int", [1, 2], [4, 5], "-s y.ulp=4")
        self.npy("item.npy", "f8", [1, 100, 0.5], (1, 3))
        for limit in ("ulp=4", "rtol=0.1", "atol=2"):
            options = f"-s y.reference=item.npy -s y.{limit}"
            self.run_kernel("copy_item", f"-s x.values=1,100,0.5000001 {options}")
            report = self.run_kernel("copy_item", f"-s x.values=1,101,0.5 {options}", 1)
            self.assertEqual({each for each in ids(report) if "tolerance" in each}, {"mismatch-no-tolerance"})

    def test_a_check_that_a_setting_removes_is_named(self):
        self.write("ref.csv", "0\n")
        reference, expect = "-s y.reference=ref.csv", "-s y.expect=0"
        for options, gone in ((f"{reference} {expect}", "y.reference"), (f"{expect} {reference}", "y.expect")):
            report = self.run_kernel("copy_int", f"-s x.values=0 {options}")
            self.assert_says(found(report, "input-check-replaced"), f"replaces {gone}")
        report = self.run_kernel("copy_int", f"-s x.fill=1 -s x.values=0 -s y.expect=1 {expect}")
        self.assertNotIn("input-check-replaced", ids(report))


@cpu_drivers_only
class Devices(ReferenceCase):
    def setUp(self):
        super().setUp()
        self.use_drivers("pocl", "rusticl")

    def write_kernel(self, text):
        self.write("k.cl", f"#ifdef POCL_DEVICE_ADDRESS_BITS\n#define W 8\n#else\n#define W 2\n#endif\n{text}")

    def test_they_are_compared_on_the_scale_of_their_finite_values(self):
        self.write_kernel("kernel void k(global float *y) { int i = get_global_id(0); y[i] = i ? W * 1e-6f : INFINITY; }")
        self.assertEqual(found(self.run_file("k.cl", "-g 4 -d all", 1), "devices-differ-values")["index"], 1)

    def test_a_buffer_whose_type_has_another_size_is_not_called_equal(self):
        self.write_kernel("typedef struct { int v[W]; } S;\nkernel void k(global S *y) { y[get_global_id(0)].v[0] = W; }")
        finding = found(self.run_file("k.cl", "-g 2 -d all"), "devices-differ-size")
        self.assertEqual((finding["severity"], finding["buffer"]), ("warning", "y"))


class Describing(ReferenceCase):
    def test_each_tolerance_that_is_named_passes(self):
        for got, want in [([1, 2.001, 300.7], [1, 2, 300]), ([0.0995, 7], [0.09949, 7.0996]), ([9.99, 1], [9.8901, 1])]:
            report = self.compare("float", got, want, "-s y.tolerance=1e-6")
            settings = re.findall(r"y\.\w+=\S+", found(report, "mismatch-tolerance-needed")["message"])
            self.assertEqual(len(settings), 3)
            for setting in settings:
                self.compare("float", got, want, f"-s y.tolerance=1e-6 -s {setting}", code=0)
        self.assertIn("mismatch-no-tolerance", ids(self.compare("float", [1, float("nan")], [1, 2])))

    def test_the_worst_is_shown_beside_the_first(self):
        report = self.compare("int", [1, 3, 30, 5], [1, 2, 3, 4])
        self.assert_says(found(report, "mismatch-expect"), "y[1] is 3, expected 2")
        self.assert_says(found(report, "mismatch-worst"), "y[2] is 30, expected 3")

    def test_a_pattern_is_named_only_if_it_holds_for_all_differences(self):
        want = [(i * i * 7) % 101 + 1 for i in range(48)]
        wide = [value * 10 ** 8 for value in want]
        cases = [("modulo", "long", [value % 2 ** 32 for value in wide], wide, ""),
                 ("transposed", "int", [want[c * 8 + r] for r in range(8) for c in range(6)], want, "-s y.shape=8,6 -g 48"),
                 ("transposed", "int", [want[c * 6 + r] for r in range(6) for c in range(6)], want[:36], ""),
                 ("shifted", "int", want[1:] + [0], want, ""),
                 ("shifted", "float", [0] + want[:-1], want, ""),
                 ("shifted", "int", want[8:] + [0] * 8, want, "-s y.shape=8,6 -g 48"),
                 ("edge", "int", [v * (0 < i % 8 < 7 and 0 < i // 8 < 5) for i, v in enumerate(want)], want,
                  "-s y.shape=8,6 -g 48"),
                 ("rounding", "float", [value * (1 + 2 ** -22) for value in want], want, "-s y.ulp=0")]
        for name, kind, got, expected, options in cases:
            for spoilt, patterns in ((0, {f"mismatch-pattern-{name}"}), (1000, set())):
                got[20] += spoilt
                report = self.compare(kind, got, expected, options)
                self.assertEqual({each for each in ids(report) if "pattern" in each}, patterns, name)


class Settings(ReferenceCase):
    def test_a_file_of_format_2_opens_and_saves_unchanged(self):
        frozen = (DATA / "formats/experiment-2.ini").read_bytes()
        saved = self.write("two.ini", frozen)
        shutil.copy(DATA / self.SOURCE, self.folder)
        self.write("near.csv", "1\n2\n3\n4\n")
        buffers = self.run_file("two.ini", "--save two.ini")["buffers"]
        self.assertEqual((buffers["near"]["mismatches"], buffers["next"]["worst"]["ulp"]), (0, 1))
        self.assertEqual(saved.read_bytes(), frozen)
        for key in ("near.rtol", "near.atol", "next.ulp"):
            self.run_file("two.ini", f"-s {key}=0", 1)

    def test_the_format_is_2_only_while_a_key_needs_it(self):
        (self.folder / "far").mkdir()
        self.compare("int", [1], [1], "--save far/x.ini", code=0)
        self.assertRegex((self.folder / "far/x.ini").read_text(), r"(?s)format = 2.*reference = \.\./want.npy")
        self.assertEqual(self.run_file("far/x.ini")["buffers"]["y"]["mismatches"], 0)
        report = self.run_file("far/x.ini", "-s y.reference= --save far/x.ini")
        self.assertNotIn("mismatches", report["buffers"]["y"])
        self.assertIn("format = 1", (self.folder / "far/x.ini").read_text())

    def test_a_key_without_a_value_is_unset(self):
        self.run_kernel("copy_int", "-g 6 -l 3 -s x.fill=7 -s y.expect=8 --save x.ini", 1)
        self.run_file("x.ini", "-s y.expect= -s x.fill= -s local= -s copy_int.global= --save x.ini")
        self.assertNotRegex((self.folder / "x.ini").read_text(), "expect|fill|local|global")
        self.assertIn("input-no-source", ids(self.run_file("x.ini", "-s experiment.source=", 2)))

    def test_a_sweep_holds_its_variants_against_the_reference(self):
        self.write("want.csv", "4\n")
        report = self.report("sweep", FAULTS / "def.cl", "-g", 1, "-D", "B=16", "-s", "y.count=1",
                             "-s", "y.reference=want.csv", "--over", "B=16,32")
        self.assertEqual([variant["ok"] for variant in report["results"]], [True, False])

    @cpu_drivers_only  # grading needs Oclgrind
    def test_a_lesson_may_have_a_reference_in_place_of_an_expect(self):
        self.write("course/want.csv", "0\n2\n4\n")
        self.write("course/twice.txt", "Double the index.\n")
        for name, factor in (("course/twice.cl", 0), ("course/solution.cl", 2), ("wrong.cl", 3)):
            self.write(name, f"kernel void twice(global int *y) {{ y[get_global_id(0)] = {factor} * get_global_id(0); }}")
        self.write("course/twice.ini", "[experiment]\nformat = 2\ntitle = Twice\nsource = twice.cl\n"
                   "[lesson]\ntext = twice.txt\nsolution = solution.cl\nchecks = n=3\n"
                   "[params]\nn = 3\n[buffer y]\ncount = n\nreference = want.csv\n")
        self.clexplore("grade", "course/twice.ini", "course/solution.cl")
        self.assertIn("y[1] is 3, expected 2", self.clexplore("grade", "course/twice.ini", "wrong.cl", code=1).stdout)

    def test_a_macro_means_in_an_expression_what_it_means_in_the_kernel(self):
        for defines, value in (("-D A=16 -D B=A/2", 2), ("-D B=A/2 -D A=16", 2), ("-D B=4+4", 20), ("-D 'B=(4+4)'", 8)):
            report = self.run_file(FAULTS / "def.cl", f"{defines} -g 1 -s y.count=64/B -s y.fill=64/B -s y.expect=64/B")
            self.assertEqual((report["buffers"]["y"]["count"], report["buffers"]["y"]["max"]), (value, value))

    @cpu_drivers_only
    def test_a_raw_file_without_padding_is_named_as_the_cause(self):
        raw = (FAULTS / "raw-float3.bin").read_bytes()
        self.write("points.bin", raw)
        report = self.run_file(FAULTS / "raw-float3.cl", "-g 8 -s point.file=points.bin", 1)
        self.assert_says(self.finding(report, "out-of-bounds"), "exactly 8 elements", "padding")
        report = self.run_file(FAULTS / "raw-float3.cl", "-g 9 -s point.file=points.bin", 1)
        self.assertNotIn("padding", str(report["findings"]))
        report = self.run_file(FAULTS / "raw-float3.cl", "-s point.count=8 -s point.file=points.bin")
        self.assertIn("input-data-without-padding", ids(report))
        report = self.run_file(FAULTS / "raw-float3.cl", "-g 8 -s point.file=points.bin --check", 1)
        self.assertIn("input-data-without-padding", ids(report))
        self.write("five.bin", raw[:60])
        report = self.run_file(FAULTS / "raw-float3.cl", "-s point.file=five.bin", 2)
        self.assert_says(found(report, "input-data-partial-element"), "exactly 5 elements")
        self.write("padded.bin", b"".join(raw[at:at + 12] + bytes(4) for at in range(0, 96, 12)))
        self.npy("points.npy", "f4", struct.unpack("<24f", raw), (8, 3))
        for file in ("padded.bin", "points.npy"):
            report = self.run_file(FAULTS / "raw-float3.cl", f"-g 8 -s point.file={file} --print z")
            self.assertEqual(report["buffers"]["z"]["values"], list(struct.unpack("<24f", raw)[2::3]))
