"""In Firefox or WebKit: open a lesson on the live site, run it, drag a card, reload, find the work.

Usage: python -m tools.trials.browsers {firefox,webkit} SITE, where SITE hosts its own Pyodide.
docs/site.md says what to install.
"""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

from tools.publish.live.server import serve
from tools.publish.sources import LESSONS, read

PATIENCE = 900  # seconds
STATUS = "document.querySelector('#course-bar [role=status]')?.textContent ?? ''"
CARDS = (
    "[...document.querySelector('.cl-widget:has(.cl-card)')?.querySelectorAll('.cl-card') ?? []]"
)
# WebDriver passes over the warning about unsaved changes, so a reload must wait for this.
SAVED = "!jupyterapp.shell.currentWidget.context.model.dirty"


def firefox() -> webdriver.Remote:
    options = webdriver.FirefoxOptions()
    options.add_argument("--headless")
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    return webdriver.Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver")))


def webkit() -> webdriver.Remote:
    options = webdriver.WebKitGTKOptions()
    options.add_argument("--automation")
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-*/MiniBrowser")))
    return webdriver.WebKitGTK(options, webdriver.WebKitGTKService(shutil.which("WebKitWebDriver")))


def try_a_lesson(driver: webdriver.Remote, site: str) -> None:
    def value(expression: str) -> Any:
        return driver.execute_script(f"return {expression}")

    def wait(done: Callable[[], Any], what: str) -> None:
        WebDriverWait(driver, PATIENCE, 2).until(lambda _: done(), f"Waited for: {what}")
        print(what, flush=True)

    def cards() -> list[str]:
        return value(f"{CARDS}.map(card => card.textContent)")

    lesson, board = next(
        (path, cell)
        for path in LESSONS
        for cell in read(path).cells
        if cell.cell_type == "code" and "ClusterBoard(" in cell.source
    )
    driver.get(f"{site}/live/notebooks/index.html?path={lesson.name}&run={board.id}")
    wait(lambda: cards() and value(STATUS).startswith("Ready"), "The lesson runs to its board")
    at_first = cards()

    # By coordinates, since in WebKit the handles of elements go stale.
    value("dispatchEvent(new Event('wheel'))")  # the reader takes over the scrolling
    value(f"{CARDS}[0].scrollIntoView({{ block: 'center' }})")
    first, *_, last = value(f"{CARDS}.map(card => card.getBoundingClientRect().toJSON())")
    mouse = ActionBuilder(driver)
    mouse.pointer_action.move_to_location(int(first["x"] + 9), int(first["y"] + 9)).pointer_down()
    for x in (first["x"] + 30, last["x"] + 5, last["x"] + 9):
        mouse.pointer_action.move_to_location(int(x), int(first["y"] + 9))
    mouse.pointer_action.pointer_up()
    mouse.perform()
    wait(lambda: cards()[0] != at_first[0] and value(SAVED), "A card is dragged, and saved")
    left = cards()

    driver.refresh()
    wait(lambda: cards() == left, "After a reload, the board is as it was left")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("browser", choices=["firefox", "webkit"])
    parser.add_argument("site", type=Path)
    arguments = parser.parse_args()
    start = firefox if arguments.browser == "firefox" else webkit
    with serve(arguments.site.resolve()) as served, start() as browser:
        print(*(browser.capabilities[key] for key in ("browserName", "browserVersion")))
        browser.set_window_size(1280, 900)
        try:
            try_a_lesson(browser, served.url)
        finally:
            browser.save_screenshot(arguments.site.parent / f"{arguments.browser}.png")
