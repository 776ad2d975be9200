"""Build a reveal.js deck from each file in decks/ and its lesson's stored outputs.

Usage: python -m tools.publish.slides [FOLDER]
"""

import argparse
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from tools.publish.sources import DECKS, HERE, ROOT, mathjax_file, reveal_folder
from tools.publish.wording import DeckError, read_deck

TEMPLATES = HERE / "templates"
FROM_REVEAL = ["LICENSE", "dist/reveal.css", "dist/reveal.js", "plugin/notes/notes.js"]
FONT = "dist/theme/fonts/source-sans-pro"

_jinja = Environment(loader=FileSystemLoader(TEMPLATES), autoescape=True)


def build(folder: Path, decks: Sequence[Path] = DECKS, *, live: bool = False) -> None:
    """With `live`, the decks ask the lecture's server for their widgets."""
    _copy_assets(folder / "assets")
    titles = {}
    for deck in decks:
        try:
            slides = read_deck(deck)
        except DeckError as error:
            sys.exit(str(error))
        page = folder / f"{deck.stem}.html"
        _write(page, "deck.html.j2", slides=slides, lesson=deck.stem, live=live)
        titles[page.name] = slides[0].heading
    _write(folder / "index.html", "contents.html.j2", links=titles)


def _write(page: Path, template: str, **values: object) -> None:
    page.write_text(_jinja.get_template(template).render(values), encoding="utf-8")


def _copy_assets(folder: Path) -> None:
    shutil.copytree(HERE / "static", folder, dirs_exist_ok=True)
    shutil.copytree(reveal_folder() / FONT, folder / "font", dirs_exist_ok=True)
    shutil.copy(mathjax_file(), folder)
    (folder / "reveal").mkdir(exist_ok=True)
    for name in FROM_REVEAL:
        shutil.copy(reveal_folder() / name, folder / "reveal")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Build the decks of slides.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "slides")
    destination = parser.parse_args().folder
    build(destination)
    print(f"Open {(destination / 'index.html').resolve().as_uri()}")
