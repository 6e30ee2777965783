"""Each option of the first release has its effect, in each command that takes it."""

import struct

from harness import cpu_drivers_only
from released import FORMATS, ContractCase

SHORT = "-d 0 -k echo -g 6x4 -l 3,2 --offset 1,2 -s k=9 -D A=4 -D HEADERS -I headers -I more-headers"
ATTACHED = "-d0 -kecho -g6,4 -l3x2 --offset=1x2 -sk=9 -DA=4 -DHEADERS -Iheaders -Imore-headers"
LONG = ("--device 0 --kernel echo --global 6x4 --local 3,2 --offset 1,2 --set k=9 --define A=4 --define HEADERS "
        "--include headers --include=more-headers")
REST = "--options -DB=5 --options=-cl-mad-enable --timeout 60 --no-guard -s out.count=7"
ECHOED = [406, 203, 201, 9, 4, 5, 30]
EXPECT = "-s 'out.expect=" + "".join(f"i == {i} ? {value} : " for i, value in enumerate(ECHOED)) + "0'"
SPIN = "kinds.cl -k spin -g 1 -s stop.fill=0 --timeout 0.2"


class OptionsThatSetUpARun(ContractCase):
    def test_in_run(self):
        for options in SHORT, ATTACHED, LONG:
            with self.subTest(options):
                report = self.parsed(f"run echo.cl {options} {REST} --repeat 3 --print out")
                self.assertEqual(report["buffers"]["out"]["values"], ECHOED)
                self.assertEqual(report["steps"][0]["time_ns"]["runs"], 3)

    def test_in_sweep(self):
        for options in SHORT, LONG:
            results = self.parsed(f"sweep echo.cl {options} {REST} {EXPECT} --repeat 1 --over k=9,8")["results"]
            self.assertEqual([(result["set"], result["ok"]) for result in results], [({"k": 9}, True), ({"k": 8}, False)])

    def test_in_export(self):
        self.assert_no_complaint(self.parsed(f"export echo.cl {SHORT} {REST} {EXPECT} -o short"))
        self.assert_no_complaint(self.parsed(f"export echo.cl {LONG} {REST} {EXPECT} --output long"))
        self.finding(self.parsed(f"export echo.cl {SHORT} {REST} {EXPECT} -s k=8 -owrong"), "mismatch", "warning")
        for folder in "short", "long", "wrong":
            self.assertIn("clEnqueueNDRangeKernel", (self.folder / folder / "host.c").read_text())

    def test_in_the_explorer_which_without_a_terminal_runs_or_lists(self):
        for options in SHORT, LONG:
            self.shell(f"echo.cl {options} {REST} {EXPECT} --repeat 1")
        self.shell(f"echo.cl {SHORT} {REST} {EXPECT} -s k=8", code=1)
        self.assertIn(self.parsed("list")["devices"][0]["name"], self.shell("").stdout)

    def test_in_the_explorer_on_a_terminal(self):
        self.start("echo.cl", "-k", "count", "-g", 3, "-s", "k=7001")
        self.see("7001 7002 7003")

    def test_a_define_without_a_value_is_1_and_may_take_parameters(self):
        report = self.parsed("run echo.cl -k echo -g 1 -s out.count=7 -D A -D 'F(x)=x*3' -D 'B=F(2)' --print out")
        self.assertEqual(report["buffers"]["out"]["values"][4:6], [1, 6])

    def test_set_takes_a_parameter_a_buffers_key_and_a_steps_key(self):
        report = self.parsed("run kinds.cl -k add -s n=4 -s global=n -s add.local=2 -s to.count=n -s to.fill=i*n "
                             "-s from.values=1,2,3,4 --print to --print from")
        self.assert_shape(report, {"steps": [{"global": [4], "local": [2]}],
                                   "buffers": {"to": {"values": [1, 6, 11, 16]}, "from": {"values": [1, 2, 3, 4]}}})

    def test_local_may_be_auto(self):
        self.assertIsNone(self.parsed("run echo.cl -g 4 -l 2 -l auto")["steps"][0]["local"])

    @cpu_drivers_only
    def test_no_guard_leaves_out_the_search_for_accesses_outside_buffers(self):
        reads_too_far = "kinds.cl -k add -g 4 -s to.count=4 -s from.count=3"
        self.finding(self.parsed(f"run {reads_too_far}", code=1), "out-of-bounds")
        self.assert_no_complaint(self.parsed(f"run {reads_too_far} --no-guard"))

    @cpu_drivers_only
    def test_timeout_stops_a_launch(self):
        for line in f"run {SPIN}", f"sweep {SPIN}", f"export {SPIN} -o out":
            self.assertIn("0.2", self.finding(self.parsed(line, code=1), "timeout")["message"])

    @cpu_drivers_only
    def test_check_finds_a_race_in_run_and_in_the_explorer(self):
        self.shell("run kinds.cl -k race -g 4")
        self.shell("run kinds.cl -k race -g 4 --check", code=1)
        self.shell("kinds.cl -k race -g 4 --check", code=1)

    @cpu_drivers_only
    def test_a_device_is_named_by_number_type_or_part_of_a_name(self):
        self.use_drivers("pocl", "rusticl")
        ids = {device["platform"]: device["id"] for device in self.parsed("list -d all")["devices"]}
        for spec, platform in (ids["rusticl"], "rusticl"), ("LLVMpipe", "rusticl"), ("pocl", "Portable Computing Language"):
            self.assert_shape(self.parsed(f"list --device {spec}"), {"devices": [{"platform": platform}]})
        self.assert_shape(self.parsed("list -d cpu"), {"devices": [{"type": "cpu"}]})
        self.parsed("list -d gpu", code=3)
        self.assertEqual(self.parsed("run echo.cl -d rusticl")["device"]["platform"], "rusticl")


class OptionsOfOneCommand(ContractCase):
    def test_run_prints_dumps_and_saves(self):
        done = self.shell("run echo.cl -g 3 -s k=7001 --print out --dump out=a.csv --dump=out=a.raw --dump out=a.npy "
                          "--dump out=a.pgm --dump out=a.ppm --dump out=a.png --save saved.ini")
        self.assertRegex(done.stdout, r"7001\D+7002\D+7003")
        packed = struct.pack("=3i", 7001, 7002, 7003)
        written = {path.suffix: path.read_bytes() for path in self.folder.glob("a.*")}
        self.assertEqual(written[".csv"].split(), [b"7001", b"7002", b"7003"])
        self.assertEqual(written[".raw"], packed)
        self.assertTrue(written[".npy"].endswith(packed))
        for suffix, start in (".npy", b"\x93NUMPY"), (".pgm", b"P5"), (".ppm", b"P6"), (".png", b"\x89PNG"):
            self.assertTrue(written[suffix].startswith(start), suffix)
        self.assertEqual(self.parsed("run saved.ini --print out")["buffers"]["out"]["values"], [7001, 7002, 7003])

    def test_results_go_to_stdout_and_findings_to_stderr(self):
        line = "run echo.cl -g 3 -s k=7001 -s out.expect=0 --print out"
        message = self.finding(self.parsed(line, code=1), "mismatch")["message"]
        done = self.shell(line, code=1)
        self.assertIn("7003", done.stdout)
        self.assertIn(message, done.stderr)

    def test_sweep_tries_every_local_size_or_every_combination(self):
        results = self.parsed("sweep echo.cl -g 4 --repeat 1")["results"]
        self.assertLessEqual({1, 2, 4}, {result["set"]["local"] for result in results})
        results = self.parsed("sweep echo.cl -g 4 --repeat 1 --over k=1,2 --over=local=2,4")["results"]
        self.assertCountEqual([result["set"] for result in results],
                              [{"k": k, "local": local} for k in (1, 2) for local in (2, 4)])

    def test_list_adds_the_properties_with_all(self):
        for flag in "-a", "--all":
            self.assertIn("CL_DEVICE_NAME", self.parsed(f"list {flag}")["devices"][0]["properties"])

    def test_doctor_tests_one_device_and_reports_in_markdown(self):
        self.hide_oclgrind()
        (device,) = self.parsed("doctor --device 0")["devices"]
        report = self.shell("doctor --report -d all").stdout
        self.assertRegex(report, r"(?m)^#+ \w")
        self.assertIn(device["name"], report)

    def test_grade_takes_a_device_a_folder_and_several_files(self):
        self.copy(FORMATS / "week1", "week1")
        report = self.parsed("grade week1/1-scale.ini week1/scale.cl -d 0 --timeout 60 week1/scale-solution.cl", code=1)
        self.assertEqual([(result["file"], result["ok"]) for result in report["results"]],
                         [("week1/scale.cl", False), ("week1/scale-solution.cl", True)])
        self.shell("grade --lessons=week1 --device=0 scale week1/scale-solution.cl")

    def test_the_bundled_names_stay(self):
        entries = {entry["name"]: entry["lesson"] for entry in self.parsed("kernels")["kernels"]}
        experiments = ("blur grid-add hello histogram life mandelbrot matmul-ladder n-body reduce-ladder saxpy sobel "
                       "stream string-copy transpose-ladder vector-add")
        lessons = "ids bounds rows groups vectors local barriers atomics sum scan coalescing tiling transfers"
        self.assert_shape(entries, dict.fromkeys(experiments.split(), False) | dict.fromkeys(lessons.split(), True))
        self.assertIn("values", self.parsed("run vector-add --print output")["buffers"]["output"])
        self.finding(self.parsed("run ids", code=1), "mismatch")
