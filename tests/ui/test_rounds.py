"""Loops on the screen: stepping, playing, and their rows in the Launch pane."""

from screen import ScreenCase

COUNT = """__kernel void count(__global const int *u, __global int *v, int t)
{
    v[get_global_id(0) + (t == 9)] = u[get_global_id(0)] + 1000;
}
"""
LOOP = """[experiment]
source = count.cl
[loop time]
steps = count
times = 4
variable = t
swap = u, v
[step count]
global = 2
[buffer u]
count = 2
fill = 777
[buffer v]
count = 2
"""


class Rounds(ScreenCase):
    def open(self, *options):
        self.write("count.cl", COUNT)
        self.start(self.write("count.ini", LOOP), *options, size=(120, 40))

    def test_the_keys_go_round_by_round_and_back_to_the_whole_run(self):
        self.open()
        self.see("4777.*F plays 4 rounds")
        self.press(")")
        self.see(r" 777 .*before round 1")
        self.press(")", ")", ")")
        self.see(r" 3777 .*round 3 of 4 \(t = 2\)")
        self.press("(")
        self.see(r" 2777 .*round 2 of 4 \(t = 1\)")
        self.press("F")
        self.see(r" 4777 .* round 4 of 4 \(t = 3\).*Esc whole run")
        self.press("Escape")
        self.see("F plays 4 rounds")
        self.quit()

    def test_playing_stops_before_the_round_that_goes_wrong(self):
        self.open("-s", "time.times=20")
        self.see("in round 10 of 'time'")
        self.press("F")
        self.see(r" 9777 .* round 9 \(t = 8\).*Esc whole run")

    def test_the_profile_follows_the_round(self):
        self.open()
        self.see("F plays")
        self.press("(", "(")
        self.see("round 3 of 4")
        self.press("P")
        self.see("Launch 3. Simulated")
        self.press("(")
        self.see("Launch 2. Simulated")

    def test_the_debugger_opens_at_the_round_and_at_the_writer_of_its_element(self):
        self.open()
        self.see("F plays")
        self.press("(", "(")
        self.see("round 3 of 4")
        self.press("5")
        self.see("count, launch 3")
        self.press("3", "(")
        self.see("round 2 of 4")
        self.press("Tab", "Enter")
        self.see("count, launch 2")
        self.see(r"v\[0\] = 2777")

    def test_the_launch_pane_edits_and_removes_a_loop(self):
        self.open()
        self.see("4777")
        self.change("times", "6")
        self.press("r")
        self.see("6777.*F plays 6 rounds")
        self.select("time")
        self.press("DC")
        self.see("The loop is removed")
        self.press("r")
        self.see("1777")
        self.press(")")
        self.see("This experiment has no loop")
