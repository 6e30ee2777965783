"""Each environment variable that the first release reads has its effect."""

import time

from harness import cpu_drivers_only
from machine import installed
from released import FORMATS, ContractCase

COUNT = "echo.cl", "-g", 2, "-s", "k=7001"
COLOUR = "\033\\[[34][0-8]"


@cpu_drivers_only
class Drivers(ContractCase):
    def setUp(self):
        super().setUp()
        self.remove_drivers()

    def drivers(self, code=0):
        return [device["driver"] for device in self.parsed("list", code)["devices"]]

    def test_the_variables_that_say_where_drivers_are(self):
        libraries = {name: str(self.mock(name)) for name in ("root", "moved", "vendors", "named")}
        for folder, name in (".root/etc/OpenCL/vendors", "root"), ("moved", "moved"), ("vendors", "vendors"):
            self.write(f"{folder}/a.icd", libraries[name] + "\n")
        del self.environment["OCL_ICD_VENDORS"]
        self.assertEqual(self.drivers(), [libraries["root"]])
        self.environment["OPENCL_VENDOR_PATH"] = str(self.folder / "moved")
        self.assertEqual(self.drivers(), [libraries["moved"]])
        self.environment["OCL_ICD_VENDORS"] = str(self.folder / "vendors")
        self.assertEqual(self.drivers(), [libraries["vendors"]])
        self.environment["OCL_ICD_FILENAMES"] = f"{libraries['named']}:{libraries['root']}"
        self.assertCountEqual(self.drivers(), [libraries[name] for name in ("vendors", "named", "root")])

    def test_ld_library_path_and_conda_prefix(self):
        loader = self.copy(installed("libOpenCL.so.1"), "conda/lib/libOpenCL.so.1")
        self.write(".root/etc/OpenCL/vendors/a.icd", f"{self.mock('sound')}\n")
        del self.environment["OCL_ICD_VENDORS"]
        self.environment["CONDA_PREFIX"] = str(self.folder / "conda")
        self.assertIn("conda/etc/OpenCL/vendors", self.finding(self.parsed("doctor"), "loader", "warning")["fix"])
        self.environment["LD_LIBRARY_PATH"] = str(loader.parent)
        self.assertEqual(self.parsed("doctor")["loader"], str(loader))

    def test_clexplore_driver_timeout(self):
        self.register_mock("hang-at-load")
        self.environment["CLEXPLORE_DRIVER_TIMEOUT"] = "0.25"
        self.assertIn("0.25", " ".join(finding["message"] for finding in self.parsed("list", code=3)["findings"]))


class Explorer(ContractCase):
    def test_xdg_config_home_and_xdg_state_home(self):
        self.environment.update(XDG_CONFIG_HOME=str(self.folder / "config"), XDG_STATE_HOME=str(self.folder / "state"))
        self.copy(FORMATS / "theme-roles.ini", "config/clexplore/themes/mine.ini")
        self.write("config/clexplore/settings.ini", "[settings]\ntheme = mine\n")
        self.copy(FORMATS / "state", "state/clexplore")
        self.start()
        self.press("4")
        self.see(r"✓ \d+ ")
        self.assertIn("38;5;101m", self.screen("-e"))

    def test_no_color_counts_unless_it_is_empty(self):
        for value, check in ("1", self.assertNotRegex), ("", self.assertRegex):
            self.environment["NO_COLOR"] = value
            self.start(*COUNT)
            self.see("7002")
            check(self.screen("-e"), COLOUR)

    def test_lc_all_then_lc_ctype_then_lang_choose_ascii(self):
        for name, value in ("LANG", "C"), ("LC_CTYPE", "C.UTF-8"), ("LC_ALL", "C"):
            self.environment[name] = value
            self.start(*COUNT)
            self.see("7002")
            self.assertEqual(self.screen().isascii(), value == "C", name)

    def test_a_dumb_terminal_gets_plain_output(self):
        self.start(*COUNT, term="dumb", size=(120, 50))
        self.see("7002.*ended with 0")

    def test_escdelay_waits_for_the_rest_of_a_key(self):
        self.environment["ESCDELAY"] = "100000"
        self.start(*COUNT)
        self.see("7002")
        self.press(":")
        self.type("k=801")
        self.see("k=801")
        for part in "\033", "O", "D", "0":  # the left arrow, in parts that come later than the usual 25 ms
            self.type(part)
            time.sleep(0.1)
        self.see("k=8001")

    def test_visual_then_editor_opens_the_source(self):
        for name in "EDITOR", "VISUAL":
            editor = self.write(name, f'#!/bin/sh\necho "$@" >{name}.new; mv {name}.new {name}.got\n')
            editor.chmod(0o755)
            self.environment[name] = str(editor)
            self.start(*COUNT)
            self.see("7002")
            self.press("e")
            self.wait((self.folder / f"{name}.got").exists, f"${name}")
            self.assertRegex((self.folder / f"{name}.got").read_text(), r"^\+\d+ /.*/echo\.cl$")
