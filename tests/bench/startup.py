#!/usr/bin/env python3
"""Times clexplore's start beside clinfo's, with the same drivers, and prints a Markdown table.

    tests/bench/startup.py [--runs N] [--vendors FOLDER]

The two programs take turns, so that other work on the machine slows both alike. The exit code is 1
if a target is missed. CLEXPLORE_BUILD names the build folder.
"""

import argparse
import json
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

sys.dont_write_bytecode = True
from rig import Environment, explorer
from harness import PROGRAM, SYSTEM_VENDORS, clean_environment

Timer = Callable[[Environment], float]

WARM_UP_RUNS = 2


def time_command(*command: str | Path) -> Timer:
    def timer(environment: Environment) -> float:
        began = time.perf_counter()
        subprocess.run(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, check=True)
        return time.perf_counter() - began
    return timer


def time_first_frame(environment: Environment) -> float:
    began = time.perf_counter()
    with explorer(environment, Path(environment["HOME"])) as screen:
        screen.wait_for("Devices")
        return time.perf_counter() - began


@dataclass
class Contest:
    name: str
    ours: Timer
    clinfo_options: list[str]
    target: float
    only_one_driver: bool = False


CONTESTS = [
    Contest("first frame", time_first_frame, ["-l"], 1),
    Contest("`list`", time_command(PROGRAM, "list"), ["-l"], 1.25, only_one_driver=True),
    Contest("`list --all`", time_command(PROGRAM, "list", "--all"), [], 1, only_one_driver=True),
    Contest("`doctor`", time_command(PROGRAM, "doctor"), [], 3),
]


def environment_with(folder: Path, icds: list[Path]) -> Environment:
    """Both programs get these drivers alone: the made-up root keeps the doctor from finding more."""
    vendors = folder / "vendors"
    vendors.mkdir()
    for icd in icds:
        shutil.copy(icd, vendors)
    environment = {**clean_environment(folder), "OCL_ICD_VENDORS": f"{vendors}/",
                   "CLEXPLORE_SYSROOT": str(folder), "RUSTICL_ENABLE": "llvmpipe"}
    report = subprocess.run([PROGRAM, "doctor", "--json"], env=environment, capture_output=True, check=False)
    for device in json.loads(report.stdout)["devices"]:
        if not device["registered"]:
            sys.exit(f"the doctor would also test {device['driver']}, and clinfo would not: "
                     "take its folder out of LD_LIBRARY_PATH")
    return environment


def compare(contest: Contest, drivers: str, environment: Environment, runs: int) -> bool:
    timers = (contest.ours, time_command("clinfo", *contest.clinfo_options))
    pairs = [[timer(environment) for timer in timers] for _ in range(WARM_UP_RUNS + runs)][WARM_UP_RUNS:]
    ours, theirs = (statistics.median(times) for times in zip(*pairs))
    met = ours / theirs <= contest.target
    print(f"| {contest.name} | {drivers} | {1000 * ours:.1f} ms "
          f"| `{' '.join(['clinfo', *contest.clinfo_options])}` {1000 * theirs:.1f} ms "
          f"| {ours / theirs:.2f} | {contest.target:g}{'' if met else ', missed'} |", flush=True)
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=21, help="timed runs of each program (21)")
    parser.add_argument("--vendors", type=Path, default=SYSTEM_VENDORS, help="the folder with the .icd files")
    arguments = parser.parse_args()
    everything = sorted(arguments.vendors.glob("*.icd"))
    if not everything or not shutil.which("clinfo"):
        sys.exit(f"the benchmark needs clinfo, and a driver that is registered in {arguments.vendors}")
    one = [icd for icd in everything if icd.stem == "pocl"] or everything[:1]
    met = []
    print("| What | Drivers | clexplore | Beside | Ratio | Target |\n|---|---|---|---|---|---|")
    for icds in [one] if one == everything else [one, everything]:
        with tempfile.TemporaryDirectory(prefix="clexplore-bench-") as folder:
            environment = environment_with(Path(folder), icds)
            met += [compare(contest, ", ".join(icd.stem for icd in icds), environment, arguments.runs)
                    for contest in CONTESTS if len(icds) == 1 or not contest.only_one_driver]
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
