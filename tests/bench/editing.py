"""The editor: the time from a key to its repaint, at the end of a long source."""

import statistics

from live import milliseconds, percentile_90
from rig import Explorer, Rig, explorer

LINES = 10_000
ROUNDS = 41
LINE = "    x = mad(x, 0.5f, in[(i + {0}) % 64]); /* step {0} */\n"


def time_pairs(screen: Explorer, there: tuple[str, str], back: tuple[str, str]) -> list[float]:
    """Each is a key, and a text that its repaint prints. A frame is written at once, after all its work."""
    times = []
    for _ in range(ROUNDS):
        for key, text in there, back:
            times.append(screen.time_keys(key, text))
            screen.pause(0.02)
    return times


def measure(rig: Rig) -> None:
    body = "".join(LINE.format(number) for number in range(LINES - 4))
    (rig.folder / "long.cl").write_text(
        "__kernel void first(__global int *out) { out[get_global_id(0)] = 1212121; }\n#if 0\n"
        f"{body}#endif\nvoid last(void) /* ¶ */ {{ }}")
    environment = {**rig.environment, "LC_ALL": "C.UTF-8"}
    with explorer(environment, rig.folder, "long.cl") as screen:
        screen.wait_for("1212121")
        screen.time_keys("E\033[1;5F", "¶")
        screen.pause(0.2)
        keys = {"moving between its ends": time_pairs(screen, ("\033[1;5H", "first"), ("\033[1;5F", "¶"))}
        screen.press("\033[D")
        keys["a line break before a bracket"] = time_pairs(screen, ("\r", "}"), ("\x1a", "\033"))
        screen.press(" get")
        keys["a letter that changes the completions"] = time_pairs(screen, ("_", "_"), ("\x7f", "\033"))
    for what, times in keys.items():
        rig.row(f"Key to repaint in {LINES:,} lines: {what}",
                f"{milliseconds(statistics.median(times))} (90%: {milliseconds(percentile_90(times))})", "", "",
                "≤ 16 ms", percentile_90(times) <= 0.016)
