import shutil
import subprocess

from harness import DATA, PATIENCE, cpu_drivers_only
from screen import ScreenCase


class Range(ScreenCase):
    def open(self, kernel, *options):
        shutil.copy(DATA / "kernels/groups.cl", self.folder)
        self.start("groups.cl", "-k", kernel, "-g", 12, "-l", 4, *options)
        self.see("median of")
        self.press("R")

    def test_the_map_follows_the_form_and_the_cursor_shows_its_ids(self):
        self.open("mirror")
        self.see("3 groups of 4 .* 0◂ 1 2 3 4 5")
        self.press("End", "Left", "Left")
        self.see(r"get_group_id 2 × get_local_size 4 \+ get_local_id 1 = get_global_id 9 get_global_size 12 get_num_groups 3")
        self.see(r"get_global_id\(0\) = 2 × 4 \+ 1 = 9")
        self.assign("mirror.local=5")
        self.see("3 groups of 5 .* 9◂ ?10!11!.*not a multiple")

    def test_a_click_in_two_dimensions_picks_that_work_item(self):
        self.start("grid-add", "-s", "width=8", "-s", "height=4", "-l", "4x2")
        self.see("all as expected")
        self.press("R")
        self.see("2×2 groups of 4×2")
        self.click_on(" (5,3)")
        self.see(r"get_global_id\(0\) = 1 × 4 \+ 1 = 5 get_global_id\(1\) = 1 × 2 \+ 1 = 3")

    def test_a_group_runs_alone_and_the_cursor_picks_another(self):
        self.open("mirror", "-s", "out.fill=7")
        self.press("Enter")
        self.see(r"7 7 7 0:0 0:0 .*10 0:0 0:0 .*Group 0 alone wrote 4 cells")
        self.press("End")
        self.see(r"2:2 2:2 2:2 2:2 .*Group 2 alone")
        self.press("Escape")
        self.see("2 2 2 2 1 1 1 1 0 0 ")

    def test_the_buffer_scrolls_to_what_the_group_wrote(self):
        self.open("mirror", "-g", 4000, "-s", "out.fill=7")
        self.press("Enter")
        self.see("399\\d .*0:0 .*Group 0 alone")

    def test_a_clickers_keys_step_through_groups_and_the_arrows_still_reach_each_slice(self):
        self.write(".home/.config/clexplore/settings.ini", "[keys]\nnext-group = PgDn\n")
        self.open("count", "-g", "2x2x2", "-l", "2x2x1", "-s", "total.fill=0")
        self.press("Down", "Down")
        self.see("slice 1 of")
        self.press("PageDown")
        self.see("1 of 2 groups have run")

    def test_stepping_shows_what_atomics_have_added_up_and_says_that_groups_depend(self):
        self.open("count", "-s", "total.fill=0")
        self.press(".")
        self.see("max 4 .*1 of 3 groups have run.*depend on each other: several write the same 1 cell, with atomics")
        self.press(".")
        self.see("max 8 .*2 of 3 groups")
        self.press(",")
        self.see("max 4 ")
        self.press("p")
        self.see("max 12 .*3 of 3 groups")
        self.quit()

    @cpu_drivers_only
    def test_groups_that_read_each_others_cells_are_called_dependent(self):
        self.environment["POCL_MAX_PTHREAD_COUNT"] = self.environment["POCL_CPU_MAX_CU_COUNT"] = "1"  # so in order
        self.open("chain", "-s", "x.fill=1")
        self.press("o")
        self.see("some read what others write")

    def test_owners_colour_every_cell_and_independent_groups_are_not_called_dependent(self):
        self.open("mirror", "-s", "out.fill=0")
        self.press("o")
        self.see("2:2 .*1:1 .*0:0 .*1:10 means that group 1 wrote")
        self.assertNotIn("depend", self.prose())


class Calls(ScreenCase):
    def test_a_transfer_mode_changes_the_calls_and_our_own_are_apart(self):
        self.start("vector-add", size=(160, 50))
        self.see("all as expected")
        self.press("C", "z")
        self.see("clGetPlatformIDs.*clEnqueueNDRangeKernel.*later clReleaseContext.*Lists the installed drivers")
        self.assertNotRegex(self.prose(), r"clEnqueueReadBuffer|clGetEventProfilingInfo")
        self.assign("output.transfer=write-async")
        self.press("r")
        self.see(r"clEnqueueReadBuffer\(queue, output, CL_FALSE, 0, 40,")
        self.press("o")
        self.see(r"clGetEventProfilingInfo ×\d+, for the times")

    def test_a_key_exports_a_program_that_builds_and_runs(self):
        self.start("vector-add")
        self.see("median of")
        self.press("X")
        self.see("Export a C program to: vector-add-host")
        self.press("Enter")
        self.see("Wrote vector-add-host/host.c")
        done = subprocess.run(["make", "-sC", self.folder / "vector-add-host", "run"], env=self.environment,
                              capture_output=True, text=True, timeout=PATIENCE, check=True)
        self.assertRegex(done.stdout, "0,? 2,? 4,? 6")
        self.press("X", "Enter")
        self.see("not empty")


class Feeding(ScreenCase):
    def test_live_mode_feeds_a_result_back_and_an_edit_starts_afresh(self):
        self.write("tick.cl", "__kernel void tick(__global const int *now, __global int *next) { *next = *now + 1; }")
        self.start("tick.cl", "-s", "now.fill=0", "-s", "now.feed=next", "-s", "next.expect=now[0]+1")
        self.see("max 1 ")
        self.press("Space")
        self.see(r"max \d\d .*all as expected")
        self.press("Space")
        self.assign("now.fill=-500")
        self.press("r")
        self.see("max -499 ")
        self.see_no("old result|old; r runs again")
        self.press("r")
        self.see("max -498 ")
        self.press("b")
        self.see("max -499 ")
