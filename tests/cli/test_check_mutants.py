"""Breaks the bundled kernels at seeded places. Whatever Oclgrind itself reports, --check must report.

The judge is the `oclgrind` command on an exported host program, so none of clexplore's reading of reports takes part.
"""

import random
import re
import subprocess

from harness import PATIENCE, ROOT, Case, cpu_drivers_only

MUTATIONS = {
    "remove a barrier": (r"barrier\(\w+\);", ";"),
    "change a fence flag": (r"CLK_LOCAL_MEM_FENCE", "CLK_GLOBAL_MEM_FENCE"),
    "shift an index": (r"(?<!int )(?<!float )(\b\w+\[)(?=[a-z][^;]*;)", r"\g<1>1 + "),
    "make an atomic plain": (r"atomic_(?:inc|add)\(([^,;]*?)(?:, [^;]*)?\);", r"*(\1) += 1;"),
}
OCLGRIND = ["oclgrind", "--data-races", "--uninitialized", "--build-options", "-cl-opt-disable"]
KINDS = {"data race": "race", "divergence detected": "divergence", "Invalid (read|write)|exceeds static": "out-of-bounds"}


@cpu_drivers_only
class Mutants(Case):
    def mutants(self, text, seed):
        chance = random.Random(seed)
        for name, (pattern, replacement) in MUTATIONS.items():
            if places := list(re.finditer(pattern, text)):
                place = chance.choice(places)
                yield f"{name} at {place.start()}", text[:place.start()] + place.expand(replacement) + text[place.end():]

    def oclgrinds_own_reports(self):
        done = subprocess.run([*OCLGRIND, "./host"], cwd=self.folder / "export", capture_output=True, text=True,
                              env={"PATH": self.environment["PATH"]}, timeout=PATIENCE, check=False)
        return done.stderr

    def check_mutants(self, name, *settings):
        options = [word for setting in settings for word in ("-s", setting)]
        self.clexplore("export", name, *options, "-o", "export")
        subprocess.run(["make", "-s", "-C", self.folder / "export", "CFLAGS=-O0"], check=True)
        original = re.sub(r"//.*", "", (self.folder / "export/kernel.cl").read_text())
        self.assertNotIn("\tKernel:", self.oclgrinds_own_reports())
        reported = 0
        for description, text in self.mutants(original, name):
            with self.subTest(description):
                source = self.write("export/kernel.cl", text)
                log = self.oclgrinds_own_reports()
                if "\tKernel:" not in log:
                    continue
                reported += 1
                report = self.report("run", name, *options, "-s", f"experiment.source={source}", "--check",
                                     "--repeat", 1, code=1)
                found = {finding["kind"] for finding in report["findings"] if finding["severity"] != "note"}
                expected = {kind for words, kind in KINDS.items() if re.search(words, log)} or {"uninitialized"}
                self.assertLessEqual(expected, found, text)
        self.assertGreater(reported, 0)

    def check_solution(self, name):
        self.check_mutants(name, f"experiment.source={next(ROOT.glob(f'kernels/lessons/*-{name}-solution.cl'))}")

    def test_barriers(self):
        self.check_solution("barriers")

    def test_atomics(self):
        self.check_solution("atomics")

    def test_scan(self):
        self.check_solution("scan")

    def test_tiling(self):
        self.check_solution("tiling")

    def test_histogram(self):
        self.check_mutants("histogram", "n=1000")

    def test_reductions(self):
        self.check_mutants("reduce-ladder", "n=1000")

    def test_transposes(self):
        self.check_mutants("transpose-ladder", "w=64", "h=32")
