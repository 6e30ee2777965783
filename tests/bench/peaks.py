"""`clexplore bench` beside clpeak and a native loop."""

import json
import re
import shutil
import statistics

from rig import PROGRAM, Rig

RUNS = 3


def clpeak_best(output: str, heading: str) -> float:
    section = output.partition(heading)[2].partition("\n\n")[0]
    return max(map(float, re.findall(r": ([\d.]+)", section)), default=0)


def measure(rig: Rig, memory_limit: float | None) -> None:
    if not shutil.which("clpeak"):
        rig.lacks("clpeak")
        return
    runs = [rig.run(PROGRAM, "bench", "--json")]
    output, their_wall = rig.run("clpeak")
    bandwidths = []
    for _ in range(RUNS):  # in turns, as a shared machine's memory varies most
        runs.append(rig.run(PROGRAM, "bench", "--json"))
        bandwidths.append(clpeak_best(rig.run("clpeak", "--global-bandwidth")[0], "Global memory bandwidth"))

    def ours(key: str) -> float:
        return statistics.median(float(json.loads(text)["results"][0][key] or 0) for text, _ in runs[1:])

    def compare(what: str, key: str, unit: str, peer: str, theirs: float, target: float) -> None:
        rig.row(f"`bench` {what}", f"{ours(key):.0f} {unit}", f"{peer} {theirs:.1f}", f"{ours(key) / theirs:.3f}×",
                f"≥ {target:g}×", ours(key) >= target * theirs)

    compare("fp32", "fp32_gflops", "GFLOPS", "clpeak", clpeak_best(output, "Single-precision"),
            5 if rig.is_cpu else 0.99)
    if rig.is_cpu:
        native = rig.compile("native_fma", "-march=native", "-ffp-contract=fast", "-pthread")
        compare("fp32", "fp32_gflops", "GFLOPS", "a native loop",
                statistics.median(float(rig.run(native)[0]) for _ in range(RUNS)), 0.85)
    elif ours("fp64_gflops"):
        compare("fp64", "fp64_gflops", "GFLOPS", "clpeak", clpeak_best(output, "Double-precision"), 0.99)
    compare("memory", "memory_gbps", "GB/s", "clpeak", statistics.median(bandwidths), 1)
    if memory_limit:
        rig.row("`bench` memory", f"{ours('memory_gbps'):.0f} GB/s", f"the hardware's limit {memory_limit:g}",
                f"{ours('memory_gbps') / memory_limit:.3f}×", "≤ 1×", ours("memory_gbps") <= memory_limit)
    for name, wall in ("first", runs[0][1]), ("later", statistics.median(wall for _, wall in runs[1:])):
        rig.row(f"`bench` wall time, {name} run", f"{wall:.2f} s", f"clpeak {their_wall:.1f} s",
                f"1/{their_wall / wall:.1f}", "≤ 1/15", 15 * wall <= their_wall)
