"""Each exit code of each command, and the JSON object that comes with it."""

import subprocess

from harness import PATIENCE, PROGRAM, cpu_drivers_only
from released import DEVICE, ContractCase

NO_RUN = {"ok": False, "device": None, "log": "", "output": "", "steps": [], "buffers": {}}
FAILURES = {
    "list": {"devices": []},
    "doctor": {"ok": False, "devices": []},
    "kernels": {"kernels": []},
    "bench": {"ok": False, "results": []},
    "run echo.cl": NO_RUN,
    "run echo.cl -d all": {"ok": False, "runs": []},
    "sweep echo.cl": {"device": None, "results": []},
    "export echo.cl -o out": {"ok": False, "files": []},
    "grade ids echo.cl": {"ok": False, "results": []},
}
NEED_A_DEVICE = [line for line in FAILURES if line != "kernels"]


class ExitCodes(ContractCase):
    def fails(self, line, code, kind, shape=None):
        """With --json and without."""
        with self.subTest(line):
            report = self.parsed(line, code)
            self.finding(report, kind)
            self.assert_shape(report, shape or dict)
            self.shell(line, code)

    def test_0_for_success_and_for_warnings(self):
        self.hide_oclgrind()
        for line in "list", "doctor", "kernels", "run echo.cl", "sweep echo.cl -g 2 --repeat 1", "export echo.cl -o out":
            self.shell(line)
        report = self.parsed("run kinds.cl -k mixed -g 1 -s odd.count=3")
        self.finding(report, "not-finite", "warning")
        self.assertIs(report["ok"], True)

    def test_1_for_a_kernel_that_does_not_build(self):
        self.write("bad.cl", "__kernel void bad(__global int *out)\n{\n    out[0] = ;\n}\n")
        self.fails("run bad.cl", 1, "build", {"ok": False, "device": DEVICE, "log": str, "output": "", "build_ns": int,
                                              "steps": [], "buffers": {}, "transfers": []})
        self.fails("sweep bad.cl", 1, "build", {"results": []})
        self.fails("export bad.cl -o out", 1, "build", {"ok": False, "files": []})
        self.shell("bad.cl", code=1)

    def test_1_for_a_kernel_that_cannot_be_launched_or_is_wrong(self):
        self.fails("run echo.cl -g 4 -l 3", 1, "launch", {"ok": False, "steps": []})
        self.fails("run echo.cl -s out.expect=-1", 1, "mismatch", {"ok": False, "steps": [dict]})
        self.fails("run echo.cl -s out.expect=-1 -d all", 1, "mismatch", {"ok": False, "runs": [{"ok": False}]})
        self.fails("sweep echo.cl -g 2 -s out.expect=-1", 1, "mismatch", {"results": [{"ok": False}]})

    def test_1_for_a_submission_that_fails_or_is_empty(self):
        self.write("empty.cl", "")
        self.assert_shape(self.parsed("grade ids echo.cl empty.cl", code=1), {"ok": False, "results": [{"ok": False}]})

    @cpu_drivers_only
    def test_1_for_a_bench_that_lacks_a_figure(self):
        self.use_drivers()
        self.register_mock("wrong-counters")
        self.assert_shape(self.parsed("bench", code=1), {"ok": False, "results": [{"launch_us": None}]})

    def test_2_for_bad_usage(self):
        for line, shape in FAILURES.items():
            self.fails(f"{line} --nonsense", 2, "input", shape)
        self.shell("--nonsense", code=2)

    def test_2_for_a_bad_input_file(self):
        self.write("bad.ini", "[experiment]\nsource = echo.cl\nnonsense = 1\n")
        self.write("newer.ini", "[experiment]\nformat = 999\nsource = echo.cl\n")
        for line, shape in FAILURES.items():
            for name in ("nowhere.cl", "bad.ini", "newer.ini") if "echo.cl" in line and "grade" not in line else ():
                self.fails(line.replace("echo.cl", name), 2, "input", shape)
        self.fails("grade bad.ini echo.cl", 2, "input", {"ok": False, "results": []})
        self.fails("grade ids headers", 2, "input", {"ok": False, "results": []})
        self.fails("kernels --lessons nowhere", 2, "input")
        self.shell("bad.ini", code=2)

    def test_2_for_a_name_that_the_kernel_lacks(self):
        for line in "run echo.cl -k nothing", "run echo.cl --print nothing", "sweep echo.cl --over nothing=1":
            self.finding(self.parsed(line, code=2), "input")

    def test_2_for_a_submission_that_cannot_be_read_while_the_others_are_graded(self):
        results = self.parsed("grade ids nowhere.cl echo.cl", code=2)["results"]
        self.assertEqual([result["file"] for result in results], ["nowhere.cl", "echo.cl"])

    def test_2_for_output_that_cannot_be_written(self):
        for line in ("run echo.cl --dump out=echo.cl/a.csv", "run echo.cl --save echo.cl/a.ini",
                     "run echo.cl --trace echo.cl/a.json", "export echo.cl -o headers"):
            self.finding(self.parsed(line, code=2), "input")
        for arguments in ["list"], ["kernels", "--json"], ["run", "echo.cl"]:
            with open("/dev/full", "wb") as full:
                done = subprocess.run([PROGRAM, *arguments], cwd=self.folder, env=self.environment, stdout=full,
                                      stderr=subprocess.DEVNULL, timeout=PATIENCE, check=False)
            self.assertEqual(done.returncode, 2, arguments)

    def test_3_where_no_device_matches(self):
        self.hide_oclgrind()
        for line in NEED_A_DEVICE:
            if "-d all" not in line:
                self.fails(f"{line} -d abacus", 3, "driver", FAILURES[line])

    def test_3_where_there_is_no_device(self):
        self.remove_drivers()
        for line in NEED_A_DEVICE:
            self.fails(line, 3, "driver", FAILURES[line])
        self.shell("", code=3)
        self.shell("echo.cl", code=3)
        self.shell("kernels")

    @cpu_drivers_only
    def test_3_where_no_device_works(self):
        self.remove_drivers()
        self.register_mock("abort-at-context")
        self.assert_shape(self.parsed("doctor", code=3),
                          {"ok": False, "devices": [{"works": False, "failed_stage": "context", "detail": str}]})
        self.assert_shape(self.parsed("bench", code=3), {"ok": False})
        self.finding(self.parsed("run echo.cl", code=3), "driver")

    def test_3_for_check_without_oclgrind(self):
        self.hide_oclgrind()
        self.finding(self.parsed("run echo.cl --check", code=3), "driver")
