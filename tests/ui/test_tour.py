import re

from harness import ROOT
from screen import ScreenCase


class Tour(ScreenCase):
    def test_each_step_of_the_tour_shows_what_it_says(self):
        steps = re.findall(r"^\|(.*)\| `(.*?)` \|", (ROOT / "docs/tour.md").read_text(), re.MULTILINE)
        self.assertGreater(len(steps), 6)
        self.start()
        for keys, shown in steps:
            for typed, named in re.findall(r"`(.*?)`|(\w+)", keys):
                self.type(typed) if typed else self.press(named)
            self.see(re.escape(shown))

    def test_the_settings_example_is_in_force(self):
        self.write(".home/.config/clexplore/settings.ini", re.search("```ini\n(.*?)```", (ROOT / "docs/settings.md").read_text(), re.DOTALL)[1])
        self.start("vector-add")
        self.see("all as expected.*F5 run")
        self.assertNotIn("W sweep", self.prose())
