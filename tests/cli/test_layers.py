import re
import subprocess

from harness import PROGRAM, ROOT, Case

ORDER = ["base", "model", "formats", "protocol", "worker", "engine", "cli", "tui", "views"]


class Layers(Case):
    def includes(self):
        found = [(path, used) for path in (ROOT / "src").glob("*/*.[ch]")
                 for used in re.findall(r'#include "(\w+)/', path.read_text())]
        self.assertGreater(len(found), 100)
        return found

    def test_a_folder_uses_only_those_above_it(self):
        for path, used in self.includes():
            self.assertLessEqual(ORDER.index(used), ORDER.index(path.parent.name), path)

    def test_nothing_uses_the_worker(self):
        for path, used in self.includes():
            self.assertTrue(used != "worker" or path.parent.name == "worker", path)

    def test_the_widgets_know_no_experiment(self):
        for path, used in self.includes():
            self.assertTrue(path.parent.name != "tui" or used in ("base", "tui"), path)

    def test_the_program_that_the_user_sees_does_not_link_opencl(self):
        def libraries(program):
            return subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout

        self.assertIn("libOpenCL", libraries(f"{PROGRAM}-worker"))
        self.assertNotIn("libOpenCL", libraries(PROGRAM))
