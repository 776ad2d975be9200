"""Driving the live site: in Node for its text, and in Chromium as a reader does."""

import json
from contextlib import contextmanager
from urllib.parse import urlsplit

from playwright.sync_api import expect

from tests.support.lessons import read
from tools.browser import PATIENCE, PROJECTOR
from tools.publish.live.node import run_in_pyodide
from tools.publish.sources import ROOT

WAIT = 5 * PATIENCE * 1000  # milliseconds; Python starts slowly on a busy machine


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
    with browser.new_context(viewport=PROJECTOR, proxy=proxy, **options) as context:
        context.set_default_timeout(WAIT)
        yield Reader(context)


class Reader:
    def __init__(self, context):
        self.context, self.page, self.outside = context, context.new_page(), []
        self.status = self.page.locator("#course-bar [role=status]")
        context.on("request", self._note)  # the page's own event would miss its service worker

    def _note(self, request):
        address = urlsplit(request.url)
        if address.scheme.startswith("http") and address.hostname != "127.0.0.1":
            self.outside.append(request.url)

    def wait_until_ready(self):
        expect(self.status).to_contain_text("Ready", timeout=WAIT)

    def wait_until_saved(self):
        self.page.wait_for_function("!jupyterapp.shell.currentWidget.context.model.dirty")

    def run(self, source):
        """Run a new last cell, and return the text that it shows."""
        return self.page.evaluate(
            """async source => {
                const { content, model, sessionContext } = jupyterapp.shell.currentWidget;
                model.sharedModel.addCell({ cell_type: "code", source });
                const cell = content.widgets.at(-1);
                await cell.constructor.execute(cell, sessionContext);
                const text = output => output.text ?? output.data?.["text/plain"] ?? output.evalue;
                return cell.model.outputs.toJSON().flatMap(text).join("");
            }""",
            source,
        )

    def _open_files(self):
        with self.context.expect_page() as opened:
            self.page.get_by_role("link", name="Upload files").click()
        files = opened.value
        files.locator(".jp-DirListing-item").first.wait_for()
        return files

    def upload(self, path, text):
        path.write_text(text, encoding="utf-8")
        files = self._open_files()
        with files.expect_file_chooser() as chooser:
            files.get_by_role("button", name="Upload").click()
        chooser.value.set_files(path)
        files.locator(".jp-DirListing-item", has_text=path.name).wait_for()
        files.close()

    def download_file(self, name):
        files = self._open_files()
        files.locator(".jp-DirListing-item", has_text=name).click(button="right")
        with files.expect_download() as download:
            files.get_by_role("menuitem", name="Download", exact=True).click()
        content = download.value.path().read_bytes()
        files.close()
        return content

    def download(self):
        with self.page.expect_download() as download:
            self.page.get_by_role("button", name="Download a copy").click()
        return read(download.value.path())
