"""What the first release kept for later opens whole: bench records, recent files and rescued edits."""

import json

from harness import DATA
from released import FORMATS, STATE, ContractCase

OF_SOURCE, OF_EXPERIMENT = sorted(path.name for path in (FORMATS / "unsaved").iterdir())


def fnv1a(text):
    value = 0xCBF29CE484222325
    for byte in text.encode():
        value = (value ^ byte) * 0x100000001B3 % 2**64
    return value


class BenchRecord(ContractCase):
    def setUp(self):
        """The record's name and its `device` come from the device, so they are filled in as the release did."""
        super().setUp()
        (device,) = self.parsed("list --all")["devices"]
        identity = "{name}, {CL_DEVICE_MAX_COMPUTE_UNITS} units, {platform}, driver {CL_DRIVER_VERSION}".format(
            **device, **device["properties"])
        text = (FORMATS / "bench-record.json").read_text().replace("@DEVICE@", identity)
        self.write(f"{STATE}/bench/{fnv1a(identity):016x}.json", text)
        self.record = json.loads(text)

    def test_a_run_is_shown_as_a_share_of_its_figures(self):
        self.write("wide.cl", "__kernel void count(__global double *out) { out[get_global_id(0)] = 1; }")
        for source, work, rate, limit in (("echo.cl", "bytes", "gbps", "memory_gbps"), ("echo.cl", "flops", "gflops", "fp32_gflops"),
                                          ("wide.cl", "flops", "gflops", "fp64_gflops")):
            (step,) = self.parsed(f"run {source} -s count.{work}=1000 --repeat 1")["steps"]
            self.assertEqual(step["roofline"]["limit"], limit)
            self.assertAlmostEqual(step[rate] / step["roofline"]["share"] / self.record[limit], 1, places=4)

    def test_all_its_figures_and_its_date_are_on_the_screen(self):
        self.start(size=(160, 50))
        self.see(r" 218 .* 106 .* 183 .* 33\.2 .* 11\.1 .* 13\.5 .* 34\.7 .*" + self.record["date"])


class Kept(ContractCase):
    def setUp(self):
        super().setUp()
        self.copy(DATA / "contract", "work")
        self.copy(FORMATS / "work", "work")

    def keep(self, file, name):
        return self.write(name, file.read_text().replace("@FOLDER@", str(self.folder)))

    def test_recent_files_are_listed_in_their_order_and_open(self):
        self.copy(FORMATS / "clexplore-lessons", ".home/clexplore-lessons")
        self.keep(FORMATS / "recent", f"{STATE}/recent")
        (self.folder / "echo.cl").unlink()
        self.start(size=(160, 70))
        self.press("2")
        self.see(r"echo\.cl .* saved\.ini .* scale\.ini .* pairs\.ini .* bounds\.ini .* ids\.ini")
        self.press("/")
        self.type("saved.ini")
        self.press("Enter", "Enter")
        self.see("406 203 201 9 4 5 30")

    def test_rescued_edits_of_an_experiment_come_back_and_are_saved_into_it(self):
        saved = self.folder / "work/saved.ini"
        text = saved.read_text()
        self.keep(FORMATS / "unsaved" / OF_EXPERIMENT, f"{STATE}/unsaved/{OF_EXPERIMENT}")
        self.start(size=(160, 50))
        self.see(r"work/saved\.ini")
        self.press("r")
        self.see("406 203 201 7002 4 5 30")
        self.press("s")
        self.wait(lambda: saved.read_text() == text.replace("k = 9", "k = 7002"), "the saved edit")

    def test_rescued_edits_of_a_bare_source_come_back(self):
        self.keep(FORMATS / "unsaved" / OF_SOURCE, f"{STATE}/unsaved/{OF_SOURCE}")
        self.start(size=(160, 50))
        self.see(r"work/echo\.cl")
        self.press("r")
        self.see("7001 7002 7003")
