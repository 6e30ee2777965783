"""Capture, with the prebuilt tests/support/capture_host.c. It needs no other tool, and runs on a GPU too."""

import json
import signal
import struct
import subprocess

from capturing import HOST, CaptureCase
from harness import PATIENCE, PROGRAM, cpu_drivers_only


def ints(path):
    data = path.read_bytes()
    return list(struct.unpack(f"{len(data) // 4}i", data))


class Capture(CaptureCase):
    def data(self, launch, buffer, key):
        return ints(self.folder / "out" / self.experiment(launch)[f"buffer {buffer}"][key])

    def test_the_first_launch_of_each_kernel_is_kept_and_equal_data_is_stored_once(self):
        index = self.capture_unchanged(HOST, "loop")
        self.assertEqual([(it["number"], it["kernel"], it.get("file")) for it in index["launches"]],
                         [(1, "add", "001-add.ini"), (2, "add", None), (3, "sum", "003-sum.ini"),
                          (4, "add", None), (5, "add", None), (6, "sum", None)])
        self.assertEqual([(it["name"], it["launches"], it["kept"]) for it in index["kernels"]],
                         [("add", 4, 1), ("sum", 2, 1)])
        self.assertGreater(index["kernels"][0]["mean_ns"], 0)
        self.assertEqual(self.data(index["launches"][2], "out", "reference"), [3 * i + 3 for i in range(1024)])
        self.assertEqual(len(list((self.folder / "out/data").iterdir())), 4)  # the ramp is in three buffers
        self.assertEqual(sorted(path.name for path in (self.folder / "out").iterdir()),
                         ["001-add.ini", "003-sum.ini", "capture.json", "data", "program-1"])
        self.assert_replays(index)

    def test_the_exit_code_stays_and_a_queue_without_profiling_still_has_none(self):
        index = self.capture_unchanged(HOST, "loop", 7, code=7, clean=False)
        self.assertEqual(index["exit_code"], 7)
        self.assertIn("CL_QUEUE_PROFILING_ENABLE", index["findings"][0]["fix"])

    def test_launches_are_chosen_by_number_and_by_kernel(self):
        for options, kept in ((["--launch", "2", "--launch", "5-6"], [2, 5, 6]), (["-k", "sum"], [3]),
                              (["-k", "add", "--launch", "3"], [4])):
            index = self.capture(HOST, "loop", options=options)
            self.assertEqual([launch["number"] for launch in self.kept(index)], kept)
        self.assertEqual(self.data(self.kept(index)[0], "x", "file")[:2], [3, 4])
        self.assertEqual(self.experiment(self.kept(index)[0])["params"]["k"], "3")
        index = self.capture(HOST, "loop", options=["-k", "sun", "-k", "add", "--launch", "9"])
        self.assertEqual([(it["id"], it.get("fix")) for it in index["findings"]],
                         [("launch-not-found", "did you mean 'sum'?"), ("launch-not-found", None)])

    def test_each_way_into_the_program_is_enough_alone(self):
        """Without OPENCL_LAYERS, any loader is like CUDA's. A launch is never counted twice."""
        for scenario, launches in (("loop", 6), ("opened", 1)):
            for prefix in ([], ["env", "-u", "OPENCL_LAYERS"]):
                index = self.capture(*prefix, HOST, scenario)
                self.assertEqual((index["launch_count"], index["findings"]), (launches, []))
                self.assertTrue(self.kept(index)[0]["finished"])

    @cpu_drivers_only
    def test_the_layer_interface_is_enough_alone(self):
        index = self.capture("env", "-u", "LD_PRELOAD", "-u", "LD_LIBRARY_PATH", HOST, "loop")
        self.assertEqual(len(self.kept(index)), 2)

    def test_values_keep_every_bit(self):
        index = self.capture_unchanged(HOST, "values")
        experiment = self.experiment(index["launches"][0])
        self.assertEqual(experiment["params"]["m"], "-7, 0.1, -9223372036854775807, 1, -2")
        self.assertEqual(experiment["params"]["odd"], "bytes: 45 23 c1 7f")
        self.assertEqual(dict(experiment["step values"]), {"global": "8, 2", "local": "4, 1", "offset": "0, 5"})
        self.assert_replays(index)

    def test_one_buffer_in_two_arguments_sub_buffers_and_mapped_memory(self):
        index = self.capture_unchanged(HOST, "sharing")
        twice, shift, add = index["launches"]
        self.assertEqual(self.data(twice, "a", "file")[:2], [77, 1])
        self.assertEqual(self.experiment(twice)["step twice"]["arg.b"], "a")
        self.assertEqual(self.experiment(shift)["step shift"]["region.b"], "1024, 2048")
        self.assertEqual(self.data(add, "x", "file"), [3 * (i + 1) for i in range(768, 896)])
        self.assert_replays(index)

    def test_images_and_samplers(self):
        index = self.capture_unchanged(HOST, "images")
        experiment = self.experiment(index["launches"][0])
        self.assertEqual(experiment["buffer in"]["pixels"], "BGRA, UNORM_INT8")
        self.assertEqual(experiment["params"]["s"], "linear, repeat, normalized")
        self.assert_replays(index)

    def test_a_launch_behind_a_user_event_in_an_out_of_order_queue(self):
        launch = self.capture_unchanged(HOST, "events")["launches"][0]
        self.assertEqual(self.data(launch, "x", "file"), [5] * 1024)
        self.assertEqual(self.data(launch, "x", "reference"), [7] * 1024)

    def test_threads_and_child_processes_share_the_numbers(self):
        index = self.capture_unchanged("sh", "-c", '"$0" threads >a & "$0" threads >b; wait; cat a b', HOST,
                                       options=["--launch", "1,200,400"])
        self.assertEqual([launch["number"] for launch in index["launches"]], list(range(1, 401)))
        self.assertEqual(len(self.kept(index)), 3)
        self.assert_replays(index)

    def test_timed_launches_keep_their_place_in_the_queue_and_their_events_show_nothing(self):
        index = self.capture_unchanged(HOST, "order", clean=False)
        self.assertEqual(self.done.stdout.splitlines()[-1], "1 1 -7")
        self.assertTrue(all(launch["time_ns"] for launch in index["launches"][:8]))
        self.assertLess(index["kernels"][0]["timed"], index["launch_count"] / 2)

    def test_units_that_were_compiled_apart_keep_their_own_macros_and_functions(self):
        self.assert_replays(self.capture_unchanged(HOST, "linked"))

    def test_headers_move_with_the_capture(self):
        self.write("include/sub/outer.h", '#include "../inner.h"\n#define OUTER (INNER * 2)\n')
        inner = self.write("include/inner.h", "#define INNER 21\n")
        index = self.capture_unchanged(HOST, "headers")
        self.assertEqual(self.experiment(index["launches"][0])["defines"]["N"], "4")
        inner.write_text("#error not this one\n")
        self.assert_replays(index)
        inner.write_text("#define INNER 21\n")
        index = self.capture("sh", "-c", '"$0" headers; echo "#define INNER 1" >include/inner.h', HOST)
        self.assertIn("changed after the build", index["launches"][0]["why_not_kept"])

    def test_a_cached_binary_is_traced_to_its_source_if_a_capture_saw_it_made(self):
        self.assertEqual(len(self.kept(self.capture(HOST, "cached"))), 1)
        self.assert_replays(self.capture(HOST, "cached"))
        self.environment["XDG_STATE_HOME"] = str(self.folder / "another")
        self.assertIn("binary", self.capture(HOST, "cached")["launches"][0]["why_not_kept"])

    @cpu_drivers_only
    def test_the_launch_that_the_program_crashed_in_is_kept(self):
        for number, exact in ((1, True), (600, False)):
            index = self.capture(HOST, "crash", number, code=-signal.SIGSEGV)
            launch = self.kept(index)[-1]
            self.assertEqual((index["signal"], launch["number"], launch["finished"], launch["exact_data"]),
                             ("SIGSEGV", number, False, exact))
            self.assertEqual([finding["id"] for finding in index["findings"]], ["crash-host-in-launch"])
            self.assertEqual(self.experiment(launch)["params"]["at"], str(1 << 44))
            self.assertEqual(self.data(launch, "x", "file")[1:], list(range(1, 1024)))
        self.assertFalse(self.report("run", f"out/{launch['file']}", code=1)["ok"])
        index = self.capture("sh", "-c", '"$0" crash 5000; exit 1', HOST, code=1)
        self.assertIn("--launch 4993-5003", index["findings"][0]["fix"])
        index = self.capture(HOST, "crash", 5000, options=["--launch", "4993-5003"], code=-signal.SIGSEGV)
        self.assertIn("out/5000-far.ini", index["findings"][0]["fix"])

    def test_what_cannot_be_kept_is_named(self):
        index = self.capture_unchanged(HOST, "svm", clean=False)
        self.assertEqual(index["launches"][0]["why_not_kept"], "its argument 'x' is an SVM pointer")
        index = self.capture(HOST, "many", 1, 1 << 20, 1, options=["--disk-limit", "1"])
        self.assertIn("disk limit of 1", index["launches"][0]["why_not_kept"])
        self.assertFalse((self.folder / "out/data").exists())
        self.assertEqual(self.capture("true")["findings"][0]["id"], "loader-no-calls-seen")

    def test_a_long_run_is_counted_whole_and_a_late_launch_can_be_chosen(self):
        index = self.capture(HOST, "many", 11000, 4, 100, options=["--launch", "10500"])
        self.assertEqual((index["launch_count"], len(index["launches"])), (11001, 10001))
        self.assertEqual(self.experiment(index["launches"][-1])["params"]["k"], "10499")

    def test_the_hosts_mistakes_are_told_with_their_causes(self):
        messages = "\n".join(finding["message"] for finding in self.capture(HOST, "mistakes")["findings"])
        for words in ("argument 1 (int k) of 'add' takes 4 bytes, but the program gave clSetKernelArg 8",
                      "argument 1 (int k) is not set", "it moves 4100 bytes from byte 0 on, but the buffer has 4096",
                      "failed 3 times for 'add': the local size 64 does not divide the global size 1000",
                      "no kernel named 'ad'", "the compiler says: line 1:", "(float *x) of 'halve' seems to hold doubles"):
            self.assertIn(words, messages)

    def test_json_has_the_calls_and_the_programs_output_goes_to_stderr(self):
        done = self.clexplore("capture", "-o", "out", "--json", "--calls", HOST, "loop")
        report = json.loads(done.stdout)
        self.assertEqual(report, json.loads((self.folder / "out/capture.json").read_text()))
        self.assertIn("10 3079", done.stderr)
        self.assertEqual([call["function"] for call in report["calls"][:4]],
                         ["clGetPlatformIDs", "clGetDeviceIDs", "clCreateContext", "clCreateCommandQueue"])
        read, = [call for call in report["calls"] if call["function"] == "clEnqueueReadBuffer"]  # none of ours
        self.assertEqual(read["arguments"]["size"], 4096)
        self.assertIn(read["arguments"]["buffer"], [call["made"] for call in report["calls"]])

    def test_the_program_reads_our_input_and_gets_our_sigterm(self):
        with subprocess.Popen([PROGRAM, "capture", "-o", "out", "sh", "-c", '"$0" loop; read a; echo $a; read b', HOST],
                              cwd=self.folder, env=self.environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                              stderr=subprocess.DEVNULL, text=True) as process:
            print("hello", file=process.stdin, flush=True)
            self.assertEqual([process.stdout.readline() for _ in range(2)][1], "hello\n")
            process.terminate()
            self.assertEqual(process.wait(PATIENCE), -signal.SIGTERM)
        self.assertTrue((self.folder / "out/003-sum.ini").exists())

    def test_bad_input_is_refused_before_the_program_runs(self):
        self.write("full/mine.txt", "mine")
        for options, expected in (([], "input-missing-argument"), (["-o", "full"], "input-cannot-capture"),
                                  (["-o", "full/mine.txt"], "input-cannot-capture"),
                                  (["-o", "a", "--launch", "0"], "input-bad-launch"),
                                  (["-o", "a", "--launch", "5-2"], "input-bad-launch"),
                                  (["-o", "a", "--disk-limit", "1G"], "input-bad-disk-limit")):
            done = self.clexplore("capture", "--json", *options, "--", "touch", "ran", code=2)
            self.assertEqual(json.loads(done.stdout)["findings"][0]["id"], expected)
        self.assertFalse((self.folder / "ran").exists())
        self.assertIn("cannot start no-such", self.clexplore("capture", "-o", "a", "no-such", code=2).stderr)
        self.assertEqual(list((self.folder / "a").iterdir()), [])


class KeysForCaptures(CaptureCase):
    def test_bad_regions_pixels_and_bytes_are_explained(self):
        self.write("k.cl", "kernel void k(global int *x, float f, read_only image2d_t im) { x[0] = as_int(f); }")
        for setting, expected in (("k.region.x=0, 9999999", "input-bad-region"), ("k.region.x=4", "input-bad-region"),
                                  ("k.region.f=0, 4", "input-bad-region"), ("k.region.y=0, 4", "input-unknown-argument"),
                                  ("x.pixels=R, FLOAT", "input-pixels-need-image"), ("im.pixels=RGB", "input-bad-pixels"),
                                  ("f=bytes: 00 00 80", "input-bad-raw-bytes")):
            report = self.report("run", "k.cl", "-s", setting, code=2)
            self.assertEqual(self.finding(report, "input")["id"], expected, setting)
