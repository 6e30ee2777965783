"""No bundled lesson has its code or its task cut."""

import configparser
import re
from itertools import takewhile

from harness import ROOT
from screen import ScreenCase


class Lesson:
    def __init__(self, path):
        file = configparser.ConfigParser(interpolation=None, strict=False, allow_no_value=True)
        file.read(path, encoding="utf-8")
        self.name = path.stem.split("-", 1)[1]
        self.title = file["experiment"]["title"]
        self.starter, self.solution, text = ((path.parent / name).read_text().splitlines() for name in (
            file["experiment"]["source"], file["lesson"]["solution"], file["lesson"]["text"]))
        text = re.sub(r"(?ms)^```\w*\n(.*?)^```\n", lambda block: re.sub("(?m)^(?=.)", "    ", block[1]), "\n".join(text) + "\n")
        self.code = re.findall(r"(?m)^    (.*)", text)
        self.task = re.search(r"(?m)^(Your task|Task):(.+\n)+(\n?((    |- |\d\. ).*\n)(.+\n)*)*", text)[0]

    def task_pattern(self):
        pieces = re.split(r"\{[a-z-]+\}", re.sub(r"`|\*\*|\s", "", self.task))
        return ".+".join(map(re.escape, pieces))


LESSONS = [Lesson(path) for path in sorted((ROOT / "kernels/lessons").glob("*.ini"))]


def pane(screen, title):
    """The lines inside the frame of that pane; or none."""
    lines = screen.splitlines()
    for top, line in enumerate(lines):
        if found := re.search(rf"[┌┏] {title} [^┐┓]*[┐┓]", line):
            left, right = found.start(), found.end() - 1
            bottom = next((y for y in range(top, len(lines)) if lines[y][left:left + 1] in ("└", "┗")), top)
            return [line[left + 1:right] for line in lines[top + 1:bottom]]
    return []


class EveryLesson(ScreenCase):
    def wait_until_whole(self, lesson, needs_source=True):
        def is_whole():
            screen = self.screen()
            text, source = pane(screen, "Lesson"), pane(screen, "Source")
            if lesson.title not in screen or not re.search(lesson.task_pattern(), re.sub(r"\s|\*\*|`", "", "".join(text))):
                return False
            code = takewhile(lambda line: not re.match(r"Line \d+:", line), source)  # an error's text may wrap at a number
            numbered = [found for line in code if (found := re.match(r" *(\d+)[ ●](.*)", line))]
            shown = [(lesson.starter + [""])[int(found[1]) - 1:][:1] == [found[2].split("◂")[0].rstrip()] for found in numbered]
            return (max(map(len, lesson.code), default=0) <= len(text[0]) and all(shown)
                    and (numbered and max(map(len, lesson.starter)) <= len(numbered[0][2]) or not (source or needs_source)))

        self.wait(is_whole, f"the whole task and whole lines of the lesson {lesson.name}")

    def go_through_the_course(self, size):
        self.start(LESSONS[0].name, size=size)
        for lesson in LESSONS:
            self.wait_until_whole(lesson, needs_source=size != (80, 24))
            if size == (80, 24):
                if LESSONS.index(lesson) < 20:  # a beginner sees the values beside the code
                    self.see(r"Source [^┐]*┐┌")
                self.press("e")
                self.see("Editing")
                self.wait_until_whole(lesson)
                self.press("Escape")
                self.see_no("Editing")
            self.press("N")
        self.see(rf"of {len(LESSONS)} passed")

    def test_at_80x24_also_beside_the_editor(self):
        self.go_through_the_course((80, 24))

    def test_at_130x38(self):
        self.go_through_the_course((130, 38))

    def test_at_160x50(self):
        self.go_through_the_course((160, 50))

    def test_a_solution_fits_where_its_starter_does(self):
        for lesson in LESSONS:
            widest = max(map(len, lesson.solution)) + len(f"{len(lesson.solution)} ")
            self.assertLessEqual(widest, 80 - 2, lesson.name)
            self.assertLessEqual(widest + max(map(len, lesson.code), default=0), 130 - 4, lesson.name)
