"""The explorer follows what others do to its files, and loses none of it."""

import fcntl
import os
from pathlib import Path

from screen import ScreenCase

SOURCE = ("kernel void add(global int *a, int n) { a[get_global_id(0)] += n; }\n"
          "kernel void twice(global int *a) { a[get_global_id(0)] *= 2; }\n")
HEAD = "[experiment]\nformat = 1\nsource = k.cl\n[params]\nn = 3\n[buffer a]\ncount = 4\nfill = 10\n"
STEPS = ["[step add]\nglobal = 4\n", "[step twice]\nglobal = 4\n"]


class SideBySide(ScreenCase):
    def open(self):
        self.write("k.cl", SOURCE)
        path = self.write("e.ini", HEAD + "".join(STEPS))
        self.start("e.ini", size=(120, 40))
        self.see("min 26 max 26")
        return path

    def lock(self, folder):
        """As another clexplore does while it saves."""
        lock = os.open(folder, os.O_RDONLY)
        fcntl.flock(lock, fcntl.LOCK_EX)
        return lock

    def await_waiting_for(self, folder):
        def has_it_open():
            try:
                return any(link.readlink() == folder for link in Path(f"/proc/{self.pid()}/fd").iterdir())
            except (OSError, ValueError):  # it has not started yet, or has just closed a file
                return False

        self.wait(has_it_open, "the wait for the lock")

    def test_swapped_steps_run_again(self):
        self.open().write_text(HEAD + "".join(reversed(STEPS)))
        self.see("min 23 max 23")

    def test_a_save_at_the_same_moment_as_another_keeps_both(self):
        path = self.open()
        self.assign("n=4")
        self.press("r")
        self.see("min 28 max 28")
        lock = self.lock(self.folder)
        self.press("s")
        self.await_waiting_for(self.folder)
        theirs = path.read_text().replace("fill = 10", "fill = 20")
        path.write_text(theirs)
        os.close(lock)
        self.see(r"e\.ini~")
        self.assertEqual((self.folder / "e.ini~").read_text(), theirs)
        self.assertIn("n = 4", path.read_text())

    def test_two_explorers_both_add_to_the_recent_files(self):
        recent = self.write(".home/.local/state/clexplore/recent", "")
        mine, theirs = self.write("k.cl", SOURCE), self.write("theirs.cl", SOURCE)
        lock = self.lock(recent.parent)
        self.start("k.cl")
        self.await_waiting_for(recent.parent)
        recent.write_text(f"{theirs}\n")
        os.close(lock)
        self.wait(lambda: recent.read_text() == f"{mine}\n{theirs}\n", "both files in the list")

    def test_a_theme_in_the_settings_may_lie_in_the_home_folder(self):
        self.write(".home/x.ini", "[theme]\nformat = 1\nno such line\n")
        self.write(".home/.config/clexplore/settings.ini", "[settings]\ntheme = ~/x.ini\n")
        self.start(size=(200, 40))
        self.see(r"x\.ini:3")
