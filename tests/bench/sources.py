"""How the time to read a source grows with its size."""

import statistics
import time
from collections.abc import Callable

from rig import PROGRAM, Rig

KERNEL = "kernel void last(global int *out, int n) {{ int i = get_global_id(0); {} out[i] = i; }}\n"
RUNS = 3
SMALL, GROWTH, ALLOWED = 2000, 10, 15


def repeated(line: str, count: int) -> str:
    return "".join(line.format(i=i, next=i + 1) for i in range(count))


SHAPES: dict[str, Callable[[int], str]] = {
    "macros": lambda count: repeated("#define VALUE_{i} {i}\n", count) + KERNEL.format(""),
    "nested conditionals": lambda count: (repeated("#ifndef SWITCH_{i}\n", count) + KERNEL.format("")
                                          + "#endif\n" * count),
    "types": lambda count: repeated("typedef struct {{ int a; }} type_{i};\n", count) + KERNEL.format(""),
    "statements": lambda count: KERNEL.format(repeated("int step_{i} = n; step_{i} += n;\n", count)),
}


def seconds(rig: Rig, text: str) -> float:
    """Of a whole run. The first one is left out, since it fills the driver's cache."""
    path = rig.folder / "sized.cl"
    path.write_text(f"// {time.monotonic_ns()}\n{text}")
    return statistics.median([rig.run(PROGRAM, "run", path)[1] for _ in range(1 + RUNS)][1:])


def scaling(rig: Rig) -> None:
    for name, shape in SHAPES.items():
        small, large = (seconds(rig, shape(count)) for count in (SMALL, GROWTH * SMALL))
        rig.row(f"Run of a source with {GROWTH * SMALL:,} {name}", f"{large:.2f} s", f"with {SMALL:,}: {small:.2f} s",
                f"{large / small:.1f}×", f"≤ {ALLOWED}×", large <= ALLOWED * small)
