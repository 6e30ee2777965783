import json
import shutil
import subprocess

from harness import BUILD, PATIENCE, ROOT, Case, cpu_drivers_only

KEYS = ["fp32_gflops", "fp64_gflops", "int_giops", "memory_gbps", "write_gbps", "read_gbps", "launch_us"]
EXTRA_KEYS = ["fp16_gflops", "mixed_gflops", "int8_giops", "int16_giops", "int24_giops", "int64_giops", "dot8_giops",
              "memory_write_gbps", "misaligned_read_gbps", "misaligned_write_gbps", "local_gbps", "image_gbps",
              "async_write_gbps", "async_read_gbps", "mapped_write_gbps", "mapped_read_gbps", "map_gbps",
              "copy_from_map_gbps", "copy_to_map_gbps", "unmap_gbps", "dispatch_us"]
LAZY = [*((name, "round < rounds", "round < rounds - 1") for name in ("reals", "halves", "integers", "local")),
        ("stream", "a + b + c + d", "a + b + c"), ("image", "k < 16", "k < 15"),
        ("patterns", "k < CHUNK_READS; k += 4", "k < CHUNK_READS - 4; k += 4")]
TRIPLE = "__kernel void triple(__global float *x) { x[get_global_id(0)] *= 3; }"


class Bench(Case):
    def test_every_figure_is_measured_and_later_runs_are_shown_as_a_share_of_them(self):
        self.write("triple.cl", TRIPLE)
        streaming = ["run", "triple.cl", "-g", 65536, "-s", "triple.bytes=8*65536", "-s", "triple.flops=65536"]
        self.assertNotIn("roofline", self.report(*streaming)["steps"][0])
        report = self.report("bench")
        (result,) = report["results"]
        self.assertEqual(list(result), ["device", *KEYS, "spread", "lacks", "date", "changes", "slow"])
        for key in KEYS:
            self.assertGreater(result[key], 0, key)
            self.assertGreater(result["spread"][key], 0, key)
        self.assertEqual((result["lacks"], result["changes"]), ({}, {}))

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
        self.assertEqual(report["results"][0]["lacks"], {"fp64_gflops": "The device lacks cl_khr_fp64"})
        self.assertGreater(report["results"][0]["spread"]["memory_gbps"], 1e-7)  # more than one launch's tick
        self.assertIn("cannot be kept", self.finding(report, "input", "warning")["message"])

    @cpu_drivers_only
    def test_a_kernel_that_crashes_clovers_compiler_costs_no_other_figure(self):
        self.use_drivers("mesa")
        self.environment["LP_CL"] = "1"
        (result,) = self.report("bench", code=1)["results"]
        self.assertEqual([key for key in KEYS if result[key] is None and key not in result["lacks"]], ["memory_gbps"])

    @cpu_drivers_only
    def test_all_probes_fit_a_small_limit_of_the_work_group(self):
        self.environment["POCL_MAX_WORK_GROUP_SIZE"] = "8"
        self.assertGreater(self.report("bench", "--all")["results"][0]["image_gbps"], 0)

    def test_all_adds_figures_and_caches_which_a_plain_bench_keeps_and_is_compared_with(self):
        (result,) = self.report("bench", "--all")["results"]
        self.assertEqual(set(result["spread"]), set(KEYS + EXTRA_KEYS))
        (device,) = (each for each in self.report("list")["devices"] if each["name"] == result["device"]["name"])
        moves_nothing = {"map_gbps", "unmap_gbps"} if device["type"] == "cpu" else set()
        self.assertEqual(set(result["lacks"]) - {"fp16_gflops", "mixed_gflops", "dot8_giops"}, moves_nothing)
        self.assertGreater(result["copy_to_map_gbps"], result["mapped_write_gbps"])
        self.assertGreater(result["copy_from_map_gbps"], result["mapped_read_gbps"])
        for key in KEYS + EXTRA_KEYS:
            if key in result["lacks"]:
                self.assertIsNone(result[key], key)
            else:
                self.assertGreater(min(result[key], result["spread"][key]), 0, key)
        sizes = [point["bytes"] for point in result["working_sets"]]
        self.assertEqual(sizes, [16384 << k for k in range(len(sizes))])
        self.assertGreaterEqual(sizes[-1], 256 << 20)
        self.assertGreater(min(min(point["gbps"], point["spread"]) for point in result["working_sets"]), 0)

        (later,) = self.report("bench")["results"]
        self.assertEqual({key: change["earlier"] for key, change in later["changes"].items()},
                         {key: result[key] for key in KEYS})
        self.assertAlmostEqual(later["changes"]["fp32_gflops"]["speed"], later["fp32_gflops"] / result["fp32_gflops"])
        self.assertAlmostEqual(later["changes"]["launch_us"]["speed"], result["launch_us"] / later["launch_us"])
        (record,) = (self.folder / ".home/.local/state/clexplore/bench").iterdir()
        kept = json.loads(record.read_text())
        for key in KEYS + EXTRA_KEYS + ["working_sets"]:
            self.assertEqual(kept[key], (later if key in KEYS else result)[key], key)

    def test_a_report_with_several_devices_is_compared_by_the_name_even_in_utf16(self):
        (device,) = self.report("list")["devices"]
        results = [{"device": {"name": "abacus"}, "fp32_gflops": 1},
                   {"device": device, "fp32_gflops": 1e9, "spread": {"fp32_gflops": 0.01}}]
        self.write("before.json", json.dumps({"results": results}, indent=1).replace("\n", "\r\n").encode("utf-16"))
        shown = self.clexplore("bench", "--earlier", "before.json").stdout
        self.assertRegex(shown, r"\nfp32 +[\d.]+ GFLOPS +[\d.]+%  Multiply-adds")
        self.assertIn(f"Compared with {device['name']} in before.json:", shown)
        self.assertRegex(shown, r"slower: it was 1000000000 GFLOPS")

    def test_a_file_without_figures_is_refused_before_anything_is_measured(self):
        for text, cause in (None, "No such file"), ('{\n"a": }', "not JSON"), ('{"results": [{"fp32_gflops": null}]}', "no figures"):
            if text:
                self.write("before.json", text)
            report = self.report("bench", "--earlier", "before.json", code=2)
            self.assertEqual(report["results"], [])
            self.assertIn(cause, self.finding(report, "input")["message"])

    def bench_with_wrong_kernels(self, edits):
        for name in "clexplore", "clexplore-worker":
            shutil.copy(BUILD / name, self.folder)
        shutil.copytree(ROOT / "kernels/bench", self.folder / "kernels/bench", copy_function=shutil.copyfile)
        for name, right, lazy in edits:
            source = self.folder / f"kernels/bench/{name}.h"
            self.assertIn(right, source.read_text())
            source.write_text(source.read_text().replace(right, lazy))
        done = subprocess.run([self.folder / "clexplore", "bench", "--all", "--json"], env=self.environment,
                              capture_output=True, timeout=2 * PATIENCE, check=False)
        self.assertEqual(done.returncode, 1)
        return json.loads(done.stdout)

    def test_writes_that_were_left_out_give_no_figure(self):
        (result,) = self.bench_with_wrong_kernels([("fill", "k < CHUNK_READS; k++", "k < CHUNK_READS - 1; k++")])["results"]
        self.assertEqual([key for key in KEYS + EXTRA_KEYS if result[key] is None and key not in result["lacks"]],
                         ["memory_gbps", "memory_write_gbps", "misaligned_read_gbps", "misaligned_write_gbps"])

    def test_work_that_was_left_out_gives_no_figure(self):
        report = self.bench_with_wrong_kernels(LAZY)
        (result,) = report["results"]
        self.assertEqual([key for key in KEYS + EXTRA_KEYS if result[key] is None],
                         KEYS[:4] + EXTRA_KEYS[:12] + [key for key in ("map_gbps", "unmap_gbps") if key in result["lacks"]])
        self.assertEqual(result["working_sets"], [])
        self.assertIn("has no fp32 figure", self.finding(report, "mismatch")["message"])

    def test_each_experiment_also_runs_by_itself(self):
        for name in "reals", "integers", "stream", "patterns", "local", "image", "trip":
            with self.subTest(name):
                self.assertIn("all as expected", self.clexplore("run", ROOT / f"kernels/bench/{name}.ini").stdout)

    def test_an_unknown_device_gives_no_results(self):
        self.assertEqual(self.report("bench", "-d", "abacus", code=3)["results"], [])
