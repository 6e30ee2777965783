"""A test case whose folder holds small.cl, a file of kernels that many tests share."""

import json
import shutil

from harness import DATA, Case

EXPERIMENTS = DATA / "experiments"


def refuse_constant(word):
    raise ValueError(f"{word} is not JSON")


class SmallCase(Case):
    def setUp(self):
        super().setUp()
        shutil.copy(EXPERIMENTS / "small.cl", self.folder)

    def report(self, *arguments, code=0):
        """As in Case, but NaN and Infinity, which Python's parser lets pass, are refused."""
        return json.loads(self.clexplore(*arguments, "--json", code=code).stdout, parse_constant=refuse_constant)

    def kernel(self, name, *settings, options=(), code=0):
        """The report on one kernel of small.cl, with each of `settings` given to --set."""
        pairs = [word for setting in settings for word in ("-s", setting)]
        return self.report("run", "small.cl", "-k", name, "--repeat", 1, *pairs, *options, code=code)

    def refusal(self, *arguments, code=2):
        """The place, message and fix of the first error, from a whole report that says it failed."""
        report = self.report(*arguments, code=code)
        self.assertLessEqual({"ok", "device", "log", "output", "steps", "buffers"}, set(report))
        self.assertIs(report["ok"], False)
        first = report["findings"][0]
        self.assertEqual(first["severity"], "error")
        return f"{first.get('file', '')}:{first.get('line', '')}: {first['message']}; {first.get('fix', '')}"

    def assertMentions(self, text, *parts):
        for part in parts:
            self.assertIn(part, text)


def values(report, buffer):
    return report["buffers"][buffer]["values"]
