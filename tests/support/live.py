"""Driving the live site: in Node for its text, and in Chromium as a reader does."""

import json
import os
import re
import subprocess
import sys
from contextlib import contextmanager
from urllib.parse import urlsplit

import nbformat
from playwright.sync_api import expect

from tools.browser import PATIENCE, PROJECTOR
from tools.publish.live.node import run_in_pyodide
from tools.publish.sources import ROOT

WAIT = 5 * PATIENCE * 1000  # milliseconds; Python starts slowly on a busy machine
PHONE = {"viewport": {"width": 390, "height": 780}, "has_touch": True, "is_mobile": True}


def python(*arguments):
    command = [sys.executable, "-X", "utf8", *arguments]
    env = os.environ | {"CHROMIUM": "no browser"}  # the slides' fit has its own test
    done = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def swipe(card, cluster):
    """Carry a card sideways into a cluster, with a finger."""
    box, across = card.bounding_box(), cluster.bounding_box()["x"] + 20
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    finger = card.page.context.new_cdp_session(card.page)
    path = [(x, y), (x, y - 20), (x, y - 40), (across, y - 40)]
    for kind, point in zip(["touchStart", *["touchMove"] * 3], path, strict=True):
        touches = [dict(zip("xy", point, strict=True))]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


def call_in_pyodide(runtime, call, work):
    """Make a call, such as "run_tests([])", to a function of in_pyodide.py."""
    start = 'import sys; sys.path.append("/repo"); from tests.support.in_pyodide import *'
    run_in_pyodide(runtime, f"{start}\n{call}", repo=ROOT, exchange=work)


def texts_in_pyodide(runtime, notebooks, work):
    """For each named list of cells, the text that each cell shows."""
    call_in_pyodide(runtime, f"await run_notebooks({notebooks!r})", work)
    return json.loads((work / "texts.json").read_text(encoding="utf-8"))


@contextmanager
def new_reader(browser, served, **options):
    """Whatever is meant for another host is sent to the site's own server, which refuses it."""
    proxy = {"server": f"http://{urlsplit(served.url).netloc}", "bypass": "127.0.0.1"}
    with browser.new_context(proxy=proxy, **{"viewport": PROJECTOR} | options) as context:
        context.set_default_timeout(WAIT)
        yield Reader(context)


class Reader:
    """One tab."""

    def __init__(self, context):
        self.context, self.page, self.outside = context, context.new_page(), []
        self.bar = self.page.locator("#course-bar")
        self.status, self.notices = self.bar.get_by_role("status"), self.bar.locator(".notices")
        context.on("request", self._note)  # the page's own event would miss its service worker

    def _note(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            self.outside.append(request.url)

    def wait_until_ready(self):
        expect(self.status).to_contain_text("Ready", timeout=WAIT)

    def open(self, live, name, query=""):
        self.page.goto(f"{live}/notebooks/index.html?path={name}{query}")
        self.wait_until_saved()

    def wait_until_saved(self):
        self.page.wait_for_function(
            """document.getElementById("saving").textContent === "Saved"
            && !jupyterapp.shell.currentWidget.context.model.dirty"""
        )

    def press(self, label):
        self.bar.get_by_role("button", name=label, exact=True).first.click()

    def is_told(self, text):
        expect(self.notices).to_contain_text(text, timeout=WAIT)

    def write(self, source):
        """Add a last cell."""
        self.page.evaluate(
            """source => { jupyterapp.shell.currentWidget.model.sharedModel
                .addCell({ cell_type: "code", source }) }""",
            source,
        )

    def sources(self):
        return self.page.evaluate(
            "jupyterapp.shell.currentWidget.model.toJSON().cells.map(cell => cell.source)"
        )

    def run(self, source):
        """Run a new last cell, and return the text that it shows."""
        self.write(source)
        return self.page.evaluate(
            """async () => {
                const { content, sessionContext } = jupyterapp.shell.currentWidget;
                const cell = content.widgets.at(-1);
                await cell.constructor.execute(cell, sessionContext);
                const text = output => output.text ?? output.data?.["text/plain"] ?? output.evalue;
                return cell.model.outputs.toJSON().flatMap(text).join("");
            }"""
        )

    def upload(self, name, content):
        with self.page.expect_file_chooser() as chooser:
            self.press("Upload a file")
        chooser.value.set_files({"name": name, "mimeType": "", "buffer": content})

    @contextmanager
    def my_files(self):
        self.press("My files")
        dialog = self.bar.locator("dialog")
        dialog.wait_for()
        yield dialog.locator("tr")
        dialog.get_by_role("button", name="Close").click()

    def files(self, pattern):
        """The contents of those under My files whose whole names match, by name."""
        found = {}
        with self.my_files() as rows:
            named = self.page.get_by_title(re.compile(f"^{pattern}$"))
            for row in rows.filter(has=named).all():
                with self.page.expect_download() as download:
                    row.get_by_role("button", name="Download").click()
                found[download.value.suggested_filename] = download.value.path().read_bytes()
        return found

    def copies_of(self, name):
        """The text of the dated copies that have been kept of a file."""
        stem, extension = name.rsplit(".", 1)
        copies = self.files(rf"{stem} \d{{4}}-.*\.{extension}").values()
        return [copy.decode(errors="replace") for copy in copies]

    def download(self):
        """The name and the notebook that Download a copy gives."""
        with self.page.expect_download() as download:
            self.press("Download a copy")
        return download.value.suggested_filename, nbformat.read(download.value.path(), 4)
