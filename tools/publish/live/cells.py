"""A lesson's code, as a page or a deck hands it to the browser's Python."""

from typing import Any

from bs4 import BeautifulSoup
from markupsafe import Markup
from nbformat import NotebookNode

STILL_WIDGET = 'src="data:image/svg+xml'


def code_cells(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def still_of(output: NotebookNode) -> Markup | None:
    """The picture of the widget that an output shows, if it shows one."""
    html = output.get("data", {}).get("text/html", "")
    return Markup(BeautifulSoup(html, "html.parser").img) if STILL_WIDGET in html else None


def as_data(cell: NotebookNode) -> dict[str, Any]:
    return {"id": cell.id, "source": cell.source, "widget": any(map(still_of, cell.outputs))}
