"""A lesson's table, cut down and marked up for a slide."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Self

from bs4 import Tag
from markupsafe import Markup

from tools.publish.decimals import NUMBER, as_number, rounded, written

Names = Sequence[str] | Mapping[str, str]  # a mapping also gives each its name on the slide
MONEY = Markup("<span>&#36;</span>")  # in an element of its own, out of MathJax's reach
# Of `beside_slides`' entries, a slide shows only the computed number.
NUMERIC = re.compile(rf"({NUMBER.pattern})(?: \(.*\) [✓✗])?")


@dataclass
class QuotedTable:
    corner: Tag
    rows: dict[str, Tag]
    columns: dict[str, Tag]
    cells: dict[tuple[str, str], Tag]

    @classmethod
    def from_html(cls, table: Tag) -> Self:
        (corner, *heads), *body = (line.select("th, td") for line in table.select("tr"))
        cells = {
            (name.text, head.text): cell
            for name, *line in body
            for head, cell in zip(heads, line, strict=True)
        }
        rows, columns = ({tag.text: tag for tag in tags} for tags in ([b[0] for b in body], heads))
        return cls(corner, rows, columns, cells)

    def has(self, rows: Names, columns: Names) -> bool:
        return set(rows) <= set(self.rows) and set(columns) <= set(self.columns)

    def entry(self, row: str, column: str) -> Decimal | str:
        cell = self.cells[row, column]
        found = NUMERIC.fullmatch(cell.text)
        return as_number(found[1]) if found else _inside(cell)

    def html(
        self,
        rows: Names,
        columns: Names,
        *,
        corner: str | None = None,
        places: int | None = None,
        mark: Collection[str | tuple[str, str]] | None = None,
        later: Collection[str] = (),
        turn: bool = False,
    ) -> Markup:
        """`mark` replaces the lesson's own marks; rows and columns in `later` wait for a click."""
        down, across = _shown(rows, self.rows), _shown(columns, self.columns)
        known = {*down, *across, *self.cells}
        if unknown := [name for name in (*(mark or ()), *later) if name not in known]:
            raise LookupError(f"the table has no row, column or entry {unknown[0]!r}")

        def cell(tag: str, content: object, *names: str, **kinds: bool) -> Markup:
            kinds["fragment"] = any(name in later for name in names)
            step = next((name for name in names if name in later), "")
            classes = " ".join(kind for kind, applies in kinds.items() if applies)
            element = Markup('<{0} class="{1}" data-step="{2}">{3}</{0}>')
            return element.format(tag, classes, step, content)

        def value(row: str, column: str) -> Markup:
            entry, own = self.entry(row, column), self.cells[row, column].get("style", "")
            if isinstance(entry, Decimal) and places is not None:
                entry = rounded(entry, places)
            names = {row, column, (row, column)}
            marked = "bold" in own if mark is None else not names.isdisjoint(mark)
            return cell("td", written(entry), row, column, marked=marked, words=wordy(column))

        def wordy(column: str) -> bool:
            return not turn and "left" in self.columns[column].get("style", "")

        lines = [
            [cell("th", _inside(self.corner) if corner is None else corner)]
            + [cell("th", shown, name, words=wordy(name)) for name, shown in across.items()]
        ] + [
            [
                cell("th", shown, row, marked=row in (mark or ())),
                *(value(row, column) for column in across),
            ]
            for row, shown in down.items()
        ]
        head, *body = map("".join, zip(*lines, strict=True) if turn else lines)
        rest = "".join(f"<tr>{line}</tr>" for line in body)
        return Markup(f'<table class="quoted"><thead><tr>{head}</tr></thead>{rest}</table>')


def _shown(wanted: Names, names: dict[str, Tag]) -> Mapping[str, str]:
    if isinstance(wanted, Mapping):
        return wanted
    return {name: _inside(names[name]) for name in wanted or names}


def _inside(tag: Tag) -> Markup:
    return Markup(tag.decode_contents().replace("<span>$</span>", MONEY))  # as `show` writes it
