import re

from harness import ROOT
from screen import ScreenCase


class Tour(ScreenCase):
    def test_each_step_of_the_tutorial_shows_what_it_says(self):
        steps = re.findall(r"^\|(.*)\| `(.*?)` \|", (ROOT / "docs/tutorial.md").read_text(), re.MULTILINE)
        self.assertGreater(len(steps), 6)
        self.start()
        for keys, shown in steps:
            for typed, named in re.findall(r"`(.*?)`|([\w-]+)", keys):
                self.type(typed) if typed else self.press("Escape" if named == "Esc" else named.replace("Ctrl-", "C-"))
            self.see(re.escape(shown))

    def test_the_example_theme_and_settings_work_where_the_page_puts_them(self):
        page = (ROOT / "docs/how-to/change-colours-and-keys.md").read_text()
        files = re.findall(r"Save this as `~/(.*?)`.*?```ini\n(.*?)```", page, re.DOTALL)
        self.assertEqual(len(files), 2)
        for path, text in files:
            self.write(f".home/{path}", text)
        self.start("vector-add", "--theme", "amber")
        self.see("all as expected.*F5 run")
        self.assertNotIn("W sweep", self.prose())
