"""The options, the JSON and the exit codes of `run`."""

import shutil

from small import EXPERIMENTS, SmallCase, values

SAXPY = """[experiment]
format = 1
title = Scale and add
; relative to this file
source = small.cl
options = -cl-mad-enable

[params]
n = 1000
alpha = 2.5

[defines]
TILE = 16

[buffer x]
count = n
fill = i * 0.5

[buffer y]
count = n
fill = random(0, 1)
transfer = map
expect = alpha * x[i] + y[i]
tolerance = 1e-6

[step saxpy]
global = n
local = auto
bytes = 3 * 4 * n
flops = 2 * n
"""

STEPS = """[experiment]
source = small.cl
[params]
amount = 5
[buffer a]
values = 1 2
[buffer b]
values = 10 20
[step one]
kernel = add
arg.to = a
[step two]
kernel = add
arg.to = b
arg.amount = amount * 100
[step add]
arg.to = a
arg.amount = 1000
"""


class Options(SmallCase):
    def test_the_report_has_every_documented_key(self):
        self.write("saxpy.ini", SAXPY)
        report = self.report("run", "saxpy.ini", "--repeat", 7, "--print", "x", "--print", "y")
        self.assertEqual((report["ok"], report["output"], report["findings"]), (True, "", []))
        self.assertIsInstance(report["log"], str)
        device = report["device"]
        self.assertEqual((device["id"], device["type"], device["registered"]), (0, "cpu", True))
        self.assertTrue(device["name"] and device["platform"])
        step, = report["steps"]
        time = step["time_ns"]
        self.assertEqual((step["kernel"], step["global"], step["local"]), ("saxpy", [1000], None))
        self.assertEqual((time["runs"], time["clock"]), (7, "device"))
        self.assertTrue(time["first"] > 0 and 0 < time["min"] <= time["median"] <= time["max"])
        self.assertAlmostEqual(step["gbps"], 12000 / time["median"])
        self.assertAlmostEqual(step["gflops"], 2000 / time["median"])
        x, y = report["buffers"]["x"], report["buffers"]["y"]
        self.assertEqual([x[key] for key in ("type", "count", "changed", "min", "max", "mean")],
                         ["float", 1000, 0, 0, 499.5, 249.75])
        self.assertEqual((y["changed"], y["mismatches"]), (999, 0))
        noise = [after - 2.5 * before for before, after in zip(x["values"], y["values"])]
        self.assertTrue(-0.001 < min(noise) < 0.05 and 0.95 < max(noise) < 1.001)
        self.assertEqual(values(self.report("run", "saxpy.ini", "--print", "y"), "y"), y["values"])

    def test_steps_share_buffers_and_bind_their_own_arguments_in_one_pass(self):
        self.write("steps.ini", STEPS)
        for options in ([], ["--repeat", 1], ["--repeat", 9, "--no-guard"]):
            report = self.report("run", "steps.ini", "--print", "a", "--print", "b", *options)
            self.assertEqual((values(report, "a"), values(report, "b")), ([1006, 1007], [510, 520]))
        self.assertEqual([step["name"] for step in report["steps"]], ["one", "two", "add"])
        report = self.report("run", "steps.ini", "-s", "two.global=1", "-s", "two.arg.amount=-10", "--print", "b")
        self.assertEqual(values(report, "b"), [0, 20])

    def test_one_kernel_of_an_experiment_runs_alone_with_a_note_on_what_is_expected(self):
        report = self.report("run", "stream", "-k", "copy", "-s", "n=8", code=1)
        self.assertEqual(([step["kernel"] for step in report["steps"]], report["buffers"]["c"]["max"]), (["copy"], 1))
        self.assertIn("3 other steps", self.finding(report, "input", "note")["message"])

    def test_the_first_kernel_runs_with_a_note_on_the_others(self):
        report = self.report("run", "small.cl")
        self.assertEqual(report["steps"][0]["kernel"], "saxpy")
        self.assertIn("where", self.finding(report, "guess", "note")["message"])

    def test_the_range_reaches_the_kernel_in_every_spelling(self):
        for options in (["-g", "2x2", "-l", "2x1", "--offset", "3x1"],
                        ["--global=2,2", "--local", "2, 1", "--offset=3,1"],
                        ["-g2X2", "-s", "where.local=2,1", "--set", "where.offset = 3, 1"]):
            report = self.kernel("where", "out.count=4", options=[*options, "--print", "out"])
            self.assertEqual(values(report, "out"), [213, 214, 223, 224])
            self.assertEqual([report["steps"][0][key] for key in ("global", "local", "offset")],
                             [[2, 2], [2, 1], [3, 1]])

    def test_defines_include_folders_and_options_reach_the_build(self):
        self.write("my headers/base.h", "#define BASE 1000\n")
        self.write("macros.cl", '#include "base.h"\n__kernel void k(__global int *out) {\n'
                   "out[0] = BASE + TENS + FLAG + TWICE(HUNDREDS) + 10000 * __FAST_RELAXED_MATH__; }")
        report = self.report("run", "macros.cl", "-I", "my headers", "-DTENS=20", "-D", "FLAG", "-D", "TWICE(x)=2*x",
                             "--options", "-cl-fast-relaxed-math -D HUNDREDS=200", "--print", "out")
        self.assertEqual(values(report, "out")[0], 11421)
        self.assertNotIn("guess", [finding["kind"] for finding in report["findings"]])

    def test_a_device_is_chosen_by_number_type_or_name_and_all_runs_each(self):
        self.use_drivers("pocl", "rusticl")
        both = self.report("run", "vector-add", "-d", "ALL", "--print", "output")
        self.assertEqual((both["ok"], [values(run, "output")[-1] for run in both["runs"]]), (True, [18, 18]))
        ids = {run["device"]["platform"] == "rusticl": run["device"]["id"] for run in both["runs"]}
        for spec, expected in ((ids[True], ids[True]), ("RustiCL", ids[True]), ("pocl", ids[False])):
            self.assertEqual(self.report("run", "vector-add", "--device", spec)["device"]["id"], expected)
        self.assertEqual(self.report("run", "vector-add", "-d", "cpu")["device"]["type"], "cpu")
        self.assertEqual(self.report("run", "nothing", "-d", "all", code=2)["runs"], [])

    def test_integers_are_exact_to_64_bits(self):
        report = self.kernel("wide", f"top={2**64 - 1}", f"low.values={1 - 2**63}, {2**53 + 1}", "high.count=1",
                             options=["-g", 1, "--print", "low", "--print", "high"])
        self.assertEqual((values(report, "low"), values(report, "high")), ([-2**63, 2**53 + 1], [2**64 - 1]))
        self.assertEqual((report["buffers"]["low"]["min"], report["buffers"]["high"]["max"]), (-2**63, 2**64 - 1))

    def test_nan_and_infinities_are_strings(self):
        report = self.kernel("saxpy", "alpha=1e30", "x.values=1e30 -1e30 nan 0", "y.fill=0.1", options=["--print", "y"])
        self.assertEqual(values(report, "y"), ["inf", "-inf", "nan", 0.1])
        self.assertEqual([report["buffers"]["y"][key] for key in ("min", "max", "mean")], ["-inf", "inf", "nan"])
        self.assertEqual(self.finding(report, "not-finite", "warning")["buffer"], "y")

    def test_print_shows_every_value_and_vectors_lie_flat(self):
        report = self.kernel("keep", "data.type=int3", "data.values=1 2 3 4 5 6", options=["--print", "data"])
        self.assertEqual((report["buffers"]["data"]["count"], values(report, "data")), (2, [1, 2, 3, 4, 5, 6]))
        self.assertNotIn("values", self.kernel("add")["buffers"]["to"])
        text = self.clexplore("run", "vector-add", "-s", "n=500", "--print", "output").stdout
        self.assertIn(", ".join(map(str, range(0, 1000, 2))), " ".join(text.split()))

    def test_a_wrong_result_a_build_error_and_a_hang_give_exit_code_1(self):
        mismatch = self.finding(self.kernel("add", "to.values=1 2", "amount=1", "to.expect=2", code=1), "mismatch")
        self.assertEqual((mismatch["buffer"], mismatch["index"]), ("to", 1))
        self.write("bad.cl", "__kernel void k(__global int *a)\n{\n    a[0] = b;\n}\n")
        report = self.report("run", "bad.cl", code=1)
        self.assertEqual([self.finding(report, "build")[key] for key in ("file", "line", "column")], ["bad.cl", 3, 12])
        self.assertIn("bad.cl:3:12", report["log"])
        self.finding(self.kernel("spin", "stop.values=0", options=["--timeout", 0.3], code=1), "timeout")

    def test_check_adds_oclgrinds_findings(self):
        self.assertTrue(self.report("run", "vector-add", "--check")["ok"])
        self.finding(self.kernel("wide", options=["-g", 4, "--check"], code=1), "race")

    def test_a_saved_experiment_of_format_1_with_every_key_still_runs(self):
        shutil.copytree(EXPERIMENTS, self.folder / "mes expériences")
        report = self.report("run", "mes expériences/every-key.ini", "--print", "result", "--print", "spare",
                             "--print", "spans")
        self.assertEqual(values(report, "result"), [11188, 11196, 11183, 11175])
        self.assertEqual((values(report, "spare"), values(report, "spans")), ([1, 2], [0, 1, 1, 4, 2, 7, 3, 10]))
        self.assertEqual(report["findings"], [])

    def test_without_a_terminal_it_lists_the_devices_and_gives_a_hint(self):
        done = self.clexplore()
        self.assertMentions(done.stdout + done.stderr, self.report("list")["devices"][0]["name"], "clexplore run")
        self.assertIn("HelloWorld", self.clexplore("hello").stdout)

    def test_help_and_version_need_no_driver(self):
        self.use_drivers()
        self.assertRegex(self.clexplore("--version").stdout, r"^clexplore \d")
        self.assertMentions(self.clexplore("--help").stdout, "clexplore run", "clexplore kernels", "Exit codes")
        for words in (["run", "--help"], ["help", "run"], ["run", "-h"]):
            self.assertMentions(self.clexplore(*words).stdout, "--dump BUFFER=FILE", "-s, --set", "--save")
