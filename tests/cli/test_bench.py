import json
import shutil
import subprocess

from harness import BUILD, PATIENCE, ROOT, Case, cpu_drivers_only

KEYS = ["fp32_gflops", "fp64_gflops", "int_giops", "memory_gbps", "write_gbps", "read_gbps", "launch_us"]
TRIPLE = "__kernel void triple(__global float *x) { x[get_global_id(0)] *= 3; }"


class Bench(Case):
    def test_every_figure_is_measured_and_later_runs_are_shown_as_a_share_of_them(self):
        self.write("triple.cl", TRIPLE)
        streaming = ["run", "triple.cl", "-g", 65536, "-s", "triple.bytes=8*65536", "-s", "triple.flops=65536"]
        self.assertNotIn("roofline", self.report(*streaming)["steps"][0])
        report = self.report("bench")
        (result,) = report["results"]
        self.assertEqual(list(result), ["device", *KEYS])
        for key in KEYS:
            self.assertGreater(result[key], 0, key)

        step = self.report(*streaming)["steps"][0]
        self.assertEqual(step["roofline"]["limit"], "memory_gbps")
        self.assertAlmostEqual(step["roofline"]["share"] / (step["gbps"] / result["memory_gbps"]), 1, places=4)
        step = self.report(*streaming, "-s", "triple.flops=1e12")["steps"][0]
        self.assertEqual(step["roofline"]["limit"], "fp32_gflops")
        self.assertAlmostEqual(step["roofline"]["share"] / (step["gflops"] / result["fp32_gflops"]), 1, places=4)
        self.assertRegex(self.clexplore(*streaming).stdout, r"% of the memory's [\d.]+ GB/s")

        (record,) = (self.folder / ".home/.local/state/clexplore/bench").iterdir()
        for damage in record.read_text()[:40], "[1]", '{"date": "x", "memory_gbps": "fast"}':
            record.write_text(damage)
            self.assertNotIn("roofline", self.report(*streaming)["steps"][0])

    @cpu_drivers_only
    def test_a_device_without_doubles_has_null_and_figures_that_cannot_be_kept_are_still_given(self):
        self.use_drivers("rusticl")
        self.environment["XDG_STATE_HOME"] = str(self.write("a-file", ""))
        report = self.report("bench")
        self.assertEqual([key for key in KEYS if report["results"][0][key] is None], ["fp64_gflops"])
        self.assertIn("cannot be kept", self.finding(report, "input", "warning")["message"])

    def test_work_that_was_left_out_gives_no_figure(self):
        for name in "clexplore", "clexplore-worker":
            shutil.copy(BUILD / name, self.folder)
        shutil.copytree(ROOT / "kernels/bench", self.folder / "kernels/bench", copy_function=shutil.copyfile)
        for name, right, lazy in ("compute", "round < rounds", "round < rounds - 1"), ("memory", "a + b + c + d", "a + b + c"):
            source = self.folder / f"kernels/bench/{name}.cl"
            self.assertIn(right, source.read_text())
            source.write_text(source.read_text().replace(right, lazy))
        done = subprocess.run([self.folder / "clexplore", "bench", "--json"], env=self.environment,
                              capture_output=True, timeout=PATIENCE, check=False)
        report = json.loads(done.stdout)
        self.assertEqual(done.returncode, 1)
        self.assertEqual([key for key in KEYS if report["results"][0][key] is None], KEYS[:4])
        self.assertIn("has no fp32 figure", self.finding(report, "mismatch")["message"])

    def test_an_unknown_device_gives_no_results(self):
        self.assertEqual(self.report("bench", "-d", "abacus", code=3)["results"], [])
