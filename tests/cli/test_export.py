"""An exported program compiles without a warning, and does what the run did."""

import json
import os
import re
import shlex
import shutil
import struct
import subprocess
from collections import Counter

from harness import BUILD, DATA, PATIENCE, PROGRAM, Case, cpu_drivers_only
from machine import oclgrind_library

STRICT = ["-std=c11", "-Wall", "-Wextra", "-Wpedantic", "-Wshadow", "-Werror"]
TRANSFERS = ("write", "write-async", "map", "use-host-ptr", "copy-host-ptr")
ARGUMENTS = DATA / "kernels/arguments.cl"
IMAGES = DATA / "kernels/images.cl"
COPIES = DATA / "export/copies.cl"
EVERY_KEY = DATA / "experiments/every-key.ini"


class ExportCase(Case):
    exports = 0

    def command(self, *words, code=0, **more):
        done = subprocess.run(words, cwd=self.out, env={**self.environment, "MAKEFLAGS": "", **more}, check=False,
                              stdin=subprocess.DEVNULL, capture_output=True, encoding="utf-8", errors="replace",
                              timeout=PATIENCE)
        if code is not None:
            self.assertEqual(done.returncode, code, f"{words}\n{done.stdout[-3000:]}\n{done.stderr[-3000:]}")
        return done

    def export(self, what, options=""):
        """Exports into a new folder, self.out, and compiles there."""
        self.exports += 1
        self.out = self.folder / f"out{self.exports}"
        report = self.report("export", what, *shlex.split(options), "-o", self.out)
        self.assertIs(report["ok"], True)
        self.assertEqual(report["files"], sorted(str(path) for path in self.out.rglob("*") if path.is_file()))
        self.code = (self.out / "host.c").read_text()
        self.command("make", f"CFLAGS=-O1 {' '.join(STRICT)}")
        self.command("clang", *STRICT, "-fsyntax-only", "host.c", "support.c")
        return report

    def same(self, what, options="", files=None, code=0):
        """Compares the bytes of every result with those of `run --dump`, and returns what the program printed.
        `files` gives the buffers whose files have other names."""
        self.export(what, options)
        printed = self.command("./host", "--save").stdout
        renamed = {stem: name for name, stem in (files or {}).items()}
        saved = {renamed.get(path.stem, path.stem): path for path in self.out.glob("*.out")}
        self.assertTrue(saved)
        dumps = [f"--dump={name}={path}.run" for name, path in saved.items()]
        run = self.report("run", what, *shlex.split(options), "--repeat", 1, "--no-guard", *dumps, code=code)
        self.assertLessEqual({name for name, buffer in run["buffers"].items() if buffer.get("changed")}, set(saved))
        for name, path in saved.items():
            self.assertTrue(path.read_bytes() == path.with_suffix(".out.run").read_bytes(), f"{name} differs")
        return printed

    def edit(self, name, old, new):
        text = (self.out / name).read_text()
        self.assertIn(old, text)
        (self.out / name).write_text(text.replace(old, new))


class ExportOfBundled(ExportCase):
    def check(self, half):
        names = [entry["name"] for entry in self.report("kernels")["kernels"] if not entry["lesson"]]
        self.assertGreaterEqual(len(names), 5)
        for name in names[half::2]:
            with self.subTest(name):
                self.same(name)

    def test_one_half_of_the_experiments_gives_the_same_buffers(self):
        self.check(0)

    def test_the_other_half_gives_the_same_buffers(self):
        self.check(1)

    def test_the_first_lessons_that_run_give_the_same_buffers(self):
        lessons = [entry["name"] for entry in self.report("kernels")["kernels"] if entry["lesson"]]
        self.out = self.folder
        compared = 0
        for name in lessons:
            run = self.command(PROGRAM, "run", name, "--repeat", "1", "--json", code=None)
            errors = {f["kind"] for f in json.loads(run.stdout)["findings"] if f["severity"] == "error"}
            if errors <= {"mismatch"}:
                self.same(name, code=run.returncode)
                compared += 1
            if compared == 2:
                break
        self.assertEqual(compared, 2)

    def test_the_program_prints_its_results_and_follows_an_edited_parameter(self):
        self.assertIn('out: "HelloWorld"\n', self.same("hello"))
        self.assertIn("output: 0 2 4 6 8 10 12 14 16 18\n", self.same("vector-add"))
        self.edit("host.c", "#define PARAM_N 10\n", "#define PARAM_N 17\n")
        self.assertIn(" 26 28 30 ...\n", self.command("make", "run").stdout)
        self.command("./host", "--save")
        self.assertEqual((self.out / "output.out").read_bytes(), struct.pack("17i", *range(0, 34, 2)))
        self.assertIn("Usage", self.command("./host", "--help", code=1).stderr)


class ExportOfArguments(ExportCase):
    def test_an_experiment_with_every_key_gives_the_same_buffers(self):
        self.assertIn("spans: (0, 1) (1, 4) (2, 7) (3, 10)\n", self.same(EVERY_KEY))
        for text in ('#define BUILD_OPTIONS "-cl-mad-enable"', "(PARAM_N + 1)", "offset[1] = {8}", "{.low = 0, .high = 7}"):
            self.assertIn(text, self.code)

    def test_scalars_keep_their_extreme_values(self):
        printed = self.same(ARGUMENTS, "-k scalars -s a=-128 -s b=255 -s c=-32768 -s d=65535 -s e=-2147483648 "
                            "-s f=4294967295 -s g=-9223372036854775807-1 -s h=18446744073709551615 -s x=2.25")
        self.assertIn(f"out: -128 255 -32768 65535 {-2**31} {2**32 - 1} {-2**63} {2**63 - 1} 9", printed)

    def test_vectors_and_structs_keep_the_layout_of_the_device(self):
        for options in ("-k vectors -g 2 -s p=1,-2 -s q=1,2,3 -s r=0.1,2,3,4 -s b.fill=i+lane -s e.fill=lane",
                        "-k boxes -g 2 -s p.fill=i+lane -s t.fill=100+i",
                        "-k by_value -s s=1,2.5,3,4,5,6,5 -s t=9,-70000 -s b.corners[1].at.x=8 -s b.id=11",
                        "-k unions -s m.fill=lane"):
            with self.subTest(options):
                self.same(ARGUMENTS, options)

    def test_null_local_and_constant_memory_arrive(self):
        self.assertIn("out: -1", self.same(ARGUMENTS, "-k optional -s extra.count=0"))
        self.assertIn("data: 20 1 40 3\n",
                      self.same(ARGUMENTS, "-k spaces -g 4 -l 2 -s data.values=1,2,3,4 -s weights.values=1,10"))

    def test_images_work_in_every_transfer_mode(self):
        for mode in TRANSFERS:
            with self.subTest(mode):
                self.same(IMAGES, f"-k flip -s in.shape=3,2 -s in.fill=i+lane/4.0 -s in.transfer={mode} "
                          f"-s out.transfer={mode}")

    def test_volumes_pixel_formats_and_samplers_arrive(self):
        self.same(IMAGES, "-k volume -s in.shape=3,2,2 -s in.fill=i -s in.transfer=map")
        self.same(IMAGES, "-k flip -s in.shape=3,2 -s in.type=uchar4 -s in.fill=9*i+lane")
        self.same(IMAGES, "-k integers -s in.shape=1,1 -s in.values=1,2,3,4")
        self.assertIn("out: 15", self.same(IMAGES, "-k sample -s in.shape=2,1 -s in.fill=10+10*i "
                                           "-s sampler=linear,normalized,repeat -s x=1"))

    def test_a_kernel_without_arguments_runs(self):
        self.export(COPIES, "-k silent")
        self.assertIn("no buffers\n", self.command("./host", "--save").stdout)

    def test_each_transfer_mode_makes_the_calls_of_the_run(self):
        for mode in TRANSFERS:
            with self.subTest(mode):
                options = f"-k reals -s in.values=1,2,3 -s in.transfer={mode} -s out.transfer={mode} --no-guard"
                self.same(COPIES, options)
                tracer = {"LD_PRELOAD": self.tracer()}
                self.command("./host", **tracer, TRACE_CALLS=str(self.out / "ours"))
                self.command(PROGRAM, "export", COPIES, *options.split(), "-o", "again", **tracer,
                             TRACE_CALLS=str(self.out / "theirs"))
                ours = (self.out / "ours").read_text()
                self.assertEqual(ours.count("clCreateBuffer 12 "), 2)
                self.assertEqual(ours, (self.out / "theirs").read_text())


class ExportOfContents(ExportCase):
    def test_small_and_regular_contents_are_code_and_the_others_files(self):
        self.write("payload.raw", struct.pack("2I", 0x7FC12345, 1))
        printed = self.same(COPIES, "-k untouched -g 1 -s a.count=5000 -s a.fill=i*0.5-3 -s b.count=5000 "
                            "-s b.fill=random(0,1) -s c.values=nan,-inf,-0,1e-45,0.1,3e38,16777216 -s d.count=5000 "
                            "-s d.fill=7-2*i -s e.count=5000 -s e.fill=4000000000 -s f.values=-9223372036854775808,1 "
                            "-s g.values=18446744073709551615,0 -s h.values=0.5,-1.25,inf,6e-8 -s v.count=2 "
                            "-s v.fill=i+lane -s u.count=300 -s u.fill=i -s w.file=payload.raw")
        self.assertEqual(sorted(path.name for path in (self.out / "data").iterdir()), ["b.bin", "u.bin", "w.bin"])
        self.assertIn("NAN, -INFINITY, -0.0f,", self.code)
        self.assertIn("h: 0.5 -1.25 inf 5.96046e-08\n", printed)
        self.assertIn("v: (0, 1, 2) (1, 2, 3)\n", printed)
        (self.out / "data/b.bin").write_bytes(b"short")
        self.assertIn("data/b.bin has 5 bytes, but 20000 are needed", self.command("./host", code=1).stderr)

    def test_a_buffer_that_only_expressions_read_leaves_its_values_in_the_others(self):
        self.same(COPIES, "-k reals -s table.values=5,1,9 -s in.count=3 -s in.fill=table[2-i]")
        self.assertIn("9.0f, 1.0f, 5.0f,", self.code)
        self.assertNotIn("host_table", self.code)

    def test_guessed_macros_and_sizes_are_those_of_the_run(self):
        source = self.write("k.cl", "__kernel void k(__global REAL *x, int n) { x[get_global_id(0)] *= SCALE + n; }")
        self.same(source)
        self.assertIn("#define REAL float\n", (self.out / "kernel.cl").read_text())

    def test_headers_come_along_even_where_a_macro_names_them(self):
        self.write("in/plain.h", "#define PLAIN 1\n")
        self.write("in/parts/computed.h", '#include "inner.h"\n')
        self.write("in/parts/inner.h", "#define INNER 20\n")
        source = self.write("in/k.cl", '#include "plain.h"\n#define WHICH "parts/computed.h"\n#include WHICH\n'
                            "__kernel void k(__global int *x) { x[0] = PLAIN + INNER; }\n")
        self.export(source, "-s x.count=1")
        shutil.rmtree(self.folder / "in")
        self.assertIn("x: 21\n", self.command("./host").stdout)

    @cpu_drivers_only  # NVIDIA's assembler takes no names outside ASCII
    def test_titles_and_names_stay_text(self):
        printed = self.same(DATA / "export/names.ini", files={"Status": "Status_2"})
        self.assertTrue(printed.startswith('*/ #error /* "q" \\ %s %n $(shell touch made) $$ ??/ #error ??( '), printed)
        for line in ("status: 3 3 3", "Status: 5 5 5", "errno: 3 3 3", "stdout: 8 8 8"):
            self.assertIn(line, printed)
        self.assertEqual((self.out / "program.out").read_bytes(), b'"\\%d ??/ ??! */\x01\x7f\xff9\n')
        self.command("make", "clean")
        self.assertFalse((self.out / "made").exists() or (self.out / "host").exists())

    def test_file_names_stay_text(self):
        name = 'a "b" $(c) %s ??( \\ #d*'
        self.write(f"{name}.csv", "1\n5\n2\n")
        source = self.write(f"{name}\n.cl", "__kernel void k(__global int *x) { x[get_global_id(0)]++; }")
        printed = self.same(source, shlex.join(["-s", f"x.file={name}.csv"]))
        self.assertTrue(printed.startswith(f"{name} .cl\n"), printed)
        self.assertIn("x: 2 6 3\n", printed)


class ExportedProgram(ExportCase):
    def test_a_failed_build_prints_the_log(self):
        self.export("vector-add")
        self.edit("kernel.cl", "get_global_id(0)", "no_such_name")
        self.assertRegex(self.command("./host", code=1).stderr,
                         r"(?s)clBuildProgram failed with CL_BUILD_PROGRAM_FAILURE.*log of kernel.cl:.*no_such_name")

    def watched(self, fail_at):
        """The finished process and its calls, after checking that all that was created was released."""
        done = self.command("./host", code=None, FAIL_AT=str(fail_at))
        notes = re.findall(r"(?m)^@(\w+) (\w+)$", done.stderr)
        kinds = {"Buffer": "MemObject", "Image": "MemObject", "ProgramWithSource": "Program"}
        made = [name.removeprefix("clCreate") for verb, name in notes
                if verb == "new" or (verb == "call" and name.startswith("clCreate"))]
        freed = [name.removeprefix("clRelease") for verb, name in notes if verb == "free" or "clRelease" in name]
        self.assertEqual(Counter(kinds.get(name, name) for name in made), Counter(freed), done.stderr)
        return done, [name for verb, name in notes if verb in ("call", "fail")]

    def check_every_call(self, what, options=""):
        self.export(what, options)
        macros = (DATA / "export/watch.h").read_text()
        for call in set(re.findall(r"\b(cl[A-Z]\w+)\(", self.code)):
            kind = ("RELEASES" if "Release" in call else
                    "GIVES_POINTER" if re.match("clCreate|clEnqueueMap", call) else "GIVES_STATUS")
            macros += f"#define {call}(...) {kind}({call}, __VA_ARGS__)\n"
        self.edit("host.c", '#include "support.h"\n', f'#include "support.h"\n{macros}')
        self.command("make", "CFLAGS=-O0")
        done, calls = self.watched(0)
        self.assertEqual(done.returncode, 0)
        self.assertGreater(len(calls), 25)
        for number, call in enumerate(calls, 1):
            done, _ = self.watched(number)
            self.assertRegex(done.stderr, rf"(?m)^{call}( for \w+)? failed with CL_OUT_OF_HOST_MEMORY: ")
            if call != "clGetDeviceIDs":  # a broken platform is passed over
                self.assertEqual(done.returncode, 1, f"call {number}, {call}")

    def test_whichever_call_on_buffers_fails_it_is_named_and_all_is_released(self):
        self.check_every_call(ARGUMENTS, "-k spaces -g 4 -l 2 -s data.transfer=map -s weights.transfer=write-async")

    def test_whichever_call_on_images_fails_it_is_named_and_all_is_released(self):
        self.check_every_call(IMAGES, "-k flip -s in.shape=3,2 -s in.transfer=map")

    @cpu_drivers_only
    def test_it_takes_a_gpu_of_any_platform_and_else_a_cpu(self):
        def device(*options):
            printed = self.command("./host", *options, OCL_ICD_PLATFORM_SORT="none").stdout
            self.assertIn("output: 0 2 4", printed)
            return re.search("Device: (.*)", printed)[1]

        self.export("vector-add")
        cpu = self.report("list")["devices"][0]["name"]
        self.use_drivers("mesa", "pocl")
        self.assertEqual(device(), cpu)
        # Oclgrind calls itself a GPU. The loader's order is the folder's, so the two files trade their contents.
        libraries = [(self.vendors / "pocl.icd").read_text(), f"{oclgrind_library()}\n"]
        for order in (libraries, libraries[::-1]):
            for name, library in zip(("mesa.icd", "pocl.icd"), order):
                self.write(self.vendors / name, library)
            self.assertIn("Oclgrind", device())
        self.use_drivers("mesa")
        self.assertIn("No platform has a suitable device", self.command("./host", code=1).stderr)
        self.use_drivers()
        self.assertIn("CL_PLATFORM_NOT_FOUND_KHR", self.command("./host", code=1).stderr)

    @cpu_drivers_only
    def test_its_types_stay_right_on_a_device_with_or_without_doubles(self):
        self.export("stream", "-s n=64")
        self.use_drivers("rusticl")
        self.assertIn("No platform has a suitable device", self.command("./host", code=1).stderr)
        self.same("stream", "-s n=64")
        self.use_drivers("pocl")
        self.command("./host", "--save", "--cpu")
        self.assertEqual((self.out / "a.out").read_bytes(), struct.pack("f", 15) * 64)


class ExportRefusals(ExportCase):
    def refusal(self, *arguments, kind="input", code=2):
        def listing():
            return sorted([*self.folder.glob("[!.]*"), *self.folder.glob("[!.]*/*")])

        before = listing()
        report = self.report("export", *arguments, code=code)
        self.assertEqual((report["ok"], report["files"]), (False, []))
        self.assertEqual(listing(), before)
        return self.finding(report, kind)["message"]

    def test_nothing_of_the_users_is_replaced(self):
        mine = self.write("taken/host.c", "mine")
        (self.folder / "dangling").symlink_to("nowhere")
        self.assertIn("not empty, but holds host.c", self.refusal("hello", "-o", "taken"))
        self.assertIn("not a folder", self.refusal("hello", "-o", "taken/host.c"))
        self.assertIn("Not a directory", self.refusal("hello", "-o", "taken/host.c/below"))
        self.assertIn("not a folder", self.refusal("hello", "-o", "dangling"))
        self.assertEqual(mine.read_text(), "mine")

    def test_an_empty_folder_and_one_below_new_folders_are_taken(self):
        (self.folder / "it's empty").mkdir()
        for folder in ("it's empty", "new/deeper/"):
            hint = self.clexplore("export", "hello", "-o", folder).stdout.splitlines()[-1]
            self.assertEqual(shlex.split(hint.split(": ")[1]), ["make", "-C", folder, "run"])
            self.assertEqual(sorted(os.listdir(self.folder / folder)),
                             ["Makefile", "host.c", "kernel.cl", "support.c", "support.h"])

    def test_it_needs_a_folder_and_one_device(self):
        self.assertIn("-o DIR", self.refusal("hello"))
        self.assertIn("no name", self.refusal("hello", "-o", ""))
        self.assertIn("one device", self.refusal("hello", "-o", "out", "-d", "all"))

    def test_an_installation_without_a_pattern_names_it_and_writes_nothing(self):
        self.out = self.folder / "program"
        shutil.copytree(BUILD / "kernels/export", self.out / "kernels/export")
        (self.out / "kernels/export/support.c.in").unlink()
        for name in ("clexplore", "clexplore-worker"):
            shutil.copy(BUILD / name, self.out)
        done = self.command("./clexplore", "export", COPIES, "-k", "silent", "-o", "out", code=2)
        self.assertRegex(done.stderr, "cannot read .*/kernels/export/support.c.in")
        self.assertFalse((self.out / "out").exists())

    def test_a_write_that_fails_halfway_leaves_nothing(self):
        length = os.pathconf(self.folder, "PC_PATH_MAX") - len("/kernel.cl") - 1
        folder = ("d" * 199 + "/") * (length // 200) + "d" * (length % 200)
        self.assertRegex(self.refusal(COPIES, "-k", "reals", "-s", "in.count=999", "-s", "in.fill=random(0,1)", "-o", folder),
                         "cannot write .*/data/in.bin: File name too long")

    def test_a_kernel_that_does_not_build_or_strays_is_not_exported(self):
        broken = self.write("k.cl", "__kernel void k(__global int *x) { x[0] = y; }")
        self.assertIn("'y'", self.refusal(broken, "-o", "out", kind="build", code=1).replace('"', "'"))
        self.assertIn("'output'", self.refusal("vector-add", "-s", "output.count=9", "-o", "out",
                                               kind="out-of-bounds", code=1))

    def test_a_kernel_with_wrong_values_is_exported_with_a_warning(self):
        self.finding(self.export("vector-add", "-s output.expect=1"), "mismatch", "warning")
        self.assertIn("output: 0 2 4", self.command("./host").stdout)
