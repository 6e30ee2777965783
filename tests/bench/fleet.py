"""`doctor`, `bench` and a sweep on twenty hosts beside one, each behind 50 ms of round trip."""

import os
import shlex
import statistics
import sys

from rig import HERE, PROGRAM, Rig, work_options

HOSTS = 20
ROUND_TRIP_MS = 50


def launcher(rig: Rig, number: int) -> list[str]:
    """A machine of its own, as far as clexplore can tell, with one core and 1.5 GiB free."""
    root = rig.folder / f"node{number}"
    (root / "proc/sys/kernel/random").mkdir(parents=True, exist_ok=True)
    (root / "proc/sys/kernel/random/boot_id").write_text(str(number))
    (root / "proc/meminfo").write_text("MemAvailable: 1572864 kB\n")
    cores = sorted(os.sched_getaffinity(0))
    return ["--via", shlex.join([
        sys.executable, str(HERE.parent / "support/relay.py"), "--delay", str(ROUND_TRIP_MS), "--",
        "taskset", "-c", str(cores[number % len(cores)]), "env", f"CLEXPLORE_SYSROOT={root}", "POCL_MAX_PTHREAD_COUNT=1",
        f"PATH={PROGRAM.parent}:{os.environ['PATH']}"])]


def sweep(rig: Rig, hosts: list[str]) -> None:
    """Each variant needs a build. It has no target: the leaders are always timed on one host."""
    count = len(hosts) // 2
    times = []
    for chosen in hosts[:2], hosts:
        rig.save_work()
        times.append(rig.run(PROGRAM, "sweep", *work_options(4096, 100), "--repeat", "5", *chosen,
                             "--over", "defines.UNUSED=" + ",".join(map(str, range(4 * count))))[1])
    rig.row(f"A sweep of {4 * count} variants on {count} hosts", f"{times[1]:.2f} s", f"on one: {times[0]:.2f} s",
            f"{times[0] / times[1]:.2f}× as fast", "", True)


def measure(rig: Rig) -> None:
    """All hosts are this machine, so with few cores there are fewer of them."""
    count = min(HOSTS, 2 * len(os.sched_getaffinity(0)))
    hosts = [word for number in range(count) for word in launcher(rig, number)]
    if not rig.is_cpu:
        rig.lacks("a CPU driver (the hosts would all share one GPU)")
        return
    if any(device["type"] == "gpu" for device in rig.report("doctor")["devices"]):
        rig.row("Not measured: all hosts' doctors would test one GPU. Take its driver off the library path", "", "", "", "", False)
        return
    for command, runs in ("doctor", 5), ("bench", 1):
        rig.run(PROGRAM, command, *hosts[:2])  # fills the driver's cache
        one, many = (statistics.median(rig.run(PROGRAM, command, *chosen)[1] for _ in range(runs))
                     for chosen in (hosts[:2], hosts))
        rig.row(f"`{command}` on {count} hosts, {ROUND_TRIP_MS} ms away", f"{many:.2f} s", f"on one: {one:.2f} s",
                f"{many / one:.2f}×", "≤ 3×", many <= 3 * one)
    sweep(rig, hosts)
