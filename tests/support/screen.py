"""Drives the real program in tmux. Every wait is for a condition, never for a time."""

import re
import shlex
import subprocess
import time

from harness import PATIENCE, PROGRAM, Case

# The default theme's selection has a cyan background, and the pane or menu with the focus has a heavy frame.
SELECTION = re.compile(r"(┃)(?:\033\[[\d;]*m| )*?\033\[46m")
STYLE = re.compile(r"\033\[[\d;]*m")
FOCUSED_TITLE = re.compile(r"┏(?:[^━┓]*?\[| )(\w+)")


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

    def find(self, pattern, lines=slice(None)):
        """The column and line at which the pattern, or its last group, first shows."""
        def look():
            for y, line in list(enumerate(self.screen().splitlines()))[lines]:
                if found := re.search(pattern, line):
                    return found.start(found.lastindex or 0), y
            return None

        return self.wait(look, repr(pattern))

    def click_on(self, pattern):
        self.click(*self.find(pattern))

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)

    def focus(self, name):
        """Goes to the pane whose title, or whose tab on top, is `name`."""
        def title():
            found = FOCUSED_TITLE.search(self.screen())
            return found and found[1]

        passed = []
        while (current := self.wait(title, "a pane with the focus")) != name:
            self.assertNotIn(current, passed, f"there is no pane {name!r}")
            passed.append(current)
            self.press("Tab")
            self.wait(lambda: title() not in (None, current), f"the pane after {current!r}")

    def rows(self):
        """The texts of the rows of the list or menu with the focus, and the index of the selected one."""
        def look():
            styled = self.screen("-e").splitlines()
            marks = [(len(STYLE.sub("", line[:found.end(1)])), y) for y, line in enumerate(styled)
                     for found in SELECTION.finditer(line)]
            if not marks:
                return None
            x, y = max(marks)  # a menu starts to the right of the pane under it, whose row stays selected
            lines = [STYLE.sub("", line) for line in styled]
            return [re.split("[┃▐]", line[x:])[0].strip() if line[x - 1:x] == "┃" else "" for line in lines], y

        return self.wait(look, "a selected row")

    def select(self, *labels):
        """Moves to the row that starts with the first label, and from there down to the next, as in "in", "fill"."""
        def place():
            rows, at = self.rows()
            return at, rows[at].split()[:1]

        for nth, label in enumerate(labels):
            has_label = re.compile(rf"{re.escape(label)}( |$)").match
            while True:
                rows, at = self.rows()
                if has_label(rows[at]):
                    break
                self.press("Up" if not nth and any(map(has_label, rows[:at])) else "Down")
                self.wait(lambda: place() != (at, rows[at].split()[:1]), f"the row {label!r}")

    def choose(self, *labels):
        self.select(*labels)
        self.press("Enter")

    def change(self, labels, text):
        """Types into a row of the form, such as "global" or "in fill"."""
        def is_typing():
            return self.tmux("display", "-p", "#{cursor_flag}").strip() == "1"

        self.choose(*labels.split())
        self.wait(is_typing, "the open field")
        self.press("C-u")
        self.type(text)
        self.press("Enter")
        self.wait(lambda: not is_typing(), "the closed field")

    def assign(self, assignment):
        self.press(":")
        self.type(assignment)
        self.press("Enter")

    def quit(self, *answer):
        self.press("q", *answer)
        self.see("ended with 0, terminal sane")
        self.assertEqual(self.workers(), [])
