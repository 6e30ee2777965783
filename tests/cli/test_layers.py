import graphlib
import re
import subprocess

from harness import BUILD, PROGRAM, ROOT, Case

SOURCE = ROOT / "src"
ORDER = re.findall(r"^include src/(.*)/Makefile.inc$", (ROOT / "Makefile.am").read_text(), re.MULTILINE)


def folder(module):
    return module.rpartition("/")[0]


class Layers(Case):
    def uses(self):
        """Pairs of modules, where a module is a .c file with its header: the user, and the one that it includes."""
        found = {(str(path.relative_to(SOURCE).with_suffix("")), used) for path in [*SOURCE.glob("*/**/*.[ch]"), *SOURCE.glob("*/*.cpp")]
                 for used in re.findall(r'^#include "(.*)\.h"$', path.read_text(), re.MULTILINE)}
        self.assertGreater(len(found), 100)
        return sorted((user, used) for user, used in found if user != used)

    def calls(self):
        """Such pairs for the explorer, by the symbols that its object files define and need."""
        objects = [path.relative_to(SOURCE).with_suffix(".o") for path in SOURCE.glob("ui/*/*.c")]
        listing = subprocess.run(["nm", "-AgP", *objects], cwd=BUILD / "src", capture_output=True, text=True, check=True)
        symbols = re.findall(r"^(.*)\.o: (\w+) (\w)", listing.stdout, re.MULTILINE)
        homes = {name: module for module, name, kind in symbols if kind != "U"}
        found = {(module, homes[name]) for module, name, kind in symbols if kind == "U" and name in homes}
        self.assertGreater(len(found), 100)
        return sorted(found)

    def assert_no_circle(self, pairs):
        graph = graphlib.TopologicalSorter()
        for user, used in pairs:
            graph.add(user, used)
        try:
            graph.prepare()
        except graphlib.CycleError as circle:
            self.fail(" is used by ".join(circle.args[1]))

    def test_a_folder_uses_only_those_before_it(self):
        for user, used in self.uses():
            self.assertLessEqual(ORDER.index(folder(used)), ORDER.index(folder(user)), f"{user} includes {used}")

    def test_no_modules_include_each_other_in_a_circle(self):
        self.assert_no_circle(self.uses())

    def test_no_files_of_the_explorer_call_each_other_in_a_circle(self):
        self.assert_no_circle(self.calls())

    def test_the_explorer_knows_nothing_of_the_command_line(self):
        for user, used in self.uses():
            self.assertFalse(user.startswith("ui/") and folder(used) == "cli", f"{user} includes {used}")

    def test_a_pane_sees_only_the_public_part_of_the_shell(self):
        public = {"ui/shell/pane", "ui/shell/documents"}
        for user, used in self.uses():
            if folder(used) == "ui/shell" and folder(user) != "ui/shell" and user != "ui/panes/pane_table":
                self.assertIn(used, public, user)
        for header in public:
            self.assertNotIn("ui/shell/app.h", (SOURCE / f"{header}.h").read_text())

    def test_nothing_uses_the_worker(self):
        for user, used in self.uses():
            self.assertTrue(folder(used) != "worker" or folder(user) == "worker", user)

    def test_the_terminal_layer_knows_no_experiment(self):
        for user, used in self.uses():
            self.assertTrue(folder(user) != "ui/terminal" or folder(used) in ("base", "ui/terminal"), user)

    def test_the_program_that_the_user_sees_does_not_link_opencl(self):
        def libraries(program):
            return subprocess.run(["ldd", program], capture_output=True, text=True, check=True).stdout

        self.assertIn("libOpenCL", libraries(f"{PROGRAM}-worker"))
        self.assertNotIn("libOpenCL", libraries(PROGRAM))
