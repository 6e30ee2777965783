"""Captures, photographs and host programs on the screen."""

import json
import re

from captures import write_capture
from screen import ScreenCase


class Opening(ScreenCase):
    def test_a_capture_lists_its_launches_and_opens_one(self):
        write_capture(self)
        self.start("cap")
        self.see(r"twice 42 2 1\.50 µs ~63\.0 µs 100%")
        self.see("40 launches that were not chosen")
        self.see("not kept: its argument 0")
        self.see("warning: the data of 'a' looks like doubles")
        self.press("Down", "Down", "Enter")
        self.see(r"all as expected.*Launch 42\. Press 6 to go back")
        self.press("6", "Down")
        self.see("Not kept: its argument 0 is an SVM pointer")
        self.press("a", "Up", "Up", "Enter")
        self.see("capture again with --launch 41")
        self.quit()

    def test_a_refused_launch_is_not_shown_as_the_end_of_the_program(self):
        write_capture(self)
        index = json.loads((self.folder / "cap/capture.json").read_text())
        index["launches"][0].update(finished=False, error="CL_INVALID_WORK_GROUP_SIZE")
        self.write("cap/capture.json", json.dumps(index))
        self.start("cap")
        self.see("kept; the driver refused it")
        self.see("The driver refused it with CL_INVALID_WORK_GROUP_SIZE")
        self.assertNotIn("ended in it", self.screen())
        self.quit()

    def test_the_kernels_screen_opens_a_capture_and_names_damage(self):
        write_capture(self)
        self.write("bad/capture.json", "[]")
        self.start(size=(160, 50))
        self.see("2 Kernels")
        self.assertNotIn("Capture", self.screen())
        self.press("2", "o")
        self.type("bad\r")
        self.see("damaged: launches must be a list")
        self.press("/")
        self.type("cap/\r")
        self.see("A capture of 43 launches")
        self.press("Enter")
        self.see(r"\[6 Capture\]")
        self.see("It ended with exit code 0, after 43 launches")
        self.quit()

    def test_a_picture_and_its_result_start_in_colour(self):
        self.write("flag.ppm", b"P6 32 16 255\n" + (b"\xff\0\0" * 16 + b"\0\0\xff" * 16) * 16)
        self.write("swap.cl", "__kernel void swap(__global const uchar4 *x, __global uchar4 *y)\n"
                              "{ y[get_global_id(0)] = x[get_global_id(0)].yxzw; }")
        for arguments, colours in ((("flag.ppm",), {"196", "21"}), (("swap.cl", "-s", "x.file=flag.ppm"), {"46", "21"})):
            self.start(*arguments)
            self.wait(lambda wanted=colours: wanted <= set(re.findall(r"[34]8;5;(\d+)", self.screen("-e"))), colours)
            self.quit()

    def test_a_finding_follows_its_line_when_the_host_program_is_edited(self):
        text = 'source = """\n__kernel void k(__global int *a) {\n    a[0] = missing(1);\n}"""\n'
        self.write("app.py", "\n" * 60 + text)
        self.start("app.py", size=(160, 50))
        self.see(r"63●.{0,4}a\[0\] = missing")
        self.write("app.py", "\n" * 62 + text)
        self.see(r"app\.py:65:12: error")
        self.quit()
