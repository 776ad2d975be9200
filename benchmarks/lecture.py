"""Load a live deck 50 times on a busy machine. Every widget must answer a click, each time."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Error, expect

from benchmarks.report import duration, row, start_table
from tools.browser import PATIENCE, PROJECTOR, chromium
from tools.publish.hall import go_to_widget, lecturing, open_deck
from tools.publish.sources import DECKS

LOADS = 50


@contextmanager
def busy_cores() -> Iterator[None]:
    """Twice as many running processes as cores, counting those that the machine has already."""
    wanted = 2 * (os.cpu_count() or 1) - int(os.getloadavg()[0])
    spin = [sys.executable, "-c", "while True: pass"]
    spinners = [subprocess.Popen(spin) for _ in range(wanted)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def load(browser: Browser, url: str, deck: Path) -> float | None:
    """The seconds until the last widget had answered, from an empty cache. None if one did not."""
    with browser.new_context(viewport=PROJECTOR) as context:
        page, started = context.new_page(), time.perf_counter()
        try:
            for slide in open_deck(page, url, deck):
                widget = go_to_widget(page, slide)
                before = widget.locator(".cl-view").text_content()
                widget.locator("button[data-do]").first.click()
                expect(widget.locator(".cl-view")).not_to_have_text(before, timeout=PATIENCE * 1000)
            return time.perf_counter() - started
        except (Error, AssertionError) as error:
            print(error, file=sys.stderr)
            return None
        finally:
            page.goto("about:blank")  # this stops the kernel


def run(rounds: int) -> bool:
    deck = next(deck for deck in DECKS if "widget(" in deck.read_text(encoding="utf-8"))
    headings = "Deck", "Loads", "Answered", "Median", "Slowest", "Load average"
    start_table("A live deck, with every core busy", *headings)
    with lecturing() as url, chromium() as browser, busy_cores():
        times = [seconds for _ in range(LOADS) if (seconds := load(browser, url, deck))]
    spread = [duration(statistics.median(times)), duration(max(times))] if times else ["", ""]
    row(deck.stem, str(LOADS), str(len(times)), *spread, f"{os.getloadavg()[2]:.0f}")
    return len(times) == LOADS
