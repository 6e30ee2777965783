"""No data is lost or changed unannounced: in what is loaded, what is written, and what is saved."""

import ast
import fcntl
import json
import os
import select
import shutil
import struct
import subprocess
import zlib

from harness import DATA, PATIENCE, PROGRAM, Case

EXPERIMENT = "[experiment]\nformat = 1\nsource = copy.cl\n[buffer x]\nvalues = 1 2\n"


def ids(report):
    return [finding["id"] for finding in report["findings"] if finding["kind"] == "input"]


def png(width, depth, colour, row):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return (b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", struct.pack(">IIBBBBB", width, 1, depth, colour, 0, 0, 0))
            + chunk(b"IDAT", zlib.compress(b"\0" + bytes(row))) + chunk(b"IEND", b""))


def npy(code, layout, *numbers):
    header = f"{{'descr': '<{code}', 'fortran_order': False, 'shape': ({len(numbers)},), }}\n".encode()
    return b"\x93NUMPY\1\0" + struct.pack("<H", len(header)) + header + struct.pack(f"<{len(numbers)}{layout}", *numbers)


class NothingLost(Case):
    def setUp(self):
        super().setUp()
        for name in ("copy.cl", "digits.bin", "gap.csv", "error-cell.csv", "dates.csv", "field-shape.cl", "sharp.cl"):
            shutil.copy(DATA / "faults" / name, self.folder)
        self.write("keep.cl", "kernel void keep(global void *x) {}")

    def copy(self, name, *options, code=0):
        return self.report("run", "copy.cl", "-s", f"x.file={name}", "--print", "x", *options, code=code)

    def load(self, name, type_name, code=0):
        return self.report("run", "keep.cl", "-s", f"x.type={type_name}", "-s", f"x.file={name}", "--print", "x", code=code)

    def test_raw_bytes_that_look_like_digits_stay_raw(self):
        report = self.copy("digits.bin")
        self.assertEqual((report["buffers"]["x"]["values"], ids(report)), ([825307441] * 2, ["input-data-read-as-raw"]))
        self.assertIn("input-dump-looks-like-other-format", ids(self.copy("digits.bin", "--dump", "y=digits.dat")))
        (self.folder / "digits.bin").rename(self.folder / "digits.csv")
        self.assertEqual(self.copy("digits.csv")["buffers"]["x"]["values"], [11111111])

    def test_a_damaged_row_is_an_error_with_its_line(self):
        for name in ("gap.csv", "error-cell.csv"):
            self.assertEqual(self.finding(self.copy(name, code=2), "input")["line"], 3)

    def test_dates_are_left_out_as_words_are(self):
        report = self.copy("dates.csv")
        self.assertEqual((report["buffers"]["x"]["values"], ids(report)), ([12, 7], ["input-data-column-left-out"] * 2))

    def test_a_narrowing_conversion_gets_a_note(self):
        for name, contents, narrow, wide in (("a.npy", npy("f8", "d", 0.1), "float", "double"),
                                             ("b.npy", npy("i8", "q", 7), "int", "long"),
                                             ("c.npy", npy("f4", "f", 7), "int", "double"),
                                             ("d.png", png(1, 16, 0, [0, 7]), "uchar", "ushort")):
            self.write(name, contents)
            self.assertEqual(ids(self.load(name, narrow)), ["input-data-narrowed"], name)
            self.assertEqual(ids(self.load(name, wide)), [], name)

    def test_a_field_may_be_called_shape(self):
        self.report("run", "field-shape.cl", "-g", 1, "-s", "o.values=5 2", "--dump", "o=o.npy")
        report = self.report("run", "field-shape.cl", "-s", "o.file=o.npy", "--print", "o")
        self.assertEqual(report["buffers"]["o"]["values"], [5, 4])

    def test_a_long_array_is_one_field_in_a_header_that_numpy_accepts(self):
        self.write("long.cl", "typedef struct { int id; float w[600]; } Row;\nkernel void k(global Row *o) { o->id = 1; }")
        self.report("run", "long.cl", "-g", 1, "--dump", "o=o.npy")
        array = (self.folder / "o.npy").read_bytes()
        header = ast.literal_eval(array[10:10 + struct.unpack("<H", array[8:10])[0]].decode())
        self.assertEqual(header["descr"], [("id", "<i4"), ("w", "<f4", (600,))])

    def test_a_picture_from_a_picture_is_clamped_and_keeps_its_alpha(self):
        self.write("edge.png", png(8, 8, 6, [50, 50, 50, 255] * 4 + [200, 200, 200, 255] * 4))
        report = self.report("run", "sharp.cl", "-s", "src.file=edge.png", "-s", "smp=linear,clamp-to-edge",
                             "-s", "amount=3", "--dump", "dst=out.png")
        self.assertIn("input-dump-converted", ids(report))
        samples = self.load("out.png", "uchar4")["buffers"]["x"]["values"]
        self.assertEqual((samples[0::4], samples[3::4]), ([50, 50, 50, 0, 255, 200, 200, 200], [255] * 8))

    def test_scaling_leaves_alpha_alone(self):
        self.report("run", "keep.cl", "-s", "x.type=float2", "-s", "x.values=4 1 1 0.2", "--dump", "x=out.png")
        self.assertEqual(self.load("out.png", "uchar2")["buffers"]["x"]["values"], [255, 255, 64, 51])

    def test_a_png_that_is_too_wide_is_refused_for_the_limit(self):
        self.write("wide.png", png(1000001, 8, 0, bytes(1000001)))
        self.assertEqual(ids(self.copy("wide.png", code=2)), ["input-data-too-large"])

    def test_no_output_overwrites_an_input_unasked(self):
        inputs = [self.write(name, "1\n2\n") for name in ("in.csv", "ref.csv")]
        (self.folder / "link.csv").symlink_to("in.csv")
        compared = ["-s", "ref.file=ref.csv", "-s", "y.expect=ref[i]"]
        for output in ("--trace=in.csv", "--trace=link.csv", "--trace=ref.csv", "--dump=y=ref.csv"):
            self.assertEqual(ids(self.copy("in.csv", *compared, output, code=2)), ["input-output-overwrites-input"])
        self.assertEqual(ids(self.copy("in.csv", "-s", "y.reference=ref.csv", "--dump=y=ref.csv", code=2)),
                         ["input-output-overwrites-input"])
        self.assertEqual([path.read_text() for path in inputs], ["1\n2\n"] * 2)
        self.assertEqual(ids(self.copy("in.csv", *compared, "--dump=y=ref.csv", "--overwrite")), [])

    def test_a_dump_over_its_own_data_keeps_a_backup(self):
        path = self.write("in.csv", "mine\n1\n2\n")
        self.assertEqual(ids(self.copy("in.csv", "--dump", "y=in.csv")), ["input-dump-replaces-input"])
        self.assertEqual((path.read_text(), (self.folder / "in.csv~").read_text()), ("1\n2\n", "mine\n1\n2\n"))
        self.assertEqual(ids(self.copy("in.csv", "--dump", "y=in.csv", "--overwrite")), [])
        self.assertEqual(len(list(self.folder.glob("in.csv*"))), 2)

    def test_two_outputs_may_not_share_a_file(self):
        for second in ("--dump=y=./a.ini", "--trace=a.ini", "--save=a.ini"):
            self.assertEqual(ids(self.copy("dates.csv", "--dump=x=a.ini", second, code=2)), ["input-outputs-collide"])
        self.assertFalse((self.folder / "a.ini").exists())
        self.copy("dates.csv", "--dump=x=/dev/null", "--trace=/dev/null")

    def test_a_save_keeps_what_another_program_saved_meanwhile(self):
        path = self.write("e.ini", EXPERIMENT)
        os.mkfifo(self.folder / "pipe")
        pipe = os.open(self.folder / "pipe", os.O_RDWR)
        self.addCleanup(os.close, pipe)
        size = 2 * fcntl.fcntl(pipe, fcntl.F_GETPIPE_SZ)  # so the dump waits for this test, and the save too
        with subprocess.Popen([PROGRAM, "run", "e.ini", "-s", f"y.count={size // 4}", "-g", "2", "--dump", "y=pipe",
                               "--save", "e.ini", "--json"], cwd=self.folder, env=self.environment,
                              stdout=subprocess.PIPE) as process:
            self.assertTrue(select.select([pipe], [], [], PATIENCE)[0])
            path.write_text(EXPERIMENT.replace("1 2", "3 4"))
            while size:
                size -= len(os.read(pipe, size))
            self.assertIn("input-save-conflict", ids(json.loads(process.communicate(timeout=PATIENCE)[0])))
        self.assertIn("3 4", (self.folder / "e.ini~").read_text())
        self.assertIn("count", path.read_text())

    def test_a_closed_stdout_is_an_error(self):
        done = subprocess.run(["sh", "-c", '"$0" list >&-', PROGRAM], env=self.environment, capture_output=True,
                              timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, 2, done.stderr)

    def test_the_doctor_gives_json_and_the_report_together(self):
        report = self.report("doctor", "--report")
        self.assertTrue(report["ok"])
        self.assertIn("## Devices", report["report"])
