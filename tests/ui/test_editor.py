import os
import signal

from harness import DATA, ROOT
from screen import ScreenCase

MARK = "__kernel void mark(__global int *out)\n{\n    out[get_global_id(0)] = 1;\n}\n"
UNSAVED = ".home/.local/state/clexplore/unsaved"


class EditorCase(ScreenCase):
    def edit(self, text=MARK, name="mark.cl", size=(80, 24)):
        self.source = self.write(name, text)
        self.start(name, size=size)
        self.see("Launch")
        self.press("e")
        self.see(f"Editing {name}")

    def set_number(self, digits):
        self.press("C-Home", "Down", "Down", "End", "Left", "C-w")
        self.type(digits)

    def paste(self, text):
        self.tmux("load-buffer", "-", text=text)
        self.tmux("paste-buffer", "-p", "-r")

    def see_file(self, contents):
        wanted = contents if isinstance(contents, bytes) else contents.encode()
        self.wait(lambda: self.source.read_bytes() == wanted, f"the file to be {wanted[:300]!r}")

    def saves_as(self, contents):
        self.press("C-s")
        self.see_file(contents)

    def leave(self):
        self.press("C-q")
        self.see("ended with 0, terminal sane")
        self.assertEqual(self.workers(), [])
        self.assertEqual(list((self.folder / UNSAVED).glob("*")), [])

    def cursor(self):
        return tuple(map(int, self.tmux("display", "-p", "#{cursor_x} #{cursor_y}").split()))


class Typing(EditorCase):
    def test_an_error_shows_beside_its_line_before_saving_and_a_save_runs_and_checks(self):
        self.edit()
        self.see("Esc stop editing Ctrl-S save and run")
        self.set_number("quit")
        self.see(r"3● out\[get_global_id\(0\)\] = quit; ◂ use of undeclared identifier 'quit'.* not saved · ✗ 1 error")
        self.assertEqual(self.source.read_text(), MARK)
        self.press("C-Home", "Enter")
        self.see(r"4● out")
        self.press("C-z", "C-e", "C-DC")
        self.type("705")
        self.see("not saved · it builds")
        self.saves_as(MARK.replace("1;", "705;"))
        self.see("saved · it ran.* found no mistake.* 705 705")
        self.press("Escape")
        self.see("r run")
        self.quit()

    def test_selecting_copying_indenting_searching_and_undoing(self):
        self.edit("one two\nthree\n")
        self.tmux("set", "-s", "set-clipboard", "on")
        self.press("M-f", "C-S-Left", "C-x", "End", "Space", "C-v")
        self.wait(lambda: self.tmux("show-buffer", check=False) == "one", "the terminal's clipboard")
        self.saves_as(" two one\nthree\n")
        self.press("C-a", "Tab", "C-End")
        self.type("if (a) {")
        self.press("Enter", "b", "Enter", "}")
        self.saves_as("     two one\n    three\nif (a) {\n    b\n}")
        self.press("C-p", "x", "C-f")
        self.type("e")
        self.press("Enter", "F3", "F3", "F2", "DC", "C-k", "Up", "BSpace")
        self.saves_as("     twe\nif (a) x{\n    b\n}")
        self.press(*["C-z"] * 15)
        self.see("nothing to undo")
        self.press("C-y")
        self.saves_as(" two\nthree\n")
        self.leave()

    def test_a_paste_from_the_terminal_is_text_and_one_step(self):
        self.edit("{\n")
        self.press("End")
        self.paste("\r\n\tq\x13 get_g\tx\r\n  }")
        self.see("get_g")
        self.assertEqual(self.source.read_text(), "{\n")
        self.saves_as("{\n\tq get_g\tx\n  }\n")
        self.press("C-z")
        self.saves_as("{\n")

    def test_completion_has_a_line_of_help_and_leaves_enter_alone(self):
        self.edit("\n")
        self.type("get_lo")
        self.see(r"get_local_size .* get_local_id\(dim\): this work-item's index within its work-group")
        self.press("Down", "Tab", "(", "0")
        self.see(r"1[ ●]get_local_size\(0 .* get_local_size\(dim\): the number")
        self.type(") bar")
        self.see("Tab completes")
        self.press("Enter")
        self.saves_as("get_local_size(0) bar\n\n")

    def test_the_cursor_follows_tabs_wide_and_combining_characters_and_long_lines(self):
        self.edit("a\t漢e\u0301|\n0123456789\n" + "x + " * 50000 + "end\n")
        self.press("Right", "Right", "Right", "Right")
        self.see(" 1:8 ")
        self.assertEqual(self.cursor(), (3 + 7, 2))
        self.press("BSpace", "Down", "_")
        self.see(r"1[ ●]a 漢\| .*2[ ●]012345_6789")
        self.click(3 + 5, 2)
        self.press("!", "Down", "Down", "End", "?")
        x, y = self.find(r"x \+ end(\?)")
        self.wait(lambda: self.cursor() == (x + 1, y), "the cursor behind the line's end")
        self.saves_as("a\t!漢|\n012345_6789\n" + "x + " * 50000 + "end?\n")

    def test_a_comment_that_starts_above_the_view_keeps_its_colour_and_brackets_are_paired(self):
        self.edit("/*\n" + "int a;\n" * 40 + "*/ f(')', 1)")
        self.press("C-End")
        self.see(r"42[ ●]\*/ f")
        styled = self.screen("-e")
        self.assertRegex(styled, r"41 int a;")  # in one style
        self.assertRegex(styled, r"f\033\[1;4m\(.*\033\[1;4m(\033\[\d+m)*\)")

    def test_stopping_asks_about_an_unsaved_text_and_discarding_can_be_undone(self):
        self.edit()
        self.set_number("705")
        self.press("Escape")
        self.see("mark.cl is not saved")
        self.press("d")
        self.see("r run")
        self.assertEqual(self.source.read_text(), MARK)
        self.press("e", "C-z", "Escape", "s")
        self.see("705 705 .* r run")
        self.quit()


class Files(EditorCase):
    def test_the_encoding_the_line_ends_the_mode_and_a_link_are_kept(self):
        def encoded(text):
            return ("\ufeff" + text.replace("\n", "\r\n")).encode("utf-16-le")

        self.write("real/kernel", encoded(MARK)).chmod(0o640)
        self.source = self.folder / "mark.cl"
        self.source.symlink_to("real/kernel")
        self.start("mark.cl")
        self.see("Launch")
        self.press("e")
        self.set_number("705")
        self.press("End", "Enter")
        self.type("// é")
        self.saves_as(encoded(MARK.replace("1;", "705;\n    // é")))
        self.see("705 705")
        self.assertTrue(self.source.is_symlink())
        self.assertEqual(self.source.stat().st_mode & 0o777, 0o640)

    def test_a_character_that_the_encoding_lacks_is_asked_about(self):
        self.edit(b"// \xe9\n")
        self.press("End")
        self.type("€")
        self.saves_as(b"// \xe9\x80\n")
        self.type("漢")
        self.press("C-s")
        self.see("Line 1 has a character that Windows-1252 lacks")
        self.press("u")
        self.see_file("// é€漢\n")

    def test_a_change_by_another_program_is_followed_and_never_silently_overwritten(self):
        self.edit()
        self.source.write_text(MARK.replace("1;", "2;"))
        self.see(r"\] = 2;.* read again")
        self.set_number("3")
        self.see(r"\] = 3;")
        self.source.write_text(MARK.replace("1;", "4;"))
        self.see("Saving will ask")
        self.press("C-s")
        self.see("Save my text")
        self.press("Enter")
        self.see_no("Save my text")
        self.see_file(MARK.replace("1;", "4;"))
        self.press("C-s", "m")
        self.see_file(MARK.replace("1;", "3;"))
        self.assertEqual((self.folder / "mark.cl~").read_text(), MARK.replace("1;", "4;"))
        self.leave()

    def test_a_text_that_cannot_be_saved_can_go_to_a_copy(self):
        self.edit()
        self.set_number("705")
        self.see("705")
        self.source.unlink()
        self.source.mkdir()
        self.press("C-s", "m")
        self.see("Not saved: .* Save a copy")
        self.press("s", "Enter")
        self.see("Saved a copy")
        self.assertEqual((self.folder / "copy-of-mark.cl").read_text(), MARK.replace("1;", "705;"))

    def test_a_header_is_built_from_its_unsaved_text(self):
        self.write("value.h", "int value(void)\n{\n    return 1;\n}\n")
        self.edit('#include "value.h"\n' + MARK.replace("1;", "value();"))
        self.see("it ran")
        self.press("C-o", "Down", "Enter")
        self.see("Editing value.h")
        self.set_number("far")
        self.see("return far; ◂ use of undeclared identifier 'far'")
        self.set_number("705")
        self.press("C-s")
        self.see("705 705")

    def test_a_kernel_in_a_host_program_is_edited_in_that_file(self):
        host = 'import pyopencl\nSOURCE = """\n' + MARK + '"""\n'
        self.edit(host, "host.py")
        self.press("C-t", "5", "Enter", "End", "Left", "BSpace")
        self.type("far")
        self.see("5● out.* = far; ◂ use of undeclared identifier 'far'")
        self.press("C-w", "7", "0", "5")
        self.saves_as(host.replace("1;", "705;"))
        self.see("705 705")

    def test_a_bundled_kernel_is_copied_and_capital_e_edits_here_despite_an_own_editor(self):
        self.environment["EDITOR"] = "false"
        self.start("vector-add")
        self.see("all as expected")
        self.press("E")
        self.see("save a copy as")
        self.press("Enter")
        self.see("Editing vector-add.cl")
        self.type("/* mine */")
        self.press("C-s")
        self.wait(lambda: (self.folder / "vector-add.cl").read_text().startswith("/* mine */"), "the saved copy")

    def test_a_lesson_is_edited_and_checked_with_its_verdict_in_view(self):
        self.start("ids")
        self.see("Not passed yet")
        self.press("e")
        self.see("Editing ids.cl .* A kernel is a function.* Task:")
        self.press("C-Down")
        self.see_no("A kernel is a function")
        (solution,) = (ROOT / "kernels/lessons").glob("**/*-ids-solution.cl")
        self.press("C-a")
        self.paste(solution.read_text())
        self.press("C-s")
        self.see(r"Editing ids.cl .* Passed!.*Press Esc first")


class Rescue(EditorCase):
    def test_no_key_is_lost_by_a_kill_or_a_hang_up(self):
        self.edit()
        for number, ending in ("705", signal.SIGKILL), ("706", signal.SIGHUP):
            self.set_number(number)
            self.see(f"= {number};")
            os.kill(self.pid(), ending)
            self.wait(lambda: "ended with" in self.screen(), "the end")
            self.assertEqual(self.source.read_text(), MARK)
            self.start()
            self.see("Unsaved edits of mark.cl were kept")
            self.press("r")
            self.see(rf"Editing mark.cl\* .* = {number};")
        self.saves_as(MARK.replace("1;", "706;"))
        self.leave()

    def test_an_edited_experiment_and_its_unsaved_text_both_come_back(self):
        self.source = self.write("mark.cl", MARK)
        self.start("mark.cl")
        self.see("256 of 256 changed")
        self.assign("global=5")
        self.press("e")
        self.set_number("705")
        self.see("= 705;")
        os.kill(self.pid(), signal.SIGTERM)
        self.wait(lambda: "the unsaved text is kept" in self.screen(), "the last words")
        self.start()
        self.see("were kept")
        self.press("r", "r", "C-s")
        self.see("705 705 .* 5 of 5 changed")

    def keep_sample(self):
        (sample,) = (DATA / "formats/typed").glob("*.txt")
        return self.write(f"{UNSAVED}/{sample.name}", sample.read_text().replace("@FOLDER@", str(self.folder)))

    def test_a_kept_journal_opens_and_is_saved(self):
        self.source = self.write("mark.cl", (DATA / "formats/typed/mark.cl").read_text())
        self.keep_sample()
        self.start()
        self.see("were kept")
        self.press("r")
        self.saves_as(MARK.replace("1;", "705;"))

    def test_a_rescued_text_does_not_overwrite_a_newer_file(self):
        self.write("mark.cl", MARK.replace("1;", "2;"))
        self.keep_sample()
        self.start()
        self.see("were kept")
        self.press("r")
        self.see("= 705;.* Another program changed mark.cl")
        self.press("C-s", "o")
        self.see("= 2;")

    def test_the_journal_of_a_running_editor_is_not_offered(self):
        self.edit()
        self.set_number("705")
        self.see("= 705;")
        self.assertEqual(len(list((self.folder / UNSAVED).glob("*"))), 1)
        self.tmux("new-window", "exec sh .start")
        self.see("Launch")
        self.assertNotIn("were kept", self.prose())
