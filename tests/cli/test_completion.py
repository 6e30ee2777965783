"""Completion: what the program offers, and what real shells make of it in a terminal."""

import re
import shutil

from harness import BUILD, ROOT, Case
from screen import ScreenCase


class Offers(Case):
    def offer(self, *words):
        """The start of the word that stays, the kind of paths, and the words."""
        done = self.clexplore("__complete", *words)
        self.assertEqual(done.stderr, "")
        start, paths, *lines = done.stdout.splitlines()
        return start, paths, [line.split("\t")[0] for line in lines]

    def words(self, *words):
        return self.offer(*words)[2]

    def test_each_command_is_offered_with_just_the_options_of_its_help(self):
        commands = self.words("")
        self.assertEqual(commands, ["list", "doctor", "kernels", "bench", "run", "debug", "sweep", "profile", "asm", "export", "capture", "grade", "test"])
        self.assertEqual(self.words("help", ""), commands)
        for command in ([], *([name] for name in commands)):
            options = re.findall(r"(?m)^  (?:(-\w),|   ) (--[a-z-]+)", self.clexplore(*command, "--help").stdout)
            self.assertCountEqual(self.words(*command, "-"), [word for pair in options for word in pair if word])

    def test_what_is_any_bundled_name_or_file_and_grade_takes_a_lesson_and_then_files(self):
        listed = self.report("kernels")["kernels"]
        self.assertEqual(self.offer("run", ""), ("", "files", [entry["name"] for entry in listed]))
        self.assertEqual(self.words("-d", "cpu", "li"), ["list", "life"])
        self.assertEqual(self.words("grade", ""), [entry["name"] for entry in listed if entry["lesson"]])
        self.assertEqual(self.offer("grade", "week1/"), ("", "files", []))
        self.assertEqual(self.offer("grade", "ids", "a.cl", ""), ("", "files", []))
        for words in (["run", "hello", ""], ["list", ""], ["run", "--repeat", ""], ["run", "--options", "-"]):
            self.assertEqual(self.offer(*words), ("", "nothing", []))

    def test_a_teachers_lessons_take_the_place_of_the_bundled_ones(self):
        shutil.copytree(ROOT / "kernels/lessons", self.folder / "week1", copy_function=shutil.copyfile,
                        ignore=lambda _, names: [name for name in names if not name.startswith("01-")])
        (self.folder / "week1").chmod(0o755)
        (self.folder / "week1/01-ids.ini").rename(self.folder / "week1/01-runs.ini")
        self.assertEqual(self.words("grade", "--lessons", "week1", ""), ["runs"])
        self.assertEqual(self.words("grade", "--lessons=missing", ""), [])

    def test_devices_are_offered_by_type_and_driver_without_loading_one(self):
        self.write(".vendors/broken.icd", f"{self.write('libmock-abort-at-load.so', 'no library')}\n")
        types = ["gpu", "cpu", "accelerator", "simulator"]
        self.assertCountEqual(self.words("run", "-d", ""), [*types, "all", "broken", "pocl"])
        self.assertCountEqual(self.words("grade", "--device", ""), [*types, "broken", "pocl"])

    def test_themes_include_the_users_own_unless_their_names_hold_control_characters(self):
        for name in ("mine", "bad\033[2J", "two\nlines"):
            self.write(f".home/.config/clexplore/themes/{name}.ini", "")
        self.assertCountEqual(self.words("--theme", ""), ["mine", *(path.stem for path in ROOT.glob("themes/*.ini"))])

    def test_a_value_is_completed_within_its_options_word(self):
        for words, offer in ((["-dg"], ("-d", "nothing", ["gpu"])), (["--local=a"], ("--local=", "nothing", ["auto"])),
                             (["--dump=out=a"], ("--dump=out=", "files", [])), (["--dump", "ou"], ("", "nothing", [])),
                             (["-s", "in.file="], ("in.file=", "files", [])), (["-s", "n="], ("", "nothing", [])),
                             (["-Ia"], ("-I", "folders", [])), (["--", "-"], ("", "files", [])),
                             (["--nonsense=a"], ("", "nothing", [])), (["--json=a"], ("--json=", "nothing", []))):
            self.assertEqual(self.offer("run", *words), offer, words)


class Shells(ScreenCase):
    # What is typed before Tab, what after it, and the arguments that the shell then passes.
    LINES = [("swe", "", "sweep"),
             ("run vector-a", "", "run|vector-add"),
             ("grade coal", "", "grade|coalescing"),
             ("grade ids my\\ k", "", "grade|ids|my kernel.cl"),
             ("run 'my k", "", "run|my kernel.cl"),
             ("run hello --no-g", "", "run|hello|--no-guard"),
             ("sweep hello --ov", "", "sweep|hello|--over"),
             ("list -d g", "", "list|-d|gpu"),
             ("list --device=po", "", "list|--device=pocl"),
             ("list -dsim", "", "list|-dsimulator"),
             ("--theme dar", "", "--theme|dark"),
             ("--theme sun", "", "--theme|sun set"),
             ("run hello -I pho", "x", "run|hello|-I|photos/x"),
             ("run hello -s in.file=photos/c", "", "run|hello|-s|in.file=photos/cat.png"),
             ("run hello --dump=out=photos/c", "", "run|hello|--dump=out=photos/cat.png"),
             ("run -s 'n = 4' mandel", "", "run|-s|n = 4|mandelbrot"),
             ("run ~/ho", "", "run|HOME/home.cl"),
             ("run hello --repeat my", "", "run|hello|--repeat|my")]

    def check(self, shell):
        for name in ("my kernel.cl", "photos/cat.png", "photo.txt", ".home/home.cl",
                     ".home/.config/clexplore/themes/sun set.ini"):
            self.write(name, "")
        self.environment["PATH"] = f"{BUILD}:{self.environment['PATH']}"
        self.open_terminal(f"exec {shell}", size=(200, 50))
        self.see("ready>")
        for number, (before, after, arguments) in enumerate(self.LINES):
            self.type(f"clexplore {before}\t{after}\x01show {number} \r")
            shown = self.wait(lambda: re.search(rf"(?m)^{number}\|clexplore\|(.*)\|end$", self.screen()), before)
            self.assertEqual(shown[1].replace(self.environment["HOME"], "HOME"), arguments)

    def start_up(self, name, lines):
        self.write(name, f"{lines}\nshow() {{ printf '%s|' \"$@\"; echo end; }}\nPS1='ready> '\n")

    def test_bash_completes_commands_names_options_values_and_files(self):
        self.start_up(".home/.bashrc", f". '{ROOT}/completion/clexplore'")
        self.check("bash")

    def test_zsh_does_too_and_describes_what_it_lists(self):
        self.start_up(".home/.zshrc", f"fpath=('{ROOT}/completion' $fpath); autoload -U compinit; compinit -u -D; bindkey -e")
        self.check("zsh --no-globalrcs")
        self.type("clexplore run --\t")
        self.see("--global +-- the global size: 1024")
