"""What a slide may quote from its lesson: the stored outputs, by cell id and label.

Nothing is found by its position alone, so a quotation is either the value meant or an error.
"""

import base64
import io
import re
from decimal import Decimal
from typing import Any

from bs4 import BeautifulSoup, Tag
from markupsafe import Markup, escape
from nbformat import NotebookNode
from PIL import Image

from tools.publish.decimals import NUMBER, as_number
from tools.publish.tables import MONEY, Names, QuotedTable

NUMBERED = re.compile(r"^\d+\. (.*)", re.M)
STILL_WIDGET = 'img[src^="data:image/svg+xml"]'  # a widget's picture is the only output in SVG


class Outputs:
    """Each public method is a function that a deck can call."""

    def __init__(self, lesson: NotebookNode) -> None:
        self._cells = {cell.id: cell.outputs for cell in lesson.cells if cell.get("outputs")}
        self._prose = {cell.id: cell.source for cell in lesson.cells if "outputs" not in cell}

    def number(self, cell: str, *labels: str) -> Decimal:
        """The first number after the labels."""
        rest = self._rest(cell, *labels)
        if found := NUMBER.search(rest):
            return as_number(found[0])
        raise LookupError(f"{cell} has no number after {labels}, only {rest!r}")

    def words(self, cell: str, *labels: str) -> Markup:
        """The rest of the one line that has these labels, in this order. It is never maths."""
        return escape(self._rest(cell, *labels)).replace("$", MONEY)

    def entry(self, cell: str, row: str, column: str, step: int | None = None) -> Decimal | str:
        return self._table(cell, step, [row], [column]).entry(row, column)

    def table(
        self, cell: str, rows: Names = (), columns: Names = (), step: int | None = None, **look: Any
    ) -> Markup:
        """The table that has these rows and columns, cut down to them. See `QuotedTable.html`."""
        return self._table(cell, step, rows, columns).html(rows, columns, **look)

    def figure(self, cell: str) -> Markup:
        drawn = [output for output in self._outputs(cell) if "image/png" in output.get("data", {})]
        output = _only(drawn, cell, "figures")
        png, alt = output.data["image/png"], output.metadata.get("image/png", {}).get("alt", "")
        size = Image.open(io.BytesIO(base64.b64decode(png))).size
        image = (
            '<img class="figure" width="{}" height="{}" alt="{}" src="data:image/png;base64,{}">'
        )
        words = escape(" ".join(alt.split())).replace("$", Markup("&#36;"))
        return Markup(image).format(*size, words, "".join(png.split()))

    def widget(self, cell: str, size: int = 20) -> Markup:
        """Its still picture, over which live.js lays the widget itself, in type of this size."""
        still = _only(_as_html(self._outputs(cell)).select(STILL_WIDGET), cell, "widgets")
        frame = '<div class="widget" data-cell="{}" data-size="{}"><img alt="{}" src="{}"></div>'
        return Markup(frame).format(cell, size, still["alt"], still["src"])

    def answer(self, cell: str, label: str) -> Markup:
        """For the notes: the numbered answer that has these words, or whose question has them.

        It comes with its question, so that it cannot be read as the answer to another.
        """
        fitting = [pair for pair in self._answered(cell) if any(label in text for text in pair)]
        question, answer = _only(fitting, cell, f"questions or answers with {label!r}")
        return Markup(f"\n\n> **The lesson asks:** {question}\n>\n> **It answers:** {answer}\n\n")

    def _rest(self, cell: str, *labels: str) -> str:
        pattern = ".*?".join(map(_whole, labels)) + "(.+)"
        text = as_text(self._outputs(cell))
        lines = re.findall(pattern, text)
        if len(lines) != 1:
            raise LookupError(f"{cell} has {len(lines)} lines with {labels}. It shows:\n{text}")
        return NUMBER.sub(lambda number: number[0].replace("-", "−"), lines[0].strip(" :"))

    def _answered(self, cell: str) -> list[tuple[str, str]]:
        """The cell's last numbered list holds answers, and the list before it their questions."""
        if cell not in self._prose:
            raise LookupError(f"the lesson has no Markdown cell {cell!r}")
        texts = list(self._prose.values())[: list(self._prose).index(cell) + 1]
        lists = [
            NUMBERED.findall(one) for one in re.split(r"^(?=1\. )", "\n".join(texts), flags=re.M)
        ]
        *_, questions, answers = [[], *lists]
        if not NUMBERED.search(texts[-1]) or len(questions) != len(answers):
            raise LookupError(
                f"{cell} must end in a numbered list of answers, after one of as many questions"
            )
        return list(zip(questions, answers, strict=True))

    def _outputs(self, cell: str) -> list[NotebookNode]:
        if cell not in self._cells:
            raise LookupError(
                f"the lesson has no cell {cell!r} with an output. It has {', '.join(self._cells)}"
            )
        return self._cells[cell]

    def _table(self, cell: str, step: int | None, rows: Names, columns: Names) -> QuotedTable:
        where = "table" if step is None else f".cl-step:nth-child({step} of .cl-step) table"
        tables = map(QuotedTable.from_html, _as_html(self._outputs(cell)).select(where))
        fitting = [table for table in tables if table.has(rows, columns)]
        if len(fitting) != 1:
            raise LookupError(
                f"{cell} has {len(fitting)} tables with the rows {list(rows)} and the columns "
                f"{list(columns)}. It shows:\n{as_text(self._outputs(cell))}"
            )
        return fitting[0]


def as_text(outputs: list[NotebookNode]) -> str:
    texts = (output.get("text") or output.get("data", {}).get("text/plain") for output in outputs)
    return "\n".join(text.rstrip() for text in texts if text)


def _as_html(outputs: list[NotebookNode]) -> Tag:
    parts = (output.get("data", {}).get("text/html", "") for output in outputs)
    return BeautifulSoup("".join(parts), "html.parser")


def _whole(label: str) -> str:
    """A pattern for the label that does not match part of a longer word or number."""
    before, after = (r"\b" if end.isalnum() else "" for end in (label[0], label[-1]))
    return before + re.escape(label) + after


def _only(found: list, cell: str, kind: str) -> Any:
    if len(found) != 1:
        raise LookupError(f"{cell} shows {len(found)} {kind}, and a slide needs exactly one")
    return found[0]
