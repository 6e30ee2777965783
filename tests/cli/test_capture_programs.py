"""Capture, with real programs and libraries. None may get a finding that it does not deserve."""

import subprocess

from capturing import HOST, CaptureCase
from harness import cpu_drivers_only

PYTHON = "/usr/bin/python3"  # the one that sees Debian's packages

PYOPENCL = '''
import sys, numpy as np, pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
kernel = cl.Program(queue.context, """
typedef struct { float scale; int offset; } P;
kernel void rows(global const float *m, global float *out, P p) { int r = get_global_id(0); out[r] = m[4 * r] * p.scale * GAIN + p.offset; }
""").build("-DGAIN=3").rows
m = array.to_device(queue, np.arange(12, dtype=sys.argv[1]))
out = array.to_device(queue, np.zeros(3, "f4"))
p = np.array((2.0, 1), dtype=[("scale", "f4"), ("offset", sys.argv[2])])
kernel(queue, (3,), None, m.data, out.data, p)
print((out * out if sys.argv[1] == "f4" else out).get())
'''

# Its arguments are the value to write, the build options, and the global size of each launch.
ONE_VALUE = '''
import sys, pyopencl as cl
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
kernel = cl.Program(queue.context, "kernel void put(global int *a) { a[0] = %s; }" % sys.argv[1]).build(sys.argv[2].split()).put
buffer = cl.Buffer(queue.context, cl.mem_flags.READ_WRITE, 4)
for size in sys.argv[3:]:
    kernel(queue, (int(size),), None, buffer)
queue.finish()
'''

UNIONS = '''
import numpy as np, pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
kernel = cl.Program(queue.context, """
typedef union { uchar tag; int i; } Small;
typedef union { int i; uchar tag; } Whole;
typedef struct { int a; union { short low; int i; }; } Unnamed;
kernel void put(global Small *s, global Whole *w, Small v, Unnamed u) { s->i = w->i = v.i + u.i; }
""").build().put
s, w = (array.to_device(queue, np.zeros(1, "i4")) for _ in "sw")
kernel(queue, (1,), None, s.data, w.data, np.int32(1000), np.array([1, 70000], "i4"))
queue.finish()
'''

OPENCV = '''
import cv2, numpy as np
picture = cv2.UMat(np.random.default_rng(1).integers(0, 255, (16, 24, 3), dtype="u1"))
grey = cv2.cvtColor(picture, cv2.COLOR_BGR2GRAY)
cv2.add(grey, grey, grey)
print(grey.get().sum())
'''

CLBLAST = '''
import ctypes as c, numpy as np, pyopencl as cl, pyopencl.array as array
queue = cl.CommandQueue(cl.create_some_context(interactive=False))
x, y = (array.to_device(queue, np.random.default_rng(seed).random(100, "f4")) for seed in (1, 2))
n = c.c_size_t
print(c.CDLL("libclblast.so.1").CLBlastSaxpy(n(100), c.c_float(0.1), n(x.data.int_ptr), n(0), n(1), n(y.data.int_ptr), n(0),
                                             n(1), c.byref(n(queue.int_ptr)), None), y.get().sum())
'''


@cpu_drivers_only
class RealPrograms(CaptureCase):
    def test_pyopencl_with_its_cache_filled(self):
        self.write("app.py", PYOPENCL)
        index = self.capture_unchanged(PYTHON, "app.py", "f4", "i4")
        self.assertEqual([launch["kernel"] for launch in self.kept(index)], ["rows", "multiply"])
        self.assert_replays(index)
        index = self.capture(PYTHON, "app.py", "f8", "i8")  # PoCL itself accepts the struct
        self.assertEqual([finding["id"] for finding in index["findings"]],
                         ["launch-host-argument-size", "launch-host-doubles-as-floats"])

    def test_a_character_in_the_build_options_stays_one(self):
        self.write("app.py", ONE_VALUE)
        self.assert_replays(self.capture(PYTHON, "app.py", "A + B * C", r"-DA='0' -D B=('\n'+1) -DC=';'", 1))

    def test_a_launch_without_work_items_does_not_count_as_the_first(self):
        self.write("app.py", ONE_VALUE)
        index = self.capture(PYTHON, "app.py", "1", "", 0, 0, 1)
        self.assertEqual(([launch["number"] for launch in self.kept(index)], index["findings"]), ([3], []))

    def test_a_replay_says_why_its_line_numbers_differ(self):
        self.write("app.py", ONE_VALUE)
        self.capture(PYTHON, "app.py", "__LINE__", "-DA=1", 1)
        findings = self.report("run", "out/001-put.ini", code=1)["findings"]
        self.assertEqual([it["line"] for it in findings if it["id"] == "build-line-macro-differs"], [1])
        self.write("plain.cl", "kernel void put(global int *a) { a[0] = __LINE__; }")
        self.assertNotIn("__LINE__", self.clexplore("run", "plain.cl", "-g", 1).stderr)

    def test_a_union_keeps_all_its_bytes_and_a_partial_comparison_is_named(self):
        self.write("app.py", UNIONS)
        self.assert_replays(self.capture(PYTHON, "app.py"))
        (result,) = self.report("test", "out")["results"]
        self.assertEqual([(it["id"], it["buffer"]) for it in result["findings"]], [("mismatch-union-compared-in-part", "s")])

    def test_opencv_with_its_cache_filled(self):
        self.write("app.py", OPENCV)
        self.environment.update(OPENCV_OPENCL_DEVICE=":CPU:", XDG_CACHE_HOME=str(self.folder))
        self.assert_replays(self.capture_unchanged(PYTHON, "app.py"))
        self.assertEqual(len(self.kept(self.capture("env", "-u", "OPENCL_LAYERS", PYTHON, "app.py"))), 2)

    def test_clblast(self):
        self.write("app.py", CLBLAST)
        self.assert_replays(self.capture_unchanged(PYTHON, "app.py"))

    def test_an_ffmpeg_filter_replays_and_can_be_checked_and_swept(self):
        index = self.capture_unchanged(
            "ffmpeg", "-v", "error", "-init_hw_device", "opencl=cl:0.0", "-filter_hw_device", "cl", "-f", "lavfi",
            "-i", "testsrc=size=16x8:rate=2:duration=1", "-vf",
            "format=yuv420p,hwupload,sobel_opencl,hwdownload,format=yuv420p", "-f", "md5", "-")
        self.assert_replays(index)
        self.assertEqual(self.report("run", "out/001-sobel_global.ini", "--check")["checked"], "part")  # as for all images
        self.assertTrue(self.report("debug", "out/001-sobel_global.ini", "--element", "dst[37]")["why"])
        results = self.report("sweep", "out/001-sobel_global.ini", "--over", "local=4x4,8x2", "--repeat", 1)["results"]
        self.assertEqual([result["ok"] for result in results], [True, True])

    def test_overlapping_sub_buffers_survive_an_export_and_a_second_capture(self):
        first = self.experiment(self.capture(HOST, "sharing", options=["-k", "shift"])["launches"][1])
        self.assertEqual(self.report("run", "out/002-shift.ini", "--check")["checked"], "all")
        self.clexplore("export", "out/002-shift.ini", "-o", "host")
        subprocess.run(["make", "-s", "-C", self.folder / "host"], check=True)
        second = self.experiment(self.capture("make", "-s", "-C", "host", "run")["launches"][0])
        for section in ("buffer a", "step shift"):
            self.assertEqual(dict(second[section]), dict(first[section]))

    def test_on_rusticl(self):
        self.use_drivers("rusticl")
        self.assert_replays(self.capture_unchanged(HOST, "loop"))
