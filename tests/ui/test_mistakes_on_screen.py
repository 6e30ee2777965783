"""The rows of tests/cli/test_mistakes.py, as someone at the screen meets them."""

import shlex
import shutil

from harness import DATA, cpu_drivers_only
from screen import ScreenCase


@cpu_drivers_only
class Mistakes(ScreenCase):
    def open(self, name, arguments=""):
        shutil.copy(DATA / "mistakes" / name, self.folder)
        self.start(name, *shlex.split(arguments))

    def test_an_overrun_is_named_and_leads_to_its_line(self):
        self.open("overrun.cl", "-g 1024 -s out.count=1000")
        self.see("'out' has 1000 elements and is written past its end")
        self.focus("Log")
        self.see(r"if \(i < n\)")
        self.press("o")
        self.see(r"4● out\[i\] = i \* i;")

    def test_a_local_size_that_does_not_divide_gets_sizes_that_would(self):
        self.open("overrun.cl", "-g 1000 -l 64")
        self.see("local 64 .*✗ global size 1000 is not a")
        self.see("use local 50, or global 1024")

    def test_a_read_before_the_start_is_named(self):
        self.open("left-neighbour.cl", "-g 64 -s in.count=64")
        self.see("'in' has 64 elements and is read before its start, at index -1")

    def test_an_endless_kernel_times_out_and_leaves_no_process(self):
        self.open("endless.cl", "-g 1 -s flag.values=1 --timeout 1")
        self.see("did not finish within 1 s")
        self.quit()

    def test_an_early_return_is_found_at_its_barrier(self):
        self.open("early-return.cl", "-g 128 -l 64 -s n=100 -s data.count=128")
        self.press("c")
        self.see("not all work-items of a group reach the barrier at line 8")

    def test_a_race_is_one_finding(self):
        self.open("racy-count.cl", "-g 64 -s total.values=0 --check")
        self.see(r"Log ✗1\].*racy-count.cl:3.* race on total\[0\].*use an atomic")

    def test_a_check_of_one_work_item_says_that_it_cannot_race(self):
        self.open("racy-count.cl", "-g 1 --check")
        self.see("a race needs at least two")

    def test_devices_that_differ_are_shown_side_by_side(self):
        self.use_drivers("pocl", "rusticl")
        self.open("racy-count.cl", "-g 64 -s total.values=0")
        self.see("1 of 1 changed")
        self.press("a")
        self.see(r"0 PoCL [\d.]+ .?s ok 1 rusticl [\d.]+ .?s differs")
        self.see(r"disagree on total\[0\]: \d+ on PoCL \(0\), \d+ on rusticl")

    def test_too_much_local_memory_stands_beside_the_limit(self):
        self.open("huge-local.cl", "-g 64")
        self.see(r"needs 16,000,000 bytes of local memory, and this device has [\d,]+")

    def test_a_range_with_too_few_dimensions_is_a_warning(self):
        self.open("grid.cl", "-g 4 -s width=4 -s cells.count=16 -s cells.fill=0")
        self.see("4 of 16 changed")
        self.see("warning: the kernel uses dimension 1, but the range is 1-D")

    def test_a_struct_shows_by_field_with_its_real_size(self):
        self.open("layout.cl", "-s v.values=1,2,3,4,5,6")
        self.see("32 bytes each")
        self.see("float×4 at 16")
        self.press("Tab", "z")
        self.see("id position.x position.y position.z position.w 0 0 1 2 3 1 1 1 4 5 6 1")
        self.press("]", "]")
        self.see("0 6 15")

    def test_a_device_without_doubles_names_one_that_has_them_and_one_key_goes_there(self):
        self.use_drivers("pocl", "rusticl")
        self.open("needs-double.cl", "-d rusticl")
        self.see(r"this device has no doubles.* device 0 \(PoCL")
        self.press("d")
        self.see("256 of 256 changed")

    def test_a_pasted_minus_is_named(self):
        self.open("pasted.cl")
        self.see(r"line 3 has '−' \(U\+2212\) where '-' belongs")

    def test_a_kernel_named_main_runs_with_a_warning(self):
        self.open("kernel.txt", "-s left.values=1,2 -s right.values=3,4")
        self.see("0 4 6")
        self.see("compilers reject the name 'main'")
