"""What is wrong with a deck on the projector. Only a browser can tell: fit.js measures."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from playwright.sync_api import Error, Page

from tools.browser import NO_CHROMIUM, PATIENCE, PROJECTOR, chromium, find_chromium
from tools.publish.sources import HERE, place

INSPECT = (HERE / "fit.js").read_text(encoding="utf-8")


def check(folder: Path, decks: Sequence[Path]) -> Iterator[str]:
    """The faults of the decks built in `folder`, starting with the deck that was edited last."""
    unchecked = "The slides were not checked for overflow."
    if find_chromium() is None:
        yield f"{unchecked} {NO_CHROMIUM}."
        return
    try:
        with chromium() as browser:
            page = browser.new_page(viewport=PROJECTOR)
            for deck in sorted(decks, key=lambda deck: -deck.stat().st_mtime):
                show(page, folder / f"{deck.stem}.html")
                yield from faults_of(page, deck)
    except Error as error:
        yield f"{unchecked} {error.message.splitlines()[0]}"


def show(page: Page, built: Path) -> None:
    page.goto(built.resolve().as_uri(), timeout=PATIENCE * 1000)
    page.wait_for_selector(".reveal.ready", timeout=PATIENCE * 1000)


def faults_of(page: Page, deck: Path) -> list[str]:
    """Of the deck that `page` shows, each with the line of its slide's heading."""
    return [f"{place(deck, line)}: {fault}" for line, fault in page.evaluate(INSPECT)]
