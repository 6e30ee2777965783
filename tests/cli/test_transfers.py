"""Each transfer mode makes the calls that it names, as seen from between the worker and the driver."""

from harness import cpu_drivers_only
from small import SmallCase, values

READ_WRITE, READ_ONLY, USE_HOST_PTR, ALLOC_HOST_PTR, COPY_HOST_PTR = 1, 4, 8, 16, 32
MAP_READ, MAP_WRITE = 1, 2
BLOCKING, NON_BLOCKING = 1, 0

LAUNCH = ("clEnqueueNDRangeKernel", 0, 0)
UNMAP = ("clEnqueueUnmapMemObject", 0, 0)
READ = ("clEnqueueReadBuffer", 0, BLOCKING)
READ_BY_MAP = [("clEnqueueMapBuffer", MAP_READ, BLOCKING), UNMAP]

# The flags beside the access, and the calls between creating the buffer and having read it.
MODES = {
    "write": (0, [("clEnqueueWriteBuffer", 0, BLOCKING), LAUNCH, READ]),
    "write-async": (0, [("clEnqueueWriteBuffer", 0, NON_BLOCKING), LAUNCH, ("clEnqueueReadBuffer", 0, NON_BLOCKING)]),
    "map": (ALLOC_HOST_PTR, [("clEnqueueMapBuffer", MAP_WRITE, BLOCKING), UNMAP, LAUNCH, *READ_BY_MAP]),
    "use-host-ptr": (USE_HOST_PTR, [LAUNCH, *READ_BY_MAP]),
    "copy-host-ptr": (COPY_HOST_PTR, [LAUNCH, READ]),
}


class Transfers(SmallCase):
    def traced(self, mode, *options):
        """The report, and the calls on y (12 bytes) and on x (20 bytes), each with the launches."""
        log = self.write("calls", "")
        self.environment.update(LD_PRELOAD=self.tracer(), TRACE_CALLS=str(log))
        report = self.kernel("saxpy", "alpha=2", "x.values=1 2 3 4 5", "y.values=10 20 30", f"x.transfer={mode}",
                             f"y.transfer={mode}", options=["-g", 3, "--print", "y", *options])
        self.assertEqual(values(report, "y"), [12, 24, 36])
        lines = [line.split() for line in log.read_text().splitlines()]
        while lines[0][1] not in ("12", "20"):  # a kernel of the worker's own measures the structs
            lines.pop(0)
        return report, *([(call, int(flags), int(blocking)) for call, size, flags, blocking in lines
                          if size in ("0", wanted)] for wanted in ("12", "20"))

    def check_modes(self):
        for mode, (flags, calls) in MODES.items():
            with self.subTest(mode):
                expected = [("clCreateBuffer", READ_WRITE | flags, 0), *calls]
                report, on_y, on_x = self.traced(mode, "--no-guard")
                self.assertEqual(on_y[:len(expected)], expected)
                self.assertEqual(on_x[0], ("clCreateBuffer", READ_ONLY | flags, 0))
                named = [transfer["call"] for transfer in report["transfers"] if transfer["buffer"] == "y"]
                self.assertEqual(len(named), 2)
                self.assertLessEqual(set(named), {call for call, _, _ in expected})
                guarded = self.traced(mode)[1]
                self.assertIn(expected, [guarded[at:at + len(expected)] for at in range(len(guarded))])

    def test_each_mode_makes_its_calls_on_pocl(self):
        self.check_modes()

    @cpu_drivers_only
    def test_each_mode_makes_its_calls_on_rusticl(self):
        self.use_drivers("rusticl")
        self.check_modes()
