"""`doctor`, `bench` and sweeps over several hosts."""

import json
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

from harness import PATIENCE, PROGRAM, cpu_drivers_only
from remote import RemoteCase

SPIN = """__kernel void spin(__global float *out, int rounds)
{
    float x = get_global_id(0);
    for (int k = 0; k < rounds; k++)
        x = x * 0.5f + 1;
    out[get_global_id(0)] = x;
}
"""
ROUNDS = [40 << k for k in range(8)]
SWEEP = ["sweep", "spin.cl", "-g", 256, "-s", "out.expect=2", "-s", "rounds=100", "--repeat", 5,
         "--over", "rounds=" + ",".join(map(str, ROUNDS))]


class Fleet(RemoteCase):
    def setUp(self):
        """Each name is a machine of its own behind the sshd, with its own start-up file."""
        super().setUp()
        self.write("spin.cl", SPIN)
        self.program(".bin/ssh", f"""while [ "$1" != -- ]; do shift; done; name=$2; shift 2
            exec {shutil.which("ssh")} -F {shlex.quote(str(self.sshd.folder / "ssh_config"))} -T -- "$name" \\
                ". '{self.folder}/$name/start';" "$@" """)

    def node(self, name, start_up="", machine=None):
        root = self.write(f"{name}/proc/sys/kernel/random/boot_id", machine or name).parents[4]
        for folder in "etc", "usr", "lib":
            (root / folder).symlink_to(f"/{folder}")
        self.write(root / "start", f"export CLEXPLORE_SYSROOT={shlex.quote(str(root))}\n{start_up}\n")
        return ["--host", name]

    def background(self, *arguments):
        process = subprocess.Popen([PROGRAM, *map(str, arguments), "--json"], env=self.environment, cwd=self.folder,
                                   stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        self.addCleanup(process.stdout.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def cut_off(self, name):
        mark = f"CLEXPLORE_SYSROOT={self.folder / name}".encode()
        (server,) = (pid for pid in self.servers() if mark in Path(f"/proc/{pid}/environ").read_bytes().split(b"\0"))
        os.kill(server, signal.SIGKILL)

    def test_the_doctor_gives_one_table_and_names_the_hosts_that_differ_or_fail(self):
        hosts = [*self.node("a"), *self.node("b"), *self.node("small", "export POCL_MEMORY_LIMIT=1"),
                 *self.node("dead", "echo out of order >&2; exit 9")]
        report = self.report("doctor", "-d", "pocl", *hosts, code=3)
        self.assertEqual([(host["name"], host["reached"], host["ok"], host["differs"]) for host in report["hosts"]],
                         [("a", True, True, []), ("b", True, True, []), ("small", True, True, ["memory"]),
                          ("dead", False, False, [])])
        self.assertEqual([(device["host"], device["works"]) for device in report["devices"]],
                         [("a", True), ("b", True), ("small", True)])
        self.assertRegex(self.finding(report, "devices-differ", "warning")["message"],
                         r"small differs from its twins: the memory of .* is 1 GiB.* there, and .* on 2 other hosts")
        self.assertIn("out of order", self.finding(report, "driver")["message"])
        self.assertRegex(self.clexplore("doctor", "-d", "pocl", *hosts, code=3).stdout,
                         r"(?s)\n  b +works .*\n! small +works .* 1 GiB\n  dead +FAILS +no answer\n.*3 of 4 hosts work")
        self.assert_nothing_is_left()

    def test_the_doctors_table_tells_a_host_without_clexplore_from_a_dead_one(self):
        hosts = [*self.node("bare", "PATH=/nowhere"), *self.node("dead", "exit 9")]
        self.assertRegex(self.clexplore("doctor", *hosts, code=3).stdout,
                         r"bare +FAILS +no clexplore\n  dead +FAILS +no answer\n")

    def test_all_devices_do_not_pass_without_those_of_a_dead_host(self):
        arguments = "vector-add", "-d", "all", *self.node("a"), *self.node("dead", "exit 9")
        run = self.report("run", *arguments, code=3)
        self.assertEqual((run["ok"], [one["ok"] for one in run["runs"]]), (False, [True, True]))
        tests = self.report("test", *arguments, "--junit", "tests.xml", code=3)
        self.assertEqual([one["verdict"] for one in tests["results"]], ["not-run", "passed", "passed"])
        self.assertRegex((self.folder / "tests.xml").read_text(), "<error .*dead")

    def test_the_doctor_names_the_host_of_a_single_device(self):
        self.assertRegex(self.clexplore("doctor", "-d", "a", *self.node("a")).stdout, r"works  \d  cpu .*\(PoCL on a\)")

    def test_a_fault_of_several_hosts_is_said_once_with_its_fix(self):
        self.write(self.vendors / "gone.icd", "/nowhere/libgone.so\n")
        report = self.report("doctor", *self.node("a"), *self.node("b"))
        (finding,) = (finding for finding in report["findings"] if finding["id"] == "driver-library-missing")
        self.assertRegex(finding["message"], "^on all hosts: .*gone.icd: the driver")
        self.assertIn("gone.icd", finding["fix"])

    @cpu_drivers_only
    def test_bench_names_the_slow_twin_and_does_not_wait_for_a_silent_host(self):
        self.environment["CLEXPLORE_HOST_TIMEOUT"] = "600"
        gate = self.folder / "gate"
        hosts = [*self.node("silent", f"until [ -e '{gate}' ]; do sleep 0.1; done; exit 9"), *self.node("fast"),
                 *self.node("slow", "export POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable POCL_MAX_PTHREAD_COUNT=1")]
        self.addCleanup(gate.touch)
        bench = self.background("bench", *hosts)
        self.until(lambda: len(list(self.folder.glob(".home/**/bench/*.json"))) == 2)
        gate.touch()
        report = json.loads(bench.communicate(timeout=PATIENCE)[0])
        self.assertEqual(bench.returncode, 3)
        self.assertEqual([(host["name"], host["ok"]) for host in report["hosts"]],
                         [("silent", False), ("fast", True), ("slow", True)])
        arithmetic = {"fp32_gflops", "fp64_gflops", "int_giops"}  # other work can slow the fast host during one of them
        self.assertEqual([(result["device"]["host"], bool(arithmetic & set(result["slow"]))) for result in report["results"]],
                         [("fast", False), ("slow", True)])
        self.assertRegex(str(report["findings"]), r"on slow\) differs from its twins: (fp32|fp64|int) is [\d.]+[×%] slower")

    @cpu_drivers_only
    def test_a_host_that_is_done_gives_its_place_to_one_in_the_queue(self):
        self.program("queue", 'echo "waiting for the only place" >&2; exec flock place "$@"')
        hosts, names = ["--via", "./queue"] * 2, ["./queue", "./queue #2"]
        listed = self.report("list", "--all", *hosts)
        self.assertEqual(([device["host"] for device in listed["devices"]], listed["findings"]), ([None, *names], []))
        for command in "doctor", "bench":
            report = self.report(command, "-d", "pocl", *hosts)
            self.assertEqual([(host["name"], host["ok"]) for host in report["hosts"]], [(name, True) for name in names])
        self.assert_nothing_is_left()

    def test_control_characters_from_a_host_never_reach_the_terminal(self):
        self.write(".far/pocl.icd", (self.vendors / "pocl.icd").read_text())
        far = self.write(".far/odd.icd", "/nowhere/lib\033[2Jodd.so\n").parent
        self.far_machine(OCL_ICD_VENDORS=f"{far}/")
        hosts = [*self.node("a"), *self.node("b")]
        for command in ["list"], ["doctor"], ["doctor", "--report"], ["run", "vector-add"]:
            done = self.clexplore(*command, *hosts)
            self.assertRegex(done.stdout + done.stderr, r"^[^\033]*\[2Jodd[^\033]*\Z")

    def twins(self):
        """They answer at about the same time."""
        both = f"touch $CLEXPLORE_SYSROOT/up; until [ -e '{self.folder}/a/up' -a -e '{self.folder}/b/up' ]; do sleep 0.02; done"
        return [*self.node("a", both), *self.node("b", both)]

    def test_equal_machines_share_a_sweep_and_the_leaders_run_on_one(self):
        hosts = [*self.twins(), *self.node("alias", machine="a"), *self.node("other", "export POCL_MAX_PTHREAD_COUNT=61")]
        report = self.report(*SWEEP, *hosts)
        results = report["results"]
        self.assertEqual(sorted(result["set"]["rounds"] for result in results if result["ok"]), ROUNDS)
        self.assertEqual([(share["device"]["host"], share["tried"] > 0) for share in report["shares"]], [("a", True), ("b", True)])
        self.assertEqual(sum(share["tried"] for share in report["shares"]), len(ROUNDS))
        self.assertEqual({result["host"] for result in results if result["rounds"]}, {"a"})
        self.assertEqual([share["device"]["host"] for share in self.report(*SWEEP, *hosts[:4], "-d", "b")["shares"]], ["b"])
        tried = [result["set"]["rounds"] for result in self.report(*SWEEP, *hosts[:4], "--tries", 5)["results"]]
        self.assertEqual((len(tried), len(set(tried))), (5, 5))

    def test_the_fastest_variant_wins_although_a_slow_host_tried_it(self):
        hosts = self.twins()
        with (self.folder / "b/start").open("a") as start:
            start.write("export POCL_EXTRA_BUILD_FLAGS=-DSLOW=1\n")
        self.environment["POCL_EXTRA_BUILD_FLAGS"] = "-DSLOW=0"
        self.far_machine()
        self.write("spin.cl", SPIN.replace("< rounds", "< rounds * (1 + 200 * SLOW)"))
        report = self.report(*SWEEP[:-1], "rounds=8000,100,9000,10000,11000", *hosts)
        self.assertEqual([report["results"][0][key] for key in ("set", "host")], [{"rounds": 100}, "a"])
        self.assertIn("slower on device", self.finding(report, "devices-differ", "warning")["message"])

    def interrupted_sweep(self, *lost):
        record = self.folder / "record.jsonl"
        sweep = self.background(*SWEEP, "--repeat", 30, "--resume", record, *self.twins())
        self.until(lambda: record.exists() and record.read_text().count("\n") > 1)
        sweep.send_signal(signal.SIGSTOP)
        for name in lost:
            self.cut_off(name)
        sweep.send_signal(signal.SIGCONT)
        return json.loads(sweep.communicate(timeout=PATIENCE)[0])

    def test_the_others_take_over_from_a_lost_host_even_from_the_first(self):
        report = self.interrupted_sweep("a")
        self.assertEqual(sorted(result["set"]["rounds"] for result in report["results"] if result["ok"]), ROUNDS)
        self.assertEqual((report["device"]["host"], report["results"][0]["host"]), ("b", "b"))
        self.assertIn("on a) has left the sweep", self.finding(report, "driver", "warning")["message"])

    def test_a_sweep_that_loses_every_host_says_so_and_blames_no_variant(self):
        report = self.interrupted_sweep("a", "b")
        self.assertIn("no device is left", self.finding(report, "driver")["message"])
        self.assertEqual([result for result in report["results"] if not result["ok"]], [])
