"""A lesson's `# Advice: KIND WORDS` matches the failures whose message had WORDS in the first release.

In data/formats/advice, the text below each heading is "For KIND WORDS". The first headings of words.md match nothing.
"""

import re

from harness import cpu_drivers_only
from released import FORMATS, ContractCase

# For each submission, all the advice that words.md gives, and the start of all that sentences.md gives.
BUILD = {
    "syntax": (["build expected ';'", "build undeclared identifier 'thing'", "build atom"], ["build use of undeclared"]),
    "macro": (["build FACTOR is defined"], ["build is defined nowhere"]),
    "pasted": (["build U+2013"], ["build line 5 has"]),
    "bodiless": (["build has no body"], ["build the function"]),
    "borrowed": (["build solution"], ["build this includes"]),
    "empty": (["build no kernel"], ["build this file"]),
}
VALUES = {
    "wrong": (["mismatch is -1,", "mismatch pair[0].y", "mismatch (row 1, col 0)"],
              ["mismatch out[0]", "mismatch pair[0]", "mismatch grid[2]"]),
    "races": (["mismatch out[", "mismatch", "race 'tile'", "race out[", "race", "uninitialized never set"],
              ["race race on the __local", "race race on grid[1]", "race work-items", "uninitialized writes"]),
    "unset": (["mismatch out[", "uninitialized branches", "uninitialized never set"],
              ["uninitialized writes", "uninitialized branches"]),
}
BOUNDS = {
    "past": (["out-of-bounds written past its end", "out-of-bounds writes out[8]"],
             ["out-of-bounds 'out' has", "out-of-bounds work-item 6"]),
    "before": (["out-of-bounds before its start", "out-of-bounds in[-1]"],
               ["out-of-bounds 'in' has", "out-of-bounds work-item 0"]),
    "tile": (["out-of-bounds 'tile'", "out-of-bounds reads outside"], ["out-of-bounds writes outside the __local"]),
    "open": (["out-of-bounds past the end of 'open'"], ["out-of-bounds the kernel goes"]),
}
CRASHES = {
    "null": (["crash NULL pointer", "out-of-bounds"],
             ["crash 'copy' crashed: it wrote to a NULL", "out-of-bounds writes outside __global"]),
    "wild": (["crash belongs to no buffer", "out-of-bounds"],
             ["crash 'copy' crashed: it wrote to address", "out-of-bounds writes outside __global"]),
}


@cpu_drivers_only
class Advice(ContractCase):
    def setUp(self):
        super().setUp()
        self.copy(FORMATS / "advice", ".")

    def assert_advice(self, submissions, options=""):
        """Returns the findings of the last submission."""
        files = " ".join(f"handins/{name}.cl" for name in submissions)
        for column, lesson in enumerate(["words", "sentences"]):
            texts = re.findall(r"(?m)^For .*", (self.folder / f"{lesson}.md").read_text())
            results = self.parsed(f"grade {lesson}.ini {files} {options}", code=1)["results"]
            for (name, starts), result in zip(submissions.items(), results, strict=True):
                findings = [finding for case in result["cases"] for finding in case["findings"]]
                given = {finding["fix"] for finding in findings if finding.get("fix") in texts}
                wanted = {min(text for text in texts if text.startswith(f"For {start}")) for start in starts[column]}
                with self.subTest(lesson=lesson, submission=name):
                    self.assertEqual(given, wanted, findings)
        return findings

    def test_for_a_source_that_does_not_build(self):
        self.assert_advice(BUILD)

    def test_for_wrong_values_races_and_unset_values(self):
        self.assert_advice(VALUES)

    def test_for_a_barrier_that_not_all_reach(self):
        self.use_only_oclgrind()
        self.assert_advice({"barrier": (["divergence only 2 out of 4"], ["divergence not all"])})

    def test_for_accesses_out_of_bounds(self):
        self.assert_advice(BOUNDS)

    def test_for_crashes(self):
        self.assert_advice(CRASHES)

    def test_for_a_kernel_that_does_not_end(self):
        self.assert_advice({"endless": (["timeout did not finish"], ["timeout 'copy' did not"])}, "--timeout 0.5")

    def test_none_for_a_missing_kernel_which_is_of_the_kind_launch(self):
        self.assertEqual([finding["kind"] for finding in self.assert_advice({"renamed": ([], [])})], ["launch"])

    def test_none_for_a_rule_which_has_its_own_message(self):
        (finding,) = self.assert_advice({"goto": ([], [])})
        self.assertIn("do without goto", finding["message"])
