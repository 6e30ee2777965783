"""What a sweep and a comparison of devices may call right or wrong."""

from pathlib import Path

from harness import DATA, Case, cpu_drivers_only

FAULTS = DATA / "faults"
PARTIAL_SUMS = """kernel void k(global const int *in, global int *sums, global int *total) {
    atomic_add(&sums[get_group_id(0)], in[get_global_id(0)]);
    atomic_add(total, in[get_global_id(0)]);
}"""


def by_id(report):
    return {finding["id"]: finding for finding in report["findings"]}


def verdicts(report):
    return {next(iter(result["set"].values())): "right" if result["ok"] else "unchecked" if result["unchecked"] else "wrong"
            for result in report["results"]}


class Sweeps(Case):
    def sweep(self, *arguments, code=0):
        return self.report("sweep", *arguments, "--repeat", 1, code=code)

    def test_an_output_without_an_expect_is_still_compared(self):
        report = self.sweep(FAULTS / "two-outputs.cl", "-g", 8, "-s", "a.expect=i", "--over", "FAST=0,1")
        self.assertEqual(verdicts(report), {0: "right", 1: "wrong"})

    def test_an_invalid_variant_is_bad_input_only_if_none_is_right(self):
        arguments = (FAULTS / "two-outputs.cl", "-g", 8, "--over")
        self.assertEqual(verdicts(self.sweep(*arguments, "global=0,8")), {0: "wrong", 8: "right"})
        self.finding(self.sweep(*arguments, "global=0,-1", code=2), "input")

    def test_results_that_depend_on_the_group_size_are_decided_by_an_expect(self):
        arguments = (self.write("k.cl", PARTIAL_SUMS), "-g", 128, "-l", 64, "-s", "in.fill=1", "-s", "total.values=0",
                     "-s", "sums.fill=0", "--over", "local=16,32,64")
        report = self.sweep(*arguments)
        self.assertEqual(verdicts(report), {16: "unchecked", 32: "unchecked", 64: "right"})
        self.assertIn("mismatch-sweep-depends-on-groups", by_id(report))
        self.assertNotIn("failed", self.clexplore("sweep", *arguments, "--repeat", 1).stdout)
        self.assertEqual(set(verdicts(self.sweep(*arguments, "-s", "total.expect=128")).values()), {"right"})


@cpu_drivers_only
class Devices(Case):
    def test_a_difference_under_fast_math_names_the_option_and_goes_without_it(self):
        self.write(self.vendors / "oclgrind.icd", f"{next(Path('/usr/lib').rglob('liboclgrind-rt-icd.so'))}\n")
        arguments = ("run", FAULTS / "fast-math.cl", "-g", 8, "-D", "LIMIT=0.0f", "-d", "all", "--repeat", 1)
        found = by_id(self.report(*arguments, "--options", "-cl-fast-relaxed-math", code=1))
        self.assertIn("-cl-fast-relaxed-math", found["devices-differ-values"]["fix"])
        self.assertIn("launch-no-buffer-changed", found)
        self.assertNotIn("launch-no-buffer-changed", by_id(self.report(*arguments)))
