"""Drives the real program in tmux. Every wait is for a condition, never for a time."""

import re
import shlex
import subprocess
import time

from harness import PATIENCE, PROGRAM, Case


class ScreenCase(Case):
    terminals = 0  # each has a socket of its own, as the last one's server may still be ending

    def tmux(self, *arguments, check=True, text=None):
        return subprocess.run(["tmux", "-u", "-S", self.folder / f".tmux{self.terminals}", "-f", "/dev/null", *map(str, arguments)],
                              env=self.environment, cwd=self.folder, capture_output=True, input=text,
                              encoding="utf-8", errors="replace", check=check).stdout

    def start(self, *arguments, size=(80, 24), term="xterm-256color"):
        """Afterwards the shell says how the program ended, and whether the terminal's modes are as before."""
        command = shlex.join([str(PROGRAM), *map(str, arguments)])
        self.write(".start", f"before=$(stty -g); TERM={term} sh -c 'echo $$ >.pid; exec \"$@\"' - {command}; code=$?\n"
                             '[ "$(stty -g)" = "$before" ] && modes=sane || modes=changed\n'
                             'echo "ended with $code, terminal $modes"; exec cat\n')
        self.open_terminal("exec sh .start", size)

    def open_terminal(self, command, size=(80, 24)):
        self.environment["SHELL"] = "/bin/sh"
        self.tmux("kill-server", check=False)
        self.terminals += 1
        self.addCleanup(self.tmux, "kill-server", check=False)
        self.tmux("set", "-g", "status", "off", ";", "new-session", "-d", "-x", size[0], "-y", size[1], command)

    def pid(self):
        return int((self.folder / ".pid").read_text())

    def screen(self, *options):
        return self.tmux("capture-pane", "-p", *options)

    def prose(self):
        """The screen without frames and line breaks, for sentences that wrap."""
        return " ".join(re.sub("[│┃▐▸]", " ", self.screen()).split())

    def wait(self, condition, what):
        deadline = time.monotonic() + PATIENCE
        while not (outcome := condition()):
            if time.monotonic() > deadline:
                self.fail(f"waited in vain for {what}:\n{self.screen()}")
            time.sleep(0.03)
        return outcome

    def see(self, pattern):
        def look():
            text = self.prose()
            found = re.search(pattern, text)
            if not found and "ended with" in text and "terminal" in text:
                self.fail(f"the program ended before showing {pattern!r}:\n{self.screen('-S', '-200')}")
            return found

        return self.wait(look, repr(pattern))

    def see_no(self, pattern):
        self.wait(lambda: not re.search(pattern, self.prose()), f"the end of {pattern!r}")

    def press(self, *keys):
        for key in keys:
            self.tmux("send-keys", key)
            if key == "Escape":  # or the next key would be read as part of an escape sequence
                self.tmux("send-keys", "C-g")

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def click(self, x, y):
        self.type(f"\033[<0;{x + 1};{y + 1}M\033[<0;{x + 1};{y + 1}m")

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)

    def change(self, row, text):
        """Types into the form's row of that number, counted from 0."""
        self.press("Home", *["Down"] * row, "Enter", "C-u")
        self.type(text)
        self.press("Enter")

    def assign(self, assignment):
        self.press(":")
        self.type(assignment)
        self.press("Enter")

    def quit(self, *answer):
        self.press("q", *answer)
        self.see("ended with 0, terminal sane")
        self.assertEqual(self.workers(), [])
