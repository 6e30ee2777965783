from harness import DATA
from screen import ScreenCase


class References(ScreenCase):
    def test_a_reference_is_set_in_the_launch_pane_and_watched(self):
        self.write("want.csv", "1\n2\n3.5\n")
        self.start(DATA / "kernels/compared.cl", "-k", "copy_float", "-s", "x.values=1,2,3", size=(120, 40))
        self.see("3 of 3 changed")
        self.focus("Launch")
        self.change("y reference", "want.csv")
        self.press("r")
        self.see(r"y\[2\] is 3, expected 3.5")
        self.change("y atol", "0.5")
        self.press("r")
        self.see("all as expected")
        self.write("want.csv", "1\n20\n3\n")
        self.see(r"y\[1\] is 2, expected 20")
