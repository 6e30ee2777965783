"""The search of `sweep --budget`, replayed on known times beside random order. It needs no device.

matmul-tuned-h200.csv has the time of every variant of kernels/matmul-tuned at n = 2048: the median of five launches
from a C host on an NVIDIA H200 with driver 580. Each result was checked. replay_search.c makes up the other landscapes.
"""

from rig import HERE, PROGRAM, Rig

SEEDS = 60
NAMES = {"measured": "`matmul-tuned` on an H200", "valley": "a made-up valley", "rugged": "made-up rugged times",
         "sparse": "made-up times with two keys that matter"}


def replay(rig: Rig) -> None:
    rig.run("make", "-s", "-C", PROGRAM.parent, "tests/bench/replay-search")
    output, _ = rig.run(PROGRAM.parent / "tests/bench/replay-search", str(SEEDS),
                        HERE.parent.parent / "kernels/matmul-tuned.ini", HERE / "matmul-tuned-h200.csv")
    for line in output.splitlines():
        name, variants, seeds, *figures = line.split()
        ours, luck = ([float(figure) for figure in figures[first::2]] for first in (0, 1))
        rig.row(f"Search, {NAMES[name]} ({variants} variants, {seeds} seeds): within 5% of the best after a tenth",
                f"{ours[0]:.0%} of seeds", f"random order {luck[0]:.0%}",
                f"after a fortieth {ours[1]:.0%} (random {luck[1]:.0%}); within 1% {ours[2]:.0%} (random {luck[2]:.0%})",
                "95%, and above random", ours[0] >= 0.95 and ours[0] > luck[0])
