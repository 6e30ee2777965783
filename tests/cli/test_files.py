"""Sources, experiments and data files as people save them, and what they may hold."""

import ast
import re
import struct
import zlib

from small import SmallCase, values

SAVERS = {
    "bom and crlf": lambda text: b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode(),
    "cr without a last one": lambda text: text.rstrip().replace("\n", "\r").encode(),
    "utf-16": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-be"),
    "latin-1 with no-break spaces": lambda text: text.replace(" ", "\xa0").encode("latin-1"),
}
FILES = {
    "k.cl": '// café\n#include "k.h"\n__kernel void k(__global float *a)\n{\n    a[get_global_id(0)] *= GAIN;\n}\n',
    "k.h": "#pragma once\n#define GAIN \\\n    4\n",
    "k.csv": "Mesures d'été\n\nvaleur;\n1,5;\n2,25;\n",
    "k.ini": f"; {'é' * 500}\n[EXPERIMENT]\n  Source = k.cl # here\n\t[Buffer a]\n  FILE = k.csv\n  Transfer = MAP\n",
}
CONTROLS = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202e]")
COMMANDS = "\x1b[2J\x1b]0;x\x07\x7f\u009b1m\u202e"


def png(width, rows, colour, *chunks):
    def chunk(kind, data):
        return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))
    return b"".join([b"\x89PNG\r\n\x1a\n", chunk(b"IHDR", struct.pack(">IIBBBBB", width, len(rows), 8, colour, 0, 0, 0)),
                     *(chunk(*extra) for extra in chunks),
                     chunk(b"IDAT", zlib.compress(b"".join(b"\0" + bytes(row) for row in rows))), chunk(b"IEND", b"")])


class Files(SmallCase):
    def load(self, name, type_name, *options):
        report = self.kernel("keep", f"data.type={type_name}", f"data.file={name}", options=["--print", "data", *options])
        return report["buffers"]["data"]["shape"], values(report, "data")

    def dump(self, name, type_name, shape, fill):
        report = self.kernel("keep", f"data.type={type_name}", f"data.shape={shape}", f"data.fill={fill}",
                             options=["--print", "data", "--dump", f"data={name}"])
        return report, (self.folder / name).read_bytes()

    def test_every_way_of_saving_gives_the_same_result(self):
        for way, save in SAVERS.items():
            with self.subTest(way):
                for name, text in FILES.items():
                    self.write(f"à {way}/{name}", save(text))
                report = self.report("run", f"à {way}/k.ini", "--print", "a")
                self.assertEqual((values(report, "a"), report["findings"]), ([6, 9], []))

    def test_a_dump_loads_again_in_every_format(self):
        for name, type_name, fill in (("a b.npy", "float3", "i / 7.0 - lane"), ("é.CSV", "double", "1e-3 / (i - 1)"),
                                      ("a.tsv", "long", "(1 << 62) + i"), ("a.txt", "half", "i / 3.0"),
                                      ("a.png", "uchar4", "40 * i + lane"), ("a.pgm", "ushort", "9999 * i"),
                                      ("a.ppm", "uchar3", "i + lane"), ("a.bin", "int3", "lane - i")):
            with self.subTest(name):
                written = values(self.dump(name, type_name, "3,2", fill)[0], "data")
                self.assertEqual(self.load(name, type_name), ([6] if name == "a.bin" else [3, 2], written))

    def test_dumps_have_the_bytes_that_other_programs_expect(self):
        numbers = struct.pack("=6h", -2, -1, 0, 1, 2, 3)
        self.assertEqual(self.dump("a.raw", "short", "3,2", "i - 2")[1], numbers)
        self.assertEqual(self.dump("a.csv", "short", "3,2", "i - 2")[1], b"-2,-1,0\n1,2,3\n")
        self.assertEqual(self.dump("a.pgm", "float", "3,1", "i / 2.0")[1], b"P5\n3 1\n255\n\x00\x80\xff")
        array = self.dump("a.npy", "short", "3,2", "i - 2")[1]
        header = ast.literal_eval(array[10:-len(numbers)].decode())
        self.assertEqual((array[:8], array[-len(numbers):], (len(array) - len(numbers)) % 64),
                         (b"\x93NUMPY\1\0", numbers, 0))
        self.assertEqual((header["descr"][1:], header["fortran_order"], header["shape"]), ("i2", False, (2, 3)))

    def test_a_picture_that_had_to_be_scaled_says_so(self):
        report, picture = self.dump("a.pgm", "int", "3,1", "500 * i")
        self.assertEqual(picture[-3:], b"\x00\x80\xff")
        self.assertIn("white is 1000", self.finding(report, "input", "note")["message"])

    def test_a_png_gives_its_own_samples_whatever_its_gamma_or_palette(self):
        self.write("grey.png", png(2, [[51, 255]], 0, (b"gAMA", struct.pack(">I", 100000))))
        self.write("palette.png", png(2, [[1, 0]], 3, (b"PLTE", bytes([1, 2, 3, 4, 5, 6]))))
        self.assertEqual(self.load("grey.png", "float"), ([2, 1], [0.2, 1]))
        self.assertEqual(self.load("palette.png", "uchar4")[1], [4, 5, 6, 255, 1, 2, 3, 255])

    def test_structs_go_through_csv_and_npy_by_field(self):
        self.write("all.csv", "age,tag,place.x,place.y\n30,65,0.5,1.5\n40,66,2.5,3.5\n")
        for age, (source, target) in enumerate((("all.csv", "1.npy"), ("1.npy", "2.csv"), ("2.csv", "3.bin")), 31):
            report = self.kernel("older", f"all.file={source}", options=["--print", "all", "--dump", f"all={target}"])
            self.assertEqual(values(report, "all"), [65, 0.5, 1.5, age, 66, 2.5, 3.5, age + 10])
        self.assertEqual(len((self.folder / "3.bin").read_bytes()), 2 * 24)

    def test_a_file_is_never_taken_for_raw_bytes_when_it_is_something_else(self):
        self.write("numbers.dat", "xy\n1\n2\n3\n44\n")
        self.assertEqual(self.load("numbers.dat", "int")[1], [1, 2, 3, 44])
        self.write("array.bin", self.dump("a.npy", "int", "2", "i + 5")[1])
        self.assertEqual(self.load("array.bin", "int")[1], [5, 6])
        self.write("photo.gif", b"GIF89a")
        for option in ("-sx.file=photo.gif", "--dump=y=photo.gif"):
            self.assertMentions(self.refusal("run", "small.cl", option), "photo.gif", "not supported", ".png")

    def test_data_with_other_rows_than_the_shape_gets_a_warning(self):
        self.write("tall.csv", "1;2\n3;4\n5;6\n")
        report = self.kernel("add", "to.file=tall.csv", "to.shape=3,2")
        self.assertMentions(self.finding(report, "input", "warning")["message"], "2×3", "3×2")

    def test_a_bad_data_file_is_named_with_its_line(self):
        self.write("gap.csv", "x\n1\nn/a\n")
        self.write("odd.bin", b"\0" * 7)
        self.write("cut.png", png(2, [[1, 2]] * 9, 0)[:-20])
        for name, *parts in (("gap.csv", "gap.csv:3:", "'n/a'"), ("odd.bin", "7 bytes", "float takes 4"),
                             ("cut.png", "cut.png", "incomplete"), ("gpa.csv", "did you mean 'gap.csv'")):
            self.assertMentions(self.refusal("run", "small.cl", "-s", f"x.file={name}"), *parts)

    def assert_harmless(self, *arguments, code):
        for style in ([], ["--json"]):
            done = self.clexplore(*arguments, *style, code=code)
            self.assertIsNone(CONTROLS.search(done.stdout + done.stderr))
            self.assertIn("[2J", done.stdout + done.stderr)

    def test_control_characters_from_printf_and_buffers_are_shown_and_not_obeyed(self):
        words = ["run", "small.cl", "-k", "say", "-g", 1, "-s", f"text.text={COMMANDS}\b", "-s", "length=sizeof(text)",
                 "-s", "times=1", "--print", "text"]
        self.assert_harmless(*words, code=0)
        self.assertEqual(self.report(*words)["output"], f"{COMMANDS}\b")

    def test_control_characters_from_logs_file_names_and_drivers_are_shown_and_not_obeyed(self):
        self.write(f"{COMMANDS}.cl", f'#error "{COMMANDS}"\n')
        self.assert_harmless("run", f"{COMMANDS}.cl", code=1)
        self.assert_harmless("run", f"no{COMMANDS}\udcff.ini", code=2)
        self.assert_harmless("run", "hello", f"--{COMMANDS}", code=2)
        self.write(f".vendors/{COMMANDS}.icd", f"lib{COMMANDS}.so\n")
        self.assert_harmless("list", code=0)

    def test_output_past_the_limit_is_cut_with_a_line_that_says_so(self):
        # In few calls, since PoCL 7 drops those that no longer fit its buffer.
        self.write("loud.cl", f'__kernel void loud() {{ for (int n = 0; n < 12000; n++) printf("{"0123456789" * 10}"); }}')
        output = self.report("run", "loud.cl", "-g", 1)["output"]
        self.assertTrue(output.startswith("0123456789" * 100000))
        self.assertEqual(output[1 << 20:], "\n[the output is cut after 1 MiB]\n")
