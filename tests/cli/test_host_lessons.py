"""Lessons in which the student writes a C host program. test_lesson_answers.py has other answers to the bundled ones."""

import re
import subprocess
from pathlib import Path

from harness import ROOT, Case, cpu_drivers_only

LESSONS = ROOT / "kernels" / "lessons"
LESSON = """[experiment]
format = 2
source = start.c

[lesson]
text = text.md
checks = n=300

[program]
language = C
input = n, a, b
output = sum

[params]
n = 4

[buffer a]
type = int
count = n
fill = random(1, 100000)

[buffer b]
type = int
count = n
fill = random(1, 100000)

[buffer sum]
type = int
count = n
expect = a[i] + b[i]
"""


def solution(name, *edits):
    text = next(LESSONS.glob(f"*-{name}-solution.c")).read_text()
    for old, new in edits:
        assert old in text, old
        text = text.replace(old, new)
    return text


def line_of(text, words):
    return text[:text.index(words)].count("\n") + 1


def program(body):
    return "#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\nint main(void) {\n" + body + "\n}\n"


class HostLessons(Case):
    def teach(self, lesson=LESSON):
        self.write("course/start.c", program(""))
        self.write("course/text.md", "Task: add.\n")
        return self.write("course/add.ini", lesson)

    def grade(self, *texts, lesson=None, options=("--no-sandbox",), code=1):
        files = [self.write(f"{i}.c", text).name for i, text in enumerate(texts)]
        return self.report("grade", lesson or self.teach(), *files, *options, code=code)["results"]

    def errors(self, result):
        return [finding for case in result["cases"] for finding in case["findings"] if finding["severity"] == "error"]

    def first_ids(self, results):
        return [self.errors(result)[0]["id"] if self.errors(result) else None for result in results]

    def test_each_solution_runs_in_a_shell_as_its_first_lines_say(self):
        printed = {"platforms": "compute units: ", "building": "y: 10 20 30\n", "buffers": "sum: 11 22 33\n",
                   "chaining": "d: 111 222\n", "events": "y: 1 4 9\n", "queues": "d: 111 222\n"}
        self.assertEqual(len(list(LESSONS.glob("*-solution.c"))), len(printed))
        for name, wanted in printed.items():
            with self.subTest(name):
                text = solution(name)
                self.write(f"{name}.c", text)
                command = " && ".join(re.findall(r"^// (?:Compile|Run): +(.*)", text, re.MULTILINE))
                done = subprocess.run(command.replace("cc ", "cc -Wall -Wextra -Werror "), shell=True, cwd=self.folder,
                                      env=self.environment, capture_output=True, text=True, check=True)
                self.assertIn(wanted, done.stdout)

    def test_errors_of_the_compiler_and_the_linker_come_with_their_lines(self):
        results = self.grade(program("int x = nothing;"), program("int missing(void);\nreturn missing();"), "", b"\x7fELF\0\1\0\0\0")
        first = [self.errors(result)[0] for result in results]
        self.assertEqual((first[0]["file"], first[0]["line"], first[0]["column"]), ("0.c", 5, 9))
        self.assertIn("'nothing'", first[0]["message"])
        self.assertEqual((first[1]["line"], first[1]["message"]), (6, "the program needs 'missing', which is defined nowhere"))
        self.assertIn("'main'", first[2]["message"])
        self.assertEqual(first[3]["id"], "build-source-unreadable")

    def test_a_file_from_a_windows_editor_passes_too(self):
        text = solution("buffers").replace("\n", "\r\n")
        self.grade(text.encode("utf-16"), text.encode("utf-8-sig"), code=0)

    @cpu_drivers_only
    def test_each_mistake_is_named_at_its_line(self):
        mistakes = [
            (('    check(clSetKernelArg(kernel, 3, sizeof(int), &n), "n");\n', ""), "clEnqueueNDRangeKernel", "argument 3 is not set"),
            (("a[i] + b[i];", "a[i] + b[i]"), "clBuildProgram", "the compiler says: line 7"),
            (("global = n", "global = n - 1"), "clEnqueueNDRangeKernel", r"no launch computes sum\[299\]"),
            (("sum_mem, CL_TRUE", "sum_mem, CL_FALSE"), "clEnqueueReadBuffer", "the host never waits for it"),
            (("CL_MEM_WRITE_ONLY", "CL_MEM_READ_ONLY"), "clEnqueueNDRangeKernel", "Oclgrind reports.* read-only buffer"),
            (("sum[i] = a[i] + b[i];", "sum[i] = a[i] + b[i] + (b[n] == 1234567);"), "clEnqueueNDRangeKernel", "of add reads outside"),
        ]
        texts = [solution("buffers", edit) for edit, _, _ in mistakes]
        for text, result, (_, call, words) in zip(texts, self.grade(*texts), mistakes, strict=True):
            with self.subTest(words):
                self.assertRegex(self.errors(result)[0]["message"], words)
                self.assertEqual(self.errors(result)[0]["line"], line_of(text, call))

    def check_explanations(self, lesson, mistakes):
        """Each mistake is an edit of the solution, words of the line to blame or None, and a pattern for "MESSAGE; FIX"."""
        texts = [solution(lesson, edit) for edit, _, _ in mistakes]
        for text, result, (edit, at, words) in zip(texts, self.grade(*texts, lesson=lesson), mistakes, strict=True):
            with self.subTest(edit):
                error = self.errors(result)[0]
                self.assertRegex(f"{error['message']}; {error.get('fix')}", words)
                if at:
                    self.assertEqual(error["line"], line_of(text, at))

    @cpu_drivers_only
    def test_a_beginners_mistakes_with_buffers_are_explained_at_their_cause(self):
        self.check_explanations("buffers", [
            (("&b_mem", "b_mem"), "kernel, 1,", "the address of b_mem for argument 1.*; write &b_mem"),
            (("&b_mem", "&b"), "kernel, 1,", "argument 1 gets an array of the host"),
            (("Object(sum_mem);", "Object(b_mem); // again"), "// again", "b_mem has already been released"),
            (("0, bytes, b,", "0, n, b,"), None, "b_mem has 4004 bytes, but the host has written 1001 "),
            (("CL_MEM_WRITE_ONLY", "CL_MEM_READ_ONLY"), None, "this buffer needs CL_MEM_WRITE_ONLY"),
            (("NULL, &global", "NULL, &n"), "NULL, &n", r"needs the type `const size_t \*`, but it has `int \*`"),
            (('    print_numbers("sum"', '    printf("the ");\n    print_numbers("sum"'), None, "'sum:' must start its line"),
        ])

    @cpu_drivers_only
    def test_a_build_that_the_drivers_cache_spoils_once_is_tried_again(self):
        cache, spoiled = self.folder / "cache", self.folder / "spoiled"
        self.environment["POCL_CACHE_DIR"] = str(cache)
        spoil = f'if (!fopen("{spoiled}", "r")) rename("{cache}", "{spoiled}");\n    cl_program program ='
        (result,) = self.grade(solution("buffers", ("cl_program program =", spoil)), lesson="buffers", code=0)
        self.assertTrue(spoiled.exists())
        self.assertEqual(result["result"], "passed")

    def test_the_build_log_must_be_printed(self):
        self.check_explanations("building", [
            (('printf("log: %s\\n", log);', 'printf("log:\\n");'), None, "gets the log here, but does not print it"),
            (("size, log, NULL", "0, NULL, NULL"), None, "asks only for the log's size"),
            (("CL_PROGRAM_BUILD_LOG", "CL_PROGRAM_BUILD_OPTIONS"), None, "does not ask clGetProgramBuildInfo for"),
        ])

    @cpu_drivers_only
    def test_a_program_that_works_only_with_some_drivers_fails(self):
        self.check_explanations("queues", [
            (("CL_DEVICE_TYPE_ALL", "CL_DEVICE_TYPE_CPU"), "clGetDeviceIDs", "on a second device.*no device of that kind"),
            (("1, &t_done, NULL", "0, &t_done, NULL"), "NDRangeKernel(second", "the count before it is 0"),
            (('check(clFlush(first), "flush");', ""), "NDRangeKernel(second", r"t_done .* not flushed.*; call clFlush\(first\)"),
            (("clReleaseEvent(t_done);", ""), "NDRangeKernel(first", "Look at t_done"),
        ])

    def test_a_queue_may_be_flushed_late_and_an_object_released_once_for_each_retain(self):
        flush = 'check(clFlush(first), "flush");'
        self.grade(solution("queues", (flush, ""), ("check(clEnqueueReadBuffer", flush + "check(clEnqueueReadBuffer"),
                            ("clReleaseEvent(t_done);", "clRetainEvent(t_done); clReleaseEvent(t_done); clReleaseEvent(t_done);")),
                   lesson="queues", code=0)

    def test_printing_before_the_wait_fails_even_if_the_device_is_quick(self):
        late = solution("buffers", ("sum_mem, CL_TRUE", "sum_mem, CL_FALSE"),
                        ('    print_numbers("sum", sum, n);', '    usleep(100000);\n    print_numbers("sum", sum, n);\n    clFinish(queue);'),
                        ("<stdlib.h>", "<stdlib.h>\n#include <unistd.h>"))
        self.assertEqual(self.first_ids(self.grade(late)), ["mismatch-printed"])

    def test_a_near_miss_gets_more_points_than_a_program_that_computes_on_the_host(self):
        on_host = solution("buffers", ("    cl_int status;\n", "    for (int i = 0; i < n; i++) { a[i] += b[i]; b[i] = 0; }\n    cl_int status;\n"))
        near, dodge = self.grade(solution("buffers", ("global = n", "global = n - 1")), on_host, lesson="buffers")
        self.assertEqual([case["verdict"] for case in dodge["cases"] if "=" in case["name"]], ["failed", "failed"])
        self.assertGreater(near["points"], dodge["points"])

    def test_a_program_that_misbehaves_costs_only_its_own_mark_and_leaves_nothing(self):
        bodies = {"timeout-program": "for (;;) pause();", "crash-program": "*(volatile int *)0 = 1;",
                  "launch-program-starts-process": "if (!fork()) { setsid(); sleep(100); }",
                  "launch-program-floods": 'for (;;) printf("%9999d\\n", 1);', "launch-program-exit-code": "return 3;"}
        (self.folder / "scratch").mkdir()
        self.environment["TMPDIR"] = str(self.folder / "scratch")
        for options in (("--no-sandbox",), ()):
            with self.subTest(options=options):
                results = self.grade(*map(program, bodies.values()), options=("--timeout", "1", *options))
                self.assertEqual(self.first_ids(results), list(bodies))
                self.assertEqual(list((self.folder / "scratch").iterdir()), [])
                self.assertEqual([path for path in Path("/proc").glob("[0-9]*") if self.is_ours(path)], [])

    def is_ours(self, process):
        try:
            return str(self.folder).encode() in (process / "cmdline").read_bytes()
        except OSError:
            return False

    def test_a_program_cannot_use_the_teachers_files(self):
        self.teach()
        secret = self.write("course/secret.c", solution("buffers"))
        includes = f'#include "{secret}"\n'
        reads = solution("buffers", ("    int n;\n", f'    if (fopen("{secret}", "r"))\n        return 9;\n    int n;\n'))
        self.assertEqual(self.first_ids(self.grade(includes, reads, options=())), ["build-compiler-error", None])
        self.assertEqual(self.first_ids(self.grade(includes, reads)), ["build-program-not-one-file", "launch-program-exit-code"])

    def test_without_a_compiler_or_the_headers_nothing_passes_and_nothing_fails(self):
        self.environment["PATH"] = str(self.folder / "bin")
        for cause, wrapper in (("cc: not found", None), ("no include path", "#!/bin/sh\nPATH=/usr/bin exec cc -nostdinc \"$@\"\n")):
            with self.subTest(cause):
                if wrapper:
                    self.write("bin/cc", wrapper).chmod(0o755)
                result = self.grade(solution("buffers"), code=3)[0]
                self.assertFalse(result["ok"])
                self.assertEqual({case["verdict"] for case in result["cases"]}, {"skipped"})
                warning = self.finding(result["cases"][0], "loader", "warning")
                self.assertRegex(warning["message"], "could not be checked.*" + cause)
                self.assertIn("ocl-icd-opencl-dev", warning["fix"])

    @cpu_drivers_only
    def test_the_program_gets_the_chosen_device_first(self):
        self.environment["POCL_DEVICES"] = "basic pthread"
        names = [device["name"] for device in self.report("list")["devices"]]
        blank = solution("platforms", ('"device: %s\\n", name', '"device: \\n"'))
        for number in (0, 1):
            result = self.grade(blank, lesson="platforms", options=("--no-sandbox", "-d", number))[0]
            self.assertIn(f"it should be {names[number]}.", self.errors(result)[0]["message"])
        self.grade(solution("queues"), lesson="queues", code=0)

    def test_a_teachers_lesson_may_use_floats(self):
        floats = solution("buffers", ("const int *", "const float *"), ("__global int *", "__global float *"),
                          ("static int *read", "static float *read"), ("int *numbers =", "float *numbers ="),
                          ('"%d", &numbers', '"%f", &numbers'), ('" %d"', '" %g"'), ("    int *", "    float *"))
        self.grade(floats, lesson=self.teach(LESSON.replace("type = int", "type = float")), code=0)

    def test_a_mistake_in_a_lesson_is_refused_with_its_line(self):
        def rule(line):
            return "[params]", f"[rule r]\n{line}\nmessage = m\n[params]"
        self.write("mine.c", program(""))
        for (old, new), words in ((("language = C", "language = Go"), "it must be C"),
                                  (("input = n, a, b", "devices = GPU\ninput = n, a, b"), "it must be any"),
                                  (("input = n, a, b", "input = n, a, b, c"), "'c' is no parameter"),
                                  (("output = sum", "output = a"), "'a' is no buffer with an expect"),
                                  (("expect = a[i] + b[i]", "expect = a[i] + c[i]"), "'c'"),
                                  (("type = int", "type = float4"), "it must be int"),
                                  (("count = n", "count = 100 * n"), "from 1 to 10000"),
                                  (rule("calls = clFinnish"), "did you mean clFinish"),
                                  (rule("prints = x: CL_DEVICE_COLOUR"), "neither a property"),
                                  (rule("require = clFinish("), "only for a kernel"),
                                  (rule("measure = barriers\nat_most = 1"), "only for a kernel")):
            with self.subTest(new):
                text = LESSON.replace(old, new, 1)
                error = self.finding(self.report("grade", self.teach(text), "mine.c", code=2), "input")
                self.assertIn(words, error["message"])
                self.assertEqual(error["line"], line_of(text, new) + new.startswith("[rule"))

    def test_run_says_what_such_an_experiment_is(self):
        self.assertIn("clexplore grade", self.clexplore("run", self.teach(), code=2).stderr)
