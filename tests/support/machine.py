"""A made-up machine around the real drivers, for the tests of the doctor and of finding drivers."""

import functools
import json
import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

from harness import BUILD, PATIENCE, PROGRAM, Case

NOBODY = 65534


@functools.cache
def installed(name):
    """The file that the dynamic linker has for a library's name."""
    cache = subprocess.run(["/sbin/ldconfig", "-p"], capture_output=True, text=True, check=True).stdout
    return Path(re.search(rf"^\s*{re.escape(name)} .*=> (.*)$", cache, re.MULTILINE)[1])


def oclgrind_library():
    return next(path for pattern in ("lib*/oclgrind", "lib/*/oclgrind", "lib*")
                for path in Path("/usr").glob(f"{pattern}/liboclgrind-rt-icd.so"))


class Machine(Case):
    """Has a loader and Debian's name, and otherwise only what a test puts there."""

    def setUp(self):
        super().setUp()
        self.root = self.folder / ".root"
        self.environment["CLEXPLORE_SYSROOT"] = str(self.root)
        self.put("etc/os-release", 'PRETTY_NAME="Test Linux"\nID=debian\n')
        self.link("usr/lib/libOpenCL.so.1", installed("libOpenCL.so.1"))

    def put(self, name, contents):
        return self.write(self.root / name, contents)

    def link(self, name, target):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.symlink_to(target)
        return path

    def about(self, report, words):
        """The one finding whose message has these words."""
        found = [finding for finding in report["findings"] if words in finding["message"]]
        self.assertEqual(len(found), 1, f"{words!r} in {json.dumps(report['findings'], indent=1)}")
        return found[0]

    def assert_silent_about(self, report, words):
        self.assertEqual([finding for finding in report["findings"] if words in finding["message"]], [])

    def after_pasting(self, finding):
        """What the doctor says in a shell into which the fix was pasted."""
        self.assertNotRegex(finding["fix"].split("#")[0], r"sudo|install| /etc")
        done = subprocess.run(["sh", "-ec", f"{finding['fix']}\n{shlex.quote(str(PROGRAM))} doctor --json"],
                              cwd=self.folder, env={**self.environment, "TMPDIR": str(self.folder)},
                              capture_output=True, text=True, timeout=PATIENCE, check=False)
        self.assertEqual(done.returncode, 0, done.stdout + done.stderr)
        return json.loads(done.stdout[done.stdout.index("{"):])

    def doctor_as_plain_user(self):
        """The doctor's report for a user who is not root, from a copy that such a user can reach."""
        copy = self.folder / ".program"
        shutil.copytree(BUILD / "kernels/doctor", copy / "kernels/doctor")
        for name in ("clexplore", "clexplore-worker"):
            shutil.copy(BUILD / name, copy)
        self.folder.chmod(0o755)
        user = {"user": NOBODY, "group": NOBODY, "extra_groups": []} if os.geteuid() == 0 else {}
        done = subprocess.run([copy / "clexplore", "doctor", "--json"], cwd=self.folder, env=self.environment,
                              capture_output=True, text=True, timeout=PATIENCE, check=False, **user)
        self.assertIn(done.returncode, (0, 3), done.stderr)
        return json.loads(done.stdout)
