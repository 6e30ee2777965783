"""How long `profile` takes for the bundled experiments, and for ranges 100 times as large."""

from rig import PROGRAM, Rig

LIMIT = 2

# Each has 100 times the work-items of its default.
LARGER = {"transpose-ladder": ["w=3200", "h=1920"], "reduce-ladder": ["n=10000000"], "matmul-ladder": ["n=1280"]}


def seconds(rig: Rig, name: str, settings: list[str]) -> float:
    return rig.run(PROGRAM, "profile", name, *[word for setting in settings for word in ("-s", setting)])[1]


def measure(rig: Rig) -> None:
    names = [kernel["name"] for kernel in rig.report("kernels")["kernels"] if not kernel["lesson"]]
    first = {name: seconds(rig, name, []) for name in names}  # these also fill the driver's cache
    times = {name: seconds(rig, name, []) for name in names if name in LARGER or first[name] > LIMIT / 2}
    slowest = max(times, key=times.__getitem__)
    rig.row(f"Profile of the slowest of {len(names)} bundled experiments", f"{times[slowest]:.2f} s", "", slowest,
            f"≤ {LIMIT} s", times[slowest] <= LIMIT)
    for name, settings in LARGER.items():
        large = seconds(rig, name, settings)
        rig.row(f"Profile of {name} with 100 times the range", f"{large:.2f} s", f"as bundled: {times[name]:.2f} s",
                f"{large / times[name]:.1f}×", f"≤ {2 * LIMIT} s", large <= 2 * LIMIT)
