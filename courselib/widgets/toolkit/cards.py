"""Documents as cards, laid out in one column per cluster."""

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, count
from math import ceil
from string import ascii_uppercase
from typing import Any

import numpy as np
import pandas as pd

from courselib.algebra.vectors import dense
from courselib.labels import Labels, Partition, read_labels
from courselib.table import Table, read_clustered
from courselib.widgets.toolkit.controls import require_at_most
from courselib.widgets.toolkit.drawing import tint
from courselib.widgets.toolkit.markup import Markup, length, tag

MOST_CARDS, MOST_ATTRIBUTES = 200, 50_000
MOST_BARS = 12
# With more terms, letters or clusters than these, a legend takes the headings' place.
MOST_HEADS, LONGEST_HEAD, MOST_HEADED = 7, 9, 8
CROWDED, MOST_STACKS = 13, 7  # a cluster with more cards than this sets them side by side


@dataclass(frozen=True)
class Arrangement:
    """The columns' labels, and each document's column. A column may be empty."""

    labels: tuple[Hashable, ...]
    columns: tuple[int, ...]

    @classmethod
    def of(cls, table: Table, clusters: Labels) -> "Arrangement":
        groups = read_clustered(table, clusters)[1]
        return cls(tuple(groups.names.tolist()), tuple(groups.codes.tolist()))

    @cached_property
    def clusters(self) -> Partition:
        return read_labels([self.labels[column] for column in self.columns])

    def series(self, index: pd.Index) -> pd.Series:
        return pd.Series([self.labels[column] for column in self.columns], index, name="cluster")

    def rows(self, column: int) -> list[int]:
        return [row for row, own in enumerate(self.columns) if own == column]

    def moved(self, rows: Sequence[int], column: int) -> "Arrangement":
        columns = (column if row in rows else own for row, own in enumerate(self.columns))
        return replace(self, columns=tuple(columns))

    def with_column(self, label: Hashable = None, taken: Iterable[Hashable] = ()) -> "Arrangement":
        """One more column; unless named, it has the next number or letter that is not taken."""
        if label is None:
            numbers = [own for own in self.labels if isinstance(own, int)]
            names: Iterable[Hashable] = chain(ascii_uppercase, (f"new {n}" for n in count(1)))
            names = count(max(numbers) + 1) if numbers else names
            used = {str(name) for name in (*self.labels, *taken)}
            label = next(name for name in names if str(name) not in used)
        return replace(self, labels=(*self.labels, label))

    def without_column(self, column: int) -> "Arrangement":
        labels = self.labels[:column] + self.labels[column + 1 :]
        return Arrangement(labels, tuple(own - (own > column) for own in self.columns))

    def height(self) -> int:
        """Roughly the pixels that the columns take in a still picture, four abreast."""
        sizes = np.bincount(self.columns, minlength=len(self.labels)).tolist()
        abreast = {1: 4, 2: 2}.get(len(sizes), 1)
        tall = 26 if len(sizes) <= 2 else 30  # a narrow card has two lines
        stacks = [30 * ceil(size / abreast) if size > CROWDED else tall * size for size in sizes]
        return sum(68 + max(stacks[at : at + 4]) for at in range(0, len(stacks), 4))


def require_room(widget: str, table: Table) -> None:
    require_at_most(widget, MOST_CARDS, len(table), "documents", "Take a sample.")
    require_at_most(widget, MOST_ATTRIBUTES, len(table.columns), "attributes", "Drop the rarest.")


class Deck:
    """The cards' faces, drawn once: class, name, and a bar for each term."""

    def __init__(self, table: Table, classes: Partition | None) -> None:
        self.names = [f"#{name}" if table.index is None else str(name) for name in table.documents]
        self.terms, values, heights = _bars(table)
        self._faces, self._tips = [], []
        for row, name in enumerate(self.names):
            badge, tip = None, name
            if classes is not None:
                label = str(classes.names[classes.codes[row]])
                badge = tag("span.class", label, style=tint(classes.codes[row]))
                tip += f", class {label}"
            weights = zip(self.terms, values[row], strict=True)
            listed = ", ".join(f"{term} {value:.3g}" for term, value in weights if value)
            self._tips.append(f"{tip}: {listed}" if listed else tip)
            self._faces.append((badge, tag("span.name", name), _picture(heights[row])))

    def card(self, row: int, *extra: Any, marked: bool = False, picked: bool = False) -> Markup:
        keys = {"ArrowLeft": ["shift", row, -1], "ArrowRight": ["shift", row, 1]}
        badge, name, picture = self._faces[row]
        return tag(
            "button.card" + ".marked" * marked, badge, name, extra, picture, type="button",
            title=self._tips[row], aria_pressed=str(picked).lower(), data_key=f"card-{row}",
            data_do=["pick", [row]], data_drag=["move", [row]], data_keys=keys,
        )  # fmt: skip

    def column(
        self, now: Arrangement, at: int, cards: Sequence[Markup], *heading: Any, remark: Any = None
    ) -> Markup:
        """A cluster, with the terms' names above each stack of its cards."""
        label, crowded = str(now.labels[at]), ".crowded" * (len(cards) > CROWDED)
        heads = tag("div.heads", tag("div", (tag("span", tag("span", t)) for t in self.terms)))
        stacks = MOST_STACKS if crowded else 1  # the style sheet hides those with no room
        return tag(
            "section.cluster",
            tag("header", tag("b.name", label, title=label), heading),
            remark,
            tag(f"div.headings{crowded}", [heads] * stacks) if self._is_headed(now) else None,
            tag(f"div.cards{crowded}", cards),
            style=tint(at), aria_label=f"Cluster {label}", data_drop=at, data_do=["place", at],
        )  # fmt: skip

    def legend(self, now: Arrangement) -> list[str]:
        return [] if self._is_headed(now) else [f"Bars: {', '.join(self.terms)}."]

    def _is_headed(self, now: Arrangement) -> bool:
        short = max(map(len, self.terms)) <= LONGEST_HEAD
        return short and len(self.terms) <= MOST_HEADS and len(now.labels) <= MOST_HEADED


def _bars(table: Table) -> tuple[list[str], np.ndarray, np.ndarray]:
    """The attributes shown, their values, and the bars' heights from 0 to 1.

    Of many attributes, those that vary most are shown. A word's bar is its place in the alphabet.
    Term weights share the scale 0 to 1; in any other table each attribute has its own.
    """
    if table.holds_words.any():
        frame = table.values.iloc[:, :MOST_BARS]
        values = np.column_stack([
            pd.factorize(column.map(str), sort=True)[0] + 1.0 if wordy else column.astype(float)
            for wordy, (_, column) in zip(table.holds_words, frame.items(), strict=False)
        ])  # fmt: skip
    else:
        values = dense(table.values)
    values = np.nan_to_num(values, posinf=0, neginf=0)
    shown = np.sort(np.argsort(-values.std(axis=0).round(9), kind="stable")[:MOST_BARS])
    values = values[:, shown]
    above = values - values.min(axis=0).clip(max=0)
    tallest = above.max(axis=0)
    heights = above / np.where((tallest > 0) & (tallest.max().round(9) > 1), tallest, 1)
    wordy = table.holds_words[shown]
    return [str(term) for term in table.columns[shown]], np.where(wordy, 0, values), heights


def _picture(heights: np.ndarray) -> Markup:
    def bars(tops: Iterable[float]) -> str:
        return "".join(f"M{5 * at} 20h4v-{length(20 * top)}h-4z" for at, top in enumerate(tops))

    return tag(
        "svg.terms", tag("path.blank", d=bars([1] * len(heights))), tag("path", d=bars(heights)),
        xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {5 * len(heights) - 1} 20",
        preserveAspectRatio="none", aria_hidden="true",
    )  # fmt: skip
