import shutil

from harness import DATA, Case, cpu_drivers_only

WORDS = 23


class Groups(Case):
    def setUp(self):
        super().setUp()
        shutil.copy(DATA / "kernels/groups.cl", self.folder)

    def check_ids(self):
        for size, local, offset, group, cells in (("12", "4", "0", "2", range(8, 12)),
                                                  ("6x4", "3x2", "5,7", "1,1", [15, 16, 17, 21, 22, 23]),
                                                  ("4x2x4", "2x1x2", "0", "0,1,1", [20, 21, 28, 29])):
            with self.subTest(size):
                run = ["run", "groups.cl", "-g", size, "-l", local, "-s", f"out.count={WORDS * 32}", "-s", "out.fill=999",
                       "--print", "out", *(["--offset", offset] if offset != "0" else [])]
                whole = self.report(*run)["buffers"]["out"]["values"]
                alone = self.report(*run, "--group", group)
                self.assertEqual(alone["buffers"]["out"]["values"],
                                 [value if at // WORDS in cells else 999 for at, value in enumerate(whole)])
                written = [at for first, last in alone["group"]["written"]["out"] for at in range(first, last + 1)]
                self.assertEqual(written, [cell * WORDS + word for cell in cells for word in range(WORDS)])

    def test_a_group_alone_is_told_the_same_as_in_the_whole_range(self):
        self.check_ids()

    @cpu_drivers_only
    def test_so_it_is_on_rusticl(self):
        self.use_drivers("rusticl")
        self.check_ids()

    def test_a_write_of_the_value_that_was_there_counts(self):
        run = ["run", "groups.cl", "-k", "mirror", "-g", 12, "-l", 4, "-s", "out.fill=0", "--group", 0]
        report = self.report(*run)
        self.assertEqual(report["buffers"]["out"]["changed"], 0)
        self.assertEqual(report["group"], {"step": "mirror", "id": [0], "groups": [3], "written": {"out": [[8, 11]]}})
        self.assertRegex(self.clexplore(*run).stdout, r"wrote +out +8-11 \(4 elements\)")

    def test_earlier_steps_run_in_full_and_later_ones_and_expect_not_at_all(self):
        report = self.report("run", "stream", "-s", "n=8", "-l", 4, "--group", "mul=1", "--print", "b", "--print", "c")
        self.assertEqual([step["name"] for step in report["steps"]], ["copy", "mul"])
        self.assertEqual(report["buffers"]["c"]["values"], [1] * 8)
        self.assertEqual(report["buffers"]["b"]["values"], [2] * 4 + [3] * 4)
        self.assertEqual(report["group"]["written"], {"b": [[4, 7]], "c": []})

    def test_with_local_auto_it_says_what_a_group_is(self):
        report = self.report("run", "groups.cl", "-k", "count", "-g", 256, "-l", "auto", "-s", "total.fill=0", "--group", 3)
        self.assertEqual(report["buffers"]["total"]["max"], 64)
        self.assertTrue(any("uses work-groups of 64" in finding["message"] for finding in report["findings"]))

    def test_a_group_that_does_not_exist_is_bad_input(self):
        for group, words in (("3", "in groups of 4 makes 3"), ("0,1", "no such work-group"), ("-1", "such as 3"),
                             ("1,2,3,4", "such as 3"), ("", "such as 3"), ("1.5", "such as 3"), ("miror=1", "no step named")):
            report = self.report("run", "groups.cl", "-k", "mirror", "-g", 12, "-l", 4, f"--group={group}", code=2)
            self.assertIn(words, self.finding(report, "input")["message"], group)

    @cpu_drivers_only
    def test_only_the_group_that_strays_is_blamed(self):
        self.assertTrue(self.report("run", "bounds", "--group", 1)["ok"])
        self.assertEqual(self.finding(self.report("run", "bounds", "--group", 2, code=1), "out-of-bounds")["index"], 10)
