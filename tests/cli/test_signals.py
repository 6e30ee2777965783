"""However the program ends, no worker stays behind."""

import re
import select
import signal
import subprocess
import time

from harness import PATIENCE, PROGRAM
from small import SmallCase

LONG_REPORT = ("run", "vector-add", "-s", "n=200000", "--repeat", "1", "--print", "output")


class Signals(SmallCase):
    def start(self, *arguments, stdout=subprocess.PIPE):
        # An interactive shell gives Ctrl-C its default action, which a test runner may not have.
        process = subprocess.Popen(["env", "--default-signal", PROGRAM, *arguments], cwd=self.folder,
                                   env=self.environment, stdin=subprocess.DEVNULL, stdout=stdout,
                                   stderr=subprocess.PIPE)
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.02)

    def assert_dies_of(self, process, number):
        self.assertEqual(process.wait(PATIENCE), -number)
        self.wait_until(lambda: not self.workers())

    def test_a_signal_during_an_endless_kernel_ends_the_worker_too(self):
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL):
            with self.subTest(number):
                log = self.write("calls", "")
                self.environment.update(LD_PRELOAD=self.tracer(), TRACE_CALLS=str(log))
                process = self.start("run", "small.cl", "-k", "spin", "-s", "stop.values=0 0 0", "--timeout", "1000",
                                     "--save", "never.ini")
                self.wait_until(lambda: re.search("(?s)clCreateBuffer 12 .*clEnqueueNDRangeKernel", log.read_text()))
                self.assertTrue(self.workers())
                process.send_signal(number)
                self.assert_dies_of(process, number)
                self.assertFalse((self.folder / "never.ini").exists())

    def test_ctrl_c_ends_a_report_that_nobody_reads(self):
        process = self.start(*LONG_REPORT)
        self.assertTrue(select.select([process.stdout], [], [], PATIENCE)[0])
        process.send_signal(signal.SIGINT)
        self.assert_dies_of(process, signal.SIGINT)

    def test_a_closed_pipe_ends_it_quietly(self):
        process = self.start(*LONG_REPORT)
        self.assertEqual(process.stdout.read(6), b"device")
        process.stdout.close()
        self.assert_dies_of(process, signal.SIGPIPE)
        self.assertEqual(process.stderr.read(), b"")

    def test_output_that_cannot_be_written_is_an_error(self):
        with open("/dev/full", "wb") as full:
            process = self.start("run", "hello", stdout=full)
        self.assertIn(b"cannot write the output", process.communicate(timeout=PATIENCE)[1])
        self.assertEqual((process.returncode, self.workers()), (2, []))
