"""A C, C++ or Python file opens as the kernel that it holds, with findings at its own lines."""

from harness import DATA, Case

ARRAY = r'''#include <CL/cl.h>
static const char *lines[] = {
    "__kernel void shift(__global int *a, __local int *near)",
    "{",
    "    int i = get_local_id(0);",
    "    near[i] = a[i];",
    "    a[i] = near[(i + 1) % 8];",
    "}",
};
'''

SEVERAL = '''import pyopencl as cl
COMMON = "int twice(int x) { return 2 * x; }\\n"
SLOW = """__kernel void fill(__global int *a) { a[get_global_id(0)] = twice(1); }"""
FAST = """__kernel void fill(__global int *a) { a[get_global_id(0)] = 5; }"""
OTHER = """__kernel void other(__global int *a) { a[get_global_id(0)] = 7; }"""
MADE = f"""__kernel void made(__global int *a) {{ a[0] = {SIZE}; }}"""
'''


def found(report, name):
    return next(finding for finding in report["findings"] if finding["id"] == name)


class HostStrings(Case):
    def values(self, *arguments):
        return self.report("run", *arguments, "-g", 2, "--repeat", 1, "--print", "a")["buffers"]["a"]["values"]

    def test_a_python_file_runs_its_kernel(self):
        report = self.report("run", DATA / "faults/host-string.py", "-g", 4, "-s", "a.fill=i", "--print", "b")
        self.assertEqual(report["buffers"]["b"]["values"], [0, 3, 6, 9])

    def test_a_comment_that_swallows_the_next_line_is_named(self):
        finding = found(self.report("run", DATA / "faults/host-string.c"), "build-string-swallows-line")
        self.assertEqual((finding["line"], finding["column"]), (6, 36))
        self.assertIn("// comment swallows line 7", finding["message"])

    def test_a_compiler_error_has_the_hosts_line_and_column_and_a_corrected_line(self):
        line = r'  "\t\tprintf(\"a\\n\"); a[0] = abs(a[1]);\n"'
        self.write("host.cpp", f'auto s =\n  "__kernel void k(__global float *a) {{\\n"\n{line}\n  "}}";\n')
        error = self.finding(self.report("run", "host.cpp", code=1), "build")
        self.assertEqual((error["file"], error["line"], error["column"]), ("host.cpp", 3, line.index("abs") + 1))
        self.assertIn(r'line 3 as: printf("a\n"); a[0] = fabs(a[1]);', error["fix"])

    def test_a_race_has_the_hosts_lines_although_the_string_has_no_line_ends(self):
        self.write("host.c", ARRAY)
        race = self.finding(self.report("run", "host.c", "-g", 8, "-l", 8, "--check", code=1), "race")
        self.assertIn(race["line"], (6, 7))
        self.assertIn("near", race["message"])

    def test_several_strings_share_a_program_unless_their_names_clash(self):
        self.write("host.py", SEVERAL)
        self.assertEqual(self.values("host.py"), [2, 2])
        self.assertEqual(self.values("host.py", "-k", "other"), [7, 7])
        self.assertEqual(self.values("host.py", "-s", "experiment.string=FAST", "--save", "fast.ini"), [5, 5])
        self.assertEqual(self.values("fast.ini"), [5, 5])
        self.assertIn("format = 2", (self.folder / "fast.ini").read_text())
        left_out = found(self.report("run", "host.py"), "input-string-left-out")
        self.assertEqual(left_out["line"], 4)
        self.assertIn("experiment.string=FAST", left_out["fix"])
        wrong = self.report("run", "host.py", "-s", "experiment.string=FAT", code=2)
        self.assertIn("FAST", found(wrong, "input-unknown-string")["fix"])

    def test_a_kernel_that_is_made_at_run_time_points_to_capture(self):
        self.write("host.py", SEVERAL)
        error = found(self.report("run", "host.py", "-k", "made", code=2), "input-source-made-at-run-time")
        self.assertEqual(error["line"], 6)
        self.assertIn("f-string", error["message"])
        self.assertIn("clexplore capture -o DIR -- python3 host.py", error["fix"])

    def test_a_name_that_the_program_may_add_points_to_capture(self):
        self.write("host.py", "s = '__kernel void k(__global int *a) { struct_t s; a[0] = helper(s); }'")
        self.assertIn("clexplore capture", found(self.report("run", "host.py", code=1), "build-string-may-be-partial")["fix"])

    def test_raw_string_files_open_alone_and_as_headers(self):
        self.write("common.opencl", '// A part.\nR"(\n#define FOUR 4\n)"\n')
        self.write("set.opencl", 'R"(\n__kernel void set(__global int *a)\n)"\n// Its body.\nR"({ a[get_global_id(0)] = FOUR; })"\n')
        self.write("all.cl", '#include "common.opencl"\n#include "set.opencl"\n')
        self.assertEqual(self.values("set.opencl", "-D", "FOUR=3"), [3, 3])
        self.assertEqual(self.values("all.cl"), [4, 4])
