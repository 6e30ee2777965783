"""Small experiments, and a capture that is made of them."""

import json

KERNELS = """
__kernel void twice(__global const int *a, __global int *b) { b[get_global_id(0)] = 2 * a[get_global_id(0)]; }
__kernel void spin(__global volatile int *b) { while (b[0] >= 0) b[1]++; }
__kernel void wild(__global int *b) { *(__global volatile int *)(size_t)(8 + b[0]) = 1; }
__kernel void race(__global int *b) { b[get_global_id(0)] = 0; b[0] += 0 * b[1]; b[1] = b[get_global_id(0)]; }
"""


def experiment(kernel="twice", check="expect = 2 * a[i]", source="../k.cl"):
    return f"[experiment]\nformat = 1\nsource = {source}\n[buffer b]\nfill = 0\n{check}\n[step {kernel}]\nglobal = 8\n"


def write_capture(case):
    """Launches 1 and 42 are kept, and 43 could not be."""
    launches = [{"number": number, "kernel": "twice", "global": [8], "local": None, "time_ns": 1500}
                for number in range(1, 43)]
    launches[0].update(file="001-twice.ini", finished=True)
    launches[-1].update(file="042-twice.ini", finished=True)
    launches.append({"number": 43, "kernel": "shared", "global": [4, 4], "local": [2, 2], "time_ns": None,
                     "why_not_kept": "its argument 0 is an SVM pointer"})
    case.write("k.cl", KERNELS)
    case.write("cap/001-twice.ini", experiment())
    case.write("cap/042-twice.ini", experiment())
    case.write("cap/capture.json", json.dumps({
        "format": 1, "command": ["python3", "app.py"], "exit_code": 0, "signal": None, "launch_count": 43,
        "kernels": [{"name": "twice", "launches": 42, "kept": 2, "timed": 20, "mean_ns": 1500, "total_ns": 63000},
                    {"name": "shared", "launches": 1, "kept": 0, "timed": 0, "mean_ns": None, "total_ns": None}],
        "launches": launches,
        "findings": [{"id": "input-host-mistake", "kind": "input", "severity": "warning",
                      "message": "the data of 'a' looks like doubles", "fix": "use float32"}]}))
