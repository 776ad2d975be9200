"""What the tests of the slides, the lecture and the site ask of a page in the browser."""

import re

from tests.support.lessons import code_cells
from tools.browser import PATIENCE, record_outside_requests

LATEX = re.compile(r"\$\$|\$\S[^$\n]*\$|\\[A-Za-z]{2,}|\\[(\[]")
WIDGET_REPR = re.compile(
    r"^(?:[A-Z][a-z]*)+[A-Z][a-z]+(?::\s|\(children=)|Error displaying widget", re.M
)

# The words that a reader sees as prose: neither code nor a drawn formula.
PROSE = """root => {
    const copy = root.cloneNode(true);
    const hidden = "pre, code, script, style, mjx-container:not(:has([data-mml-node=merror]))";
    for (const part of copy.querySelectorAll(hidden)) part.remove();
    // MathJax draws a command that it does not know in red.
    const unknown = root.querySelector("mjx-container [fill=red], [data-mml-node=merror]");
    return copy.textContent + (unknown ? " \\\\unknown" : "");
}"""


def watch(page):
    """A list that gains every script error, missing file and request to another host."""
    faults = record_outside_requests(page)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("requestfailed", lambda request: _note_failure(request, faults))
    page.on("response", lambda response: response.status >= 400 and faults.append(response.url))
    return faults


def _note_failure(request, faults):
    if "ABORTED" not in request.failure:  # by leaving the page
        faults.append(request.url)


def raw_latex(element):
    return LATEX.findall(element.evaluate(PROSE))


def widget_reprs(page):
    return WIDGET_REPR.findall("\n".join(page.locator(".output").all_text_contents()))


def widget_cells(notebook):
    """The cells that make one of the widgets that the lesson imports."""
    first, *others = code_cells(notebook)
    imported = re.findall(r"from courselib\.widgets import (.*)", first.source)
    names = [name for line in imported for name in line.split(", ")]
    return [cell for cell in others if any(f"{name}(" in cell.source for name in names)]


def wait_for_deck(page):
    page.wait_for_selector(".reveal.ready", timeout=PATIENCE * 1000)
