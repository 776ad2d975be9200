"""Build a reveal.js deck from each file in decks/ and its lesson's stored outputs.

Usage: python -m tools.publish.slides [FOLDER] [--only LESSON ...]
"""

import argparse
import json
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from urllib.parse import quote

from bs4 import BeautifulSoup
from jinja2 import Environment, FileSystemLoader

from tools.publish import fit
from tools.publish.course import LESSON_FILES, Course, is_named
from tools.publish.live.cells import as_data, code_cells
from tools.publish.references import check_lessons
from tools.publish.sources import (
    COURSE,
    DECKS,
    HERE,
    ROOT,
    lesson_of,
    mathjax_file,
    place,
    read,
    reveal_folder,
    title,
)
from tools.publish.wording import Slide, read_deck

TEMPLATES = HERE / "templates"
FROM_REVEAL = ["LICENSE", "dist/reveal.css", "dist/reveal.js"]
FONT = "dist/theme/fonts/source-sans-pro"

_jinja = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)


def build(
    folder: Path,
    decks: Sequence[Path] = DECKS,
    *,
    live: bool = False,
    on_site: bool = False,
    course: Course = COURSE,
) -> None:
    """The widgets come from the lecture's server with `live`, or the site's Python `on_site`."""
    _copy_assets(folder / "assets")
    titles = {}
    for deck, following in zip(decks, [*decks[1:], None], strict=False):
        slides = read_deck(deck, course)
        warn(_open_votes(deck, slides))
        onward = _onward(slides[-1], decks) or (following and page_of(following))
        page = _jinja.get_template("deck.html.j2").render(
            slides=slides, course=course, lesson=quote(deck.stem), onward=onward,
            live=live, on_site=on_site,
        )  # fmt: skip
        _write(folder / f"{deck.stem}.html", page)
        if on_site:
            _write(folder / "widgets" / f"{deck.stem}.html", _widgets_page(deck, page))
        # From a disk, a page may not fetch another, but it may load a script. See onward.js.
        script = f"document.currentScript.page = {json.dumps(page)};"
        _write(folder / "assets" / "decks" / f"{deck.stem}.html.js", script)
        for file in (file for slide in slides for file in slide.files):
            (folder / "files" / deck.stem).mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, folder / "files" / deck.stem / file.name)
        titles[page_of(deck)] = slides[0].heading
    contents = _jinja.get_template("contents.html.j2").render(links=titles, course=course)
    _write(folder / "index.html", contents)


def check_course() -> None:
    """Say what is left out, and stop at a lesson with a broken reference."""
    decks = sorted((ROOT / "decks").glob(LESSON_FILES.replace(".ipynb", ".md")))
    orphans = [deck for deck in decks if not lesson_of(deck).is_file()]
    warn(COURSE.remarks())
    warn(f"{place(deck)}: left out, as there is no {place(lesson_of(deck))}." for deck in orphans)
    check_lessons(COURSE)


def warn(messages: Iterable[str]) -> None:
    for message in messages:
        print(message, file=sys.stderr, flush=True)


def page_of(deck: Path) -> str:
    return quote(f"{deck.stem}.html")


def deck_named(name: str) -> Path:
    """For a command's arguments."""
    for deck in DECKS:
        if is_named(lesson_of(deck), name):
            return deck
    if any(is_named(lesson, name) for lesson in COURSE.unused):
        raise argparse.ArgumentTypeError(f"lesson {name} is not among the lessons in course.toml.")
    listed = "".join(f"\n  {title(read(lesson_of(deck)))}" for deck in DECKS)
    raise argparse.ArgumentTypeError(f"there is no deck {name!r}. Give its number:{listed}")


def _onward(last: Slide, decks: Sequence[Path]) -> str | None:
    """The deck that a last slide calls "Next", which need not be the next by number."""
    for link in BeautifulSoup(last.body, "html.parser").select("a[href]"):
        if str(link.previous_sibling).endswith("Next: ") and link["href"] in map(page_of, decks):
            return link["href"]
    return None


def _widgets_page(deck: Path, page: str) -> str:
    places = BeautifulSoup(page, "html.parser").select(".widget[data-cell]")
    return _jinja.get_template("widgets.html.j2").render(
        shown=dict.fromkeys(place["data-cell"] for place in places),
        cells=[as_data(cell) for cell in code_cells(read(lesson_of(deck)))],
    )


def _open_votes(deck: Path, slides: list[Slide]) -> list[str]:
    advice = "no later slide answers this vote. Give one a line that starts `Answer:`."
    return [f"{place(deck, slide.line)}: {advice}" for slide in slides if slide.is_open_vote]


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(exist_ok=True)
    path.write_text(text, encoding="utf-8")


def _copy_assets(folder: Path) -> None:
    shutil.copytree(HERE / "static", folder, dirs_exist_ok=True)
    shutil.copytree(reveal_folder() / FONT, folder / "font", dirs_exist_ok=True)
    shutil.copy(mathjax_file(), folder)
    (folder / "reveal").mkdir(exist_ok=True)
    for name in FROM_REVEAL:
        shutil.copy(reveal_folder() / name, folder / "reveal")


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the decks, and say what does not fit.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "slides")
    parser.add_argument(
        "--only", nargs="+", type=deck_named, default=DECKS, metavar="LESSON", help="by number"
    )
    arguments = parser.parse_args()
    folder = arguments.folder.resolve()
    check_course()
    build(folder, arguments.only)
    warn(fit.check(folder, arguments.only))
    print(f"Open {(folder / 'index.html').as_uri()}")


if __name__ == "__main__":
    main()
