"""Tuning: constraints, a budget, the leaders, and the file to resume from."""

import json
import os
import shlex
import shutil
import subprocess
import time

from harness import DATA, PATIENCE, PROGRAM, Case, cpu_drivers_only

FILE = ("--resume", "kept.jsonl")


def sets(report, *keys):
    return sorted(tuple(result["set"][key] for key in keys) for result in report["results"])


class SweepCase(Case):
    def setUp(self):
        super().setUp()
        for name in "spin.cl", "spin.ini":
            shutil.copyfile(DATA / "formats/sweep" / name, self.folder / name)
        self.kept = self.folder / "kept.jsonl"

    def sweep(self, *arguments, code=0):
        return self.report("sweep", "spin.ini", "--repeat", 5, *arguments, code=code)

    def refusal(self, *arguments):
        report = self.sweep(*arguments, code=2)
        self.assertEqual(report["results"], [])
        return self.finding(report, "input")


class Spaces(SweepCase):
    def test_the_section_gives_the_variants_and_the_fast_wrong_one_does_not_win(self):
        report = self.sweep()
        self.assertEqual(report["variants"], 7)
        self.assertEqual(sets(report, "rounds", "more", "wrong"),
                         sorted([(1, 0, 1)] + [(rounds, more, 0) for rounds in (1, 300, 90000) for more in (0, 2)]))
        self.assertEqual([result["ok"] for result in report["results"]], [True] * 6 + [False])
        most = report["effects"][0]
        self.assertEqual((most["key"], most["worst"]), ("rounds", 90000))

    def test_options_replace_its_keys_and_add_to_its_constraints(self):
        report = self.sweep("--over", "rounds=1..3", "--over", "wrong=0,1", "--over", "local=4,8", "--over", "out.fill=0",
                            "--where", "rounds != 3", "--where", "local * rounds == 8")
        self.assertEqual(sets(report, "rounds", "wrong", "local"), [(1, 0, 8), (1, 1, 8), (2, 0, 4)])

    def test_a_constraint_prunes_the_local_sizes_and_knows_the_device(self):
        report = self.report("sweep", "vector-add", "--repeat", 1, "--where", "local > 2 && local <= CL_DEVICE_MAX_WORK_GROUP_SIZE")
        self.assertEqual(sets(report, "local"), [(5,), (10,)])

    def test_a_constraint_in_another_language_is_told_the_operators_of_c(self):
        self.assertIn("==", self.refusal("--where", "rounds = 1")["fix"])
        self.assertIn("&&", self.refusal("--where", "rounds > 0 and more > 0")["fix"])

    def test_mistakes_are_bad_input_with_their_line(self):
        text = (self.folder / "spin.ini").read_text()
        for old, new, wanted in [("more == 0", "mroe == 0", ("input-bad-constraint", 22)),
                                 ("0..2:2", "2..0", ("input-bad-sweep-range", 20)),
                                 ("more == 0 || wrong == 0", "more > 9", ("input-sweep-no-variants", 22))]:
            self.write("spin.ini", text.replace(old, new))
            finding = self.refusal()
            self.assertEqual((finding["id"], finding["line"]), wanted)
        self.write("spin.ini", text.replace("over.more", "over.extra").replace("more == 0", "extra == 0"))
        self.assertEqual(self.refusal()["id"], "input-unused-parameter")
        self.assertEqual(self.refusal("--budget", "-1")["id"], "input-bad-budget")

    def test_a_huge_space_needs_a_budget_and_is_then_searched(self):
        huge = [word for key in ("rounds", "more", "out.fill", "spin.bytes", "spin.flops") for word in ("--over", f"{key}=1..2000")]
        self.assertEqual(self.refusal(*huge)["id"], "input-sweep-too-many-variants")
        report = self.sweep(*huge, "--where", "rounds > more", "--tries", 12)
        tried = sets(report, "rounds", "more", "out.fill", "spin.bytes", "spin.flops")
        self.assertEqual((report["variants"], len(set(tried))), (None, 12))
        self.assertTrue(all(rounds > more for rounds, more, *_ in tried))
        self.assertTrue(self.sweep(*huge, "--budget", 0.5)["results"][0]["ok"])

    def test_the_tuned_matrix_product_is_right_with_the_other_value_of_each_switch(self):
        report = self.report("sweep", "matmul-tuned", "--repeat", 1, "--over", "VECTOR=1", "--over", "BUFFERS=2", "--over", "ZIGZAG=1",
                             "--over", "PAD=0", "--over", "WORK_Y=8", "--over", "DEPTH=8")
        self.assertEqual([result["ok"] for result in report["results"]], [True])

    def test_the_leaders_run_again_and_the_report_ends_with_the_verdict(self):
        arguments = "--over", "rounds=1,300000,900000"
        self.assertEqual([result["rounds"] for result in self.sweep(*arguments)["results"]], [5, 5, 0])
        self.assertRegex(self.clexplore("sweep", "spin.ini", "--repeat", 1).stdout,
                         r"\n\nFastest: rounds=.*\n(A|No) clear winner: .*\n(rounds matters most|No key alone)")

    def test_the_offered_command_profiles_the_fastest_against_the_slowest(self):
        self.write("my kernel.cl", "kernel void k(global int *out) { for (int r = 0; r < R; r++) ((volatile global int *)out)[get_global_id(0)] = 1; }")
        report = self.report("sweep", "my kernel.cl", "-g", 32, "-D", "R=1", "-s", "out.fill=2 * i", "--repeat", 1,
                             "--over", "R=2,5", "--over", "local=32")
        profile = self.report(*shlex.split(report["profile"])[1:])
        stores = [side["steps"][0]["totals"]["global_store_requests"] for side in (profile, profile["against"])]
        self.assertEqual(stores, [result["set"]["R"] for result in report["results"]])


class Resuming(SweepCase):
    def rows(self):
        return [json.loads(line) for line in self.kept.read_text().splitlines()]

    @cpu_drivers_only
    def test_a_killed_sweep_goes_on_and_meanwhile_keeps_the_file_to_itself(self):
        self.write("spin.cl", (self.folder / "spin.cl").read_text().replace("    for", "    while (more == 7 && *(volatile global int *)out != 9) {}\n    for"))
        command = ["sweep", "spin.ini", "--over", "more=1,2,7,3", *FILE, "--repeat", "1"]
        with subprocess.Popen([PROGRAM, *command, "--timeout", "600"], cwd=self.folder, env=self.environment) as process:
            try:
                deadline = time.monotonic() + PATIENCE
                while (not self.kept.exists() or self.kept.read_text().count("\n") < 3) and time.monotonic() < deadline:
                    time.sleep(0.02)
                self.assertIn("another sweep", self.refusal(*command[2:])["message"])
            finally:
                process.kill()
        with self.kept.open("a") as file:
            file.write('{"set": {"more": "3"}, "medi')
        report = self.report(*command, "--where", "more != 7")
        self.assertEqual({result["set"]["more"]: result["resumed"] for result in report["results"]}, {1: True, 2: True, 3: False})
        self.assertEqual([row["set"]["more"] for row in self.rows()[1:]], ["1", "2", "3"])

    def test_tries_count_what_the_file_has(self):
        first = self.sweep(*FILE, "--tries", 3)
        second = self.sweep(*FILE, "--tries", 5)
        self.assertEqual(sets({"results": [result for result in second["results"] if result["resumed"]]}, "rounds", "more", "wrong"),
                         sets(first, "rounds", "more", "wrong"))
        self.assertEqual((len(second["results"]), len(self.rows())), (5, 6))

    def test_a_wrong_variant_that_the_file_calls_fast_does_not_win(self):
        arguments = "--over", "wrong=0,1", *FILE
        self.sweep(*arguments)
        with self.kept.open("a") as file:
            file.write('{"set": {"wrong": "1"}, "median_ns": 1}\n')
        good, bad = self.sweep(*arguments)["results"]
        self.assertEqual((good["set"], bad["ok"]), ({"wrong": 0}, False))
        self.assertIn("problem", self.rows()[-1])

    def test_times_that_never_come_again_give_no_clear_winner(self):
        arguments = "--over", "more=0,1", "--over", "rounds=100", *FILE
        self.sweep(*arguments)
        self.kept.write_text(json.dumps(self.rows()[0]) + "\n" + "".join(
            f'{{"set": {{"more": "{more}", "rounds": "100"}}, "median_ns": {more + 1}, "runs": 9}}\n' for more in range(20)))
        text = self.clexplore("sweep", "spin.ini", "--repeat", 1, "--over", "more=0..19", *arguments[2:]).stdout
        self.assertIn("No clear winner: the leaders were slower", text)

    def test_a_changed_kernel_experiment_data_or_device_is_noticed(self):
        self.write("out.csv", "0\n" * 64)
        arguments = "--over", "more=0", "-s", "out.file=out.csv", *FILE
        self.sweep(*arguments)
        before = self.kept.read_bytes()
        for name, old, new, words in [("spin.cl", "+ 1", "+ 3", "source"), ("spin.ini", "local = 8", "local = 4", "settings"),
                                      ("out.csv", "0", "5", "data"), ("kept.jsonl", "driver ", "driver 0", "device")]:
            text = (self.folder / name).read_text()
            self.write(name, text.replace(old, new))
            finding = self.refusal(*arguments)
            self.assertEqual(finding["id"], "input-resume-outdated")
            self.assertIn(words, finding["message"])
            self.write(name, text)
        self.assertEqual(self.kept.read_bytes(), before)
        self.write("spin.ini", (self.folder / "spin.ini").read_text().replace("format = 2", "title = Spin ; new"))
        self.assertTrue(self.sweep(*arguments)["results"][0]["resumed"])

    def test_another_kind_of_file_is_left_alone(self):
        for contents in b"notes", b'{"results": []}\n', b"\x89PNG\0\0{", b"\n\n", b'{"clexplore_sweep": 2}\n':
            self.kept.write_bytes(contents)
            self.assertEqual(self.refusal(*FILE)["id"], "input-newer-format" if b": 2" in contents else "input-resume-foreign-file")
            self.assertEqual(self.kept.read_bytes(), contents)
        os.mkfifo(self.folder / "pipe")
        for name in ".", "pipe", "no/folder":
            self.assertEqual(self.refusal("--resume", name)["id"], "input-cannot-write")

    def test_the_file_may_pass_through_an_editor_and_a_damaged_line_is_named(self):
        self.sweep("--over", "more=0", *FILE)
        self.kept.write_bytes(self.kept.read_text().replace("\n", "\r\n\r\n").encode("utf-16"))
        report = self.sweep("--over", "more=0,1", *FILE)
        self.assertEqual((sum(result["resumed"] for result in report["results"]), len(self.rows())), (1, 3))
        self.kept.write_text(self.kept.read_text().replace('"set"', "set", 1))
        finding = self.refusal(*FILE)
        self.assertEqual((finding["id"], finding["line"]), ("input-resume-damaged", 2))
