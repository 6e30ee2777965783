"""The forms of a command line that the first release accepts and refuses."""

from released import ContractCase

COMMANDS = ["list", "doctor", "kernels", "bench", "run", "sweep", "export", "grade"]


class Accepted(ContractCase):
    def counted(self, line):
        return self.parsed(line)["buffers"]["out"]["values"]

    def test_a_value_is_the_next_word_or_is_attached(self):
        for options in ("-g 3 -s k=5 --print out", "-g3 -sk=5 --print=out", "--global 3 --set k=5 --print out",
                        "--global=3 --set=k=5 --print=out"):
            with self.subTest(options):
                self.assertEqual(self.counted(f"run echo.cl {options}"), [5, 6, 7])

    def test_options_stand_anywhere_even_with_posixly_correct(self):
        self.environment["POSIXLY_CORRECT"] = "1"
        for line in ("--json -g 3 -s k=5 --print out run echo.cl", "run -g 3 --json -s k=5 --print out echo.cl",
                     "-g 3 run -s k=5 echo.cl --print out --json"):
            with self.subTest(line):
                self.assertEqual(self.counted(line), [5, 6, 7])

    def test_of_a_repeated_option_the_last_counts_and_the_others_are_not_judged(self):
        report = self.parsed("run echo.cl -g 9 --global 3 -s k=1 -s k=5 -k echo -k count -d nothing -d 0 --repeat 0 "
                             "--repeat 2 --timeout x --timeout 60 --print out --json --json")
        self.assertEqual(report["buffers"]["out"]["values"], [5, 6, 7])
        self.assertEqual(report["steps"][0]["time_ns"]["runs"], 2)

    def test_a_value_may_start_with_a_dash_or_be_a_commands_name(self):
        self.assertEqual(self.counted("--trace list run echo.cl -g 2 -s k=-5 --save -h.ini --print out"), [-5, -4])
        self.parsed("run echo.cl --trace=--odd")
        for name in "list", "--odd":
            self.assertIn("traceEvents", (self.folder / name).read_text())
        self.assertTrue((self.folder / "-h.ini").exists())

    def test_build_options_may_start_with_two_dashes(self):
        self.assertIn("--options", self.shell("run --options --odd --help").stdout)

    def test_after_two_dashes_every_word_is_an_operand(self):
        for name in "-g.cl", "--help":
            self.copy(self.folder / "echo.cl", name)
        for line in ("run --json -g 2 -s k=5 --print out -- -g.cl", "run --json -g 2 -s k=5 --print out -- --help",
                     "run echo.cl --json -g 2 -s k=5 --print out --"):
            with self.subTest(line):
                self.assertEqual(self.counted(line), [5, 6])

    def test_two_dashes_before_a_commands_name_make_it_a_file(self):
        for name in "list", "help":
            self.write(name, '__kernel void say(void) { printf("from the file\\n"); }')
            self.assertIn("from the file", self.shell(f"-g 1 -- {name}").stdout)
        self.assertIn("platforms", self.parsed("list"))

    def test_one_dash_is_an_operand(self):
        self.copy(self.folder / "echo.cl", "-")
        self.assertEqual(self.counted("run - -g 2 -s k=5 --print out"), [5, 6])

    def test_numbers_may_be_written_as_reals(self):
        self.assertEqual(self.parsed("run echo.cl --repeat 1e1 --timeout 60.5")["steps"][0]["time_ns"]["runs"], 10)
        self.shell("run --repeat 1000000 --timeout 1000000 --help")

    def test_help_is_asked_for_in_four_ways_and_needs_no_operand(self):
        general = self.shell("--help").stdout
        self.assertEqual([self.shell(line).stdout for line in ("-h", "help")], [general] * 2)
        for command in COMMANDS:
            with self.subTest(command):
                self.assertIn(command, general)
                texts = {self.shell(line.format(command)).stdout for line in ("{} --help", "{} -h", "help {}", "-h {}")}
                self.assertEqual(len(texts), 1)
                self.assertIn(f"clexplore {command}", texts.pop())

    def test_the_version_is_the_programs_name_and_a_number(self):
        for flag in "--version", "-V":
            self.assertRegex(self.shell(flag).stdout, r"^clexplore \d+\.\d+")


class Refused(ContractCase):
    def assert_refused(self, *lines, naming=""):
        """With --json, before or after the mistake, the refusal is in the object. Without it, it is on stderr."""
        for line in lines:
            with self.subTest(line):
                for with_json in f"--json {line}", f"{line} --json":
                    self.assertIn(naming, self.finding(self.parsed(with_json, code=2), "input")["message"])
                self.assertEqual(self.shell(f"--json {line}", code=2).stderr, "")
                done = self.shell(line, code=2)
                self.assertEqual(done.stdout, "")
                self.assertRegex(done.stderr, r"\w")
                self.assertIn(naming, done.stderr)

    def test_an_unknown_option(self):
        self.assert_refused(*(f"{command} --nonsense" for command in COMMANDS), "run echo.cl --nonsense=1",
                            "run --help --nonsense", naming="--nonsense")
        self.assert_refused("run echo.cl -%", naming="-%")

    def test_a_long_option_that_is_cut_short_or_has_one_dash_or_capitals(self):
        self.assert_refused("run echo.cl --glob 4", "run echo.cl --glob=4", "list --al", "list --js", "run echo.cl --no",
                            "list -all", "list -json", "list --ALL", "list ---all")

    def test_letters_in_one_word(self):
        self.assert_refused("list -ah", "list -ad0", "list -ad 0")

    def test_a_value_for_an_option_that_takes_none(self):
        self.assert_refused("list --all=yes", "list --all=", "run echo.cl --check=1", "list --help=x", "list -a1")

    def test_a_missing_value_which_is_never_the_next_long_option(self):
        self.assert_refused("run echo.cl --kernel", "run echo.cl --kernel --calls", naming="--kernel")
        self.assert_refused("run echo.cl -g", "run echo.cl -g --calls", naming="-g")
        self.assert_refused("run echo.cl --options", "run echo.cl --trace --calls", "run echo.cl --trace --nonsense")
        self.shell("run --trace -- echo.cl", code=2)
        self.assertEqual(list(self.folder.glob("--*")), [])

    def test_an_equals_sign_after_a_letter_belongs_to_the_value(self):
        self.finding(self.parsed("run echo.cl -s=k=5", code=2), "input")

    def test_an_option_of_another_command(self):
        self.assert_refused("list --global 4", "kernels --dump a=b", "doctor -s k=1")

    def test_a_missing_or_spare_operand(self):
        self.assert_refused("run", "sweep", "export -o out", "grade", "grade ids", "export echo.cl")
        self.assert_refused("run echo.cl spare", "list spare", "doctor spare", "kernels spare", "bench spare",
                            "sweep echo.cl spare", "export echo.cl spare -o out", naming="spare")
        self.assert_refused("run echo.cl k=5", "lsit")
        self.shell("run echo.cl -- --json", code=2)

    def test_a_number_outside_its_range(self):
        self.assert_refused(*(f"run echo.cl --repeat {text}" for text in ("0", "-1", "1.5", "1000001", "many", "''")),
                            "run echo.cl --repeat=", naming="--repeat")
        self.assert_refused(*(f"run echo.cl --timeout {text}" for text in ("0", "-1", "1000001", "nan", "5s")),
                            naming="--timeout")

    def test_a_value_of_the_wrong_form(self):
        self.assert_refused("run echo.cl -D 1x", "run echo.cl -I nowhere", "run echo.cl -s k", "run echo.cl --group x",
                            "run echo.cl --group 0 --check", "run echo.cl --group 0 -d all")
