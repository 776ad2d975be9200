"""The result of `evaluate`: scores side by side, with their directions and notes."""

from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from courselib.measures.catalogue import CATALOGUE
from courselib.messages import Remark, names_by_reason
from courselib.score import Score
from courselib.views.grid import MOST_COLUMNS, Grid, format_all
from courselib.views.view import View, frame_grid

HIGHER_IS_BETTER = {"coverage": True} | {n: m.higher_is_better for n, m in CATALOGUE.items()}
TITLES = {"coverage": "Coverage"} | {name: m.title for name, m in CATALOGUE.items()}


class Evaluation(pd.DataFrame):
    """A DataFrame of scores, a row per measure, that also shows what was left out and why.

    `skipped` maps a measure's name to the reason, `notes` says how the data were read, and
    `scores[clustering][measure]` is the Score itself, ready for `explain`.
    """

    _metadata: ClassVar = ["skipped", "notes", "scores"]
    skipped: dict[str, str]
    notes: list[str]
    scores: dict[Hashable, dict[str, Score]]

    def remarks(self) -> list[str]:
        """The notes, then one sentence for each reason why measures do not apply."""
        left_out = names_by_reason(self.skipped)
        return self.notes + [f"No {names}. {why}" for why, names in left_out.items()]

    def reword(self, advice: Mapping[str, str]) -> None:
        """Replace the advice that is meant for Python with your own, by topic.

        The topics are classes, positive, fractions, noise, distances and labels.
        """

        def reworded(text: str) -> str:
            return text.reworded(advice) if isinstance(text, Remark) else text

        self.notes = [reworded(note) for note in self.notes]
        self.skipped = {name: reworded(why) for name, why in self.skipped.items()}

    def to_markdown(self, buf: Any = None, **options: Any) -> str | None:
        """The table with its directions and notes. With any of pandas' options, pandas' table."""
        if options:
            return super().to_markdown(buf, **options)
        return _deliver(self._view(whole=True).to_markdown(), buf)

    def to_latex(self, buf: Any = None, **options: Any) -> str | None:
        """As `to_markdown`. It needs no LaTeX package."""
        if options:
            return super().to_latex(buf, **options)
        return _deliver(self._view(names=False, whole=True).to_latex(), buf)

    def _view(self, titles: bool = True, names: bool = True, whole: bool = False) -> View:
        """Each row is headed by its measure's title, by the name that one types, or by both."""
        width = self.shape[1] + 2 if whole else MOST_COLUMNS
        size: dict[str, Any] = {"most_rows": len(self), "most_columns": width}
        if not self.index.isin(HIGHER_IS_BETTER).all() or any(t.kind != "f" for t in self.dtypes):
            return View(frame_grid(self, **size), *self.remarks())  # the user has edited it
        values, higher = self.to_numpy(), [HIGHER_IS_BETTER[name] for name in self.index]
        rows = [format_all(row, 4) for row in values]
        before = [("name", self.index.tolist())] * (titles and names)
        before.append(("better", ["higher ↑" if up else "lower ↓" for up in higher]))
        columns = [(name, [row[at] for row in rows]) for at, name in enumerate(self.columns)]
        marked = set()
        if self.shape[1] > 1:
            best = np.where(higher, self.max(axis=1), self.min(axis=1))
            winners = np.isclose(values, best[:, None], rtol=1e-12, atol=0)
            marked = {(row, column + len(before)) for row, column in np.argwhere(winners)}
        key = ["The best in each row is in bold."] * (whole and bool(marked))
        headings = self.index.map(TITLES) if titles else self.index
        grid = Grid("measure", headings, before + columns, marked=marked, **size)
        return View(grid, *key, *self.remarks())

    def _repr_html_(self) -> str:
        return self._view(names=False)._repr_html_()

    def __repr__(self) -> str:
        return str(self._view(titles=False))


def side_by_side(
    scores: dict[Hashable, dict[str, Score]],
    reasons: Mapping[str, Mapping[Hashable, Remark]],
    coverage: Mapping[Hashable, float],
) -> Evaluation:
    """`reasons[measure][clustering]` says why a score is missing."""
    applied = [name for name, failures in reasons.items() if len(failures) < len(scores)]
    rows = ["coverage"] * bool(coverage) + applied
    values = {
        column: [{**found, "coverage": coverage.get(column)}.get(row, np.nan) for row in rows]
        for column, found in scores.items()
    }
    result = Evaluation(values, index=pd.Index(rows, name="measure"), dtype=float)
    result.scores, result.notes = scores, []
    result.skipped = {n: next(iter(why.values())) for n, why in reasons.items() if n not in rows}
    for column in scores:
        gaps = {name: reasons[name][column] for name in applied if column in reasons[name]}
        for why, names in names_by_reason(gaps).items():
            result.notes.append(Remark(f"No {names} for {column}. {why}"))
    for name in applied:
        if CATALOGUE[name].if_zero and not result.loc[name].any():
            result.notes.append(f"{name} is 0 {CATALOGUE[name].if_zero}.")
    return result


def _deliver(text: str, buf: Any) -> str | None:
    """Return the text, or write it to a path or an open file, as pandas does."""
    if buf is None:
        return text
    if isinstance(buf, str | PathLike):
        Path(buf).expanduser().write_text(text, encoding="utf-8")
    else:
        buf.write(text)
    return None
