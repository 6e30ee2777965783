"""How soon the screen answers an edit, a save and a key, and what a long session leaves behind."""

import os
import random
import statistics
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rig import MARK, Explorer, Rig, c_host, children, explorer, mebibytes, work_options

EDITS, SAVES, KEYS = 41, 15, 101
FRAME = 1 / 60
SOAK_RUNS, SOAK_BUILDS, SETTLING_RUNS = 10000, 200, 500


def milliseconds(seconds: float) -> str:
    return f"{1000 * seconds:.1f} ms"


def percentile_90(times: list[float]) -> float:
    return statistics.quantiles(times, n=10)[-1]


@contextmanager
def live_explorer(rig: Rig, items: int, rounds: int) -> Iterator[Explorer]:
    rig.save_work()
    with explorer(rig.environment, rig.folder, *work_options(items, rounds)) as screen:
        screen.wait_for("median of")
        screen.press(" ")
        yield screen


def edits(rig: Rig) -> None:
    chance = random.Random(1)
    sizes = [("1024 items", 1024, 1), ("a long kernel", 1 << 14, 400 if rig.is_cpu else 2000000),
             ("2^20 items", 1 << 20, 1)]
    for name, items, rounds in sizes:
        pairs = []
        with c_host(rig, items, rounds) as host, live_explorer(rig, items, rounds) as screen:
            ours = []
            for edit in range(1, EDITS + 1):
                screen.press(f":k={edit % 4 + 1}")
                screen.pause(chance.uniform(0.1, 0.25))  # so that some edits meet a live run
                ours.append(screen.time_keys("\r", str((edit % 4 + 1) * MARK)))
            screen.press(" ")
            for own in ours:
                screen.pause(0.1)
                pairs.append((own, host.seconds("pass")))
        median, theirs = (statistics.median(times) for times in zip(*pairs))
        rig.row(f"Edit to result, {name}", f"{milliseconds(median)} (90%: {milliseconds(percentile_90(ours))})",
                f"the calls in C {milliseconds(theirs)}", f"{1000 * (median - theirs):+.1f} ms", "≤ +5 ms",
                median - theirs <= 0.005)


def saves(rig: Rig) -> None:
    chance = random.Random(2)
    pairs = []
    rig.save_work()
    with c_host(rig, 1024, 1) as host, explorer(rig.environment, rig.folder, *work_options(1024, 1)) as screen:
        screen.wait_for("median of")
        for save in range(1, SAVES + 1):
            screen.pause(chance.uniform(0.1, 0.2))
            began = time.perf_counter()
            rig.save_work(mark=(save % 4 + 1) * MARK)
            screen.wait_for(str((save % 4 + 1) * MARK))
            own = time.perf_counter() - began
            screen.pause(0.1)
            pairs.append((own, host.seconds(f"build {rig.save_work('peer.cl')}")))
    ours, theirs = (statistics.median(times) for times in zip(*pairs))
    allowed = 1.25 * theirs + 0.05
    rig.row("Save to result", milliseconds(ours), f"build and first launch in C {milliseconds(theirs)}",
            f"{1000 * (ours - theirs):+.1f} ms", f"≤ 1.25× + 50 ms = {milliseconds(allowed)}", ours <= allowed)


def repaint_times(rig: Rig, items: int, view: str) -> list[float]:
    """Live mode keeps every core busy, and replaces the buffer again and again."""
    rounds = max((1 << 28) // items, 1) if rig.is_cpu else 20000
    times = []
    rig.save_work()
    with explorer(rig.environment, rig.folder, *work_options(items, rounds), "-s", f"out.view={view}") as screen:
        screen.wait_for("median of")
        screen.press(" \t")
        for _ in range(KEYS):
            screen.pause(0.04)
            times.append(screen.time_keys("p", "before"))
            screen.press("p")
    return times


def repaints(rig: Rig) -> None:
    for view in "table", "heatmap":
        small, large = (repaint_times(rig, size // 4, view) for size in (1 << 10, 1 << 30))
        median, theirs = statistics.median(large), statistics.median(small)
        rig.row(f"Key to repaint, 1 GiB as a {view}",
                f"{milliseconds(median)} (90%: {milliseconds(percentile_90(large))})", f"1 KiB {milliseconds(theirs)}",
                f"{median / theirs:.2f}×", "≤ 2×, ≤ 16.7 ms", median <= min(2 * theirs, FRAME))


def processor_seconds(pids: list[int]) -> float:
    ticks = sum(int(field) for pid in pids
                for field in Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13])
    return ticks / os.sysconf("SC_CLK_TCK")


def holdings(screen: Explorer) -> tuple[float, float, int, int]:
    """Between runs: its own and its workers' mebibytes, all their descriptors, and their number."""
    screen.press(" ")
    screen.pause(0.5)
    workers = children(screen.pid)
    held = (mebibytes(screen.pid, "VmRSS"), sum(mebibytes(pid, "VmRSS") for pid in workers),
            sum(len(os.listdir(f"/proc/{pid}/fd")) for pid in (screen.pid, *workers)), 1 + len(workers))
    screen.press(" ")
    return held


def soak(rig: Rig) -> None:
    def churn(screen: Explorer, runs: int) -> None:
        mark = MARK
        for run in range(1, runs + 1):
            screen.time_keys(f":k={run % 2 + 1}\r", str((run % 2 + 1) * mark))
            if run % (SOAK_RUNS // SOAK_BUILDS) == 0:
                mark = 3 * MARK if mark == MARK else MARK
                rig.save_work(mark=mark)
                screen.wait_for(str(mark))

    with live_explorer(rig, 1024, 1) as screen:
        churn(screen, SETTLING_RUNS)
        before = holdings(screen)
        churn(screen, SOAK_RUNS)
        after = holdings(screen)
        screen.press(" ")
        screen.pause(1)
        pids = [screen.pid, *children(screen.pid)]
        used = processor_seconds(pids)
        screen.pause(20)
        idle = (processor_seconds(pids) - used) / 20
    with c_host(rig, 1024, 1) as host:
        sizes = []
        for runs in SETTLING_RUNS, SOAK_RUNS:
            for run in range(1, runs + 1):
                host.seconds("pass" if run % (SOAK_RUNS // SOAK_BUILDS) else f"build {rig.save_work('peer.cl')}")
            sizes.append(mebibytes(host.process.pid, "VmRSS"))
    driver = sizes[1] - sizes[0]
    what = f"{SOAK_RUNS:,} runs and {SOAK_BUILDS} builds"
    rig.row(f"{what}, clexplore", f"{after[0]:.1f} MiB", f"at the start {before[0]:.1f} MiB",
            f"{after[0] - before[0]:+.1f} MiB", "< +0.5 MiB", after[0] - before[0] < 0.5)
    rig.row(f"{what}, worker with driver", f"{after[1] - before[1]:+.1f} MiB", f"a C host {driver:+.1f} MiB",
            f"{after[1] - before[1] - driver:+.1f} MiB", "< +2 MiB", after[1] - before[1] - driver < 2)
    rig.row(f"{what}, descriptors and processes", f"{after[2]} and {after[3]}",
            f"at the start {before[2]} and {before[3]}", f"{after[2] - before[2]:+} and {after[3] - before[3]:+}",
            "no more", after[2] <= before[2] and after[3] <= before[3])
    rig.row("Idle afterwards, over 20 s", f"{100 * idle:.2f}% of a core", "", "", "< 0.5%", idle < 0.005)
