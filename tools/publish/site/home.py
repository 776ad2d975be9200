"""A Sphinx extension that writes the home page, which is for students."""

from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Any

from jinja2 import Template
from markupsafe import Markup
from nbformat import NotebookNode
from sphinx.application import Sphinx

from tools.publish.live.cells import as_data, code_cells, still_of
from tools.publish.site.contents import contents
from tools.publish.site.in_place import BOARD, widget_place
from tools.publish.sources import COURSE, LESSONS, read

HOME, TEMPLATE = "index", Path(__file__).with_name("home.html.j2")


def write_home(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    cells, board = _first_board()
    body = Template(TEMPLATE.read_text(encoding="utf-8"), autoescape=True).render(
        course=COURSE,
        parts=[(part, list(lessons)) for part, lessons in groupby(contents(), itemgetter("part"))],
        board=board,
        board_cell=cells[-1].id if cells else None,
        pages=app.env.found_docs,
    )
    yield HOME, {"body": body, "cells": [as_data(cell) for cell in cells]}, "page.html"


def _first_board() -> tuple[list[NotebookNode], Markup | None]:
    """The code down to the course's first board, and its picture."""
    for lesson in LESSONS:
        cells = code_cells(read(lesson))
        for at, cell in enumerate(cells):
            pictures = BOARD.search(cell.source) and list(filter(None, map(still_of, cell.outputs)))
            if pictures:
                return cells[: at + 1], widget_place(cell, pictures[0])
    return [], None


def lead_home(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    """To Sphinx, and so to the theme, home is the README."""
    path_to = context["pathto"]
    if context.get("prev") and context["prev"]["link"] == path_to(app.config.root_doc):
        context["prev"] = context["prev"] | {"link": path_to(HOME)}
    context["master_doc"] = HOME


def setup(app: Sphinx) -> dict[str, bool]:
    app.connect("html-collect-pages", write_home)
    app.connect("html-page-context", lead_home)
    return {"parallel_read_safe": True}
