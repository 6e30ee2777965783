"""What the tests of capture share."""

import configparser
import json
import shutil
import subprocess

from harness import BUILD, PATIENCE, Case

HOST = BUILD / "tests/support/capture-host"


class CaptureCase(Case):
    def capture(self, *command, options=(), code=0):
        """Captures into the folder `out`, and returns its capture.json."""
        shutil.rmtree(self.folder / "out", ignore_errors=True)
        self.done = self.clexplore("capture", "-o", "out", *options, "--", *command, code=code)
        return json.loads((self.folder / "out/capture.json").read_text())

    def capture_unchanged(self, *command, options=(), code=0, clean=True):
        """Also runs the program alone, which must print the same. With `clean`, there must be no finding."""
        alone = subprocess.run(list(map(str, command)), cwd=self.folder, env=self.environment, capture_output=True,
                               text=True, timeout=PATIENCE, check=False)
        self.assertEqual(alone.returncode, code, alone.stderr)
        index = self.capture(*command, options=options, code=code)
        self.assertEqual(self.done.stdout, alone.stdout)
        self.assertEqual(self.done.stderr.partition("\nclexplore: kept")[0], alone.stderr)
        if clean:
            self.assertEqual(index["findings"], [])
        return index

    def kept(self, index):
        return [launch for launch in index["launches"] if "file" in launch]

    def experiment(self, launch):
        parser = configparser.ConfigParser(interpolation=None)
        parser.optionxform = str
        parser.read(self.folder / "out" / launch["file"])
        return parser

    def assert_replays(self, index):
        """In another place, each kept launch must give the bytes that it gave in the program."""
        moved = self.folder / "other place"
        shutil.rmtree(moved, ignore_errors=True)
        self.assertTrue(self.kept(index))
        (self.folder / "out").rename(moved)
        for launch in self.kept(index):
            experiment = self.experiment({"file": moved / launch["file"]})
            references = {name.split()[1]: section["reference"] for name, section in experiment.items()
                          if "reference" in section}
            self.assertTrue(references, launch)
            report = self.report("run", moved / launch["file"], "--repeat", 1,
                                 *(f"--dump={name}={name}.bin" for name in references))
            self.assertEqual([finding for finding in report["findings"] if finding["kind"] == "guess"], [])
            for name, reference in references.items():
                self.assertEqual((self.folder / f"{name}.bin").read_bytes(), (moved / reference).read_bytes(), launch)
        moved.rename(self.folder / "out")
