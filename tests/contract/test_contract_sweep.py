"""A [sweep] section and a file of `sweep --resume` keep opening."""

import json

from released import FORMATS, ContractCase


class SweepFiles(ContractCase):
    def test_a_saved_sweep_goes_on(self):
        self.copy(FORMATS / "sweep", ".")
        self.shell("sweep spin.ini --over more=0 --repeat 1 --resume here.jsonl")
        device = json.loads((self.folder / "here.jsonl").read_text().splitlines()[0])["device"]
        self.write("spin.jsonl", (self.folder / "spin.jsonl").read_text().replace('"@DEVICE@"', json.dumps(device)))
        results = self.parsed("sweep spin.ini --repeat 1 --resume spin.jsonl")["results"]
        self.assertEqual((len(results), sum(result["resumed"] for result in results)), (7, 6))
        self.assert_shape(results[-1], {"set": {"wrong": 1}, "ok": False, "resumed": True})
