"""Text as a course needs it when some lessons are left out, or are taught in another order."""

import re
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import nbformat

from courselib.exercises.lessons import LESSONS as SHIPPED
from tools.publish.course import Course
from tools.publish.sources import COURSE, read, title

LINK = r"(?<!!)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<address>(?:[^()\s]|\([^()\s]*\))+)\)"
ROW_OF_A_MAP = re.compile(rf"^\| *(?=\[\d+\. ){LINK}.*\n?", re.M)  # | [4. Description length](…
NEXT = re.compile(rf" ?\bNext: {LINK}.*")


def is_left_out(address: str, course: Course = COURSE) -> bool:
    """Whether a link means a lesson that is not in use, or its deck. A misspelt one does not."""
    link = urlsplit(address)
    known = {f"{int(number):02}_{name}" for number, name in SHIPPED.items()}  # even if deleted
    known |= {lesson.stem for lesson in course.unused}
    left_out = known - {lesson.stem for lesson in course.lessons}
    return not link.scheme and PurePosixPath(unquote(link.path)).stem in left_out


def relinked(markdown: str, course: Course = COURSE) -> str:
    """A lesson that is left out loses its row in a table of lessons, and other links their aim."""

    def without(pattern: str | re.Pattern[str], text: str, keep: str) -> str:
        return re.sub(
            pattern, lambda m: m.expand(keep) if is_left_out(m["address"], course) else m[0], text
        )

    return without(LINK, without(ROW_OF_A_MAP, markdown, ""), r"\g<text>")


def for_students(name: str, content: bytes, course: Course = COURSE) -> bytes:
    """The notebook of this file name, as it is published. It is untouched if nothing need be."""
    notebook = nbformat.reads(content.decode(), as_version=4)
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    before = [cell.source for cell in prose]
    lesson = course.root / "notebooks" / name
    for cell in prose:
        if lesson in course.lessons:
            cell.source = NEXT.sub(lambda found: _next(found, lesson, course), cell.source)
        cell.source = relinked(cell.source, course)
    if before == [cell.source for cell in prose]:
        return content
    return (nbformat.writes(notebook) + "\n").encode()


def _next(sentence: re.Match[str], lesson: Path, course: Course) -> str:
    """A lesson's last sentence, leading to the one that follows it in this course."""
    following = course.lessons[course.lessons.index(lesson) + 1 :][:1]
    in_order = list(course.lessons) == sorted(course.lessons)
    if in_order and not is_left_out(sentence["address"], course):
        return sentence[0]
    if not following:
        return ""
    if sentence["address"] == following[0].name:
        return sentence[0]
    space = sentence[0].partition("Next")[0]
    return f"{space}Next: [{title(read(following[0]))}]({following[0].name})."
