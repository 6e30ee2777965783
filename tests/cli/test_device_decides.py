"""The device's compiler decides on macros and groups, and a result is that of a first launch."""
import resource
import subprocess

from harness import DATA, PATIENCE, PROGRAM, Case, cpu_drivers_only
from machine import oclgrind_library

FAULTS = DATA / "faults"
CL2 = ("--options", "-cl-std=CL2.0")


def ids(report):
    return [finding["id"] for finding in report["findings"]]


class DeviceDecides(Case):
    def values(self, *arguments):
        return self.report("run", *arguments, "--print", "out")["buffers"]["out"]["values"]

    def test_a_struct_has_the_fields_that_the_device_sees(self):
        self.assertRegex(self.clexplore("run", FAULTS / "device-macro.cl", "-g", 2, "--print", "r").stdout, "second")

    def test_conditions_take_the_branches_of_the_compiler(self):
        conditions = ["__OPENCL_C_VERSION__ >= 200", "defined(__IMAGE_SUPPORT__)", "__FAST_RELAXED_MATH__", "VERSION > 120",
                      "defined __opencl_c_int64", "defined(cl_khr_fp16)", "INT_MAX > 40000", "defined(M_PI_F)",
                      "defined(__clang__) && __clang_major__ > 3", "__has_builtin(__builtin_expect)", "defined(NOWHERE)"]
        fields = "".join(f"#if {condition}\nint f{i};\n#endif\n" for i, condition in enumerate(conditions))
        stores = "".join(f"#if {condition}\nout->f{i} = {700 + i};\n#endif\n" for i, condition in enumerate(conditions))
        self.write("k.cl", f"#define VERSION __OPENCL_VERSION__\ntypedef struct {{ int first;\n{fields}}} s;\n"
                           f"kernel void k(global s *out, global int *size) {{ *size = sizeof(s);\n{stores}}}")
        for options in "-w", "-cl-fast-relaxed-math -cl-std=CL3.0":
            with self.subTest(options):
                buffers = self.report("run", "k.cl", "-g", 1, "-s", "out.count=1", "-s", "out.fill=0", "--options", options,
                                      "--print", "out", "--print", "size")["buffers"]
                self.assertEqual(str(buffers["out"]["values"]).count(" 7"), buffers["size"]["values"][0] // 4 - 1)

    def test_literals_keep_their_characters(self):
        self.assertEqual(self.values(FAULTS / "literal.cl", "-s", "out.count=1"), [5])
        self.write("k.cl", '/* " */ kernel\u00a0void k(global int *out) { out[0] =\u200b sizeof("\\"\u200b\ufeff\u3000");\u00a0}'
                   .encode("utf-16"))
        self.assertEqual(self.values("k.cl", "-s", "out.count=1"), [11])

    @cpu_drivers_only
    def test_variables_start_with_their_first_values(self):
        self.assertEqual(sorted(self.values(FAULTS / "program-variable.cl", "-g", 4, *CL2)), [0, 1, 2, 3])
        self.write("k.cl", "int take(void) { static global int next = 0; return atomic_inc(&next); }\n"
                           "kernel void k(global int *out) { out[take()] = 7; }")
        self.assertEqual(self.values("k.cl", "-g", 4, "-s", "out.count=4", *CL2), [7] * 4)
        self.assertEqual(sorted(self.values(FAULTS / "program-variable.cl", "-g", 4, "-l", 2, "--group", 1, *CL2)[2:]), [0, 1])
        self.report("sweep", "k.cl", "-g", 4, "-s", "out.count=4", "-s", "out.expect=7", "--over", "local=1,2", *CL2)

    @cpu_drivers_only
    def test_kernels_that_share_a_variable_get_a_warning_on_pocl(self):
        self.write("k.ini", "[experiment]\nsource = k.cl\noptions = -cl-std=CL2.0\n[step a]\nglobal = 1\n[step b]\nglobal = 1\n")
        for text, warns in (("global int c = 0;\nkernel void a(global int *y) { c = 42; }\nkernel void b(global int *y) { *y = c; }", True),
                            ("kernel void a(global int *y) { y[1] = 42; }\nkernel void b(global int *y) { *y = y[1]; }", False)):
            self.write("k.cl", text)
            report = self.report("run", "k.ini", "-d", "pocl", "-s", "y.count=2")
            self.assertEqual("driver-variables-not-shared" in ids(report), warns)

    @cpu_drivers_only
    def test_uneven_groups_run_where_the_device_and_the_language_allow_them(self):
        self.register("oclgrind.icd", f"{oclgrind_library()}\n")
        run = FAULTS / "uneven-groups.cl", "-g", 10, "-l", 4
        self.assertEqual(self.values(*run, "-d", "oclgrind", *CL2), [4] * 8 + [2] * 2)
        for refused in ("-d", "oclgrind"), ("-d", "pocl", *CL2), ("-d", "oclgrind", "--options", "-cl-std=CL2.0 -cl-uniform-work-group-size"):
            self.assertIn("launch-uneven-groups", ids(self.report("run", *run, *refused, code=1)))

    @cpu_drivers_only
    def test_too_much_printf_is_named(self):
        self.use_drivers("rusticl")
        self.assertIn("crash-printf-buffer-full", ids(self.report("run", FAULTS / "printf-flood.cl", "-g", 100000, code=1)))
        self.write("k.cl", (FAULTS / "printf-flood.cl").read_text().replace("printf", "if (get_global_id(0) < 10) printf"))
        self.report("run", "k.cl", "-g", 100000)

    @cpu_drivers_only
    def test_compiling_at_the_launch_is_not_a_timeout(self):
        self.environment["POCL_CACHE_DIR"] = str(self.folder / "cache")
        body = "".join(f"x = sin(x) + out[(i + {n}) % 4];\n" for n in range(200))
        self.write("k.cl", f"kernel void k(global float *out) {{ int i = get_global_id(0); float x = i;\n{body}out[i] = x; }}")
        self.report("run", "k.cl", "-g", 4, "--timeout", 0.5)

    @cpu_drivers_only
    def test_many_buffers_fit_in_a_limited_address_space(self):
        self.write("k.cl", "kernel void k(" + ", ".join(f"global int *b{n}" for n in range(100)) + ") { b99[get_global_id(0) + 1] = 1; }")
        # AddressSanitizer needs the whole address space, so only the plain build runs under the limit.
        has_asan = "asan" in subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=False).stdout
        done = subprocess.run([PROGRAM, "run", "k.cl", "-g", "4", "-s", "b99.count=4"], cwd=self.folder, env=self.environment,
                              capture_output=True, text=True, timeout=PATIENCE, check=False,
                              preexec_fn=None if has_asan else lambda: resource.setrlimit(resource.RLIMIT_AS, (4000000 << 10,) * 2))
        self.assertIn("[out-of-bounds]", done.stderr)

    @cpu_drivers_only
    def test_a_constant_is_not_shown_as_private_memory(self):
        self.assertNotIn("private", self.clexplore("run", FAULTS / "literal.cl").stdout)
