"""Each JSON key of the first release, with its type and its meaning."""

import json
from pathlib import Path

from harness import cpu_drivers_only
from released import DEVICE, FINDING, FORMATS, NULL, NUMBER, ContractCase

TIMES = {"first": int, "min": int, "median": int, "max": int, "spread": int, "runs": int, "clock": str}
STEP = {"name": str, "kernel": str, "global": [int], "local": (list, NULL), "offset": [int], "time_ns": TIMES,
        "group_limit": int, "preferred_multiple": int, "local_bytes": int, "private_bytes": int}
TRANSFER = {"buffer": str, "direction": str, "call": str, "time_ns": int, "clock": str}
RUN = {"ok": bool, "device": DEVICE, "log": str, "output": str, "build_ns": int, "steps": [STEP], "buffers": dict,
       "transfers": [TRANSFER], "findings": list}
PLATFORM = {"name": str, "driver": str, "registered": True, "device_count": int}
PEAKS = ["fp32_gflops", "fp64_gflops", "int_giops", "memory_gbps", "write_gbps", "read_gbps", "launch_us"]
ADD = "kinds.cl -k add -g 4 -l 2 -s to.count=4 -s to.fill=i -s from.values=0,0,5,6"


class Run(ContractCase):
    def test_a_run(self):
        report = self.parsed(f"run {ADD} -s 'to.expect=to[i]+from[i]' -s add.bytes=48 -s add.flops=4 --repeat 5 --print to")
        self.assert_shape(report, RUN)
        self.assert_shape(report, {
            "ok": True,
            "steps": [{"name": "add", "kernel": "add", "global": [4], "local": [2], "offset": [0], "gbps": NUMBER,
                       "gflops": NUMBER, "time_ns": {"runs": 5, "clock": "device"}}],
            "buffers": {"to": {"type": "int", "count": 4, "shape": [4], "element_size": 4, "size_guessed": False,
                               "changed": 2, "min": 0, "max": 9, "mean": 4.25, "mismatches": 0, "values": [0, 1, 7, 9]},
                        "from": {"changed": 0}}})
        (step,) = report["steps"]
        times = step["time_ns"]
        self.assertTrue(0 < times["min"] <= times["median"] <= times["max"], times)
        self.assertAlmostEqual(step["gbps"] * times["median"], 48, places=2)
        self.assertAlmostEqual(step["gflops"] * times["median"], 4, places=2)
        self.assertEqual([(move["buffer"], move["direction"], move["call"]) for move in report["transfers"]],
                         [("to", "write", "clEnqueueWriteBuffer"), ("from", "write", "clEnqueueWriteBuffer"),
                          ("to", "read", "clEnqueueReadBuffer")])

    def test_structs_text_local_memory_and_numbers_that_json_lacks(self):
        report = self.parsed("run kinds.cl -k mixed -g 1 -s all.count=1 -s all.fill=2 -s text.text=jey -s wide.count=1 "
                             "-s odd.shape=3,2 -s odd.fill=0.5 --print all --print text --print wide --print odd")
        self.assert_shape(report, {"output": "hello 7\n", "buffers": {
            "all": {"type": "particle", "element_size": 16, "values": [1, 2, 2]},
            "text": {"text": "Hey", "values": [72, 101, 121]},
            "scratch": {"size_guessed": True, "min": None, "max": None, "mean": None},
            "wide": {"max": 2**64 - 1, "values": [2**64 - 1]},
            "odd": {"shape": [3, 2], "min": "-inf", "max": "inf", "values": ["nan", "inf", "-inf", 0.5, 0.5, 0.5]}}})
        self.assertEqual([(field["name"], field["type"], field["offset"]) for field in report["buffers"]["all"]["fields"]],
                         [("tag", "char", 0), ("place.x", "float", 8), ("place.y", "float", 12)])

    def test_calls(self):
        calls = self.parsed(f"run {ADD} --calls")["calls"]
        self.assert_shape(calls, [{"function": str, "arguments": str, "purpose": str, "count": int,
                                   "status": (str, NULL), "time_ns": int, "meaning": str}])
        made = [call["function"] for call in calls if call["purpose"] == "run" and call["status"] == "CL_SUCCESS"]
        order = ["clGetPlatformIDs", "clCreateContext", "clBuildProgram", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer"]
        self.assertEqual([name for name in made if name in order], order)
        self.assertLessEqual({"run", "signatures", "times", "bounds", "later"}, {call["purpose"] for call in calls})

    def test_group(self):
        for value in "1", "add=1":
            report = self.parsed(f"run {ADD} -s from.values=1,1,1,1 --group {value} --print to")
            self.assert_shape(report, {"buffers": {"to": {"values": [0, 1, 3, 4]}},
                                       "group": {"step": "add", "id": [1], "groups": [2], "written": {"to": [[2, 3]]}}})
        self.assert_shape(self.parsed("run echo.cl -k echo -g 4x6 -l 2x2 -s out.count=7 --group 1,2"),
                          {"group": {"id": [1, 2], "groups": [2, 3]}})

    @cpu_drivers_only
    def test_all_devices(self):
        self.use_drivers("pocl", "rusticl")
        report = self.parsed(f"run {ADD} -d ALL --print to")
        self.assert_shape(report, {"ok": True, "runs": [RUN | {"buffers": {"to": {"values": [0, 1, 7, 9]}}}]})
        self.assertEqual([run["device"]["id"] for run in report["runs"]], [0, 1])

    def test_a_trace(self):
        self.shell(f"run {ADD} --trace trace.json")
        trace = json.loads((self.folder / "trace.json").read_text())
        self.assert_shape(trace, {"displayTimeUnit": "ns", "traceEvents": [{"name": str, "ph": str, "pid": 1, "tid": int}]})
        events = trace["traceEvents"]
        self.assert_shape([event for event in events if event["ph"] == "M"], [{"args": {"name": str}}])
        slices = [event for event in events if event["ph"] == "X"]
        self.assert_shape(slices, [{"cat": str, "ts": NUMBER, "dur": NUMBER, "args": {"call": str, "clock": "device"}}])
        self.assertEqual([(event["name"], event["cat"]) for event in slices if event["tid"] == 1],
                         [("write to", "write"), ("write from", "write"), ("add", "kernel"), ("read to", "read")])
        self.assertLessEqual({"add: queued", "add: submitted"}, {event["name"] for event in slices if event["tid"] == 2})


class OtherCommands(ContractCase):
    def test_list(self):
        report = self.parsed("list")
        self.assert_shape(report, {"devices": [DEVICE | {"default": bool, "registered": True}], "platforms": [PLATFORM]})
        self.assert_shape(report["devices"][0], {"id": 0, "default": True, "platform": report["platforms"][0]["name"]})

    @cpu_drivers_only
    def test_list_all(self):
        report = self.parsed("list --all")
        shapes = {"text": str, "integer": int, "switch": bool, "integers": [int], "words": list,
                  "versions": [{"name": str, "version": int}]}
        properties = {name: shapes[kind] for kind, names in json.loads((self.folder / "properties.json").read_text()).items()
                      for name in names}
        of_platform = {name: shape for name, shape in properties.items() if name.startswith("CL_PLATFORM_")}
        self.assert_shape(report, {"devices": [DEVICE | {"properties": properties, "image_formats": [dict]}],
                                   "platforms": [PLATFORM | {"properties": of_platform}]})
        device = report["devices"][0]
        self.assert_shape(device, {"type": "cpu", "properties": {
            "CL_DEVICE_NAME": device["name"], "CL_DEVICE_TYPE": [str], "CL_DEVICE_LOCAL_MEM_TYPE": "CL_GLOBAL"}})
        self.assertIn("CL_FP_INF_NAN", device["properties"]["CL_DEVICE_SINGLE_FP_CONFIG"])
        self.assertIn(("CL_RGBA", "CL_FLOAT"), [(entry["order"], entry["type"]) for entry in device["image_formats"]])

    @cpu_drivers_only
    def test_doctor(self):
        report = self.parsed("doctor")
        self.assert_shape(report, {"ok": True, "loader": str, "devices": [
            DEVICE | {"works": True, "failed_stage": None, "detail": str, "real_clock": bool}]})
        self.assertIn("libOpenCL", report["loader"])
        self.assertLessEqual({("cpu", True), ("simulator", False)},
                             {(device["type"], device["registered"]) for device in report["devices"]})
        self.finding(report, "loader", "note")

    @cpu_drivers_only
    def test_the_stages_at_which_the_doctor_sees_a_device_fail(self):
        self.remove_drivers()
        stages = {"abort-at-transfer": "transfer", "abort-at-launch": "launch", "wrong-everywhere": "check"}
        for fault in stages:
            self.register_mock(fault)
        self.assertEqual({Path(device["driver"]).name: device["failed_stage"]
                          for device in self.parsed("doctor", code=3)["devices"]},
                         {f"libmock-{fault}.so": stage for fault, stage in stages.items()})

    def test_kernels(self):
        entries = self.parsed("kernels")["kernels"]
        self.assert_shape(entries, [{"name": str, "title": str, "description": str, "file": str, "lesson": bool}])
        self.assertEqual([entry for entry in entries if not Path(entry["file"]).is_file()], [])

    def test_sweep(self):
        report = self.parsed(f"sweep {ADD} --over local=auto,2,3,4 --repeat 2")
        self.assert_shape(report, {"device": DEVICE})
        *good, bad = report["results"]
        self.assert_shape(good, [{"set": dict, "ok": True, "median_ns": int, "spread_ns": int, "problem": None}])
        self.assert_shape(bad, {"set": {"local": 3}, "ok": False, "median_ns": None, "spread_ns": None, "problem": str})
        self.assertCountEqual([result["set"]["local"] for result in good], ["auto", 2, 4])
        self.assertEqual(good, sorted(good, key=lambda result: result["median_ns"]))

    def test_bench_and_the_record_that_it_keeps(self):
        report = self.parsed("bench -d all")
        self.assert_shape(report, {"ok": True, "results": [{"device": DEVICE} | dict.fromkeys(PEAKS, NUMBER)]})
        self.assert_shape(self.parsed(f"run {ADD} -s add.bytes=48")["steps"],
                          [{"roofline": {"limit": "memory_gbps", "share": NUMBER}}])

    def test_export(self):
        report = self.parsed(f"export {ADD} -o out")
        self.assert_shape(report, {"ok": True, "files": [str]})
        self.assertLessEqual({"out/Makefile", "out/host.c", "out/kernel.cl"}, set(report["files"]))
        self.assertEqual([name for name in report["files"] if not (self.folder / name).is_file()], [])

    @cpu_drivers_only
    def test_grade(self):
        self.copy(FORMATS / "week1", ".")
        self.write("empty.cl", "")
        report = self.parsed("grade 1-scale.ini scale-solution.cl scale.cl empty.cl", code=1)
        self.assert_shape(report, {"ok": False, "lesson": "scale", "device": DEVICE, "results": [
            {"file": str, "ok": bool, "cases": [{"name": str, "verdict": str, "findings": list}]}]})
        right, wrong, empty = report["results"]
        self.assertEqual([case["name"] for case in right["cases"]],
                         ["build", "n=37 limit=1000", "n=1000 limit=50000", "Oclgrind", "no loop"])
        self.assert_shape(right, {"ok": True, "cases": [{"verdict": "passed"}]})
        self.assert_shape(wrong["cases"][1], {"verdict": "failed", "findings": [FINDING | {"kind": "mismatch"}]})
        self.assertEqual([case["verdict"] for case in empty["cases"]], ["failed"] + 4 * ["skipped"])


class Findings(ContractCase):
    def found(self, line, kind, severity="error", /, **keys):
        report = self.parsed(f"run {line}", code={"error": 2 if kind == "input" else 1}.get(severity, 0))
        self.assert_shape(self.finding(report, kind, severity), FINDING | keys)
        severities = [finding["severity"] for finding in report["findings"]]
        self.assertEqual(severities, sorted(severities, key=["error", "warning", "note"].index))
        if "file" in keys:
            self.assertEqual(Path(self.finding(report, kind, severity)["file"]).name, line.split()[0])

    def test_input(self):
        self.write("bad.ini", "[experiment]\nsource = echo.cl\ntitel = x\n")
        self.found("bad.ini", "input", file=str, line=3, fix=str)

    def test_build(self):
        self.write("bad.cl", "__kernel void bad(__global int *out)\n{\n    out[0] = ;\n}\n")
        self.found("bad.cl", "build", file=str, line=3, column=14)
        self.write("warns.cl", "#warning careful\n__kernel void warns(__global int *out) { out[0] = 1; }\n")
        self.found("warns.cl -g 1", "build", "warning", file=str, line=1)

    def test_launch_guess_mismatch_and_not_finite(self):
        self.found(f"{ADD} -l 3", "launch", fix=str)
        self.found("kinds.cl", "guess", "note")
        self.found(f"{ADD} -s to.expect=i", "mismatch", buffer="to", index=2)
        self.found("kinds.cl -k mixed -g 1 -s odd.count=3", "not-finite", "warning", buffer="odd", index=0)

    @cpu_drivers_only
    def test_out_of_bounds_and_crash(self):
        self.found("kinds.cl -k overrun -g 4 -s out.count=4", "out-of-bounds", file=str, line=27, buffer="out", index=4)
        self.found("kinds.cl -k crash -g 1 -s out.fill=64", "crash")

    @cpu_drivers_only
    def test_race_divergence_and_uninitialized(self):
        self.found("kinds.cl -k race -g 4 --check", "race", file=str, line=43, buffer="out", index=0)
        self.found("kinds.cl -k unset -g 4 -l 4 --check", "uninitialized", file=str, line=56)
        self.use_only_oclgrind()
        self.found("kinds.cl -k diverge -g 4 -l 4 --check", "divergence", file=str, line=49)

    @cpu_drivers_only
    def test_devices_differ(self):
        self.use_drivers("pocl", "rusticl")
        self.found("kinds.cl -k differ -g 4 -d all", "devices-differ", buffer="out", index=0)
