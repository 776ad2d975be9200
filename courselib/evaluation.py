"""`evaluate`: every measure that applies, for one clustering or several side by side."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import replace
from typing import Any, ClassVar

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from courselib.labels import Labels, Partition, read_labels
from courselib.measures.catalogue import CATALOGUE, Measure, look_up
from courselib.measures.external import position_of_class
from courselib.messages import name_some, names_by_reason
from courselib.score import Score
from courselib.table import Data, Table, read_data
from courselib.views.grid import format_all
from courselib.views.view import View, frame_grid

MOST_COMPARISONS = 50_000**2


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

    def _view(self) -> View:
        if not self.index.isin(CATALOGUE).all() or any(t.kind != "f" for t in self.dtypes):
            return View(frame_grid(self), *self.remarks())  # the user has edited it in place
        grid = frame_grid(self, most_rows=len(self))
        rows = [format_all(row, 4) for row in self.to_numpy()]
        higher = [CATALOGUE[name].higher_is_better for name in self.index]
        grid.columns = [
            ("better", ["higher ↑" if up else "lower ↓" for up in higher]),
            *((name, [row[at] for row in rows]) for at, name in enumerate(self.columns)),
        ]
        grid.shape = None
        if self.shape[1] > 1:
            best = [
                s.max() if up else s.min()
                for up, (_, s) in zip(higher, self.iterrows(), strict=True)
            ]
            winners = np.isclose(self.to_numpy(), np.c_[best], rtol=1e-12, atol=0)
            grid.marked = {(row, column + 1) for row, column in np.argwhere(winners)}
        return View(grid, *self.remarks())

    def _repr_html_(self) -> str:
        return self._view()._repr_html_()

    def __repr__(self) -> str:
        return str(self._view())


def evaluate(
    clusters: "Labels | pd.DataFrame",
    data: "Data | None" = None,
    classes: "Labels | None" = None,
    *,
    measures: Iterable[Any] | None = None,
    positive: Hashable = None,
    drop_missing: bool = False,
) -> Evaluation:
    """Score a clustering, or each column of a DataFrame of them; the best in a row is marked.

    Internal measures need `data`, external ones `classes`, and precision and recall also the
    `positive` class. `measures` picks some, with options fixed by `functools.partial` if wanted.
    A table of both words and numbers is divided between the nominal and the numeric measures,
    and `drop_missing` lets the numeric ones leave out rows with missing numbers.

    >>> evaluate([0, 0, 0, 1], classes=list("AABB"), measures=["accuracy", "sse"])
    measure   better    clusters
    accuracy  higher ↑    0.7500
    No sse. The documents' data were not given.
    """
    if data is None and classes is None:
        raise ValueError("There is nothing to judge the clusters by: give data, classes or both.")
    chosen = [look_up(measure) for measure in (CATALOGUE if measures is None else measures)]
    repeated = pd.Index([entry.name for entry, _ in chosen])
    if not repeated.is_unique:
        raise ValueError(f"List each measure once: {name_some(repeated[repeated.duplicated()])}.")
    subjects = Subjects(data, classes, positive, drop_missing)
    scores: dict[Hashable, dict[str, Score]] = {}
    reasons: dict[str, dict[Hashable, str]] = {entry.name: {} for entry, _ in chosen}
    for column, labels in _clusterings(clusters).items():
        arguments, scores[column] = subjects.arguments(read_labels(labels)), {}
        for entry, options in chosen:
            if entry.takes("positive"):
                options = {"positive": positive} | options
            try:
                scores[column][entry.name] = _score(entry, options, arguments)
            except ValueError as error:
                reasons[entry.name][column] = str(error)

    applied = [name for name, failures in reasons.items() if len(failures) < len(scores)]
    values = {
        column: [found.get(name, np.nan) for name in applied] for column, found in scores.items()
    }
    result = Evaluation(values, index=pd.Index(applied, name="measure"), dtype=float)
    result.scores = scores
    result.skipped = {n: next(iter(why.values())) for n, why in reasons.items() if n not in applied}
    result.notes = subjects.notes + [
        f"No {name} for {column}. {why}"
        for name in applied
        for column, why in reasons[name].items()
    ]
    for name in applied:
        if CATALOGUE[name].if_zero and not result.loc[name].any():
            result.notes.append(f"{name} is 0 {CATALOGUE[name].if_zero}.")
    return result


Arguments = dict[str, tuple[Table | Partition, Partition]]


def _score(entry: Measure, options: dict[str, Any], arguments: Arguments) -> Score:
    entry = entry.given(options)
    needs = entry.needs
    if needs not in arguments:
        wanted = "classes were not given" if entry.is_external else "data were not given"
        raise ValueError(f"The documents' {wanted}.")
    subject, clusters = arguments[needs]
    compared = entry.compares_all
    others = len(clusters) if compared == "documents" else clusters.k if compared else 0
    if len(clusters) * others > MOST_COMPARISONS:
        raise ValueError(
            f"Comparing {len(clusters):,} documents with {others:,} {compared} is too "
            "slow to do unasked. Take a sample, or call the measure itself in Python."
        )
    return entry.function(subject, clusters, **options)


def _clusterings(clusters: Any) -> dict[Hashable, Any]:
    if isinstance(clusters, pd.DataFrame):
        if clusters.columns.empty or not clusters.columns.is_unique:
            raise ValueError("Give at least one clustering, each under a name of its own.")
        return dict(clusters.items())
    if isinstance(clusters, Mapping) and clusters and all(map(is_list_like, clusters.values())):
        return dict(clusters)
    name = getattr(clusters, "name", None)
    return {"clusters" if name is None else name: clusters}


class Subjects:
    """What the clusters are judged by, read once for all measures and clusterings."""

    def __init__(self, data: Any, classes: Any, positive: Hashable, drop_missing: bool) -> None:
        self.notes: list[str] = []
        self.table = None if data is None else read_data(data)
        self.classes = None if classes is None else read_labels(classes, "classes")
        self.complete: np.ndarray | None = None
        if self.classes is not None and positive is not None:
            position_of_class(self.classes.names, positive)  # a misspelt class is an error
        if self.table is not None:
            if self.classes is not None:
                self.classes = self.classes.aligned_to(self.table.index, len(self.table), "data")
            self.numbers, self.nominal = self._divide(self.table)
            if drop_missing:
                self._drop_missing()

    def arguments(self, clusters: Partition) -> Arguments:
        """The two arguments for each kind of measure that can be given any."""
        arguments: Arguments = {}
        if self.table is not None:
            clusters = kept = clusters.aligned_to(self.table.index, len(self.table), "data")
            if self.complete is not None:
                kept = Partition(clusters.slots[self.complete], clusters.slot_names, None)
            arguments = {"numbers": (self.numbers, kept), "nominal": (self.nominal, clusters)}
        if self.classes is not None:
            aligned = clusters.aligned_to(self.classes.index, len(self.classes), "classes")
            arguments["classes"] = self.classes, aligned
        return arguments

    def _divide(self, table: Table) -> tuple[Table, Table]:
        words = table.holds_words
        if words.all() or not words.any():
            return table, table
        nominal = words | (table.values.isin([0, 1]) | table.values.isna()).all().to_numpy()
        for kind, columns in {"Numeric": ~words, "Nominal": nominal}.items():
            self.notes.append(f"{kind} measures used {name_some(table.columns[columns], 20)}.")
        numbers, names = (read_data(table.values.iloc[:, mask]) for mask in (~words, nominal))
        return replace(numbers, index=table.index), replace(names, index=table.index)

    def _drop_missing(self) -> None:
        table = self.numbers
        if table.holds_words.any():
            return
        missing = np.isnan(table.values.sum(axis=1))
        if missing.any() and not missing.all():
            self.complete = ~missing
            self.numbers = Table(table.values[~missing], table.columns, table.documents[~missing])
            self.notes.append(
                f"Numeric measures left out {missing.sum():,} of {len(table):,} rows, for "
                f"missing numbers: {name_some(table.documents[missing])}."
            )
