"""JPEG files and the members of .npz files, wherever a data file is accepted."""

import struct
import subprocess

from harness import Case

COPY = "__kernel void copy(__global const T *x, __global T *y) { y[get_global_id(0)] = x[get_global_id(0)]; }"
ARCHIVES = """
import numpy as np
arrays = dict(weights=np.arange(6, dtype="f4").reshape(2, 3), wide=np.array([2**60 + 1], "i8"), big=np.arange(400000, dtype="f4"))
np.savez("stored.npz", **arrays)
np.savez_compressed("packed.npz", **arrays)
np.savez("one.npz", np.array([4.0, 5.0]))
"""


def with_orientation(jpeg, orientation):
    exif = b"Exif\0\0II*\0" + struct.pack("<IHHHIII", 8, 1, 0x112, 3, 1, orientation, 0)
    return jpeg[:2] + b"\xff\xe1" + struct.pack(">H", len(exif) + 2) + exif + jpeg[2:]


class DataCase(Case):
    def copy(self, kind, *arguments, code=0):
        self.write("copy.cl", COPY)
        return self.report("run", "copy.cl", f"-DT={kind}", "--repeat", 1, *arguments, code=code)


class Photographs(DataCase):
    def setUp(self):
        """It is 32 wide and 16 high: red on the left, blue on the right."""
        super().setUp()
        self.write("flag.ppm", b"P6 32 16 255\n" + (b"\xff\0\0" * 16 + b"\0\0\xff" * 16) * 16)
        self.clexplore("run", "flag.ppm", "--repeat", 1, "--dump", "out=flag.jpg")
        self.jpeg = (self.folder / "flag.jpg").read_bytes()

    def test_a_photograph_opens_upright_and_unchanged(self):
        self.write("IMG 1.JPG", with_orientation(self.jpeg, 6))
        self.clexplore("run", "IMG 1.JPG", "-s", "out.reference=IMG 1.JPG", "--dump", "out=upright.ppm")
        written = (self.folder / "upright.ppm").read_bytes()
        self.assertEqual(written.split()[1:3], [b"16", b"32"])
        pixels = written[-16 * 32 * 3:]
        self.assertEqual([round(value / 255) for value in pixels[:3] + pixels[-3:]], [1, 0, 0, 0, 0, 1])

    def test_a_jpeg_is_a_reference_within_a_tolerance(self):
        settings = ("-s", "x.file=flag.ppm", "-s", "y.reference=flag.jpg")
        self.finding(self.copy("float4", *settings, code=1), "mismatch")
        self.copy("float4", *settings, "-s", "y.atol=0.4")

    def test_an_incomplete_jpeg_is_an_error_and_not_grey_pixels(self):
        self.write("cut.jpg", self.jpeg[:-12])
        error = self.finding(self.copy("uchar4", "-s", "x.file=cut.jpg", code=2), "input")
        self.assertEqual(error["id"], "input-data-truncated")

    def test_a_jpeg_with_another_suffix_is_read_with_a_note(self):
        self.write("web.png", self.jpeg)
        report = self.copy("uchar4", "-s", "x.file=web.png", "-s", "y.reference=flag.jpg")
        self.assertIn("input-data-format-guessed", [finding["id"] for finding in report["findings"]])


class Archives(DataCase):
    def setUp(self):
        super().setUp()
        subprocess.run(["/usr/bin/python3", "-c", ARCHIVES], cwd=self.folder, check=True)

    def test_stored_and_deflated_members_are_data_and_references(self):
        report = self.copy("float", "-s", "x.file=packed.npz:weights", "-s", "y.reference=stored.npz:weights", "--print", "y")
        self.assertEqual(report["buffers"]["y"]["values"], [0, 1, 2, 3, 4, 5])
        self.copy("float", "-s", "x.file=packed.npz:big", "-s", "y.expect=i")
        self.copy("float", "-s", "x.file=one.npz", "-s", "y.expect=4+i")

    def test_a_member_keeps_its_own_type_as_a_reference(self):
        self.copy("double", "-g", 1, "-s", "x.values=4", "-s", "y.reference=stored.npz:wide", code=1)
        self.copy("long", "-s", "x.file=stored.npz:wide", "-s", "r.file=packed.npz:wide", "-s", "y.expect=r[i]")

    def test_an_error_lists_the_members(self):
        for path in ("stored.npz", "stored.npz:weight"):
            error = self.finding(self.copy("float", "-s", f"x.file={path}", code=2), "input")
            self.assertIn("weights, wide, big", error["message"])
            self.assertIn("stored.npz:weights", error["fix"])

    def test_a_saved_experiment_finds_its_member_from_another_folder(self):
        (self.folder / "sub").mkdir()
        self.copy("float", "-s", "x.file=stored.npz:weights", "-s", "y.expect=i", "--save", "sub/a.ini")
        self.assertIn("file = ../stored.npz:weights", (self.folder / "sub/a.ini").read_text())
        self.clexplore("test", "sub")

    def test_no_output_replaces_the_archive(self):
        before = (self.folder / "stored.npz").read_bytes()
        for option in ("--trace=stored.npz", "--dump=y=stored.npz", "--dump=y=stored.npz:y"):
            self.copy("float", "-s", "x.file=stored.npz:weights", option, code=2)
        self.assertEqual((self.folder / "stored.npz").read_bytes(), before)
