"""What a recording costs beside plain Oclgrind, and the way from a cell to its work-item."""

import json
import subprocess

from machine import oclgrind_library
from rig import PROGRAM, Rig

ITEMS = 2**20
SOURCE = """__kernel void smooth(__global const float *in, __global float *out, int rounds)
{
    __local float tile[64];
    int l = get_local_id(0);
    tile[l] = in[get_global_id(0)];
    for (int round = 0; round < rounds; round++) {
        barrier(CLK_LOCAL_MEM_FENCE);
        float sum = tile[(l + 1) % 64] + tile[l] + in[round % 64];
        barrier(CLK_LOCAL_MEM_FENCE);
        tile[l] = sum / 3;
    }
    out[get_global_id(0)] = tile[l];
}

__kernel void scatter(__global uint *out, uint factor)
{
    uint i = get_global_id(0);
    out[i * factor % get_global_size(0)] = i;
}
"""
EXPERIMENT = """[experiment]
source = recorded.cl
[params]
rounds = 500
[step smooth]
global = 64
local = 64
"""


def plain_ns(rig: Rig) -> int:
    """One work-group, so one thread, and unoptimised as a recording is."""
    vendors = rig.folder / "simulator"
    vendors.mkdir(exist_ok=True)
    (vendors / "oclgrind.icd").write_text(f"{oclgrind_library()}\n")
    done = subprocess.run([PROGRAM, "run", "recorded.ini", "--options", "-cl-opt-disable", "--json"], check=True,
                          env={**rig.environment, "OCL_ICD_VENDORS": f"{vendors}/"}, cwd=rig.folder,
                          capture_output=True)
    return int(json.loads(done.stdout)["steps"][0]["time_ns"]["first"])


def cost(rig: Rig) -> None:
    rig.run("make", "-s", "-C", PROGRAM.parent, "time-recording")
    plain = min(plain_ns(rig) for _ in range(3))
    lines = rig.run(PROGRAM.parent / "time-recording", "recorded.ini")[0].splitlines()
    for detail, line in zip(("for the profile", "for the debugger"), lines):
        events, launch, request = map(int, line.split())
        rig.row(f"Recording {events:,} events {detail}", f"{launch / 1e6:.0f} ms; {request / 1e6:.0f} ms in all",
                f"plain Oclgrind: {plain / 1e6:.0f} ms", f"{request / plain:.2f}×", "≤ 3×", request <= 3 * plain)


def cell_to_item(rig: Rig) -> None:
    for how, factor in ("at its own index", 1), ("scattered", 40503):
        arguments = ["debug", "recorded.cl", "-k", "scatter", "-g", str(ITEMS), "-l", "64", "-s", f"factor={factor}",
                     "-s", f"out.count={ITEMS}", "--element", f"out[{777777 * factor % ITEMS}]", "--json"]
        rig.run(PROGRAM, *arguments)  # fills the driver's cache
        output, seconds = rig.run(PROGRAM, *arguments)
        rig.row(f"From a cell to its work-item among 2^20, written {how}", f"{seconds:.2f} s", "", "", "≤ 3 s",
                seconds <= 3 and json.loads(output)["item"][0] == 777777)


def measure(rig: Rig) -> None:
    (rig.folder / "recorded.cl").write_text(SOURCE)
    (rig.folder / "recorded.ini").write_text(EXPERIMENT)
    cost(rig)
    cell_to_item(rig)
