"""A finding's id never changes. data/contract/finding-ids.txt lists those that were released."""

import re

from harness import DATA, ROOT, Case

KINDS = re.findall(r'"([a-z-]+)"', re.search(r"names\[FINDING_KIND_COUNT\] = \{(.*?)\}",
                                             (ROOT / "src/base/finding.c").read_text(), re.DOTALL)[1])
SOURCE = "\n".join(path.read_text() for path in sorted(ROOT.glob("src/**/*.c")))
ID = rf'"((?:{"|".join(KINDS)})(?:-[a-z0-9]+)+)"'
ASKED = r'finding_is\([^";{]*"([^"]*)"'


class Ids(Case):
    given = set(re.findall(ID, re.sub(ASKED, "", SOURCE)))

    def test_every_released_id_is_still_given(self):
        released = set((DATA / "contract/finding-ids.txt").read_text().split())
        self.assertGreater(len(released), 100)
        self.assertEqual(released - self.given, set())

    def test_every_id_starts_with_its_kind(self):
        first_arguments = re.findall(r'findings_(?:add|input_error)\([^,"]*,\s*"([^"]*)"', SOURCE)
        self.assertGreater(len(first_arguments), 100)
        self.assertEqual(set(first_arguments) - self.given, set())

    def test_code_asks_only_for_ids_that_are_given(self):
        asked = set(re.findall(ASKED, SOURCE))
        self.assertTrue(asked)
        self.assertEqual(asked - self.given, set())
