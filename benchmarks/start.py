"""What it costs to reach the first lesson's live board: in its page, and through JupyterLite.

It needs Chromium, Node.js, and a folder of Pyodide named in the variable PYODIDE.
"""

import os
import statistics
import tempfile
from collections.abc import Callable
from pathlib import Path

from playwright.sync_api import Page

from benchmarks.report import duration, megabytes, row, start_table
from tools.browser import PROJECTOR, chromium, processor_clock
from tools.publish.live.build import build_live
from tools.publish.live.server import serve
from tools.publish.site.pages import build_pages
from tools.publish.sources import LESSONS

LESSON = LESSONS[0]
MOST_SHARE, MOST_BYTES = 1 / 3, 30e6
LIVE = """() => document.querySelector(".cl-widget:not(.cl-starting) .cl-card")"""


def in_the_page(page: Page, site: str) -> None:
    page.locator("[data-widget] button").first.click()


def through_jupyterlite(page: Page, site: str) -> None:
    cell = page.locator("[data-widget]").first.get_attribute("data-widget")
    page.goto(f"{site}/live/notebooks/index.html?path={LESSON.name}&run={cell}")


ROUTES = {"Through JupyterLite": through_jupyterlite, "In the page": in_the_page}


def run(rounds: int) -> bool:
    if not os.environ.get("PYODIDE"):
        print("\nName a folder of Pyodide in the variable PYODIDE; see docs/site.md.")
        return False
    with tempfile.TemporaryDirectory() as work:
        site = Path(work, "site")
        build_pages(site, build_live(site / "live", Path(os.environ["PYODIDE"]).resolve()))
        turns = [[start(site, route) for route in ROUTES.values()] for _ in range(rounds)]
    costs = [map(statistics.median, zip(*one, strict=True)) for one in zip(*turns, strict=True)]
    (usual, _), (seconds, size) = costs = [tuple(cost) for cost in costs]
    start_table("To the first live board", "Route", "Processor time", "Share", "Downloaded")
    for name, (taken, sent) in zip(ROUTES, costs, strict=True):
        row(name, duration(taken), f"{taken / usual:.2f}", megabytes(sent))
    return seconds <= MOST_SHARE * usual and size <= MOST_BYTES


def start(site: Path, route: Callable[[Page, str], None]) -> tuple[float, int]:
    """From the lesson's page in a new browser: the seconds of all its processes, and the bytes."""
    with serve(site) as served, chromium() as browser:
        page, used = browser.new_page(viewport=PROJECTOR), processor_clock(browser)
        page.set_default_timeout(900_000)
        page.goto(f"{served.url}/notebooks/{LESSON.stem}.html")
        page.wait_for_selector("body.settled")
        page.locator("[data-widget]").first.scroll_into_view_if_needed()
        page.wait_for_timeout(2000)  # the browser's own start is no part of either route
        served.sent.clear()
        before = used()
        route(page, served.url)
        page.wait_for_function(LIVE, polling=200)
        return used() - before, sum(served.sent.values())
