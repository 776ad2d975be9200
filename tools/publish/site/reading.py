"""A Sphinx extension that makes a lesson worth reading without Python, and offers to run it."""

import re
import string
from pathlib import Path
from urllib.parse import quote, urlencode

import nbformat
from bs4 import BeautifulSoup
from docutils import nodes
from markupsafe import Markup
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_output
from sphinx.application import Sphinx

from tools.publish.site.answers import exercises_by_cell, folded_help
from tools.publish.sources import COURSE, read

STILL_WIDGET = 'src="data:image/svg+xml'
# A sentence of a lesson that holds one of these makes no sense on a page, and gives way.
ON_A_PAGE = {
    'hint("': "Hints and the worked answer are folded under each exercise.",
    "run the cell.": "To have your own answer checked, follow **Run in your browser**.",
    "Shift + Enter": "**To use it,** read on, or follow **Run in your browser** to try things.",
    "Restart Kernel": "",
}
SENTENCE = re.compile(r"\S[^\n]*?(?:(?<!\.)[.?](?=\s|$)|$)", re.MULTILINE)
PUNCTUATION = f"[{re.escape(string.punctuation)}]"  # any of which Markdown may act on
WELCOME = """
<div class="welcome">
<p>{run}</p>
<p>Drag pages between clusters, have your answers checked, and try a file of your own, with nothing
to install.</p>
<p>Or <a href="notebooks/{lesson}.html">read the lessons</a>, with hints and worked answers;
<a href="slides/index.html">show the slides</a>; or <a href="live/tree/index.html">go back to your
work, or open homework</a>.</p>
</div>
"""


def run_link(
    app: Sphinx, lesson: str, cell: NotebookNode | None, root: str, text: str = "Run"
) -> Markup:
    """It opens the lesson live, and runs it as far as `cell`."""
    query = urlencode({"path": f"{lesson}.ipynb"} | ({"run": cell.id} if cell else {}))
    return Markup(
        '<a class="run" href="{}live/notebooks/index.html?{}">{} in your browser'
        " <small>downloads up to {} MB</small></a>"
    ).format(root, query, text, app.config.megabytes)


def _code(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def _imports(notebook: NotebookNode) -> NotebookNode | None:
    return next(iter(_code(notebook)), None)


def add_welcome(app: Sphinx, page: str, source: list[str]) -> None:
    """The README is the front page, under the title and the name that course.toml gives."""
    if page == app.config.root_doc:
        first = COURSE.lessons[0]
        start = f"Start lesson {int(first.stem[:2])}"
        run = run_link(app, first.stem, _imports(read(first)), "", start)
        title, lecturer = (
            re.sub(PUNCTUATION, r"\\\g<0>", s) for s in (COURSE.title, COURSE.lecturer)
        )
        welcome = WELCOME.format(run=run, lesson=quote(first.stem))
        source[0] = f"# {title}\n\n{lecturer}\n{welcome}\n" + re.sub(r"\A# .*", "", source[0])


def adapt_lesson(app: Sphinx, page: str, source: list[str]) -> None:
    if not page.startswith("notebooks/"):
        return
    lesson, notebook = Path(page).name, nbformat.reads(source[0], as_version=4)
    exercises = exercises_by_cell(_code(notebook), lesson)
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = for_a_page(cell.source)
        elif cell.cell_type == "code":
            run = Markup('<p class="offer">{}</p>').format(run_link(app, lesson, cell, "../"))
            if cell.id in exercises:
                cell.outputs = [_html(folded_help(exercises[cell.id]) + run)]
            cell.outputs = [_adapt_output(cell, output, run) for output in cell.outputs]
    heading, _, introduction = notebook.cells[0].source.lstrip().partition("\n")
    top = f"{heading}\n\n{_ways_in(app, lesson, _imports(notebook))}\n{introduction}"
    notebook.cells[0] = new_markdown_cell(top)
    source[0] = nbformat.writes(notebook)


def for_a_page(markdown: str) -> str:
    """Prose, without the instructions that only a running notebook can obey."""

    def reworded(sentence: re.Match[str]) -> str:
        return next((new for sign, new in ON_A_PAGE.items() if sign in sentence[0]), sentence[0])

    return SENTENCE.sub(reworded, markdown)


def _ways_in(app: Sphinx, lesson: str, imports: NotebookNode | None) -> Markup:
    download = Markup('<a href="../live/files/{}.ipynb" download>Download the notebook</a>')
    links = [run_link(app, lesson, imports, "../"), download.format(lesson)]
    if (app.outdir / "slides" / f"{lesson}.html").exists():
        links.append(Markup('<a href="../slides/{}.html">Slides</a>').format(lesson))
    return Markup('<p class="offer">{}</p>\n').format(Markup(" ").join(links))


def _adapt_output(cell: NotebookNode, output: NotebookNode, run: Markup) -> NotebookNode:
    html = output.get("data", {}).get("text/html", "")
    if STILL_WIDGET in html:  # its own caption says to run the cell
        picture = Markup(BeautifulSoup(html, "html.parser").img)
        return _html(Markup('<div class="still">{}</div>').format(picture) + run)
    if alt := output.get("metadata", {}).get("image/png", {}).get("alt"):
        cell.metadata["mystnb"] = {"image": {"alt": alt}}
    return output


def _html(markup: Markup) -> NotebookNode:
    return new_output("display_data", {"text/html": str(markup)})


def set_symbols_in_headings(app: Sphinx, document: nodes.document) -> None:
    """Search results list headings as plain text, in which $H_1$ would be H_1."""
    for heading in document.findall(nodes.title):
        for maths in list(heading.findall(nodes.math)):
            if symbol := re.fullmatch(r"([A-Za-z])(?:_(\w))?", maths.astext()):
                below = [nodes.subscript(text=symbol[2])] if symbol[2] else []
                maths.replace_self([nodes.emphasis(text=symbol[1]), *below])


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("megabytes", 0, "env")  # the most that a lesson downloads
    app.connect("source-read", add_welcome)
    app.connect("source-read", adapt_lesson)
    app.connect(
        "doctree-read", set_symbols_in_headings, priority=200
    )  # before titles are collected
    return {"parallel_read_safe": True}
