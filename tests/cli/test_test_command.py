"""`clexplore test` passes only what was compared and is right, and one bad test costs only itself."""

import os
import signal
import subprocess
from xml.etree import ElementTree

from captures import KERNELS, experiment, write_capture
from harness import PATIENCE, PROGRAM, Case, cpu_drivers_only


def verdicts(report):
    return [(result["file"], result["verdict"], result["ok"]) for result in report["results"]]


class TestCommand(Case):
    def setUp(self):
        super().setUp()
        self.write("k.cl", KERNELS)
        self.write("t/right.ini", experiment())

    def junit(self):
        return ElementTree.parse(self.folder / "report.xml").getroot().find("testsuite")

    def test_folders_are_searched_once_and_other_programs_files_are_left_out(self):
        self.write("t/deep/more.ini", experiment(source="../../k.cl"))
        self.write("t/tox.ini", "[tox]\nenvlist = py3\n")
        (self.folder / "t/deep/up").symlink_to("..")
        report = self.report("test", "t", "t/right.ini")
        self.assertEqual(verdicts(report), [("t/deep/more.ini", "passed", True), ("t/right.ini", "passed", True)])
        self.assertEqual([finding["file"] for finding in report["findings"]], ["t/tox.ini"])
        self.assertIn("2 of 2 passed", self.clexplore("test", "t").stdout)

    def test_comparing_nothing_or_only_an_input_is_no_pass(self):
        self.write("u/nothing.ini", experiment(check=""))
        self.write("u/input.ini", experiment(check="[buffer a]\nfill = 1\nexpect = 1"))
        report = self.report("test", "u", code=1)
        self.assertEqual([verdict[1:] for verdict in verdicts(report)], [("compares-nothing", False)] * 2)
        self.assertFalse(report["ok"])

    def test_a_loop_that_launches_nothing_is_no_pass(self):
        self.write("u/idle.ini", experiment(check="expect = 0\n[loop time]\nsteps = twice\nwhile = b[0] > 0"))
        self.assertEqual(verdicts(self.report("test", "u", code=1)), [("u/idle.ini", "compares-nothing", False)])

    def test_a_link_to_nothing_is_named_as_that(self):
        (self.folder / "t/gone.ini").symlink_to("nowhere.ini")
        error = self.finding(self.report("test", "t", code=2)["results"][0], "input")
        self.assertIn("link that leads to no file", error["fix"])

    def test_an_empty_folder_a_missing_file_and_a_damaged_one_are_no_pass(self):
        (self.folder / "empty").mkdir()
        self.write("u/typo.ini", "[experimnet]\nsource = x\n")
        report = self.report("test", "t", "empty", "gone.ini", "u", "--junit", "report.xml", code=2)
        self.assertEqual({file: ok for file, _, ok in verdicts(report)},
                         {"t/right.ini": True, "empty": False, "gone.ini": False, "u/typo.ini": False})
        self.assertEqual((self.junit().get("tests"), self.junit().get("errors")), ("4", "3"))

    @cpu_drivers_only
    def test_a_hang_and_a_crash_cost_only_themselves(self):
        self.write("t/a-spin.ini", experiment("spin", "expect = 0"))
        self.write("t/b-wild.ini", experiment("wild", "expect = 0"))
        self.write("t/c-wrong.ini", experiment(check="expect = a[i]"))
        report = self.report("test", "t", "--timeout", 2, "--junit", "report.xml", code=1)
        self.assertEqual([ok for _, _, ok in verdicts(report)], [False, False, False, True])
        for result, kind in zip(report["results"], ("timeout", "crash", "mismatch")):
            self.finding(result, kind)
        self.assertEqual([case.find("failure") is not None for case in self.junit()], [True, True, True, False])
        self.assertEqual(self.workers(), [])

    @cpu_drivers_only
    def test_every_device_gets_a_result(self):
        self.use_drivers("pocl", "rusticl")
        results = self.report("test", "t", "-d", "all")["results"]
        self.assertEqual(sorted((result["device"]["id"], result["ok"]) for result in results), [(0, True), (1, True)])

    def test_check_fails_a_race_whose_values_are_right(self):
        self.write("t/race.ini", experiment("race", "expect = 0"))
        self.clexplore("test", "t")
        race, right = self.report("test", "t", "--check", code=1)["results"]
        self.finding(race, "race")
        self.assertEqual((right["ok"], right["checked"]), (True, "all"))

    def test_without_a_device_nothing_passes(self):
        self.use_drivers()
        self.assertEqual(verdicts(self.report("test", "t", "--junit", "report.xml", code=3)),
                         [("t/right.ini", "not-run", False)])
        self.assertEqual(self.junit().get("errors"), "1")

    def test_any_name_stays_text_in_the_report(self):
        self.write("u/a<b>&\"']]>\n\x01\ufffe" + os.fsdecode(b"\xff") + "é.ini", experiment(check="expect = <&"))
        self.clexplore("test", "u", "--junit", "report.xml", code=2)
        (case,) = self.junit()
        self.assertRegex(case.get("name"), "^u/a<b>&\"']]>\n.+é.ini$")
        self.assertIn("a<b>&", case.find("error").text)

    def test_the_report_replaces_only_a_report(self):
        self.clexplore("test", "--junit", "t/right.ini", "t", code=2)
        self.assertEqual((self.folder / "t/right.ini").read_text(), experiment())

    @cpu_drivers_only
    def test_an_interrupted_run_leaves_no_report_of_success(self):
        self.clexplore("test", "t", "--junit", "report.xml")
        self.write("t/spin.ini", experiment("spin", "expect = 0"))
        with subprocess.Popen([PROGRAM, "test", "t", "--junit", "report.xml", "--timeout", "170"], cwd=self.folder,
                              env=self.environment, stdout=subprocess.PIPE, text=True) as process:
            self.assertIn("right.ini", process.stdout.readline())
            process.terminate()
            self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertIn("interrupted", self.junit()[1].find("error").get("message"))

    def test_a_file_with_a_new_commands_name_still_opens(self):
        for name in ("test", "asm"):
            self.write(name, KERNELS)
            self.assertIn("kernel   twice", self.clexplore(name).stdout)
        self.assertIn("1 of 1 passed", self.clexplore("test", "t").stdout)
        self.assertIn("--junit", self.clexplore("test", "--help").stdout)


class Captures(Case):
    def setUp(self):
        super().setUp()
        write_capture(self)

    def test_all_kept_launches_are_replayed_and_the_others_named(self):
        report = self.report("test", "cap")
        self.assertEqual([file for file, _, _ in verdicts(report)], ["cap/001-twice.ini", "cap/042-twice.ini"])
        self.assertEqual([finding["id"] for finding in report["findings"]],
                         ["input-launch-not-kept", "input-capture-has-mistakes"])
        (self.folder / "cap/042-twice.ini").unlink()
        self.assertFalse(self.report("test", "cap", code=2)["results"][1]["ok"])

    def test_run_says_what_to_do(self):
        error = self.finding(self.report("run", "cap", code=2), "input")
        self.assertIn("cap/001-twice.ini", error["fix"])
        self.assertIn("clexplore test cap", error["fix"])

    def test_a_damaged_list_is_an_error_everywhere(self):
        self.write("cap/capture.json", '{"launches": [\n{"number": 1,')
        for command in (("cap",), ("run", "cap"), ("test", "cap")):
            done = self.clexplore(*command, code=2)
            self.assertIn("cap/capture.json:2: error: this list of launches is damaged", done.stdout + done.stderr)
