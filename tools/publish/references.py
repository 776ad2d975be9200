"""The pictures and links in a deck or a lesson: each leads somewhere, or is named with its line."""

import json
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from nbconvert.filters import markdown2html_mistune

from tools.publish.course import Course, SourceError
from tools.publish.pictures import data_address, take_in_pictures
from tools.publish.relinking import is_left_out, stem_of
from tools.publish.sources import place, read, title


class Broken(LookupError):
    """A reference that leads nowhere. Its arguments are the address and the cause."""


def as_html(markdown: str) -> BeautifulSoup:
    """As Jupyter shows it. A pasted picture that has lost its cell is a file that is missing."""
    page = BeautifulSoup(
        markdown2html_mistune(markdown.replace("](attachment:", "](")), "html.parser"
    )
    for anchor in page.select("a.anchor-link"):  # the ¶ after a heading
        anchor.decompose()
    return page


def embed_pictures(slide: Tag, deck: Path) -> None:
    for picture in slide.select("img[src]"):
        if path := _file_at(picture["src"], deck):
            if not (inside := data_address(path)):
                raise Broken(picture["src"], "is no picture for a browser. Save it as PNG or JPEG")
            picture["src"] = inside
        elif picture["src"].startswith("data:"):
            continue  # quoted from the lesson
        picture["class"] = [*picture.get("class", []), "own"]
        line = picture.parent
        alone = line.name == "p" and not line.text.strip() and len(line.select("img")) == 1
        if not picture.get("width") and (alone or line is slide):
            picture["class"].append("figure")  # it takes the room that is left
            if alone:
                line.replace_with(picture)


def aim_links(slide: Tag, deck: Path, course: Course) -> list[Path]:
    """A link to a lesson leads to its deck, if it has one. Returns the other files linked to."""
    files, decks = [], {one.stem for one in [deck, *course.decks]}
    for link in slide.select("a[href]"):
        address, stem = link["href"], stem_of(link["href"])
        parts = urlsplit(address)
        is_page = parts.path.endswith((".html", ".md", ".ipynb"))
        if is_page and stem in decks:
            link["href"] = f"{quote(stem)}.html" + re.sub(r"^[^#]*(#(?!/).*)?", "", address)
        elif is_page and (is_left_out(address, course) or stem in _stems(course)):
            link.unwrap()
        elif address != "index.html" and (path := _file_at(address, deck)):
            files.append(path)
            link["href"] = quote(f"files/{deck.stem}/{path.name}")
    return files


def check_lessons(course: Course) -> None:
    """Stop at a lesson that cannot be published, naming all that is wrong with it."""
    if faults := [fault for lesson in course.lessons for fault in _faults_of(lesson, course)]:
        raise SourceError("\n".join(faults))


def line_of(address: str, source: Path, start: int = 1) -> int:
    """Where an address stands in a file, from the line `start` on. A macro may hide it."""
    lines = source.read_text(encoding="utf-8-sig").splitlines()
    written = re.compile(rf"""[(<"' ]{re.escape(unquote(address))}""")
    found = (n for n, line in enumerate(lines, 1) if n >= start and written.search(unquote(line)))
    return next(found, start)


def _faults_of(lesson: Path, course: Course) -> Iterator[str]:
    notebook = read(lesson)
    if not title(notebook):
        example = f"# {int(lesson.stem[:2])}. Its title"
        yield f'{place(lesson)}, cell 1: a lesson starts with Markdown such as "{example}".'
    for number, cell in enumerate(notebook.cells, 1):
        if cell.cell_type != "markdown" or not re.search(r"\][(:]|<a |<img ", cell.source):
            continue
        take_in_pictures(cell, lesson.parent)
        for element in as_html(cell.source).select("a[href], img[src]"):
            address = element.get("href") or element.get("src", "")
            try:
                if not is_left_out(address, course):
                    _follow(address, lesson)
            except Broken as error:
                where = place(lesson, line_of(address, lesson))
                yield f"{where} (cell {number}): {' '.join(error.args)}."


def _follow(address: str, lesson: Path) -> None:
    link = urlsplit(address)
    target = lesson if address.startswith("#") else _file_at(address, lesson, folders=True)
    step = target and target.suffix == ".ipynb" and _letters(unquote(link.fragment))
    if step and step not in _anchors(target.read_bytes()):
        raise Broken(address, f"names no heading of {target.name}")


@cache
def _anchors(notebook: bytes) -> set[str]:
    cells = json.loads(notebook)["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    return set(map(_letters, re.findall(r"^#+ +(.*\S)", prose, re.MULTILINE)))


def _file_at(address: str, source: Path, *, folders: bool = False) -> Path | None:
    """The file that an address names, or None if it is on the web or within the page."""
    link = urlsplit(address)
    if len(link.scheme) > 1 or link.netloc or not link.path:  # C: is a drive
        return None
    path = source.parent / unquote(address if link.scheme else link.path).replace("\\", "/")
    beside = [one.name for one in path.parent.iterdir()] if path.parent.is_dir() else []
    # A Mac finds Mine.PNG under mine.png, and the server that publishes the site does not.
    if (path.name in beside or path.name == "..") and (folders or path.is_file()):
        return path
    alike = [name for name in beside if Path(name).stem.lower() == path.stem.lower()]
    advice = f", though {alike[0]} is" if alike and path.name not in beside else ""
    raise Broken(address, f"is not there, seen from {source.parent.name}/{advice}")


def _stems(course: Course) -> set[str]:
    return {lesson.stem for lesson in course.lessons}


def _letters(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).lower()
