"""Text as a course needs it when some lessons are left out, or are taught in another order."""

import re
from copy import deepcopy
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

import nbformat

from courselib.exercises.lessons import LESSONS as SHIPPED
from tools.publish.course import Course
from tools.publish.pictures import take_in_pictures
from tools.publish.sources import COURSE, read, title, with_ids

LINK = r"(?<!!)\[(?P<text>(?:[^\[\]]|\[[^\[\]]*\])*)\]\((?P<address>(?:[^()\s]|\([^()\s]*\))+)\)"
ROW_OF_A_MAP = re.compile(rf"^\| *(?=\[\d+\. ){LINK}.*\n?", re.M)  # | [4. Description length](…
# A table with no row under its rule, and the line in bold that names it.
EMPTY_TABLE = re.compile(r"^(?:\*\*[^\n*]+\*\*\n\n)?\|.*\n\|[-:| ]+(?:\n(?!\|)\n?|\Z)", re.M)
NEXT = re.compile(rf"(?P<space> ?)\bNext: {LINK}.*")


def stem_of(address: str) -> str:
    """The name that a lesson shares with its deck. An address on the web has none."""
    link = urlsplit(address)
    return "" if link.scheme or link.netloc else PurePosixPath(unquote(link.path)).stem


def is_left_out(address: str, course: Course = COURSE) -> bool:
    """Whether a link means a lesson that is not in use, or its deck. A misspelt one does not."""
    known = {f"{int(number):02}_{name}" for number, name in SHIPPED.items()}  # even if deleted
    known |= {lesson.stem for lesson in course.unused}
    return stem_of(address) in known - {lesson.stem for lesson in course.lessons}


def relinked(markdown: str, course: Course = COURSE) -> str:
    """A lesson that is left out loses its row in a table of lessons, and other links their aim.

    A table that loses all its rows goes too.
    """

    def without(pattern: str | re.Pattern[str], text: str, keep: str) -> str:
        return re.sub(
            pattern, lambda m: m.expand(keep) if is_left_out(m["address"], course) else m[0], text
        )

    shorter = without(ROW_OF_A_MAP, markdown, "")
    if shorter != markdown:
        shorter = EMPTY_TABLE.sub("", shorter)
    return without(LINK, shorter, r"\g<text>")


def leading_on(markdown: str, page: Path, course: Course = COURSE) -> str:
    """A lesson or a deck, with its "Next: [...]" aimed at what follows it in this course."""
    is_deck = page.suffix == ".md"
    pages = course.decks if is_deck else course.lessons
    if page not in pages:
        return markdown
    following = pages[pages.index(page) + 1 :]

    def aimed(sentence: re.Match[str]) -> str:
        if not course.own_order and not is_left_out(sentence["address"], course):
            return sentence[0]
        if not following:
            return ""
        stem = following[0].stem
        if stem_of(sentence["address"]) == stem:
            return sentence[0]
        name = title(read(course.root / "notebooks" / f"{stem}.ipynb"))
        link = f"[{name}]({quote(stem)}.html)" if is_deck else f"[{name}]({quote(stem)}.ipynb)."
        return f"{sentence['space']}Next: {link}"

    return NEXT.sub(aimed, markdown)


def for_students(name: str, content: bytes, course: Course = COURSE) -> bytes:
    """The notebook of this file name, as it is published. It is untouched if nothing need be."""
    notebook = nbformat.reads(content.decode(), as_version=4)
    prose = [cell for cell in notebook.cells if cell.cell_type == "markdown"]
    before = deepcopy(notebook)
    path = course.root / "notebooks" / name
    for cell in prose:
        cell.source = relinked(leading_on(cell.source, path, course), course)
        take_in_pictures(cell, path.parent)
    if with_ids(notebook) == before:
        return content
    return (nbformat.writes(notebook) + "\n").encode()
