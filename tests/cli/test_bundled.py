"""The experiments that come with the program."""

from harness import Case, cpu_drivers_only
from small import values

NAMES = ["grid-add", "hello", "stream", "string-copy", "vector-add"]


class Bundled(Case):
    def check_all_five(self, stream_type):
        vector = self.report("run", "vector-add", "--print", "output")
        self.assertEqual(values(vector, "output"), list(range(0, 20, 2)))
        self.assertIsNone(vector["steps"][0]["local"])

        grid = self.report("run", "grid-add", "--print", "result")
        self.assertEqual(values(grid, "result"), list(range(2, 4097, 2)))
        self.assertEqual(grid["steps"][0]["global"], [1024, 2])

        copy = self.report("run", "string-copy", "--print", "out")
        self.assertEqual(copy["buffers"]["out"]["text"], "Hello, World!")
        self.assertEqual((copy["steps"][0]["global"], copy["steps"][0]["local"]), ([13], [13]))

        hello = self.report("run", "hello", "--print", "out")
        self.assertEqual(hello["buffers"]["out"]["text"], "HelloWorld")
        for report in (vector, grid, copy, hello):
            self.assertEqual([f for f in report["findings"] if f["severity"] != "note"], [])

        stream = self.report("run", "stream", "--repeat", 2)
        self.assertEqual({name: (b["type"], b["count"], b["min"], b["max"]) for name, b in stream["buffers"].items()},
                         {name: (stream_type, 10**6, value, value) for name, value in dict(a=15, b=3, c=4).items()})
        self.assertEqual([step["kernel"] for step in stream["steps"] if step["gbps"] > 0],
                         ["copy", "mul", "add", "triad"])
        return " ".join(finding["message"] for finding in stream["findings"])

    def test_all_five_give_their_values_on_pocl(self):
        self.assertNotIn("float", self.check_all_five("double"))

    @cpu_drivers_only
    def test_all_five_give_their_values_on_rusticl_where_stream_says_that_it_uses_floats(self):
        self.use_drivers("rusticl")
        self.assertRegex(self.check_all_five("float"), "no doubles.*float")

    def test_the_text_report_shows_values_strings_and_rates(self):
        self.assertIn("0, 2, 4, 6, 8, 10, 12, 14, 16, 18", self.clexplore("run", "vector-add").stdout)
        self.assertIn('"HelloWorld"', self.clexplore("run", "hello").stdout)
        self.assertEqual(self.clexplore("run", "stream", "--repeat", 1).stdout.count("GB/s"), 4)

    def test_they_follow_a_changed_setting(self):
        self.assertEqual(values(self.report("run", "vector-add", "-s", "n=3", "-s", "a.fill=i*i", "--print", "output"),
                                "output"), [0, 2, 6])
        self.assertEqual(self.report("run", "hello", "-s", "in.text=HAL", "--print", "out")["buffers"]["out"]["text"],
                         "IBM")

    def test_kernels_lists_them_without_a_driver(self):
        self.use_drivers()
        listed = {entry["name"]: entry for entry in self.report("kernels")["kernels"]}
        text = self.clexplore("kernels").stdout
        for name in NAMES:
            self.assertIs(listed[name]["lesson"], False)
            self.assertRegex(text, f"(?m)^{name} +{listed[name]['title']}$")

    def test_no_two_share_a_name_and_no_name_is_taken_for_a_misspelt_command(self):
        self.use_drivers()
        names = [entry["name"] for entry in self.report("kernels")["kernels"]]
        self.assertEqual(len(set(names)), len(names))
        for name in names:
            self.assertNotIn("no command or file", self.clexplore(name, code=3).stderr)

    def test_a_folder_or_a_program_of_the_same_name_does_not_hide_one(self):
        self.write("hello", b"\x7fELF\0\0\0\0\1")
        self.write("vector-add/notes", "")
        self.assertIn("in", self.report("run", "hello")["buffers"])
        self.assertIn("output", self.report("run", "vector-add")["buffers"])
