"""The test is the terminal here, so that it can be as far behind as it likes."""

import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time

from harness import PATIENCE, PROGRAM, Case

QUESTION, ANSWER = b"\033[5n", b"\033[0n"
TICK = "__kernel void tick(__global const int *now, __global int *next) { *next = *now + 1; }"


class SlowLink(Case):
    def read_until(self, text):
        shown = b""
        while text not in shown:
            self.assertTrue(select.select([self.screen], [], [], PATIENCE)[0], shown[-500:])
            shown += os.read(self.screen, 65536)
        return shown

    def launches(self):
        return (self.folder / "calls").read_text().count("clEnqueueReadBuffer")

    def test_frames_are_skipped_while_it_is_behind_and_keys_are_still_answered(self):
        self.write("tick.cl", TICK)
        self.screen, terminal = pty.openpty()
        self.addCleanup(os.close, self.screen)
        self.addCleanup(os.close, terminal)
        fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("HHHH", 24, 80, 0, 0))
        self.environment.update(TERM="xterm-256color", LD_PRELOAD=self.tracer(),
                                TRACE_CALLS=str(self.folder / "calls"))
        process = subprocess.Popen([PROGRAM, "tick.cl", "-s", "now.feed=next"], env=self.environment, cwd=self.folder,
                                   stdin=terminal, stdout=terminal, stderr=terminal, start_new_session=True)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        self.read_until(b"median of")
        os.write(self.screen, b" ")
        self.read_until(QUESTION)
        os.write(self.screen, ANSWER)
        self.read_until(QUESTION)
        asked, runs = time.monotonic(), self.launches()
        while self.launches() < runs + 4 and time.monotonic() < asked + 3:  # it gives a lost answer up after 5 s
            time.sleep(0.02)
        if time.monotonic() < asked + 4:
            self.assertEqual(select.select([self.screen], [], [], 0)[0], [])
        os.write(self.screen, b"?")
        self.read_until(b"Help: ")
        os.write(self.screen, b"qq" + ANSWER)
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertEqual(fcntl.ioctl(terminal, termios.FIONREAD, bytes(4)), bytes(4))
