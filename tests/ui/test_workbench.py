import re
import shutil

from harness import DATA, ROOT, cpu_drivers_only
from screen import ScreenCase

SCALE = """__kernel void scale(__global float *out, __global const float *in, int n)
{
    int i = get_global_id(0);
    if (i < n)
        out[i] = in[i] * 2;
}

__kernel void greet(__global int *ids)
{
    ids[get_global_id(0)] = 7;
    if (get_global_id(0) == 0)
        printf("hello \\033[2J from %d\\n", 0);
}
"""


class Bundled(ScreenCase):
    def check_all_five(self):
        self.start()
        self.see("in use")
        for name, result in [("vector-add", r"0 2 4 6 8 10 12 14 16 18"), ("grid-add", r"min 2 max 4096"),
                             ("string-copy", "0 Hello, World!"), ("hello", "0 HelloWorld"), ("stream", "triad .* GB/s")]:
            self.press("2", "/")
            self.type(name)
            self.press("Enter", "Enter")
            self.see(f"{name}.ini .*{result}")
            self.see("all as expected")
        unseen = {"a": 15, "b": 3, "c": 4}
        while unseen:  # both in one pattern, since a half-drawn frame has the new name above the old values
            shown = self.see("|".join(rf"\[{name}\].* min {value} max {value} " for name, value in unseen.items()))
            del unseen[shown.group()[1]]
            self.press("]")

    def test_the_five_give_their_results(self):
        self.check_all_five()
        self.quit()

    @cpu_drivers_only
    def test_the_five_give_their_results_on_rusticl_which_says_that_it_uses_floats(self):
        self.use_drivers("rusticl")
        self.check_all_five()
        self.see("this device has no doubles")
        self.see("by the host's clock")
        self.quit()

    def test_a_large_terminal_shows_source_and_each_transfer_with_its_call(self):
        self.start("vector-add", size=(160, 50))
        for line in ("write a", "write b", "read output"):
            self.see(rf"{line} [\d.]+ [nµm]s clEnqueueMapBuffer")
        self.see(r"vector_add [\d.]+ [nµm]s")
        self.see(r"output\[i\] = a\[i\] \+ b\[i\];")


class Opened(ScreenCase):
    def setUp(self):
        super().setUp()
        self.source = self.write("my kernel.txt", SCALE)

    def open(self, *arguments):
        self.start("my kernel.txt", *arguments)
        self.see(r"\d+ of \d+ changed")


class Form(Opened):
    def test_guesses_are_marked_and_follow_what_is_set(self):
        self.open()
        self.see("global 256 guess")
        self.change("out", "13")
        self.see("global 13 guess")
        self.see("n 13 int guess")
        self.see("an old result")
        self.press("r")
        self.see("13 of 13 changed")

    def test_an_expression_shows_its_value_while_it_is_typed(self):
        self.open()
        self.choose("global")
        self.type("n * 2 + 1")
        self.see(r"n \* 2 \+ 1 = 513")
        self.press("Escape")
        self.see("global 256 guess")

    def test_a_bad_entry_is_explained_beside_its_field_and_stays_to_be_mended(self):
        self.open()
        self.change("n", "12x")
        self.see("n 12x .*✗ '12x' is not a number")
        self.press("Enter", "BSpace", "Enter", "r")
        self.see("12 of 12 changed")
        self.see_no("✗")

    def test_undo_and_redo_step_through_the_edits(self):
        self.open()
        self.change("n", "5")
        self.press("+")
        self.see("n 10 int")
        self.press("u")
        self.see("n 5 int")
        self.press("u")
        self.see("n 256 int guess")
        self.press("U")
        self.see("n 5 int")

    def test_the_range_takes_dimensions_a_local_size_and_an_offset(self):
        self.open("-s", "n=16")
        self.change("global", "8x1x1")
        self.change("local", "4, 1, 1")
        self.change("offset", "8")
        self.see("2 groups")
        self.press("r")
        self.see("8 of 16 changed")

    def test_contents_can_be_a_list_and_the_transfer_is_chosen_from_a_menu(self):
        self.open()
        self.choose("in", "fill")
        self.press("Tab")
        self.type("5 6 7")
        self.press("Enter")
        self.see(r"values 5 6 7 .*Enter change")
        self.choose("in", "transfer")
        self.see("Transfer mode of in")
        self.choose("map")
        self.press("r")
        self.see("transfer map")
        self.see("0 10 12 14")

    def test_a_define_and_build_options_reach_the_compiler(self):
        self.source.write_text(SCALE.replace("* 2;", "* FACTOR;"))
        self.open("-s", "in.values=1,2")
        self.see("FACTOR is defined nowhere")
        self.change("defines", "FACTOR=50")
        self.press("r")
        self.see("0 50 100")
        self.change("options", "fast")
        self.see("'fast' is not a build option")

    def test_another_kernel_of_the_file_is_chosen_and_its_printf_has_its_own_place(self):
        self.open()
        self.choose("kernel")
        self.see("Enter choose")
        self.choose("greet")
        self.press("r")
        self.see(r"\[ids\]")
        self.focus("Printf")
        self.see(r"hello ␛\[2J from 0")
        self.assertEqual(self.prose().count("from 0"), 1)

    def test_typing_replaces_a_value_and_an_arrow_key_keeps_it(self):
        self.open("-s", "n=10")
        self.choose("n")
        self.press("2", "0", "Enter")
        self.see("n 20 int")
        self.press("Enter", "Left", "5", "Enter")
        self.see("n 250 int")

    def test_a_step_is_added_and_removed(self):
        self.source.write_text("__kernel void grow(__global int *x) { x[get_global_id(0)] += 3; }\n")
        self.open("-s", "x.fill=0")
        self.press("A", "Enter", "r")
        self.see("as step grow_2")
        self.see("min 6 max 6")
        self.press("DC", "r")
        self.see("min 3 max 3")

    def test_live_mode_keeps_running_and_follows_each_edit(self):
        self.open("-s", "n=4")
        self.press("Space")
        self.see(r"live .* run (\d\d+|[3-9])")
        self.change("in fill", "i * 100")
        self.see("0 200 400 600")
        self.press("Escape")
        self.see_no("● live")

    def test_pasted_text_goes_into_a_field_and_is_never_a_command(self):
        self.open()
        self.tmux("load-buffer", "-", text="qd2\n")
        self.tmux("paste-buffer", "-p")
        self.see("Pasted text is ignored")
        self.choose("global")
        self.tmux("paste-buffer", "-p")
        self.see("global qd2 .*Enter accept")

    def test_the_mouse_picks_rows_buffers_and_screens(self):
        self.open()
        self.click_on("┃ (local) ")
        self.see("Work-items per group")
        self.click_on(r"\[out\] (in) ")
        self.see(r"\[in\]")
        self.click_on("2 Kernels")
        self.see(r"\[2 Kernels\]")


class Table(Opened):
    def test_it_shows_figures_formats_and_any_index(self):
        self.open("-s", "n=5000", "-s", "in.fill=i")
        self.see("min 0 max 9998 mean 4999")
        self.focus("out")
        self.press("g")
        self.type("4321")
        self.press("Enter")
        self.see(r"out\[4321\] = 8642, was 0")
        self.press("f")
        self.see("46070800")
        self.press("f", "f", "p")
        self.see(r"float\[5000\] before")

    def test_a_flat_buffer_can_be_seen_in_rows(self):
        self.open("-s", "n=9", "-s", "in.fill=i")
        self.focus("out")
        self.press("w", "3", "Enter")
        self.see("1 6 8 10 .* 2 12 14 16")
        self.press("g")
        self.type("2, 1")
        self.press("Enter")
        self.see(r"out\[7\] = 14")

    def test_what_differs_from_expect_is_marked_and_found(self):
        self.open("-s", "n=100", "-s", "in.fill=i", "-s", "out.expect=i == 70 || i == 90 ? -1 : 2 * i")
        self.see("2 not as expected")
        self.focus("out")
        self.press("n")
        self.see(r"!140 .*out\[70\] = 140, expected -1")
        self.press("n")
        self.see(r"out\[90\] = 180")

    def test_a_buffer_is_written_to_a_file_but_never_over_one(self):
        self.open("-s", "in.values=1,2")
        self.focus("out")
        for answer in ("Wrote out.csv", "Not written: out.csv exists"):
            self.press("o")
            self.type("out.csv")
            self.press("Enter")
            self.see(answer)
        self.assertEqual((self.folder / "out.csv").read_text().split(), ["2", "4"])


class Source(Opened):
    def test_saving_from_any_editor_reruns_and_keeps_the_form(self):
        self.open()
        self.change("in fill", "11")
        self.write("new", SCALE.replace("* 2;", "* 3;")).rename(self.source)
        self.see("min 33 max 33")
        self.see("fill 11")

    @cpu_drivers_only
    def test_removing_the_drivers_cache_is_no_mistake_of_the_kernel(self):
        cache = self.folder / "cache"
        self.environment["POCL_CACHE_DIR"] = str(cache)
        self.open("-s", "in.fill=11")
        self.see("min 22 max 22")
        cache.rename(self.folder / "removed")
        self.write("new", SCALE.replace("* 2;", "* 3;")).rename(self.source)
        self.see("min 33 max 33")

    def test_a_saved_header_reruns_too(self):
        header = self.write("factor.h", "#define FACTOR 4\n")
        self.source.write_text('#include "factor.h"\n' + SCALE.replace("* 2;", "* FACTOR;"))
        self.open("-s", "in.fill=1")
        self.see("min 4 max 4")
        header.write_text("#define FACTOR 9\n")
        self.see("min 9 max 9")

    def test_a_build_error_leads_to_its_line_and_the_editor_opens_there(self):
        self.write("good", SCALE)
        self.write("editor", '#!/bin/sh\nprintf "%s\\n" "$@" >arguments; echo editing; read -r line; cp good "$2"\n').chmod(0o755)
        self.environment.update(VISUAL=str(self.folder / "editor"), EDITOR="false")
        self.open("-s", "n=3")
        self.source.write_text(SCALE.replace("* 2;", "* two;"))
        self.see(r"my kernel.txt:5:\d+: error: use of undeclared identifier 'two'")
        self.see("n 3 int")
        self.focus("Log")
        self.press("Enter")
        self.see(r"\[Source\] .* my kernel.txt:5 .* 5● out\[i\] = in\[i\] \* two;")
        self.press("e")
        self.see("editing")
        self.press("Enter")
        self.see("3 of 3 changed")
        self.assertEqual((self.folder / "arguments").read_text().splitlines(), ["+5", str(self.source)])
        self.quit()

    def test_a_file_that_does_not_build_opens_on_its_error_whose_column_is_brought_into_view(self):
        self.source.write_text(SCALE.replace("* 2;", "* 2" + " + 0" * 40 + " + far;"))
        self.start("my kernel.txt")
        self.see("undeclared identifier 'far'.* Enter show")
        self.press("Enter")
        self.see(r"5●.* \+ 0 \+ far;")

    def test_editing_a_bundled_kernel_edits_a_copy(self):
        original = (ROOT / "kernels" / "vector-add.cl").read_text()
        self.write("editor", '#!/bin/sh\nsed -i "s/a\\[i\\] + b/a[i] * b/" "$2"\n').chmod(0o755)
        self.environment["EDITOR"] = str(self.folder / "editor")
        self.start("vector-add")
        self.see("all as expected")
        self.press("e")
        self.see("save a copy as: vector-add.ini")
        self.press("Enter")
        self.see("min 0 max 81")
        self.assertEqual((ROOT / "kernels" / "vector-add.cl").read_text(), original)


class Saving(Opened):
    def test_a_source_is_saved_as_an_experiment_that_the_command_line_runs(self):
        self.open()
        self.change("n", "3")
        self.change("in fill", "i + 5")
        self.press("s")
        self.see("Save as: my kernel.ini")
        self.press("Enter")
        self.see("Saved my kernel.ini")
        self.quit()
        self.assertEqual(self.report("run", "my kernel.ini", "--print", "out")["buffers"]["out"]["values"], [10, 12, 14])

    def test_saving_keeps_the_comments_of_the_file(self):
        text = "; For Monday\n[experiment]\nformat = 1\nsource = my kernel.txt\n\n[params]\nn = 8   ; keep it small\n"
        path = self.write("monday.ini", text)
        self.start("monday.ini")
        self.see("8 of 8 changed")
        self.change("n", "16")
        self.see(r"monday.ini\*")
        self.press("s")
        self.see("Saved monday.ini")
        self.assertEqual(path.read_text(), text.replace("n = 8", "n = 16"))

    def test_quitting_with_unsaved_edits_asks_first(self):
        self.open()
        self.change("n", "3")
        self.press("q")
        self.see("There are unsaved edits")
        self.press("Escape")
        self.see_no("There are unsaved edits")
        self.see("n 3 int")
        self.quit("s", "Enter")
        self.assertIn("n = 3", (self.folder / "my kernel.ini").read_text())

    def test_another_file_is_overwritten_only_after_asking(self):
        other = self.write("my kernel.ini", "; precious\n")
        self.open()
        self.press("s", "Enter")
        self.see("my kernel.ini exists")
        self.press("Escape")
        self.quit()
        self.assertEqual(other.read_text(), "; precious\n")

    def test_a_failed_save_loses_nothing_and_does_not_quit(self):
        self.open()
        self.change("n", "3")
        self.press("q", "s", "C-u")
        self.type("no/such/folder/x.ini")
        self.press("Enter")
        self.see("cannot write no/such/folder/x.ini: No such file")
        self.see("n 3 int")

    def test_an_experiment_changed_in_an_editor_is_read_again(self):
        path = self.write("e.ini", "[experiment]\nsource = my kernel.txt\n[params]\nn = 8\n")
        self.start("e.ini")
        self.see("8 of 8 changed")
        path.write_text(path.read_text().replace("8", "9"))
        self.see("9 of 9 changed")


@cpu_drivers_only
class Trouble(ScreenCase):
    def test_an_endless_kernel_shows_progress_and_esc_cancels_it(self):
        shutil.copy(DATA / "mistakes" / "endless.cl", self.folder)
        self.start("endless.cl", "-s", "flag.values=1", "--timeout", "1000")
        self.see(r"running wait_for_zero [\d.]+ s Esc cancels")
        self.press("?")
        self.see("Help: Launch")
        self.press("q", "Escape")
        self.see("Cancelled")
        self.wait(lambda: not self.workers(), "the worker's end")
        self.assign("flag.values=0")
        self.press("r")
        self.see("unchanged")
        self.quit("d")

    def test_a_crash_costs_one_message_and_keeps_the_edits_and_the_last_result(self):
        self.write("null.cl", "__kernel void put(__global int *out, __global int *other)\n"
                              "{ out[get_global_id(0)] = 5; other[0] = 1; }\n")
        self.start("null.cl")
        self.see("min 5 max 5")
        self.press("Space")
        self.assign("other.count=0")
        self.see("crashed")
        self.assertEqual(len(re.findall("crashed", self.prose())), 1)
        self.see("min 5 max 5 .*an old result")
        self.press("u")
        self.see("256 of 256 changed")
        self.quit()
