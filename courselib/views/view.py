"""What a cell shows: the same content as HTML in a notebook and as text anywhere else."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from courselib.frames import as_pandas
from courselib.views.formula import Math, as_html, as_text
from courselib.views.grid import Grid
from courselib.views.typesetting import Language, LaTeX, Markdown

Block = Grid | Math | str
FORMULA = "font-family:Georgia,serif;font-size:1.2em;margin:6px 0"


class View:
    """Blocks one under another. No library's version shows in it, so nbval can check it."""

    def __init__(self, *blocks: Block) -> None:
        self.blocks = blocks

    def _repr_html_(self) -> str:
        return blocks_as_html(self.blocks)

    def __repr__(self) -> str:
        return blocks_as_text(self.blocks)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/html": self._repr_html_(), "text/plain": str(self)}

    def to_markdown(self) -> str:
        return "\n\n".join(self._typeset(Markdown())) + "\n"

    def to_latex(self) -> str:
        """Paragraphs and `tabular`s, which need no package."""
        paragraphs = (rf"\noindent {part}" for part in self._typeset(LaTeX()))
        return "\n\n\\smallskip\n".join(paragraphs) + "\n"

    def _typeset(self, language: Language) -> Iterator[str]:
        return map(language.block, self.blocks)


def show(table: pd.DataFrame | pd.Series, *, digits: int = 3, rows: int = 30) -> View:
    """A table with `digits` decimals, cut off after `rows` rows.

    >>> show(pd.Series({"A": 11 / 20, "B": 9 / 20}, name="share"), digits=2)
       share
    A   0.55
    B   0.45
    """
    table = as_pandas(table)
    if not isinstance(table, pd.DataFrame | pd.Series):
        raise ValueError(f"show takes a DataFrame or a Series, not a {type(table).__name__}.")
    if isinstance(table, pd.Series):
        table = table.to_frame("" if table.name is None else table.name)
    return View(frame_grid(table, digits=digits, most_rows=rows, most_columns=21))


def frame_grid(frame: pd.DataFrame, **options: Any) -> Grid:
    down, across = (_joined([n for n in axis.names if n is not None]) for axis in frame.axes)
    corner = f"{down} ╲ {across}" if down and across else down
    head = frame.iloc[: options.get("most_rows", 30), : options.get("most_columns", 30)]
    columns = [(_joined(name), np.asarray(values, dtype=object)) for name, values in head.items()]
    names = [_joined(name) for name in head.index]
    return Grid(corner, names, columns, **{"shape": frame.shape, **options})


def blocks_as_html(blocks: Sequence[Block]) -> str:
    return "".join(
        block.html()
        if isinstance(block, Grid)
        else f'<div style="{FORMULA if isinstance(block, Math) else "margin:4px 0"}">'
        f"{as_html(block)}</div>"
        for block in blocks
    )


def blocks_as_text(blocks: Sequence[Block]) -> str:
    return "\n".join(b.text() if isinstance(b, Grid) else as_text(b) for b in blocks)


def _joined(name: Any) -> str:
    return ", ".join(map(str, name)) if isinstance(name, tuple | list) else str(name)
