"""Print each deck to a PDF, a slide to a page, as Chromium's own Print does.

Usage: python -m tools.publish.handouts [FOLDER]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page

from tools.browser import NO_CHROMIUM, PROJECTOR, chromium, find_chromium
from tools.publish import fit, slides
from tools.publish.sources import DECKS, ROOT

# A link would lead to a deck's temporary copy.
UNLINK = "links => links.forEach(link => link.removeAttribute('href'))"


def print_deck(page: Page, deck: Path, pdf: Path) -> None:
    fit.show(page, deck)
    page.locator("a:not([href^=http])").evaluate_all(UNLINK)
    page.pdf(path=pdf, prefer_css_page_size=True, outline=True, tagged=True)


def main() -> None:
    parser = argparse.ArgumentParser(description="Print each deck to a PDF.")
    parser.add_argument("folder", nargs="?", type=Path, default=ROOT / "build" / "handouts")
    folder = parser.parse_args().folder
    if find_chromium() is None:
        sys.exit(f"{NO_CHROMIUM}. Or run `make slides`, and print a deck from Chrome.")
    slides.check_course()
    with tempfile.TemporaryDirectory() as built, chromium() as browser:
        slides.build(Path(built))
        page = browser.new_page(viewport=PROJECTOR)
        for deck in DECKS:
            print_deck(page, Path(built, f"{deck.stem}.html"), folder / f"{deck.stem}.pdf")
            slides.warn(fit.faults_of(page, deck))
    print(f"The handouts are in {folder.resolve()}")


if __name__ == "__main__":
    main()
