"""A test case that runs the kernels of one source, so that the driver compiles it only once."""

import shlex

from harness import DATA, Case


class KernelCase(Case):
    SOURCE = ""  # under tests/data

    def run_file(self, path, options="", code=0):
        return self.report("run", path, "--repeat", "1", *shlex.split(options), code=code)

    def run_kernel(self, name, options="", code=0):
        return self.run_file(DATA / self.SOURCE, f"-k {name} {options}", code)

    def values(self, name, buffer, options=""):
        """What the kernel leaves in a buffer, in a run without any warning."""
        report = self.run_kernel(name, f"--print {buffer} {options}")
        self.assert_quiet(report)
        return report["buffers"][buffer]["values"]

    def assert_quiet(self, report):
        self.assertEqual([finding for finding in report["findings"]
                          if finding["severity"] != "note" and finding["kind"] != "build"], [])

    def assert_says(self, finding, *parts):
        for part in parts:
            self.assertIn(part, f"{finding['message']}\n{finding.get('fix', '')}")

    def line_of(self, text):
        """The number of the one line of the source that holds `text`."""
        lines = (DATA / self.SOURCE).read_text().splitlines()
        (number,) = [number for number, line in enumerate(lines, 1) if text in line]
        return number
