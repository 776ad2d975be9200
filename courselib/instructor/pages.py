"""The page that feedback and answer keys share: a notebook's answers under its headings."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import jinja2
from nbformat import NotebookNode
from nbgrader.utils import is_solution

HEADING = re.compile(r"^#{1,3} +(.+)$", re.MULTILINE)


@dataclass
class PagePart:
    """`blocks` are pairs of a kind, which the template knows how to show, and its content."""

    heading: str
    score: str = ""
    blocks: list[tuple[str, str]] = field(default_factory=list)


def sections_of(notebook: NotebookNode) -> Iterator[tuple[PagePart, list[NotebookNode]]]:
    """An empty section for each heading, with the cells that come under it."""
    section, cells = PagePart(""), list[NotebookNode]()
    for cell in notebook.cells:
        is_text = cell.cell_type == "markdown" and not is_solution(cell)
        if is_text and (heading := HEADING.search(cell.source)):
            yield section, cells
            section, cells = PagePart(heading[1].replace("`", "")), []
        cells.append(cell)
    yield section, cells


def displays(cell: NotebookNode) -> Iterator[tuple[str, str]]:
    """What a cell printed or displayed."""
    for output in cell.get("outputs", []):
        data = output.get("data", {})
        if output.get("name") == "stdout":  # and not warnings or progress bars
            yield "output", output.text
        elif "text/html" in data:
            yield "html", data["text/html"]
        elif "image/png" in data:
            yield "png", data["image/png"]
        elif "text/plain" in data:
            yield "output", data["text/plain"]


def render(
    title: str, summary: str, sections: Iterable[PagePart], notes: Iterable[str] = ()
) -> str:
    """One HTML file that needs nothing else. Only blocks of the kind "html" are not escaped."""
    source = Path(__file__).with_name("page.html.j2").read_text(encoding="utf-8")
    template: Any = jinja2.Environment(autoescape=True, trim_blocks=True).from_string(source)
    shown = [section for section in sections if section.blocks or section.score]
    return template.render(title=title, summary=summary, notes=list(notes), sections=shown)
