"""The bundled lessons, a teacher's own, and `clexplore grade`."""

import re

from harness import DATA, OTHER_ICD, ROOT, Case, cpu_drivers_only

LESSONS = ROOT / "kernels" / "lessons"
NAMES = [path.stem.split("-", 1)[1] for path in sorted(LESSONS.glob("*.ini")) if path.with_suffix(".cl").exists()]
# These starters give the right values. Only a recording shows what they lack.
NEED_A_RECORDING = {"local", "dot", "divergence", "coalescing", "banks", "constant", "private", "tiling"}
BARRIER = r"barrier\(CLK_LOCAL_MEM_FENCE\);"


def starter(name):
    return next(LESSONS.glob(f"*-{name}.cl"))


def solution(name):
    return next(LESSONS.glob(f"*-{name}-solution.cl"))


def cases(result, verdict):
    return {case["name"]: case["findings"] for case in result["cases"] if case["verdict"] == verdict}


def kinds(result):
    return {finding["kind"] for findings in cases(result, "failed").values() for finding in findings}


class Grading(Case):
    def grade(self, name, *changes, code=1, options=()):
        """The results for copies of the solution, each with one (pattern, replacement[, which match])."""
        files = []
        for pattern, replacement, *which in changes:
            text = solution(name).read_text()
            found = list(re.finditer(pattern, text, re.DOTALL))[which[0] if which else 0]
            files.append(self.write(f"try{len(files)}.cl", text[:found.start()] + replacement + text[found.end():]))
        return self.report("grade", name, *files, "--no-sandbox", *options, code=code)["results"]

    def without_oclgrind(self):
        self.write("root/etc/os-release", "ID=debian\n")
        self.environment["CLEXPLORE_SYSROOT"] = str(self.folder / "root")


class Bundled(Grading):
    def check_starters_and_solutions(self, names):
        for name in names:
            with self.subTest(name):
                result, = self.report("grade", name, "--check-course", "--no-sandbox")["results"]
                begun, solved = result["starter"], result["solution"]
                self.assertIn("build", cases(begun, "passed"))
                self.assertFalse(kinds(begun) & {"crash", "timeout", "input", "launch"})
                if not OTHER_ICD:  # a GPU's machine need not have Oclgrind
                    # Oclgrind cannot follow unset values through an image.
                    self.assertIn("Oclgrind", cases(solved, "skipped" if name == "images" else "passed"))
                    self.assertEqual([case for case in solved["cases"] if case["findings"]], [])

    def test_in_the_first_half_each_starter_fails_and_each_solution_passes_and_is_clean_under_oclgrind(self):
        self.check_starters_and_solutions(NAMES[:len(NAMES) // 2])

    def test_in_the_second_half_each_starter_fails_and_each_solution_passes_and_is_clean_under_oclgrind(self):
        self.check_starters_and_solutions(NAMES[len(NAMES) // 2:])

    @cpu_drivers_only
    def test_on_rusticl_and_without_oclgrind_no_starter_passes_and_no_solution_fails(self):
        self.use_drivers("rusticl")
        self.without_oclgrind()
        for name in NAMES:
            is_right = name in NEED_A_RECORDING
            report = self.report("grade", name, starter(name), solution(name), "--no-sandbox", code=3 if is_right else 1)
            self.assertEqual([bool(cases(result, "failed")) for result in report["results"]], [not is_right, False], report)

    def test_each_opens_by_name_at_a_small_size_with_nothing_guessed(self):
        for name in NAMES:
            report = self.report("run", name, "-s", f"experiment.source={solution(name)}", "--repeat", 1)
            self.assertEqual([f for f in report["findings"] if f["severity"] != "note" or f["kind"] == "guess"], [])
            self.assertLessEqual(max(buffer["count"] for buffer in report["buffers"].values()), 2048, name)
        self.assertEqual(self.finding(self.report("run", "ids", code=1), "mismatch")["index"], 1)

    def test_kernels_lists_them_in_order_and_their_sources_fit_a_projector(self):
        self.use_drivers()
        report = self.report("kernels")
        self.assertEqual([entry["name"] for entry in report["kernels"] if entry["lesson"]],
                         [path.stem.split("-", 1)[1] for path in sorted(LESSONS.glob("*.ini"))])
        self.assertEqual(report["findings"], [])
        for path in LESSONS.glob("*.cl"):
            self.assertLessEqual(max(map(len, path.read_text().splitlines())), 72, path)
        for path in LESSONS.glob("*.md"):
            self.assertGreaterEqual(path.read_text().count("# Hint\n"), 2, path)
        installed = re.findall(r"%D%/lessons/(\S+)", (ROOT / "kernels/Makefile.inc").read_text())
        self.assertEqual(sorted(installed), sorted(path.name for path in LESSONS.iterdir()))

    def test_the_manual_lists_every_lesson_in_order_and_in_its_chapter(self):
        listed, chapter = [], None
        for heading, name in re.findall(r"(?m)^\|[ \d]*\|([^|]*)\| `(\S+)` \|", (ROOT / "docs/reference/course.md").read_text()):
            chapter = heading.strip() or chapter
            listed.append((chapter, name))
        self.assertEqual(listed, [(re.search(r"(?m)^chapter = (.*)", path.read_text())[1], path.stem.split("-", 1)[1])
                                  for path in sorted(LESSONS.glob("*.ini"))])
        for page in "README.md", "docs/tutorial.md", "docs/reference/course.md":
            self.assertEqual(set(re.findall(r"(\d+) lessons", (ROOT / page).read_text())), {str(len(listed))}, page)


class Guidance(Grading):
    def first_failure(self, name, change):
        return next(iter(cases(self.grade(name, change)[0], "failed").values()))[0]

    @cpu_drivers_only
    def test_the_cause_of_wrong_values_comes_first_with_its_line(self):
        for name, change, cause in [
                ("barriers", (BARRIER, "", 0), r"12:.* race on"), ("sum", (BARRIER, "", 1), r"15:.* race on"),
                ("scan", (BARRIER, "", 1), r"14:.* race on"), ("coalescing", (BARRIER, ""), r"12:.* race on")]:
            self.grade(name, change)
            self.assertRegex(self.clexplore("grade", name, "try0.cl", code=1).stdout,
                             r"\Atry0.cl: FAILED.*\n  cause +try0.cl:" + cause)

    @cpu_drivers_only
    def test_a_race_between_rounds_is_told_from_one_within_a_round(self):
        within, between = (cases(result, "failed")["Oclgrind"][0]["fix"]
                           for result in self.grade("tiling", (BARRIER, "", 0), (BARRIER, "", 1)))
        self.assertIn("between line", within)
        self.assertIn("next round overwrites", between)

    @cpu_drivers_only
    def test_a_fix_speaks_of_the_lessons_own_kernel(self):
        for name, change, words in [
                ("ids", ("get_global_id", "get_local_id"), "starts again at 0"),
                ("bounds", ("i < n", "i <= n"), "must touch no buffer"),
                ("rows", ("- 1 - x", "- x"), "columns go from 0"),
                ("groups", (r"in\[get.*?;", "in[i + 1];"), "the lesson sets the sizes"),
                ("atomics", ("&", ""), "put `&` before"),
                ("coalescing", (r"tile\[x\]\[y\]", "tile[y][x]"), "`tile[x][y]` to `out`")]:
            self.assertIn(words, self.first_failure(name, change)["fix"], name)
        result, = self.grade("local", (r"tile\[me\]", "tile[i]"))
        self.assertIn("local id", cases(result, "failed")["Oclgrind"][0]["fix"])

    @cpu_drivers_only
    def test_a_plain_run_suggests_no_guard_with_names_that_the_kernel_lacks(self):
        self.write("mine.cl", solution("rows").read_text().replace("- 1 - x", "- x"))
        report = self.report("run", "rows", "-s", f"experiment.source={self.folder / 'mine.cl'}", code=1)
        self.assertRegex(self.finding(report, "out-of-bounds")["fix"], r"in\[23\].*guard with an `if`$")

    @cpu_drivers_only
    def test_no_fix_asks_for_another_launch_or_more_time(self):
        required = ("__kernel", "__kernel __attribute__((reqd_work_group_size(3, 1, 1)))")
        self.assertIn("remove reqd_work_group_size", self.first_failure("atomics", required)["fix"])
        self.write("hang.cl", solution("atomics").read_text().replace("if (i < n)", "while (i < n)"))
        text = self.clexplore("grade", "atomics", "hang.cl", "--timeout", "2", code=1).stdout
        self.assertIn("a loop that never ends", text)
        self.assertNotIn("--timeout", text)

    def test_a_size_that_cannot_be_computed_is_a_wrong_answer_and_is_explained(self):
        self.write("zero.cl", solution("sizes").read_text().replace("GROUP_X 32", "GROUP_X 0"))
        self.assertRegex(self.clexplore("grade", "sizes", "zero.cl", code=1).stdout,
                         r"division by zero\s+fix: .*`GROUP_X`.*1 or more")

    def test_too_many_transfers_are_counted_and_named(self):
        self.assertRegex(self.first_failure("transfers", ("const float", "float"))["message"],
                         "4 transfers.*write sound, write gain, read sound, read gain")


class WrongAnswers(Grading):
    def test_the_values_seen_on_the_screen_do_not_pass_nor_does_a_constant_or_a_wrong_index(self):
        seen = self.report("run", "ids", "--print", "in", code=1)["buffers"]["in"]["values"]
        table = f"const int seen[] = {{{', '.join(map(str, seen))}}}; out[i] = 2 * seen[i % {len(seen)}];"
        for result in self.grade("ids", (r"out\[i\] = .*?;", table), (r"2 \* in\[i\]", "2"),
                                 (r"in\[i\]", "in[i / 2]")):
            self.assertEqual(kinds(result), {"mismatch"})

    def test_a_guard_that_is_off_by_one_or_knows_only_one_size_fails(self):
        loose, fixed = self.grade("bounds", ("i < n", "i <= n"), ("i < n", "i < 10"))
        self.assertEqual(kinds(loose), {"out-of-bounds"})
        self.assertEqual(kinds(fixed), {"mismatch"})

    def test_a_kernel_that_adds_to_its_result_cannot_count_on_zeros(self):
        for name in "ids bounds rows broadcast vectors debugging barriers convolution rounding scan".split():
            with self.subTest(name):
                store = re.search(r"\bout\[[^=;]*\] ", solution(name).read_text())[0]
                result, = self.grade(name, (re.escape(store + "="), store + "+="))
                self.assertIn("mismatch", kinds(result))

    @cpu_drivers_only
    def test_a_return_before_a_barrier_is_the_cause_whatever_the_device_then_does(self):
        early = self.write("early.cl", re.sub(r"tile\[me\] = i < n.*", "if (i >= n) return;\ntile[me] = a[i] * b[i];",
                                              solution("dot").read_text()))
        self.clexplore("grade", "dot", early, "--no-sandbox", "--feedback", "told", code=1)
        told, = (self.folder / "told").iterdir()
        self.assertRegex(told.read_text(), "cause .*not all work-items of a group reach the barrier")
        self.assertNotIn("only if `i < n`", told.read_text())

    @cpu_drivers_only
    def test_a_race_on_a_buffer_gets_the_lessons_advice(self):
        for name, change, words in [("total", (r"if \(get_num_groups\(0\) == 1\)", ""), "Several work-groups write"),
                                    ("dot", (r"atomic_add\(.*?;", "result[0] += tile[0];"), "Several work-groups add")]:
            result, = self.grade(name, change)
            self.assertIn(words, cases(result, "failed")["Oclgrind"][0]["fix"])

    def test_height_in_place_of_width_fails(self):
        self.assertIn("mismatch", kinds(self.grade("rows", (r"in\[y \* width", "in[y * height"))[0]))

    @cpu_drivers_only
    def test_each_missing_barrier_is_a_race_whatever_the_device_makes_of_it(self):
        for name, barriers in dict(barriers=(0, 1, 2), scan=(1, 2), tiling=(1,)).items():
            for result in self.grade(name, *[(BARRIER, "", which) for which in barriers]):
                self.assertEqual(cases(result, "failed")["Oclgrind"][0]["kind"], "race", name)

    def test_a_changed_signature_cannot_dodge_the_checks(self):
        results = self.grade(
            "ids", (r",\s+__global int \*out\).*", ") {}\n__kernel void other(__global int *out) {}"),
            ("const int", "const char"), ("twice", "double_it"), (r"\*out\)", "*out, int count)"),
            (r"2 \*", "TODO *"), (r".+", f'#include "{solution("ids")}"'), (";", ""))
        for result, words in zip(results, ["no argument 'out'", "'in' is char * here", "no kernel named 'twice'",
                                           "argument named 'count'", "TODO is defined nowhere", "solution", "';'"]):
            self.assertIn(words, cases(result, "failed")["build"][0]["message"])
            self.assertEqual(cases(result, "passed"), {})

    def test_a_size_may_not_become_a_float(self):
        result, = self.grade("bounds", (r"int n\)", "float n)"))
        self.assertIn("'n' is float here", cases(result, "failed")["build"][0]["message"])

    def test_a_macro_cannot_change_the_lessons_data(self):
        result, = self.grade("ids", (r"out\[i\] = .*?;", "\n#define limit 1\nout[i] = 2;"))
        self.assertEqual(kinds(result), {"mismatch"})

    @cpu_drivers_only
    def test_after_a_hang_the_other_sizes_are_skipped_and_the_next_file_is_graded(self):
        self.without_oclgrind()
        hung, fine = self.grade("bounds", (r"if \(i < n\)", "while (*(volatile __global const int *)a) {} if (i < n)"),
                                ("There", "there"), options=("--timeout", 3))
        self.assertEqual([case["verdict"] for case in hung["cases"]], ["passed", "failed"] + 5 * ["skipped"])
        self.assertEqual(kinds(hung), {"timeout"})
        self.assertEqual(cases(fine, "failed"), {})

    def test_without_oclgrind_nobody_passes_and_it_says_what_was_not_checked(self):
        self.without_oclgrind()
        result, = self.report("grade", "local", solution("local"), code=3)["results"]
        self.assertEqual((result["ok"], result["checked"]), (False, "none"))
        skipped = cases(result, "skipped")
        self.assertEqual(list(skipped), ["Oclgrind", "few global reads", "shared work"])
        self.assertIn("install oclgrind", skipped["Oclgrind"][0]["fix"])
        self.assertRegex(self.clexplore("grade", "local", solution("local"), code=3).stdout,
                         "(?s)NOT FULLY CHECKED.*races were not looked for")

    @cpu_drivers_only
    def test_a_kernel_that_stops_one_of_oclgrinds_searches_does_not_pass(self):
        result, = self.grade("bounds", (r"if \(i < n\)", "float whole; fract(1.5f, &whole); if (i < n)"), code=3)
        self.assertEqual((result["ok"], result["checked"], cases(result, "failed")), (False, "part", {}))

    @cpu_drivers_only
    def test_the_cause_is_named_whichever_check_shows_it(self):
        for name, file, expected, line, words in [
                ("sum", "sum-unrolled-race.cl", "race-missing-barrier", 13, "barrier"),
                ("barriers", "barriers-globalfence.cl", "race-wrong-fence", 13, "line 14 has the wrong fence flag"),
                ("barriers", "barriers-divergent.cl", "divergence-barrier", 14, "out of the condition"),
                ("atomics", "atomics-assign.cl", "race-store-beside-atomic", 7, "remove the assignment")]:
            with self.subTest(file):
                result, = self.report("grade", name, DATA / "faults" / file, "--timeout", 5, "--no-sandbox", code=1)["results"]
                finding = cases(result, "failed")["Oclgrind"][0]
                self.assertEqual((finding["id"], finding["line"]), (expected, line))
                self.assertIn(words, finding["fix"])


class Teacher(Grading):
    """Starts from the example in the manual."""

    def setUp(self):
        super().setUp()
        blocks = dict(re.findall(r"```(ini|c|markdown)\n(.*?)```", (ROOT / "docs/how-to/write-a-lesson.md").read_text(), re.DOTALL))
        self.ini = blocks["ini"]
        self.write("week1/1-scale.ini", self.ini)
        self.write("week1/scale.cl", blocks["c"])
        self.write("week1/scale.md", blocks["markdown"])
        self.right = self.write("week1/scale-solution.cl", blocks["c"].replace("// TODO", "x[get_global_id(0)] *= 3;"))

    @cpu_drivers_only
    def test_several_files_are_graded_by_name_or_path_with_the_worst_exit_code(self):
        report = self.report("grade", "scale", self.right, "week1/scale.cl", "--lessons", "week1", code=1)
        self.assertEqual((report["ok"], report["lesson"]), (False, "scale"))
        self.assertEqual([(result["file"], result["ok"]) for result in report["results"]],
                         [(str(self.right), True), ("week1/scale.cl", False)])
        self.assertEqual(list(cases(report["results"][0], "passed")),
                         ["build", "n=37 limit=1000", "n=1000 limit=50000", "Oclgrind", "one element each"])
        self.assertIs(self.report("grade", "week1/1-scale.ini", self.right)["ok"], True)
        text = self.clexplore("grade", "week1/1-scale.ini", "absent.cl", self.right, code=2).stdout
        self.assertRegex(text, r"(?s)absent.cl: FAILED.*cannot read.*solution.cl: passed.*1 of 2 passed")
        self.assertEqual(list((self.folder / ".home").rglob("*clexplore*")), [])

    def test_an_empty_hand_in_is_a_failed_submission(self):
        files = [self.write("empty.cl", ""), self.write("words.cl", "// no time\n"), self.right]
        results = self.report("grade", "week1/1-scale.ini", *files, code=1)["results"]
        self.assertEqual([list(cases(result, "failed")) for result in results], [["build"], ["build"], []])

    def test_an_experiment_beside_the_submission_changes_nothing(self):
        self.write("mine/scale.ini", self.ini.replace("3 * x[i]", "x[i]"))
        mine = self.write("mine/scale.cl", (self.folder / "week1/scale.cl").read_text())
        self.clexplore("run", "mine/scale.ini")
        self.clexplore("grade", "scale", mine, "--lessons", "week1", code=1)

    def test_each_bad_lesson_is_named_with_its_line_and_hides_no_other(self):
        mistakes = {"a": ("n=37", "m=37", "'m' is not a parameter"),
                    "b": ("limit=1000 | n", "limit=1000, n", "one value"),
                    "c": ("text = scale.md", "text = scael.md", "cannot read"),
                    "d": ("solution = ", "soluton = ", "no key"),
                    "e": ("= global_writes", "= global_write", "no measure"),
                    "f": ("source = scale.cl", "source = none.cl", "cannot read"),
                    "g": ("solution = scale-", "solution = no-", "cannot read")}
        for name, (old, new, _) in mistakes.items():
            self.write(f"week1/{name}.ini", self.ini.replace(old, new))
        self.write("week1/10-last.ini", self.ini)
        self.write("week1/2-second.ini", self.ini)
        self.write("week1/3-scale.ini", self.ini)
        self.write("week1/vain.ini", self.ini.replace("expect", "; expect"))
        report = self.report("kernels", "--lessons", "week1", code=2)
        self.assertEqual([entry["name"] for entry in report["kernels"] if entry["lesson"]], ["scale", "second", "last"])
        found = {finding["file"]: finding for finding in report["findings"]}
        for name, (old, _, words) in mistakes.items():
            self.assertIn(words, found[f"week1/{name}.ini"]["message"])
            self.assertEqual(found[f"week1/{name}.ini"]["line"], self.ini[:self.ini.index(old)].count("\n") + 1)
        self.assertIn("already the lesson 'scale'", found["week1/3-scale.ini"]["message"])
        self.assertIn("any kernel would pass", found["week1/vain.ini"]["message"])
        self.clexplore("grade", "scale", self.right, "--lessons", "week1")

    def test_a_bad_expression_is_the_lessons_fault_and_not_the_learners(self):
        for old, new in [("3 * x[i]", "3 * y[i]"), ("at_most = 3", "at_most = 8 * m")]:
            self.write("week1/1-scale.ini", self.ini.replace(old, new))
            report = self.report("grade", "week1/1-scale.ini", self.right, self.right, code=2)
            self.assertEqual(report["results"], [])
            finding = self.finding(report, "input")
            self.assertIn("the lesson is bad", finding["message"])
            self.assertEqual((finding["file"], finding["line"]),
                             ("week1/1-scale.ini", self.ini[:self.ini.index(old)].count("\n") + 1))

    def test_a_lesson_saved_elsewhere_is_still_that_lesson(self):
        self.write("week2/notes", "")
        self.clexplore("run", "week1/1-scale.ini", "--save", "week2/again.ini", code=1)
        self.assertEqual(self.report("grade", "again", self.right, "--lessons", "week2")["lesson"], "again")

    def test_bad_usage_says_what_to_do(self):
        self.write("plain.ini", "[experiment]\nsource = week1/scale.cl\n")
        self.write("empty/notes", "")
        for arguments, words in [((), "needs a lesson"), (("bounds",), "needs a lesson"),
                                 (("bonds", self.right), "did you mean 'bounds'"),
                                 ((self.right, self.right), "name the lesson first"),
                                 (("bounds", "empty"), "no submission in empty"),
                                 (("plain.ini", self.right), "not a lesson"),
                                 (("scale", self.right, "--lessons", "week"), "cannot read the lessons"),
                                 (("scale", self.right, "--lessons", "empty"), "no lesson in empty"),
                                 (("bounds", self.right, "-d", "all"), "one device")]:
            self.assertIn(words, self.clexplore("grade", *arguments, code=2).stderr)
            self.assertEqual(self.report("grade", *arguments, code=2)["results"], [])
        self.use_drivers()
        self.without_oclgrind()
        self.assertIs(self.report("grade", "bounds", self.right, code=3)["ok"], False)
