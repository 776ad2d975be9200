"""The result of `evaluate`: scores side by side, with their directions and notes."""

from collections.abc import Hashable, Mapping
from os import PathLike
from pathlib import Path
from types import SimpleNamespace
from typing import Any, ClassVar

import numpy as np
import pandas as pd

from courselib.measures.catalogue import CATALOGUE
from courselib.messages import Remark, names_by_reason
from courselib.score import Score
from courselib.views.grid import MOST_COLUMNS, Grid, format_all
from courselib.views.typesetting import LaTeX
from courselib.views.view import View, blocks_as_html, frame_grid

HIGHER_IS_BETTER = {"coverage": True} | {n: m.higher_is_better for n, m in CATALOGUE.items()}
TITLES = {"coverage": "Coverage"} | {name: m.title for name, m in CATALOGUE.items()}


class Evaluation(pd.DataFrame):
    """A DataFrame of scores, a row per measure, that also shows what was left out and why.

    `skipped` maps a measure's name to the reason, `notes` says how the data were read, and
    `scores[clustering][measure]` is the Score itself, ready for `explain`. Where
    `foremost` names some rows, a notebook shows those and folds the others away.
    """

    _metadata: ClassVar = ["skipped", "notes", "scores", "foremost", "unranked"]
    skipped: dict[str, str]
    notes: list[str]
    scores: dict[Hashable, dict[str, Score]]
    foremost: list[str]
    unranked: dict[str, str]  # rows in which no clustering is the best, and why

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
        return _deliver(self._for_report(names=True).to_markdown(), buf)

    def to_latex(self, buf: Any = None, **options: Any) -> str | None:
        """As `to_markdown`. Names and the caption are set as text, unless `escape=False`."""
        if options:
            return _pandas_latex(pd.DataFrame(self), buf, **options)
        return _deliver(self._for_report(names=False).to_latex(), buf)

    def _for_report(self, names: bool) -> View:
        grid = self._grid(self.index, names=names, whole=True)
        key = ["The best in each row is in bold."] * bool(grid.marked)
        return View(grid, *key, *self.remarks())

    def _grid(
        self, rows: pd.Index, titles: bool = True, names: bool = True, whole: bool = False
    ) -> Grid:
        """Each row is headed by its measure's title, by the name that one types, or by both."""
        width = self.shape[1] + 2 if whole else MOST_COLUMNS
        size: dict[str, Any] = {"most_rows": len(rows), "most_columns": width}
        if self._is_edited():
            return frame_grid(self, **size)
        part = pd.DataFrame(self).loc[rows]
        values, higher = part.to_numpy(), [HIGHER_IS_BETTER[name] for name in rows]
        cells = [format_all(row, 4) for row in values]
        before = [("name", rows.tolist())] * (titles and names)
        before.append(("better", ["higher ↑" if up else "lower ↓" for up in higher]))
        columns = [(name, [row[at] for row in cells]) for at, name in enumerate(self.columns)]
        marked = set()
        if self.shape[1] > 1:
            best = np.where(higher, part.max(axis=1), part.min(axis=1))
            winners = np.isclose(values, best[:, None], rtol=1e-12, atol=0)
            winners[rows.isin(list(self.unranked))] = False
            marked = {(row, column + len(before)) for row, column in np.argwhere(winners)}
        headings = rows.map(TITLES) if titles else rows
        return Grid("measure", headings, before + columns, marked=marked, **size)

    def _is_edited(self) -> bool:
        known = self.index.isin(HIGHER_IS_BETTER).all() and self.index.is_unique
        return not known or any(dtype.kind != "f" for dtype in self.dtypes)

    def _parts(self) -> tuple[pd.Index, pd.Index]:
        """The rows to show, and those to fold away."""
        shown = pd.Index([name for name in self.foremost if name in self.index])
        if shown.empty or self._is_edited():
            return self.index, self.index[:0]
        return shown, self.index.drop(shown)

    def _display_(self) -> SimpleNamespace:
        """marimo would show a DataFrame in its own way, without the notes."""
        return SimpleNamespace(_repr_html_=self._repr_html_)

    def _repr_html_(self) -> str:
        shown, folded = self._parts()
        page = self._grid(shown, names=False).html()
        if len(folded):
            summary = f'<summary style="cursor:pointer">{len(folded)} more measures</summary>'
            page += f"<details>{summary}{self._grid(folded, names=False).html()}</details>"
        return page + blocks_as_html(self.remarks())

    def __repr__(self) -> str:
        shown, folded = self._parts()
        more = f"{len(folded)} more rows, which .to_markdown() shows: {', '.join(folded)}."
        grid = self._grid(shown, titles=False)
        return str(View(grid, *[more] * bool(len(folded)), *self.remarks()))


def side_by_side(
    scores: dict[Hashable, dict[str, Score]],
    reasons: dict[str, dict[Hashable, Remark]],
    coverage: Mapping[Hashable, float],
) -> Evaluation:
    """`reasons[measure][clustering]` says why a score is missing."""
    unranked = _set_aside_the_blind(scores, reasons)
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
    result.foremost, result.unranked = [], unranked
    result.notes += [f"{name} is 0. {why}" for name, why in unranked.items()]
    return result


def _set_aside_the_blind(
    scores: dict[Hashable, dict[str, Score]], reasons: dict[str, dict[Hashable, Remark]]
) -> dict[str, str]:
    """Move to `reasons` the scores that would name a false winner. Return those that are all 0."""
    zeros = {}
    for name in reasons:
        blind = CATALOGUE[name].blind
        row = {column: found[name] for column, found in scores.items() if name in found}
        doubts = {column: Remark(blind(score)) for column, score in row.items()} if blind else {}
        if doubts and all(doubts.values()):
            if any(row.values()):
                reasons[name] = doubts | reasons[name]
                for column in row:
                    del scores[column][name]
            else:
                zeros[name] = str(doubts.popitem()[1])
    return zeros


def _pandas_latex(
    frame: pd.DataFrame, buf: Any, *, escape: bool | None = True, **options: Any
) -> str | None:
    """pandas escapes cells and labels if asked, but never a caption or the name of an axis."""
    if escape:
        text, caption = LaTeX().text, options.get("caption")
        if caption:  # it may be a pair: the long one and the short
            options["caption"] = (
                tuple(map(text, caption)) if type(caption) is tuple else text(caption)
            )
        frame = frame.rename_axis(index=lambda n: n and text(n), columns=lambda n: n and text(n))
    return frame.to_latex(buf, escape=escape, **options)


def _deliver(text: str, buf: Any) -> str | None:
    """Return the text, or write it to a path or an open file, as pandas does."""
    if buf is None:
        return text
    if isinstance(buf, str | PathLike):
        Path(buf).expanduser().write_text(text, encoding="utf-8")
    else:
        buf.write(text)
    return None
