"""`clexplore bench` beside clpeak 2.1.2 and a native loop."""

import json
import shutil
import statistics
from pathlib import Path
from typing import Any

from rig import PROGRAM, Rig

RUNS = 5
# These depend on the host, whose speed drifts. So both programs measure them in turns, and the medians count.
DRIFTING = ["--global-memory-bandwidth", "--transfer-bandwidth", "--kernel-launch-latency"]
Figures = dict[str, dict[str, float]]  # by clpeak's test and metric

# Each of these figures must reach the best metric of that test.
TESTS = {"fp32_gflops": "single_precision_compute", "fp64_gflops": "double_precision_compute",
         "fp16_gflops": "half_precision_compute", "mixed_gflops": "mixed_precision_compute",
         "int_giops": "integer_compute", "int8_giops": "integer_compute_char", "int16_giops": "integer_compute_short",
         "int24_giops": "integer_compute_fast", "dot8_giops": "integer_compute_int8_dp",
         "memory_gbps": "global_memory_bandwidth", "local_gbps": "local_memory_bandwidth",
         "image_gbps": "image_memory_bandwidth"}
# clpeak times only the parts of a mapped transfer. It gives 0 for a map or unmap that is over three times as fast as a
# plain transfer, also where that does move the data. Then it has no figure for the whole.
TRANSFERS = {"write_gbps": ["enqueuewritebuffer"], "read_gbps": ["enqueuereadbuffer"],
             "async_write_gbps": ["enqueuewritebuffer_nonblocking"], "async_read_gbps": ["enqueuereadbuffer_nonblocking"],
             "map_gbps": ["enqueuemapbuffer"], "unmap_gbps": ["enqueueunmap"],
             "copy_from_map_gbps": ["memcpy_from_mapped_ptr"], "copy_to_map_gbps": ["memcpy_to_mapped_ptr"],
             "mapped_write_gbps": ["enqueuemapbuffer", "memcpy_to_mapped_ptr", "enqueueunmap"],
             "mapped_read_gbps": ["enqueuemapbuffer", "memcpy_from_mapped_ptr"]}
LATENCIES = {"launch_us": "roundtrip", "dispatch_us": "dispatch"}


def run_clpeak(rig: Rig, program: Path, *tests: str) -> tuple[Figures, float]:
    wall = rig.run(program, *tests, "--json-file", "clpeak.json")[1]
    figures: Figures = {}
    for entry in json.loads((rig.folder / "clpeak.json").read_text())["entries"]:
        if entry["backend"] == "OpenCL" and "value" in entry:
            figures.setdefault(entry["test"], {})[entry["metric"]] = entry["value"]
    return figures, wall


def as_ours(figures: Figures) -> dict[str, float]:
    """Under our keys; 0 where clpeak has no figure."""
    theirs = {key: max(figures.get(test, {}).values(), default=0) for key, test in TESTS.items()}
    for key, parts in TRANSFERS.items():
        rates = [figures.get("transfer_bandwidth", {}).get(part, 0) for part in parts]
        theirs[key] = 1 / sum(1 / rate for rate in rates) if all(rates) else 0
    return theirs | {key: figures.get("kernel_launch_latency", {}).get(metric, 0) for key, metric in LATENCIES.items()}


def run_bench(rig: Rig, *options: str) -> tuple[Any, float]:
    text, wall = rig.run(PROGRAM, "bench", "--json", *options)
    return json.loads(text)["results"][0], wall


def forget_builds(rig: Rig) -> None:
    shutil.rmtree(rig.folder / "cache", ignore_errors=True)


def measure(rig: Rig, clpeak: str, memory_limit: float | None) -> None:
    found = shutil.which(clpeak)
    if not found or "--json-file" not in Path(found).read_bytes().decode("latin-1"):
        rig.lacks("clpeak 2.1.2, which --clpeak names,")
        return
    forget_builds(rig)
    plain = [run_bench(rig), run_bench(rig)]
    forget_builds(rig)
    runs = [run_bench(rig, "--all")]
    figures, their_wall = run_clpeak(rig, Path(found).resolve())
    their_runs = [as_ours(figures)]
    for turn in range(RUNS):
        runs.append(run_bench(rig, "--all"))
        if turn < RUNS - 1:
            their_runs.append(as_ours(run_clpeak(rig, Path(found).resolve(), *DRIFTING)[0]))
    ours = {key: statistics.median(result[key] or 0 for result, _ in runs[1:]) for key in runs[0][0]["spread"]}

    def compare(key: str, peer: str, theirs: float, target: float) -> None:
        shown = f"{ours[key]:.5g}" if ours[key] else "none"
        if not theirs:
            rig.row(f"`{key}`", shown, f"{peer} has none", "", "", True)
            return
        speed = theirs / ours[key] if key in LATENCIES and ours[key] else ours[key] / theirs
        rig.row(f"`{key}`", shown, f"{peer} {theirs:.5g}", f"{speed:.3f}×", f"≥ {target:g}×", speed >= target)

    for key in ours:
        compare(key, "clpeak", statistics.median([run[key] for run in their_runs if run.get(key)] or [0]), 0.99)
    if rig.is_cpu:
        native = rig.compile("native_fma", "-march=native", "-ffp-contract=fast", "-pthread")
        compare("fp32_gflops", "a native loop", statistics.median(float(rig.run(native)[0]) for _ in range(RUNS)), 0.85)
    ours["largest working set"] = runs[-1][0]["working_sets"][-1]["gbps"]
    for key in ("memory_gbps", "memory_write_gbps", "image_gbps", "largest working set") if memory_limit else ():
        assert memory_limit
        rig.row(f"`{key}`", f"{ours[key]:.0f}", f"the hardware's limit {memory_limit:g}", f"{ours[key] / memory_limit:.3f}×",
                "≤ 1×", ours[key] <= memory_limit)
    for command, timed, part in ("bench", plain, 10), ("bench --all", runs, 5):
        for name, wall in ("first", timed[0][1]), ("later", statistics.median(wall for _, wall in timed[1:])):
            rig.row(f"`{command}` wall time, {name} run", f"{wall:.2f} s", f"clpeak {their_wall:.1f} s",
                    f"1/{their_wall / wall:.1f}", f"≤ 1/{part}", part * wall <= their_wall)
