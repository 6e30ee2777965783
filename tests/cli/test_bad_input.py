"""Bad input gets its cause, the nearest valid choice, the right exit code and valid JSON."""

import os
import subprocess

from harness import PROGRAM
from small import SmallCase


class BadInput(SmallCase):
    def check(self, start, cases, code=2):
        for words, *parts in cases:
            with self.subTest(words):
                self.assertMentions(self.refusal(*start.split(), *words.split(), code=code), *parts)

    def test_bad_usage_is_named(self):
        self.check("", [
            ("run", "needs a kernel source"),
            ("rnu hello", "'rnu'", "did you mean 'run'"),
            ("execute hello", "no command", "choose from"),
            ("run hello --globl 4", "--globl", "did you mean --global"),
            ("run hello -k", "-k needs NAME"),
            ("run hello --check=1", "takes no value"),
            ("run hello n=4", "put -s before it"),
            ("run hello --all", "--all cannot be used with run"),
            ("run hello -s n", "KEY=VALUE"),
            ("run hello --repeat 0", "--repeat", "from 1"),
            ("run hello --repeat 2x", "'2x'"),
            ("run hello --timeout -1", "--timeout", "above 0"),
            ("run hello --dump out", "BUFFER=FILE"),
            ("run hello --save x.txt", ".ini"),
            ("run hello -D 1x", "'1x'"),
            ("run hello -I nowhere", "no such folder"),
            ("run hello --options fast", "'fast' is not a build option")])
        self.assertEqual(self.report("kernels", "more", code=2)["kernels"], [])

    def test_as_text_the_error_goes_to_stderr_alone(self):
        done = self.clexplore("run", "vectr-add", code=2)
        self.assertEqual(done.stdout, "")
        self.assertMentions(done.stderr, "error:", "'vectr-add'", "did you mean 'vector-add'")

    def test_a_file_that_cannot_be_read_is_named_even_without_a_device(self):
        self.use_drivers()
        self.write("folder.cl/x", "")
        self.write("binary.cl", b"one\ntwo\0three")
        self.write("lost.ini", "[experiment]\n\nsource = smal.cl\n")
        os.mkfifo(self.folder / "pipe.cl")
        self.check("run", [
            ("smal.cl", "No such file", "did you mean 'small.cl'"),
            ("lots.ini", "did you mean 'lost.ini'"),
            ("lost.ini", "lost.ini:3:", "did you mean 'small.cl'"),
            ("vector-add.cl", "did you mean 'vector-add'"),
            ("folder.cl", "it is a folder"),
            ("binary.cl", "not a text file", "line 2"),
            ("pipe.cl", "not a regular file")])

    def test_a_file_without_read_permission_is_named(self):
        self.write("secret.cl", "").chmod(0)
        # Root reads every file, unless it gives up these two rights.
        humble = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
        done = subprocess.run([*(humble if os.geteuid() == 0 else []), PROGRAM, "run", "secret.cl"], cwd=self.folder,
                              env=self.environment, capture_output=True, text=True, check=False)
        self.assertEqual(done.returncode, 2)
        self.assertMentions(done.stderr, "secret.cl", "Permission denied")

    def test_a_file_without_a_kernel_says_how_to_make_one(self):
        self.write("plain.cl", "void helper(__global int *a) { a[0] = 1; }\n")
        self.assertMentions(self.refusal("run", "plain.cl"), "no kernel", "'helper'", "__kernel")

    def test_an_unknown_name_gets_the_nearest_one(self):
        self.check("run small.cl", [
            ("-k saxpi", "'saxpi'", "did you mean 'saxpy'"),
            ("-s alpah=1", "'alpah'", "did you mean 'alpha'"),
            ("-s x.cuont=1", "'cuont'", "did you mean 'count'"),
            ("-s z.count=1", "no buffer named 'z'", "x, y"),
            ("-s x=1", "'x' is a buffer", "x.fill"),
            ("-s x.transfer=mpa", "did you mean 'map'"),
            ("-k saxpy -s sxpy.local=1", "no step", "did you mean 'saxpy'"),
            ("-s saxpy.arg.alpah=1", "did you mean 'alpha'"),
            ("-k add --print too", "'too'", "did you mean 'to'"),
            ("-k add --dump too=a.npy", "did you mean 'to'"),
            ("-k keep -s data.type=flaot", "did you mean 'float'")])

    def test_a_malformed_number_is_named_with_its_setting(self):
        self.check("run small.cl -k add", [
            ("-s amount=12abc", "amount", "'12abc' is not a number"),
            ("-s amount=1,5", "amount", "point"),
            ("-s amount=2.5", "2.5 does not fit the type int"),
            ("-s amount=1<<40", "2147483647"),
            ("-s to.count=-1", "to.count", "-1"),
            ("-s to.values=1,x", "to.values", "value 2"),
            ("-s to.fill=1/(i-3)", "to.fill", "i = 3", "division by zero"),
            ("-g 0", "global", "1 or more"),
            ("-g 1,000", "thousands"),
            ("-g 1x2x3x4", "4 dimensions")])

    def test_a_mistake_in_an_experiment_leads_to_its_line(self):
        self.write("key.ini", "[experiment]\nsource = small.cl\n[buffer x]\nfil = 1\n")
        self.write("value.ini", "[experiment]\nsource = small.cl\n\n[params]\nalpha = 1..5\n")
        self.write("step.ini", "[experiment]\nsource = small.cl\n[step saxpi]\n")
        self.check("run", [("key.ini", "key.ini:4:", "did you mean 'fill'"),
                           ("value.ini", "value.ini:5:", "'1..5'"),
                           ("step.ini", "step.ini:3:", "did you mean 'saxpy'")])

    def test_a_size_beyond_the_device_names_the_limit(self):
        for setting in ("to.count=1e13", "to.count=1<<62", "to.shape=1<<30,1<<30,1<<30"):
            with self.subTest(setting):
                self.assertRegex(self.refusal("run", "small.cl", "-k", "add", "-g", 1, "-s", setting, code=1),
                                 r"'?to\b.*[MG]iB.*; .*\d")

    def test_buffers_beyond_the_machines_memory_are_refused_before_they_are_made(self):
        largest = self.report("list", "--all")["devices"][0]["properties"]["CL_DEVICE_MAX_MEM_ALLOC_SIZE"]
        steps = "".join(f"[buffer b{n}]\ncount = {largest // 4}\n[step s{n}]\nkernel = add\nglobal = 1\narg.to = b{n}\n"
                        for n in range(40))
        self.write("many.ini", f"[experiment]\nsource = small.cl\n{steps}")
        self.assertMentions(self.refusal("run", "many.ini", code=1), "iB of memory", "use at most")

    def test_an_unknown_or_missing_device_is_named(self):
        self.check("run hello -d", [("pcol", "'pcol'", "PoCL"), ("99", "99", "PoCL"), ("gpu", "PoCL")], code=3)
        self.use_drivers()
        report = self.report("run", "hello", "-d", "gpu", code=3)
        self.assertEqual((report["ok"], report["device"]), (False, None))

    def test_a_file_or_an_expression_past_its_limit_is_refused(self):
        for name in ("huge.cl", "huge.ini", "huge.csv"):
            os.truncate(self.write(name, ""), 1 << 32)
        self.write("loop.h", "".join(f"int unused{n};\n" for n in range(20000)))
        self.write("many.cl", '#include "loop.h"\n' * 100)
        self.check("run", [("huge.cl", "limit of 8 MiB"), ("huge.ini", "limit of 16 MiB"),
                           ("many.cl", "with its headers", "limit of 8 MiB"),
                           ("small.cl -s x.file=huge.csv", "huge.csv", "limit of 64 MiB"),
                           ("small.cl -s alpha=" + "(" * 50000, "1000 operations deep")])
