"""A lecture on a free loopback port, and a browser at its projector, for tests and benchmarks."""

import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Locator, Page

from tools.browser import PATIENCE, free_port, private_environment, serving
from tools.publish.sources import ROOT

WIDGET_SLIDES = "Reveal.getSlides().flatMap((s, at) => s.querySelector('.widget') ? [at] : [])"


@contextmanager
def lecturing(*lessons: str) -> Iterator[str]:
    """Its address."""
    port = free_port()
    url = f"http://127.0.0.1:{port}/"
    command = [sys.executable, "-m", "tools.publish.lecture", *lessons]
    command += ["--no-browser", "--Voila.ip=127.0.0.1", f"--port={port}"]
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        env = private_environment(home) | {"OMP_NUM_THREADS": "1"}
        with serving(command, url, env=env, cwd=ROOT):
            yield url


def open_deck(page: Page, url: str, deck: Path) -> list[int]:
    """The positions of its slides that have a widget."""
    page.set_default_timeout(PATIENCE * 1000)
    page.goto(f"{url}{deck.stem}.html", wait_until="commit")
    page.wait_for_selector(".reveal.ready")
    return page.evaluate(WIDGET_SLIDES)


def go_to_widget(page: Page, slide: int) -> Locator:
    """The slide's widget, once it is live. The lesson has to run first."""
    page.evaluate("at => Reveal.slide(at)", slide)
    page.wait_for_selector("iframe.showing", timeout=3 * PATIENCE * 1000)
    return page.frame_locator("iframe").locator(".live.showing")
