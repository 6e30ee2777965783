import os
import signal

from screen import ScreenCase

SETTINGS = ".home/.config/clexplore/settings.ini"
FILL = "__kernel void fill(__global int *out, int k) { out[get_global_id(0)] = k; }"


class Settings(ScreenCase):
    def test_a_key_is_rebound_in_the_footer_the_sentences_and_in_fact(self):
        self.write(SETTINGS, "[keys]\nrun = F5\nlive = r\n")
        self.start("vector-add")
        self.see("all as expected.*F5 run r live")
        self.see("median of")  # an edit during a run would start the next one by itself
        self.assign("n=3")
        self.see("F5 runs again")
        self.press("F5")
        self.see("of 3 changed")

    def test_a_broken_file_gives_a_warning_and_the_defaults_and_is_not_overwritten(self):
        for text, message in (("[keys]\nrun = F5\nlive = e\n", "settings.ini:3: e is also the key for 'edit'"),
                              ("[keys]\nrun = F5\nrnu = x\n", "settings.ini:3: there is no action 'rnu'; did you mean 'run'"),
                              ("[keys]\nrun = F5\n[settings]\nformat = 2\n", "settings.ini:4: this file has format '2'")):
            file = self.write(SETTINGS, text)
            self.start("vector-add")
            self.see(f"default settings and keys: .*{message}.* r run")
            self.press("T", "Enter")
            self.see("This setting is not saved")
            self.assertEqual(file.read_text(), text)

    def test_a_theme_is_previewed_and_the_choice_is_kept_beside_the_users_comments(self):
        file = self.write(SETTINGS, "; mine\n[settings]\ntheme = light ; by day\n")
        self.start()
        self.see("in use")
        self.press("T", "Home")
        self.wait(lambda: "48;5;234m" in self.screen("-e"), "the dark background")
        self.press("Escape")
        self.wait(lambda: "48;5;231m" in self.screen("-e"), "the light background")
        self.press("T")
        self.click_on("┃ (dark) ")
        self.quit()
        self.assertEqual(file.read_text(), "; mine\n[settings]\ntheme = dark ; by day\n")

    def test_monochrome_leaves_no_colour_even_in_a_picture(self):
        self.start("mandelbrot", "--theme", "monochrome")
        self.see("median of")
        self.assertNotRegex(self.screen("-e"), "\033\\[[34][0-8]")

    def test_a_home_that_cannot_be_written_gives_messages_and_all_else_works(self):
        self.environment["HOME"] = str(self.write("no-folder", ""))
        self.start("vector-add")
        self.see("all as expected")
        self.press("T", "Enter")
        self.see("This setting is not saved: cannot write")
        self.press("4", "Enter")
        self.see("Task:.*progress cannot be saved")
        self.assertTrue((self.folder / "clexplore-lessons/ids.cl").exists())


class Recovery(ScreenCase):
    def lose(self, what, end):
        self.start(what)
        self.see("median of")
        self.assign("k=42")
        self.see(r"\* ")
        end()
        kept = self.folder / ".home/.local/state/clexplore/unsaved"
        self.wait(lambda: list(kept.glob("*.ini")) and not self.workers(), "the kept edits")
        self.start()
        return kept

    def test_after_a_hang_up_the_edits_are_offered_and_the_file_is_as_it_was(self):
        self.write("sub/fill.cl", FILL)
        text = "; mine\n[experiment]\nformat = 1\nsource = fill.cl\n\n[params]\nk = 1\n"
        file = self.write("sub/fill.ini", text)
        kept = self.lose("sub/fill.ini", lambda: self.tmux("kill-server"))
        self.see("Unsaved edits of sub/fill.ini were kept")
        self.press("r")
        self.see(r"fill.ini\* .*max 42")
        self.assertEqual(file.read_text(), text)
        self.press("s")
        self.see("Saved")
        self.assertEqual(file.read_text(), text.replace("k = 1", "k = 42"))
        self.assertEqual(list(kept.iterdir()), [])

    def test_without_a_home_they_stay_in_the_folder_and_a_file_that_changed_since_is_pointed_out(self):
        self.environment["XDG_STATE_HOME"] = str(self.write("fill.cl", FILL))
        self.write("fill.ini", "[experiment]\nsource = fill.cl\n")
        self.start("fill.ini")
        self.see("median of")
        self.assign("k=42")
        self.see(r"\* ")
        os.kill(self.pid(), signal.SIGTERM)
        self.see("edits are kept in .*ended with 143")
        self.write("fill.ini", "[experiment]\ntitle = Newer\nsource = fill.cl\n")
        self.start()
        self.see("Unsaved edits of fill.ini")
        self.press("r")
        self.see("max 42.*the file has changed since")

    def test_the_edits_of_a_bare_source_are_offered_after_sigterm_until_they_are_discarded(self):
        self.write("sub/fill.cl", FILL)
        kept = self.lose("sub/fill.cl", lambda: os.kill(self.pid(), signal.SIGTERM))
        self.see("Unsaved edits of sub/fill.cl")
        self.press("l")
        self.quit()
        self.start()
        self.see("Unsaved edits of sub/fill.cl")
        self.press("Enter")
        self.see(r"fill.cl\* .*max 42")
        os.kill(self.pid(), signal.SIGHUP)
        self.see("ended with 129, terminal sane")
        self.start()
        self.see("Unsaved edits")
        self.press("d")
        self.quit()
        self.assertEqual(list(kept.iterdir()), [])
