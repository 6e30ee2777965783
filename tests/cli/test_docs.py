"""The docs' examples run, their links lead somewhere, and they name every option and action."""

import re
import shutil
import subprocess

from harness import DATA, PATIENCE, PROGRAM, ROOT, Case

DOCS = ROOT / "docs"
PAGES = [ROOT / "README.md", *sorted(DOCS.rglob("*.md"))]
MMUL = """__kernel void mmul(int N, __global const float *A, __global const float *B, __global float *C)
{
    int col = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < N; k++)
        sum += A[row * N + k] * B[k * N + col];
    C[row * N + col] = sum;
}
"""


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


class Docs(Case):
    def lay_out_the_readers_files(self):
        (add,) = blocks(DOCS / "how-to/run-your-kernel.md", "c")
        for name, text in ("my.cl", add), ("add.cl", add), ("mmul.cl", MMUL):
            self.write(name, text)
        for name, source in ("photo.png", "balloons.png"), ("mine.cl", "lessons/02-bounds-solution.cl"):
            shutil.copyfile(ROOT / "kernels" / source, self.folder / name)
        lesson = DOCS / "how-to/write-a-lesson.md"
        (starter,) = blocks(lesson, "c")
        for name, text in ("1-scale.ini", blocks(lesson, "ini")[0]), ("scale.cl", starter), ("scale.md", blocks(lesson, "markdown")[0]):
            self.write(f"week1/{name}", text)
        for name in "week1/scale-solution.cl", "handins/one.cl":
            self.write(name, starter.replace("// TODO", "x[get_global_id(0)] *= 3;"))

    def test_every_command_succeeds_unless_it_says_that_it_must_fail(self):
        self.lay_out_the_readers_files()
        self.environment["PATH"] = f"{PROGRAM.parent}:{self.environment['PATH']}"
        commands = {re.sub("^scripts/run", "clexplore", line): None for page in PAGES for block in blocks(page, "sh")
                    for line in block.splitlines() if line.startswith(("clexplore", "scripts/run", "make -C my-host"))}
        self.assertGreater(len(commands), 25)
        for command in commands:
            with self.subTest(command):
                done = subprocess.run(["bash", "-c", command], cwd=self.folder, env=self.environment, capture_output=True,
                                      stdin=subprocess.DEVNULL, text=True, timeout=PATIENCE, check=False)
                self.assertEqual(done.returncode, int("must fail" in command), done.stderr)

    def test_the_example_files_are_read_without_complaint(self):
        shutil.copy(ROOT / "kernels/saxpy.cl", self.folder)
        self.write("example.ini", blocks(DOCS / "reference/experiments.md", "ini")[0])
        self.assertEqual(self.report("run", "example.ini")["buffers"]["y"]["mismatches"], 0)
        self.write("theme.ini", blocks(DOCS / "how-to/change-colours-and-keys.md", "ini")[0])
        self.clexplore("--theme", "theme.ini")

    def test_an_experiment_of_format_1_opens_whole_and_is_saved_unchanged(self):
        shutil.copytree(DATA / "experiments", self.folder, dirs_exist_ok=True, copy_function=shutil.copyfile)
        saved = self.write("old.ini", (DATA / "formats/experiment-1.ini").read_bytes())
        report = self.report("run", "old.ini", "--save", "old.ini")
        self.assertEqual((report["findings"], report["buffers"]["result"]["mismatches"]), ([], 0))
        self.assertEqual(saved.read_bytes(), (DATA / "formats/experiment-1.ini").read_bytes())

    def test_every_link_leads_to_a_page_and_a_heading_and_the_readme_to_every_page(self):
        for page in PAGES:
            for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text()):
                with self.subTest(page=page.name, link=f"{file}#{anchor}"):
                    self.assertIn(anchor, ["", *anchors(page.parent / file if file else page)])
            self.assertTrue(page == PAGES[0] or f"({page.relative_to(ROOT)})" in PAGES[0].read_text(), page)

    def test_every_option_and_action_is_named(self):
        manual = "".join(page.read_text() for page in PAGES)
        commands = re.findall(r"^  clexplore ([a-z]+) ", self.clexplore("--help").stdout.partition("Options:")[0], re.MULTILINE)
        options = {option for command in commands for option in re.findall(r" (--[a-z-]+)", self.clexplore(command, "--help").stdout)}
        self.assertGreater(len(options), 20)
        self.assertEqual([option for option in options if not re.search(rf"{option}\b", manual)], [])
        source = "".join(path.read_text() for path in (ROOT / "src").rglob("*.c"))
        actions = set(re.findall(r'\{"([a-z-]+)", \{(?:\'|INPUT_|CONTROL)', source))
        table = (DOCS / "reference/settings.md").read_text().partition("| Where | Actions |")[2].partition("\n\n")[0]
        self.assertEqual(sorted(" ".join(re.findall("`(.*)`", table)).split()), sorted(actions))
