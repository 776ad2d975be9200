"""In Firefox or WebKit: wake lesson 1's board, drag a card, answer, reload, and find the work.

Usage: python -m tools.trials.browsers {firefox,webkit} SITE, where SITE hosts its own Pyodide.
docs/site.md says what to install.
"""

import argparse
import shutil
from collections.abc import Callable
from pathlib import Path
from typing import Any

from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.support.wait import WebDriverWait

from tools.publish.live.server import serve
from tools.publish.sources import LESSONS

PATIENCE = 900  # seconds
CARDS = "[...document.querySelectorAll('.cl-widget:not(.cl-starting) .cl-card')]"
FIELD = "document.querySelector('[data-exercise] input')"
EDITOR = "document.querySelector('[data-cell=your-own] .CodeMirror').CodeMirror"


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

    def wake() -> None:
        wait(lambda: value("document.querySelector('.live .settled')"), "The page is ready")
        value("document.querySelector('[data-widget] button').focus()")
        ActionChains(driver).send_keys(Keys.ENTER).perform()
        wait(cards, "The board is live")

    def shown(cell: str) -> str:
        return value(f"document.querySelector('{cell} > .fresh').textContent")

    driver.get(f"{site}/notebooks/{LESSONS[0].stem}.html")
    wake()
    at_first = cards()

    # By coordinates, since in WebKit the handles of elements go stale.
    value(f"{CARDS}[0].scrollIntoView({{ block: 'center' }})")
    first, *_, last = value(f"{CARDS}.map(card => card.getBoundingClientRect().toJSON())")
    mouse = ActionBuilder(driver)
    mouse.pointer_action.move_to_location(int(first["x"] + 9), int(first["y"] + 9)).pointer_down()
    for x in (first["x"] + 30, last["x"] + 5, last["x"] + 9):
        mouse.pointer_action.move_to_location(int(x), int(first["y"] + 9))
    mouse.pointer_action.pointer_up()
    mouse.perform()
    wait(lambda: cards()[0] != at_first[0], "A card is dragged")
    left = cards()

    value(f"{FIELD}.focus()")
    ActionChains(driver).send_keys("12345", Keys.ENTER).perform()
    wait(lambda: "Not yet" in shown("[data-exercise]"), "An answer is checked")
    value(f"{EDITOR}.focus()")
    keys = ActionChains(driver).send_keys("d.tfidf.size")
    keys.key_down(Keys.SHIFT).send_keys(Keys.ENTER).key_up(Keys.SHIFT).perform()
    wait(lambda: shown("[data-cell=your-own]") == "120", "Typed code runs")

    driver.refresh()
    wake()
    kept = [left, "12345", "d.tfidf.size"]
    found = [cards(), value(f"{FIELD}.value"), value(f"{EDITOR}.getValue()")]
    wait(lambda: found == kept, "After a reload, all is as it was left")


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
