"""A loop's time beside a C host's, and its memory as the rounds grow."""

import statistics
import subprocess
import time
from pathlib import Path

from rig import HERE, PROGRAM, Rig, children, mebibytes

SOURCE = HERE.parents[1] / "kernels/heat.cl"
LAUNCHES = 1000


def experiment(rig: Rig, side: int, rounds: int) -> Path:
    path = rig.folder / "loop.ini"
    path.write_text(f"[experiment]\nsource = {SOURCE}\n[params]\nn = {side}\nrate = 0.125\n"
                    f"[loop time]\nsteps = diffuse\ntimes = {rounds}\nswap = u, v\n[step diffuse]\nglobal = n, n\n"
                    "[buffer u]\nshape = n, n\nfill = 100\n[buffer v]\nshape = n, n\nfill = 0\n")
    return path


def compare_time(rig: Rig, side: int) -> None:
    host = rig.compile("loop_host", "-DCL_TARGET_OPENCL_VERSION=120", "-lOpenCL")
    ours, theirs = [], []
    for _ in range(5):  # in turns, so that both meet the same disturbances
        ours.append(rig.report("run", experiment(rig, side, LAUNCHES), "--repeat", "8")["total_ns"])
        theirs.append(statistics.median(map(int, rig.run(host, SOURCE, str(side), str(LAUNCHES))[0].split()[1:])))
    mine, peer = statistics.median(ours), statistics.median(theirs)
    rig.row(f"A loop of {LAUNCHES:,} launches on {side}×{side}", f"{mine / 1e6:.2f} ms", f"C host: {peer / 1e6:.2f} ms",
            f"{mine / peer:.2f}×", "at most 1.10×", mine <= 1.1 * peer)


def peak_memory(rig: Rig, rounds: int) -> float:
    """Of clexplore and its workers, in MiB."""
    peaks: dict[int, float] = {}
    with subprocess.Popen([PROGRAM, "run", experiment(rig, 16, rounds), "--repeat", "1", "--timeout", "100"],
                          env=rig.environment, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for pid in (process.pid, *children(process.pid)):
                peaks[pid] = max(peaks.get(pid, 0), mebibytes(pid, "VmHWM"))
            time.sleep(0.01)
    assert process.returncode == 0
    return peaks.pop(process.pid) + max(peaks.values())


def measure(rig: Rig) -> None:
    for side in (64, 256 if rig.is_cpu else 2048):
        compare_time(rig, side)
    peak_memory(rig, 1)  # the driver's compiler needs more than any loop
    few, many = peak_memory(rig, 2000), peak_memory(rig, 100_000)
    rig.row("Memory for 100,000 rounds", f"{many:.1f} MiB", f"2,000 rounds: {few:.1f} MiB", f"{many - few:+.1f} MiB",
            "at most 2 MiB more", many - few <= 2)
