"""Experiments and data files of the first release, saved by it or typed as its manual says, open whole."""

from harness import DATA
from released import FORMATS, ContractCase

DUMPED = [11, 12, 13, 14, 15, 16]


class Experiments(ContractCase):
    def setUp(self):
        super().setUp()
        self.copy(DATA / "experiments", ".")
        self.copy(FORMATS / "work", ".")
        self.copy(FORMATS / "experiment-1.ini", "every.ini")

    def assert_values(self, name, **values):
        report = self.parsed(f"run {name} --repeat 1" + "".join(f" --print {buffer}" for buffer in values))
        self.assert_no_complaint(report)
        self.assertEqual({buffer: report["buffers"][buffer]["values"] for buffer in values}, values)
        return report

    def test_every_key(self):
        report = self.assert_values("every.ini", result=[11188, 11196, 11183, 11175], grid=[0.5, 1.5, 2.5, 3.5],
                                    list=[1, 2, 3, 4], word=list(b"A; \n"), spans=[0, 1, 1, 4, 2, 7, 3, 10], spare=[1, 2])
        first, widen = report["steps"]
        self.assert_shape(first, {"name": "first", "kernel": "gather", "global": [4], "local": [2], "offset": [8]})
        self.assert_shape(widen, {"name": "widen", "kernel": "widen", "global": [4], "local": None})
        self.assertAlmostEqual(first["gbps"] * first["time_ns"]["median"], 16, places=2)
        self.assertAlmostEqual(first["gflops"] * first["time_ns"]["median"], 12, places=2)
        self.assert_shape(report["buffers"], {"result": {"mismatches": 0}, "spans": {"mismatches": 0}, "scratch": {"count": 2},
                                              "grid": {"shape": [2, 2]}, "spare": {"type": "ushort2"}})

    def test_every_transfer_mode(self):
        calls = [f"{call['function']} {call['arguments']}" for call in self.parsed("run every.ini --calls")["calls"]]
        for pattern in ("CL_MEM_ALLOC_HOST_PTR", "clEnqueueMapBuffer .*result.*CL_MAP_WRITE", "CL_MEM_USE_HOST_PTR",
                        "CL_MEM_COPY_HOST_PTR", "clEnqueueWriteBuffer .*word, CL_FALSE", "clEnqueueWriteBuffer .*spans, CL_TRUE"):
            self.assertRegex("\n".join(calls), pattern)

    def test_the_tolerance_is_relative_and_takes_the_defaults_place(self):
        text = (self.folder / "every.ini").read_text()
        for error, code in ("0.005", 0), ("0.05", 1):  # 1e-6 of the values is 0.011, and the default would allow 0.11
            self.write("near.ini", text.replace("+ 11100", f"+ 11100 + {error}"))
            self.shell("run near.ini", code)

    def test_saving_changes_nothing_but_what_was_set(self):
        for name, setting, old, new in ("every.ini", "limits.high=7", "", ""), ("saved.ini", "k=8", "k = 9", "k = 8"):
            text = (self.folder / name).read_text()
            self.shell(f"run {name} -s {setting} --save {name}")
            self.assertEqual((self.folder / name).read_text(), text.replace(old, new))

    def test_the_description_the_view_and_the_feed_on_the_screen(self):
        self.write("feed.ini", "[experiment]\nsource = kinds.cl\n[buffer to]\nvalues = 7001\nfeed = to\n"
                               "[buffer from]\nvalues = 10000\n[step add]\nglobal = 1\n")
        self.start("every.ini", size=(160, 50))
        self.see("(?=.*▀▀▀▀)(?=.*11188 11196)(?=.*feed result)")
        self.press("2", "/")
        self.type("every.ini")
        self.see("Two steps; all keys")
        self.start("feed.ini")
        self.see("17001")
        self.press("Space")
        self.see(r"\b([2-9]|\d\d+)7001\b")

    def test_one_that_the_release_saved(self):
        self.assert_values("saved.ini", out=[406, 203, 201, 9, 4, 5, 30])

    def test_the_syntax_the_expressions_the_samplers_and_the_data_files(self):
        report = self.assert_values(
            "typed.ini", functions=[11, 19, 14, 3, 1.5, 8, 23, 52], places=[0, 1, 10, 11, 100, 101, 110, 111],
            escapes=list(b'\t\r\\"\x01\xff\\q'), lanes=[0, 0.5, 1, 1.5], seeded=[843, 482, 558], samples=[15, 10],
            npy=DUMPED, csv=DUMPED, raw=DUMPED, pgm=DUMPED, png=DUMPED,
            ppm=[part for grey in DUMPED for part in (grey, grey, grey, 255)])
        self.assert_shape(report["buffers"], dict.fromkeys(["npy", "csv", "pgm", "png", "ppm"], {"shape": [3, 2]}))

    def test_any_encoding_and_line_end_and_any_name_with_the_first_section(self):
        text = (self.folder / "saved.ini").read_text()
        for name, encoding, end in ("a.ini", "utf-16", "\r\n"), ("b.ini", "utf-8-sig", "\r"), ("c.txt", "cp1252", "\n"):
            self.write(name, f"{text}; déjà vu\n".replace(" = ", "\u00a0= ").replace("\n", end).encode(encoding))
            self.assert_values(name, out=[406, 203, 201, 9, 4, 5, 30])
