import os
import random
import signal
import subprocess
from pathlib import Path

from harness import PROGRAM, cpu_drivers_only
from screen import ScreenCase


class Terminal(ScreenCase):
    def open(self, *arguments, **options):
        self.start("vector-add", *arguments, **options)
        self.see("all as expected")

    def test_each_pane_has_its_help_and_its_keys_in_the_footer(self):
        self.open()
        for name, key in [("Launch", "Enter change"), ("Buffers", "f format"), ("Timing", "r run"), ("Log", "Enter show"),
                          ("Source", "/ search"), ("Printf", "e edit"), ("Range", "p play"), ("Calls", "X export")]:
            self.see(key)
            self.press("?")
            self.see(f"Help: {name}")
            self.press("Escape", "Tab")

    def test_resizing_changes_the_layout_down_to_one_pane_and_back(self):
        self.open()
        self.resize(160, 50)
        self.see("Launch .* Source .*vector-add.cl:1")
        self.resize(40, 10)
        self.see_no("Timing")
        self.press("Tab")
        self.see("0 2 4 6 8 10")
        self.resize(1, 1)
        self.press("Tab")
        self.resize(80, 24)
        self.see(r"Launch .* Timing .*\[Log\]")
        self.quit()

    def test_sigterm_leaves_the_terminal_sane_and_no_worker(self):
        self.open()
        os.kill(self.pid(), signal.SIGTERM)
        self.see("ended with 143, terminal sane")
        self.assertEqual(self.tmux("display", "-p", "#{alternate_on}#{mouse_any_flag}#{cursor_flag}").strip(), "001")
        self.assertEqual(self.workers(), [])

    def test_a_hang_up_leaves_no_worker(self):
        self.open()
        self.assertTrue(self.workers())
        self.tmux("kill-server")
        self.wait(lambda: not self.workers(), "the workers' end")

    def test_ctrl_z_goes_to_the_shell_and_fg_comes_back(self):
        self.open_terminal("exec bash --norc")
        self.type(f"{PROGRAM} vector-add\n")
        self.see("all as expected")
        self.press("C-z")
        self.see("Stopped")
        states = [Path(f"/proc/{pid}/stat") for pid in self.workers()]
        self.assertTrue(states)
        self.wait(lambda: all(") T " in state.read_text() for state in states), "the workers to stop too")
        self.type("fg\n")
        self.see("all as expected")
        self.press("Space")
        self.see("run 2")

    def test_a_locale_without_utf8_on_a_vt100_gets_ascii(self):
        self.environment["LC_ALL"] = "C"
        self.open(term="vt100")
        self.see("0 2 4 6 8 10 12 14 16 18")
        self.assertTrue(self.screen().isascii())

    def test_a_dumb_terminal_gets_the_list_and_a_hint(self):
        self.start(term="dumb")
        self.see(r"\* 0 .*The explorer needs a terminal.*ended with 0")

    def test_the_linux_console_gets_only_signs_that_its_font_has(self):
        self.open(term="linux")
        for keys in [], ["Tab", "v"], ["Tab", "z"], ["R"], ["C"], ["1"]:
            self.press(*keys)
            self.see("q quit")
            self.assertEqual([sign for sign in self.screen() if not sign.encode("cp437", "ignore") and sign not in "←↑→↓►◄"], [])

    def test_a_decimal_comma_changes_no_number(self):
        subprocess.run(["localedef", "-i", "de_DE", "-f", "UTF-8", self.folder / "de_DE.UTF-8"], check=True)
        self.environment.update(LOCPATH=str(self.folder), LC_ALL="de_DE.UTF-8")
        self.assertEqual(subprocess.run(["locale", "decimal_point"], env=self.environment, capture_output=True,
                                        check=True).stdout, b",\n")
        self.write("half.cl", "__kernel void scale(__global float *x, float by) { x[get_global_id(0)] *= by * 0.5f; }")
        self.start("half.cl", "-g", 2, "-s", "x.values=1.5 2.5", "-s", "by=1")
        self.see("min 0.75 max 1.25")
        self.assign("by=0.5")
        self.press("r", "s", "Enter")
        self.see("max 0.625.*Saved")
        self.assertEqual(self.report("run", "half.ini")["buffers"]["x"]["max"], 0.625)

    def test_pasted_text_is_no_command_with_or_without_the_terminals_marks(self):
        for term, marks in ("xterm-256color", ["-p"]), ("vt100", []), ("linux", []):
            self.open(term=term)
            self.tmux("load-buffer", "-", text="2\nquit\n" * 20)
            self.tmux("paste-buffer", *marks)
            self.see(r"\[3 Workbench\].*Pasted text is ignored")

    def test_ctrl_c_quits_and_leaves_nothing_behind(self):
        self.environment["TMPDIR"] = str(self.write("tmp/.keep", "").parent)
        self.open()
        self.press("Space", "C-c")
        self.see("ended with 0, terminal sane")
        self.assertEqual((self.workers(), os.listdir(self.folder / "tmp")), ([], [".keep"]))
        self.assertNotIn("[0n", self.screen())

    def mash(self, seed, *arguments):
        self.environment["EDITOR"] = "true"
        self.start(*arguments)
        self.see("Lesson ✗|median of")
        chance = random.Random(seed)
        # Without 2 and /, which lead out of the scratch folder, and the keys that quit or are slow.
        keys = [*"rbesSuUxfgnwpoz?T:[]+-hjklG134,*(ivvym0.RRCXLHNAW", "Space", "Tab", "BTab", "Up", "Down", "Left", "Right", "PageUp",
                "PageDown", "Home", "End", "BSpace", "DC", "C-u", "C-w", "Escape", *["Enter", "Down", "Tab"] * 3]
        for burst in range(40):
            # Odd heights and odd rows keep the clicks off the footer, where one would quit.
            self.resize(*((burst + 1, 1) if burst < 2 else (chance.randint(1, 170), chance.randrange(1, 56, 2))))
            self.tmux("send-keys", "--", *[chance.choice(keys) for _ in range(40)], "Escape", "C-g", "3")
            self.click(chance.randint(0, 100), chance.randrange(1, 22, 2))
        self.resize(80, 24)
        # F1, as "?" is text in the editor. One try may not do: Esc may open a question about unsaved
        # text, and keys that are typed ahead of $EDITOR are dropped.
        self.wait(lambda: "Help: " in self.screen() or self.press("Escape", "F1"), "the help")
        os.kill(self.pid(), signal.SIGTERM)
        self.see("ended with 143, terminal sane")

    @cpu_drivers_only
    def test_random_keys_and_sizes_never_end_it(self):
        self.mash(7, "vector-add")

    @cpu_drivers_only
    def test_random_keys_never_end_it_on_pictures_with_several_steps(self):
        self.mash(8, "n-body")

    @cpu_drivers_only
    def test_random_keys_never_end_it_in_a_lesson(self):
        self.mash(9, "rows")


class Themes(ScreenCase):
    def colours(self, *arguments):
        self.start(*arguments)
        self.see("in use")
        return self.screen("-e")

    def test_colours_come_from_a_theme_file_however_it_was_saved(self):
        text = "[Colors]\r\n  Heading = #ff8700 on 17 bold   ; orange\r\n"
        self.write("my théme.ini", text.encode("utf-16"))
        shown = self.colours("--theme", "my théme.ini")
        self.assertIn("38;5;208m", shown)
        self.assertIn("48;5;17m", shown)

    def test_a_terminal_with_direct_colour_gets_a_themes_exact_colours(self):
        self.write("t.ini", "[colors]\nheading = #fe8102 on 17\nvalue = bright-blue\n")
        for term, promise, heading in [("xterm-direct", "", "38;2;254;129;2m"), ("xterm-256color", "", "38;5;208m"),
                                       ("screen-256color", "truecolor", "38;5;208m"),
                                       ("tmux-256color", "24bit", "38;2;254;129;2m"),
                                       ("xterm-256color", "truecolor", "38;2;254;129;2m")]:
            self.environment["COLORTERM"] = promise
            self.start("--theme", "t.ini", term=term)
            self.see("in use")
            self.assertIn(heading, shown := self.screen("-e"), term)
        self.assertIn("48;5;17m", shown)  # the terminal's own palette still counts
        self.assertIn("[94m", shown)
        self.start("--theme", "dark", "mandelbrot")
        self.wait(lambda: "48;2;" in self.screen("-e"), "a picture in direct colour")
        self.quit()

    def test_a_theme_is_switched_live(self):
        self.assertNotIn("48;5;234m", self.colours())
        self.press("T")
        self.see("dark .*default .*high-contrast .*light .*monochrome")
        self.click_on("┃ (dark) ")
        self.wait(lambda: "48;5;234m" in self.screen("-e"), "the dark background")

    def test_no_color_leaves_only_emphasis(self):
        self.environment["NO_COLOR"] = "1"
        shown = self.colours("--theme", "dark")
        self.assertNotRegex(shown, "\033\\[[34][0-8]")
        self.assertRegex(shown, "\033\\[(\\d;)*7m")

    def test_a_mistake_in_a_theme_is_named_with_its_line(self):
        for text, message in [("[colors]\neror = red\n", "t.ini:2: [colors] has no key 'eror'; did you mean 'error'?"),
                              ("[colors]\nerror = rde\n", "t.ini:2: 'rde' is no colour; did you mean 'red'?"),
                              ("[colors]\nerror = red blue\n", "t.ini:2: 'blue' is a second colour"),
                              ("[colors]\nerror = red\nERROR = red\n", "t.ini:3: 'ERROR' is already set at line 2"),
                              ("[theme]\nformat = 2\n", "t.ini:2: this theme has format '2'")]:
            self.write("t.ini", text)
            self.assertIn(message, self.clexplore("--theme", "t.ini", code=2).stderr)
        self.assertIn("did you mean 'dark'?", self.clexplore("--theme", "drak", code=2).stderr)
