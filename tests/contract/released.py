"""What the contract tests share.

They pin the first release: what scripts rely on, and the files that users saved. They check that each released
thing still exists and means the same. They check no sentence's wording, and allow new flags, keys and commands.
Never edit one, or a file in data/contract or data/formats, to make a change in the program pass.
"""

import json
import shlex

from harness import DATA
from machine import installed, oclgrind_library
from screen import ScreenCase
from small import refuse_constant

FORMATS = DATA / "formats"
STATE = ".home/.local/state/clexplore"
CONFIG = ".home/.config/clexplore"

NULL = type(None)
NUMBER = (int, float)
FINDING = {"kind": str, "severity": str, "message": str,
           "fix?": str, "file?": str, "line?": int, "column?": int, "buffer?": str, "index?": int}
DEVICE = {"id": int, "name": str, "platform": str, "type": str, "registered": bool, "driver": str}


class ContractCase(ScreenCase):
    """Its folder holds the files of data/contract."""

    def setUp(self):
        super().setUp()
        self.copy(DATA / "contract", ".")

    def copy(self, source, name):
        """Copies a file or a folder's files, which can be written even where the source tree cannot."""
        for file in source.rglob("*") if source.is_dir() else [source]:
            if file.is_file():
                self.write(self.folder / name / file.relative_to(source), file.read_bytes())
        return self.folder / name

    def shell(self, line, code=0):
        """Runs the program with the words of `line`."""
        return self.clexplore(*shlex.split(line), code=code)

    def parsed(self, line, code=0):
        """The one JSON object that `line` prints. --json is added at its end, unless it is there."""
        report = json.loads(self.shell(line if "--json" in line else f"{line} --json", code).stdout,
                            parse_constant=refuse_constant)
        self.assertIsInstance(report["findings"], list)
        for finding in report["findings"]:
            self.assert_shape(finding, FINDING)
        return report

    def assert_shape(self, value, shape, path="report"):
        """A shape is a type, a tuple of types, a value, [SHAPE] for a list that is not empty, or a dict of shapes.

        A key that ends in ? may be missing. Keys that the shape lacks are allowed."""
        if isinstance(shape, dict) and shape:
            self.assertIsInstance(value, dict, path)
            for key, inner in shape.items():
                name = key.rstrip("?")
                if name == key or name in value:
                    self.assertIn(name, value, path)
                    self.assert_shape(value[name], inner, f"{path}.{name}")
        elif isinstance(shape, list) and len(shape) == 1:
            self.assertTrue(isinstance(value, list) and value, f"{path} is {value!r}")
            for index, item in enumerate(value):
                self.assert_shape(item, shape[0], f"{path}[{index}]")
        elif isinstance(shape, (type, tuple)):
            self.assertIn(type(value), shape if isinstance(shape, tuple) else [shape], f"{path} is {value!r}")
        else:
            self.assertEqual(json.dumps(value), json.dumps(shape), path)  # in Python, 1 == 1.0 == True

    def assert_no_complaint(self, report):
        self.assertEqual([finding for finding in report["findings"] if finding["severity"] != "note"], [])

    def hide_oclgrind(self):
        """Leaves only the registered drivers to be found."""
        root = self.folder / ".root"
        self.copy(installed("libOpenCL.so.1"), root / "usr/lib/libOpenCL.so.1")
        self.environment["CLEXPLORE_SYSROOT"] = str(root)

    def use_only_oclgrind(self):
        """For a barrier that not all work-items reach, where a real device may hang, crash or go on."""
        self.use_drivers()
        self.register("oclgrind.icd", f"{oclgrind_library()}\n")

    def remove_drivers(self):
        self.use_drivers()
        self.hide_oclgrind()
